//! Renders sanitized HTML: only structure, text and safe URLs.

use std::fmt::Write;

use htmlize::{escape_attribute, escape_text};

use super::footnotes::Footnotes;
use super::inline::{Event, Segment};
use super::link_targets::{FOOTNOTE_ID_PREFIX, LinkTargets};
use super::list_marker::measure_typed_marker;
use super::nesting::{NestingStack, get_container};
use super::{RenderOptions, allocate_output};
use crate::document::{Block, BlockKind, Numbering, SpanKind, Tag};

pub(super) fn render(blocks: &[Block], options: &RenderOptions) -> String {
    let mut output = allocate_output(blocks);
    let (mut nesting, mut body) = (NestingStack::default(), String::new());
    let (footnotes, mut last_note_index) = (Footnotes::from_blocks(blocks, options), None);
    let targets = LinkTargets::from_blocks(blocks, &footnotes, options);
    let writer = BlockWriter { options, targets: &targets };
    for (index, block) in blocks.iter().enumerate().filter(|(_, it)| options.includes_block(it)) {
        body.clear();
        let (ids, heading_id) = match (targets.get_ids(index), block.kind()) {
            ([ids @ .., last], BlockKind::Heading) => (ids, Some(*last)),
            (ids, _) => (ids, None),
        };
        body.extend(ids.iter().map(|id| format_anchor(id)));
        let segment =
            Segment::from_block(block, &footnotes).skip_prefix(measure_typed_marker(block));
        writer.write_block(&mut body, &segment, heading_id);
        if body.is_empty() {
            continue;
        }
        let note_index = footnotes.find_note_index(block);
        if let Some(index) = note_index.filter(|_| note_index != last_note_index) {
            body.insert_str(
                0,
                &format_anchor(&[FOOTNOTE_ID_PREFIX, &footnotes.get_note(index).name].concat()),
            );
        }
        last_note_index = note_index;
        let shared_depth = nesting.advance_to(block, |_, _| true);
        write_end_tags(&mut output, block, &nesting.previous[shared_depth..]);
        write_start_tags(&mut output, block, &nesting, shared_depth);
        let innermost_tag =
            nesting.current.last().map(|&id| get_container(block, id).rendered_tag());
        let opens_item = shared_depth < nesting.current.len()
            && matches!(innermost_tag, Some(Tag::Li | Tag::Dt | Tag::Dd));
        let _ = match block.kind() {
            BlockKind::Heading | BlockKind::Table | BlockKind::Code | BlockKind::Rule => {
                writeln!(output, "{body}")
            }
            BlockKind::Caption if innermost_tag == Some(Tag::Figure) => {
                writeln!(output, "<figcaption>{body}</figcaption>")
            }
            _ if opens_item => write!(output, "{body}"),
            _ => writeln!(output, "<p>{body}</p>"),
        };
    }
    if let Some(block) = blocks.first() {
        write_end_tags(&mut output, block, &nesting.current);
    }
    output.truncate(output.trim_end().len());
    output
}

fn write_start_tags(
    output: &mut String,
    block: &Block,
    nesting: &NestingStack,
    shared_depth: usize,
) {
    let get_marker = |id: &u32| get_container(block, *id).marker;
    for (depth, id) in nesting.current.iter().enumerate().skip(shared_depth) {
        let (tag, marker) = (get_container(block, *id).rendered_tag(), get_marker(id));
        let _ = write!(output, "<{tag}");
        if tag == Tag::Ol {
            let start = nesting.current.get(depth + 1).and_then(|item| get_marker(item).number);
            output.extend(
                start.filter(|start| *start != 1).map(|start| format!(" start=\"{start}\"")),
            );
        }
        let previous = nesting.previous.get(depth).filter(|_| depth == shared_depth);
        let previous_number = previous.and_then(|id| get_marker(id).number);
        if let Some((previous, number)) = previous_number.zip(marker.number)
            && previous.checked_add(1) != Some(number)
        {
            let _ = write!(output, " value=\"{number}\"");
        }
        if marker.numbering != Numbering::Decimal {
            let _ = write!(output, " type=\"{}\"", marker.numbering);
        }
        output.push_str(if matches!(tag, Tag::Li | Tag::Dt | Tag::Dd) { ">" } else { ">\n" });
        output.extend(marker.checked.map(|is_checked| if is_checked { "☑ " } else { "☐ " }));
    }
}

fn write_end_tags(output: &mut String, block: &Block, container_ids: &[u32]) {
    for &id in container_ids.iter().rev() {
        let _ = writeln!(output, "</{}>", get_container(block, id).rendered_tag());
    }
}

fn format_anchor(id: &str) -> String {
    format!("<a id=\"{}\"></a>", escape_attribute(id))
}

struct BlockWriter<'a> {
    options: &'a RenderOptions,
    targets: &'a LinkTargets<'a>,
}

impl BlockWriter<'_> {
    fn write_block(&self, output: &mut String, segment: &Segment<'_>, heading_id: Option<&str>) {
        let block = segment.block();
        match block.kind() {
            BlockKind::Rule => output.push_str("<hr>"),
            BlockKind::Code => {
                let class = block
                    .language()
                    .map(|name| format!(" class=\"language-{}\"", escape_attribute(name)));
                let _ = write!(
                    output,
                    "<pre><code{}>{}</code></pre>",
                    class.unwrap_or_default(),
                    escape_text(block.text())
                );
            }
            BlockKind::Heading => {
                let id = heading_id.map(|id| format!(" id=\"{}\"", escape_attribute(id)));
                let _ = write!(output, "<h{}{}>", block.record().level, id.unwrap_or_default());
                self.write_inline(output, segment);
                let _ = write!(output, "</h{}>", block.record().level);
            }
            BlockKind::Table => {
                output.push_str("<table>\n");
                segment.for_each_row(|row_index, row| {
                    let tag = if row_index == 0 && block.record().has_header { "th" } else { "td" };
                    output.push_str("<tr>");
                    for cell in row {
                        output.extend(["<", tag, ">"]);
                        self.write_inline(output, cell);
                        output.extend(["</", tag, ">"]);
                    }
                    output.push_str("</tr>\n");
                });
                output.push_str("</table>");
            }
            _ => self.write_inline(output, segment),
        }
    }

    fn write_inline(&self, output: &mut String, segment: &Segment<'_>) {
        segment.for_each_event(self.options, |event| {
            let _ = match event {
                Event::Text(text) => output.write_str(&escape_text(text).replace('\n', "<br>\n")),
                Event::Literal(SpanKind::Math, tex) => write!(output, "\\({}\\)", escape_text(tex)),
                Event::Literal(SpanKind::Display, tex) => {
                    write!(output, "\\[{}\\]", escape_text(tex))
                }
                Event::LineBreak => output.write_str("<br>"),
                Event::FootnoteReference(index, text) => {
                    let name = &segment.footnotes.get_note(index).name;
                    write!(
                        output,
                        "<a href=\"#{FOOTNOTE_ID_PREFIX}{name}\">{}</a>",
                        escape_text(text)
                    )
                }
                Event::Literal(_, code) => write!(output, "<code>{}</code>", escape_text(code)),
                Event::Object(SpanKind::Image, url, alt) => {
                    write!(
                        output,
                        "<img src=\"{}\" alt=\"{}\">",
                        escape_attribute(url),
                        escape_attribute(alt)
                    )
                }
                // An embed is rendered as a link, because an iframe would execute scripts.
                Event::Object(_, url, title) => {
                    let title = if title.is_empty() { url } else { title };
                    write!(
                        output,
                        "<a href=\"{}\">{}</a>",
                        escape_attribute(url),
                        escape_text(title)
                    )
                }
                Event::Start(SpanKind::Link, url) => {
                    write!(
                        output,
                        "<a href=\"{}\">",
                        escape_attribute(self.targets.shorten_url(url))
                    )
                }
                Event::Start(kind, _) => write!(output, "<{}>", get_span_tag(kind)),
                Event::End(kind, ..) => write!(output, "</{}>", get_span_tag(kind)),
            };
        });
    }
}

fn get_span_tag(kind: SpanKind) -> Tag {
    match kind {
        SpanKind::Strong => Tag::Strong,
        SpanKind::Emphasis => Tag::Em,
        SpanKind::Deleted => Tag::Del,
        SpanKind::Superscript => Tag::Sup,
        SpanKind::Subscript => Tag::Sub,
        SpanKind::Code | SpanKind::Math | SpanKind::Display => Tag::Code,
        SpanKind::LineBreak => Tag::Br,
        SpanKind::Link | SpanKind::Image | SpanKind::Embed => Tag::A,
    }
}
