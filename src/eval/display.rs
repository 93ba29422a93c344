//! Formats a report as text tables.

use std::fmt;

use super::{Estimate, Measure, Report, Row, bootstrap::RESAMPLE_COUNT, table::Table};

/// The metrics of each table, and whether it has a row for every group or only the aggregate.
const SECTIONS: [(&[Measure], bool); 13] = {
    use Measure::*;
    [
        (&[Precision, Recall, F1, Lost], true),
        (&[ShingleF1, Markdown, SnippetF1, Router], true),
        (&[Whole, Clean, Exact], true),
        (&[Title, Author, Date], true),
        (&[Overconfident, Unstable], true),
        (&[TitleWrong, AuthorWrong, DateWrong], false),
        (&[LongF1, LongRecall], false),
        (&[StatusDetected, StatusRight, Flagged, FalseError], false),
        (&[PostF1, PostAuthor, PostDate], false),
        (&[PriceF1, SkuF1, AvailabilityF1], false),
        (&[BrandF1, GtinF1, SoldOut], false),
        (&[ItemTitles, ItemPages], false),
        (&[NextPageF1], false),
    ]
};

/// A language with fewer pages has a row in the JSON only.
const MIN_LANGUAGE_PAGE_COUNT: usize = 5;

/// A table with the main aggregate values of each of `reports`, which are of different corpora.
pub fn format_overview(reports: &[Report]) -> String {
    use Measure::*;
    let mut measures = vec![
        F1,
        Lost,
        ShingleF1,
        SnippetF1,
        Whole,
        Exact,
        Title,
        Author,
        Date,
        Overconfident,
        Unstable,
        StatusDetected,
        Flagged,
        PostF1,
        PriceF1,
        ItemTitles,
        NextPageF1,
    ];
    measures.retain(|&measure| reports.iter().any(|report| report.overall(measure).is_some()));
    let mut table = Table::new();
    table.push_row(["corpus", "pages"].into_iter().chain(measures.iter().map(|it| it.name())));
    for report in reports {
        let values = measures.iter().map(|&measure| format_value(report.overall(measure)));
        table.push_row(
            [report.split.clone(), format_count(report.pages.len())].into_iter().chain(values),
        );
    }
    table.to_string()
}

impl fmt::Display for Report {
    fn fmt(&self, output: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(output, "{}", build_header(&[("run", self)]))?;
        write_sections(
            output,
            &self.rows,
            &self.languages,
            |_, _, Estimate { value, low, high, .. }| format!("{value:.3} [{low:.3} {high:.3}]"),
        )?;
        if !self.calibration.is_empty() {
            let mut table = Table::new();
            table.push_row(["confidence", "pages", "expected f1", "real f1"]);
            for bin in &self.calibration {
                let range = format!("{:.2} to {:.2}", bin.from, bin.to);
                table.push_row([
                    range,
                    format_count(bin.pages),
                    format_value(bin.confidence),
                    format_value(bin.f1),
                ]);
            }
            write!(output, "\n{table}")?;
        }
        Ok(())
    }
}

impl Report {
    /// A table of the `count` [worst](Self::worst) pages.
    pub fn worst_table(&self, count: usize) -> String {
        self.format_ranking(self.headline(), count)
    }

    /// A table of the `count` [worst](Self::rank_pages) pages by `measure`.
    pub fn format_ranking(&self, measure: Measure, count: usize) -> String {
        use Measure::{F1, Precision, Recall};
        let mut measures = vec![measure];
        let word_measures = [F1, Precision, Recall].into_iter();
        measures.extend(word_measures.filter(|&it| it != measure && self.overall(it).is_some()));
        let mut table = Table::new();
        let names = measures.iter().map(|measure| measure.name());
        table.push_row(["worst", "type"].into_iter().chain(names).chain(["url"]));
        for page in self.rank_pages(measure).into_iter().take(count) {
            let mut cells = vec![page.id.clone(), page.page_type.to_string()];
            cells.extend(measures.iter().map(|measure| format_value(measure.of(page))));
            cells.push(page.url.clone().unwrap_or_default());
            table.push_row(cells);
        }
        table.to_string()
    }
}

pub(super) fn format_value(value: impl Into<Option<f64>>) -> String {
    value.into().map_or("-".into(), |value| format!("{value:.3}"))
}

pub(super) fn format_count(pages: usize) -> String {
    format!("{pages:>5}")
}

/// The corpus, settings and training status of `runs`, which share a corpus.
pub(super) fn build_header(runs: &[(&str, &Report)]) -> Table {
    let mut table = Table::new();
    let Some((_, last)) = runs.last() else { return table };
    let Report { split, fingerprint, conventions, seed, mix, pages, .. } = last;
    table.push_row([
        "corpus",
        &format!("{split}, {} pages, fingerprint {fingerprint}", pages.len()),
    ]);
    if !conventions.is_empty() {
        table.push_row(["conventions", &conventions.join("; ")]);
    }
    table.push_row([
        "intervals",
        &format!("95%, {RESAMPLE_COUNT} resamples within types, seed {seed}"),
    ]);
    if let Some(mix) = mix {
        table.push_row(["mix", &mix.to_string()]);
    }
    for (label, Report { setup, pages, .. }) in runs {
        table.push_row([*label, &setup.name]);
        table.push_row(["  settings", &setup.settings]);
        table.push_row(["  training", &setup.training.to_string()]);
        let mut failed = pages.iter().filter_map(|page| Some((&page.id, page.error.as_ref()?)));
        if let Some((id, error)) = failed.next() {
            let pages = 1 + failed.count();
            table.push_row(["  failed", &format!("{pages}, scored as empty; first {id}: {error}")]);
        }
    }
    table
}

/// Writes a table for each section of which the aggregate has a measure.
pub(super) fn write_sections(
    output: &mut fmt::Formatter<'_>,
    rows: &[Row],
    languages: &[Row],
    format_cell: impl Fn(&Row, Measure, Estimate) -> String,
) -> fmt::Result {
    let Some(aggregate) = rows.first() else { return Ok(()) };
    let languages = languages.iter().filter(|row| row.pages >= MIN_LANGUAGE_PAGE_COUNT);
    for (measures, is_grouped) in SECTIONS {
        let shown: Vec<_> = measures
            .iter()
            .filter_map(|it| Some((*it, aggregate.measures.get(it)?.pages)))
            .collect();
        if shown.is_empty() {
            continue;
        }
        let name = |&(measure, pages): &(Measure, usize)| {
            if pages == aggregate.pages {
                measure.to_string()
            } else {
                format!("{measure} (of {pages})")
            }
        };
        let mut table = Table::new();
        table.push_row(["group".into(), "pages".into()].into_iter().chain(shown.iter().map(name)));
        for row in
            rows.iter().chain(languages.clone()).take(if is_grouped { usize::MAX } else { 1 })
        {
            let cells = shown.iter().map(|&(measure, _)| {
                row.measures.get(&measure).map_or("-".into(), |&it| format_cell(row, measure, it))
            });
            table.push_row(
                [format!("{:13}", row.group), format_count(row.pages)].into_iter().chain(cells),
            );
        }
        write!(output, "\n{table}")?;
    }
    Ok(())
}
