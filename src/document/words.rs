//! Tokenizes text into hashed words.

use crate::util::simd::{Window, mix_hash};

#[inline(always)]
pub(crate) fn hash_words(text: &str) -> impl Iterator<Item = u32> {
    split_words(text).map(|(_, hash)| hash)
}

/// Yields each word with an ASCII-case-insensitive hash. Each Chinese or Japanese character is one
/// word. Models store these hashes, so they must never change.
#[inline(always)]
pub(crate) fn split_words(text: &str) -> Words<'_> {
    Words::from_bytes(text.as_bytes())
}

/// An iterator over the words of a text, which scans one window at a time.
pub(crate) struct Words<'t> {
    /// The text from the start of the current window.
    rest: &'t [u8],
    window: Window,
    /// The offset of the next window in `rest`.
    next_offset: usize,
    /// Bitmasks over the window: remaining word starts, all word ends, and digits.
    starts: u64,
    ends: u64,
    digits: u64,
}

impl<'t> Words<'t> {
    #[inline(always)]
    fn from_bytes(rest: &'t [u8]) -> Self {
        let window = Window::load(rest);
        let digits = window.mask(|chunk| chunk.range_mask(b'0', b'9'));
        let letters = window.mask(|chunk| {
            chunk.range_mask(b'a', b'z')
                | chunk.range_mask(b'A', b'Z')
                | chunk.range_mask(0x80, 0xFF)
        });
        let (word_mask, ideographs) =
            (letters | digits, window.mask(|chunk| chunk.range_mask(0xE3, 0xE9)));
        let mut starts = word_mask & (!(word_mask << 1) | ideographs | ideographs << 3);
        let (ends, mut next_offset) = (!word_mask | starts, Window::LEN);
        // Defer a word that may cross the window boundary, unless it fills the whole window.
        if rest.len() > Window::LEN && word_mask >> 63 == 1 && starts > 1 {
            next_offset = starts.ilog2() as usize;
            starts ^= 1 << next_offset;
        }
        Self { rest, window, next_offset, starts, ends, digits }
    }

    #[inline(never)]
    fn advance_window(&mut self) {
        *self = Self::from_bytes(&self.rest[self.next_offset..]);
    }
}

impl<'t> Iterator for Words<'t> {
    type Item = (&'t [u8], u32);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        while self.starts == 0 {
            if self.next_offset >= self.rest.len() {
                return None;
            }
            self.advance_window();
        }
        let start = self.starts.trailing_zeros() as usize;
        self.starts &= self.starts - 1;
        let length =
            ((self.ends >> start >> 1).trailing_zeros() as usize + 1).min(Window::LEN - start);
        // A number is hashed by its length only.
        let is_number = self.digits >> start & 1 == 1;
        let hash = if is_number { length as u64 } else { self.window.pack_word(start, length) };
        Some((&self.rest[start..start + length], mix_hash(hash)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokenization_is_independent_of_window_boundaries() {
        for indent in 0..130 {
            let text = format!("{}Ebbe und Überflutung, 潮水ab 12.", " ".repeat(indent));
            let actual: Vec<_> =
                split_words(&text).map(|(word, _)| String::from_utf8_lossy(word)).collect();
            assert_eq!(actual, ["Ebbe", "und", "Überflutung", "潮", "水", "ab", "12"]);
        }
    }

    #[test]
    fn word_hashes_ignore_case_and_punctuation() {
        assert!(hash_words("Low tide, 2024!").eq(hash_words("low TIDE 1999")));
        assert!(hash_words("low tide").ne(hash_words("low side")));
    }
}
