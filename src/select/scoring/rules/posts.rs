//! Aligns the content of a forum page with its posts. The model scores short and late posts low,
//! and announcements high.

use super::{HIGH_PROBABILITY, ScoredBlocks};
use crate::document::BlockTree;
use crate::select::{Method, SelectionState};
use crate::thread::{MAX_BYLINE_DISTANCE, Thread};
use crate::{Landmark, Widget};

/// The weights of the blocks that selection separated as comments, removed, or removed from a sidebar.
pub(crate) const COMMENT_WEIGHT: f32 = 0.6;
pub(crate) const REMOVED_WEIGHT: f32 = 0.3;
const SIDEBAR_WEIGHT: f32 = 0.03;

/// A block with a higher probability is kept outside the posts too: it may be a post in other markup.
const MAX_OUTSIDE_PROBABILITY: f32 = 0.9;

pub(in crate::select) fn align_with_posts(
    scored: &mut ScoredBlocks<'_>,
    state: &SelectionState<'_>,
) {
    let mut removing_passes: Vec<_> = (0..scored.tree.blocks.len())
        .map(|block| Some(state.log.removing_rule(block).map_or(Method::BlockModel, Method::pass)))
        .collect();
    for index in (0..scored.len()).filter(|&index| scored.is_kept(index)) {
        removing_passes[scored.blocks[index]] = None;
    }
    let thread = find_thread(scored.tree, &removing_passes, state.title_block, true);
    state
        .attributions
        .get_or_init(|| thread.as_ref().map(Thread::list_attributions).unwrap_or_default());
    let Some(thread) = thread.filter(|thread| thread.posts.len() > 1) else { return };
    let (mut start, mut end) = (state.title_block.unwrap_or(0), 0);
    for post in &thread.posts {
        (start, end) = (start.min(post.blocks.start), end.max(post.blocks.end));
        let [first, last] = [post.body.start, post.body.end]
            .map(|bound| scored.blocks.partition_point(|&block| block < bound));
        for index in first..last {
            match state.options.lean {
                _ if thread.is_template(post, scored.blocks[index]) => {}
                // A lean to precision may put the threshold above this probability.
                ..0.0 => scored.raise_probability(index, HIGH_PROBABILITY),
                _ => scored.keep_block(index),
            }
        }
    }
    if state.options.lean > 0.0 {
        return;
    }
    for (block, probability) in scored.blocks.iter().zip(&mut scored.probabilities) {
        if !(start..end).contains(block)
            && (scored.threshold..=MAX_OUTSIDE_PROBABILITY).contains(probability)
        {
            *probability = 0.0;
        }
    }
}

/// Finds the posts of the content. `removing_passes` has `None` for each kept block.
pub(crate) fn find_thread<'a>(
    tree: BlockTree<'a>,
    removing_passes: &[Option<Method>],
    title: Option<usize>,
    is_forum: bool,
) -> Option<Thread<'a>> {
    let is_kept_text =
        |index: &usize| removing_passes[*index].is_none() && tree.record(*index).words > 0;
    let mut kept = (0..tree.blocks.len()).filter(is_kept_text);
    let first = kept.next()?;
    let find_before = |end: usize| {
        let scope = first.saturating_sub(MAX_BYLINE_DISTANCE)..end;
        let weigh_block = |(index, block): (usize, &crate::Block)| match removing_passes[index] {
            _ if title == Some(index) => 0.0,
            None => 1.0,
            Some(Method::Selector | Method::Custom) => 0.0,
            Some(Method::Comments) => COMMENT_WEIGHT,
            _ if !scope.contains(&index) || block.region() == Some(Landmark::Navigation) => 0.0,
            _ if block.region() == Some(Landmark::Aside)
                || block.widget() == Some(Widget::Rail) =>
            {
                SIDEBAR_WEIGHT
            }
            _ => REMOVED_WEIGHT,
        };
        let weights: Vec<f32> = tree.blocks.iter().enumerate().map(weigh_block).collect();
        Thread::find(tree, &weights, scope, Some(title.map_or(0, |title| title + 1)))
    };
    // A long list of other threads may outscore the posts above it.
    let content_end = kept.next_back().unwrap_or(first) + MAX_BYLINE_DISTANCE;
    find_before(tree.blocks.len()).or_else(|| {
        find_before(Some(content_end).filter(|end| is_forum && *end < tree.blocks.len())?)
    })
}
