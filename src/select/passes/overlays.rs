//! Pop-ups, disclaimers and signatures. Their text resembles content, and too few sites have each
//! for a model to learn their names.

use super::boilerplate::propose_containers;
use crate::document::{AttributeKind, Container, Hints, NoteKind};
use crate::select::SelectionState;
use crate::select::log::Proposal;

/// Matches with more than this multiple of the other content are the page's content: a story in a
/// lightbox, or a site's legal notice.
const MAX_CONTENT_RATIO: f32 = 2.0;

/// Chinese and Japanese publishing platforms end each article with a notice under one of these labels,
/// in an element with no telling name.
const NOTICE_LABELS: [&str; 12] = [
    "声明",
    "免责声明",
    "平台声明",
    "特别声明",
    "版权声明",
    "郑重声明",
    "本站声明",
    "聲明",
    "免責聲明",
    "版權聲明",
    "特別聲明",
    "免責事項",
];

/// Such a notice is among this many last blocks of the content.
const MAX_NOTICE_DISTANCE: usize = 3;

pub(in crate::select) fn find_popups(state: &SelectionState<'_>) -> Proposal {
    let attributes = &state.tree.store.attributes;
    propose_unless_dominant(state, "in a pop-up", |container| {
        has_class_hint(state, container, Hints::OVERLAY)
            || attributes.text(container.attribute(AttributeKind::Role)) == "dialog"
    })
}

pub(in crate::select) fn find_disclaimers(state: &SelectionState<'_>) -> Proposal {
    const REASON: &str = "in the fine print";
    let mut proposal = propose_unless_dominant(state, REASON, |container| {
        has_class_hint(state, container, Hints::DISCLAIMER)
    });
    let content =
        state.iterate_remaining().rev().filter(|(index, _)| state.is_likely_content(*index));
    let notices =
        content.take(MAX_NOTICE_DISTANCE).filter(|(_, block)| has_notice_label(block.text()));
    proposal.extend(notices.map(|(index, _)| (index, REASON)));
    proposal.sort_unstable();
    proposal.dedup();
    proposal
}

fn has_notice_label(text: &str) -> bool {
    let text = text.trim_start_matches(['【', '[', '（', '(', '※', '*', ' ']);
    let mut remainders = NOTICE_LABELS.iter().filter_map(|label| text.strip_prefix(label));
    remainders.any(|remainder| remainder.starts_with(['：', ':', '】', ']']))
}

pub(in crate::select) fn find_signatures(state: &SelectionState<'_>) -> Proposal {
    propose_unless_dominant(state, "in a post's signature", |container| {
        has_class_hint(state, container, Hints::SIGNATURE)
    })
}

/// Ids are ignored, because documentation generators derive them from headings.
fn has_class_hint(state: &SelectionState<'_>, container: &Container, hint: Hints) -> bool {
    container.hints.contains(hint)
        && state
            .tree
            .store
            .attributes
            .hints(container.attribute(AttributeKind::Class))
            .contains(hint)
}

fn propose_unless_dominant(
    state: &SelectionState<'_>,
    reason: &'static str,
    is_match: impl Fn(&Container) -> bool,
) -> Proposal {
    let mut proposal = propose_containers(state, reason, |candidate| {
        is_match(candidate.container) && !candidate.contains_title
    });
    proposal.retain(|(block, _)| {
        state.tree.blocks[*block].container().note != Some(NoteKind::Ingredients)
    });
    if proposal.is_empty() {
        return proposal;
    }
    let matched: f32 = proposal.iter().map(|(block, _)| state.estimate_content_words(*block)).sum();
    let total: f32 = state.remaining.iter().map(|block| state.estimate_content_words(*block)).sum();
    if matched > MAX_CONTENT_RATIO * (total - matched) { Proposal::new() } else { proposal }
}
