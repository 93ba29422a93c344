//! Renders blocks as Markdown, plain text or sanitized HTML. Renderers are pure functions.

mod byline;
mod footnotes;
mod front_matter;
mod html;
mod inline;
mod link_targets;
mod list_marker;
mod markdown;
mod nesting;
mod placement;
mod text;

pub(crate) use self::byline::Bylines;
pub(crate) use self::footnotes::Footnotes;
pub(crate) use self::front_matter::format_front_matter;
pub(crate) use self::inline::{Segment, TableContext};
pub(crate) use self::markdown::{MarkdownWriter, write_body};
pub(crate) use self::nesting::NestingStack;
pub(crate) use self::placement::{Placement, place_blocks};
pub(crate) use self::text::TextWriter;
use crate::document::{Block, BlockKind, SpanKind, merge_stores};

/// Options for rendering. No option changes which blocks are kept.
///
/// ```
/// use pagepith::{Block, RenderOptions};
///
/// let blocks = [Block::heading(2, "Tides"), Block::image("tide.png", "A chart")];
/// assert_eq!(RenderOptions::default().images(false).markdown(&blocks), "## Tides");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct RenderOptions {
    pub(crate) title: bool,
    links: bool,
    images: bool,
    tables: bool,
    captions: bool,
    pub(crate) front_matter: bool,
}

impl Default for RenderOptions {
    fn default() -> Self {
        Self {
            title: true,
            links: true,
            images: true,
            tables: true,
            captions: true,
            front_matter: false,
        }
    }
}

impl RenderOptions {
    /// Whether an [`Extraction`](crate::Extraction) renders the title block.
    #[must_use]
    pub fn title(self, title: bool) -> Self {
        Self { title, ..self }
    }

    /// Whether link URLs are rendered. Link text is always rendered.
    #[must_use]
    pub fn links(self, links: bool) -> Self {
        Self { links, ..self }
    }

    /// Whether images are rendered.
    #[must_use]
    pub fn images(self, images: bool) -> Self {
        Self { images, ..self }
    }

    /// Whether data tables are rendered. If `false`, their text is omitted too.
    #[must_use]
    pub fn tables(self, tables: bool) -> Self {
        Self { tables, ..self }
    }

    /// Whether the captions of figures and tables are rendered.
    #[must_use]
    pub fn captions(self, captions: bool) -> Self {
        Self { captions, ..self }
    }

    /// Whether the Markdown of an [`Extraction`](crate::Extraction) starts with its metadata as YAML.
    #[must_use]
    pub fn front_matter(self, front_matter: bool) -> Self {
        Self { front_matter, ..self }
    }

    /// Renders `blocks` as CommonMark with GFM tables.
    pub fn markdown(&self, blocks: &[Block]) -> String {
        self.markdown_with_bylines(blocks, &Bylines::default())
    }

    pub(crate) fn markdown_with_bylines(&self, blocks: &[Block], bylines: &Bylines) -> String {
        markdown::render(&merge_stores(blocks), bylines, self)
    }

    /// Renders `blocks` as plain text, with a blank line between blocks and tabs between cells.
    pub fn text(&self, blocks: &[Block]) -> String {
        text::render(&merge_stores(blocks), self)
    }

    /// Renders `blocks` as an HTML fragment without the page's scripts, styles, classes or event
    /// handlers.
    pub fn html(&self, blocks: &[Block]) -> String {
        html::render(&merge_stores(blocks), self)
    }

    pub(crate) fn includes_span(&self, kind: SpanKind) -> bool {
        match kind {
            SpanKind::Link | SpanKind::Embed => self.links,
            SpanKind::Image => self.images,
            _ => true,
        }
    }

    pub(crate) fn includes_block(&self, block: &Block) -> bool {
        match block.kind() {
            BlockKind::Table => self.tables,
            BlockKind::Caption => self.captions,
            _ => true,
        }
    }
}

/// Allocates a buffer with capacity for the text of `blocks` and typical markup overhead.
fn allocate_output(blocks: &[Block]) -> String {
    String::with_capacity(blocks.iter().map(|block| block.text().len() * 5 / 4 + 32).sum())
}
