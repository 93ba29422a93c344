//! Regression thresholds for the metrics of one corpus.

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize};

use super::{
    Group, Measure, Report,
    files::{file_error, read_json},
    samples::{MetricSample, MetricSamples, compute_mean, compute_standard_deviation},
};
use crate::Error;

/// The distance of a bound from the mean of several seeds, in standard deviations. It is wide
/// because the deviation is estimated from few seeds and a corpus has dozens of bounds.
const MARGIN_IN_DEVIATIONS: f64 = 4.0;

/// The minimum distance of a bound from the mean of several seeds.
const MIN_MARGIN: f64 = 0.003;

/// Bounds for the aggregate, each type and each language, valid for one corpus. A bound on an error
/// rate, such as [`Measure::Lost`], is a ceiling.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Floors {
    fingerprint: String,
    floors: BTreeMap<Group, BTreeMap<Measure, f64>>,
}

impl Floors {
    /// Bounds at a distance of `margin` from the values of `report`: its text metrics for every
    /// type and every language with at least 30 pages, and its error rates, routing, metadata,
    /// status and records for the aggregate.
    pub fn of(report: &Report, margin: f64) -> Self {
        Self::from_margins(std::slice::from_ref(report), |_| margin)
            .expect("a single report is consistent")
    }

    /// The same bounds from the reports of several training seeds. Each is 4 standard deviations
    /// from their mean, and at least 0.003, or one page for a share of pages.
    ///
    /// # Errors
    /// If there are fewer than 2 reports, or they differ in their corpus or training status.
    pub fn from_reports(reports: &[Report]) -> Result<Self, Error> {
        if reports.len() < 2 {
            let problem =
                format!("floors need at least 2 reports of a corpus, got {}", reports.len());
            return Err(Error::Invalid { what: "reports", problem });
        }
        Self::from_margins(reports, |sample| {
            let page_share = f64::from(sample.measure.is_binary()) / sample.page_count as f64;
            let spread = MARGIN_IN_DEVIATIONS * compute_standard_deviation(&sample.values);
            spread.max(MIN_MARGIN).max(page_share)
        })
    }

    fn from_margins(
        reports: &[Report],
        get_margin: impl Fn(&MetricSample) -> f64,
    ) -> Result<Self, Error> {
        let floors = MetricSamples::from_reports(reports)?.reduce(|sample| {
            let (mean, margin) = (compute_mean(&sample.values), get_margin(sample));
            let thousandths = match sample.measure.lower_is_better() {
                true => ((mean + margin) * 1000.0).ceil(),
                false => ((mean - margin) * 1000.0).floor(),
            };
            has_bound(sample.group, sample.measure).then(|| thousandths.clamp(0.0, 1000.0) / 1000.0)
        });
        Ok(Self { fingerprint: reports[0].fingerprint.clone(), floors })
    }

    /// Reads floors that were saved as JSON.
    ///
    /// # Errors
    /// If the file is unreadable, malformed, or sets no bound.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let floors: Self = read_json(path.as_ref())?;
        if floors.floors.values().all(BTreeMap::is_empty) {
            return Err(file_error(path.as_ref(), "the file sets no floor"));
        }
        Ok(floors)
    }

    /// A message for each bound that `report` violates or has no value for; empty if it passes.
    /// A report on another corpus never passes.
    #[must_use]
    pub fn breaches(&self, report: &Report) -> Vec<String> {
        self.check_values(&report.fingerprint, |group, measure| report.value(group, measure))
    }

    pub(super) fn check_values(
        &self,
        fingerprint: &str,
        get_value: impl Fn(Group, Measure) -> Option<f64>,
    ) -> Vec<String> {
        if fingerprint != self.fingerprint {
            let (expected, actual) = (&self.fingerprint, fingerprint);
            return vec![format!("the floors are for the corpus {expected:?}, not for {actual:?}")];
        }
        let mut breaches = Vec::new();
        for (&group, bounds) in &self.floors {
            for (&measure, &bound) in bounds {
                let problem = match (get_value(group, measure), measure.lower_is_better()) {
                    (None, _) => "was not measured, but has a bound".into(),
                    (Some(value), true) if value > bound => {
                        format!("{value:.4} is over its ceiling")
                    }
                    (Some(value), false) if value < bound => {
                        format!("{value:.4} is under its floor")
                    }
                    _ => continue,
                };
                breaches.push(format!("{group} {measure} {problem} of {bound:.3}"));
            }
        }
        breaches
    }
}

/// Whether generated floors include `measure` for `group`.
fn has_bound(group: Group, measure: Measure) -> bool {
    use Measure::*;
    match measure {
        F1 | Markdown | SnippetF1 => true,
        Lost | Whole | Exact | Overconfident | Unstable | Router | Title | Author | Date => {
            group == Group::All
        }
        StatusDetected | FalseError | PostF1 | PostAuthor | PostDate | PriceF1 | SkuF1
        | AvailabilityF1 | ItemTitles | ItemPages | NextPageF1 => group == Group::All,
        _ => false,
    }
}
