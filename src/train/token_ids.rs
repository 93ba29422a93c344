//! The words of a page and of its reference, as integer ids.

use std::ops::Range;

use foldhash::HashMap;

use crate::Block;
use crate::eval::Tokenizer;

pub(super) struct TokenizedPage {
    pub reference: Vec<u32>,
    /// The words of the remaining blocks.
    pub page: Vec<u32>,
    /// For each block, the range of its words in `page`.
    pub ranges: Vec<Range<usize>>,
    /// For each id, its number of occurrences in `reference`.
    reference_counts: Vec<u32>,
}

impl TokenizedPage {
    pub fn new(
        blocks: &[Block],
        remaining_blocks: &[usize],
        reference: &str,
        tokenizer: Tokenizer,
    ) -> Self {
        let mut ids = HashMap::default();
        let mut intern_word = |word| {
            let next_id = ids.len() as u32;
            *ids.entry(word).or_insert(next_id)
        };
        let reference: Vec<u32> =
            tokenizer.tokenize(reference).into_iter().map(&mut intern_word).collect();
        let (mut page, mut ranges) = (Vec::new(), vec![0..0; blocks.len()]);
        for &block in remaining_blocks {
            let start = page.len();
            page.extend(tokenizer.tokenize(blocks[block].text()).into_iter().map(&mut intern_word));
            ranges[block] = start..page.len();
        }
        let mut reference_counts = vec![0; ids.len()];
        reference.iter().for_each(|word| reference_counts[*word as usize] += 1);
        Self { reference, page, ranges, reference_counts }
    }

    /// Returns the word count of `blocks` and the size of their multiset intersection with the
    /// reference.
    pub fn count_overlap(&self, blocks: impl Iterator<Item = usize>) -> (usize, usize) {
        let (mut unmatched_counts, mut word_count, mut matched_count) =
            (self.reference_counts.clone(), 0, 0);
        for &word in blocks.flat_map(|block| &self.page[self.ranges[block].clone()]) {
            let count = &mut unmatched_counts[word as usize];
            (word_count, matched_count) = (word_count + 1, matched_count + usize::from(*count > 0));
            *count = count.saturating_sub(1);
        }
        (word_count, matched_count)
    }
}
