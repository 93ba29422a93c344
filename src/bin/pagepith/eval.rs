//! `pagepith eval`: scores extraction on one or more corpora.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use pagepith::eval::{
    Comparison, Corpus, Floors, Measure, Mix, PageDiff, Prediction, Report, Setup, Study, Training,
    format_overview,
};
use serde::Serialize;

use crate::settings::ExtractorArgs;

/// The margin that `--write-floors` subtracts from each metric value.
const FLOOR_MARGIN: f64 = 0.003;

#[derive(clap::Args)]
pub struct Args {
    /// Directories with ground-truth/ID.json and html/ID.html or html/ID.html.gz. With several,
    /// each FILE option names a directory with one file for each corpus
    #[arg(value_name = "DIR", required_unless_present_any = ["compare", "from_reports"])]
    directories: Vec<PathBuf>,

    /// Score another extractor instead: one JSON object from page id to text
    #[arg(long, value_name = "FILE", conflicts_with_all = ["ablate", "filters", "compare"])]
    #[arg(conflicts_with_all = list_extraction_options())]
    predictions: Option<PathBuf>,
    /// Show what one page missed and what was extra
    #[arg(long, value_name = "ID", group = "mode", conflicts_with_all = ["mix", "seed"])]
    page: Option<String>,
    /// Give a row for each pass left out
    #[arg(long, group = "mode", alias = "ablation")]
    ablate: bool,
    /// Give rows for a landmarks-only baseline, the three opt-in filters, and all but sentence density
    #[arg(long, group = "mode")]
    filters: bool,
    /// Give the paired differences between two saved runs
    #[arg(long, num_args = 2, value_names = ["BEFORE", "AFTER"], action = clap::ArgAction::Set)]
    #[arg(group = "mode", conflicts_with = "directories", conflicts_with_all = list_extraction_options())]
    compare: Vec<PathBuf>,
    /// Give the paired differences from a saved run to this one
    #[arg(long, value_name = "BEFORE", conflicts_with = "mode")]
    against: Option<PathBuf>,
    /// Score nothing: derive --write-floors from the saved runs of several training seeds
    #[arg(long, num_args = 1.., value_name = "REPORT", requires = "write_floors")]
    #[arg(conflicts_with_all = ["directories", "mode", "predictions", "against", "stability"])]
    #[arg(conflicts_with_all = ["mix", "seed", "name", "save"])]
    #[arg(conflicts_with_all = list_extraction_options())]
    from_reports: Vec<PathBuf>,
    /// Also measure how many pages' text depends on an inserted box of links that is not kept
    #[arg(long, conflicts_with_all = ["mode", "predictions"])]
    stability: bool,

    /// Add a row weighted to your own pages, like documentation=0.8,article=0.2
    #[arg(long, value_name = "TYPE=SHARE,...")]
    mix: Option<Mix>,
    /// The seed of the bootstrap [default: 0]
    #[arg(long)]
    seed: Option<u64>,
    /// The number of worst pages to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    worst: usize,
    /// The measure that ranks the worst pages [default: f1, or the first that the corpus has]
    #[arg(long, value_name = "MEASURE", conflicts_with_all = ["mode", "against"])]
    worst_by: Option<Measure>,
    /// The output format
    #[arg(long, short, default_value = "table", ignore_case = true)]
    format: Format,
    /// The name of this run in reports and plots
    #[arg(long, conflicts_with = "mode")]
    name: Option<String>,
    /// Also write the run as JSON, for --compare and --against
    #[arg(long, value_name = "FILE", conflicts_with = "mode")]
    save: Option<PathBuf>,
    /// Fail if the aggregate, a type or a language is under its floor in this file
    #[arg(long, value_name = "FILE", conflicts_with = "mode")]
    floors: Option<PathBuf>,
    /// Write floors just under this run's metric values
    #[arg(long, value_name = "FILE", conflicts_with_all = ["mode", "floors"])]
    write_floors: Option<PathBuf>,

    #[command(flatten)]
    settings: ExtractorArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Table,
    Json,
    Svg,
}

/// The options that would have no effect on saved predictions or reports.
fn list_extraction_options() -> Vec<clap::Id> {
    let settings = <ExtractorArgs as clap::Args>::augment_args(clap::Command::new("settings"));
    settings.get_arguments().map(|option| option.get_id().clone()).collect()
}

pub fn run(args: Args) -> Result<ExitCode> {
    args.run().map(|()| ExitCode::SUCCESS)
}

impl Args {
    fn run(&self) -> Result<()> {
        if let [before, after] = &self.compare[..] {
            let (before, after) = (Report::load(before)?, self.resample(Report::load(after)?)?);
            return self.print_outputs(&[self.format_comparison(before, &after)?]);
        }
        if !self.from_reports.is_empty() {
            return self.write_floors_from_reports();
        }
        let corpora = self.directories.iter().map(Corpus::load).collect::<Result<Vec<_>, _>>()?;
        ensure!(
            self.format != Format::Svg || corpora.len() == 1,
            "--format svg plots one corpus, got {}",
            corpora.len()
        );
        let files = CorpusFiles::new(corpora.iter().map(Corpus::split));
        if let Some(id) = &self.page {
            self.print_outputs(&[self.format_page(&corpora, &files, id)?])
        } else if self.ablate || self.filters {
            let outputs = corpora.iter().map(|corpus| self.format_study(corpus));
            self.print_outputs(&outputs.collect::<Result<Vec<_>>>()?)
        } else {
            self.run_reports(&corpora, &files)
        }
    }

    fn run_reports(&self, corpora: &[Corpus], files: &CorpusFiles) -> Result<()> {
        let (mut reports, mut outputs, mut breaches) = (Vec::new(), Vec::new(), Vec::new());
        for corpus in corpora {
            let resolve = |path: &Option<PathBuf>| files.resolve(path.as_deref(), corpus.split());
            // Read first: the run may be saved over the file that it is compared with.
            let before = resolve(&self.against)?.map(Report::load).transpose()?;
            let floors = resolve(&self.floors)?.map(Floors::load).transpose()?;
            let report = self.build_report(corpus, resolve(&self.predictions)?)?;
            files.save(self.save.as_deref(), corpus.split(), &report)?;
            files.save(
                self.write_floors.as_deref(),
                corpus.split(),
                &Floors::of(&report, FLOOR_MARGIN),
            )?;
            outputs.push(match before {
                Some(before) => self.format_comparison(before, &report)?,
                None => self.format_report(&report)?,
            });
            let messages = floors.map(|floors| floors.breaches(&report)).unwrap_or_default();
            if !messages.is_empty() {
                breaches.push(format!("{}: {}", corpus.split(), messages.join("; ")));
            }
            reports.push(report);
        }
        if self.format == Format::Table && reports.len() > 1 {
            outputs.push(format_overview(&reports));
        }
        let print_result = self.print_outputs(&outputs);
        // A closed pipe must not turn a violated floor into a success.
        ensure!(breaches.is_empty(), "the floors do not hold for {}", breaches.join("; for "));
        print_result
    }

    fn build_report(&self, corpus: &Corpus, predictions: Option<PathBuf>) -> Result<Report> {
        let mut report = if let Some(file) = predictions {
            let name = file.file_stem().unwrap_or_default().to_string_lossy();
            let setup = Setup::new(name, Training::Unknown);
            Report::new(corpus, &Prediction::load_all(&file, corpus)?, setup)
        } else {
            let extractor = self.settings.build_extractor()?;
            let report = Report::of(&extractor, corpus);
            if self.stability {
                report.measure_stability(corpus, |_| extractor.clone())
            } else {
                report
            }
        };
        if let Some(name) = &self.name {
            report.setup.name.clone_from(name);
        }
        self.resample(report)
    }

    fn write_floors_from_reports(&self) -> Result<()> {
        let mut reports_by_split = BTreeMap::<_, Vec<_>>::new();
        for file in &self.from_reports {
            let report = Report::load(file)?;
            reports_by_split.entry(report.split.clone()).or_default().push(report);
        }
        let files = CorpusFiles::new(reports_by_split.keys().map(String::as_str));
        for (split, reports) in &reports_by_split {
            let floors = Floors::from_reports(reports).with_context(|| split.clone())?;
            files.save(self.write_floors.as_deref(), split, &floors)?;
        }
        Ok(())
    }

    /// Applies --seed and --mix; a saved run keeps its own where they are not given.
    fn resample(&self, report: Report) -> Result<Report> {
        if self.seed.is_none() && self.mix.is_none() {
            return Ok(report);
        }
        let (seed, mix) =
            (self.seed.unwrap_or(report.seed), self.mix.clone().or(report.mix.clone()));
        Ok(report.resample(seed, mix)?)
    }

    fn format_report(&self, report: &Report) -> Result<String> {
        let worst = report.format_ranking(self.worst_by.unwrap_or(report.headline()), self.worst);
        self.format_output(report, self.append_worst_table(report, &worst), || report.to_svg())
    }

    fn format_comparison(&self, before: Report, after: &Report) -> Result<String> {
        let before = before.resample(after.seed, after.mix.clone())?;
        let comparison = Comparison::new(&before, after)?;
        let table = self.append_worst_table(&comparison, &comparison.worst_table(self.worst));
        self.format_output(&comparison, table, || comparison.to_svg())
    }

    fn format_study(&self, corpus: &Corpus) -> Result<String> {
        let run_study = if self.ablate { Study::ablation } else { Study::filters };
        let study = run_study(&self.settings.build_extractor()?, corpus)
            .resample(self.seed.unwrap_or_default(), self.mix.clone())?;
        self.format_output(&study, study.to_string(), || study.to_svg())
    }

    fn format_page(&self, corpora: &[Corpus], files: &CorpusFiles, id: &str) -> Result<String> {
        ensure!(self.format != Format::Svg, "one page has no plot; use --format table or json");
        let find_page = |corpus: &Corpus| corpus.pages().iter().position(|page| page.id == id);
        let matches: Vec<_> = corpora.iter().filter_map(|it| Some((it, find_page(it)?))).collect();
        let (corpus, index) = match matches[..] {
            [only_match] => only_match,
            [] => bail!("there is no page {id:?}; ids look like {:?}", corpora[0].pages()[0].id),
            _ => bail!("{} corpora have a page {id:?}; give only one of them", matches.len()),
        };
        let page = &corpus.pages()[index];
        let diff = match files.resolve(self.predictions.as_deref(), corpus.split())? {
            Some(file) => PageDiff::new(page, &Prediction::load_all(file, corpus)?[index]),
            None => {
                let extractor = self.settings.build_extractor()?;
                PageDiff::new(page, &Prediction::of(&extractor, page))
                    .trace(&page.extract(&extractor)?)
            }
        };
        self.format_output(&diff, diff.to_string(), String::new)
    }

    fn append_worst_table(&self, tables: &impl Display, worst: &str) -> String {
        if self.worst == 0 { tables.to_string() } else { format!("{tables}\n{worst}") }
    }

    fn format_output(
        &self,
        data: &impl Serialize,
        table: String,
        to_svg: impl Fn() -> String,
    ) -> Result<String> {
        Ok(match self.format {
            Format::Table => table,
            Format::Json => format_json(data)?,
            Format::Svg => to_svg(),
        })
    }

    /// Prints `outputs` with blank lines between them, or as an array if they are JSON.
    fn print_outputs(&self, outputs: &[String]) -> Result<()> {
        let text = match self.format {
            Format::Json if outputs.len() > 1 => format!("[\n{}]\n", outputs.join(",\n")),
            _ => outputs.join("\n"),
        };
        Ok(io::stdout().write_all(text.as_bytes())?)
    }
}

/// Maps the value of a FILE option to the file of one corpus.
pub struct CorpusFiles {
    file_names: Vec<String>,
}

impl CorpusFiles {
    fn new<'a>(splits: impl Iterator<Item = &'a str>) -> Self {
        Self { file_names: splits.map(Self::to_file_name).collect() }
    }

    pub fn to_file_name(split: &str) -> String {
        split.replace(['/', '\\', ':'], "-") + ".json"
    }

    /// `path` itself for a single corpus, and a file in the directory `path` for several.
    fn resolve(&self, path: Option<&Path>, split: &str) -> Result<Option<PathBuf>> {
        let Some(directory) = path.filter(|_| self.file_names.len() > 1) else {
            return Ok(path.map(Path::to_owned));
        };
        let file_name = Self::to_file_name(split);
        let count = self.file_names.iter().filter(|name| **name == file_name).count();
        ensure!(count == 1, "{count} corpora would share the file name {file_name}");
        Ok(Some(directory.join(file_name)))
    }

    /// Writes `data` as JSON, unless `path` is `None`.
    fn save(&self, path: Option<&Path>, split: &str, data: &impl Serialize) -> Result<()> {
        let Some(file) = self.resolve(path, split)? else { return Ok(()) };
        let json = format_json(data)?;
        file.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(&file, json))
            .with_context(|| format!("could not write {}", file.display()))
    }
}

fn format_json(data: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(data)? + "\n")
}
