//! Emits the record of each finished block, and the containers above it.

use super::fallback::Visibility;
use super::text_buffer::Separator;
use super::{BlockBuilder, Mode};
use crate::document::{BlockKind, Container, Extent, ROOT, Record, SourceRange, Symbol, Tag};

impl BlockBuilder<'_> {
    /// Ends the current block, and makes the top frame the container of the next one.
    #[inline(always)]
    pub(super) fn start_block(&mut self) {
        self.flush_block();
        self.block_frame_index = self.stack.len() as u32 - 1;
        self.top_frame_mut().first_record_index = self.output.store.records.len() as u32;
    }

    /// Emits the current block unless it is empty.
    #[inline(always)]
    pub(super) fn flush_block(&mut self) {
        if !self.buffer.is_empty(&self.output.store) {
            self.emit_buffered_block();
        }
        self.buffer.separator = Separator::None;
        self.pending_record.inline_class = Symbol::NONE;
        self.pending_record.source = SourceRange::default();
        if !self.dropped_nodes.is_empty() {
            self.emit_dropped_nodes();
        }
    }

    #[inline(never)]
    fn emit_buffered_block(&mut self) {
        let kind = match self.context.mode {
            Mode::Code => return self.emit_code(),
            Mode::Table => BlockKind::Table,
            Mode::Flow if !self.buffer.has_text(&self.output.store) => BlockKind::Image,
            Mode::Flow if self.pending_record.level > 0 => BlockKind::Heading,
            Mode::Flow => self.context.kind,
        };
        self.emit_block(kind);
    }

    pub(super) fn emit_block(&mut self, kind: BlockKind) {
        let container = self.get_or_create_container();
        let store = &mut self.output.store;
        let (text, spans) = self.buffer.finish_block(store);
        let mut record =
            Record { kind, container, text, spans, ..std::mem::take(&mut self.pending_record) };
        record.dropped |= self.context.is_dropped;
        record.protected |= self.stack[self.block_frame_index as usize].element.node.is_protected();
        record.source = record.source.trim(self.source);
        // A block may have only generated text, such as the quotation mark of a `q` around blocks.
        if record.source.to_range().is_none() {
            record.source = self.stack[self.block_frame_index as usize].element.node.source_range();
        }
        if kind == BlockKind::Heading {
            record.anchor = self.find_heading_anchor();
        } else {
            // Keep the level pending: the heading's text may follow an image inside the heading.
            self.pending_record.level = std::mem::take(&mut record.level);
        }
        if kind != BlockKind::Code {
            record.language = Extent::default();
        }
        self.assign_footnote(&mut record);
        self.output.store.add_record(record);
        self.buffer.start_next_block(&self.output.store);
        let is_possible_duplicate =
            self.context.visibility == Visibility::Visible && self.context.is_possible_duplicate;
        self.output.visibilities.push(if is_possible_duplicate {
            Visibility::PossibleDuplicate
        } else {
            self.context.visibility
        });
    }

    /// Returns the container index of the current block-level element, allocating containers for it
    /// and its ancestors as needed.
    fn get_or_create_container(&mut self) -> u32 {
        let frames = &mut self.stack[..=self.block_frame_index as usize];
        let allocated_index =
            frames.iter().rposition(|frame| frame.container.is_some()).unwrap_or(0);
        let mut parent = frames[allocated_index].container.unwrap_or(ROOT);
        let store = &mut self.output.store;
        for frame in &mut frames[allocated_index + 1..] {
            let mut container = Container::new(parent, frame.element.tag, frame.sibling_position);
            container.attributes = frame.element.intern_container_attributes(store);
            container.aria_hidden = frame.element.is_aria_hidden();
            if frame.element.tag == Tag::Li {
                container.marker = frame.marker;
            }
            parent = store.containers.len() as u32;
            store.containers.push(container);
            frame.container = Some(parent);
        }
        parent
    }
}
