//! The tree that both front ends produce: an index arena over the page's text.

use std::borrow::Cow;

use foldhash::HashMap;

use super::text;
use crate::document::{SourceRange, Tag};
use crate::html::attr::{Attr, AttrSet};
use crate::util::simd::Chunk;

/// A node's index in the arena.
pub(super) type NodeId = u32;

/// The document node. It is never a child or a sibling, so in a link it means "none".
pub(super) const ROOT: NodeId = 0;

/// A parsed page, without comments and without the attributes and scripts that nothing reads.
pub(crate) struct Tree<'a> {
    pub(super) source: &'a str,
    /// Text that differs from its source. Offsets into it start at `source.len()`.
    pub(super) buffer: String,
    pub(super) nodes: Vec<NodeData>,
    pub(super) attrs: Vec<AttrData>,
    /// The `noscript` elements, in creation order.
    pub(super) noscripts: Vec<NodeId>,
    /// Text nodes whose next sibling is also a text node.
    pub(super) adjacent_texts: Vec<NodeId>,
    /// The source text of each `script` element that the lexer read, sorted by ID.
    pub(super) script_sources: Vec<(NodeId, TextSpan)>,
    /// The originals of scripts and of elements with attributes in a scraper tree, sorted by ID.
    pub(super) scraper_elements: Vec<(NodeId, scraper::ElementRef<'a>)>,
    /// The names of the elements whose tag is `Other`.
    pub(super) names: Vec<TextSpan>,
    pub(super) name_ids: HashMap<Box<str>, u32>,
}

/// A byte range of a tree's text.
#[derive(Clone, Copy)]
pub(super) struct TextSpan {
    pub start: u32,
    pub end: u32,
}

/// The namespace of an element.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum NamespaceKind {
    #[default]
    Html,
    Svg,
    MathMl,
}

/// An element's name and namespace.
#[derive(Clone, Copy)]
pub(super) struct ElementName {
    pub tag: Tag,
    pub namespace_kind: NamespaceKind,
    /// An index into `Tree::names` if `tag` is `Other`.
    pub id: u32,
}

/// An attribute name: the index of an [`Attr`] or, above those, of a name that a selector uses.
pub(super) type AttrKey = u16;

/// An element's attributes: a range of `Tree::attrs`, which reconstructed elements share.
#[derive(Clone, Copy, Default)]
pub(super) struct AttrList {
    pub start: u32,
    pub len: u16,
    pub present: AttrSet,
}

#[derive(Clone, Copy)]
pub(super) struct AttrData {
    pub key: AttrKey,
    /// Whether the value is source text that may have to be decoded.
    pub escaped: bool,
    pub value: TextSpan,
}

#[derive(Clone, Copy, Default)]
pub(super) struct NodeData {
    pub parent: NodeId,
    pub first_child: NodeId,
    pub next_sibling: NodeId,
    /// For a first child, the last child.
    pub previous_sibling: NodeId,
    /// The start offset of a text, or the index of an element's first attribute.
    pub start: u32,
    /// The end offset of a text, or an element's [`ElementName::id`].
    pub end_or_name: u32,
    /// An element's range ends with its end tag, or with its start tag if it has none.
    pub source: SourceRange,
    pub present_attrs: AttrSet,
    pub attr_count: u16,
    pub tag: Option<Tag>,
    pub namespace_kind: NamespaceKind,
    pub has_end_tag: bool,
    pub dropped: bool,
    pub protected: bool,
}

impl Tree<'_> {
    /// The document node, above `html`.
    pub(crate) fn root(&self) -> Node<'_> {
        self.node(ROOT)
    }

    /// The text that source ranges refer to.
    pub(crate) fn source(&self) -> &str {
        self.source
    }

    /// The number of allocated nodes, including detached ones.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub(super) fn node(&self, id: NodeId) -> Node<'_> {
        Node { tree: self, data: &self.nodes[id as usize] }
    }

    #[inline(always)]
    pub(super) fn get_text(&self, span: TextSpan) -> &str {
        let (start, end) = (span.start as usize, span.end as usize);
        match start.checked_sub(self.source.len()) {
            None => &self.source[start..end],
            Some(start) => &self.buffer[start..end - self.source.len()],
        }
    }

    #[inline]
    pub(super) fn attr_entries(&self, list: AttrList) -> &[AttrData] {
        &self.attrs[list.start as usize..][..usize::from(list.len)]
    }

    #[inline(always)]
    fn get_keyed_value(&self, list: AttrList, key: AttrKey) -> Option<Cow<'_, str>> {
        let entry = self.attr_entries(list).iter().find(|entry| entry.key == key)?;
        let value = self.get_text(entry.value);
        Some(if entry.escaped { text::decode_attribute_value(value) } else { value.into() })
    }

    #[inline]
    pub(super) fn get_value(&self, list: AttrList, attr: Attr) -> Option<Cow<'_, str>> {
        self.get_keyed_value(list, attr as AttrKey)
    }

    /// Whether an element with this `tag` and `attrs` gets text nodes.
    pub(super) fn retains_text(&self, tag: Tag, attrs: AttrList) -> bool {
        match tag {
            Tag::Style => false,
            Tag::Script => self.get_value(attrs, Attr::Type).is_some_and(|script_type| {
                if script_type == "text/javascript" {
                    return false;
                }
                let script_type = script_type.to_ascii_lowercase();
                script_type.contains("ld+json") || script_type.contains("math/tex")
            }),
            _ => true,
        }
    }
}

/// An element or a text node. No two text nodes are adjacent.
#[derive(Clone, Copy)]
pub(crate) struct Node<'t> {
    pub(super) tree: &'t Tree<'t>,
    data: &'t NodeData,
}

impl PartialEq for Node<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.data, other.data)
    }
}

impl<'t> Node<'t> {
    #[inline]
    pub(super) fn data(self) -> &'t NodeData {
        self.data
    }

    #[inline]
    fn follow_link(self, id: NodeId) -> Option<Self> {
        (id != ROOT).then(|| self.tree.node(id))
    }

    #[inline]
    pub(crate) fn id(self) -> NodeId {
        let byte_offset = std::ptr::from_ref(self.data).addr() - self.tree.nodes.as_ptr().addr();
        (byte_offset / size_of::<NodeData>()) as NodeId
    }

    pub(super) fn namespace_kind(self) -> NamespaceKind {
        self.data().namespace_kind
    }

    /// The range of a text node's text.
    #[inline]
    pub(super) fn span(self) -> Option<TextSpan> {
        let entry = self.data();
        entry.tag.is_none().then_some(TextSpan { start: entry.start, end: entry.end_or_name })
    }

    #[inline]
    pub(super) fn attr_list(self) -> AttrList {
        let entry = self.data();
        let start = if entry.tag.is_some() { entry.start } else { 0 };
        AttrList { start, len: entry.attr_count, present: entry.present_attrs }
    }

    /// An attribute's value, including attributes stored only for a selector.
    #[inline(never)]
    pub(super) fn attr_by_key(self, key: AttrKey) -> Option<Cow<'t, str>> {
        self.tree.get_keyed_value(self.attr_list(), key)
    }

    /// No range for a node that the parser implied or reconstructed, or that scraper parsed.
    #[inline]
    pub(crate) fn source_range(self) -> SourceRange {
        self.data().source
    }

    #[inline]
    pub(crate) fn previous_sibling(self) -> Option<Self> {
        self.follow_link(self.data().previous_sibling).filter(|node| node.next_sibling().is_some())
    }

    /// The element's tag; `None` for text.
    #[inline]
    pub(crate) fn tag(self) -> Option<Tag> {
        self.data().tag
    }

    /// The element's name, including when its tag is `Other`.
    #[inline]
    pub(crate) fn name(self) -> &'t str {
        match self.tag() {
            Some(Tag::Other) => {
                self.tree.get_text(self.tree.names[self.data().end_or_name as usize])
            }
            tag => tag.map_or("", Tag::name),
        }
    }

    /// A text node's text, with character references decoded; empty for an element.
    #[inline(always)]
    pub(crate) fn text(self) -> &'t str {
        self.span().map_or("", |span| self.tree.get_text(span))
    }

    /// For a text node, whether it has only spaces and control characters and starts with a newline,
    /// as about half of all text nodes are. May return false negatives.
    #[inline(always)]
    pub(crate) fn is_indentation(self) -> bool {
        let (start, end) = (self.data.start as usize, self.data.end_or_name as usize);
        let Some(mut rest @ [b'\n', ..]) = self.tree.source.as_bytes().get(start..) else {
            return false;
        };
        let mut length = end - start;
        while let Some((chunk, following)) = rest.split_first_chunk::<{ Chunk::LEN }>() {
            let blank_count = Chunk::load(chunk).range_mask(0, b' ').trailing_ones() as usize;
            if blank_count >= length || blank_count < Chunk::LEN {
                return blank_count >= length;
            }
            (rest, length) = (following, length - Chunk::LEN);
        }
        false
    }

    /// The attributes that are present, in no particular order.
    #[inline]
    pub(crate) fn attrs(self) -> impl Iterator<Item = Attr> + 't {
        let entries = self.tree.attr_entries(self.attr_list());
        entries.iter().filter_map(|entry| Attr::ALL.get(usize::from(entry.key)).copied())
    }

    #[inline(always)]
    pub(crate) fn has(self, attr: Attr) -> bool {
        self.has_any(AttrSet::from_attrs(&[attr]))
    }

    #[inline(always)]
    pub(crate) fn has_any(self, attrs: AttrSet) -> bool {
        self.data.present_attrs.intersects(attrs)
    }

    /// An attribute's value, with character references decoded.
    #[inline(always)]
    pub(crate) fn attr(self, attr: Attr) -> Option<Cow<'t, str>> {
        if self.has(attr) { self.attr_by_key(attr as AttrKey) } else { None }
    }

    /// Like [`attr`](Self::attr), for the few callers that run for most elements.
    #[inline(always)]
    pub(crate) fn attr_inlined(self, attr: Attr) -> Option<Cow<'t, str>> {
        if self.has(attr) {
            self.tree.get_keyed_value(self.attr_list(), attr as AttrKey)
        } else {
            None
        }
    }

    /// Whether the caller's selectors exclude this node and its subtree.
    #[inline]
    pub(crate) fn is_dropped(self) -> bool {
        self.data().dropped
    }

    /// Whether this node is, or is inside, a match of the caller's protect selectors.
    #[inline]
    pub(crate) fn is_protected(self) -> bool {
        self.data().protected
    }

    #[inline]
    pub(crate) fn parent(self) -> Option<Self> {
        self.follow_link(self.data().parent)
    }

    #[inline]
    pub(crate) fn first_child(self) -> Option<Self> {
        self.follow_link(self.data().first_child)
    }

    #[inline]
    pub(crate) fn next_sibling(self) -> Option<Self> {
        self.follow_link(self.data().next_sibling)
    }

    #[inline]
    pub(crate) fn children(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.first_child(), |node| node.next_sibling())
    }

    /// The descendants, in document order.
    #[inline]
    pub(crate) fn descendants(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.first_child(), move |node| {
            node.first_child().or_else(|| node.after(self))
        })
    }

    /// The first node after this node's subtree that is a descendant of `root`.
    #[inline]
    pub(crate) fn after(self, root: Self) -> Option<Self> {
        let mut node = self;
        while node != root {
            match node.next_sibling() {
                None => node = node.parent()?,
                sibling => return sibling,
            }
        }
        None
    }
}
