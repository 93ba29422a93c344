//! The quality gate of the shipped models. `.ci/train` writes the files that it reads.

use pagepith::eval::{Corpus, Floors, Report, Summary};
use pagepith::{Extractor, SHIPPED_MODEL, default_router};

const CORPORA: [&str; 6] = ["wcxb", "multilingual", "news", "forums", "manuals", "recipes"];

/// Covers the rounding of a snapshot, and a borderline block on another processor.
const SNAPSHOT_TOLERANCE: f64 = 0.001;

fn build_gate_path(kind: &str, corpus: &str) -> String {
    format!("fixtures/gate/{kind}/{corpus}-dev.json")
}

#[test]
fn out_of_fold_summaries_name_the_shipped_models_and_hold_the_floors() {
    for corpus in CORPORA {
        let summary = Summary::load(build_gate_path("out-of-fold", corpus)).unwrap();
        let floors = Floors::load(build_gate_path("floors", corpus)).unwrap();
        let failures = summary.check_gate(&SHIPPED_MODEL, default_router(), &floors);
        assert!(failures.is_empty(), "{corpus}:\n{}", failures.join("\n"));
    }
}

#[test]
#[ignore = "needs ../shared/corpora"]
fn in_sample_values_match_their_snapshots() {
    for name in CORPORA {
        let corpus = Corpus::load(format!("../shared/corpora/{name}/dev")).unwrap();
        let snapshot = Summary::load(build_gate_path("in-sample", name)).unwrap();
        let failures =
            snapshot.check_snapshot(&Report::of(&Extractor::new(), &corpus), SNAPSHOT_TOLERANCE);
        assert!(failures.is_empty(), "{name}:\n{}", failures.join("\n"));
    }
}

#[test]
fn fixture_corpus_holds_its_floors() {
    let report = Report::of(&Extractor::new(), &Corpus::load("fixtures/corpus").unwrap());
    let breaches = Floors::load("fixtures/corpus/floors.json").unwrap().breaches(&report);
    assert!(breaches.is_empty(), "{}\n\n{report}\n{}", breaches.join("\n"), report.worst_table(5));
}
