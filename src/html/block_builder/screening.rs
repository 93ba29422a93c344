//! The checks that few elements need before they are opened: footnote targets, templates, hidden and
//! dropped elements, and styles that descendants inherit.

use super::element::Element;
use super::text_buffer::Separator;
use super::{BlockBuilder, CloseAction};
use crate::document::{Extent, HiddenReason, Hints, SpanKind, Tag};
use crate::html::attr::{Attr, AttrSet};

/// The hints and attributes that `screen_element` reads first.
const SCREENED_HINTS: Hints = Hints::OFFSCREEN
    .union(Hints::COPY)
    .union(Hints::HIDDEN)
    .union(Hints::NARROW_ONLY)
    .union(Hints::PRESERVES_NEWLINES)
    .union(Hints::STRUCK);
const SCREENED_ATTRIBUTES: AttrSet =
    AttrSet::from_attrs(&[Attr::Popover, Attr::Role, Attr::Hidden]);

pub(super) enum Screening {
    /// The children are not traversed.
    Skipped,
    /// The element has been opened as a hidden or dropped one.
    Opened,
    /// Its frame has been pushed, and it is opened like any other element.
    Regular,
}

impl<'t> BlockBuilder<'t> {
    /// False only if `screen_element` would do nothing but push the frame of `element`.
    #[inline(always)]
    pub(super) fn needs_screening(&self, element: &Element<'t>) -> bool {
        element.hints.intersects(SCREENED_HINTS)
            | element.node.has_any(SCREENED_ATTRIBUTES)
            | element.node.is_dropped()
            | matches!(element.tag, Tag::Template | Tag::Dialog)
            | self.footnotes.has_references()
    }

    #[inline(never)]
    pub(super) fn screen_element(&mut self, element: Element<'t>) -> Screening {
        let node = element.node;
        self.detect_footnote(&element);
        if element.tag == Tag::Template {
            if !element.has_attribute(Attr::Shadowrootmode) {
                self.buffer.request_separator(Separator::WordBoundary);
                return Screening::Skipped;
            }
            self.attach_shadow_root(node);
        }
        if let Some(reason) = self.classify_auxiliary(&element) {
            self.skip_element(node, reason);
            return Screening::Skipped;
        }
        let is_hidden = element.is_hidden() && !self.is_collapsed(&element);
        let is_dropped = !self.context.is_dropped && node.is_dropped();
        if (is_hidden || is_dropped) && !self.can_form_separate_blocks(&element, is_hidden) {
            if is_hidden {
                self.log_hidden_text(node, HiddenReason::Hidden);
            } else {
                self.defer_dropped_node(node);
            }
            if self.is_grid_cell(&element)
                && (is_dropped || element.hints.intersects(Hints::KEEPS_BOX))
            {
                self.grid.reserve_cell(&element);
            }
            return Screening::Skipped;
        }

        self.push_frame(element);
        if element.hints.intersects(Hints::PRESERVES_NEWLINES) {
            self.context.preserves_newlines = true;
        }
        if element.hints.intersects(Hints::STRUCK) {
            self.top_frame_mut().is_struck =
                self.buffer.open_span(SpanKind::Deleted, Extent::default());
        }
        if !(is_hidden || is_dropped) {
            return Screening::Regular;
        }
        let close_action = self.open_hidden_or_dropped(&element, is_hidden);
        let skip_action = if is_dropped { CloseAction::EndBlock } else { CloseAction::NoOp };
        if self.finish_opening(close_action, skip_action) {
            Screening::Opened
        } else {
            Screening::Skipped
        }
    }
}
