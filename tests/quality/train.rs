//! Training and cross-validation on `fixtures/corpus`.

use pagepith::eval::{Corpus, Measure, Report, Training};
use pagepith::train::Trainer;
use pagepith::{BlockModel, Extractor};

fn load_corpora() -> [Corpus; 1] {
    [Corpus::load("fixtures/corpus").unwrap()]
}

#[test]
fn training_is_deterministic_and_improves_in_sample_f1() {
    let corpora = load_corpora();
    let fit_models = |seed| Trainer::new(&corpora).trees(8).seed(seed).fit().unwrap();
    let (models, repeated) = (fit_models(0), fit_models(0));
    assert_eq!(models.blocks.to_json(), repeated.blocks.to_json());
    assert_eq!(models.router.to_json(), repeated.router.to_json());
    assert_ne!(models.blocks.version(), fit_models(1).blocks.version());

    let deserialized = BlockModel::from_json(&models.blocks.to_json()).unwrap();
    let extractor = Extractor::new().model(Some(deserialized)).router(Some(models.router));
    let trained_report = Report::of(&extractor, &corpora[0]);
    let baseline_report = Report::of(&extractor.main_content(false), &corpora[0]);
    assert_eq!(trained_report.setup.training, Training::InSample);
    assert!(trained_report.overall(Measure::F1) > baseline_report.overall(Measure::F1));
}

#[test]
fn cross_validation_scores_every_page_out_of_fold() {
    let corpora = load_corpora();
    let trainer = Trainer::new(&corpora).trees(0);
    assert!(trainer.cross_validate(1).is_err());
    let folds = trainer.cross_validate(2).unwrap();
    let pages = corpora[0].pages();
    let get_version = |site| folds.models_for(site).blocks.version();
    assert!(pages.iter().any(|page| get_version(&page.site) != get_version(&pages[0].site)));
    let report = folds.report("default", &Extractor::new(), &corpora[0]);
    assert_eq!((report.setup.training, report.pages.len()), (Training::OutOfFold, pages.len()));
}

#[test]
fn corpus_without_labels_is_rejected() {
    let directory = tempfile::tempdir().unwrap();
    let files =
        [("html", "a.html", "<p>Tides"), ("ground-truth", "a.json", r#"{"ground_truth": {}}"#)];
    for (subdirectory, name, content) in files {
        std::fs::create_dir(directory.path().join(subdirectory)).unwrap();
        std::fs::write(directory.path().join(subdirectory).join(name), content).unwrap();
    }
    let error = Trainer::new(&[Corpus::load(directory.path()).unwrap()]).fit().unwrap_err();
    assert!(error.to_string().contains("no page has a reference"), "{error}");
}

/// A corpus of three small pages in `language`, whose content is about `topic`.
fn create_corpus(language: &str, topic: &str) -> tempfile::TempDir {
    let directory = tempfile::tempdir().unwrap();
    for index in 0..3 {
        let text =
            format!("The {topic} number {index} comes in twice a day, a little later each time.");
        let html =
            format!("<div><a href=/>Home</a></div><p>{text}</p><div>All rights reserved</div>");
        let reference =
            serde_json::json!({"ground_truth": {"main_content": text, "language": language}});
        for (subdirectory, extension, content) in
            [("html", "html", html), ("ground-truth", "json", reference.to_string())]
        {
            let parent = directory.path().join(subdirectory);
            std::fs::create_dir_all(&parent).unwrap();
            std::fs::write(parent.join(format!("{topic}-{index}.{extension}")), content).unwrap();
        }
    }
    directory
}

#[test]
#[ignore = "trains four times, and is slow without --release"]
fn excluded_language_and_corpus_of_weight_zero_do_not_affect_the_model() {
    let corpora = [("en", "tide"), ("de", "ferry")]
        .map(|(language, topic)| Corpus::load(create_corpus(language, topic)).unwrap());
    let fit_version =
        |trainer: Trainer<'_>| trainer.trees(0).fit().unwrap().blocks.version().to_owned();
    let expected = fit_version(Trainer::new(&corpora[..1]));
    assert_eq!(fit_version(Trainer::new(&corpora).exclude_language("de")), expected);
    assert_eq!(fit_version(Trainer::new(&corpora).corpus_weight(1, 0.0)), expected);
    assert_ne!(fit_version(Trainer::new(&corpora)), expected);
}

#[cfg(feature = "cli")]
#[test]
fn command_rejects_an_absent_language_and_an_empty_training_set() {
    let (corpus, output) = (create_corpus("en", "tide"), tempfile::tempdir().unwrap());
    for (arguments, cause) in [
        (["--exclude-language", "de"], "no page has the language"),
        (["--exclude-language", "en"], "no page has a reference"),
        (["--weights", "0"], "no page has a reference"),
    ] {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_pagepith"));
        command.arg("train").arg(corpus.path()).arg("--output").arg(output.path()).args(arguments);
        let error = String::from_utf8(command.output().unwrap().stderr).unwrap();
        assert!(error.contains(cause), "{arguments:?}: {error}");
    }
}
