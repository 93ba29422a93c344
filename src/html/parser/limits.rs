//! Limits on the input that the parser accepts.

use super::Tree;
use crate::Error;

/// Tree offsets are 32 bits wide, and decoding can multiply the length of a text.
const MAX_ADDRESSABLE_BYTES: usize = 384 << 20;

/// Limits for one page. Exceeding one stops parsing with an error that names it.
///
/// ```
/// let mut limits = pagepith::Limits::default();
/// limits.max_bytes = 10 << 20;
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The maximum page size in bytes: 128 MiB by default. Larger values are clamped to 384 MiB.
    pub max_bytes: usize,
    /// The maximum nesting depth of elements, including `html` and `body`: 16,384 by default.
    pub max_depth: usize,
    /// The maximum number of elements and text nodes, and also of blocks: 2,000,000 by default.
    /// This bounds the memory for a page of very short blocks.
    pub max_nodes: usize,
    /// The maximum number of times that the parser examines an open element: 100,000,000 by
    /// default. This bounds the time for misnested markup at great depth.
    pub max_parser_steps: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            max_bytes: 128 << 20,
            max_depth: 16_384,
            max_nodes: 2_000_000,
            max_parser_steps: 100_000_000,
        }
    }
}

impl Limits {
    pub(crate) fn check_size(&self, bytes: usize) -> Result<(), Error> {
        let limit = self.max_bytes.min(MAX_ADDRESSABLE_BYTES);
        if bytes > limit { Err(Error::TooLarge { limit }) } else { Ok(()) }
    }

    pub(crate) fn check_node_count(&self, node_count: usize) -> Result<(), Error> {
        let limit = self.max_nodes;
        if node_count > limit { Err(Error::TooManyNodes { limit }) } else { Ok(()) }
    }

    pub(super) fn check_depth(&self, tree: &Tree) -> Result<(), Error> {
        let limit = self.max_depth;
        if tree.len() > limit && compute_depth(tree) > limit {
            Err(Error::TooDeep { limit })
        } else {
            Ok(())
        }
    }
}

/// Returns the maximum nesting depth of elements.
pub(super) fn compute_depth(tree: &Tree) -> usize {
    let (mut max_depth, mut pending) =
        (0, Vec::from_iter(tree.root().first_child().map(|n| (n, 1))));
    while let Some((node, depth)) = pending.pop() {
        if node.tag().is_some() {
            max_depth = max_depth.max(depth);
        }
        pending.extend(node.next_sibling().map(|sibling| (sibling, depth)));
        pending.extend(node.first_child().map(|child| (child, depth + 1)));
    }
    max_depth
}
