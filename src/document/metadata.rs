//! Page-level metadata.

use serde::{Deserialize, Serialize};

/// The metadata of a page. A field is `None` if it is missing or ambiguous.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Metadata {
    /// The title, without the site name.
    pub title: Option<String>,
    /// The author: a person, or otherwise an organisation. Multiple authors are joined in one
    /// string.
    pub author: Option<String>,
    /// The publication date, as `YYYY-MM-DD`. If the page has only a modification date, both this
    /// field and [`modified`](Self::modified) contain it.
    pub date: Option<String>,
    /// The last modification date, as `YYYY-MM-DD`.
    pub modified: Option<String>,
    /// The description that the page declares.
    pub description: Option<String>,
    /// The name of the site.
    pub site_name: Option<String>,
    /// The language that the page declares, as a tag such as `de` or `pt-BR`.
    pub language: Option<String>,
    /// The canonical URL.
    pub canonical_url: Option<String>,
    /// The URL of the lead image.
    pub image: Option<String>,
    /// Tags and keywords.
    pub tags: Vec<String>,
    /// The URL of the next page of an article, thread, listing or documentation set.
    pub next_page: Option<String>,
    /// The directives of `<meta name="robots">` in lower case, such as `noindex` or `max-snippet:50`.
    pub robots: Vec<String>,
}
