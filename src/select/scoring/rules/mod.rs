//! Score rules. The model scores blocks one by one; these relate the blocks that belong together.

pub(in crate::select) mod asides;
pub(in crate::select) mod headings;
pub(in crate::select) mod introductions;
pub(in crate::select) mod items;
pub(in crate::select) mod page_types;
pub(in crate::select) mod posts;
pub(in crate::select) mod structure;

use std::ops::Range;

use crate::document::text::has_price;
use crate::document::{BlockTree, ROOT};
use crate::select::log::Log;
use crate::select::{Event, Method, SelectionState};
use crate::{Block, BlockKind};

/// What a rule raises a probability to in order to keep a block.
const HIGH_PROBABILITY: f32 = 0.6;

/// A longer text only mentions a price.
const MAX_PRICE_WORDS: u32 = 8;

/// The remaining blocks that the model scored. An `index` here is a position in `blocks`.
pub(in crate::select) struct ScoredBlocks<'a> {
    pub tree: BlockTree<'a>,
    pub blocks: Vec<usize>,
    pub probabilities: Vec<f32>,
    pub threshold: f32,
    /// The probabilities as of the last entry in the log.
    logged: Vec<f32>,
}

impl<'a> ScoredBlocks<'a> {
    /// `None` without a model.
    pub fn from_state(state: &SelectionState<'a>) -> Option<Self> {
        let all = state.probabilities.as_ref()?;
        let capacity = state.remaining.len();
        let mut columns = (Vec::with_capacity(capacity), Vec::with_capacity(capacity));
        columns.extend(state.remaining.iter().filter_map(|&block| Some((block, all.get(block)?))));
        let (blocks, probabilities) = columns;
        let logged = probabilities.clone();
        Some(Self { tree: state.tree, blocks, probabilities, threshold: all.threshold, logged })
    }

    /// Logs, under `rule`, each probability that changed since the last call.
    pub fn log_changes(&mut self, rule: Method, log: &mut Log) {
        let pairs = self.probabilities.iter().zip(&self.logged);
        // Most rules change nothing, and this form of the test is vectorized.
        if !pairs.fold(false, |any, (current, logged)| any | (current != logged)) {
            return;
        }
        for ((&block, &current), logged) in
            self.blocks.iter().zip(&self.probabilities).zip(&mut self.logged)
        {
            if std::mem::replace(logged, current) != current {
                log.append(block, rule, Event::Adjusted(current));
            }
        }
    }

    fn len(&self) -> usize {
        self.blocks.len()
    }

    fn block(&self, index: usize) -> &'a Block {
        &self.tree.blocks[self.blocks[index]]
    }

    fn kind(&self, index: usize) -> BlockKind {
        self.tree.record(self.blocks[index]).kind
    }

    fn is_kept(&self, index: usize) -> bool {
        self.probabilities[index] > self.threshold
    }

    fn is_price(&self, index: usize) -> bool {
        self.block(index).record().words <= MAX_PRICE_WORDS && has_price(self.block(index).text())
    }

    fn raise_probability(&mut self, index: usize, min_probability: f32) {
        self.probabilities[index] = self.probabilities[index].max(min_probability);
    }

    fn keep_block(&mut self, index: usize) {
        // A negative margin or lean can move the threshold above `HIGH_PROBABILITY`.
        self.raise_probability(index, HIGH_PROBABILITY.max(self.threshold + 0.05));
    }

    fn keep_code(&mut self, range: Range<usize>) {
        for index in range {
            if self.kind(index) == BlockKind::Code {
                self.keep_block(index);
            }
        }
    }

    /// The indices from the first kept block up to the last.
    fn find_content_range(&self) -> Range<usize> {
        let mut kept = (0..self.len()).filter(|&index| self.is_kept(index));
        let first = kept.next().unwrap_or(0);
        first..kept.next_back().unwrap_or(first)
    }
}

/// The ranges of `blocks` that are lists of single-block items, as opposed to cards or posts.
pub(in crate::select) fn find_plain_lists(
    tree: BlockTree<'_>,
    blocks: &[usize],
) -> Vec<Range<usize>> {
    let get_item = |index: usize| tree.blocks[blocks[index]].container().container_block;
    let get_list = |index: usize| {
        let record = tree.record(blocks[index]);
        match record.kind {
            BlockKind::ListItem => {
                tree.store.container_blocks(record.container).nth(1).unwrap_or(ROOT)
            }
            _ => ROOT,
        }
    };
    let (mut lists, mut start) = (Vec::new(), 0);
    while start < blocks.len() {
        let list = get_list(start);
        let end = (start + 1..blocks.len()).find(|&index| list == ROOT || get_list(index) != list);
        let end = end.unwrap_or(blocks.len());
        if end - start > 1 && (start + 1..end).all(|index| get_item(index) != get_item(index - 1)) {
            lists.push(start..end);
        }
        start = end;
    }
    lists
}
