//! The public handle to one block of a page, such as a paragraph, a heading or a table.

use std::fmt;
use std::sync::Arc;

use super::owned_block::OwnedBlock;
use super::{
    AttributeKind, Container, Landmark, Record, Span, SpanRecord, Store, Symbol, Tag, Widget,
};
use crate::util::string_enum;

string_enum! {
    /// The type of a block.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum BlockKind {
        /// Body text. A `\n` in it is a rendered line break.
        #[default]
        Paragraph = "paragraph",
        /// A heading of some [level](Block::level).
        Heading = "heading",
        /// Text in a list item. An item with several paragraphs produces several blocks.
        ListItem = "list_item",
        /// A data table. In its text, `\t` separates cells and `\n` separates rows.
        Table = "table",
        /// Images with no surrounding text. The [spans](Block::spans) contain their URLs.
        Image = "image",
        /// Preformatted text, with its exact whitespace.
        Code = "code",
        /// Text in a quotation.
        Quote = "quote",
        /// The caption of a figure or table.
        Caption = "caption",
        /// Embedded video, audio or an iframe. The [span](Block::spans) contains its URL.
        Media = "media",
        /// A horizontal rule.
        Rule = "rule",
    }
}

/// A paragraph, heading, table or similar: the unit that selection keeps or removes.
///
/// A block is a reference-counted handle that is cheap to clone. The blocks of a page share one
/// store, which is freed with the last of them; see [`detach`](Self::detach). Blocks can also be created with constructors such
/// as [`Block::paragraph`], and serialized individually with serde in a versioned format.
#[derive(Clone)]
pub struct Block {
    pub(crate) store: Arc<Store>,
    pub(crate) index: u32,
}

impl Block {
    /// The type of the block.
    #[inline]
    pub fn kind(&self) -> BlockKind {
        self.record().kind
    }

    /// The plain text. Empty for images, media and rules.
    #[inline]
    pub fn text(&self) -> &str {
        &self.store.text[self.record().text.range()]
    }

    /// The inline markup of the text.
    pub fn spans(&self) -> impl Iterator<Item = Span> {
        self.span_records().iter().map(|span| self.store.to_resolved_span(span))
    }

    /// The level of a heading (1 to 6), or the 1-based nesting depth of a list item or quote.
    pub fn level(&self) -> Option<u8> {
        let count_ancestors = |tag| {
            let ancestors = self.store.container_blocks(self.record().container);
            ancestors.filter(|&id| self.store.containers[id as usize].tag == tag).count().max(1)
                as u8
        };
        match self.kind() {
            BlockKind::Heading => Some(self.record().level),
            BlockKind::ListItem => Some(count_ancestors(Tag::Li)),
            BlockKind::Quote => Some(count_ancestors(Tag::Blockquote)),
            _ => None,
        }
    }

    /// The language of a code block, if the page declares it.
    pub fn language(&self) -> Option<&str> {
        Some(&self.store.strings[self.record().language.range()]).filter(|name| !name.is_empty())
    }

    /// The rows of a table, each with the text of its cells; none for another block. A cell that
    /// a span covers is empty, and a row may end before the last column.
    ///
    /// ```
    /// let table = pagepith::Block::table([["Day", "Tide"], ["Monday", "12:00"]]);
    /// assert_eq!(table.rows().last(), Some(vec!["Monday", "12:00"]));
    /// ```
    pub fn rows(&self) -> impl Iterator<Item = Vec<&str>> {
        let text = (self.kind() == BlockKind::Table).then(|| self.text());
        text.into_iter().flat_map(|text| text.split('\n')).map(|row| row.split('\t').collect())
    }

    /// Whether the block is a table whose first row is a header.
    pub fn has_header(&self) -> bool {
        self.kind() == BlockKind::Table && self.record().has_header
    }

    /// The tag name of the element that contains the text, such as `p`.
    pub fn tag(&self) -> &str {
        self.store.tag_name(self.container())
    }

    /// The class names of that element. To test its ancestors too, use [`matches`](Self::matches).
    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.get_attribute(AttributeKind::Class).split_ascii_whitespace()
    }

    /// The `id` of that element.
    pub fn id(&self) -> Option<&str> {
        Some(self.get_attribute(AttributeKind::Id)).filter(|id| !id.is_empty())
    }

    fn get_attribute(&self, kind: AttributeKind) -> &str {
        self.store.attributes.text(self.container().attribute(kind))
    }

    /// A CSS selector for that element, such as `html > body > p:nth-child(2)`.
    pub fn path(&self) -> String {
        let mut segments: Vec<String> = Vec::new();
        for (_, container) in self.store.ancestors(self.record().container) {
            let name = self.store.tag_name(container);
            let is_identifier =
                name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
            let name = if is_identifier && !name.is_empty() { name } else { "*" };
            segments.push(match (container.tag, container.position) {
                (Tag::Html | Tag::Body, _) | (_, 0) => name.to_owned(),
                (_, position) => format!("{name}:nth-child({position})"),
            });
        }
        segments.reverse();
        segments.join(" > ")
    }

    /// The byte range of the caller's input that the block came from: its whole element if that
    /// contains no other block, and otherwise its own text and inline elements.
    ///
    /// For bytes in an encoding other than UTF-8, it is a range of the decoded text, without the
    /// byte order mark. For content from JSON-LD or framework state, it covers the scripts. It is
    /// `None` for a constructed block, a `scraper::Html` and an MHTML file.
    ///
    /// ```
    /// let html = "<h1>Tides</h1> <p>Ebb &amp; flow</p>";
    /// let document = pagepith::Document::parse(html)?;
    /// assert_eq!(&html[document.blocks()[1].source_range().unwrap()], "<p>Ebb &amp; flow</p>");
    /// # Ok::<(), pagepith::Error>(())
    /// ```
    pub fn source_range(&self) -> Option<std::ops::Range<usize>> {
        self.record().source.to_range()
    }

    /// For a heading, the fragment that a browser scrolls to, without the `#`: its own `id`, an
    /// `id` or `a name` inside it or directly before it, or the `id` of the section that it starts.
    pub fn anchor(&self) -> Option<&str> {
        self.target_name().filter(|_| self.kind() == BlockKind::Heading)
    }

    /// A heading's anchor. For another block, the `name` or `id` of the first `a` element without
    /// `href` that is inside it or directly before it.
    pub(crate) fn target_name(&self) -> Option<&str> {
        Some(&self.store.strings[self.record().anchor.range()]).filter(|name| !name.is_empty())
    }

    /// The innermost landmark that contains the block.
    pub fn region(&self) -> Option<Landmark> {
        self.container().region
    }

    /// Whether the block is inside the `main` landmark.
    pub fn in_main(&self) -> bool {
        self.container().in_main
    }

    /// The widget that contains the block.
    pub fn widget(&self) -> Option<Widget> {
        self.container().widget
    }

    /// The word count. For scripts without spaces, it is estimated from the character count.
    #[inline]
    pub fn words(&self) -> usize {
        self.record().words as usize
    }

    /// The number of words inside links.
    #[inline]
    pub fn linked_words(&self) -> usize {
        self.record().linked_words as usize
    }

    #[inline]
    pub(crate) fn record(&self) -> &Record {
        &self.store.records[self.index as usize]
    }

    #[inline]
    pub(crate) fn container(&self) -> &Container {
        &self.store.containers[self.record().container as usize]
    }

    /// The id of the innermost `figure` around the block.
    pub(crate) fn find_figure(&self) -> Option<u32> {
        let mut ancestors = self.store.container_blocks(self.record().container);
        ancestors.find(|&id| self.store.containers[id as usize].tag == Tag::Figure)
    }

    /// The type of the author's aside that the block is part of.
    #[inline]
    pub(crate) fn note(&self) -> Option<super::NoteKind> {
        let is_footnote = self.record().footnote_id != Symbol::NONE;
        self.container().note.or(is_footnote.then_some(super::NoteKind::Footnote))
    }

    /// The tag and class of each ancestor element, innermost first.
    pub(crate) fn tag_class_path(&self) -> impl Iterator<Item = (Tag, Symbol)> {
        let elements = self.store.ancestors(self.record().container);
        elements.map(|(_, element)| (element.tag, element.attribute(AttributeKind::Class)))
    }

    #[inline]
    pub(crate) fn span_records(&self) -> &[SpanRecord] {
        &self.store.spans[self.record().spans.range()]
    }
}

/// The source range and the anchor do not affect equality.
impl PartialEq for Block {
    fn eq(&self, other: &Self) -> bool {
        let [left, right] = [self, other].map(|block| {
            let mut owned_block = OwnedBlock::from_block(block);
            (owned_block.content.source_range, owned_block.content.anchor) = Default::default();
            owned_block
        });
        left == right
    }
}

impl fmt::Debug for Block {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut block = formatter.debug_struct("Block");
        block.field("kind", &self.kind()).field("text", &self.text()).field("path", &self.path());
        block.finish_non_exhaustive()
    }
}
