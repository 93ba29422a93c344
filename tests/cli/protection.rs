//! Existing files: which are replaced, and which are read.

use super::*;

#[test]
fn inputs_are_never_overwritten() {
    let directory = TestDirectory::new();
    directory.write("site/a.html", build_page(1));
    fs::hard_link(directory.path("site/a.html"), directory.path("link.html")).unwrap();
    directory.run("extract site/a.html -o site/../site/a.html").assert_exit(1, "is an input");
    directory.run("extract site -o link.html").assert_exit(1, "is an input");
    directory.run("chrome site --save link.html").assert_exit(1, "is an input");
    let stdin = fs::File::open(directory.path("link.html")).unwrap();
    let redirected =
        directory.build_command("extract - -o link.html").stdin(stdin).output().unwrap();
    assert_eq!(redirected.status.code(), Some(1));
    directory.run("extract site -f html -o site").assert_exit(0, "");
    assert_eq!(directory.list_files("site"), ["a-2.html", "a.html"]);
    assert_eq!(directory.read("site/a.html"), build_page(1));
}

#[test]
fn stdout_redirected_into_the_input_directory_is_not_read() {
    let directory = TestDirectory::new();
    directory.write("a.html", build_page(1));
    let stdout = fs::File::create(directory.path("z.jsonl")).unwrap();
    assert!(
        directory.build_command("extract . -f json").stdout(stdout).status().unwrap().success()
    );
    assert_eq!(directory.read("z.jsonl").lines().count(), 1);
}

#[test]
fn missing_input_preserves_existing_output() {
    let directory = TestDirectory::new();
    directory
        .write("out.jsonl", "earlier")
        .run("extract typo.warc -o out.jsonl")
        .assert_exit(1, "typo.warc");
    assert_eq!(directory.read("out.jsonl"), "earlier");
}

#[test]
fn foreign_file_in_the_output_directory_is_kept_unless_overwrite_is_given() {
    let directory = TestDirectory::new();
    directory.write("n/README.html", build_page(1)).write("n/README.md", "my notes");
    for _ in 0..2 {
        directory.run("extract n -o n").assert_exit(0, "README.md, which pagepith did not write");
        assert_eq!(directory.list_files("n"), ["README-2.md", "README.html", "README.md"]);
        assert_eq!(directory.read("n/README.md"), "my notes");
    }
    directory.run("extract n -o n --overwrite").assert_exit(0, "");
    assert!(directory.read("n/README.md").starts_with("# Boat 1"));
}

#[test]
fn own_output_is_replaced_until_the_user_edits_it() {
    let directory = TestDirectory::new();
    directory.write("a.html", build_page(1)).run("extract a.html -o out/");
    let run = directory.write("a.html", build_page(2)).run("extract a.html -o out/");
    assert_eq!((run.stderr.as_str(), directory.list_files("out")), ("", vec!["a.md".into()]));
    assert!(directory.read("out/a.md").starts_with("# Boat 2"));

    directory
        .write("out/a.md", "edited")
        .run("extract a.html -o out/")
        .assert_exit(0, "--overwrite");
    assert_eq!(directory.read("out/a.md"), "edited");
    assert!(directory.read("out/a-2.md").starts_with("# Boat 2"));
}

#[test]
fn identical_file_without_a_manifest_is_adopted() {
    let directory = TestDirectory::new();
    let markdown = directory.write("a.html", build_page(1)).run("extract a.html").stdout;
    directory.write("out/a.md", markdown).run("extract a.html -o out/");
    directory.run("extract a.html -o out/ --no-title");
    assert_eq!(directory.list_files("out"), ["a.md"]);
    assert!(!directory.read("out/a.md").contains("# Boat"));
}

#[test]
fn overwrite_never_replaces_an_input() {
    let directory = TestDirectory::new();
    directory.write("site/a.html", build_page(1));
    directory.run("extract site -o site/a.html --overwrite").assert_exit(1, "is an input");
    directory.run("extract site -f html -o site --overwrite").assert_exit(0, "");
    assert_eq!(directory.read("site/a.html"), build_page(1));
}

#[test]
fn source_next_to_the_inputs_is_not_replaced() {
    let archive = "WARC/1.1\r\nWARC-Type: warcinfo\r\nContent-Length: 0\r\n\r\n\r\n\r\n";
    for (output, content) in [
        ("g/a.html", build_page(0).into_bytes()),
        ("g/a.htm", b"<h1>A fragment</h1>".into()),
        ("g/a.html.gz", compress_gzip(build_page(0))),
        ("g/index.php", build_page(0).into()),
        ("g/a.jsonl", build_row(0).into()),
        ("g/a.warc.gz", compress_gzip(archive)),
        ("h/b.html", build_page(0).into()),
    ] {
        let directory = TestDirectory::new();
        directory.write(output, &content).write("g/b.html", build_page(1));
        for subcommand in ["extract", "explain", "chrome"] {
            directory
                .run(&format!("{subcommand} -o {output} g/b.html"))
                .assert_exit(1, "--overwrite");
        }
        assert_eq!(fs::read(directory.path(output)).unwrap(), content);
        directory.run(&format!("extract -o {output} g/b.html --overwrite")).assert_exit(0, "");
        assert!(directory.read_decompressed(output).contains("Boat 1"));
    }
}

#[test]
fn output_file_is_replaced_if_it_is_no_source_next_to_the_inputs() {
    let directory = TestDirectory::new();
    directory.write("notes.md", "old").write("elsewhere/page.html", build_page(9));
    for number in 1..3 {
        directory.write("a.html", build_page(number));
        for (subcommand, output) in [
            ("extract", "notes.md"),
            ("extract", "out.html"),
            ("extract", "out.jsonl"),
            ("extract", "elsewhere/page.html"),
            ("explain", "why.html"),
        ] {
            directory.run(&format!("{subcommand} a.html -o {output}")).assert_exit(0, "");
            assert!(directory.read(output).contains(&format!("Boat {number}")), "{output}");
        }
    }
}

#[test]
fn output_file_is_unchanged_by_a_run_without_pages() {
    let directory = TestDirectory::new();
    directory.write("bad.html", "%PDF-1.7\n").write("a.html", build_page(1));
    for output in ["old.md", "old.jsonl"] {
        let run = directory.write(output, "earlier").run(&format!("extract bad.html -o {output}"));
        run.assert_exit(1, "is unchanged");
        assert_eq!(directory.read(output), "earlier");
    }
    let expected = directory.run("extract bad.html a.html -f json");
    directory.run("extract bad.html a.html -o old.jsonl").assert_exit(1, "1 failed");
    assert_eq!(
        (expected.page_numbers().as_str(), directory.read("old.jsonl")),
        ("! 1", expected.stdout)
    );
}

#[test]
fn repeated_run_does_not_read_its_own_output() {
    for (arguments, expected_output) in [
        ("m -f html -o m/out/", &["out/a.html", "out/b.html"][..]),
        ("m -f html -o m", &["a-2.html", "b-2.html"]),
        ("m -o m", &["a.md", "b.md"]),
        ("m -o m/all.jsonl.gz", &["all.jsonl.gz"]),
        ("m -o m/all.md", &["all.md"]),
    ] {
        let directory = TestDirectory::new();
        directory.write("m/a.html", build_page(1)).write("m/b.html", build_page(2));
        for _ in 0..2 {
            let run = directory.run(&format!("extract {arguments}"));
            run.assert_exit(0, "2 pages").assert_exit(0, "0 failed, 0 skipped");
            let mut files = directory.list_tree("m");
            files.retain(|file| file != "a.html" && file != "b.html");
            assert_eq!(files, expected_output, "{arguments}");
        }
    }
}

#[test]
fn output_subdirectory_is_read_only_when_it_is_an_argument() {
    let directory = TestDirectory::new();
    directory.write("m/a.html", build_page(1)).run("extract m -f html -o m/out/");
    assert_eq!(directory.run("extract m -f json").rows().len(), 1);
    assert_eq!(directory.run("extract m/out -f json").page_numbers(), "1");
}

#[cfg(unix)]
#[test]
fn symlink_in_the_output_directory_is_not_followed() {
    let directory = TestDirectory::new();
    directory.write("outside.md", "mine").write("out/keep.txt", "");
    std::os::unix::fs::symlink("../outside.md", directory.path("out/1.md")).unwrap();
    directory.run_with_stdin("extract - -o out", build_row(1)).assert_exit(0, "");
    assert!(directory.path("out/1.md").is_symlink());
    directory.run_with_stdin("extract - -o out --overwrite", build_row(1)).assert_exit(0, "");
    assert!(directory.read("out/1.md").starts_with("# Boat 1"));
    assert_eq!(directory.read("outside.md"), "mine");
}
