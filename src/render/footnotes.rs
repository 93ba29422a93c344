//! Pairs the footnotes among the rendered blocks with their references.
//!
//! A note is rendered as a footnote only if a reference precedes it, and a reference only if its note
//! is rendered. Otherwise both remain ordinary text, because GFM omits an unreferenced footnote.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::RenderOptions;
use super::inline::Segment;
use crate::document::{Block, BlockKind, SpanKind, SpanRecord, Symbol, Tag};

pub(crate) struct Footnote {
    /// A unique label of letters and digits. Empty if no rendered block refers to the note.
    pub name: String,
    label: Symbol,
    first_block_index: u32,
    /// The container id of its first block.
    pub container: u32,
}

#[derive(Default)]
pub(crate) struct Footnotes<'a> {
    notes: Vec<Footnote>,
    /// The indices in `notes` for each URL fragment. Posts on one page may reuse a fragment.
    by_fragment: HashMap<&'a str, Vec<usize>>,
    /// The index in `notes` for each block index.
    by_block: HashMap<u32, usize>,
    /// If set, the sorted indices of the only notes that are rendered as footnotes.
    pub selected: Option<Vec<usize>>,
}

impl<'a> Footnotes<'a> {
    pub fn from_blocks(blocks: &'a [Block], options: &RenderOptions) -> Self {
        let mut footnotes = Self::default();
        let get_id = |block: &Block| block.record().footnote_id;
        if blocks.iter().all(|block| get_id(block) == Symbol::NONE) {
            return footnotes;
        }
        for run in blocks.chunk_by(|a, b| get_id(a) == get_id(b)) {
            let has_text = |block: &Block| {
                options.includes_block(block) && block.text().len() > measure_typed_label(block)
            };
            if get_id(&run[0]) != Symbol::NONE && run.iter().any(has_text) {
                footnotes.add_note(run);
            }
        }
        let mut is_referenced = vec![false; footnotes.notes.len()];
        for block in blocks.iter().filter(|block| options.includes_block(block)) {
            Segment::from_block(block, &footnotes).for_each_citation(|index| {
                is_referenced[index] |= block.index < footnotes.notes[index].first_block_index;
            });
        }
        footnotes.assign_names(&blocks[0], &is_referenced);
        footnotes
    }

    fn add_note(&mut self, blocks: &'a [Block]) {
        let (first, index) = (&blocks[0], self.notes.len());
        let fragment = first.store.attributes.text(first.record().footnote_id);
        self.by_fragment.entry(fragment).or_default().push(index);
        self.by_block.extend(blocks.iter().map(|block| (block.index, index)));
        self.notes.push(Footnote {
            name: String::new(),
            label: first.record().footnote_label,
            first_block_index: first.index,
            container: first.record().container,
        });
    }

    /// Names each referenced note after its label if that is valid and unique, and unlists the others.
    fn assign_names(&mut self, block: &Block, is_referenced: &[bool]) {
        let mut used_names = HashSet::default();
        for (index, note) in
            self.notes.iter_mut().enumerate().filter(|(index, _)| is_referenced[*index])
        {
            let label = block.store.attributes.text(note.label);
            let name: String = label.chars().filter(char::is_ascii_alphanumeric).take(16).collect();
            // GFM matches labels without regard to case.
            let is_usable = !name.is_empty() && used_names.insert(name.to_ascii_lowercase());
            note.name = if is_usable { name } else { format!("note-{}", index + 1) };
        }
        self.by_block.retain(|_, index| is_referenced[*index]);
        self.by_fragment
            .values_mut()
            .for_each(|indices| indices.retain(|index| is_referenced[*index]));
    }

    pub fn is_empty(&self) -> bool {
        self.notes.is_empty()
    }

    fn is_selected(&self, index: usize) -> bool {
        self.selected.as_ref().is_none_or(|selected| selected.binary_search(&index).is_ok())
    }

    pub fn get_note(&self, index: usize) -> &Footnote {
        &self.notes[index]
    }

    /// Returns the index of the note that `block` is part of.
    #[inline]
    pub fn find_note_index(&self, block: &Block) -> Option<usize> {
        if self.notes.is_empty() {
            return None;
        }
        self.by_block.get(&block.index).copied().filter(|&index| self.is_selected(index))
    }

    /// If `span` refers to a note, returns the note's index and the range of the reference in the text
    /// of `block`, including its brackets.
    #[inline]
    pub fn resolve_reference(
        &self,
        block: &Block,
        span: &SpanRecord,
    ) -> Option<(usize, Range<usize>)> {
        if self.notes.is_empty() || span.mark != SpanKind::Link {
            return None;
        }
        let (_, fragment) = block.store.strings[span.url.range()].split_once('#')?;
        let indices = self.by_fragment.get(fragment)?;
        let next =
            indices.partition_point(|&index| self.notes[index].first_block_index < block.index);
        let index = *indices.get(next).or(indices.last()).filter(|&&it| self.is_selected(it))?;
        let (text, range) = (block.text(), span.text.range());
        let label = block.store.attributes.text(self.notes[index].label);
        let is_bracketed = text[..range.start].ends_with('[') && text[range.end..].starts_with(']');
        let padding = usize::from(is_bracketed);
        (text[range.clone()].trim_matches(['[', ']', '(', ')']) == label)
            .then(|| (index, range.start - padding..range.end + padding))
    }
}

/// Returns the length in bytes of the footnote label at the start of `block`, with the space after
/// it, or 0 if there is none.
pub(super) fn measure_typed_label(block: &Block) -> usize {
    let (text, record) = (block.text(), block.record());
    let label = block.store.attributes.text(record.footnote_label);
    let preceding = block.index.checked_sub(1).map(|index| &block.store.records[index as usize]);
    let unbracketed = text.trim_start_matches(['[', '(']);
    let Some(after_label) = unbracketed.strip_prefix(label) else { return 0 };
    let rest = after_label.trim_start_matches([']', ')', '.', ':']);
    let is_span =
        block.span_records().iter().take(2).any(|span| span.text.range() == (0..label.len()));
    let has_list_marker =
        block.store.containers[block.container().container_block as usize].tag == Tag::Li;
    let is_delimited = rest.len() < after_label.len();
    let is_label = match () {
        () if matches!(block.kind(), BlockKind::Code | BlockKind::Table) => false,
        () if preceding.is_some_and(|it| it.footnote_id == record.footnote_id) => false,
        () if unbracketed.len() < text.len() => is_delimited,
        () => {
            is_span
                || rest.is_empty()
                || (rest.starts_with(' ') && (is_delimited || !has_list_marker))
        }
    };
    if is_label { text.len() - rest.trim_start().len() } else { 0 }
}
