//! Writes block separators and line prefixes: blank lines, list markers and block quote markers.

use std::fmt::Write;

use crate::document::{BlockKind, ListMarker, Numbering, Tag};
use crate::render::Placement;
use crate::render::footnotes::Footnote;
use crate::render::nesting::{NestingStack, get_container, is_list};

/// CommonMark allows at most nine digits in an ordered list marker.
const MAX_ITEM_NUMBER: u32 = 999_999_999;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Marker {
    Quote,
    Bullet,
    /// A number and the `.` or `)` after it.
    Number(u32, char),
}

#[derive(Default)]
pub(super) struct LinePrefix {
    nesting: NestingStack,
    /// The open list items and quotes, each with the length of `indent` before it was opened.
    levels: Vec<(Marker, usize)>,
    indent: String,
    follows_list_item: bool,
    /// In a footnote, containers up to this id enclose the note and are not rendered.
    last_ignored_id: u32,
    /// Whether the next block continues the line of a footnote's label.
    follows_footnote_label: bool,
}

impl LinePrefix {
    /// Writes the label of a footnote definition, and returns the prefix for its blocks.
    pub fn start_footnote(output: &mut String, note: &Footnote) -> Self {
        output.extend([if output.is_empty() { "[^" } else { "\n\n[^" }, &note.name, "]: "]);
        Self {
            indent: "    ".to_owned(),
            last_ignored_id: note.container,
            follows_footnote_label: true,
            ..Self::default()
        }
    }

    /// The prefix of the current block's continuation lines.
    pub fn indent(&self) -> &str {
        &self.indent
    }

    /// Writes the separator after the previous block, and the prefix of the block's first line.
    pub fn start_block(&mut self, output: &mut String, placement: &Placement<'_>) {
        let Placement { host: block, kind, last_container, .. } = *placement;
        let is_indented = |tag| matches!(tag, Tag::Li | Tag::Blockquote);
        let shared_depth = self.nesting.advance_to(block, |id, tag| {
            id > self.last_ignored_id && id <= last_container && (is_list(tag) || is_indented(tag))
        });
        let (shared_ids, opened_ids) = self.nesting.current.split_at(shared_depth);
        let get_tag = |id: u32| get_container(block, id).rendered_tag();
        let depth = shared_ids.iter().filter(|&&id| is_indented(get_tag(id))).count();
        let sibling = self.levels.get(depth).copied();
        self.levels.truncate(depth);
        self.indent
            .truncate(sibling.map_or(usize::MAX, |(_, outer_indent_length)| outer_indent_length));
        let sibling = sibling.map(|(marker, _)| marker);

        let is_new_list = opened_ids.first().is_some_and(|&id| is_list(get_tag(id)));
        let mut markers = opened_ids.iter().filter(|&&id| is_indented(get_tag(id))).map(|&id| {
            let item = get_container(block, id).marker;
            let marker = match item.number {
                _ if get_tag(id) == Tag::Blockquote => Marker::Quote,
                Some(number) if item.numbering == Numbering::Decimal => {
                    Marker::Number(number.min(MAX_ITEM_NUMBER), '.')
                }
                _ => Marker::Bullet,
            };
            (marker, item)
        });
        let first = markers
            .next()
            .map(|(marker, item)| (marker.resolve_delimiter(sibling, is_new_list), item));
        let first_marker = first.map(|(marker, _)| marker);
        let in_item = self.levels.last().is_some_and(|(marker, _)| *marker != Marker::Quote);
        let is_tight = match (sibling, first_marker) {
            (Some(Marker::Bullet), Some(Marker::Bullet)) => true,
            (Some(Marker::Number(_, previous_delimiter)), Some(Marker::Number(_, delimiter))) => {
                previous_delimiter == delimiter
            }
            // An ordered list can interrupt a paragraph only if it starts at 1.
            (None, Some(Marker::Bullet | Marker::Number(1, _))) => in_item,
            _ => false,
        };
        if !std::mem::take(&mut self.follows_footnote_label) {
            if !output.is_empty() {
                output.push('\n');
                if !(self.follows_list_item && is_tight) {
                    output.extend([self.indent.trim_end(), "\n"]);
                }
            }
            // A parser numbers items consecutively, so a comment ends the list where the page doesn't.
            if let (Some(Marker::Number(previous, _)), Some(Marker::Number(number, _))) =
                (sibling, first_marker)
                && is_tight
                && number != previous + 1
            {
                output.extend([&self.indent, "<!---->\n"]);
            }
            output.push_str(&self.indent);
        }
        let mut has_label = false;
        for (marker, item) in first.into_iter().chain(markers) {
            if has_label {
                start_next_paragraph(output, &self.indent);
            }
            self.levels.push((marker, self.indent.len()));
            marker.write(output, &mut self.indent);
            has_label = write_label(output, item);
        }
        let is_paragraph = !matches!(
            kind,
            BlockKind::Heading | BlockKind::Code | BlockKind::Table | BlockKind::Rule
        );
        if has_label && !is_paragraph {
            start_next_paragraph(output, &self.indent);
        }
        self.follows_list_item = kind == BlockKind::ListItem;
    }
}

/// Writes the task state of `item`, and its number if Markdown lacks its counter style. Returns
/// whether it wrote anything.
fn write_label(output: &mut String, item: ListMarker) -> bool {
    let start = output.len();
    output.extend(item.format_task_state());
    if item.numbering != Numbering::Decimal
        && let Some(number) = item.format_number()
    {
        let delimiter =
            if number.starts_with(|c: char| c.is_ascii_digit()) { "\\. " } else { ". " };
        output.extend([&number, delimiter]);
    }
    output.len() > start
}

/// Ends the paragraph of a label, because block syntax is recognized only at the start of a line.
fn start_next_paragraph(output: &mut String, indent: &str) {
    output.pop();
    output.extend(["\n", indent.trim_end(), "\n", indent]);
}

impl Marker {
    /// Markdown merges adjacent lists, so a list that restarts its numbering switches delimiter.
    fn resolve_delimiter(self, sibling: Option<Self>, is_new_list: bool) -> Self {
        let (Self::Number(number, _), Some(Self::Number(previous_number, delimiter))) =
            (self, sibling)
        else {
            return self;
        };
        let alternate = if delimiter == '.' { ')' } else { '.' };
        Self::Number(
            number,
            if is_new_list && number != previous_number + 1 { alternate } else { delimiter },
        )
    }

    fn write(self, output: &mut String, indent: &mut String) {
        let start = output.len();
        match self {
            Self::Quote => output.push_str("> "),
            Self::Bullet => output.push_str("- "),
            Self::Number(number, delimiter) => _ = write!(output, "{number}{delimiter} "),
        }
        match self {
            Self::Quote => indent.push_str("> "),
            _ => indent.extend(std::iter::repeat_n(' ', output.len() - start)),
        }
    }
}
