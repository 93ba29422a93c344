//! Reads the names, children, tokens and attributes of MathML elements.

use std::borrow::Cow;

use crate::html::parser::Node;

/// Returns the name of `node` without a namespace prefix such as `mml:`.
pub(in crate::html::block_builder::math) fn get_local_name(node: Node<'_>) -> &str {
    node.name().rsplit(':').next().unwrap_or_default()
}

/// Whether `node` never has content.
pub(super) fn is_void_element(node: Node<'_>) -> bool {
    matches!(get_local_name(node), "mspace" | "none" | "mprescripts" | "maligngroup" | "malignmark")
}

/// Returns the children of `parent`, without whitespace. The HTML parser ignores the slash in a
/// prefixed tag such as `<mml:none/>`, so the children of a void element count as its siblings.
pub(super) fn collect_children(parent: Node<'_>) -> Vec<Node<'_>> {
    let nodes = std::iter::successors(parent.first_child(), |node| {
        node.first_child().filter(|_| is_void_element(*node)).or_else(|| node.after(parent))
    });
    nodes
        .filter(|it| !it.is_dropped() && (it.tag().is_some() || !it.text().trim().is_empty()))
        .collect()
}

/// Returns the innermost element of nested rows that each have one child.
pub(super) fn unwrap_row(mut node: Node<'_>) -> Node<'_> {
    for _ in 0..4 {
        match (get_local_name(node) == "mrow").then(|| collect_children(node)).as_deref() {
            Some(&[child]) => node = child,
            _ => break,
        }
    }
    node
}

pub(super) fn get_token_text(node: Node<'_>) -> Option<String> {
    let node = unwrap_row(node);
    let text = node.first_child().map_or("", Node::text).trim();
    matches!(get_local_name(node), "mi" | "mn" | "mo" | "mtext").then(|| text.to_owned())
}

pub(super) fn get_operator(node: Node<'_>) -> Option<String> {
    get_token_text(node).filter(|_| get_local_name(unwrap_row(node)) == "mo")
}

/// Whether `text` is one of `characters`.
pub(super) fn is_one_of(text: &str, characters: &str) -> bool {
    text.chars().count() == 1 && characters.contains(text)
}

/// Whether `node` is a fraction without a bar.
pub(super) fn is_binomial(node: Node<'_>) -> bool {
    let is_zero =
        |length: Cow<'_, str>| length.trim_end_matches(char::is_alphabetic).parse() == Ok(0.0);
    get_local_name(node) == "mfrac" && get_attribute(node, "linethickness").is_some_and(is_zero)
}

pub(super) fn get_attribute<'t>(node: Node<'t>, name: &str) -> Option<Cow<'t, str>> {
    node.all_attributes().find(|attribute| attribute.0 == name).map(|attribute| attribute.1)
}
