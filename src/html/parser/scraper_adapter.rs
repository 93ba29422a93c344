//! The scraper front end: copies a `scraper::Html` into a [`Tree`].

use scraper::ElementRef;
use scraper::node::Element;

use super::tree::{AttrList, ElementName, NamespaceKind, NodeId, ROOT, Tree};
use super::{Limits, Selectors};
use crate::Error;
use crate::document::{SourceRange, Tag};

pub(super) fn copy_tree<'a>(
    html: &'a scraper::Html,
    limits: &Limits,
    selectors: &Selectors,
) -> Result<Tree<'a>, Error> {
    let mut tree = Tree::new("");
    let mut pending = Vec::from_iter(html.tree.root().first_child().map(|node| (node, ROOT)));
    while let Some((node, mut parent)) = pending.pop() {
        pending.extend(node.next_sibling().map(|sibling| (sibling, parent)));
        match node.value() {
            scraper::Node::Element(element) => {
                let id = copy_element(&mut tree, element, selectors);
                if !element.attrs.is_empty() || element.name() == "script" {
                    tree.scraper_elements.extend(ElementRef::wrap(node).map(|source| (id, source)));
                }
                tree.append(std::mem::replace(&mut parent, id), id);
            }
            scraper::Node::Text(text) => copy_text(&mut tree, parent, text),
            _ => {}
        }
        limits.check_size(tree.text_len())?;
        limits.check_node_count(tree.len())?;
        pending.extend(node.first_child().map(|child| (child, parent)));
    }
    if html.tree.root().value().is_fragment() {
        add_body(&mut tree);
    }
    Ok(tree)
}

fn copy_element(tree: &mut Tree, element: &Element, selectors: &Selectors) -> NodeId {
    let mut attrs = tree.begin_attrs();
    for (name, value) in &element.attrs {
        // In SVG and MathML, names such as `xlink:href` are split into a prefix and a local name.
        let key = match name.prefix.as_deref() {
            None | Some("") => selectors.resolve_key(&name.local),
            Some(prefix) => selectors.resolve_key(&format!("{prefix}:{}", &*name.local)),
        };
        if let Some(key) = key {
            let value = tree.store_text(value);
            tree.add_attr(&mut attrs, key, value, false);
        }
    }
    let name = tree.resolve_name(element.name(), NamespaceKind::from_namespace(&element.name.ns));
    tree.create_element(name, attrs, SourceRange::default())
}

fn copy_text(tree: &mut Tree, parent: NodeId, text: &str) {
    let element = tree.node(parent);
    if element.tag().is_some_and(|tag| tree.retains_text(tag, element.attr_list())) {
        let span = tree.store_text(text);
        let id = tree.create_text(span, SourceRange::default());
        tree.append(parent, id);
    }
}

/// Wraps a fragment's nodes, which are direct children of `html`, in a `body`.
fn add_body(tree: &mut Tree) {
    let first_element = tree.root().first_child().filter(|node| node.tag() == Some(Tag::Html));
    if let Some(html) = first_element.map(|node| node.id()) {
        let body = tree.create_element(
            ElementName::html(Tag::Body),
            AttrList::default(),
            SourceRange::default(),
        );
        tree.move_children(html, body);
        tree.append(html, body);
    }
}
