//! Converts a string of unknown format to HTML.

use super::markdown::{convert_markdown, is_markdown};
use crate::document::text::{count_words, ends_sentence};

/// A string under an unknown key is content only if it has this many words.
const MIN_PROSE_WORDS: u32 = 40;

pub(super) fn escape_html(text: &str) -> String {
    htmlize::escape_attribute(text).into_owned()
}

/// Converts HTML, Markdown or plain text to blocks.
pub(super) fn convert_block_text(text: &str) -> String {
    let text = text.trim().replace("\r\n", "\n");
    let text = if text.starts_with("&lt;") { htmlize::unescape(text).into_owned() } else { text };
    let is_html = contains_tags(&text);
    if is_identifier(&text) {
        String::new()
    } else if is_html && (text.starts_with('<') || text.contains("</p>")) && !text.contains("\n```")
    {
        format!("<div>{text}</div>")
    } else if is_markdown(&text) {
        convert_markdown(&text)
    } else if is_html {
        format!("<div><p>{}</div>", text.replace("\n\n", "<p>"))
    } else {
        let separator = if text.contains("\n\n") { "\n\n" } else { "\n" };
        let convert = |it| format!("<p>{}</p>", convert_inline_text(it).replace('\n', "<br>"));
        text.split(separator).map(convert).collect()
    }
}

/// Converts inline HTML or plain text, which may contain character references.
pub(super) fn convert_inline_text(text: &str) -> String {
    if contains_tags(text) {
        text.to_owned()
    } else {
        escape_html(&htmlize::unescape_attribute(text))
    }
}

/// Whether `text` has an end tag, a `br`, a `p` or an `img`. A mention of `Vec<T>` is not a tag.
pub(super) fn contains_tags(text: &str) -> bool {
    text.split('<').skip(1).any(|tag| {
        matches!(tag.as_bytes(), [b'/', b'a'..=b'z' | b'A'..=b'Z', ..])
            || ["br>", "br/", "br ", "p>", "img "].iter().any(|name| tag.starts_with(name))
    })
}

/// Whether `text` is an ID, a URL or an enumeration value.
fn is_identifier(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'<')
        && !ends_sentence(text)
        && (text.starts_with(|c: char| !c.is_ascii_uppercase()) || text.contains(['_', '/', '=']))
}

/// Whether `text` is long, and consists of sentences rather than code or data.
pub(super) fn is_prose(text: &str) -> bool {
    if text.len() < 3 * MIN_PROSE_WORDS as usize {
        return false;
    }
    let word_count: u32 = iterate_texts(text).map(count_words).sum();
    let count_chars =
        |set: &[char]| iterate_texts(text).map(|it| it.matches(set).count()).sum::<usize>();
    word_count >= MIN_PROSE_WORDS
        && count_chars(&['.', '!', '?', '。', '।']) > 0
        && count_chars(&['{', '=', '_', '|']) * 10 < word_count as usize
        && text.chars().filter(char::is_ascii_digit).count() * 4 < text.len()
}

/// Yields the text between the tags of `html`.
pub(super) fn iterate_texts(html: &str) -> impl Iterator<Item = &str> {
    html.split('<').enumerate().map(|(index, part)| match part.split_once('>') {
        Some((_, text)) if index > 0 => text,
        _ => part,
    })
}
