//! Copies blocks to a store of their own, so that the rest of their page can be freed.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::owned_block::Content;
use super::{Block, Document, HiddenTextLog, ROOT, Store};

impl Block {
    /// Returns an equal block that holds only its own data. A block or a clone of it otherwise keeps
    /// all blocks of its page in memory.
    ///
    /// ```
    /// let heading = pagepith::Document::parse("<h1>Tides</h1><p>Twice a day.")?.blocks()[0].detach();
    /// assert_eq!(heading.text(), "Tides");
    /// # Ok::<(), pagepith::Error>(())
    /// ```
    #[must_use]
    pub fn detach(&self) -> Self {
        Self { store: Arc::new(copy_blocks(self, std::slice::from_ref(self))), index: 0 }
    }
}

impl Document {
    /// Frees the memory of the blocks that [`retain`](Self::retain) removed or that were not passed
    /// to [`from_blocks`](Self::from_blocks), unless another block or document still refers to them.
    pub fn shrink_to_fit(&mut self) {
        self.hidden_text = HiddenTextLog::from_resolved(self.hidden_text().to_vec());
        let Some(first) = self.blocks.first() else { return self.blocks.shrink_to_fit() };
        let mut store = copy_blocks(first, &self.blocks);
        store.inline_elements.stored_names = first.store.list_inline_names();
        self.blocks = super::create_handles(&Arc::new(store));
    }
}

/// Copies `blocks`, which share the store of `first`, and their ancestors. The containers keep the
/// fields that were computed from the whole page.
fn copy_blocks(first: &Block, blocks: &[Block]) -> Store {
    let (source, mut store) = (&*first.store, Store::with_capacity(0));
    let mut new_ids = BTreeMap::from([(ROOT, ROOT)]);
    for block in blocks {
        let mut id = block.record().container;
        while new_ids.insert(id, ROOT).is_none() {
            id = source.containers[id as usize].parent;
        }
    }
    new_ids.values_mut().zip(ROOT..).for_each(|(new_id, index)| *new_id = index);
    for &id in new_ids.keys().skip(1) {
        let mut copy = source.containers[id as usize];
        (copy.parent, copy.container_block) =
            (new_ids[&copy.parent], new_ids[&copy.container_block]);
        copy.attributes =
            copy.attributes.map(|it| store.attributes.intern(source.attributes.text(it)));
        store.containers.push(copy);
    }
    for block in blocks {
        Content::from_block(block).add_to_store(&mut store, new_ids[&block.record().container]);
    }
    let is_one_tree = store.containers[1..].iter().filter(|it| it.parent == ROOT).count() <= 1;
    Store {
        base: source.base.clone(),
        content_source: source.content_source,
        source_document_id: is_one_tree.then(|| first.document_id()),
        ..store
    }
}
