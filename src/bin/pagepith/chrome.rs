//! `pagepith chrome`.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use pagepith::{SiteChrome, SiteProfiles};
use serde_json::json;

use crate::batch::{Batch, BatchArgs};
use crate::input::{InputArgs, Inputs};
use crate::json::to_json_line;
use crate::output::{check_output_file, is_broken_pipe};
use crate::report::{Report, escape_control_characters, format_page_count};
use crate::settings::LimitArgs;
use crate::sites::{SiteArgs, SiteRegistry};

#[derive(clap::Args)]
pub struct Args {
    /// The pages to learn from, as for `extract`
    #[arg(required_unless_present = "chrome", value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Write the profiles to this file, for --chrome
    #[arg(long, short = 'o', visible_alias = "output", value_name = "FILE")]
    save: Option<PathBuf>,
    /// Let --save replace a source page or archive that is next to the inputs
    #[arg(long, requires = "save")]
    overwrite: bool,
    /// The format in which to print the profiles
    #[arg(long, short, default_value = "text", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    sites: SiteArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    batch: BatchArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    /// One line for each site
    Json,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let sites = SiteRegistry::load(&args.sites)?;
    let options = args.limits.to_options()?;
    let inputs = Inputs::list(&args.inputs, &args.input, options.max_bytes)?;
    if let Some(path) = &args.save {
        check_output_file(path, &inputs, || inputs.file_ids(), args.overwrite)?;
    }
    let mut report = Report::new("learning", inputs.total_bytes(), !args.batch.quiet);
    let batch = Batch { inputs: &inputs, extractor: &options.build()?, args: args.batch };
    sites.learn_all(&batch, &mut report)?;
    if !args.batch.quiet {
        if !args.inputs.is_empty() {
            report.print_summary();
        }
        sites.warn_if_evicted();
    }
    report.print_integrity_warnings();
    if let Some(path) = &args.save {
        save_profiles(&sites.profiles, path)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    match print_profiles(&sites.profiles, args.format) {
        Err(error) if !is_broken_pipe(&error) => Err(error),
        _ => Ok(report.exit_code()),
    }
}

fn print_profiles(profiles: &SiteProfiles, format: Format) -> Result<()> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    for (site, chrome) in profiles.sites() {
        match format {
            Format::Text => print_profile(&mut stdout, &site, &chrome)?,
            Format::Json => {
                let (page_count, active) = (chrome.page_count(), chrome.active());
                let repeated = chrome.repeated();
                let row = json!({"site": site, "page_count": page_count, "active": active, "repeated": repeated});
                stdout.write_all(&to_json_line(&row))?;
            }
        }
    }
    Ok(stdout.flush()?)
}

/// Replaces an existing `path` atomically, because it may also be a `--chrome` input.
fn save_profiles(profiles: &SiteProfiles, path: &Path) -> Result<()> {
    ensure!(!profiles.sites().is_empty(), "no page was learned");
    let json = profiles.to_json() + "\n";
    if !path.is_file() {
        return Ok(fs::write(path, json)?);
    }
    let path = fs::canonicalize(path)?;
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(json.as_bytes())?;
    file.as_file().set_permissions(fs::metadata(&path)?.permissions())?;
    file.persist(path)?;
    Ok(())
}

fn print_profile(stdout: &mut impl Write, site: &str, chrome: &SiteChrome) -> io::Result<()> {
    write!(
        stdout,
        "{}: {}, ",
        escape_control_characters(site),
        format_page_count(chrome.page_count() as u64)
    )?;
    if !chrome.active() {
        return writeln!(stdout, "too few to detect chrome");
    }
    let repeated = chrome.repeated();
    writeln!(stdout, "{} repeated blocks", repeated.len())?;
    for block in repeated {
        let kind = if block.is_slot { "slot" } else { "text" };
        writeln!(
            stdout,
            "  {:3.0}%  {kind}  {}",
            100.0 * block.share,
            escape_control_characters(&block.text)
        )?;
    }
    Ok(())
}
