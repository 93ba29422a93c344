//! Keeps what the author set beside the running text: notes, asides and captions. Training
//! references often omit these, so the model scores them low.

use std::ops::Range;

use super::ScoredBlocks;
use crate::document::{Hints, Landmark, NoteKind};
use crate::select::SelectionState;
use crate::{Block, BlockKind, PageType, Widget};

/// An `aside` with no name that identifies it needs this share of the threshold to be kept.
const MIN_ASIDE_RATIO: f32 = 0.05;

/// The lead image is within this many scored blocks after the title.
const MAX_LEAD_DISTANCE: usize = 8;

const MAX_CREDIT_WORDS: usize = 8;

/// How many blocks on each side of a caption are searched for the rest of its figure.
const MAX_FIGURE_BLOCKS: usize = 8;

/// Keeps callouts, footnotes, ingredient boxes and other asides that are attached to the content.
pub(in crate::select) fn keep_author_asides(
    scored: &mut ScoredBlocks<'_>,
    state: &SelectionState<'_>,
) {
    let is_aside =
        |block: &Block| block.note().is_some() || block.region() == Some(Landmark::Aside);
    let content = find_content_span(scored, state);
    let is_index = state.is_likely(PageType::Collection) || state.is_likely(PageType::Listing);
    for run in find_runs(scored, is_aside) {
        let note = scored.block(run.start).note();
        let totals = state.sum_totals(scored.blocks[run.clone()].iter().copied());
        let is_text = totals.unlinked_words * 2 > totals.words;
        let is_enclosed = content.contains(&run.start);
        let is_authored = match note {
            Some(NoteKind::Footnote) => run.start > content.start,
            Some(NoteKind::Ingredients) => is_enclosed || is_attached(scored, &run),
            // Between the items of a collection or listing, such boxes are promotions.
            Some(NoteKind::Callout) => is_text && is_attached(scored, &run) && !is_index,
            None if is_index => false,
            None => {
                let min_probability = scored.threshold * MIN_ASIDE_RATIO;
                // A promotion ends in a link of its own.
                let last = scored.block(run.end - 1);
                is_text
                    && last.linked_words() < last.words()
                    && is_enclosed
                    && is_attached(scored, &run)
                    && scored.probabilities[run.clone()]
                        .iter()
                        .any(|&probability| probability > min_probability)
            }
        };
        if is_authored {
            keep_unless_widget(scored, run);
        }
    }
}

/// Keeps the captions of the figures in the content.
pub(in crate::select) fn keep_captions(scored: &mut ScoredBlocks<'_>, state: &SelectionState<'_>) {
    let content = find_content_span(scored, state);
    for run in find_runs(scored, |block| block.kind() == BlockKind::Caption) {
        let totals = state.sum_totals(scored.blocks[run.clone()].iter().copied());
        // The lead image may be separated from both the title and the text by a byline.
        let is_lead =
            content.contains(&run.start) && run.start <= content.start + MAX_LEAD_DISTANCE;
        if run.clone().all(|index| is_credit(scored.block(index))) {
            continue;
        }
        if totals.unlinked_words * 2 > totals.words
            && (is_lead || is_attached(scored, &extend_to_figure(scored, &run)))
        {
            keep_unless_widget(scored, run);
        }
    }
}

/// Extends a caption over the other text of its figure, such as download links and credits.
fn extend_to_figure(scored: &ScoredBlocks<'_>, run: &Range<usize>) -> Range<usize> {
    let Some(figure) = scored.block(run.start).find_figure() else { return run.clone() };
    let is_in_figure = |index: &usize| scored.block(*index).find_figure() == Some(figure);
    let before = (0..run.start).rev().take(MAX_FIGURE_BLOCKS).take_while(is_in_figure).count();
    let after = (run.end..scored.len()).take(MAX_FIGURE_BLOCKS).take_while(is_in_figure).count();
    run.start - before..run.end + after
}

/// Whether a caption is only a credit, such as "Photo: Ann Lee" or "© Agency".
fn is_credit(caption: &Block) -> bool {
    let text = caption.text();
    let (label, names) = text.split_once([':', '：']).unwrap_or(("", text));
    let has_only_names = names.contains(char::is_uppercase)
        && !names.split_whitespace().any(|word| word.starts_with(char::is_lowercase));
    let has_credit_form =
        names.contains('/') || (!label.is_empty() && label.chars().all(char::is_alphabetic));
    caption.words() <= MAX_CREDIT_WORDS
        && (text.starts_with('©') || (has_credit_form && has_only_names))
}

/// The indices from the title, or an earlier kept block, to the last kept block.
fn find_content_span(scored: &ScoredBlocks<'_>, state: &SelectionState<'_>) -> Range<usize> {
    let kept = scored.find_content_range();
    let title =
        state.title_block.map(|title| scored.blocks.partition_point(|&block| block < title));
    title.map_or(kept.start, |title| title.min(kept.start))..kept.end
}

/// The maximal runs of indices whose blocks satisfy `is_member` and have the same kind of note.
fn find_runs(scored: &ScoredBlocks<'_>, is_member: impl Fn(&Block) -> bool) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    let get_note = |index: usize| scored.block(index).note();
    for index in (0..scored.len()).filter(|&index| is_member(scored.block(index))) {
        match runs.last_mut() {
            Some(run) if run.end == index && get_note(run.start) == get_note(index) => run.end += 1,
            _ => runs.push(index..index + 1),
        }
    }
    runs
}

/// Whether the neighbour that is closer to `run` in the tree is kept. On a tie, either may be.
fn is_attached(scored: &ScoredBlocks<'_>, run: &Range<usize>) -> bool {
    let describe_side = |neighbour: usize, member: usize| {
        let ancestor =
            scored.tree.lowest_common_ancestor(scored.blocks[neighbour], scored.blocks[member]);
        (ancestor, scored.is_kept(neighbour))
    };
    let before = run.start.checked_sub(1).map(|neighbour| describe_side(neighbour, run.start));
    let after = (run.end < scored.len()).then(|| describe_side(run.end, run.end - 1));
    before.max(after).is_some_and(|(_, is_kept)| is_kept)
}

fn keep_unless_widget(scored: &mut ScoredBlocks<'_>, run: Range<usize>) {
    for index in run {
        let block = scored.block(index);
        let is_promotion = || {
            let mut ancestors = block.store.ancestors(block.record().container).take(4);
            ancestors
                .any(|(_, container)| container.hints.intersects(Hints::PROMOTION | Hints::AUTHOR))
        };
        if block.widget().is_none_or(|widget| widget == Widget::Rail) && !is_promotion() {
            scored.keep_block(index);
        }
    }
}
