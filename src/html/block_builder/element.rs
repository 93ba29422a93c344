//! Cached element attributes, tag classification and bounded text lookahead.

use super::{math, style};
use crate::document::{AttributeKind, Hints, Store, Symbol, Tag, TagSet};
use crate::html::attr::{Attr, AttrSet};
use crate::html::parser::Node;

const MAX_ATTRIBUTE_BYTES: usize = 2048;

/// An element node with its class and hints cached.
#[derive(Clone, Copy)]
pub(super) struct Element<'t> {
    pub node: Node<'t>,
    pub tag: Tag,
    pub class: Symbol,
    /// Hints derived from the `class`, `style` and `role` attributes.
    pub hints: Hints,
}

impl<'t> Element<'t> {
    #[inline(always)]
    pub fn from_node(node: Node<'t>, tag: Tag, store: &mut Store) -> Self {
        let mut element = Self { node, tag, class: Symbol::NONE, hints: Hints::empty() };
        if let Some(class) = node.attr_inlined(Attr::Class) {
            element.class = store.attributes.intern(truncate_attribute(&class));
            element.hints = store.attributes.hints(element.class);
        }
        if node.has_any(const { AttrSet::from_attrs(&[Attr::Style, Attr::Role]) })
            | node.has_any(math::FORMULA_ATTRIBUTES)
        {
            element.hints = add_attribute_hints(node, element.hints);
        }
        element
    }

    #[inline(always)]
    pub fn has_attribute(&self, attr: Attr) -> bool {
        self.node.has(attr)
    }

    /// Whether `attr` is present and its value satisfies `predicate`.
    #[inline(always)]
    pub fn attribute_matches(&self, attr: Attr, predicate: impl FnOnce(&str) -> bool) -> bool {
        self.node.attr(attr).is_some_and(|value| predicate(&value))
    }

    #[inline]
    pub fn parse_integer_attribute(&self, attr: Attr) -> Option<u32> {
        let value = self.node.attr(attr)?;
        let value = value.trim_start();
        let digits = &value[..value.bytes().take_while(u8::is_ascii_digit).count()];
        (!digits.is_empty()).then(|| digits.parse().unwrap_or(u32::MAX))
    }

    #[inline(always)]
    pub fn intern_attribute(&self, attr: Attr, store: &mut Store) -> Symbol {
        if self.has_attribute(attr) { intern_value(self.node, attr, store) } else { Symbol::NONE }
    }

    #[inline(always)]
    pub fn intern_container_attributes(
        &self,
        store: &mut Store,
    ) -> [Symbol; AttributeKind::ALL.len()] {
        let custom_tag_name = if self.tag == Tag::Other { self.node.name() } else { "" };
        [
            self.class,
            self.intern_attribute(Attr::Id, store),
            self.intern_attribute(Attr::Role, store),
            self.intern_attribute(Attr::Itemprop, store),
            self.intern_attribute(Attr::DataTestid, store),
            store.attributes.intern(custom_tag_name),
        ]
    }

    #[inline(always)]
    pub fn is_block(&self) -> bool {
        is_block(self.tag)
    }

    /// Whether CSS likely gives the element a separate box with margins.
    #[inline]
    pub fn has_css_box(&self) -> bool {
        use Tag::{A, Del, Ins, Other, S, Small, Time};
        static TAGS: TagSet = TagSet::from_tags(&[A, Time, Tag::Label, Small, S, Del, Ins, Other]);
        TAGS.contains(self.tag) | (self.class != Symbol::NONE)
    }
}

/// Combines the `hints` of the class of `node` with those of its other attributes.
#[inline(never)]
fn add_attribute_hints(node: Node<'_>, mut hints: Hints) -> Hints {
    if let Some(style) = node.attr(Attr::Style) {
        hints |= style::parse_style_hints(truncate_attribute(&style));
        // An application's root is often moved off screen as well as hidden until it starts.
        if hints.contains(Hints::OFFSCREEN | Hints::HIDDEN) {
            hints.remove(Hints::OFFSCREEN);
        }
    }
    if node.has_any(math::FORMULA_ATTRIBUTES) {
        hints |= Hints::FORMULA;
    }
    let is_block_role = |role: &str| {
        matches!(role, "cell" | "gridcell" | "columnheader" | "rowheader" | "listitem" | "tab")
    };
    if node.attr(Attr::Role).is_some_and(|role| is_block_role(&role)) {
        hints |= Hints::BLOCK;
    }
    hints
}

#[inline(never)]
fn intern_value(node: Node<'_>, attr: Attr, store: &mut Store) -> Symbol {
    match node.attr_inlined(attr) {
        Some(value) => store.attributes.intern(truncate_attribute(&value)),
        None => Symbol::NONE,
    }
}

/// Truncates `value` to `MAX_ATTRIBUTE_BYTES` at a character boundary. The parser reopens an
/// unclosed formatting element in every paragraph, so an unbounded read would be quadratic.
#[inline]
pub(in crate::html) fn truncate_attribute(value: &str) -> &str {
    if value.len() <= MAX_ATTRIBUTE_BYTES {
        return value;
    }
    (MAX_ATTRIBUTE_BYTES - 3..=MAX_ATTRIBUTE_BYTES)
        .rev()
        .find_map(|end| value.get(..end))
        .unwrap_or(value)
}

/// Yields the trimmed, non-empty texts among the first 32 nodes of `root`. The limit keeps the
/// total cost linear for nested elements.
#[inline]
pub(super) fn iterate_leading_texts(root: Node<'_>) -> impl Iterator<Item = &str> {
    iterate_content_nodes(root)
        .take(32)
        .map(|node| node.text().trim_ascii())
        .filter(|text| !text.is_empty())
}

pub(super) fn find_first_text(node: Node<'_>) -> Option<&str> {
    iterate_leading_texts(node).next()
}

/// Yields `root` and its descendants, skipping the children of textless elements.
#[inline]
pub(in crate::html) fn iterate_content_nodes(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(Some(root), move |node| {
        let visits_children = *node == root || !node.tag().is_some_and(is_textless);
        node.first_child().filter(|_| visits_children).or_else(|| node.after(root))
    })
}

/// Yields the next 8 siblings of `node`, excluding whitespace-only text nodes.
pub(super) fn iterate_next_siblings(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let siblings = std::iter::successors(node.next_sibling(), |node| node.next_sibling());
    siblings.take(8).filter(|node| node.tag().is_some() || !node.text().trim_ascii().is_empty())
}

/// Whether the content of `tag` is never page text.
#[inline(always)]
pub(super) fn is_textless(tag: Tag) -> bool {
    use Tag::*;
    #[rustfmt::skip]
    static TAGS: TagSet = TagSet::from_tags(&[
        Script, Style, Svg, Select, Datalist, Textarea, Input, Title, Meta, Link, Base, Noembed,
        Noframes, Canvas, Map, Rt, Rp, Rtc, Meter, Progress, Source, Colgroup,
    ]);
    TAGS.contains(tag)
}

/// Whether browsers render `tag` as block-level by default.
#[inline(always)]
pub(super) fn is_block(tag: Tag) -> bool {
    use Tag::*;
    #[rustfmt::skip]
    static TAGS: TagSet = TagSet::from_tags(&[
        Address, Article, Aside, Blockquote, Body, Caption, Center, Dd, Details, Dialog, Dir, Div,
        Dl, Dt, Fieldset, Figcaption, Figure, Footer, Form, H1, H2, H3, H4, H5, H6, Header,
        Hgroup, Hr, Html, Legend, Li, Listing, Main, Marquee, Menu, Nav, Ol, P, Plaintext, Pre,
        Search, Section, Summary, Table, Tbody, Td, Tfoot, Th, Thead, Tr, Ul, Xmp,
    ]);
    TAGS.contains(tag)
}

/// Concatenates all text in `root`. Unbounded: call it only on small subtrees, or once per subtree.
pub(in crate::html) fn collect_text(root: Node<'_>) -> String {
    iterate_content_nodes(root).map(get_text_or_separator).collect()
}

/// Returns the text of a text node, or a space for a block-level element or `br`.
pub(in crate::html) fn get_text_or_separator(node: Node<'_>) -> &str {
    if node.tag().is_some_and(|tag| is_block(tag) || tag == Tag::Br) { " " } else { node.text() }
}
