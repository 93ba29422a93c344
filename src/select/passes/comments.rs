//! Separates the thread of readers' comments from the content.

use super::duplicates::is_long_block;
use crate::document::{AttributeKind, Container, Hints, ROOT, Symbol, Tag};
use crate::select::SelectionState;
use crate::select::log::Proposal;
use crate::{Block, BlockKind, PageType, Widget};

/// A thread of at least `MIN_THREAD_WORDS` under fewer than `MIN_POST_WORDS` discusses a link, and
/// is the page's content.
const MIN_POST_WORDS: u32 = 20;
const MIN_THREAD_WORDS: u32 = 100;

/// This is low because losing an API's descriptions costs more than keeping unsigned comments.
const MIN_DOCUMENTATION_PROBABILITY: f32 = 0.2;

pub(in crate::select) fn find_comments(state: &SelectionState<'_>) -> Proposal {
    let config = &state.options.config;
    if !config.strip_comments {
        return Proposal::new();
    }
    if state.iterate_remaining().all(|(_, block)| block.widget() != Some(Widget::Comments)) {
        return Proposal::new();
    }
    // For each container, the outermost element named for comments around it, or `ROOT`.
    let containers = state.tree.containers();
    let widgets = state.tree.propagate_down(ROOT, |id, &outer| match containers[id].own_widget {
        Some(Widget::Comments) if outer == ROOT && !state.contains_title[id] => id as u32,
        _ => outer,
    });
    let is_content = mark_misnamed_content(state, &widgets);
    let thread = state.propose_blocks(|block| {
        let is_comment = !is_content[widgets[block.record().container as usize] as usize];
        (is_comment && block.widget() == Some(Widget::Comments))
            .then_some("in the thread of comments")
    });
    let (Some(&(first, _)), Some(&(last, _))) = (thread.first(), thread.last()) else {
        return thread;
    };
    // Menus and notices would outweigh a short thread, so other widgets are not counted.
    let is_counted =
        |block: &usize| matches!(state.tree.blocks[*block].widget(), None | Some(Widget::Comments));
    let remaining = || state.remaining.iter().copied();
    let page_words = state.sum_totals(remaining().filter(is_counted)).unlinked_words;
    let thread_words = state.sum_totals(thread.iter().map(|(block, _)| *block)).unlinked_words;
    let is_contiguous = || {
        let span = remaining().filter(|block| (first..=last).contains(block));
        (state.sum_totals(span).unlinked_words - thread_words) * 10 < thread_words
    };
    let is_content = thread_words as f32 > config.comments_max_share * page_words as f32
        || (page_words - thread_words < MIN_POST_WORDS && thread_words >= MIN_THREAD_WORDS)
        || (config.keep_replies && is_contiguous());
    if is_content || are_doc_comments(state, &thread) { Proposal::new() } else { thread }
}

/// Marks `ROOT`, and the `widgets` that contain no comment, byline or form and are either a section
/// about comments or the page's body text.
fn mark_misnamed_content(state: &SelectionState<'_>, widgets: &[u32]) -> Vec<bool> {
    let (tree, containers) = (state.tree, state.tree.containers());
    let mut has_reader_markup = vec![false; containers.len()];
    for (id, container) in
        containers.iter().enumerate().filter(|(id, _)| widgets[*id] != *id as u32)
    {
        has_reader_markup[widgets[id] as usize] |= container.tag == Tag::Form
            || container.hints.intersects(Hints::COMMENTS | Hints::AUTHOR | Hints::DATE);
    }
    let get_widget = |block: usize| widgets[tree.record(block).container as usize] as usize;
    let mut is_content = vec![false; containers.len()];
    let (mut words_after_title, mut previous) = (0, None);
    let mut groups =
        state.remaining.chunk_by(|&left, &right| get_widget(left) == get_widget(right)).peekable();
    while let Some(blocks) = groups.next() {
        let id = get_widget(blocks[0]);
        if id != ROOT as usize && !has_reader_markup[id] {
            let widget = &containers[id];
            // The block lies in a sibling section that has the same markup.
            let is_in_sibling = |block: &Block| {
                let describe = |section: &Container| {
                    (section.parent, section.tag, section.attribute(AttributeKind::Class))
                };
                let is_named = widget.tag == Tag::Section
                    || widget.attribute(AttributeKind::Class) != Symbol::NONE;
                is_named
                    && describe(&containers[block.container().parent as usize]) == describe(widget)
            };
            let next = groups.peek().map(|next| &tree.blocks[next[0]]);
            let precedes_text = next.is_some_and(|next| {
                next.container().parent == widget.parent && is_long_block(next)
            });
            let is_section = tree.record(blocks[0]).kind == BlockKind::Heading
                && (precedes_text || next.into_iter().chain(previous).any(is_in_sibling));
            let is_body = state.title_block.is_some_and(|title| title < blocks[0])
                && words_after_title < MIN_POST_WORDS
                && state.sum_totals(blocks.iter().copied()).unlinked_words >= 2 * MIN_POST_WORDS;
            is_content[id] = is_section || is_body;
        }
        previous = blocks.last().map(|&block| &tree.blocks[block]);
        let after_title = blocks.iter().copied().filter(|&block| Some(block) > state.title_block);
        words_after_title += state.sum_totals(after_title).unlinked_words;
    }
    is_content[ROOT as usize] = true;
    is_content
}

/// Generated API references name their descriptions `comment`. These have no byline or form, and
/// the first directly follows the name that it describes.
fn are_doc_comments(state: &SelectionState<'_>, comments: &Proposal) -> bool {
    let is_reader_markup = |container: &Container| {
        container.widget == Some(Widget::Comments)
            && (container.tag == Tag::Form
                || container.hints.intersects(Hints::THREAD | Hints::AUTHOR | Hints::DATE))
    };
    let starts_page = || {
        let first = comments.iter().find(|(block, _)| is_long_block(&state.tree.blocks[*block]));
        first.is_some_and(|&(first, _)| {
            let preceding = state.remaining.iter().copied().take_while(|&block| block < first);
            state.sum_totals(preceding).unlinked_words < MIN_POST_WORDS
        })
    };
    !state.tree.containers().iter().any(is_reader_markup)
        && (state.type_probability(PageType::Documentation) >= MIN_DOCUMENTATION_PROBABILITY
            || starts_page())
}
