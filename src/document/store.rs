//! The arena of a page's blocks: a few shared buffers instead of per-block allocations.

use std::ops::Range;
use std::sync::OnceLock;

use url::Url;

use super::attribute_interner::AttributeInterner;
use super::inline_elements::InlineElements;
use super::text::count_words;
use super::{
    BlockKind, Container, ContentSource, HiddenTextLog, SourceRange, SpanKind, SpanRecord, Symbol,
    strip_scheme,
};

/// A range of one of the store's buffers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extent {
    pub start: u32,
    pub end: u32,
}

impl Extent {
    #[inline]
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The representation of a block in the store.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Record {
    pub kind: BlockKind,
    /// A heading's level.
    pub level: u8,
    /// Whether a table's first row is a header.
    pub has_header: bool,
    /// Whether the caller's selectors exclude the block.
    pub dropped: bool,
    /// Whether the caller's selectors protect the block.
    pub protected: bool,
    pub container: u32,
    /// The class of the first inline element that has one.
    pub inline_class: Symbol,
    /// If the block is part of a footnote, the URL fragment by which references link to it.
    pub footnote_id: Symbol,
    /// The text of those references, without brackets.
    pub footnote_label: Symbol,
    pub text: Extent,
    pub spans: Extent,
    /// A code block's language, in `strings`.
    pub language: Extent,
    /// A heading's anchor, or the first named anchor of another block, in `strings`.
    pub anchor: Extent,
    pub source: SourceRange,
    pub words: u32,
    pub linked_words: u32,
}

pub(crate) struct Store {
    /// The text of all blocks. Each is followed by `\n`, so that an offset identifies one block.
    pub text: String,
    /// URLs, `alt` texts, anchors and code languages.
    pub strings: String,
    pub records: Vec<Record>,
    pub spans: Vec<SpanRecord>,
    /// Invariant: a parent precedes its children, and index 0 is the root.
    pub containers: Vec<Container>,
    pub attributes: AttributeInterner,
    /// The base URL. URLs are resolved lazily, because most are never used.
    pub base: Option<Url>,
    /// Set by the fallback that supplies the content, if any.
    pub content_source: ContentSource,
    pub hidden_text: HiddenTextLog,
    pub inline_elements: InlineElements,
    /// For the store of one copied block, the [id](super::Block::document_id) of its document.
    pub source_document_id: Option<u64>,
    /// The hash of `text` and `base`, computed on first use.
    pub content_hash: OnceLock<u64>,
}

impl Store {
    /// Whether `url` is relative, or starts with the host of the page.
    pub fn is_on_page_host(&self, url: &str) -> bool {
        let page_host = || self.base.as_ref()?.host_str();
        strip_scheme(url).is_none_or(|rest| page_host().is_some_and(|host| rest.starts_with(host)))
    }

    /// Creates an empty store with capacity for a page of about `node_count` DOM nodes.
    pub fn with_capacity(node_count: usize) -> Self {
        let node_count = node_count.min(20_000);
        let mut containers = Vec::with_capacity(node_count / 3 + 1);
        containers.push(Container::default());
        Self {
            text: String::with_capacity(node_count * 16),
            strings: String::with_capacity(node_count * 10),
            records: Vec::with_capacity(node_count / 5),
            spans: Vec::with_capacity(node_count / 5),
            containers,
            attributes: AttributeInterner::with_capacity(node_count / 8),
            base: None,
            content_source: ContentSource::Markup,
            hidden_text: HiddenTextLog::default(),
            inline_elements: InlineElements::with_capacity(node_count / 8),
            source_document_id: None,
            content_hash: OnceLock::new(),
        }
    }

    #[inline]
    pub fn add_string(&mut self, string: &str) -> Extent {
        let start = self.strings.len();
        self.strings.push_str(string);
        Extent::new(start, self.strings.len())
    }

    /// Appends `record` and computes its word counts. Its text and spans must be the last appended.
    #[inline]
    pub fn add_record(&mut self, mut record: Record) {
        let text = &self.text[record.text.range()];
        record.words = count_words(text);
        let links =
            self.spans[record.spans.range()].iter().filter(|span| span.mark == SpanKind::Link);
        let linked_word_count: u32 = links
            .map(|link| match link.text.range() {
                range if range.len() == text.len() => record.words,
                range => count_words(&text[range]),
            })
            .sum();
        record.linked_words = linked_word_count.min(record.words);
        self.text.push('\n');
        self.records.push(record);
    }

    /// Iterates over `container` and its ancestors, innermost first, excluding the root.
    pub fn ancestors(&self, container: u32) -> impl Iterator<Item = (u32, &Container)> {
        std::iter::successors(Some(container), |&id| Some(self.containers[id as usize].parent))
            .take_while(|&id| id != super::ROOT)
            .map(|id| (id, &self.containers[id as usize]))
    }
}
