//! Classifies elements as hidden, collapsed, decorative or auxiliary.

use super::BlockBuilder;
use super::element::{
    Element, find_first_text, get_text_or_separator, iterate_content_nodes, iterate_leading_texts,
    iterate_next_siblings,
};
use super::text_buffer::Separator;
use crate::document::text::{is_question, starts_with_ignore_case};
use crate::document::{BlockKind, HiddenReason, Hints, Store, Tag};
use crate::html::attr::Attr;
use crate::html::parse_class_hints;
use crate::html::parser::Node;

impl Element<'_> {
    #[inline(always)]
    pub fn is_aria_hidden(&self) -> bool {
        self.attribute_matches(Attr::AriaHidden, |value| value == "true")
    }

    /// Whether the element's attributes, class or inline style hide it.
    #[inline]
    pub fn is_hidden(&self) -> bool {
        self.hints.intersects(Hints::HIDDEN)
            || (self.hints.intersects(Hints::NARROW_ONLY) && self.is_responsive_variant_tag())
            || self.tag == Tag::Dialog
            || self
                .attribute_matches(Attr::Hidden, |value| !value.eq_ignore_ascii_case("until-found"))
    }

    /// Whether the tag is typical of a short responsive variant. Larger mobile-only elements may
    /// contain the only copy of their text, so they are not treated as hidden.
    fn is_responsive_variant_tag(&self) -> bool {
        matches!(
            self.tag,
            Tag::Span | Tag::Img | Tag::Br | Tag::Td | Tag::Th | Tag::B | Tag::Strong
        )
    }

    /// Whether the element contains a hover card's trigger, optionally followed by the card.
    fn contains_hover_trigger(&self) -> bool {
        let mut children =
            self.node.children().take(8).filter(|child| find_first_text(*child).is_some());
        let is_card = |child: Node<'_>| {
            parse_class_hints(child).intersects(Hints::POPUP | Hints::HOVER_CARD)
                || child.has(Attr::Hidden)
                || child.attr(Attr::Role).is_some_and(|role| role == "tooltip")
        };
        let is_control = |child: Node<'_>| {
            matches!(child.tag(), Some(Tag::A | Tag::Button | Tag::Abbr))
                || parse_class_hints(child).intersects(Hints::TRIGGER)
        };
        match (children.next(), children.next()) {
            (Some(trigger), None) => is_control(trigger),
            (Some(trigger), Some(card)) => {
                (trigger.tag().is_none() || is_control(trigger)) && is_card(card)
            }
            (None, _) => false,
        }
    }

    /// Whether an inline element is an icon or other decoration.
    #[inline]
    pub fn is_decorative(&self) -> bool {
        (self.hints.intersects(Hints::ICON) || self.is_aria_hidden())
            && !matches!(self.tag, Tag::Img | Tag::A | Tag::Picture)
            && !self.hints.intersects(Hints::FORMULA)
            && self.has_decorative_text()
    }

    fn has_decorative_text(&self) -> bool {
        let mut texts = iterate_leading_texts(self.node);
        let Some(text) = texts.next() else { return false };
        let is_only_text = texts.next().is_none();
        if !self.is_aria_hidden() {
            // Icon fonts use private-use characters and ligature names such as `arrow_back`.
            let is_glyph = |c: char| {
                ('\u{E000}'..='\u{F8FF}').contains(&c)
                    || (self.tag == Tag::I && (c.is_ascii_lowercase() || c == '_'))
            };
            return is_only_text && text.chars().all(is_glyph);
        }
        // `aria-hidden` text is still rendered. It is content if an accessible equivalent exists.
        let has_accessible_equivalent = || {
            let parent = self.node.parent();
            let mut ancestors = std::iter::successors(parent, |node| node.parent()).take(3);
            let siblings = || parent.into_iter().flat_map(Node::children).take(6);
            ancestors.any(|node| node.has(Attr::AriaLabel))
                || (siblings().any(|node| node == self.node)
                    && siblings().any(|node| parse_class_hints(node).intersects(Hints::OFFSCREEN)))
        };
        let is_ligature_name =
            is_only_text && text.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        self.tag == Tag::I
            || self.hints.intersects(Hints::ICON)
            || !iterate_leading_texts(self.node).any(|text| text.contains(char::is_alphanumeric))
            || (is_ligature_name && !has_accessible_equivalent())
    }
}

impl<'t> BlockBuilder<'t> {
    /// Returns why `element` is never content, if it is screen reader text, a popover, a tooltip, a
    /// backlink or a copy button.
    #[inline]
    pub(super) fn classify_auxiliary(&self, element: &Element<'t>) -> Option<HiddenReason> {
        let may_be_auxiliary = element.hints.intersects(Hints::OFFSCREEN | Hints::COPY)
            | element.has_attribute(Attr::Popover)
            | element.has_attribute(Attr::Role);
        if may_be_auxiliary { self.classify_auxiliary_candidate(element) } else { None }
    }

    fn classify_auxiliary_candidate(&self, element: &Element<'t>) -> Option<HiddenReason> {
        let role = element.node.attr(Attr::Role).unwrap_or_default();
        // A backlink at the start of a footnote is its label.
        let is_label = || {
            matches!(self.buffer.text(&self.output.store), "" | "[")
                && find_first_text(element.node)
                    .is_some_and(|text| text.contains(|c: char| c.is_ascii_digit()))
        };
        if element.hints.intersects(Hints::OFFSCREEN) && !self.is_grid_cell(element) {
            Some(HiddenReason::Offscreen)
        } else if element.has_attribute(Attr::Popover) || role == "tooltip" {
            Some(HiddenReason::Tooltip)
        } else {
            let is_copy_button = (element.hints.intersects(Hints::COPY) || role == "button")
                && is_copy_label(element.node);
            (is_copy_button || (role == "doc-backlink" && !is_label()))
                .then_some(HiddenReason::Control)
        }
    }

    /// Omits `node` from the current block without merging the words around it.
    pub(super) fn skip_element(&mut self, node: Node<'t>, reason: HiddenReason) {
        self.log_hidden_text(node, reason);
        self.buffer.request_separator(Separator::WordBoundary);
    }

    /// Logs the text of `node`, whose children are not traversed.
    pub(super) fn log_hidden_text(&mut self, node: Node<'t>, reason: HiddenReason) {
        let Some(child) = node.first_child() else { return };
        let Store { hidden_text, text, .. } = &mut self.output.store;
        // Most such elements are a label with a single text node.
        if child.tag().is_none() && child.next_sibling().is_none() {
            hidden_text.add([child.text()], reason, text.len());
        } else {
            hidden_text.add(
                iterate_content_nodes(node).map(get_text_or_separator),
                reason,
                text.len(),
            );
        }
    }

    /// Whether `element` is a hover card, as opposed to its trigger.
    #[inline(always)]
    pub(super) fn is_hover_card(&self, element: &Element<'t>) -> bool {
        element.hints.intersects(Hints::HOVER_CARD | Hints::POPUP) && self.is_card_of_popup(element)
    }

    #[cold]
    fn is_card_of_popup(&self, element: &Element<'t>) -> bool {
        let is_at_word_boundary = || {
            self.buffer.separator != Separator::None
                || !self.buffer.text(&self.output.store).ends_with(char::is_alphanumeric)
        };
        (element.hints.intersects(Hints::HOVER_CARD) || element.is_aria_hidden())
            && element.tag != Tag::A
            && !(is_at_word_boundary() && element.contains_hover_trigger())
    }

    /// Whether `element` is `aria-hidden` and repeats the end of the current block.
    #[inline]
    pub(super) fn is_decorative_duplicate(&self, element: &Element<'t>) -> bool {
        let is_repeated =
            |text: &str| text.len() > 2 && self.buffer.text(&self.output.store).ends_with(text);
        element.is_aria_hidden()
            && iterate_leading_texts(element.node).last().is_some_and(is_repeated)
    }

    /// Whether the multi-word `text` equals the current block's text and is directly adjacent to
    /// it, which implies that CSS hides one of them.
    #[inline]
    pub(super) fn duplicates_block_text(&self, text: &str) -> bool {
        self.buffer.text_len(&self.output.store) == text.len()
            && self.buffer.separator <= Separator::InlineBoundary
            && self.buffer.text(&self.output.store) == text
            && text.contains(' ')
    }

    /// Whether the hidden `element` is content that a click or a script expands.
    pub(super) fn is_collapsed(&mut self, element: &Element<'t>) -> bool {
        let store = &mut self.output.store;
        let id = element.intern_attribute(Attr::Id, store);
        // React streams page fragments into hidden elements with IDs such as `S:0`.
        if store.attributes.text(id).starts_with("S:")
            || matches!(element.tag, Tag::Html | Tag::Body)
        {
            return true;
        }
        let hints = element.hints | store.attributes.hints(id);
        let boilerplate_hints = Hints::MENU | Hints::CONSENT | Hints::PROMOTION | Hints::FILTER;
        if hints.intersects(boilerplate_hints | Hints::NOTICE | Hints::NARROW_ONLY)
            || element.tag == Tag::Dialog
        {
            return false;
        }
        if let Some(role) = element.node.attr(Attr::Role).filter(|role| !role.is_empty()) {
            return matches!(&*role, "tabpanel" | "region")
                || (hints.intersects(Hints::COLLAPSED)
                    && matches!(&*role, "group" | "tab" | "definition"));
        }
        let is_in_panel =
            self.top_frame_mut().element.hints.intersects(Hints::COLLAPSED) && element.is_block();
        hints.intersects(Hints::COLLAPSED)
            || (element.is_block()
                && !element.has_attribute(Attr::Itemprop)
                && (is_in_panel
                    || element.has_attribute(Attr::AriaLabelledby)
                    || self.follows_panel_title(element)))
    }

    /// Whether the hidden `panel`, which is being opened, directly follows a question or a heading
    /// with a button.
    fn follows_panel_title(&mut self, panel: &Element<'t>) -> bool {
        let (store, parent) = (&self.output.store, &self.stack[self.stack.len() - 1]);
        let is_question = |text: &str| {
            let text = text.trim_end_matches(|c: char| !c.is_alphanumeric() && !"?？؟".contains(c));
            is_question(text) || text.ends_with('؟')
        };
        let is_repeated = || {
            let is_similar = |next: Node<'_>| {
                next.tag() == Some(panel.tag)
                    && [Attr::Class, Attr::Style, Attr::Hidden]
                        .into_iter()
                        .all(|attr| next.attr(attr) == panel.node.attr(attr))
            };
            self.last_answer_parent == Some(parent.element.node)
                || iterate_next_siblings(panel.node).nth(1).is_some_and(is_similar)
        };
        let is_answer = if self.buffer.has_text(store) {
            is_question(self.buffer.text(store)) && is_repeated()
        } else {
            let Some(last) = store.records.last() else { return false };
            let is_adjacent = store.ancestors(last.container).take(6).any(|(id, container)| {
                (Some(id) == parent.container && id == last.container)
                    || (Some(container.parent) == parent.container
                        && container.position + 1 == parent.child_count)
            });
            let is_button = |node: Node<'_>| node.tag() == Some(Tag::Button);
            let is_heading = last.kind == BlockKind::Heading;
            let is_question = is_question(&store.text[last.text.range()]);
            if parent.child_count == 2 && parent.container.is_some() {
                is_question
                    || (is_heading && parent.element.node.descendants().take(4).any(is_button))
            } else {
                // Without a wrapper, a lone question may be a prompt such as "Was this helpful?".
                let is_term = store.containers[last.container as usize].tag == Tag::Dt;
                is_adjacent && is_question && (is_heading || is_term || is_repeated())
            }
        };
        if is_answer {
            self.last_answer_parent = Some(parent.element.node);
        }
        is_answer
    }
}

/// Whether all text in `node` is the label of a copy-to-clipboard control.
pub(super) fn is_copy_label(node: Node<'_>) -> bool {
    let verbs = ["copy", "copied", "kopieren", "copier", "copiar", "复制", "コピー"];
    let is_copy_text = |text: &str| {
        let verb = verbs.iter().find(|verb| starts_with_ignore_case(text, verb));
        let suffix = verb.map(|verb| text[verb.len()..].trim_end_matches('!').trim_start());
        let objects = ["code", "snippet", "to clipboard", "link", "代码"];
        suffix.is_some_and(|suffix| {
            suffix.is_empty()
                || objects.iter().any(|object| starts_with_ignore_case(suffix, object))
        })
    };
    find_first_text(node).is_some()
        && iterate_leading_texts(node).all(|text| text.len() < 30 && is_copy_text(text))
}
