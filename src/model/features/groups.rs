//! The groups that each row belongs to, and its position relative to the title and the body text.

use super::Input;
use super::aggregate::Aggregate;
use super::containers::ContainerFeatures;
use crate::BlockKind;
use crate::document::{BlockTree, ROOT};

#[derive(Clone, Copy)]
pub(super) struct Membership {
    /// The row's container.
    pub container: u32,
    /// The innermost container that has other rows, the next one that has more rows, and the
    /// branch.
    pub ancestors: [u32; 3],
    pub section: u32,
    pub chapter: u32,
}

/// A heading and the rows up to the next heading.
#[derive(Clone, Copy, Default)]
pub(super) struct Section {
    pub aggregate: Aggregate,
    pub start: usize,
    /// The minimum word score of the enclosing headings, such as "Related products".
    pub min_heading_score: f32,
}

pub(super) struct Groups {
    /// Indexed by row.
    pub memberships: Vec<Membership>,
    /// Prefix sums of `sentence_words` and `estimated_content`, with one more entry than there are
    /// rows.
    pub sentence_words_before: Vec<f32>,
    pub estimated_content_before: Vec<f32>,
    pub style_aggregates: Vec<Aggregate>,
    pub sections: Vec<Section>,
    /// The aggregate of the rows under each `h1` or `h2`.
    pub chapters: Vec<Aggregate>,
    /// The first row at or after the title, or the first `h1` if there is no title.
    pub title: Option<usize>,
    /// For each container, its lowest common ancestor with the title.
    pub title_ancestors: Vec<u32>,
    /// The first and last row of the body text: the style that has the most unlinked text.
    pub body: [usize; 2],
    /// For each container, its lowest common ancestor with the body text.
    pub body_ancestors: Vec<u32>,
}

impl Groups {
    pub fn new(input: &Input<'_>, containers: &ContainerFeatures) -> Self {
        let compute_prefix_sums = |value: fn(&Aggregate) -> f32| {
            let mut total = 0.0;
            let totals = containers.rows.iter().map(|row| {
                total += value(row);
                total
            });
            std::iter::once(0.0).chain(totals).collect()
        };
        let mut groups = Self {
            memberships: Vec::with_capacity(containers.rows.len()),
            sentence_words_before: compute_prefix_sums(|row| row.sentence_words),
            estimated_content_before: compute_prefix_sums(|row| row.estimated_content),
            style_aggregates: vec![Aggregate::default(); containers.style_counts.len()],
            sections: vec![Section::default()],
            chapters: vec![Aggregate::default()],
            title: None,
            title_ancestors: Vec::new(),
            body: [0; 2],
            body_ancestors: Vec::new(),
        };
        groups.assign_groups(input, containers);
        groups.locate_title_and_body(input, containers);
        groups
    }

    fn assign_groups(&mut self, input: &Input<'_>, containers: &ContainerFeatures) {
        // The word score of the current heading of each level.
        let mut heading_scores = [f32::MAX; 7];
        for (row, &aggregate) in containers.rows.iter().enumerate() {
            let record = input.block(row).record();
            let (container, level) = (record.container, usize::from(record.level));
            if record.kind == BlockKind::Heading {
                heading_scores[level..].fill(aggregate.word_score);
                let min_heading_score =
                    heading_scores[2..].iter().copied().fold(aggregate.word_score, f32::min);
                self.sections.push(Section {
                    aggregate: Aggregate::default(),
                    start: row,
                    min_heading_score,
                });
                if level <= 2 {
                    self.chapters.push(Aggregate::default());
                }
            }
            let (node, section) = (&containers.nodes[container as usize], self.sections.len() - 1);
            let chapter = self.chapters.len() - 1;
            self.chapters[chapter] += aggregate;
            self.sections[section].aggregate += aggregate;
            self.style_aggregates[node.style as usize] += aggregate;
            let parent = if containers.aggregates[container as usize].row_count > 1.0 {
                container
            } else {
                node.parent
            };
            let branch = if node.branch == ROOT { container } else { node.branch };
            let ancestors = [parent, containers.nodes[parent as usize].parent, branch];
            let [section, chapter] = [section, chapter].map(|index| index as u32);
            self.memberships.push(Membership { container, ancestors, section, chapter });
        }
    }

    fn locate_title_and_body(&mut self, input: &Input<'_>, containers: &ContainerFeatures) {
        let block_tree = input.block_tree;
        let find_first_h1 = || {
            input
                .remaining_blocks
                .iter()
                .copied()
                .find(|&block| block_tree.record(block).level == 1)
        };
        let title = input.title.or_else(find_first_h1);
        self.title = title.map(|title| input.scored_blocks.partition_point(|&block| block < title));
        self.title_ancestors = find_common_ancestors(
            block_tree,
            title.map(|block| block_tree.record(block).container),
        );

        let weights = self
            .style_aggregates
            .iter()
            .map(|aggregate| {
                aggregate.sentence_words + (aggregate.word_count - aggregate.linked_words) / 4.0
            })
            .enumerate();
        let body_style = weights
            .max_by(|left, right| left.1.total_cmp(&right.1))
            .map_or(0, |(style, _)| style as u32);
        let is_in_body = |membership: &Membership| {
            containers.nodes[membership.container as usize].style == body_style
        };
        self.body = [
            self.memberships.iter().position(is_in_body),
            self.memberships.iter().rposition(is_in_body),
        ]
        .map(Option::unwrap_or_default);
        self.body_ancestors = find_common_ancestors(
            block_tree,
            Some(match self.body {
                [first, last] if first == last => self.memberships[first].ancestors[0],
                [first, last] => block_tree
                    .lowest_common_ancestor(input.scored_blocks[first], input.scored_blocks[last]),
            }),
        );
    }
}

/// For each container, its lowest common ancestor with `container`.
pub(super) fn find_common_ancestors(tree: BlockTree<'_>, container: Option<u32>) -> Vec<u32> {
    let is_ancestor = tree.mark_ancestors(container);
    tree.propagate_down(ROOT, |id, inherited| if is_ancestor[id] { id as u32 } else { *inherited })
}
