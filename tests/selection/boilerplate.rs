//! The class names that mark boilerplate under the default model, and where they mark content.

use std::ops::Range;

use pagepith::{Extraction, Extractor, Method, PageType};

/// One paragraph for each number, which it contains as "day {number} ".
fn build_paragraphs(numbers: Range<usize>) -> String {
    let build_paragraph = |number| {
        format!(
            "<p>On day {number} the ferry left the harbour with the morning tide, and the crew \
             logged the depth of the channel at buoy {number}.</p>"
        )
    };
    numbers.map(build_paragraph).collect()
}

fn extract_as(page_type: PageType, body: &str) -> Extraction {
    Extractor::new()
        .page_type(page_type)
        .extract(&format!("<title>Tides</title>{body}"), None)
        .unwrap()
}

/// The rules that removed something from a page.
fn list_rules(page: &Extraction) -> Vec<Method> {
    let mut rules: Vec<_> = page.selection().removals.iter().map(|removal| removal.rule).collect();
    rules.dedup();
    rules
}

#[track_caller]
fn assert_paragraphs_kept(page: &Extraction, numbers: Range<usize>) {
    for number in numbers {
        assert!(page.text().contains(&format!("day {number} ")), "{}", page.explain());
    }
}

/// Six paragraphs, of which the fourth is in an element with these attributes.
fn build_page_with_box(attributes: &str) -> String {
    let [before, inner, after] = [0..3, 3..4, 4..6].map(build_paragraphs);
    format!("<h1>Tides</h1>{before}<div {attributes}>{inner}</div>{after}")
}

#[test]
fn popups_disclaimers_and_signatures_are_removed_unless_skipped() {
    for (page_type, attributes, rule) in [
        (PageType::Service, "class=offer-popup", Method::Popup),
        (PageType::Service, "class='modal fade'", Method::Popup),
        (PageType::Article, "role=dialog", Method::Popup),
        (PageType::Article, "class=legalDisclaimer", Method::Disclaimer),
        (PageType::Service, "class=fine-print", Method::Disclaimer),
        (PageType::Forum, "class=post-signature", Method::Signature),
    ] {
        let html = build_page_with_box(attributes);
        let page = extract_as(page_type, &html);
        assert_eq!(list_rules(&page), [rule], "{attributes}");
        assert_eq!(page.selection().methods, [Method::Boilerplate]);
        for skipped in [rule, Method::Boilerplate] {
            let extractor = Extractor::new().page_type(page_type).main_content(false).skip(skipped);
            assert_paragraphs_kept(&extractor.extract(&html, None).unwrap(), 0..6);
        }
    }
}

#[test]
fn similar_names_in_other_contexts_are_content() {
    for (page_type, attributes) in [
        (PageType::Product, "role=dialog"),
        (PageType::Article, "class=popup-gallery"),
        (PageType::Article, "class=modal-verbs"),
        (PageType::Documentation, "id=disclaimer"),
        (PageType::Documentation, "class=member-signature"),
    ] {
        assert_paragraphs_kept(&extract_as(page_type, &build_page_with_box(attributes)), 0..6);
    }
}

#[test]
fn disclaimer_or_popup_with_the_main_content_is_kept() {
    let [short, long] = [0..1, 1..7].map(build_paragraphs);
    let terms = format!("<h1>Tides</h1>{short}<div class=disclaimer>{long}</div>");
    assert_paragraphs_kept(&extract_as(PageType::Article, &terms), 1..7);
    let story = format!("{long}<div role=dialog><h1>Tides</h1>{short}</div>");
    assert_paragraphs_kept(&extract_as(PageType::Article, &story), 0..1);
}

#[test]
fn repeated_subject_lines_are_removed_from_replies() {
    let extract_thread = |subject: &str| {
        let [first, second] = [0..2, 2..4].map(build_paragraphs);
        extract_as(PageType::Forum, &format!("<h1>Tides</h1>{first}<h3>{subject}</h3>{second}"))
    };
    assert_eq!(list_rules(&extract_thread("Re: Tides")), [Method::RepeatedSubject]);
    assert_eq!(list_rules(&extract_thread("AW: Tides")), [Method::RepeatedSubject]);
    assert!(extract_thread("Re: Currents").text().contains("Re: Currents"));
}

#[test]
fn named_navigation_is_removed_from_documentation() {
    let links = "<a href=/a>Ebb and flow</a> <a href=/b>Spring tides</a>";
    let html =
        format!("<h1>Tides</h1><div class=doc-navbar>{links}</div>{}", build_paragraphs(0..4));
    assert_eq!(
        list_rules(&extract_as(PageType::Documentation, &html)),
        [Method::DocumentationNavigation]
    );
}

#[test]
fn documentation_section_about_comments_is_kept() {
    let build_section =
        |id: &str, heading: &str, text| format!("<section id={id}><h2>{heading}</h2>{text}");
    let [first, second] = [0..4, 4..5].map(build_paragraphs);
    let comments = build_section("comments", "2.1. Comments", second);
    let documentation = format!("{}{comments}", build_section("tides", "Tides", first.clone()));
    assert_paragraphs_kept(&extract_as(PageType::Documentation, &documentation), 0..5);
    let blog = format!("<h1>Tides</h1>{first}{comments}");
    assert_eq!(list_rules(&extract_as(PageType::Article, &blog)), [Method::Comments]);
}

#[test]
fn doc_comments_are_kept_and_reader_comments_separated() {
    let extract_reference = |byline: &str| {
        let [intro, first, second] = [0..3, 3..4, 4..5].map(build_paragraphs);
        let build_entry =
            |name, text| format!("<h2>{name}</h2><div class=comment>{byline}{text}</div>");
        let entries = build_entry("ebb()", first) + &build_entry("flow()", second);
        extract_as(PageType::Documentation, &format!("<h1>Tides</h1>{intro}{entries}"))
    };
    assert_paragraphs_kept(&extract_reference(""), 0..5);
    assert!(extract_reference("<div class=author>Al</div>").comments().contains("day 4 "));
}

#[test]
fn footnotes_in_an_aside_are_kept() {
    let [body, note] = [0..4, 4..5].map(build_paragraphs);
    let html = format!("<h1>Tides</h1>{body}<aside class=footnote-list>{note}</aside>");
    assert_paragraphs_kept(&extract_as(PageType::Documentation, &html), 0..5);
}

#[test]
fn list_that_extends_an_earlier_one_is_not_a_duplicate() {
    let build_items =
        |numbers| build_paragraphs(numbers).replace("<p>", "<li>").replace("</p>", "");
    let (small, large) = (build_items(0..3), build_items(0..4));
    let html = format!("<h1>Tides</h1><ul class=small>{small}</ul><ul class=large>{large}</ul>");
    assert_eq!(extract_as(PageType::Service, &html).text().matches("day 1 ").count(), 2);
}
