//! Escapes only the characters that a Markdown parser would interpret as markup.

use super::bare_url;
use crate::util::simd::Chunk;

#[derive(Clone, Copy)]
pub(super) struct EscapeContext {
    /// The output offset at which the inline content starts.
    pub start: usize,
    pub in_link: bool,
    /// Whether text at the start of a line could parse as block syntax.
    pub allows_block_syntax: bool,
    /// Whether a `$` could delimit a formula.
    pub escapes_dollars: bool,
}

pub(super) fn write_text(output: &mut String, text: &str, context: EscapeContext) {
    // `text` may directly follow earlier text, if the markup between them was omitted.
    if output.ends_with(']') && text.starts_with(['(', ':']) {
        output.push('\\');
    }
    if output.ends_with('[') && text.starts_with('^') {
        output.push('\\');
    }
    // `unescaped` starts after the last escape, and ends with `rest`.
    let (mut rest, mut unescaped) = (text, text);
    while !rest.is_empty() {
        if output.len() == context.start || output.ends_with('\n') {
            rest = rest.trim_start_matches([' ', '\n']);
            if context.allows_block_syntax {
                rest = escape_line_start(output, rest);
            }
        } else if output.len() - context.start < 16
            || output.ends_with(|c: char| c.is_ascii_digit())
        {
            rest = escape_split_list_marker(output, rest, context);
        }
        let plain_length = find_special_byte(rest.as_bytes(), context.escapes_dollars);
        output.push_str(&rest[..plain_length]);
        let Some(&special) = rest.as_bytes().get(plain_length) else { return };
        rest = &rest[plain_length + 1..];
        if special == b'\n' {
            output.push_str("  ");
        } else if is_markup(special, output, rest, context.in_link) {
            let offset = unescaped.len() - rest.len() - 1;
            if !context.in_link
                && let Some(end) = bare_url::rewrite_as_link(output, unescaped, offset)
            {
                (rest, unescaped) = (&unescaped[end..], &unescaped[end..]);
                continue;
            }
            unescaped = rest;
            output.push('\\');
        }
        output.push(special.into());
    }
}

/// The index of the first byte that may need escaping, or the length of `bytes`.
fn find_special_byte(bytes: &[u8], includes_dollar: bool) -> usize {
    // The range is `[\]^_` and the backtick.
    let special_mask = |chunk: Chunk| chunk.range_mask(b'[', b'`') | chunk.any_mask(*b"*<&~\n");
    let offset = if includes_dollar {
        Chunk::position(bytes, |chunk| special_mask(chunk) | chunk.eq_mask(b'$'))
    } else {
        Chunk::position(bytes, special_mask)
    };
    offset.unwrap_or(bytes.len())
}

/// Whether `byte` could be markup between `before` and `after`. What follows `after` is unknown.
fn is_markup(byte: u8, before: &str, after: &str, in_link: bool) -> bool {
    match byte {
        b'^' => false,
        b'_' => {
            !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric))
        }
        // The output has no link reference definitions, so only `](`, `]:` and `[^` are significant.
        b'[' => in_link || after.starts_with('^'),
        b']' => in_link || after.starts_with(['(', ':']),
        b'<' => !after.starts_with(' '),
        b'&' => could_be_entity(after),
        _ => true,
    }
}

/// The first byte of `text` that cannot be part of a character reference name, if any.
fn find_entity_terminator(text: &str) -> Option<u8> {
    text.bytes().find(|byte| !byte.is_ascii_alphanumeric() && *byte != b'#')
}

fn could_be_entity(after: &str) -> bool {
    find_entity_terminator(after).is_none_or(|byte| byte == b';')
}

/// Escapes block syntax at the start of a line, and returns the unwritten rest of `text`.
fn escape_line_start<'t>(output: &mut String, text: &'t str) -> &'t str {
    let bytes = text.as_bytes();
    let digit_count = bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let is_followed_by_word = bytes.get(digit_count + 1).is_some_and(u8::is_ascii_alphanumeric);
    let opens_block = match bytes.get(digit_count) {
        Some(b'.' | b')') => digit_count > 0 && !is_followed_by_word,
        Some(b'#' | b'-' | b'+' | b'=' | b':') => digit_count == 0 && !is_followed_by_word,
        Some(b'>' | b'|' | b'[') => digit_count == 0,
        _ => false,
    };
    if !opens_block {
        return text;
    }
    output.extend([&text[..digit_count], "\\", &text[digit_count..=digit_count]]);
    &text[digit_count + 1..]
}

/// Like `escape_line_start`, for an ordered list marker whose digits are already in `output`.
fn escape_split_list_marker<'t>(
    output: &mut String,
    text: &'t str,
    context: EscapeContext,
) -> &'t str {
    let line = &output.as_bytes()[context.start..];
    let digit_count = line.iter().rev().take(12).take_while(|byte| byte.is_ascii_digit()).count();
    let is_all_digits = digit_count > 0
        && line[..line.len() - digit_count].last().is_none_or(|byte| *byte == b'\n');
    let extra_digit_count = text.bytes().take_while(u8::is_ascii_digit).count();
    if context.allows_block_syntax
        && is_all_digits
        && text[extra_digit_count..].starts_with(['.', ')'])
    {
        output.extend([&text[..extra_digit_count], "\\"]);
        return &text[extra_digit_count..];
    }
    text
}

pub(super) fn max_backtick_run(text: &str) -> usize {
    if !text.contains('`') {
        return 0;
    }
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

pub(super) fn write_code_span(output: &mut String, code: &str) {
    // Adjacent code spans would merge their backticks.
    if output.ends_with('`') {
        output.push_str("<!---->");
    }
    let backtick_count = max_backtick_run(code) + 1;
    let padding = if code.starts_with(['`', ' ']) || code.ends_with(['`', ' ']) { " " } else { "" };
    output.extend(std::iter::repeat_n("`", backtick_count).chain([padding]));
    output.extend(code.chars().map(|c| if c == '\n' { ' ' } else { c }));
    output.extend([padding].into_iter().chain(std::iter::repeat_n("`", backtick_count)));
}

/// Writes `url` as a link destination.
pub(super) fn write_url(output: &mut String, url: &str) {
    let mut rest = url;
    while let Some(offset) =
        Chunk::position(rest.as_bytes(), |chunk| chunk.any_mask(*b" ()<>\\&`$"))
    {
        let (special, after) = (&rest[offset..=offset], &rest[offset + 1..]);
        output.push_str(&rest[..offset]);
        match special {
            " " => output.push_str("%20"),
            "`" => output.push_str("%60"),
            "&" if find_entity_terminator(after) != Some(b';') => output.push('&'),
            _ => output.extend(["\\", special]),
        }
        rest = after;
    }
    output.push_str(rest);
}
