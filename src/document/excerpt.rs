//! Copies blocks out of their enclosing elements, so that they render as a text of their own.

use foldhash::HashMap;

use super::owned_block::{Content, Element};
use super::{Block, BlockKind, ROOT, Store};

/// Copies `blocks`, which must share a store, without the container `root` and its ancestors. An
/// enclosing list item or quote then adds no marker to the rendered copies.
pub(crate) fn copy_excerpt<'a>(
    blocks: impl IntoIterator<Item = &'a Block>,
    root: u32,
) -> Vec<Block> {
    let mut store = Store::with_capacity(0);
    let mut copied_ids: HashMap<u32, u32> = HashMap::default();
    for block in blocks {
        let source = &*block.store;
        if store.records.is_empty() {
            store.base.clone_from(&source.base);
        }
        let container = block.record().container;
        let uncopied: Vec<_> = source
            .ancestors(container)
            .take_while(|(id, _)| *id > root && !copied_ids.contains_key(id))
            .collect();
        for &(id, original) in uncopied.iter().rev() {
            let parent = copied_ids.get(&original.parent).copied().unwrap_or(ROOT);
            let copy = Element::from_container(source, original).to_container(&mut store, parent);
            copied_ids.insert(id, store.containers.len() as u32);
            store.containers.push(copy);
        }
        let mut content = Content::from_block(block);
        let is_unnested = block.container().container_block <= root;
        if is_unnested && matches!(content.kind, BlockKind::ListItem | BlockKind::Quote) {
            content.kind = BlockKind::Paragraph;
        }
        content.add_to_store(&mut store, copied_ids.get(&container).copied().unwrap_or(ROOT));
    }
    store.into_blocks()
}
