//! Matches `with` and `without` snippets by letters and digits only, for whole, clean and exact.

use std::cell::LazyCell;

use html5ever::{ParseOpts, tendril::TendrilSink};
use scraper::{Html, HtmlTreeSink, Node};

use super::{Page, Snippets, text::normalize_alphanumeric};

/// The `with` and `without` passages of one page, classified against an extracted text.
#[derive(Default)]
pub(super) struct PassageMatches<'a> {
    found_count: usize,
    pub missed: Vec<&'a str>,
    pub leaked: Vec<&'a str>,
}

impl<'a> PassageMatches<'a> {
    /// `None` if `page` has no passages. A `with` passage that is not text in the HTML is ignored.
    pub fn new(page: &'a Page, text: &str) -> Option<Self> {
        if page.reference.with.is_empty() && page.reference.without.is_empty() {
            return None;
        }
        let normalize_all = |passages: &'a [String]| {
            let pairs = passages.iter().map(|it| (it.as_str(), normalize_alphanumeric(it)));
            pairs.filter(|(_, normalized)| !normalized.is_empty())
        };
        let text = normalize_alphanumeric(text);
        let html_text = LazyCell::new(|| collect_html_text(&page.html));
        let mut matches = Self::default();
        for (passage, normalized) in normalize_all(&page.reference.with) {
            if text.contains(&normalized) {
                matches.found_count += 1;
            } else if html_text.as_ref().is_none_or(|html_text| html_text.contains(&normalized)) {
                matches.missed.push(passage);
            }
        }
        let leaked = normalize_all(&page.reference.without).filter(|it| text.contains(&it.1));
        matches.leaked.extend(leaked.map(|(passage, _)| passage));
        Some(matches)
    }

    pub fn to_counts(&self) -> Snippets {
        Snippets { found: self.found_count, missed: self.missed.len(), leaked: self.leaked.len() }
    }
}

/// The normalized text outside scripts and styles, or `None` for a page in a legacy encoding. It
/// uses scraper's parser, so that text lost by the parser under test still counts as missed.
fn collect_html_text(html: &[u8]) -> Option<String> {
    let (html, _, is_malformed) = encoding_rs::UTF_8.decode(html);
    if is_malformed {
        return None;
    }
    let is_code =
        |node: &Node| node.as_element().is_some_and(|it| matches!(it.name(), "script" | "style"));
    // With scripting enabled, the markup inside `noscript` would be parsed as text.
    let mut options = ParseOpts::default();
    options.tree_builder.scripting_enabled = false;
    let document =
        html5ever::parse_document(HtmlTreeSink::new(Html::new_document()), options).one(&*html);
    let nodes = document.tree.root().descendants();
    let nodes = nodes.filter(|node| !node.parent().is_some_and(|parent| is_code(parent.value())));
    let text: String = nodes.filter_map(|node| Some(&**node.value().as_text()?)).collect();
    Some(normalize_alphanumeric(&text))
}
