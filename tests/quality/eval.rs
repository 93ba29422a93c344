//! Metrics, reports and comparisons, on corpora small enough for exact expected values.

#[cfg(feature = "cli")]
mod command;
mod conventions;
mod gate;
mod metrics;
mod records;

use std::{fs, io::Write, path::Path};

use flate2::{Compression, write::GzEncoder};
use pagepith::{
    BlockModel, Extractor, Method,
    PageType::{self, Article, Documentation},
    SHIPPED_MODEL,
    eval::*,
};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A corpus directory with a page for each type and set of references, with ids 000, 001 and so on.
fn create_corpus_directory(pages: impl IntoIterator<Item = (&'static str, Value)>) -> TempDir {
    let dir = TempDir::new().unwrap();
    for name in ["html", "ground-truth"] {
        fs::create_dir(dir.path().join(name)).unwrap();
    }
    for (id, (page_type, references)) in pages.into_iter().enumerate() {
        let record = json!({
            "url": format!("https://www.site{id}.example/page"),
            "_internal": {"page_type": {"primary": page_type}},
            "ground_truth": references,
        });
        fs::write(dir.path().join(format!("ground-truth/{id:03}.json")), format!("{record:#}"))
            .unwrap();
        fs::write(dir.path().join(format!("html/{id:03}.html")), "<p>a b c d</p>").unwrap();
    }
    dir
}

fn create_corpus(pages: impl IntoIterator<Item = (&'static str, Value)>) -> Corpus {
    Corpus::load(create_corpus_directory(pages)).unwrap()
}

fn text_page(page_type: &'static str, text: &str) -> (&'static str, Value) {
    (page_type, json!({"main_content": text}))
}

fn score_predictions(corpus: &Corpus, predictions: Value) -> Report {
    let predictions: Vec<Prediction> = serde_json::from_value(predictions).unwrap();
    Report::new(corpus, &predictions, Setup::new("run", Training::OutOfFold))
}

/// Thirty articles and ten documentation pages, and a run with one output for each type.
fn score_two_types(article: &str, documentation: &str) -> Report {
    let get_type_and_output =
        |id| if id < 30 { ("article", article) } else { ("documentation", documentation) };
    let corpus = create_corpus((0..40).map(|id| text_page(get_type_and_output(id).0, "a b c d")));
    score_predictions(
        &corpus,
        (0..40).map(|id| json!({"text": get_type_and_output(id).1})).collect(),
    )
}

#[track_caller]
fn assert_near(value: impl Into<Option<f64>>, expected: f64) {
    let value = value.into().expect("the measure is missing");
    assert!((value - expected).abs() < 1e-9, "{value} is not {expected}");
}

#[test]
fn words_match_python_regex() {
    // Combining marks and connectors split words there; fractions and underscores don't.
    assert_eq!(
        words("Cafe\u{301}s ½x a‿b İz ΟΔΟΣ snake_case 東京"),
        ["cafe", "s", "½x", "a", "b", "i", "z", "οδος", "snake_case", "東京"]
    );
}

#[test]
fn overlap_counts_repeats_and_handles_empty_texts() {
    let overlap = Overlap::of("The the the cat", "the cat, the mat and hat");
    assert_near(overlap.precision(), 0.75);
    assert_near(overlap.recall(), 0.5);
    assert_near(overlap.f1(), 0.6);
    assert_near(Overlap::of("", "…").f1(), 1.0);
    assert_near(Overlap::of("a", "").recall(), 0.0);
    assert_near(Overlap::of("", "a").precision(), 0.0);
}

#[test]
fn markdown_similarity_ignores_images_targets_and_spacing() {
    assert_near(markdown_similarity("[![x](i.png) a](/b)\n\n  c", "a c"), 1.0);
    assert_near(markdown_similarity("# für", "für"), 0.6);
    assert_near(markdown_similarity("", ""), 1.0);
}

#[test]
fn word_metrics_are_averaged_and_snippets_are_pooled() {
    let corpus = create_corpus([
        ("article", json!({"main_content": "a b", "with": ["a  b"], "without": ["z"]})),
        ("category", json!({"main_content": "a b c d e", "with": ["b", "c"], "without": ["z"]})),
    ]);
    let report = score_predictions(&corpus, json!([{"text": "a\nb"}, {"text": "a z"}]));
    assert_near(report.overall(Measure::Precision), 0.75);
    assert_near(report.overall(Measure::Recall), 0.6);
    assert_near(report.overall(Measure::F1), (1.0 + 2.0 / 7.0) / 2.0);
    assert_near(report.overall(Measure::Lost), 0.5);
    assert_near(report.overall(Measure::SnippetF1), 0.4);
    assert_near(report.value(Group::Type(PageType::Collection), Measure::Recall), 0.2);
    for absent in [Measure::Markdown, Measure::Title, Measure::Router] {
        assert_eq!(report.overall(absent), None);
    }
    assert_eq!(report.worst()[0].id, "001");
    let printed = report.to_string();
    for statement in [corpus.fingerprint(), "out of fold, split by site", "0.643", "collection"] {
        assert!(printed.contains(statement), "{statement} is not in {printed}");
    }
}

#[test]
fn metadata_distinguishes_wrong_from_missing() {
    let reference = json!({"title": "A Title", "author": "", "publish_date": "2025-03-04"});
    let corpus = create_corpus(vec![("article", reference); 4]);
    let predictions = json!([
        {"title": "a title!", "author": "Nobody", "date": "2025-03-04T23:00:00-05:00"},
        {"title": "Title A", "date": "2025/3/4"},
        {"date": "2025-04-03"},
        {},
    ]);
    let report = score_predictions(&corpus, predictions);
    assert_near(report.overall(Measure::Title), 0.25);
    assert_near(report.overall(Measure::TitleWrong), 0.5);
    assert_near(report.overall(Measure::Date), 0.5);
    assert_near(report.overall(Measure::DateWrong), 1.0 / 3.0);
    assert_eq!(report.overall(Measure::Author), None);
}

#[test]
fn routing_confidence_and_long_pages_are_reported() {
    let corpus =
        create_corpus((0..10).map(|id| text_page("forum", if id == 3 { "a b c d" } else { "a" })));
    let predictions = |id| match id {
        3 => json!({"text": "a", "page_type": "article", "confidence": 0.3}),
        _ => json!({"text": "a", "page_type": "forum", "confidence": 1.0}),
    };
    let report = score_predictions(&corpus, (0..10).map(predictions).collect());
    assert_near(report.overall(Measure::Router), 0.9);
    assert_near(report.overall(Measure::LongRecall), 0.25);
    let bins: Vec<_> =
        report.calibration.iter().map(|it| (it.pages, it.confidence, it.f1)).collect();
    assert_eq!(bins, [(1, 0.3, 0.4), (9, 1.0, 1.0)]);
}

#[test]
fn intervals_match_binomial_theory_and_depend_on_seed() {
    let corpus = create_corpus((0..400).map(|_| text_page("article", "a")));
    let predictions = (0..400).map(|id| json!({"text": if id % 2 == 0 { "a" } else { "b" }}));
    let report = score_predictions(&corpus, predictions.collect());
    // A fair coin tossed 400 times: 0.5 ± 1.96 × 0.025.
    let f1 = report.rows[0].measures[&Measure::F1];
    assert!((f1.low - 0.451).abs() < 0.005 && (f1.high - 0.549).abs() < 0.005, "{f1:?}");
    let seeded = |seed| report.clone().resample(seed, None).unwrap().rows;
    assert_eq!(seeded(0), report.rows);
    assert!((1..5).any(|seed| seeded(seed) != report.rows));
}

#[test]
fn mix_reweights_page_types() {
    let report = score_two_types("a b c d", "z");
    let mixed = |mix: &str| report.clone().resample(0, Some(mix.parse()?));
    let weighted = mixed("Documentation=80, article=20").unwrap();
    assert_near(weighted.value(Group::Mix, Measure::F1), 0.2);
    assert_near(weighted.overall(Measure::F1), 0.75);
    for (mix, cause) in [
        ("forum=1", "no page of type forum"),
        ("blog=1", "unknown name `blog`"),
        ("article=-1", "TYPE=SHARE"),
        ("article=nan", "TYPE=SHARE"),
        ("article=0", "positive sum"),
        ("article=1,article=2", "twice"),
    ] {
        let error = mixed(mix).unwrap_err().to_string();
        assert!(error.contains(cause), "{mix}: {error}");
    }
}

#[test]
fn comparison_flags_type_regression_when_aggregate_improves() {
    let (before, after) = (score_two_types("a", "a b c d"), score_two_types("a b c d", "a"));
    let comparison = Comparison::new(&before, &after).unwrap();
    assert_near(comparison.rows[0].value(Measure::F1), 0.3);
    let [reversal] = comparison.reversals[..] else { panic!("{:?}", comparison.reversals) };
    assert_eq!((reversal.group, reversal.significant), (Group::Type(Documentation), true));
    assert!(comparison.to_string().contains("! documentation f1 1.000 to 0.400"));
    assert!(comparison.worst_table(1).contains("030"));

    let backwards = Comparison::new(&after, &before).unwrap();
    assert_eq!(backwards.reversals[0].group, Group::Type(Documentation));
    assert_eq!(Comparison::new(&before, &before).unwrap().reversals, []);
    assert!(Study::new(before, [after]).unwrap().to_string().contains("0.400 !"));
}

#[test]
fn differences_are_paired_by_page() {
    // The pages vary widely, but each gains exactly a quarter.
    let corpus = create_corpus((0..30).map(|_| text_page("article", "a b c d")));
    let outputs = ["", "a", "a b", "a b c"];
    let [before, after] = [0, 1].map(|gain| {
        score_predictions(
            &corpus,
            (0..30).map(|id| json!({"text": outputs[id % 3 + gain]})).collect(),
        )
    });
    let change = Comparison::new(&before, &after).unwrap().rows[0].measures[&Measure::Recall];
    assert_near(change.low, 0.25);
    assert_near(change.high, 0.25);
    let error = Comparison::new(&before, &score_two_types("a", "a")).unwrap_err();
    assert!(error.to_string().contains("different pages"));
}

#[test]
fn floors_detect_type_regression_and_fingerprint_mismatch() {
    let dir = TempDir::new().unwrap();
    let file = dir.path().join("floors.json");
    let before = score_two_types("a b", "a b c d");
    fs::write(&file, serde_json::to_string(&Floors::of(&before, 0.01)).unwrap()).unwrap();
    let floors = Floors::load(&file).unwrap();
    assert_eq!(floors.breaches(&before), [""; 0]);
    assert_eq!(
        floors.breaches(&score_two_types("a b c d", "a b c")),
        ["documentation f1 0.8571 is under its floor of 0.990"]
    );
    assert!(
        floors.breaches(&score_two_types("a", "a b c d")).iter().any(|it| it.contains("ceiling"))
    );
    let other =
        score_predictions(&create_corpus([text_page("article", "a")]), json!([{"text": "a"}]));
    assert!(floors.breaches(&other)[0].contains("not for"));

    let write = |floors| json!({"fingerprint": before.fingerprint, "floors": floors}).to_string();
    fs::write(&file, write(json!({"forum": {"f1": 0.1}}))).unwrap();
    assert!(Floors::load(&file).unwrap().breaches(&before)[0].contains("not measured"));
    fs::write(&file, write(json!({}))).unwrap();
    assert!(Floors::load(&file).is_err());
}

#[test]
fn report_round_trips_through_json() {
    let dir = TempDir::new().unwrap();
    let report =
        score_two_types("a b c", "a").resample(7, Some("article=1".parse().unwrap())).unwrap();
    fs::write(dir.path().join("run.json"), serde_json::to_string(&report).unwrap()).unwrap();
    let read = Report::load(dir.path().join("run.json")).unwrap();
    assert_eq!(read.pages, report.pages);
    assert_eq!(read.to_string(), report.to_string());
}

#[test]
fn version_1_report_loads_without_loss() {
    /// Asserts that every value of `expected` is in `actual`, which may have further keys.
    fn assert_contains(actual: &Value, expected: &Value, path: &str) {
        match expected {
            Value::Object(fields) => fields.iter().for_each(|(key, expected)| {
                assert_contains(&actual[key], expected, &format!("{path}.{key}"));
            }),
            Value::Array(items) => {
                assert_eq!(actual.as_array().map(Vec::len), Some(items.len()), "{path}");
                for (index, expected) in items.iter().enumerate() {
                    assert_contains(&actual[index], expected, &format!("{path}[{index}]"));
                }
            }
            _ => assert_eq!(actual, expected, "{path}"),
        }
    }

    let path = "fixtures/stored/version-1-report.json";
    let report = Report::load(path).unwrap();
    let stored = serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap();
    assert_contains(&serde_json::to_value(&report).unwrap(), &stored, "report");
    assert_eq!(report.pages.len(), 14);

    // The aggregates can be recomputed from the stored per-page scores.
    let resampled = report.clone().resample(report.seed, None).unwrap();
    for row in &report.rows {
        for (&measure, estimate) in &row.measures {
            assert_near(resampled.value(row.group, measure), estimate.value);
        }
    }
}

#[test]
fn diff_attributes_words_to_differing_lines() {
    let corpus = create_corpus([text_page("article", "The lost line\nThe cat sat on the mat")]);
    let predictions = Prediction::new("Menu\u{1b}[2J\nThe cat sat on the mat");
    let diff = PageDiff::new(&corpus.pages()[0], &predictions);
    let [missed] = &diff.missed[..] else { panic!("{:?}", diff.missed) };
    assert_eq!(missed.words, ["the", "lost", "line"]);
    let printed = diff.to_string();
    assert!(printed.contains("- The lost line") && printed.contains("+ Menu"), "{printed}");
    assert!(!printed.contains('\u{1b}'));
}

#[test]
fn plot_includes_every_type_and_escapes_names() {
    let mut report = score_two_types("a b c d", "a");
    report.setup.name = "<script>&".into();
    let svg = report.to_svg();
    assert!(svg.contains("&lt;script&gt;&amp;") && !svg.contains("<script"));
    assert_eq!(svg.matches("<circle").count(), 3 * 3);
    assert!(svg.contains(">documentation<") && svg.contains(">0.400<"));
}

#[test]
fn fingerprint_depends_on_content_not_storage() {
    let dir = create_corpus_directory([text_page("article", "größer")]);
    let load = || Corpus::load(&dir).unwrap();
    let original = load();
    let page = &original.pages()[0];
    assert_eq!((page.site.as_str(), page.page_type), ("site0.example", Article));

    let (html, record) =
        (dir.path().join("html/000.html"), dir.path().join("ground-truth/000.json"));
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(&page.html).unwrap();
    fs::write(html.with_extension("html.gz"), encoder.finish().unwrap()).unwrap();
    fs::remove_file(&html).unwrap();
    let json = fs::read_to_string(&record).unwrap();
    let windows = format!("\u{feff}{}", json.replace('\n', "\r\n").replace("article", "Article"));
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [windows.as_bytes(), &utf16] {
        fs::write(&record, saved).unwrap();
        assert_eq!(load().fingerprint(), original.fingerprint());
    }

    fs::write(&record, json.replace("größer", "kleiner")).unwrap();
    assert_ne!(load().fingerprint(), original.fingerprint());
    fs::write(&record, json).unwrap();
    fs::remove_file(html.with_extension("html.gz")).unwrap();
    fs::write(&html, "<p>changed</p>").unwrap();
    assert_ne!(load().fingerprint(), original.fingerprint());
}

#[test]
fn invalid_corpus_error_names_the_cause() {
    let error = |dir: &Path| Corpus::load(dir).unwrap_err().to_string();
    assert!(error(Path::new("no/such/directory")).contains("ground-truth"));
    assert!(error(create_corpus_directory([]).path()).contains("no pages"));
    assert!(
        error(create_corpus_directory([text_page("blog", "a")]).path())
            .contains("unknown name `blog`")
    );
    let ambiguous = ("article", json!({"publish_date": "03/04/2025"}));
    assert!(error(create_corpus_directory([ambiguous]).path()).contains("YYYY-MM-DD"));
    for (file, content) in [("ground-truth/000.json", "{"), ("html/000.html.gz", "not gzip")] {
        let dir = create_corpus_directory([text_page("article", "a")]);
        fs::write(dir.path().join(file), content).unwrap();
        assert!(error(dir.path()).contains(file));
    }
}

#[test]
fn missing_prediction_is_scored_as_empty() {
    let dir = create_corpus_directory((0..4).map(|_| text_page("article", "a")));
    let (corpus, file) = (Corpus::load(&dir).unwrap(), dir.path().join("predictions.json"));
    let load = |predictions: Value| {
        fs::write(&file, predictions.to_string()).unwrap();
        Prediction::load_all(&file, &corpus)
    };
    let predictions =
        load(json!({"000": "a", "001": null, "002": {"text": "a", "title": null}})).unwrap();
    let report = Report::new(&corpus, &predictions, Setup::new("other", Training::Unknown));
    assert_near(report.overall(Measure::F1), 0.5);
    assert!(report.to_string().contains("1, scored as empty; first 003"));
    for (predictions, cause) in [
        (json!({"0": "a"}), "such as \"000\""),
        (json!({"000": 1}), "expected a text"),
        (json!({"000": {"txt": "a"}}), "unknown field `txt`"),
    ] {
        assert!(load(predictions).unwrap_err().to_string().contains(cause));
    }
}

const ARTICLE_TEXT: &str = "The tide comes in twice a day, about fifty minutes later each time.";

/// One page with a menu, a paragraph, a bare link and a label.
fn create_article_corpus(reference: &str) -> Corpus {
    let dir = create_corpus_directory([text_page("article", reference)]);
    let html =
        format!("<nav>Home News</nav><p>{ARTICLE_TEXT}<p><a href=/more>More to read.</a><p>Share");
    fs::write(dir.path().join("html/000.html"), html).unwrap();
    Corpus::load(dir).unwrap()
}

#[test]
fn ablation_has_a_run_for_each_enabled_pass() {
    let extractor = Extractor::new().main_content(false).enable(Method::LinkDensity);
    let study = Study::ablation(&extractor, &create_article_corpus(ARTICLE_TEXT));
    let words = |name: &str| {
        let run = study.runs().iter().find(|run| run.setup.name == name)?;
        Some(run.pages[0].words?.predicted)
    };
    assert_eq!(words("all passes"), Some(14));
    assert_eq!(words("without landmarks"), Some(16));
    assert_eq!(words("without link-density"), Some(17));
    assert_eq!(words("without comments"), Some(14));
    assert_eq!(words("without short-fragments"), None);
    assert_eq!(words("without main-content"), None);
    assert_eq!(words("without cookie-notice"), Some(14));

    let study = Study::ablation(&Extractor::new(), &create_article_corpus(ARTICLE_TEXT));
    let settings = |name: &str| {
        &study.runs().iter().find(|run| run.setup.name == name).expect(name).setup.settings
    };
    assert!(settings("all passes").contains(SHIPPED_MODEL.version()));
    assert!(!settings("without block-model").contains("model"));
    assert!(!settings("without the router").contains("router"));
}

#[test]
fn report_states_whether_corpus_is_in_sample() {
    let corpus = create_article_corpus(ARTICLE_TEXT);
    assert_eq!(Training::of(&Extractor::new(), &corpus), Training::OtherCorpora);
    let mut stored: Value = serde_json::from_str(&SHIPPED_MODEL.to_json()).unwrap();
    stored["trained_on"] = json!([corpus.fingerprint()]);
    let model = BlockModel::from_json(&stored.to_string()).unwrap();
    let report = Report::of(&Extractor::new().model(Some(model)), &corpus);
    assert!(report.to_string().contains("in sample"));
    assert_eq!((report.calibration.len(), report.overall(Measure::Router).is_some()), (1, true));
}

#[test]
fn filters_are_compared_with_landmarks_baseline() {
    let study = Study::filters(&Extractor::new(), &create_article_corpus(ARTICLE_TEXT));
    let words: Vec<_> =
        study.runs().iter().map(|run| run.pages[0].words.unwrap().predicted).collect();
    assert_eq!(words, [17, 13, 13]);
    let [baseline, three, two] = [0, 1, 2].map(|run| &study.runs()[run].setup);
    assert_eq!(
        (baseline.settings.as_str(), baseline.training),
        ("passes landmarks", Training::NoModel)
    );
    assert!(
        three.settings.contains("sentence-density") && !two.settings.contains("sentence-density")
    );
}

#[test]
fn missed_line_is_traced_to_its_removal() {
    let corpus = create_article_corpus(&format!("Home News\n{ARTICLE_TEXT}\nNowhere on the page"));
    let page = &corpus.pages()[0];
    let extraction = page.extract(&Extractor::new()).unwrap();
    let diff = PageDiff::new(page, &Prediction::from(&extraction)).trace(&extraction);
    let passes: Vec<_> = diff.missed.iter().map(|gap| gap.removal.map(|it| it.method)).collect();
    assert_eq!(passes, [Some(Method::Landmarks), None]);
}

#[test]
fn rejected_page_is_scored_as_empty_and_settings_are_reported() {
    let dir = create_corpus_directory([text_page("article", "a b c d"), text_page("article", "a")]);
    fs::write(dir.path().join("html/001.html"), b"%PDF-1.7\n\0\0\0").unwrap();
    let report = Report::of(&Extractor::new().lean(0.5), &Corpus::load(dir).unwrap());
    assert_near(report.overall(Measure::F1), 0.5);
    assert!(report.pages[1].error.is_some());
    assert!(report.setup.settings.contains("lean=0.5"), "{}", report.setup.settings);
}
