//! YAML front matter, read back by libyaml (YAML 1.1) and yaml-rust2 (YAML 1.2).

use pagepith::{Block, ChunkOptions, Document, Extraction, Extractor, Metadata, RenderOptions};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::PAGE_URL;

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "no", "null", "~", "1e3", "0o7", "12:30", "2026-01-02", "---", "...", "\n", "\r", "\t", " ", ": ", " #", "\"", "'",
    "\\", "\\n", "&a", "*a", "!!", "%", "[", "](", "{", ",", "<b>", "\0", "\u{7f}", "\u{85}", "\u{a0}", " \u{2028} ",
    "\u{2029}", "\u{feff}", "\u{fffe}", "\u{ffff}", "潮", "🌊",
];

fn build_extractor() -> Extractor {
    Extractor::new().render(RenderOptions::default().front_matter(true))
}

fn select_with_metadata(metadata: Metadata) -> Extraction {
    build_extractor()
        .select(Document::from_blocks([Block::paragraph("Text.")]).with_metadata(metadata), None)
}

#[test]
fn front_matter_precedes_only_markdown_of_content() {
    let html = "<html lang=no><title>Tides</title><meta name=keywords content='sea, moon'><h1>Tides</h1>\
        <p>The tide comes in twice a day.<div id=comments><p>A comment on the tide.</div>";
    let page = build_extractor().extract(html, Some(PAGE_URL)).unwrap();
    let content = "# Tides\n\nThe tide comes in twice a day.";
    let mapping = format!(
        "title: \"Tides\"\nlanguage: \"no\"\nurl: \"{PAGE_URL}\"\ntags: [\"sea\", \"moon\"]"
    );
    assert_eq!(page.markdown(), format!("---\n{mapping}\n---\n\n{content}"));
    assert_eq!(page.chunks(&ChunkOptions::new(500)).unwrap()[0].markdown, content);
    assert_eq!(page.comments_markdown(), "A comment on the tide.");
}

#[test]
fn missing_metadata_is_empty_mapping() {
    assert_eq!(select_with_metadata(Metadata::default()).markdown(), "---\n{}\n---\n\nText.");
}

#[test]
fn every_metadata_field_is_written() {
    let mut fields = serde_json::to_value(Metadata::default()).unwrap();
    for (name, value) in fields.as_object_mut().unwrap() {
        *value = if value.is_array() { vec![name.clone()].into() } else { name.clone().into() };
    }
    let markdown = select_with_metadata(serde_json::from_value(fields.clone()).unwrap()).markdown();
    let yaml = markdown.split("---").nth(1).unwrap();
    assert_eq!(serde_norway::from_str::<serde_json::Value>(yaml).unwrap(), fields);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn yaml_parsers_read_values_back(fragments in prop::collection::vec(prop::sample::select(FRAGMENTS), 0..6)) {
        let (text, mut metadata) = (fragments.concat(), Metadata::default());
        (metadata.title, metadata.tags) = (Some(text.clone()), vec![text.clone(); 2]);
        let markdown = select_with_metadata(metadata).markdown();
        let ["", yaml, "\n\nText."] = markdown.split("---").collect::<Vec<_>>()[..] else { panic!("{markdown}") };

        let expected = serde_json::json!({"title": text, "tags": [text, text]});
        assert_eq!(serde_norway::from_str::<serde_json::Value>(yaml).unwrap(), expected);
        let mapping = &yaml_rust2::YamlLoader::load_from_str(yaml).unwrap()[0];
        assert_eq!([mapping["title"].as_str(), mapping["tags"][1].as_str()], [Some(text.as_str()); 2]);
    }
}
