//! Tracks the lists, items and quotes that open and close between consecutive blocks.

use crate::document::{Block, Container, Tag};

/// The ids of the container blocks that enclose the current block, outermost first.
#[derive(Default)]
pub(crate) struct NestingStack {
    pub current: Vec<u32>,
    /// The same for the previous block.
    pub previous: Vec<u32>,
}

pub(super) fn is_list(tag: Tag) -> bool {
    matches!(tag, Tag::Ul | Tag::Ol)
}

pub(super) fn get_container(block: &Block, id: u32) -> &Container {
    &block.store.containers[id as usize]
}

impl NestingStack {
    /// Makes `block` current, and returns the number of containers that it shares with the previous
    /// block. Only containers whose id and tag satisfy `is_tracked` are recorded.
    pub fn advance_to(&mut self, block: &Block, is_tracked: impl Fn(u32, Tag) -> bool) -> usize {
        std::mem::swap(&mut self.current, &mut self.previous);
        let get_tag = |id: u32| get_container(block, id).rendered_tag();
        self.current.clear();
        self.current.extend(
            block
                .store
                .container_blocks(block.record().container)
                .filter(|&id| is_tracked(id, get_tag(id))),
        );
        self.current.reverse();
        let mut shared_depth = 0;
        while let (Some(&current_id), Some(&previous_id)) =
            (self.current.get(shared_depth), self.previous.get(shared_depth))
        {
            // Rich-text editors emit a sublist as a sibling of its item, not as a child.
            if is_list(get_tag(current_id))
                && get_tag(previous_id) == Tag::Li
                && shared_depth > 0
                && is_list(get_tag(self.current[shared_depth - 1]))
            {
                self.current.insert(shared_depth, previous_id);
            } else if current_id != previous_id {
                break;
            }
            shared_depth += 1;
        }
        shared_depth
    }
}
