//! Aligned columns for a terminal.

use std::fmt;

/// Replaces control characters, so that a page or a corpus cannot inject terminal escapes.
pub(super) fn replace_control_chars(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

/// Rows of cells, each column as wide as its widest cell.
pub(super) struct Table(Vec<Vec<String>>);

impl Table {
    pub(super) fn new() -> Self {
        Self(Vec::new())
    }

    pub(super) fn push_row(&mut self, cells: impl IntoIterator<Item = impl ToString>) {
        self.0
            .push(cells.into_iter().map(|cell| replace_control_chars(&cell.to_string())).collect());
    }

    fn compute_width(&self, column: usize) -> usize {
        let cells = self.0.iter().filter_map(|row| row.get(column));
        cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
    }
}

impl fmt::Display for Table {
    fn fmt(&self, output: &mut fmt::Formatter<'_>) -> fmt::Result {
        let columns = self.0.iter().map(Vec::len).max().unwrap_or(0);
        let widths: Vec<_> = (0..columns).map(|column| self.compute_width(column)).collect();
        for row in &self.0 {
            let mut line = String::new();
            for (cell, width) in row.iter().zip(&widths) {
                line += cell;
                line += &" ".repeat(width + 2 - cell.chars().count());
            }
            writeln!(output, "{}", line.trim_end())?;
        }
        Ok(())
    }
}
