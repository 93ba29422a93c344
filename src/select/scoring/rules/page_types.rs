//! Score rules for one type of page.

use super::ScoredBlocks;
use crate::BlockKind;
use crate::document::{ROOT, Tag};
use crate::select::SelectionState;

/// Text within documentation is kept if its probability exceeds this share of the threshold.
const MIN_DOCUMENTATION_RATIO: f32 = 0.1;

/// The same before the first kept block, where breadcrumbs and tables of contents are common.
const MIN_LEADING_RATIO: f32 = 0.5;

/// The content extends over adjacent blocks whose probabilities exceed this share of the threshold.
const MIN_ADJACENT_RATIO: f32 = 0.6;

/// Keeps each sequence of a heading, a price and a list.
pub(in crate::select) fn keep_service_plans(scored: &mut ScoredBlocks<'_>, _: &SelectionState<'_>) {
    for heading in 0..scored.len().saturating_sub(2) {
        if scored.kind(heading) == BlockKind::Heading && scored.is_price(heading + 1) {
            let is_item = |index: &usize| scored.kind(*index) == BlockKind::ListItem;
            if let Some(last_item) = (heading + 2..scored.len()).take_while(is_item).last() {
                (heading..=last_item).for_each(|index| scored.keep_block(index));
            }
        }
    }
}

/// Keeps code up to the end of the page, and uncertain text in the element that holds the content:
/// signatures, parameters and cross-references resemble the boilerplate of other pages.
pub(in crate::select) fn keep_documentation_text(
    scored: &mut ScoredBlocks<'_>,
    _: &SelectionState<'_>,
) {
    scored.keep_code(scored.find_content_range().start..scored.len());
    let content = scored.find_content_range();
    if content.is_empty() {
        return;
    }
    let is_uncertain = |index: &usize| {
        scored.probabilities[*index] > scored.threshold * MIN_ADJACENT_RATIO
            && scored.block(*index).widget().is_none()
    };
    let first = (0..content.start).rev().take_while(is_uncertain).last().unwrap_or(content.start);
    let last = (content.end..scored.len()).take_while(is_uncertain).last().unwrap_or(content.end);
    let tree = scored.tree;
    let root =
        tree.lowest_common_ancestor(scored.blocks[content.start], scored.blocks[content.end]);
    let is_page =
        matches!(tree.containers()[root as usize].tag, Tag::Body | Tag::Html) || root == ROOT;
    let in_root = tree.propagate_down(false, |id, outer| *outer | (id == root as usize));
    for index in 0..scored.len() {
        let block = scored.block(index);
        let is_inside =
            in_root[block.record().container as usize] && !is_page && block.widget().is_none();
        let min_ratio = match index < content.start {
            true => MIN_LEADING_RATIO,
            false => MIN_DOCUMENTATION_RATIO,
        };
        if ((first..=last).contains(&index) || is_inside)
            && scored.probabilities[index] > scored.threshold * min_ratio
        {
            scored.keep_block(index);
        }
    }
}
