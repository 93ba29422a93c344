//! An HTTP response as input.

use pagepith::Error;
use pagepith::http::Response;

use super::*;

fn extract_response(
    status: u16,
    headers: &[(&str, &str)],
    body: &[u8],
) -> Result<Extraction, Error> {
    let builder = Response::builder().status(status);
    let builder =
        headers.iter().fold(builder, |builder, &(name, value)| builder.header(name, value));
    build_extractor(json!({})).extract_response(&builder.body(body).unwrap(), URL)
}

const HEADERS: &[(&str, &str)] = &[
    ("Content-Type", "text/html; charset=koi8-r"),
    ("Content-Language", "ru-ru"),
    ("Link", "</a,b>; rel=preload; title=\"x, <y>; rel=next\", </c>; REL=\"alternate canonical\""),
    ("Link", "</d>; rel=next; anchor=\"#e\", <?page=2>; rel=next"),
    ("X-Robots-Tag", "NoIndex, max-snippet: 50"),
    ("X-Robots-Tag", "otherbot: nofollow, nosnippet"),
    ("X-Robots-Tag", "noai, otherbot: none"),
];

#[test]
fn headers_give_the_charset_and_metadata() {
    let page = extract_response(200, HEADERS, b"<p>\xCD\xC9\xD2").unwrap();
    let metadata = page.metadata();
    assert_eq!((page.text().as_str(), metadata.language.as_deref()), ("мир", Some("ru-RU")));
    assert_eq!(metadata.canonical_url.as_deref(), Some("https://www.example.com/c"));
    assert_eq!(metadata.next_page.as_deref(), Some("https://www.example.com/tides?page=2"));
    assert_eq!(metadata.robots, ["noindex", "max-snippet:50", "noai"]);
}

#[test]
fn page_overrides_the_headers_but_robots_directives_add_up() {
    let html =
        "<html lang=en><link rel=canonical href=/own><meta name=robots content='noarchive, noai'>a";
    let page = extract_response(200, HEADERS, html.as_bytes()).unwrap();
    let metadata = page.metadata();
    assert_eq!(metadata.language.as_deref(), Some("en"));
    assert_eq!(metadata.canonical_url.as_deref(), Some("https://www.example.com/own"));
    assert_eq!(metadata.robots, ["noarchive", "noai", "noindex", "max-snippet:50"]);
}

#[test]
fn other_media_type_is_an_error() {
    for (media_type, body) in [
        ("application/ld+json", "<p>a"),
        ("text/javascript", "a"),
        ("application/rss+xml", "a"),
        ("image/svg+xml", "a"),
        ("text/xml", "<rss><channel>"),
        ("text/html", "{\"error\": 1}"),
    ] {
        let result = extract_response(200, &[("Content-Type", media_type)], body.as_bytes());
        assert!(matches!(result, Err(Error::NotHtml { .. })), "{media_type}");
    }
}

#[test]
fn declared_plain_text_keeps_the_markup_that_it_quotes() {
    let text = "Write <b>bold</b> text.\n\nThen <script>stop</script>.";
    let page = extract_response(200, &[("Content-Type", "text/plain")], text.as_bytes()).unwrap();
    assert_eq!(page.text(), text);
    assert!(!page.html().contains("<script>"));
}
