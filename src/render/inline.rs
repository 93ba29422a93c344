//! Converts a block's text and spans to an event stream for the Markdown and HTML renderers.

use std::ops::Range;

use super::RenderOptions;
use super::footnotes::Footnotes;
use crate::document::{Block, BlockKind, SpanKind, SpanRecord};

pub(super) enum Event<'t, 'a> {
    Text(&'t str),
    /// Inline code or a formula. Nested markup is ignored.
    Literal(SpanKind, &'a str),
    /// A line break in a table cell.
    LineBreak,
    /// The index of a footnote, and the text of the reference to it.
    FootnoteReference(usize, &'a str),
    /// An image or embed, with its URL and `alt` text.
    Object(SpanKind, &'a str, &'a str),
    /// The start of a span, with its URL if it is a link.
    Start(SpanKind, &'a str),
    /// The end of a span, with its URL and the text that follows it.
    End(SpanKind, &'a str, &'a str),
}

/// A range of a block's text with its spans: the whole block, an excerpt, or one table cell.
#[derive(Clone)]
pub(crate) struct Segment<'a> {
    block: &'a Block,
    pub(super) range: Range<usize>,
    pub(super) spans: &'a [SpanRecord],
    pub(super) footnotes: &'a Footnotes<'a>,
    /// Whether an object without a URL is rendered as its `alt` text.
    is_excerpt: bool,
    pub(super) table: TableContext<'a>,
}

/// What precedes an excerpt of a table.
#[derive(Clone, Copy, Default)]
pub(crate) struct TableContext<'a> {
    /// The header row, if the excerpt starts after it.
    pub header: Option<&'a Segment<'a>>,
    /// The column index of the excerpt's first cell.
    pub first_column: usize,
}

impl<'a> Segment<'a> {
    pub fn from_block(block: &'a Block, footnotes: &'a Footnotes<'a>) -> Self {
        let whole = Self::from_range(block, 0..block.text().len(), block.span_records(), footnotes);
        Self { is_excerpt: false, ..whole }
    }

    /// An excerpt of `block`. All `spans` must lie within `range`.
    pub fn from_range(
        block: &'a Block,
        range: Range<usize>,
        spans: &'a [SpanRecord],
        footnotes: &'a Footnotes<'a>,
    ) -> Self {
        Self { block, range, spans, footnotes, is_excerpt: true, table: TableContext::default() }
    }

    pub fn with_table_context(self, table: TableContext<'a>) -> Self {
        Self { table, ..self }
    }

    /// Omits the first `length` bytes of the block's text.
    pub fn skip_prefix(self, length: usize) -> Self {
        Self { range: length.clamp(self.range.start, self.range.end)..self.range.end, ..self }
    }

    pub fn block(&self) -> &'a Block {
        self.block
    }

    pub fn text(&self) -> &'a str {
        &self.block.text()[self.range.clone()]
    }

    /// Whether two dollar signs in the segment could delimit a formula: the second is not preceded
    /// by a space, or may not be once markup is written.
    pub fn has_dollar_pair(&self) -> bool {
        let text = self.block.text().as_bytes();
        if self.is_excerpt && self.spans.iter().any(|span| self.is_replaced_by_alt(span)) {
            return true;
        }
        if memchr::memchr(b'$', &text[self.range.clone()]).is_none() {
            return false;
        }
        let offsets = memchr::memchr_iter(b'$', &text[self.range.clone()])
            .map(|offset| offset + self.range.start);
        let is_at_span_start = |offset: usize| {
            self.spans.binary_search_by_key(&offset, |span| span.text.start as usize).is_ok()
        };
        let has_line_break = self.spans.iter().any(|span| span.mark == SpanKind::LineBreak);
        offsets
            .skip(1)
            .any(|offset| text[offset - 1] != b' ' || has_line_break || is_at_span_start(offset))
            || self.spans.iter().any(|span| span.mark == SpanKind::Math)
    }

    fn is_replaced_by_alt(&self, span: &SpanRecord) -> bool {
        self.is_excerpt && span.mark.is_object() && span.url.range().is_empty()
    }

    /// Calls `visit` with the index of the footnote of each reference.
    pub fn for_each_citation(&self, mut visit: impl FnMut(usize)) {
        if self.block.kind() == BlockKind::Code {
            return;
        }
        self.for_each_event(&RenderOptions::default().links(false).images(false), |event| {
            if let Event::FootnoteReference(index, _) = event {
                visit(index);
            }
        });
    }

    /// Calls `visit` with the index and the cells of each row of this table.
    pub fn for_each_row(&self, mut visit: impl FnMut(usize, &[Self])) {
        let (mut start, mut rest) = (self.range.start, self.spans);
        let mut next_cell = |text: &str| {
            let range = start..start + text.len();
            let count =
                rest.iter().take_while(|span| span.text.start as usize <= range.end).count();
            let spans;
            (spans, rest) = rest.split_at(count);
            start = range.end + 1;
            Self { range, spans, ..*self }
        };
        let mut cells = Vec::new();
        for (row_index, row) in self.text().split('\n').enumerate() {
            cells.clear();
            cells.extend(row.split('\t').map(&mut next_cell));
            visit(row_index, &cells);
        }
    }

    /// Whether the segment consists of exactly one formula.
    pub fn is_formula(&self) -> bool {
        matches!(self.spans, [span] if span.mark == SpanKind::Math && span.text.range() == self.range)
    }

    pub(super) fn for_each_event(
        &self,
        options: &RenderOptions,
        mut emit: impl FnMut(Event<'a, '_>),
    ) {
        let (store, text) = (&*self.block.store, &self.block.text()[..self.range.end]);
        let mut offset = self.range.start;
        let mut open_spans: Vec<(SpanKind, usize, String)> = Vec::new();
        let resolve_reference = |span| {
            let reference = self.footnotes.resolve_reference(self.block, span);
            reference.filter(|(_, range)| range.end <= text.len())
        };
        let is_rendered = |span: &&'a SpanRecord| {
            options.includes_span(span.mark) || resolve_reference(span).is_some()
        };
        let mut spans = self.spans.iter().filter(is_rendered).peekable();
        loop {
            let next_span = spans.next();
            let reference = next_span.and_then(resolve_reference);
            let next_start = match (&reference, next_span) {
                (Some((_, range)), Some(span)) if range.start < offset => span.text.start as usize,
                (Some((_, range)), _) => range.start,
                (None, span) => span.map_or(text.len(), |span| span.text.start as usize),
            };
            let next_start = next_start.max(self.range.start);
            while let Some((kind, end, url)) = open_spans.pop_if(|(_, end, _)| *end <= next_start) {
                emit(Event::Text(&text[offset.min(end)..end]));
                offset = offset.max(end);
                emit(Event::End(kind, &url, &text[offset..]));
            }
            emit(Event::Text(&text[offset.min(next_start)..next_start]));
            let Some(span) = next_span else { return };
            if next_start < offset {
                continue;
            }
            offset = next_start;
            if let Some((index, range)) = reference.filter(|(_, range)| range.end > offset) {
                emit(Event::FootnoteReference(index, &text[offset..range.end]));
                offset = range.end;
                continue;
            }
            let mut end = span.text.end as usize;
            // Merge adjacent spans of the same kind, whose delimiters would otherwise fuse.
            let parent_end = open_spans.last().map_or(text.len(), |(_, end, _)| *end);
            let is_continuation = |adjacent: &SpanRecord, end: usize| {
                adjacent.mark == span.mark
                    && adjacent.text.start as usize == end
                    && adjacent.text.end as usize <= parent_end
            };
            while span.mark != SpanKind::Link
                && !span.mark.is_object()
                && let Some(adjacent) = spans.next_if(|adjacent| is_continuation(adjacent, end))
            {
                end = adjacent.text.end as usize;
            }
            match span.mark {
                SpanKind::Image | SpanKind::Embed => {
                    let url = store.resolve_span_url(span);
                    if url.is_some() || self.is_replaced_by_alt(span) {
                        // The text has a single space for both sides of an object, and is trimmed,
                        // so the missing space is emitted here.
                        let (is_first, following_text) =
                            (offset == self.range.start, &text[offset..]);
                        if !is_first
                            && (following_text.is_empty()
                                || following_text.starts_with([' ', '\n']))
                        {
                            emit(Event::Text(" "));
                        }
                        let alt = &store.strings[span.alt.range()];
                        emit(match &url {
                            Some(url) => Event::Object(span.mark, url, alt),
                            None => Event::Text(alt),
                        });
                        if is_first && (!following_text.is_empty() || spans.peek().is_some()) {
                            emit(Event::Text(" "));
                        }
                    }
                }
                _ if end <= offset => {}
                SpanKind::LineBreak if &text[offset..end] == " " => {
                    emit(Event::LineBreak);
                    offset = end;
                }
                SpanKind::LineBreak => {}
                SpanKind::Code | SpanKind::Math | SpanKind::Display => {
                    // Documentation generators nest the link inside `code`; emit it outside.
                    let link = spans
                        .next_if(|inner| inner.mark == SpanKind::Link && inner.text == span.text);
                    let url = link
                        .filter(|_| options.links)
                        .and_then(|link| store.resolve_span_url(link));
                    url.iter().for_each(|url| emit(Event::Start(SpanKind::Link, url)));
                    emit(Event::Literal(span.mark, &text[offset..end]));
                    offset = end;
                    url.iter()
                        .for_each(|url| emit(Event::End(SpanKind::Link, url, &text[offset..])));
                }
                kind => {
                    let url = if kind == SpanKind::Link {
                        store.resolve_span_url(span)
                    } else {
                        Some(String::new())
                    };
                    if let Some(url) = url {
                        emit(Event::Start(kind, &url));
                        open_spans.push((kind, end, url));
                    }
                }
            }
        }
    }
}
