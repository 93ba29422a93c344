//! The labelled feature rows on which the forest and the network are trained.

use super::labels::Label;
use crate::model::features::table::{FeatureTable, LANE_COUNT};

/// Rows below this weight are subsampled in proportion to their weight, then given this weight.
const MIN_ROW_WEIGHT: f32 = 0.005;

#[derive(Default)]
pub(super) struct Dataset {
    /// The feature values in row-major order.
    values: Vec<i8>,
    pub labels: Vec<Label>,
    folds: Vec<usize>,
}

impl Dataset {
    pub fn add_rows(
        &mut self,
        table: &FeatureTable,
        labels: impl Iterator<Item = Label>,
        fold: usize,
        rng: &mut fastrand::Rng,
    ) {
        let batches: Vec<_> = table.row_batches().collect();
        for (row, label) in
            labels.enumerate().filter(|(_, label)| label.weight > MIN_ROW_WEIGHT * rng.f32())
        {
            self.values
                .extend(batches[row / LANE_COUNT].iter().map(|column| column[row % LANE_COUNT]));
            self.labels.push(Label { weight: label.weight.max(MIN_ROW_WEIGHT), ..label });
            self.folds.push(fold);
        }
    }

    /// Returns a copy without the rows of `fold`.
    pub fn exclude_fold(&self, fold: usize) -> Self {
        let mut subset = Self::default();
        for row in (0..self.labels.len()).filter(|&row| self.folds[row] != fold) {
            subset.values.extend_from_slice(self.row(row));
            subset.labels.push(self.labels[row]);
            subset.folds.push(self.folds[row]);
        }
        subset
    }

    pub fn feature_count(&self) -> usize {
        self.values.len() / self.labels.len().max(1)
    }

    pub fn row(&self, row: usize) -> &[i8] {
        &self.values[row * self.feature_count()..][..self.feature_count()]
    }

    pub fn column(&self, feature: usize) -> impl Iterator<Item = i8> {
        self.values[feature..].iter().step_by(self.feature_count()).copied()
    }
}
