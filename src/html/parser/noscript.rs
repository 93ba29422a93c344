//! Parses the text of `noscript` elements as markup.
//!
//! Both front ends first parse a page with scripting enabled, so they agree, and malformed markup
//! in a `noscript` cannot affect the rest of the page.

use super::driver::Parser;
use super::tag_reader::Markup;
use super::tree::{Node, NodeId, TextSpan, Tree};
use super::tree_builder::ParseContext;
use crate::Error;
use crate::document::{SourceRange, Tag};

pub(super) fn parse_noscripts(tree: &mut Tree, parser: &mut Parser) -> Result<(), Error> {
    let (head, body) =
        (find_top_level_element(tree, Tag::Head), find_top_level_element(tree, Tag::Body));
    for noscript in std::mem::take(&mut tree.noscripts).into_iter().rev() {
        let only_child = tree.node(noscript).first_child().filter(|n| n.next_sibling().is_none());
        if let Some((text, Some(span))) = only_child.map(|node| (node.id(), node.span())) {
            tree.detach(text);
            let content = parse_markup(tree, parser, span, tree.node(text).source_range())?;
            tree.move_children(content, noscript);
        }
        // With scripting disabled, content would have closed the head and opened the body.
        let node = tree.node(noscript);
        if let Some(body) = body
            && node.parent().map(Node::id) == head
            && node.children().any(is_content)
        {
            tree.detach(noscript);
            match tree.node(body).first_child().map(Node::id) {
                Some(first) => tree.insert_before(first, noscript),
                None => tree.append(body, noscript),
            }
        }
    }
    Ok(())
}

/// Parses the text at `span`, which was read from `source`, and returns the parent of its nodes.
fn parse_markup(
    tree: &mut Tree,
    parser: &mut Parser,
    span: TextSpan,
    source: SourceRange,
) -> Result<NodeId, Error> {
    // A NUL is replaced in raw text, but dropped in markup.
    let original = source.to_range().and_then(|range| tree.source.get(range));
    if let Some(text) = original.filter(|text| !text.contains('\0')) {
        return parser.parse(tree, Markup { text, offset: source.start }, ParseContext::Noscript);
    }
    let (text, first_id) = (tree.get_text(span).to_owned(), tree.len());
    let content =
        parser.parse(tree, Markup { text: &text, offset: span.start }, ParseContext::Noscript)?;
    tree.replace_source_ranges(first_id, source);
    Ok(content)
}

fn find_top_level_element(tree: &Tree, tag: Tag) -> Option<NodeId> {
    tree.root().first_child()?.children().find(|node| node.tag() == Some(tag)).map(Node::id)
}

fn is_content(node: Node) -> bool {
    match node.tag() {
        None => !node.text().trim_ascii().is_empty(),
        Some(tag) => !matches!(tag, Tag::Link | Tag::Meta | Tag::Style),
    }
}
