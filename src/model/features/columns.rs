//! The named feature columns. Stored models refer to these names, so they must not change.

use std::ops::Range;

use super::PageFeatures;
use super::aggregate::Aggregate;
use super::containers::{ContainerNode, ENCLOSING_TAGS};
use super::quantize::{
    quantize_flag, quantize_linear, quantize_log, quantize_logit, quantize_ratio,
    quantize_signed_log, quantize_sqrt_ratio,
};
use super::table::FeatureTable;
use super::text::{self, encode_kind};
use crate::PageType;
use crate::document::{Hints, Landmark, ROOT, Tag};
use crate::model::{PAGE_TYPE_COUNT, UNIFORM_PROBABILITIES};

const HINT_COLUMNS: [(&str, Hints); 9] = [
    ("comments", Hints::COMMENTS),
    ("consent-or-promotion", Hints::CONSENT.union(Hints::PROMOTION)),
    ("menu-or-filter", Hints::MENU.union(Hints::FILTER)),
    ("rail-or-footer", Hints::SIDEBAR.union(Hints::FOOTER)),
    ("furniture", Hints::BOILERPLATE),
    ("related-or-advert", Hints::RELATED.union(Hints::ADVERT)),
    ("body", Hints::BODY),
    ("byline", Hints::AUTHOR.union(Hints::DATE)),
    ("caption", Hints::CAPTION),
];

/// The columns that every group of rows has.
const GROUP_COLUMNS: [&str; 11] = [
    "units",
    "page-share",
    "linked",
    "prose",
    "word-score",
    "path-score",
    "headings",
    "questions",
    "echo",
    "guess",
    "on-topic",
];

/// Counts and distances saturate, so that the end of a very long document resembles that of a
/// typical one. The training data has few long documents, and many of their references are
/// truncated.
fn clamp_row_count(count: f32) -> f32 {
    count.clamp(-48.0, 48.0)
}

fn clamp_word_count(count: f32) -> f32 {
    count.clamp(-800.0, 800.0)
}

/// Quantizes the position after `words_before` of `total_words`. Both sides saturate, so most of a
/// very long text maps to the middle.
fn quantize_progress(words_before: f32, total_words: f32) -> i8 {
    let [words_before, words_after] =
        [words_before, total_words - words_before].map(|count| count.min(2400.0));
    quantize_ratio(words_before, words_before + words_after)
}

impl PageFeatures<'_> {
    /// Computes the features of the rows in `range`.
    pub fn build_table(&self, range: Range<usize>) -> FeatureTable {
        let mut table = FeatureTable::new(range);
        self.add_block_columns(&mut table);
        self.add_element_columns(&mut table);
        self.add_ancestor_columns(&mut table);
        self.add_section_columns(&mut table);
        self.add_item_columns(&mut table);
        self.add_position_columns(&mut table);
        self.add_relative_columns(&mut table);
        self.add_neighbour_columns(&mut table);
        self.add_page_columns(&mut table);
        self.add_context_columns(&mut table);
        table
    }

    pub(super) fn page_aggregate(&self) -> &Aggregate {
        &self.containers.aggregates[ROOT as usize]
    }

    pub(super) fn container_node(&self, row: usize) -> &ContainerNode {
        &self.containers.nodes[self.groups.memberships[row].container as usize]
    }

    /// The fraction of repeated words in `aggregate` in excess of the page's. In a log or a
    /// statute, all text is repetitive.
    #[inline]
    fn quantize_repetition(&self, aggregate: &Aggregate) -> i8 {
        quantize_ratio(
            aggregate.repeated_words - aggregate.word_count * self.repeated_fraction,
            aggregate.word_count,
        )
    }

    fn add_block_columns(&self, table: &mut FeatureTable) {
        table.add_columns("block", text::COLUMN_NAMES, |row| self.text_columns[row]);
        table.add_columns(
            "block",
            ["words", "page-share", "linked", "word-score", "copies", "echo"],
            |row| {
                let aggregate = &self.containers.rows[row];
                [
                    quantize_log(aggregate.word_count),
                    quantize_sqrt_ratio(aggregate.word_count, self.page_aggregate().word_count),
                    quantize_ratio(aggregate.linked_words, aggregate.word_count),
                    quantize_logit(aggregate.word_score),
                    self.occurrence_levels[row],
                    self.quantize_repetition(aggregate),
                ]
            },
        );
    }

    fn add_element_columns(&self, table: &mut FeatureTable) {
        table.add_columns("element", ["is-p", "in-main", "depth"], |row| {
            let container = self.input.block(row).container();
            [
                quantize_flag(container.tag == Tag::P),
                quantize_flag(container.in_main),
                quantize_linear(self.container_node(row).depth),
            ]
        });
        table.add_columns("names", ["own", "inline", "path", "lowest", "highest"], |row| {
            let node = self.container_node(row);
            [
                node.name_score,
                self.containers.inline_scores[row],
                node.path_score / 1.5,
                node.min_name_score,
                node.max_name_score,
            ]
            .map(quantize_logit)
        });
        table.add_columns("hint", HINT_COLUMNS.map(|(name, _)| name), |row| {
            let inline = self
                .input
                .block_tree
                .store
                .attributes
                .hints(self.input.block(row).record().inline_class);
            let hints = self.container_node(row).hints | inline;
            HINT_COLUMNS.map(|(_, hint)| quantize_flag(hints.intersects(hint)))
        });
        table.add_columns("within", ["aside", "note"], |row| {
            let container = self.input.block(row).container();
            [container.region == Some(Landmark::Aside), container.note.is_some()].map(quantize_flag)
        });
        let names = std::array::from_fn(|bit| {
            ENCLOSING_TAGS.get(bit).map_or("aria-hidden", |tag| tag.name())
        });
        table.add_columns::<{ ENCLOSING_TAGS.len() + 1 }>("within", names, |row| {
            let enclosing_bits = self.container_node(row).enclosing_bits;
            std::array::from_fn(|bit| quantize_flag(enclosing_bits >> bit & 1 == 1))
        });
    }

    #[inline]
    fn quantize_group(&self, aggregate: &Aggregate) -> [i8; GROUP_COLUMNS.len()] {
        let inverse_row_count = 1.0 / (aggregate.row_count + 1e-6);
        [
            quantize_log(clamp_row_count(aggregate.row_count)),
            quantize_sqrt_ratio(aggregate.word_count, self.page_aggregate().word_count),
            quantize_ratio(aggregate.linked_words, aggregate.word_count),
            quantize_ratio(aggregate.sentence_words, aggregate.word_count),
            quantize_logit(aggregate.word_score * inverse_row_count * 1.5),
            quantize_logit(aggregate.path_score * inverse_row_count),
            quantize_ratio(aggregate.heading_count, aggregate.row_count),
            quantize_sqrt_ratio(aggregate.question_count, aggregate.row_count),
            self.quantize_repetition(aggregate),
            quantize_ratio(aggregate.estimated_content, self.page_aggregate().estimated_content),
            quantize_sqrt_ratio(aggregate.topic_overlap, aggregate.row_count),
        ]
    }

    /// Adds the [`GROUP_COLUMNS`] of each row's group. Consecutive rows usually share a group, so
    /// the last result is cached.
    fn add_group_columns<'s>(
        &'s self,
        table: &mut FeatureTable,
        name: &'static str,
        get_group: impl Fn(usize) -> &'s Aggregate,
    ) {
        let mut cached = (std::ptr::null(), [0; GROUP_COLUMNS.len()]);
        table.add_columns(name, GROUP_COLUMNS, |row| {
            let aggregate = get_group(row);
            if !std::ptr::eq(aggregate, cached.0) {
                cached = (aggregate, self.quantize_group(aggregate));
            }
            cached.1
        });
    }

    /// The number of containers that have the style of container `id`.
    #[inline]
    fn quantize_repeats(&self, id: usize) -> i8 {
        let style = self.containers.nodes[id].style;
        quantize_log(clamp_row_count(self.containers.style_counts[style as usize] as f32))
    }

    fn add_ancestor_columns(&self, table: &mut FeatureTable) {
        let (containers, groups) = (&self.containers, &self.groups);
        for (ancestor_index, name) in ["parent", "grandparent", "branch"].into_iter().enumerate() {
            let get_container =
                |row: usize| groups.memberships[row].ancestors[ancestor_index] as usize;
            self.add_group_columns(table, name, |row| &containers.aggregates[get_container(row)]);
            table.add_columns(name, ["name-score", "repeats", "prices"], |row| {
                let (id, aggregate) =
                    (get_container(row), &containers.aggregates[get_container(row)]);
                [
                    quantize_logit(containers.nodes[id].name_score),
                    self.quantize_repeats(id),
                    quantize_sqrt_ratio(aggregate.price_count, aggregate.row_count),
                ]
            });
        }
        self.add_group_columns(table, "style", |row| {
            &groups.style_aggregates[self.container_node(row).style as usize]
        });
    }

    fn add_section_columns(&self, table: &mut FeatureTable) {
        let groups = &self.groups;
        let get_section = |row: usize| &groups.sections[groups.memberships[row].section as usize];
        self.add_group_columns(table, "section", |row| &get_section(row).aggregate);
        table.add_columns("chapter", ["words", "page-share", "questions"], |row| {
            let aggregate = &groups.chapters[groups.memberships[row].chapter as usize];
            [
                quantize_log(clamp_word_count(aggregate.word_count)),
                quantize_sqrt_ratio(aggregate.word_count, self.page_aggregate().word_count),
                quantize_sqrt_ratio(aggregate.question_count, aggregate.row_count),
            ]
        });
        table.add_columns(
            "heading",
            ["word-score", "lowest-open-score", "level", "linked", "distance"],
            |row| {
                let section = get_section(row);
                let heading = &self.containers.rows[section.start];
                [
                    quantize_logit(heading.word_score),
                    quantize_logit(section.min_heading_score),
                    self.input.block(section.start).record().level as i8,
                    quantize_ratio(heading.linked_words, heading.word_count),
                    quantize_log(clamp_row_count((row - section.start) as f32)),
                ]
            },
        );
    }

    fn add_item_columns(&self, table: &mut FeatureTable) {
        let containers = &self.containers;
        table.add_columns(
            "item",
            ["repeats", "words", "linked", "list-share", "block-share"],
            |row| {
                let id = self.container_node(row).item as usize;
                if id == ROOT as usize {
                    return [0; 5];
                }
                let (aggregate, list) = (
                    &containers.aggregates[id],
                    &containers.aggregates[containers.nodes[id].parent as usize],
                );
                [
                    self.quantize_repeats(id),
                    quantize_log(aggregate.word_count),
                    quantize_ratio(aggregate.linked_words, aggregate.word_count),
                    quantize_sqrt_ratio(list.word_count, self.page_aggregate().word_count),
                    quantize_ratio(self.containers.rows[row].word_count, aggregate.word_count),
                ]
            },
        );
    }

    fn add_position_columns(&self, table: &mut FeatureTable) {
        let (containers, groups, page) = (&self.containers, &self.groups, self.page_aggregate());
        table.add_columns("position", ["units", "prose", "prose-after"], |row| {
            [
                quantize_ratio(row as f32, page.row_count),
                quantize_progress(groups.sentence_words_before[row], page.sentence_words),
                quantize_log(clamp_word_count(
                    page.sentence_words - groups.sentence_words_before[row + 1],
                )),
            ]
        });
        let get_ancestor = |row: usize, common_ancestors: &[u32]| {
            common_ancestors[groups.memberships[row].container as usize] as usize
        };
        let quantize_relation = |row: usize, ancestor: usize| {
            [
                quantize_linear(self.container_node(row).depth - containers.nodes[ancestor].depth),
                quantize_ratio(containers.aggregates[ancestor].word_count, page.word_count),
            ]
        };
        table.add_columns(
            "title",
            ["distance", "prose-between", "steps-down", "meeting-share"],
            |row| {
                let Some(title) = groups.title else { return [0; 4] };
                let [relative_depth, ancestor_fraction] =
                    quantize_relation(row, get_ancestor(row, &groups.title_ancestors));
                [
                    quantize_signed_log(clamp_row_count(row as f32 - title as f32)),
                    quantize_signed_log(clamp_word_count(
                        groups.sentence_words_before[row] - groups.sentence_words_before[title],
                    )),
                    relative_depth,
                    ancestor_fraction,
                ]
            },
        );
        let [first, last] = groups.body;
        let body_container = get_ancestor(first, &groups.body_ancestors);
        table.add_columns(
            "body",
            ["from-start", "from-end", "is-inside", "steps-down", "meeting-share"],
            |row| {
                let ancestor = get_ancestor(row, &groups.body_ancestors);
                let [relative_depth, ancestor_fraction] = quantize_relation(row, ancestor);
                [
                    quantize_signed_log(clamp_row_count(row as f32 - first as f32)),
                    quantize_signed_log(clamp_row_count(row as f32 - last as f32)),
                    quantize_flag(ancestor == body_container),
                    relative_depth,
                    ancestor_fraction,
                ]
            },
        );
    }

    /// Adds scores relative to the rest of the page, because a score that indicates boilerplate on
    /// one site can be the highest on another.
    fn add_relative_columns(&self, table: &mut FeatureTable) {
        let ([mean_path_score, mean_word_score], page) = (self.mean_scores, self.page_aggregate());
        let names =
            ["guess-before", "guess-after", "path-to-best", "path-to-mean", "words-to-mean"];
        table.add_columns("standing", names, |row| {
            let (aggregate, content_so_far) =
                (&self.containers.rows[row], self.groups.estimated_content_before[row + 1]);
            [
                quantize_progress(content_so_far, page.estimated_content),
                quantize_log(clamp_word_count(page.estimated_content - content_so_far)),
                quantize_linear((self.max_path_score - aggregate.path_score) * 6.0),
                quantize_logit((aggregate.path_score - mean_path_score) / 1.5),
                quantize_logit(aggregate.word_score - mean_word_score),
            ]
        });
    }

    fn add_neighbour_columns(&self, table: &mut FeatureTable) {
        for (name, offset) in [("previous", -1), ("next", 1)] {
            table.add_columns(
                name,
                ["words", "linked", "word-score", "kind", "same-style"],
                |row| {
                    let Some(neighbour) = row
                        .checked_add_signed(offset)
                        .filter(|neighbour| *neighbour < self.containers.rows.len())
                    else {
                        return [0; 5];
                    };
                    let aggregate = &self.containers.rows[neighbour];
                    [
                        quantize_log(aggregate.word_count),
                        quantize_ratio(aggregate.linked_words, aggregate.word_count),
                        quantize_logit(aggregate.word_score),
                        encode_kind(self.input.block(neighbour).kind()),
                        quantize_flag(
                            self.container_node(neighbour).style == self.container_node(row).style,
                        ),
                    ]
                },
            );
        }
    }

    /// Page-level values are coarsely quantized, so that the model cannot identify training pages
    /// by them.
    fn add_page_columns(&self, table: &mut FeatureTable) {
        let page = self.page_aggregate();
        let body =
            &self.groups.style_aggregates[self.container_node(self.groups.body[0]).style as usize];
        let values = [
            quantize_log(page.word_count.min(5000.0)),
            quantize_ratio(page.linked_words, page.word_count),
            quantize_ratio(page.sentence_words, page.word_count),
            quantize_ratio(body.word_count, page.word_count),
            quantize_ratio(self.known_token_sum, page.row_count),
        ];
        let values = values.map(|value| value / 4);
        table.add_constant_columns(
            "page",
            ["words", "linked", "prose", "body-share", "known-words"],
            values,
        );
        table.add_constant_columns("page", ["has-main"], [quantize_flag(self.has_main)]);
        let names: [_; PAGE_TYPE_COUNT] = std::array::from_fn(|index| PageType::ALL[index].name());
        let types = self
            .input
            .type_probabilities
            .unwrap_or(UNIFORM_PROBABILITIES)
            .map(|probability| quantize_linear(probability * 10.0));
        table.add_constant_columns("type", names, types);
    }
}
