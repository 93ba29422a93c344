//! Text that a page contains twice, such as one variant for each screen width.

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashSet};

use crate::document::Tag;
use crate::select::log::Proposal;
use crate::select::scoring::rules::find_plain_lists;
use crate::select::{Method, SelectionState};
use crate::{Block, BlockKind, PageType};

/// Shorter texts recur by coincidence.
const MIN_LONG_BLOCK_WORDS: u32 = 8;

/// How many innermost elements are compared to decide whether two blocks have the same markup.
const MARKUP_DEPTH: usize = 12;
const MAX_PATH_DEPTH: usize = 32;

pub(super) fn is_long_block(block: &Block) -> bool {
    block.record().words >= MIN_LONG_BLOCK_WORDS
}

/// What two duplicates have in common. A heading is not a duplicate of a link to it.
fn get_text_key(block: &Block) -> (&str, bool) {
    (block.text(), block.kind() == BlockKind::Heading)
}

/// Proposes the blocks that repeat likely content, unless the author repeated them.
pub(in crate::select) fn find_duplicates(state: &SelectionState<'_>) -> Proposal {
    let mut originals = HashMap::with_capacity_and_hasher(48, Default::default());
    // Each duplicate with its distance from the original.
    let (mut copies, mut heading) = (Vec::new(), None);
    for (position, (index, block)) in state.iterate_remaining().enumerate() {
        // Code and tables are repeated on purpose.
        let is_text = !matches!(block.kind(), BlockKind::Code | BlockKind::Table);
        if is_text && is_long_block(block) {
            let occurrence = Occurrence { block, position, heading };
            match originals.entry(get_text_key(block)) {
                Entry::Occupied(original)
                    if !is_intended_repetition(original.get(), &occurrence) =>
                {
                    copies.push((index, position - original.get().position))
                }
                Entry::Vacant(entry) if state.is_likely_content(index) => {
                    entry.insert(occurrence);
                }
                _ => {}
            }
        }
        if block.kind() == BlockKind::Heading {
            heading = Some(block);
        }
    }
    // An API reference repeats its summary in each entry on purpose. So in documentation, only a run
    // of blocks that directly follows its original is a duplicate.
    let is_documentation = state.is_likely(PageType::Documentation);
    let runs = copies.chunk_by(|left, right| left.1 == right.1);
    let runs = runs.filter(|run| !is_documentation || (run.len() > 1 && run.len() * 2 > run[0].1));
    let mut duplicates: Vec<usize> = runs.flatten().map(|(index, _)| *index).collect();
    if !duplicates.is_empty() {
        exclude_distinct_lists(state, &mut duplicates);
    }
    duplicates.into_iter().map(|block| (block, "a second copy of a text")).collect()
}

#[derive(Clone, Copy)]
struct Occurrence<'a> {
    block: &'a Block,
    /// Its position among the remaining blocks.
    position: usize,
    /// The last heading before it.
    heading: Option<&'a Block>,
}

/// An author repeats a refrain or an instruction in the same wrappers, in a callout, or under a
/// parallel heading. A template repeats text in a different wrapper, or directly after itself.
fn is_intended_repetition(original: &Occurrence<'_>, copy: &Occurrence<'_>) -> bool {
    let is_adjacent = copy.position == original.position + 1;
    let get_wrappers = |block| {
        let is_text_element =
            |tag| matches!(tag, Tag::P | Tag::Li | Tag::Ul | Tag::Ol | Tag::Dd | Tag::Dl);
        let path = Block::tag_class_path(block).take(MAX_PATH_DEPTH);
        path.filter(move |(tag, _)| is_adjacent || !is_text_element(*tag)).take(MARKUP_DEPTH)
    };
    let has_parallel_heading = original
        .heading
        .zip(copy.heading)
        .is_some_and(|(left, right)| left.level() == right.level() && left.text() != right.text());
    let is_running_text = matches!(copy.block.kind(), BlockKind::Paragraph | BlockKind::ListItem);
    get_wrappers(original.block).eq(get_wrappers(copy.block))
        || (is_running_text && has_parallel_heading && copy.block.linked_words() == 0)
        || (!is_adjacent && copy.block.container().note.is_some())
}

/// A plain list is a duplicate only if most of its items are, and it adds no long item. The
/// features of a larger plan, for example, repeat those of a smaller one and add to them.
fn exclude_distinct_lists(state: &SelectionState<'_>, duplicates: &mut Vec<usize>) {
    let mut texts = state.remaining.clone();
    texts.retain(|&block| state.tree.record(block).words > 0);
    let mut distinct_items = Vec::new();
    for list in find_plain_lists(state.tree, &texts) {
        let items = &texts[list];
        let is_duplicate = |item: &&usize| duplicates.binary_search(item).is_ok();
        let is_addition =
            |item: &usize| !is_duplicate(&item) && is_long_block(&state.tree.blocks[*item]);
        if items.iter().filter(is_duplicate).count() * 2 <= items.len()
            || items.iter().any(is_addition)
        {
            distinct_items.extend_from_slice(items);
        }
    }
    duplicates.retain(|block| distinct_items.binary_search(block).is_err());
}

/// The first duplicate of each text that the content no longer contains. A model must score
/// it as content; without one, it must lie within the boundary.
pub(in crate::select) fn find_last_copies(state: &SelectionState<'_>) -> Vec<usize> {
    let blocks = state.tree.blocks;
    let is_duplicate = |block: &usize| state.log.removing_rule(*block) == Some(Method::Duplicates);
    let mut copies: Vec<usize> = (0..blocks.len())
        .filter(is_duplicate)
        .filter(|&copy| state.is_likely_content(copy))
        .collect();
    if copies.is_empty() {
        return copies;
    }
    let content = || state.iterate_remaining().filter(|(index, _)| state.is_content(*index));
    if state.probabilities.is_none() {
        let (first, last) = (content().next(), content().next_back());
        let span = first.zip(last).map_or(0..0, |(first, last)| first.0..last.0);
        copies.retain(|copy| span.contains(copy));
    }
    let mut kept_texts: HashSet<_> = content().map(|(_, block)| get_text_key(block)).collect();
    copies.retain(|&copy| kept_texts.insert(get_text_key(&blocks[copy])));
    copies
}
