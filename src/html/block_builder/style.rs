//! Parses the inline CSS declarations that affect text extraction.

use crate::document::Hints;
use crate::document::text::starts_with_ignore_case;

/// Converts a `style` attribute to the hints of a class with the same effect.
pub(super) fn parse_style_hints(style: &str) -> Hints {
    let (mut display_hints, mut other_hints) = (Hints::empty(), Hints::empty());
    let mut start = 0;
    for end in memchr::memchr_iter(b';', style.as_bytes()).chain([style.len()]) {
        let declaration = style[start..end].trim_ascii_start();
        let declaration = declaration.strip_prefix("-webkit-").unwrap_or(declaration);
        start = end + 1;
        // Fast path: skip irrelevant properties by their first letter.
        if !matches!(
            declaration.bytes().next().unwrap_or(0) | 32,
            b'd' | b'v' | b'l' | b't' | b'c' | b'w' | b'u'
        ) {
            continue;
        }
        let Some(colon_offset) = declaration.bytes().position(|byte| byte == b':') else {
            continue;
        };
        let (property, value) = (
            declaration[..colon_offset].trim_ascii_end(),
            declaration[colon_offset + 1..].trim_ascii(),
        );
        let is_property = |name: &str| property.eq_ignore_ascii_case(name);
        let value_starts_with = |keyword: &str| starts_with_ignore_case(value, keyword);
        if is_property("display") {
            display_hints = match () {
                () if value_starts_with("none") => Hints::HIDDEN,
                () if value_starts_with("inline") => Hints::INLINE,
                () if value_starts_with("block")
                    || value_starts_with("flex")
                    || value_starts_with("grid") =>
                {
                    Hints::BLOCK
                }
                () => Hints::empty(),
            };
        } else if is_property("visibility")
            && (value_starts_with("hidden") || value_starts_with("collapse"))
        {
            other_hints |= Hints::HIDDEN | Hints::KEEPS_BOX;
        } else if (is_property("text-decoration") || is_property("text-decoration-line"))
            && value.contains("line-through")
        {
            other_hints |= Hints::STRUCK;
        } else if ((is_property("left") || is_property("top")) && is_offscreen_offset(value))
            || (is_property("clip")
                && (value_starts_with("rect(0") || value_starts_with("rect(1px")))
        {
            other_hints |= Hints::OFFSCREEN;
        } else if is_property("white-space") && value_starts_with("pre") {
            other_hints |= Hints::PRESERVES_NEWLINES;
        } else if is_property("user-select") && value_starts_with("none") {
            other_hints |= Hints::GUTTER;
        }
    }
    display_hints | other_hints
}

/// Whether `offset` is a conventional off-screen value such as `-9999px`. Matches by prefix rather
/// than magnitude, because carousels use equally large offsets.
fn is_offscreen_offset(offset: &str) -> bool {
    ["-999", "-10000", "-5000p"].iter().any(|prefix| offset.starts_with(prefix))
}
