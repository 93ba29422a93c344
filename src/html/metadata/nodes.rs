//! Reads the text and context of tree nodes.

use crate::document::Tag;
use crate::html::attr::Attr;
use crate::html::parser::Node;

/// Marks the start or end of an inline element in a text.
pub(super) const INLINE_BOUNDARY: char = '\n';
/// The maximum length of a byline or dateline.
pub(super) const MAX_LINE_BYTES: usize = 200;
/// The maximum number of ancestors inspected for a block or node.
pub(super) const MAX_ANCESTORS: usize = 40;
/// The maximum number of descendants read for an element.
const MAX_NODES: usize = 96;

/// Returns a prefix of the text of `root`, with [`INLINE_BOUNDARY`] around child elements.
pub(super) fn read_element_text(root: Node<'_>) -> String {
    let mut text = String::new();
    let mut next = root.first_child();
    for _ in 0..MAX_NODES {
        let Some(node) = next.filter(|_| text.len() < MAX_LINE_BYTES) else { break };
        for c in node.text().chars().take(4 * MAX_LINE_BYTES) {
            if !c.is_whitespace() {
                text.push(c);
            } else if !text.ends_with(' ') {
                text.push(' ');
            }
        }
        let has_readable_text = !matches!(node.tag(), Some(Tag::Script | Tag::Svg | Tag::Noscript));
        let child = node.first_child().filter(|_| has_readable_text);
        next = child.or_else(|| node.after(root));
        if node.tag().is_some() || node.next_sibling().is_none() {
            text.push(INLINE_BOUNDARY);
        }
    }
    text
}

/// Whether the space-separated attribute `attr` contains `token`, ignoring ASCII case.
pub(super) fn has_token(node: Node<'_>, attr: Attr, token: &str) -> bool {
    node.attr(attr).is_some_and(|list| {
        list.split_ascii_whitespace().any(|entry| entry.eq_ignore_ascii_case(token))
    })
}

/// Whether `node` is in a microdata comment, answer, review or media object that does not contain the
/// page's `h1`.
pub(super) fn belongs_to_other_item(node: Node<'_>) -> bool {
    let is_other_type = |item_type: &str| {
        ["Comment", "Comments", "Answer", "Object", "Review"]
            .iter()
            .any(|it| item_type.trim_end_matches('/').ends_with(it))
    };
    let ancestors = std::iter::successors(node.parent(), |node| node.parent());
    ancestors.take(MAX_ANCESTORS).any(|item| {
        item.attr(Attr::Itemtype).is_some_and(|item_type| is_other_type(&item_type))
            && !item.descendants().take(4 * MAX_NODES).any(|it| it.tag() == Some(Tag::H1))
    })
}
