//! Shingle F1, whole, clean, exact, overconfidence and stability.

use super::{conventions::load_with_html, *};

#[test]
fn shingle_f1_combines_mean_precision_and_mean_recall() {
    let corpus = create_corpus(["a b c d e", "a b c d", "a b"].map(|it| text_page("article", it)));
    let predictions = json!([{"text": "A b c d"}, {"text": "a b c d e f g"}, {"text": "b a"}]);
    let report = score_predictions(&corpus, predictions);
    let (precision, recall) = ((1.0 + 0.25 + 0.0) / 3.0, (0.5 + 1.0 + 0.0) / 3.0);
    assert_near(
        report.overall(Measure::ShingleF1),
        2.0 * precision * recall / (precision + recall),
    );
    assert_near(Measure::ShingleF1.of(&report.pages[2]), 0.0);
}

#[test]
fn whole_clean_and_exact_compare_letters_and_digits() {
    let reference = json!({"with": ["A-b", "c, d"], "without": ["Next page", "»"]});
    let corpus = create_corpus(vec![("documentation", reference); 4]);
    let texts = ["ab\ncd »", "a b c d NEXT-PAGE", "a b", "a b c d"];
    let report = score_predictions(&corpus, texts.map(|text| json!({"text": text})).into());
    assert_near(report.overall(Measure::Whole), 0.75);
    assert_near(report.overall(Measure::Clean), 0.75);
    assert_near(report.overall(Measure::Exact), 0.5);
    assert_eq!(report.rank_pages(Measure::Whole)[0].id, "002");
    let diff = PageDiff::new(&corpus.pages()[0], &Prediction::new("ab nextpage"));
    assert_eq!([diff.missed_passages, diff.leaked_passages], [["c, d"], ["Next page"]]);
}

#[test]
fn whole_ignores_passages_that_are_not_html_text() {
    for (html, expected) in [
        (r#"<script type="application/ld+json">["Add salt & oil"]</script>"#, 1.0),
        (r#"<p>Soup<noscript><img alt="Add salt & oil"></noscript>"#, 1.0),
        ("<p>Add <b>salt</b> &amp; oil", 0.0),
        ("<p hidden>Add salt &amp; oil", 0.0),
    ] {
        let dir = create_corpus_directory([("", json!({"with": ["Add salt & oil"]}))]);
        let report = score_predictions(&load_with_html(&dir, &[html]), json!([{}]));
        assert_eq!(report.overall(Measure::Whole), Some(expected), "{html}");
    }
}

#[test]
fn overconfident_counts_failures_among_confident_pages() {
    let corpus = create_corpus((0..4).map(|_| text_page("article", "a b")));
    let predictions = [("a b", 0.9), ("a c", 0.9), ("z", 0.81), ("z", 0.8)]
        .map(|(text, confidence)| json!({"text": text, "confidence": confidence}));
    let report = score_predictions(&corpus, predictions.into());
    assert_near(report.overall(Measure::Overconfident), 1.0 / 3.0);
    assert_eq!(report.rank_pages(Measure::Overconfident)[0].id, "002");
}

#[test]
fn headline_falls_back_to_metadata() {
    let corpus = create_corpus(vec![("", json!({"publish_date": "2025-03-04"})); 2]);
    let report = score_predictions(&corpus, json!([{"date": "2025-03-04"}, {}]));
    assert_eq!((report.headline(), report.worst()[0].id.as_str()), (Measure::Date, "001"));
}

#[test]
fn stability_compares_texts_only_if_the_box_is_removed() {
    let main = format!("<main><p>{ARTICLE_TEXT}</p></main>");
    let pages = [
        main.clone(),
        format!("{main}<p>Written by the harbour office.</p>"),
        format!("<p>{ARTICLE_TEXT}</p><!-- <footer> -->"),
    ];
    let dir = create_corpus_directory((0..3).map(|_| text_page("article", ARTICLE_TEXT)));
    let corpus = load_with_html(&dir, &pages.each_ref().map(String::as_str));
    let keep_all = Method::ALL.iter().filter(|&&it| it != Method::Selector);
    let keep_all = keep_all.copied().fold(Extractor::new(), Extractor::skip);
    let measure = |extractor: Extractor| {
        let report = Report::of(&extractor, &corpus);
        assert_eq!(report.overall(Measure::Unstable), None);
        report.measure_stability(&corpus, |_| extractor.clone())
    };
    assert_eq!(measure(keep_all.clone()).overall(Measure::Unstable), None);

    // Removes the box, and the paragraph after it only if the box has a fourth link.
    let selector = ".trending, .trending:has(li:nth-child(4)) + p";
    let report = measure(keep_all.drop_matching(selector).unwrap());
    let results: Vec<_> = report.pages.iter().map(|page| page.unstable).collect();
    assert_eq!(results, [Some(false), Some(true), None]);
    assert_near(report.overall(Measure::Unstable), 0.5);
}
