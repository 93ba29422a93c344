//! The blocks' values as bars, over the runs that were kept.

use std::fmt;

use super::{Explanation, format_pass};

/// The height of the largest bar above or below the axis, in SVG units.
const MAX_BAR_HEIGHT: f32 = 48.0;

pub(super) fn write_plot(out: &mut fmt::Formatter<'_>, page: &Explanation<'_>) -> fmt::Result {
    let max_value = page.rows.iter().filter_map(|row| row.value).map(f32::abs).fold(1.0, f32::max);
    let (width, runs) = (page.rows.len().max(1), page.find_runs());
    writeln!(
        out,
        "<figure><svg viewBox=\"0 -50 {width} 100\" preserveAspectRatio=\"none\" role=\"img\" \
         aria-label=\"The value of each block\">"
    )?;
    for run in &runs {
        let (start, length) = (run.start, run.len());
        writeln!(
            out,
            "<rect class=\"run\" x=\"{start}\" y=\"-50\" width=\"{length}\" height=\"100\"/>"
        )?;
    }
    for (index, row) in page.rows.iter().enumerate() {
        // A square root keeps small values visible beside a long paragraph's.
        let height =
            (MAX_BAR_HEIGHT * (row.value.unwrap_or(0.0).abs() / max_value).sqrt()).max(2.0);
        let top = match row.value {
            Some(value) if value < 0.0 => 0.0,
            Some(_) => -height,
            None => -height / 2.0,
        };
        writeln!(
            out,
            "<a href=\"#b{index}\"><rect class=\"{}\" x=\"{index}.05\" y=\"{top:.1}\" width=\".9\" \
             height=\"{height:.1}\"><title>block {index} {}</title></rect></a>",
            format_pass(row.pass()),
            row.format_value(),
        )?;
    }
    let runs =
        if runs.len() == 1 { "run is".to_owned() } else { format!("{} runs are", runs.len()) };
    writeln!(
        out,
        "</svg><figcaption>The value of each block, on a square-root scale up to \
         ±{max_value:.1}; a dash has no value. The kept {runs} shaded.</figcaption></figure>"
    )
}
