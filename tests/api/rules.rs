//! `protect`, the caller's functions, and `Block::matches`.

use pagepith::{Block, Decision, Document, Method};

use super::*;

#[test]
fn protect_keeps_matches_and_changes_nothing_else() {
    let baseline = extract_page(json!({})).selection().indices.clone();
    for (css, expected) in [
        (".hours", "Open daily"),
        ("span.phone", "01947"),
        ("#comments", "Thank you"),
        ("img[alt=Map]", "map.png"),
    ] {
        let page = extract_page(json!({"protect": css}));
        let selection = page.selection();
        assert!(page.markdown().contains(expected), "{css}");
        let restoration =
            selection.restorations.iter().find(|it| it.rule == Method::Protect).unwrap();
        assert!(selection.indices.iter().filter(|it| **it != restoration.block).eq(&baseline));
        assert!(page.explain().contains("kept by protect"));
    }
}

#[test]
fn only_drop_overrides_protect() {
    let overrides = json!({"keep": "h1", "protect": "footer p", "drop": ".hours"});
    let extractor = build_extractor(overrides).rule("all", |_| Decision::Remove);
    assert_eq!(extractor.extract(PAGE, URL).unwrap().text(), "Imprint");
}

#[test]
fn functions_are_logged_under_their_names() {
    let decide = |css: &'static str, decision| {
        move |block: &Block| if block.matches(css).unwrap() { decision } else { Decision::Defer }
    };
    let extractor = build_extractor(json!({"removals": true}))
        .rule("<hours>", decide(".hours", Decision::Keep))
        .rule("no-title", decide("h1, .hours", Decision::Remove));
    let page = extractor.extract(PAGE, URL).unwrap();
    assert!(page.text().starts_with("The tide") && page.text().ends_with("Open daily"));

    let selection = &json!(page)["selection"];
    let expected = json!({"block": 1, "method": "custom", "rule": "no-title", "reason": "no-title", "text": "Tides"});
    assert_eq!((&selection["removals"][1], &selection["custom_removed"]), (&expected, &json!(1)));
    assert_eq!(selection["restorations"][0]["rule"], "<hours>");
    assert!(
        page.explain().contains("custom: no-title") && page.explain().contains("kept by <hours>")
    );
    assert!(page.explain_html().contains("kept by &lt;hours&gt;"));
}

#[test]
fn removal_by_a_function_does_not_fail_open() {
    let page = Extractor::new().rule("all", |_| Decision::Remove).extract(PAGE, URL).unwrap();
    assert_eq!((page.text().as_str(), &page.selection().methods[..]), ("", &[Method::Custom][..]));
}

#[test]
fn block_matches_its_element_and_ancestors() {
    let html =
        "<main role=main><h1>a</h1><div class=box><p id=b class='x y'>b <i class=z>c</i></div>";
    let block = Document::parse(html).unwrap().blocks()[1].clone();
    assert_eq!((Vec::from_iter(block.classes()), block.id()), (vec!["x", "y"], Some("b")));
    for css in ["p", ".box", "main .y", "div > #b", "[role=main]", "p:not(.w)", &block.path()] {
        assert!(block.matches(css).unwrap(), "{css}");
    }
    for css in ["h1", "main > p", ".z", "div:first-child", "[id=c]"] {
        assert!(!block.matches(css).unwrap(), "{css}");
    }
    for css in ["h1 + div", "p:has(i)", ":not([lang])", "p:last-child", "p >"] {
        assert!(block.matches(css).is_err(), "{css}");
    }
}

#[test]
fn extractor_with_functions_is_thread_safe_and_unwind_safe() {
    fn clone_shared<T: Clone + Send + Sync + std::panic::RefUnwindSafe>(value: &T) -> T {
        value.clone()
    }
    let extractor = clone_shared(&Extractor::new().rule("all", |_| Decision::Keep));
    let thread = std::thread::spawn(move || extractor.extract(PAGE, URL).unwrap());
    assert_eq!(thread.join().unwrap().selection().removals, []);
}
