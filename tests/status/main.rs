//! The content status: whole pages of each status, wording, redirects and HTTP responses.

mod redirect;
#[cfg(feature = "http")]
mod response;
mod wording;

use std::fs;

use pagepith::{ContentStatus, Document, Error, ExtractOptions, Extraction, Extractor};

const URL: Option<&str> = Some("https://example.com/old/page");

fn extract(html: &str) -> Extraction {
    Extractor::new().extract(html, URL).unwrap()
}

fn read_fixture(name: &str) -> String {
    fs::read_to_string(format!("fixtures/status/{name}.html")).unwrap()
}

/// The status, path and HTML of each page in `fixtures/status/STATUS/`.
fn load_fixtures() -> Vec<(ContentStatus, String, String)> {
    let mut fixtures = Vec::new();
    for &status in ContentStatus::ALL {
        for entry in fs::read_dir(format!("fixtures/status/{status}")).unwrap() {
            let path = entry.unwrap().path();
            fixtures.push((status, path.display().to_string(), fs::read_to_string(path).unwrap()));
        }
    }
    fixtures
}

#[track_caller]
fn assert_fixture_statuses(extract: impl Fn(&str) -> Extraction) {
    let failures = load_fixtures().into_iter().filter_map(|(expected, path, html)| {
        let actual = extract(&html).content_status();
        (actual != expected).then(|| format!("{path} is {actual}"))
    });
    assert_eq!(failures.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn each_fixture_has_the_status_of_its_directory() {
    assert_fixture_statuses(extract);
}

#[test]
fn status_survives_storing_the_document() {
    assert_fixture_statuses(|html| {
        let json = serde_json::to_string(&Extractor::new().parse(html, URL).unwrap()).unwrap();
        Extractor::new().select(serde_json::from_str::<Document>(&json).unwrap(), None)
    });
}

#[test]
fn status_is_the_same_for_a_parsed_tree() {
    assert_fixture_statuses(|html| {
        Extractor::new().extract_parsed(&scraper::Html::parse_document(html), URL).unwrap()
    });
}

#[test]
fn status_is_the_same_without_a_model_or_a_boundary() {
    for extractor in [Extractor::new().model(None), Extractor::new().main_content(false)] {
        assert_fixture_statuses(|html| extractor.extract(html, URL).unwrap());
    }
}

#[test]
fn selectors_do_not_remove_a_page_s_status() {
    let html = read_fixture("ok/article-about-404");
    let page = Extractor::new().drop_matching("main").unwrap().extract(&html, URL).unwrap();
    assert_eq!(page.content_status(), ContentStatus::Ok);
}

#[test]
fn content_cases_are_ok() {
    for entry in fs::read_dir("fixtures/cases").unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "html") {
            let page = Extractor::new().extract_bytes(&fs::read(&path).unwrap(), URL, None);
            assert!(page.unwrap().has_content(), "{}", path.display());
        }
    }
}

#[test]
fn page_without_content_keeps_its_text_and_has_no_confidence() {
    let page = extract(&read_fixture("server-error/database"));
    assert_eq!(page.text(), "Error establishing a database connection");
    for (status, path, html) in load_fixtures() {
        let page = extract(&html);
        let has_passage = status == ContentStatus::Paywall && !path.contains("no-passage");
        assert_eq!(page.has_content(), status == ContentStatus::Ok || has_passage, "{path}");
        assert!(page.has_content() || page.confidence() == Some(0.0), "{path}");
    }
    assert!(extract(&read_fixture("paywall/opening-passage")).confidence() > Some(0.5));
}

#[test]
fn only_content_rejects_pages_without_content() {
    let options: ExtractOptions = serde_json::from_str(r#"{"only_content": true}"#).unwrap();
    let extractor = options.build().unwrap();
    let extract = |name| extractor.extract(&read_fixture(name), URL);
    for (name, expected) in [
        ("not-found/server-default", ContentStatus::NotFound),
        ("paywall/no-passage", ContentStatus::Paywall),
    ] {
        assert!(matches!(extract(name), Err(Error::NoContent { status }) if status == expected));
    }
    assert!(extract("ok/listing").is_ok() && extract("paywall/opening-passage").is_ok());
}

#[test]
fn explanation_has_the_status_and_its_evidence() {
    let page = extract(&read_fixture("login-required/form"));
    for explanation in [page.explain(), page.explain_html()] {
        for expected in ["login-required", "heading “Sign in”", "password field"] {
            assert!(explanation.contains(expected), "{expected} is not in {explanation}");
        }
    }
}
