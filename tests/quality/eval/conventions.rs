//! Tokenization, languages and omissions, which are derived from a corpus's ground truth.

use super::*;

/// Overwrites the HTML of the first pages of `dir`, and loads it.
pub fn load_with_html(dir: &TempDir, pages: &[&str]) -> Corpus {
    for (id, html) in pages.iter().enumerate() {
        fs::write(dir.path().join(format!("html/{id:03}.html")), html).unwrap();
    }
    Corpus::load(dir).unwrap()
}

fn parse_language_group(tag: &str) -> Group {
    Group::Language(tag.parse().unwrap())
}

#[test]
fn chinese_reference_selects_character_tokens() {
    let corpus = create_corpus([text_page("article", "今天下雨，明天晴。")]);
    let report = score_predictions(&corpus, json!([{"text": "今天下雨 menu"}]));
    assert_near(report.overall(Measure::Precision), 4.0 / 5.0);
    assert_near(report.overall(Measure::Recall), 4.0 / 7.0);
    assert!(report.to_string().contains("each Chinese or Japanese character is a word"));
    let diff = PageDiff::new(&corpus.pages()[0], &Prediction::new("今天下雨"));
    assert_eq!(diff.missed[0].words, ["明", "天", "晴"]);
    assert_eq!(
        Tokenizer::CjkCharacters.tokenize("コーヒー、한국어"),
        ["コ", "ー", "ヒ", "ー", "한국어"]
    );
}

#[test]
fn quoted_chinese_word_keeps_word_tokens() {
    let corpus = create_corpus([text_page("article", "The capital is written 東京 in Japanese")]);
    let report = score_predictions(&corpus, json!([{"text": "東京"}]));
    assert_near(report.overall(Measure::Recall), 1.0 / 7.0);
    assert_eq!(report.conventions, [""; 0]);
}

#[test]
fn comparison_rejects_reports_with_different_conventions() {
    let after = score_predictions(&create_corpus([text_page("article", "下雨")]), json!([{}]));
    let mut before = after.clone();
    before.conventions.clear();
    let error = Comparison::new(&before, &after).unwrap_err();
    assert!(error.to_string().contains("different conventions"), "{error}");
}

#[test]
fn language_comes_from_label_then_script_then_attribute() {
    for (label, text, html, expected) in [
        (json!("pt-BR"), "Καλημέρα", "<html lang=de>", "pt"),
        (json!("other"), "Guten Tag", "<HTML class='a'\n LANG='de-AT'>", "de"),
        (json!(null), "Καλημέρα", "<html lang=en>", "el"),
        (json!(null), "安装 apt install", "<html lang=en>", "zh"),
        (json!(null), "東京の天気です", "<html>", "ja"),
        (json!(null), "Добрий день", "<html lang=\"uk\">", "uk"),
        (json!(null), "Добрий день", "<html lang=en>", "und-Cyrl"),
        (json!(["en"]), "Hello", "<html data-lang=fr><p lang=de>", "und"),
    ] {
        let reference = json!({"main_content": text, "language": label});
        let corpus = load_with_html(&create_corpus_directory([("article", reference)]), &[html]);
        let language = corpus.pages()[0].language;
        assert_eq!(language.as_str(), expected, "{text} in {html}");
        assert_eq!(serde_json::from_value::<Language>(json!(language)).unwrap(), language);
    }
}

#[test]
fn reports_comparisons_and_floors_have_language_rows() {
    let get_language = |id| if id < 30 { "de" } else { "fr" };
    let corpus = create_corpus(
        (0..36).map(|id| ("article", json!({"main_content": "a b", "language": get_language(id)}))),
    );
    let [before, after] = ["a b", "a c"].map(|german_text| {
        let get_text = |id| if id < 30 { german_text } else { "a b" };
        score_predictions(&corpus, (0..36).map(|id| json!({"text": get_text(id)})).collect())
    });
    assert_near(after.value(parse_language_group("de"), Measure::F1), 0.5);
    assert_near(after.value(parse_language_group("fr"), Measure::F1), 1.0);
    assert!(after.to_string().contains("lang:fr"));
    let comparison = Comparison::new(&before, &after).unwrap();
    assert_near(comparison.languages[0].value(Measure::F1), -0.5);

    let floors = json!(Floors::of(&before, 0.0));
    assert_eq!(floors["floors"].get("lang:fr"), None, "6 pages are too few for a floor");
    let breaches = serde_json::from_value::<Floors>(floors).unwrap().breaches(&after);
    assert!(breaches.contains(&"lang:de f1 0.5000 is under its floor of 1.000".into()));
}

#[test]
fn omissions_are_inferred_from_titles_and_posts() {
    let infer = |page_count, reference: Value| {
        let omissions =
            create_corpus(vec![("article", reference); page_count]).pages()[0].omissions;
        [omissions.title, omissions.captions, omissions.bylines]
    };
    let body_only = json!({"title": "Spring tides", "main_content": "The sea rose."});
    assert_eq!(infer(20, body_only.clone()), [true; 3]);
    assert_eq!(infer(19, body_only), [false; 3]);
    assert_eq!(infer(20, json!({"title": "Tides", "main_content": "TIDES\nThe sea"})), [false; 3]);
    assert_eq!(infer(1, json!({"main_content": "a", "posts": [{}]})), [false, false, true]);
    assert_eq!(infer(20, json!({"title": "b", "main_content": "a", "omits": {}})), [false; 3]);
}

#[test]
fn omitted_parts_are_left_out_of_the_prediction() {
    let html = format!(
        "<title>Tides</title><h1>Tides</h1><p>{ARTICLE_TEXT}</p>\
         <figure><figcaption>Low water</figcaption></figure>"
    );
    let extractor = Extractor::new().main_content(false);
    let mut fingerprints = std::collections::HashSet::new();
    for (title, captions) in [(false, false), (true, false), (false, true), (true, true)] {
        let reference = json!({"omits": {"title": title, "captions": captions}});
        let corpus = load_with_html(&create_corpus_directory([("article", reference)]), &[&html]);
        let prediction = Prediction::of(&extractor, &corpus.pages()[0]);
        for output in [&prediction.text, prediction.markdown.as_ref().unwrap()] {
            assert!(output.contains(ARTICLE_TEXT), "{output}");
            assert_eq!(
                (output.contains("Tides"), output.contains("Low water")),
                (!title, !captions)
            );
        }
        assert_eq!(prediction.title.as_deref(), Some("Tides"));
        assert_eq!(Prediction::extract_text(&extractor, &corpus.pages()[0]).text, prediction.text);
        assert!(fingerprints.insert(corpus.fingerprint().to_owned()));
    }
}
