//! The status code of an HTTP response.

use pagepith::ContentStatus::*;
use pagepith::http::Response;

use super::{Document, Extraction, Extractor, URL, read_fixture};

fn extract_response(status: u16, header: (&str, &str), body: &str) -> Extraction {
    let response = Response::builder().status(status).header(header.0, header.1).body(body);
    Extractor::new().extract_response(&response.unwrap(), URL).unwrap()
}

const HTML: (&str, &str) = ("Content-Type", "text/html");

#[test]
fn status_code_decides_whatever_the_text() {
    let body = "<p>The tide comes in twice a day.</p>".repeat(100);
    for (code, expected) in [
        (200, Ok),
        (302, Redirect),
        (304, Empty),
        (400, ServerError),
        (401, LoginRequired),
        (402, Paywall),
        (403, AccessDenied),
        (404, NotFound),
        (410, NotFound),
        (429, AccessDenied),
        (451, AccessDenied),
        (503, ServerError),
    ] {
        let page = extract_response(code, HTML, &body);
        assert_eq!((page.content_status(), page.has_content()), (expected, code == 200), "{code}");
        assert!(page.text().starts_with("The tide"));
        assert_eq!(page.explain().contains(&format!("HTTP status {code}")), code != 200);
    }
}

#[test]
fn page_gives_a_more_precise_reason() {
    for (code, name, expected) in [
        (503, "bot-challenge/browser-check", BotChallenge),
        (403, "login-required/form", LoginRequired),
        (503, "access-denied/firewall", AccessDenied),
        (404, "login-required/form", NotFound),
        (200, "not-found/server-default", NotFound),
    ] {
        let page = extract_response(code, HTML, &read_fixture(name));
        assert_eq!(page.content_status(), expected, "{code} {name}");
    }
}

#[test]
fn location_header_is_the_target_and_is_stored() {
    let page = extract_response(301, ("Location", "../new"), "");
    let json = serde_json::to_string(page.document()).unwrap();
    let stored = Extractor::new().select(serde_json::from_str::<Document>(&json).unwrap(), None);
    for page in [page, stored] {
        let expected = (Redirect, Some("https://example.com/new"));
        assert_eq!((page.content_status(), page.redirect_url()), expected);
    }
    assert_eq!(extract_response(201, ("Location", "/new"), "<p>Saved").redirect_url(), None);
}

#[test]
fn error_in_another_format_has_a_status_and_no_text() {
    let page = extract_response(404, ("Content-Type", "application/json"), r#"{"error": 1}"#);
    assert_eq!((page.content_status(), page.text().as_str()), (NotFound, ""));
}
