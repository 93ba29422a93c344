//! Separates digits that are adjacent in the markup but belong to different numbers.

use super::BlockBuilder;
use super::element::{find_first_text, truncate_attribute};
use super::text_buffer::Separator;
use crate::document::{SpanKind, Tag};
use crate::html::attr::Attr;
use crate::html::parser::Node;

impl<'t> BlockBuilder<'t> {
    /// Delimits the number at the start of `node` from the number that the block ends with.
    /// `previous` is the element that closed directly before `node`, if any.
    #[inline(always)]
    pub(super) fn separate_numbers(&mut self, previous: Option<Node<'t>>, node: Node<'t>) {
        if self.buffer.separator <= Separator::WordBoundary
            && self.output.store.text.as_bytes().last().is_some_and(u8::is_ascii_digit)
        {
            self.separate_adjacent_digits(previous, node);
        }
    }

    #[cold]
    fn separate_adjacent_digits(&mut self, previous: Option<Node<'t>>, node: Node<'t>) {
        let Some(text) = find_first_text(node) else { return };
        let digit_count = text.bytes().take_while(u8::is_ascii_digit).count();
        if digit_count == 0
            || matches!(node.tag(), Some(Tag::Sup | Tag::Sub))
            || self.buffer.is_span_open(SpanKind::Code)
        {
            return;
        }
        let is_cents_class = |word: &str| {
            matches!(word, "cent" | "cents" | "decimal" | "decimals" | "fraction" | "minor")
        };
        if has_class_word(node, |word| matches!(word, "den" | "denom" | "denominator")) {
            self.buffer.separator = Separator::None;
            self.append_suffix("/");
        } else if text.len() == 2 && digit_count == 2 && has_class_word(node, is_cents_class) {
            self.buffer.separator = Separator::None;
            self.append_suffix(".");
        } else if !self.is_split_number(previous, node, text, digit_count) {
            self.buffer.request_separator(Separator::WordBoundary);
        }
    }

    /// Whether the first `digit_count` bytes of `text`, in `node`, continue the preceding number.
    /// Editors split text at arbitrary offsets, and counters have an element per digit.
    fn is_split_number(
        &self,
        previous: Option<Node<'t>>,
        node: Node<'t>,
        text: &str,
        digit_count: usize,
    ) -> bool {
        let is_formatting = |node: Node<'_>| {
            use Tag::*;
            matches!(node.tag(), None | Some(B | Strong | I | Em | U | Font | Mark | Wbr))
                || (node.tag() == Some(Span) && (node.has(Attr::Style) || node.has(Attr::Lang)))
        };
        let Some(previous) = previous else {
            let has_box = node.has(Attr::Class)
                || matches!(
                    node.tag(),
                    Some(Tag::Small | Tag::Time | Tag::Del | Tag::S | Tag::Ins)
                );
            return is_formatting(node) || !has_box;
        };
        if matches!(previous.tag(), Some(Tag::Sup | Tag::Sub)) {
            return false;
        }
        let previous_text = find_first_text(previous).unwrap_or_default();
        let preceding_digits =
            self.output.store.text.bytes().rev().take(5).take_while(u8::is_ascii_digit);
        let is_sentence = |text: &str| text.split(' ').nth(4).is_some();
        let is_year_in_sentence = preceding_digits.count() + digit_count == 4
            && (is_sentence(previous_text) || is_sentence(text));
        let is_counter = previous_text.len() == 1
            && text.len() == 1
            && previous.tag() == Some(Tag::Span)
            && node.tag() == Some(Tag::Span);
        (is_formatting(previous) && is_formatting(node)) || is_year_in_sentence || is_counter
    }
}

fn has_class_word(node: Node<'_>, predicate: impl Fn(&str) -> bool) -> bool {
    node.attr(Attr::Class).is_some_and(|class| {
        truncate_attribute(&class).split(|c: char| !c.is_ascii_alphabetic()).any(predicate)
    })
}
