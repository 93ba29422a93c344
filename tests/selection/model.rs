//! The shipped router and block model, and their serialization.

use pagepith::{
    Block, BlockModel, Document, Error, Extractor, Method, PageType, Router, SHIPPED_MODEL,
    SelectOptions, default_router, select_content,
};
use serde_json::{Value, json};

const ARTICLE: &str = include_str!("../../fixtures/pages/article/page.html");
const FORUM: &str = include_str!("../../fixtures/pages/forum/page.html");

/// Builds a sentence that is unique for each `number`.
fn build_sentence(number: usize) -> String {
    let boats = ["ferry", "trawler", "pilot boat", "dredger", "lifeboat", "yacht", "barge"];
    format!(
        "On day {number} the {} left the harbour with the morning tide, and the crew logged the depth of the channel at every buoy.",
        boats[number % boats.len()]
    )
}

fn build_paragraphs(numbers: std::ops::Range<usize>) -> String {
    numbers.map(|number| format!("<p>{}</p>", build_sentence(number))).collect()
}

#[test]
fn router_predicts_page_type_with_reasons() {
    for (page, expected) in [(ARTICLE, PageType::Article), (FORUM, PageType::Forum)] {
        let document = Document::parse(page).unwrap();
        let routing = default_router().route(&document);
        assert_eq!(routing.page_type, expected);
        assert_ne!(routing.runner_up.0, expected);
        assert!(routing.runner_up.1 < routing.confidence && routing.confidence <= 1.0);
        assert_eq!(default_router().reasons(&document).len(), 5);
    }
}

#[test]
fn router_reasons_never_cite_words_of_free_text() {
    for text in [
        "I think that I have the same problem as you and I do not know what to do about it",
        "Ich glaube dass ich das gleiche Problem habe und ich weiß nicht was ich da noch tun soll",
        "Je pense que je suis dans le même cas que vous et je ne sais pas quoi en faire",
    ] {
        let fragments: String = text.split(' ').map(|word| format!("<div>{word}</div>")).collect();
        let html = format!(
            "<title>{text}</title><meta name=description content='{text}'>\
             <p><a href=#i>I</a><p>{text}</p>{fragments}"
        );
        let reasons = default_router().reasons(&Document::parse(&html).unwrap());
        assert!(!reasons.is_empty());
        // The page has no URL, declared type, class or label, so there is nothing to quote.
        assert!(reasons.iter().all(|reason| !reason.contains('"')), "{reasons:?}");
    }
}

#[test]
fn router_returns_unknown_below_min_confidence() {
    let mut empty_router: Value = serde_json::from_str(&default_router().to_json()).unwrap();
    empty_router["weights"]["lexicon"] = json!({"token_steps": [], "weights": [], "unit": 1});
    let router = Router::from_json(&empty_router.to_string()).unwrap();
    assert_eq!(router.route(&Document::parse(ARTICLE).unwrap()).page_type, PageType::Unknown);
}

#[test]
fn block_model_is_enabled_by_default_in_extract_but_not_select_content() {
    let page = pagepith::extract(ARTICLE).unwrap();
    assert!(page.selection().probabilities.iter().any(Option::is_some));
    assert_eq!(page.model_version(), Some(SHIPPED_MODEL.version()));
    assert!(page.confidence() > Some(0.7));
    let selection = select_content(page.document().blocks(), &SelectOptions::default());
    assert!(!selection.methods.contains(&Method::BlockModel) && selection.confidence.is_none());
    assert_eq!(Extractor::new().model(None).extract(ARTICLE, None).unwrap().model_version(), None);
}

#[test]
fn block_model_selects_blocks_without_markup_or_metadata() {
    let build_labels = |labels: [&str; 2]| labels.map(Block::paragraph);
    let body_blocks: Vec<Block> =
        (0..5).map(|number| Block::paragraph(&build_sentence(number))).collect();
    let blocks = [
        &build_labels(["Sign in", "Search"])[..],
        &body_blocks,
        &build_labels(["Share this", "© 2026 All rights reserved"]),
    ]
    .concat();
    let selection = select_content(&blocks, &SelectOptions::default().model(&SHIPPED_MODEL));
    assert_eq!(selection.indices, [2, 3, 4, 5, 6]);
}

#[test]
fn long_structured_document_is_not_truncated() {
    let build_section = |number: usize| {
        let text = build_paragraphs(number * 3..number * 3 + 3);
        format!(
            "<h2>Passage {number}</h2>{text}<ul><li>Depth {number}<li>Wind {number}</ul><pre>log({number})</pre>\
             <table><tr><th>Buoy<th>Depth<tr><td>{number}<td>4</table><p>{}</p>",
            build_sentence(100_000 + number)
        )
    };
    let body: String = (0..600).map(build_section).collect();
    let page =
        pagepith::extract(&format!("<nav>Home</nav><div><h1>The log</h1>{body}</div>")).unwrap();
    assert_eq!(page.selection().kept, page.selection().total - 1);
}

#[test]
fn long_document_with_unclosed_tags_is_not_truncated() {
    for (open, close) in [
        ("<p>", "</p>"),
        ("<br><br>", ""),
        ("<div>", ""),
        ("<font size=2><p>", "</p>"),
        ("<div><span><p>", "</p>"),
        ("<blockquote>", ""),
    ] {
        let body: String =
            (0..2000).map(|number| format!("{open}{}{close}", build_sentence(number))).collect();
        let text = pagepith::extract(&format!("<h1>The log</h1>{body}")).unwrap().text();
        assert_eq!(text.matches("On day").count(), 2000, "{open}");
    }
}

#[test]
fn generated_class_names_and_long_buttons_are_not_boilerplate() {
    let question = "How deep is the channel at low water in spring?";
    let page = format!(
        "<h1>Tides</h1>{}<div class=jXK9ad><p>{}</p></div><button><h3>{question}</h3></button>{}\
         <div class=ad><p>{}</p></div><button><div>Show more</div></button>{}",
        build_paragraphs(0..3),
        build_sentence(3),
        build_paragraphs(4..6),
        build_sentence(6),
        build_paragraphs(7..9),
    );
    let text = pagepith::extract(&page).unwrap().text();
    assert!(text.contains(&build_sentence(3)) && text.contains(question), "{text}");
    assert!(!text.contains(&build_sentence(6)) && !text.contains("Show more"), "{text}");
}

#[test]
fn filter_and_action_links_are_removed_at_max_lean() {
    let page = format!(
        "<h1>Tides</h1>{}<ul class=filters><li><a href=?a>Under $20</a><li><a href=?b>Over $20</a></ul>\
         <div class=card-actions><a href=/c>Compare</a></div><div id=filter>{}</div>",
        build_paragraphs(0..3),
        build_paragraphs(3..5),
    );
    let page = Extractor::new().lean(1.0).extract(&page, None).unwrap();
    let reasons: Vec<_> = page.selection().removals.iter().map(|removal| removal.reason).collect();
    assert_eq!(
        reasons,
        ["in a list's filters", "in a list's filters", "in a bar of tags or actions"]
    );
}

#[test]
fn responsive_duplicates_are_removed_and_refrains_are_kept() {
    let body = build_paragraphs(0..5);
    let variants =
        format!("<h1>Log</h1><div class=wide>{body}</div><div class=narrow>{body}</div>");
    let page = pagepith::extract(&variants).unwrap();
    assert!((0..5).all(|number| page.text().matches(&build_sentence(number)).count() == 1));

    let verses =
        (1..5).map(|number| build_paragraphs(number..number + 1) + &build_paragraphs(0..1));
    let song = format!("<article><h1>Log</h1>{}</article>", verses.collect::<String>());
    assert_eq!(pagepith::extract(&song).unwrap().text().matches(&build_sentence(0)).count(), 4);
}

#[test]
fn list_item_that_duplicates_a_paragraph_is_kept() {
    let items: String = [2, 8, 9].map(|number| format!("<li>{}", build_sentence(number))).concat();
    let page = format!(
        "<article><h1>Log</h1>{}<ol>{items}</ol>{}",
        build_paragraphs(0..5),
        build_paragraphs(5..7)
    );
    assert_eq!(pagepith::extract(&page).unwrap().text().matches(&build_sentence(2)).count(), 2);
}

#[test]
fn product_price_is_kept() {
    let page = pagepith::extract(include_str!("../../fixtures/corpus/html/product-kitchen.html"));
    assert!(page.unwrap().text().contains("£54.00"));
}

#[test]
fn related_article_link_is_removed_and_source_link_is_not() {
    let link = "<a href=/storm>The storm in pictures from the coast</a>";
    let build_page = |label: &str| {
        let line = format!("<p><b>{label}:</b> {link}</p>");
        format!(
            "<article><h1>Log</h1>{}{line}{}</article>",
            build_paragraphs(0..3),
            build_paragraphs(3..6)
        )
    };
    let is_cross_promotion = |label: &str| {
        let page = pagepith::extract(&build_page(label)).unwrap();
        page.selection()
            .removals
            .iter()
            .any(|removal| removal.reason == "a pointer to another story")
    };
    assert!(
        ["READ MORE", "Related", "À lire aussi ", "Читайте также"]
            .into_iter()
            .all(is_cross_promotion)
    );
    assert!(!is_cross_promotion("Source"));
}

#[test]
fn small_sidebar_is_removed_regardless_of_text() {
    let sidebar = format!("<div class=sidebar>{}</div>", build_paragraphs(9..10));
    let page =
        pagepith::extract(&format!("<h1>Log</h1>{}{sidebar}", build_paragraphs(0..6))).unwrap();
    let reasons: Vec<_> = page.selection().removals.iter().map(|removal| removal.reason).collect();
    assert_eq!(reasons, ["in a side column"]);
}

#[test]
fn sidebar_elements_between_content_blocks_are_kept() {
    let build_section = |start: usize| {
        format!(
            "{}<div class=sidebar>{}</div>",
            build_paragraphs(start..start + 3),
            build_paragraphs(start + 3..start + 5)
        )
    };
    let page =
        format!("<h1>Log</h1>{}{}{}", build_section(0), build_section(5), build_paragraphs(10..13));
    assert_eq!(pagepith::extract(&page).unwrap().text().matches("On day").count(), 13);
}

#[test]
fn kept_block_count_increases_with_lean() {
    let mut totals = [0; 3];
    for entry in std::fs::read_dir("fixtures/corpus/html").unwrap() {
        let path = entry.unwrap().path();
        let page = std::fs::read(&path).unwrap();
        let counts = [-1.0, 0.0, 1.0].map(|lean| {
            Extractor::new().lean(lean).extract_bytes(&page, None, None).unwrap().selection().kept
        });
        assert!(counts.is_sorted(), "{}: {counts:?}", path.display());
        totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
    }
    assert!(totals[0] < totals[1] && totals[1] < totals[2], "{totals:?}");
}

#[test]
fn models_round_trip_through_json() {
    let (model, router) = (SHIPPED_MODEL.to_json(), default_router().to_json());
    assert_eq!(BlockModel::from_json(&format!("\u{FEFF}{model}\r\n")).unwrap().to_json(), model);
    assert_eq!(Router::from_json(&router).unwrap().to_json(), router);
    let files =
        [include_str!("../../models/blocks.json"), include_str!("../../models/router.json")];
    assert!(
        files.map(str::trim_end) == [&model, &router],
        "the embedded models differ from models/"
    );
}

/// Rewrites `model` so that it has only the features at `indices`, in that order.
fn select_features(model: &Value, indices: &[usize]) -> BlockModel {
    let mut model = model.clone();
    let weights = &mut model["weights"];
    let select_items =
        |list: &mut Value| *list = indices.iter().map(|&index| list[index].clone()).collect();
    select_items(&mut weights["features"]);
    for neuron in weights["network"]["first"].as_array_mut().unwrap() {
        select_items(&mut neuron["weights"]);
    }
    for tree in weights["forest"].as_array_mut().unwrap() {
        for split in tree["splits"].as_array_mut().unwrap() {
            split[0] = json!(indices.iter().position(|&index| split[0] == index).unwrap());
        }
    }
    let loaded = BlockModel::from_json(&model.to_string()).unwrap();
    assert_eq!(serde_json::from_str::<Value>(&loaded.to_json()).unwrap(), model);
    assert_eq!(loaded.version(), model["version"]);
    loaded
}

/// Returns the kept blocks and the confidence, which depends on every block's probability.
fn predict_fixtures(model: BlockModel) -> [(Vec<usize>, Option<f32>); 2] {
    let extractor = Extractor::new().model(Some(model));
    [ARTICLE, FORUM].map(|html| {
        let page = extractor.extract(html, None).unwrap();
        (page.selection().indices.clone(), page.confidence())
    })
}

#[test]
fn model_with_reordered_features_predicts_identically() {
    let model: Value = serde_json::from_str(&SHIPPED_MODEL.to_json()).unwrap();
    let mut indices = Vec::from_iter(0..model["weights"]["features"].as_array().unwrap().len());
    indices.rotate_left(7);
    let expected = predict_fixtures(SHIPPED_MODEL.clone());
    assert_eq!(predict_fixtures(select_features(&model, &indices)), expected);
}

#[test]
fn model_with_a_subset_of_features_predicts_identically() {
    // Make every third feature unused, so that omitting it must have no effect.
    let mut model: Value = serde_json::from_str(&SHIPPED_MODEL.to_json()).unwrap();
    let weights = &mut model["weights"];
    let feature_count = weights["features"].as_array().unwrap().len();
    for neuron in weights["network"]["first"].as_array_mut().unwrap() {
        (0..feature_count).step_by(3).for_each(|index| neuron["weights"][index] = json!(0.0));
    }
    for tree in weights["forest"].as_array_mut().unwrap() {
        for split in tree["splits"].as_array_mut().unwrap() {
            if split[0].as_u64().unwrap() % 3 == 0 {
                split[0] = json!(1);
            }
        }
    }
    let indices: Vec<_> = (0..feature_count).rev().filter(|index| index % 3 != 0).collect();
    let expected = predict_fixtures(BlockModel::from_json(&model.to_string()).unwrap());
    assert_eq!(predict_fixtures(select_features(&model, &indices)), expected);
}

#[test]
fn invalid_block_model_is_rejected_with_the_cause() {
    let valid_json = SHIPPED_MODEL.to_json();
    let replace_value = |pointer: &str, value: Value| {
        let mut model: Value = serde_json::from_str(&valid_json).unwrap();
        *model.pointer_mut(pointer).unwrap() = value;
        model.to_string()
    };
    for (json, expected_message) in [
        (valid_json[..valid_json.len() / 2].to_owned(), "EOF"),
        (default_router().to_json(), "got \"router\""),
        (replace_value("/format", json!(99)), "format 99"),
        (
            replace_value("/weights/features/3", json!("block.colour")),
            "feature 3 is \"block.colour\"",
        ),
        (replace_value("/weights/features/3", json!("block.kind")), "listed twice"),
        (replace_value("/weights/features", json!(["block.kind"])), "indices below 1"),
        (replace_value("/weights/forest/2/splits/0/0", json!(9999)), "tree 2"),
        (replace_value("/weights/network/output/weights", json!([1.0])), "layer 2"),
        (replace_value("/weights/lexicons/words/weights", json!([1])), "lexicon"),
    ] {
        let error = BlockModel::from_json(&json).unwrap_err();
        assert!(
            matches!(error, Error::Invalid { .. }) && error.to_string().contains(expected_message),
            "{error}"
        );
    }
}

/// The stored models were trained on `fixtures/corpus`. This fails if a hash or a feature changes,
/// which would break users' models.
#[test]
fn format_1_models_load_with_unchanged_predictions() {
    let model =
        BlockModel::from_json(include_str!("../../fixtures/stored/format-1-blocks.json")).unwrap();
    let router =
        Router::from_json(include_str!("../../fixtures/stored/format-1-router.json")).unwrap();
    let document: Document =
        serde_json::from_str(include_str!("../../fixtures/stored/version-1.json")).unwrap();
    let page = Extractor::new().model(Some(model)).router(Some(router)).select(document, None);
    let confidences = [page.routing().unwrap().confidence, page.confidence().unwrap()];
    assert_eq!(confidences.map(|confidence| format!("{confidence:.3}")), ["0.269", "0.952"]);
}
