//! The JSON-LD and microdata that a document retains. They are converted to JSON on first use.

pub(crate) mod json_ld;
pub(crate) mod microdata;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::microdata::Microdata;
use super::Document;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StructuredData {
    /// The text of each JSON-LD script.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub json_ld: Vec<String>,
    #[serde(skip_serializing_if = "Microdata::is_empty")]
    pub microdata: Microdata,
    /// The Open Graph tags of a product, by the names of their schema.org properties.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub product_tags: BTreeMap<String, String>,
    #[serde(skip)]
    pub values: OnceLock<Vec<Value>>,
}

impl PartialEq for StructuredData {
    fn eq(&self, other: &Self) -> bool {
        self.json_ld == other.json_ld
            && self.product_tags == other.product_tags
            && self.microdata.to_values() == other.microdata.to_values()
    }
}

impl Document {
    /// The page's JSON-LD objects and then its microdata items, in document order.
    ///
    /// The members of a top-level array or `@graph` are separate values. A microdata item has the
    /// shape of JSON-LD, with `@context`, `@type` and `@id`; a repeated property is an array.
    ///
    /// ```
    /// let html = r#"<p itemscope itemtype="https://schema.org/Event"><b itemprop="name">Regatta</b>"#;
    /// let document = pagepith::Document::parse(html)?;
    /// let event = document.structured_data().iter().find(|value| value["@type"] == "Event");
    /// assert_eq!(event.unwrap()["name"], "Regatta");
    /// # Ok::<(), pagepith::Error>(())
    /// ```
    pub fn structured_data(&self) -> &[Value] {
        let StructuredData { json_ld, microdata, values, .. } = &self.structured_data;
        values.get_or_init(|| {
            let objects = json_ld.iter().flat_map(|script| json_ld::parse_script(script));
            objects.chain(microdata.to_values()).collect()
        })
    }
}
