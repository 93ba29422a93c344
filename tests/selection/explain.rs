//! Explanations, as text and in a browser.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;
use std::sync::mpsc;
use std::{fs, thread};

use pagepith::{Extraction, Extractor};

const ARTICLE: &str = include_str!("../../fixtures/pages/article/page.html");

#[test]
fn every_block_has_a_line_with_its_decision_and_value() {
    let page = pagepith::extract(ARTICLE).unwrap();
    let (text, selection) = (page.explain(), page.selection());
    let lines: Vec<&str> = text.lines().filter(|line| line.starts_with(['+', '-'])).collect();
    assert_eq!(lines.len(), selection.total);
    assert!(selection.indices.iter().all(|&index| lines[index].starts_with('+')));
    for removal in &selection.removals {
        assert!(lines[removal.block].contains(&format!("{}: {}", removal.method, removal.reason)));
    }
    for (line, value) in lines.iter().zip(&selection.values) {
        assert!(value.is_none_or(|value| line.contains(&format!("{value:+.1}"))), "{line}");
    }
    assert!(text.contains(&page.routing_reasons()[0]), "{text}");
}

#[test]
fn explanation_shows_probabilities_rules_and_failed_passes() {
    let page = pagepith::extract(ARTICLE).unwrap();
    let text = page.explain();
    let lines = text.lines().filter(|line| line.starts_with(['+', '-']));
    let probabilities = &page.selection().probabilities;
    assert!(probabilities.iter().any(Option::is_some));
    for (line, probability) in lines.zip(probabilities) {
        let expected = probability.map(|value| format!("{value:.2}")).unwrap_or_default();
        assert_eq!(line[8..14].trim(), expected, "{line}");
    }

    let html =
        "<title>Tides</title><header><h1>Tides</h1></header><p>The tide comes in twice a day.";
    let page = pagepith::extract(html).unwrap();
    for output in [page.explain(), page.explain_html()] {
        assert!(output.contains("removed by landmarks, restored by title"), "{output}");
    }
    let text = pagepith::extract("<nav>Home</nav>").unwrap().explain();
    assert!(text.contains("landmarks failed open"), "{text}");
}

#[test]
fn html_folds_long_runs_of_removed_blocks() {
    let count_folds = |link_count: usize| {
        let html =
            format!("<nav>{}</nav><p>The tide comes in twice a day.", "<p>Home".repeat(link_count));
        pagepith::extract(&html).unwrap().explain_html().matches("<details>").count()
    };
    assert_eq!([count_folds(3), count_folds(30)], [0, 1]);
}

#[test]
fn plot_shades_each_run() {
    let text =
        "<p>The tide comes in twice a day, about fifty minutes later each day than the day before.";
    let mut config = pagepith::MainContentConfig::default();
    config.run_cost = Some(1.0);
    let page = format!("{text}<nav>x</nav>{text}{}{text}", "<p>x".repeat(9));
    let html =
        Extractor::new().model(None).config(config).extract(&page, None).unwrap().explain_html();
    let runs: Vec<_> =
        html.lines().filter_map(|line| line.strip_prefix("<rect class=\"run\" ")).collect();
    assert_eq!(
        runs,
        [r#"x="0" y="-50" width="3" height="100"/>"#, r#"x="12" y="-50" width="1" height="100"/>"#]
    );
}

#[test]
fn empty_page_is_explained() {
    let page = pagepith::extract("").unwrap();
    assert!(page.explain().contains("kept") && page.explain_html().ends_with("</html>"));
}

/// Markup that would load from `origin`, and a page that holds it as text wherever text can stand.
fn extract_page_with_markup_as_text(origin: &str) -> (String, Extraction) {
    let markup = format!("</title></style>\"><img src={origin}/leak><script>1</script>");
    let text = htmlize::escape_attribute(&markup);
    let page = format!(
        "<title>{text}</title><nav class=\"{text}\">Home\u{202E}</nav><p id=\"\u{1b}[2J\">{text}</p>\
         <img src={origin}/image alt=\"{text}\"><iframe title=Tides src={origin}/frame></iframe>"
    );
    let url = format!("{origin}/\u{1b}[2J{markup}");
    let page = Extractor::new().extract(&page, Some(&url)).unwrap();
    (markup, page)
}

#[test]
fn page_text_cannot_inject_control_characters_or_markup() {
    let (_, page) = extract_page_with_markup_as_text("https://example.com");
    assert!(!page.explain().contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202E}'));
    let html = pagepith::scraper::Html::parse_document(&page.explain_html());
    let active = pagepith::scraper::Selector::parse("script, img, iframe, link, [src]").unwrap();
    assert_eq!(html.select(&active).count(), 0);
}

/// Answers every request with status 204, and sends its path to the receiver.
fn start_server() -> (String, mpsc::Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    let (sender, paths) = mpsc::channel();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let line = BufReader::new(&stream).lines().next().and_then(Result::ok);
            if let Some(path) = line.as_deref().and_then(|line| line.split(' ').nth(1)) {
                let _ = sender.send(path.to_owned());
            }
            let _ = stream.write_all(b"HTTP/1.1 204 No Content\r\n\r\n");
        }
    });
    (origin, paths)
}

#[test]
#[ignore = "needs chromium"]
fn toggles_work_in_a_browser_and_no_request_is_made() {
    let (origin, paths) = start_server();
    let (markup, page) = extract_page_with_markup_as_text(&origin);
    // The frame's own image shows that a request would be seen.
    let harness = format!(
        r#"<!doctype html><img src="{origin}/control"><iframe srcdoc="{}"></iframe><output></output><script>
        onload = () => {{
          const page = frames[0].document;
          const shown = () => [...page.querySelectorAll("main > div")].filter(row => row.offsetHeight).length;
          const toggle = name => (page.querySelector("label." + name).click(), shown());
          const rows = [shown(), toggle("landmarks"), toggle("landmarks")];
          const text = page.querySelector("main .kept p").textContent;
          document.querySelector("output").textContent = JSON.stringify([rows, text]);
        }};</script>"#,
        htmlize::escape_attribute(page.explain_html()),
    );
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("harness.html"), harness).unwrap();
    let browser = Command::new("chromium")
        .args(["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"])
        .args(["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"])
        .args(["--user-data-dir=profile", "--dump-dom", "harness.html"])
        .current_dir(directory.path())
        .output()
        .expect("chromium is not installed");

    let dom = String::from_utf8(browser.stdout).unwrap();
    let output = dom.split_once("<output>").and_then(|(_, rest)| rest.split_once("</output>"));
    let output = output.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&browser.stderr)));
    let (rows, text): ([usize; 3], String) =
        serde_json::from_str(&htmlize::unescape(output.0)).unwrap();
    assert_eq!((rows, text), ([4, 3, 4], markup));
    assert_eq!(paths.try_iter().collect::<Vec<_>>(), ["/control"]);
}
