//! `--site-chrome` and `pagepith chrome`.

use super::*;

/// For each page, `x` if the slogan was removed.
fn mark_slogan_removals(run: &CommandOutput) -> String {
    let mark = |row: &Value| if row["text"].as_str().unwrap().contains(SLOGAN) { '.' } else { 'x' };
    run.assert_exit(0, "").rows().iter().map(mark).collect()
}

#[test]
fn chrome_is_removed_from_page_one_of_a_file_and_page_six_of_a_pipe() {
    let directory = TestDirectory::new();
    let input = build_rows(0..7) + &build_row(7).replace("example.org", "other.example");
    directory.write("in.jsonl", &input);
    assert_eq!(mark_slogan_removals(&directory.run("extract in.jsonl -f json")), "........");
    assert_eq!(
        mark_slogan_removals(&directory.run("extract in.jsonl -f json --site-chrome")),
        "xxxxxxx."
    );
    for threads in [1, 8] {
        let run = directory
            .run_with_stdin(&format!("extract - -f json --site-chrome -j {threads}"), &*input);
        assert_eq!(mark_slogan_removals(&run), ".....xx.");
    }
}

#[test]
fn files_are_grouped_by_the_nearest_directory_with_enough_pages() {
    let directory = TestDirectory::new();
    for number in 0..6 {
        directory.write(&format!("crawl/a/{number}/index.html"), build_page(number));
        directory
            .write(&format!("crawl/b/{number}.html"), format!("<p>Net {number} of another site"));
    }
    directory.write("crawl/c/1.html", build_page(9));
    assert_eq!(
        mark_slogan_removals(&directory.run("extract crawl/a crawl/c -f json --site-chrome")),
        "xxxxxx."
    );
    assert_eq!(
        mark_slogan_removals(&directory.run("extract crawl -f json --site-chrome")),
        "xxxxxxxxxxxx."
    );
    assert_eq!(
        mark_slogan_removals(
            &directory.run("extract crawl/a crawl/c -f json --site-chrome --site x")
        ),
        "xxxxxxx"
    );
}

#[test]
fn failure_is_reported_once_across_both_passes() {
    let run = TestDirectory::new()
        .write("in.jsonl", build_row(0) + "broken")
        .run("extract in.jsonl --site-chrome");
    assert_eq!(run.assert_exit(1, "1 failed").stderr.matches("in.jsonl:2").count(), 1);
}

#[test]
fn profiles_are_printed_saved_merged_and_applied() {
    let directory = TestDirectory::new();
    let first = directory.run_with_stdin("chrome - --save a.json", build_rows(0..3));
    assert_eq!(first.stdout, "example.org: 3 pages, too few to detect chrome\n");
    directory.run_with_stdin("chrome - --save b.json", build_rows(2..6));
    let merged = directory.run("chrome --chrome a.json --chrome b.json --save a.json");
    assert!(
        merged.stdout.starts_with("example.org: 6 pages, 2 repeated")
            && merged.stdout.contains(SLOGAN)
    );
    assert_eq!(
        directory.run("chrome --chrome a.json -f json").rows()[0]["repeated"][1]["text"],
        SLOGAN
    );
    assert_eq!(
        mark_slogan_removals(
            &directory.run_with_stdin("extract - -f json --chrome a.json", build_row(50))
        ),
        "x"
    );

    directory
        .run_with_stdin("extract - --chrome b.json", build_row(50))
        .assert_exit(0, "no site chrome was removed");
    directory.run("extract - --chrome a.json -o a.json").assert_exit(1, "is an input");
    directory
        .write("a.json", "{")
        .run("extract - --chrome a.json")
        .assert_exit(1, "a.json: invalid site profile");
}
