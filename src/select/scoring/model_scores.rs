//! A block model's probabilities, the threshold that they imply, and the block values from both.

use super::rules::ScoredBlocks;
use crate::model::features::Input;
use crate::select::passes::boundary::{BlockValue, BlockValues};

/// The cost of each further run, in words. The probabilities are already smooth, so it is low.
const RUN_COST: f32 = 0.25;

/// Added to each block's word count, so that a short block can pay for a run.
const EXTRA_BLOCK_WORDS: f32 = 2.0;

/// How far a `lean` of 1 lowers the threshold, in log-odds.
const MAX_LEAN_LOGIT: f32 = 1.2;

/// The model's output for a page, before any rule adjusts it.
#[derive(Clone)]
pub(crate) struct BlockProbabilities {
    /// The index, word count and probability of each scored block.
    scored: Vec<(usize, f32, f32)>,
    /// For each block of the page, its probability if it was scored.
    pub(in crate::select) by_block: Vec<Option<f32>>,
    /// A block with a higher probability is worth keeping.
    pub(in crate::select) threshold: f32,
}

impl BlockProbabilities {
    /// `probabilities` has a value for each scored block of `input`.
    pub fn new(input: &Input<'_>, probabilities: Vec<f32>) -> Self {
        let tree = input.block_tree;
        let mut by_block = vec![None; tree.blocks.len()];
        let scored = input.scored_blocks.iter().zip(probabilities).map(|(&block, probability)| {
            by_block[block] = Some(probability);
            (block, tree.record(block).words as f32, probability)
        });
        let mut result = Self { scored: scored.collect(), by_block, threshold: 0.0 };
        result.threshold = result.find_optimal_threshold();
        result
    }

    /// Lowers the threshold by the model's `margin`, in log-odds, and by the caller's `lean`.
    pub fn with_margin(self, margin: f32, lean: f32) -> Self {
        let odds =
            self.threshold / (1.0 - self.threshold) * (-margin - MAX_LEAN_LOGIT * lean).exp();
        Self { threshold: odds / (1.0 + odds), ..self }
    }

    #[inline]
    pub(in crate::select) fn get(&self, block: usize) -> Option<f32> {
        self.by_block[block]
    }

    #[inline]
    pub(in crate::select) fn is_above_threshold(&self, block: usize) -> bool {
        self.by_block[block].is_some_and(|probability| probability > self.threshold)
    }

    /// The expected word F1 of the blocks for which `is_kept(block, probability)` holds.
    pub(in crate::select) fn compute_expected_f1(
        &self,
        is_kept: impl Fn(usize, f32) -> bool,
    ) -> f32 {
        let (mut correct_words, mut kept_words, mut content_words) = (0.0, 0.0, 0.0);
        for &(block, words, probability) in &self.scored {
            content_words += words * probability;
            let words = words * f32::from(is_kept(block, probability));
            correct_words += words * probability;
            kept_words += words;
        }
        2.0 * correct_words / (kept_words + content_words).max(1e-6)
    }

    /// A block raises the expected F1 if its probability exceeds half of that F1. This iterates to
    /// the fixed point.
    fn find_optimal_threshold(&self) -> f32 {
        (0..4).fold(0.0, |threshold, _| {
            self.compute_expected_f1(|_, probability| probability > threshold) / 2.0
        })
    }
}

pub(in crate::select) fn compute_values(scored: &ScoredBlocks<'_>) -> BlockValues {
    let values = scored.blocks.iter().zip(&scored.probabilities).map(|(&block, probability)| {
        let words = scored.tree.record(block).words as f32 + EXTRA_BLOCK_WORDS;
        BlockValue { block, value: words * (probability - scored.threshold) }
    });
    BlockValues { blocks: values.collect(), run_cost: RUN_COST, min_share: 0.0 }
}
