//! Mutation of a [`Tree`]: creates nodes, text and attributes, and moves nodes.

use std::iter::successors;

use html5ever::{Namespace, ns};

use super::source::SOURCE_KEY;
use super::tree::{
    AttrData, AttrKey, AttrList, ElementName, NamespaceKind, Node, NodeData, NodeId, ROOT,
    TextSpan, Tree,
};
use crate::document::{SourceRange, Tag};
use crate::html::attr::Attr;

/// Few real pages are denser, so most fit the initial allocation.
const BYTES_PER_NODE: usize = 24;
/// Bounds the search for the element that an end tag closes.
const MAX_END_TAG_DEPTH: usize = 32;
/// Bounds the number of repeated `html` or `body` tags whose skipped attributes stay accessible.
const MAX_MERGED_ATTR_COUNT: usize = 64;

impl NamespaceKind {
    #[inline]
    pub fn from_namespace(namespace: &Namespace) -> Self {
        match *namespace {
            ns!(svg) => Self::Svg,
            ns!(mathml) => Self::MathMl,
            _ => Self::Html,
        }
    }

    #[inline]
    pub fn namespace(self) -> &'static Namespace {
        static NAMESPACES: [Namespace; 3] = [ns!(html), ns!(svg), ns!(mathml)];
        &NAMESPACES[self as usize]
    }
}

impl ElementName {
    pub const fn html(tag: Tag) -> Self {
        Self { tag, namespace_kind: NamespaceKind::Html, id: 0 }
    }
}

impl NodeData {
    #[inline(always)]
    fn from_text(text: TextSpan, source: SourceRange) -> Self {
        Self { start: text.start, end_or_name: text.end, source, ..Self::default() }
    }
}

impl<'a> Tree<'a> {
    pub(super) fn new(source: &'a str) -> Self {
        let capacity = (source.len() / BYTES_PER_NODE).min(1 << 15);
        let mut tree = Self {
            source,
            buffer: String::with_capacity(capacity * 2),
            nodes: Vec::with_capacity(capacity),
            attrs: Vec::with_capacity(capacity),
            noscripts: Vec::new(),
            adjacent_texts: Vec::new(),
            script_sources: Vec::new(),
            scraper_elements: Vec::new(),
            names: Vec::new(),
            name_ids: Default::default(),
        };
        let empty_name = tree.resolve_name("", NamespaceKind::Html);
        tree.create_element(empty_name, AttrList::default(), SourceRange::default());
        tree
    }

    #[inline]
    fn data_mut(&mut self, id: NodeId) -> &mut NodeData {
        &mut self.nodes[id as usize]
    }

    /// The number of text bytes that the tree owns or borrows.
    pub(super) fn text_len(&self) -> usize {
        self.source.len() + self.buffer.len()
    }

    /// Copies `text` into the tree's buffer.
    #[inline]
    pub(super) fn store_text(&mut self, text: &str) -> TextSpan {
        let start = self.text_len() as u32;
        self.buffer.push_str(text);
        TextSpan { start, end: self.text_len() as u32 }
    }

    pub(super) fn resolve_name(
        &mut self,
        name: &str,
        namespace_kind: NamespaceKind,
    ) -> ElementName {
        let tag = match (namespace_kind, Tag::from_name(name)) {
            (NamespaceKind::Svg, Some(Tag::Svg)) => Tag::Svg,
            (NamespaceKind::MathMl, Some(Tag::Math)) => Tag::Math,
            (NamespaceKind::Html, Some(tag)) => tag,
            _ => Tag::Other,
        };
        ElementName {
            tag,
            namespace_kind,
            id: if tag == Tag::Other { self.intern_name(name) } else { 0 },
        }
    }

    /// Returns the index of `name` in the name table, adding it if it is new.
    pub(super) fn intern_name(&mut self, name: &str) -> u32 {
        if let Some(&id) = self.name_ids.get(name) {
            return id;
        }
        let (id, span) = (self.names.len() as u32, self.store_text(name));
        self.names.push(span);
        self.name_ids.insert(name.into(), id);
        id
    }

    /// Returns an empty list, which can grow until the next call.
    #[inline]
    pub(super) fn begin_attrs(&self) -> AttrList {
        AttrList { start: self.attrs.len() as u32, ..AttrList::default() }
    }

    /// Adds an attribute, unless the list has one of that name.
    #[inline(always)]
    pub(super) fn add_attr(
        &mut self,
        list: &mut AttrList,
        key: AttrKey,
        value: TextSpan,
        escaped: bool,
    ) {
        let is_new = match usize::from(key) {
            index if index < Attr::ALL.len() => list.present.insert(index),
            _ => self.attr_entries(*list).iter().all(|entry| entry.key != key),
        };
        if is_new {
            self.attrs.push(AttrData { key, escaped, value });
            list.len += 1;
        }
    }

    /// Adds the pseudo-attribute [`SOURCE_KEY`].
    #[inline(always)]
    pub(super) fn add_attr_source(&mut self, list: &mut AttrList, source: TextSpan) {
        self.attrs.push(AttrData { key: SOURCE_KEY, escaped: false, value: source });
        list.len += 1;
    }

    /// Returns the total length of the stored values in `list`.
    pub(super) fn count_value_bytes(&self, list: AttrList) -> usize {
        let entries = self.attr_entries(list).iter().filter(|entry| entry.key != SOURCE_KEY);
        entries.map(|entry| (entry.value.end - entry.value.start) as usize).sum()
    }

    /// Adds to element `id` the attributes in `additional` that it lacks.
    pub(super) fn merge_attrs(&mut self, id: NodeId, additional: AttrList) {
        let existing = self.attr_entries(self.node(id).attr_list());
        let is_new = |entry: &&AttrData| match entry.key {
            SOURCE_KEY => existing.len() < MAX_MERGED_ATTR_COUNT,
            key => existing.iter().all(|other| other.key != key),
        };
        let merged: Vec<_> = existing
            .iter()
            .chain(self.attr_entries(additional).iter().filter(is_new))
            .copied()
            .collect();
        if merged.len() > existing.len() {
            self.data_mut(id).start = self.attrs.len() as u32;
            self.data_mut(id).attr_count = merged.len() as u16;
            for key in merged.iter().map(|entry| usize::from(entry.key)) {
                if key < Attr::ALL.len() {
                    self.data_mut(id).present_attrs.insert(key);
                }
            }
            self.attrs.extend(merged);
        }
    }

    #[inline(always)]
    fn push_node(&mut self, entry: NodeData) -> NodeId {
        self.nodes.push(entry);
        (self.nodes.len() - 1) as NodeId
    }

    /// Creates an element without a parent.
    #[inline]
    pub(super) fn create_element(
        &mut self,
        name: ElementName,
        attrs: AttrList,
        source: SourceRange,
    ) -> NodeId {
        let entry = self.prepare_element(name, attrs, source);
        self.push_node(entry)
    }

    /// Creates a text node without a parent.
    #[inline]
    pub(super) fn create_text(&mut self, text: TextSpan, source: SourceRange) -> NodeId {
        self.push_node(NodeData::from_text(text, source))
    }

    /// Creates an element as the last child of `parent`.
    #[inline(always)]
    pub(super) fn append_element(
        &mut self,
        parent: NodeId,
        name: ElementName,
        attrs: AttrList,
        source: SourceRange,
    ) -> NodeId {
        let previous_sibling = self.link_last_child(parent, self.len() as NodeId, false);
        let entry = self.prepare_element(name, attrs, source);
        self.push_node(NodeData { parent, previous_sibling, ..entry })
    }

    /// Creates a text node as the last child of `parent`.
    #[inline(always)]
    pub(super) fn append_text(&mut self, parent: NodeId, text: TextSpan, source: SourceRange) {
        let previous_sibling = self.link_last_child(parent, self.len() as NodeId, true);
        self.push_node(NodeData { parent, previous_sibling, ..NodeData::from_text(text, source) });
    }

    /// Returns the entry of an element that is about to be pushed.
    #[inline(always)]
    fn prepare_element(
        &mut self,
        name: ElementName,
        attrs: AttrList,
        source: SourceRange,
    ) -> NodeData {
        if name.tag == Tag::Noscript {
            self.noscripts.push(self.len() as NodeId);
        }
        NodeData {
            tag: Some(name.tag),
            namespace_kind: name.namespace_kind,
            end_or_name: name.id,
            start: attrs.start,
            attr_count: attrs.len,
            present_attrs: attrs.present,
            source,
            ..NodeData::default()
        }
    }

    /// Records that the end tag of `element` ends at offset `end`.
    #[inline(always)]
    pub(super) fn set_end_tag(&mut self, element: NodeId, end: u32) {
        let entry = self.data_mut(element);
        (entry.source.end, entry.has_end_tag) = (end, true);
    }

    /// Returns the innermost element among `node` and its ancestors that an end tag named `name`
    /// closes. The tree builder does not report that element.
    pub(super) fn find_open_element(&self, node: NodeId, name: &str) -> Option<NodeId> {
        let ancestors = successors(Some(self.node(node)), |node| node.parent());
        let is_match = |it: &Node| !it.data().has_end_tag && it.name().eq_ignore_ascii_case(name);
        ancestors.take(MAX_END_TAG_DEPTH).find(is_match).map(Node::id)
    }

    /// Gives `source` to the nodes from index `first_id` onward.
    pub(super) fn replace_source_ranges(&mut self, first_id: usize, source: SourceRange) {
        self.nodes[first_id..].iter_mut().for_each(|node| node.source = source);
    }

    #[inline]
    fn link_siblings(&mut self, id: NodeId, next: NodeId) {
        self.data_mut(id).next_sibling = next;
        if self.data_mut(id).tag.is_none() & self.data_mut(next).tag.is_none() {
            self.adjacent_texts.push(id);
        }
    }

    /// Makes `child`, which has no parent, the last child of `parent`.
    #[inline]
    pub(super) fn append(&mut self, parent: NodeId, child: NodeId) {
        let is_text = self.data_mut(child).tag.is_none();
        let previous = self.link_last_child(parent, child, is_text);
        let entry = self.data_mut(child);
        (entry.parent, entry.previous_sibling) = (parent, previous);
    }

    /// Links `parent` and its children to the new last `child`, and returns its `previous_sibling`.
    #[inline(always)]
    fn link_last_child(&mut self, parent: NodeId, child: NodeId, is_text: bool) -> NodeId {
        let nodes = self.nodes.as_mut_slice();
        let first = nodes[parent as usize].first_child;
        if first == ROOT {
            nodes[parent as usize].first_child = child;
            return child;
        }
        let last = std::mem::replace(&mut nodes[first as usize].previous_sibling, child);
        nodes[last as usize].next_sibling = child;
        if is_text && nodes[last as usize].tag.is_none() {
            self.adjacent_texts.push(last);
        }
        last
    }

    /// Inserts `new`, which has no parent, before `sibling`.
    pub(super) fn insert_before(&mut self, sibling: NodeId, new: NodeId) {
        let NodeData { parent, previous_sibling: previous, .. } = *self.data_mut(sibling);
        if self.data_mut(parent).first_child == sibling {
            self.data_mut(parent).first_child = new;
        } else {
            self.link_siblings(previous, new);
        }
        self.data_mut(sibling).previous_sibling = new;
        let entry = self.data_mut(new);
        (entry.parent, entry.previous_sibling, entry.next_sibling) = (parent, previous, sibling);
    }

    /// Removes a node from its parent, if it has one.
    pub(super) fn detach(&mut self, id: NodeId) {
        let NodeData { parent, previous_sibling: previous, next_sibling: next, .. } =
            *self.data_mut(id);
        if previous == ROOT {
            return;
        }
        let first = self.data_mut(parent).first_child;
        if first == id {
            self.data_mut(parent).first_child = next;
        } else {
            self.link_siblings(previous, next);
        }
        self.data_mut(if next == ROOT { first } else { next }).previous_sibling = previous;
        let entry = self.data_mut(id);
        (entry.parent, entry.previous_sibling, entry.next_sibling) = (ROOT, ROOT, ROOT);
    }

    pub(super) fn move_children(&mut self, from: NodeId, to: NodeId) {
        while let child @ 1.. = self.data_mut(from).first_child {
            self.detach(child);
            self.append(to, child);
        }
    }

    /// Removes the nodes from index `len` onward. No remaining node may link to them.
    pub(super) fn truncate(&mut self, len: usize) {
        self.nodes.truncate(len);
        self.script_sources.retain(|&(id, _)| (id as usize) < len);
        self.noscripts.retain(|&id| (id as usize) < len);
        self.adjacent_texts.retain(|&id| (id as usize) < len);
    }

    /// Merges each run of adjacent text nodes, so that both front ends produce the same tree.
    pub(super) fn merge_adjacent_texts(&mut self) {
        let is_text = |node: &Node| node.tag().is_none();
        let (mut ids, mut text) = (Vec::new(), String::new());
        for text_id in std::mem::take(&mut self.adjacent_texts) {
            let preceding = successors(Some(self.node(text_id)), |node| node.previous_sibling());
            let first = preceding.take_while(is_text).last();
            let run = successors(first, |node| node.next_sibling()).take_while(is_text);
            ids.clear();
            ids.extend(run.clone().map(Node::id));
            if let [first, ref rest @ ..] = ids[..]
                && !rest.is_empty()
            {
                text.clear();
                let mut source = SourceRange::default();
                for node in run {
                    text.push_str(node.text());
                    source.include(node.source_range());
                }
                let (joined, entry) = (self.store_text(&text), self.data_mut(first));
                (entry.start, entry.end_or_name, entry.source) = (joined.start, joined.end, source);
                rest.iter().rev().for_each(|&id| self.detach(id));
            }
        }
    }

    pub(super) fn mark_dropped(&mut self, id: NodeId) {
        self.data_mut(id).dropped = true;
    }

    pub(super) fn mark_protected(&mut self, id: NodeId) {
        self.data_mut(id).protected = true;
    }
}
