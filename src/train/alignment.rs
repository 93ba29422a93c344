//! A one-to-one alignment of the words of a reference with the words of its page.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use foldhash::HashMap;

/// The minimum length of a matched run, in words. Shorter runs match by coincidence.
const SEED_WORDS: usize = 3;

/// The maximum number of occurrences of a seed in the page that are tried.
const MAX_SEED_OCCURRENCES: usize = 64;

pub(super) struct Alignment<'a> {
    page: &'a [u32],
    reference: &'a [u32],
    /// For each word of the page, whether it is matched.
    pub is_matched: Vec<bool>,
    /// For each word of the reference, the index of its match in the page.
    pub matches: Vec<Option<usize>>,
}

impl<'a> Alignment<'a> {
    /// `blocks` has the range of each block's words in `page`.
    pub fn compute(page: &'a [u32], reference: &'a [u32], blocks: &[Range<usize>]) -> Self {
        let (is_matched, matches) = (vec![false; page.len()], vec![None; reference.len()]);
        let mut alignment = Self { page, reference, is_matched, matches };
        alignment.match_runs(blocks);
        alignment.match_short_blocks(blocks);
        alignment
    }

    fn record_match(&mut self, reference_index: usize, page_index: usize, length: usize) {
        for offset in 0..length {
            self.is_matched[page_index + offset] = true;
            self.matches[reference_index + offset] = Some(page_index + offset);
        }
    }

    /// Greedy string tiling: matches common runs, longest first. Runs cross block boundaries, so
    /// among duplicate blocks the one with matching neighbours is chosen.
    fn match_runs(&mut self, blocks: &[Range<usize>]) {
        let (page, reference) = (self.page, self.reference);
        let mut seeds: HashMap<&[u32], Vec<usize>> = HashMap::default();
        page.windows(SEED_WORDS)
            .enumerate()
            .for_each(|(page_index, seed)| seeds.entry(seed).or_default().push(page_index));
        // Among runs of equal length, prefer those that start and end at block boundaries.
        let mut is_boundary = vec![false; page.len() + 1];
        blocks
            .iter()
            .for_each(|block| (is_boundary[block.start], is_boundary[block.end]) = (true, true));
        let build_run = |reference_index: usize, page_index: usize, length: usize| {
            let boundary_count = usize::from(is_boundary[page_index])
                + usize::from(is_boundary[page_index + length]);
            (length + boundary_count, Reverse(page_index), reference_index, length)
        };
        let mut runs = BinaryHeap::new();
        for (reference_index, seed) in reference.windows(SEED_WORDS).enumerate() {
            for &page_index in seeds.get(seed).into_iter().flatten().take(MAX_SEED_OCCURRENCES) {
                if reference_index == 0
                    || page_index == 0
                    || reference[reference_index - 1] != page[page_index - 1]
                {
                    let length = reference[reference_index..]
                        .iter()
                        .zip(&page[page_index..])
                        .take_while(|(left, right)| left == right)
                        .count();
                    runs.push(build_run(reference_index, page_index, length));
                }
            }
        }
        while let Some((_, Reverse(page_index), reference_index, length)) = runs.pop() {
            let is_unmatched = |offset: &usize| {
                !self.is_matched[page_index + offset]
                    && self.matches[reference_index + offset].is_none()
            };
            if (0..length).all(|offset| is_unmatched(&offset)) {
                self.record_match(reference_index, page_index, length);
                continue;
            }
            let mut end = 0;
            while let Some(start) = (end..length).find(is_unmatched) {
                end = (start..length).find(|offset| !is_unmatched(offset)).unwrap_or(length);
                if end - start >= SEED_WORDS {
                    runs.push(build_run(reference_index + start, page_index + start, end - start));
                }
            }
        }
    }

    /// Matches the remaining reference words to blocks that are shorter than a seed, choosing the
    /// block nearest to the previous match.
    fn match_short_blocks(&mut self, blocks: &[Range<usize>]) {
        let mut short_blocks: HashMap<&[u32], Vec<usize>> = HashMap::default();
        for block in blocks.iter().filter(|block| (1..SEED_WORDS).contains(&block.len())) {
            short_blocks.entry(&self.page[block.clone()]).or_default().push(block.start);
        }
        let mut previous_match = self.matches.iter().flatten().next().copied().unwrap_or(0);
        for reference_index in 0..self.reference.len() {
            for length in (1..SEED_WORDS)
                .rev()
                .filter(|length| reference_index + length <= self.reference.len())
            {
                if self.matches[reference_index..reference_index + length]
                    .iter()
                    .all(Option::is_none)
                {
                    let starts = short_blocks
                        .get(&self.reference[reference_index..reference_index + length])
                        .into_iter()
                        .flatten();
                    let unmatched = starts.filter(|page_index| {
                        !self.is_matched[**page_index..**page_index + length].contains(&true)
                    });
                    let compute_distance = |page_index: &&usize| {
                        if **page_index > previous_match {
                            **page_index - previous_match
                        } else {
                            3 * (previous_match - **page_index)
                        }
                    };
                    if let Some(&page_index) = unmatched.min_by_key(compute_distance) {
                        self.record_match(reference_index, page_index, length);
                    }
                }
            }
            previous_match = self.matches[reference_index].unwrap_or(previous_match);
        }
    }
}
