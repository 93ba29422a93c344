//! Divides a page into posts, from its blocks and their tree alone.

use std::ops::Range;

use foldhash::HashMap;

use super::bodies::{Body, BodyFinder, MAX_BYLINE_DISTANCE, get_gaps};
use super::evidence::{Evidence, Measures};
use super::roles::Roles;
use crate::Widget;
use crate::document::{BlockTree, ROOT, Tag};

/// An opening post with its own markup has at least this many weighted words.
const MIN_OPENING_WORDS: f32 = 3.0;

/// A body is at most this many elements below the list that holds its post.
const MAX_POST_DEPTH: usize = 16;

/// The blocks of one post.
#[derive(Clone, Debug)]
pub(crate) struct PostLayout {
    /// The body with its byline and controls, without nested replies.
    pub blocks: Range<usize>,
    pub body: Range<usize>,
    /// The innermost container of the body.
    pub container: u32,
    /// The index of the post in which it is nested.
    pub parent: Option<usize>,
}

impl PostLayout {
    /// The indices of the blocks around the body, without the comments on an answer.
    pub fn iterate_surrounding_blocks<'a>(
        &self,
        tree: BlockTree<'a>,
    ) -> impl Iterator<Item = usize> + use<'a> {
        let is_comment = move |index: usize| tree.blocks[index].widget() == Some(Widget::Comments);
        let is_in_comment = is_comment(self.body.start);
        let below = (self.body.end..self.blocks.end)
            .filter(move |&index| is_in_comment || !is_comment(index));
        (self.blocks.start..self.body.start).chain(below)
    }
}

/// Finds the posts in `scope`. An opening post that differs from the replies must start at or after
/// `opening_start`; `None` if there is no such post.
pub(crate) fn find_layouts(
    evidence: &Evidence<'_>,
    scope: Range<usize>,
    opening_start: Option<usize>,
) -> Vec<PostLayout> {
    let finder = BodyFinder::new(evidence);
    let mut posts = lay_out_best_group(evidence, &finder, &scope);
    let (Some(first), Some(opening_start)) = (posts.first(), opening_start) else { return posts };
    let (before, after) = (opening_start..first.blocks.start, first.body.end..scope.end);
    if let Some(opening) = find_opening_post(evidence, &finder, before) {
        return prepend_post(opening, posts);
    }
    if posts.len() == 1 {
        let replies = lay_out_best_group(evidence, &finder, &after);
        let is_reply = |post: &&PostLayout| {
            sum_bylines(evidence, post).has_full_byline() && evidence.is_prose(post.body.clone())
        };
        if replies.iter().filter(is_reply).count() * 2 > replies.len() {
            return prepend_post(posts.remove(0), replies);
        }
    }
    // The replies to a whole thread are not nested, though their list may be in its opening post.
    if posts[1..].iter().all(|post| post.parent.is_some()) {
        posts.iter_mut().for_each(|post| post.parent = post.parent.filter(|parent| *parent > 0));
    }
    posts
}

/// `replies` must not be empty.
fn prepend_post(mut opening: PostLayout, mut replies: Vec<PostLayout>) -> Vec<PostLayout> {
    opening.blocks.end = opening.blocks.end.min(replies[0].blocks.start);
    replies.iter_mut().for_each(|post| post.parent = post.parent.map(|parent| parent + 1));
    replies.insert(0, opening);
    replies
}

pub(super) fn sum_bylines(evidence: &Evidence<'_>, post: &PostLayout) -> Measures {
    evidence.sum(post.blocks.start..post.body.start) + evidence.sum(post.body.end..post.blocks.end)
}

fn find_opening_post(
    evidence: &Evidence<'_>,
    finder: &BodyFinder<'_>,
    scope: Range<usize>,
) -> Option<PostLayout> {
    if evidence.sum(scope.clone()).prose < MIN_OPENING_WORDS {
        return None;
    }
    // The byline may be above the title.
    let byline_scope = scope.start.saturating_sub(6)..scope.end;
    let mut body = finder.find_best_body(scope.clone())?;
    finder.extend_paragraphs(&mut body, scope);
    let [before, after] = get_gaps(std::slice::from_ref(&body), 0, &byline_scope);
    let Body { blocks: body, container } = body;
    let post = PostLayout { blocks: before.start..after.end, body, container, parent: None };
    (evidence.sum(post.body.clone()).prose >= MIN_OPENING_WORDS
        && evidence.is_prose(post.body.clone())
        && sum_bylines(evidence, &post).has_byline())
    .then_some(post)
}

fn lay_out_best_group(
    evidence: &Evidence<'_>,
    finder: &BodyFinder<'_>,
    scope: &Range<usize>,
) -> Vec<PostLayout> {
    let mut bodies =
        remove_outliers(evidence, finder, &finder.find_best_group(scope.clone()), scope);
    for index in 0..bodies.len() {
        let [before, after] = get_gaps(&bodies, index, scope);
        finder.extend_paragraphs(&mut bodies[index], before.start..after.end);
    }
    let mut posts = divide_gaps(evidence, &bodies, scope);
    assign_parents(evidence, finder, &mut posts);
    posts
}

/// Removes the bodies that share the group's name by coincidence, and joins the parts of one post.
fn remove_outliers(
    evidence: &Evidence<'_>,
    finder: &BodyFinder<'_>,
    bodies: &[Body],
    scope: &Range<usize>,
) -> Vec<Body> {
    let get_context = |body: &Body| {
        let containers = evidence.tree.containers();
        // The container of a body of one paragraph is that paragraph.
        let container = &containers[body.container as usize];
        let element = if container.tag == Tag::P {
            &containers[container.parent as usize]
        } else {
            container
        };
        finder.styles[element.parent as usize]
    };
    let mut context_scores: HashMap<u32, f32> = HashMap::default();
    for body in bodies.iter() {
        *context_scores.entry(get_context(body)).or_default() +=
            1.0 + evidence.sum(body.blocks.clone()).prose.max(0.0).sqrt();
    }
    let max_score = context_scores.values().copied().fold(0.0, f32::max);
    let is_usual = |body: &Body| context_scores[&get_context(body)] == max_score;
    let last_usual = bodies.iter().rposition(is_usual).unwrap_or(0);
    let side = usize::from(finder.has_bylines_below(bodies, scope));
    let mut kept: Vec<Body> = Vec::with_capacity(bodies.len());
    for (index, body) in bodies.iter().enumerate() {
        let gaps = get_gaps(bodies, index, scope);
        let has_byline = |side: usize| evidence.sum(gaps[side].clone()).has_byline();
        let is_usual = is_usual(body);
        let first_block = &evidence.tree.blocks[body.blocks.start];
        let is_appendix = evidence.get_inherited_roles(first_block).contains(Roles::APPENDIX);
        let is_signed = has_byline(side) || index == 0 && has_byline(1 - side);
        match kept.last_mut() {
            _ if is_signed && is_usual => kept.push(body.clone()),
            _ if is_appendix => {}
            _ if index < last_usual
                && evidence.sum(gaps[side].clone()).has_full_byline()
                && evidence.sum(body.blocks.clone()).prose >= MIN_OPENING_WORDS =>
            {
                kept.push(body.clone())
            }
            _ if !evidence.is_prose(body.blocks.clone()) => {}
            Some(previous) if !is_signed && previous.blocks.end == body.blocks.start => {
                let start = previous.blocks.start;
                let container = evidence.tree.lowest_common_ancestor(start, body.blocks.end - 1);
                *previous = Body { blocks: start..body.blocks.end, container };
            }
            _ if is_signed || is_usual && !gaps[0].is_empty() => kept.push(body.clone()),
            _ => {}
        }
    }
    kept
}

/// The blocks of the outermost container of `body` whose blocks all lie within `limits`.
fn find_element(evidence: &Evidence<'_>, body: &Body, limits: Range<usize>) -> Range<usize> {
    let ranges =
        evidence.tree.store.ancestors(body.container).map(|(id, _)| evidence.get_range(id));
    let within = ranges.take_while(|range| limits.start <= range.start && range.end <= limits.end);
    within.last().unwrap_or(body.blocks.clone())
}

/// Assigns the blocks between `bodies` to the post above or below.
fn divide_gaps(evidence: &Evidence<'_>, bodies: &[Body], scope: &Range<usize>) -> Vec<PostLayout> {
    let block_count = evidence.tree.blocks.len();
    let mut posts: Vec<PostLayout> = Vec::with_capacity(bodies.len());
    for (index, body) in bodies.iter().enumerate() {
        let [before, after] = get_gaps(bodies, index, scope);
        let previous_end = posts.last().map(|post| post.body.end);
        let next_start = bodies.get(index + 1).map(|next| next.blocks.start);
        // The element may contain later posts, which are its replies.
        let element = match (previous_end, next_start) {
            (Some(previous_end), _) => find_element(evidence, body, previous_end..block_count),
            (None, Some(next_start)) => find_element(evidence, body, 0..next_start),
            (None, None) => find_single_element(evidence, body),
        };
        let blocks = element.start.max(before.start)..element.end.min(after.end);
        if let Some(previous) = posts.last_mut() {
            previous.blocks.end = previous.blocks.end.min(blocks.start);
        }
        let (body, container) = (body.blocks.clone(), body.container);
        posts.push(PostLayout { blocks, body, container, parent: None });
    }
    if posts.len() > 1 {
        assign_loose_blocks(evidence, &mut posts, scope);
    }
    posts
}

/// The blocks of the innermost container of a page's only post that has its whole byline.
fn find_single_element(evidence: &Evidence<'_>, body: &Body) -> Range<usize> {
    let inner = evidence.sum(body.blocks.clone());
    let mut ranges =
        evidence.tree.store.ancestors(body.container).map(|(id, _)| evidence.get_range(id));
    let element = ranges.find(|range| (evidence.sum(range.clone()) - inner).has_full_byline());
    element.unwrap_or(evidence.get_range(ROOT))
}

/// Assigns the blocks that are in no post's element, such as the table row above each body.
fn assign_loose_blocks(evidence: &Evidence<'_>, posts: &mut [PostLayout], scope: &Range<usize>) {
    let last = posts.len() - 1;
    let get_list = |left: &PostLayout, right: &PostLayout| {
        evidence.get_range(evidence.tree.lowest_common_ancestor(left.body.start, right.body.start))
    };
    let max_length = |length: fn(&PostLayout) -> usize, posts: &[PostLayout]| {
        posts.iter().map(length).max().unwrap_or(0)
    };
    let list_start = get_list(&posts[0], &posts[1]).start.max(scope.start);
    let list_end = get_list(&posts[last - 1], &posts[last]).end.min(scope.end);
    let has_bylines_below = !evidence.sum(list_start..posts[0].body.start).has_byline()
        && evidence.sum(posts[last].body.end..list_end).has_byline();
    if has_bylines_below {
        for index in 0..=last {
            let end = posts.get(index + 1).map_or(list_end, |next| next.blocks.start);
            let post = &mut posts[index];
            post.blocks.end = end.clamp(post.blocks.end, post.body.end + MAX_BYLINE_DISTANCE);
        }
        return;
    }
    let loose = posts.windows(2).map(|pair| pair[0].blocks.end..pair[1].blocks.start);
    let is_loose_byline_usual =
        loose.filter(|gap| evidence.sum(gap.clone()).has_byline()).count() * 2 > last;
    for index in 1..=last {
        // An advertisement between two posts may imitate a byline.
        if !is_loose_byline_usual && sum_bylines(evidence, &posts[index]).has_full_byline() {
            continue;
        }
        let min_start = posts[index].body.start.saturating_sub(MAX_BYLINE_DISTANCE);
        posts[index].blocks.start = posts[index - 1].blocks.end.max(min_start);
    }
    let header_length = max_length(|post| post.body.start - post.blocks.start, &posts[1..]);
    let start = posts[0].body.start.saturating_sub(header_length + 2).max(list_start);
    if is_loose_byline_usual || !sum_bylines(evidence, &posts[0]).has_full_byline() {
        posts[0].blocks.start = posts[0].blocks.start.min(start);
    }
}

/// A reply is deeper in the tree than its parent, within a list of replies or an element of the
/// same style as the one that holds both.
fn assign_parents(evidence: &Evidence<'_>, finder: &BodyFinder<'_>, posts: &mut [PostLayout]) {
    let tree = evidence.tree;
    let depths = tree.propagate_down(0, |_, depth: &u32| depth + 1);
    let mut open_posts: Vec<usize> = Vec::new();
    for index in 0..posts.len() {
        let container = posts[index].container;
        let is_parent = |candidate: &PostLayout| {
            if depths[candidate.container as usize] >= depths[container as usize] {
                return false;
            }
            let shared = tree.lowest_common_ancestor(candidate.body.start, posts[index].body.start);
            let path = tree.store.ancestors(container).skip(1).take_while(|(id, _)| *id > shared);
            let shared_tag = tree.containers()[shared as usize].tag;
            let added_depth = depths[container as usize] - depths[candidate.container as usize];
            path.take(MAX_POST_DEPTH).any(|(id, ancestor)| {
                let is_same_level = depths[id as usize] == depths[shared as usize] + added_depth;
                is_same_level && finder.styles[id as usize] == finder.styles[shared as usize]
                    || ancestor.tag == Tag::Li && shared_tag == Tag::Li
                    || evidence.names.get_roles(ancestor).contains(Roles::REPLIES)
            })
        };
        while open_posts.pop_if(|open| !is_parent(&posts[*open])).is_some() {}
        posts[index].parent = open_posts.last().copied();
        open_posts.push(index);
    }
}
