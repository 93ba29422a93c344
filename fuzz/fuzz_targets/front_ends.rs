//! The lexer front end must produce the same document as scraper.
#![no_main]

use pagepith::scraper::Html;
use pagepith::{ContentSource, Document, Error};

/// Whether the front ends may differ intentionally on `page`.
fn is_exempt(page: &str) -> bool {
    let page = page.to_ascii_lowercase();
    // The lexer front end reads MHTML and XHTML, and recovers missing end tags.
    let extensions = ["content-type:", "<?xml", "/>"];
    // Contrary to the standard, html5ever's tokenizer drops U+FEFF after a script or a `meta`, and
    // keeps a line feed at the start of a `pre` if it is a reference without a semicolon.
    let deviations = [">\u{FEFF}", ">&#10", ">&#xa"];
    extensions.iter().chain(&deviations).any(|marker| page.contains(marker))
        || ["title", "iframe", "textarea"].iter().any(|name| may_be_unclosed(&page, name))
}

fn may_be_unclosed(page: &str, name: &str) -> bool {
    let (start_tag, end_tag) = (format!("<{name}"), format!("</{name}>"));
    page.split(&start_tag).skip(1).any(|rest| !(rest.starts_with('>') && rest.contains(&end_tag)))
}

/// Only the lexer front end has source ranges.
fn serialize_without_ranges(document: Result<Document, Error>) -> serde_json::Value {
    let mut json = serde_json::to_value(document.unwrap()).unwrap();
    for block in json["blocks"].as_array_mut().unwrap() {
        block.as_object_mut().unwrap().remove("source_range");
    }
    json
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let page = String::from_utf8_lossy(bytes);
    let actual = Document::parse(&page);
    let is_plain_text =
        actual.as_ref().is_ok_and(|document| document.content_source() == ContentSource::PlainText);
    if !is_exempt(&page) && !is_plain_text && !matches!(actual, Err(Error::NotHtml { .. })) {
        let expected = Document::from_parsed(&Html::parse_document(&page), None);
        assert_eq!(serialize_without_ranges(actual), serialize_without_ranges(expected));
    }
});
