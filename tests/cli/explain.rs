//! `pagepith explain`.

use crate::{TestDirectory, build_page, build_rows};

#[test]
fn text_explanation_reflects_the_settings() {
    let run =
        TestDirectory::new().run_with_stdin("explain - --drop h1 --page-type forum", build_page(1));
    assert_eq!(run.exit_code, 0, "{run:?}");
    for part in ["landmarks: in navigation", "selector: ", "forum (no router was asked)"] {
        assert!(run.stdout.contains(part), "{part}: {run:?}");
    }
}

#[test]
fn html_explanation_is_one_file_per_page() {
    let directory = TestDirectory::new();
    directory.write("one.html", build_page(1)).write("two.jsonl", build_rows(1..3));
    assert_eq!(directory.run("explain one.html -o why.html").exit_code, 0);
    assert!(directory.read("why.html").starts_with("<!doctype html>"));
    assert!(
        directory
            .run("explain two.jsonl --format html")
            .stderr
            .contains("give --output a directory")
    );
    assert_eq!(directory.run("explain two.jsonl --format html -o why/").exit_code, 0);
    assert_eq!(directory.list_files("why").len(), 2);
}

#[test]
fn missing_input_is_reported_and_input_is_not_overwritten() {
    let directory = TestDirectory::new();
    let run = directory.write("one.html", build_page(1)).run("explain none.html");
    assert!(run.exit_code == 1 && run.stderr.contains("none.html"), "{run:?}");
    assert_eq!(directory.run("explain one.html -o one.html").exit_code, 1);
    assert_eq!(directory.read("one.html"), build_page(1));
}

#[test]
fn hidden_text_is_listed_with_its_reason() {
    let page = "<p>The tide comes in twice a day.<p hidden>Saved &lt;b&gt;";
    let explain = |command| TestDirectory::new().run_with_stdin(command, page).stdout;
    assert!(explain("explain -").contains("\n~     1  hidden      Saved <b>"));
    assert!(
        explain("explain - -f html").contains("block 1</a></dt><dd dir=\"auto\">Saved &lt;b&gt;")
    );
}
