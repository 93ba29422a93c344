//! The `pagepith eval` command.

use std::process::Command;

use super::*;

/// Runs `pagepith eval` in `dir`, and returns stdout on success and stderr on failure.
fn run_eval(dir: &TempDir, args: &str) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pagepith"));
    let output = command.current_dir(dir).arg("eval").args(args.split(' ')).output().unwrap();
    let [out, error] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    if output.status.success() { Ok(out) } else { Err(error) }
}

fn create_workspace() -> TempDir {
    let dir =
        create_corpus_directory([text_page("article", "a b c d"), text_page("forum", "a b c d")]);
    fs::write(dir.path().join("other.json"), r#"{"000": "a b c d", "001": "a"}"#).unwrap();
    dir
}

#[test]
fn scores_saves_and_compares_runs() {
    let dir = create_workspace();
    let eval = |args| run_eval(&dir, args).unwrap();
    assert!(eval(". --save before.json").contains("1.000 [1.000 1.000]"));
    let json = eval(". --predictions other.json --mix forum=1 --save after.json --format json");
    let report: Report = serde_json::from_str(&json).unwrap();
    assert_near(report.overall(Measure::F1), 0.7);
    assert_near(report.value(Group::Mix, Measure::F1), 0.4);

    let compared = eval("--compare before.json after.json");
    assert!(compared.contains("-0.300 [-0.300 -0.300]"), "{compared}");
    assert_eq!(compared, eval(". --predictions other.json --mix forum=1 --against before.json"));
    assert!(eval("--compare before.json after.json --format svg").starts_with("<svg"));
    assert!(eval(". --predictions other.json --page 001").contains("missed words: 3"));
    assert!(eval(". --ablate").contains("without landmarks"));
    assert!(eval(". --filters").contains("all but sentence-density"));
    assert!(eval(". --drop .promo").contains("drop .promo"));
}

#[test]
fn fails_on_floor_violation_and_invalid_arguments() {
    let dir = create_workspace();
    run_eval(&dir, ". --write-floors floors.json").unwrap();
    run_eval(&dir, ". --floors floors.json").unwrap();
    for (args, cause) in [
        (". --floors floors.json --predictions other.json", "forum f1 0.4000 is under"),
        ("missing --floors floors.json", "missing"),
        (". --page 7", "no page \"7\""),
        (". --predictions other.json --lean 1", "cannot be used with"),
        (". --ablate --floors floors.json", "cannot be used with"),
    ] {
        let error = run_eval(&dir, args).unwrap_err();
        assert!(error.contains(cause), "{args}: {error}");
    }
}

#[test]
fn scores_several_corpora_with_a_file_for_each() {
    let dir = TempDir::new().unwrap();
    for (name, text) in [("first", "a b c d"), ("second", "a b c d e f")] {
        fs::create_dir(dir.path().join(name)).unwrap();
        let corpus = create_corpus_directory([text_page("article", text)]);
        fs::rename(corpus.keep(), dir.path().join(name).join("dev")).unwrap();
    }
    let eval = |args: &str| run_eval(&dir, &format!("first/dev second/dev {args}"));
    let tables = eval("--save runs --write-floors floors").unwrap();
    let last_row: Vec<_> = tables.lines().last().unwrap().split_whitespace().take(3).collect();
    assert_eq!(last_row, ["second/dev", "1", "0.800"]);
    let reports: Vec<Report> = serde_json::from_str(&eval("--format json").unwrap()).unwrap();
    assert_eq!(reports[1], Report::load(dir.path().join("runs/second-dev.json")).unwrap());
    assert!(eval("--against runs --floors floors").unwrap().contains("+0.000"));

    for (args, cause) in [
        ("--floors floors --drop p", "; for second/dev: all f1"),
        ("--page 000", "2 corpora have a page"),
        ("--format svg", "plots one corpus, got 2"),
        ("first/dev --save runs", "share the file name first-dev.json"),
    ] {
        let error = eval(args).unwrap_err();
        assert!(error.contains(cause), "{args}: {error}");
    }
}

#[test]
fn writes_floors_from_saved_reports() {
    let dir = create_workspace();
    run_eval(&dir, ". --save a.json").unwrap();
    run_eval(&dir, ". --save b.json --predictions other.json").unwrap();
    run_eval(&dir, "--from-reports a.json a.json --write-floors floors.json").unwrap();
    run_eval(&dir, ". --floors floors.json").unwrap();
    for (args, cause) in [
        (". --floors floors.json --predictions other.json", "under its floor"),
        ("--from-reports a.json --write-floors floors.json", "at least 2 reports"),
        ("--from-reports a.json b.json --write-floors floors.json", "not known"),
        ("--from-reports a.json a.json", "--write-floors"),
    ] {
        let error = run_eval(&dir, args).unwrap_err();
        assert!(error.contains(cause), "{args}: {error}");
    }
}

#[test]
fn stability_and_ranking_are_on_request() {
    let dir = create_workspace();
    assert!(!run_eval(&dir, ". --drop .trending").unwrap().contains("unstable"));
    assert!(run_eval(&dir, ". --drop .trending --stability").unwrap().contains("unstable"));
    let tables = run_eval(&dir, ". --predictions other.json --worst-by lost --worst 1").unwrap();
    let last_row: Vec<_> = tables.lines().last().unwrap().split_whitespace().take(3).collect();
    assert_eq!(last_row, ["001", "forum", "1.000"]);
}
