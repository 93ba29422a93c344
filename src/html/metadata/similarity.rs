//! Compares titles by their words.

use crate::document::words::hash_words;

/// The maximum number of words compared for each title.
pub(super) const MAX_WORDS: usize = 48;

pub(super) fn hash_title_words(text: &str) -> Vec<u32> {
    let mut words = Vec::with_capacity(MAX_WORDS);
    words.extend(hash_words(text).take(MAX_WORDS));
    words
}

fn count_shared_words(a: &[u32], b: &[u32]) -> f32 {
    a.iter().filter(|word| b.contains(word)).count().min(b.len()) as f32
}

/// Computes the Dice coefficient of two lists of word hashes.
pub(super) fn compute_similarity(a: &[u32], b: &[u32]) -> f32 {
    2.0 * count_shared_words(a, b) / (a.len() + b.len()).max(1) as f32
}

/// Computes the share of `name` that is in `title`, discounted if `title` is over twice as long.
pub(super) fn compute_overlap(name: &[u32], title: &[u32]) -> f32 {
    count_shared_words(name, title) / name.len().max(title.len() / 2).max(1) as f32
}
