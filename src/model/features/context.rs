//! Features that relate a row to the start of the text. They separate a short article from the
//! teasers after it, which may have more words and equally plausible markup.

use super::containers::ContainerFeatures;
use super::groups::{Groups, find_common_ancestors};
use super::quantize::{quantize_flag, quantize_linear, quantize_log, quantize_ratio};
use super::table::FeatureTable;
use super::{Input, PageFeatures};
use crate::document::ROOT;

/// The number of following rows whose statistics are pooled.
const WINDOW_ROWS: usize = 5;

const MIN_LEAD_WORDS: f32 = 14.0;

/// Removed blocks with fewer unlinked words are not counted, so a box of links changes no feature.
const MIN_REMOVED_WORDS: usize = 7;

/// Counts of blocks saturate at this value.
const MAX_BLOCK_COUNT: f32 = 24.0;

/// Counts over a sequence of blocks.
#[derive(Clone, Copy, Default)]
struct Counts {
    words: f32,
    linked_rows: f32,
    /// The blocks of prose that an earlier pass removed, such as comments.
    removed_blocks: f32,
}

pub(super) struct Context {
    /// For each row and for the end of the page, the counts of the blocks before it.
    counts_before: Vec<Counts>,
    /// The first row after the title that is a paragraph of likely content.
    lead: usize,
    /// For each container, its lowest common ancestor with the lead.
    lead_ancestors: Vec<u32>,
    /// The first and last row of the container whose text has the highest estimated F1.
    core: [usize; 2],
}

impl Context {
    pub fn new(input: &Input<'_>, containers: &ContainerFeatures, groups: &Groups) -> Self {
        let (tree, rows) = (input.block_tree, &containers.rows);
        let mut counts_before = Vec::with_capacity(rows.len() + 1);
        let (mut counts, mut next_block) = (Counts::default(), 0);
        let count_texts = |blocks: &[crate::Block]| {
            blocks
                .iter()
                .filter(|block| block.words() - block.linked_words() >= MIN_REMOVED_WORDS)
                .count() as f32
        };
        for (&block, row) in input.scored_blocks.iter().zip(rows) {
            counts.removed_blocks += count_texts(&tree.blocks[next_block..block]);
            counts_before.push(counts);
            counts.words += row.word_count;
            counts.linked_rows += f32::from(row.linked_words * 2.0 > row.word_count);
            next_block = block + 1;
        }
        counts.removed_blocks += count_texts(&tree.blocks[next_block..]);
        counts_before.push(counts);

        let is_lead = |row: &usize| {
            rows[*row].sentence_words >= MIN_LEAD_WORDS
                && rows[*row].estimated_content * 2.0 > rows[*row].word_count
        };
        let lead = (groups.title.unwrap_or(0)..rows.len()).find(is_lead).unwrap_or(groups.body[0]);
        let lead_ancestors = find_common_ancestors(tree, Some(groups.memberships[lead].container));
        Self { counts_before, lead, lead_ancestors, core: find_core(input, containers) }
    }
}

fn find_core(input: &Input<'_>, containers: &ContainerFeatures) -> [usize; 2] {
    let page_content = containers.aggregates[ROOT as usize].estimated_content;
    let (mut core, mut best_score) = (ROOT as usize, 0.0);
    for (id, aggregate) in containers.aggregates.iter().enumerate() {
        let score = aggregate.estimated_content / (aggregate.word_count + page_content + 1.0);
        if score > best_score {
            (core, best_score) = (id, score);
        }
    }
    let tree = input.block_tree;
    let in_core = tree.propagate_down(core == ROOT as usize, |id, outer| *outer | (id == core));
    let is_inside = |block: &usize| in_core[tree.record(*block).container as usize];
    let blocks = &input.scored_blocks;
    [blocks.iter().position(is_inside), blocks.iter().rposition(is_inside)]
        .map(Option::unwrap_or_default)
}

fn quantize_count(count: f32) -> i8 {
    quantize_log(count.abs().min(MAX_BLOCK_COUNT))
}

impl PageFeatures<'_> {
    pub(super) fn add_context_columns(&self, table: &mut FeatureTable) {
        let Self { context, containers, groups, .. } = self;
        let (before, content) = (&context.counts_before, &groups.estimated_content_before);
        table.add_columns("context", ["removed-after", "guess-after", "in-core"], |row| {
            let end = containers.rows.len().min(row + 1 + WINDOW_ROWS);
            [
                quantize_count(before[row + 1].removed_blocks - before[row].removed_blocks),
                quantize_ratio(
                    content[end] - content[row + 1],
                    before[end].words - before[row + 1].words,
                ),
                quantize_flag((context.core[0]..=context.core[1]).contains(&row)),
            ]
        });
        let (lead, lead_node) = (context.lead, self.container_node(context.lead));
        let names = [
            "is-after",
            "links-between",
            "removed-between",
            "guess-between",
            "same-style",
            "steps-up",
            "meeting-share",
        ];
        table.add_columns("lead", names, |row| {
            let (start, end) = (before[lead], before[row]);
            let ancestor =
                context.lead_ancestors[groups.memberships[row].container as usize] as usize;
            [
                quantize_flag(row >= lead),
                quantize_count(end.linked_rows - start.linked_rows),
                quantize_count(end.removed_blocks - start.removed_blocks),
                quantize_ratio(
                    (content[row] - content[lead]).abs() + 1.0,
                    (end.words - start.words).abs() + 1.0,
                ),
                quantize_flag(self.container_node(row).style == lead_node.style),
                quantize_linear(lead_node.depth - containers.nodes[ancestor].depth),
                quantize_ratio(
                    containers.aggregates[ancestor].word_count,
                    self.page_aggregate().word_count,
                ),
            ]
        });
    }
}
