//! Protects URLs in text. GFM links a bare URL as it stands, so a backslash escape inside or directly
//! after it would become part of the link.

use super::escape::{self, EscapeContext};
use crate::document::text::is_cjk;

/// If the byte at `offset` of `text` is in or directly after a URL, rewrites that URL as an explicit
/// link and returns its end offset in `text`. `output` ends with the text before `offset`.
pub(super) fn rewrite_as_link(output: &mut String, text: &str, offset: usize) -> Option<usize> {
    let is_terminator = |c: char| c.is_whitespace() || matches!(c, '<' | '>') || is_cjk(c);
    // Fast path: every prefix has a `/` or a `.`.
    text[..offset]
        .bytes()
        .rev()
        .take_while(|byte| *byte != b' ')
        .find(|byte| matches!(byte, b'/' | b'.'))?;
    let word = text[..offset].rsplit(is_terminator).next()?;
    let word_start = offset - word.len();
    let prefixes = ["https://", "http://", "ftp://", "www."];
    let start = word_start + prefixes.into_iter().filter_map(|prefix| word.find(prefix)).min()?;
    if text[..start].ends_with(char::is_alphanumeric) || !output.ends_with(&text[start..offset]) {
        return None;
    }
    let url = trim_trailing_punctuation(text[start..].split(is_terminator).next()?);
    let has_scheme = !url.starts_with("www.");
    // Parsers disagree on whether `<url>` decodes character references, and `\|` in a table.
    let is_autolink =
        has_scheme && !(url.contains('&') && url.contains(';')) && !url.contains(['`', '$', '|']);
    if !prefixes.into_iter().any(|prefix| url.len() > prefix.len() && url.starts_with(prefix)) {
        return None;
    }
    output.truncate(output.len() - (offset - start));
    if is_autolink {
        output.extend(["<", url, ">"]);
    } else {
        if output.ends_with('!') {
            output.push_str("<!---->");
        }
        output.push('[');
        let context = EscapeContext {
            start: 0,
            in_link: true,
            allows_block_syntax: false,
            escapes_dollars: true,
        };
        escape::write_text(output, url, context);
        output.push_str(if has_scheme { "](" } else { "](http://" });
        escape::write_url(output, url);
        output.push(')');
    }
    Some(start + url.len())
}

/// Removes the trailing punctuation and unmatched closing brackets that GFM excludes from a link.
fn trim_trailing_punctuation(mut url: &str) -> &str {
    let count = |url: &str, brackets: [char; 2]| url.matches(brackets).count();
    let mut unmatched_count = count(url, [')', ']']).saturating_sub(count(url, ['(', '[']));
    loop {
        url = url.trim_end_matches([
            '?', '!', '.', ',', ':', ';', '*', '_', '~', '\'', '"', '`', '”', '’',
        ]);
        match url.strip_suffix([')', ']']) {
            Some(rest) if unmatched_count > 0 => {
                (url, unmatched_count) = (rest, unmatched_count - 1)
            }
            _ => return url,
        }
    }
}
