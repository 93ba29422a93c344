//! The flags that fill [`ExtractOptions`], shared by the subcommands.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use encoding_rs_io::DecodeReaderBytesBuilder;
use pagepith::{ExtractOptions, Method, ModelOption, PageType};
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Extraction")]
pub struct ExtractorArgs {
    /// Options as a JSON object or a file that holds one. Flags are merged into them
    #[arg(long, value_name = "JSON|FILE")]
    options: Option<String>,
    /// A block model from `pagepith train`, instead of the shipped one
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Use no block model, and select the boundary by prose density
    #[arg(long, conflicts_with = "model")]
    no_model: bool,
    /// A router from `pagepith train`, instead of the shipped one
    #[arg(long, value_name = "FILE", conflicts_with = "page_type")]
    router: Option<PathBuf>,
    /// Use no router: every page's type is unknown
    #[arg(long, conflicts_with = "router")]
    no_router: bool,
    /// Use this type for every page, without running the router
    #[arg(long, value_name = "TYPE", value_parser = build_name_parser(PageType::ALL, PageType::name))]
    page_type: Option<PageType>,
    /// Skip a pass or a rule
    #[arg(long, value_name = "PASS", value_delimiter = ',', value_parser = build_name_parser(Method::ALL, Method::name))]
    skip: Vec<Method>,
    /// Turn on an opt-in pass: link-density, sentence-density or short-fragments
    #[arg(long, value_name = "PASS", value_delimiter = ',', value_parser = build_name_parser(Method::ALL, Method::name))]
    #[arg(hide_possible_values = true)]
    enable: Vec<Method>,
    /// Stop after the structural passes, and select no boundary
    #[arg(long)]
    no_main_content: bool,
    /// Favor precision (down to -1) or recall (up to 1) [default: 0]
    #[arg(long, allow_negative_numbers = true, value_parser = parse_lean)]
    lean: Option<f32>,
    /// Fields that override each page type's policy, as a JSON object or a file that holds one
    #[arg(long, value_name = "JSON|FILE")]
    config: Option<String>,
    /// Remove all but what matches this CSS selector
    #[arg(long, value_name = "CSS")]
    keep: Vec<String>,
    /// Remove what matches this CSS selector
    #[arg(long, value_name = "CSS")]
    drop: Vec<String>,
    /// Keep what matches this CSS selector, unless --drop matches it
    #[arg(long, value_name = "CSS")]
    protect: Vec<String>,
    /// Omit the title from the content
    #[arg(long)]
    no_title: bool,
    /// Keep only the text of links
    #[arg(long)]
    no_links: bool,
    /// Omit images
    #[arg(long)]
    no_images: bool,
    /// Omit data tables
    #[arg(long)]
    no_tables: bool,
    /// Omit the captions of figures and tables
    #[arg(long)]
    no_captions: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Clone, Copy, clap::Args, Serialize)]
pub struct LimitArgs {
    /// Reject a page that is larger than this once decompressed [default: 128 MiB]
    #[arg(long, value_name = "BYTES")]
    max_bytes: Option<usize>,
    /// Reject a page whose elements nest deeper than this [default: 16384]
    #[arg(long, value_name = "DEPTH")]
    max_depth: Option<usize>,
    /// Reject a page with more nodes or blocks than this [default: 2000000]
    #[arg(long, value_name = "COUNT")]
    max_nodes: Option<usize>,
    /// Reject a page whose misnested markup takes more steps than this to parse [default: 100000000]
    #[arg(long, value_name = "COUNT")]
    max_parser_steps: Option<usize>,
}

impl LimitArgs {
    pub fn to_options(self) -> Result<ExtractOptions> {
        Ok(serde_json::from_value(json!(self))?)
    }
}

impl ExtractorArgs {
    /// The options in the `--options` file, with the flags merged into them.
    pub fn to_options(&self) -> Result<ExtractOptions> {
        let mut options = ExtractOptions::default();
        if let Some(file) = &self.options {
            let merged = read_json(file).and_then(|json| Ok(options.merge(json)?));
            merged.context("--options")?;
        }
        let disable = |is_disabled: bool| is_disabled.then_some(false);
        let mut flags = json!({
            "model": disable(self.no_model),
            "router": disable(self.no_router),
            "page_type": self.page_type,
            "skip": self.skip,
            "enable": self.enable,
            "main_content": disable(self.no_main_content),
            "lean": self.lean,
            "config": self.config.as_deref().map(read_json).transpose().context("--config")?,
            "keep": self.keep,
            "drop": self.drop,
            "protect": self.protect,
            "title": disable(self.no_title),
            "links": disable(self.no_links),
            "images": disable(self.no_images),
            "tables": disable(self.no_tables),
            "captions": disable(self.no_captions),
        });
        flags.as_object_mut().into_iter().for_each(|flags| flags.retain(|_, it| !it.is_null()));
        merge_flags(&mut options, flags)?;
        merge_flags(&mut options, json!(self.limits))?;
        options.model = self.model.clone().map_or(options.model, ModelOption::File);
        options.router = self.router.clone().map_or(options.router, ModelOption::File);
        Ok(options)
    }

    #[cfg(feature = "eval")]
    pub fn build_extractor(&self) -> Result<pagepith::Extractor> {
        Ok(self.to_options()?.build()?)
    }

    /// The files that `options`, the result of `to_options`, are read from.
    pub fn list_files(&self, options: &ExtractOptions) -> Vec<PathBuf> {
        let mut paths: Vec<_> =
            self.config.iter().chain(&self.options).map(PathBuf::from).collect();
        if let ModelOption::File(path) = &options.model {
            paths.push(path.clone());
        }
        if let ModelOption::File(path) = &options.router {
            paths.push(path.clone());
        }
        let values =
            options.sites.values().flat_map(|site| [site.get("model"), site.get("router")]);
        paths.extend(values.filter_map(|value| value?.as_str()).map(PathBuf::from));
        paths
    }
}

/// Merges the values of flags, which are keyed by their options' names.
pub fn merge_flags(options: &mut ExtractOptions, flags: Value) -> Result<()> {
    options.merge(flags).map_err(|error| anyhow!("--{error}"))
}

/// The largest `max_bytes` of any site, up to which inputs are read.
pub fn find_max_bytes(options: &ExtractOptions) -> usize {
    let site_limits = options.sites.values().filter_map(|site| site.get("max_bytes")?.as_u64());
    site_limits.map(|limit| limit as usize).fold(options.max_bytes, usize::max)
}

/// Parses a JSON object, or the file that `argument` names.
fn read_json(argument: &str) -> Result<Value> {
    let is_inline = argument.trim_start().starts_with('{');
    let json = if is_inline { argument.to_owned() } else { read_text(Path::new(argument))? };
    Ok(serde_json::from_str(&json)?)
}

/// Reads a saved set of profiles.
pub fn load_json<T>(path: &Path, from_json: fn(&str) -> Result<T, pagepith::Error>) -> Result<T> {
    from_json(&read_text(path)?).with_context(|| path.display().to_string())
}

/// Reads a text file, in UTF-8 or as its byte order mark says.
fn read_text(path: &Path) -> Result<String> {
    let mut text = String::new();
    let decode = |file| DecodeReaderBytesBuilder::new().strip_bom(true).build(file);
    let read = File::open(path).and_then(|file| decode(file).read_to_string(&mut text));
    read.with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text)
}

/// A parser that lists the names in the help, and suggests one for a typo.
fn build_name_parser<T>(
    values: &[T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> + use<T>
where
    T: Copy + FromStr<Err = pagepith::Error> + Send + Sync + 'static,
{
    PossibleValuesParser::new(values.iter().copied().map(name)).try_map(|name| name.parse::<T>())
}

/// Checks the range while parsing the arguments, so that the error shows the usage.
fn parse_lean(lean: &str) -> Result<f32> {
    let mut options = ExtractOptions::default();
    options.lean = lean.parse().map_err(|_| anyhow!("expected a number such as -0.5"))?;
    Ok(options.build().map(|_| options.lean)?)
}
