//! Removes navigation, asides, and the page's header and footer.

use crate::document::{Hints, Landmark, ROOT, Tag, Widget};
use crate::select::SelectionState;
use crate::select::log::Proposal;

/// A landmark needs more unlinked words than this to be taken for the page's content.
const MIN_CONTENT_WORDS: u32 = 40;

pub(in crate::select) fn find_landmarks(state: &SelectionState<'_>) -> Proposal {
    let (tree, weigh_asides) = (state.tree, state.options.config.weigh_asides);
    let totals = tree.compute_totals(&state.remaining);
    let page_words = totals[ROOT as usize].unlinked_words;
    // An aside of text within the content may be the author's. Only a model can tell.
    let is_in_text = |id: usize| {
        let container = &tree.containers()[id];
        let parent = &tree.containers()[container.parent as usize];
        state.uses_model
            && (parent.in_section
                || parent.hints.contains(Hints::BODY)
                || (state.contains_title[container.parent as usize] && parent.tag != Tag::Body))
            && container.own_widget.is_none_or(|widget| widget == Widget::Rail)
            && totals[id].unlinked_words * 3 > totals[id].words * 2
    };
    let landmarks = tree.propagate_down(None, |id, outer: &Option<Landmark>| {
        let container = &tree.containers()[id];
        outer.or(container.landmark.filter(|landmark| {
            // A landmark with most of the page's text was left unclosed, or is misused.
            let words = totals[id].unlinked_words;
            let contains_page = words * 2 > page_words && words > MIN_CONTENT_WORDS;
            // An aside with the title is a product's buy box.
            let may_be_content = state.contains_title[id] || (weigh_asides && container.in_main);
            let may_be_content = may_be_content || is_in_text(id);
            !(contains_page || (*landmark == Landmark::Aside && may_be_content))
        }))
    });
    state.propose_blocks(|block| {
        Some(match landmarks[block.record().container as usize]? {
            Landmark::Navigation => "in navigation",
            Landmark::Header => "in the page's header",
            Landmark::Footer => "in the page's footer",
            Landmark::Aside => "in an aside",
        })
    })
}
