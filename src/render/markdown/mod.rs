//! Renders CommonMark with GFM tables. This module writes blocks; `inline_writer` writes their
//! text.

mod bare_url;
mod escape;
mod formula;
mod inline_writer;
mod line_prefix;

use std::ops::Range;

use self::inline_writer::{InlineContext, write_inline};
use self::line_prefix::LinePrefix;
use super::footnotes::{Footnotes, measure_typed_label};
use super::inline::{Segment, TableContext};
use super::{Bylines, Placement, RenderOptions, allocate_output, place_blocks};
use crate::document::{Block, BlockKind};

pub(super) fn render(blocks: &[Block], bylines: &Bylines, options: &RenderOptions) -> String {
    let mut writer = MarkdownWriter::new(allocate_output(blocks));
    let (footnotes, mut body) = (Footnotes::from_blocks(blocks, options), String::new());
    for (_, placement) in place_blocks(blocks, bylines, options) {
        body.clear();
        let segment = Segment::from_block(placement.block, &footnotes);
        write_body(&mut body, &placement, segment, options);
        writer.append(&placement, &body, &footnotes);
    }
    writer.output
}

/// Joins the bodies of blocks, with the prefixes of their lists, quotes and footnotes.
pub(crate) struct MarkdownWriter {
    pub output: String,
    prefix: LinePrefix,
    last_note_index: Option<usize>,
}

impl MarkdownWriter {
    /// `output` must be empty.
    pub fn new(output: String) -> Self {
        Self { output, prefix: LinePrefix::default(), last_note_index: None }
    }

    /// Appends `body`, the result of [`write_body`], unless it is empty.
    pub fn append(&mut self, placement: &Placement<'_>, body: &str, footnotes: &Footnotes<'_>) {
        if body.is_empty() {
            return;
        }
        let note_index = placement.find_note_index(footnotes);
        if note_index != std::mem::replace(&mut self.last_note_index, note_index) {
            self.prefix = match note_index {
                Some(index) => {
                    LinePrefix::start_footnote(&mut self.output, footnotes.get_note(index))
                }
                None => LinePrefix::default(),
            };
        }
        self.prefix.start_block(&mut self.output, placement);
        write_indented(&mut self.output, body, self.prefix.indent());
    }
}

fn write_indented(output: &mut String, body: &str, indent: &str) {
    if indent.is_empty() {
        return output.push_str(body);
    }
    for (index, line) in body.split('\n').enumerate() {
        if index > 0 {
            output.extend(["\n", if line.is_empty() { indent.trim_end() } else { indent }]);
        }
        output.push_str(line);
    }
}

/// Writes `segment` without line prefixes.
pub(crate) fn write_body(
    output: &mut String,
    placement: &Placement<'_>,
    segment: Segment<'_>,
    options: &RenderOptions,
) {
    let block = segment.block();
    let note_index = placement.find_note_index(segment.footnotes);
    let label_length = note_index.map_or(0, |_| measure_typed_label(block));
    let segment = &segment.skip_prefix(label_length.max(placement.measure_typed_marker()));
    match placement.kind {
        // `---` could parse as a setext underline, or merge with a list marker.
        BlockKind::Rule => output.push_str("***"),
        BlockKind::Code => write_code(output, segment),
        BlockKind::Table => write_table(output, segment, options),
        BlockKind::Heading => {
            output.extend([&"######"[..block.record().level.into()], " "]);
            write_inline(output, segment, InlineContext::Heading, options);
        }
        BlockKind::Paragraph if segment.is_formula() => {
            formula::write_formula(output, segment.text(), true, false)
        }
        _ => {
            let context = match block.kind() {
                BlockKind::Table => InlineContext::Flattened(" | "),
                BlockKind::Code => InlineContext::Flattened(" "),
                _ => InlineContext::Paragraph,
            };
            write_inline(output, segment, context, options)
        }
    }
}

fn write_code(output: &mut String, code: &Segment<'_>) {
    let fence = "`".repeat((escape::max_backtick_run(code.text()) + 1).max(3));
    let is_valid_info_string = |name: &&str| {
        !name.contains(|c: char| c.is_whitespace() || c.is_control() || "`\\&".contains(c))
    };
    let language = code.block().language().filter(is_valid_info_string).unwrap_or_default();
    output.extend([&fence, language, "\n", code.text(), "\n", &fence]);
}

fn write_table(output: &mut String, table: &Segment<'_>, options: &RenderOptions) {
    let TableContext { header, first_column } = table.table;
    let count_cells = |row: &str| memchr::memchr_iter(b'\t', row.as_bytes()).count() + 1;
    let mut row_widths = table.text().split('\n').map(count_cells);
    let first_width = first_column + row_widths.next().unwrap_or(0);
    let column_count =
        row_widths.chain(header.map(|row| count_cells(row.text()))).fold(first_width, usize::max);
    let mut cell_text = String::new();
    let mut write_row = |output: &mut String, cells: &[Segment<'_>], columns: Range<usize>| {
        output.push('|');
        output.extend(std::iter::repeat_n("  |", columns.start));
        for cell in cells {
            cell_text.clear();
            write_inline(&mut cell_text, cell, InlineContext::Cell, options);
            output.push(' ');
            // GFM splits cells before it parses inlines, so `|` is escaped in code and URLs too.
            for (index, part) in cell_text.split('|').enumerate() {
                output.extend([if index > 0 { "\\|" } else { "" }, part]);
            }
            output.push_str(" |");
        }
        output.extend(std::iter::repeat_n("  |", columns.len().saturating_sub(cells.len())));
    };
    table.for_each_row(|row_index, row| {
        let is_header = row_index == 0 && header.is_none() && table.block().record().has_header;
        if row_index == 0 {
            match header {
                Some(header) => {
                    header.for_each_row(|_, row| write_row(output, row, 0..column_count))
                }
                // GFM requires a header row, so a table without one gets an empty one.
                None => write_row(output, if is_header { row } else { &[] }, 0..column_count),
            }
            output.push_str("\n|");
            output.extend(std::iter::repeat_n(" --- |", column_count));
        }
        if !is_header {
            output.push('\n');
            // Parsers pad short rows, so this padding is cosmetic. It is capped at 32 cells to
            // bound the output size.
            let start = if row_index == 0 { first_column } else { 0 };
            write_row(output, row, start..column_count.min(start + row.len() + 32));
        }
    });
}
