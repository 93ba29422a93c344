//! Images and embeds: writes those that are content, with the URL that a browser would load.

mod decoration;
mod duplicates;
mod frames;
mod media_query;
mod source;
mod url_parts;

use self::decoration::{is_emoticon, is_icon, is_preview, is_smiley, is_tracking_pixel};
use self::source::{find_embed_source, find_image_source};
use self::url_parts::{has_image_extension, strip_query};
use super::element::{Element, find_first_text};
use super::text_buffer::Separator;
use super::{BlockBuilder, Mode};
use crate::document::text::{collapse_whitespace, ends_sentence, is_normalized};
use crate::document::{BlockKind, SpanKind, Tag};
use crate::html::attr::Attr;

/// A longer `alt` text describes an icon instead of naming what it stands for.
const MAX_ICON_LABEL_BYTES: usize = 40;

impl<'t> BlockBuilder<'t> {
    pub(super) fn write_image(&mut self, image: &Element<'t>) {
        let alt = image.node.attr(Attr::Alt).unwrap_or_default();
        if is_emoticon(&alt) {
            return self.buffer.push_text(&mut self.output.store, &alt);
        }
        let source = find_image_source(image);
        if self.write_formula_image(&alt, source.as_deref().unwrap_or_default()) {
            return;
        }
        self.buffer.request_separator(Separator::WordBoundary);
        let is_after_image = std::mem::take(&mut self.is_after_image);
        let Some(source) = source.filter(|_| !is_preview(image)) else { return };
        self.is_after_image = true;
        if is_smiley(image, &source) {
            return;
        }
        if is_icon(image, &source) {
            return self.write_icon_label(image, &alt);
        }
        if !self.is_repeated_image(&source, is_after_image) {
            if self.buffer.separator == Separator::LineBreak {
                self.flush_block();
            }
            self.write_media_span(SpanKind::Image, &source, &alt);
        }
        self.record_anchor();
    }

    /// Whether `source` repeats the previous image. Lazy loaders add a duplicate before or after
    /// an image, not always inside `noscript`.
    fn is_repeated_image(&self, source: &str, is_after_image: bool) -> bool {
        let store = &self.output.store;
        let Some(last) = store.spans.last().filter(|last| last.mark == SpanKind::Image) else {
            return false;
        };
        let url = &store.strings[last.url.range()];
        if self.last_closed.is_some_and(|last| last.node.tag() == Some(Tag::Noscript)) {
            strip_query(url) == strip_query(source)
        } else {
            is_after_image && url == source
        }
    }

    /// Writes the `alt` text of an icon that is the value of a table cell or a word of a sentence.
    fn write_icon_label(&mut self, icon: &Element<'t>, alt: &str) {
        let store = &mut self.output.store;
        let is_needed = if self.context.mode == Mode::Table {
            let mut elements = self.stack.iter().rev().take(8).map(|frame| frame.element);
            let cell = elements.find(|element| matches!(element.tag, Tag::Td | Tag::Th));
            cell.is_some_and(|cell| find_first_text(cell.node).is_none())
        } else {
            let next_text = icon.node.next_sibling().map_or("", |next| next.text().trim_start());
            self.buffer.has_text(store)
                && !ends_sentence(self.buffer.text(store))
                && next_text.starts_with(char::is_lowercase)
                && !alt.to_ascii_lowercase().contains("icon")
        };
        if is_needed && alt.len() <= MAX_ICON_LABEL_BYTES {
            self.buffer.push_text(store, alt);
            self.buffer.request_separator(Separator::WordBoundary);
        }
    }

    /// Writes an `iframe`, `video`, `audio`, `embed` or `object`, unless it is not content.
    pub(super) fn write_embed(&mut self, embed: &Element<'t>) {
        let Some(source) = find_embed_source(embed).filter(|_| !is_tracking_pixel(embed)) else {
            return;
        };
        let node = embed.node;
        let title =
            node.attr(Attr::Title).or_else(|| node.attr(Attr::AriaLabel)).unwrap_or_default();
        let is_image = matches!(embed.tag, Tag::Object | Tag::Embed)
            && (has_image_extension(&source)
                || embed.attribute_matches(Attr::Type, |it| it.starts_with("image/")));
        if is_image {
            self.buffer.request_separator(Separator::WordBoundary);
            if !is_icon(embed, &source) {
                self.write_media_span(SpanKind::Image, &source, &title);
            }
        } else if frames::is_content_embed(embed, &source, &title) {
            self.write_embed_link(&source, &title);
        }
    }

    fn write_embed_link(&mut self, source: &str, title: &str) {
        if self.context.mode == Mode::Flow && !self.buffer.has_text(&self.output.store) {
            self.start_block();
            self.write_media_span(SpanKind::Embed, source, title);
            self.emit_block(BlockKind::Media);
        } else {
            self.buffer.request_separator(Separator::WordBoundary);
            self.write_media_span(SpanKind::Embed, source, title);
        }
    }

    fn write_media_span(&mut self, span_kind: SpanKind, source: &str, alt: &str) {
        self.include_opened_element();
        let store = &mut self.output.store;
        let alt = alt.trim();
        let is_alt_normalized = alt.is_empty() || (alt.is_ascii() && is_normalized(alt));
        let alt = if is_alt_normalized {
            store.add_string(alt)
        } else {
            store.add_string(&collapse_whitespace(alt))
        };
        let source = store.add_string(source);
        self.buffer.push_media_span(store, span_kind, source, alt);
    }
}
