//! What the author wrote beside the running text is kept, and removal leaves no orphans.

use pagepith::{Extraction, Extractor, Method, PageType};

const OPENING: &str = "<p>The ferry leaves the harbour with the morning tide, and the crew logs the \
    depth of the channel at every buoy on the way out to the islands.</p><p>In winter the crossing \
    takes twice as long, because the boat has to keep to the lee of the sandbanks.</p>";
const CLOSING: &str = "<p>Passengers who miss the last sailing can stay at the inn by the slipway, \
    which keeps two rooms free for them until ten in the evening.</p>";

/// Extracts an article with `middle` between its paragraphs.
fn extract_article(middle: &str) -> Extraction {
    extract_page(&format!(
        "<main><article><h1>The ferry</h1>{OPENING}{middle}{CLOSING}</article></main>"
    ))
}

fn extract_page(body: &str) -> Extraction {
    let extractor = Extractor::new().page_type(PageType::Article);
    extractor
        .extract(&format!("<title>The ferry</title>{body}"), Some("https://example.com/ferry"))
        .unwrap()
}

#[track_caller]
fn assert_count(page: &Extraction, text: &str, expected: usize) {
    assert_eq!(page.text().matches(text).count(), expected, "{}", page.explain());
}

#[test]
fn asides_within_the_content_are_kept() {
    for aside in [
        "<aside class=callout><p>Never board in fog.</aside>",
        "<div class='admonition danger'><p>Never board in fog.</div>",
        "<aside role=note>Never board in fog.</aside>",
        "<aside><h3>Before you go</h3><p>Never board in fog. The radar cannot see the small boats.</aside>",
        "<aside class=recipe-ingredients><ul><li>Never board in fog.<li>2 eggs</ul></aside>",
    ] {
        assert_count(&extract_article(aside), "Never board in fog.", 1);
    }
}

#[test]
fn asides_of_links_are_removed() {
    let links =
        "<li><a href=/a>Bridge plan is shelved again</a><li><a href=/b>New lifeboat arrives</a>";
    assert_count(
        &extract_article(&format!("<aside><h3>More</h3><ul>{links}</ul></aside>")),
        "lifeboat",
        0,
    );
}

#[test]
fn pull_quote_is_removed() {
    let excerpt = "the crew logs the depth of the channel";
    assert_count(&extract_article(&format!("<aside>“{excerpt}”</aside>")), excerpt, 1);
}

#[test]
fn caption_with_a_label_is_not_a_credit() {
    let page = extract_article(
        "<figure><img src=/a.jpg><figcaption>Above: the new ramp</figcaption></figure>",
    );
    assert_count(&page, "the new ramp", 1);
}

#[test]
fn caption_is_kept_with_its_image() {
    let page = extract_article(
        "<figure><img src=/deck.jpg><p><a href=/deck-large.jpg>Download</a>\
         <figcaption>The car deck on a quiet day.</figcaption></figure>",
    );
    assert_count(&page, "The car deck", 1);
    assert!(page.markdown().contains("/deck.jpg"), "{}", page.explain());
}

#[test]
fn repeated_instruction_is_kept_and_screen_variant_removed() {
    let step = "Turn off the engine and apply the handbrake before you leave the car.";
    for middle in [
        format!(
            "<ol><li>Drive on slowly.<li>{step}</ol><p>The same holds on the way back.<p>{step}"
        ),
        format!(
            "<h2>Cars</h2><div class=cars><p>{step}</div><h2>Vans</h2><div class=vans><p>{step}</div>"
        ),
    ] {
        assert_count(&extract_article(&middle), step, 2);
    }
    assert_count(
        &extract_article(&format!(
            "<div class=wide><p>{step}</div><div class=slim><p>{step}</div>"
        )),
        step,
        1,
    );
}

#[test]
fn content_that_is_named_for_comments_is_kept() {
    let section = "<div id=log-comments><h2>Comments in the log</h2><p>The mate adds a remark to every \
        entry, and signs it at the end of the watch.</div>";
    assert_count(&extract_article(section), "adds a remark", 1);
    assert_count(&extract_article(&section.replace("id=log-", "class=")), "adds a remark", 1);
    let sections = format!(
        "<h1>The ferry</h1><section>{OPENING}</section>{}",
        section.replace("div", "section")
    );
    assert!(extract_page(&sections).comments().is_empty());
    let wrapped = format!(
        "<h1>The ferry</h1><div class=comments-body>{OPENING}{CLOSING}</div><p>Harbour Notes"
    );
    assert_count(&extract_page(&wrapped), "morning tide", 1);
}

#[test]
fn teaser_with_an_unknown_label_is_removed_only_if_it_links_to_the_site() {
    let find_rule = |url: &str| {
        let page = extract_article(&format!(
            "<p><b>Skaityk daugiau:</b> <a href={url}>Bridge plan is shelved for the third time</a>"
        ));
        page.selection().removals.iter().any(|removal| removal.rule == Method::TeaserLink)
    };
    assert_eq!(
        ["/bridge", "https://example.org/bridge", "/plan.pdf"].map(find_rule),
        [true, false, false]
    );
}

#[test]
fn feedback_prompt_is_removed_and_quiz_questions_are_not() {
    let count_prompts = |questions: &[&str]| {
        let build_prompt = |question| {
            format!("<div><p>{question}</p><button>Yes</button><button>No</button></div>")
        };
        let page = extract_article(&questions.iter().map(build_prompt).collect::<String>());
        page.selection()
            .removals
            .iter()
            .filter(|removal| removal.rule == Method::FeedbackPrompt)
            .count()
    };
    assert_eq!(count_prompts(&["Did this help?"]), 1);
    assert_eq!(count_prompts(&["Is it tidal?", "Is it deep?"]), 0);
}

#[test]
fn wrapper_named_for_comments_that_holds_the_title_is_content() {
    let thread = "<div id=comments><p class=author>Al<p>I was on that boat last week.</div>";
    let page = extract_page(&format!(
        "<p>Harbour Notes<div class=comments-open><h2>The ferry</h2>{OPENING}{thread}</div>"
    ));
    assert_count(&page, "morning tide", 1);
    assert!(page.comments().contains("last week") && !page.comments().contains("tide"));
}

#[test]
fn box_of_links_does_not_change_the_probabilities() {
    let get_probabilities = |link_count: usize| {
        let links = "<li><a href=/story>Storm warning issued for the coast</a>".repeat(link_count);
        let page = extract_page(&format!(
            "<main><h1>The ferry</h1>{OPENING}{CLOSING}</main><div><h3>Now</h3><ul>{links}</ul></div>"
        ));
        page.selection().probabilities.iter().flatten().copied().collect::<Vec<_>>()
    };
    assert_eq!(get_probabilities(3), get_probabilities(5));
}

#[test]
fn preloaded_article_is_removed() {
    let second = format!("<article><h1>The inn</h1>{CLOSING}</article>");
    let page = extract_page(&format!("<article><h1>The ferry</h1>{OPENING}</article>{second}"));
    assert!(page.selection().methods.contains(&Method::OtherArticles), "{}", page.explain());
    assert_count(&page, "slipway", 0);
}
