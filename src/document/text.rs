//! Predicates and normalization for plain text in any script.

use multiversion::multiversion;

use crate::util::simd::Chunk;

/// Whether `c` is a Chinese or Japanese character, including punctuation.
pub(crate) fn is_cjk(c: char) -> bool {
    matches!(c as u32, 0x3001..=0x30FF | 0x3400..=0x9FFF | 0xF900..=0xFAFF | 0xFF01..=0xFF9F | 0x20000..=0x323AF)
}

/// Counts words. For scripts without spaces, the count is estimated from the number of characters.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(crate) fn count_words(text: &str) -> u32 {
    let bytes = text.as_bytes();
    let Some(first) = bytes.first() else { return 0 };
    let (mut word_count, mut multibyte_mask) = (u32::from(*first > b' '), 0);
    Chunk::for_each_pair(
        bytes,
        #[inline(always)]
        |current, next, unvisited| {
            word_count +=
                (current.range_mask(0, b' ') & !next.range_mask(0, b' ') & unvisited).count_ones();
            // Those scripts use at least 3 UTF-8 bytes per character. 0xE2 is the lead byte of
            // punctuation.
            multibyte_mask |= current.range_mask(0xE0, 0xFF) & !current.eq_mask(0xE2);
        },
    );
    if multibyte_mask != 0 {
        word_count += sum_word_tenths(text) / 10;
    }
    word_count
}

#[inline(always)]
fn sum_word_tenths(text: &str) -> u32 {
    let mut sum = 0;
    for offset in (0..text.len()).step_by(Chunk::LEN) {
        let chunk = Chunk::load(&text.as_bytes()[offset..]);
        // The lead bytes 0xE4 to 0xE9 start only ideographs, which need no decoding.
        sum += chunk.range_mask(0xE4, 0xE9).count_ones() * estimate_word_tenths('\u{4000}');
        let mut other_mask = chunk.any_mask([0xE0, 0xE1, 0xE3, 0xEF, 0xF0]);
        while other_mask != 0 {
            let rest = &text[offset + other_mask.trailing_zeros() as usize..];
            sum += rest.chars().next().map_or(0, estimate_word_tenths);
            other_mask &= other_mask - 1;
        }
    }
    sum
}

#[inline]
fn estimate_word_tenths(c: char) -> u32 {
    match c as u32 {
        // Thai, Lao, Tibetan, Burmese, Khmer
        0x0E00..=0x109F | 0x1780..=0x17FF => 2,
        // Kana
        0x3040..=0x30FF => 4,
        _ if is_cjk(c) => 6,
        _ => 0,
    }
}

/// Whether `text` ends with sentence punctuation, ignoring closing quotes and brackets.
pub(crate) fn ends_sentence(text: &str) -> bool {
    let text = text.trim_end_matches(['"', '\'', ')', '”', '“', '’', '»', '«', '」', '』', '）']);
    text.ends_with(['.', '!', '?', '。', '！', '？', '؟', '।', '։', '።']) && !text.ends_with("...")
}

#[inline]
pub(crate) fn starts_with_ignore_case(text: &str, prefix: &str) -> bool {
    text.get(..prefix.len()).is_some_and(|actual| actual.eq_ignore_ascii_case(prefix))
}

pub(crate) fn is_question(text: &str) -> bool {
    text.ends_with(['?', '？'])
}

/// Whether `text` is under 120 bytes and contains a digit and a currency symbol or code.
pub(crate) fn has_price(text: &str) -> bool {
    let is_currency_symbol =
        |c| matches!(c, '$' | '£' | '¥' | '円' | '元' | '원' | '￥' | '\u{20A0}'..='\u{20BF}');
    let is_currency_code = |word: &[u8]| {
        matches!(
            word,
            b"USD" | b"EUR" | b"GBP" | b"CHF" | b"kr" | b"kr." | b"z\xC5\x82" | b"Rs" | b"Rs."
        )
    };
    let bytes = text.as_bytes();
    let contains_byte = |predicate: fn(Chunk) -> u32| Chunk::position(bytes, predicate).is_some();
    // The SIMD byte tests are prefilters: most texts have no byte of a currency symbol or code.
    text.len() < 120
        && contains_byte(|chunk| chunk.range_mask(b'0', b'9'))
        && ((contains_byte(|chunk| {
            chunk.eq_mask(b'$') | chunk.eq_mask(0xC2) | chunk.range_mask(0xE2, 0xEF)
        }) && text.contains(is_currency_symbol))
            || (contains_byte(|chunk| chunk.any_mask(*b"UFGkzR"))
                && bytes.split(|byte| *byte == b' ').any(is_currency_code)))
}

/// Whether `c` is a non-whitespace control character or a zero-width character.
pub(crate) fn is_invisible(c: char) -> bool {
    (c.is_control() && !c.is_whitespace())
        || matches!(c, '\u{AD}' | '\u{200B}' | '\u{2060}' | '\u{FEFF}')
}

/// Whether `text` is trimmed and has only single spaces and no invisible characters. May return
/// false negatives.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(crate) fn is_normalized(text: &str) -> bool {
    let (bytes, mut mismatch_mask) = (text.as_bytes(), 0);
    Chunk::for_each_pair(
        bytes,
        #[inline(always)]
        |current, next, unvisited| {
            mismatch_mask |= unvisited & current.eq_mask(b' ') & next.eq_mask(b' ');
            if unvisited & !current.range_mask(b' ', b'~') == 0 {
                return;
            }
            mismatch_mask |= unvisited & (current.range_mask(0, 0x1F) | current.eq_mask(0x7F));
            // C1 controls, the no-break space and the soft hyphen
            mismatch_mask |= unvisited & current.eq_mask(0xC2) & next.range_mask(0, 0xAD);
            if current.range_mask(0xE2, 0xEF) | current.range_mask(0x80, 0x81) != 0 {
                // the zero-width space, the word joiner and the byte order mark
                for (first_byte, second_byte) in [(0x80, 0x8B), (0x81, 0xA0), (0xEF, 0xBB)] {
                    mismatch_mask |=
                        unvisited & current.eq_mask(first_byte) & next.eq_mask(second_byte);
                }
            }
        },
    );
    let is_graphic = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_graphic);
    mismatch_mask == 0
        && (is_graphic(bytes.first()) || !text.starts_with(char::is_whitespace))
        && (is_graphic(bytes.last())
            || !text.ends_with(|c: char| c.is_whitespace() || c.is_control()))
}

/// Splits `text` at whitespace and invisible characters, and yields each part with the character
/// that ends it. A single space between two words may remain inside a part.
pub(crate) fn split_at_irregular_spaces(text: &str) -> impl Iterator<Item = (&str, Option<char>)> {
    let mut remaining = Some(text);
    std::iter::from_fn(move || {
        let text = remaining.take()?;
        let Some((offset, c)) = find_irregular_space(text) else { return Some((text, None)) };
        remaining = Some(&text[offset + c.len_utf8()..]);
        Some((&text[..offset], Some(c)))
    })
}

fn find_irregular_space(text: &str) -> Option<(usize, char)> {
    // The lead bytes of all such characters, without the spaces that precede an ASCII word.
    let candidate_mask = |chunk: Chunk| {
        let regular_spaces = chunk.eq_mask(b' ') & chunk.range_mask(b'!', b'~') >> 1;
        (chunk.range_mask(0, b' ') & !regular_spaces)
            | chunk.range_mask(0xE1, 0xE3)
            | chunk.any_mask([0x7F, 0xC2, 0xEF])
    };
    let mut offset = 0;
    loop {
        // A match in the zero padding is at the end of `text`.
        let c = text[offset..].chars().next()?;
        if c.is_whitespace() || is_invisible(c) {
            return Some((offset, c));
        }
        offset += c.len_utf8();
        offset += Chunk::position(&text.as_bytes()[offset..], candidate_mask)?;
    }
}

/// Trims `text`, replaces each whitespace run with one space and removes invisible characters.
pub(crate) fn collapse_whitespace(text: &str) -> String {
    let trimmed = text.trim_ascii();
    // Unicode spaces from U+1680 up have a lead byte of at least 0xE1, and need the slow path.
    if trimmed.is_empty() || (is_normalized(trimmed) && trimmed.bytes().fold(0, u8::max) < 0xE1) {
        return trimmed.to_owned();
    }
    let mut output = String::with_capacity(text.len());
    let mut has_pending_space = false;
    for (part, delimiter) in split_at_irregular_spaces(trimmed) {
        if !part.is_empty() && std::mem::take(&mut has_pending_space) {
            output.push(' ');
        }
        output.push_str(part);
        has_pending_space |= !output.is_empty() && delimiter.is_some_and(char::is_whitespace);
    }
    output
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn word_tenths_are_summed_for_every_character() {
        for c in '\0'..'\u{40000}' {
            let text = format!("fifteen bytes: {c}");
            assert_eq!(sum_word_tenths(&text), estimate_word_tenths(c), "{c:?}");
        }
    }

    #[test]
    fn every_space_and_invisible_character_is_a_delimiter() {
        for c in ('\0'..='\u{FFFF}').filter(|c| c.is_whitespace() || is_invisible(*c)) {
            for length in 1..20 {
                let word = "a".repeat(length);
                let text = format!("{word}{c}é");
                let parts: Vec<_> = split_at_irregular_spaces(&text).collect();
                assert_eq!(parts, [(&*word, Some(c)), ("é", None)]);
            }
        }
    }

    #[test]
    fn whitespace_runs_collapse_across_invisible_characters() {
        let text = "\u{A0} Ebb and \u{200B} flow\u{AD}ing —\u{2003}twice\u{FEFF} a day \u{200B}";
        assert_eq!(collapse_whitespace(text), "Ebb and flowing — twice a day");
    }

    #[test]
    fn word_count_is_estimated_for_scripts_without_spaces() {
        assert_eq!(count_words("The tide turns\ntwice a day."), 6);
        assert_eq!(count_words("潮水每天涨落两次，渔船跟着进出港口。"), 11);
        assert!((5..=10).contains(&count_words("น้ำทะเลขึ้นลงวันละสองครั้งเสมอ")));
        assert_eq!(count_words("\t\t\n"), 0);
    }
}
