//! Writes the inline Markdown of a paragraph, heading or table cell.

use std::borrow::Cow;

use super::escape::{self, EscapeContext};
use super::formula::write_formula;
use crate::document::SpanKind;
use crate::render::RenderOptions;
use crate::render::footnotes::Footnotes;
use crate::render::inline::{Event, Segment};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum InlineContext {
    Paragraph,
    /// A table or code block that is written as a paragraph, with this in place of each tab.
    Flattened(&'static str),
    Heading,
    Cell,
}

struct InlineWriter<'o, 't> {
    output: &'o mut String,
    start: usize,
    context: InlineContext,
    in_link: bool,
    escapes_dollars: bool,
    footnotes: &'t Footnotes<'t>,
    /// The output offset of each open emphasis. Delimiters are inserted when it closes, if valid.
    emphasis_starts: Vec<usize>,
    /// The output offset at which the last emphasis ended.
    last_emphasis_end: Option<usize>,
    /// The output offset at which the last footnote reference ended. A `[` there, even an escaped
    /// one, makes pulldown-cmark read it as the text of a reference link.
    last_reference_end: Option<usize>,
    /// Buffered text, so that it is escaped as a whole across spans that have no Markdown syntax.
    pending_text: Cow<'t, str>,
}

pub(super) fn write_inline(
    output: &mut String,
    segment: &Segment<'_>,
    context: InlineContext,
    options: &RenderOptions,
) {
    let start = output.len();
    let mut writer = InlineWriter {
        output,
        start,
        context,
        in_link: false,
        escapes_dollars: segment.has_dollar_pair(),
        footnotes: segment.footnotes,
        emphasis_starts: Vec::new(),
        last_emphasis_end: None,
        last_reference_end: None,
        pending_text: Cow::default(),
    };
    segment.for_each_event(options, |event| writer.write_event(event));
    writer.flush_text();
    output.truncate(start.max(output.trim_end_matches([' ', '\n']).len()));
    // Trailing `#` characters would parse as the closing sequence of an ATX heading.
    if context == InlineContext::Heading
        && output[start..].ends_with('#')
        && !output.ends_with("\\#")
    {
        let hashes_start = output.trim_end_matches('#').len().max(start);
        if output[..hashes_start].ends_with(' ') {
            output.insert(hashes_start, '\\');
        }
    }
}

impl<'t> InlineWriter<'_, 't> {
    fn write_event(&mut self, event: Event<'t, '_>) {
        match event {
            Event::Text(text) if self.pending_text.is_empty() => {
                return self.pending_text = text.into();
            }
            Event::Text("") => return,
            Event::Text(text) => return self.pending_text.to_mut().push_str(text),
            Event::Start(SpanKind::Superscript | SpanKind::Subscript, _)
            | Event::End(SpanKind::Superscript | SpanKind::Subscript, ..) => return,
            _ => self.flush_text(),
        }
        match event {
            Event::Literal(kind @ (SpanKind::Math | SpanKind::Display), tex) => {
                write_formula(self.output, tex, kind == SpanKind::Display, self.in_link)
            }
            Event::LineBreak if self.context == InlineContext::Cell => self.output.push_str("<br>"),
            Event::LineBreak => self.write_escaped(" "),
            Event::FootnoteReference(index, _) => {
                self.last_reference_end = None;
                self.open_link();
                self.output.extend(["^", &self.footnotes.get_note(index).name, "]"]);
                self.last_reference_end = Some(self.output.len());
                self.in_link = false;
            }
            // At the start of a line, link text with `]:` would parse as a link reference
            // definition.
            Event::Literal(_, code) if self.in_link && code.contains("]:") => {
                code.split_inclusive(']')
                    .for_each(|part| escape::write_code_span(self.output, part));
            }
            Event::Literal(_, code) => escape::write_code_span(self.output, code),
            Event::Object(kind, url, alt) => self.write_object(kind, url, alt),
            Event::Start(SpanKind::Link, _) => self.open_link(),
            Event::End(SpanKind::Link, url, _) => self.close_link(url),
            // `~~` is not CommonMark, and a struck-through price must remain distinguishable.
            Event::Start(SpanKind::Deleted, _) => self.output.push_str("<del>"),
            Event::End(SpanKind::Deleted, ..) => self.output.push_str("</del>"),
            Event::Start(..) => self.emphasis_starts.push(self.output.len()),
            Event::End(kind, _, following_text) => self
                .close_emphasis(if kind == SpanKind::Strong { "**" } else { "*" }, following_text),
            Event::Text(_) => {}
        }
    }

    fn flush_text(&mut self) {
        if self.pending_text.is_empty() {
            return;
        }
        let text = std::mem::take(&mut self.pending_text);
        match self.context {
            InlineContext::Flattened(separator) => {
                self.write_escaped(&text.replace('\t', separator))
            }
            _ => self.write_escaped(&text),
        }
    }

    fn write_escaped(&mut self, text: &str) {
        if text.starts_with('[') && !self.in_link {
            self.separate_from_reference();
        }
        let escape_context = EscapeContext {
            start: self.start,
            in_link: self.in_link,
            allows_block_syntax: !matches!(
                self.context,
                InlineContext::Heading | InlineContext::Cell
            ),
            escapes_dollars: self.escapes_dollars,
        };
        escape::write_text(self.output, text, escape_context);
    }

    fn separate_from_reference(&mut self) {
        if self.last_reference_end == Some(self.output.len()) {
            self.output.push_str("<!---->");
        }
    }

    fn open_link(&mut self) {
        self.separate_from_reference();
        if self.output.ends_with('!') {
            self.output.insert(self.output.len() - 1, '\\');
            let end = self.output.len();
            self.emphasis_starts
                .iter_mut()
                .filter(|start| **start == end - 1)
                .for_each(|start| *start = end);
        }
        self.output.push('[');
        self.in_link = true;
    }

    fn close_link(&mut self, url: &str) {
        self.output.push_str("](");
        escape::write_url(self.output, url);
        self.output.push(')');
        self.in_link = false;
    }

    fn write_object(&mut self, kind: SpanKind, url: &str, alt: &str) {
        let in_link = self.in_link;
        if kind == SpanKind::Image {
            self.output.push_str("![");
            self.in_link = true;
        } else if in_link {
            return;
        } else {
            self.open_link();
        }
        // `has_dollar_pair` does not inspect `alt`.
        let escapes_dollars = std::mem::replace(&mut self.escapes_dollars, true);
        self.write_escaped(if alt.is_empty() && kind == SpanKind::Embed { url } else { alt });
        self.escapes_dollars = escapes_dollars;
        self.close_link(url);
        self.in_link = in_link;
    }

    /// Wraps the innermost open emphasis in `delimiter` if CommonMark's flanking rules allow it.
    /// Otherwise the emphasis is dropped, because it would render as literal asterisks.
    fn close_emphasis(&mut self, delimiter: &str, following_text: &str) {
        let Some(start) = self.emphasis_starts.pop() else { return };
        let (preceding, content) = self.output.split_at(start);
        let preceding = preceding[self.start..].chars().next_back();
        let (Some(first), Some(last)) = (content.chars().next(), content.chars().next_back())
        else {
            return;
        };
        let is_boundary = |neighbor: Option<char>| neighbor.is_none_or(is_space_or_punctuation);
        let is_flanking = |edge: char, neighbor| {
            !edge.is_whitespace() && (edge.is_alphanumeric() || is_boundary(neighbor))
        };
        // In nested emphasis, a delimiter that can also close would close the outer emphasis.
        let can_only_open = preceding.is_none_or(char::is_whitespace)
            || (is_boundary(preceding) && first.is_alphanumeric());
        let is_valid = is_flanking(first, preceding)
            && is_flanking(last, following_text.chars().next())
            && (self.emphasis_starts.is_empty() || can_only_open)
            && preceding != Some('*')
            && self.last_emphasis_end != Some(start);
        if is_valid {
            self.output.insert_str(start, delimiter);
            self.output.push_str(delimiter);
            self.last_emphasis_end = Some(self.output.len());
        }
    }
}

/// Matches a conservative subset of CommonMark's whitespace and punctuation characters.
fn is_space_or_punctuation(c: char) -> bool {
    c.is_ascii_punctuation()
        || matches!(
            c,
            ' ' | '\n' | '\u{2010}'
                ..='\u{2027}' | '«' | '»' | '、' | '。' | '，' | '：' | '！' | '？'
        )
}
