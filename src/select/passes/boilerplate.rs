//! Boilerplate that class names identify. It is removed before the boundary, so it splits no run.

use std::cell::LazyCell;

use super::duplicates::is_long_block;
use crate::document::{AttributeKind, Container, Hints, ROOT, Symbol, Tag, Totals};
use crate::select::SelectionState;
use crate::select::log::Proposal;
use crate::{Block, BlockKind, Widget};

/// A longer element that is named as an advert only contains one.
const MAX_ADVERT_WORDS: u32 = 40;

/// A longer button is a card, or the title of a panel.
const MAX_BUTTON_WORDS: u32 = 4;

/// More linked words under a name such as `tags` may be the page's content.
const MAX_ACTION_WORDS: u32 = 8;

/// A bar with the titles of the previous and next pages may be mostly unlinked.
const MAX_NAVIGATION_BAR_WORDS: u32 = 40;

const MAX_BYLINE_WORDS: u32 = 99;

/// The containers that a boilerplate rule may match, with their totals at the start of the pass.
#[derive(Clone)]
pub(in crate::select) struct NamedContainers {
    totals: Vec<(usize, Totals)>,
    page: Totals,
}

impl NamedContainers {
    fn from_state(state: &SelectionState<'_>) -> Self {
        let totals = state.tree.compute_totals(&state.remaining);
        let is_named = |container: &Container| {
            !container.hints.is_empty()
                | container.own_widget.is_some()
                | (container.attribute(AttributeKind::Role) != Symbol::NONE)
        };
        let containers = state.tree.containers().iter().zip(&totals).enumerate().skip(1);
        let named =
            containers.filter(|(_, (container, totals))| totals.blocks > 0 && is_named(container));
        Self {
            totals: named.map(|(id, (_, totals))| (id, *totals)).collect(),
            page: totals[ROOT as usize],
        }
    }
}

/// A container as a rule sees it.
pub(super) struct Candidate<'a> {
    pub container: &'a Container,
    pub contains_title: bool,
    totals: Totals,
    page: Totals,
}

impl Candidate<'_> {
    fn is_widget(&self, widget: Widget) -> bool {
        self.container.own_widget == Some(widget)
    }

    /// Whether it is a widget with one of `hints`. No widget is `main` or holds the first `h1`.
    fn is_widget_named(&self, hints: Hints) -> bool {
        self.container.own_widget.is_some()
            && self.container.tag != Tag::Button
            && self.container.hints.intersects(hints)
    }

    /// Whether it has less than half of the page's unlinked words.
    fn is_minor(&self) -> bool {
        self.totals.unlinked_words * 2 < self.page.unlinked_words
    }
}

/// Proposes the remaining blocks in the containers that satisfy `is_match`.
pub(super) fn propose_containers(
    state: &SelectionState<'_>,
    reason: &'static str,
    is_match: impl Fn(&Candidate<'_>) -> bool,
) -> Proposal {
    let named = state.named_containers.get_or_init(|| NamedContainers::from_state(state));
    let containers = state.tree.containers();
    let mut matches = named.totals.iter().filter(|&&(id, totals)| {
        let (container, contains_title) = (&containers[id], state.contains_title[id]);
        is_match(&Candidate { container, contains_title, totals, page: named.page })
    });
    let Some(&(first, _)) = matches.next() else { return Proposal::new() };
    let mut is_inside = vec![false; containers.len()];
    is_inside[first] = true;
    matches.for_each(|&(id, _)| is_inside[id] = true);
    // A parent precedes its children.
    for (id, container) in containers.iter().enumerate().skip(first + 1) {
        is_inside[id] |= is_inside[container.parent as usize];
    }
    state.propose_blocks(|block| is_inside[block.record().container as usize].then_some(reason))
}

/// Within a section of the content, `cookie` may name a recipe or a topic.
pub(in crate::select) fn find_cookie_notices(state: &SelectionState<'_>) -> Proposal {
    propose_containers(state, "in a cookie notice", |candidate| {
        candidate.is_widget(Widget::Consent) && !candidate.container.in_section
    })
}

/// The model accepts lists of links on documentation pages, which includes their menus.
pub(in crate::select) fn find_named_navigation(state: &SelectionState<'_>) -> Proposal {
    propose_containers(state, "in a manual's navigation", |candidate| {
        candidate.container.hints.contains(Hints::NAVIGATION)
            && !candidate.contains_title
            // A heading's id is derived from its text.
            && !matches!(candidate.container.tag, Tag::H1 | Tag::H2 | Tag::H3 | Tag::H4 | Tag::H5 | Tag::H6)
            && (candidate.totals.unlinked_words * 2 < candidate.totals.words
                || candidate.totals.words <= MAX_NAVIGATION_BAR_WORDS)
    })
}

pub(in crate::select) fn find_sidebars(state: &SelectionState<'_>) -> Proposal {
    const REASON: &str = "in a side column";
    if state.probabilities.is_none() {
        return propose_minor_widgets(state, REASON, Widget::Rail);
    }
    let paragraph_parents = LazyCell::new(|| mark_paragraph_parents(state));
    let proposal = propose_containers(state, REASON, |candidate| {
        candidate.is_widget(Widget::Rail)
            && !candidate.container.in_section
            && !paragraph_parents[candidate.container.parent as usize]
            && candidate.totals.unlinked_words * 4 < candidate.page.unlinked_words
    });
    if proposal.is_empty() || has_inline_sidebar(state) { Proposal::new() } else { proposal }
}

/// Marks the parents of the content's paragraphs, other than `body`. A side column is not their child.
fn mark_paragraph_parents(state: &SelectionState<'_>) -> Vec<bool> {
    let mut is_parent = vec![false; state.tree.containers().len()];
    for (index, block) in state.iterate_remaining() {
        let parent = block.container().parent as usize;
        is_parent[parent] |= state.tree.containers()[parent].tag != Tag::Body
            && state.is_likely_content(index)
            && block.widget().is_none()
            && is_long_block(block);
    }
    is_parent
}

/// Whether a sidebar lies between two parts of the content. Documentation and magazines give that
/// name to the boxes in their text.
fn has_inline_sidebar(state: &SelectionState<'_>) -> bool {
    let content = state.iterate_remaining().filter(|(index, _)| state.is_likely_content(*index));
    let mut in_sidebar = content.map(|(_, block)| block.widget() == Some(Widget::Rail));
    [false, true, false].into_iter().all(|expected| in_sidebar.any(|actual| actual == expected))
}

pub(in crate::select) fn find_adverts(state: &SelectionState<'_>) -> Proposal {
    propose_containers(state, "an advert", |candidate| {
        candidate.is_widget_named(Hints::ADVERT) && candidate.totals.words <= MAX_ADVERT_WORDS
    })
}

pub(in crate::select) fn find_filter_controls(state: &SelectionState<'_>) -> Proposal {
    let accepts_any_text = state.probabilities.is_none() && is_minor_widget(state, Widget::Filter);
    propose_containers(state, "in a list's filters", |candidate| {
        let Totals { blocks, words, unlinked_words } = candidate.totals;
        let has_only_labels = words <= blocks * MAX_BUTTON_WORDS && unlinked_words * 3 < words;
        candidate.is_widget(Widget::Filter)
            && ((has_only_labels && words * 2 < candidate.page.words)
                || (accepts_any_text && candidate.is_minor()))
    })
}

pub(in crate::select) fn find_action_links(state: &SelectionState<'_>) -> Proposal {
    propose_containers(state, "in a bar of tags or actions", |candidate| {
        candidate.is_widget_named(Hints::BOILERPLATE)
            && candidate.totals.unlinked_words == 0
            && (1..=MAX_ACTION_WORDS).contains(&candidate.totals.words)
    })
}

pub(in crate::select) fn find_buttons(state: &SelectionState<'_>) -> Proposal {
    const REASON: &str = "a control";
    let mut proposal = propose_containers(state, REASON, |candidate| {
        candidate.container.tag == Tag::Button
            && candidate.container.own_widget.is_some()
            && candidate.totals.words <= MAX_BUTTON_WORDS
    });
    proposal.extend(state.propose_blocks(|block| is_button_link(block).then_some(REASON)));
    proposal.sort_unstable();
    proposal.dedup();
    proposal
}

/// Whether a block is only a short link that is styled as a button, such as "Get a quote".
fn is_button_link(block: &Block) -> bool {
    let (record, attributes) = (block.record(), &block.store.attributes);
    record.kind == BlockKind::Paragraph
        && (1..=MAX_BUTTON_WORDS).contains(&record.words)
        && record.linked_words == record.words
        && attributes.hints(record.inline_class).contains(Hints::TRIGGER)
        && attributes
            .text(record.inline_class)
            .split_ascii_whitespace()
            .any(|class| matches!(class, "btn" | "button"))
}

pub(in crate::select) fn find_post_widgets(state: &SelectionState<'_>) -> Proposal {
    propose_minor_widgets(state, "in the furniture around a post", Widget::PostFurniture)
}

pub(in crate::select) fn find_named_menus(state: &SelectionState<'_>) -> Proposal {
    propose_containers(state, "in a menu, footer or promotion", |candidate| {
        candidate.container.hints.intersects(Hints::MENU | Hints::FOOTER | Hints::PROMOTION)
            && candidate.is_minor()
    })
}

pub(in crate::select) fn find_bylines(state: &SelectionState<'_>) -> Proposal {
    propose_containers(state, "in a byline", |candidate| {
        candidate.container.hints.intersects(Hints::AUTHOR | Hints::DATE)
            && candidate.totals.words <= MAX_BYLINE_WORDS
            && candidate.is_minor()
    })
}

fn propose_minor_widgets(
    state: &SelectionState<'_>,
    reason: &'static str,
    widget: Widget,
) -> Proposal {
    let is_minor = is_minor_widget(state, widget);
    propose_containers(state, reason, |candidate| {
        is_minor && candidate.is_widget(widget) && candidate.is_minor()
    })
}

/// Whether all widgets of a kind together have less than half of the unlinked words. A name such as
/// `content-sidebar-wrap`, or `teaser` on a page of teasers, marks the content itself.
fn is_minor_widget(state: &SelectionState<'_>, widget: Widget) -> bool {
    let named = state.named_containers.get_or_init(|| NamedContainers::from_state(state));
    let blocks = state.iterate_remaining().filter(|(_, block)| block.widget() == Some(widget));
    state.sum_totals(blocks.map(|(index, _)| index)).unlinked_words * 2 < named.page.unlinked_words
}
