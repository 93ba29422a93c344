//! Omits the members of a record that repeat another: a body in a second format, or an excerpt.

use std::cmp::Reverse;

use foldhash::HashSet;

use super::POST_START_TAG;
use super::strings::iterate_texts;
use crate::document::words::hash_words;

/// The number of consecutive words that are compared.
const SHINGLE_WORD_COUNT: usize = 4;

pub(super) struct DuplicateFilter {
    /// Limits the text that is compared, because each enclosing record compares it again.
    remaining_bytes: usize,
}

impl DuplicateFilter {
    pub fn new(max_bytes: usize) -> Self {
        Self { remaining_bytes: max_bytes }
    }

    /// Concatenates the HTML `parts`, except those whose text is mostly in parts with more markup
    /// or text.
    pub fn join_distinct(&mut self, mut parts: Vec<String>) -> String {
        parts.retain(|part| !part.is_empty());
        if parts.len() <= 1 {
            return parts.pop().unwrap_or_default();
        }
        self.remaining_bytes =
            self.remaining_bytes.saturating_sub(parts.iter().map(String::len).sum());
        if self.remaining_bytes > 0 {
            let mut longest_first: Vec<_> = parts.iter_mut().collect();
            longest_first.sort_by_key(|part| Reverse(part.len()));
            let mut known_shingles = HashSet::default();
            for part in longest_first {
                let shingles = collect_shingles(part);
                let known_count = shingles.iter().filter(|it| known_shingles.contains(*it)).count();
                if known_count * 3 > shingles.len() * 2 {
                    part.clear();
                } else if !part.contains(POST_START_TAG) {
                    // A reply that quotes the opening post does not replace it.
                    known_shingles.extend(shingles);
                }
            }
        }
        parts.concat()
    }
}

/// Returns each run of `SHINGLE_WORD_COUNT` word hashes in `html`, or one run if it has fewer words.
fn collect_shingles(html: &str) -> Vec<[u32; SHINGLE_WORD_COUNT]> {
    let mut words: Vec<u32> = iterate_texts(html).flat_map(hash_words).collect();
    if !words.is_empty() {
        words.resize(words.len().max(SHINGLE_WORD_COUNT), 0);
    }
    words.windows(SHINGLE_WORD_COUNT).filter_map(|window| window.try_into().ok()).collect()
}
