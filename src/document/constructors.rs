//! Constructors for blocks that do not come from HTML.

use std::ops::Range;

use super::owned_block::{Content, Element, OwnedBlock};
use super::text::{collapse_whitespace, is_invisible};
use super::{AttributeKind, Block, BlockKind, Span, Style};
use crate::Error;

/// Constructors. Except in code blocks, whitespace is collapsed as in a browser.
impl Block {
    fn from_content(kind: BlockKind, tags: &[&str], content: Content) -> Self {
        let path = tags.iter().map(|tag| Element::from_tag(tag)).collect();
        OwnedBlock { content: Content { kind, ..content }, path, base: None }.into_block(0)
    }

    fn from_text(kind: BlockKind, tags: &[&str], text: &str) -> Self {
        Self::from_content(
            kind,
            tags,
            Content { text: collapse_whitespace(text), ..Content::default() },
        )
    }

    fn from_object(kind: BlockKind, tag: &str, style: Style) -> Self {
        let spans = vec![Span { range: 0..0, style }];
        Self::from_content(kind, &[tag], Content { spans, ..Content::default() })
    }

    /// A paragraph.
    pub fn paragraph(text: &str) -> Self {
        Self::from_text(BlockKind::Paragraph, &["p"], text)
    }

    /// A heading. `level` is clamped to `1..=6`.
    pub fn heading(level: u8, text: &str) -> Self {
        let level = level.clamp(1, 6);
        let content = Content { text: collapse_whitespace(text), level, ..Content::default() };
        Self::from_content(BlockKind::Heading, &[&format!("h{level}")], content)
    }

    /// An unordered list item. An item with `level` 2 nests in the preceding item with `level` 1,
    /// and so on.
    pub fn list_item(level: u8, text: &str) -> Self {
        Self::from_text(BlockKind::ListItem, &["ul", "li"].repeat(level.max(1).into()), text)
    }

    /// A quotation.
    pub fn quote(text: &str) -> Self {
        Self::from_text(BlockKind::Quote, &["blockquote"], text)
    }

    /// A figure's caption.
    pub fn caption(text: &str) -> Self {
        Self::from_text(BlockKind::Caption, &["figcaption"], text)
    }

    /// Preformatted text.
    pub fn code(text: &str, language: Option<&str>) -> Self {
        let is_visible =
            |c: &char| matches!(c, '\n' | '\t') || !(c.is_control() || is_invisible(*c));
        let text = text.chars().filter(is_visible).collect();
        let language = collapse_whitespace(language.unwrap_or_default());
        Self::from_content(
            BlockKind::Code,
            &["pre"],
            Content { text, language, ..Content::default() },
        )
    }

    /// A table whose first row is its header.
    pub fn table(rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<str>>>) -> Self {
        let rows = rows.into_iter().map(|row| {
            row.into_iter()
                .map(|cell| collapse_whitespace(cell.as_ref()))
                .collect::<Vec<_>>()
                .join("\t")
        });
        let text = rows.collect::<Vec<_>>().join("\n");
        Self::from_content(
            BlockKind::Table,
            &["table"],
            Content { text, has_header: true, ..Content::default() },
        )
    }

    /// An image.
    pub fn image(url: &str, alt: &str) -> Self {
        Self::from_object(
            BlockKind::Image,
            "img",
            Style::Image { url: url.into(), alt: alt.into() },
        )
    }

    /// Embedded video, audio or an iframe.
    pub fn media(url: &str, title: &str) -> Self {
        Self::from_object(
            BlockKind::Media,
            "iframe",
            Style::Embed { url: url.into(), title: title.into() },
        )
    }

    /// A horizontal rule.
    pub fn rule() -> Self {
        Self::from_text(BlockKind::Rule, &["hr"], "")
    }

    /// Applies `style` to a byte range of [`text`](Self::text).
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if `range` is not a valid range of the text, or partially overlaps
    /// another span.
    pub fn with_span(self, range: Range<usize>, style: Style) -> Result<Self, Error> {
        let mut owned_block = OwnedBlock::from_block(&self);
        let spans = &mut owned_block.content.spans;
        let sort_key = |range: &Range<usize>| (range.start, std::cmp::Reverse(range.end));
        let index = spans.partition_point(|span| sort_key(&span.range) <= sort_key(&range));
        spans.insert(index, Span { range, style });
        owned_block
            .content
            .validate()
            .map_err(|problem| Error::Invalid { what: "block", problem })?;
        Ok(owned_block.into_block(self.document_id()))
    }

    /// Wraps the block in an element, which is shared by all constructed blocks with the same `tag`
    /// and `class`. Selection treats it as in HTML: `Block::paragraph("Home").inside("nav", "")`.
    #[must_use]
    pub fn inside(self, tag: &str, class: &str) -> Self {
        let mut owned_block = OwnedBlock::from_block(&self);
        let mut element = Element::from_tag(tag);
        element.attributes.insert(AttributeKind::Class, class.to_owned());
        owned_block.path.insert(0, element);
        owned_block.into_block(self.document_id())
    }
}
