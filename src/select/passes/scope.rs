//! Narrows the page to `main`, to a dominant `article`, or to a declared body.

use crate::document::{AttributeKind, Container, Hints, NoteKind, ROOT, Tag};
use crate::select::SelectionState;
use crate::select::log::Proposal;
use crate::{Block, BlockKind, PageType};

/// With a model, the share of the expected content that an element must hold.
const MIN_EXPECTED_SHARE: f32 = 0.9;

const MIN_ARTICLE_WORDS: f32 = 40.0;

/// On a page that is clearly of another type, further articles are chapters or items.
const MIN_ARTICLE_PROBABILITY: f32 = 0.1;

pub(in crate::select) fn find_outside_main(state: &SelectionState<'_>) -> Proposal {
    let is_enabled = state.options.config.scope_main;
    find_outside(state, is_enabled, "outside the main landmark", |container| container.is_main)
}

pub(in crate::select) fn find_outside_article(state: &SelectionState<'_>) -> Proposal {
    let is_enabled = state.options.config.scope_article;
    find_outside(state, is_enabled, "outside the article", |container| {
        container.tag == Tag::Article
    })
}

pub(in crate::select) fn find_outside_body(state: &SelectionState<'_>) -> Proposal {
    let is_body = |container: &Container| container.hints.contains(Hints::BODY);
    find_outside(state, state.options.config.scope_article, "outside the article's body", is_body)
}

/// Proposes the articles that a page preloads below its own, for infinite scrolling. Each has an `h1`
/// other than the title.
pub(in crate::select) fn find_other_articles(state: &SelectionState<'_>) -> Proposal {
    let tree = state.tree;
    let Some(title) = state.title_block.filter(|&title| tree.record(title).level == 1) else {
        return Proposal::new();
    };
    if state.type_probability(PageType::Article) < MIN_ARTICLE_PROBABILITY {
        return Proposal::new();
    }
    let is_headline = |&(index, block): &(usize, &Block)| {
        index > title && block.record().level == 1 && block.text() != tree.blocks[title].text()
    };
    let mut headlines = state.iterate_remaining().filter(is_headline).peekable();
    if headlines.peek().is_none() {
        return Proposal::new();
    }
    let containers = tree.containers();
    let outermost_articles = tree.propagate_down(ROOT, |id, &outer| match containers[id].tag {
        Tag::Article if outer == ROOT => id as u32,
        _ => outer,
    });
    let get_article =
        |block: &Block| outermost_articles[block.record().container as usize] as usize;
    let title_article = get_article(&tree.blocks[title]);
    let in_title_article =
        state.iterate_remaining().filter(|(_, block)| get_article(block) == title_article);
    let content_words: f32 =
        in_title_article.map(|(index, _)| state.estimate_content_words(index)).sum();
    // An article with little text is only the header of the next one.
    if title_article == ROOT as usize || content_words < MIN_ARTICLE_WORDS {
        return Proposal::new();
    }
    let mut is_other = vec![false; containers.len()];
    headlines.for_each(|(_, headline)| is_other[get_article(headline)] = true);
    (is_other[ROOT as usize], is_other[title_article]) = (false, false);
    state.propose_blocks(|block| is_other[get_article(block)].then_some("in another article"))
}

/// Proposes what lies outside the candidate with the most content, if that dominates the page.
fn find_outside(
    state: &SelectionState<'_>,
    is_enabled: bool,
    reason: &'static str,
    is_candidate: impl Fn(&Container) -> bool,
) -> Proposal {
    let (tree, containers) = (state.tree, state.tree.containers());
    if !is_enabled || !containers.iter().any(&is_candidate) {
        return Proposal::new();
    }
    let estimates =
        state.remaining.iter().map(|&block| (block, state.estimate_content_words(block)));
    let words: Vec<f32> = tree.aggregate_up(estimates);
    let min_share = match state.probabilities {
        Some(_) => MIN_EXPECTED_SHARE,
        None => state.options.config.scope_min_share,
    };
    let candidates = (1..containers.len()).filter(|&id| is_candidate(&containers[id]));
    let best = candidates.rev().max_by(|&left, &right| words[left].total_cmp(&words[right]));
    let Some(best) = best.filter(|&id| words[id] > min_share * words[ROOT as usize]) else {
        return Proposal::new();
    };

    // A body that adverts split, or the first of several posts, has siblings in the same markup.
    let get_markup =
        |id: usize| (containers[id].tag, containers[id].attribute(AttributeKind::Class));
    let is_scope = |id: usize| {
        is_candidate(&containers[id])
            && get_markup(id) == get_markup(best)
            && words[id] * 8.0 > words[best]
    };
    let in_scope = tree.propagate_down(false, |id, outer| *outer || is_scope(id));
    let is_inside = |block: usize| in_scope[tree.record(block).container as usize];
    let outside: Vec<usize> = match state.probabilities {
        Some(_) => find_margins(state, is_inside),
        None => state.remaining.iter().copied().filter(|&block| !is_inside(block)).collect(),
    };
    outside.into_iter().map(|block| (block, reason)).collect()
}

/// The blocks before and after the scope, without a lead or closing paragraph that the model scores
/// as content. The headings and images adjacent to the content are left to the boundary.
fn find_margins(state: &SelectionState<'_>, is_inside: impl Fn(usize) -> bool) -> Vec<usize> {
    let remaining = &state.remaining[..];
    let is_content = |block: &usize| {
        is_inside(*block)
            || state.is_likely_content(*block)
            || state.tree.blocks[*block].note() == Some(NoteKind::Footnote)
            || Some(*block) == state.title_block
    };
    let is_body_text = |block: &usize| {
        let record = state.tree.record(*block);
        record.words > 0 && record.kind != BlockKind::Heading
    };
    let first = remaining.iter().position(is_content).unwrap_or(0);
    let start = remaining[..first].iter().rposition(is_body_text).map_or(0, |index| index + 1);
    let after = &remaining[remaining.iter().rposition(is_content).unwrap_or(0) + 1..];
    let end =
        after.iter().position(|&block| state.tree.record(block).words > 0).unwrap_or(after.len());
    [&remaining[..start], &after[end..]].concat()
}
