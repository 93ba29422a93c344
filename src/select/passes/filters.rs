//! Three opt-in filters that test each block alone. They raise precision at a cost in recall.

use crate::document::text::ends_sentence;
use crate::select::SelectionState;
use crate::select::log::Proposal;
use crate::{Block, BlockKind};

/// Headings, code and tables are not expected to be sentences.
fn is_running_text(block: &Block) -> bool {
    matches!(block.kind(), BlockKind::Paragraph | BlockKind::ListItem | BlockKind::Quote)
}

pub(in crate::select) fn find_link_blocks(state: &SelectionState<'_>) -> Proposal {
    state.propose_blocks(|block| {
        (block.linked_words() * 2 > block.words()).then_some("mostly links")
    })
}

pub(in crate::select) fn find_non_sentences(state: &SelectionState<'_>) -> Proposal {
    state.propose_blocks(|block| {
        let sentence_ends = block
            .text()
            .split_inclusive([' ', '\n', '。'])
            .filter(|word| ends_sentence(word.trim_end()));
        let is_sparse = is_running_text(block)
            && block.words() >= 15
            && sentence_ends.count() * 100 < block.words();
        is_sparse.then_some("fewer than one sentence in a hundred words")
    })
}

pub(in crate::select) fn find_short_labels(state: &SelectionState<'_>) -> Proposal {
    state.propose_blocks(|block| {
        let is_label = is_running_text(block) && block.words() <= 4 && !ends_sentence(block.text());
        is_label.then_some("a short label")
    })
}
