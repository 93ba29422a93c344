//! Gradient-boosted oblivious trees. All nodes at one depth share a split, so a tree is evaluated
//! on a batch of rows with SIMD comparisons and without branches.

use multiversion::multiversion;
use serde::{Deserialize, Serialize};

use super::features::{LANE_COUNT, RowBatch};

pub(crate) const TREE_DEPTH: usize = 6;
const LEAF_COUNT: usize = 1 << TREE_DEPTH;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Tree {
    /// For each depth, a feature index and a threshold. A value above the threshold sets that
    /// depth's bit of the leaf index.
    pub splits: [(u16, i8); TREE_DEPTH],
    /// The leaf values, in multiples of [`Forest::LEAF_SCALE`]. The first split gives the most
    /// significant bit of the index.
    pub leaves: Vec<i32>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Forest(pub Vec<Tree>);

impl Tree {
    #[inline(always)]
    fn compute_leaf_indices(&self, batch: &RowBatch) -> [u8; LANE_COUNT] {
        let mut leaves = [0u8; LANE_COUNT];
        for &(feature, threshold) in &self.splits {
            for (leaf, value) in leaves.iter_mut().zip(&batch[feature as usize]) {
                *leaf = leaf.wrapping_add(*leaf).wrapping_add(u8::from(*value > threshold));
            }
        }
        leaves
    }
}

impl Forest {
    pub const LEAF_SCALE: f32 = 1.0 / 1024.0;

    /// Checks that each tree has all its leaves and splits only on indices below `feature_count`.
    pub fn validate(&self, feature_count: usize) -> Result<(), String> {
        let is_valid = |tree: &Tree| {
            tree.leaves.len() == LEAF_COUNT
                && tree.splits.iter().all(|(feature, _)| (*feature as usize) < feature_count)
        };
        match self.0.iter().position(|tree| !is_valid(tree)) {
            Some(index) => Err(format!(
                "tree {index} must have {LEAF_COUNT} leaves and split on feature indices below {feature_count}"
            )),
            None => Ok(()),
        }
    }

    /// Returns a copy that reads feature `i` from column `columns[i]`. The forest must be valid for
    /// `columns.len()` features.
    pub fn remap_features(&self, columns: &[usize]) -> Self {
        let mut forest = self.clone();
        for (feature, _) in forest.0.iter_mut().flat_map(|tree| &mut tree.splits) {
            *feature = columns[usize::from(*feature)] as u16;
        }
        forest
    }

    /// Returns the logit of each row of `batch`.
    pub fn compute_logits(&self, batch: &RowBatch) -> [f32; LANE_COUNT] {
        compute_logits(self, batch)
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
fn compute_logits(forest: &Forest, batch: &RowBatch) -> [f32; LANE_COUNT] {
    let mut sums = [0i32; LANE_COUNT];
    for tree in &forest.0 {
        let Some(values) = tree.leaves.first_chunk::<LEAF_COUNT>() else { continue };
        for (sum, leaf) in sums.iter_mut().zip(tree.compute_leaf_indices(batch)) {
            *sum = sum.wrapping_add(values[leaf as usize % LEAF_COUNT]);
        }
    }
    sums.map(|sum| sum as f32 * Forest::LEAF_SCALE)
}
