//! Block transformations for data augmentation.

use crate::Block;
use crate::document::{Content, OwnedBlock, build_blocks};

/// How much of its markup a block loses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stripping {
    None,
    Attributes,
    /// The attributes, and all ancestors except its container.
    Ancestors,
}

/// Copies `blocks` with their markup stripped. Each takes the content of the block at
/// `get_source(index)`. With `None` it is left empty, which is much faster and keeps the indices.
pub(super) fn rebuild_blocks(
    blocks: &[Block],
    stripping: Stripping,
    get_source: impl Fn(usize) -> Option<usize>,
) -> Vec<Block> {
    build_blocks(blocks.iter().enumerate().map(|(index, original)| {
        let Some(source) = get_source(index) else {
            return OwnedBlock {
                content: Content::default(),
                path: Vec::new(),
                base: original.store.base.clone(),
            };
        };
        let mut block = OwnedBlock::from_block(original);
        if source != index {
            block.content = Content::from_block(&blocks[source]);
        }
        if stripping == Stripping::Ancestors {
            block.path.drain(..block.path.len().saturating_sub(1));
            block.path.iter_mut().for_each(|element| element.position = 0);
        }
        if stripping != Stripping::None {
            block.content.inline_class.clear();
            block.path.iter_mut().for_each(|element| element.attributes.clear());
        }
        block
    }))
}
