//! Selecting from a document that was parsed earlier.

use pagepith::{Document, Error, select_content};

use super::*;

fn store_page(extractor: &Extractor, html: &str) -> Document {
    serde_json::from_value(json!(extractor.parse(html, URL).unwrap())).unwrap()
}

#[test]
fn selectors_give_the_same_result_as_on_the_markup() {
    let document = store_page(&Extractor::new(), PAGE);
    for overrides in [
        json!({"drop": ".promo"}),
        json!({"drop": ["#offer p", "main > h1"]}),
        json!({"drop": "div[class*=rom]"}),
        json!({"keep": ".promo"}),
        json!({"keep": "h1", "protect": ".hours"}),
        json!({"sites": {"example.com": {"protect": "nav"}}}),
    ] {
        let extractor = build_extractor(overrides.clone());
        let page = extractor.try_select(document.clone(), None).unwrap();
        assert_eq!(page.text(), extract_page(overrides.clone()).text(), "{overrides}");
        assert_ne!(page.text(), extract_page(json!({})).text(), "{overrides}");
        let selection = select_content(document.blocks(), &extractor.select_options(&document));
        assert_eq!(selection.indices, page.selection().indices);
    }
}

#[test]
fn selector_that_needs_the_markup_is_an_error() {
    let table = "<table><tr><th>a<th>b<tr><td>c<td class=price>d <time id=when>e</time></table>";
    let document = store_page(&Extractor::new(), &format!("{PAGE}{table}"));
    for (css, expected) in [
        ("[data-kind=ad]", "the attribute `data-kind`"),
        ("h1 + p", "siblings"),
        ("div:has(p)", "children"),
        (".phone", "inside a block"),
        ("main a", "inside a block"),
        (".price", "inside a block"),
        ("#when", "inside a block"),
    ] {
        for option in ["keep", "drop", "protect"] {
            let extractor = build_extractor(json!({option: css}));
            let error = extractor.try_select(document.clone(), None).unwrap_err();
            assert!(
                matches!(&error, Error::Selector { problem, .. } if problem.contains(expected)),
                "{error}"
            );
            let page = extractor.select(document.clone(), None);
            assert_eq!(page.warnings(), [error.to_string()]);
            assert!(page.text().contains("twice a day"));
        }
    }
}

#[test]
fn selectors_applied_in_parsing_are_not_matched_again() {
    let applied = json!({"drop": "[data-kind=ad]", "protect": ".phone"});
    let document = store_page(&build_extractor(applied.clone()), PAGE);
    let extractor = build_extractor(applied).drop_matching("h1").unwrap();
    let text = extractor.try_select(document, None).unwrap().text();
    assert!(text.contains("01947") && !text.contains("members") && !text.contains("Tides"));
}

#[test]
fn retain_keeps_everything_but_the_blocks() {
    let extractor = Extractor::new().outlinks(true);
    let mut document = extractor.parse(PAGE, URL).unwrap();
    let expected = json!(extractor.select(document.clone(), None));
    document.retain(|_| true);
    assert_eq!(json!(extractor.select(document.clone(), None)), expected);

    let hidden_index = document.hidden_text()[0].block;
    document.retain(|block| block.tag() != "nav");
    let stored: Document = serde_json::from_value(json!(document)).unwrap();
    assert_eq!((stored.url(), stored.hidden_text()[0].block), (URL, hidden_index - 1));
    let page = extractor.select(stored, None);
    assert_eq!(Vec::from_iter(page.outlinks().iter().map(|link| link.block)), [None, Some(1)]);
}
