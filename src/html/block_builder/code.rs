//! Code blocks: preserves whitespace, detects the language, and skips gutters and copy buttons.

use super::code_language::detect_language;
use super::element::{
    Element, find_first_text, is_block, iterate_leading_texts, iterate_next_siblings,
};
use super::fallback::Visibility;
use super::{BlockBuilder, CloseAction, Mode};
use crate::document::{BlockKind, Extent, HiddenReason, Hints, Tag};
use crate::html::attr::Attr;
use crate::html::parse_class_hints;
use crate::html::parser::Node;

impl<'t> BlockBuilder<'t> {
    pub(super) fn start_code(&mut self) {
        self.context.mode = Mode::Code;
        // Highlighters declare the language on the element or on one of its nearest 3 ancestors.
        let ancestors = self.stack.iter().rev().take(4).enumerate();
        let mut ancestors = ancestors.take_while(|(depth, frame)| {
            frame.element.tag != Tag::Body && (*depth == 0 || frame.child_count <= 8)
        });
        let language = ancestors.find_map(|(_, frame)| detect_language(frame.element.node));
        self.pending_record.language = self.output.store.add_string(&language.unwrap_or_default());
    }

    pub(super) fn open_in_code(&mut self, element: &Element<'t>) -> Option<CloseAction> {
        if is_gutter(element) || element.tag == Tag::Button || is_code_toolbar(element) {
            self.log_hidden_text(element.node, HiddenReason::Decoration);
            return None;
        }
        if element.tag == Tag::Br {
            self.output.store.text.push('\n');
            return None;
        }
        if element.tag == Tag::A {
            let start = self.output.store.text.len() - self.buffer.text(&self.output.store).len();
            self.output.anchors.push((element.node, start as u32));
        }
        if matches!(element.tag, Tag::Code | Tag::Pre)
            && let Some(language) = detect_language(element.node)
        {
            self.pending_record.language = self.output.store.add_string(&language);
        }
        if !element.is_block() && !self.is_line_span(element) {
            return Some(CloseAction::NoOp);
        }
        self.end_code_line();
        Some(CloseAction::EndCodeLine(self.output.store.text.len() as u32))
    }

    /// Whether `element` is a per-line span whose line break comes only from CSS.
    fn is_line_span(&self, element: &Element<'t>) -> bool {
        let is_line = |hints: Hints| hints.intersects(Hints::LINE | Hints::BLOCK);
        is_line(element.hints)
            && self.last_closed.is_some_and(|last| {
                is_line(last.hints) && last.node.next_sibling() == Some(element.node)
            })
    }

    pub(super) fn close_code_line(&mut self, line: &Element<'t>, start: u32) {
        let is_blank = self.output.store.text.len() == start as usize;
        let is_followed_by_text =
            || line.node.next_sibling().is_some_and(|next| next.tag().is_none());
        let is_row = line.hints.intersects(Hints::LINE) || line.tag == Tag::Tr;
        if is_blank && is_row && (line.is_block() || !is_followed_by_text()) {
            self.output.store.text.push('\n');
        } else if line.is_block() {
            self.end_code_line();
        }
    }

    fn end_code_line(&mut self) {
        let store = &mut self.output.store;
        if self.buffer.has_text(store) && !store.text.ends_with('\n') {
            store.text.push('\n');
        }
    }

    /// Appends the text of `node`, unless it is source indentation next to a block-level row.
    pub(super) fn push_code_text(&mut self, node: Node<'t>, last_closed: Option<Node<'t>>) {
        let is_row = |node: Node<'_>| node.tag().is_some_and(is_block);
        let is_between_rows = node.next_sibling().is_some_and(is_row)
            || last_closed.is_some_and(|last| is_row(last) && last.next_sibling() == Some(node));
        if !(is_between_rows && node.text().trim_ascii().is_empty()) {
            self.buffer.push_verbatim(&mut self.output.store, node.text());
            self.pending_record.source.include(node.source_range());
        }
    }

    /// Emits the code block without leading and trailing blank lines.
    pub(super) fn emit_code(&mut self) {
        let store = &mut self.output.store;
        let code = self.buffer.text(store);
        let start = store.text.len() - code.len();
        let leading_whitespace_bytes = code.len() - code.trim_start().len();
        let first_line_offset =
            code[..leading_whitespace_bytes].rfind('\n').map_or(0, |offset| offset + 1);
        let end = code.trim_end().len();
        store.text.truncate(start + end);
        if end > 0 {
            store.text.drain(start..start + first_line_offset);
            self.hide_preceding_code_label();
            self.emit_block(BlockKind::Code);
        }
        self.pending_record.language = Extent::default();
    }

    /// Hides the previous block if it is this code block's language label or line numbers.
    fn hide_preceding_code_label(&mut self) {
        let store = &self.output.store;
        let (Some(last), Some(visibility)) =
            (store.records.last(), self.output.visibilities.last_mut())
        else {
            return;
        };
        let text = &store.text[last.text.range()];
        let language = &store.strings[self.pending_record.language.range()];
        let is_label = !language.is_empty()
            && text.eq_ignore_ascii_case(language)
            && last.kind != BlockKind::Heading
            && store.containers[last.container as usize].tag == Tag::Div;
        let is_line_numbers = || {
            let code = self.buffer.text(store);
            last.words > 1
                && text.split_whitespace().zip(1..).all(|(word, number)| word.parse() == Ok(number))
                && code.lines().count() == last.words as usize
        };
        if is_label || is_line_numbers() {
            *visibility = Visibility::CodeLabel;
        }
    }

    /// Whether a `code` element outside `pre` is a standalone multi-line code block.
    pub(super) fn is_multiline_code(&self, element: &Element<'t>) -> bool {
        let ends_line = |tag| tag == Tag::Br || is_block(tag);
        let has_line_break = |node: Node<'_>| {
            matches!(node.tag(), Some(Tag::Br | Tag::Div)) || node.text().trim().contains('\n')
        };
        self.context.mode == Mode::Flow
            && self.pending_record.level == 0
            && !self.buffer.has_text(&self.output.store)
            && iterate_next_siblings(element.node)
                .next()
                .is_none_or(|next| next.tag().is_some_and(ends_line))
            && element.node.descendants().take(48).any(has_line_break)
    }
}

/// Whether `element` contains only the line numbers of a code block.
#[inline(always)]
pub(super) fn is_gutter(element: &Element<'_>) -> bool {
    (element.hints.intersects(Hints::GUTTER)
        || (element.tag == Tag::Td && precedes_pre_cell(element.node)))
        && !matches!(element.tag, Tag::Pre | Tag::Table | Tag::Code)
        && contains_only_line_numbers(element.node)
}

/// Whether the first `cell` of a table is a code gutter. An empty one also needs a line class,
/// because HTML email uses `gutter` for spacer cells.
pub(super) fn is_code_table_gutter(cell: &Element<'_>) -> bool {
    is_gutter(cell)
        && (find_first_text(cell.node).is_some()
            || cell.hints.intersects(Hints::LINE)
            || cell.node.descendants().any(|node| parse_class_hints(node).intersects(Hints::LINE)))
}

fn precedes_pre_cell(cell: Node<'_>) -> bool {
    let contains_pre =
        |next: Node<'_>| next.descendants().take(6).any(|node| node.tag() == Some(Tag::Pre));
    iterate_next_siblings(cell).next().is_some_and(contains_pre)
}

fn contains_only_line_numbers(node: Node<'_>) -> bool {
    let is_numeric = |text: &str| {
        text.chars().take(100).all(|c| c.is_ascii_digit() || c.is_whitespace() || ".:|".contains(c))
    };
    let is_empty = || {
        node.descendants().nth(30).is_none()
            && node.descendants().all(|node| node.tag() != Some(Tag::Img))
    };
    iterate_leading_texts(node).all(is_numeric) && (find_first_text(node).is_some() || is_empty())
}

/// Whether `element`, inside a `pre`, is the toolbar that precedes the `code` element.
fn is_code_toolbar(element: &Element<'_>) -> bool {
    let contains_tag = |node: Node<'_>, tag, max_nodes| {
        std::iter::once(node)
            .chain(node.descendants().take(max_nodes))
            .any(|node| node.tag() == Some(tag))
    };
    element.tag == Tag::Div
        && !element.hints.intersects(Hints::LINE)
        && iterate_next_siblings(element.node).take(2).any(|next| contains_tag(next, Tag::Code, 2))
        && element.node.descendants().nth(24).is_none()
        && !contains_tag(element.node, Tag::Code, 24)
}

/// Whether an element other than `pre` is styled as a code block, as in markup from editors.
#[inline(always)]
pub(super) fn is_styled_code_block(element: &Element<'_>) -> bool {
    let is_code = || {
        element.attribute_matches(Attr::Style, |style| style.contains("monospace"))
            || detect_language(element.node).is_some()
    };
    element.hints.intersects(Hints::EDITOR)
        || (element.hints.intersects(Hints::PRESERVES_NEWLINES) && is_code())
}
