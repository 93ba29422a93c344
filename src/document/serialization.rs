//! Serialization and validation of documents and blocks.

use foldhash::HashSet;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use url::Url;

use super::owned_block::{Content, Element, OwnedBlock, is_default};
use super::status_signals::StatusSignals;
use super::structured_data::StructuredData;
use super::{
    Block, BlockKind, ContentSource, Document, HiddenText, HiddenTextLog, InlineNames, Metadata,
    Outlink, ROOT, SpanKind, Store, strip_credentials,
};

/// Increment this when an older release would misinterpret the serialized data.
const FORMAT_VERSION: u32 = 1;

/// A typical page has this many nodes for each stored element or block.
const NODES_PER_ITEM: usize = 4;

const MIN_ATTRIBUTE_BUDGET_BYTES: usize = 1 << 20;
/// An attribute value up to this length is always stored.
const MAX_FREE_ATTRIBUTE_BYTES: usize = 128;

/// Serialized first and checked on deserialization, so that a version mismatch is reported before
/// any other error.
struct Version;

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(FORMAT_VERSION)
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            FORMAT_VERSION => Ok(Self),
            version => Err(D::Error::custom(format!(
                "format version {version} is not supported; this release reads version {FORMAT_VERSION}"
            ))),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct StoredDocument {
    version: Version,
    #[serde(default)]
    url: Option<String>,
    /// The base URL of the blocks' relative URLs.
    #[serde(default)]
    base: Option<String>,
    #[serde(default)]
    metadata: Metadata,
    #[serde(default)]
    declared_types: Vec<String>,
    #[serde(default)]
    outlinks: Vec<Outlink>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    encoding: Option<String>,
    #[serde(default)]
    content_source: ContentSource,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    hidden_text: Vec<HiddenText>,
    #[serde(default, skip_serializing_if = "is_default")]
    status_signals: StatusSignals,
    #[serde(default, skip_serializing_if = "is_default")]
    structured_data: StructuredData,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    applied_selectors: Vec<String>,
    #[serde(default)]
    inline_elements: InlineNames,
    /// Element ids start at 1; id 0 is the root.
    elements: Vec<Element>,
    blocks: Vec<Content>,
}

#[derive(Serialize, Deserialize)]
struct StoredBlock {
    version: Version,
    #[serde(flatten)]
    content: Content,
    #[serde(default)]
    path: Vec<Element>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    base: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    document_id: u64,
}

impl Serialize for Document {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let elements = self.blocks.first().into_iter().flat_map(|Block { store, .. }| {
            let containers = store.containers[1..].iter();
            containers.map(|container| Element {
                parent: Some(container.parent),
                ..Element::from_container(store, container)
            })
        });
        let blocks = self.blocks.iter();
        let mut stored = StoredDocument {
            version: Version,
            url: self.url.clone(),
            base: self.blocks.first().and_then(|block| block.store.base.clone()).map(String::from),
            metadata: self.metadata.clone(),
            declared_types: self.declared_types.clone(),
            outlinks: self.outlinks.clone(),
            encoding: self.encoding.clone(),
            content_source: self.content_source,
            hidden_text: self.hidden_text().to_vec(),
            status_signals: self.status_signals.clone(),
            structured_data: self.structured_data.clone(),
            warnings: self.warnings.clone(),
            applied_selectors: self.applied_selectors.clone(),
            inline_elements: self
                .blocks
                .first()
                .map(|block| block.store.list_inline_names())
                .unwrap_or_default(),
            elements: elements.collect(),
            blocks: blocks
                .map(|block| Content {
                    parent: Some(block.record().container),
                    ..Content::from_block(block)
                })
                .collect(),
        };
        stored.limit_repeated_attributes();
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Document {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        StoredDocument::deserialize(deserializer)?.into_document().map_err(D::Error::custom)
    }
}

impl StoredDocument {
    /// Omits attribute values once their repetitions exceed a budget. The parser reopens an unclosed
    /// formatting element in every paragraph, so they would otherwise dwarf the input.
    fn limit_repeated_attributes(&mut self) {
        let item_count = self.elements.len() + self.blocks.len();
        let mut remaining_bytes =
            MIN_ATTRIBUTE_BUDGET_BYTES + item_count * MAX_FREE_ATTRIBUTE_BYTES;
        let mut seen = HashSet::default();
        let element_values =
            self.elements.iter_mut().flat_map(|element| element.attributes.values_mut());
        let inline_classes = self.blocks.iter_mut().map(|block| &mut block.inline_class);
        for value in element_values.chain(inline_classes) {
            if value.len() > MAX_FREE_ATTRIBUTE_BYTES && !seen.insert(value.clone()) {
                match remaining_bytes.checked_sub(value.len()) {
                    Some(rest) => remaining_bytes = rest,
                    None => *value = String::new(),
                }
            }
        }
    }

    fn into_document(self) -> Result<Document, String> {
        let mut store =
            Store::with_capacity((self.elements.len() + self.blocks.len()) * NODES_PER_ITEM);
        store.base = parse_base_url(self.base.as_deref())?;
        for (item, element_id) in self.elements.iter().zip(ROOT + 1..) {
            let parent = item
                .parent
                .ok_or_else(|| format!("element {element_id}: missing field `parent`"))?;
            if parent >= element_id {
                return Err(format!(
                    "element {element_id}: `parent` must be less than {element_id}, got {parent}"
                ));
            }
            let container = item.to_container(&mut store, parent);
            store.containers.push(container);
        }
        for (index, item) in self.blocks.iter().enumerate() {
            let parent =
                item.parent.ok_or_else(|| format!("block {index}: missing field `parent`"))?;
            if parent as usize >= store.containers.len() {
                return Err(format!("block {index}: parent element {parent} does not exist"));
            }
            item.validate().map_err(|message| format!("block {index}: {message}"))?;
            item.add_to_store(&mut store, parent);
        }
        if let Some(link) = self.outlinks.iter().find(|link| link.block >= Some(self.blocks.len()))
        {
            return Err(format!(
                "outlink {:?}: `block` must be less than the block count {}",
                link.url,
                self.blocks.len()
            ));
        }
        if let Some(hidden) =
            self.hidden_text.iter().find(|hidden| hidden.block > self.blocks.len())
        {
            return Err(format!(
                "hidden text: `block` must be at most the block count {}, got {}",
                self.blocks.len(),
                hidden.block
            ));
        }
        store.content_source = self.content_source;
        store.hidden_text = HiddenTextLog::from_resolved(self.hidden_text);
        store.inline_elements.stored_names = self.inline_elements;
        Ok(Document {
            url: self.url,
            metadata: self.metadata,
            declared_types: self.declared_types,
            outlinks: self.outlinks,
            encoding: self.encoding,
            status_signals: self.status_signals,
            structured_data: self.structured_data,
            warnings: self.warnings,
            applied_selectors: self.applied_selectors,
            ..store.into_document()
        })
    }
}

impl Serialize for Block {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let OwnedBlock { content, path, base } = OwnedBlock::from_block(self);
        StoredBlock {
            version: Version,
            content,
            path,
            base: base.map(String::from),
            document_id: self.document_id(),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Block {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredBlock { content, path, base, document_id, .. } =
            StoredBlock::deserialize(deserializer)?;
        content.validate().map_err(D::Error::custom)?;
        let base = parse_base_url(base.as_deref()).map_err(D::Error::custom)?;
        Ok(OwnedBlock { content, path, base }.into_block(document_id))
    }
}

fn parse_base_url(base: Option<&str>) -> Result<Option<Url>, String> {
    let parse =
        |base| Url::parse(base).map_err(|error| format!("invalid base URL {base:?}: {error}"));
    Ok(base.map(parse).transpose()?.map(strip_credentials))
}

impl Content {
    /// Checks the invariants that the renderers rely on.
    pub(super) fn validate(&self) -> Result<(), String> {
        if self.kind == BlockKind::Heading && !(1..=6).contains(&self.level) {
            return Err(format!("heading `level` must be 1 to 6, got {}", self.level));
        }
        let allowed_controls: &[char] = match self.kind {
            BlockKind::Code | BlockKind::Table => &['\n', '\t'],
            BlockKind::Heading => &[],
            _ => &['\n'],
        };
        // 0xC2 is the lead byte of the C1 controls.
        let may_be_control = |byte: u8| (byte < b' ') | (byte == 0x7F) | (byte == 0xC2);
        if self.text.bytes().fold(false, |found, byte| found | may_be_control(byte))
            && let Some(c) =
                self.text.chars().find(|c| c.is_control() && !allowed_controls.contains(c))
        {
            return Err(format!("{} `text` contains the control character {c:?}", self.kind));
        }
        if self.kind == BlockKind::Rule && !self.text.is_empty() {
            return Err("rule `text` must be empty".to_owned());
        }
        if let Some([start, end]) = self.source_range.filter(|[start, end]| start >= end) {
            return Err(format!("`source_range` must start before its end, got [{start}, {end}]"));
        }
        self.validate_spans()
    }

    fn validate_spans(&self) -> Result<(), String> {
        let mut open_spans: Vec<(SpanKind, usize)> = Vec::new();
        let mut previous_start = 0;
        for span in &self.spans {
            let (range, kind) = (&span.range, span.style.to_parts().0);
            let Some(text) = self.text.get(range.clone()) else {
                return Err(format!("span {range:?} is not a valid byte range of `text`"));
            };
            open_spans.retain(|(_, end)| *end > range.start);
            let is_well_nested = range.start >= previous_start
                && open_spans
                    .iter()
                    .all(|(outer_kind, end)| *outer_kind != kind && range.end <= *end);
            let crosses_cells = self.kind == BlockKind::Table && text.contains(['\t', '\n']);
            if !is_well_nested || crosses_cells {
                return Err(format!(
                    "span {range:?} is out of order, overlaps another span or crosses a cell boundary"
                ));
            }
            if kind.is_object() && !text.is_empty() {
                return Err(format!("image or embed span must be empty, got {range:?}"));
            }
            previous_start = range.start;
            open_spans.push((kind, range.end));
        }
        Ok(())
    }
}
