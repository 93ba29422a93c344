//! Reads the fields of an item from the blocks of its card, or from the cells of its row.

use std::ops::Range;

use super::Item;
use super::cards::{Card, iterate_spans};
use crate::document::text::count_words;
use crate::document::{AttributeKind, Hints, SpanKind, SpanRecord, Tag};
use crate::html::parse_visible_date;
use crate::structured::product::price::find_price;
use crate::{Block, BlockKind, Document};

/// A longer text is prose, in which an amount or a date is not the item's own.
const MAX_LABEL_WORDS: u32 = 14;
const MAX_LABEL_BYTES: usize = 200;

/// A shorter text is a label, not a summary.
const MIN_SUMMARY_WORDS: u32 = 6;

/// A block, or a cell of a table.
#[derive(Clone)]
struct Part<'a> {
    block: &'a Block,
    range: Range<usize>,
    /// The spans that start in it.
    spans: &'a [SpanRecord],
}

impl<'a> Part<'a> {
    fn from_block(block: &'a Block) -> Self {
        Self { block, range: 0..block.text().len(), spans: block.span_records() }
    }

    fn text(&self) -> &'a str {
        &self.block.text()[self.range.clone()]
    }

    fn iterate_spans(&self, kind: SpanKind) -> impl Iterator<Item = &'a SpanRecord> + use<'a> {
        self.spans.iter().filter(move |span| span.mark == kind)
    }

    fn find_url(&self, kind: SpanKind) -> Option<String> {
        let store = &self.block.store;
        let mut spans = self
            .iterate_spans(kind)
            .filter(|span| !store.strings[span.url.range()].starts_with('#'));
        spans.find_map(|span| store.resolve_span_url(span))
    }

    /// The first price that is not struck, a former price or a saving.
    fn find_price(&self) -> Option<String> {
        let attributes = &self.block.store.attributes;
        let classes = [
            self.block.container().attribute(AttributeKind::Class),
            self.block.record().inline_class,
        ];
        let has_former_name = classes.iter().any(|class| {
            let mut words = attributes.text(*class).split(|c: char| !c.is_ascii_alphabetic());
            words.any(|word| ["old", "was", "compare", "rrp", "msrp", "original"].contains(&word))
        });
        let (mut offset, mut prices) = (0, Vec::new());
        while let Some(price) = find_price(&self.text()[offset..]) {
            let (label, rest) = (
                &self.text()[offset..][..price.range.start],
                &self.text()[offset + price.range.end..],
            );
            let start = self.range.start + offset + price.range.start;
            offset += price.range.end;
            let is_struck = self
                .iterate_spans(SpanKind::Deleted)
                .any(|span| span.text.range().contains(&start));
            let is_excluded = is_struck
                || ends_with_exclusion(label)
                || rest.trim_start().to_lowercase().starts_with("off");
            prices.push((!is_excluded).then_some(price.amount));
        }
        // The inline class is that of the first price.
        prices.into_iter().skip(usize::from(has_former_name)).flatten().next()
    }
}

/// Whether `label` introduces an amount that is not the current price.
fn ends_with_exclusion(label: &str) -> bool {
    let label = label.trim_end_matches([' ', ':']).to_lowercase();
    let last_word = label.rsplit(' ').next().unwrap_or("");
    ["was", "save", "rrp", "msrp", "uvp", "statt", "over", "shipping", "delivery"]
        .contains(&last_word)
        || ["list price", "original price", "original price was"]
            .iter()
            .any(|words| label.ends_with(words))
}

/// Reads `card`. Only blocks that satisfy `is_eligible` are used.
pub(super) fn read_card(
    document: &Document,
    card: &Card,
    is_eligible: impl Fn(usize) -> bool,
) -> Item {
    let blocks: Vec<usize> = card.blocks.clone().filter(|&index| is_eligible(index)).collect();
    let title_block = &document.blocks()[card.title_block];
    let title = Part { range: card.title.clone(), ..Part::from_block(title_block) };
    let rest = title_block.text()[card.title.end..]
        .trim_start_matches([' ', '\n', ':', '-', '–', '—', ',']);
    let parts: Vec<Part<'_>> = (blocks.iter())
        .map(|&index| match Part::from_block(&document.blocks()[index]) {
            part if index == card.title_block => {
                Part { range: part.range.end - rest.len()..part.range.end, ..part }
            }
            part => part,
        })
        .collect();
    // A card may link only from its image or its button.
    let find_other_url = || {
        let is_control = |part: &&Part<'_>| {
            part.block.linked_words() == part.block.words()
                && part.iterate_spans(SpanKind::Link).count() == 1
                && !part.block.container().hints.intersects(Hints::AUTHOR)
        };
        let image = parts.iter().filter(|part| part.block.kind() == BlockKind::Image);
        image.chain(parts.iter().filter(is_control)).find_map(|part| part.find_url(SpanKind::Link))
    };
    let is_linked = iterate_spans(title_block, SpanKind::Link)
        .any(|link| link.text.range().start < card.title.end);
    let url = is_linked.then(|| title.find_url(SpanKind::Link)).flatten().or_else(find_other_url);
    Item { url, blocks, ..read_parts(document, title.text(), &parts) }
}

/// Reads the rows of the table at `index`. The title column is the one with the most linked text, or
/// without links the first that has words.
pub(super) fn read_rows(document: &Document, index: usize) -> Vec<Item> {
    let block = &document.blocks()[index];
    let (mut start, mut spans) = (0, block.span_records());
    let mut read_cell = |text: &str| {
        let range = start..start + text.len();
        start = range.end + 1;
        let own;
        (own, spans) = spans
            .split_at(spans.iter().take_while(|span| (span.text.start as usize) < start).count());
        Part { block, range, spans: own }
    };
    let rows: Vec<Vec<Part<'_>>> =
        block.text().split('\n').map(|row| row.split('\t').map(&mut read_cell).collect()).collect();
    let rows = &rows[usize::from(block.has_header())..];
    // For each column, its linked bytes and its number of cells with words.
    let mut columns = vec![(0, 0); rows.iter().map(Vec::len).max().unwrap_or(0)];
    for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
        if cell.text().chars().filter(|c| c.is_alphabetic()).count() > 2 {
            columns[column].0 +=
                cell.iterate_spans(SpanKind::Link).next().map_or(0, |link| link.text.range().len());
            columns[column].1 += 1;
        }
    }
    let candidates =
        columns.iter().enumerate().filter(|(_, counts)| counts.1 * 3 >= rows.len() * 2);
    let Some((column, _)) = candidates.rev().max_by_key(|(_, counts)| counts.0) else {
        return Vec::new();
    };
    let read_row = |row: &Vec<Part<'_>>| {
        let cell = row.get(column).filter(|cell| !cell.text().is_empty())?;
        let link = cell.iterate_spans(SpanKind::Link).find(|link| !link.text.range().is_empty());
        let title = link.map_or(cell.text(), |link| &block.text()[link.text.range()]);
        let mut others = row.clone();
        others[column].range.start = cell.range.end;
        let url = cell.find_url(SpanKind::Link);
        Some(Item { url, blocks: vec![index], ..read_parts(document, title, &others) })
    };
    rows.iter().filter_map(read_row).collect()
}

fn read_parts(document: &Document, title: &str, parts: &[Part<'_>]) -> Item {
    let labels = || {
        parts.iter().filter(|part| {
            part.text().len() <= MAX_LABEL_BYTES && count_words(part.text()) <= MAX_LABEL_WORDS
        })
    };
    let is_summary = |part: &&Part<'_>| {
        let (block, word_count) = (part.block, count_words(part.text()));
        let is_label = || {
            word_count <= MAX_LABEL_WORDS
                && (find_price(part.text()).is_some()
                    || parse_visible_date(part.text(), document).is_some())
        };
        let is_byline =
            part.text().split(' ').filter(|word| ["-", "|", "·", "•"].contains(word)).count() > 1;
        word_count >= MIN_SUMMARY_WORDS
            && !is_byline
            && (word_count > count_words(title) + MIN_SUMMARY_WORDS || !part.text().contains(title))
            && part.iterate_spans(SpanKind::Link).count() <= 1 + word_count as usize / 8
            && block.container().tag != Tag::Button
            && !block.container().hints.intersects(Hints::AUTHOR | Hints::DATE | Hints::BOILERPLATE)
            && !is_label()
    };
    let is_avatar = |part: &&Part<'_>| part.block.container().hints.intersects(Hints::AUTHOR);
    Item {
        title: title.to_owned(),
        image: parts
            .iter()
            .filter(|part| !is_avatar(part))
            .find_map(|part| part.find_url(SpanKind::Image)),
        price: labels().find_map(Part::find_price),
        date: labels().find_map(|part| Some(parse_visible_date(part.text(), document)?.0)),
        summary: parts.iter().find(is_summary).map(|part| part.text().to_owned()),
        ..Item::default()
    }
}
