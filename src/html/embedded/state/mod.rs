//! The data that a page passes to its scripts, as one graph of JSON values.

mod literal;
mod payloads;
mod script;

use self::literal::Parser;
use crate::document::{Extent, SourceRange, Tag};
use crate::html::attr::Attr;
use crate::html::parser::{Node, Tree};

/// Scripts and attributes that would exceed this total are skipped.
const MAX_STATE_BYTES: usize = 16 << 20;
/// A shorter script or attribute cannot contain a page's content.
const MIN_SOURCE_BYTES: usize = 128;
/// [`State::get`] searches this many members, so that a lookup takes constant time.
const MAX_SEARCHED_MEMBERS: usize = 192;

/// An index into [`State::values`].
pub(super) type ValueId = u32;

/// The ID of `null`, which also stands for `false` and for every unsupported expression.
pub(super) const NULL: ValueId = 0;

#[derive(Default)]
pub(super) enum Value {
    #[default]
    Null,
    True,
    Number(Extent),
    /// `decoded` is the JSON that `text` contains, or `NULL`.
    String {
        text: Extent,
        decoded: ValueId,
    },
    Array(Vec<ValueId>),
    Object(Vec<(Extent, ValueId)>),
    /// A reference to another value. References may form cycles.
    Alias(ValueId),
}

/// An arena of values, so that neither depth nor cycles affect dropping it.
pub(super) struct State {
    values: Vec<Value>,
    /// The text of all keys, strings and numbers.
    text: String,
    /// The top-level values, in document order.
    pub roots: Vec<ValueId>,
    /// The total length of the scripts and attributes that were read.
    pub source_bytes: usize,
    /// Covers the elements that supplied values.
    pub source_range: SourceRange,
}

impl State {
    /// Reads the scripts and JSON attributes of `tree`. Skips dropped elements, unless
    /// `reads_dropped` is set.
    pub fn read(tree: &Tree<'_>, reads_dropped: bool) -> Self {
        let (values, text) = (vec![Value::Null], String::new());
        let mut state = Self {
            values,
            text,
            roots: Vec::new(),
            source_bytes: 0,
            source_range: SourceRange::default(),
        };
        let mut flight_data = String::new();
        let mut next_node = tree.root().first_child();
        while let Some(node) = next_node {
            let is_read = reads_dropped || !node.is_dropped();
            let previous_sizes = (state.roots.len(), flight_data.len());
            match node.tag().filter(|_| is_read) {
                Some(Tag::Script) => state.read_script(node, &mut flight_data),
                // Formatting elements are excluded, because the parser copies their attributes.
                Some(
                    Tag::Body
                    | Tag::Div
                    | Tag::Main
                    | Tag::Article
                    | Tag::Section
                    | Tag::Template
                    | Tag::Input
                    | Tag::Other,
                ) => state.read_attributes(node),
                _ => {}
            }
            if previous_sizes != (state.roots.len(), flight_data.len()) {
                state.source_range.include(node.source_range());
            }
            next_node = node.first_child().filter(|_| is_read).or_else(|| node.after(tree.root()));
        }
        payloads::read_flight_rows(&mut state, &flight_data);
        payloads::link_cache_references(&mut state);
        state
    }

    fn read_script(&mut self, script: Node<'_>, flight_data: &mut String) {
        let text = script.script_text();
        let source = text.trim();
        let script_type = script.attr(Attr::Type).unwrap_or_default().to_ascii_lowercase();
        let is_flight_chunk = source.starts_with("self.__next_f");
        if script_type.contains("ld+json")
            || (source.len() < MIN_SOURCE_BYTES && !is_flight_chunk)
            || !self.reserve_bytes(source.len())
        {
            return;
        }
        if is_flight_chunk {
            script::append_flight_chunks(source, flight_data);
        } else if !self.read_json(source) {
            script::read_statements(Parser::new(self, source));
        }
    }

    fn read_attributes(&mut self, element: Node<'_>) {
        for (_, value) in element.all_attributes() {
            let is_candidate =
                value.len() >= MIN_SOURCE_BYTES && value.starts_with(['{', '[', '%']);
            if is_candidate && self.reserve_bytes(value.len()) {
                self.read_json(&value);
            }
        }
    }

    /// Adds `source` as a root if it is JSON. Returns whether it is.
    fn read_json(&mut self, source: &str) -> bool {
        let root = literal::decode_json(self, source, 0, 0);
        self.roots.extend((root != NULL).then_some(root));
        root != NULL
    }

    fn reserve_bytes(&mut self, byte_count: usize) -> bool {
        let is_within_limit = self.source_bytes + byte_count <= MAX_STATE_BYTES;
        self.source_bytes += if is_within_limit { byte_count } else { 0 };
        is_within_limit
    }

    fn add_value(&mut self, value: Value) -> ValueId {
        self.values.push(value);
        self.values.len() as ValueId - 1
    }

    fn add_text(&mut self, text: &str) -> Extent {
        self.text.push_str(text);
        Extent::new(self.text.len() - text.len(), self.text.len())
    }

    /// Follows the aliases from `id`. Returns `NULL` for a cycle of aliases.
    pub fn resolve(&self, mut id: ValueId) -> ValueId {
        for _ in 0..8 {
            match self.values[id as usize] {
                Value::Alias(target) => id = target,
                _ => return id,
            }
        }
        NULL
    }

    /// Like [`resolve`](Self::resolve), but also replaces a string by the JSON that it contains.
    pub fn decode(&self, id: ValueId) -> ValueId {
        match *self.get_value(id) {
            Value::String { decoded, .. } if decoded != NULL => decoded,
            _ => self.resolve(id),
        }
    }

    pub fn get_value(&self, id: ValueId) -> &Value {
        &self.values[self.resolve(id) as usize]
    }

    /// Returns the text of a string or number.
    pub fn get_text(&self, id: ValueId) -> Option<&str> {
        match *self.get_value(id) {
            Value::String { text, .. } | Value::Number(text) => Some(&self.text[text.range()]),
            _ => None,
        }
    }

    /// Returns the items of an array; empty for any other value.
    pub fn get_items(&self, id: ValueId) -> &[ValueId] {
        match self.get_value(id) {
            Value::Array(items) => items,
            _ => &[],
        }
    }

    /// Yields the members of an object; nothing for any other value.
    pub fn iterate_members(&self, id: ValueId) -> impl DoubleEndedIterator<Item = (&str, ValueId)> {
        let members = match self.get_value(id) {
            Value::Object(members) => &members[..],
            _ => &[],
        };
        members.iter().map(|(key, value)| (&self.text[key.range()], self.resolve(*value)))
    }

    /// Returns the member `key` of `object`, unless it is null.
    pub fn get(&self, object: ValueId, key: &str) -> Option<ValueId> {
        let Value::Object(members) = self.get_value(object) else { return None };
        let is_match = |name: Extent| self.text.as_bytes()[name.range()] == *key.as_bytes();
        let (_, value) = members.iter().take(MAX_SEARCHED_MEMBERS).find(|it| is_match(it.0))?;
        Some(*value).filter(|value| !matches!(self.get_value(*value), Value::Null))
    }

    /// Returns the text of the first of `keys` that is a non-empty string or a number in `object`.
    pub fn find_text(&self, object: ValueId, keys: &[&str]) -> Option<&str> {
        keys.iter()
            .find_map(|key| self.get_text(self.get(object, key)?).filter(|it| !it.is_empty()))
    }
}
