//! Runs the fixtures in `fixtures/cases` and `fixtures/pages`.

use std::fs;
use std::path::{Path, PathBuf};

use pagepith::{Extraction, Extractor};
use pulldown_cmark::{Options, Parser};
use regex::Regex;
use serde::Deserialize;
use serde_json::{Map, Value, json};

fn list_fixture_directories(name: &str) -> Vec<PathBuf> {
    let parent = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name);
    let entries = fs::read_dir(parent).unwrap().map(|entry| entry.unwrap().path());
    let mut directories: Vec<_> = entries.filter(|path| path.is_dir()).collect();
    directories.sort();
    assert!(!directories.is_empty(), "fixtures/{name} contains no fixture directories");
    directories
}

fn extract_fixture(extractor: &Extractor, directory: &Path, url: &str) -> Extraction {
    let page = fs::read(directory.join("page.html")).unwrap();
    extractor.extract_bytes(&page, Some(url), None).unwrap()
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Checks {
    about: String,
    url: String,
    text_has: Vec<String>,
    text_lacks: Vec<String>,
    once: Vec<String>,
    comments_has: Vec<String>,
    markdown_has: Vec<String>,
    markdown_lacks: Vec<String>,
    html_has: Vec<String>,
    html_lacks: Vec<String>,
    /// The expected value of each metadata field. `null` means that the field has no value.
    #[serde(flatten)]
    metadata: Map<String, Value>,
}

impl Checks {
    fn collect_failures(&self, page: &Extraction) -> Vec<String> {
        let collapse_whitespace =
            |text: String| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let (text, comments) =
            (collapse_whitespace(page.text()), collapse_whitespace(page.comments()));
        let (markdown, mut html) = (page.markdown(), String::new());
        pulldown_cmark::html::push_html(
            &mut html,
            Parser::new_ext(&markdown, Options::ENABLE_TABLES),
        );
        let html = Regex::new(r">\s+<").unwrap().replace_all(&html, "><").into_owned();

        let mut failures = Vec::new();
        for (key, substrings, output, expected_count) in [
            ("text_has", &self.text_has, &text, 1..=usize::MAX),
            ("text_lacks", &self.text_lacks, &text, 0..=0),
            ("once", &self.once, &text, 1..=1),
            ("comments_has", &self.comments_has, &comments, 1..=usize::MAX),
            ("markdown_has", &self.markdown_has, &markdown, 1..=usize::MAX),
            ("markdown_lacks", &self.markdown_lacks, &markdown, 0..=0),
            ("html_has", &self.html_has, &html, 1..=usize::MAX),
            ("html_lacks", &self.html_lacks, &html, 0..=0),
        ] {
            let mismatches = substrings
                .iter()
                .filter(|substring| !expected_count.contains(&output.matches(*substring).count()));
            failures.extend(mismatches.map(|substring| format!("{key} {substring:?}")));
        }
        let metadata = page.metadata();
        for (key, expected) in &self.metadata {
            let actual = match key.as_str() {
                "title" => json!(metadata.title),
                "author" => json!(metadata.author),
                "date" => json!(metadata.date),
                "language" => json!(metadata.language),
                "next_page" => json!(metadata.next_page),
                "robots" => json!(metadata.robots),
                _ => panic!("unknown key {key:?} in checks.json"),
            };
            if *expected != actual {
                failures.push(format!("{key}: expected {expected}, got {actual}"));
            }
        }
        failures
    }
}

#[test]
fn case_fixtures_pass_their_checks() {
    let mut report = String::new();
    for directory in list_fixture_directories("cases") {
        let checks = fs::read(directory.join("checks.json")).unwrap();
        let checks: Checks = serde_json::from_slice(&checks).unwrap();
        let failures =
            checks.collect_failures(&extract_fixture(&Extractor::new(), &directory, &checks.url));
        if !failures.is_empty() {
            let name = directory.file_name().unwrap().display();
            report += &format!("\n{name}: {}\n    {}", checks.about, failures.join("\n    "));
        }
    }
    assert!(report.is_empty(), "{report}");
}

#[test]
fn page_fixtures_match_markdown_snapshots() {
    // Models are disabled so that retraining does not change the snapshots.
    let extractor = Extractor::new().model(None).router(None);
    for directory in list_fixture_directories("pages") {
        let (markdown, path) = (
            extract_fixture(&extractor, &directory, super::PAGE_URL).markdown() + "\n",
            directory.join("expected.md"),
        );
        if std::env::var_os("UPDATE_EXPECTED").is_some() {
            fs::write(&path, &markdown).unwrap();
        }
        let message = format!("{}: set UPDATE_EXPECTED=1 to regenerate this file", path.display());
        assert_eq!(markdown, fs::read_to_string(&path).expect(&message), "{message}");
    }
}
