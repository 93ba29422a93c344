//! Finds the block that holds the title, and restores it if it was removed.

use crate::document::text::ends_sentence;
use crate::document::words::hash_words;
use crate::select::{Method, SelectionState};
use crate::{Block, BlockKind, Landmark};

/// The blocks between the title and the content can be its lead if there are at most this many.
const MAX_LEAD_BLOCKS: usize = 12;

/// A title that only its markup identifies is among this many blocks up to the start of the content.
const MAX_TITLE_DISTANCE: usize = 4;

const MIN_LEAD_WORDS: usize = 12;

/// The block that best matches `title`, which may include the site's name.
pub(in crate::select) fn find_title_block(blocks: &[Block], title: &str) -> Option<usize> {
    let title_words: Vec<u32> = hash_words(title).take(64).collect();
    let rank_block = |block: &Block| {
        let (text, level) = (block.text(), block.record().level);
        let is_heading = block.kind() == BlockKind::Heading;
        let is_candidate = match is_heading {
            true => text.len() < 2 * title.len() + 8,
            false => text.len() == title.len() || is_title_segment(block, title),
        };
        if !is_candidate || block.region() == Some(Landmark::Navigation) {
            return None;
        }
        let (word_count, shared_count) = hash_words(text).fold((0, 0), |(words, shared), word| {
            (words + 1, shared + usize::from(title_words.contains(&word)))
        });
        let is_match = shared_count > 0
            && shared_count * 10 >= word_count * 9
            && (shared_count * 3 >= title_words.len() || level == 1);
        let is_complete = shared_count * 10 >= title_words.len() * 9;
        let prominence = if is_heading { 7 - level } else { 0 };
        is_match.then_some((is_complete, prominence, block.linked_words() == 0, shared_count))
    };
    let ranks = blocks
        .iter()
        .enumerate()
        .rev()
        .filter_map(|(index, block)| Some((index, rank_block(block)?)));
    ranks.max_by_key(|(_, rank)| *rank).map(|(index, _)| index)
}

/// Whether a block is `title` without a suffix such as " | Site" or a prefix such as "Manual: ".
fn is_title_segment(block: &Block, title: &str) -> bool {
    const SEPARATORS: [char; 7] = ['(', '|', '-', '–', '—', '_', ':'];
    let text = block.text();
    text.len() * 3 >= title.len()
        && block.linked_words() == 0
        && block.words() >= 3
        && (title
            .strip_prefix(text)
            .is_some_and(|rest| rest.trim_start().starts_with(&SEPARATORS[..6]))
            || title.strip_suffix(text).is_some_and(|rest| rest.trim_end().ends_with(SEPARATORS)))
}

/// For a page whose `title` is that of its site: a block shortly before `first` that is named as one.
fn find_named_title(state: &SelectionState<'_>, first: usize) -> Option<usize> {
    let blocks = state.tree.blocks;
    let is_title = |block: &Block| {
        block.record().level == 1
            || block.classes().any(|class| class.eq_ignore_ascii_case("title"))
    };
    let preceding = (0..=first).rev().filter(|&index| blocks[index].words() > 0);
    preceding.take(MAX_TITLE_DISTANCE).find(|&index| is_title(&blocks[index])).filter(|&index| {
        let block = &blocks[index];
        block.linked_words() == 0
            && block.widget().is_none()
            && block.region() == blocks[first].region()
    })
}

/// If the title is not in the content, its block and the sentences between it and the content.
pub(in crate::select) fn find_title_and_lead(state: &SelectionState<'_>) -> Vec<usize> {
    let blocks = state.tree.blocks;
    let is_restorable = |block: usize| {
        use Method::{Comments, Selector, SiteChrome};
        !state.is_content(block)
            && !matches!(state.log.removing_rule(block), Some(Selector | Comments | SiteChrome))
    };
    let mut content = state.remaining.iter().copied().filter(|&block| state.is_content(block));
    let first = content.find(|&block| blocks[block].words() > 0);
    let title =
        state.title_block.or_else(|| find_named_title(state, state.options.title.and(first)?));
    let Some(title) = title.filter(|&title| is_restorable(title)) else {
        return Vec::new();
    };
    let first = first.unwrap_or(title);
    let between = if first <= title + MAX_LEAD_BLOCKS { title + 1..first } else { 0..0 };
    let lead = between.filter(|&index| {
        let block = &blocks[index];
        block.kind() == BlockKind::Paragraph
            && block.words() >= MIN_LEAD_WORDS
            && block.linked_words() * 2 < block.words()
            && ends_sentence(block.text())
            && is_restorable(index)
            && block.widget().is_none()
            && block.region() == blocks[title].region()
    });
    std::iter::once(title).chain(lead).collect()
}
