//! Finds the bodies of posts: the repeated group whose members hold prose and alternate with
//! bylines.

use std::ops::Range;

use super::evidence::{Evidence, Measures};
use super::roles::Roles;
use crate::document::groups::{RepeatedGroups, StyleTable};
use crate::document::{Extent, ROOT, Tag};

/// A byline is within this many blocks of its body.
pub(crate) const MAX_BYLINE_DISTANCE: usize = 40;

/// The text of a post.
#[derive(Clone, Debug)]
pub(super) struct Body {
    pub blocks: Range<usize>,
    /// The innermost container of those blocks.
    pub container: u32,
}

/// An element, or a text that is directly in an element with other children.
#[derive(Clone, Copy, Default)]
struct Member {
    blocks: Extent,
    container: u32,
    /// The container of which it is a child.
    parent: u32,
    /// Whether it is a paragraph, which forms a body together with its siblings.
    is_paragraph: bool,
}

pub(super) struct BodyFinder<'a> {
    evidence: &'a Evidence<'a>,
    groups: RepeatedGroups<Member>,
    /// For each container, its style without regard to its named ancestors, so that replies at
    /// any depth share it.
    pub styles: Vec<u32>,
}

impl<'a> BodyFinder<'a> {
    pub fn new(evidence: &'a Evidence<'a>) -> Self {
        let (tree, containers) = (evidence.tree, evidence.tree.containers());
        let mut table = StyleTable::with_capacity(containers.len().min(512));
        let mut members = Vec::with_capacity(containers.len() * 2);
        let styles = tree.propagate_down(0, |id, &parent_style| {
            let (container, range) = (&containers[id], evidence.get_range(id as u32));
            if !evidence.is_included(id as u32) {
                return 0;
            }
            let (names, tag) = (evidence.names.get_primary(container), container.tag as u32);
            let is_paragraph = container.tag == Tag::P;
            let style = match names.first_hash {
                // A cell that fills its row is in no column.
                0 if container.tag == Tag::Td && range != evidence.get_range(container.parent) => {
                    table.add(parent_style, tag ^ container.position << 8)
                }
                0 => table.add(parent_style, tag),
                name => table.add(u32::MAX, name ^ tag),
            };
            let measures = evidence.sum(range.clone());
            let is_byline = measures.has_byline() && measures.prose <= 0.0 && range.len() > 1
                || is_paragraph && measures.has_full_byline();
            if !is_byline {
                let (blocks, parent) = (Extent::new(range.start, range.end), container.parent);
                let member = Member { blocks, container: id as u32, parent, is_paragraph };
                members.push((style, member));
                // The first name alone may be a utility class, or be shared with the signature.
                if names.first_hash != 0 {
                    members.push((table.add(parent_style, names.full_hash ^ tag), member));
                }
            }
            style
        });
        for index in 0..tree.blocks.len() {
            let parent = tree.record(index).container;
            if evidence.get_range(parent).len() > 1
                && evidence.is_included(parent)
                && !evidence.sum(index..index + 1).has_byline()
            {
                let blocks = Extent::new(index, index + 1);
                let member = Member { blocks, container: parent, parent, is_paragraph: true };
                members.push((table.add(styles[parent as usize], u32::MAX), member));
            }
        }
        Self { evidence, groups: RepeatedGroups::new(&table, &members), styles }
    }

    /// Finds the group within `scope` whose bodies have the highest total score.
    pub fn find_best_group(&self, scope: Range<usize>) -> Vec<Body> {
        let (mut best, mut best_score, mut bodies) = (Vec::new(), 0.0, Vec::new());
        for members in self.iterate_groups(&scope) {
            self.collect_bodies(members, &scope, &mut bodies);
            // Paragraphs miss the posts that have none, so their element wins a near tie.
            let factor = if members[0].is_paragraph { 0.95 } else { 1.0 };
            let score = factor * self.score_group(&bodies, &scope);
            if score > best_score {
                best_score = score;
                std::mem::swap(&mut best, &mut bodies);
            }
        }
        best
    }

    /// Finds the body within `scope` that has the highest score by itself.
    pub fn find_best_body(&self, scope: Range<usize>) -> Option<Body> {
        let (mut best, mut best_score, mut bodies) = (None, 0.0, Vec::new());
        for members in self.iterate_groups(&scope) {
            self.collect_bodies(members, &scope, &mut bodies);
            for body in &bodies {
                let score = self.score_group(std::slice::from_ref(body), &scope);
                if score > best_score {
                    (best, best_score) = (Some(body.clone()), score);
                }
            }
        }
        best
    }

    /// Iterates over the groups that have prose in `scope`.
    fn iterate_groups(&self, scope: &Range<usize>) -> impl Iterator<Item = &[Member]> {
        self.groups.iter().filter(|members| {
            members.iter().map(|member| member.blocks.range()).any(|blocks| {
                scope.start <= blocks.start
                    && blocks.end <= scope.end
                    && self.evidence.sum(blocks).prose > 0.0
            })
        })
    }

    /// Replaces `bodies` with the outermost `members` in `scope`. Siblings that no byline separates
    /// form one body.
    fn collect_bodies(&self, members: &[Member], scope: &Range<usize>, bodies: &mut Vec<Body>) {
        bodies.clear();
        let mut previous_parent = ROOT;
        for member in members {
            let blocks = member.blocks.range();
            let min_start = bodies.last().map_or(scope.start, |body| body.blocks.end);
            if blocks.start < min_start || blocks.end > scope.end {
                continue;
            }
            let is_continuation = member.parent == previous_parent
                && member.is_paragraph
                && !self.is_byline_between(min_start..blocks.start, member.parent, bodies);
            match bodies.last_mut() {
                Some(body) if is_continuation => {
                    (body.blocks.end, body.container) = (blocks.end, member.parent);
                }
                _ => bodies.push(Body { blocks, container: member.container }),
            }
            previous_parent = member.parent;
        }
    }

    /// Whether `gap` separates two posts within `parent`. A lone date or name does so only if the
    /// previous of `bodies` has a byline in `parent` too; otherwise it is part of a post's text.
    fn is_byline_between(&self, gap: Range<usize>, parent: u32, bodies: &[Body]) -> bool {
        let gap = self.evidence.sum(gap);
        let is_flat_list = || {
            let start = self.evidence.get_range(parent).start;
            bodies
                .last()
                .is_some_and(|body| self.evidence.sum(start..body.blocks.start).has_byline())
        };
        gap.has_full_byline() || gap.has_byline() && is_flat_list()
    }

    /// Extends a body of paragraphs over the quotes, lists and code next to them.
    pub fn extend_paragraphs(&self, body: &mut Body, scope: Range<usize>) {
        let container = &self.evidence.tree.containers()[body.container as usize];
        let parent = match container.tag {
            Tag::P => container.parent,
            _ => body.container,
        };
        let siblings = self.evidence.get_range(parent);
        let is_text = |index: &usize| {
            let measures = self.evidence.sum(*index..index + 1);
            let block = &self.evidence.tree.blocks[*index];
            let is_markup = block.container().container_block > parent
                || matches!(block.container().tag, Tag::P | Tag::Pre)
                || block.record().container == parent
                || self.evidence.get_inherited_roles(block).contains(Roles::QUOTE);
            is_markup && measures.prose > 0.0 && block.words() > 0
        };
        let before = (siblings.start.max(scope.start)..body.blocks.start).rev();
        let after = body.blocks.end..siblings.end.min(scope.end);
        let counts = [before.take_while(is_text).count(), after.take_while(is_text).count()];
        if counts != [0, 0] {
            let blocks = body.blocks.start - counts[0]..body.blocks.end + counts[1];
            *body = Body { blocks, container: parent };
        }
    }

    /// Sums the scores of `bodies`, with the bylines either above or below all of them.
    fn score_group(&self, bodies: &[Body], scope: &Range<usize>) -> f32 {
        let [above, below] = self.score_sides(bodies, scope);
        above.max(below)
    }

    /// Whether the bylines of `bodies` are below them.
    pub fn has_bylines_below(&self, bodies: &[Body], scope: &Range<usize>) -> bool {
        let [above, below] = self.score_sides(bodies, scope);
        below > above
    }

    fn score_sides(&self, bodies: &[Body], scope: &Range<usize>) -> [f32; 2] {
        let (mut above, mut below) = (0.0, 0.0);
        for (index, body) in bodies.iter().enumerate() {
            let score = score_text(self.evidence.sum(body.blocks.clone()));
            let [before, after] = get_gaps(bodies, index, scope).map(|gap| self.evidence.sum(gap));
            above += weigh_by_byline(score, before);
            below += weigh_by_byline(score, after);
        }
        [above, 0.9 * below]
    }
}

/// The blocks of `scope` before and after `bodies[index]` that may hold its byline.
pub(super) fn get_gaps(bodies: &[Body], index: usize, scope: &Range<usize>) -> [Range<usize>; 2] {
    let Range { start, end } = bodies[index].blocks;
    let previous_end = index.checked_sub(1).map_or(scope.start, |index| bodies[index].blocks.end);
    let next_start = bodies.get(index + 1).map_or(scope.end, |next| next.blocks.start);
    [
        previous_end.max(start.saturating_sub(MAX_BYLINE_DISTANCE))..start,
        end..next_start.min(end + MAX_BYLINE_DISTANCE),
    ]
}

/// The square root makes several bodies outscore the element around them.
fn score_text(text: Measures) -> f32 {
    let prose = text.prose.max(0.0);
    let purity = prose / (prose + text.template.max(0.0) + 0.01);
    prose.sqrt() * purity / (1.0 + 0.1 * (text.authors + text.dates) as f32)
}

fn weigh_by_byline(score: f32, gap: Measures) -> f32 {
    match (gap.has_full_byline(), gap.has_byline()) {
        (true, _) => score,
        (_, true) => 0.7 * score,
        _ => 0.1 * score - 0.1,
    }
}
