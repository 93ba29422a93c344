//! `pagepith train`: fits the router and the block model, or cross-validates them.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use pagepith::Extractor;
use pagepith::eval::{Corpus, Floors, Report, Summary};
use pagepith::train::{Folds, Models, Trainer};

#[derive(clap::Args)]
pub struct Args {
    /// Directories with ground-truth/ID.json and html/ID.html or html/ID.html.gz
    #[arg(required = true)]
    dirs: Vec<PathBuf>,
    /// A further directory that is trained on but not scored. Its weight follows the others
    #[arg(long, value_name = "DIR")]
    train_only: Vec<PathBuf>,
    /// The directory for blocks.json and router.json [default: models], or for the reports of
    /// --folds
    #[arg(long, short, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Cross-validate with N folds, split by site, instead of writing models
    #[arg(long, value_name = "N", alias = "cross-validate", num_args = 0..=1, default_missing_value = "10")]
    #[arg(value_parser = clap::value_parser!(u16).range(2..))]
    folds: Option<u16>,
    /// The seed for fold assignment and all sampling
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The number of trees in the block model [default: 64]
    #[arg(long, value_name = "N")]
    trees: Option<u16>,
    /// A weight for each directory, in order. With 0, it is scored but not trained on [default: 1]
    #[arg(long, value_name = "WEIGHT,...", value_delimiter = ',', value_parser = parse_weight)]
    weights: Vec<f32>,
    /// Train on no page in this language, such as zh, to measure transfer to it
    #[arg(long, value_name = "LANGUAGE", value_delimiter = ',')]
    exclude_language: Vec<String>,
    /// Write the models, and to DIR their out-of-fold summaries over three seeds, their in-sample
    /// snapshots, and any floors that DIR lacks
    #[arg(long, value_name = "DIR", requires = "folds")]
    gate: Option<PathBuf>,
}

/// The number of consecutive seeds that `--gate` cross-validates.
const GATE_SEED_COUNT: u64 = 3;

pub fn run(args: Args) -> Result<ExitCode> {
    let directories: Vec<_> = args.dirs.iter().chain(&args.train_only).collect();
    ensure!(
        args.weights.is_empty() || args.weights.len() == directories.len(),
        "--weights needs one value for each of the {} directories, got {}",
        directories.len(),
        args.weights.len()
    );
    let corpora = directories.into_iter().map(Corpus::load).collect::<Result<Vec<_>, _>>()?;
    let mut trainer = Trainer::new(&corpora).seed(args.seed);
    if let Some(trees) = args.trees {
        trainer = trainer.trees(trees.into());
    }
    for (corpus_index, &weight) in args.weights.iter().enumerate() {
        trainer = trainer.corpus_weight(corpus_index, weight);
    }
    for language in &args.exclude_language {
        let mut pages = corpora.iter().flat_map(Corpus::pages);
        ensure!(
            pages.any(|page| page.language.as_str() == language),
            "--exclude-language: no page has the language {language:?}"
        );
        trainer = trainer.exclude_language(language);
    }
    let corpora = &corpora[..args.dirs.len()];
    match (args.folds, &args.gate) {
        (None, _) => drop(write_models(&trainer, &args)?),
        (Some(fold_count), None) => {
            print_studies(&trainer.cross_validate(fold_count.into())?, corpora, &args)?
        }
        (Some(fold_count), Some(directory)) => {
            let models = write_models(&trainer, &args)?;
            let mut reports = vec![Vec::new(); corpora.len()];
            for offset in 0..GATE_SEED_COUNT {
                trainer = trainer.seed(args.seed.wrapping_add(offset));
                let folds = trainer.cross_validate(fold_count.into())?;
                for (corpus, reports) in corpora.iter().zip(&mut reports) {
                    let report = folds.report("default", &Extractor::new(), corpus);
                    writeln!(io::stdout(), "{report}")?;
                    reports.push(report);
                }
            }
            for (corpus, reports) in corpora.iter().zip(&reports) {
                write_gate(directory, corpus, reports, &models)?;
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn write_models(trainer: &Trainer<'_>, args: &Args) -> Result<Models> {
    let (directory, models) = (args.output.as_deref().unwrap_or("models".as_ref()), trainer.fit()?);
    write_json(directory, "blocks.json", &models.blocks.to_json())?;
    write_json(directory, "router.json", &models.router.to_json())?;
    Ok(models)
}

fn print_studies(folds: &Folds, corpora: &[Corpus], args: &Args) -> Result<()> {
    for (corpus_number, corpus) in (1..).zip(corpora) {
        let study = folds.study(corpus);
        let report = &study.runs()[0];
        if let Some(directory) = &args.output {
            let file_name = format!("out-of-fold-{corpus_number}.json");
            write_json(directory, &file_name, &serde_json::to_string_pretty(report)?)?;
        }
        writeln!(io::stdout(), "{report}\n{study}")?;
    }
    Ok(())
}

/// Existing floors are never replaced, so retraining cannot lower them.
fn write_gate(
    directory: &Path,
    corpus: &Corpus,
    reports: &[Report],
    models: &Models,
) -> Result<()> {
    let file_name = crate::eval::CorpusFiles::to_file_name(corpus.split());
    let extractor =
        Extractor::new().model(Some(models.blocks.clone())).router(Some(models.router.clone()));
    for (name, reports) in
        [("out-of-fold", reports), ("in-sample", &[Report::of(&extractor, corpus)])]
    {
        let summary = Summary::from_reports(reports, &models.blocks, &models.router)?;
        write_json(&directory.join(name), &file_name, &serde_json::to_string_pretty(&summary)?)?;
    }
    let directory = directory.join("floors");
    if !directory.join(&file_name).exists() {
        write_json(
            &directory,
            &file_name,
            &serde_json::to_string_pretty(&Floors::from_reports(reports)?)?,
        )?;
    }
    Ok(())
}

fn parse_weight(text: &str) -> Result<f32> {
    let weight = text.parse()?;
    ensure!((0.0..=1000.0).contains(&weight), "a weight must be from 0 to 1000, got {weight}");
    Ok(weight)
}

fn write_json(output_directory: &Path, file_name: &str, json: &str) -> Result<()> {
    let path = output_directory.join(file_name);
    let result =
        fs::create_dir_all(output_directory).and_then(|()| fs::write(&path, format!("{json}\n")));
    result.with_context(|| format!("cannot write {}", path.display()))?;
    Ok(writeln!(io::stderr(), "pagepith: wrote {}", path.display())?)
}
