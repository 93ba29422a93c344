//! `--options`, and the flags for services.

use super::*;

#[test]
fn options_file_has_site_overrides_and_flags_are_merged_into_it() {
    let directory = TestDirectory::new();
    let options =
        json!({"model": false, "drop": "h1", "sites": {"example.org": {"protect": "nav"}}});
    directory.write("options.json", options.to_string());
    let rows = build_row(1) + &build_row(2).replace("example.org", "example.net");
    let command = "extract - -f json --options options.json --no-links";
    let rows = directory.run_with_stdin(command, rows).rows();
    let markdown = |index: usize| rows[index]["markdown"].as_str().unwrap();
    assert!(markdown(0).starts_with("Home\n\nBoat 1 was") && markdown(1).starts_with("Boat 2 was"));
    assert!(rows[0]["model_version"].is_null() && !markdown(0).contains("]("));

    let run = |options| directory.run_with_stdin(&format!("extract - {options}"), build_page(1));
    assert!(run("--protect nav").stdout.contains("Home"));
    run(r#"--options {"leen":1}"#).assert_exit(1, "--options: leen: unknown key");
    run("--options missing.json").assert_exit(1, "cannot read missing.json");
    run("--options options.json -o options.json").assert_exit(1, "options.json");
    assert_eq!(directory.read("options.json"), options.to_string());
}

#[test]
fn language_keeps_only_those_pages_and_counts_the_rest() {
    let german =
        "<p>Die Flut kommt zweimal am Tag, und die Fischer richten sich nach dem Kalender.";
    let rows = format!("{}{}\n", build_rows(0..2), json!({"id": "de", "html": german}));
    let output = TestDirectory::new().run_with_stdin("extract - -f json --language de,fr", rows);
    let [row] = &output.rows()[..] else { panic!("{}", output.stdout) };
    assert_eq!((&row["id"], &row["detected_language"]), (&json!("de"), &json!("de")));
    output.assert_exit(0, "2 in other languages");
}

#[test]
fn row_is_the_record_with_the_requested_fields() {
    let directory = TestDirectory::new();
    let command = "extract - -f json --fingerprint --detect-language";
    let row = directory.run_with_stdin(command, build_row(1)).rows().remove(0);
    let options = json!({"fingerprint": true, "detect_language": true});
    let extractor = serde_json::from_value::<pagepith::ExtractOptions>(options).unwrap().build();
    let page = extractor.unwrap().extract(&build_page(1), Some("https://example.org/1")).unwrap();
    assert_eq!(serde_json::from_value::<pagepith::PageRecord>(row).unwrap(), page.to_record());
    let run = directory.run("extract - -f md --fingerprint");
    run.assert_exit(1, "--fingerprint requires --format json");
}

#[test]
fn invalid_url_of_a_row_gives_a_warning() {
    let output = run_extract(build_row(1).replace("https://", ""));
    assert_eq!(output.rows()[0]["warnings"].as_array().unwrap().len(), 1);
    output.assert_exit(0, "`url` is invalid");
}

#[test]
fn response_headers_are_read_from_curl_output_and_from_an_archive() {
    let head = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nX-Robots-Tag: noindex, noai\r\n\r\n";
    let response = format!("{head}{}", build_page(1));
    let record = format!(
        "WARC/1.1\r\nWARC-Type: response\r\nContent-Length: {}\r\n\r\n{response}\r\n\r\n",
        response.len()
    );
    for input in [format!("HTTP/2 301\r\nlocation: /1\r\n\r\n{response}"), record] {
        let row = &run_extract(input).rows()[0];
        assert_eq!(
            (&row["title"], &row["robots"]),
            (&json!("Boat 1"), &json!(["noindex", "noai"]))
        );
    }
}

#[test]
fn password_is_in_no_row_message_or_file_name() {
    let url = "https://ann:secret@example.org/boat";
    let rows = format!("{}\n{}\n", json!({"url": url, "html": build_page(1)}), json!({"url": url}));
    let output = run_extract(&*rows);
    assert!(output.rows().iter().all(|row| row["url"] == "https://example.org/boat"));
    assert!(!output.stdout.contains("secret") && !output.stderr.contains("secret"));
    let directory = TestDirectory::new();
    directory.run_with_stdin("extract - -o out/", rows);
    assert_eq!(directory.list_files("out"), ["example.org_boat.md"]);
}
