//! A tree view of a slice of blocks, with aggregation over its containers.

use std::ops::AddAssign;

use super::{Block, Container, ROOT, Record, Store};

/// Blocks that share a store. Totals are computed from `blocks`, not from the whole store, because
/// a caller may have filtered them.
#[derive(Clone, Copy)]
pub(crate) struct BlockTree<'a> {
    pub blocks: &'a [Block],
    pub store: &'a Store,
}

/// Block and word counts of a set of blocks.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Totals {
    pub blocks: u32,
    pub words: u32,
    /// Words outside links.
    pub unlinked_words: u32,
}

impl Totals {
    pub fn from_record(record: &Record) -> Self {
        Self { blocks: 1, words: record.words, unlinked_words: record.words - record.linked_words }
    }
}

impl AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.blocks += other.blocks;
        self.words += other.words;
        self.unlinked_words += other.unlinked_words;
    }
}

impl<'a> BlockTree<'a> {
    /// `blocks` must share a store (see [`merge_stores`](super::merge_stores)). `None` if empty.
    pub fn new(blocks: &'a [Block]) -> Option<Self> {
        Some(Self { blocks, store: &blocks.first()?.store })
    }

    #[inline]
    pub fn record(&self, block_index: usize) -> &'a Record {
        &self.store.records[self.blocks[block_index].index as usize]
    }

    pub fn containers(&self) -> &'a [Container] {
        &self.store.containers
    }

    /// Sums `(block index, value)` pairs over the subtree of each container.
    pub fn aggregate_up<T: Copy + Default + AddAssign>(
        &self,
        values: impl IntoIterator<Item = (usize, T)>,
    ) -> Vec<T> {
        let containers = self.containers();
        let mut sums = vec![T::default(); containers.len()];
        for (block_index, value) in values {
            sums[self.record(block_index).container as usize] += value;
        }
        for id in (1..containers.len()).rev() {
            let sum = sums[id];
            sums[containers[id].parent as usize] += sum;
        }
        sums
    }

    /// For each container, the totals of the blocks at `indices` that are in its subtree.
    pub fn compute_totals(&self, indices: &[usize]) -> Vec<Totals> {
        self.aggregate_up(
            indices.iter().map(|&index| (index, Totals::from_record(self.record(index)))),
        )
    }

    /// Computes a value for each container, top-down, as `compute_value(id, parent's value)`.
    #[inline]
    pub fn propagate_down<T>(
        &self,
        root_value: T,
        mut compute_value: impl FnMut(usize, &T) -> T,
    ) -> Vec<T> {
        let containers = self.containers();
        let mut values = Vec::with_capacity(containers.len());
        values.push(root_value);
        for (id, container) in containers.iter().enumerate().skip(1) {
            let value = compute_value(id, &values[container.parent as usize]);
            values.push(value);
        }
        values
    }

    /// The id of the innermost container of both blocks. An id is greater than its ancestors' ids.
    pub fn lowest_common_ancestor(&self, left_block: usize, right_block: usize) -> u32 {
        let mut left = self.record(left_block).container;
        let mut right = self.record(right_block).container;
        while left != right {
            let larger_id = if left > right { &mut left } else { &mut right };
            *larger_id = self.containers()[*larger_id as usize].parent;
        }
        left
    }

    /// For each container, whether it is `container` or one of its ancestors.
    pub fn mark_ancestors(&self, container: Option<u32>) -> Vec<bool> {
        let mut is_ancestor = vec![false; self.containers().len()];
        if let Some(container) = container {
            is_ancestor[ROOT as usize] = true;
            for (id, _) in self.store.ancestors(container) {
                is_ancestor[id as usize] = true;
            }
        }
        is_ancestor
    }
}
