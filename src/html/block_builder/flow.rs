//! Block-level elements: each ends the current block and sets the kind of the next.

use super::element::Element;
use super::text_buffer::Separator;
use super::{BlockBuilder, CloseAction, Mode, code};
use crate::document::{BlockKind, HiddenReason, Hints, Tag};
use crate::html::attr::Attr;

/// At this length a heading is assumed to lack its end tag, and the next `div` ends it.
const MAX_HEADING_BYTES: usize = 160;

impl<'t> BlockBuilder<'t> {
    /// Opens a block-level element. Returns `None` if its children must be skipped.
    #[inline(always)]
    pub(super) fn open_block(&mut self, element: &Element<'t>) -> Option<CloseAction> {
        let tag = element.tag;
        if tag == Tag::Div
            && let Some(close_action) = self.open_inline_div(element)
        {
            return close_action;
        }
        self.start_block();
        if element.hints.intersects(Hints::NARROW_ONLY) || element.is_aria_hidden() {
            self.context.is_possible_duplicate = true;
        }
        if code::is_gutter(element) {
            self.log_hidden_text(element.node, HiddenReason::Decoration);
            return None;
        }
        if element.hints.intersects(Hints::FORMULA) && self.write_formula(element) {
            self.flush_block();
            return None;
        }
        if let Some(level) = get_heading_level(element) {
            self.pending_record.level = level;
            return Some(CloseAction::EndHeading);
        }
        match tag {
            Tag::Ul | Tag::Ol | Tag::Menu | Tag::Dir => self.open_list(element),
            Tag::Li => {
                self.context.kind = BlockKind::ListItem;
                self.assign_item_marker(element);
            }
            Tag::Blockquote => self.context.kind = BlockKind::Quote,
            Tag::Figcaption | Tag::Caption => self.context.kind = BlockKind::Caption,
            Tag::Hr => {
                self.include_opened_element();
                self.emit_block(BlockKind::Rule);
            }
            Tag::Pre | Tag::Listing | Tag::Xmp | Tag::Plaintext => self.start_code(),
            Tag::Table => self.open_table(element),
            _ if self.is_named_caption(element) => self.context.kind = BlockKind::Caption,
            _ if code::is_styled_code_block(element) => self.start_code(),
            _ => {}
        }
        Some(CloseAction::EndBlock)
    }

    /// Whether a hidden or dropped `element` can form separate blocks without splitting the current
    /// one.
    pub(super) fn can_form_separate_blocks(&self, element: &Element<'t>, is_hidden: bool) -> bool {
        let is_between_blocks = !self.buffer.has_text(&self.output.store);
        let is_block_boundary = if is_hidden {
            is_between_blocks && (element.is_block() || element.tag == Tag::Other)
        } else {
            is_between_blocks || element.is_block()
        };
        is_block_boundary && self.context.mode == Mode::Flow && self.pending_record.level == 0
    }

    /// Opens a hidden or dropped `element` and marks its blocks accordingly.
    #[inline(never)]
    pub(super) fn open_hidden_or_dropped(
        &mut self,
        element: &Element<'t>,
        is_hidden: bool,
    ) -> Option<CloseAction> {
        self.start_block();
        self.context.is_dropped |= element.node.is_dropped();
        if is_hidden {
            self.context.visibility = self.context.visibility.nest_in_hidden();
        }
        let close_action = if element.is_block() {
            self.open_block(element)
        } else {
            self.open_replaced_element(element)
        };
        self.is_after_image |=
            self.context.is_dropped && matches!(element.tag, Tag::Img | Tag::Picture);
        close_action.map(|close_action| {
            if close_action == CloseAction::EndHeading {
                close_action
            } else {
                CloseAction::EndBlock
            }
        })
    }

    /// Opens a `div` that continues the current heading or sentence. Returns `None` for any other
    /// `div`, and otherwise the result for `open_block`.
    #[inline(always)]
    fn open_inline_div(&mut self, div: &Element<'t>) -> Option<Option<CloseAction>> {
        let text_length = self.buffer.text_len(&self.output.store);
        if text_length > 0 && self.is_hover_card(div) {
            self.log_hidden_text(div.node, HiddenReason::Tooltip);
            Some(None)
        } else if (self.pending_record.level > 0 && text_length < MAX_HEADING_BYTES)
            || (text_length > 0 && div.hints.intersects(Hints::INLINE))
        {
            let separator = if self.pending_record.level > 0 {
                Separator::Space
            } else {
                Separator::WordBoundary
            };
            self.buffer.request_separator(separator);
            Some(Some(CloseAction::RequestSeparator(separator)))
        } else {
            None
        }
    }
}

#[inline(always)]
fn get_heading_level(element: &Element<'_>) -> Option<u8> {
    match (element.tag as u8).wrapping_sub(Tag::H1 as u8) {
        index @ 0..6 => Some(index + 1),
        _ if element.attribute_matches(Attr::Role, |role| role == "heading") => {
            Some(element.parse_integer_attribute(Attr::AriaLevel).unwrap_or(2).clamp(1, 6) as u8)
        }
        _ => None,
    }
}
