//! Chunks, the table of contents, link targets, bylines and front matter.

mod citation;
mod front_matter;
mod invariants;
mod link_targets;
mod posts;
mod properties;
mod size;
mod splitting;
#[path = "../content/properties/strategies.rs"]
mod strategies;

use pagepith::{Chunk, ChunkOptions, Extraction, Extractor, Method};

const PAGE_URL: &str = "https://example.com/a/b";

/// Builds an extractor that keeps every block.
fn build_unfiltered_extractor() -> Extractor {
    let extractor = Extractor::new().main_content(false).page_type(pagepith::PageType::Article);
    Method::ALL.iter().fold(extractor, |extractor, &pass| extractor.skip(pass))
}

fn extract_all(html: &str) -> Extraction {
    build_unfiltered_extractor().extract(&format!("<!doctype html>{html}"), Some(PAGE_URL)).unwrap()
}

/// Splits `html`, and checks the invariants of the chunks.
#[track_caller]
fn split_html(html: &str, max_size: usize) -> Vec<Chunk> {
    let page = extract_all(html);
    let chunks = page.chunks(&ChunkOptions::new(max_size)).unwrap();
    invariants::assert_valid_chunks(&chunks, max_size);
    chunks
}

fn collect_markdown(chunks: &[Chunk]) -> Vec<&str> {
    chunks.iter().map(|chunk| chunk.markdown.as_str()).collect()
}

#[track_caller]
fn assert_chunks(html: &str, max_size: usize, expected: &[&str]) {
    assert_eq!(collect_markdown(&split_html(html, max_size)), expected);
}
