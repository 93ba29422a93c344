//! Finds formulas in the text of a page that MathJax or KaTeX would typeset in the browser.

use std::ops::Range;

use super::tex::{self, DELIMITERS};
use crate::document::text::count_words;
use crate::document::{BlockKind, Extent, Record, SpanKind, SpanRecord, Store};
use crate::html::attr::Attr;
use crate::html::block_builder::{BuildOutput, MetadataNode};

/// The search for a closing delimiter ends here.
const MAX_FORMULA_BYTES: usize = 8192;
/// The search in a block ends after this many opening delimiters that start no formula.
const MAX_STRAY_DELIMITERS: usize = 32;

struct Formula {
    /// The range in the block's text, including the delimiters.
    range: Range<usize>,
    delimiter_length: usize,
    is_display: bool,
}

impl BuildOutput<'_> {
    /// Converts delimited TeX in the blocks' text to math spans, if the page loads a renderer.
    pub(in crate::html) fn convert_delimited_formulas(&mut self) {
        let store = &mut self.store;
        if !may_contain_formula(&store.text) {
            return;
        }
        let Some(has_dollar_delimiter) = find_renderer(&self.metadata_nodes) else { return };
        for record in std::mem::take(&mut store.records) {
            let formulas = find_formulas(store, &record, has_dollar_delimiter);
            if formulas.is_empty() {
                store.records.push(record);
            } else {
                rewrite_block(store, record, &formulas);
            }
        }
    }
}

/// Whether `text` has a backslash, or a dollar sign that does not start a price.
fn may_contain_formula(text: &str) -> bool {
    let bytes = text.as_bytes();
    memchr::memchr2_iter(b'\\', b'$', bytes).any(|offset| {
        bytes[offset] == b'\\'
            || bytes.get(offset + 1).is_some_and(|it| it.is_ascii_alphabetic() || *it == b'$')
    })
}

/// Returns whether the page configures `$` as a delimiter, or `None` if it loads no renderer.
fn find_renderer(metadata_nodes: &[MetadataNode<'_>]) -> Option<bool> {
    let scripts = || metadata_nodes.iter().map(|it| it.node).filter(|it| it.name() == "script");
    let is_renderer_url =
        |url: &str| ["mathjax", "MathJax", "auto-render"].iter().any(|it| url.contains(it));
    let has_renderer_url =
        scripts().any(|it| it.attr(Attr::Src).is_some_and(|url| is_renderer_url(&url)));
    // Configurations are short, unlike the bundles and data that make up most script text.
    let sources = scripts().filter_map(|it| it.script_source()).filter(|it| it.len() <= 8192);
    let is_configuration = |it: &&str| it.contains("MathJax") || it.contains("renderMathInElement");
    let mut configurations = sources.filter(is_configuration).peekable();
    (has_renderer_url || configurations.peek().is_some())
        .then(|| configurations.any(|it| it.contains("'$'") || it.contains("\"$\"")))
}

fn find_formulas(store: &Store, record: &Record, has_dollar_delimiter: bool) -> Vec<Formula> {
    let (text, mut formulas) = (&store.text[record.text.range()], Vec::new());
    if record.kind == BlockKind::Code {
        return formulas;
    }
    // A formula is inside one text run: it neither crosses a span nor is inside code or math.
    let mut is_barrier = vec![false; text.len() + 1];
    for span in &store.spans[record.spans.range()] {
        let Range { start, end } = span.text.range();
        (is_barrier[start], is_barrier[end]) = (true, true);
        if matches!(span.mark, SpanKind::Code | SpanKind::Math) {
            is_barrier[start..end].fill(true);
        }
    }
    let (mut offset, mut stray_count) = (0, 0);
    while let Some(index) =
        text[offset..].find(['\\', '$']).filter(|_| stray_count < MAX_STRAY_DELIMITERS)
    {
        let start = offset + index;
        offset = start + if text[start..].starts_with("\\$") { 2 } else { 1 };
        let mut delimiters =
            DELIMITERS.into_iter().filter(|it| has_dollar_delimiter || it.0 != "$");
        let Some((open, close, is_display)) = delimiters.find(|it| text[start..].starts_with(it.0))
        else {
            continue;
        };
        let rest = &text[start + open.len()..];
        let window = (0..=rest.len().min(MAX_FORMULA_BYTES)).rev().find_map(|end| rest.get(..end));
        let Some(length) = tex::find_closing_delimiter(window.unwrap_or_default(), close) else {
            stray_count += 1;
            continue;
        };
        let (source, end) = (&rest[..length], start + length + 2 * open.len());
        // As in `$5 or $6`.
        let is_price = open == "$" && text[end..].starts_with(|c: char| c.is_ascii_digit());
        let spans_cells = record.kind == BlockKind::Table && source.contains(['\t', '\n']);
        if source.trim().is_empty()
            || is_price
            || spans_cells
            || is_barrier[start + 1..end].contains(&true)
        {
            stray_count += 1;
        } else {
            formulas.push(Formula { range: start..end, delimiter_length: open.len(), is_display });
            offset = end;
        }
    }
    formulas
}

/// Replaces `record` by blocks in which `formulas` are math spans. A display formula becomes a block
/// of its own. The new text is no longer than the old, and overwrites it so that other offsets into
/// the store remain valid.
fn rewrite_block(store: &mut Store, record: Record, formulas: &[Formula]) {
    let source = store.text[record.text.range()].to_owned();
    let can_split = !matches!(record.kind, BlockKind::Table | BlockKind::Heading);
    let (mut text, mut offset) = (String::new(), 0);
    // For each formula, its end in `source` and the number of bytes removed up to there.
    let (mut shifts, mut math_spans, mut boundaries) = (vec![(0, 0)], Vec::new(), vec![0]);
    for Formula { range, delimiter_length, is_display } in formulas {
        text.push_str(&source[offset..range.start]);
        let tex = tex::normalize_source(
            &source[range.start + delimiter_length..range.end - delimiter_length],
        );
        let separator = if *is_display && can_split { "\n" } else { "" };
        let start = text.len() + separator.len();
        text.extend([separator, &tex, separator]);
        if !separator.is_empty() {
            boundaries.extend([start, text.len()]);
        }
        let (text_range, empty) = (Extent::new(start, start + tex.len()), Extent::default());
        let kinds = is_display.then_some(SpanKind::Display).into_iter().chain([SpanKind::Math]);
        math_spans.extend(kinds.map(|mark| SpanRecord {
            mark,
            text: text_range,
            url: empty,
            alt: empty,
        }));
        offset = range.end;
        shifts.push((offset, offset - text.len()));
    }
    text.push_str(&source[offset..]);
    boundaries.push(text.len());

    let map_offset =
        |offset: usize| offset - shifts[shifts.partition_point(|it| it.0 <= offset) - 1].1;
    let mut spans = store.spans[record.spans.range()].to_vec();
    for span in &mut spans {
        span.text =
            Extent::new(map_offset(span.text.range().start), map_offset(span.text.range().end));
    }
    spans.append(&mut math_spans);
    spans.sort_by_key(|span| span.text.start);
    let padded_text = text.clone() + &"\n".repeat(source.len() - text.len());
    store.text.replace_range(record.text.range(), &padded_text);
    add_parts(store, record, &text, &boundaries, &spans);
}

/// Adds a block like `record` for each part of `text` between two `boundaries`. `spans` are relative
/// to `text`, and sorted by their start.
fn add_parts(
    store: &mut Store,
    record: Record,
    text: &str,
    boundaries: &[usize],
    spans: &[SpanRecord],
) {
    let (mut spans, mut open_spans) = (spans.iter().peekable(), Vec::new());
    for (index, pair) in boundaries.windows(2).enumerate() {
        let (part, is_last) = (&text[pair[0]..pair[1]], index + 2 == boundaries.len());
        // Tabs delimit empty table cells.
        let trims = |c: char| c.is_whitespace() && record.kind != BlockKind::Table;
        let start = pair[1] - part.trim_start_matches(trims).len();
        let end = start + part.trim_matches(trims).len();
        open_spans.extend(std::iter::from_fn(|| {
            spans.next_if(|it| is_last || it.text.range().start < pair[1])
        }));
        let first_span = store.spans.len();
        for &&span in &open_spans {
            let clip = |offset: u32| (offset as usize).clamp(start, end) - start;
            let clipped = Extent::new(clip(span.text.start), clip(span.text.end));
            if span.mark.is_object() || !clipped.range().is_empty() {
                store.spans.push(SpanRecord { text: clipped, ..span });
            }
        }
        open_spans.retain(|span: &&SpanRecord| span.text.range().end > pair[1]);
        if start == end && first_span == store.spans.len() {
            continue;
        }
        let (text_offset, words) = (record.text.range().start, count_words(&text[start..end]));
        store.records.push(Record {
            kind: if start == end { BlockKind::Image } else { record.kind },
            text: Extent::new(text_offset + start, text_offset + end),
            spans: Extent::new(first_span, store.spans.len()),
            words,
            linked_words: record.linked_words.min(words),
            ..record
        });
    }
}
