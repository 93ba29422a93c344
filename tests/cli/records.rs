//! The flags for records, chunks, front matter and content status.

use super::*;

const NOT_FOUND: &str =
    "<title>404 Not Found</title><h1>Not Found</h1><p>This page does not exist.";

fn run_on_fixture(name: &str, flags: &str) -> Value {
    let path = format!("{}/fixtures/corpus/html/{name}.html", env!("CARGO_MANIFEST_DIR"));
    let arguments = format!("extract - {flags}");
    TestDirectory::new().run_with_stdin(&arguments, fs::read(path).unwrap()).rows().remove(0)
}

#[test]
fn structured_adds_the_records() {
    assert!(run_on_fixture("forum-thread", "--structured")["posts"][1]["author"].is_string());
    assert!(run_on_fixture("product-kitchen", "--structured")["product"]["price"].is_string());
    assert!(run_on_fixture("collection-grid", "--structured")["items"][2]["title"].is_string());
    assert!(run_on_fixture("forum-thread", "-f json").get("posts").is_none());
}

#[test]
fn chunks_fit_and_overlap_on_request() {
    let list_chunks = |flags: &str| -> Vec<String> {
        let row = run_on_fixture("article-blog", flags);
        let chunks = row["chunks"].as_array().unwrap().iter();
        chunks.map(|chunk| chunk["markdown"].as_str().unwrap().to_owned()).collect()
    };
    let plain = list_chunks("--chunks 300");
    let overlapping = list_chunks("--chunks 300 --chunk-overlap 150");
    assert!(plain.len() > 2 && overlapping.concat().len() > plain.concat().len());
    assert!(plain.iter().chain(&overlapping).all(|chunk| chunk.chars().count() <= 300));
}

#[test]
fn table_of_contents_and_front_matter_have_the_title() {
    let run = |arguments| TestDirectory::new().run_with_stdin(arguments, build_page(1));
    let rows = run("extract - --table-of-contents").rows();
    assert_eq!(rows[0]["table_of_contents"][0]["text"], "Boat 1");
    let markdown = run("extract - --front-matter").stdout;
    let (front_matter, content) =
        markdown.strip_prefix("---\n").unwrap().split_once("\n---\n").unwrap();
    assert!(front_matter.contains("Boat 1") && content.trim_start().starts_with("# Boat 1"));
}

#[test]
fn flag_that_cannot_take_effect_is_an_error() {
    let directory = TestDirectory::new();
    for (flags, message) in [
        ("--structured -f markdown", "--structured requires --format json"),
        ("--chunks 500 -o out.md", "--chunks requires --format json"),
        ("--table-of-contents -o out.html", "--table-of-contents requires --format json"),
        ("--front-matter -f text", "--front-matter requires --format markdown or json"),
        ("--chunk-overlap 50", "--chunk-overlap requires --chunks"),
        ("--chunks 0", "chunks: "),
        ("--chunks 50 --chunk-overlap 50", "chunk_overlap: "),
    ] {
        let output = directory.run_with_stdin(&format!("extract - {flags}"), build_page(1));
        assert!(output.assert_exit(1, message).stdout.is_empty());
    }
    assert!(directory.list_files("").is_empty());
}

#[test]
fn statuses_are_counted_and_only_content_drops_those_pages_without_failing() {
    let rows =
        format!("{}\n{}{}\n", json!({"html": NOT_FOUND}), build_row(1), json!({"html": "<p>"}));
    let output = run_extract(&*rows);
    output.assert_exit(0, "3 pages").assert_exit(0, "2 flagged (1 not-found, 1 empty), 0 failed");
    assert_eq!(output.rows()[0]["content_status"], "not-found");

    let directory = TestDirectory::new();
    let output = directory.run_with_stdin("extract - -f json --only-content", rows);
    output.assert_exit(0, "2 dropped for no content (1 not-found, 1 empty), 0 failed");
    assert_eq!(output.page_numbers(), "1");
    let output = directory.run_with_stdin("extract - --only-content", NOT_FOUND);
    assert!(output.assert_exit(0, "1 dropped for no content").stdout.is_empty());
}
