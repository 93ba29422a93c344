//! The flags that add fields to the JSON record.

use serde::Serialize;
use serde_json::{Map, Value, json};

#[derive(clap::Args, Serialize)]
#[command(next_help_heading = "JSON fields (each selects --format json)")]
pub struct RecordArgs {
    /// Add `posts`, `product`, `items` and `structured_data`
    #[arg(long)]
    structured: bool,
    /// Add `chunks` of at most this many characters of Markdown, each with its headings and source
    #[arg(long, value_name = "MAX_CHARS")]
    chunks: Option<usize>,
    /// Repeat up to this many characters of a chunk at the start of the next one [default: 0]
    #[arg(long, value_name = "CHARS")]
    pub chunk_overlap: Option<usize>,
    /// Add the headings of the content as `table_of_contents`
    #[arg(long)]
    table_of_contents: bool,
    /// List every removed block and hidden text, with the reason
    #[arg(long)]
    removals: bool,
    /// List all of the page's links
    #[arg(long)]
    outlinks: bool,
    /// Add the language of the kept text as `detected_language`
    #[arg(long)]
    detect_language: bool,
    /// Add `content_hash` and `simhash` of the kept text
    #[arg(long)]
    fingerprint: bool,
}

impl RecordArgs {
    /// The values of the given flags, by their options' names.
    pub fn to_flags(&self) -> Map<String, Value> {
        let Value::Object(mut flags) = json!(self) else { unreachable!("a struct is an object") };
        flags.retain(|_, value| !matches!(value, Value::Null | Value::Bool(false)));
        flags
    }
}
