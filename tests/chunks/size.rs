//! The size options, and the cost of chunking.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use pagepith::{ChunkOptions, Error};

use crate::{collect_markdown, extract_all, split_html};

fn count_words(text: &str) -> usize {
    text.split_whitespace().count()
}

#[test]
fn invalid_options_are_rejected() {
    for (options, expected) in [
        (ChunkOptions::new(0), "chunks: must be at least 2, got 0"),
        (
            ChunkOptions::new(9).overlap(9),
            "chunk_overlap: must be less than the chunk size 9, got 9",
        ),
    ] {
        let error = extract_all("<p>a").chunks(&options).unwrap_err();
        assert!(matches!(error, Error::InvalidOption { .. }));
        assert_eq!(error.to_string(), expected);
    }
}

#[test]
fn size_function_replaces_character_count() {
    let page = extract_all("<p>Extraordinarily high tides. They come twice. Go.");
    let chunks = page.chunks(&ChunkOptions::new(4).size_with(count_words)).unwrap();
    assert_eq!(collect_markdown(&chunks), ["Extraordinarily high tides.", "They come twice. Go."]);
}

#[test]
fn extreme_sizes_lose_no_text() {
    let page = extract_all("<h2>a</h2><p>b <b>c</b>");
    let split = |options: ChunkOptions| collect_markdown(&page.chunks(&options).unwrap()).join("|");
    assert_eq!(split(ChunkOptions::new(usize::MAX).overlap(usize::MAX - 1)), page.markdown());
    assert_eq!(split(ChunkOptions::new(5).size_with(|_| 0)), page.markdown());
    assert_eq!(split(ChunkOptions::new(5).size_with(|_| usize::MAX)), "a|b|c");
}

#[test]
fn size_function_is_called_few_times_per_chunk() {
    let sentences =
        |count| "The tide comes in twice a day, a little later each time. ".repeat(count);
    for html in [
        (0..300).map(|index| format!("<p>{}", sentences(1 + index % 5))).collect(),
        (0..100).map(|index| format!("<h2>Part</h2><p>{}", sentences(1 + index % 30))).collect(),
        format!("<p>{}", sentences(1000)),
        format!("<table><tr><th>a<th>b{}</table>", "<tr><td>high tide<td>at noon".repeat(1000)),
        "<li>tide".repeat(3000),
    ] {
        let counts = Arc::new([AtomicUsize::new(0), AtomicUsize::new(0)]);
        let shared_counts = Arc::clone(&counts);
        let options = ChunkOptions::new(200).size_with(move |text| {
            shared_counts[0].fetch_add(1, Ordering::Relaxed);
            shared_counts[1].fetch_add(text.len(), Ordering::Relaxed);
            count_words(text)
        });
        let page = extract_all(&html);
        let chunks = page.chunks(&options).unwrap();
        let [call_count, byte_count] = [0, 1].map(|index| counts[index].load(Ordering::Relaxed));
        assert!(call_count <= 4 * chunks.len(), "{call_count} calls for {} chunks", chunks.len());
        assert!(
            byte_count <= 4 * page.markdown().len(),
            "{byte_count} bytes of {}",
            page.markdown().len()
        );
    }
}

#[test]
fn output_is_proportional_to_input() {
    let (long, words) = ("x".repeat(950), "a ".repeat(20_000));
    for html in [
        format!("<p><a href=/{long}>{words}</a>"),
        format!("<table><tr><th>{long}{}</table>", "<tr><td>abcdefghijklmnopqrst".repeat(2000)),
        format!("<h2>{words}</h2><p>{words}"),
    ] {
        let chunks = split_html(&html, 1000);
        let output_length: usize =
            chunks.iter().map(|it| it.markdown.len() + it.headings.concat().len()).sum();
        assert!(output_length < 40 * html.len(), "{output_length} bytes from {}", html.len());
    }
}
