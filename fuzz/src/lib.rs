//! Helpers shared by the fuzz targets.

use std::hint::black_box;
use std::sync::LazyLock;

use pagepith::{Document, Extraction};

/// Renders `extraction` in every format, and round-trips its document through JSON.
pub fn render_all_formats(extraction: &Extraction) {
    black_box([extraction.markdown(), extraction.text(), extraction.html(), extraction.comments()]);
    black_box([extraction.explain(), extraction.explain_html()]);
    let json = serde_json::to_string(extraction.document()).unwrap();
    serde_json::from_str::<Document>(&json).unwrap();
}

/// A document for testing a profile or a model.
pub fn sample_article() -> &'static Document {
    static ARTICLE: LazyLock<Document> =
        LazyLock::new(|| Document::parse(include_str!("../pages/article.html")).unwrap());
    &ARTICLE
}
