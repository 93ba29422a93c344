//! The whole output of the default pipeline, and what holds for it on every page.

use std::fs;
use std::path::PathBuf;

use pagepith::{Extractor, Method, select_content};

fn read_pages() -> Vec<(PathBuf, Vec<u8>)> {
    let paths = fs::read_dir("fixtures/corpus/html").unwrap().map(|entry| entry.unwrap().path());
    let pages: Vec<_> = paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect();
    assert!(!pages.is_empty());
    pages
}

#[test]
fn default_output_matches_its_snapshot() {
    for (path, html) in read_pages() {
        let page =
            Extractor::new().extract_bytes(&html, Some("https://example.com/"), None).unwrap();
        let snapshot = PathBuf::from("fixtures/snapshots")
            .join(path.with_extension("md").file_name().unwrap());
        let actual = page.markdown() + "\n";
        if std::env::var_os("UPDATE_EXPECTED").is_some() {
            fs::write(&snapshot, &actual).unwrap();
        }
        let advice = format!("{}: UPDATE_EXPECTED=1 writes it", snapshot.display());
        assert_eq!(actual, fs::read_to_string(&snapshot).expect(&advice), "{advice}");
    }
}

fn assert_pipeline_invariants(name: &str, html: &[u8]) {
    let extractor = Extractor::new();
    let Ok(page) = extractor.extract_bytes(html, None, None) else { return };
    let (document, selection) = (page.document(), page.selection());
    let options = extractor.select_options(document);
    assert_eq!(select_content(document.blocks(), &options).indices, selection.indices, "{name}");

    let unbounded = select_content(document.blocks(), &options.main_content(false));
    assert!(
        selection.indices.iter().all(|index| unbounded.indices.binary_search(index).is_ok()),
        "{name}"
    );
    assert!(!unbounded.methods.contains(&Method::BlockModel), "{name}");

    assert_eq!(selection.kept + selection.removals.len(), selection.total, "{name}");
    assert!(
        selection.removals.iter().all(|removal| removal.rule.pass() == removal.method),
        "{name}"
    );
    assert!(
        selection
            .restorations
            .iter()
            .all(|entry| selection.indices.binary_search(&entry.block).is_ok()),
        "{name}"
    );
}

#[test]
fn pipeline_invariants_hold_on_the_fixtures() {
    for (path, html) in read_pages() {
        assert_pipeline_invariants(&path.display().to_string(), &html);
    }
}

#[cfg(feature = "eval")]
#[test]
#[ignore = "needs ../shared/corpora"]
fn pipeline_invariants_hold_on_the_corpora() {
    for entry in fs::read_dir("../shared/corpora").unwrap() {
        let corpus = pagepith::eval::Corpus::load(entry.unwrap().path().join("dev")).unwrap();
        corpus.pages().iter().for_each(|page| assert_pipeline_invariants(&page.id, &page.html));
    }
}
