//! Finds the URL fragment that scrolls to a block.

use std::borrow::Cow;

use super::BlockBuilder;
use super::element::{Element, is_textless};
use crate::document::{Extent, Tag};
use crate::html::attr::Attr;
use crate::html::parser::Node;

/// A longer name is ignored. The parser may reopen its element in every paragraph.
const MAX_ANCHOR_BYTES: usize = 256;
/// The number of nodes that are searched inside a heading, and on each side of it.
const MAX_SEARCHED_NODES: usize = 12;
/// Generators wrap a heading in up to 3 elements inside its section.
const MAX_SECTION_DEPTH: usize = 5;

impl<'t> BlockBuilder<'t> {
    /// Records `link`, which has no `href`, if it is the first named anchor of the current block.
    pub(super) fn record_named_anchor(&mut self, link: &Element<'t>) {
        if self.pending_record.anchor == Extent::default()
            && let Some(name) = get_target_name(link.node)
        {
            self.pending_record.anchor = self.output.store.add_string(&name);
        }
    }

    /// Returns the anchor of the heading that is being emitted, in the store's strings.
    pub(super) fn find_heading_anchor(&mut self) -> Extent {
        let frames = &self.stack[..=self.block_frame_index as usize];
        let (heading, record_count) =
            (frames[frames.len() - 1].element.node, self.output.store.records.len() as u32);
        let find_inside = || {
            let nodes = heading.descendants().take(MAX_SEARCHED_NODES);
            // The ids in an icon are for its own references.
            nodes.take_while(|node| !node.tag().is_some_and(is_textless)).find_map(get_target_name)
        };
        // The elements that start with the heading, innermost first.
        let sections = frames.iter().rev().skip(1).take(MAX_SECTION_DEPTH).map_while(|frame| {
            let is_page = matches!(frame.element.tag, Tag::Body | Tag::Html | Tag::Main);
            (frame.first_record_index == record_count && !is_page).then_some(frame.element.node)
        });
        // The id of a `section` is its permalink, and the anchors before its heading are aliases.
        let parent_section = sections.clone().next().filter(|it| it.tag() == Some(Tag::Section));
        let name = get_target_name(heading)
            .or_else(find_inside)
            .or_else(|| get_target_name(parent_section?))
            .or_else(|| find_preceding_target(heading))
            .or_else(|| find_following_permalink(heading))
            .or_else(|| {
                sections
                    .clone()
                    .find_map(|it| get_target_name(it).or_else(|| find_preceding_target(it)))
            });
        self.output.store.add_string(&name.unwrap_or_default())
    }
}

/// Returns the `id` of `node`, or the `name` of an `a` element.
#[inline]
fn get_target_name(node: Node<'_>) -> Option<Cow<'_, str>> {
    let get_name = |attr| node.attr(attr).filter(|it| (1..=MAX_ANCHOR_BYTES).contains(&it.len()));
    get_name(Attr::Id).or_else(|| (node.tag()? == Tag::A).then(|| get_name(Attr::Name))?)
}

#[inline]
fn is_blank_text(node: &Node<'_>) -> bool {
    node.tag().is_none() && (node.is_indentation() || node.text().trim_ascii().is_empty())
}

/// Returns the name of an empty element directly before `node`, which may be in an empty paragraph.
fn find_preceding_target(node: Node<'_>) -> Option<Cow<'_, str>> {
    let is_empty_element =
        |node: Node<'_>| matches!(node.tag(), Some(Tag::A | Tag::Span | Tag::P | Tag::Div));
    let is_empty = |node: &Node<'_>| {
        let mut next = Some(*node);
        for _ in 0..4 {
            next = match next {
                Some(it) if is_empty_element(it) || is_blank_text(&it) => {
                    it.first_child().or_else(|| it.after(*node))
                }
                _ => break,
            };
        }
        next.is_none()
    };
    std::iter::successors(node.previous_sibling(), |node| node.previous_sibling())
        .take(MAX_SEARCHED_NODES)
        .filter(|node| !is_blank_text(node))
        .take_while(is_empty)
        .find_map(|node| std::iter::once(node).chain(node.descendants()).find_map(get_target_name))
}

/// Returns the name of a link to itself directly after `heading`.
fn find_following_permalink(heading: Node<'_>) -> Option<Cow<'_, str>> {
    let siblings = std::iter::successors(heading.next_sibling(), |node| node.next_sibling());
    let link = siblings.take(2).find(|node| !is_blank_text(node))?;
    let href = link.attr(Attr::Href)?;
    // Hosts of user content prefix its ids.
    get_target_name(link).filter(|name| {
        href.strip_prefix('#').is_some_and(|it| !it.is_empty() && name.ends_with(it))
    })
}
