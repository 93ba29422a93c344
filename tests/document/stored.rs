//! Serialization of documents and blocks.

use pagepith::{Block, Document, RenderOptions};
use serde_json::{Value, json};

const VERSION_1_JSON: &str = include_str!("../../fixtures/stored/version-1.json");

#[test]
fn version_1_fixtures_deserialize() {
    let document: Document = serde_json::from_str(VERSION_1_JSON).unwrap();
    let markdown = RenderOptions::default().markdown(document.blocks());
    assert!(
        markdown.lines().eq(include_str!("../../fixtures/stored/version-1.md").lines()),
        "{markdown}"
    );
    assert_eq!(document.url(), Some("https://example.com/science/tides"));
    assert_eq!(document.metadata().title.as_deref(), Some("Tides"));

    let block: Block =
        serde_json::from_str(include_str!("../../fixtures/stored/version-1-block.json")).unwrap();
    assert_eq!(block, document.blocks()[2]);
}

#[test]
fn invalid_document_is_rejected_with_cause() {
    let build_span = |start, end| json!({ "start": start, "end": end, "style": "strong" });
    let cases = [
        ("/version", json!(2), "format version 2 is not supported"),
        ("/base", json!("tides"), "invalid base URL \"tides\""),
        ("/elements/1/parent", json!(2), "element 2: `parent` must be less than 2, got 2"),
        ("/blocks/1/parent", json!(999), "block 1: parent element 999 does not exist"),
        ("/blocks/1/kind", json!("poem"), "poem"),
        ("/blocks/1/level", json!(7), "block 1: heading `level` must be 1 to 6, got 7"),
        (
            "/blocks/1/text",
            json!("a\u{1b}b"),
            "block 1: heading `text` contains the control character",
        ),
        (
            "/blocks/2/spans",
            json!([build_span(0, 999)]),
            "block 2: span 0..999 is not a valid byte range",
        ),
        (
            "/blocks/2/spans",
            json!([build_span(3, 1)]),
            "block 2: span 3..1 is not a valid byte range",
        ),
        (
            "/blocks/2/spans",
            json!([build_span(0, 4), build_span(2, 6)]),
            "block 2: span 2..6 is out of order",
        ),
        ("/blocks/2/text", json!("潮".repeat(40)), "is not a valid byte range of `text`"),
        ("/outlinks/0/block", json!(999), "`block` must be less than the block count"),
    ];
    for (pointer, value, expected_message) in cases {
        let mut stored: Value = serde_json::from_str(VERSION_1_JSON).unwrap();
        *stored.pointer_mut(pointer).unwrap() = value;
        let error = serde_json::from_value::<Document>(stored).unwrap_err().to_string();
        assert!(error.contains(expected_message), "{pointer}: {error}");
    }
    assert!(serde_json::from_str::<Document>(&VERSION_1_JSON[..500]).unwrap_err().is_eof());
}

#[test]
fn invalid_block_is_rejected_with_cause() {
    for (stored, expected_message) in [
        (json!({ "kind": "paragraph", "text": "a" }), "missing field `version`"),
        (json!({ "version": 9, "kind": "paragraph", "text": "a" }), "format version 9"),
        (json!({ "version": 1, "kind": "heading", "text": "a" }), "heading `level`"),
        (json!({ "version": 1, "kind": "rule", "text": "a" }), "rule `text` must be empty"),
    ] {
        let error = serde_json::from_value::<Block>(stored).unwrap_err().to_string();
        assert!(error.contains(expected_message), "{error}");
    }
}

#[test]
fn blocks_from_different_pages_keep_their_base_urls() {
    let parse_link_block =
        |url| pagepith::Extractor::new().parse("<a href=x>a</a>", url).unwrap().blocks()[0].clone();
    let blocks = [
        parse_link_block(Some("https://example.com/")),
        parse_link_block(None),
        parse_link_block(Some("https://example.org/")),
    ];
    let expected = "[a](https://example.com/x)\n\n[a](x)\n\n[a](https://example.org/x)";
    assert_eq!(RenderOptions::default().markdown(&blocks), expected);
}
