//! `pagepith extract`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use pagepith::{Error, ExtractOptions};
use serde_json::json;

use crate::batch::{Batch, BatchArgs, Resumption};
use crate::input::{InputArgs, InputError, Inputs};
use crate::output::{Format, Output, OutputArgs, RunSettings};
use crate::record_args::RecordArgs;
use crate::report::Report;
use crate::settings::{ExtractorArgs, find_max_bytes, merge_flags};
use crate::sites::{SiteArgs, SiteRegistry};
use crate::writer::{PageOutput, Writer};

#[derive(clap::Args)]
pub struct Args {
    /// HTML, MHTML, HTTP response, JSON Lines or WARC files (plain, gzip or zstd), directories of them, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// What to print for each page [default: markdown, or as the name of --output suggests]
    #[arg(long, short, ignore_case = true)]
    format: Option<Format>,
    /// Start the Markdown with the page's metadata as YAML
    #[arg(long)]
    front_matter: bool,
    /// Keep only the pages with content of their own, and count error pages, walls and the like
    #[arg(long)]
    only_content: bool,
    /// Keep only the pages in these languages, such as de,fr, and count the others
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    language: Option<Vec<String>>,
    /// Learn what each site repeats on its pages, and remove it. Files are read twice
    #[arg(long, help_heading = "Site chrome")]
    site_chrome: bool,
    #[command(flatten)]
    record: RecordArgs,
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

pub fn run(args: Args) -> Result<ExitCode> {
    let format = args.resolve_format()?;
    let options = args.to_options()?;
    let extractor = options.build()?;
    let sites = SiteRegistry::load(&args.sites)?;
    let mut inputs = Inputs::list(&args.inputs, &args.input, find_max_bytes(&options))?;
    let mut protected_paths = args.sites.chrome.clone();
    protected_paths.extend(args.settings.list_files(&options));
    let settings = RunSettings::new(&options).with_value("site_chrome", args.site_chrome);
    let settings = args.sites.add_to(settings.with_value("url", &args.input.url));
    let (output, completed) =
        Output::open(&args.output, format, settings, &mut inputs, &protected_paths)?;

    // A progress bar would be interleaved with pages printed to the same terminal.
    let shows_bar =
        !args.batch.quiet && (args.output.output.is_some() || !io::stdout().is_terminal());
    let report = Report::new("extracting", inputs.total_bytes(), shows_bar);
    let progress_bar = report.progress_bar();
    let writer = Writer::start(output, report)?;

    let batch = Batch { inputs: &inputs, extractor: &extractor, args: args.batch };
    if args.site_chrome {
        let files = inputs.without_pipes();
        let mut report =
            Report::new("learning", files.total_bytes(), !args.batch.quiet).suppress_failures();
        sites.learn_all(&Batch { inputs: &files, ..batch }, &mut report)?;
    }
    let learns_incrementally = args.site_chrome && inputs.has_pipe();
    let uses_chrome = args.site_chrome || !args.sites.chrome.is_empty();
    let result = batch.for_each(
        &progress_bar,
        Resumption { completed, replays_pages: learns_incrementally },
        |origin, document, turn| {
            let chrome = if learns_incrementally {
                turn.run_in_order(|| {
                    sites.learn(origin, &document);
                    sites.find_chrome(origin)
                })
            } else {
                uses_chrome.then(|| sites.find_chrome(origin)).flatten()
            };
            if origin.is_resumed {
                return Err(InputError::AlreadyWritten);
            }
            match extractor.try_select(document, chrome.as_ref()) {
                Ok(page) => Ok(PageOutput::new(&page, format.format_page(origin, &page))),
                Err(Error::NoContent { status }) => Ok(PageOutput { status, content: None }),
                Err(error) => Err(error.into()),
            }
        },
        |origin, formatted| writer.write(origin, formatted),
    );
    writer.finish(result, &inputs, |report| {
        if args.batch.quiet {
            return;
        }
        report.print_summary();
        if uses_chrome && report.page_count() > 0 {
            sites.warn_if_evicted();
            sites.warn_if_unused();
        }
    })
}

impl Args {
    fn resolve_format(&self) -> Result<Format> {
        let inferred_format = || self.output.output.as_deref().and_then(Format::from_file_name);
        let format = self.format.or_else(inferred_format);
        if let Some(name) = self.record.to_flags().keys().next() {
            let is_json = format.is_none_or(|format| format == Format::Json);
            ensure!(is_json, "--{} requires --format json", name.replace('_', "-"));
            return Ok(Format::Json);
        }
        ensure!(
            !(self.front_matter && matches!(format, Some(Format::Text | Format::Html))),
            "--front-matter requires --format markdown or json"
        );
        Ok(format.unwrap_or(Format::Markdown))
    }

    fn to_options(&self) -> Result<ExtractOptions> {
        let mut flags = json!({
            "language": self.language,
            "front_matter": self.front_matter.then_some(true),
            "only_content": self.only_content.then_some(true),
        });
        self.record.to_flags().into_iter().for_each(|(name, value)| flags[name] = value);
        let mut options = self.settings.to_options()?;
        merge_flags(&mut options, flags)?;
        ensure!(
            self.record.chunk_overlap.is_none() || options.chunks.is_some(),
            "--chunk-overlap requires --chunks"
        );
        Ok(options)
    }
}
