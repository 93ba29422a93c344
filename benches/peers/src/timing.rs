//! Times the extractors in interleaved batches, so that load on the machine affects all equally.

use anyhow::{Context, Result};

use crate::extractors::{ExtractorKind, Input};

/// Pages in one batch: enough to warm an extractor's code, too few for the machine's load to drift.
const BATCH_SIZE: usize = 50;

pub struct Timings {
    pub extractor: ExtractorKind,
    /// Milliseconds for each page, in each round.
    pub rounds: Vec<Vec<f64>>,
    /// Each page's output, unless it failed.
    pub outputs: Vec<Option<String>>,
}

impl Timings {
    /// The mean, median and 99th percentile of the pages, each page at the median of its rounds.
    pub fn compute_summary(&self) -> [f64; 3] {
        let compute_page_median =
            |page: usize| compute_percentile(self.rounds.iter().map(|round| round[page]), 50);
        let pages: Vec<_> = (0..self.outputs.len()).map(compute_page_median).collect();
        let [median, p99] = [50, 99].map(|rank| compute_percentile(pages.iter().copied(), rank));
        [pages.iter().sum::<f64>() / pages.len() as f64, median, p99]
    }

    /// The minimum and maximum over rounds of the total time divided by that of `baseline`.
    pub fn compute_ratio_range(&self, baseline: &Self) -> [f64; 2] {
        let total = |round: &Vec<f64>| round.iter().sum::<f64>();
        let ratios = self.rounds.iter().zip(&baseline.rounds).map(|(a, b)| total(a) / total(b));
        [0, 100].map(|rank| compute_percentile(ratios.clone(), rank))
    }
}

/// The nearest-rank percentile.
fn compute_percentile(values: impl Iterator<Item = f64>, rank: usize) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[(values.len() * rank).div_ceil(100).saturating_sub(1)]
}

pub fn time_extractors(
    extractors: &[ExtractorKind],
    pages: &[Input],
    rounds: usize,
) -> Result<Vec<Timings>> {
    let mut runners = Vec::new();
    for &extractor in extractors {
        let mut runner = extractor.start().with_context(|| extractor.name())?;
        // Untimed: loads models and compiles patterns.
        runner(&pages[..1]).with_context(|| extractor.name())?;
        let timings = Timings { extractor, rounds: vec![Vec::new(); rounds], outputs: Vec::new() };
        runners.push((runner, timings));
    }
    for round in 0..rounds {
        eprintln!("round {} of {rounds}", round + 1);
        for (batch_index, pages) in pages.chunks(BATCH_SIZE).enumerate() {
            // The first extractor of a batch has a cold cache, so the order rotates.
            for position in 0..extractors.len() {
                let (runner, timings) =
                    &mut runners[(round + batch_index + position) % extractors.len()];
                for (seconds, output) in runner(pages).with_context(|| timings.extractor.name())? {
                    timings.rounds[round].push(seconds * 1000.0);
                    if round == 0 {
                        timings.outputs.push(output);
                    }
                }
            }
        }
    }
    Ok(runners.into_iter().map(|(_, timings)| timings).collect())
}
