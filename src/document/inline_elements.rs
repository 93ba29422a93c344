//! The names of the elements inside blocks. Those elements have no container, so a selector that
//! may match one cannot be applied to a parsed document.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Store, Symbol, Tag};

/// Collected while parsing, without any lookup.
pub(crate) struct InlineElements {
    has_tag: [bool; Tag::ALL.len()],
    /// Their `class` and `id` values, with repetitions.
    symbols: Vec<Symbol>,
    /// The names that a deserialized document lists.
    pub stored_names: InlineNames,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct InlineNames {
    pub tags: BTreeSet<String>,
    /// Class names and ids.
    pub names: BTreeSet<String>,
}

impl InlineElements {
    pub fn with_capacity(symbol_count: usize) -> Self {
        let symbols = Vec::with_capacity(symbol_count);
        Self { has_tag: [false; Tag::ALL.len()], symbols, stored_names: InlineNames::default() }
    }

    #[inline]
    pub fn add_tag(&mut self, tag: Tag) {
        self.has_tag[tag as usize] = true;
    }

    /// Adds a `class`, an `id`, or the name of a custom element.
    #[inline]
    pub fn add_symbol(&mut self, symbol: Symbol) {
        if symbol != Symbol::NONE {
            self.symbols.push(symbol);
        }
    }

    /// Adds the elements of another store, whose symbols `map_symbol` converts.
    pub fn append(&mut self, other: &Self, map_symbol: impl Fn(Symbol) -> Symbol) {
        self.has_tag.iter_mut().zip(other.has_tag).for_each(|(has_tag, other)| *has_tag |= other);
        self.symbols.extend(other.symbols.iter().copied().map(map_symbol));
    }
}

impl Store {
    pub(crate) fn list_inline_names(&self) -> InlineNames {
        let InlineElements { has_tag, symbols, stored_names } = &self.inline_elements;
        let mut all = stored_names.clone();
        let tags = Tag::ALL.iter().filter(|tag| has_tag[**tag as usize]);
        all.tags.extend(tags.map(|tag| tag.name().to_owned()));
        let first_classes = self.records.iter().map(|record| &record.inline_class);
        let distinct: BTreeSet<u32> = symbols.iter().chain(first_classes).map(|it| it.0).collect();
        let values = distinct.into_iter().map(|symbol| self.attributes.text(Symbol(symbol)));
        all.names.extend(values.flat_map(str::split_ascii_whitespace).map(Into::into));
        all
    }
}
