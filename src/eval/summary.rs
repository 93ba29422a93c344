//! The aggregate metric values of a pair of models, small enough to commit beside them.

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize};

use super::{
    Floors, Group, Measure, Report, Training,
    files::read_json,
    samples::{MetricSamples, compute_mean},
};
use crate::{BlockModel, Error, Router};

/// The aggregate values of one or more reports on a corpus, with the versions of the models that
/// they stand for. It holds no page id, text or URL.
///
/// A summary of out-of-fold reports is a [quality gate](Self::check_gate) for the models. A summary
/// of the models' own run is a [snapshot](Self::check_snapshot) that detects changes of code.
///
/// ```
/// use pagepith::eval::{Corpus, Report, Summary};
/// use pagepith::{Extractor, SHIPPED_MODEL, default_router};
///
/// let corpus = Corpus::load("fixtures/corpus")?;
/// let reports = [Report::of(&Extractor::new(), &corpus)];
/// let snapshot = Summary::from_reports(&reports, &SHIPPED_MODEL, default_router())?;
/// let changed = Report::of(&Extractor::new().main_content(false), &corpus);
/// assert!(!snapshot.check_snapshot(&changed, 0.001).is_empty());
/// # Ok::<(), pagepith::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The [version](BlockModel::version) of the block model.
    pub model_version: String,
    /// The [version](Router::version) of the router.
    pub router_version: String,
    /// The corpus's [split](super::Corpus::split).
    pub split: String,
    /// The corpus's [fingerprint](super::Corpus::fingerprint).
    pub fingerprint: String,
    /// Whether the scored pages were in the training data.
    pub training: Training,
    /// The settings of each report, which include its seed if it is out of fold.
    pub settings: Vec<String>,
    /// The mean over the reports, to four decimals, for the aggregate, each type, and each language
    /// with at least 30 pages.
    pub values: BTreeMap<Group, BTreeMap<Measure, f64>>,
}

impl Summary {
    /// Averages `reports`, such as those of several seeds. For out-of-fold reports, `model` and
    /// `router` are the ones trained on all folds with the same data and settings.
    ///
    /// # Errors
    /// If `reports` is empty, or they differ in their corpus or training status.
    pub fn from_reports(
        reports: &[Report],
        model: &BlockModel,
        router: &Router,
    ) -> Result<Self, Error> {
        let samples = MetricSamples::from_reports(reports)?;
        let round_mean = |values: &[f64]| (compute_mean(values) * 1e4).round() / 1e4;
        Ok(Self {
            model_version: model.version().to_owned(),
            router_version: router.version().to_owned(),
            split: reports[0].split.clone(),
            fingerprint: reports[0].fingerprint.clone(),
            training: reports[0].setup.training,
            settings: reports.iter().map(|report| report.setup.settings.clone()).collect(),
            values: samples.reduce(|sample| Some(round_mean(&sample.values))),
        })
    }

    /// Reads a summary that was saved as JSON.
    ///
    /// # Errors
    /// If the file is unreadable or not a summary.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        read_json(path.as_ref())
    }

    /// A metric over one group, if the summary has it.
    pub fn value(&self, group: Group, measure: Measure) -> Option<f64> {
        self.values.get(&group)?.get(&measure).copied()
    }

    /// A message for each failure of the quality gate; empty if the summary is out of fold, names
    /// the versions of `model` and `router`, and satisfies `floors`.
    #[must_use]
    pub fn check_gate(&self, model: &BlockModel, router: &Router, floors: &Floors) -> Vec<String> {
        let mut failures = Vec::new();
        if self.training != Training::OutOfFold {
            failures.push(format!("the summary must be out of fold, got \"{}\"", self.training));
        }
        for (name, stored, actual) in [
            ("block model", &self.model_version, model.version()),
            ("router", &self.router_version, router.version()),
        ] {
            if stored != actual {
                failures.push(format!("the summary is for {name} {stored}, not for {actual}"));
            }
        }
        failures.extend(floors.check_values(&self.fingerprint, |group, it| self.value(group, it)));
        failures
    }

    /// A message for each value that `report` lacks or that differs by more than `tolerance`, in
    /// either direction; empty if all match. A report on another corpus never matches.
    #[must_use]
    pub fn check_snapshot(&self, report: &Report, tolerance: f64) -> Vec<String> {
        if report.fingerprint != self.fingerprint {
            let (expected, actual) = (&self.fingerprint, &report.fingerprint);
            return vec![format!(
                "the snapshot is for the corpus {expected:?}, not for {actual:?}"
            )];
        }
        let mut failures = Vec::new();
        for (&group, values) in &self.values {
            for (&measure, &expected) in values {
                let actual = match report.value(group, measure) {
                    Some(actual) if (actual - expected).abs() <= tolerance => continue,
                    Some(actual) => format!("is {actual:.4}"),
                    None => "was not measured".into(),
                };
                failures.push(format!("{group} {measure} {actual}, expected {expected:.4}"));
            }
        }
        failures
    }
}
