//! URLs, charset labels, and text that is not HTML.

use pagepith::{ContentSource, Error};

use super::*;

#[test]
fn credentials_are_stripped_from_the_page_url_and_the_base() {
    let extractor = build_extractor(json!({"outlinks": true, "main_content": false}));
    let html = "<link rel=canonical href=/c><p><a href=/a>a</a> <a href=b>b</a><img src=i.png>";
    for (base, url) in [
        ("", "https://ann:secret@example.com/"),
        ("<base href=https://ann:secret@example.com/>", "https://example.com/"),
    ] {
        let page = extractor.extract(&format!("{base}{html}"), Some(url)).unwrap();
        let output = json!([page, page.document(), page.explain()]).to_string();
        assert!(output.contains("https://example.com/b") && !output.contains("secret"), "{output}");
    }
}

#[test]
fn invalid_url_gives_a_warning() {
    for (url, expected_count) in
        [("example.com/a", 1), ("localhost:80/a", 1), ("http://a b/", 1), ("", 0), ("file:///a", 0)]
    {
        let record = Extractor::new().extract("<p>a", Some(url)).unwrap().to_record();
        assert_eq!((record.text.as_str(), record.warnings.len()), ("a", expected_count), "{url}");
    }
}

#[test]
fn charset_is_a_label_or_a_content_type() {
    let extract = |charset| {
        Extractor::new()
            .extract_bytes(b"<meta charset=koi8-r><p>\xB3\xA4", None, Some(charset))
            .unwrap()
    };
    for charset in ["euc-jp", "euc_jp", "text/html; Charset=\"EUC-JP\"; a=b", "charset=euc-jp"] {
        assert_eq!(
            (extract(charset).text().as_str(), extract(charset).warnings()),
            ("海", &[][..])
        );
    }
    assert_eq!(
        (extract("text/html").encoding(), extract("text/html").warnings()),
        (Some("KOI8-R"), &[][..])
    );
    assert!(extract("klingon").warnings()[0].contains("\"klingon\""));
}

#[test]
fn data_formats_are_not_html() {
    for (text, expected) in [
        ("\u{FEFF} {\"html\": \"<p>a</p>\"}", "JSON"),
        ("[1, 2]", "JSON"),
        ("{\"a\": 1}\n{\"a\": 2}", "JSON"),
        ("{\"items\": [{\"text\": \"cut o", "JSON"),
        ("!function(){document.write('<p>a</p>')}()", "JavaScript"),
        ("// Tides\nconst tide = require('tide');", "JavaScript"),
        ("/*! v1 */\nbody { margin: 0 }", "CSS"),
        ("window.dataLayer = [];", "JavaScript"),
        ("callback({\"a\": 1})", "JavaScript"),
        ("import tide from './tide.js';", "JavaScript"),
        ("<?xml version='1.0'?>\n<!-- a > b --><rss version='2.0'><channel>", "RSS"),
        ("<feed xmlns='http://www.w3.org/2005/Atom'>", "Atom"),
        ("<?xml version='1.0'?><urlset>", "sitemap"),
    ] {
        let result = pagepith::extract(text).map(|page| page.text());
        assert!(
            matches!(result, Err(Error::NotHtml { found }) if found.contains(expected)),
            "{text}: {result:?}"
        );
    }
}

#[test]
fn plain_text_keeps_its_paragraphs_and_brackets() {
    for text in [
        "Tides\n\nIf a<b and c>d, write to <ann@example.org> about Vec<String> &amp; more.\n\nAnn\nWhitby",
        "[1] The tide comes in twice a day.",
        "let the tide (and the wind) decide",
        "<3 from the harbour",
    ] {
        let page = pagepith::extract(&text.replace('\n', "\r\n")).unwrap();
        assert_eq!((page.text().as_str(), page.content_source()), (text, ContentSource::PlainText));
    }
}

#[test]
fn fragment_that_starts_with_text_is_html() {
    for (html, expected) in [
        ("High <b>tide</b>", "High tide"),
        ("Ebb &amp; flow", "Ebb & flow"),
        ("Ebb <a href=x>tide", "Ebb tide"),
        ("{{ title }} <my-tide>high</my-tide>", "{{ title }} high"),
    ] {
        assert_eq!(pagepith::extract(html).unwrap().text(), expected);
    }
}
