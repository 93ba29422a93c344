//! `pagepith explain`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use crate::batch::{Batch, BatchArgs, Resumption};
use crate::input::{InputArgs, Inputs};
use crate::output::{self, Output, OutputArgs, RunSettings};
use crate::report::Report;
use crate::settings::{ExtractorArgs, find_max_bytes};
use crate::sites::{SiteArgs, SiteRegistry};
use crate::writer::{PageOutput, Writer};

#[derive(clap::Args)]
pub struct Args {
    /// The page: a file as for `extract`, or - for standard input
    #[arg(value_name = "PAGE")]
    page: PathBuf,
    /// The output format [default: text, or as the name of --output suggests]
    #[arg(long, short, ignore_case = true)]
    format: Option<Format>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    sites: SiteArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    settings: ExtractorArgs,
    #[command(flatten)]
    batch: BatchArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// A line for each block
    Text,
    /// One self-contained page, with toggles and a plot
    Html,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let inferred_format = args.output.output.as_deref().and_then(output::Format::from_file_name);
    let is_html = args
        .format
        .map_or(inferred_format == Some(output::Format::Html), |format| format == Format::Html);
    let mut options = args.settings.to_options()?;
    // A page that these options exclude is explained too.
    options.language.clear();
    options.only_content = false;
    let extractor = options.build()?;
    let sites = SiteRegistry::load(&args.sites)?;
    let mut inputs = Inputs::list(&[args.page], &args.input, find_max_bytes(&options))?;
    let settings = RunSettings::new(&options).with_value("subcommand", "explain");
    let settings = args.sites.add_to(settings.with_value("url", &args.input.url));
    let protected_paths = [args.settings.list_files(&options), args.sites.chrome].concat();
    let format = if is_html { output::Format::Html } else { output::Format::Text };
    let (output, completed) =
        Output::open(&args.output, format, settings, &mut inputs, &protected_paths)?;
    let is_single_page_output = is_html && !output.is_directory();
    let mut has_page = completed.len() > 0;

    let report = Report::new("explaining", None, false);
    let progress_bar = report.progress_bar();
    let writer = Writer::start(output, report)?;
    let result = Batch { inputs: &inputs, extractor: &extractor, args: args.batch }.for_each(
        &progress_bar,
        Resumption { completed, replays_pages: false },
        |origin, document, _| {
            let page = extractor.select(document, sites.find_chrome(origin).as_ref());
            let explanation = if is_html { page.explain_html() } else { page.explain() };
            Ok(PageOutput::new(&page, (explanation + "\n").into_bytes()))
        },
        |origin, explanation| {
            let is_further_page = explanation.is_ok() && std::mem::replace(&mut has_page, true);
            ensure!(
                !(is_single_page_output && is_further_page),
                "the input has several pages: give --output a directory"
            );
            writer.write(origin, explanation)
        },
    );
    writer.finish(result, &inputs, |report| {
        if report.page_count() == 0 && !args.batch.quiet {
            report.print_summary();
        }
    })
}
