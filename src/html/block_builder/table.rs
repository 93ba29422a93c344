//! Classifies tables as data, code or layout, and aligns the cells of data tables on a grid.

use std::borrow::Cow;

use super::element::{Element, find_first_text, is_block, iterate_content_nodes};
use super::text_buffer::{Separator, TextBuffer};
use super::{BlockBuilder, CloseAction, Mode, code};
use crate::document::{BlockKind, Extent, Hints, SpanKind, Store, Tag};
use crate::html::attr::Attr;
use crate::html::parser::Node;

/// The limit of `colspan` in the HTML standard.
const MAX_COLSPAN: u32 = 1000;

/// Spans add at most this many empty cells to a page, plus `MAX_PADDING_PER_CELL` for each real cell.
const MAX_INITIAL_PADDING: usize = 20_000;
const MAX_PADDING_PER_CELL: usize = 16;

/// A longer cell is layout even in a regular table.
const MAX_LONG_CELL_BYTES: usize = 20_000;
/// A regular table is data if it has at least this many short cells for each long one.
const MIN_SHORT_CELLS_PER_LONG_CELL: usize = 3;

/// Maximum number of descendants of a cell that is treated as an icon.
const MAX_ICON_NODES: usize = 16;
const MAX_ICON_LABEL_BYTES: usize = 60;

enum TableKind {
    Data,
    /// A code block with one row per line, or with a column of line numbers.
    Code,
    Layout,
}

enum CellKind {
    Empty,
    Short,
    /// Several paragraphs of text, without the elements that structure a page.
    Long,
    Layout,
}

/// Classifies `table` by its cell contents. Returns at the first cell that indicates layout.
fn classify_table(table: Node<'_>, store: &mut Store) -> TableKind {
    if table.attr(Attr::Role).is_some_and(|role| matches!(&*role, "presentation" | "none")) {
        return TableKind::Layout;
    }
    let is_cell = |node: &Node<'_>| matches!(node.tag(), Some(Tag::Td | Tag::Th));
    let rows = table.children().flat_map(Node::children).filter(|row| row.tag() == Some(Tag::Tr));
    let (mut row_count, mut column_count, mut header_count) = (0, 0, 0);
    let (mut total_cell_count, mut short_count, mut long_count) = (0, 0, 0);
    for row in rows {
        let mut cell_count = 0;
        for cell in row.children().filter(is_cell) {
            if row_count == 0 && cell_count == 0 && is_line_number_cell(cell, store) {
                return TableKind::Code;
            }
            cell_count += 1;
            let is_in_thead = row.parent().and_then(Node::tag) == Some(Tag::Thead);
            header_count += usize::from(is_in_thead || cell.tag() == Some(Tag::Th));
            match classify_cell(cell, header_count > 0) {
                CellKind::Empty => {}
                CellKind::Short => short_count += 1,
                CellKind::Long => long_count += 1,
                CellKind::Layout => return TableKind::Layout,
            }
        }
        row_count += 1;
        total_cell_count += cell_count;
        column_count = column_count.max(cell_count);
    }
    let is_regular = column_count > 1 && total_cell_count * 10 >= row_count * column_count * 9;
    let allows_long_cells = is_regular && short_count >= long_count * MIN_SHORT_CELLS_PER_LONG_CELL;
    if row_count > 1
        && (column_count > 1 || header_count > 0)
        && (long_count == 0 || allows_long_cells)
    {
        TableKind::Data
    } else {
        TableKind::Layout
    }
}

fn is_line_number_cell(cell: Node<'_>, store: &mut Store) -> bool {
    cell.tag().is_some_and(|tag| code::is_code_table_gutter(&Element::from_node(cell, tag, store)))
}

/// Classifies `cell` by its size and elements. `has_headers` raises the limits of a short cell.
fn classify_cell(cell: Node<'_>, has_headers: bool) -> CellKind {
    let (max_text_bytes, max_blocks) = if has_headers { (3000, 30) } else { (700, 6) };
    let (mut text_bytes, mut block_count, mut table_count, mut has_heading) = (0, 0, 0, false);
    for (node_index, node) in cell.descendants().enumerate() {
        match node.tag() {
            None => text_bytes += node.text().trim_ascii().len(),
            Some(Tag::H1 | Tag::Article | Tag::Nav | Tag::Main) => return CellKind::Layout,
            Some(Tag::Table | Tag::Pre | Tag::H2 | Tag::Blockquote | Tag::Hr | Tag::Form)
                if !has_headers =>
            {
                return CellKind::Layout;
            }
            Some(Tag::Table) => table_count += 1,
            Some(Tag::Div) => {}
            Some(tag) => {
                has_heading |= matches!(tag, Tag::H2 | Tag::H3 | Tag::H4);
                block_count += usize::from(is_block(tag) || tag == Tag::Br);
            }
        }
        if text_bytes > MAX_LONG_CELL_BYTES || table_count > 1 || node_index > 600 {
            return CellKind::Layout;
        }
    }
    match text_bytes <= max_text_bytes && block_count <= max_blocks {
        true if text_bytes == 0 => CellKind::Empty,
        true => CellKind::Short,
        false if has_heading || table_count > 0 => CellKind::Layout,
        false => CellKind::Long,
    }
}

/// The cursor in the current data table.
#[derive(Default)]
pub(super) struct Grid {
    /// Stack index of the `table` element.
    frame_index: u32,
    /// Number of non-empty rows written.
    row_count: usize,
    /// Start offsets of the current row in the store's text and spans.
    row_start: (usize, usize),
    /// Number of tab delimiters in the current row.
    tab_count: usize,
    next_column: usize,
    /// The index of the current row, counting empty rows.
    row_index: u32,
    /// For each column, the index of the first row that no `rowspan` covers.
    rowspan_ends: Vec<u32>,
    /// The columns that spans have covered in all tables so far.
    padding_count: usize,
    /// The cells in all tables so far.
    cell_count: usize,
}

impl Grid {
    fn reset(&mut self, frame_index: u32) {
        let Self { padding_count, cell_count, .. } = *self;
        *self = Self { frame_index, padding_count, cell_count, ..Self::default() };
    }

    fn start_row(&mut self, buffer: &mut TextBuffer, store: &mut Store) {
        self.row_start = (store.text.len(), store.spans.len());
        buffer.end_cell(store, if self.row_count > 0 { "\n" } else { "" });
        (self.tab_count, self.next_column) = (0, 0);
    }

    pub fn end_row(&mut self, buffer: &mut TextBuffer, store: &mut Store) {
        buffer.end_cell(store, "");
        let (text_start, spans_start) = self.row_start;
        if store.spans.len() == spans_start && store.text[text_start..].trim_ascii().is_empty() {
            store.text.truncate(text_start);
        } else {
            self.row_count += 1;
        }
        self.row_index += 1;
    }

    /// Assigns the next free columns to `cell`, and returns the first.
    pub fn reserve_cell(&mut self, cell: &Element<'_>) -> usize {
        self.cell_count += 1;
        let max_padding = (MAX_INITIAL_PADDING + self.cell_count * MAX_PADDING_PER_CELL)
            .saturating_sub(self.padding_count);
        let rowspan_ends = self.rowspan_ends.iter().skip(self.next_column).take(max_padding);
        let covered_count = rowspan_ends.take_while(|end| **end > self.row_index).count();
        let column = self.next_column + covered_count;
        let colspan =
            cell.parse_integer_attribute(Attr::Colspan).unwrap_or(1).clamp(1, MAX_COLSPAN);
        let extra_count = (colspan as usize - 1).min(max_padding - covered_count);
        self.padding_count += covered_count + extra_count;
        self.next_column = column + 1 + extra_count;
        if let Some(rowspan) = cell.parse_integer_attribute(Attr::Rowspan).filter(|it| *it != 1) {
            // A `rowspan` of 0 covers the rest of the row group.
            let end = if rowspan == 0 { u32::MAX } else { self.row_index.saturating_add(rowspan) };
            self.rowspan_ends.resize(self.rowspan_ends.len().max(self.next_column), 0);
            self.rowspan_ends[column..self.next_column].fill(end);
        }
        column
    }

    fn start_cell(&mut self, cell: &Element<'_>, buffer: &mut TextBuffer, store: &mut Store) {
        let column = self.reserve_cell(cell);
        for _ in self.tab_count..column {
            buffer.end_cell(store, "\t");
        }
        self.tab_count = column;
    }
}

impl<'t> BlockBuilder<'t> {
    pub(super) fn open_table(&mut self, table: &Element<'t>) {
        // DocBook lays out an admonition as a table with a spanning icon.
        let parent = &self.stack[self.stack.len() - 2].element;
        let is_admonition = parent.hints.intersects(Hints::CALLOUT)
            && table
                .node
                .descendants()
                .take(8)
                .any(|node| node.has(Attr::Rowspan) && find_first_text(node).is_none());
        match classify_table(table.node, &mut self.output.store) {
            TableKind::Data if !self.context.is_in_data_table && !is_admonition => {
                (self.context.mode, self.context.is_in_data_table) = (Mode::Table, true);
                self.grid.reset(self.block_frame_index);
            }
            TableKind::Code => self.start_code(),
            TableKind::Data | TableKind::Layout => {}
        }
        self.order_row_groups(table.node);
    }

    /// Whether `element`, which is not yet on the stack, is a cell of the current data table.
    pub(super) fn is_grid_cell(&self, element: &Element<'t>) -> bool {
        matches!(element.tag, Tag::Td | Tag::Th)
            && self.context.mode == Mode::Table
            && self.stack.len() as u32 - self.grid.frame_index == 3
    }

    /// Handles a block-level element inside a data table.
    pub(super) fn open_in_table(&mut self, element: &Element<'t>) -> Option<CloseAction> {
        let depth = self.stack.len() as u32 - 1 - self.grid.frame_index;
        let store = &mut self.output.store;
        match (element.tag, depth) {
            (Tag::Caption, 1) if self.grid.row_count == 0 => {
                self.start_block();
                (self.context.mode, self.context.kind) = (Mode::Flow, BlockKind::Caption);
                Some(CloseAction::EndBlock)
            }
            (Tag::Tr, 2) | (Tag::Caption, 1) => {
                if self.grid.row_count == 0 {
                    self.pending_record.has_header = is_header_row(element.node);
                }
                self.grid.start_row(&mut self.buffer, store);
                Some(CloseAction::EndRow)
            }
            (Tag::Td | Tag::Th, 3) => {
                self.grid.start_cell(element, &mut self.buffer, store);
                Some(CloseAction::EndCell)
            }
            // `rowspan` does not extend past its row group.
            (Tag::Thead | Tag::Tbody | Tag::Tfoot, 1) => {
                self.grid.rowspan_ends.clear();
                Some(CloseAction::NoOp)
            }
            (Tag::Pre, _) => {
                self.context.preserves_newlines = true;
                self.buffer.request_separator(Separator::CellBreak);
                Some(self.open_span(SpanKind::Code, Extent::default()))
            }
            (tag, _) => {
                let is_inline =
                    matches!(tag, Tag::Td | Tag::Th) || element.hints.intersects(Hints::INLINE);
                let separator = if is_inline { Separator::Space } else { Separator::CellBreak };
                self.buffer.request_separator(separator);
                Some(CloseAction::RequestSeparator(separator))
            }
        }
    }

    /// Closes `cell`. If it contains only an icon, such as a check mark, writes the accessible
    /// label.
    pub(super) fn close_cell(&mut self, cell: Node<'t>) {
        let store = &mut self.output.store;
        if self.buffer.is_cell_empty(store)
            && let Some(label) = find_icon_label(cell, store)
        {
            self.buffer.push_text(store, &label);
        }
    }
}

/// Returns the accessible label of the icon in `cell`, or `None` if `cell` contains a control or a
/// hidden or dropped node.
fn find_icon_label<'t>(cell: Node<'t>, store: &mut Store) -> Option<Cow<'t, str>> {
    let mut label = None;
    for (node_index, node) in iterate_content_nodes(cell).enumerate().skip(1) {
        if node_index > MAX_ICON_NODES || node.is_dropped() {
            return None;
        }
        let Some(tag) = node.tag() else { continue };
        let element = Element::from_node(node, tag, store);
        let is_icon_tag = matches!(tag, Tag::Span | Tag::Div | Tag::P | Tag::I | Tag::Svg);
        if !is_icon_tag
            || element.is_hidden()
            || element.attribute_matches(Attr::Role, |role| role != "img")
        {
            return None;
        }
        let offscreen_text =
            find_first_text(node).filter(|_| element.hints.intersects(Hints::OFFSCREEN));
        label = label.or(offscreen_text.map(Cow::Borrowed)).or_else(|| node.attr(Attr::AriaLabel));
    }
    label.filter(|label| label.len() <= MAX_ICON_LABEL_BYTES)
}

/// Whether the first `row` is a header: it is in `thead`, or every non-empty `td` starts in bold.
fn is_header_row(row: Node<'_>) -> bool {
    let is_header_cell = |cell: Node<'_>| {
        let text_node = cell.descendants().find(|node| !node.text().trim().is_empty());
        let Some(text) = text_node.filter(|_| cell.tag() == Some(Tag::Td)) else { return true };
        let ancestors = std::iter::successors(text.parent(), |node| node.parent());
        ancestors
            .take_while(|node| *node != cell)
            .any(|node| matches!(node.tag(), Some(Tag::B | Tag::Strong)))
    };
    row.parent().and_then(Node::tag) == Some(Tag::Thead) || row.children().all(is_header_cell)
}
