//! Finds the end of a chunk that the next chunk repeats.

use std::ops::Range;

use super::boundary::{Boundary, Position, Strength};
use super::content::{Content, Passage};
use super::size::Sizer;
use crate::BlockKind;

/// Returns the start of the longest suffix of `previous` that has at most `max_size`. It is whole
/// sentences, lines or rows if possible, and else whole words of prose.
pub(super) fn find_overlap(
    content: &Content<'_>,
    sizer: &Sizer<'_>,
    previous: Range<Position>,
    max_size: usize,
) -> Option<Boundary> {
    let starts_structure = previous.end.is_entry_start()
        && content.entries[previous.end.entry].strength >= Strength::Unit;
    if max_size == 0 || previous.is_empty() || starts_structure {
        return None;
    }
    [Strength::Sentence, Strength::Word, Strength::Grapheme].into_iter().find_map(|min_strength| {
        let find_boundary = |limit| find_start(content, &previous, limit, min_strength);
        sizer.search(max_size, find_boundary, |boundary| {
            let markdown = content.render_markdown(&Passage::new(boundary.position, previous.end));
            (sizer.measure(&markdown), boundary)
        })
    })
}

/// The earliest boundary of at least `min_strength` within `limit` of the end of `previous`, after its
/// start and its last heading.
fn find_start(
    content: &Content<'_>,
    previous: &Range<Position>,
    limit: usize,
    min_strength: Strength,
) -> Option<Boundary> {
    let (mut best, mut length) = (None, 0);
    for index in Passage::new(previous.start, previous.end).entry_range().rev() {
        let (entry, start) = (&content.entries[index], Position::from_entry(index));
        if entry.keeps_with_next || entry.is_moved {
            break;
        }
        let text = entry.placement.block.text();
        let end = if index == previous.end.entry { previous.end.offset } else { text.len() };
        if start > previous.start && index < previous.end.entry && length + entry.length <= limit {
            length += entry.length;
            best = Some(Boundary::new(start, length, entry.strength));
            if entry.strength >= Strength::Unit {
                break;
            }
            continue;
        }
        let is_prose = !matches!(entry.placement.kind, BlockKind::Code | BlockKind::Table);
        let min_strength = if is_prose { min_strength } else { Strength::Line };
        // The scan starts one character before the earliest offset that may be a boundary.
        let mut reversed = text[..end].char_indices().rev();
        let offset = reversed.nth(limit - length).map_or(0, |(offset, _)| offset);
        let block = content.get_split_block(index);
        let scan_start = block.locate_offset(index, offset).max(previous.start);
        let mut first = None;
        let splits_words = min_strength == Strength::Grapheme;
        block.for_each_boundary(scan_start, 2 * limit, splits_words, |boundary| {
            let position = boundary.position;
            // Only scripts without spaces are split within a run of letters.
            let is_allowed = boundary.strength >= min_strength
                && position.offset < end
                && (!splits_words || text[position.offset..].starts_with(|c| c >= '\u{e00}'));
            first = first.or(is_allowed.then_some(boundary));
        });
        let set_length = |boundary: Boundary| Boundary {
            length: length + text[boundary.position.offset..end].chars().count(),
            ..boundary
        };
        return first.map(set_length).or(best);
    }
    best
}
