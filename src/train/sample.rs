//! A page of a corpus, parsed and labelled.

use super::labels::{self, Label};
use super::token_ids::TokenizedPage;
use crate::document::{BlockTree, Hints};
use crate::eval::Page;
use crate::model::router_features::RouterFeatures;
use crate::select::SelectionState;
use crate::{BlockKind, Document, Extractor, PageType, SelectOptions, policy_for};

pub(super) struct Sample<'c> {
    pub page: &'c Page,
    pub corpus_index: usize,
    pub document: Document,
    pub router_features: RouterFeatures,
    /// The indices of the blocks that remain before scoring.
    pub remaining_blocks: Vec<usize>,
    pub title: Option<usize>,
    /// Indexed by block.
    pub labels: Vec<Label>,
    /// `None` if the page has no reference text.
    pub tokenized: Option<TokenizedPage>,
}

/// The weight factor for a byline that its reference omits by convention.
const OMITTED_BYLINE_FACTOR: f32 = 0.3;

impl<'c> Sample<'c> {
    /// Returns `None` if `page` fails to parse or has no blocks.
    pub fn new(page: &'c Page, corpus_index: usize) -> Option<Self> {
        let document = Extractor::new().parse_bytes(&page.html, page.url.as_deref(), None).ok()?;
        let (blocks, options) = (document.blocks(), build_select_options(page, &document));
        let SelectionState { remaining: remaining_blocks, title_block: title, .. } =
            SelectionState::prepare(BlockTree::new(blocks)?, &options, true);
        let reference = page.reference.text.as_deref();
        let tokenized = reference
            .map(|text| TokenizedPage::new(blocks, &remaining_blocks, text, page.tokenizer));
        let mut labels = match &tokenized {
            Some(tokenized) => labels::label_from_text(blocks, tokenized),
            None => labels::label_from_snippets(blocks, &remaining_blocks, &page.reference),
        };
        if page.page_type == PageType::Service {
            labels::downweight_omitted_blocks(blocks, &mut labels);
        }
        let router_features = RouterFeatures::from_document(&document, false);
        let mut sample = Self {
            page,
            corpus_index,
            document,
            router_features,
            remaining_blocks,
            title,
            labels,
            tokenized,
        };
        sample.apply_conventions();
        Some(sample)
    }

    /// Whether the page is scored without `block`, because its reference omits such blocks.
    pub fn is_omitted(&self, block: usize) -> bool {
        let omissions = self.page.omissions;
        (omissions.title && self.title == Some(block))
            || (omissions.captions && self.document.blocks()[block].kind() == BlockKind::Caption)
    }

    /// What a reference omits by convention is no evidence of boilerplate.
    fn apply_conventions(&mut self) {
        let omits_bylines = self.page.omissions.bylines;
        for (index, block) in self.document.blocks().iter().enumerate() {
            let is_byline = || {
                let mut ancestors = block.store.ancestors(block.record().container).take(2);
                ancestors
                    .any(|(_, container)| container.hints.intersects(Hints::AUTHOR | Hints::DATE))
            };
            self.labels[index].weight *= match self.labels[index].content_fraction {
                0.5.. => 1.0,
                _ if self.is_omitted(index) || (omits_bylines && self.title == Some(index)) => 0.0,
                _ if omits_bylines && is_byline() => OMITTED_BYLINE_FACTOR,
                _ => 1.0,
            };
        }
    }
}

/// Returns the selection options that training uses for `page`.
pub(super) fn build_select_options<'d>(page: &Page, document: &'d Document) -> SelectOptions<'d> {
    let mut options = SelectOptions::default().config(policy_for(page.page_type));
    options.title = document.metadata().title.as_deref();
    options
}
