//! Title extraction: the heading most similar to the declared titles, or else a declared title
//! without the site name.

use super::declared_title::DeclaredTitle;
use super::layout::{find_block_node, has_date, is_linked_heading};
use super::nodes::{INLINE_BOUNDARY, read_element_text};
use super::similarity::MAX_WORDS;
use super::site_names::{SiteNames, to_comparison_key};
use crate::document::text::collapse_whitespace;
use crate::document::words::hash_words;
use crate::document::{Block, BlockKind, Landmark, SpanKind, Tag, Widget, strip_origin};
use crate::html::attr::Attr;
use crate::html::block_builder::MetadataNode;
use crate::html::parser::Node;

pub(super) const MAX_TITLE_BYTES: usize = 600;
/// The maximum number of `h1` headings scored, and of other headings.
const MAX_HEADINGS: usize = 48;

/// Added to the similarity (0 to 1) of an `h1`.
const H1_BONUS: f32 = 0.55;
/// Subtracted from the score of a heading in a navigation, aside or footer landmark.
const LANDMARK_PENALTY: f32 = 0.3;
/// A heading must score above this. Any `h1` outside those landmarks does.
const MIN_HEADING_SCORE: f32 = 0.54;

/// Parts of the class names of a kicker: a line above the title, in the same heading.
const KICKER_CLASSES: [&str; 7] =
    ["kicker", "overline", "roofline", "eyebrow", "dachzeile", "supertitle", "pretitle"];

pub(super) struct Title {
    pub text: Option<String>,
    /// The index of the content's main heading, even if that is a slogan and not the title.
    pub block: Option<usize>,
    /// The site name found in the declared titles.
    pub site: Option<String>,
}

/// Selects the title. `titles` is in descending order of reliability. `work_name` is the name of the
/// recipe or other work that the page presents.
pub(super) fn extract_title(
    titles: &[String],
    work_name: Option<&str>,
    site: &SiteNames,
    blocks: &[Block],
    metadata_nodes: &[MetadataNode<'_>],
    is_home_page: bool,
) -> Title {
    let declared: Vec<_> = titles.iter().map(|title| DeclaredTitle::new(title, site)).collect();
    let declared_text =
        declared.iter().map(|title| title.text).find(|title| !site.is_exact_match(title));
    let (text, block) = match find_best_heading(&declared, site, blocks) {
        Some((index, similarity)) => {
            let heading = blocks[index].text();
            // Home pages and landing pages often have a slogan as their heading.
            let min_similarity = if is_home_page || heading.ends_with('.') { 0.9 } else { 0.3 };
            let is_part =
                |title: &DeclaredTitle<'_>| hash_words(heading).all(|it| title.words.contains(&it));
            let is_slogan = similarity < min_similarity
                && (similarity < 0.15 || !declared.iter().any(is_part))
                && !blocks[index + 1..].iter().take(4).any(has_date);
            // A page may show its title in another element than a heading.
            let shown_above =
                || blocks[..index].iter().position(|it| shows_title(it, declared_text));
            let index = if is_slogan { shown_above().unwrap_or(index) } else { index };
            let trim = || {
                let is_declared = declared.iter().any(|title| title.text == heading);
                let node = (!is_declared)
                    .then(|| find_block_node(&blocks[index], metadata_nodes))
                    .flatten();
                let node = node.filter(|it| it.name() == blocks[index].tag());
                let text = node.and_then(|node| strip_kicker(heading, node, &declared));
                let text = text.or_else(|| strip_tagline(heading, work_name?));
                text.unwrap_or_else(|| strip_site_suffix(trim_heading(heading, &declared), site))
            };
            (Some(declared_text.filter(|_| is_slogan).unwrap_or_else(trim)), Some(index))
        }
        None => {
            let text = declared_text.or(declared.first().map(|title| title.text));
            (text, blocks.iter().position(|it| shows_title(it, text)))
        }
    };
    Title {
        text: text.map(collapse_whitespace).filter(|text| !text.is_empty()),
        block,
        site: declared.iter().find_map(|title| title.site).map(str::to_owned),
    }
}

fn shows_title(block: &Block, title: Option<&str>) -> bool {
    Some(block.text()) == title && block.region().is_none() && block.tag() != "li"
}

/// Returns the index of the best-scoring heading and its similarity to `declared`.
fn find_best_heading(
    declared: &[DeclaredTitle<'_>],
    site: &SiteNames,
    blocks: &[Block],
) -> Option<(usize, f32)> {
    let headings = blocks.iter().enumerate().filter(|(_, block)| {
        block.kind() == BlockKind::Heading && block.text().len() <= MAX_TITLE_BYTES
    });
    let (mut best, mut best_score, mut words, mut heading_counts) =
        (None, MIN_HEADING_SCORE, Vec::new(), [0, 0]);
    for (index, block) in headings {
        let is_h1 = is_h1(block);
        let max_score = if is_h1 { 1.0 + H1_BONUS } else { 1.0 };
        heading_counts[usize::from(is_h1)] += 1;
        if heading_counts[usize::from(is_h1)] > MAX_HEADINGS || best_score >= max_score {
            continue;
        }
        words.clear();
        words.extend(hash_words(block.text()).take(MAX_WORDS));
        let similarity =
            declared.iter().map(|title| title.compute_similarity(&words)).fold(0.0, f32::max);
        let mut score = similarity;
        if is_h1 && (similarity > 0.9 || !declared.iter().any(|title| title.last_part == words)) {
            score += H1_BONUS;
        }
        // One of several `h1` headings that are links is the title of a teaser.
        if is_h1
            && similarity < 0.5
            && is_linked_heading(block)
            && blocks.iter().filter(|it| self::is_h1(it)).nth(2).is_some()
        {
            continue;
        }
        if block.region().is_some_and(|region| region != Landmark::Header) {
            score -= LANDMARK_PENALTY;
        }
        if score > best_score
            && (is_h1 || similarity > 0.7)
            && block.widget() != Some(Widget::Consent)
            && !is_home_link(block)
            && !site.is_exact_match(block.text())
        {
            (best_score, best) = (score, Some((index, similarity)));
        }
    }
    let (index, similarity) = best?;
    let heading = &blocks[index];
    // In `Blog » Archive » Post`, the `h1` often has the name of the blog or section.
    let post_title = declared
        .iter()
        .filter_map(|title| {
            let longest =
                title.longest_part.filter(|it| it.len() >= heading.text().len() * 3 / 2)?;
            (title.full_text.contains(heading.text()) && !longest.contains(heading.text()))
                .then_some(longest)
        })
        .next()
        .filter(|_| is_h1(heading) && declared.iter().all(|it| it.full_text != heading.text()));
    let shows_post_title = |title: &str| {
        blocks.iter().position(|it| {
            it.kind() == BlockKind::Heading && it.text() == title && it.region().is_none()
        })
    };
    if let Some(post_index) = post_title
        .filter(|it| !declared.iter().any(|title| title.site == Some(it)))
        .and_then(shows_post_title)
        .filter(|it| *it > index + 1 && blocks[*it..].iter().take(4).any(has_date))
    {
        return Some((post_index, 1.0));
    }
    // One of several `h1` headings that is unlike the titles heads a section.
    let is_section = similarity < 0.5
        && heading_counts[1] >= 3
        && blocks[..index].iter().any(|it| is_h1(it) && it.region().is_none() && !is_home_link(it))
        && heading.text().starts_with(|c: char| c.is_ascii_digit());
    best.filter(|_| !is_section)
}

/// Removes the kicker or subtitle that is a separate element of the heading `node`, whose text is
/// `heading`.
fn strip_kicker<'a>(
    heading: &'a str,
    node: Node<'_>,
    declared: &[DeclaredTitle<'a>],
) -> Option<&'a str> {
    let mut children =
        node.children().take(16).filter(|it| it.tag().is_some() || !it.text().trim().is_empty());
    let first = children.next()?;
    let second = children.next()?;
    let first_text = if first.tag().is_some() {
        read_element_text(first).replace(INLINE_BOUNDARY, "")
    } else {
        first.text().to_owned()
    };
    let kicker = collapse_whitespace(&first_text);
    let rest = heading
        .strip_prefix(kicker.trim_end_matches(':'))?
        .trim_start_matches([' ', '\n', ':', '-', '–', '|']);
    let is_declared = |text: &str| {
        declared.iter().any(|it| to_comparison_key(it.text) == to_comparison_key(text))
    };
    let class = first.attr(Attr::Class).unwrap_or_default().to_ascii_lowercase();
    let has_kicker_class = KICKER_CLASSES.iter().any(|it| class.contains(it));
    match () {
        () if kicker.is_empty() || rest.is_empty() || is_declared(heading) => None,
        () if matches!(second.tag(), Some(Tag::Span | Tag::Small | Tag::Div | Tag::Br))
            && is_declared(&kicker)
            && !rest.starts_with(char::is_lowercase)
            && kicker.len() > rest.len() =>
        {
            Some(&heading[..kicker.trim_end_matches(':').len()])
        }
        () if first.tag().is_none() => None,
        () if is_declared(rest) && kicker.len() > 5
            || has_kicker_class && kicker.len() < rest.len() =>
        {
            Some(rest)
        }
        () => None,
    }
}

/// Removes what follows `work_name` and a separator in `heading`: `Pancakes – the best recipe`.
fn strip_tagline<'a>(heading: &'a str, work_name: &str) -> Option<&'a str> {
    let (name, rest) = heading.split_at_checked(work_name.len())?;
    let has_tagline =
        [" | ", " - ", " – ", " — ", " / ", " (", " {"].iter().any(|it| rest.starts_with(it));
    (has_tagline && name.eq_ignore_ascii_case(work_name)).then_some(name)
}

/// Removes the site's name after a `|` from `heading`.
fn strip_site_suffix<'a>(heading: &'a str, site: &SiteNames) -> &'a str {
    match heading.rsplit_once(" | ") {
        Some((text, suffix)) if site.is_fuzzy_match(suffix) => text,
        _ => heading,
    }
}

/// Returns the declared title if `heading` only adds a kicker, a date or the site name to it, or
/// else `heading`.
fn trim_heading<'a>(heading: &'a str, declared: &[DeclaredTitle<'a>]) -> &'a str {
    if declared.iter().any(|title| title.text == heading) {
        return heading;
    }
    let matching = declared.iter().find(|title| match heading.strip_suffix(title.text) {
        // Words such as "What is the" or "Top" belong to the title.
        Some(kicker) => {
            let last = kicker.split_whitespace().next_back().unwrap_or_default();
            kicker.len() > 5
                && kicker.len() < title.text.len()
                && !last.starts_with(char::is_lowercase)
        }
        None if title.full_text == heading => title.site.is_some(),
        // If the letters are equal, the longer text has punctuation that the heading replaced with
        // markup.
        None => {
            title.text.len() > heading.len()
                && to_comparison_key(title.text) == to_comparison_key(heading)
        }
    });
    matching.map_or(heading, |title| title.text)
}

pub(super) fn is_h1(block: &Block) -> bool {
    block.kind() == BlockKind::Heading && block.record().level == 1
}

/// Whether `heading` links to the home page, as a logo does.
fn is_home_link(heading: &Block) -> bool {
    let mut links = heading.span_records().iter().filter(|span| span.mark == SpanKind::Link);
    links.any(|link| {
        let url = &heading.store.strings[link.url.range()];
        !url.is_empty() && is_home_path(strip_origin(url))
    })
}

pub(super) fn is_home_path(path: &str) -> bool {
    matches!(path, "" | "/" | "/index.html")
}
