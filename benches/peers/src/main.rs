//! Prints the speed and quality of pagepith and its peers on one corpus, as Markdown tables.

mod extractors;
mod python;
mod timing;

use std::{borrow::Cow, collections::BTreeMap, fs, num::NonZeroUsize, path::PathBuf};

use anyhow::{Result, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use clap::{Parser, ValueEnum};
use pagepith::{
    Extractor,
    eval::{Corpus, Measure, Prediction, Report, Setup, Training},
};

use extractors::{ExtractorKind, Input};
use timing::{Timings, time_extractors};

/// Times and scores pagepith beside other extractors, on one thread
#[derive(Parser)]
struct Args {
    /// A corpus in the layout that `pagepith eval` reads
    corpus: PathBuf,
    /// The extractors to run [default: all]
    #[arg(long, value_delimiter = ',', value_name = "NAME,...")]
    only: Vec<ExtractorKind>,
    /// The number of times that each page is timed
    #[arg(long, default_value = "3")]
    rounds: NonZeroUsize,
    /// Take pagepith's quality from this saved cross-validation report
    #[arg(long, value_name = "REPORT.json")]
    out_of_fold: Option<PathBuf>,
    /// Write each extractor's texts to DIR/NAME.json, for `pagepith eval --predictions`
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let corpus = Corpus::load(&args.corpus)?;
    let out_of_fold = args.out_of_fold.map(Report::load).transpose()?;
    if let Some(report) = &out_of_fold {
        ensure!(report.fingerprint == corpus.fingerprint(), "the report is of another corpus");
        ensure!(report.setup.training == Training::OutOfFold, "the report is not out of fold");
    }
    args.save.iter().try_for_each(fs::create_dir_all)?;
    let extractors =
        if args.only.is_empty() { ExtractorKind::value_variants() } else { &args.only };
    let pages = corpus.pages().iter();
    let inputs: Vec<_> = pages
        .clone()
        .map(|page| Input { html: decode_html(&page.html), url: page.url.as_deref() })
        .collect();

    let results = time_extractors(extractors, &inputs, args.rounds.get())?;
    let mut reports = Vec::new();
    for timings in &results {
        let (extractor, predictions) = (timings.extractor, build_predictions(timings, &inputs));
        if let Some(dir) = &args.save {
            let texts: BTreeMap<_, _> =
                pages.clone().zip(&predictions).map(|(page, it)| (&page.id, &it.text)).collect();
            fs::write(dir.join(extractor.name() + ".json"), serde_json::to_vec(&texts)?)?;
        }
        let is_pagepith = extractor.is_pagepith();
        let training =
            if is_pagepith { Training::of(&Extractor::new(), &corpus) } else { Training::Unknown };
        let build_report =
            || Report::new(&corpus, &predictions, Setup::new(extractor.name(), training));
        reports.push(out_of_fold.clone().filter(|_| is_pagepith).unwrap_or_else(build_report));
    }

    println!("{}: {} pages, fingerprint {}", corpus.split(), inputs.len(), corpus.fingerprint());
    println!("Thread CPU ms for a page; each page at the median of {} rounds.\n", args.rounds);
    print_speed(&results, &reports);
    print_types(&results, &reports);
    if let Some((_, report)) = results.iter().zip(&reports).find(|it| it.0.extractor.is_pagepith())
    {
        println!("\npagepith's quality: {}.", report.setup.training);
    }
    Ok(())
}

/// Every extractor gets the same string, so that none is timed or scored on its decoding.
fn decode_html(html: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    str::from_utf8(html).map(Cow::Borrowed).unwrap_or_else(|_| {
        detector.feed(html, true);
        detector.guess(None, Utf8Detection::Allow).decode(html).0
    })
}

/// The texts to score. pagepith was timed to Markdown, whose link targets would count as words.
fn build_predictions(timings: &Timings, inputs: &[Input]) -> Vec<Prediction> {
    let text = |(output, page): (&Option<String>, &Input)| {
        if !timings.extractor.is_pagepith() {
            return output.clone();
        }
        let url = page.url.filter(|_| timings.extractor == ExtractorKind::PagepithUrl);
        Some(Extractor::new().extract(&page.html, url).ok()?.text())
    };
    let texts = timings.outputs.iter().zip(inputs).map(text);
    texts.map(|text| Prediction::new(text.unwrap_or_default())).collect()
}

fn print_speed(results: &[Timings], reports: &[Report]) {
    let headline = reports[0].headline();
    let base = results.iter().find(|timings| timings.extractor == ExtractorKind::Resiliparse);
    let header = ["extractor", "mean", "median", "p99", "time / resiliparse (rounds)"];
    let header = header.into_iter().chain([headline.name(), "lost", "failed"]);
    let mut rows = vec![header.map(String::from).collect()];
    for (timings, report) in results.iter().zip(reports) {
        let times = timings.compute_summary();
        let ratio = base.map_or("-".into(), |base| {
            let [low, high] = timings.compute_ratio_range(base);
            format!("{:.3} ({low:.3} to {high:.3})", times[0] / base.compute_summary()[0])
        });
        let mut row = vec![timings.extractor.name()];
        row.extend(times.map(|ms| format_value(Some(ms))));
        row.extend([
            ratio,
            format_value(report.overall(headline)),
            format_value(report.overall(Measure::Lost)),
        ]);
        row.push(timings.outputs.iter().filter(|output| output.is_none()).count().to_string());
        rows.push(row);
    }
    print_table(&rows);
}

fn print_types(results: &[Timings], reports: &[Report]) {
    let (headline, groups) = (reports[0].headline(), &reports[0].rows);
    if groups.len() == 1 {
        return;
    }
    let names = groups.iter().map(|row| format!("{} ({})", row.group, row.pages));
    let mut rows = vec![[headline.to_string()].into_iter().chain(names).collect()];
    for (timings, report) in results.iter().zip(reports) {
        let values = groups.iter().map(|row| format_value(report.value(row.group, headline)));
        rows.push([timings.extractor.name()].into_iter().chain(values).collect());
    }
    println!();
    print_table(&rows);
}

fn format_value(value: Option<f64>) -> String {
    value.map_or("-".into(), |value| format!("{value:.3}"))
}

fn print_table(rows: &[Vec<String>]) {
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let separator: Vec<_> = (0..rows[0].len()).map(|column| "-".repeat(width(column))).collect();
    for row in [&rows[0], &separator].into_iter().chain(&rows[1..]) {
        let cells = row
            .iter()
            .zip(&separator)
            .map(|(cell, separator)| format!(" {cell:0$} |", separator.len()));
        println!("|{}", cells.collect::<String>());
    }
}
