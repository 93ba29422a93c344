//! The page as the passes see it.

use std::cell::OnceCell;

use super::log::{Log, Proposal};
use super::passes::boilerplate::NamedContainers;
use super::passes::boundary::BlockValue;
use super::passes::title::find_title_block;
use super::{BlockProbabilities, Method, SelectOptions};
use crate::document::{BlockTree, Totals};
use crate::model::features::Input;
use crate::thread::Attribution;
use crate::{Block, PageType};

/// A page's blocks, and what has been decided about them so far.
#[derive(Clone)]
pub(crate) struct SelectionState<'a> {
    pub tree: BlockTree<'a>,
    /// The indices of the blocks that are not removed, in ascending order.
    pub remaining: Vec<usize>,
    /// The index of the block that holds the page's title.
    pub title_block: Option<usize>,
    /// For each container, whether the title block lies in it.
    pub(super) contains_title: Vec<bool>,
    pub(super) options: &'a SelectOptions<'a>,
    /// Whether a model will score the blocks.
    pub(super) uses_model: bool,
    pub(super) log: Log,
    /// The blocks that the caller's rules keep, each with that rule. Ascending within a rule.
    pub(super) protected: Vec<(usize, Method)>,
    /// The model's output. `None` before scoring, and without a model.
    pub(super) probabilities: Option<BlockProbabilities>,
    /// Computed by the first boilerplate rule, and shared with the others.
    pub(super) named_containers: OnceCell<NamedContainers>,
    /// The authors and dates of the posts, if the rule for forums looked for them.
    pub(super) attributions: OnceCell<Vec<Attribution>>,
    /// For each block, whether it is outside the boundary. Empty until the boundary is found.
    pub(super) is_outside_boundary: Vec<bool>,
    /// The values from which the boundary was found, if it was applied.
    pub(super) values: Vec<BlockValue>,
}

impl<'a> SelectionState<'a> {
    pub(super) fn new(
        tree: BlockTree<'a>,
        options: &'a SelectOptions<'a>,
        uses_model: bool,
    ) -> Self {
        let title_block = options.title.and_then(|title| find_title_block(tree.blocks, title));
        Self {
            tree,
            remaining: (0..tree.blocks.len()).collect(),
            title_block,
            contains_title: tree
                .mark_ancestors(title_block.map(|block| tree.record(block).container)),
            options,
            uses_model,
            log: Log::new(tree.blocks.len()),
            protected: Vec::new(),
            probabilities: None,
            named_containers: OnceCell::new(),
            attributions: OnceCell::new(),
            is_outside_boundary: Vec::new(),
            values: Vec::new(),
        }
    }

    /// The remaining blocks and what is known of the page, as the model takes them.
    pub fn build_model_input(&self) -> Input<'_> {
        Input {
            title: self.title_block,
            title_text: self.options.title.unwrap_or_default(),
            description: self.options.description.unwrap_or_default(),
            type_probabilities: self.options.type_probabilities,
            ..Input::new(self.tree, &self.remaining)
        }
    }

    /// The word F1 that the model's probabilities imply for the remaining blocks.
    pub fn compute_expected_f1(&self) -> Option<f32> {
        let probabilities = self.probabilities.as_ref()?;
        Some(probabilities.compute_expected_f1(|block, _| !self.log.is_removed(block)))
    }

    pub(super) fn is_enabled(&self, method: Method) -> bool {
        self.options.methods.contains(method)
    }

    pub(super) fn applies_boundary(&self) -> bool {
        self.options.main_content && self.is_enabled(Method::MainContent)
    }

    /// Whether a block remains and is inside the boundary, whether or not that is applied.
    pub(super) fn is_content(&self, block: usize) -> bool {
        !self.log.is_removed(block) && !self.is_outside_boundary[block]
    }

    /// The probability of a page type, or 0 if the page was not routed.
    pub(super) fn type_probability(&self, page_type: PageType) -> f32 {
        self.options.type_probabilities.map_or(0.0, |all| all[page_type as usize])
    }

    pub(super) fn is_likely(&self, page_type: PageType) -> bool {
        self.type_probability(page_type) >= 0.5
    }

    /// Whether the model scores a block above its threshold. Without a model, whether it has text.
    #[inline]
    pub(super) fn is_likely_content(&self, block: usize) -> bool {
        match &self.probabilities {
            Some(probabilities) => probabilities.is_above_threshold(block),
            None => self.tree.record(block).words > 0,
        }
    }

    /// How many of a block's words are expected to be content. Without a model, the unlinked ones.
    #[inline]
    pub(super) fn estimate_content_words(&self, block: usize) -> f32 {
        let totals = Totals::from_record(self.tree.record(block));
        match &self.probabilities {
            Some(probabilities) => totals.words as f32 * probabilities.get(block).unwrap_or(0.0),
            None => totals.unlinked_words as f32,
        }
    }

    pub(super) fn sum_totals(&self, blocks: impl Iterator<Item = usize>) -> Totals {
        let mut sum = Totals::default();
        blocks.for_each(|block| sum += Totals::from_record(self.tree.record(block)));
        sum
    }

    pub(super) fn iterate_remaining(&self) -> impl DoubleEndedIterator<Item = (usize, &'a Block)> {
        self.remaining.iter().map(|&index| (index, &self.tree.blocks[index]))
    }

    /// Proposes each remaining block for which `get_reason` returns a reason.
    #[inline]
    pub(super) fn propose_blocks(
        &self,
        mut get_reason: impl FnMut(&Block) -> Option<&'static str>,
    ) -> Proposal {
        self.iterate_remaining()
            .filter_map(|(index, block)| Some((index, get_reason(block)?)))
            .collect()
    }
}
