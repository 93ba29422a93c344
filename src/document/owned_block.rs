//! The owned representation of a block, used to construct, serialize and move it between stores.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;
use url::Url;

use super::{
    AttributeKind, Block, BlockKind, Container, Extent, ListMarker, Numbering, ROOT, Record,
    SourceRange, Span, Store, Tag,
};

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The fields of a block, without its ancestors.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Content {
    /// In a stored document, the id of the parent element.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parent: Option<u32>,
    pub kind: BlockKind,
    pub text: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub level: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    pub spans: Vec<Span>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub language: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub has_header: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub dropped: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub protected: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub inline_class: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub footnote_id: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub footnote_label: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub anchor: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub source_range: Option<[u32; 2]>,
}

/// The fields of a container, without inherited state.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Element {
    /// In a stored document, the id of the parent element.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parent: Option<u32>,
    pub tag: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub position: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub number: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub numbering: Numbering,
    #[serde(default, skip_serializing_if = "is_default")]
    pub checked: Option<bool>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub aria_hidden: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub attributes: BTreeMap<AttributeKind, String>,
}

/// A block that does not reference a store.
#[derive(Debug, PartialEq)]
pub(crate) struct OwnedBlock {
    pub content: Content,
    /// The ancestor elements, outermost first.
    pub path: Vec<Element>,
    /// The base URL of its relative URLs.
    pub base: Option<Url>,
}

impl Content {
    pub fn from_block(block: &Block) -> Self {
        let record = block.record();
        Self {
            parent: None,
            kind: record.kind,
            text: block.text().to_owned(),
            level: record.level,
            spans: block
                .span_records()
                .iter()
                .map(|span| block.store.to_unresolved_span(span))
                .collect(),
            language: block.language().unwrap_or_default().to_owned(),
            has_header: record.has_header,
            dropped: record.dropped,
            protected: record.protected,
            inline_class: block.store.attributes.text(record.inline_class).to_owned(),
            footnote_id: block.store.attributes.text(record.footnote_id).to_owned(),
            footnote_label: block.store.attributes.text(record.footnote_label).to_owned(),
            anchor: block.target_name().unwrap_or_default().to_owned(),
            source_range: block.source_range().map(|_| [record.source.start, record.source.end]),
        }
    }

    pub fn add_to_store(&self, store: &mut Store, container: u32) {
        let (text_start, spans_start) = (store.text.len(), store.spans.len());
        store.text.push_str(&self.text);
        self.spans.iter().for_each(|span| store.add_span(span));
        let record = Record {
            kind: self.kind,
            level: self.level,
            has_header: self.has_header,
            dropped: self.dropped,
            protected: self.protected,
            container,
            inline_class: store.attributes.intern(&self.inline_class),
            footnote_id: store.attributes.intern(&self.footnote_id),
            footnote_label: store.attributes.intern(&self.footnote_label),
            text: Extent::new(text_start, store.text.len()),
            spans: Extent::new(spans_start, store.spans.len()),
            language: store.add_string(&self.language),
            anchor: store.add_string(&self.anchor),
            source: self
                .source_range
                .map(|[start, end]| SourceRange { start, end })
                .unwrap_or_default(),
            ..Record::default()
        };
        store.add_record(record);
    }
}

impl Element {
    pub fn from_tag(tag: &str) -> Self {
        Self { tag: tag.to_ascii_lowercase(), ..Self::default() }
    }

    pub fn from_container(store: &Store, container: &Container) -> Self {
        let attributes = AttributeKind::ALL
            .iter()
            .map(|&kind| (kind, store.attributes.text(container.attribute(kind))))
            .filter(|(kind, value)| *kind != AttributeKind::CustomTag && !value.is_empty());
        Self {
            parent: None,
            tag: store.tag_name(container).to_owned(),
            position: container.position,
            number: container.marker.number,
            numbering: container.marker.numbering,
            checked: container.marker.checked,
            aria_hidden: container.aria_hidden,
            attributes: attributes.map(|(kind, value)| (kind, value.to_owned())).collect(),
        }
    }

    pub fn to_container(&self, store: &mut Store, parent: u32) -> Container {
        let tag = Tag::from_name(&self.tag).unwrap_or(Tag::Other);
        let mut container = Container::new(parent, tag, self.position);
        container.marker =
            ListMarker { number: self.number, numbering: self.numbering, checked: self.checked };
        container.aria_hidden = self.aria_hidden;
        for (kind, value) in &self.attributes {
            container.attributes[*kind as usize] = store.attributes.intern(value);
        }
        if tag == Tag::Other {
            container.attributes[AttributeKind::CustomTag as usize] =
                store.attributes.intern(&self.tag);
        }
        container
    }
}

impl OwnedBlock {
    pub fn from_block(block: &Block) -> Self {
        let ancestors = block.store.ancestors(block.record().container);
        let mut path: Vec<_> = ancestors
            .map(|(_, container)| Element::from_container(&block.store, container))
            .collect();
        path.reverse();
        Self { content: Content::from_block(block), path, base: block.store.base.clone() }
    }

    /// Copies `block` with absolute URLs, so that it can share a store with blocks of other pages.
    fn from_block_with_resolved_urls(block: &Block) -> Self {
        let mut owned_block = Self { base: None, ..Self::from_block(block) };
        owned_block.content.spans = block.spans().collect();
        owned_block
    }

    /// `document_id` is that of the block that this is a copy of, or else 0.
    pub fn into_block(self, document_id: u64) -> Block {
        let store = build_store([(document_id, self)]);
        Store { source_document_id: Some(document_id), ..store }.into_blocks().remove(0)
    }
}

impl Block {
    /// Identifies the element tree that the block is from, also after it is copied or serialized.
    /// It has 53 bits, which JSON parsers that use `f64` preserve.
    pub(super) fn document_id(&self) -> u64 {
        let store = &*self.store;
        store.source_document_id.unwrap_or_else(|| {
            let hash = store.content_hash.get_or_init(|| {
                let base = store.base.as_ref().map_or("", Url::as_str);
                let seed = XxHash3_64::oneshot(base.as_bytes());
                XxHash3_64::oneshot_with_seed(seed, store.text.as_bytes())
            });
            // A merged store has one outermost element for each document.
            let outermost = store.ancestors(self.record().container).last();
            (hash >> 11) ^ u64::from(outermost.map_or(ROOT, |(id, _)| id))
        })
    }
}

/// Builds one store from `blocks`, in which equal path prefixes share containers. All `blocks` must
/// have the same `base`.
#[cfg(feature = "train")]
pub(crate) fn build_blocks(blocks: impl IntoIterator<Item = OwnedBlock>) -> Vec<Block> {
    build_store(blocks.into_iter().map(|block| (0, block))).into_blocks()
}

/// Elements from HTML are shared only between `blocks` with the same document id.
fn build_store(blocks: impl IntoIterator<Item = (u64, OwnedBlock)>) -> Store {
    let mut store = Store::with_capacity(0);
    let mut container_ids = HashMap::default();
    for (document_id, owned_block) in blocks {
        let mut parent = ROOT;
        for (depth, element) in owned_block.path.iter().enumerate() {
            let container = element.to_container(&mut store, parent);
            let position = (container.position > 0).then_some((document_id, container.position));
            let key = (parent, container.tag, position, container.attributes);
            // A constructed block shares its ancestors, but not its innermost element.
            let is_unshared = container.position == 0 && depth + 1 == owned_block.path.len();
            parent = match container_ids.get(&key) {
                Some(&id) if !is_unshared => id,
                _ => {
                    store.containers.push(container);
                    store.containers.len() as u32 - 1
                }
            };
            container_ids.insert(key, parent);
        }
        owned_block.content.add_to_store(&mut store, parent);
        store.base = owned_block.base;
    }
    store
}

/// Returns `blocks` in one shared store, so that their container ids are comparable.
pub(crate) fn merge_stores(blocks: &[Block]) -> Cow<'_, [Block]> {
    if blocks.windows(2).all(|pair| Arc::ptr_eq(&pair[0].store, &pair[1].store)) {
        return Cow::Borrowed(blocks);
    }
    let copy_block = match blocks.windows(2).all(|pair| pair[0].store.base == pair[1].store.base) {
        true => OwnedBlock::from_block,
        false => OwnedBlock::from_block_with_resolved_urls,
    };
    let copies = blocks.iter().map(|block| (block.document_id(), copy_block(block)));
    Cow::Owned(build_store(copies).into_blocks())
}
