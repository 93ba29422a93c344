//! Links footnotes to their references by structure: a footnote is the target of an earlier link
//! that looks like a reference, whatever generated the page.

use foldhash::HashMap;

use super::element::{Element, iterate_leading_texts};
use super::text_buffer::Separator;
use super::{BlockBuilder, Mode};
use crate::document::{BlockKind, Hints, Record, Symbol, Tag};
use crate::html::attr::Attr;
use crate::html::parser::Node;

const MAX_LABEL_BYTES: usize = 14;
const MAX_FRAGMENT_BYTES: usize = 128;

#[derive(Default)]
pub(super) struct Footnotes<'t> {
    /// The label of each referenced fragment whose target has not been reached. `Symbol::NONE` if
    /// references with different labels share the fragment, which then names a list of notes.
    labels: HashMap<Box<str>, Symbol>,
    current: Option<OpenFootnote<'t>>,
}

struct OpenFootnote<'t> {
    id: Symbol,
    label: Symbol,
    /// The stack index and node of the element that ends the note. `None` if it is a single block.
    scope: Option<(usize, Node<'t>)>,
}

impl Footnotes<'_> {
    /// Whether a reference is waiting for its target.
    #[inline(always)]
    pub fn has_references(&self) -> bool {
        !self.labels.is_empty()
    }
}

impl<'t> BlockBuilder<'t> {
    /// Records `link` as a reference if it has the form of one. `is_raised` is whether its context
    /// implies a superscript.
    pub(super) fn record_footnote_reference(
        &mut self,
        link: &Element<'t>,
        href: &str,
        is_raised: bool,
    ) {
        let Some((_, fragment)) = href.split_once('#') else { return };
        let mut text = String::new();
        for part in iterate_leading_texts(link.node) {
            if text.len() + part.len() > MAX_LABEL_BYTES {
                return;
            }
            text.push_str(part);
        }
        let label = text.trim_matches(['[', ']', '(', ')']);
        let is_label = (1..=3).contains(&label.chars().count())
            || label.contains(|c: char| c.is_ascii_digit());
        let is_reference = is_raised
            || text.starts_with('[')
            || self.buffer.text(&self.output.store).ends_with('[')
            || link.hints.intersects(Hints::FOOTNOTE)
            || link.attribute_matches(Attr::Role, |role| role == "doc-noteref")
            || link.node.first_child().and_then(Node::tag) == Some(Tag::Sup);
        if is_label && is_reference && (1..=MAX_FRAGMENT_BYTES).contains(&fragment.len()) {
            let label = self.output.store.attributes.intern(label);
            let entry = self.footnotes.labels.entry(fragment.into()).or_insert(label);
            if *entry != label {
                *entry = Symbol::NONE;
            }
        }
    }

    /// Starts a footnote if `element`, which is not yet on the stack, is the target of a reference.
    #[inline]
    pub(super) fn detect_footnote(&mut self, element: &Element<'t>) {
        if self.footnotes.has_references() && self.context.mode == Mode::Flow {
            for attr in [Attr::Id, Attr::Name] {
                if element.has_attribute(attr) {
                    self.start_footnote(element, &element.node.attr(attr).unwrap_or_default());
                }
            }
        }
    }

    #[cold]
    fn start_footnote(&mut self, element: &Element<'t>, id: &str) {
        use Tag::*;
        let label = (id.len() <= MAX_FRAGMENT_BYTES).then(|| self.footnotes.labels.remove(id));
        let Some(label) = label.flatten().filter(|label| *label != Symbol::NONE) else { return };
        let (mut index, mut node) = (self.stack.len(), element.node);
        if element.is_block() {
            if !matches!(element.tag, Li | P | Div | Aside | Dt | Dd | Td | Tr | Table) {
                return;
            }
            self.flush_block();
        } else {
            if self.buffer.separator == Separator::LineBreak {
                self.flush_block();
            }
            if !matches!(self.buffer.text(&self.output.store), "" | "[" | "(") {
                return;
            }
            index = self.block_frame_index as usize;
            node = self.stack[index].element.node;
        }
        let has_blocks =
            |index: usize| self.stack.get(index).is_some_and(|frame| frame.container.is_some());
        let scope = (!has_blocks(index)).then(|| {
            // The target may be only the label or the first paragraph of the note.
            let parent = &self.stack[index - 1].element;
            let is_wrapper = parent.tag == Li
                || parent.hints.intersects(Hints::FOOTNOTE)
                || parent
                    .attribute_matches(Attr::Id, |id| id.contains("ftn") || id.contains("note"));
            match node.tag() {
                Some(Dt | Td) => (index - 1, parent.node),
                Some(P | Div) if is_wrapper && !has_blocks(index - 1) => (index - 1, parent.node),
                _ => (index, node),
            }
        });
        let id = self.output.store.attributes.intern(id);
        self.footnotes.current = Some(OpenFootnote { id, label, scope });
    }

    /// Marks `record` as part of the current footnote, unless that has ended.
    #[inline]
    pub(super) fn assign_footnote(&mut self, record: &mut Record) {
        let Some(OpenFootnote { id, label, scope }) = self.footnotes.current else { return };
        let is_in_scope = scope.is_none_or(|(index, node)| {
            self.stack.get(index).is_some_and(|frame| frame.element.node == node)
        });
        let store = &self.output.store;
        let is_next_term = store.containers[record.container as usize].tag == Tag::Dt
            && store.records.last().is_some_and(|last| last.footnote_id == id);
        let is_part = is_in_scope && !is_next_term && record.kind != BlockKind::Heading;
        if is_part {
            (record.footnote_id, record.footnote_label) = (id, label);
        }
        if !is_part || scope.is_none() {
            self.footnotes.current = None;
        }
    }
}
