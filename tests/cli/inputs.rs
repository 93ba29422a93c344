//! Files, directories and JSON Lines.

use std::io::{BufRead, BufReader};

use super::*;

#[test]
fn single_page_prints_only_markdown() {
    let directory = TestDirectory::new();
    directory.write("a.html", build_page(1)).write("a.HTML.gz", compress_gzip(build_page(1)));
    let url = "--url https://example.org/boats/1";
    let run = directory.run(&format!("extract a.html {url}"));
    assert!(run.stdout.starts_with("# Boat 1\n\n") && run.stdout.ends_with("again.\n"), "{run:?}");
    assert!(run.stdout.contains("[log](https://example.org/boats/log)"));
    assert_eq!((run.exit_code, run.stderr.as_str()), (0, ""));
    assert_eq!(directory.run(&format!("extract a.HTML.gz {url}")).stdout, run.stdout);
    assert_eq!(
        directory.run_with_stdin(&format!("extract - {url}"), build_page(1)).stdout,
        run.stdout
    );
}

#[test]
fn missing_file_is_reported_and_the_batch_continues() {
    let run =
        TestDirectory::new().write("a.html", build_page(1)).run("extract gone.html a.html -f json");
    assert_eq!(run.assert_exit(1, "gone.html: ").page_numbers(), "! 1");
}

#[test]
fn directory_is_read_in_name_order() {
    let directory = TestDirectory::new();
    directory.write("site/b/index.php@p=2", build_page(2)).write("site/a.htm", build_page(1));
    directory
        .write("site/c.jsonl.zst", compress_zstd(build_rows(3..5)))
        .write("site/.git/x.html", build_page(9));
    directory.write("site/logo.svg", "<svg></svg>").write("site/data.json", "{}");
    let run = directory.run("extract site -f json --url https://example.org/docs/");
    assert_eq!(run.assert_exit(0, "0 failed, 2 skipped").page_numbers(), "1 2 3 4");
    assert_eq!(run.rows()[0]["url"], "https://example.org/docs/a.htm");
    assert_eq!(run.rows()[2]["url"], "https://example.org/3");
}

#[test]
fn jsonl_accepts_compression_encodings_and_line_endings() {
    let canonical = build_rows(0..3);
    let utf16 = format!("\u{FEFF}{canonical}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = run_extract(canonical.clone());
    assert_eq!(expected.page_numbers(), "0 1 2");
    for variant in [
        compress_gzip(&canonical),
        [compress_gzip(build_row(0)), compress_gzip(build_rows(1..3)), vec![0; 512]].concat(),
        [compress_zstd(build_row(0)), compress_zstd(build_rows(1..3))].concat(),
        format!("\u{FEFF}{}\u{FEFF}{}", build_row(0), build_rows(1..3)).into(),
        format!("\n\n{}", canonical.replace('\n', "\r\n \r\n")).into(),
        canonical.trim_end().replace("\"html\"", "\"HTML\"").into(),
        utf16,
    ] {
        assert_eq!(run_extract(variant).assert_exit(0, "3 pages").stdout, expected.stdout);
    }
}

#[test]
fn invalid_row_reports_id_url_and_line_number() {
    let invalid_rows: [&[u8]; 5] = [
        br#"{"id": "x", "url": "https://example.org/x", "html": "<p>cut"#,
        br#"{"id": "y", "text": "no page"}"#,
        br#"{"html": 7}"#,
        b"[1, 2]",
        b"{\"html\": \"<p>caf\xE9 au lait\"}",
    ];
    let input =
        [build_row(1).as_bytes(), &invalid_rows.join(&b'\n'), b"\n", build_row(2).as_bytes()]
            .concat();
    let run = TestDirectory::new().write("in.jsonl", input).run("extract in.jsonl -f json");
    assert_eq!(run.page_numbers(), "1 ! ! ! ! ! 2");
    run.assert_exit(1, "in.jsonl:2 (https://example.org/x): invalid row")
        .assert_exit(1, "UTF-8")
        .assert_exit(1, "5 failed");
    let rows = run.rows();
    assert_eq!((&rows[1]["url"], &rows[2]["id"]), (&json!("https://example.org/x"), &json!("y")));
    assert_eq!(rows[3]["id"], "in.jsonl:4");
}

#[test]
fn jsonl_is_detected_after_an_invalid_first_row() {
    assert_eq!(
        run_extract(format!("# an export\n{}", build_rows(0..2)))
            .assert_exit(1, "-:1")
            .page_numbers(),
        "! 0 1"
    );
    run_extract(format!("[{}]", build_row(0))).assert_exit(1, "it is an array");
    assert_eq!(
        run_extract(format!("A stray warning\n{}", build_page(1)))
            .assert_exit(0, "")
            .page_numbers(),
        "1"
    );
}

#[test]
fn lone_surrogate_is_replaced() {
    let run = run_extract(r#"{"html": "<p>before \udcff after"}"#);
    assert!(run.assert_exit(0, "").rows()[0]["text"].as_str().unwrap().ends_with(" after"));
}

#[test]
fn truncated_compressed_jsonl_keeps_preceding_rows() {
    for compress in [compress_gzip, compress_zstd] {
        let last = compress(build_row(2));
        let run = run_extract([&compress(build_rows(0..2)), &last[..last.len() / 2]].concat());
        assert_eq!(run.assert_exit(1, "is truncated").page_numbers(), "0 1 !");
    }
}

#[test]
fn decompressed_size_is_limited() {
    let directory = TestDirectory::new();
    directory.write("big.html.gz", compress_gzip(vec![b'a'; 1 << 20]));
    directory
        .run("extract big.html.gz --max-bytes 5000")
        .assert_exit(1, "size limit of 5000 bytes");
}

#[test]
fn oversized_row_fails_and_the_batch_continues() {
    let long =
        format!(r#"{{"url": "https://example.org/long", "html": "{}"}}"#, "a".repeat(17 << 20));
    let run = TestDirectory::new()
        .run_with_stdin("extract - -f json --max-bytes 5000", long + "\n" + &build_row(1));
    assert_eq!(run.assert_exit(1, "(https://example.org/long): size limit").page_numbers(), "! 1");
}

#[test]
fn control_characters_in_messages_are_escaped() {
    let run = run_extract(r#"{"url": "https://example.org/\u001b[2J"}"#);
    assert!(!run.assert_exit(1, "example.org").stderr.contains('\x1B'));
}

#[test]
fn output_is_flushed_before_the_next_row_is_read() {
    for threads in [1, 3] {
        let directory = TestDirectory::new();
        let mut child =
            directory.build_command(&format!("extract - -f json -j {threads}")).spawn().unwrap();
        let mut output_lines = BufReader::new(child.stdout.take().unwrap()).lines();
        for number in 0..3 {
            child.stdin.as_mut().unwrap().write_all(build_row(number).as_bytes()).unwrap();
            assert!(
                output_lines.next().unwrap().unwrap().starts_with(&format!("{{\"id\":{number},"))
            );
        }
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn ids_keep_their_value() {
    for id in ["123456789012345678901", "1.50", r#"[123456789012345678901,"a"]"#, r#""\udcff""#] {
        let run = run_extract(format!(r#"{{"id": {id}, "html": "<p>text"}}"#));
        assert!(run.assert_exit(0, "").stdout.starts_with(&format!(r#"{{"id":{id},"#)), "{run:?}");
    }
    let directory = TestDirectory::new();
    directory.run_with_stdin("extract - -o out/", r#"{"id": 123456789012345678901, "html": ""}"#);
    assert_eq!(directory.list_files("out"), ["123456789012345678901.md"]);
}

#[test]
fn non_finite_numbers_are_read_as_null() {
    let row = r#"{"a": NaN, "url": NaN, "b": [Infinity, -Infinity], "html": "<p>\"NaN\" is NaN"}"#;
    let row = &run_extract(row).assert_exit(0, "").rows()[0];
    assert_eq!((&row["text"], &row["url"]), (&json!("\"NaN\" is NaN"), &Value::Null));
    run_extract(r#"{"html": NaN}"#).assert_exit(1, "it has no \"html\"");
}

#[test]
fn lone_surrogate_in_a_url_or_key_does_not_fail_the_row() {
    let run =
        run_extract(r#"{"\ud800": 1, "url": "https://example.org/\udcff", "html": "<p>text"}"#);
    assert_eq!(run.assert_exit(0, "").rows()[0]["text"], "text");
}

#[test]
fn control_characters_in_json_output_are_escaped() {
    let id = "a\u{9B}2J\u{7F}\u{A0}é";
    let run =
        run_extract(format!("{0}\n{1}", json!({"id": id, "html": "<p>text"}), json!({"id": id})));
    assert!(!run.stdout.contains(['\u{9B}', '\u{7F}']), "{run:?}");
    assert!(run.rows().iter().map(|row| &row["id"]).eq([id, id]));
}

#[test]
fn json_file_of_rows_in_a_directory_is_read() {
    let directory = TestDirectory::new();
    directory.write("d/a.json", build_rows(0..2)).write("d/b.json.gz", compress_gzip(build_row(2)));
    directory.write("d/package.json", r#"{"scripts": {"html": "build"}}"#);
    let run = directory.run("extract d -f json");
    assert_eq!(run.assert_exit(0, "0 failed, 1 skipped").page_numbers(), "0 1 2");
}

#[test]
fn mhtml_files_are_pages_with_their_own_url() {
    let build_mhtml = |number| {
        format!(
            "From: <Saved by Blink>\r\nSnapshot-Content-Location: https://example.org/{number}\r\n\
             MIME-Version: 1.0\r\nContent-Type: multipart/related; type=\"text/html\"; boundary=B\r\n\r\n\
             --B\r\nContent-Type: text/html\r\nContent-Location: https://example.org/{number}\r\n\r\n\
             {}\r\n--B--\r\n",
            build_page(number)
        )
    };
    let directory = TestDirectory::new();
    directory.write("d/a.mhtml", build_mhtml(1)).write("d/b.MHT", build_mhtml(2));
    directory.run("extract d -o out/").assert_exit(0, "2 pages");
    assert_eq!(directory.list_files("out"), ["a.md", "b.md"]);
    let row = &directory.run("extract d/b.MHT -f json").rows()[0];
    assert_eq!((&row["title"], &row["url"]), (&json!("Boat 2"), &json!("https://example.org/2")));
}

#[test]
fn page_above_a_limit_fails_and_the_batch_continues() {
    for (option, html, message) in [
        ("--max-nodes 500", "<p>a".repeat(1000), "node limit of 500"),
        (
            "--max-parser-steps 5000",
            "<span>".repeat(300) + &"<table></table>".repeat(300),
            "step limit of 5000",
        ),
    ] {
        let input = format!("{}{}\n{}", build_row(0), json!({"html": html}), build_row(2));
        let run =
            TestDirectory::new().run_with_stdin(&format!("extract - -f json {option}"), input);
        assert_eq!(run.assert_exit(1, message).page_numbers(), "0 ! 2");
    }
}

#[test]
fn rows_without_line_feeds_are_explained() {
    run_extract(build_rows(0..2).replace('\n', "\r")).assert_exit(1, "expected a line feed");
}
