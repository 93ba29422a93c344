//! Builds well-formed markup without the tree builder, which would double the parsing time.
//!
//! Most tags in a body only open a child of the current element, or close the current element. The
//! fast path handles only those, and does no error recovery: at any other token, its open elements
//! are replayed to the tree builder, which continues as if it had opened them.

use multiversion::multiversion;

use super::category::Category;
use super::insertion_point::InsertionPoint;
use super::lexer::{Lexer, Token};
use super::tag_reader::{Markup, TagReader};
use super::tags::{Content, ElementType};
use super::tree::{AttrList, NodeId, Tree};
use crate::document::{Extent, SourceRange, Tag};

/// An open element that the tree builder has not seen.
#[derive(Clone, Copy)]
pub(super) struct OpenElement {
    pub element: NodeId,
    /// The range of the start tag's name in the markup.
    pub name: Extent,
    /// Whether it is a `tbody` without a start tag. It has the `name` of its table, and ends with it.
    pub is_implied: bool,
    parent: InsertionPoint,
}

#[derive(Default)]
pub(super) struct FastPath {
    /// The parent of the next node; `None` while the tree builder is active.
    pub point: Option<InsertionPoint>,
    pub open_elements: Vec<OpenElement>,
}

/// A start tag whose attributes have been stored.
pub(super) struct ParsedTag {
    pub name: Extent,
    pub attrs: AttrList,
    pub source: SourceRange,
    pub is_self_closing: bool,
}

impl FastPath {
    /// Appends an element at `parent`, and returns the insertion point that follows its start tag.
    #[inline(always)]
    pub fn open_element(
        &mut self,
        tree: &mut Tree,
        parent: InsertionPoint,
        element_type: ElementType,
        tag: &ParsedTag,
    ) -> InsertionPoint {
        let element = tree.append_element(parent.element, element_type.name, tag.attrs, tag.source);
        if element_type.content == Content::Void
            || (tag.is_self_closing && element_type.content == Content::Foreign)
        {
            return parent;
        }
        self.open_elements.push(OpenElement { element, name: tag.name, is_implied: false, parent });
        parent.enter(element, element_type.transition)
    }

    /// Closes the current element, if the fast path opened it.
    #[inline(always)]
    pub fn close_element(&mut self) -> Option<(NodeId, InsertionPoint)> {
        let mut closed = self.open_elements.pop()?;
        if closed.is_implied {
            closed = self.open_elements.pop()?;
        }
        Some((closed.element, closed.parent))
    }

    /// Applies the optional tags that a start tag implies, such as `</li>` before `<li>`.
    pub fn apply_implied_tags(&mut self, tree: &mut Tree, tag: Tag, category: Category) {
        while let (Some(&current), Some(point)) = (self.open_elements.last(), self.point) {
            match (tree.node(current.element).tag().unwrap_or(Tag::Other), tag) {
                (Tag::Table, Tag::Tr) => {
                    let body_type = ElementType::from_tag(Tag::Tbody);
                    let (attrs, source) = Default::default();
                    let element = tree.append_element(point.element, body_type.name, attrs, source);
                    let body = OpenElement { element, is_implied: true, parent: point, ..current };
                    self.open_elements.push(body);
                    self.point = Some(point.enter(element, body_type.transition));
                    return;
                }
                (Tag::Li, Tag::Li)
                | (Tag::Dd | Tag::Dt, Tag::Dd | Tag::Dt)
                | (Tag::Option, Tag::Option)
                | (Tag::Td | Tag::Th, Tag::Td | Tag::Th | Tag::Tr)
                | (Tag::Tr, Tag::Tr) => {}
                (Tag::P, _) if category.paragraph_scope_boundary().is_some() => {}
                _ => return,
            }
            self.point = self.close_element().map(|(_, parent)| parent);
        }
    }
}

/// Consumes the most common tokens: text without references, the end tag of the current element,
/// and start tags that only open an element. Returns the first other token. Also stops at a start
/// tag when `tree` has `max_node_count` nodes.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn consume_regular_tokens(
    fast_path: &mut FastPath,
    tree: &mut Tree<'_>,
    reader: &mut TagReader<'_>,
    markup: Markup<'_>,
    offset: &mut usize,
    max_node_count: usize,
) -> Option<Token> {
    let mut lexer = Lexer::new(markup.text.as_bytes()).with_offset(*offset);
    let mut point = fast_path.point?;
    let token = loop {
        if lexer.is_at_end_tag()
            && fast_path.open_elements.last().is_some_and(|it| lexer.skip_end_tag(it.name.range()))
            && let Some((element, parent)) = fast_path.close_element()
        {
            tree.set_end_tag(element, markup.offset + lexer.offset() as u32);
            point = parent;
            continue;
        }
        match lexer.next_token() {
            Some(Token::Text(range, false))
                if point.accepts_text(|| {
                    lexer.is_at_tag() && markup.text[range.clone()].trim_ascii_start().is_empty()
                }) =>
            {
                tree.append_text(point.element, markup.to_span(&range), markup.locate(&range));
            }
            Some(Token::StartTag(name)) if tree.len() < max_node_count => {
                let element_type = reader.resolve_tag(tree, markup, name.clone()).find_type(point);
                let Some(element_type) = element_type.filter(|it| it.content != Content::Special)
                else {
                    break Some(Token::StartTag(name));
                };
                let tag = reader.read_start_tag(tree, markup, &mut lexer, name.clone());
                match tag {
                    Some(tag)
                        if !(tag.is_self_closing && element_type.content == Content::Markup) =>
                    {
                        point = fast_path.open_element(tree, point, element_type, &tag);
                    }
                    _ => {
                        lexer = lexer.with_offset(name.end);
                        break Some(Token::StartTag(name));
                    }
                }
            }
            token => break token,
        }
    };
    (fast_path.point, *offset) = (Some(point), lexer.offset());
    token
}
