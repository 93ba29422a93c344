//! Why each block of a page was kept or removed. This file collects the data; `text` and `html`
//! format it.

mod html;
mod plot;
mod row;
mod text;

use std::ops::Range;

use self::row::Row;
use crate::document::text::collapse_whitespace;
use crate::{ContentSource, Extraction, HiddenText, Method};

impl Extraction {
    /// Every block with its decision, the model's probability and the rules that changed it, after
    /// the router's result. It is text for a terminal, with no control character but line breaks.
    ///
    /// ```
    /// let page = pagepith::extract("<nav>Home</nav><p>The tide comes in twice a day.</p>")?;
    /// assert!(page.explain().contains("landmarks: in navigation"));
    /// # Ok::<(), pagepith::Error>(())
    /// ```
    pub fn explain(&self) -> String {
        text::Text(&Explanation::from_extraction(self)).to_string()
    }

    /// The same as one self-contained HTML page, with a toggle for each pass and a plot of the
    /// blocks' values. It has no script, and loads nothing.
    pub fn explain_html(&self) -> String {
        html::Html(&Explanation::from_extraction(self)).to_string()
    }
}

struct Explanation<'a> {
    title: String,
    /// Names and values that describe the whole page.
    properties: Vec<(&'static str, String)>,
    rows: Vec<Row<'a>>,
    hidden_texts: &'a [HiddenText],
}

/// How much a pass removed or, without a `pass`, how much was kept.
struct Count {
    pass: Option<Method>,
    blocks: usize,
    words: usize,
}

impl<'a> Explanation<'a> {
    fn from_extraction(page: &'a Extraction) -> Self {
        let title = sanitize_line(page.metadata().title.as_deref().unwrap_or("Untitled page"), 200);
        let (rows, hidden_texts) = (row::build_rows(page), page.document().hidden_text());
        Self { title, properties: collect_properties(page), rows, hidden_texts }
    }

    /// What was kept, then each pass that removed something.
    fn count_by_pass(&self) -> Vec<Count> {
        let passes = std::iter::once(None).chain(Method::ALL.iter().copied().map(Some));
        let mut counts: Vec<_> = passes.map(|pass| Count { pass, blocks: 0, words: 0 }).collect();
        for row in &self.rows {
            let count = &mut counts[row.pass().map_or(0, |pass| pass as usize + 1)];
            count.blocks += 1;
            count.words += row.block.words();
        }
        counts.retain(|count| count.blocks > 0 || count.pass.is_none());
        counts
    }

    /// The runs of kept blocks. Only a removed block with a value ends a run.
    fn find_runs(&self) -> Vec<Range<usize>> {
        let (mut runs, mut is_open) = (Vec::<Range<usize>>::new(), false);
        for (index, row) in self.rows.iter().enumerate() {
            match (row.removal, runs.last_mut()) {
                (None, Some(run)) if is_open => run.end = index + 1,
                (None, _) => runs.push(index..index + 1),
                (Some(_), _) => {}
            }
            is_open = row.removal.is_none() || (is_open && row.value.is_none());
        }
        runs
    }
}

fn collect_properties(page: &Extraction) -> Vec<(&'static str, String)> {
    let mut properties =
        Vec::from_iter(page.document().url().map(|url| ("url", sanitize_line(url, 200))));
    properties.push(("status", page.content_status().to_string()));
    properties.extend(page.redirect_url().map(|url| ("target", sanitize_line(url, 200))));
    properties.push(("evidence", sanitize_line(&page.status.evidence.join("; "), 600)));
    if page.content_source() != ContentSource::Markup {
        properties.push(("source", page.content_source().to_string()));
    }
    match page.routing() {
        Some(routing) => {
            let (second, probability) = routing.runner_up;
            let (first, confidence) = (routing.page_type, routing.confidence);
            properties
                .push(("type", format!("{first} {confidence:.2}, then {second} {probability:.2}")));
            properties.push(("because", sanitize_line(&page.routing_reasons().join("; "), 600)));
        }
        None => properties.push(("type", format!("{} (no router was asked)", page.page_type()))),
    }
    if let Some((version, f1)) = page.model_version().zip(page.confidence()) {
        properties
            .push(("model", format!("{}, expects an F1 of {f1:.2}", sanitize_line(version, 60))));
    }
    properties.extend(page.warnings().iter().map(|text| ("warning", sanitize_line(text, 300))));
    for rule in &page.selection().failed_open {
        properties.push(("skipped", format!("{rule} failed open: it would have left no text")));
    }
    properties.retain(|(_, value)| !value.is_empty());
    properties
}

/// The name of the pass that removed a block, or `kept`.
fn format_pass(pass: Option<Method>) -> &'static str {
    pass.map_or("kept", Method::name)
}

/// The first `max_chars` of a text, without control characters or bidirectional overrides.
fn sanitize_line(text: &str, max_chars: usize) -> String {
    let is_bidi_control = |c: &char| matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    let mut chars = text.chars();
    let prefix: String = chars.by_ref().take(max_chars).filter(|c| !is_bidi_control(c)).collect();
    collapse_whitespace(&prefix) + if chars.next().is_some() { "…" } else { "" }
}
