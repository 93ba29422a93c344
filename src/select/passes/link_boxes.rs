//! Boxes of links beside the content, such as "Trending". They change from one fetch of a page to
//! the next, so they are removed before scoring, where they would shift every probability.

use crate::BlockKind;
use crate::document::{Hints, ROOT, Totals};
use crate::select::SelectionState;
use crate::select::log::Proposal;

const MIN_LINK_BLOCKS: u32 = 2;
const MAX_BOX_BLOCKS: u32 = 16;

/// The only unlinked text of a box is its heading, of at most this many words.
const MAX_HEADING_WORDS: u32 = 6;

/// The content's root holds the title and more than this share of the unlinked words.
const MIN_ROOT_SHARE: f32 = 0.6;

pub(in crate::select) fn find_link_boxes(state: &SelectionState<'_>) -> Proposal {
    let (tree, containers) = (state.tree, state.tree.containers());
    let totals = tree.compute_totals(&state.remaining);
    let min_words = MIN_ROOT_SHARE * totals[ROOT as usize].unlinked_words as f32;
    let is_root = |id: &usize| {
        (state.contains_title[*id] || containers[*id].is_main)
            && totals[*id].unlinked_words as f32 > min_words
    };
    // In a page with a `main`, links anywhere in it may be the content.
    let main = (0..containers.len()).filter(is_root).find(|&id| containers[id].is_main);
    let root = main.or_else(|| (0..containers.len()).rfind(is_root)).unwrap_or(ROOT as usize);
    let in_root = tree.propagate_down(root == ROOT as usize, |id, outer| *outer | (id == root));

    let mut is_box = vec![false; containers.len()];
    let mut box_words = 0;
    for (_, heading) in
        state.iterate_remaining().filter(|(_, block)| block.kind() == BlockKind::Heading)
    {
        let label = Totals::from_record(heading.record());
        let mut ancestors = tree.store.ancestors(heading.record().container).take(4);
        let Some((id, container)) = ancestors.find(|(id, _)| totals[*id as usize].blocks > 1)
        else {
            continue;
        };
        let (id, total) = (id as usize, totals[id as usize]);
        let is_named = container.hints.contains(Hints::RELATED) && !container.in_section;
        if label.words <= MAX_HEADING_WORDS
            && total.unlinked_words == label.unlinked_words
            && label.unlinked_words > 0
            && total.words > label.words
            && (MIN_LINK_BLOCKS + 1..=MAX_BOX_BLOCKS).contains(&total.blocks)
            && (!in_root[id] || is_named)
            && !state.contains_title[id]
        {
            is_box[id] = true;
            box_words += total.words;
        }
    }
    // A directory consists of such boxes.
    if box_words == 0 || box_words * 2 > totals[ROOT as usize].words {
        return Proposal::new();
    }
    let in_box = tree.propagate_down(false, |id, outer| *outer | is_box[id]);
    state.propose_blocks(|block| {
        in_box[block.record().container as usize].then_some("in a box of links")
    })
}
