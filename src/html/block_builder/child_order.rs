//! Elements whose children are not displayed in source order: tables, shadow hosts and slots.

use std::borrow::Cow;
use std::vec::IntoIter;

use foldhash::HashMap;

use super::BlockBuilder;
use crate::document::Tag;
use crate::html::attr::Attr;
use crate::html::parser::Node;

/// Bounds the search for the shadow root of a slot.
const MAX_SLOT_DEPTH: usize = 64;

#[derive(Default)]
pub(super) struct ChildOrder<'t> {
    /// The stack length at which the next node is taken from the last of `queues`, or 0.
    depth: usize,
    /// The unvisited children of each open reordered element, with the previous `depth`.
    queues: Vec<(IntoIter<Node<'t>>, usize)>,
    /// Each open shadow root, with the unassigned children of its host by slot name.
    shadow_roots: Vec<(Node<'t>, SlotContents<'t>)>,
}

type SlotContents<'t> = HashMap<Cow<'t, str>, Vec<Node<'t>>>;

impl<'t> BlockBuilder<'t> {
    /// Returns the next child of the top frame, given the next one in source order.
    #[inline(always)]
    pub(super) fn choose_next_child(&mut self, in_source: Option<Node<'t>>) -> Option<Node<'t>> {
        if self.child_order.depth == self.stack.len() { self.dequeue_child() } else { in_source }
    }

    #[cold]
    fn dequeue_child(&mut self) -> Option<Node<'t>> {
        let order = &mut self.child_order;
        let (queue, previous_depth) = order.queues.last_mut()?;
        let child = queue.next();
        if child.is_none() {
            order.depth = *previous_depth;
            order.queues.pop();
            let parent = self.stack.last().map(|frame| frame.element.node);
            order.shadow_roots.pop_if(|(root, _)| root.parent() == parent);
        }
        child
    }

    /// Replaces the unvisited children of the top frame.
    fn queue_children(&mut self, children: Vec<Node<'t>>) {
        let previous_depth = std::mem::replace(&mut self.child_order.depth, self.stack.len());
        self.child_order.queues.push((children.into_iter(), previous_depth));
    }

    /// Moves the `thead` of `table`, the top frame, to the start and its `tfoot` to the end.
    pub(super) fn order_row_groups(&mut self, table: Node<'t>) {
        let get_rank = |child: &Node<'_>| match child.tag() {
            Some(Tag::Thead) => Some(1),
            Some(Tag::Tbody) => Some(2),
            Some(Tag::Tfoot) => Some(3),
            _ => None,
        };
        // Only the first `thead` and `tfoot` are moved, so a table with several keeps its order.
        let is_repeated =
            |tag| table.children().filter(|child| child.tag() == Some(tag)).nth(1).is_some();
        if !table.children().filter_map(|child| get_rank(&child)).is_sorted()
            && !is_repeated(Tag::Thead)
            && !is_repeated(Tag::Tfoot)
        {
            let mut children: Vec<_> = table.children().collect();
            children.sort_by_key(get_rank);
            self.queue_children(children);
        }
    }

    /// Attaches the shadow root `template` to the top frame, whose other children are then displayed
    /// only in slots.
    pub(super) fn attach_shadow_root(&mut self, template: Node<'t>) {
        let is_in_host = template.parent() == Some(self.top_frame_mut().element.node);
        if !is_in_host || self.child_order.depth == self.stack.len() {
            return;
        }
        let mut contents = SlotContents::default();
        for child in std::iter::successors(template.next_sibling(), |node| node.next_sibling()) {
            contents.entry(child.attr(Attr::Slot).unwrap_or_default()).or_default().push(child);
        }
        self.child_order.shadow_roots.push((template, contents));
        self.queue_children(Vec::new());
    }

    /// Replaces the fallback content of `slot`, the top frame, with the nodes assigned to it.
    pub(super) fn fill_slot(&mut self, slot: Node<'t>) {
        let mut ancestors =
            std::iter::successors(slot.parent(), |node| node.parent()).take(MAX_SLOT_DEPTH);
        let template = ancestors.find(|node| node.tag() == Some(Tag::Template));
        let mut roots = self.child_order.shadow_roots.iter_mut().rev().take(MAX_SLOT_DEPTH);
        let assigned = roots
            .find(|(root, _)| Some(*root) == template)
            .and_then(|(_, contents)| contents.remove(&slot.attr(Attr::Name).unwrap_or_default()));
        if let Some(assigned) = assigned {
            self.queue_children(assigned);
        }
    }

    #[inline]
    pub(super) fn is_in_shadow_host(&self) -> bool {
        !self.child_order.shadow_roots.is_empty()
    }
}
