//! Paired differences between two runs over the same pages.

use std::fmt;

use serde::Serialize;

use super::{
    Estimate, Group, Measure, Report, Row, bootstrap,
    display::{build_header, format_value, write_sections},
    plot,
    table::Table,
};
use crate::Error;

/// The paired differences between two runs. `Display` gives its tables, and serde its JSON.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison<'a> {
    /// The earlier run.
    #[serde(serialize_with = "serialize_without_pages")]
    pub before: &'a Report,
    /// The later run, whose seed and mix are used.
    #[serde(serialize_with = "serialize_without_pages")]
    pub after: &'a Report,
    /// After minus before, on every measure that both have.
    pub rows: Vec<Row>,
    /// The same for each language.
    pub languages: Vec<Row>,
    /// The groups whose [headline measure](Report::headline) moves against the aggregate's.
    pub reversals: Vec<Reversal>,
}

/// A group whose change has the opposite direction to the aggregate's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reversal {
    /// The group of pages.
    pub group: Group,
    /// The group's change in the headline metric.
    pub change: Estimate,
    /// Whether the change's interval excludes zero.
    pub significant: bool,
}

impl<'a> Comparison<'a> {
    /// Pairs the runs page by page.
    ///
    /// # Errors
    /// If they scored different corpora.
    pub fn new(before: &'a Report, after: &'a Report) -> Result<Self, Error> {
        before.check_same_pages(after)?;
        Ok(Self::new_unchecked(before, after))
    }

    pub(super) fn new_unchecked(before: &'a Report, after: &'a Report) -> Self {
        let rows = bootstrap::compute_rows(
            &after.pages,
            Some(&before.pages),
            after.mix.as_ref(),
            after.seed,
        );
        let headline = after.headline();
        let reversed = rows.iter().filter(|row| is_reversal(row, &rows[0], headline));
        let reversals = reversed
            .map(|row| {
                let change = row.measures[&headline];
                let significant = change.low > 0.0 || change.high < 0.0;
                Reversal { group: row.group, change, significant }
            })
            .collect();
        let languages =
            bootstrap::compute_language_rows(&after.pages, Some(&before.pages), after.seed);
        Self { before, after, rows, languages, reversals }
    }

    /// A table of the `count` pages with the largest regression in the headline metric.
    pub fn worst_table(&self, count: usize) -> String {
        let headline = self.after.headline();
        let pairs = self.before.pages.iter().zip(&self.after.pages);
        let mut regressions: Vec<_> = pairs
            .filter_map(|(before, page)| Some((headline.of(before)?, headline.of(page)?, page)))
            .filter(|(before, after, _)| after < before)
            .collect();
        regressions.sort_by(|a, b| (a.1 - a.0).total_cmp(&(b.1 - b.0)));
        let mut table = Table::new();
        table.push_row(["lost most", "type", "before", "after", "url"]);
        for (before, after, page) in regressions.into_iter().take(count) {
            let (page_type, url) = (page.page_type.name(), page.url.as_deref().unwrap_or(""));
            table.push_row([&page.id, page_type, &format_value(before), &format_value(after), url]);
        }
        table.to_string()
    }

    /// A plot of both runs by type.
    pub fn to_svg(&self) -> String {
        plot::plot_runs(&[self.before, self.after])
    }

    /// A line for each reversal, or one that says there is none.
    pub(super) fn describe_reversals(&self) -> Vec<String> {
        let headline = self.after.headline();
        let overall = self.rows[0].value(headline).unwrap_or(0.0);
        let describe = |&Reversal { group, change, significant }: &Reversal| {
            let [from, to] =
                [self.before, self.after].map(|run| format_value(run.value(group, headline)));
            let span =
                if group == Group::Mix { String::new() } else { format!(" {from} to {to},") };
            let significance = if significant { "beyond noise" } else { "within noise" };
            let change = format_signed(change);
            format!(
                "! {group} {headline}{span} {change}, against {overall:+.3} overall: {significance}"
            )
        };
        if self.reversals.is_empty() {
            return vec![format!("no type's {headline} moves against the aggregate")];
        }
        self.reversals.iter().map(describe).collect()
    }
}

/// Whether `row` changes by at least 0.0005 in the opposite direction to `aggregate`.
fn is_reversal(row: &Row, aggregate: &Row, measure: Measure) -> bool {
    let is_worse =
        |change: f64| if measure.lower_is_better() { change > 0.0 } else { change < 0.0 };
    let changes = row.value(measure).zip(aggregate.value(measure));
    changes.is_some_and(|(change, overall)| {
        change.abs() >= 0.0005 && is_worse(change) != is_worse(overall)
    })
}

pub(super) fn format_signed(Estimate { value, low, high, .. }: Estimate) -> String {
    format!("{value:+.3} [{low:+.3} {high:+.3}]")
}

/// Serializes `run` without its per-page scores, which would dominate the output.
fn serialize_without_pages<S: serde::Serializer>(
    run: &Report,
    output: S,
) -> Result<S::Ok, S::Error> {
    let Report { setup, split, fingerprint, seed, mix, rows, .. } = run;
    serde_json::json!({
        "setup": setup, "split": split, "fingerprint": fingerprint,
        "seed": seed, "mix": mix, "rows": rows,
    })
    .serialize(output)
}

impl fmt::Display for Comparison<'_> {
    fn fmt(&self, output: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(output, "{}", build_header(&[("before", self.before), ("after", self.after)]))?;
        writeln!(output, "After minus before, paired by page; ! moves against the aggregate.")?;
        write_sections(output, &self.rows, &self.languages, |row, measure, change| {
            format_signed(change) + if is_reversal(row, &self.rows[0], measure) { " !" } else { "" }
        })?;
        writeln!(output, "\n{}", self.describe_reversals().join("\n"))
    }
}
