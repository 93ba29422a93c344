//! Converts microdata elements to JSON by the WHATWG algorithm, in the shape of JSON-LD.

use foldhash::HashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::map::Entry;
use serde_json::{Map, Value};
use url::Url;

use crate::document::text::collapse_whitespace;
use crate::document::{Extent, resolve_url};

/// The maximum nesting depth of items.
const MAX_DEPTH: usize = 24;
/// The maximum number of names in one `itemprop`, and of ids in one `itemref`.
const MAX_TOKENS: usize = 16;
/// `itemref` and nested properties repeat values. The output is cut off at this multiple of the input.
const MAX_EXPANSION: usize = 8;
const MIN_BUDGET_BYTES: usize = 1 << 18;
/// What visiting an element is charged to the budget.
const ELEMENT_BYTES: usize = 16;

/// An element with `itemscope` or `itemprop`, or one that `itemref` may name. Extents are in
/// [`Microdata::strings`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Element {
    /// The index after its last descendant.
    pub end: u32,
    pub id: Extent,
    /// Its `itemprop`.
    pub names: Extent,
    pub content: Content,
}

/// The value of a microdata element.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Content {
    /// Its `itemtype`, `itemid` and `itemref`.
    Item {
        types: Extent,
        item_id: Extent,
        references: Extent,
    },
    Attribute(Extent),
    Url(Extent),
    /// A range of [`Microdata::text`].
    Text(Extent),
}

/// The microdata of a page. It is serialized as its JSON values.
#[derive(Clone, Debug, Default)]
pub(crate) struct Microdata {
    /// In document order.
    pub elements: Vec<Element>,
    /// Attribute values.
    pub strings: String,
    /// The text inside properties, unnormalized. Nested properties share it.
    pub text: String,
    pub base: Option<Url>,
    /// The items of a deserialized document, which has no elements.
    pub stored_items: Vec<Value>,
}

impl Microdata {
    pub(super) fn is_empty(&self) -> bool {
        self.elements.is_empty() && self.stored_items.is_empty()
    }

    /// Returns the top-level items, and then those with an `itemprop` that no item contains.
    pub(super) fn to_values(&self) -> Vec<Value> {
        let input_bytes =
            self.strings.len() + self.text.len() + self.elements.len() * ELEMENT_BYTES;
        let ids =
            self.elements.iter().map(|it| &self.strings[it.id.range()]).zip(0..self.elements.len());
        let mut converter = Converter {
            microdata: self,
            // The first element with an id wins.
            indices_by_id: ids.rev().filter(|(id, _)| !id.is_empty()).collect(),
            is_converted: vec![false; self.elements.len()],
            open_items: Vec::new(),
            remaining_bytes: MIN_BUDGET_BYTES + MAX_EXPANSION * input_bytes,
        };
        let mut items = self.stored_items.clone();
        for is_property in [false, true] {
            for (index, element) in self.elements.iter().enumerate() {
                if matches!(element.content, Content::Item { .. })
                    && element.names.range().is_empty() != is_property
                    && !converter.is_converted[index]
                {
                    items.extend(converter.convert_element(index, ""));
                }
            }
        }
        items
    }
}

impl Serialize for Microdata {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_values().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Microdata {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { stored_items: Vec::deserialize(deserializer)?, ..Self::default() })
    }
}

struct Converter<'m> {
    microdata: &'m Microdata,
    indices_by_id: HashMap<&'m str, usize>,
    is_converted: Vec<bool>,
    /// The items that are being converted, to which a reference would be a cycle.
    open_items: Vec<usize>,
    remaining_bytes: usize,
}

impl<'m> Converter<'m> {
    /// Deducts `byte_count` from the budget. Returns `None` if that exhausts it.
    fn charge_bytes(&mut self, byte_count: usize) -> Option<()> {
        self.remaining_bytes = self.remaining_bytes.saturating_sub(byte_count);
        (self.remaining_bytes > 0).then_some(())
    }

    fn read_string(&mut self, extent: Extent) -> Option<&'m str> {
        self.charge_bytes(ELEMENT_BYTES + extent.range().len())?;
        Some(self.microdata.strings[extent.range()].trim())
    }

    fn read_url(&mut self, extent: Extent) -> Option<String> {
        let url = resolve_url(self.microdata.base.as_ref(), self.read_string(extent)?)?;
        self.charge_bytes(url.len()).map(|()| url)
    }

    /// Returns the value of element `index`. `vocabulary` is that of the item that contains it.
    fn convert_element(&mut self, index: usize, vocabulary: &'m str) -> Option<Value> {
        Some(match self.microdata.elements[index].content {
            Content::Attribute(value) => self.read_string(value)?.into(),
            Content::Url(url) => self.read_url(url).unwrap_or_default().into(),
            Content::Text(text) => {
                self.charge_bytes(text.range().len())?;
                collapse_whitespace(&self.microdata.text[text.range()]).into()
            }
            Content::Item { types, item_id, references } => {
                if self.open_items.len() == MAX_DEPTH || self.open_items.contains(&index) {
                    return None;
                }
                let (mut item, types) = (Map::new(), self.read_string(types)?);
                let vocabulary = insert_types(&mut item, types, vocabulary);
                if let Some(id) = Some(self.read_string(item_id)?).filter(|id| !id.is_empty()) {
                    item.insert("@id".into(), self.read_url(item_id).unwrap_or(id.into()).into());
                }
                let properties = self.find_properties(index, references)?;
                self.is_converted[index] = true;
                self.open_items.push(index);
                for property in properties {
                    self.insert_property(&mut item, property, vocabulary);
                }
                self.open_items.pop();
                Some(item).filter(|item| !item.is_empty())?.into()
            }
        })
    }

    fn insert_property(
        &mut self,
        item: &mut Map<String, Value>,
        index: usize,
        vocabulary: &'m str,
    ) {
        let names = self.read_string(self.microdata.elements[index].names).unwrap_or_default();
        let mut names: Vec<_> = names.split_ascii_whitespace().take(MAX_TOKENS).collect();
        names.sort_unstable();
        names.dedup();
        for name in names {
            if let Some(value) = self.convert_element(index, vocabulary) {
                append_value(item, name, value);
            }
        }
    }

    /// Returns the indices of the properties of item `root`, in document order.
    fn find_properties(&mut self, root: usize, references: Extent) -> Option<Vec<usize>> {
        let elements = &self.microdata.elements;
        let ids = self.read_string(references)?.split_ascii_whitespace().take(MAX_TOKENS);
        let referenced = ids.filter_map(|id| self.indices_by_id.get(id));
        let mut ranges: Vec<_> = referenced.map(|&it| (it, elements[it].end)).collect();
        ranges.push((root + 1, elements[root].end));
        let mut properties = Vec::new();
        for (mut index, end) in ranges {
            while index < end as usize {
                self.charge_bytes(ELEMENT_BYTES)?;
                let element = &elements[index];
                if !element.names.range().is_empty() {
                    properties.push(index);
                }
                let is_item = matches!(element.content, Content::Item { .. });
                index = if is_item { element.end as usize } else { index + 1 };
            }
        }
        properties.sort_unstable();
        properties.dedup();
        Some(properties)
    }
}

/// Inserts the `@type` of an `itemtype` list, and its `@context` unless that is `parent_vocabulary`.
/// Returns the item's vocabulary.
fn insert_types<'m>(
    item: &mut Map<String, Value>,
    types: &'m str,
    parent_vocabulary: &'m str,
) -> &'m str {
    let split_type = |url: &'m str| url.trim_end_matches('/').rsplit_once(['/', '#']);
    let types = types.split_ascii_whitespace().take(MAX_TOKENS);
    let vocabulary = types.clone().next().and_then(split_type).map_or(parent_vocabulary, |it| it.0);
    if vocabulary != parent_vocabulary {
        item.insert("@context".into(), vocabulary.into());
    }
    for url in types {
        let name = split_type(url).filter(|it| it.0 == vocabulary).map_or(url, |it| it.1);
        append_value(item, "@type", name.into());
    }
    vocabulary
}

/// Sets property `name`, or makes it an array if it is set already.
fn append_value(item: &mut Map<String, Value>, name: &str, value: Value) {
    match item.entry(name) {
        Entry::Vacant(entry) => drop(entry.insert(value)),
        Entry::Occupied(entry) => match entry.into_mut() {
            Value::Array(values) => values.push(value),
            first => *first = vec![first.take(), value].into(),
        },
    }
}
