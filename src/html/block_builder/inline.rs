//! Inline elements: spans, links, line breaks and word boundaries.

use super::element::{Element, find_first_text, is_block, iterate_leading_texts};
use super::fallback::Visibility;
use super::superscript::starts_with_number;
use super::text_buffer::Separator;
use super::{BlockBuilder, CloseAction, Mode};
use crate::document::text::starts_with_ignore_case;
use crate::document::{
    BlockKind, Extent, HiddenReason, Hints, MAX_URL_BYTES, SourceRange, SpanKind, Symbol, Tag,
};
use crate::html::attr::Attr;
use crate::html::parser::Node;

impl<'t> BlockBuilder<'t> {
    /// Opens an inline element. Returns `None` if its children must be skipped.
    #[inline(always)]
    pub(super) fn open_inline(&mut self, element: &Element<'t>) -> Option<CloseAction> {
        if element.hints.intersects(Hints::FORMULA) && self.write_formula(element) {
            return None;
        }
        let skip_reason = match () {
            () if self.is_hover_card(element) => Some(HiddenReason::Tooltip),
            () if element.is_decorative() || self.is_permalink(element) => {
                Some(HiddenReason::Decoration)
            }
            () if self.is_decorative_duplicate(element) => Some(HiddenReason::Duplicate),
            () => None,
        };
        if let Some(reason) = skip_reason {
            self.skip_element(element.node, reason);
            return None;
        }
        // These two tags are most of all inline elements.
        if !matches!(element.tag, Tag::A | Tag::Span) {
            self.open_replaced_element(element)?;
        }
        self.separate_adjacent_elements(element);
        self.separate_numbers(self.last_closed.map(|last| last.node), element.node);
        if self.pending_record.inline_class == Symbol::NONE
            && !self.buffer.has_text(&self.output.store)
        {
            self.pending_record.inline_class = element.class;
        }
        let span_kind = match element.tag {
            Tag::A => return self.open_link(element),
            Tag::Button => {
                let close_action = self.open_button(element);
                if close_action.is_none() {
                    self.log_hidden_text(element.node, HiddenReason::Control);
                }
                return close_action;
            }
            Tag::Noscript => return self.open_noscript(element),
            Tag::Code if self.is_multiline_code(element) => {
                self.start_block();
                self.start_code();
                return Some(CloseAction::EndBlock);
            }
            Tag::Q => {
                self.buffer.push_normalized(&mut self.output.store, "“");
                return Some(CloseAction::AppendChar('”'));
            }
            Tag::Sup => return self.open_superscript(element),
            Tag::Sub => return Some(self.open_subscript(element)),
            // Headings are already bold. Word processors wrap pasted text in a `b` with
            // `font-weight: normal`.
            Tag::B | Tag::Strong
                if self.pending_record.level > 0 || has_normal_font_weight(element) =>
            {
                return Some(CloseAction::NoOp);
            }
            Tag::B | Tag::Strong => SpanKind::Strong,
            Tag::I | Tag::Em => SpanKind::Emphasis,
            Tag::S | Tag::Del | Tag::Strike => SpanKind::Deleted,
            Tag::Code | Tag::Kbd | Tag::Samp | Tag::Tt => SpanKind::Code,
            _ => return Some(self.open_styled_element(element)),
        };
        Some(self.open_span(span_kind, Extent::default()))
    }

    /// Opens an element without semantics, whose class or style may separate it from adjacent text.
    #[inline(always)]
    fn open_styled_element(&mut self, element: &Element<'t>) -> CloseAction {
        if self.is_named_caption(element) {
            self.start_block();
            self.context.kind = BlockKind::Caption;
            CloseAction::EndBlock
        } else if element.hints.intersects(Hints::SIDE_NOTE)
            && self.buffer.has_text(&self.output.store)
            && find_first_text(element.node).is_some_and(|text| text.contains(' '))
        {
            self.buffer.request_separator(Separator::Space);
            self.buffer.push_normalized(&mut self.output.store, "(");
            CloseAction::AppendChar(')')
        } else if element.hints.intersects(Hints::BLOCK) || element.tag == Tag::Cite {
            CloseAction::RequestSeparator(Separator::WordBoundary)
        } else if self.pending_record.level > 0
            && element.has_css_box()
            && starts_with_number(element)
        {
            // A section number, separated from the title by a CSS margin.
            CloseAction::RequestSeparator(Separator::InlineBoundary)
        } else {
            CloseAction::NoOp
        }
    }

    /// Writes a line break, image, embed or MathML element and returns `None`. Any other element is
    /// left to the caller.
    pub(super) fn open_replaced_element(&mut self, element: &Element<'t>) -> Option<CloseAction> {
        match element.tag {
            Tag::Br => self.push_line_break(),
            Tag::Img => self.write_image(element),
            Tag::Iframe | Tag::Video | Tag::Audio | Tag::Embed => self.write_embed(element),
            Tag::Object if element.has_attribute(Attr::Data) => {
                let span_count = self.output.store.spans.len();
                self.write_embed(element);
                // The children are the fallback for a resource that was not written.
                if self.output.store.spans.len() == span_count {
                    return Some(CloseAction::NoOp);
                }
            }
            Tag::Math => self.write_mathml(element.node),
            Tag::Other if element.node.name().ends_with(":math") => self.write_mathml(element.node),
            Tag::Other if element.has_attribute(Attr::Src) => match element.node.name() {
                "amp-img" | "amp-anim" => self.write_image(element),
                "amp-iframe" | "amp-video" | "amp-audio" => self.write_embed(element),
                _ => return Some(CloseAction::NoOp),
            },
            _ => return Some(CloseAction::NoOp),
        }
        None
    }

    #[inline]
    pub(super) fn open_span(&mut self, span_kind: SpanKind, url: Extent) -> CloseAction {
        if self.buffer.open_span(span_kind, url) { CloseAction::EndSpan } else { CloseAction::NoOp }
    }

    /// Appends `text` directly after the previous text, leaving the separator pending.
    pub(super) fn append_suffix(&mut self, text: &str) {
        let separator = std::mem::take(&mut self.buffer.separator);
        self.buffer.push_normalized(&mut self.output.store, text);
        self.buffer.separator = separator;
    }

    /// Appends the text of `node`, treating each newline as a `br`.
    pub(super) fn push_multiline_text(&mut self, node: Node<'t>) {
        let (text, node_range) = (node.text(), node.source_range());
        let source = node_range.to_range().map_or("", |range| &self.source[range]);
        // A character reference, a lone CR or a comment may change the number of lines.
        let has_same_lines =
            !source.is_empty() && source.split('\n').count() == text.split('\n').count();
        let mut line_ranges = source.split('\n').scan(node_range.start as usize, |start, line| {
            let line_start = std::mem::replace(start, *start + line.len() + 1);
            has_same_lines.then(|| SourceRange::new(line_start, line_start + line.len()))
        });
        for (line_index, line) in text.split('\n').enumerate() {
            if line_index > 0 {
                self.push_line_break();
            }
            let line_range = line_ranges.next().unwrap_or(node_range);
            self.buffer.push_text(&mut self.output.store, line);
            if self.buffer.has_text(&self.output.store) {
                self.pending_record.source.include(line_range);
            }
        }
    }

    fn push_line_break(&mut self) {
        if self.context.mode == Mode::Table {
            self.buffer.request_separator(Separator::CellBreak);
        } else if self.pending_record.level > 0 {
            self.buffer.request_separator(Separator::Space);
        } else if self.buffer.separator == Separator::LineBreak {
            self.flush_block();
        } else {
            self.buffer.request_separator(Separator::LineBreak);
        }
    }

    /// Requests a separator between adjacent elements that only CSS separates, such as labels,
    /// prices and links in minified HTML.
    #[inline(always)]
    fn separate_adjacent_elements(&mut self, element: &Element<'t>) {
        if element.hints.intersects(Hints::BLOCK) {
            return self.buffer.request_separator(Separator::WordBoundary);
        }
        if matches!(element.tag, Tag::Sup | Tag::Sub) {
            return;
        }
        if element.tag == Tag::Small && self.pending_record.level > 0 {
            return self.buffer.request_separator(Separator::InlineBoundary);
        }
        let Some(previous) = self.last_closed.filter(|_| self.buffer.separator == Separator::None)
        else {
            return;
        };
        if previous.has_css_box
            && element.has_css_box()
            && !self.buffer.is_span_open(SpanKind::Code)
        {
            // Editors may split one link mid-word, so only different `href` values imply two words.
            let are_distinct_links = element.tag == Tag::A
                && previous.node.tag() == Some(Tag::A)
                && previous.node.attr(Attr::Href) != element.node.attr(Attr::Href);
            self.buffer.request_separator(if are_distinct_links {
                Separator::WordBoundary
            } else {
                Separator::InlineBoundary
            });
        }
    }

    /// Whether `element` is the permalink marker of the current heading.
    #[inline]
    fn is_permalink(&self, element: &Element<'t>) -> bool {
        element.hints.intersects(Hints::PERMALINK)
            && self.pending_record.level > 0
            && is_anchor_marker(element.node, self.buffer.has_text(&self.output.store))
    }

    fn open_link(&mut self, element: &Element<'t>) -> Option<CloseAction> {
        let href = element.node.attr_inlined(Attr::Href).filter(|href| href.len() <= MAX_URL_BYTES);
        let Some(href) = href else {
            self.record_named_anchor(element);
            return Some(CloseAction::NoOp);
        };
        let is_in_heading = self.pending_record.level > 0;
        if href.starts_with('#') || (is_in_heading && href.contains('#')) {
            if is_anchor_marker(
                element.node,
                is_in_heading && self.buffer.has_text(&self.output.store),
            ) {
                self.log_hidden_text(element.node, HiddenReason::Decoration);
                return None;
            }
            if is_in_heading && href.starts_with('#') {
                return Some(CloseAction::NoOp);
            }
        }
        self.pending_anchor = Some(element.node);
        let store = &mut self.output.store;
        if store.strings.as_bytes()[self.last_link_url.range()] != *href.as_bytes() {
            self.last_link_url = store.add_string(&href);
        }
        if href.starts_with('#') {
            return Some(self.open_fragment_link(element, &href, self.last_link_url));
        }
        // Some generators write the page's own URL before the fragment.
        if element.hints.intersects(Hints::FOOTNOTE) || self.is_in_superscript() {
            self.record_footnote_reference(element, &href, true);
        }
        Some(self.open_span(SpanKind::Link, self.last_link_url))
    }

    /// Opens a `noscript`, which contains either an image fallback or fallback page content.
    fn open_noscript(&mut self, element: &Element<'t>) -> Option<CloseAction> {
        let is_block_node = |node: Node<'_>| node.tag().is_some_and(is_block);
        if find_first_text(element.node).is_none() && element.node.descendants().nth(30).is_none() {
            let has_image = element.node.descendants().any(|node| node.tag() == Some(Tag::Img));
            return (has_image && !self.is_after_image).then_some(CloseAction::NoOp);
        }
        let is_in_sentence =
            self.buffer.has_text(&self.output.store) && !element.node.children().any(is_block_node);
        if self.context.mode != Mode::Flow || is_in_sentence {
            self.log_hidden_text(element.node, HiddenReason::Noscript);
            return None;
        }
        self.start_block();
        self.context.visibility = self.context.visibility.max(Visibility::Noscript);
        Some(CloseAction::EndBlock)
    }
}

fn has_normal_font_weight(element: &Element<'_>) -> bool {
    element.attribute_matches(Attr::Style, |style| {
        style.contains("font-weight:normal") || style.contains("font-weight: normal")
    })
}

/// Whether `link` contains only a symbol such as `¶` or `↩`, or a permalink label.
fn is_anchor_marker(link: Node<'_>, ends_heading: bool) -> bool {
    let is_marker_symbol = |c| {
        matches!(
            c,
            '¶' | '#'
                | '§'
                | '↩'
                | '↑'
                | '⤴'
                | '^'
                | '🔗'
                | '⚓'
                | '\u{FE0E}'
                | '\u{FE0F}'
                | '\u{200B}'
                | '\u{E000}'..='\u{F8FF}' | ' '
        )
    };
    let labels = ["permalink", "permanent link", "link to ", "direct link", "anchor link"];
    let is_label = |text: &str| {
        text.eq_ignore_ascii_case("permalink")
            || (ends_heading
                && (matches!(text, "link" | "anchor" | "Anchor")
                    || labels.iter().any(|label| starts_with_ignore_case(text, label))))
    };
    find_first_text(link).is_some()
        && iterate_leading_texts(link)
            .all(|text| text.chars().all(is_marker_symbol) || is_label(text))
}
