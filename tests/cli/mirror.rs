//! `--mirror`.

use super::*;

fn build_url_rows(urls: &[&str]) -> String {
    urls.iter().map(|url| format!("{}\n", json!({"url": url, "html": "<p>text"}))).collect()
}

#[test]
fn input_tree_is_reproduced() {
    let directory = TestDirectory::new();
    directory.write("site/index.html", build_page(0)).write("site/a b/c.htm", build_page(1));
    directory.write("site/a b/c.html.gz", compress_gzip(build_page(2)));
    for _ in 0..2 {
        directory.run("extract site --mirror -o out/").assert_exit(0, "3 pages");
        assert_eq!(directory.list_tree("out"), ["a b/c-2.md", "a b/c.md", "index.md"]);
    }
    assert!(directory.read("out/a b/c.md").starts_with("# Boat 1"));
}

#[test]
fn several_arguments_are_relative_to_their_common_directory() {
    let directory = TestDirectory::new();
    directory.write("s/a/x/index.html", build_page(0)).write("s/b/index.html", build_page(1));
    directory.run("extract s/a s/a/../b/index.html --mirror -o out/").assert_exit(0, "");
    assert_eq!(directory.list_tree("out"), ["a/x/index.md", "b/index.md"]);
}

#[test]
fn rows_get_the_sanitized_path_of_their_url() {
    let directory = TestDirectory::new();
    let rows = build_url_rows(&[
        "https://example.org/",
        "https://example.org/caf%C3%A9/tides.html?day=2",
        "https://example.org/..%2F..%2Fup/%2e%2e%2fx",
        "https://example.org/index.md/page",
        "not a URL",
    ]);
    directory.run_with_stdin("extract - --mirror -o out/", rows).assert_exit(0, "5 pages");
    let expected = [
        "example.org/café/tides_day_2.md",
        "example.org/index.md",
        "example.org/index.md-2/page.md",
        "example.org/up/x.md",
        "not_a_URL.md",
    ];
    assert_eq!(directory.list_tree("out"), expected);
}

#[test]
fn deep_url_stays_within_the_path_limit() {
    let directory = TestDirectory::new();
    let rows = build_url_rows(&[&format!("https://example.org/{}", "segment/".repeat(2000))]);
    directory.run_with_stdin("extract - --mirror -o out/", rows).assert_exit(0, "");
    assert!(directory.list_tree("out")[0].len() < 1000);
}

#[cfg(unix)]
#[test]
fn linked_subdirectory_is_not_followed() {
    let directory = TestDirectory::new();
    directory.write("site/a/b.html", build_page(0)).write("out/.keep", "").write("other/.keep", "");
    std::os::unix::fs::symlink("../other", directory.path("out/a")).unwrap();
    directory.run("extract site --mirror -o out").assert_exit(0, "");
    assert_eq!(directory.list_tree("out"), ["a-2/b.md"]);
}

#[test]
fn output_file_is_rejected() {
    TestDirectory::new()
        .run("extract - --mirror -o a.md")
        .assert_exit(1, "requires an output directory");
}
