//! The location of a node or a block in the input.

use std::ops::Range;
use std::sync::Arc;

use super::{Block, Document};

/// A byte range of the input. The default is no range, and is the identity of `include`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SourceRange {
    pub start: u32,
    pub end: u32,
}

impl Default for SourceRange {
    #[inline]
    fn default() -> Self {
        Self { start: u32::MAX, end: 0 }
    }
}

impl SourceRange {
    #[inline]
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// Extends the range to cover `other`.
    #[inline]
    pub fn include(&mut self, other: Self) {
        *self = Self { start: self.start.min(other.start), end: self.end.max(other.end) };
    }

    #[inline]
    pub fn to_range(self) -> Option<Range<usize>> {
        (self.start < self.end).then_some(self.start as usize..self.end as usize)
    }

    /// Excludes the ASCII whitespace at both ends of the range of `source`.
    #[inline]
    pub fn trim(self, source: &str) -> Self {
        let Some(bytes) = self.to_range().and_then(|range| source.as_bytes().get(range)) else {
            return Self::default();
        };
        let start = self.end as usize - bytes.trim_ascii_start().len();
        Self::new(start, self.start as usize + bytes.trim_ascii_end().len())
    }
}

impl Document {
    /// Converts the source ranges of a document that was just parsed from a text other than the
    /// caller's input.
    pub(crate) fn map_source_ranges(
        &mut self,
        map_range: impl Fn(Range<usize>) -> Option<Range<usize>>,
    ) {
        let Some(Block { mut store, .. }) = std::mem::take(&mut self.blocks).pop() else { return };
        let records = &mut Arc::get_mut(&mut store).expect("no block has been shared yet").records;
        for record in records {
            let range = record.source.to_range().and_then(&map_range);
            record.source = range.map(|it| SourceRange::new(it.start, it.end)).unwrap_or_default();
        }
        self.blocks = super::create_handles(&store);
    }
}
