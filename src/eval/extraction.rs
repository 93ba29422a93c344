//! Extracts a corpus page and converts the result to a [`Prediction`], without the parts that the
//! page's reference omits by convention.

use super::{Page, Prediction};
use crate::{Block, BlockKind, Error, Extraction, Extractor, RenderOptions};

impl Page {
    /// Extracts this page from its bytes, with its URL, and with the title off if its reference
    /// [omits](Self::omissions) it.
    ///
    /// # Errors
    /// As [`Extractor::extract_bytes`].
    pub fn extract(&self, extractor: &Extractor) -> Result<Extraction, Error> {
        let mut extractor = extractor.clone();
        if self.omissions.title {
            let options = get_render_options(&extractor).title(false);
            extractor = extractor.render(options);
        }
        extractor.extract_bytes(&self.html, self.url.as_deref(), None)
    }
}

impl From<&Extraction> for Prediction {
    fn from(extraction: &Extraction) -> Self {
        let metadata = extraction.metadata();
        Self {
            text: extraction.text(),
            markdown: Some(extraction.markdown()),
            title: metadata.title.clone(),
            author: metadata.author.clone(),
            date: metadata.date.clone(),
            page_type: extraction.routing().map(|routing| routing.page_type),
            confidence: extraction.confidence().map(f64::from),
            content_status: Some(extraction.content_status()),
            next_page: metadata.next_page.clone(),
            ..Self::default()
        }
    }
}

impl Prediction {
    /// Extracts `page` with `extractor`, without the title and captions if its reference
    /// [omits](Page::omissions) them. An extraction error becomes a [failed](Self::failed) prediction.
    pub fn of(extractor: &Extractor, page: &Page) -> Self {
        page.extract(extractor).map_or_else(Self::failed, |extraction| {
            let mut prediction = Self::from(&extraction);
            prediction.add_records(page, &extraction);
            if let Some(blocks) = remove_omitted_captions(page, extractor, &extraction) {
                let options = get_render_options(extractor);
                prediction.text = options.text(&blocks);
                prediction.markdown = Some(options.markdown(&blocks));
            }
            prediction
        })
    }

    /// Like [`of`](Self::of), with the plain text only, which is much faster to score.
    pub fn extract_text(extractor: &Extractor, page: &Page) -> Self {
        page.extract(extractor).map_or_else(Self::failed, |extraction| {
            Self::new(render_scored_text(page, extractor, &extraction))
        })
    }
}

/// The text of `extraction`, which [`Page::extract`] returned for `page` and `extractor`.
pub(super) fn render_scored_text(
    page: &Page,
    extractor: &Extractor,
    extraction: &Extraction,
) -> String {
    match remove_omitted_captions(page, extractor, extraction) {
        Some(blocks) => get_render_options(extractor).text(&blocks),
        None => extraction.text(),
    }
}

/// The blocks to render if the reference of `page` omits captions, or else `None`.
fn remove_omitted_captions(
    page: &Page,
    extractor: &Extractor,
    extraction: &Extraction,
) -> Option<Vec<Block>> {
    let selection = extraction.selection();
    let shows_title = get_render_options(extractor).title && !page.omissions.title;
    let is_shown = |&(block, &index): &(&Block, &usize)| {
        block.kind() != BlockKind::Caption && (shows_title || selection.title_block != Some(index))
    };
    let blocks = selection.blocks.iter().zip(&selection.indices).filter(is_shown);
    page.omissions.captions.then(|| blocks.map(|(block, _)| block.clone()).collect())
}

fn get_render_options(extractor: &Extractor) -> RenderOptions {
    extractor.settings.render
}
