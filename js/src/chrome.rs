//! Site chrome profiles.

use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::extractor::Document;

#[wasm_bindgen]
pub struct SiteChrome(pub(crate) pagepith::SiteChrome);

#[wasm_bindgen]
impl SiteChrome {
    #[wasm_bindgen(constructor)]
    pub fn new(json: Option<String>) -> Result<Self> {
        let chrome = json.as_deref().map(pagepith::SiteChrome::from_json).transpose()?;
        Ok(Self(chrome.unwrap_or_default()))
    }

    pub fn learn(&mut self, document: Document) {
        self.0.learn(document.0.blocks());
    }

    pub fn merge(&mut self, other: SiteChrome) {
        self.0.merge(&other.0);
    }

    /// A copy-on-write copy, for a method that takes a profile and frees it.
    pub fn snapshot(&self) -> Self {
        Self(self.0.clone())
    }

    pub fn active(&self) -> bool {
        self.0.active()
    }

    pub fn page_count(&self) -> usize {
        self.0.page_count()
    }

    pub fn repeated_json(&self) -> Result<String> {
        Ok(serde_json::to_string(&self.0.repeated())?)
    }

    pub fn to_json(&self) -> String {
        self.0.to_json()
    }
}

#[wasm_bindgen]
pub struct SiteProfiles(pagepith::SiteProfiles);

#[wasm_bindgen]
impl SiteProfiles {
    #[wasm_bindgen(constructor)]
    pub fn new(json: Option<String>, budget: Option<usize>) -> Result<Self> {
        let budget = budget.unwrap_or(pagepith::SiteProfiles::DEFAULT_BUDGET);
        let profiles = pagepith::SiteProfiles::with_budget(budget);
        if let Some(json) = json {
            profiles.merge(&pagepith::SiteProfiles::from_json(&json)?);
        }
        Ok(Self(profiles))
    }

    pub fn learn(&self, site: &str, document: Document) {
        self.0.learn(site, document.0.blocks());
    }

    pub fn merge(&self, other: &Self) {
        self.0.merge(&other.0);
    }

    pub fn snapshot(&self, site: &str) -> Option<SiteChrome> {
        self.0.get(site).map(SiteChrome)
    }

    pub fn list_sites(&self) -> Vec<String> {
        self.0.sites().into_keys().collect()
    }

    pub fn to_json(&self) -> String {
        self.0.to_json()
    }
}
