//! The result of extraction.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::settings::Settings;
use crate::classify::{self, status::StatusReport};
use crate::render::{Bylines, format_front_matter};
use crate::structured::{RecordCache, find_bylines};
use crate::{
    Block, ContentSelection, ContentSource, Document, Error, Metadata, Method, Outlink, PageType,
    Routing,
};

/// A page's content, what is known about the page, and the log of what was removed. It
/// serializes as its [record](Self::to_record).
#[derive(Clone, Debug)]
pub struct Extraction {
    pub(crate) document: Document,
    pub(crate) selection: ContentSelection,
    pub(super) page_type: PageType,
    pub(super) routing: Option<Routing>,
    pub(crate) settings: Arc<Settings>,
    /// The detected language, computed on first use.
    pub(super) language: OnceLock<Option<&'static str>>,
    pub(crate) status: StatusReport,
    pub(crate) records: RecordCache,
}

impl Extraction {
    /// The content as CommonMark with GFM tables, after its
    /// [front matter](crate::RenderOptions::front_matter) if that is on.
    pub fn markdown(&self) -> String {
        let markdown =
            self.render_markdown(&self.get_rendered_blocks(), &self.get_rendered_indices());
        if !self.settings.render.front_matter {
            return markdown;
        }
        let front_matter = format_front_matter(self.document.url(), self.metadata());
        [front_matter.as_str(), if markdown.is_empty() { "" } else { "\n\n" }, &markdown].concat()
    }

    /// The content as plain text.
    pub fn text(&self) -> String {
        self.settings.render.text(&self.get_rendered_blocks())
    }

    /// The content as a fragment of HTML with no script, style or handler.
    pub fn html(&self) -> String {
        self.settings.render.html(&self.get_rendered_blocks())
    }

    /// Readers' comments as plain text. Their blocks are in the [`selection`](Self::selection).
    pub fn comments(&self) -> String {
        self.settings.render.text(&self.selection.comments)
    }

    /// Readers' comments as Markdown.
    pub fn comments_markdown(&self) -> String {
        let ContentSelection { comments, removals, .. } = &self.selection;
        if comments.is_empty() {
            return String::new();
        }
        let removals = removals.iter().filter(|removal| removal.method == Method::Comments);
        self.render_markdown(comments, &removals.map(|removal| removal.block).collect::<Vec<_>>())
    }

    /// Where the page's content was read from.
    pub fn content_source(&self) -> ContentSource {
        self.document.content_source()
    }

    /// The encoding that the page was decoded from. See [`Document::encoding`].
    pub fn encoding(&self) -> Option<&str> {
        self.document.encoding()
    }

    /// The arguments and settings that could not be applied. See [`Document::warnings`].
    pub fn warnings(&self) -> &[String] {
        self.document.warnings()
    }

    /// The BCP 47 code of the kept text's language, such as `de`. `None` if it is uncertain.
    #[cfg(feature = "language")]
    pub fn detected_language(&self) -> Option<&'static str> {
        self.detect_language()
    }

    /// The XXH3-128 of [`text`](Self::text), with each run of whitespace as one space. The function
    /// is the same on every platform and in every release.
    pub fn content_hash(&self) -> u128 {
        classify::compute_content_hash(&self.text())
    }

    /// A hash of [`text`](Self::text) in which similar texts differ in few bits, so their distance
    /// is `(a ^ b).count_ones()`. The function is the same on every platform and in every release.
    pub fn simhash(&self) -> u64 {
        classify::compute_simhash(&self.text())
    }

    /// Title, author, date and the rest.
    pub fn metadata(&self) -> &Metadata {
        self.document.metadata()
    }

    /// What kind of page it is.
    pub fn page_type(&self) -> PageType {
        self.page_type
    }

    /// The router's result, if one ran.
    pub fn routing(&self) -> Option<&Routing> {
        self.routing.as_ref()
    }

    /// The evidence for that result, strongest first.
    pub fn routing_reasons(&self) -> Vec<String> {
        self.settings.router().map(|router| router.reasons(&self.document)).unwrap_or_default()
    }

    /// The [version](crate::BlockModel::version) of the block model, if one was used.
    pub fn model_version(&self) -> Option<&str> {
        self.settings.model().map(crate::BlockModel::version)
    }

    /// The word F1 that the model expects of this result, from 0 to 1. `None` without a model.
    pub fn confidence(&self) -> Option<f32> {
        self.selection.confidence
    }

    /// All of the page's links. Empty unless [`Extractor::outlinks`](crate::Extractor::outlinks) is on.
    pub fn outlinks(&self) -> &[Outlink] {
        &self.document.outlinks
    }

    /// What was kept, and what each pass removed.
    pub fn selection(&self) -> &ContentSelection {
        &self.selection
    }

    /// The whole page, which the selection's indices refer to.
    pub fn document(&self) -> &Document {
        &self.document
    }

    pub(super) fn detect_language(&self) -> Option<&'static str> {
        *self.language.get_or_init(|| classify::detect_language(&self.selection.blocks))
    }

    pub(super) fn check_language(&self) -> Result<(), Error> {
        let accepted = &self.settings.languages;
        if accepted.is_empty() {
            return Ok(());
        }
        let declared = self.metadata().language.as_deref();
        match classify::choose_language(self.detect_language(), declared) {
            Some(tag) if accepted.iter().any(|code| classify::is_same_language(code, tag)) => {
                Ok(())
            }
            found => Err(Error::OtherLanguage { found: found.map(Into::into) }),
        }
    }

    /// `indices` are the document indices of `blocks`.
    fn render_markdown(&self, blocks: &[Block], indices: &[usize]) -> String {
        self.settings.render.markdown_with_bylines(blocks, &self.build_bylines(indices))
    }

    /// The bylines of the posts among the blocks with these document `indices`.
    pub(crate) fn build_bylines(&self, indices: &[usize]) -> Bylines {
        Bylines::new(&find_bylines(self, indices), self.document.blocks(), indices)
    }

    pub(crate) fn get_rendered_blocks(&self) -> Cow<'_, [Block]> {
        self.omit_title(&self.selection.blocks)
    }

    /// The document indices of the [rendered blocks](Self::get_rendered_blocks).
    pub(crate) fn get_rendered_indices(&self) -> Cow<'_, [usize]> {
        self.omit_title(&self.selection.indices)
    }

    /// Omits the title's value from `values`, which has one for each kept block, if `title` is off.
    fn omit_title<'v, T: Clone>(&self, values: &'v [T]) -> Cow<'v, [T]> {
        let title = self.selection.title_block.filter(|_| !self.settings.render.title);
        match title.and_then(|title| self.selection.indices.binary_search(&title).ok()) {
            Some(index) => Cow::Owned([&values[..index], &values[index + 1..]].concat()),
            None => Cow::Borrowed(values),
        }
    }
}
