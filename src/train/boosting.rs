//! Gradient boosting of oblivious trees, with the logistic loss.

use rayon::prelude::*;

use super::dataset::Dataset;
use super::labels::Label;
use crate::model::features::table::LEVEL_COUNT;
use crate::model::forest::{Forest, TREE_DEPTH, Tree};
use crate::model::sigmoid;

/// The expected number of rows that are sampled to choose a tree's splits.
const SAMPLED_ROW_COUNT: f32 = 50_000.0;

/// The fraction of the features that is sampled for each tree.
const FEATURE_FRACTION: f32 = 0.3;

/// The sum of the learning rates of all trees.
const TOTAL_LEARNING_RATE: f32 = 16.0;

/// The L2 penalty on leaf values. A page has a total weight of about 1.
const L2_PENALTY: f32 = 1.5;

/// The gradient and the Hessian of the loss, for one row or summed.
type Derivatives = [f32; 2];

/// For one leaf, the cumulative derivatives of the rows up to each feature value.
type Histogram = [Derivatives; LEVEL_COUNT];

struct Booster<'r> {
    columns: Vec<Vec<i8>>,
    labels: &'r [Label],
    scores: Vec<f32>,
}

/// The state of the split search for one feature.
struct SplitCandidate {
    feature: usize,
    /// The feature's value in each sampled row.
    values: Vec<u8>,
    /// One histogram for each current leaf.
    histograms: Vec<Histogram>,
}

pub(super) fn fit_forest(dataset: &Dataset, tree_count: usize, seed: u64) -> Forest {
    let columns =
        (0..dataset.feature_count()).map(|feature| dataset.column(feature).collect()).collect();
    let mut booster =
        Booster { columns, labels: &dataset.labels, scores: vec![0.0; dataset.labels.len()] };
    let mut rng = fastrand::Rng::with_seed(seed);
    // Fewer trees need a higher learning rate.
    let learning_rate = (TOTAL_LEARNING_RATE / tree_count as f32).min(0.3);
    Forest((0..tree_count).map(|_| booster.fit_tree(learning_rate, &mut rng)).collect())
}

impl Booster<'_> {
    fn fit_tree(&mut self, learning_rate: f32, rng: &mut fastrand::Rng) -> Tree {
        let derivatives: Vec<Derivatives> = self
            .scores
            .iter()
            .zip(self.labels)
            .map(|(score, label)| {
                let probability = sigmoid(*score);
                [
                    (probability - label.content_fraction) * label.weight,
                    probability * (1.0 - probability) * label.weight,
                ]
            })
            .collect();
        let splits = self.choose_splits(&derivatives, rng);

        let mut leaves = vec![0u8; derivatives.len()];
        for &(feature, threshold) in &splits {
            apply_split(
                &mut leaves,
                self.columns[feature as usize].iter().map(|value| *value > threshold),
            );
        }
        let mut sums = [[0.0f64; 2]; 1 << TREE_DEPTH];
        for (leaf, row_derivatives) in leaves.iter().zip(&derivatives) {
            let sum = &mut sums[*leaf as usize];
            *sum = [sum[0] + f64::from(row_derivatives[0]), sum[1] + f64::from(row_derivatives[1])];
        }
        let values = sums.map(|[gradient, hessian]| {
            (-learning_rate * gradient as f32 / (hessian as f32 + L2_PENALTY) / Forest::LEAF_SCALE)
                .round() as i32
        });
        for (score, leaf) in self.scores.iter_mut().zip(leaves) {
            *score += values[leaf as usize] as f32 * Forest::LEAF_SCALE;
        }
        Tree { splits, leaves: values.to_vec() }
    }

    fn choose_splits(
        &self,
        derivatives: &[Derivatives],
        rng: &mut fastrand::Rng,
    ) -> [(u16, i8); TREE_DEPTH] {
        // Importance sampling: rows are drawn in proportion to their derivatives, and reweighted by
        // the inverse probability.
        let compute_importance =
            |row_derivatives: &Derivatives| row_derivatives[0].abs() + row_derivatives[1];
        let scale = SAMPLED_ROW_COUNT / derivatives.iter().map(compute_importance).sum::<f32>();
        let (rows, derivatives): (Vec<usize>, Vec<Derivatives>) = derivatives
            .iter()
            .enumerate()
            .filter_map(|(row, row_derivatives)| {
                let probability = (compute_importance(row_derivatives) * scale).min(1.0);
                (rng.f32() < probability)
                    .then(|| (row, row_derivatives.map(|derivative| derivative / probability)))
            })
            .unzip();
        let mut features: Vec<usize> = (0..self.columns.len()).collect();
        rng.shuffle(&mut features);
        features.truncate((features.len() as f32 * FEATURE_FRACTION) as usize);
        let mut candidates: Vec<SplitCandidate> = features
            .into_par_iter()
            .map(|feature| {
                let values = rows.iter().map(|&row| self.columns[feature][row] as u8).collect();
                SplitCandidate { feature, values, histograms: Vec::new() }
            })
            .collect();

        let mut leaves = vec![0u8; rows.len()];
        std::array::from_fn(|_| {
            // Histogram subtraction: only the smaller side of the previous split is accumulated.
            let right_count = leaves.iter().filter(|leaf| **leaf & 1 == 1).count();
            let side =
                u8::from(!candidates[0].histograms.is_empty() && right_count * 2 < leaves.len());
            let side_rows: Vec<_> = (0..rows.len())
                .filter(|&row| leaves[row] & 1 == side)
                .map(|row| (row as u32, leaves[row] / 2, derivatives[row]))
                .collect();
            let best_splits: Vec<(f32, u8)> = candidates
                .par_iter_mut()
                .map(|candidate| {
                    candidate.update_histograms(&side_rows, side);
                    candidate.find_best_split()
                })
                .collect();
            let best = (0..best_splits.len())
                .max_by(|left, right| best_splits[*left].0.total_cmp(&best_splits[*right].0))
                .unwrap_or(0);
            apply_split(
                &mut leaves,
                candidates[best].values.iter().map(|value| *value > best_splits[best].1),
            );
            (candidates[best].feature as u16, best_splits[best].1 as i8)
        })
    }
}

fn apply_split(leaves: &mut [u8], comparisons: impl Iterator<Item = bool>) {
    leaves
        .iter_mut()
        .zip(comparisons)
        .for_each(|(leaf, is_above)| *leaf = leaf.wrapping_add(*leaf) | u8::from(is_above));
}

impl SplitCandidate {
    /// Splits each histogram in two. `rows` has the index, parent leaf and derivatives of each row
    /// on `side` of the split.
    fn update_histograms(&mut self, rows: &[(u32, u8, Derivatives)], side: u8) {
        let mut side_histograms = vec![[[0.0; 2]; LEVEL_COUNT]; self.histograms.len().max(1)];
        for &(row, leaf, row_derivatives) in rows {
            let cell = &mut side_histograms[leaf as usize]
                [self.values[row as usize] as usize % LEVEL_COUNT];
            *cell = [cell[0] + row_derivatives[0], cell[1] + row_derivatives[1]];
        }
        for histogram in &mut side_histograms {
            for value in 1..LEVEL_COUNT {
                histogram[value] =
                    [0, 1].map(|index| histogram[value][index] + histogram[value - 1][index]);
            }
        }
        if self.histograms.is_empty() {
            self.histograms = side_histograms;
            return;
        }
        let pairs = self.histograms.iter().zip(side_histograms).flat_map(|(parent, child)| {
            let sibling = std::array::from_fn(|value| {
                [0, 1].map(|index| parent[value][index] - child[value][index])
            });
            if side == 0 { [child, sibling] } else { [sibling, child] }
        });
        self.histograms = pairs.collect();
    }

    /// Returns the highest gain, summed over all leaves, and its threshold.
    fn find_best_split(&self) -> (f32, u8) {
        let compute_gain =
            |[gradient, hessian]: Derivatives| gradient * gradient / (hessian + L2_PENALTY);
        let mut gains = [0.0; LEVEL_COUNT];
        for histogram in &self.histograms {
            let total = histogram[LEVEL_COUNT - 1];
            for (gain, below) in gains.iter_mut().zip(histogram) {
                *gain += compute_gain(*below)
                    + compute_gain([total[0] - below[0], total[1] - below[1]])
                    - compute_gain(total);
            }
        }
        gains
            .into_iter()
            .zip(0..)
            .fold((f32::MIN, 0), |best, split| if split.0 > best.0 { split } else { best })
    }
}
