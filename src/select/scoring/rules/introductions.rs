//! Score rules that leave no orphans: a quote is one unit, and an introduction belongs to what it
//! introduces.

use super::ScoredBlocks;
use crate::document::{Tag, Totals};
use crate::select::SelectionState;
use crate::{BlockKind, PageType};

/// A longer introduction is a sentence of the author's. A shorter one is a label, such as
/// "Ann said:" or "Related:".
const MAX_LABEL_WORDS: usize = 7;

/// Relates each paragraph that ends in a colon to the blocks after it. A kept sentence keeps the
/// quote, list, code or table that it introduces; a label is kept or removed with them.
pub(in crate::select) fn align_introductions(
    scored: &mut ScoredBlocks<'_>,
    state: &SelectionState<'_>,
) {
    // In a reference, a label introduces a link to a type.
    let is_documentation = state.is_likely(PageType::Documentation);
    for index in 0..scored.len() {
        let lead = scored.block(index);
        if !matches!(lead.kind(), BlockKind::Paragraph | BlockKind::Quote)
            || !lead.text().ends_with([':', '：'])
        {
            continue;
        }
        let (next_block, is_label) = (scored.blocks[index] + 1, lead.words() <= MAX_LABEL_WORDS);
        let Some(next) = scored.tree.blocks.get(next_block).filter(|next| next.words() > 0) else {
            continue;
        };
        if scored.blocks.get(index + 1) != Some(&next_block) {
            if is_label && state.log.is_removed(next_block) {
                scored.probabilities[index] = 0.0;
            }
            continue;
        }
        let end = index + 1 + count_structure_blocks(scored, index + 1);
        let is_link = Totals::from_record(next.record()).unlinked_words == 0;
        if !scored.is_kept(index) {
            if next.kind() == BlockKind::Quote && (is_label || lead.kind() == BlockKind::Quote) {
                scored.raise_probability(index, scored.probabilities[index + 1]);
            }
        } else if end > index + 1 && (is_documentation || !(is_label && is_link)) {
            (index + 1..end)
                .for_each(|member| scored.raise_probability(member, scored.probabilities[index]));
        } else if is_label
            && !is_documentation
            && !scored.is_kept(index + 1)
            && lead.record().linked_words < lead.record().words
        {
            scored.probabilities[index] = scored.probabilities[index + 1];
        }
    }
}

/// How many blocks the quote, flat list, code or table at `start` has. 0 for any other block.
fn count_structure_blocks(scored: &ScoredBlocks<'_>, start: usize) -> usize {
    let kind = scored.kind(start);
    let find_structure = |index: usize| {
        let store = scored.tree.store;
        let mut ancestors = store.container_blocks(scored.block(index).record().container);
        ancestors.find(|&id| store.containers[id as usize].tag != Tag::Li)
    };
    match kind {
        BlockKind::Code | BlockKind::Table => 1,
        // Stopping at the next introduction keeps the rule linear.
        BlockKind::Quote | BlockKind::ListItem => {
            let is_member = |index: &usize| {
                scored.kind(*index) == kind
                    && find_structure(*index) == find_structure(start)
                    && !scored.block(index - 1).text().ends_with([':', '：'])
            };
            1 + (start + 1..scored.len()).take_while(is_member).count()
        }
        _ => 0,
    }
}
