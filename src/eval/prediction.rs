//! An extractor's output for a page.

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Corpus, PostFields,
    files::{file_error, read_json},
};
use crate::{ContentStatus, Error, PageType};

/// One extractor's output for one page. A report scores the optional parts that any page has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Prediction {
    /// The content as plain text.
    pub text: String,
    /// The content as Markdown.
    pub markdown: Option<String>,
    /// The title.
    pub title: Option<String>,
    /// The author or authors.
    pub author: Option<String>,
    /// The publication date, as YYYY-MM-DD.
    pub date: Option<String>,
    /// The predicted page type.
    pub page_type: Option<PageType>,
    /// The extractor's estimate of its word F1.
    pub confidence: Option<f64>,
    /// The content status.
    pub content_status: Option<ContentStatus>,
    /// The posts of a thread.
    pub posts: Option<Vec<PostFields>>,
    /// The product's `price`, `sku`, `availability`, `brand` and `gtin`.
    pub product: Option<BTreeMap<String, String>>,
    /// The titles of a listing's items.
    pub item_titles: Option<Vec<String>>,
    /// The URL of the next page.
    pub next_page: Option<String>,
    /// The extraction error. The page is scored as empty.
    pub error: Option<String>,
}

impl Prediction {
    /// A prediction of text alone.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// The prediction for a page that could not be extracted.
    pub fn failed(error: impl ToString) -> Self {
        Self { error: Some(error.to_string()), ..Self::default() }
    }

    /// Reads one JSON object from page ids to a text, `null`, or an object with this type's fields.
    /// Gives a prediction for each page of the corpus, a failed one where the file has none.
    ///
    /// # Errors
    /// If the file is unreadable, malformed, or has none of the corpus's ids.
    pub fn load_all(path: impl AsRef<Path>, corpus: &Corpus) -> Result<Vec<Self>, Error> {
        let path = path.as_ref();
        let mut entries: BTreeMap<String, Value> = read_json(path)?;
        let pages = corpus.pages();
        if !pages.iter().any(|page| entries.contains_key(&page.id)) {
            let problem = format!("no key is an id of the corpus, such as {:?}", pages[0].id);
            return Err(file_error(path, problem));
        }
        let parse_entry = |id: &String| match entries.remove(id) {
            None => Ok(Self::failed("not among the predictions")),
            Some(Value::Null) => Ok(Self::default()),
            Some(Value::String(text)) => Ok(Self::new(text)),
            Some(Value::Object(mut fields)) => {
                fields.retain(|_, value| !value.is_null());
                Self::deserialize(fields)
                    .map_err(|error| file_error(path, format!("{id}: {error}")))
            }
            Some(_) => Err(file_error(path, format!("{id}: expected a text, null or an object"))),
        };
        pages.iter().map(|page| &page.id).map(parse_entry).collect()
    }
}
