//! Reduces a web page to its own content and says what each step removed.
//!
//! ```
//! let html = "<nav>Home</nav><h1>Tides</h1><p>The tide comes in twice a day, a little later each time.</p>";
//! let page = pagepith::extract(html)?;
//! assert_eq!(page.markdown(), "# Tides\n\nThe tide comes in twice a day, a little later each time.");
//! assert_eq!(page.selection().removals[0].reason, "in navigation");
//! # Ok::<(), pagepith::Error>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | extract a page with the default settings | [`extract()`], which gives an [`Extraction`] |
//! | give its URL, start from bytes or change a setting | [`Extractor`] |
//! | read the settings from JSON, or vary them by host | [`ExtractOptions`] |
//! | tell an error page or a wall from content | [`Extraction::content_status`] |
//! | get its posts, product or items | [`Extraction::posts`], [`Extraction::product`], [`Extraction::items`] |
//! | split it for retrieval | [`Extraction::chunks`] |
//! | store or send the result | [`PageRecord`] |
//! | keep or remove blocks by your own rules | [`Extractor::protect`], [`Extractor::rule`] |
//! | see why a block was kept or removed | [`Extraction::explain`], [`ContentSelection::removals`] |
//! | run the steps yourself, or on your own blocks | [`Document`], [`default_router`], [`policy_for`], [`select_content`], [`RenderOptions`] |
//! | remove what a site repeats on its pages | [`detect_site_chrome`], [`SiteChrome`] |
//!
//! The features `http`, `archive` and `mhtml` add inputs, and `language` adds language detection.
//! `eval` and `train` add modules for scoring extraction on a corpus and for fitting models, and
//! `cli` builds the command. Nothing here runs JavaScript or opens a connection.

#[cfg(feature = "archive")]
pub mod archive;
mod chunk;
mod classify;
mod document;
mod error;
#[cfg(feature = "eval")]
pub mod eval;
mod explain;
mod extract;
mod html;
mod input;
mod model;
mod options;
mod render;
mod select;
mod site_chrome;
mod structured;
mod thread;
#[cfg(feature = "train")]
pub mod train;
mod util;

pub use chunk::{Chunk, ChunkOptions, TocEntry};
pub use classify::ContentStatus;
pub use document::{
    Block, BlockKind, ContentSource, Document, HiddenReason, HiddenText, Landmark, Metadata,
    Outlink, PageType, Span, Style, Widget,
};
pub use error::{Error, OptionErrorKind};
pub use extract::{
    Extraction, Extractor, PageRecord, RemovalRecord, RestorationRecord, SelectionRecord, extract,
};
pub use html::Limits;
/// The version of the `http` crate whose `Response` is accepted.
#[cfg(feature = "http")]
pub use http;
pub use model::{BlockModel, Router, Routing, SHIPPED_MODEL, default_router};
pub use options::{ConfigOverrides, DensityOverrides, ExtractOptions, ModelOption};
pub use render::RenderOptions;
/// The version of scraper whose `Html` is accepted.
pub use scraper;
pub use select::{
    ContentSelection, Decision, GroupRepeats, MainContentConfig, Method, Removal, Restoration,
    SelectOptions, policy_for, select_content,
};
pub use site_chrome::{RepeatedBlock, SiteChrome, SiteProfiles, detect_site_chrome};
pub use structured::{Availability, Item, Post, Product};

/// The Rust examples of the README and the docs, as doctests.
#[cfg(doctest)]
mod docs {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/selection.md")]
    struct Selection;
    #[cfg(all(feature = "http", feature = "language"))]
    #[doc = include_str!("../docs/api.md")]
    struct Api;
    #[doc = include_str!("../docs/input.md")]
    struct Input;
    #[doc = include_str!("../docs/output.md")]
    struct Output;
    #[doc = include_str!("../docs/metadata.md")]
    struct Metadata;
    #[doc = include_str!("../docs/chunks.md")]
    struct Chunks;
    #[doc = include_str!("../docs/records.md")]
    struct Records;
}
