//! An SVG plot by page type: a point for each metric value, with an error bar for its interval.

use super::{Estimate, Group, Measure, Report, Row, table::replace_control_chars};

const WIDTH: f64 = 880.0;
const AXIS_LEFT: f64 = 310.0;
const AXIS_RIGHT: f64 = 810.0;
const TOP: f64 = 92.0;
const LINE_HEIGHT: f64 = 16.0;
const PADDING: f64 = 8.0;
/// A colourblind-safe palette. Lines are labelled too, so colours may repeat.
const COLOURS: [&str; 4] = ["#0072b2", "#d55e00", "#007a59", "#555555"];

struct Series<'a> {
    label: &'a str,
    run: &'a Report,
    measure: Measure,
}

impl Series<'_> {
    fn get_estimate(&self, group: Group) -> Option<Estimate> {
        self.run.rows.iter().find(|row| row.group == group)?.measures.get(&self.measure).copied()
    }
}

impl Report {
    /// A plot of the main measures by type, with their intervals.
    pub fn to_svg(&self) -> String {
        use Measure::{F1, Markdown, Precision, Recall, SnippetF1};
        let measures = [F1, Precision, Recall, Markdown, SnippetF1].into_iter();
        let series = measures
            .filter(|&measure| self.overall(measure).is_some())
            .map(|measure| Series { label: measure.name(), run: self, measure });
        let title = format!("{} by page type", self.setup.name);
        draw_plot(&title, self, &self.setup.training.to_string(), &series.collect::<Vec<_>>())
    }
}

/// The headline measure of several runs over one corpus.
pub(super) fn plot_runs(runs: &[&Report]) -> String {
    let last = runs[runs.len() - 1];
    let measure = last.headline();
    let series: Vec<_> =
        runs.iter().map(|run| Series { label: &run.setup.name, run, measure }).collect();
    let mut training: Vec<_> = runs.iter().map(|run| run.setup.training).collect();
    training.sort();
    training.dedup();
    let training: Vec<_> = training.iter().map(ToString::to_string).collect();
    draw_plot(&format!("{measure} by page type"), last, &training.join(" / "), &series)
}

fn draw_plot(title: &str, run: &Report, training: &str, series: &[Series]) -> String {
    let row_height = LINE_HEIGHT * series.len().max(2) as f64 + 2.0 * PADDING;
    let bottom = TOP + row_height * run.rows.len() as f64;
    let height = bottom + 32.0;
    let estimates =
        run.rows.iter().flat_map(|row| series.iter().map(|it| it.get_estimate(row.group)));
    let lowest = estimates.flatten().fold(0.9, |lowest, estimate| estimate.low.min(lowest));
    let axis = Axis { first_tenth: (lowest * 10.0) as u8 };
    let corpus = format!("{}, fingerprint {}; bars are 95% intervals", run.split, run.fingerprint);

    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12" role="img">"#
        ),
        format!("<title>{}</title>", escape_xml(title)),
        r#"<rect width="100%" height="100%" fill="white"/>"#.into(),
        draw_text(16.0, 30.0, r#"font-size="17" font-weight="bold""#, title),
        draw_text(16.0, 52.0, "", &corpus),
        draw_text(16.0, 70.0, "", &format!("training: {training}")),
    ];
    let tops = (0..run.rows.len()).map(|index| TOP + row_height * index as f64);
    parts.extend(tops.clone().step_by(2).map(|y| {
        format!(r##"<rect y="{y}" width="100%" height="{row_height}" fill="#f3f4f6"/>"##)
    }));
    for tenth in axis.first_tenth..=10 {
        let value = f64::from(tenth) / 10.0;
        let x = axis.compute_x(value);
        parts.push(format!(r##"<path d="M{x} {TOP}V{bottom}" stroke="#d5d8dd"/>"##));
        parts.push(draw_text(x, bottom + 18.0, r#"text-anchor="middle""#, &format!("{value:.1}")));
    }
    parts.extend(
        run.rows.iter().zip(tops).flat_map(|(row, top)| draw_group(row, series, &axis, top)),
    );
    parts.join("\n") + "\n</svg>\n"
}

struct Axis {
    first_tenth: u8,
}

impl Axis {
    fn compute_x(&self, value: f64) -> f64 {
        let start = f64::from(self.first_tenth) / 10.0;
        (AXIS_LEFT + (AXIS_RIGHT - AXIS_LEFT) * (value - start) / (1.0 - start)).round()
    }
}

fn draw_group(row: &Row, series: &[Series], axis: &Axis, top: f64) -> Vec<String> {
    let first_baseline = top + PADDING + 12.0;
    let mut parts = vec![
        draw_text(16.0, first_baseline, r#"font-weight="bold""#, &row.group.to_string()),
        draw_text(16.0, first_baseline + LINE_HEIGHT, "", &format!("n = {}", row.pages)),
    ];
    for (index, series) in series.iter().enumerate() {
        let Some(estimate) = series.get_estimate(row.group) else { continue };
        let [x, low, high] =
            [estimate.value, estimate.low, estimate.high].map(|it| axis.compute_x(it));
        let baseline = first_baseline + LINE_HEIGHT * index as f64;
        let (y, colour) = (baseline - 4.0, COLOURS[index % COLOURS.len()]);
        let style = format!(r#"text-anchor="end" fill="{colour}""#);
        parts.extend([
            draw_text(AXIS_LEFT - 12.0, baseline, &style, series.label),
            format!(r#"<path d="M{low} {y}H{high}" stroke="{colour}" stroke-width="2"/>"#),
            format!(r#"<circle cx="{x}" cy="{y}" r="4" fill="{colour}"/>"#),
            draw_text(WIDTH - 16.0, baseline, &style, &format!("{:.3}", estimate.value)),
        ]);
    }
    parts
}

fn draw_text(x: f64, y: f64, style: &str, content: &str) -> String {
    format!(r#"<text x="{x}" y="{y}" {style}>{}</text>"#, escape_xml(content))
}

fn escape_xml(content: &str) -> String {
    htmlize::escape_text(replace_control_chars(content)).into_owned()
}
