//! Formats a page or a failure for output.

use std::path::Path;

use pagepith::Extraction;
use serde::Serialize;
use serde_json::value::RawValue;

use crate::input::{Origin, format_extension};
use crate::json::to_json_line;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "txt")]
    Text,
    Html,
    #[value(alias = "jsonl")]
    Json,
}

impl Format {
    pub fn from_file_name(path: &Path) -> Option<Self> {
        match format_extension(path)?.as_str() {
            "md" | "markdown" => Some(Self::Markdown),
            "txt" => Some(Self::Text),
            "html" | "htm" => Some(Self::Html),
            "json" | "jsonl" | "ndjson" => Some(Self::Json),
            _ => None,
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Markdown => "md",
            Self::Text => "txt",
            Self::Html => "html",
            Self::Json => "json",
        }
    }

    /// Empty unless the format is JSON.
    pub fn format_failure(self, origin: &Origin, error: &str) -> Vec<u8> {
        let failure = Failure { url: origin.url.as_deref(), error };
        if self == Self::Json { serialize_row(origin, failure) } else { Vec::new() }
    }

    /// The result ends in a newline unless it is empty.
    pub fn format_page(self, origin: &Origin, page: &Extraction) -> Vec<u8> {
        let mut content = match self {
            Self::Markdown => page.markdown(),
            Self::Text => page.text(),
            Self::Html => page.html(),
            Self::Json => return serialize_row(origin, page),
        };
        if !content.is_empty() && !content.ends_with('\n') {
            content.push('\n');
        }
        content.into_bytes()
    }
}

#[derive(Serialize)]
struct Row<T> {
    id: Box<RawValue>,
    #[serde(flatten)]
    result: T,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    truncated: bool,
}

#[derive(Serialize)]
struct Failure<'a> {
    url: Option<&'a str>,
    error: &'a str,
}

fn serialize_row(origin: &Origin, result: impl Serialize) -> Vec<u8> {
    to_json_line(&Row { id: origin.to_row_id(), result, truncated: origin.is_truncated })
}
