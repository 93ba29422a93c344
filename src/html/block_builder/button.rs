//! Classifies a button as a control, as inline text or as the title of a collapsible panel.

use super::element::{Element, iterate_leading_texts};
use super::text_buffer::Separator;
use super::visibility::is_copy_label;
use super::{BlockBuilder, CloseAction, Mode};
use crate::document::text::is_question;
use crate::document::{Hints, Tag};

impl<'t> BlockBuilder<'t> {
    /// Opens a `button`. Returns `None` if its children must be skipped.
    pub(super) fn open_button(&mut self, element: &Element<'t>) -> Option<CloseAction> {
        let block_element = self.stack[self.block_frame_index as usize].element;
        let mut ancestor_tags = self.stack.iter().rev().take(5).map(|frame| frame.element.tag);
        if !iterate_leading_texts(element.node).any(|text| text.contains(char::is_alphanumeric)) {
            // In a `figure`, a button without text wraps a zoomable image.
            return ancestor_tags.any(|tag| tag == Tag::Figure).then_some(CloseAction::NoOp);
        }
        if self.context.mode == Mode::Table && ancestor_tags.any(|tag| tag == Tag::Th) {
            return Some(CloseAction::NoOp);
        }
        let starts_block = !self.buffer.has_text(&self.output.store);
        let is_followed_by_text =
            element.node.next_sibling().is_some_and(|next| !next.text().trim().is_empty());
        let is_in_title_element = self.pending_record.level > 0
            || matches!(block_element.tag, Tag::Dt | Tag::Summary | Tag::Th);
        if (starts_block && is_in_title_element)
            || (is_followed_by_text && (!starts_block || block_element.tag == Tag::P))
        {
            return Some(CloseAction::NoOp);
        }
        self.buffer.request_separator(Separator::WordBoundary);
        if is_copy_label(element.node) {
            return None;
        }
        let is_title = ((element.hints | block_element.hints).intersects(Hints::COLLAPSED)
            && starts_block
            && !element.hints.intersects(Hints::MORE))
            || iterate_leading_texts(element.node).any(is_question)
            || iterate_leading_texts(element.node).flat_map(str::split_whitespace).nth(4).is_some()
            || element
                .node
                .descendants()
                .take(8)
                .any(|node| matches!(node.tag(), Some(Tag::H2 | Tag::H3 | Tag::H4 | Tag::H5)));
        if self.context.mode != Mode::Flow || !(is_title || starts_block) {
            return None;
        }
        // Selection removes a block whose container is a button, so a title uses the outer one.
        if is_title {
            self.flush_block()
        } else {
            self.start_block()
        }
        Some(CloseAction::EndBlock)
    }
}
