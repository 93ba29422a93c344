//! Text buffer of the current block: collapses whitespace as browsers do, and tracks inline spans.

use crate::document::text::{is_cjk, is_invisible, is_normalized, split_at_irregular_spaces};
use crate::document::{Extent, SpanKind, SpanRecord, Store};

/// The separator pending before the next text. A greater variant overrides a lesser one.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Separator {
    #[default]
    None,
    /// Two styled elements are adjacent, and CSS may separate them.
    InlineBoundary,
    /// A non-text element, such as an icon. Inserts a space between words but not before
    /// punctuation.
    WordBoundary,
    /// A newline in the source. Inserts a space except between Chinese or Japanese characters.
    SourceNewline,
    Space,
    /// A line break in a table cell: a space with a `LineBreak` span.
    CellBreak,
    LineBreak,
}

struct OpenSpan {
    kind: SpanKind,
    url: Extent,
    /// Index in the store's spans. Assigned at the first text, so a span never starts with a space.
    store_index: Option<usize>,
}

/// Appends directly to the store's text and spans, and keeps only offsets into them.
#[derive(Default)]
pub(super) struct TextBuffer {
    text_start: usize,
    spans_start: usize,
    /// Byte offset of the current table cell, or of the block outside a table.
    cell_start: usize,
    pub separator: Separator,
    open_spans: Vec<OpenSpan>,
}

impl TextBuffer {
    #[inline]
    pub fn text<'s>(&self, store: &'s Store) -> &'s str {
        &store.text[self.text_start..]
    }

    #[inline]
    pub fn text_len(&self, store: &Store) -> usize {
        store.text.len() - self.text_start
    }

    #[inline]
    pub fn has_text(&self, store: &Store) -> bool {
        store.text.len() > self.text_start
    }

    #[inline]
    pub fn is_empty(&self, store: &Store) -> bool {
        !self.has_text(store) && store.spans.len() == self.spans_start
    }

    #[inline]
    pub fn request_separator(&mut self, separator: Separator) {
        self.separator = self.separator.max(separator);
    }

    /// Appends `text`, collapsing its whitespace.
    #[inline(always)]
    pub fn push_text(&mut self, store: &mut Store, text: &str) {
        let indent_length = count_leading_whitespace(text.as_bytes());
        self.request_whitespace_separator(&text.as_bytes()[..indent_length]);
        if indent_length < text.len() {
            self.push_unindented(store, &text[indent_length..]);
        }
    }

    #[inline(always)]
    fn push_unindented(&mut self, store: &mut Store, unindented: &str) {
        let trimmed = unindented.trim_ascii_end();
        if is_normalized(trimmed) {
            self.push_normalized(store, trimmed);
        } else {
            self.push_unnormalized(store, trimmed);
        }
        self.request_whitespace_separator(&unindented.as_bytes()[trimmed.len()..]);
    }

    #[inline]
    fn request_whitespace_separator(&mut self, whitespace: &[u8]) {
        match whitespace {
            [] => {}
            [b' '] => self.request_separator(Separator::Space),
            run if run.iter().any(|byte| matches!(byte, b'\n' | b'\r')) => {
                self.request_separator(Separator::SourceNewline);
            }
            _ => self.request_separator(Separator::Space),
        }
    }

    #[inline(never)]
    fn push_unnormalized(&mut self, store: &mut Store, text: &str) {
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]) {
            if start > 0 {
                self.request_separator(Separator::SourceNewline);
            }
            let line = text[start..end].trim_ascii();
            start = end + 1;
            if line.is_empty() {
                continue;
            }
            if is_normalized(line) {
                self.push_normalized(store, line);
                continue;
            }
            for (part, delimiter) in split_at_irregular_spaces(line) {
                self.push_normalized(store, part);
                match delimiter {
                    // U+3000 IDEOGRAPHIC SPACE is preserved except as leading indentation.
                    Some('\u{3000}') if store.text.len() > self.cell_start => {
                        self.push_normalized(store, "\u{3000}")
                    }
                    Some(c) if c.is_whitespace() => self.request_separator(Separator::Space),
                    _ => {}
                }
            }
        }
    }

    /// Appends the pending separator and `text`, whose whitespace must already be collapsed.
    #[inline]
    pub fn push_normalized(&mut self, store: &mut Store, text: &str) {
        if text.is_empty() {
            return;
        }
        let separator = std::mem::take(&mut self.separator);
        if separator != Separator::None && store.text.len() > self.cell_start {
            match separator {
                Separator::LineBreak => store.text.push('\n'),
                Separator::SourceNewline
                    if text.starts_with(is_cjk) && store.text.ends_with(is_cjk) => {}
                Separator::CellBreak => self.push_cell_break(store),
                Separator::InlineBoundary if !is_word_boundary(&store.text, text) => {}
                Separator::WordBoundary if !would_merge_words(&store.text, text) => {}
                _ => store.text.push(' '),
            }
        }
        let offset = store.text.len() - self.text_start;
        for span in self.open_spans.iter_mut().filter(|span| span.store_index.is_none()) {
            span.store_index = Some(store.spans.len());
            let (text, alt) = (Extent::new(offset, offset), Extent::default());
            store.spans.push(SpanRecord { mark: span.kind, text, url: span.url, alt });
        }
        store.text.push_str(text);
    }

    #[cold]
    fn push_cell_break(&mut self, store: &mut Store) {
        self.suspend_spans(store);
        let offset = store.text.len() - self.text_start;
        let (text, empty) = (Extent::new(offset, offset + 1), Extent::default());
        store.spans.push(SpanRecord { mark: SpanKind::LineBreak, text, url: empty, alt: empty });
        store.text.push(' ');
    }

    /// Ends the open spans here. They restart at the next text.
    #[inline]
    fn suspend_spans(&mut self, store: &mut Store) {
        for index in self.open_spans.iter_mut().filter_map(|span| span.store_index.take()) {
            store.spans[index].text.end = (store.text.len() - self.text_start) as u32;
        }
    }

    /// Appends `text` with its whitespace preserved, removing control and invisible characters.
    pub fn push_verbatim(&mut self, store: &mut Store, text: &str) {
        let needs_filtering = |byte: u8| (byte < b' ' && byte != b'\n') | (byte >= 0x7F);
        if !text.bytes().fold(false, |found, byte| found | needs_filtering(byte)) {
            return store.text.push_str(text);
        }
        store.text.extend(text.chars().filter_map(|c| match c {
            '\n' | '\t' => Some(c),
            '\u{A0}' => Some(' '),
            _ if c.is_control() || is_invisible(c) => None,
            _ => Some(c),
        }));
    }

    /// Appends an empty span for an image or embed.
    pub fn push_media_span(&mut self, store: &mut Store, kind: SpanKind, url: Extent, alt: Extent) {
        let offset = store.text.len() - self.text_start;
        store.spans.push(SpanRecord { mark: kind, text: Extent::new(offset, offset), url, alt });
    }

    /// Whether the last span has `kind` and ends at the end of the text.
    pub fn ends_with_span(&self, store: &Store, kind: SpanKind) -> bool {
        let last = store.spans[self.spans_start..].last();
        last.is_some_and(|span| {
            span.mark == kind && span.text.end as usize == self.text(store).len()
        })
    }

    #[inline]
    pub fn is_span_open(&self, kind: SpanKind) -> bool {
        self.open_spans.iter().any(|span| span.kind == kind)
    }

    /// Opens a span unless one of `kind` is open. Returns whether the caller must call
    /// `close_span`.
    #[inline]
    pub fn open_span(&mut self, kind: SpanKind, url: Extent) -> bool {
        let is_new = !self.is_span_open(kind);
        if is_new {
            self.open_spans.push(OpenSpan { kind, url, store_index: None });
        }
        is_new
    }

    #[inline]
    pub fn close_span(&mut self, store: &mut Store) {
        if let Some(index) = self.open_spans.pop().and_then(|span| span.store_index) {
            store.spans[index].text.end = (store.text.len() - self.text_start) as u32;
        }
    }

    pub fn is_cell_empty(&self, store: &Store) -> bool {
        store.text.len() == self.cell_start
    }

    /// Ends a table cell with `delimiter`.
    pub fn end_cell(&mut self, store: &mut Store, delimiter: &str) {
        self.suspend_spans(store);
        store.text.push_str(delimiter);
        self.cell_start = store.text.len();
        self.separator = Separator::None;
    }

    /// Ends the block and returns the extents of its text and spans.
    #[inline]
    pub fn finish_block(&mut self, store: &mut Store) -> (Extent, Extent) {
        self.suspend_spans(store);
        self.separator = Separator::None;
        (
            Extent::new(self.text_start, store.text.len()),
            Extent::new(self.spans_start, store.spans.len()),
        )
    }

    /// Starts the next block at the end of the store.
    #[inline]
    pub fn start_next_block(&mut self, store: &Store) {
        (self.text_start, self.cell_start) = (store.text.len(), store.text.len());
        self.spans_start = store.spans.len();
    }
}

/// Counts the leading spaces and control characters in `bytes`. Tests 8 bytes per step, because
/// many text nodes contain nothing else.
#[inline]
fn count_leading_whitespace(bytes: &[u8]) -> usize {
    const LOW_BITS: u64 = u64::MAX / 255;
    let (chunks, remainder) = bytes.as_chunks();
    for (index, chunk) in chunks.iter().enumerate() {
        let word = u64::from_le_bytes(*chunk);
        let non_whitespace_mask = (word.wrapping_add(0x5F * LOW_BITS) | word) & (0x80 * LOW_BITS);
        if non_whitespace_mask != 0 {
            return index * 8 + non_whitespace_mask.trailing_zeros() as usize / 8;
        }
    }
    chunks.len() * 8 + remainder.iter().take_while(|byte| **byte <= b' ').count()
}

/// Whether `before` and `after` are separate words, such as `Price` and `$10` or `news` and
/// `Sport`.
fn is_word_boundary(before: &str, after: &str) -> bool {
    let (Some(last), Some(first)) = (before.chars().next_back(), after.chars().next()) else {
        return false;
    };
    let starts_word = first.is_uppercase() || matches!(first, '$' | '€' | '£' | '#');
    match last {
        _ if last.is_lowercase() => starts_word || first.is_ascii_digit(),
        _ if last.is_uppercase() => {
            starts_word && after.chars().nth(1).is_some_and(char::is_lowercase)
        }
        _ => {
            starts_word
                && (last.is_ascii_digit() || matches!(last, '.' | ':' | '!' | '?' | ')' | '%'))
        }
    }
}

/// Whether concatenating `before` and `after` without a space would merge two words.
fn would_merge_words(before: &str, after: &str) -> bool {
    let ends_word = |c: char| c.is_alphanumeric() || ".,:;!?)%".contains(c);
    let starts_word = |c: char| c.is_alphanumeric() || "($€£#@".contains(c);
    before.ends_with(|c| ends_word(c) && !is_cjk(c))
        && after.starts_with(|c| starts_word(c) && !is_cjk(c))
}
