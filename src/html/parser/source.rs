//! On-demand access to what the tree omits: script text and attributes that are not an [`Attr`].
//!
//! Parsing records only where they are in the source, or in the caller's scraper tree.
//!
//! [`Attr`]: crate::html::attr::Attr

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::lexer::Lexer;
use super::text;
use super::tree::{AttrKey, Node, NodeId, TextSpan, Tree};

/// The key of a pseudo-attribute whose value is the markup from an element's first skipped
/// attribute onward.
pub(super) const SOURCE_KEY: AttrKey = AttrKey::MAX;

/// Decoded attribute values by lowercase name.
pub(super) type AttributeMap<'t> = BTreeMap<Cow<'t, str>, Cow<'t, str>>;

/// Parses the attributes at the start of `source`, up to the end of their tag. The first
/// occurrence of a name takes precedence.
pub(super) fn parse_attributes(source: &str) -> AttributeMap<'_> {
    let (mut lexer, mut attributes) = (Lexer::new(source.as_bytes()), AttributeMap::new());
    while let Some(attr) = lexer.next_attribute() {
        let decode_value = || text::decode_attribute_value(&source[attr.value]);
        attributes.entry(text::normalize_name(&source[attr.name])).or_insert_with(decode_value);
    }
    attributes
}

fn find_by_id<T: Copy>(entries: &[(NodeId, T)], id: NodeId) -> Option<T> {
    entries.binary_search_by_key(&id, |entry| entry.0).ok().map(|index| entries[index].1)
}

impl Tree<'_> {
    /// Records `span` as the text of the most recently created node, which is a `script`.
    #[inline]
    pub(super) fn set_script_source(&mut self, span: TextSpan) {
        self.script_sources.push((self.len() as NodeId - 1, span));
    }
}

impl<'t> Node<'t> {
    /// The raw text of a `script` element of any type; `None` for other nodes. Newlines are
    /// normalized only in a tree from scraper.
    pub(crate) fn script_source(self) -> Option<&'t str> {
        if self.name() != "script" {
            return None;
        }
        let source = if let Some(span) = find_by_id(&self.tree.script_sources, self.id()) {
            Some(self.tree.get_text(span))
        } else if let Some(element) = find_by_id(&self.tree.scraper_elements, self.id()) {
            element.text().next()
        } else {
            // The text of an SVG `script` is an ordinary child node.
            self.first_child().map(Node::text)
        };
        Some(source.unwrap_or_default())
    }

    /// The text of a `script` element as a browser reads it, with newlines and NUL normalized.
    pub(crate) fn script_text(self) -> Cow<'t, str> {
        text::normalize_text(self.script_source().unwrap_or_default())
    }

    /// The lowercase name and decoded value of every attribute, sorted by name. Each call lexes
    /// the start tag again, so prefer [`attr`](Self::attr) where there is an `Attr`.
    pub(crate) fn all_attributes(self) -> impl Iterator<Item = (Cow<'t, str>, Cow<'t, str>)> {
        let mut attributes = AttributeMap::new();
        // In reverse, so that the first of several `html` or `body` tags takes precedence.
        for entry in self.tree.attr_entries(self.attr_list()).iter().rev() {
            if entry.key == SOURCE_KEY {
                attributes.extend(parse_attributes(self.tree.get_text(entry.value)));
            }
        }
        if let Some(element) = find_by_id(&self.tree.scraper_elements, self.id()) {
            attributes.extend(element.value().attrs.iter().map(|(name, value)| {
                let name = match name.prefix.as_deref() {
                    None | Some("") => text::normalize_name(&name.local),
                    Some(prefix) => format!("{prefix}:{}", &*name.local).into(),
                };
                (name, Cow::Borrowed(&**value))
            }));
        }
        attributes
            .extend(self.attrs().filter_map(|attr| Some((attr.name().into(), self.attr(attr)?))));
        attributes.into_iter()
    }
}
