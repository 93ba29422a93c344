//! Checks whether a page's text depends on a boilerplate box that is not part of the output.

use rayon::prelude::*;

use super::{Corpus, Page, Report, extraction::render_scored_text};
use crate::{Block, Extractor};

const BOX_HEADING: &str = "Trending this hour";

/// The links of the box in two fetches of the same page.
const BOX_HEADLINES: [&[&str]; 2] = [
    &[
        "Council approves plan for a second harbour bridge",
        "Five things to know before the clocks change",
        "Late goal sends the holders out of the cup",
    ],
    &[
        "Rail fares to rise again in spring",
        "Why coffee prices keep climbing, and what growers expect next year",
        "Storm warning issued for the coast",
        "Museum reopens after a three-year restoration",
    ],
];

impl Report {
    /// Adds [`Measure::Unstable`](super::Measure::Unstable), which takes two more extractions of
    /// each page. `get_extractor` returns the extractor that a page was scored with.
    ///
    /// # Panics
    /// If the report is not of `corpus`.
    #[must_use]
    pub fn measure_stability(
        mut self,
        corpus: &Corpus,
        get_extractor: impl Fn(&Page) -> Extractor + Sync,
    ) -> Self {
        assert_eq!(self.fingerprint, corpus.fingerprint(), "the report must be of `corpus`");
        self.pages.par_iter_mut().zip(corpus.pages()).for_each(|(score, page)| {
            score.unstable = check_instability(page, &get_extractor(page));
        });
        self.aggregate()
    }
}

/// Whether the text differs between the two boxes; `None` if the comparison does not apply.
fn check_instability(page: &Page, extractor: &Extractor) -> Option<bool> {
    let [first, second] = BOX_HEADLINES.map(|it| extract_with_box(page, extractor, it));
    Some(first? != second?)
}

/// The text of `page` with a box inserted; `None` unless the box is parsed and then removed.
fn extract_with_box(page: &Page, extractor: &Extractor, headlines: &[&str]) -> Option<String> {
    let items = headlines
        .iter()
        .enumerate()
        .map(|(index, headline)| format!(r#"<li><a href="/stories/{index}">{headline}</a></li>"#));
    let items: String = items.collect();
    let markup = format!(r#"<div class="trending"><h3>{BOX_HEADING}</h3><ul>{items}</ul></div>"#);
    let mut page = page.clone();
    let offset = find_insertion_offset(&page.html);
    page.html.splice(offset..offset, markup.bytes());

    let extraction = page.extract(extractor).ok()?;
    let is_from_box = |block: &Block| {
        block.text().contains(BOX_HEADING) || headlines.iter().any(|it| block.text().contains(it))
    };
    let is_parsed = extraction.document().blocks().iter().any(is_from_box);
    let is_kept = extraction.selection().blocks.iter().any(is_from_box);
    (is_parsed && !is_kept).then(|| render_scored_text(&page, extractor, &extraction))
}

/// The offset after the last `main` element, or else before the last `footer`, or else at the end
/// of the body.
fn find_insertion_offset(html: &[u8]) -> usize {
    let html = html.to_ascii_lowercase();
    let find_last = |tag: &str| memchr::memmem::rfind(&html, tag.as_bytes());
    find_last("</main>")
        .map(|offset| offset + "</main>".len())
        .or_else(|| find_last("<footer"))
        .or_else(|| find_last("</body"))
        .unwrap_or(html.len())
}

#[cfg(test)]
mod tests {
    use super::find_insertion_offset;

    #[test]
    fn box_is_inserted_outside_the_content() {
        for (before, after) in [
            ("<MAIN><footer>a</footer></MAIN>", "<footer>b</footer></body>"),
            ("<article><footer>a</footer></article>", "<footer>b</footer></body>"),
            ("<p>a", "</body>"),
            ("<p>a", ""),
        ] {
            assert_eq!(find_insertion_offset(format!("{before}{after}").as_bytes()), before.len());
        }
    }
}
