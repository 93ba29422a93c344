//! Identifies a page in messages and output.

use std::path::PathBuf;

use serde_json::value::{RawValue, to_raw_value};
use url::{Position, Url};

/// The source and identity of a page.
#[derive(Default)]
pub struct Origin {
    /// The file path, with a line or record number, for messages.
    pub location: String,
    /// Kept as JSON text, so that a number retains all of its digits.
    pub id: Option<Box<RawValue>>,
    pub url: Option<String>,
    /// The base of the output file name; `location` is used if it is `None`.
    pub name: Option<String>,
    /// The file, if the page is a whole file.
    pub path: Option<PathBuf>,
    /// Site names for a page without a host: its JSON Lines file, or its directories, innermost
    /// first.
    pub fallback_sites: Vec<String>,
    /// The page's [`warnings`](pagepith::Document::warnings).
    pub warnings: Vec<String>,
    /// Whether the input holds only a part of the page.
    pub is_truncated: bool,
    /// Whether the run that `--resume` continues has written this page or its failure.
    pub is_resumed: bool,
}

impl Origin {
    pub fn new(location: String) -> Self {
        Self { location, ..Self::default() }
    }

    /// Removes the user name and password from `url`, and from a `name` that is the URL. They would
    /// otherwise appear in the messages and rows of failures, and in file names.
    pub fn strip_credentials(&mut self) {
        let url = self.url.as_deref().filter(|url| url.contains('@'));
        let Some(url) = url.and_then(|url| Url::parse(url).ok()) else { return };
        if url.username().is_empty() && url.password().is_none() {
            return;
        }
        let stripped = [&url[..Position::BeforeUsername], &url[Position::BeforeHost..]].concat();
        if self.name == self.url {
            self.name = Some(stripped.clone());
        }
        self.url = Some(stripped);
    }

    /// The `id` of the output row.
    pub fn to_row_id(&self) -> Box<RawValue> {
        self.id.clone().unwrap_or_else(|| to_json_string(&self.location))
    }
}

pub fn to_json_string(text: &str) -> Box<RawValue> {
    to_raw_value(text).expect("a string is always serializable")
}
