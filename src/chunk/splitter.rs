//! Chooses where each chunk ends: at the strongest boundary that fits, and the last of those.

use super::ChunkOptions;
use super::boundary::{Boundary, Position, Strength};
use super::content::{Content, Passage};
use super::overlap::find_overlap;
use super::size::Sizer;
use super::structure::{Unit, rank_boundaries};

/// A passage is small if it has less than the maximum size divided by this.
const SMALL_DIVISOR: usize = 3;

/// The excerpts of a block may have this many bytes of Markdown for each character that they consume,
/// plus [`FREE_OUTPUT_BYTES`]. Beyond that, a repeated header or URL is omitted.
const MAX_EXPANSION: usize = 32;
const FREE_OUTPUT_BYTES: usize = 16 << 10;

/// A passage with its Markdown.
pub(super) struct Draft {
    pub passage: Passage,
    pub markdown: String,
    size: usize,
}

/// The start of the next chunk.
#[derive(Clone, Copy)]
struct Origin {
    start: Position,
    /// The length of the overlap, from `start` to the splitter's cursor.
    overlap_length: usize,
    /// Whether a boundary fits only together with the new footnotes that are cited before it.
    reserves_notes: bool,
}

pub(super) struct Splitter<'a> {
    pub content: Content<'a>,
    options: &'a ChunkOptions,
    sizer: Sizer<'a>,
    /// The start of the previous chunk.
    previous_start: Position,
    /// The start of the content that no chunk has yet.
    cursor: Position,
    /// The bytes of Markdown of the chunks that lie within the cursor's entry.
    excerpt_bytes: usize,
}

impl<'a> Splitter<'a> {
    pub fn new(mut content: Content<'a>, units: &[Unit<'_>], options: &'a ChunkOptions) -> Self {
        let (sizer, cursor) = (Sizer::new(options, &content.bodies), Position::default());
        let max_length = sizer.estimate_length(options.max_size);
        content.remove_long_urls(max_length, |url| {
            url.len() > max_length && sizer.measure(url) > options.max_size
        });
        rank_boundaries(&mut content.entries, units);
        Self { content, options, sizer, previous_start: cursor, cursor, excerpt_bytes: 0 }
    }

    /// Returns the next chunk's content, and the position after its overlap.
    pub fn split_next(&mut self) -> Option<(Draft, Position)> {
        while self.content.entries.get(self.cursor.entry)?.is_moved {
            self.cursor = Position::from_entry(self.cursor.entry + 1);
        }
        let consumed_length = self.cursor.offset + 64 * self.cursor.span;
        if self.excerpt_bytes > FREE_OUTPUT_BYTES + MAX_EXPANSION * consumed_length {
            self.content.simplify_entry(self.cursor, self.max_length());
        }
        let draft = self.fit_draft();
        let draft = self.add_shorter_overlap(self.add_cited_notes(draft));
        self.content.mark_moved_notes(&draft.passage);
        let end = draft.passage.range.end;
        self.excerpt_bytes = if end.entry == self.cursor.entry {
            self.excerpt_bytes + draft.markdown.len()
        } else {
            0
        };
        self.previous_start = draft.passage.range.start;
        Some((draft, std::mem::replace(&mut self.cursor, end)))
    }

    fn max_length(&self) -> usize {
        self.sizer.estimate_length(self.options.max_size)
    }

    fn render_draft(&self, passage: Passage) -> Draft {
        let markdown = self.content.render_markdown(&passage);
        Draft { passage, size: self.sizer.measure(&markdown), markdown }
    }

    fn fits(&self, draft: &Draft) -> bool {
        draft.size <= self.options.max_size
    }

    /// The origins to try for a chunk from `start`, in order.
    fn list_origins(&self, start: Position, overlap_length: usize) -> impl Iterator<Item = Origin> {
        let origin = Origin { start, overlap_length, reserves_notes: false };
        let reserving =
            self.content.has_notes().then_some(Origin { reserves_notes: true, ..origin });
        reserving.into_iter().chain([origin])
    }

    fn find_overlap(&self, max_size: usize) -> Option<Boundary> {
        find_overlap(&self.content, &self.sizer, self.previous_start..self.cursor, max_size)
    }

    /// Finds the best chunk. Markup that leaves no room for text is simplified.
    fn fit_draft(&mut self) -> Draft {
        let overlap = self.find_overlap(self.options.overlap);
        let mut origins: Vec<Origin> =
            overlap.iter().flat_map(|it| self.list_origins(it.position, it.length)).collect();
        // A block that is split already is split again for the sake of the overlap; no other is.
        if !self.cursor.is_entry_start() {
            let fit_rest = |&origin: &Origin| {
                self.fit_blocks(origin)
                    .or_else(|| self.fit_excerpt(origin, self.cursor, 0, Strength::Sentence))
            };
            if let Some(draft) = origins.iter().find_map(fit_rest) {
                return draft;
            }
        }
        origins.extend(self.list_origins(self.cursor, 0));
        let bare = origins[origins.len() - 1];
        loop {
            if let Some(draft) = origins.iter().find_map(|&origin| self.fit_blocks(origin)) {
                return draft;
            }
            let body = self.skip_headings(self.cursor);
            if let Some((start, length)) = body {
                let fit_excerpt = |origin: &Origin| {
                    let min_strength = self.choose_min_strength(origin, start);
                    self.fit_excerpt(*origin, start, length, min_strength)
                };
                if let Some(draft) = origins.iter().find_map(fit_excerpt) {
                    return draft;
                }
                if start != self.cursor
                    && !self.fits(&self.render_shortest(start))
                    && self.content.simplify_entry(start, self.max_length())
                {
                    continue;
                }
            }
            if body.is_none_or(|(start, _)| start != self.cursor)
                && let Some(draft) = self.fit_headings(bare, body.map(|(start, _)| start))
            {
                return draft;
            }
            let shortest = self.render_shortest(self.cursor);
            if self.fits(&shortest) || !self.content.simplify_entry(self.cursor, self.max_length())
            {
                return shortest;
            }
        }
    }

    fn render_shortest(&self, start: Position) -> Draft {
        let end = self.content.get_split_block(start.entry).find_shortest_end(start);
        self.render_draft(Passage::new(start, end))
    }

    /// A word is split only if it is too long for a chunk of its own, and a sentence is not split to
    /// make room for footnotes.
    fn choose_min_strength(&self, origin: &Origin, body_start: Position) -> Strength {
        if origin.reserves_notes {
            return Strength::Sentence;
        }
        let has_word_boundary = || {
            self.find_inner_boundary(body_start, self.max_length(), Strength::WordInSpan).is_some()
        };
        if origin.start < body_start && has_word_boundary() {
            Strength::WordInSpan
        } else {
            Strength::Character
        }
    }

    /// Returns the first position from `start` that is in no heading or byline, with the length up to
    /// it. `None` if it is too distant to share a chunk with `start`.
    fn skip_headings(&self, mut start: Position) -> Option<(Position, usize)> {
        let mut length = 0;
        loop {
            let entry = self.content.entries.get(start.entry)?;
            if !entry.is_moved {
                if !entry.keeps_with_next {
                    return Some((start, length));
                }
                length += self
                    .content
                    .measure_rest(start, (2 * self.max_length()).checked_sub(length)?)?;
            }
            start = Position::from_entry(start.entry + 1);
        }
    }

    /// `find_boundary` measures lengths from the cursor, of which `offset` are not up to it.
    fn search(
        &self,
        origin: Origin,
        offset: usize,
        find_boundary: impl Fn(usize) -> Option<Boundary>,
    ) -> Option<Draft> {
        let offset = offset + origin.overlap_length;
        let find_boundary = |max_length: usize| {
            let boundary = find_boundary(max_length.checked_sub(offset)?)?;
            Some(Boundary { length: boundary.length + offset, ..boundary })
        };
        self.sizer.search(self.options.max_size, find_boundary, |boundary| {
            let mut passage = Passage::new(origin.start, boundary.position);
            if origin.reserves_notes {
                passage.notes = self.content.find_cited_notes(&passage);
                let (max_length, mut notes_length) = (self.max_length(), 0);
                passage.notes.retain(|&note| {
                    let length = self.measure_note(note);
                    let is_reserved =
                        length < max_length && !self.content.get_note_entries(note)[0].is_moved;
                    notes_length += if is_reserved { length } else { 0 };
                    // Further notes would only prolong the rendering of a candidate that is too long.
                    is_reserved && notes_length - length < 2 * max_length
                });
            }
            let draft = self.render_draft(passage);
            (draft.size, draft)
        })
    }

    /// The longest chunk of whole blocks. If it is small, and the next block must be split anyway, it
    /// continues into that block.
    fn fit_blocks(&self, origin: Origin) -> Option<Draft> {
        let max_length = self.max_length();
        // Without room for its footnotes, only the first block is taken.
        let is_single = self.content.has_notes() && !origin.reserves_notes;
        let draft =
            self.search(origin, 0, |limit| self.find_block_boundary(limit, max_length, is_single))?;
        if draft.size < self.options.max_size / SMALL_DIVISOR
            && let Some((start, heading_length)) = self.skip_headings(draft.passage.range.end)
            && self.content.entries[start.entry].length > max_length + 2
            && self.content.entries[draft.passage.range.end.entry].strength < Strength::Unit
        {
            let length = draft.markdown.chars().count().saturating_sub(origin.overlap_length);
            return self
                .fit_excerpt(origin, start, length + heading_length, Strength::Sentence)
                .or(Some(draft));
        }
        Some(draft)
    }

    /// The best boundary between entries within `limit` of the cursor.
    fn find_block_boundary(
        &self,
        limit: usize,
        max_length: usize,
        is_single: bool,
    ) -> Option<Boundary> {
        let (entries, small_length) = (&self.content.entries, max_length / SMALL_DIVISOR);
        let start_strength = if self.cursor.is_entry_start() {
            entries[self.cursor.entry].strength
        } else {
            Strength::Line
        };
        let (mut best, mut length, mut can_end) = (None, 0, false);
        for (index, entry) in
            entries.iter().enumerate().skip(self.cursor.entry).filter(|(_, it)| !it.is_moved)
        {
            let position = self.cursor.max(Position::from_entry(index));
            let boundary = Boundary::new(position, length, entry.strength);
            let is_small = length < small_length;
            // The rest of a section or post is not joined with the next one, unless either is small.
            let leaves_structure =
                entry.strength >= Strength::Unit && entry.strength > start_strength;
            if !can_end {
            } else if is_single
                || leaves_structure && !is_small && entry.structure_length >= small_length
            {
                return Some(Boundary { is_final: true, ..boundary });
            } else if is_small && entry.structure_length > max_length + 2 {
                // The next structure is split anyway, so any boundary in it is preferable.
                best = Some(Boundary { strength: Strength::Block(0), ..boundary });
            } else {
                boundary.update_best(&mut best);
            }
            let Some(rest_length) = self.content.measure_rest(position, limit - length) else {
                return best;
            };
            (length, can_end) = (length + rest_length, !entry.keeps_with_next);
        }
        let end = Boundary::new(self.content.end(), length, Strength::Section(u8::MAX));
        Some(Boundary { is_final: true, ..end })
    }

    /// The longest chunk that ends within the entry of `start`, which is `length` after the cursor.
    fn fit_excerpt(
        &self,
        origin: Origin,
        start: Position,
        length: usize,
        min_strength: Strength,
    ) -> Option<Draft> {
        self.search(origin, length, |limit| self.find_inner_boundary(start, limit, min_strength))
    }

    fn find_inner_boundary(
        &self,
        start: Position,
        limit: usize,
        min_strength: Strength,
    ) -> Option<Boundary> {
        let block = self.content.get_split_block(start.entry);
        let find_best = |splits_words: bool| {
            let mut best = None;
            block.for_each_boundary(start, limit, splits_words, |boundary| {
                boundary.update_best(&mut best)
            });
            best.filter(|boundary| boundary.strength >= min_strength)
        };
        block
            .find_line_boundary(start, limit)
            .or_else(|| find_best(false))
            .or_else(|| (min_strength < Strength::WordInSpan).then(|| find_best(true))?)
    }

    /// The longest chunk of the headings at the cursor, which leave no room for the text at
    /// `body_start`. Of several, the last is left for that text.
    fn fit_headings(&self, origin: Origin, body_start: Option<Position>) -> Option<Draft> {
        let end = body_start.map_or(self.content.entries.len(), |start| {
            (start.entry - 1).max(self.cursor.entry + 1)
        });
        let find_boundary = |limit: usize| {
            let (mut best, mut length) = (None, 0);
            let entries = &self.content.entries;
            let is_heading = |&index: &usize| entries[index].keeps_with_next;
            for index in (self.cursor.entry..end).take_while(is_heading) {
                let start = self.cursor.max(Position::from_entry(index));
                let Some(rest_length) = self.content.measure_rest(start, limit - length) else {
                    break;
                };
                length += rest_length;
                // A heading is left for the text after it.
                if best.is_none() || entries.get(index + 1).is_none_or(|next| next.keeps_with_next)
                {
                    best = Some(Boundary::new(
                        Position::from_entry(index + 1),
                        length,
                        Strength::Block(0),
                    ));
                }
            }
            best
        };
        self.search(origin, 0, find_boundary)
            .or_else(|| self.fit_excerpt(origin, self.cursor, 0, Strength::Character))
    }

    /// If `draft` has no room for the full overlap, adds as much of it as fits.
    fn add_shorter_overlap(&self, draft: Draft) -> Draft {
        // A separator has two characters.
        let free_size = self.options.max_size.saturating_sub(draft.size).saturating_sub(2);
        let is_missing =
            draft.passage.range.start == self.cursor && free_size < self.options.overlap;
        let overlap = is_missing.then(|| self.find_overlap(free_size)).flatten();
        let extended = overlap.map(|overlap| {
            let range = overlap.position..draft.passage.range.end;
            self.render_draft(Passage { range, ..draft.passage.clone() })
        });
        extended.filter(|extended| self.fits(extended)).unwrap_or(draft)
    }

    /// The length of a footnote, or a greater value than that of a chunk.
    fn measure_note(&self, note: usize) -> usize {
        let entries = self.content.get_note_entries(note).iter();
        entries.take(self.max_length()).map(|entry| entry.length).sum()
    }

    /// Adds the other footnotes that `draft` cites, as far as they fit.
    fn add_cited_notes(&self, draft: Draft) -> Draft {
        if !self.content.has_notes() || !self.fits(&draft) {
            return draft;
        }
        let mut notes = self.content.find_cited_notes(&draft.passage);
        notes.retain(|note| draft.passage.notes.binary_search(note).is_err());
        // A reference is shorter than the link that it replaces, so the estimate is generous.
        let mut free_length =
            self.sizer.estimate_length(self.options.max_size - draft.size) + 32 * notes.len();
        notes.retain(|&note| {
            free_length
                .checked_sub(self.measure_note(note))
                .map(|rest| free_length = rest)
                .is_some()
        });
        while !notes.is_empty() {
            let mut passage = draft.passage.clone();
            passage.notes.extend(&notes);
            passage.notes.sort_unstable();
            let extended = self.render_draft(passage);
            if self.fits(&extended) {
                return extended;
            }
            notes.truncate(notes.len() * 3 / 4);
        }
        draft
    }
}
