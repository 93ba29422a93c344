//! Normalizes declared values, which often contain markup and doubly escaped character references.

use std::borrow::Cow;

use url::Url;

use crate::document::resolve_url;
use crate::document::text::collapse_whitespace;
use crate::html::{Reader, block_builder, parser};

/// Converts `value` to one line of plain text. Returns `None` if that is empty.
pub(super) fn normalize_line(value: &str) -> Option<String> {
    Some(collapse_whitespace(&strip_markup(value))).filter(|line| !line.is_empty())
}

/// Converts `value` to plain text, one paragraph per line. Returns `None` if that is empty.
pub(super) fn normalize_paragraphs(value: &str) -> Option<String> {
    let text = strip_markup(value);
    let lines: Vec<String> =
        text.lines().map(collapse_whitespace).filter(|line| !line.is_empty()).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

fn strip_markup(value: &str) -> Cow<'_, str> {
    if has_markup(value) {
        return render_text(value).into();
    }
    // Attribute rules leave `&copy=1` unchanged.
    let text = htmlize::unescape_attribute(value);
    if has_markup(&text) { render_text(&text).into() } else { text }
}

/// Whether `text` has an end tag or a `br`. A mention of `<div>` or `Vec<T>` is not markup.
fn has_markup(text: &str) -> bool {
    memchr::memchr_iter(b'<', text.as_bytes()).any(|offset| {
        matches!(
            text.as_bytes()[offset + 1..],
            [b'/', b'a'..=b'z' | b'A'..=b'Z', ..] | [b'b' | b'B', b'r' | b'R', b'>' | b'/' | b' ', ..]
        )
    })
}

fn render_text(markup: &str) -> String {
    // A blank line separates paragraphs in text that has only inline markup.
    let markup = markup.replace("\r\n", "\n").replace("\n\n", "<p>");
    let Reader { limits, selectors, .. } = Reader::default();
    let tree = parser::parse(&markup, &limits, &selectors);
    tree.map(|tree| block_builder::build_blocks(&tree, false).store.text).unwrap_or_default()
}

/// Resolves `url` against `base`. Returns `None` for a fragment, `mailto:` or `tel:`.
pub(super) fn resolve_web_url(base: Option<&Url>, url: &str) -> Option<String> {
    let is_web_url = |url: &String| !url.starts_with("mailto:") && !url.starts_with("tel:");
    resolve_url(base, Some(url.trim()).filter(|it| !it.starts_with('#'))?).filter(is_web_url)
}
