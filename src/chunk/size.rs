//! Measures Markdown, and searches for the longest candidate that fits with few measurements.
//!
//! A *size* is in the caller's unit. A *length* is a cheap estimate in characters.

use std::cell::Cell;

use super::ChunkOptions;
use super::boundary::Boundary;

/// The error of a length, from separators and line prefixes.
const LENGTH_TOLERANCE: usize = 16;

/// After this many measurements, a search bisects instead of interpolating.
const MAX_INTERPOLATION_COUNT: usize = 3;

/// The number of characters with which the caller's function is calibrated.
const SAMPLE_LENGTH: usize = 1024;

pub(super) struct Sizer<'a> {
    options: &'a ChunkOptions,
    /// The total length and size of the recent measurements, with exponential decay.
    totals: Cell<(f64, f64)>,
}

impl<'a> Sizer<'a> {
    pub fn new(options: &'a ChunkOptions, sample: &str) -> Self {
        let sizer = Self { options, totals: Cell::new((1.0, 1.0)) };
        if options.size_function.is_some() && !sample.is_empty() {
            sizer.measure(truncate_chars(sample, SAMPLE_LENGTH));
        }
        sizer
    }

    pub fn measure(&self, markdown: &str) -> usize {
        let length = markdown.chars().count();
        let Some(function) = &self.options.size_function else { return length };
        let (size, (total_length, total_size)) = (function(markdown), self.totals.get());
        self.totals.set((total_length / 2.0 + length as f64, total_size / 2.0 + size as f64));
        size
    }

    /// The length of a typical text of this `size`. It is low enough that sums cannot overflow.
    pub fn estimate_length(&self, size: usize) -> usize {
        let (total_length, total_size) = self.totals.get();
        ((size as f64 * (total_length / total_size)) as usize).min(usize::MAX / 16)
    }

    /// Returns the value for the longest boundary whose size is at most `max_size`.
    ///
    /// `find_boundary` returns the preferred boundary up to a length, and `evaluate` returns a
    /// boundary's size and value.
    pub fn search<T>(
        &self,
        max_size: usize,
        find_boundary: impl Fn(usize) -> Option<Boundary>,
        evaluate: impl Fn(Boundary) -> (usize, T),
    ) -> Option<T> {
        // The length and size of the longest candidate that fits, and of the shortest that does not.
        let (mut lower, mut upper) = ((0, 0), None::<(usize, usize)>);
        let (mut best, mut best_strength) = (None, None);
        for count in 0.. {
            let target = match upper {
                None => lower.0 + self.estimate_length(max_size - lower.1),
                Some(upper) if count > MAX_INTERPOLATION_COUNT => lower.0.midpoint(upper.0),
                Some(upper) => {
                    let fraction = (max_size - lower.1) as f64 / (upper.1 - lower.1) as f64;
                    lower.0 + ((upper.0 - lower.0) as f64 * fraction) as usize
                }
            };
            let max_length = upper.map_or(usize::MAX, |(length, _)| length - 1);
            let limits = match (&best, upper) {
                (None, Some(_)) => &[target, target.midpoint(max_length), max_length][..],
                _ => &[target, target + self.estimate_error(target - lower.0)],
            };
            let mut candidates =
                limits.iter().filter_map(|&limit| find_boundary(limit.min(max_length)));
            let Some(boundary) =
                candidates.find(|it| (lower.0 + 1..=max_length).contains(&it.length))
            else {
                break;
            };
            // A tokenizer is not called again for a little more of the same structure.
            let is_marginal = boundary.length - lower.0 < lower.0 / 16
                && Some(boundary.strength) <= best_strength;
            if is_marginal && self.options.size_function.is_some() {
                break;
            }
            let (size, value) = evaluate(boundary);
            if size > max_size {
                upper = Some((boundary.length, size));
            } else {
                lower = (boundary.length, size);
                (best, best_strength) = (Some(value), Some(boundary.strength));
                if boundary.is_final {
                    break;
                }
            }
        }
        best
    }

    /// The amount by which a candidate may exceed the estimated `length` and still be measured.
    fn estimate_error(&self, length: usize) -> usize {
        LENGTH_TOLERANCE + if self.options.size_function.is_some() { length / 2 } else { 0 }
    }
}

/// The first `count` characters of `text`.
pub(super) fn truncate_chars(text: &str, count: usize) -> &str {
    if text.len() <= count {
        return text;
    }
    text.char_indices().nth(count).map_or(text, |(offset, _)| &text[..offset])
}
