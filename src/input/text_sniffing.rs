//! Distinguishes HTML from the other text formats: JSON, JavaScript, feeds and plain text.

use serde::de::IgnoredAny;

use crate::Error;
use crate::document::Tag;

/// The length of the prefix that identifies a script.
const SAMPLE_BYTES: usize = 1024;

/// The root elements of XML formats that are served next to pages.
const XML_ROOTS: &[(&str, &str)] = &[
    ("rss", "an RSS feed"),
    ("rdf:RDF", "an RSS feed or RDF document"),
    ("feed", "an Atom feed"),
    ("opml", "an OPML outline"),
    ("urlset", "a sitemap"),
    ("sitemapindex", "a sitemap"),
];

#[rustfmt::skip]
const SCRIPT_PREFIXES: &[&str] = &[
    "(function", "!function", ";(function", "(()", "(async", "(self.", "(window.", "\"use strict\"",
    "'use strict'", "$(", "jQuery(", "define([", "import{", "export{",
];

#[rustfmt::skip]
const SCRIPT_KEYWORDS: &[&str] = &[
    "var", "let", "const", "function", "async", "class", "import", "export", "if", "try",
];

/// Returns [`Error::NotHtml`] if `text` is JSON, a script or a feed.
pub(crate) fn reject_data_formats(text: &str) -> Result<(), Error> {
    let text = text.trim_start_matches('\u{FEFF}').trim_ascii_start();
    let found = match text.as_bytes() {
        [b'<', ..] => detect_xml_format(text),
        [b'{' | b'[', ..] if is_json(text) => Some("JSON"),
        _ => is_script(text).then_some("JavaScript or CSS"),
    };
    found.map_or(Ok(()), |found| Err(Error::NotHtml { found }))
}

fn detect_xml_format(mut text: &str) -> Option<&'static str> {
    while text.starts_with("<?") || text.starts_with("<!--") || text.starts_with("<!DOCTYPE r") {
        let end = if text.starts_with("<!--") { "-->" } else { ">" };
        text = text.split_once(end)?.1.trim_ascii_start();
    }
    let is_root = |name: &str| {
        let rest = text.strip_prefix('<').and_then(|tag| tag.strip_prefix(name));
        rest.is_some_and(|rest| rest.starts_with(['>', ' ', '\t', '\r', '\n']))
    };
    XML_ROOTS.iter().find(|(name, _)| is_root(name)).map(|(_, format)| *format)
}

/// Accepts a truncated value and JSON Lines too.
fn is_json(text: &str) -> bool {
    match serde_json::from_str::<IgnoredAny>(text) {
        Ok(_) => true,
        Err(error) => {
            let first_line = text.lines().next().filter(|line| line.starts_with("{\""));
            (error.is_eof() && text.contains("\":"))
                || first_line.is_some_and(|line| serde_json::from_str::<IgnoredAny>(line).is_ok())
        }
    }
}

/// Whether the first statement of `text` has the form of code. A page that leaks code before its
/// markup is still a page.
fn is_script(text: &str) -> bool {
    let sample = String::from_utf8_lossy(&text.as_bytes()[..text.len().min(SAMPLE_BYTES)]);
    let lowercase = sample.to_ascii_lowercase();
    if lowercase.contains("<!doctype html") || lowercase.contains("<html") {
        return false;
    }
    let is_code = |line: &&str| !line.is_empty() && !line.starts_with("//");
    let Some(line) = text.lines().map(str::trim).find(is_code) else { return false };
    let first_word = line.split(' ').next().unwrap_or_default();
    let name_length = first_word.find(['(', '=']).unwrap_or(first_word.len());
    let is_name = first_word[..name_length]
        .chars()
        .all(|character| character.is_ascii_alphanumeric() || "._$".contains(character));
    let starts_statement = SCRIPT_KEYWORDS.contains(&first_word)
        || (is_name
            && (name_length < first_word.len() || first_word.trim_matches('.').contains('.')));
    let has_code_syntax =
        line.contains(['=', '(', '{', '"', '\'']) && line.ends_with([';', '{', '}', '(', '[']);
    (line.starts_with("/*") && text.contains("*/") && text.contains(['{', ';']))
        || SCRIPT_PREFIXES.iter().any(|prefix| line.starts_with(prefix))
        || (starts_statement
            && (has_code_syntax || line.ends_with("})") || line.contains("=function(")))
}

/// Whether `text` has no markup. In one paragraph, a character reference counts as markup.
pub(crate) fn is_plain_text(text: &str) -> bool {
    let has_tag = memchr::memchr_iter(b'<', text.as_bytes())
        .any(|offset| starts_with_tag(&text[offset + 1..]));
    let has_reference = || {
        text.split('&').skip(1).any(|rest| {
            let name = rest.trim_start_matches('#');
            let end = name.trim_start_matches(|character: char| character.is_ascii_alphanumeric());
            end.len() < name.len() && end.starts_with(';')
        })
    };
    !has_tag
        && !text.trim().is_empty()
        && (text.trim().lines().any(|line| line.trim().is_empty()) || !has_reference())
}

/// Whether the text after a `<` is a tag, as opposed to `a<b and`, `Vec<T>` or `<ann@example.org>`.
fn starts_with_tag(text: &str) -> bool {
    let is_name_character =
        |character: char| character.is_ascii_alphanumeric() || "-:".contains(character);
    if text.starts_with(['!', '?']) {
        return text[1..].starts_with(|character: char| {
            character.is_ascii_alphabetic() || "-[".contains(character)
        });
    }
    let (is_end_tag, text) = text.strip_prefix('/').map_or((false, text), |rest| (true, rest));
    let (name, rest) = text.split_at(text.find(|c| !is_name_character(c)).unwrap_or(text.len()));
    if !name.starts_with(|character: char| character.is_ascii_alphabetic()) {
        return false;
    }
    let is_known = Tag::from_name(&name.to_ascii_lowercase()).is_some();
    let attributes = rest.trim_ascii_start();
    let after_name = attributes.trim_start_matches(is_name_character);
    let has_attribute = after_name.len() < attributes.len()
        && (after_name.starts_with('=') || (is_known && name.len() > 1));
    let is_closed = attributes.starts_with('>') || attributes.starts_with("/>");
    has_attribute
        || (is_closed && (is_known || is_end_tag))
        || (is_known && ["hidden>", "itemscope"].iter().any(|name| attributes.starts_with(name)))
}
