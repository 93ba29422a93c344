//! Compares several variants of an extractor with a baseline.

use std::fmt;

use serde::Serialize;

use super::{
    Comparison, Group, Measure, Mix, Report,
    compare::format_signed,
    display::{build_header, format_value},
    plot,
    table::{Table, replace_control_chars},
};
use crate::Error;

/// Runs over one corpus, each compared with the first. `Display` gives a row for each run, and
/// serde a list of the [comparisons](Self::comparisons).
#[derive(Clone, Debug)]
pub struct Study {
    pub(crate) runs: Vec<Report>,
}

impl Study {
    /// Compares each of `variants` with `base`.
    ///
    /// # Errors
    /// If they scored different corpora.
    pub fn new(base: Report, variants: impl IntoIterator<Item = Report>) -> Result<Self, Error> {
        let runs: Vec<_> = [base].into_iter().chain(variants).collect();
        runs.iter().try_for_each(|run| runs[0].check_same_pages(run))?;
        Ok(Self { runs })
    }

    /// The base run, then its variants.
    pub fn runs(&self) -> &[Report] {
        &self.runs
    }

    /// Each variant against the base run.
    pub fn comparisons(&self) -> Vec<Comparison<'_>> {
        self.runs[1..].iter().map(|run| Comparison::new_unchecked(&self.runs[0], run)).collect()
    }

    /// Applies [`Report::resample`] to every run.
    ///
    /// # Errors
    /// If the mix has a type that the corpus lacks.
    pub fn resample(self, seed: u64, mix: Option<Mix>) -> Result<Self, Error> {
        let runs = self.runs.into_iter().map(|run| run.resample(seed, mix.clone()));
        Ok(Self { runs: runs.collect::<Result<_, _>>()? })
    }

    /// A plot of every run by type.
    pub fn to_svg(&self) -> String {
        plot::plot_runs(&self.runs.iter().collect::<Vec<_>>())
    }

    fn build_aggregate_table(&self, comparisons: &[Comparison]) -> Table {
        let headline = self.runs[0].headline();
        let mut measures = vec![Measure::Precision, Measure::Recall, Measure::Lost, headline];
        measures.retain(|&measure| self.runs[0].overall(measure).is_some());
        let mut table = Table::new();
        let names = measures.iter().map(|measure| measure.name());
        table.push_row(["run"].into_iter().chain(names).chain(["paired change"]));
        for (run, comparison) in self.zip_comparisons(comparisons) {
            let change = comparison.and_then(|it| it.rows[0].measures.get(&headline).copied());
            let values = measures.iter().map(|&measure| format_value(run.overall(measure)));
            let name = run.setup.name.clone();
            table.push_row([name].into_iter().chain(values).chain(change.map(format_signed)));
        }
        table
    }

    fn build_type_table(&self, comparisons: &[Comparison]) -> Table {
        let (headline, rows) = (self.runs[0].headline(), &self.runs[0].rows);
        let mut table = Table::new();
        let groups = rows.iter().map(|row| row.group.to_string());
        table.push_row([headline.to_string()].into_iter().chain(groups));
        table.push_row(
            ["pages".into()].into_iter().chain(rows.iter().map(|row| row.pages.to_string())),
        );
        for (run, comparison) in self.zip_comparisons(comparisons) {
            let reversals = comparison.map_or(&[][..], |it| &it.reversals);
            let cell = |group: Group| {
                let flag = if reversals.iter().any(|it| it.group == group) { " !" } else { "" };
                format_value(run.value(group, headline)) + flag
            };
            let name = run.setup.name.clone();
            table.push_row([name].into_iter().chain(rows.iter().map(|row| cell(row.group))));
        }
        table
    }

    fn zip_comparisons<'a>(
        &'a self,
        comparisons: &'a [Comparison],
    ) -> impl Iterator<Item = (&'a Report, Option<&'a Comparison<'a>>)> {
        self.runs.iter().zip([None].into_iter().chain(comparisons.iter().map(Some)))
    }
}

impl fmt::Display for Study {
    fn fmt(&self, output: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comparisons = self.comparisons();
        let base = &self.runs[0];
        write!(
            output,
            "{}\n{}",
            build_header(&[("base", base)]),
            self.build_aggregate_table(&comparisons)
        )?;
        if base.rows.len() == 1 {
            return Ok(());
        }
        writeln!(output, "\n{}", self.build_type_table(&comparisons))?;
        if comparisons.iter().all(|it| it.reversals.is_empty()) {
            return writeln!(output, "no type moves against the aggregate in any run");
        }
        for comparison in comparisons.iter().filter(|it| !it.reversals.is_empty()) {
            let name = replace_control_chars(&comparison.after.setup.name);
            writeln!(output, "{name}\n  {}", comparison.describe_reversals().join("\n  "))?;
        }
        Ok(())
    }
}

impl Serialize for Study {
    fn serialize<S: serde::Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        self.comparisons().serialize(output)
    }
}
