//! A table of quantized features, laid out for SIMD evaluation.

use std::ops::Range;

/// The number of rows in a [`RowBatch`].
pub(crate) const LANE_COUNT: usize = 32;

/// Feature values are in `0..LEVEL_COUNT`.
pub(crate) const LEVEL_COUNT: usize = 64;

/// The column capacity of a table.
pub(crate) const MAX_COLUMNS: usize = 172;

/// [`LANE_COUNT`] rows in column-major order.
pub(crate) type RowBatch = [[i8; LANE_COUNT]];

/// A sequence of [`RowBatch`]es, with a stride of [`MAX_COLUMNS`].
pub(crate) struct FeatureTable {
    cells: Vec<[i8; LANE_COUNT]>,
    /// The indices of the table's rows within the page.
    rows: Range<usize>,
    /// Each column's group and name.
    names: Vec<(&'static str, &'static str)>,
}

impl FeatureTable {
    pub fn new(rows: Range<usize>) -> Self {
        let cells = vec![[0; LANE_COUNT]; rows.len().div_ceil(LANE_COUNT) * MAX_COLUMNS];
        Self { cells, rows, names: Vec::with_capacity(MAX_COLUMNS) }
    }

    pub fn row_batches(&self) -> impl Iterator<Item = &RowBatch> {
        self.cells.chunks_exact(MAX_COLUMNS).map(|batch| &batch[..self.names.len()])
    }

    pub fn list_names(&self) -> Vec<String> {
        self.names.iter().map(|(group, name)| format!("{group}.{name}")).collect()
    }

    /// Adds columns that have the same `values` in every row.
    pub fn add_constant_columns<const N: usize>(
        &mut self,
        group: &'static str,
        names: [&'static str; N],
        values: [i8; N],
    ) {
        for batch in self.cells.chunks_exact_mut(MAX_COLUMNS) {
            batch[self.names.len()..][..N]
                .copy_from_slice(&values.map(|value| [value; LANE_COUNT]));
        }
        self.names.extend(names.map(|name| (group, name)));
    }

    /// Adds a column for each of `names`. `compute_values` maps a row index to its values.
    #[inline]
    pub fn add_columns<const N: usize>(
        &mut self,
        group: &'static str,
        names: [&'static str; N],
        mut compute_values: impl FnMut(usize) -> [i8; N],
    ) {
        let first_column = self.names.len();
        self.names.extend(names.map(|name| (group, name)));
        let starts = self.rows.clone().step_by(LANE_COUNT);
        for (batch, start) in self.cells.chunks_exact_mut(MAX_COLUMNS).zip(starts) {
            let columns: &mut [_; N] = batch[first_column..]
                .first_chunk_mut()
                .expect("the column count is at most MAX_COLUMNS");
            for (lane, row) in (0..LANE_COUNT).zip(start..self.rows.end) {
                for (column, value) in columns.iter_mut().zip(compute_values(row)) {
                    column[lane] = value;
                }
            }
        }
    }
}
