//! Reads the relevant JSON-LD properties and skips the rest without allocating.
//!
//! Properties are appended to a flat list as they are parsed, so a truncated script keeps its
//! prefix.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::document::structured_data::json_ld::{repair_json, trim_to_json};

/// The maximum nesting depth. Deeper objects do not describe the page.
const MAX_DEPTH: u8 = 8;
/// The maximum number of entries read from one array.
const MAX_ENTRIES: usize = 64;

/// The maximum number of objects and properties stored for one script.
const MAX_SCRIPT_ITEMS: usize = 2048;
/// The maximum number of objects searched to resolve an `@id`.
const MAX_SEARCHED_OBJECTS: usize = 256;

/// The name of a supported property.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Key {
    /// Contains entities that describe the page, like its owner.
    Graph,
    MainEntity,
    MainEntityOfPage,
    /// Wraps the value of its owner: `@value`, `@list` or `@set`.
    WrappedValue,
    /// Contains entities of which only `@type` is read.
    Detail,
    Type,
    Id,
    Url,
    Name,
    AlternateName,
    GivenName,
    FamilyName,
    Headline,
    Description,
    Body,
    Author,
    Publisher,
    Published,
    Created,
    Modified,
    Language,
    Image,
    /// A string that lists keywords.
    Keywords,
    /// One entry of an array of keywords.
    KeywordEntry,
}

impl Key {
    fn from_name(name: &str) -> Option<Self> {
        let name = if name.starts_with(['h', 's']) && name.contains(':') {
            strip_type_prefix(name)
        } else {
            name
        };
        Some(match name {
            "@graph" => Self::Graph,
            "mainEntity" => Self::MainEntity,
            "mainEntityOfPage" => Self::MainEntityOfPage,
            "@value" | "@list" | "@set" => Self::WrappedValue,
            "alternateName" => Self::AlternateName,
            "offers" | "aggregateRating" => Self::Detail,
            "@type" | "type" => Self::Type,
            "@id" | "id" => Self::Id,
            "url" | "contentUrl" => Self::Url,
            "name" => Self::Name,
            "givenName" => Self::GivenName,
            "familyName" => Self::FamilyName,
            "headline" => Self::Headline,
            "description" => Self::Description,
            "articleBody" => Self::Body,
            "author" | "creator" => Self::Author,
            "publisher" => Self::Publisher,
            "datePublished" => Self::Published,
            "dateCreated" | "uploadDate" | "datePosted" => Self::Created,
            "dateModified" => Self::Modified,
            "inLanguage" => Self::Language,
            "image" | "primaryImageOfPage" => Self::Image,
            "keywords" => Self::Keywords,
            _ => return None,
        })
    }
}

/// The owner index of a script's top-level values.
const NO_OWNER: usize = usize::MAX;

struct Property<'t> {
    owner: usize,
    key: Key,
    text: Cow<'t, str>,
}

struct Object {
    owner: usize,
    key: Key,
    /// The index range of its properties, including those of nested objects.
    properties: Range<usize>,
}

/// The objects of all of a page's scripts.
#[derive(Default)]
pub(super) struct Graph<'t> {
    objects: Vec<Object>,
    properties: Vec<Property<'t>>,
}

impl<'t> Graph<'t> {
    /// Adds the parseable prefix of `script`.
    pub fn add_script(&mut self, script: &'t str) {
        let (script, objects, properties) =
            (trim_to_json(script), self.objects.len(), self.properties.len());
        if self.parse_script(script).is_err() {
            let repaired = repair_json(script);
            let mut repaired_graph = Graph::default();
            // The properties before an unrepairable error are kept.
            let _ = repaired_graph.parse_script(&repaired);
            self.objects.truncate(objects);
            self.properties.truncate(properties);
            self.append(repaired_graph);
        }
    }

    fn parse_script(&mut self, script: &'t str) -> serde_json::Result<()> {
        let max_len = self.len() + MAX_SCRIPT_ITEMS;
        let value = ValueSeed { graph: self, owner: NO_OWNER, key: Key::Graph, depth: 0, max_len };
        value.deserialize(&mut serde_json::Deserializer::from_str(script))
    }

    fn len(&self) -> usize {
        self.objects.len() + self.properties.len()
    }

    fn append(&mut self, other: Graph<'_>) {
        let (objects, properties) = (self.objects.len(), self.properties.len());
        self.objects.extend(other.objects.into_iter().map(|object| Object {
            owner: object.owner.saturating_add(objects),
            properties: object.properties.start + properties..object.properties.end + properties,
            ..object
        }));
        self.properties.extend(other.properties.into_iter().map(|property| Property {
            owner: property.owner.saturating_add(objects),
            key: property.key,
            text: property.text.into_owned().into(),
        }));
    }

    fn entities(&self) -> impl Iterator<Item = Entity<'_>> {
        (0..self.objects.len()).map(|index| Entity { graph: self, index })
    }

    /// The top-level entities, including the members of `@graph` and `mainEntity`.
    pub fn top_level_entities(&self) -> impl Iterator<Item = Entity<'_>> {
        self.entities()
            .filter(|entity| matches!(self.objects[entity.index].key, Key::Graph | Key::MainEntity))
    }

    /// The `@type` values of all entities, unnormalized.
    pub fn types(&self) -> impl Iterator<Item = &str> {
        self.properties
            .iter()
            .filter(|property| property.key == Key::Type)
            .map(|property| &*property.text)
    }

    /// Finds the entity with this `id` that is more than a reference. A fragment such as `#author`
    /// matches an absolute id that ends with it.
    pub fn find_by_id(&self, id: &str) -> Option<Entity<'_>> {
        let is_fragment_of =
            |fragment: &str, url: &str| fragment.starts_with('#') && url.ends_with(fragment);
        let ids = self.properties.iter().filter(|it| it.key == Key::Id && it.owner != NO_OWNER);
        ids.take(MAX_SEARCHED_OBJECTS)
            .filter(|it| {
                it.text == id || is_fragment_of(id, &it.text) || is_fragment_of(&it.text, id)
            })
            .map(|it| Entity { graph: self, index: it.owner })
            .find(|entity| !entity.is_reference())
    }
}

/// An object of the graph.
#[derive(Clone, Copy)]
pub(super) struct Entity<'g> {
    graph: &'g Graph<'g>,
    index: usize,
}

impl PartialEq for Entity<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'g> Entity<'g> {
    fn properties(self) -> impl Iterator<Item = &'g Property<'g>> {
        let properties = &self.graph.properties[self.graph.objects[self.index].properties.clone()];
        properties.iter().filter(move |property| property.owner == self.index)
    }

    /// Whether the entity only identifies another object.
    pub fn is_reference(self) -> bool {
        let mut keys = self.properties().map(|property| property.key);
        let is_image = || {
            self.graph.objects[self.index].key == Key::Image
                || self.texts(Key::Type).any(|it| it.ends_with("Object"))
        };
        keys.all(|key| matches!(key, Key::Id | Key::Type) || key == Key::Url && !is_image())
            && self.children().next().is_none()
    }

    pub fn has(self, key: Key) -> bool {
        self.text(key).is_some() || self.children().any(|(_, object)| object.key == key)
    }

    fn children(self) -> impl Iterator<Item = (usize, &'g Object)> {
        let following = self.graph.objects.iter().enumerate().skip(self.index + 1);
        following
            .take_while(move |(_, object)| (self.index..NO_OWNER).contains(&object.owner))
            .filter(move |(_, object)| object.owner == self.index)
    }

    /// The string values of property `key`.
    pub fn texts(self, key: Key) -> impl Iterator<Item = &'g str> {
        self.properties()
            .filter(move |property| property.key == key)
            .map(|property| &*property.text)
    }

    pub fn text(self, key: Key) -> Option<&'g str> {
        self.texts(key).next()
    }

    /// The object values of property `key`, with `@id` references resolved.
    pub fn entities(self, key: Key) -> impl Iterator<Item = Self> {
        let graph = self.graph;
        self.children().filter(move |(_, object)| object.key == key).take(MAX_ENTRIES).map(
            move |(index, _)| {
                let entity = Self { graph, index };
                let id = entity.text(Key::Id).filter(|_| entity.is_reference());
                id.and_then(|id| graph.find_by_id(id)).unwrap_or(entity)
            },
        )
    }
}

/// Strips the vocabulary prefix: `Article` for `https://schema.org/Article`.
pub(super) fn strip_type_prefix(name: &str) -> &str {
    let name = name.trim_ascii().trim_end_matches('/');
    let start = name.bytes().rposition(|byte| matches!(byte, b'/' | b'#' | b':'));
    &name[start.map_or(0, |offset| offset + 1)..]
}

/// Deserializes any JSON value as the value of property `key`.
struct ValueSeed<'g, 't> {
    graph: &'g mut Graph<'t>,
    owner: usize,
    key: Key,
    depth: u8,
    /// The graph length at which the rest of the script is skipped.
    max_len: usize,
}

impl<'t> ValueSeed<'_, 't> {
    fn create_child(&mut self, owner: usize, key: Key) -> ValueSeed<'_, 't> {
        ValueSeed { graph: self.graph, owner, key, depth: self.depth + 1, max_len: self.max_len }
    }

    fn into_array_entry(self) -> Self {
        Self { key: if self.key == Key::Keywords { Key::KeywordEntry } else { self.key }, ..self }
    }

    fn push_text(self, text: Cow<'t, str>) {
        if !text.trim_start().is_empty() {
            self.graph.properties.push(Property { owner: self.owner, key: self.key, text });
        }
    }

    fn read_object<A: MapAccess<'t>>(&mut self, index: usize, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key_seed(KeySeed)? {
            match key.filter(|key| self.key != Key::Detail || *key == Key::Type) {
                Some(Key::WrappedValue) => {
                    map.next_value_seed(self.create_child(self.owner, self.key))?
                }
                Some(key) => map.next_value_seed(self.create_child(index, key))?,
                None => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        Ok(())
    }
}

impl<'t> DeserializeSeed<'t> for ValueSeed<'_, 't> {
    type Value = ();

    fn deserialize<D: Deserializer<'t>>(self, input: D) -> Result<(), D::Error> {
        if self.depth > MAX_DEPTH || self.graph.len() >= self.max_len {
            return input.deserialize_ignored_any(IgnoredAny).map(drop);
        }
        input.deserialize_any(self)
    }
}

impl<'t> Visitor<'t> for ValueSeed<'_, 't> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_map<A: MapAccess<'t>>(mut self, map: A) -> Result<(), A::Error> {
        let (index, start) = (self.graph.objects.len(), self.graph.properties.len());
        self.graph.objects.push(Object {
            owner: self.owner,
            key: self.key,
            properties: start..start,
        });
        let result = self.read_object(index, map);
        self.graph.objects[index].properties.end = self.graph.properties.len();
        result
    }

    fn visit_seq<A: SeqAccess<'t>>(mut self, mut entries: A) -> Result<(), A::Error> {
        for _ in 0..MAX_ENTRIES {
            if entries
                .next_element_seed(self.create_child(self.owner, self.key).into_array_entry())?
                .is_none()
            {
                return Ok(());
            }
        }
        IgnoredAny.visit_seq(entries).map(drop)
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'t str) -> Result<(), E> {
        self.push_text(text.into());
        Ok(())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.push_text(text.to_owned().into());
        Ok(())
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_bool<E: de::Error>(self, _: bool) -> Result<(), E> {
        Ok(())
    }

    fn visit_i64<E: de::Error>(self, _: i64) -> Result<(), E> {
        Ok(())
    }

    fn visit_u64<E: de::Error>(self, _: u64) -> Result<(), E> {
        Ok(())
    }

    fn visit_f64<E: de::Error>(self, _: f64) -> Result<(), E> {
        Ok(())
    }
}

/// Deserializes a property name without copying it.
struct KeySeed;

impl<'t> DeserializeSeed<'t> for KeySeed {
    type Value = Option<Key>;

    fn deserialize<D: Deserializer<'t>>(self, input: D) -> Result<Option<Key>, D::Error> {
        input.deserialize_str(self)
    }
}

impl Visitor<'_> for KeySeed {
    type Value = Option<Key>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a property's name")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Option<Key>, E> {
        Ok(Key::from_name(name))
    }
}
