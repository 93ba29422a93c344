//! The block model's features, computed by the same code in training and in extraction.
//!
//! Each scored block is one row. [`PageFeatures`] holds statistics of each row's text (`text`),
//! ancestors (`containers`) and groups (`groups`). `columns` quantizes them into a table.

mod aggregate;
mod columns;
mod containers;
mod context;
mod groups;
pub(crate) mod names;
mod quantize;
pub(crate) mod scores;
pub(crate) mod table;
mod text;
pub(crate) mod tokens;

use std::ops::Range;

use self::aggregate::Aggregate;
use self::containers::ContainerFeatures;
use self::context::Context;
use self::groups::Groups;
pub(crate) use self::scores::Lexicons;
pub(crate) use self::table::{LANE_COUNT, RowBatch};
use self::text::TextFeatures;
use super::PageTypeProbabilities;
use crate::Block;
use crate::document::{BlockTree, ROOT, Tag};

/// The maximum number of rows in one table, which bounds memory on large pages.
const MAX_TABLE_ROWS: usize = 512;

/// The block model's input for one page.
pub(crate) struct Input<'a> {
    pub block_tree: BlockTree<'a>,
    /// The indices of the blocks that remain after earlier passes.
    pub remaining_blocks: &'a [usize],
    /// The indices of the remaining blocks that the model scores, one per row.
    pub scored_blocks: Vec<usize>,
    pub title: Option<usize>,
    pub title_text: &'a str,
    pub description: &'a str,
    pub type_probabilities: Option<PageTypeProbabilities>,
}

/// The statistics of a page from which the features of its rows are computed.
pub(crate) struct PageFeatures<'a> {
    input: &'a Input<'a>,
    text_columns: Vec<[i8; text::COLUMN_NAMES.len()]>,
    occurrence_levels: Vec<i8>,
    containers: ContainerFeatures,
    groups: Groups,
    context: Context,
    /// The sum over rows of the fraction of tokens that are in the lexicon.
    known_token_sum: f32,
    has_main: bool,
    /// The maximum path score over all rows.
    max_path_score: f32,
    /// The mean path score and mean word score, weighted by word count.
    mean_scores: [f32; 2],
    /// The fraction of the page's words that are in repeated trigrams.
    repeated_fraction: f32,
}

impl<'a> Input<'a> {
    /// Creates an input with no title, description or page type.
    pub fn new(block_tree: BlockTree<'a>, remaining_blocks: &'a [usize]) -> Self {
        let is_scored = |block: &&usize| {
            let block = &block_tree.blocks[**block];
            (block.words() > 0) & (block.container().tag != Tag::Button)
        };
        let mut scored_blocks = Vec::with_capacity(remaining_blocks.len());
        scored_blocks.extend(remaining_blocks.iter().filter(is_scored));
        Self {
            block_tree,
            remaining_blocks,
            scored_blocks,
            title: None,
            title_text: "",
            description: "",
            type_probabilities: None,
        }
    }

    pub fn block(&self, row: usize) -> &'a Block {
        &self.block_tree.blocks[self.scored_blocks[row]]
    }
}

impl<'a> PageFeatures<'a> {
    /// `input.scored_blocks` must not be empty.
    pub fn new(input: &'a Input<'a>, lexicons: &Lexicons) -> Self {
        let TextFeatures { aggregates, columns: text_columns, occurrence_levels, known_token_sum } =
            text::compute_text_features(input, &lexicons.words);
        let containers = ContainerFeatures::new(input, aggregates, &lexicons.names);
        let groups = Groups::new(input, &containers);
        let context = Context::new(input, &containers, &groups);
        let has_main = (0..input.scored_blocks.len()).any(|row| input.block(row).in_main());
        let max_path_score =
            containers.rows.iter().map(|row| row.path_score).fold(f32::MIN, f32::max);
        let page = containers.aggregates[ROOT as usize];
        let compute_mean = |score: fn(&Aggregate) -> f32| {
            containers.rows.iter().map(|row| score(row) * row.word_count).sum::<f32>()
                / page.word_count
        };
        let mean_scores = [compute_mean(|row| row.path_score), compute_mean(|row| row.word_score)];
        let repeated_fraction = page.repeated_words / page.word_count;
        Self {
            input,
            text_columns,
            occurrence_levels,
            containers,
            groups,
            context,
            known_token_sum,
            has_main,
            max_path_score,
            mean_scores,
            repeated_fraction,
        }
    }

    /// Splits the rows into ranges of at most [`MAX_TABLE_ROWS`].
    pub fn split_rows(&self) -> impl Iterator<Item = Range<usize>> {
        let row_count = self.input.scored_blocks.len();
        (0..row_count)
            .step_by(MAX_TABLE_ROWS)
            .map(move |start| start..row_count.min(start + MAX_TABLE_ROWS))
    }
}

/// Returns the feature names in column order.
pub(crate) fn list_feature_names() -> Vec<String> {
    let blocks = [Block::paragraph("text")];
    let input = Input::new(BlockTree::new(&blocks).expect("`blocks` is not empty"), &[0]);
    PageFeatures::new(&input, &Lexicons::default()).build_table(0..1).list_names()
}
