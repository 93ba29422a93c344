//! The character conversions of the standard's tokenizer.

use std::borrow::Cow;

use crate::util::simd::find_any;

/// Converts CR and CRLF to LF, and NUL to U+FFFD.
pub(super) fn normalize_text(text: &str) -> Cow<'_, str> {
    let (mut normalized, mut copied_len) = (String::new(), 0);
    for offset in memchr::memchr2_iter(b'\r', 0, text.as_bytes()) {
        normalized.reserve(text.len() - copied_len);
        normalized.push_str(&text[copied_len..offset]);
        match text.as_bytes()[offset..] {
            [b'\r', b'\n', ..] => {}
            [b'\r', ..] => normalized.push('\n'),
            _ => normalized.push(char::REPLACEMENT_CHARACTER),
        }
        copied_len = offset + 1;
    }
    if copied_len == 0 { text.into() } else { (normalized + &text[copied_len..]).into() }
}

/// Decodes the source text of an attribute value.
pub(super) fn decode_attribute_value(source: &str) -> Cow<'_, str> {
    match memchr::memchr3(b'&', b'\r', 0, source.as_bytes()) {
        Some(_) => {
            let mut value = String::with_capacity(source.len());
            append_decoded(&mut value, source, |text| htmlize::unescape_attribute(text));
            value.into()
        }
        None => source.into(),
    }
}

/// Appends `source` with [normalized](normalize_text) newlines and decoded character references.
/// `unescape` decodes the uncommon references.
#[inline]
pub(super) fn append_decoded(output: &mut String, source: &str, unescape: fn(&str) -> Cow<str>) {
    let find_special = |text: &str| find_any(*b"&\r\0", text.as_bytes()).unwrap_or(text.len());
    let mut rest = source;
    loop {
        let (plain, special) = rest.split_at(find_special(rest));
        output.push_str(plain);
        let (character, length) = match special.as_bytes() {
            [] => return,
            [b'\r', b'\n', ..] => ('\n', 2),
            [b'\r', ..] => ('\n', 1),
            [0, ..] => (char::REPLACEMENT_CHARACTER, 1),
            reference => match decode_common_reference(reference) {
                Some(decoded) => decoded,
                None => {
                    let part;
                    (part, rest) = special.split_at(1 + find_special(&special[1..]));
                    output.push_str(&unescape(part));
                    continue;
                }
            },
        };
        output.push(character);
        rest = &special[length..];
    }
}

/// Returns the character and the length of the reference at the start of `bytes`, if it is one of
/// those that make up most references on real pages.
fn decode_common_reference(bytes: &[u8]) -> Option<(char, usize)> {
    let name_length = bytes.iter().take(8).position(|byte| *byte == b';')?;
    let character = match &bytes[1..name_length] {
        b"amp" => '&',
        b"nbsp" => '\u{A0}',
        b"lt" => '<',
        b"gt" => '>',
        b"quot" => '"',
        b"#x27" => '\'',
        [b'#', digits @ ..] => {
            let append_digit =
                |code, digit: &u8| Some(code * 10 + char::from(*digit).to_digit(10)?);
            let code = digits.iter().try_fold(0, append_digit)?;
            // The standard replaces some of the other code points.
            char::from_u32(code).filter(|c| matches!(c, ' '..='~' | '\u{A0}'..='\u{D7FF}'))?
        }
        _ => return None,
    };
    Some((character, name_length + 1))
}

/// Lowercases a tag or attribute name, and converts NUL to U+FFFD.
pub(super) fn normalize_name(source: &str) -> Cow<'_, str> {
    if source.bytes().fold(false, |found, byte| found | (byte == 0) | byte.is_ascii_uppercase()) {
        normalize_text(source).to_ascii_lowercase().into()
    } else {
        source.into()
    }
}
