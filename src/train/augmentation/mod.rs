//! Data augmentation. The training pages are mostly long, in English and rich in class names.
//! Randomized variants cover pages that are not, and blocks that come without page metadata.

mod block_edits;

use std::borrow::Cow;

use self::block_edits::{Stripping, rebuild_blocks};
use super::labels::Label;
use super::sample::Sample;
use crate::document::BlockTree;
use crate::model::PageTypeProbabilities;
use crate::model::features::Input;
use crate::{Block, BlockKind};

/// The number of variants per page, and the weight of each relative to the original.
pub(super) const VARIANTS_PER_PAGE: usize = 8;
const VARIANT_WEIGHT: f32 = 0.1;

/// The factor on the weight of an injected boilerplate block.
const INJECTION_WEIGHT_FACTOR: f32 = 8.0;

pub(super) struct AugmentedSample<'s> {
    pub sample: &'s Sample<'s>,
    blocks: Cow<'s, [Block]>,
    remaining_blocks: Cow<'s, [usize]>,
    /// `(target, source)` for each content block whose text was replaced by a boilerplate block's.
    injections: Vec<(usize, usize)>,
    /// If `None`, the title and the description are omitted too.
    type_probabilities: Option<PageTypeProbabilities>,
    /// Whether the word lexicon is disabled, to simulate an unknown language.
    pub masks_words: bool,
    weight: f32,
}

impl<'s> AugmentedSample<'s> {
    pub fn unmodified(sample: &'s Sample<'s>, type_probabilities: PageTypeProbabilities) -> Self {
        let (blocks, remaining_blocks) =
            (Cow::Borrowed(sample.document.blocks()), Cow::Borrowed(&sample.remaining_blocks[..]));
        Self {
            sample,
            blocks,
            remaining_blocks,
            injections: Vec::new(),
            type_probabilities: Some(type_probabilities),
            masks_words: false,
            weight: 1.0,
        }
    }

    pub fn randomized(
        sample: &'s Sample<'s>,
        type_probabilities: PageTypeProbabilities,
        rng: &mut fastrand::Rng,
    ) -> Self {
        let mut variant =
            Self { weight: VARIANT_WEIGHT, ..Self::unmodified(sample, type_probabilities) };
        let mut sample_bernoulli = |percent| rng.u8(..100) < percent;
        variant.masks_words = sample_bernoulli(45);
        variant.type_probabilities = variant.type_probabilities.filter(|_| !sample_bernoulli(40));
        let stripping = match sample_bernoulli(40) {
            true if sample_bernoulli(20) => Stripping::Ancestors,
            true => Stripping::Attributes,
            false => Stripping::None,
        };
        if sample_bernoulli(50) && sample.tokenized.is_some() {
            variant.truncate_content(rng);
        }
        if rng.bool() {
            variant.inject_boilerplate(rng);
        }
        if stripping != Stripping::None || !variant.injections.is_empty() {
            let is_used = |block: &usize| {
                sample.title == Some(*block)
                    || variant.remaining_blocks.binary_search(block).is_ok()
            };
            let get_source =
                |block| Some(block).filter(is_used).map(|block| variant.get_source(block));
            variant.blocks = Cow::Owned(rebuild_blocks(&variant.blocks, stripping, get_source));
        }
        variant
    }

    /// Replaces the text of up to three content paragraphs with boilerplate. Promotions and teasers
    /// that have the markup of body text are common on news sites and rare in the training data.
    fn inject_boilerplate(&mut self, rng: &mut fastrand::Rng) {
        let find_paragraphs = |accepts_fraction: fn(f32) -> bool| -> Vec<usize> {
            let is_candidate = |block: &usize| {
                let (candidate, label) = (&self.blocks[*block], self.sample.labels[*block]);
                candidate.kind() == BlockKind::Paragraph
                    && candidate.words() > 1
                    && label.weight > 0.0
                    && accepts_fraction(label.content_fraction)
            };
            self.remaining_blocks.iter().copied().filter(is_candidate).collect()
        };
        let (content, mut boilerplate) = (
            find_paragraphs(|fraction| fraction > 0.9),
            find_paragraphs(|fraction| fraction < 0.1),
        );
        boilerplate.retain(|block| self.blocks[*block].words() < 40);
        if content.len() < 4 || boilerplate.is_empty() {
            return;
        }
        let targets =
            [content[content.len() - 1], content[0], content[rng.usize(1..content.len() - 1)]];
        for target in targets {
            if rng.bool() {
                self.injections.push((target, boilerplate[rng.usize(..boilerplate.len())]));
            }
        }
        // Remove the source blocks, so that the repetition features do not identify the injected
        // text.
        self.remaining_blocks
            .to_mut()
            .retain(|block| self.injections.iter().all(|(_, source)| source != block));
    }

    fn get_source(&self, block: usize) -> usize {
        self.injections
            .iter()
            .find(|(target, _)| *target == block)
            .map_or(block, |(_, source)| *source)
    }

    /// Keeps only the first and last few content blocks, and random runs of the boilerplate around
    /// them.
    fn truncate_content(&mut self, rng: &mut fastrand::Rng) {
        let is_content = |block: &usize| self.sample.labels[*block].content_fraction > 0.5;
        let content_count = self.remaining_blocks.iter().filter(|block| is_content(block)).count();
        let (head_count, tail_count) = (rng.usize(2..10), rng.usize(0..3));
        let boilerplate_probability = rng.f32().powi(2);
        let (mut seen_count, mut keeps_boilerplate) = (0, true);
        let remaining_blocks: Vec<usize> = self
            .remaining_blocks
            .iter()
            .copied()
            .filter(|block| {
                seen_count += usize::from(is_content(block));
                if rng.u8(..8) == 0 {
                    keeps_boilerplate = rng.f32() < boilerplate_probability;
                }
                let is_in_head_or_tail =
                    seen_count <= head_count || seen_count + tail_count > content_count;
                Some(*block) == self.sample.title
                    || (is_in_head_or_tail && (is_content(block) || keeps_boilerplate))
            })
            .collect();
        let sum_weights = |remaining_blocks: &[usize]| {
            remaining_blocks.iter().map(|&block| self.sample.labels[block].weight).sum::<f32>()
        };
        self.weight *= (sum_weights(&self.remaining_blocks)
            / sum_weights(&remaining_blocks).max(1e-6))
        .sqrt()
        .min(6.0);
        self.remaining_blocks = Cow::Owned(remaining_blocks);
    }

    /// Returns `None` if there are no blocks to score.
    pub fn build_input(&self) -> Option<Input<'_>> {
        let mut input = Input::new(BlockTree::new(&self.blocks)?, &self.remaining_blocks);
        if self.type_probabilities.is_some() {
            let metadata = self.sample.document.metadata();
            input.title = self.sample.title;
            input.title_text = metadata.title.as_deref().unwrap_or_default();
            input.description = metadata.description.as_deref().unwrap_or_default();
            input.type_probabilities = self.type_probabilities;
        }
        (!input.scored_blocks.is_empty()).then_some(input)
    }

    pub fn compute_label(&self, block: usize) -> Label {
        let source = self.get_source(block);
        let label = self.sample.labels[source];
        let factor = if source == block { 1.0 } else { INJECTION_WEIGHT_FACTOR };
        Label { weight: label.weight * self.weight * factor, ..label }
    }
}
