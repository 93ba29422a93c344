//! Content that is only in embedded JSON, such as framework state.

use pagepith::{Extraction, Extractor};
use serde_json::{Value, json};

use crate::{assert_markdown, assert_output, build_unfiltered_extractor};

const TITLE: &str = "Reading the tide tables";
const FIRST: &str = "The tide turns twice a day, and the harbour office prints the time of each \
    turn in a table that hangs beside the door.";
const SECOND: &str = "Spring tides follow the new moon by two days, and bring both the highest and \
    the lowest water of the month.";
const OTHER: &str = "The library will open on Saturdays from next month, because volunteers have \
    agreed to staff the desk until five. They will also run a reading hour for children, repair \
    the older books, and deliver parcels to readers who cannot leave home in the winter.";

fn build_shell(markup: &str) -> String {
    format!("<title>{TITLE} | Harbour Notes</title><div id=app></div>{markup}")
}

fn build_json_shell(state: &Value) -> String {
    build_shell(&format!("<script type=application/json>{state}</script>"))
}

fn build_body() -> String {
    format!("<p>{FIRST}</p><p>{SECOND}</p>")
}

fn format_article(markdown: &str) -> String {
    format!("# {TITLE}\n\n{FIRST}\n\n{markdown}")
}

#[track_caller]
fn assert_article(pages: &[String]) {
    for page in pages {
        assert_markdown(&[(page, &format_article(SECOND))]);
    }
}

/// Asserts the Markdown of each `body`, which follows a first paragraph.
#[track_caller]
fn assert_bodies(cases: &[(Value, &str)]) {
    for (body, expected) in cases {
        let state = json!({"title": TITLE, "lead": FIRST, "body": body});
        assert_markdown(&[(&build_json_shell(&state), &format_article(expected))]);
    }
}

#[test]
fn state_is_read_from_scripts_and_attributes() {
    let body = build_body();
    let state = json!({"post": {"title": TITLE, "body": body}}).to_string();
    let (quoted, escaped) = (json!(state), state.replace('"', "&quot;"));
    let percent_encoded: String = state.bytes().map(|byte| format!("%{byte:02X}")).collect();
    let scripts = [
        format!("window.__STATE__ = {state};"),
        format!("(function () {{ if (a) {{ window['s'] = JSON.parse({quoted}) }} }})()"),
        format!(
            "// it's here\nvar s = {{a: void 0, f: function () {{ g(1, 2) }}, title: '{TITLE}', html: `{body}`,}}"
        ),
        format!("s = JSON.parse(decodeURIComponent('{percent_encoded}'))"),
        format!("start(app, {{data: [null, {state}]}})"),
        format!("<!--{state}-->"),
        state.replace('"', "&q;"),
    ];
    assert_article(&scripts.map(|script| build_shell(&format!("<script>{script}</script>"))));
    assert_article(&[build_shell(&format!("<div data-page=\"{escaped}\"></div>"))]);
}

#[test]
fn references_are_resolved() {
    let body = build_body();
    let rows = format!(
        "1:I[7,[],\"\"]\n2:T{:x},{body}0:[\"$\",\"$L1\",null,{{\"post\":{{\"title\":\"{TITLE}\",\"body\":\"$2\"}}}}]\n",
        body.len()
    );
    let (start, end) = rows.split_at(60);
    let push = |chunk| format!("<script>self.__next_f.push([1,{}])</script>", json!(chunk));
    let elements = json!(["$", "article", null, {"children": [
        ["$", "h1", null, {"children": TITLE}], ["$", "p", null, {"children": [FIRST, "$undefined"]}], "$L5",
    ]}]);
    assert_article(&[
        build_shell(&(push(start) + &push(end))),
        build_shell(&push(&format!(
            "0:{elements}\n5:{}\n",
            json!(["$", "p", null, {"children": SECOND}])
        ))),
        build_shell(&format!(
            "<script>window.__NUXT__=(function(a,b,c){{c.title=a;c.body=b;return {{data:[{{post:c}}]}}}}(\"{TITLE}\",\"{body}\",{{}}))</script>"
        )),
        build_json_shell(
            &json!([["ShallowReactive", 1], {"data": 2}, {"title": 3, "body": 4, "self": 2}, TITLE, body]),
        ),
        build_json_shell(&json!([{"_1": 2, "_3": 4}, "title", TITLE, "body", body])),
        build_json_shell(&json!({
            "Post:1": {"title": TITLE, "paragraphs": [{"__ref": "P:2"}, {"type": "id", "id": "P:1"}]},
            "P:1": {"type": "P", "text": SECOND},
            "P:2": {"type": "P", "text": FIRST},
        })),
    ]);
}

#[test]
fn only_the_content_of_the_page_is_read() {
    let body = build_body();
    let other = json!({"title": "Library hours", "slug": "library", "body": OTHER});
    let states = [
        json!({"a": other, "post": {"title": TITLE, "body": body, "relatedPosts": [{"body": OTHER}]}}),
        json!({"post": {"title": TITLE, "body": body, "items": [other], "author": {"text": OTHER}}}),
        json!({"posts": [other, {"title": TITLE, "body": body}], "i18n": {"text": OTHER}}),
        json!({"title": {"rendered": TITLE}, "content": {"rendered": body}, "excerpt": OTHER}),
        json!({"title": {"de": "Gezeiten", "en": TITLE}, "body": {"de": OTHER, "en": body}}),
        json!({"title": TITLE, "body": format!("{FIRST}\n{SECOND}"), "bodyHtml": body, "summary": FIRST}),
        json!({"title": TITLE, "inhalt": body, "id": "7f3a", "content": "a9_b3"}),
    ];
    assert_article(&states.map(|state| format!("<html lang=en>{}", build_json_shell(&state))));
    let paragraphs = format!("{FIRST}\n\n{SECOND}");
    assert_markdown(&[
        (&build_json_shell(&json!({"seo": {"title": TITLE}, "markdown": paragraphs})), &paragraphs),
        (&build_json_shell(&json!({"a": {"body": body}, "b": other})), &paragraphs),
        (
            &build_json_shell(&json!([other, {"title": "Tides", "slug": "b", "body": body}])),
            &format!("# Tides\n\n{paragraphs}"),
        ),
        (&build_json_shell(&json!({"posts": [other, other], "consent": {"text": OTHER}})), ""),
    ]);
}

#[test]
fn text_formats_keep_their_structure() {
    let markdown = "## Steps\n\n1. Read **the** `a<b` table\n   - [twice](https://example.org/a)\n2. Wait\n\n\
        > Slack *water*\n\n```sh\ntide --now\n```\n\n| a | b |\n| --- | --- |\n| 1 | 2 |";
    assert_bodies(&[
        (json!("<h2>A</h2><ul><li>b</li></ul><style>c {}</style>"), "## A\n\n- b"),
        (
            json!(
                "<p class=x>A<sup><a href=#fn1>1</a></sup></p><div class=footnotes><ol><li id=fn1>B.</ol></div>"
            ),
            "A[^1]\n\n[^1]: B.",
        ),
        (json!("&lt;p&gt;A &lt;b&gt;b&lt;/b&gt;&lt;/p&gt;"), "A **b**"),
        (json!("One line.\nIt&#8217;s 1 < 2."), "One line.\n\nIt’s 1 < 2."),
        (json!(markdown), markdown),
    ]);
}

#[test]
fn rich_text_nodes_keep_their_structure() {
    let url = "https://example.org/";
    let expected = "## A\n\n**b** [c](https://example.org/)\n\n1. d\n2. e";
    let text = |text| json!({"type": "text", "text": text});
    let paragraph = |content| json!({"type": "paragraph", "content": content});
    let prose_mirror = json!({"type": "doc", "content": [
        {"type": "heading", "attrs": {"level": 2}, "content": [text("A")]},
        paragraph(json!([
            {"type": "text", "text": "b", "marks": [{"type": "bold"}]},
            text(" "),
            {"type": "text", "text": "c", "marks": [{"type": "link", "attrs": {"href": url}}]},
        ])),
        {"type": "orderedList", "content": [
            {"type": "listItem", "content": [paragraph(json!([text("d")]))]},
            {"type": "listItem", "content": [paragraph(json!([text("e")]))]},
        ]},
    ]});
    let value = |value| json!({"nodeType": "text", "value": value});
    let contentful = json!({"nodeType": "document", "content": [
        {"nodeType": "heading-2", "content": [value("A")]},
        {"nodeType": "paragraph", "content": [
            {"nodeType": "text", "value": "b", "marks": [{"type": "bold"}]},
            value(" "),
            {"nodeType": "hyperlink", "data": {"uri": url}, "content": [value("c")]},
        ]},
        {"nodeType": "ordered-list", "content": [
            {"nodeType": "list-item", "content": [value("d")]},
            {"nodeType": "list-item", "content": [value("e")]},
        ]},
    ]});
    let portable_text = json!([
        {"_type": "block", "style": "h2", "children": [{"text": "A"}]},
        {"_type": "block", "style": "normal", "markDefs": [{"_key": "k", "href": url}], "children": [
            {"text": "b", "marks": ["strong"]}, {"text": " "}, {"text": "c", "marks": ["k"]},
        ]},
        {"_type": "block", "style": "normal", "listItem": "number", "children": [{"text": "d"}]},
        {"_type": "block", "style": "normal", "listItem": "number", "children": [{"text": "e"}]},
    ]);
    let editor_js = json!({"blocks": [
        {"type": "header", "data": {"text": "A", "level": 2}},
        {"type": "paragraph", "data": {"text": format!("<b>b</b> <a href={url}>c</a>")}},
        {"type": "list", "data": {"style": "ordered", "items": ["d", "e"]}},
    ]});
    let json_ml = json!(["div", ["h2", "A"], ["p", ["b", "b"], " ", ["a", {"href": url}, "c"]], ["ol", ["li", "d"], ["li", "e"]]]);
    assert_bodies(
        &[prose_mirror, contentful, portable_text, editor_js, json_ml].map(|body| (body, expected)),
    );
    assert_bodies(&[
        (
            json!([{"type": "paragraph", "children": [{"text": "a </b>", "code": true}, {"text": " "}, {"text": "c", "format": 2}]}]),
            "`a </b>` *c*",
        ),
        (
            json!([{"type": "code", "lang": "json", "value": "{\"a\": 1}"}]),
            "```json\n{\"a\": 1}\n```",
        ),
        (json!([{"type": "image", "data": {"file": {"url": url}}}]), "![](https://example.org/)"),
        (json!([{"heading": "A", "text": "B."}, {"type": "ad", "text": "Buy now."}]), "## A\n\nB."),
    ]);
}

#[test]
fn thread_keeps_every_post_with_its_author() {
    let posts = [("ann", FIRST), ("bo", SECOND), ("cy", "Thanks")].map(|(name, text)| {
        json!({"username": name, "created_at": "2024-03-02T10:10:00Z", "cooked": format!("<p>{text}</p>"), "raw": text})
    });
    let topic = json!({"title": TITLE, "post_stream": {"posts": posts}, "suggested_topics": [{"text": OTHER}]});
    let page = build_json_shell(&json!({"topic_1": topic.to_string()}));
    let expected = format!(
        "{TITLE}\n\nann 2024-03-02\n\n{FIRST}\n\nbo 2024-03-02\n\n{SECOND}\n\ncy 2024-03-02\n\nThanks"
    );
    assert_output(&build_unfiltered_extractor(), Extraction::text, &[(&page, &expected)]);
}

#[test]
fn state_is_used_only_if_the_markup_lacks_content() {
    let shell = build_json_shell(&json!({"title": TITLE, "body": build_body()}));
    let get_source = |markup: &str| {
        Extractor::new()
            .parse(&format!("{shell}{markup}"), None)
            .unwrap()
            .content_source()
            .to_string()
    };
    assert_eq!(get_source(""), "framework-state");
    assert_eq!(get_source(&format!("<footer>{OTHER} {OTHER}</footer>")), "framework-state");
    assert_eq!(get_source(&build_body()), "markup");
    assert_eq!(get_source(&format!("<p>{OTHER} {OTHER}")), "markup");
    assert_markdown(&[(
        &format!("{shell}<h1>{TITLE}</h1><p>{FIRST}</p><footer>End</footer>"),
        &format_article(&format!("{SECOND}\n\nEnd")),
    )]);
}

#[test]
fn outlinks_include_those_of_the_state() {
    let body = format!("{}<p><a href=/inner>Tables</a></p>", build_body());
    let page = build_json_shell(&json!({"title": TITLE, "body": body}))
        + "<footer><a href=/outer>Legal</a></footer>";
    let page = build_unfiltered_extractor().outlinks(true).extract(&page, None).unwrap();
    let blocks = page.document().blocks();
    let links: Vec<_> =
        page.outlinks().iter().map(|it| (&*it.url, blocks[it.block.unwrap()].text())).collect();
    assert_eq!(links, [("/outer", "Legal"), ("/inner", "Tables")]);
}

#[test]
fn state_in_a_dropped_element_is_not_read() {
    let page = build_json_shell(&json!({"title": TITLE, "body": build_body()}));
    let extractor = build_unfiltered_extractor().drop_matching("script").unwrap();
    assert_output(&extractor, Extraction::text, &[(&page, "")]);
}

#[test]
fn selectors_and_limits_apply_to_the_content() {
    let body = format!("<p class=a>{FIRST}</p><p>{SECOND}</p>{}", "<div>".repeat(20));
    let page = build_json_shell(&json!({"title": TITLE, "body": body}));
    let dropping = build_unfiltered_extractor().drop_matching(".a").unwrap();
    assert_output(&dropping, Extraction::text, &[(&page, &format!("{TITLE}\n\n{SECOND}"))]);
    let keeping = build_unfiltered_extractor().keep_only(".a").unwrap();
    assert_output(&keeping, Extraction::text, &[(&page, FIRST)]);
    let mut limits = pagepith::Limits::default();
    limits.max_depth = 10;
    let result = Extractor::new().limits(limits).extract(&page, None);
    assert!(matches!(result, Err(pagepith::Error::TooDeep { limit: 10 })));
}

#[test]
fn deep_cyclic_and_repetitive_state_is_bounded() {
    let record = format!(r#""title":"{TITLE}","body":"{}""#, build_body());
    let deep_values = [
        "[".repeat(100_000) + &"]".repeat(100_000),
        r#"{"type":"div","children":["#.repeat(50_000) + &"]}".repeat(50_000),
        "a=".repeat(100_000) + "1",
    ];
    assert_article(
        &deep_values.map(|value| {
            build_shell(&format!("<script>s={{\"content\":{value},{record}}}</script>"))
        }),
    );
    let references = vec![3; 20_000];
    let page =
        build_json_shell(&json!([{"title": 1, "body": 2}, TITLE, references, OTHER.repeat(20)]));
    let text = build_unfiltered_extractor().extract(&page, None).unwrap().text();
    assert!(text.contains(OTHER) && text.len() < 20 * page.len(), "{} bytes", text.len());
}
