//! Score rules that keep or remove a heading with its section.

use super::{HIGH_PROBABILITY, ScoredBlocks};
use crate::select::SelectionState;
use crate::{BlockKind, PageType};

/// A heading is kept with its section if its probability is at least this share of the threshold.
const MIN_HEADING_RATIO: f32 = 0.4;

/// A heading is kept with the text that follows it, and removed if its section keeps nothing.
pub(in crate::select) fn align_headings_with_sections(
    scored: &mut ScoredBlocks<'_>,
    _: &SelectionState<'_>,
) {
    // For each level, whether a block is kept before the next heading of that level or higher.
    let mut has_content = [false; 7];
    // The probability of the next block, and the highest one before the next heading.
    let (mut next, mut best_text, threshold) = (0.0f32, 0.0f32, scored.threshold);
    for (&block, probability) in scored.blocks.iter().zip(&mut scored.probabilities).rev() {
        let record = scored.tree.record(block);
        if record.kind == BlockKind::Heading {
            let level = usize::from(record.level);
            if next.max(best_text) > threshold && *probability > threshold * MIN_HEADING_RATIO {
                *probability = probability.max(next).max(best_text);
            } else if !has_content[level]
                && next < threshold
                && *probability < HIGH_PROBABILITY
                && record.linked_words == 0
            {
                *probability = probability.min(next);
            }
            best_text = 0.0;
            has_content[level..].fill(false);
            has_content[..level].iter_mut().for_each(|outer| *outer |= *probability > threshold);
        } else if *probability > threshold {
            has_content.fill(true);
            best_text = best_text.max(*probability);
        }
        next = *probability;
    }
}

/// Removes each heading whose section had text, and keeps none. On other page types than articles
/// and documentation, a heading alone may be an item's name.
pub(in crate::select) fn remove_orphan_headings(
    scored: &mut ScoredBlocks<'_>,
    state: &SelectionState<'_>,
) {
    if state.type_probability(PageType::Article) + state.type_probability(PageType::Documentation)
        < 0.5
    {
        return;
    }
    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
    enum Section {
        Empty,
        Removed,
        Kept,
    }
    let is_documentation = state.is_likely(PageType::Documentation);
    // For each level, the state of the blocks before the next heading of that level or higher.
    let mut sections = [Section::Empty; 7];
    let (first, mut index) = (scored.blocks.first().copied().unwrap_or(0), scored.len());
    for block in (first..scored.tree.blocks.len()).rev() {
        let record = scored.tree.record(block);
        let is_scored = index > 0 && scored.blocks[index - 1] == block;
        index -= usize::from(is_scored);
        let level = if record.kind == BlockKind::Heading {
            usize::from(record.level)
        } else {
            sections.len()
        };
        if is_scored
            && sections.get(level) == Some(&Section::Removed)
            && state.title_block != Some(block)
            && level > 1
        {
            scored.probabilities[index] = 0.0;
        }
        let is_kept = match record.kind {
            BlockKind::Image | BlockKind::Media => {
                !state.log.is_removed(block) && is_after_heading(scored, block)
            }
            _ => is_scored && scored.is_kept(index),
        };
        let section = match record.words {
            _ if is_kept => Section::Kept,
            0 => Section::Empty,
            // An API reference puts a link such as "source" beside each signature.
            1 if is_documentation && record.linked_words == 1 => Section::Empty,
            _ => Section::Removed,
        };
        sections[level..].fill(Section::Empty);
        sections[..level].iter_mut().for_each(|outer| *outer = section.max(*outer));
    }
}

/// An image or embed that directly follows a heading may be all that the section has.
fn is_after_heading(scored: &ScoredBlocks<'_>, block: usize) -> bool {
    block > 0 && scored.tree.record(block - 1).kind == BlockKind::Heading
}
