//! Reads the visible dates of a page, and those in its microdata.

use std::ops::Range;

use jiff::civil::Date;

use super::date_parser::{self, DateMatch, DateOrder};
use super::keywords::{self, Role, lookup_label};
use super::layout::{PageLayout, Zone, is_long_block, is_short_block};
use super::nodes::{MAX_LINE_BYTES, belongs_to_other_item, read_element_text};
use super::timestamp::{DeclaredTime, are_adjacent};
use crate::document::text::ends_sentence;
use crate::document::{BlockKind, Hints, Landmark, Tag};
use crate::html::attr::Attr;
use crate::html::block_builder::MetadataNode;

/// The maximum number of elements with date markup that are read.
const MAX_MARKED_NODES: usize = 24;
/// The maximum end offset of a date in a long block.
const MAX_PREFIX_BYTES: usize = 56;
/// The maximum distance of a footer's date from the end of the page.
const MAX_FOOTER_BLOCKS: usize = 24;
/// The attributes that hold a machine-readable date.
const DATE_ATTRS: [Attr; 3] = [Attr::Datetime, Attr::Content, Attr::Title];

/// The publication and modification dates from one source.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Dates {
    pub published: Option<Date>,
    pub modified: Option<Date>,
}

impl Dates {
    pub fn or(self, other: Self) -> Self {
        Self {
            published: self.published.or(other.published),
            modified: self.modified.or(other.modified),
        }
    }

    /// Stores `date` in the field that `label` selects, unless that field is set.
    fn record_date(&mut self, label: Option<Role>, date: Option<Date>) {
        match label {
            Some(Role::Unrelated) => {}
            Some(Role::Updated) => self.modified = self.modified.or(date),
            _ => self.published = self.published.or(date),
        }
    }
}

/// Reads the dates of `page`.
pub(super) struct DatelineReader<'p> {
    pub page: &'p PageLayout<'p>,
    pub order: DateOrder,
    /// The declared dates of publication and modification.
    pub declared: [Option<Date>; 2],
}

impl DatelineReader<'_> {
    /// Returns the reading of an ambiguous date that agrees with a declared one, or else with `order`.
    fn resolve_date(&self, date_match: &DateMatch) -> Option<Date> {
        let is_declared =
            |date: &Date| self.declared.into_iter().flatten().any(|it| are_adjacent(it, *date));
        date_match.readings.into_iter().flatten().find(is_declared).or(date_match.date)
    }

    pub fn read_microdata_dates(&self) -> Dates {
        let (page, mut dates) = (self.page, Dates::default());
        let labelled = page
            .metadata_nodes
            .iter()
            .filter_map(|metadata_node| Some((metadata_node, read_itemprop_label(metadata_node)?)));
        for (metadata_node, label) in labelled.take(MAX_MARKED_NODES) {
            let index = page.find_block_index(metadata_node);
            let is_relevant = metadata_node.node.tag() == Some(Tag::Meta) && index <= page.headline
                || page.classify_block(index) != Zone::Unrelated;
            if is_relevant && !belongs_to_other_item(metadata_node.node) {
                dates.record_date(Some(label), self.read_node_date(metadata_node));
            }
        }
        dates
    }

    /// Reads the dates in the head zone. If a publication date is declared, only blocks adjacent to
    /// the headline count.
    pub fn read_head_dates(&self) -> Dates {
        let (page, is_declared) = (self.page, self.declared[0].is_some());
        let nodes = page.find_nodes(Zone::Head, has_date_markup, MAX_MARKED_NODES);
        let lines = page
            .head
            .iter()
            .take_while(|index| !is_declared || page.is_adjacent_to_headline(**index));
        let mut dated = lines.filter_map(|&index| {
            let block_nodes = nodes
                .iter()
                .filter(|(block_index, _)| *block_index == index)
                .map(|(_, metadata_node)| *metadata_node);
            let dates = self.read_block_dates(index, block_nodes);
            (dates != Dates::default() && page.classify_block(index) == Zone::Head)
                .then_some((index, dates))
        });
        let Some((index, mut dates)) = dated.next() else { return Dates::default() };
        if page.is_adjacent_to_headline(index) {
            // "Published" and "Updated" are often in neighbouring blocks.
            let neighbour = dated.next().filter(|(other, _)| other.abs_diff(index) <= 4);
            dates = dates.or(neighbour.unwrap_or_default().1);
        } else if is_list(dates, dated.map(|(_, dates)| dates)) {
            return Dates::default();
        }
        dates
    }

    /// Reads the dates below the head zone, which need date markup or a label.
    pub fn read_body_dates(&self) -> Dates {
        let page = self.page;
        let nodes = page.find_nodes(Zone::Body, has_date_markup, MAX_MARKED_NODES).into_iter();
        let nodes = nodes.filter(|(index, _)| page.classify_block(*index) == Zone::Body);
        let mut dated = nodes
            .map(|(index, metadata_node)| self.read_block_dates(index, [metadata_node].into_iter()))
            .filter(|dates| *dates != Dates::default());
        if let Some(dates) = dated.next() {
            return if is_list(dates, dated) { Dates::default() } else { dates };
        }
        let mut dates = Dates::default();
        for index in page.iter_body_lines(date_parser::may_contain_date) {
            let text = page.blocks[index].text();
            for date_match in date_parser::find_dates(text, self.order) {
                let label = self.find_label(index, date_match.range.start);
                if label.is_some() && page.classify_block(index) == Zone::Body {
                    dates.record_date(label, self.resolve_date(&date_match));
                }
            }
        }
        dates
    }

    /// Reads the date that a wiki or manual labels as an update in the page's footer.
    pub fn read_footer_date(&self) -> Option<Date> {
        let blocks = self.page.blocks.iter().enumerate().rev().take(MAX_FOOTER_BLOCKS);
        let mut lines = blocks.filter(|(_, it)| {
            it.region() == Some(Landmark::Footer) && it.linked_words() < it.words()
        });
        lines.find_map(|(index, block)| {
            let date_match = date_parser::find_dates(block.text(), self.order).next()?;
            date_match
                .date
                .filter(|_| self.find_label(index, date_match.range.start) == Some(Role::Updated))
        })
    }

    /// Reads the dates of block `index`: those of `nodes` first, then those in its text.
    fn read_block_dates<'c>(
        &self,
        index: usize,
        nodes: impl Iterator<Item = &'c MetadataNode<'c>>,
    ) -> Dates {
        let (block, mut dates) = (&self.page.blocks[index], Dates::default());
        let text = block.text();
        if matches!(block.kind(), BlockKind::Caption | BlockKind::Code) {
            return dates;
        }
        for metadata_node in nodes {
            let is_declared = DATE_ATTRS.into_iter().any(|attr| metadata_node.node.has(attr));
            let mut parents =
                std::iter::successors(metadata_node.node.parent(), |node| node.parent()).take(2);
            let is_in_heading = parents.any(|node| matches!(node.tag(), Some(Tag::H1 | Tag::H2)));
            // A `time` element in a long block dates an event, not the page.
            let is_standalone = !is_long_block(block) || metadata_node.node.first_child().is_none();
            if is_standalone && (is_declared || is_in_heading) {
                if belongs_to_other_item(metadata_node.node) {
                    return Dates::default();
                }
                let offset =
                    metadata_node.offset.saturating_sub(block.record().text.start) as usize;
                dates.record_date(
                    read_node_label(metadata_node).or_else(|| self.find_label(index, offset)),
                    self.read_node_date(metadata_node),
                );
            }
        }
        if !date_parser::may_contain_date(text) {
            return dates;
        }
        let is_sentence = is_long_block(block) || block.words() > 8 && ends_sentence(text);
        let search_length = if is_long_block(block) {
            MAX_PREFIX_BYTES
        } else if is_short_block(block) {
            text.len()
        } else {
            MAX_LINE_BYTES
        };
        let search_length = (0..=search_length.min(text.len()))
            .rfind(|offset| text.is_char_boundary(*offset))
            .unwrap_or(0);
        let search_length = if index == self.page.headline { 0 } else { search_length };

        for date_match in date_parser::find_dates(&text[..search_length], self.order) {
            let label = self.find_label(index, date_match.range.start);
            if !is_sentence
                || label.is_some() && !is_long_block(block)
                || is_dateline_prefix(text, &date_match.range)
            {
                let date = self.resolve_date(&date_match);
                // Of several unlabelled dates, the declared one is that of the publication.
                if label.is_none() && date.is_some() && date == self.declared[0] {
                    dates.published = date;
                }
                dates.record_date(label, date);
            }
        }
        dates
    }

    /// Finds the label of the date at `offset` in block `index`, which may be in the preceding block.
    fn find_label(&self, index: usize, offset: usize) -> Option<Role> {
        let blocks = self.page.blocks;
        if let Some(label) =
            blocks[index].text().get(offset..).and_then(keywords::find_postfix_label)
        {
            return Some(label);
        }
        let above = index.checked_sub(1).map(|above| blocks[above].text());
        let above =
            above.filter(|above| offset == 0 && above.len() < 72 && above.chars().count() < 24);
        let before = above.or(blocks[index].text().get(..offset));
        parse_label(before.filter(|before| before.len() <= 2 * MAX_LINE_BYTES)?)
    }

    fn read_node_date(&self, metadata_node: &MetadataNode<'_>) -> Option<Date> {
        let read =
            |attr| Some(DeclaredTime::parse(&metadata_node.node.attr(attr)?, self.order)?.date);
        let declared = DATE_ATTRS.into_iter().find_map(read);
        let text = read_element_text(metadata_node.node);
        let visible = date_parser::find_dates(&text, self.order).next().and_then(|it| {
            it.readings
                .into_iter()
                .flatten()
                .find(|date| Some(*date) == declared)
                .or_else(|| self.resolve_date(&it))
        });
        // The text has the date in the author's time zone.
        visible
            .filter(|visible| declared.is_none_or(|declared| are_adjacent(*visible, declared)))
            .or(declared)
    }
}

/// Whether the dates belong to list entries, which descend. The dates of a thread ascend.
fn is_list(first: Dates, others: impl Iterator<Item = Dates>) -> bool {
    let is_earlier = |other: &Dates| match first.published {
        Some(first) => other.published.is_some_and(|other| other < first),
        None => other.modified.is_some_and(|other| Some(other) != first.modified),
    };
    others.take(4).filter(is_earlier).count() >= 2
}

/// Whether `date` is a paragraph's dateline, as in `Berlin, 3 May 2024 – The …`.
fn is_dateline_prefix(text: &str, date: &Range<usize>) -> bool {
    let after = text[date.end..].trim_start_matches([' ', '\u{A0}', ')']);
    after.starts_with(['|', '–', '—', '\n'])
        || after.starts_with("- ")
        || after.starts_with("/PR")
        || date.start == 0 && after.starts_with(". ")
}

fn has_date_markup(metadata_node: &MetadataNode<'_>) -> bool {
    metadata_node.hints.intersects(Hints::DATE)
        || metadata_node.node.tag() == Some(Tag::Time)
        || metadata_node.node.has(Attr::Datetime)
}

fn read_itemprop_label(metadata_node: &MetadataNode<'_>) -> Option<Role> {
    let names = metadata_node.node.attr_inlined(Attr::Itemprop)?;
    names.as_bytes().split(|byte| *byte == b' ').find_map(|name| match name {
        b"datePublished" | b"dateCreated" => Some(Role::Published),
        b"dateModified" => Some(Role::Updated),
        _ => None,
    })
}

/// Reads the date label from an element's attributes or leading text.
fn read_node_label(metadata_node: &MetadataNode<'_>) -> Option<Role> {
    let is_modified =
        metadata_node.node.attr(Attr::Class).is_some_and(|class| class.contains("modified"));
    let first_words = metadata_node.node.first_child().map_or("", |child| child.text());
    let first_words = first_words.split(|c: char| c.is_ascii_digit()).next();
    read_itemprop_label(metadata_node)
        .filter(|label| *label == Role::Updated)
        .or(is_modified.then_some(Role::Updated))
        .or_else(|| parse_label(first_words?))
}

/// Parses the date label from the text `before` a date.
fn parse_label(before: &str) -> Option<Role> {
    let is_relevant = |word: &&str| {
        !word.ends_with(['|', '•', '·']) && !word.ends_with(|c: char| c.is_ascii_digit())
    };
    let mut roles = keywords::split_words(before)
        .rev()
        .take_while(is_relevant)
        .take(6)
        .map(|word| word.rsplit(['|', '•', '·']).next().unwrap_or(word))
        .filter_map(lookup_label);
    roles.find(|role| {
        matches!(
            role,
            Role::Published | Role::Written | Role::Author | Role::Updated | Role::Unrelated
        )
    })
}
