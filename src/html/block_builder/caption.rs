//! Detects captions that are marked only by a class name.

use super::element::{Element, iterate_next_siblings};
use super::{BlockBuilder, Mode};
use crate::document::{BlockKind, Hints, Tag};

impl<'t> BlockBuilder<'t> {
    /// Whether `element` is named as a caption, and directly follows an image or is in a `figure`.
    #[inline]
    pub(super) fn is_named_caption(&self, element: &Element<'t>) -> bool {
        element.hints.intersects(Hints::IMAGE_CAPTION) && self.can_be_caption(element)
    }

    #[cold]
    fn can_be_caption(&self, element: &Element<'t>) -> bool {
        let store = &self.output.store;
        let follows_image = !self.buffer.is_empty(store)
            || store
                .records
                .last()
                .is_some_and(|last| matches!(last.kind, BlockKind::Image | BlockKind::Media));
        let is_in_figure =
            || self.stack.iter().rev().take(5).any(|frame| frame.element.tag == Tag::Figure);
        // A wrapper contains the image, and the `caption` of a card or slide contains a heading.
        let is_wrapper = || {
            element.node.descendants().take(12).filter_map(|node| node.tag()).any(|tag| {
                use Tag::*;
                matches!(tag, Img | H1 | H2 | H3 | H4 | H5 | H6)
            })
        };
        let is_in_sentence = || {
            !element.is_block()
                && iterate_next_siblings(element.node)
                    .next()
                    .is_some_and(|next| next.tag().is_none())
        };
        self.context.mode == Mode::Flow
            && self.context.kind != BlockKind::Caption
            && self.pending_record.level == 0
            && !self.buffer.has_text(store)
            && (follows_image || is_in_figure())
            && !is_wrapper()
            && !is_in_sentence()
    }
}
