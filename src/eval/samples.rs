//! Collects each metric's values across several reports on one corpus.

use std::collections::BTreeMap;

use super::{Group, Measure, Report, Row};
use crate::Error;

/// A language with fewer pages is too noisy for a floor or a summary.
const MIN_LANGUAGE_PAGE_COUNT: usize = 30;

/// The values of one metric in one group, one for each report.
pub(super) struct MetricSample {
    pub group: Group,
    pub measure: Measure,
    /// The number of pages that the metric applies to in the first report.
    pub page_count: usize,
    pub values: Vec<f64>,
}

/// A sample for each metric that all reports have, except in the mix and in small languages.
pub(super) struct MetricSamples(Vec<MetricSample>);

impl MetricSamples {
    /// Fails if `reports` is empty, or they differ in their corpus or training status.
    pub fn from_reports(reports: &[Report]) -> Result<Self, Error> {
        let invalid = |problem| Error::Invalid { what: "reports", problem };
        let first = reports.first().ok_or_else(|| invalid("the list is empty".into()))?;
        for report in reports {
            first.check_same_pages(report)?;
            let (expected, actual) = (first.setup.training, report.setup.training);
            if actual != expected {
                return Err(invalid(format!("one is \"{expected}\" and another \"{actual}\"")));
            }
        }
        let is_included = |row: &&Row| match row.group {
            Group::Mix => false,
            Group::Language(_) => row.pages >= MIN_LANGUAGE_PAGE_COUNT,
            _ => true,
        };
        let mut samples = Vec::new();
        for &Row { group, ref measures, .. } in first.all_rows().filter(is_included) {
            samples.extend(measures.iter().filter_map(|(&measure, estimate)| {
                let values = reports.iter().map(|report| report.value(group, measure));
                let values = values.collect::<Option<_>>()?;
                Some(MetricSample { group, measure, page_count: estimate.pages, values })
            }));
        }
        Ok(Self(samples))
    }

    /// Reduces each sample to one value, and skips those for which `reducer` returns `None`.
    pub fn reduce(
        &self,
        reducer: impl Fn(&MetricSample) -> Option<f64>,
    ) -> BTreeMap<Group, BTreeMap<Measure, f64>> {
        let mut table = BTreeMap::<_, BTreeMap<_, _>>::new();
        for sample in &self.0 {
            if let Some(value) = reducer(sample) {
                table.entry(sample.group).or_default().insert(sample.measure, value);
            }
        }
        table
    }
}

pub(super) fn compute_mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The sample standard deviation. `values` must have at least 2 elements.
pub(super) fn compute_standard_deviation(values: &[f64]) -> f64 {
    let mean = compute_mean(values);
    let sum_of_squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (sum_of_squares / (values.len() - 1) as f64).sqrt()
}
