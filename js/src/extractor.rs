//! Extraction and explanation.

use pagepith::{ExtractOptions, Extraction};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::chrome::SiteChrome;
use crate::error::Result;
use crate::page::parse_page;

#[wasm_bindgen]
pub struct Extractor(pagepith::Extractor);

/// A parsed page. The method that takes it frees it.
#[wasm_bindgen]
pub struct Document(pub(crate) pagepith::Document);

#[derive(Serialize)]
struct Record<'a> {
    #[serde(flatten)]
    page: &'a Extraction,
    #[serde(skip_serializing_if = "Option::is_none")]
    html: Option<String>,
}

#[wasm_bindgen]
impl Extractor {
    #[wasm_bindgen(constructor)]
    pub fn new(options_json: &str) -> Result<Self> {
        let mut options = ExtractOptions::default();
        options.merge(serde_json::from_str(options_json)?)?;
        Ok(Self(options.build()?))
    }

    pub fn parse(&self, bytes: &[u8], context: &str) -> Result<Document> {
        parse_page(&self.0, bytes, context).map(Document)
    }

    /// Returns the record as JSON.
    pub fn extract(
        &self,
        document: Document,
        chrome: Option<SiteChrome>,
        with_html: bool,
    ) -> Result<String> {
        let page = self.0.try_select(document.0, chrome.map(|chrome| chrome.0).as_ref())?;
        Ok(serde_json::to_string(&Record { page: &page, html: with_html.then(|| page.html()) })?)
    }

    pub fn explain(&self, document: Document, chrome: Option<SiteChrome>, as_html: bool) -> String {
        let page = self.0.select(document.0, chrome.map(|chrome| chrome.0).as_ref());
        if as_html { page.explain_html() } else { page.explain() }
    }
}
