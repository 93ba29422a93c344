//! Bootstrap confidence intervals, stratified by page type.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Group, Measure, Mix, PageScore, metric::Terms};
use crate::PageType;

pub(super) const RESAMPLE_COUNT: usize = 2000;

/// A metric value with its 95% percentile bootstrap interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The point estimate, without resampling.
    pub value: f64,
    /// The lower bound of the interval.
    pub low: f64,
    /// The upper bound of the interval.
    pub high: f64,
    /// The number of pages that the metric applies to.
    pub pages: usize,
}

/// The metric values of one group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// The group of pages.
    pub group: Group,
    /// The number of pages in the group.
    pub pages: usize,
    /// Every metric that applies to at least one of the pages.
    pub measures: BTreeMap<Measure, Estimate>,
}

impl Row {
    /// The value of a measure, if it applies.
    pub fn value(&self, measure: Measure) -> Option<f64> {
        self.measures.get(&measure).map(|estimate| estimate.value)
    }
}

/// Aggregates `pages` by group. With `baseline`, the rows hold `pages` minus `baseline`.
///
/// The samples depend only on `seed` and the page types, so both runs are resampled identically and
/// their differences are paired.
pub(super) fn compute_rows(
    pages: &[PageScore],
    baseline: Option<&[PageScore]>,
    mix: Option<&Mix>,
    seed: u64,
) -> Vec<Row> {
    let page_counts: Vec<_> =
        PageType::ALL.iter().map(|&it| filter_by_type(pages, it).count()).collect();
    let groups = compute_group_weights(&page_counts, mix);
    let estimate_groups = |&measure: &Measure| {
        let current = Resampled::new(pages, measure, seed)?;
        let baseline = match baseline {
            Some(baseline) => Some(Resampled::new(baseline, measure, seed)?),
            None => None,
        };
        let estimates = groups.iter().map(|(_, weights)| {
            let mut values = current.compute_values(weights);
            if let Some(baseline) = &baseline {
                let pairs = values.iter_mut().zip(baseline.compute_values(weights));
                pairs.for_each(|(current, baseline)| *current -= baseline);
            }
            compute_estimate(values, count_weighted_pages(&current.page_counts, weights))
        });
        Some((measure, estimates.collect::<Vec<_>>()))
    };
    let columns: Vec<_> = Measure::ALL.par_iter().filter_map(estimate_groups).collect();
    let build_row = |(index, (group, weights)): (usize, &(Group, Vec<f64>))| Row {
        group: *group,
        pages: count_weighted_pages(&page_counts, weights),
        measures: columns.iter().filter_map(|(measure, it)| Some((*measure, it[index]?))).collect(),
    };
    groups.iter().enumerate().map(build_row).collect()
}

/// Like [`compute_rows`], with a row for each language of `pages`, largest first. Empty if all
/// pages have the same language.
pub(super) fn compute_language_rows(
    pages: &[PageScore],
    baseline: Option<&[PageScore]>,
    seed: u64,
) -> Vec<Row> {
    let languages: BTreeSet<_> = pages.iter().map(|page| page.language).collect();
    if languages.len() < 2 {
        return Vec::new();
    }
    let build_row = |language| {
        // By the languages of `pages`, since a stored baseline may have none.
        let filter_scores = |scores: &[PageScore]| -> Vec<_> {
            let pairs = scores.iter().zip(pages).filter(|(_, page)| page.language == language);
            pairs.map(|(score, _)| score.clone()).collect()
        };
        let baseline = baseline.map(filter_scores);
        let aggregate =
            compute_rows(&filter_scores(pages), baseline.as_deref(), None, seed).swap_remove(0);
        Row { group: Group::Language(language), ..aggregate }
    };
    let mut rows: Vec<_> = languages.into_iter().map(build_row).collect();
    rows.sort_by_key(|row| std::cmp::Reverse(row.pages));
    rows
}

fn filter_by_type(pages: &[PageScore], page_type: PageType) -> impl Iterator<Item = &PageScore> {
    pages.iter().filter(move |page| page.page_type == page_type)
}

fn count_weighted_pages(page_counts: &[usize], weights: &[f64]) -> usize {
    page_counts.iter().zip(weights).filter(|(_, weight)| **weight > 0.0).map(|(size, _)| size).sum()
}

/// Each group, with the weight that it gives a page of each type.
fn compute_group_weights(page_counts: &[usize], mix: Option<&Mix>) -> Vec<(Group, Vec<f64>)> {
    let size = |page_type: PageType| page_counts[page_type as usize];
    let weights = |weight_of: &dyn Fn(PageType) -> f64| {
        PageType::ALL.iter().map(|&it| weight_of(it)).collect()
    };
    let mut groups = vec![(Group::All, weights(&|_| 1.0))];
    if let Some(mix) = mix {
        groups.push((Group::Mix, weights(&|it| mix.share(it) / size(it).max(1) as f64)));
    }
    if size(PageType::Unknown) < page_counts.iter().sum() {
        for &page_type in PageType::ALL.iter().filter(|&&it| size(it) > 0) {
            groups.push((Group::Type(page_type), weights(&|it| f64::from(it == page_type))));
        }
    }
    groups
}

/// One metric's totals for each page type. Index 0 is the original sample; the rest are resamples.
struct Resampled {
    measure: Measure,
    totals: Vec<Vec<Terms>>,
    page_counts: Vec<usize>,
}

impl Resampled {
    /// `None` if `measure` applies to none of `pages`.
    fn new(pages: &[PageScore], measure: Measure, seed: u64) -> Option<Self> {
        pages.iter().find_map(|page| measure.compute_terms(page))?;
        let add =
            |sum: Terms, page: Option<Terms>| page.map_or(sum, |it| sum.add_weighted(it, 1.0));
        let mut rng = fastrand::Rng::with_seed(seed);
        let totals_by_type = PageType::ALL.iter().map(|&page_type| {
            let terms: Vec<_> =
                filter_by_type(pages, page_type).map(|it| measure.compute_terms(it)).collect();
            let mut totals = vec![terms.iter().copied().fold(Terms::default(), add)];
            if terms.is_empty() {
                return (totals, 0);
            }
            // Sampled as u32, so that a seed gives the same sequence on 32-bit and 64-bit targets.
            let mut draw = |_| terms[rng.u32(..terms.len() as u32) as usize];
            let mut resample = |_| (0..terms.len()).map(&mut draw).fold(Terms::default(), add);
            totals.extend((0..RESAMPLE_COUNT).map(&mut resample));
            (totals, terms.iter().flatten().count())
        });
        let (totals, page_counts) = totals_by_type.unzip();
        Some(Self { measure, totals, page_counts })
    }

    /// The metric on the original sample and on every resample; NaN where it covers no page.
    fn compute_values(&self, weights: &[f64]) -> Vec<f64> {
        let mut sums = vec![Terms::default(); 1 + RESAMPLE_COUNT];
        for (totals, &weight) in self.totals.iter().zip(weights).filter(|(_, it)| **it > 0.0) {
            for (sum, &total) in sums.iter_mut().zip(totals) {
                *sum = sum.add_weighted(total, weight);
            }
        }
        sums.into_iter().map(|sum| self.measure.evaluate(sum)).collect()
    }
}

fn compute_estimate(mut values: Vec<f64>, pages: usize) -> Option<Estimate> {
    let value = Some(values.swap_remove(0)).filter(|value| value.is_finite())?;
    values.retain(|value| value.is_finite());
    values.sort_by(f64::total_cmp);
    let tail = values.len() / 40;
    Some(Estimate { value, low: *values.get(tail)?, high: values[values.len() - 1 - tail], pages })
}
