//! Property tests for arbitrary and real pages. The seed is fixed; `PROPTEST_CASES` sets the case count.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};

use flate2::read::GzDecoder;
use pagepith::{BlockKind, Chunk, ChunkOptions, Document, Extraction, Extractor, RenderOptions};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::invariants::{assert_valid_chunks, assert_valid_markdown, join_text, parse_text};
use crate::{PAGE_URL, build_unfiltered_extractor, extract_all, strategies};

/// Asserts that the chunks have exactly the text of the Markdown. `page` must have no image, whose
/// `alt` may become text, and no footnote, which may move.
fn assert_text_is_partitioned(page: &Extraction, max_size: usize) {
    let chunks = page.chunks(&ChunkOptions::new(max_size)).unwrap();
    assert_valid_chunks(&chunks, max_size);
    assert_eq!(join_text(&chunks), parse_text(&page.markdown(), false), "{chunks:#?}");
}

/// Whether a list item may repeat its marker, which is text only in a chunk too small for the list.
fn has_typed_marker(page: &Extraction) -> bool {
    let blocks = page.document().blocks().iter();
    blocks
        .filter(|block| block.path().contains("li"))
        .any(|block| block.text().starts_with(|c: char| c.is_ascii_digit() || "-*(".contains(c)))
}

fn build_imageless_extractor() -> Extractor {
    build_unfiltered_extractor().render(RenderOptions::default().images(false))
}

fn arbitrary_size() -> impl Strategy<Value = usize> {
    prop_oneof![2..20usize, 20..80usize, 80..400usize]
}

/// Generates paragraphs that cite some of five footnotes, and those footnotes.
fn arbitrary_cited_page() -> impl Strategy<Value = String> {
    let sentence = (1..8usize, prop::option::of(1..6usize)).prop_map(|(word_count, note)| {
        let reference = note.map(|note| format!("<sup><a href=#fn{note}>{note}</a></sup>"));
        format!("Tide{}.{} ", " turns".repeat(word_count), reference.unwrap_or_default())
    });
    let paragraph =
        prop::collection::vec(sentence, 1..5).prop_map(|it| format!("<p>{}", it.concat()));
    let notes = prop::collection::vec((1..12usize, any::<bool>()), 5).prop_map(|notes| {
        let items = notes.into_iter().zip('A'..).zip(1..).map(
            |(((word_count, is_long), letter), number)| {
                let text = format!("<p>{}", format!("{letter} ").repeat(word_count));
                format!("<li id=fn{number}>{}", text.repeat(1 + usize::from(is_long)))
            },
        );
        format!("<h2>Notes</h2><ol>{}</ol>", items.collect::<String>())
    });
    let paragraphs =
        |count| prop::collection::vec(paragraph.clone(), count).prop_map(|it| it.concat());
    (paragraphs(1..6), notes, paragraphs(0..2))
        .prop_map(|(body, notes, rest)| body + &notes + &rest)
}

/// Asserts that the chunks have each letter at least as often as the Markdown, and in the same order
/// unless footnotes move, and that they list each block that has text.
fn assert_content_is_covered(page: &Extraction, chunks: &[Chunk]) {
    let markdown = page.markdown();
    // An embed without a title has its URL as its text, which may not fit.
    let has_embed = page.selection().blocks.iter().any(|block| block.kind() == BlockKind::Media);
    let get_letters = |markdown: &str| -> Vec<char> {
        parse_text(markdown, false).chars().filter(|c| c.is_alphabetic()).collect()
    };
    let text_blocks: Vec<_> = page
        .selection()
        .blocks
        .iter()
        .filter(|it| it.kind() != BlockKind::Media)
        .cloned()
        .collect();
    let expected = get_letters(&if has_embed {
        RenderOptions::default().links(false).markdown(&text_blocks)
    } else {
        markdown.clone()
    });
    let actual: Vec<char> = chunks.iter().flat_map(|chunk| get_letters(&chunk.markdown)).collect();
    if markdown.contains("[^") {
        let mut surplus = BTreeMap::new();
        actual.iter().for_each(|letter| *surplus.entry(letter).or_insert(0) += 1);
        expected.iter().for_each(|letter| *surplus.entry(letter).or_insert(0) -= 1);
        assert!(surplus.values().all(|count| *count >= 0), "{surplus:?}");
    } else {
        let mut actual = actual.iter();
        let missing = expected.iter().position(|letter| !actual.any(|it| it == letter));
        assert_eq!(missing.map(|index| String::from_iter(expected[index..].iter().take(80))), None);
    }
    let listed: BTreeSet<usize> = chunks.iter().flat_map(|chunk| chunk.blocks.clone()).collect();
    for (block, index) in page.selection().blocks.iter().zip(&page.selection().indices) {
        assert!(listed.contains(index) || !block.text().contains(char::is_alphabetic), "{block:?}");
    }
}

#[test]
#[ignore = "needs ../shared/corpora, and is slow without --release"]
fn corpus_chunks_are_valid_and_complete() {
    let corpora = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/corpora");
    let (extractor, mut page_count, mut failures) = (Extractor::new(), 0, Vec::new());
    for corpus in std::fs::read_dir(corpora).expect(corpora) {
        for entry in std::fs::read_dir(corpus.unwrap().path().join("dev/html")).unwrap() {
            let (path, mut html) = (entry.unwrap().path(), Vec::new());
            GzDecoder::new(std::fs::File::open(&path).unwrap()).read_to_end(&mut html).unwrap();
            let Ok(page) = extractor.extract_bytes(&html, Some(PAGE_URL), None) else { continue };
            for max_size in [200, 1500, 8000] {
                let result = catch_unwind(AssertUnwindSafe(|| {
                    let chunks = page.chunks(&ChunkOptions::new(max_size)).unwrap();
                    assert_valid_chunks(&chunks, max_size);
                    assert_content_is_covered(&page, &chunks);
                }));
                failures
                    .extend(result.is_err().then(|| format!("{} at {max_size}", path.display())));
            }
            page_count += 1;
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
    assert!(page_count > 3000, "only {page_count} pages were extracted");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn chunks_partition_parsed_page(html in strategies::arbitrary_page(), max_size in arbitrary_size()) {
        let page = build_imageless_extractor().extract(&html, Some(PAGE_URL)).unwrap();
        if !has_typed_marker(&page) {
            assert_text_is_partitioned(&page, max_size);
        }
    }

    #[test]
    fn chunks_partition_constructed_blocks(blocks in strategies::arbitrary_blocks(), max_size in arbitrary_size()) {
        let page = build_imageless_extractor().select(Document::from_blocks(blocks), None);
        if !has_typed_marker(&page) {
            assert_text_is_partitioned(&page, max_size);
        }
    }

    #[test]
    fn overlapping_chunks_cover_page(
        html in prop_oneof![strategies::arbitrary_page(), arbitrary_cited_page()],
        max_size in arbitrary_size(),
        overlap_percent in prop_oneof![Just(0), 0..100usize],
    ) {
        let page = extract_all(&html);
        let chunks = page.chunks(&ChunkOptions::new(max_size).overlap(max_size * overlap_percent / 100)).unwrap();
        assert_valid_chunks(&chunks, max_size);
        assert_content_is_covered(&page, &chunks);
    }

    #[test]
    fn size_function_need_not_be_monotonic(html in strategies::arbitrary_page(), max_size in 12..200usize) {
        let measure = |text: &str| text.len() + text.bytes().map(usize::from).sum::<usize>() % 8;
        let page = extract_all(&html);
        let chunks = page.chunks(&ChunkOptions::new(max_size).overlap(max_size / 4).size_with(measure)).unwrap();
        for chunk in &chunks {
            assert!(measure(&chunk.markdown) <= max_size, "{chunk:?}");
            assert_valid_markdown(&chunk.markdown);
        }
        assert_content_is_covered(&page, &chunks);
    }

    #[test]
    fn content_that_fits_is_one_chunk(html in prop_oneof![strategies::arbitrary_page(), arbitrary_cited_page()]) {
        let page = extract_all(&format!("{html}<p>End."));
        let markdown = page.markdown();
        let chunks = page.chunks(&ChunkOptions::new(markdown.chars().count())).unwrap();
        assert_eq!(chunks.iter().map(|it| (&it.markdown, &it.text)).collect::<Vec<_>>(), [(&markdown, &page.text())]);
    }
}
