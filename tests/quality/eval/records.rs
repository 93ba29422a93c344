//! The metrics of the content status and of the records.

use pagepith::eval::Measure::*;

use super::*;

/// Scores pairs of a reference and a prediction, on pages of `page_type`.
fn score_pairs(page_type: &'static str, pairs: Value) -> Report {
    let pairs = pairs.as_array().unwrap().iter();
    let corpus = create_corpus(pairs.clone().map(|pair| (page_type, pair[0].clone())));
    score_predictions(&corpus, pairs.map(|pair| pair[1].clone()).collect())
}

#[test]
fn status_is_scored_on_error_pages_and_on_the_others() {
    let status = |name: &str| json!({"content_status": name});
    let report = score_pairs(
        "article",
        json!([
            [status("not-found"), status("not-found")],
            [status("access-denied"), status("bot-challenge")],
            [status("access-denied"), status("ok")],
            [status("access-denied"), {"error": "too large"}],
            [{"main_content": "a"}, status("ok")],
            [{"main_content": "a"}, status("paywall")],
            [status("ok"), status("not-found")],
            [{"main_content": ""}, status("empty")],
        ]),
    );
    assert_near(report.overall(StatusDetected), 0.5);
    assert_near(report.overall(StatusRight), 0.25);
    assert_near(report.overall(Flagged), 2.0 / 3.0);
    assert_near(report.overall(FalseError), 1.0 / 3.0);
}

#[test]
fn posts_are_paired_once_and_pooled_over_pages() {
    let report = score_pairs(
        "forum",
        json!([
            [
                {"posts": [
                    {"text": "a b c d e", "author": "./member.php?u=3", "date": "May 8"},
                    {"text": "thanks", "author": "Ada Voss", "date": "May 9"},
                    {"text": "thanks", "author": "kim", "date": ""},
                    {"text": "f g h i", "author": "kim", "date": "May 9"},
                ]},
                {"posts": [
                    {"text": "a b c d", "author_url": "https://a.example/member.php?u=3", "date": "May 8"},
                    {"text": "Thanks!", "author": "ada voss"},
                    {"text": "Thanks!", "author": "lee", "author_url": "https://kim.example/"},
                    {"text": "f g"},
                ]},
            ],
            [{"posts": [{"text": "a"}, {"text": "a"}]}, {"posts": [{"text": "a"}]}],
            [{"posts": [{"text": "a"}]}, {}],
        ]),
    );
    assert_near(report.overall(PostF1), 8.0 / 12.0);
    assert_near(report.overall(PostAuthor), 2.0 / 3.0);
    assert_near(report.overall(PostDate), 0.5);
}

#[test]
fn product_fields_accept_any_listed_value() {
    let report = score_pairs(
        "product",
        json!([
            [
                {"product": {"price": ["12.5 "], "sku": ["a1", "B2"], "availability": ["OutOfStock"]}},
                {"product": {"price": "12.50", "sku": "b2", "availability": "InStock"}},
            ],
            [
                {"product": {"price": ["3"], "availability": ["OutOfStock"]}},
                {"product": {"price": "30", "sku": "c3", "availability": "OutOfStock"}},
            ],
            [{"product": {"price": ["4"]}}, {}],
        ]),
    );
    assert_near(report.overall(PriceF1), 0.4);
    assert_near(report.overall(SkuF1), 2.0 / 3.0);
    assert_near(report.overall(AvailabilityF1), 0.5);
    assert_near(report.overall(SoldOut), 0.5);
    assert_eq!((report.overall(GtinF1), report.headline()), (None, PriceF1));
}

#[test]
fn items_are_scored_on_listings_only() {
    let pairs = json!([
        [{"main_content": "Red boots, £40. Oil lamp"}, {"item_titles": ["Red Boots", "Oil-lamp", "Cart"]}],
        [{"main_content": "Rope"}, {"item_titles": ["Rope"]}],
    ]);
    let report = score_pairs("listing", pairs.clone());
    assert_near(report.overall(ItemTitles), 0.75);
    assert_near(report.overall(ItemPages), 0.5);
    assert_eq!(score_pairs("article", pairs).overall(ItemPages), None);
}

#[test]
fn missing_next_pages_mean_the_last_page() {
    let next = |url: &str| json!({"next_page": url});
    let report = score_pairs(
        "listing",
        json!([
            [{"next_pages": ["https://a.example/x", "https://a.example/2"]}, next("https://A.example/2#top")],
            [{"next_pages": ["https://a.example/2"]}, {}],
            [{}, next("https://a.example/2")],
            [{}, {}],
        ]),
    );
    assert_near(report.overall(NextPageF1), 0.5);
    assert!(report.to_string().contains("next-page-f1"));
    let json = serde_json::to_string(&report).unwrap();
    assert_eq!(serde_json::from_str::<Report>(&json).unwrap().pages, report.pages);
}

#[test]
fn extractor_without_records_is_not_scored_on_them() {
    let reference =
        json!({"content_status": "empty", "posts": [{"text": "a"}], "next_pages": ["a"]});
    let report = score_pairs("forum", json!([[reference, {"text": "a"}]]));
    assert_eq!([StatusDetected, PostF1, NextPageF1].map(|it| report.overall(it)), [None; 3]);
}

#[test]
fn own_run_predicts_the_status() {
    let directory = create_corpus_directory([("article", json!({"content_status": "not-found"}))]);
    fs::write(directory.path().join("html/000.html"), "<h1>404 Not Found</h1>").unwrap();
    let report = Report::of(&Extractor::new(), &Corpus::load(directory).unwrap());
    assert_near(report.overall(StatusRight), 1.0);
}
