//! Exceeding a limit returns an error that names it. Within the limits, any page is processed on a
//! small stack and in linear memory.

mod allocator;
mod linearity;
mod pages;
mod retention;

use allocator::ALLOCATED_BYTES;
use pagepith::scraper::Html;
use pagepith::{Error, Extraction, Extractor, Limits};

fn run_on_small_stack<T: Send>(task: impl FnOnce() -> T + Send) -> T {
    let small = std::thread::Builder::new().stack_size(256 << 10);
    std::thread::scope(|scope| small.spawn_scoped(scope, task).unwrap().join().unwrap())
}

fn create_limited_extractor(configure: impl FnOnce(&mut Limits)) -> Extractor {
    let mut limits = Limits::default();
    configure(&mut limits);
    Extractor::new().limits(limits)
}

fn extract_with_all_entry_points(
    extractor: &Extractor,
    html: &str,
) -> [Result<Extraction, Error>; 4] {
    [
        extractor.extract(html, None),
        extractor.extract_bytes(html.as_bytes(), None, None),
        extractor.clone().drop_matching("nav").unwrap().extract(html, None),
        extractor.extract_parsed(&Html::parse_document(html), None),
    ]
}

#[test]
fn size_limit_applies_to_all_entry_points() {
    let extractor = create_limited_extractor(|limits| limits.max_bytes = 1000);
    assert!(extract_with_all_entry_points(&extractor, &"a".repeat(1000)).iter().all(Result::is_ok));
    for result in extract_with_all_entry_points(&extractor, &"a".repeat(1001)) {
        let error = result.unwrap_err();
        assert!(matches!(error, Error::TooLarge { limit: 1000 }));
        assert_eq!(error.to_string(), "size limit of 1000 bytes exceeded");
    }
}

#[test]
fn depth_limit_applies_to_all_entry_points() {
    let extractor = create_limited_extractor(|limits| limits.max_depth = 50);
    // `html` and `body` count too.
    for (start, max_div_count) in
        [("", 48), ("<body>", 48), ("<body><noscript>", 47), ("<body><template>", 47)]
    {
        let page = |depth: usize| format!("{start}{}text", "<div>".repeat(depth));
        assert!(
            extract_with_all_entry_points(&extractor, &page(max_div_count))
                .iter()
                .all(Result::is_ok)
        );
        for result in extract_with_all_entry_points(&extractor, &page(max_div_count + 1)) {
            let error = result.unwrap_err();
            assert!(matches!(error, Error::TooDeep { limit: 50 }));
            assert_eq!(error.to_string(), "nesting limit of 50 exceeded");
        }
    }
}

#[test]
fn excessive_nesting_is_rejected_early() {
    let extractor = create_limited_extractor(|limits| limits.max_depth = 500);
    for tag in ["<div>", "<div>x", "<b><i>", "<table><td>", "<svg>", "<template>", "<ul><li>"] {
        let (page, before) = (tag.repeat(2_000_000), ALLOCATED_BYTES.get());
        assert!(matches!(extractor.extract(&page, None), Err(Error::TooDeep { .. })), "{tag}");
        assert!(ALLOCATED_BYTES.get() - before < page.len() / 2, "{tag}");
    }
}

#[test]
fn node_limit_applies_to_all_entry_points() {
    let extractor = create_limited_extractor(|limits| limits.max_nodes = 1000);
    for start in ["", "<body><noscript>"] {
        let page = |count: usize| format!("{start}{}", "<p>a".repeat(count));
        assert!(extract_with_all_entry_points(&extractor, &page(490)).iter().all(Result::is_ok));
        for result in extract_with_all_entry_points(&extractor, &page(500)) {
            let error = result.unwrap_err();
            assert!(matches!(error, Error::TooManyNodes { limit: 1000 }));
            assert_eq!(error.to_string(), "node limit of 1000 exceeded");
        }
    }
}

#[test]
fn node_limit_applies_to_blocks_from_one_text_node() {
    let body = "A sentence of the article.\\n\\n".repeat(2000);
    let page = format!(
        r#"<script type=application/ld+json>{{"@type":"Article","articleBody":"{body}"}}</script>"#
    );
    assert_eq!(Extractor::new().parse(&page, None).unwrap().blocks().len(), 2000);
    let extractor = create_limited_extractor(|limits| limits.max_nodes = 1000);
    assert!(matches!(extractor.parse(&page, None), Err(Error::TooManyNodes { limit: 1000 })));
}

#[test]
fn excessive_node_count_is_rejected_early() {
    let extractor = create_limited_extractor(|limits| limits.max_nodes = 1000);
    for markup in ["<p>a", "<br>", "<td>a", "</p>", "a<!---->"] {
        let (page, before) =
            (format!("<table><td>{}", markup.repeat(4_000_000)), ALLOCATED_BYTES.get());
        assert!(
            matches!(extractor.extract(&page, None), Err(Error::TooManyNodes { .. })),
            "{markup}"
        );
        assert!(ALLOCATED_BYTES.get() - before < page.len() / 2, "{markup}");
    }
}

#[test]
fn step_limit_rejects_repeated_deep_searches() {
    let extractor = create_limited_extractor(|limits| limits.max_parser_steps = 100_000);
    let spans = "<span>".repeat(200);
    for (start, repeated) in [
        (format!("<label><div>{spans}"), "</label>"),
        (format!("<a href=x>{spans}"), "a<br>"),
        (format!("<form>{spans}"), "<form>"),
        (spans.clone(), "<table><col></table>"),
        (String::new(), &format!("<noscript>{spans}</x></noscript>")),
        (format!("<p><a class='{}'>", "a ".repeat(1000)), "<p>a"),
    ] {
        assert!(extractor.extract(&(start.clone() + repeated), None).is_ok(), "{repeated}");
        let error = extractor.extract(&(start + &repeated.repeat(1000)), None).unwrap_err();
        assert!(matches!(error, Error::TooComplex { limit: 100_000 }), "{repeated}");
        assert_eq!(error.to_string(), "parser step limit of 100000 exceeded");
    }
}

#[test]
fn stray_end_tags_at_great_depth_take_constant_steps() {
    let extractor = create_limited_extractor(|limits| limits.max_parser_steps = 2_000_000);
    for (start_tag, end_tag) in [("<div>", "</section>"), ("<span>", "</x>"), ("<div>", "</p>")] {
        let page = format!("{}{}end", start_tag.repeat(16_000), end_tag.repeat(25_000));
        assert_eq!(extractor.extract(&page, None).unwrap().text(), "end");
    }
}

#[test]
fn selectors_match_at_any_distance() {
    let wide = format!("<h2>first</h2>{}<h3>last</h3>", "<p>a".repeat(20_000) + "</p>");
    let deep = format!("<p>first<div class=ad>{}<p>last<hr>", "<div>".repeat(10_000));
    for (page, selector, expected) in [
        (&wide, "h2 ~ p", "first\n\nlast"),
        (&wide, ":has(~ h3)", "last"),
        (&deep, ".ad p", "first"),
        (&deep, ".ad:has(hr)", "first"),
    ] {
        let extractor = Extractor::new().main_content(false).drop_matching(selector).unwrap();
        assert_eq!(extractor.extract(page, None).unwrap().text(), expected, "{selector}");
    }
}

#[test]
fn maximum_depth_is_parsed_on_a_small_stack() {
    let page = format!("<body>{}deep", "<span>".repeat(Limits::default().max_depth - 2));
    run_on_small_stack(|| {
        for result in extract_with_all_entry_points(&Extractor::new(), &page) {
            assert_eq!(result.unwrap().text().trim(), "deep");
        }
        let with_has_selector = Extractor::new().drop_matching("body:has(nav)").unwrap();
        assert_eq!(with_has_selector.extract(&page, None).unwrap().text().trim(), "deep");
    });
}
