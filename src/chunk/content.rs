//! The content as a sequence of entries, and the rendering of any range of it.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;

use foldhash::HashMap;

use super::boundary::{Position, Strength};
use super::excerpt::SplitBlock;
use crate::RenderOptions;
use crate::document::{Block, BlockKind, ROOT, SpanRecord};
use crate::render::{
    Bylines, Footnotes, MarkdownWriter, Placement, Segment, TextWriter, place_blocks, write_body,
};

/// A block or byline that has Markdown.
pub(super) struct Entry<'a> {
    pub placement: Placement<'a>,
    /// The document index of the block, or of the block that the byline precedes.
    pub index: usize,
    /// Its Markdown in `Content::bodies`, with no footnote. `None` after it is simplified.
    body: Option<Range<usize>>,
    /// The estimated number of characters that it adds to a chunk.
    pub length: usize,
    /// The strength of the boundary before it.
    pub strength: Strength,
    /// The length from that boundary to the next that is at least as strong.
    pub structure_length: usize,
    /// The index of its post or item.
    pub unit: Option<usize>,
    /// Whether a chunk must not end with it.
    pub keeps_with_next: bool,
    /// The index of the footnote that it is part of.
    note: Option<usize>,
    has_citations: bool,
    /// Whether it is part of a footnote that an earlier chunk contains.
    pub is_moved: bool,
    split: OnceCell<Box<SplitBlock<'a>>>,
}

impl<'a> Entry<'a> {
    fn get_split_block(&self, options: &'a RenderOptions) -> &SplitBlock<'a> {
        self.split.get_or_init(|| Box::new(SplitBlock::new(self.placement.block, options)))
    }

    fn get_split_block_mut(&mut self, options: &'a RenderOptions) -> &mut SplitBlock<'a> {
        self.get_split_block(options);
        self.split.get_mut().expect("`get_split_block` initializes `split`")
    }
}

pub(super) struct Content<'a> {
    pub entries: Vec<Entry<'a>>,
    pub bodies: String,
    /// The entries of each footnote.
    notes: HashMap<usize, Range<usize>>,
    footnotes: RefCell<Footnotes<'a>>,
    options: &'a RenderOptions,
}

/// The content of a chunk.
#[derive(Clone, Default)]
pub(super) struct Passage {
    pub range: Range<Position>,
    /// The sorted indices of its footnotes.
    pub notes: Vec<usize>,
}

impl Passage {
    pub fn new(start: Position, end: Position) -> Self {
        Self { range: start..end, notes: Vec::new() }
    }

    /// The indices of the entries that `range` overlaps.
    pub fn entry_range(&self) -> Range<usize> {
        let Range { start, end } = self.range;
        start.entry..end.entry + usize::from(!end.is_entry_start())
    }
}

impl<'a> Content<'a> {
    /// `indices` are the document indices of `blocks`.
    pub fn new(
        blocks: &'a [Block],
        indices: &[usize],
        bylines: &'a Bylines,
        options: &'a RenderOptions,
    ) -> Self {
        let (footnotes, no_footnotes) =
            (Footnotes::from_blocks(blocks, options), Footnotes::default());
        let mut bodies = String::with_capacity(blocks.iter().map(|it| it.text().len() + 32).sum());
        let (mut entries, mut body) = (Vec::with_capacity(blocks.len()), String::new());
        let mut notes = HashMap::default();
        for (host_index, placement) in place_blocks(blocks, bylines, options) {
            body.clear();
            write_body(
                &mut body,
                &placement,
                Segment::from_block(placement.block, &no_footnotes),
                options,
            );
            if body.is_empty() {
                continue;
            }
            bodies.push_str(&body);
            let (note, mut has_citations) = (placement.find_note_index(&footnotes), false);
            if !footnotes.is_empty() {
                Segment::from_block(placement.block, &footnotes)
                    .for_each_citation(|_| has_citations = true);
            }
            if let Some(note) = note {
                notes.entry(note).or_insert(entries.len()..0).end = entries.len() + 1;
            }
            let body_range = bodies.len() - body.len()..bodies.len();
            if has_citations {
                body.clear();
                write_body(
                    &mut body,
                    &placement,
                    Segment::from_block(placement.block, &footnotes),
                    options,
                );
            }
            let is_nested = placement.host.container().container_block != ROOT;
            entries.push(Entry {
                placement,
                index: indices[host_index],
                body: Some(body_range),
                length: body.chars().count()
                    + 2
                    + usize::from(is_nested && placement.kind == BlockKind::ListItem),
                strength: Strength::Block(0),
                structure_length: 0,
                unit: None,
                keeps_with_next: placement.kind == BlockKind::Heading || placement.is_byline(),
                note,
                has_citations,
                is_moved: false,
                split: OnceCell::new(),
            });
        }
        Self { entries, bodies, notes, footnotes: RefCell::new(footnotes), options }
    }

    pub fn end(&self) -> Position {
        Position::from_entry(self.entries.len())
    }

    pub fn get_split_block(&self, index: usize) -> &SplitBlock<'a> {
        self.entries[index].get_split_block(self.options)
    }

    /// The length from `start` to the end of its entry. `None` if that exceeds `max_length`.
    #[inline]
    pub fn measure_rest(&self, start: Position, max_length: usize) -> Option<usize> {
        let entry = &self.entries[start.entry];
        if start.is_entry_start() && entry.body.is_some() {
            return Some(entry.length).filter(|&length| length <= max_length);
        }
        let boundary = self.get_split_block(start.entry).find_line_boundary(start, max_length)?;
        (boundary.position.entry > start.entry).then_some(boundary.length)
    }

    pub fn has_notes(&self) -> bool {
        !self.notes.is_empty()
    }

    pub fn get_note_entries(&self, note: usize) -> &[Entry<'a>] {
        &self.entries[self.notes[&note].clone()]
    }

    /// The sorted indices of the footnotes that the range of `passage` cites, except for one that the
    /// range starts in.
    pub fn find_cited_notes(&self, passage: &Passage) -> Vec<usize> {
        let mut notes = Vec::new();
        self.footnotes.borrow_mut().selected = None;
        for (index, range) in
            self.iter_parts(&Passage { range: passage.range.clone(), notes: Vec::new() })
        {
            if self.entries[index].has_citations {
                self.with_segment(index, range, |segment| {
                    segment.for_each_citation(|note| notes.push(note))
                });
            }
        }
        let first_note = self.entries.get(passage.range.start.entry).and_then(|entry| entry.note);
        notes.retain(|note| Some(*note) != first_note && self.notes.contains_key(note));
        notes.sort_unstable();
        notes.dedup();
        notes
    }

    /// Excludes the footnotes of `passage` from the ranges of later passages.
    pub fn mark_moved_notes(&mut self, passage: &Passage) {
        for note in &passage.notes {
            self.entries[self.notes[note].clone()]
                .iter_mut()
                .for_each(|entry| entry.is_moved = true);
        }
    }

    /// Iterates over the index and the range of each entry of `passage`. Footnotes outside its range
    /// come last.
    pub fn iter_parts(&self, passage: &Passage) -> impl Iterator<Item = (usize, Range<Position>)> {
        let (Range { start, end }, indices) = (passage.range.clone(), passage.entry_range());
        let get_whole = |index: usize| Position::from_entry(index)..Position::from_entry(index + 1);
        let inner = indices.clone().filter_map(move |index| {
            let (entry, whole) = (&self.entries[index], get_whole(index));
            match entry.note {
                Some(note) if passage.notes.binary_search(&note).is_ok() => Some((index, whole)),
                _ if entry.is_moved => None,
                _ => Some((index, whole.start.max(start)..whole.end.min(end))),
            }
        });
        // The range may end within a note, whose rest must follow directly.
        let note_entries = || passage.notes.iter().flat_map(|note| self.notes[note].clone());
        let later = note_entries().filter(move |&index| index >= indices.end);
        let earlier = note_entries().filter(move |&index| index < start.entry);
        inner.chain(later.chain(earlier).map(move |index| (index, get_whole(index))))
    }

    fn is_whole(&self, index: usize, range: &Range<Position>) -> bool {
        range.start.is_entry_start()
            && range.end.entry > index
            && self.entries[index].body.is_some()
    }

    fn with_segment<T>(
        &self,
        index: usize,
        range: Range<Position>,
        visit: impl FnOnce(Segment<'_>) -> T,
    ) -> T {
        let footnotes = &self.footnotes.borrow();
        if self.is_whole(index, &range) {
            return visit(Segment::from_block(self.entries[index].placement.block, footnotes));
        }
        self.get_split_block(index).with_segment(range.start, range.end, footnotes, visit)
    }

    /// Renders `passage`. Headings at its end are written as paragraphs.
    pub fn render_markdown(&self, passage: &Passage) -> String {
        self.footnotes.borrow_mut().selected = Some(passage.notes.clone());
        let (markdown, content_end) = self.render_parts(passage, usize::MAX);
        content_end.map_or(markdown, |part_count| self.render_parts(passage, part_count).0)
    }

    /// Renders `passage` with no heading after the first `part_count` parts. If the result ends with
    /// headings, also returns the number of parts before them.
    fn render_parts(&self, passage: &Passage, part_count: usize) -> (String, Option<usize>) {
        let capacity = self.entries[passage.entry_range()].iter().map(|it| it.length.min(2048) + 8);
        let mut writer = MarkdownWriter::new(String::with_capacity(capacity.sum()));
        let (mut buffer, mut content_end) = (String::new(), None);
        for (part_index, (index, range)) in self.iter_parts(passage).enumerate() {
            let entry = &self.entries[index];
            let mut placement = entry.placement;
            let is_demoted = part_index >= part_count && placement.kind == BlockKind::Heading;
            if is_demoted {
                placement.kind = BlockKind::Paragraph;
            }
            let has_footnote_syntax =
                !passage.notes.is_empty() && (entry.has_citations || entry.note.is_some());
            let body = match entry.body.clone() {
                Some(body)
                    if self.is_whole(index, &range) && !has_footnote_syntax && !is_demoted =>
                {
                    &self.bodies[body]
                }
                _ => {
                    buffer.clear();
                    self.with_segment(index, range, |segment| {
                        write_body(&mut buffer, &placement, segment, self.options)
                    });
                    &buffer
                }
            };
            writer.append(&placement, body, &self.footnotes.borrow());
            if !body.is_empty() {
                content_end = (placement.kind == BlockKind::Heading)
                    .then(|| content_end.unwrap_or(part_index));
            }
        }
        (writer.output, content_end)
    }

    /// Renders `passage` as plain text, in a buffer of this `capacity`.
    pub fn render_text(&self, passage: &Passage, capacity: usize) -> String {
        let mut writer = TextWriter::new(String::with_capacity(capacity));
        for (index, range) in self.iter_parts(passage) {
            if !self.entries[index].placement.is_byline() {
                self.with_segment(index, range, |segment| writer.append(&segment));
            }
        }
        writer.output
    }

    /// Removes each URL that `is_too_long` from the entries of more than `max_length`. No chunk could
    /// hold it, so none should end before it.
    pub fn remove_long_urls(&mut self, max_length: usize, is_too_long: impl Fn(&str) -> bool) {
        for index in 0..self.entries.len() {
            let entry = &mut self.entries[index];
            let block = entry.placement.block;
            let base_length = block.store.base.as_ref().map_or(0, |base| base.as_str().len());
            // Percent-encoding at most triples a URL.
            let may_be_long = |span: &SpanRecord| {
                let length = span.url.range().len();
                length > 0 && base_length + 3 * length > max_length
            };
            if entry.length > max_length
                && block.span_records().iter().any(may_be_long)
                && entry.get_split_block_mut(self.options).remove_urls(&is_too_long)
            {
                entry.body = None;
                self.update_length(index);
            }
        }
    }

    /// Measures the entry at `index` after its markup has changed.
    fn update_length(&mut self, index: usize) {
        let passage = Passage::new(Position::from_entry(index), Position::from_entry(index + 1));
        let length = self.render_markdown(&passage).chars().count();
        self.entries[index].length = length + 2;
        // A heading must not end up last because the image after it is omitted.
        self.entries[index].keeps_with_next |= length == 0;
    }

    /// Removes some markup from the entry at `start`, because it leaves no room for text in a chunk of
    /// about `max_length` characters. Returns `false` if none is left.
    pub fn simplify_entry(&mut self, start: Position, max_length: usize) -> bool {
        let entry = &mut self.entries[start.entry];
        let placement = entry.placement;
        let is_nested = placement.host.container().container_block != ROOT;
        entry.body = None;
        let split = entry.get_split_block_mut(self.options);
        if split.shorten_spans(start, max_length / 2) {
            if matches!(placement.block.span_records(), [_]) && placement.block.text().is_empty() {
                self.update_length(start.entry);
            }
        } else if is_nested && placement.last_container != ROOT {
            entry.placement.last_container = ROOT;
        } else if placement.kind != BlockKind::Paragraph {
            split.release_header();
            entry.placement.kind = BlockKind::Paragraph;
        } else {
            return split.shorten_spans(start, 0) || split.remove_markup();
        }
        true
    }
}
