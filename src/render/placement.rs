//! The sequence of the blocks and bylines of a Markdown output.

use super::list_marker::measure_typed_marker;
use super::{Bylines, Footnotes, RenderOptions};
use crate::document::{Block, BlockKind, ROOT};

/// A block, with the syntax and the containers in which it is written.
#[derive(Clone, Copy)]
pub(crate) struct Placement<'a> {
    pub block: &'a Block,
    /// The block whose containers enclose it. It differs from `block` only for a byline.
    pub host: &'a Block,
    /// Containers with a higher id are not rendered.
    pub last_container: u32,
    /// The kind that it is written as: its own, or `Paragraph`.
    pub kind: BlockKind,
}

impl<'a> Placement<'a> {
    fn from_block(block: &'a Block) -> Self {
        Self { block, host: block, last_container: u32::MAX, kind: block.kind() }
    }

    pub fn is_byline(&self) -> bool {
        !std::ptr::eq(self.block, self.host)
    }

    pub fn find_note_index(&self, footnotes: &Footnotes<'_>) -> Option<usize> {
        footnotes.find_note_index(self.block).filter(|_| !self.is_byline())
    }

    /// The length in bytes of the text's list marker, if the line prefix has it too.
    pub(super) fn measure_typed_marker(&self) -> usize {
        if self.last_container == ROOT { 0 } else { measure_typed_marker(self.block) }
    }
}

/// Iterates over the `blocks` that `options` include, and the `bylines` before them. Each comes with
/// the index in `blocks` of its host.
pub(crate) fn place_blocks<'a>(
    blocks: &'a [Block],
    bylines: &'a Bylines,
    options: &'a RenderOptions,
) -> impl Iterator<Item = (usize, Placement<'a>)> {
    let (mut bylines, mut next_index) = (bylines.iter().peekable(), 0);
    std::iter::from_fn(move || {
        loop {
            let (index, host) = (next_index, blocks.get(next_index)?);
            if let Some((anchor, block)) = bylines.next_if(|(anchor, _)| anchor.host_index <= index)
            {
                let (last_container, kind) = (anchor.last_container, BlockKind::Paragraph);
                return Some((index, Placement { block, host, last_container, kind }));
            }
            next_index += 1;
            if options.includes_block(host) {
                return Some((index, Placement::from_block(host)));
            }
        }
    })
}
