//! Decides on images, media and horizontal rules, which have no words to score.

use foldhash::HashSet;

use crate::BlockKind;
use crate::document::BlockTree;
use crate::select::{Method, SelectionState};

/// Fills in `is_kept` for the remaining blocks that have no decision. Each follows the text on both
/// sides or, if the sides differ, the side that is closer in the tree.
pub(super) fn decide_textless_blocks(state: &SelectionState<'_>, is_kept: &mut [Option<bool>]) {
    let tree = state.tree;
    // Text outside the scope counts as a removed side. Other removed blocks are transparent.
    let mut blocks = Vec::with_capacity(state.remaining.len());
    for (block, is_kept) in is_kept.iter_mut().enumerate() {
        match state.log.removing_rule(block) {
            None => {}
            Some(Method::MainLandmark | Method::ArticleElement | Method::ArticleBody) => {
                *is_kept = Some(false)
            }
            Some(_) => continue,
        }
        blocks.push(block);
    }
    keep_figure_images(state, is_kept);
    // The title will be restored. A removed caption does not remove its image.
    let get_decision = |block: usize, is_kept: &[Option<bool>]| {
        is_kept[block]
            .map(|is_kept| is_kept || state.title_block == Some(block))
            .filter(|is_kept| *is_kept || tree.record(block).kind != BlockKind::Caption)
    };
    let mut start = 0;
    while start < blocks.len() {
        let undecided =
            blocks[start..].iter().take_while(|&&block| get_decision(block, is_kept).is_none());
        let gap = &blocks[start..start + undecided.count()];
        let before = start.checked_sub(1).map(|index| blocks[index]);
        let after = blocks.get(start + gap.len()).copied();
        start += gap.len() + 1;
        if gap.is_empty() {
            continue;
        }
        let [keeps_before, keeps_after] = [before, after]
            .map(|side| side.and_then(|block| get_decision(block, is_kept)) == Some(true));
        let ancestors = (keeps_before != keeps_after).then(|| {
            let mut with_after = find_common_ancestors(tree, after, gap.iter().rev());
            with_after.reverse();
            [find_common_ancestors(tree, before, gap.iter()), with_after]
        });
        for (index, &block) in gap.iter().enumerate() {
            is_kept[block].get_or_insert(match &ancestors {
                Some(_) if tree.record(block).kind == BlockKind::Rule => false,
                Some([with_before, with_after]) if keeps_before => {
                    with_before[index] >= with_after[index]
                }
                Some([with_before, with_after]) => with_after[index] >= with_before[index],
                None => keeps_before,
            });
        }
    }
}

/// Keeps the images of each figure that has a kept caption, whatever lies between the two.
fn keep_figure_images(state: &SelectionState<'_>, is_kept: &mut [Option<bool>]) {
    let captions = state.iterate_remaining().filter(|(index, block)| {
        block.kind() == BlockKind::Caption && is_kept[*index] == Some(true)
    });
    let figures: HashSet<u32> = captions.filter_map(|(_, caption)| caption.find_figure()).collect();
    if figures.is_empty() {
        return;
    }
    for (index, block) in state.iterate_remaining().filter(|(_, block)| block.words() == 0) {
        if block.find_figure().is_some_and(|figure| figures.contains(&figure)) {
            is_kept[index] = Some(true);
        }
    }
}

/// The lowest common ancestor of `side` and each of `blocks`, which are ordered by distance from
/// it. Each is derived from the previous one, which keeps this linear on a deep page.
fn find_common_ancestors<'b>(
    tree: BlockTree<'_>,
    side: Option<usize>,
    blocks: impl Iterator<Item = &'b usize>,
) -> Vec<Option<u32>> {
    let (mut previous, mut ancestor) = (side, u32::MAX);
    let advance_to = |&block: &usize| {
        ancestor = ancestor.min(tree.lowest_common_ancestor(previous?, block));
        previous = Some(block);
        Some(ancestor)
    };
    blocks.map(advance_to).collect()
}
