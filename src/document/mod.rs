//! The document model: blocks and metadata. Independent of parsing, selection and rendering.

mod attribute_interner;
mod block;
mod block_tree;
mod compaction;
mod constructors;
mod container;
mod content_source;
mod excerpt;
pub(crate) mod groups;
mod hidden_text;
mod hints;
mod inline_elements;
mod links;
mod list_marker;
mod metadata;
mod notes;
mod owned_block;
mod page_type;
mod serialization;
mod slugs;
mod source_range;
mod span;
pub(crate) mod status_signals;
mod store;
pub(crate) mod structured_data;
mod tag;
pub(crate) mod text;
pub(crate) mod words;

use std::sync::Arc;

pub(crate) use attribute_interner::{AttributeKind, Symbol};
pub use block::{Block, BlockKind};
pub(crate) use block_tree::{BlockTree, Totals};
pub(crate) use container::{Container, ROOT};
pub use container::{Landmark, Widget};
pub use content_source::ContentSource;
pub(crate) use excerpt::copy_excerpt;
pub(crate) use hidden_text::HiddenTextLog;
pub use hidden_text::{HiddenReason, HiddenText};
pub(crate) use hints::Hints;
pub(crate) use inline_elements::InlineNames;
pub use links::Outlink;
pub(crate) use links::{
    MAX_URL_BYTES, UrlBudget, resolve_url, strip_credentials, strip_origin, strip_scheme,
};
pub(crate) use list_marker::{ListMarker, Numbering};
pub use metadata::Metadata;
pub(crate) use notes::NoteKind;
pub(crate) use owned_block::merge_stores;
#[cfg(feature = "train")]
pub(crate) use owned_block::{Content, OwnedBlock, build_blocks};
pub use page_type::PageType;
pub(crate) use source_range::SourceRange;
pub use span::{Span, Style};
pub(crate) use span::{SpanKind, SpanRecord};
pub(crate) use store::{Extent, Record, Store};
pub(crate) use tag::{Tag, TagSet};

/// A parsed page: its metadata and all blocks in reading order, including boilerplate.
///
/// ```
/// let document = pagepith::Document::parse("<h1>Tides</h1><p>Twice a day.</p>")?;
/// assert_eq!(document.blocks()[1].text(), "Twice a day.");
/// # Ok::<(), pagepith::Error>(())
/// ```
///
/// It is serialized with serde in a versioned format, and validated on deserialization.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    pub(crate) url: Option<String>,
    pub(crate) metadata: Metadata,
    /// The schema.org and Open Graph types that the page declares, in lower case.
    pub(crate) declared_types: Vec<String>,
    pub(crate) outlinks: Vec<Outlink>,
    /// The WHATWG name of the encoding, if the page was decoded from bytes.
    pub(crate) encoding: Option<String>,
    pub(crate) content_source: ContentSource,
    pub(crate) hidden_text: HiddenTextLog,
    pub(crate) status_signals: status_signals::StatusSignals,
    pub(crate) structured_data: structured_data::StructuredData,
    pub(crate) warnings: Vec<String>,
    /// The descriptions of the selectors that the markup was matched against.
    pub(crate) applied_selectors: Vec<String>,
    /// Invariant: all blocks share one store.
    pub(crate) blocks: Vec<Block>,
}

impl Document {
    /// Creates a document from constructed blocks or blocks of other documents.
    pub fn from_blocks(blocks: impl IntoIterator<Item = Block>) -> Self {
        let blocks: Vec<Block> = blocks.into_iter().collect();
        Self { blocks: merge_stores(&blocks).into_owned(), ..Self::default() }
    }

    /// Replaces the metadata.
    #[must_use]
    pub fn with_metadata(self, metadata: Metadata) -> Self {
        Self { metadata, ..self }
    }

    /// Keeps only the blocks for which `keep` returns `true`. The URL, the metadata and everything
    /// else stay, and the block indices of links and hidden texts are updated.
    ///
    /// ```
    /// let mut document = pagepith::Document::parse("<h1>Tides</h1><p>Advertisement</p>")?;
    /// document.retain(|block| block.text() != "Advertisement");
    /// assert_eq!((document.blocks().len(), document.metadata().title.as_deref()), (1, Some("Tides")));
    /// # Ok::<(), pagepith::Error>(())
    /// ```
    pub fn retain(&mut self, mut keep: impl FnMut(&Block) -> bool) {
        let mut hidden_texts = self.hidden_text().to_vec();
        // For each old index, the number of kept blocks that precede it.
        let mut new_indices = vec![0];
        self.blocks.retain(|block| {
            let is_kept = keep(block);
            new_indices.push(new_indices[new_indices.len() - 1] + usize::from(is_kept));
            is_kept
        });
        for link in &mut self.outlinks {
            let is_kept = |&index: &usize| new_indices[index + 1] > new_indices[index];
            link.block = link.block.filter(is_kept).map(|index| new_indices[index]);
        }
        hidden_texts.iter_mut().for_each(|hidden| hidden.block = new_indices[hidden.block]);
        self.hidden_text = HiddenTextLog::from_resolved(hidden_texts);
    }

    /// Every block of the page, in reading order.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// The title, author, date and other metadata.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// The arguments that had to be ignored, such as an invalid URL or an unknown charset label.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The URL that the caller passed for the page, without its user name and password.
    pub fn url(&self) -> Option<&str> {
        self.url.as_deref()
    }

    /// Where the page's content was read from.
    pub fn content_source(&self) -> ContentSource {
        self.content_source
    }

    /// The texts that are in the markup but in no block, in reading order. Scripts, styles,
    /// templates and form fields are not listed.
    pub fn hidden_text(&self) -> &[HiddenText] {
        self.hidden_text.resolve(&self.blocks)
    }
}

impl Store {
    /// Finalizes the store and returns a document without page-level data.
    pub(crate) fn into_document(mut self) -> Document {
        self.limit_repeated_urls();
        let (content_source, hidden_text) =
            (self.content_source, std::mem::take(&mut self.hidden_text));
        Document { content_source, hidden_text, blocks: self.into_blocks(), ..Document::default() }
    }

    /// Finalizes the store and returns a handle for each block.
    pub(crate) fn into_blocks(mut self) -> Vec<Block> {
        container::compute_inherited_fields(&mut self);
        create_handles(&Arc::new(self))
    }
}

fn create_handles(store: &Arc<Store>) -> Vec<Block> {
    (0..store.records.len() as u32).map(|index| Block { store: Arc::clone(store), index }).collect()
}
