//! Metadata extraction: title, author, dates and the other fields.

mod author;
mod date;
mod json_ld;
mod language;
mod lists;
mod next_page;
mod title;

use pagepith::{Document, Extractor, Metadata};
use proptest::prelude::*;

const URL: &str = "https://www.harbourpost.example/stories/ferry";
const PARAGRAPH: &str = "<p>The island ferry went back into service on Monday after eleven weeks in dry \
    dock, ending a long detour for commuters, who had to drive around the whole of the bay.</p>";

fn parse_with_url(url: &str, html: &str) -> Document {
    Extractor::new().parse(html, Some(url)).expect("test HTML must parse")
}

fn extract_metadata(html: &str) -> Metadata {
    parse_with_url(URL, html).metadata().clone()
}

/// Extracts an article with `head` in its head, `byline` below its headline and `after` following it.
fn extract_article(head: &str, byline: &str, after: &str) -> Metadata {
    let text = PARAGRAPH.repeat(5);
    extract_metadata(&format!(
        "{head}<body><main><article><h1>Ferry returns</h1>{byline}{text}</article>{after}</main>"
    ))
}

fn wrap_json_ld(json: &str) -> String {
    format!(r#"<script type="application/ld+json">{json}</script>"#)
}

fn extract_title(html: &str) -> String {
    extract_metadata(html).title.unwrap_or_default()
}

#[test]
fn declared_values_are_normalized_to_plain_text() {
    let head = wrap_json_ld(r#"{"@type":"Article","headline":"Tom &amp; <b>Jo</b>\u0007 sail"}"#)
        + r#"<meta name="Description" content=" It&amp;#39;s about Vec&lt;T&gt;
        again ">"#;
    let metadata = extract_metadata(&head);
    assert_eq!(metadata.title.as_deref(), Some("Tom & Jo sail"));
    assert_eq!(metadata.description.as_deref(), Some("It's about Vec<T> again"));
}

#[test]
fn comments_teasers_and_scripts_are_ignored() {
    let credit = "<p>Posted by <span class='author'>Per Holm</span> on \
        <time itemprop='datePublished' datetime='2024-04-02'>2 April 2024</time></p>";
    for other in [
        format!("<section id='comments'>{credit}</section>"),
        format!("<div class='related-posts'>{credit}</div>"),
        format!("<div><h3><a href='/b'>New bridge opens to cyclists</a></h3>{credit}</div>"),
        "<script>var page = {author: 'Per Holm', date: '2024-04-02'};</script>".into(),
        wrap_json_ld(
            r#"{"@type":"Article","comment":{"author":"Per Holm","dateCreated":"2024-04-02"}}"#,
        ),
    ] {
        let short_article = extract_metadata(&format!("<h1>Ferry returns</h1>{PARAGRAPH}{other}"));
        for metadata in [extract_article("", "", &other), short_article] {
            assert_eq!((metadata.author, metadata.date), (None, None), "{other}");
        }
    }
    let metadata = extract_article("", "", credit);
    assert_eq!(
        (metadata.author.as_deref(), metadata.date.as_deref()),
        (Some("Per Holm"), Some("2024-04-02"))
    );
}

#[test]
fn declared_fields_are_normalized() {
    let metadata = extract_metadata(
        r#"<html lang="pt_br"><meta property="og:site_name" content="Harbour Post">
        <link rel="Canonical" href="/ferry"><meta property="og:image" content="../a.jpg">
        <meta name="keywords" content="ferries, Bay,bay, ">
        <meta name="ROBOTS" content="NoIndex nofollow, max-snippet: 50">
        <meta name="robots" content="noindex, unavailable_after: 25 Jun 2030">"#,
    );
    assert_eq!(metadata.language.as_deref(), Some("pt-BR"));
    assert_eq!(metadata.site_name.as_deref(), Some("Harbour Post"));
    assert_eq!(metadata.canonical_url.as_deref(), Some("https://www.harbourpost.example/ferry"));
    assert_eq!(metadata.image.as_deref(), Some("https://www.harbourpost.example/a.jpg"));
    assert_eq!(metadata.tags, ["ferries", "Bay"]);
    assert_eq!(
        metadata.robots,
        ["noindex", "nofollow", "max-snippet:50", "unavailable_after:25 jun 2030"]
    );
}

#[test]
fn script_urls_are_rejected() {
    let metadata = extract_metadata(
        r#"<link rel="canonical" href="javascript:go()"><link rel="next" href="javascript:go(2)">
        <meta property="og:image" content="data:text/html,x">"#,
    );
    assert_eq!((metadata.canonical_url, metadata.next_page, metadata.image), (None, None, None));
}

#[test]
fn empty_page_has_default_metadata() {
    assert_eq!(extract_metadata("<title> </title>"), Metadata::default());
}

/// Generates random concatenations of byline, date and title fragments.
fn generate_fragments() -> impl Strategy<Value = String> {
    let fragments: Vec<_> =
        "By;by;von;Author;the;and;Ada;Voß;É;d';PhD;Updated;May;März;年;月;日;潮;作者;：;记者;文;林晓;기자;김하늘;（;）;。;二〇;十;令和;١٨;آذار;द्वारा;更新;_;3;18;2024;\
        20240318;.;,;:;/;-;|;–;»;«;::;';(; ; ; ; ;\u{A0};\u{AD};<b>;</b>;<br>;<a href=/u/1/2>;</a>"
            .split(';')
            .collect();
    prop::collection::vec(prop::sample::select(fragments), 0..12)
        .prop_map(|fragments| fragments.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn arbitrary_bylines_yield_normalized_values(title in generate_fragments(), line in generate_fragments(), marked in generate_fragments()) {
        let metadata = extract_metadata(&format!(
            "<title>{title}</title><meta name=author content=\"{title}\"><h1>{marked}</h1>\
             <p>{line}</p><p><span class='author date'>{marked}</span></p>"
        ));
        for value in [metadata.title, metadata.author, metadata.site_name].into_iter().flatten() {
            prop_assert!(!value.is_empty() && value.trim() == value && !value.contains('\n'), "{value:?}");
        }
        prop_assert!(metadata.date.is_none_or(|date| date.len() == 10));
    }
}
