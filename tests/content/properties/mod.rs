//! Property tests for arbitrary pages. The seed is fixed; `PROPTEST_CASES` sets the case count.

mod markdown;
mod strategies;

use std::io::Read;
use std::sync::LazyLock;

use flate2::read::GzDecoder;
use pagepith::scraper::Html;
use pagepith::{
    Block, BlockModel, Document, Extractor, Method, RenderOptions, SelectOptions, Style,
    select_content,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use regex::Regex;

static MODEL: LazyLock<BlockModel> =
    LazyLock::new(|| BlockModel::from_json(include_str!("../../../models/blocks.json")).unwrap());

fn is_safe_url(href: &str) -> bool {
    url::Url::parse(href)
        .ok()
        .is_none_or(|url| ["https", "http", "ftp", "file", "mailto", "tel"].contains(&url.scheme()))
}

/// Generates a page with an optional URL, because links are resolved only if there is one.
fn arbitrary_input() -> impl Strategy<Value = (String, Option<&'static str>)> {
    (strategies::arbitrary_page(), prop::option::of(Just("https://example.com/a/")))
}

fn parse_input((page, url): &(String, Option<&str>)) -> Document {
    Extractor::new().outlinks(true).parse(page, *url).unwrap()
}

/// Removes the list items that may repeat their marker, which the renderers write once.
fn remove_typed_markers(blocks: &[Block]) -> Vec<Block> {
    static MARKER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(•|[-*] |\(?\d+[.)]([^!-~]))").unwrap());
    let has_marker = |block: &Block| MARKER.is_match(block.text()) && block.path().contains("li");
    blocks.iter().filter(|block| !has_marker(block)).cloned().collect()
}

fn assert_html_is_sanitized(blocks: &[Block]) {
    let blocks = &remove_typed_markers(blocks);
    let allowed_tags = "html p h1 h2 h3 h4 h5 h6 ul ol li dl dt dd blockquote figure figcaption pre code \
        table tbody tr th td hr br a img strong em del sup sub";
    let html = RenderOptions::default().html(blocks);
    let parsed = Html::parse_fragment(&html);
    for element in parsed.root_element().descendants().filter_map(|node| node.value().as_element())
    {
        assert!(allowed_tags.split(' ').any(|name| name == element.name()), "{html}");
        for (name, value) in element.attrs() {
            let is_allowed = match name {
                "href" | "src" => is_safe_url(value),
                "class" => element.name() == "code" && value.starts_with("language-"),
                name => ["alt", "start", "value"].contains(&name),
            };
            assert!(is_allowed, "{name} in {html}");
        }
    }
    let rendered_text =
        parsed.root_element().text().flat_map(str::split_whitespace).collect::<String>();
    let text = blocks.iter().flat_map(|block| block.text().split_whitespace()).collect::<String>();
    assert_eq!(rendered_text, text, "{html}");
}

fn assert_selection_invariants(blocks: &[Block]) {
    let title = blocks.last().map_or("", Block::text);
    let default_options = SelectOptions::default().title(title);
    let filters = [Method::LinkDensity, Method::SentenceDensity, Method::ShortFragments];
    let filter_options = filters.into_iter().fold(default_options.clone(), SelectOptions::enable);
    for options in [default_options.clone().model(&MODEL), default_options, filter_options] {
        for skipped in Method::ALL {
            let selection = select_content(blocks, &options.clone().skip(*skipped));
            let has_text = |blocks: &[Block]| blocks.iter().any(|block| block.words() > 0);
            assert_eq!(selection.blocks.is_empty(), blocks.is_empty());
            assert_eq!(has_text(&selection.blocks), has_text(blocks));
            assert!(!selection.methods.contains(skipped), "{skipped} ran");

            let removed: Vec<usize> =
                selection.removals.iter().map(|removal| removal.block).collect();
            assert!(selection.indices.is_sorted() && removed.is_sorted());
            let mut all_indices = [&selection.indices[..], &removed].concat();
            all_indices.sort_unstable();
            assert!(all_indices.into_iter().eq(0..blocks.len()));
            assert_eq!((selection.kept, selection.total), (selection.blocks.len(), blocks.len()));

            let kept = selection.indices.iter().map(|&index| blocks[index].text());
            assert!(kept.eq(selection.blocks.iter().map(Block::text)));
            let comments =
                selection.removals.iter().filter(|removal| removal.method == Method::Comments);
            let comments = comments.map(|removal| blocks[removal.block].text());
            assert!(comments.eq(selection.comments.iter().map(Block::text)));
        }
    }
}

fn round_trip_json<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    let json = serde_json::to_string(value).unwrap();
    serde_json::from_str(&json).unwrap_or_else(|error| panic!("{error} in {json}"))
}

fn assert_serialization_round_trip(document: &Document) {
    let select_and_render = |extractor: &Extractor, document: &Document| {
        let page = extractor.select(document.clone(), None);
        (page.selection().removals.clone(), page.markdown())
    };
    let restored = round_trip_json(document);
    assert_eq!(&restored, document);
    let restored_per_block = Document::from_blocks(document.blocks().iter().map(round_trip_json));
    let without_metadata = Document::from_blocks(document.blocks().to_vec());
    assert_eq!(restored_per_block.blocks(), document.blocks());
    for extractor in [Extractor::new(), Extractor::new().model(None).router(None)] {
        assert_eq!(
            select_and_render(&extractor, &restored),
            select_and_render(&extractor, document)
        );
        assert_eq!(
            select_and_render(&extractor, &restored_per_block),
            select_and_render(&extractor, &without_metadata)
        );
    }
}

#[test]
#[ignore = "needs ../shared/corpora, and is slow without --release"]
fn corpus_pages_satisfy_round_trip_properties() {
    let directory = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/corpora/wcxb/dev/html");
    for entry in std::fs::read_dir(directory).expect(directory) {
        let (path, mut page) = (entry.unwrap().path(), Vec::new());
        GzDecoder::new(std::fs::File::open(&path).unwrap()).read_to_end(&mut page).unwrap();
        println!("{}", path.display());
        let document =
            Extractor::new().parse_bytes(&page, Some("https://example.com/"), None).unwrap();
        assert_serialization_round_trip(&document);
        // Formulas, embeds, tasks and lettered items render extra text. Blocks are checked
        // individually, because the renderer repairs invalid nesting.
        let has_no_generated_text = |block: &&Block| {
            let html = RenderOptions::default().html(std::slice::from_ref(block));
            block.spans().all(|span| !matches!(span.style, Style::Math | Style::Embed { .. }))
                && !html.contains(['☑', '☐'])
                && !html.contains(" type=\"")
        };
        for block in document.blocks().iter().filter(has_no_generated_text) {
            markdown::assert_round_trip(std::slice::from_ref(block));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn markdown_round_trips_parsed_page(page in arbitrary_input()) {
        markdown::assert_round_trip(parse_input(&page).blocks());
    }

    #[test]
    fn markdown_round_trips_constructed_blocks(blocks in strategies::arbitrary_blocks()) {
        markdown::assert_round_trip(&blocks);
    }

    #[test]
    fn html_preserves_text_and_has_no_active_content(page in arbitrary_input(), blocks in strategies::arbitrary_blocks()) {
        assert_html_is_sanitized(parse_input(&page).blocks());
        assert_html_is_sanitized(&blocks);
    }

    #[test]
    fn selection_is_ordered_nonempty_partition(page in arbitrary_input(), blocks in strategies::arbitrary_blocks()) {
        assert_selection_invariants(parse_input(&page).blocks());
        assert_selection_invariants(&blocks);
    }

    #[test]
    fn serialized_page_gives_same_selection(page in arbitrary_input()) {
        assert_serialization_round_trip(&parse_input(&page));
    }

    #[test]
    fn serialized_constructed_blocks_give_same_selection(blocks in strategies::arbitrary_blocks()) {
        assert_serialization_round_trip(&Document::from_blocks(blocks));
    }
}
