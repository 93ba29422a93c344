//! Renders plain text.

use super::list_marker::measure_typed_marker;
use super::nesting::{NestingStack, get_container};
use super::{Footnotes, RenderOptions, Segment, allocate_output};
use crate::document::{Block, BlockKind, SpanKind, Tag};

/// Encloses struck text, which would otherwise read as a statement of the page.
const STRIKETHROUGH_DELIMITER: &str = "~~";

pub(super) fn render(blocks: &[Block], options: &RenderOptions) -> String {
    let (mut writer, footnotes) = (TextWriter::new(allocate_output(blocks)), Footnotes::default());
    for block in blocks.iter().filter(|block| options.includes_block(block)) {
        writer.append(&Segment::from_block(block, &footnotes));
    }
    writer.output
}

/// Joins the texts of blocks.
pub(crate) struct TextWriter {
    pub output: String,
    nesting: NestingStack,
    follows_list_item: bool,
}

impl TextWriter {
    /// `output` must be empty.
    pub fn new(output: String) -> Self {
        Self { output, nesting: NestingStack::default(), follows_list_item: false }
    }

    pub fn append(&mut self, segment: &Segment<'_>) {
        let (block, output) = (segment.block(), &mut self.output);
        if block.words() == 0 || segment.range.is_empty() {
            return;
        }
        let is_list_item = block.kind() == BlockKind::ListItem;
        if !output.is_empty() {
            output.push_str(if is_list_item && self.follows_list_item { "\n" } else { "\n\n" });
        }
        let shared_depth = self.nesting.advance_to(block, |_, tag| tag == Tag::Li);
        write_markers(output, block, &self.nesting.current[shared_depth..]);
        if let Some(header) = segment.table.header {
            write_text(output, header);
            output.push('\n');
            output.extend(std::iter::repeat_n('\t', segment.table.first_column));
        }
        write_text(output, segment);
        self.follows_list_item = is_list_item;
    }
}

/// Writes the numbers and task states of the items that `block` opens. Bullets are not written.
fn write_markers(output: &mut String, block: &Block, item_ids: &[u32]) {
    let start = output.len();
    for &id in item_ids {
        let marker = get_container(block, id).marker;
        let is_typed =
            || id == block.container().container_block && measure_typed_marker(block) > 0;
        if let Some(number) = marker.format_number().filter(|_| !is_typed()) {
            output.extend([&number, ". "]);
        }
        output.extend(marker.format_task_state());
    }
    if output.len() > start && matches!(block.kind(), BlockKind::Code | BlockKind::Table) {
        output.pop();
        output.push('\n');
    }
}

fn write_text(output: &mut String, segment: &Segment<'_>) {
    let text = &segment.block().text()[..segment.range.end];
    let (spans, mut offset) = (segment.spans, segment.range.start);
    for (index, span) in spans.iter().enumerate() {
        let range = span.text.range();
        match span.mark {
            SpanKind::Deleted if range.start >= offset && !range.is_empty() => {
                output.push_str(&text[offset..range.start]);
                output.extend([
                    STRIKETHROUGH_DELIMITER,
                    &text[range.clone()],
                    STRIKETHROUGH_DELIMITER,
                ]);
                offset = range.end;
            }
            // A cell is one line, so a semicolon ends a line that has no punctuation, unless the
            // next line continues its phrase.
            SpanKind::LineBreak if range.start >= offset => {
                let is_code = spans.get(index + 1).is_some_and(|next| {
                    next.mark == SpanKind::Code && next.text.start == span.text.end
                });
                let continues_phrase =
                    text[range.end..].starts_with(|c: char| c.is_lowercase() || c == '(');
                if text[..range.start].ends_with(char::is_alphanumeric)
                    && (is_code || !continues_phrase)
                {
                    output.extend([&text[offset..range.start], ";"]);
                    offset = range.start;
                }
            }
            _ => {}
        }
    }
    output.push_str(&text[offset..]);
}
