//! Signals and `--resume`.

use super::*;

/// Pipes `rows` to `extract`, and sends `signal` once they are written, with the pipe still open.
#[cfg(unix)]
fn interrupt(directory: &TestDirectory, options: &str, rows: &str, signal: i32) -> String {
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::ExitStatusExt;

    let mut child = directory.build_command(&format!("extract - {options}")).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    // Results are in order, so the message about this row follows the output of the others.
    write!(stdin, "{rows}{{\"id\": \"marker\"}}\n{{\"id\": \"partial").unwrap();
    let mut stderr = BufReader::new(child.stderr.take().unwrap());
    let mut messages = String::new();
    stderr.read_line(&mut messages).unwrap();
    let kill = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    stderr.read_to_string(&mut messages).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(signal), "{messages}");
    messages
}

#[cfg(unix)]
#[test]
fn signal_closes_the_output_and_resume_completes_it() {
    for (output, signal, thread_count) in [
        ("out.jsonl", 2, 1),
        ("out.jsonl.gz", 15, 3),
        ("out.jsonl.zst", 2, 2),
        ("out.md", 15, 1),
        ("out.txt.gz", 2, 2),
    ] {
        let directory = TestDirectory::new();
        let options = format!("-o {output} -j {thread_count}");
        let messages = interrupt(&directory, &options, &build_rows(0..5), signal);
        assert!(messages.contains("interrupted after -:6: 5 pages"), "{messages}");
        assert!(
            messages.contains("--resume") && directory.read_decompressed(output).contains("boat 4")
        );

        directory.write("in.jsonl", build_rows(0..8));
        let run = directory.run(&format!("extract in.jsonl {options} --resume"));
        run.assert_exit(0, "3 pages").assert_exit(0, "5 already written");
        let expected = format!("expected-{output}");
        directory.run(&format!("extract in.jsonl -o {expected}"));
        assert_eq!(directory.read_decompressed(output), directory.read_decompressed(&expected));
        assert_eq!(fs::read_dir(directory.path("")).unwrap().count(), 3, "a journal remains");
    }
}

#[cfg(unix)]
#[test]
fn directory_is_resumed_with_the_same_names() {
    let rows: Vec<_> =
        (0..4).map(|n| format!("{}\n", json!({"id": "a", "html": build_page(n)}))).collect();
    let directory = TestDirectory::new();
    interrupt(&directory, "-o out/", &rows[..2].concat(), 2);
    let run = directory.run_with_stdin("extract - -o out/ --resume", rows.concat());
    run.assert_exit(0, "2 already written");
    assert_eq!(directory.list_files("out"), ["a-2.md", "a-3.md", "a-4.md", "a.md"]);
    assert!(directory.read("out/a-3.md").starts_with("# Boat 2"));
}

#[cfg(unix)]
#[test]
fn other_settings_are_rejected_and_the_run_stays_resumable() {
    for output in ["out.jsonl", "out.md", "out/"] {
        let directory = TestDirectory::new();
        interrupt(&directory, &format!("-o {output} --no-links"), &build_rows(0..2), 2);
        let resume = |flags: &str| {
            let arguments = format!("extract - -o {output} --resume{flags}");
            directory.run_with_stdin(&arguments, build_rows(0..3))
        };
        for (flags, names) in [
            ("", "links"),
            (" --no-links --lean 1 --only-content", "lean, only_content"),
            (" --no-links -f text", "format"),
            (" --no-links --site-chrome --url https://example.net/", "site_chrome, url"),
        ] {
            resume(flags).assert_exit(1, &format!("differ from the earlier run's in: {names};"));
        }
        let equivalent_flags = r#" --options {"links":false} --max-bytes 99999 -j 1"#;
        resume(equivalent_flags).assert_exit(0, "2 already written");
    }
}

#[test]
fn changed_profile_is_another_setting() {
    let directory = TestDirectory::new();
    directory.run_with_stdin("chrome - --save chrome.json", build_rows(0..6));
    let arguments = "extract - -o out/ --chrome chrome.json --resume";
    directory.run_with_stdin(arguments, build_rows(0..2)).assert_exit(0, "2 pages");
    directory.run_with_stdin("chrome - --save chrome.json", build_rows(0..7));
    directory.run_with_stdin(arguments, build_rows(0..3)).assert_exit(1, "in: chrome;");
}

#[cfg(unix)]
#[test]
fn killed_run_is_resumed() {
    for output in ["out.jsonl", "out.jsonl.gz", "out.md"] {
        let directory = TestDirectory::new();
        let options = "--no-model --no-router -o";
        interrupt(&directory, &format!("{options} {output}"), &build_rows(0..300), 9);
        directory.write("in.jsonl", build_rows(0..310));
        directory.run(&format!("extract in.jsonl {options} {output} --resume")).assert_exit(0, "");
        let expected = format!("expected-{output}");
        directory.run(&format!("extract in.jsonl {options} {expected}"));
        assert_eq!(directory.read_decompressed(output), directory.read_decompressed(&expected));
    }
}

#[test]
fn partial_last_row_is_replaced_and_earlier_rows_are_not_extracted_again() {
    let directory = TestDirectory::new();
    let complete =
        directory.write("in.jsonl", build_rows(0..4)).run("extract in.jsonl -f json").stdout;
    let expected = complete.replacen("larch", "cedar", 1);
    let compressed = compress_gzip(&expected);
    directory.write("out.jsonl", &expected[..expected.len() - 50]);
    directory.write("out.jsonl.gz", &compressed[..compressed.len() - 12]);
    for output in ["out.jsonl", "out.jsonl.gz"] {
        for message in ["3 already written", "4 already written"] {
            directory
                .run(&format!("extract in.jsonl -o {output} --resume"))
                .assert_exit(0, message);
            assert_eq!(directory.read_decompressed(output), expected);
        }
    }
}

#[test]
fn earlier_failures_and_skipped_files_are_not_duplicated() {
    let directory = TestDirectory::new();
    directory
        .write("d/a.html", "%PDF-1.7\n")
        .write("d/b.css", "p {}")
        .write("d/c.html", build_page(1));
    directory.run("extract d -o out.jsonl --resume").assert_exit(1, "1 page");
    let expected = directory.write("d/d.html", build_page(2)).run("extract d -f json").stdout;
    directory.run("extract d -o out.jsonl --resume").assert_exit(1, "1 already written, 1 failed");
    assert_eq!(directory.read("out.jsonl"), expected);
}

#[test]
fn site_chrome_on_a_pipe_is_learned_from_resumed_pages() {
    let directory = TestDirectory::new();
    let arguments = "extract - --site-chrome -f json";
    directory.run_with_stdin(&format!("{arguments} -o out.jsonl"), build_rows(0..4));
    directory.run_with_stdin(&format!("{arguments} -o out.jsonl --resume"), build_rows(0..8));
    assert_eq!(
        directory.read("out.jsonl"),
        directory.run_with_stdin(arguments, build_rows(0..8)).stdout
    );
}

#[test]
fn deleted_file_in_a_directory_is_written_again() {
    let directory = TestDirectory::new();
    directory
        .write("d/a.html", build_page(1))
        .write("d/b.html", build_page(2))
        .run("extract d -o out/");
    fs::remove_file(directory.path("out/a.md")).unwrap();
    directory.run("extract ./d -o out/ --resume").assert_exit(0, "1 already written");
    assert_eq!(directory.list_files("out"), ["a.md", "b.md"]);
}

#[test]
fn mismatched_output_is_rejected_and_unchanged() {
    let directory = TestDirectory::new();
    directory.run_with_stdin("extract - -o out.jsonl", build_rows(0..3));
    directory.write("notes.jsonl", "{\"id\": 0}\n").write("notes.md", "my notes");
    for (output, rows, message) in [
        ("out.jsonl", 1..5, "give the inputs of the interrupted run"),
        ("out.jsonl", 0..2, "match no input"),
        ("notes.jsonl", 0..2, "line 1 is not a row that pagepith wrote"),
        ("notes.md", 0..2, "omit --resume"),
    ] {
        let expected = directory.read(output);
        let arguments = format!("extract - -o {output} --resume");
        directory.run_with_stdin(&arguments, build_rows(rows)).assert_exit(1, message);
        assert_eq!(directory.read(output), expected);
    }
    directory.run("extract - --resume").assert_exit(2, "--output");
}
