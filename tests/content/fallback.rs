//! Fallbacks to `noscript`, hidden elements and JSON-LD, and the precedence of the caller's
//! selectors.

use pagepith::{Document, Extraction, Extractor, Method};

use crate::{assert_output, assert_text, build_unfiltered_extractor};

const FIRST_PARAGRAPH: &str = "The tide comes in twice a day along this coast, about fifty minutes later each day, \
    and the boats that lie on the mud at noon are all afloat again before the evening.";
const SECOND_PARAGRAPH: &str = "Spring tides follow the new and the full moon by a day or two, and they uncover \
    rocks and wrecks that nobody sees during the rest of the month.";

fn build_json_ld(body: &str) -> String {
    let article = serde_json::json!({ "@type": "NewsArticle", "articleBody": body });
    format!("<script type=application/ld+json>{article}</script>")
}

#[test]
fn noscript_is_used_when_visible_text_is_short() {
    let javascript_notice = "<noscript><p>Please turn on JavaScript.</p></noscript>";
    assert_text(&[
        (
            &format!("<p>Loading</p><noscript><p>{FIRST_PARAGRAPH}</noscript>"),
            &format!("Loading\n\n{FIRST_PARAGRAPH}"),
        ),
        (
            &format!("<h1>Tides</h1><noscript><h1>Tides</h1>{FIRST_PARAGRAPH}</noscript>"),
            &format!("Tides\n\n{FIRST_PARAGRAPH}"),
        ),
        (
            &format!(
                "<noscript><h1>Tides</h1>{FIRST_PARAGRAPH}</noscript><p>{SECOND_PARAGRAPH} {SECOND_PARAGRAPH}"
            ),
            &format!("Tides\n\n{FIRST_PARAGRAPH}\n\n{SECOND_PARAGRAPH} {SECOND_PARAGRAPH}"),
        ),
        (&format!("{javascript_notice}<p>{FIRST_PARAGRAPH}"), FIRST_PARAGRAPH),
        (
            &format!("<p>{FIRST_PARAGRAPH}</p><noscript><p>{FIRST_PARAGRAPH}</noscript>"),
            FIRST_PARAGRAPH,
        ),
        (&format!("{javascript_notice}<p>Closed today."), "Closed today."),
        ("<noscript>Closed today.</noscript><div id=app></div>", "Closed today."),
        (&format!("{javascript_notice}<div id=app></div>"), ""),
    ]);
}

#[test]
fn hidden_main_content_is_promoted() {
    assert_text(&[
        ("<div style=visibility:hidden><p>Closed today.</div>", "Closed today."),
        (
            &format!(
                "<div hidden>x</div><p>Menu</p><div class=hidden><h1>Tides</h1><p hidden>x<p>{FIRST_PARAGRAPH}</div>"
            ),
            &format!("Menu\n\nTides\n\n{FIRST_PARAGRAPH}"),
        ),
        (
            &format!(
                "<h1>Shop</h1><main><div hidden><p>{FIRST_PARAGRAPH}<p>{SECOND_PARAGRAPH}</div></main><p hidden>x"
            ),
            &format!("Shop\n\n{FIRST_PARAGRAPH}\n\n{SECOND_PARAGRAPH}"),
        ),
        (
            &format!(
                "<main><p>Closed.<div hidden><p>{FIRST_PARAGRAPH}<p>{SECOND_PARAGRAPH}</div></main>"
            ),
            "Closed.",
        ),
        (&format!("<h1>Tides</h1><div hidden><h1>Terms</h1>{FIRST_PARAGRAPH}</div>"), "Tides"),
    ]);
}

#[test]
fn build_json_ld_supplies_only_what_the_page_lacks() {
    let (script, both_paragraphs) = (
        build_json_ld(&format!("{FIRST_PARAGRAPH}\n{SECOND_PARAGRAPH}")),
        format!("{FIRST_PARAGRAPH}\n\n{SECOND_PARAGRAPH}"),
    );
    let long_script = build_json_ld(&format!(
        "{FIRST_PARAGRAPH} {SECOND_PARAGRAPH} {SECOND_PARAGRAPH} {SECOND_PARAGRAPH}"
    ));
    let chinese = "潮水每天涨落两次，渔船跟着进出港口。".repeat(4);
    assert_text(&[
        (
            &format!("{script}<h1>Tides</h1><p>Imprint"),
            &format!("Tides\n\n{both_paragraphs}\n\nImprint"),
        ),
        (&format!("{script}<noscript>Please turn on JavaScript.</noscript>"), &both_paragraphs),
        (&format!("{script}<p>{FIRST_PARAGRAPH}<p>{SECOND_PARAGRAPH}"), &both_paragraphs),
        (
            &format!("{long_script}<p>{FIRST_PARAGRAPH}"),
            &format!(
                "{FIRST_PARAGRAPH}\n\n{SECOND_PARAGRAPH} {SECOND_PARAGRAPH} {SECOND_PARAGRAPH}"
            ),
        ),
        (&build_json_ld("Closed today."), "Closed today."),
        (
            &format!("{}<p>{chinese}<p>{chinese}", build_json_ld(&format!("{chinese} {chinese}"))),
            &format!("{chinese}\n\n{chinese}"),
        ),
    ]);
}

#[test]
fn fallbacks_do_not_restore_dropped_text() {
    let script = build_json_ld(&format!("{FIRST_PARAGRAPH}\n{SECOND_PARAGRAPH}"));
    let overlapping_script = build_json_ld(&format!(
        "{SECOND_PARAGRAPH} {SECOND_PARAGRAPH} {SECOND_PARAGRAPH} {FIRST_PARAGRAPH}"
    ));
    let cases = [
        ("<p class=x>All there is.", ""),
        ("<h1 class=x>Tides</h1><title>Tides</title>", ""),
        (&format!("{script}<div class=x><p>{FIRST_PARAGRAPH}<p>{SECOND_PARAGRAPH}</div>"), ""),
        (&format!("{overlapping_script}<p class=x>{FIRST_PARAGRAPH}"), ""),
        (&format!("<div class=x>{script}</div>"), ""),
        (&format!("<noscript><p class=x>{FIRST_PARAGRAPH}</noscript>"), ""),
        (
            &format!(
                "<p class=x>{FIRST_PARAGRAPH}</p><noscript><p>{FIRST_PARAGRAPH}</p></noscript>"
            ),
            "",
        ),
        (
            &format!(
                "<p class=x>{FIRST_PARAGRAPH}</p><noscript><div>{FIRST_PARAGRAPH} Read on.</div></noscript>"
            ),
            "",
        ),
        (&format!("<div hidden class=x><h1>Tides</h1>{FIRST_PARAGRAPH}</div>"), ""),
        ("<img class=x data-lazy=1><noscript><img src=i.png></noscript>", ""),
    ];
    assert_output(&Extractor::new().drop_matching(".x").unwrap(), Extraction::markdown, &cases);
    let app_shell = format!("{script}<noscript>{FIRST_PARAGRAPH}</noscript><div id=app></div>");
    assert_output(
        &Extractor::new().keep_only("#app").unwrap(),
        Extraction::markdown,
        &[(&app_shell, "")],
    );
}

#[test]
fn dropping_a_nested_element_preserves_the_enclosing_block() {
    assert_output(
        &build_unfiltered_extractor().drop_matching(".x").unwrap(),
        Extraction::markdown,
        &[
            (
                "<p>a <b class=x>x</b> b<img class=x src=i><noscript><img src=i></noscript></p>",
                "a b",
            ),
            ("<h2><span class=x>1</span>Tides</h2>", "## Tides"),
            ("<pre><span class=x>$ </span>ls</pre>", "```\nls\n```"),
            (
                "<table><tr><th>a<th class=x>x<tr><td>b<td class=x>x<tr class=x><td>x</table>",
                "| a |\n| --- |\n| b |",
            ),
            ("<p>a <span class=katex><math class=x><mi>x</mi></math></span></p>", "a"),
        ],
    );
    let page = "<div>x<p>x <b class=k>a</b> x</p><ul class=k><li>b<li class=x>x</ul></div>";
    let extractor =
        build_unfiltered_extractor().keep_only(".k").unwrap().drop_matching(".x").unwrap();
    assert_output(&extractor, Extraction::markdown, &[(page, "**a**\n\n- b")]);
}

#[test]
fn dropped_elements_are_logged_as_removals() {
    let page = build_unfiltered_extractor()
        .drop_matching("b")
        .unwrap()
        .extract("<p>a <b>gone</b> c", None)
        .unwrap();
    let [removal] = page.selection().removals[..] else { panic!("{:?}", page.selection()) };
    assert_eq!(removal.method, Method::Selector);
    assert_eq!(page.document().blocks()[removal.block].text(), "gone");
}

#[test]
fn body_that_a_script_reveals_is_promoted() {
    let (body, text) = (
        format!("<p>{FIRST_PARAGRAPH}<p>{SECOND_PARAGRAPH}"),
        format!("{FIRST_PARAGRAPH}\n\n{SECOND_PARAGRAPH}"),
    );
    assert_text(&[
        (
            &format!("<h1>Tides</h1><div style=visibility:hidden>{body}</div>Share<p hidden>x"),
            &format!("Tides\n\n{text}\n\nShare"),
        ),
        (
            &format!(
                "<h1>Loading</h1><app-root style='left:-10000px;visibility:hidden'><h1>Tides</h1>{body}</p></app-root>"
            ),
            &format!("Loading\n\nTides\n\n{text}"),
        ),
        (
            &format!("<p>Wait</p><div hidden><nav>Home</nav><h1>Tides</h1>{body}</div>"),
            &format!("Home\n\nTides\n\n{text}"),
        ),
        (
            &format!("<h1>Tides</h1><p class=preloader>Wait</p><div hidden>{body}</div>"),
            &format!("Tides\n\n{text}"),
        ),
        (&format!("<h1>Tides</h1><div class=cookie-modal hidden>{body}</div>"), "Tides"),
        (
            &format!("<h1>Tides</h1>{body}<div hidden>{body} More.</div>"),
            &format!("Tides\n\n{text}"),
        ),
    ]);
}

#[test]
fn content_source_names_the_fallback_and_is_stored() {
    for (page, expected) in [
        ("<p>a<p hidden>x".to_owned(), "markup"),
        (String::new(), "markup"),
        ("<div hidden>a</div>".to_owned(), "hidden-markup"),
        (format!("<body><noscript>{FIRST_PARAGRAPH}</noscript>"), "noscript"),
        (build_json_ld(FIRST_PARAGRAPH), "json-ld"),
    ] {
        let stored = serde_json::to_value(Document::parse(&page).unwrap()).unwrap();
        let document: Document = serde_json::from_value(stored).unwrap();
        assert_eq!(document.content_source().name(), expected, "{page}");
    }
}
