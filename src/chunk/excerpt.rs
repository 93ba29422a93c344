//! Splits one block: finds the boundaries in its text, and clips its markup to an excerpt.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::boundary::{Boundary, Position, Strength, classify_prose_boundary};
use super::size::truncate_chars;
use crate::RenderOptions;
use crate::document::{Block, BlockKind, Extent, SpanKind, SpanRecord};
use crate::render::{Footnotes, Segment, TableContext};

/// A block with the indices that make the cost of an excerpt independent of the block's length.
pub(super) struct SplitBlock<'a> {
    block: &'a Block,
    options: &'a RenderOptions,
    /// The block's spans, without the URLs that fit in no chunk.
    spans: Vec<SpanRecord>,
    /// For each span, the index of the span that encloses it.
    parents: Vec<Option<usize>>,
    /// For each cell of a table, its start offset and its column index.
    cells: Vec<(usize, usize)>,
    /// The end of the header row, if each excerpt repeats it.
    header_end: Option<usize>,
}

impl<'a> SplitBlock<'a> {
    pub fn new(block: &'a Block, options: &'a RenderOptions) -> Self {
        let (text, spans) = (block.text(), block.span_records().to_vec());
        let mut parents: Vec<Option<usize>> = Vec::with_capacity(spans.len());
        for (index, span) in spans.iter().enumerate() {
            let mut ancestors = std::iter::successors(index.checked_sub(1), |&it| parents[it]);
            let parent = ancestors.find(|&it| spans[it].text.end > span.text.start);
            parents.push(parent);
        }
        let mut cells = Vec::new();
        if block.kind() == BlockKind::Table {
            cells.push((0, 0));
            for offset in memchr::memchr2_iter(b'\t', b'\n', text.as_bytes()) {
                let is_new_row = text.as_bytes()[offset] == b'\n';
                cells.push((offset + 1, if is_new_row { 0 } else { cells[cells.len() - 1].1 + 1 }));
            }
        }
        let header_end = block.has_header().then(|| text.find('\n').unwrap_or(text.len()));
        Self { block, options, spans, parents, cells, header_end }
    }

    /// The indices of the spans that start before `position` and end after it, innermost first.
    fn find_open_spans(&self, position: Position) -> impl Iterator<Item = usize> {
        std::iter::successors(position.span.checked_sub(1), |&index| self.parents[index])
            .filter(move |&index| self.spans[index].text.end as usize > position.offset)
    }

    /// The position before the spans that start at `offset`.
    pub fn locate_offset(&self, entry: usize, offset: usize) -> Position {
        let span = self.spans.partition_point(|span| (span.text.start as usize) < offset);
        Position { entry, offset, span }
    }

    /// A lower bound of the characters that `span` adds to its text in Markdown.
    fn measure_markup(&self, span: &SpanRecord) -> usize {
        if !self.options.includes_span(span.mark) {
            return 0;
        }
        let strings = &self.block.store.strings;
        // A link to a fragment may be a footnote reference, whose URL is not written.
        let url = &strings[span.url.range()];
        let url_length = if url.contains('#') { 0 } else { url.chars().count() };
        url_length + strings[span.alt.range()].chars().count() + usize::from(span.mark.is_object())
    }

    /// The first excerpt of a table has more than its header.
    fn min_boundary_offset(&self) -> usize {
        self.header_end.map_or(0, |end| end + 2)
    }

    /// The block's end, or else the last start of a line, within `max_length` of `start`.
    pub fn find_line_boundary(&self, start: Position, max_length: usize) -> Option<Boundary> {
        let text = self.block.text();
        // A character has at most 4 bytes.
        let window = &text.as_bytes()[..text.len().min(start.offset + 4 * max_length)];
        let line_ends =
            memchr::memchr_iter(b'\n', &window[start.offset..]).map(|it| start.offset + it + 1);
        let block_end = (window.len() == text.len()).then_some(text.len());
        let (mut position, mut length, mut best) = (start, 0, None);
        for offset in line_ends.filter(|&offset| offset < text.len()).chain(block_end) {
            length += text[position.offset..offset].chars().count();
            position.offset = offset;
            while let Some(span) = self.spans.get(position.span)
                && ((span.text.start as usize) < offset || offset == text.len())
                && length <= max_length
            {
                (length, position.span) = (length + self.measure_markup(span), position.span + 1);
            }
            if length.max(1) > max_length {
                break;
            } else if offset == text.len() {
                best = Some(Boundary::new(
                    Position::from_entry(start.entry + 1),
                    length.max(1),
                    Strength::Block(0),
                ));
            } else if offset >= self.min_boundary_offset() {
                best = Some(Boundary::new(position, length, Strength::Line));
            }
        }
        best
    }

    /// Calls `visit` with each boundary after `start`, up to `max_length` and before the block's end.
    /// Boundaries within words are included only if `splits_words`.
    pub fn for_each_boundary(
        &self,
        start: Position,
        max_length: usize,
        splits_words: bool,
        mut visit: impl FnMut(Boundary),
    ) {
        let (text, kind) = (self.block.text(), self.block.kind());
        let rest = &text[start.offset..];
        let mut graphemes = splits_words.then(|| {
            let window = truncate_chars(rest, max_length + 1);
            window.grapheme_indices(true).map(|(offset, _)| start.offset + offset).peekable()
        });
        let get_atom_end = |span: &SpanRecord| match span.mark {
            SpanKind::Link | SpanKind::Code | SpanKind::Math | SpanKind::Display => {
                span.text.end as usize
            }
            _ => 0,
        };
        let open_spans = self.find_open_spans(start);
        let mut atom_end =
            open_spans.map(|index| get_atom_end(&self.spans[index])).max().unwrap_or(0);
        let min_offset = self.min_boundary_offset();
        let mut emit = |offset: usize, span: usize, length: usize, strength: Strength| {
            let is_end = offset == text.len() && span == self.spans.len();
            if length > 0 && offset >= min_offset && !is_end {
                visit(Boundary::new(Position { offset, span, ..start }, length, strength));
            }
        };
        let (mut span_index, mut length, mut previous) = (start.span, 0, 'a');
        let mut next_span_start = 0;
        for (offset, next) in rest.char_indices().chain([(rest.len(), ' ')]) {
            let offset = start.offset + offset;
            // The fast path, for most characters.
            if previous.is_ascii_graphic()
                && offset < next_span_start
                && length < max_length
                && !splits_words
            {
                (length, previous) = (length + 1, next);
                continue;
            }
            let mut strength = match previous {
                _ if previous.is_ascii_graphic() || offset == text.len() => None,
                '\n' => Some(Strength::Line),
                '\t' if kind == BlockKind::Table => Some(Strength::Cell),
                _ if kind == BlockKind::Code => {
                    let is_indentation =
                        || text[..offset].trim_end_matches([' ', '\t']).ends_with('\n');
                    (previous == ' ' && next != ' ' && !is_indentation()).then_some(Strength::Word)
                }
                _ => match classify_prose_boundary(&text[..offset], next) {
                    Some(Strength::Word) if offset < atom_end => Some(Strength::WordInSpan),
                    Some(_) if offset < atom_end => Some(Strength::SentenceInSpan),
                    strength => strength,
                },
            };
            if let Some(graphemes) = &mut graphemes {
                let is_grapheme = graphemes.next_if_eq(&offset).is_some();
                let fallback = if is_grapheme { Strength::Grapheme } else { Strength::Character };
                strength = strength.or((offset > start.offset).then_some(fallback));
            }
            if let Some(strength) = strength {
                emit(offset, span_index, length, strength);
            }
            while let Some(span) =
                self.spans.get(span_index).filter(|it| it.text.start as usize <= offset)
            {
                if span.mark.is_object() {
                    emit(offset, span_index, length, Strength::Word);
                }
                (length, span_index) = (length + self.measure_markup(span), span_index + 1);
                if length > max_length {
                    return;
                }
                if span.mark.is_object() {
                    emit(offset, span_index, length, Strength::Word);
                }
                atom_end = atom_end.max(get_atom_end(span));
            }
            next_span_start =
                self.spans.get(span_index).map_or(text.len(), |span| span.text.start as usize);
            (length, previous) = (length + 1, next);
            if length > max_length {
                return;
            }
        }
    }

    /// The end of the shortest excerpt from `start`: one character or one image.
    pub fn find_shortest_end(&self, start: Position) -> Position {
        let text = self.block.text();
        let offset = start.offset.max(self.header_end.map_or(0, |end| text.len().min(end + 1)));
        let spans = self.spans.iter().enumerate().skip(start.span);
        let mut leading = spans.take_while(|(_, span)| span.text.start as usize <= offset);
        let object =
            leading.find(|(_, span)| span.mark.is_object() && span.text.start as usize == offset);
        match (object, text[offset..].chars().next()) {
            (Some((index, _)), _) => Position { offset, span: index + 1, ..start },
            (None, Some(c)) => self.locate_offset(start.entry, offset + c.len_utf8()),
            (None, None) => Position::from_entry(start.entry + 1),
        }
    }

    /// The text range of an excerpt, without the separator at its end, and its clipped spans.
    fn clip(&self, start: Position, end: Position) -> (Range<usize>, Vec<SpanRecord>) {
        let text = self.block.text();
        let (end_offset, end_span) = if end.entry > start.entry {
            (text.len(), self.spans.len())
        } else {
            let excerpt = &text[start.offset..end.offset];
            let trimmed = match self.block.kind() {
                BlockKind::Code => excerpt.strip_suffix('\n').unwrap_or(excerpt),
                BlockKind::Table => excerpt.strip_suffix(['\n', '\t', ' ']).unwrap_or(excerpt),
                _ => excerpt.trim_end_matches([' ', '\n']),
            };
            let last_object =
                self.spans[start.span..end.span].iter().rfind(|it| it.mark.is_object());
            let object_offset = last_object.map_or(0, |span| span.text.start as usize);
            (object_offset.max(start.offset + trimmed.len()), end.span)
        };
        let mut indices: Vec<usize> = self.find_open_spans(start).collect();
        indices.reverse();
        let spans = indices.into_iter().chain(start.span..end_span).filter_map(|index| {
            let span = self.spans[index];
            let clamp = |offset: u32| (offset as usize).clamp(start.offset, end_offset);
            let text = Extent::new(clamp(span.text.start), clamp(span.text.end));
            (span.mark.is_object() || text.start < text.end).then_some(SpanRecord { text, ..span })
        });
        (start.offset..end_offset, spans.collect())
    }

    /// Calls `visit` with the excerpt from `start` to `end`, which may lie in a later entry.
    pub fn with_segment<T>(
        &self,
        start: Position,
        end: Position,
        footnotes: &Footnotes<'_>,
        visit: impl FnOnce(Segment<'_>) -> T,
    ) -> T {
        let header = self.header_end.filter(|&end| start.offset > end).map(|end| {
            self.clip(Position::from_entry(start.entry), self.locate_offset(start.entry, end + 1))
        });
        let header = header
            .as_ref()
            .map(|(range, spans)| Segment::from_range(self.block, range.clone(), spans, footnotes));
        let cell_count = self.cells.partition_point(|&(offset, _)| offset <= start.offset);
        let first_column = self.cells[..cell_count].last().map_or(0, |&(_, column)| column);
        let (range, spans) = self.clip(start, end);
        let table = TableContext { header: header.as_ref(), first_column };
        visit(Segment::from_range(self.block, range, &spans, footnotes).with_table_context(table))
    }

    /// Removes each URL that `is_too_long`, and returns whether there was one.
    pub fn remove_urls(&mut self, is_too_long: impl Fn(&str) -> bool) -> bool {
        let store = &self.block.store;
        let spans = self.spans.iter_mut().filter(|span| {
            self.options.includes_span(span.mark)
                && store.resolve_span_url(span).is_some_and(|url| is_too_long(&url))
        });
        spans.map(|span| span.url = Extent::default()).count() > 0
    }

    /// Shortens the links and images of the shortest excerpt from `start` that have more than
    /// `min_length` bytes: removes the URL, or else halves the `alt` text. Returns whether there are any.
    pub fn shorten_spans(&mut self, start: Position, min_length: usize) -> bool {
        let (store, end) = (&self.block.store, self.find_shortest_end(start));
        let end_span = if end.entry > start.entry { self.spans.len() } else { end.span };
        let is_long = |&index: &usize| {
            let span = &self.spans[index];
            let url_length = store.resolve_span_url(span).map_or(0, |url| url.len());
            self.options.includes_span(span.mark)
                && url_length + span.alt.range().len() > min_length
        };
        let indices: Vec<usize> =
            self.find_open_spans(start).chain(start.span..end_span).filter(is_long).collect();
        for &index in &indices {
            let span = &mut self.spans[index];
            if std::mem::take(&mut span.url).range().is_empty() {
                let alt = &store.strings[span.alt.range()];
                let half = truncate_chars(alt, alt.chars().count() / 2);
                let words = half.rsplit_once(' ').map_or(half, |(words, _)| words);
                span.alt.end = span.alt.start + words.len() as u32;
            }
        }
        !indices.is_empty()
    }

    /// Stops repeating the header row.
    pub fn release_header(&mut self) {
        self.header_end = None;
    }

    /// Replaces all inline markup by spans that have no Markdown syntax, so that positions stay
    /// valid. Returns whether there was any.
    pub fn remove_markup(&mut self) -> bool {
        let is_markup =
            |span: &&mut SpanRecord| span.mark != SpanKind::Subscript && !span.mark.is_object();
        self.spans.iter_mut().filter(is_markup).map(|span| span.mark = SpanKind::Subscript).count()
            > 0
    }
}
