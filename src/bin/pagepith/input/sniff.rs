//! Detects the format of an input from its name or first bytes.

use std::fs::File;
use std::io;
use std::path::Path;

use pagepith::Limits;
use pagepith::archive::InputStream;

use super::entry::{Entry, Payload};
use super::jsonl::Rows;
use super::path::{PAGE_EXTENSIONS, format_extension};
use super::row::parse_row;

/// `WarcReader` also takes ARC files, to report their format.
const ARCHIVE_PREFIXES: [&str; 2] = ["WARC/", "filedesc://"];

/// The container format of an input.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum InputFormat {
    /// One page, as HTML or MHTML
    Html,
    /// JSON Lines: one {"id", "url", "html"} object on each line
    Jsonl,
    /// A web archive
    Warc,
}

impl InputFormat {
    pub fn from_file_name(path: &Path) -> Option<Self> {
        match format_extension(path)?.as_str() {
            "jsonl" | "ndjson" => Some(Self::Jsonl),
            "warc" => Some(Self::Warc),
            extension => PAGE_EXTENSIONS.contains(&extension).then_some(Self::Html),
        }
    }
}

/// Peeks at as few bytes as possible: the writer of a pipe may wait for the first output row.
pub fn sniff_format(stream: &mut InputStream) -> InputFormat {
    let is_sufficient = |prefix: &[u8]| prefix.trim_ascii_start().len() >= 11;
    let length = (11..4096).find(|&length| is_sufficient(stream.peek(length))).unwrap_or(4096);
    let prefix: String = decode_prefix(stream, length).split_whitespace().collect();
    if ARCHIVE_PREFIXES.iter().any(|magic| prefix.starts_with(magic)) {
        InputFormat::Warc
    } else if ["{\"", "{}", "[{"].iter().any(|json| prefix.starts_with(json)) {
        InputFormat::Jsonl
    } else if prefix.starts_with('<') {
        InputFormat::Html
    } else {
        sniff_later_lines(stream)
    }
}

/// Prevents a malformed first row or record from making the whole input one HTML page.
fn sniff_later_lines(stream: &mut InputStream) -> InputFormat {
    let lines = stream.peek(64 << 10).split(|&byte| byte == b'\n');
    let has_html_key = |line| memchr::memmem::find(line, b"\"html\"").is_some();
    let mut formats = lines.filter_map(|line| match line {
        [b'{', ..] if has_html_key(line) => Some(InputFormat::Jsonl),
        [b'<', ..] => Some(InputFormat::Html),
        _ => line.starts_with(b"WARC-Type:").then_some(InputFormat::Warc),
    });
    formats.next().unwrap_or(InputFormat::Html)
}

/// Whether the content of `path` is an HTML document, an archive or, in a `.json` or JSON Lines
/// file, rows with `html`.
pub fn contains_pages(path: &Path) -> io::Result<bool> {
    let mut stream = InputStream::new(File::open(path)?);
    if matches!(format_extension(path).as_deref(), Some("json" | "jsonl" | "ndjson")) {
        // More than one row is tried, because the first may be invalid.
        let mut rows = Rows::new(stream, String::new(), Limits::default().max_bytes).take(8);
        return Ok(rows.any(|Entry { mut origin, payload }| {
            matches!(payload, Payload::Row(line) if parse_row(&line, &mut origin).is_ok())
        }));
    }
    let prefix = decode_prefix(&mut stream, 1024);
    Ok(ARCHIVE_PREFIXES.iter().any(|magic| prefix.starts_with(magic))
        || is_html_document(&prefix.to_ascii_lowercase()))
}

/// Decodes the next `length` bytes as UTF-8, or as their byte order mark specifies.
pub fn decode_prefix(stream: &mut InputStream, length: usize) -> String {
    encoding_rs::UTF_8.decode(stream.peek(length)).0.into_owned()
}

/// Distinguishes a page from XML, text and templates.
fn is_html_document(prefix: &str) -> bool {
    let markers = ["<!doctype html", "<html", "<head>", "<body"];
    prefix.trim_start().starts_with('<') && markers.iter().any(|marker| prefix.contains(marker))
}
