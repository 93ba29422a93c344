//! Conversion of HTML to text, Markdown and clean HTML, independent of block selection.

mod code;
mod embedded;
mod fallback;
mod fixtures;
mod hidden;
mod lists;
mod math;
mod media;
mod notes;
mod output_size;
mod properties;
mod structure;
mod tables;
mod text;
mod values;

use pagepith::{Extraction, Extractor, Method};

const PAGE_URL: &str = "https://example.com/a/b";

/// Builds an extractor that skips every selection pass except the caller's selectors.
fn build_unfiltered_extractor() -> Extractor {
    Method::ALL
        .iter()
        .fold(Extractor::new().main_content(false), |extractor, &pass| extractor.skip(pass))
}

/// Asserts each `(html, expected)` case through `extract` and `extract_parsed`, and reports every
/// failure.
#[track_caller]
fn assert_output(extractor: &Extractor, render: fn(&Extraction) -> String, cases: &[(&str, &str)]) {
    let mut failures = String::new();
    for &(html, expected) in cases {
        let page = format!("<!doctype html><body>{html}");
        let parsed = pagepith::scraper::Html::parse_document(&page);
        let results = [
            extractor.extract(&page, Some(PAGE_URL)),
            extractor.extract_parsed(&parsed, Some(PAGE_URL)),
        ];
        let mut outputs = results.into_iter().map(|result| render(&result.unwrap()));
        if let Some(output) = outputs.find(|output| output != expected) {
            failures += &format!("\n{html}\n    actual:   {output:?}\n    expected: {expected:?}");
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[track_caller]
fn assert_markdown(cases: &[(&str, &str)]) {
    assert_output(&build_unfiltered_extractor(), Extraction::markdown, cases);
}

#[track_caller]
fn assert_text(cases: &[(&str, &str)]) {
    assert_output(&build_unfiltered_extractor(), Extraction::text, cases);
}
