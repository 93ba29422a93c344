//! Tokenizes a block's text for the word lexicon.

use std::hint::select_unpredictable;

use crate::document::words::hash_words;
use crate::document::{SpanKind, strip_origin};
use crate::model::PageTypeProbabilities;
use crate::util::simd::mix_hash;
use crate::{Block, PageType};

/// The article probability from which [`TokenizationMode::Reduced`] is used.
const MIN_ARTICLE_PROBABILITY: f32 = 0.7;

/// A text of up to this length has one shape token. A longer text has one for each end.
const MAX_SHAPE_BYTES: usize = 40;

/// How many tokens a block yields. On articles, the markup and the first words of each block
/// suffice. On other page types, more tokens improve accuracy enough to justify their cost.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TokenizationMode {
    Reduced,
    Full,
}

impl TokenizationMode {
    pub fn from_type_probabilities(type_probabilities: Option<PageTypeProbabilities>) -> Self {
        let is_article = |probabilities: PageTypeProbabilities| {
            probabilities[PageType::Article as usize] >= MIN_ARTICLE_PROBABILITY
        };
        if type_probabilities.is_some_and(is_article) { Self::Reduced } else { Self::Full }
    }

    /// The number of leading words of a block that are tokenized.
    pub(super) fn max_words(self) -> usize {
        match self {
            Self::Reduced => 16,
            Self::Full => 48,
        }
    }

    /// Replaces `tokens` with the hashes of `block`'s leading words, their bigrams, the whole of a
    /// short text, its shape and the start of its link's path. Returns the number of word tokens,
    /// which come first.
    #[inline(always)]
    pub fn tokenize(self, block: &Block, tokens: &mut Vec<u32>) -> usize {
        tokens.clear();
        let mut hashes = hash_words(block.text());
        while tokens.len() < self.max_words()
            && let Some(hash) = hashes.next()
        {
            tokens.push(hash);
        }
        let word_count = tokens.len();
        tokens.push(hash_sequence(&tokens[..word_count.min(1)]));
        if word_count > 1 {
            tokens.push(hash_sequence(&tokens[..2]));
        }
        if word_count <= 6 {
            tokens.push(hash_pair(hash_sequence(&tokens[..word_count]), 0));
        }
        if self == Self::Full {
            for index in 2..word_count {
                tokens.push(hash_sequence(&[tokens[index - 1], tokens[index]]));
            }
        }
        match block.text().as_bytes() {
            bytes if bytes.len() <= MAX_SHAPE_BYTES => tokens.push(hash_pair(3, hash_shape(bytes))),
            bytes => tokens.extend([
                hash_pair(4, hash_shape(&bytes[..12])),
                hash_pair(5, hash_shape(&bytes[bytes.len() - 8..])),
            ]),
        }
        if block.linked_words() * 2 > block.words()
            && let Some(link) = block.span_records().iter().find(|span| span.mark == SpanKind::Link)
        {
            let url = &block.store.strings[link.url.range()];
            tokens.extend(hash_words(strip_origin(url)).take(2).map(|word| hash_pair(2, word)));
        }
        word_count
    }
}

/// Hashes `text` with each run of uppercase letters, lowercase letters or digits collapsed to one
/// character. This identifies dates, bylines and credits independently of language.
#[inline(always)]
fn hash_shape(text: &[u8]) -> u32 {
    static BYTE_CLASSES: [u8; 256] = {
        let (mut classes, mut byte) = ([b'a'; 256], 0);
        while byte < 128u8 {
            classes[byte as usize] = match byte {
                b'a'..=b'z' => b'a',
                b'A'..=b'Z' => b'A',
                b'0'..=b'9' => b'0',
                other => other,
            };
            byte += 1;
        }
        classes
    };
    let (mut hash, mut previous_class) = (0u64, 0);
    for class in text.iter().map(|byte| BYTE_CLASSES[usize::from(*byte)]) {
        hash = select_unpredictable(
            class == previous_class,
            hash,
            hash.rotate_left(7) ^ u64::from(class),
        );
        previous_class = class;
    }
    mix_hash(hash)
}

#[inline(always)]
fn hash_pair(first: u32, second: u32) -> u32 {
    mix_hash(u64::from(first) << 32 | u64::from(second))
}

pub(super) fn hash_bigrams(words: &[u32]) -> impl Iterator<Item = u32> {
    words.windows(2).map(|words| hash_pair(words[0], words[1]))
}

#[inline]
pub(super) fn hash_sequence(words: &[u32]) -> u32 {
    words.iter().fold(1, |hash, word| hash_pair(hash, *word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shape_hash_depends_only_on_character_class_runs() {
        let hash_text = |text: &str| hash_shape(text.as_bytes());
        assert_eq!(hash_text("Foto: Jörg Meier, 2024"), hash_text("Image: Al Ng, 7"));
        assert_ne!(hash_text("Image: Al Ng, 7"), hash_text("Image by Al Ng, 7"));
    }
}
