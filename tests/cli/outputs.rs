//! Output formats, ordering and destinations.

use super::*;

#[test]
fn json_row_has_the_documented_fields() {
    let row = &run_extract(build_row(1)).rows()[0];
    let fields = "id url title author date page_type confidence model_version text markdown comments selection";
    assert!(fields.split(' ').all(|field| row.get(field).is_some()), "{row}");
    assert_eq!((&row["id"], &row["comments"]), (&json!(1), &json!("")));
    assert_eq!(row["selection"]["methods"][0], "landmarks");
    assert!(
        row["selection"].get("removals").or(row.get("outlinks")).or(row.get("error")).is_none()
    );
}

#[test]
fn removals_and_outlinks_are_opt_in() {
    let row = &TestDirectory::new()
        .run_with_stdin("extract - -f json --removals --outlinks", build_row(1))
        .rows()[0];
    let removal = &row["selection"]["removals"][0];
    assert_eq!((&removal["block"], &removal["text"]), (&json!(0), &json!("Home")));
    assert_eq!(row["outlinks"][1]["url"], "https://example.org/log");
    TestDirectory::new().run("extract - -f text --removals").assert_exit(1, "--format json");
}

#[test]
fn output_order_is_independent_of_thread_count() {
    let long = json!({"html": build_page(0) + &"<p>A long page takes its time.".repeat(3000)});
    let input = format!("{long}\n{}broken\n{}", build_rows(1..100), build_rows(100..300));
    let run = |threads| {
        TestDirectory::new().run_with_stdin(&format!("extract - -f json -j {threads}"), &*input)
    };
    let single_threaded = run(1);
    let numbers: Vec<_> = (0..300).map(|number| number.to_string()).collect();
    assert_eq!(single_threaded.page_numbers().replace("! ", ""), numbers.join(" "));
    assert!(run(2).stdout == single_threaded.stdout && run(9).stdout == single_threaded.stdout);
}

#[test]
fn output_extension_selects_format_and_compression() {
    let directory = TestDirectory::new();
    for name in ["out.jsonl", "out.jsonl.gz", "out.jsonl.zst"] {
        assert_eq!(
            directory
                .run_with_stdin(&format!("extract - -o {name}"), build_rows(0..2))
                .assert_exit(0, "")
                .stdout,
            ""
        );
    }
    let expected = run_extract(build_rows(0..2)).stdout;
    for name in ["out.jsonl", "out.jsonl.gz", "out.jsonl.zst"] {
        assert_eq!(directory.read_decompressed(name), expected);
    }
}

#[test]
fn output_file_names_are_unique_and_sanitized() {
    let long = "é".repeat(400);
    let ids = ["a", "A", "a-2", "a", "../../up", "/abs", "..", "nul", "c:\\x", &long];
    let input = ids
        .iter()
        .enumerate()
        .map(|(n, id)| format!("{}\n", json!({"id": id, "html": build_page(n)})));
    let (directory, input) = (TestDirectory::new(), input.collect::<String>());
    for _ in 0..2 {
        directory.run_with_stdin("extract - -o deep/out/", &*input).assert_exit(0, "10 pages");
    }
    let expected = "A-2 a-2-2 a-3 a abs c_x page page_nul up".split(' ').chain([&long[..160]]);
    assert_eq!(
        directory.list_files("deep/out"),
        expected.map(|stem| format!("{stem}.md")).collect::<Vec<_>>()
    );
    assert_eq!(
        (directory.list_files(""), directory.list_files("deep")),
        (vec!["deep".into()], vec!["out".into()])
    );
    assert!(directory.read("deep/out/a-3.md").starts_with("# Boat 3"));
}

#[test]
fn broken_pipe_exits_silently() {
    let directory = TestDirectory::new();
    let mut child = directory
        .write("in.jsonl", build_rows(0..1000))
        .build_command("extract in.jsonl")
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn broken_pipe_does_not_hide_a_failure() {
    let directory = TestDirectory::new();
    directory.write("in.jsonl", build_rows(0..1000));
    for arguments in [
        "extract missing.html in.jsonl",
        "extract in.jsonl missing.html",
        "chrome in.jsonl/x a.html",
    ] {
        directory.write("a.html", build_page(1));
        let mut child = directory.build_command(arguments).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1), "{arguments}: {stderr}");
        assert!(stderr.contains("os error") && !stderr.contains("pipe"), "{arguments}: {stderr}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn full_disk_is_an_error() {
    let directory = TestDirectory::new();
    directory
        .write("a.html", build_page(1))
        .run("extract a.html -o /dev/full")
        .assert_exit(1, "No space left");
    let full = fs::File::create("/dev/full").unwrap();
    let output = directory.build_command("extract a.html").stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn json_row_logs_rules_restorations_and_hidden_text() {
    let page = "<title>Tides</title><header><h1>Tides</h1></header><nav>Home</nav>
        <p>The tide comes in twice a day, about fifty minutes later each day.<p hidden>Saved!";
    let run = |options: &str| {
        let command = format!("extract - -f json --no-model {options}");
        TestDirectory::new().run_with_stdin(command.trim_end(), page).rows().remove(0)
    };
    let (plain, detailed) = (run(""), run("--removals"));
    assert_eq!((&plain["encoding"], &plain["content_source"]), (&json!("UTF-8"), &json!("markup")));
    assert_eq!(plain["selection"]["restorations"], json!([{"block": 0, "rule": "title"}]));
    assert!(plain.get("hidden_text").is_none());
    assert_eq!(detailed["selection"]["restorations"][0]["text"], "Tides");
    assert_eq!(detailed["selection"]["removals"][0]["rule"], "landmarks");
    assert_eq!(
        detailed["hidden_text"],
        json!([{"text": "Saved!", "reason": "hidden", "block": 3}])
    );
}

#[test]
fn json_row_names_framework_state_as_the_source() {
    let body = format!("<p>{}</p>", "The tide comes in twice a day along this coast. ".repeat(9));
    let state = json!({"props": {"pageProps": {"post": {"title": "Tides", "body": body}}}});
    let page = format!(
        "<title>Tides</title><div id=__next></div>
         <script id=__NEXT_DATA__ type=application/json>{state}</script>"
    );
    let row = &TestDirectory::new().run_with_stdin("extract - -f json", page).rows()[0];
    assert_eq!(row["content_source"], "framework-state");
}
