//! Nodes dropped by the caller's selectors: logs them, and keeps fallbacks from restoring their
//! text.

use foldhash::HashSet;

use super::text_buffer::Separator;
use super::{BlockBuilder, collect_text};
use crate::document::words::hash_words;
use crate::document::{BlockKind, Store, Tag};
use crate::html::parser::Node;

/// Number of consecutive equal words at which two texts count as overlapping.
const SHINGLE_WORD_COUNT: usize = 6;

impl<'t> BlockBuilder<'t> {
    /// Excludes `node` from the current block and queues it for `emit_dropped_nodes`.
    pub(super) fn defer_dropped_node(&mut self, node: Node<'t>) {
        self.buffer.request_separator(if node.tag().is_some() {
            Separator::WordBoundary
        } else {
            Separator::Space
        });
        self.is_after_image |= matches!(node.tag(), Some(Tag::Img | Tag::Picture));
        self.dropped_nodes.push(node);
    }

    /// Emits each queued node as a separate dropped block, so that it appears in the removal log.
    pub(super) fn emit_dropped_nodes(&mut self) {
        for node in std::mem::take(&mut self.dropped_nodes) {
            self.buffer.push_text(&mut self.output.store, &collect_text(node));
            if self.buffer.has_text(&self.output.store) {
                self.pending_record.dropped = true;
                for part in std::iter::once(node).chain(node.descendants()) {
                    self.pending_record.source.include(part.source_range());
                }
                self.emit_block(BlockKind::Paragraph);
            }
        }
        self.buffer.separator = Separator::None;
    }
}

/// Word shingles of all dropped blocks, used to detect the same text in `noscript` or JSON-LD.
pub(super) struct DroppedText(HashSet<[u32; SHINGLE_WORD_COUNT]>);

impl DroppedText {
    pub fn from_store(store: &Store) -> Self {
        let dropped = store.records.iter().filter(|record| record.dropped);
        Self(
            dropped.flat_map(|record| iterate_shingles(&store.text[record.text.range()])).collect(),
        )
    }

    pub fn overlaps(&self, text: &str) -> bool {
        !self.0.is_empty() && iterate_shingles(text).any(|shingle| self.0.contains(&shingle))
    }
}

fn iterate_shingles(text: &str) -> impl Iterator<Item = [u32; SHINGLE_WORD_COUNT]> {
    let windows = hash_words(text).scan([0; SHINGLE_WORD_COUNT], |shingle, word_hash| {
        shingle.rotate_left(1);
        shingle[SHINGLE_WORD_COUNT - 1] = word_hash;
        Some(*shingle)
    });
    windows.skip(SHINGLE_WORD_COUNT - 1)
}
