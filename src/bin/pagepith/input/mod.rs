//! Converts the command's arguments to a stream of pages.

mod decode;
mod entry;
mod error;
mod jsonl;
mod origin;
mod path;
mod row;
mod sniff;
mod source;
mod warc;

use std::collections::HashSet;
use std::iter;
use std::path::PathBuf;

use anyhow::{Result, bail};
use indicatif::ProgressBar;
use pagepith::archive::{InflateQueue, InputStream, WarcReader};
use url::Url;

use decode::read_page;
pub use entry::{Entry, Payload};
pub use error::InputError;
pub use origin::Origin;
pub use path::{
    PAGE_EXTENSIONS, format_extension, lowercase_extension, normalize_path, resolve_parent,
    strip_compression_extension,
};
pub use row::{normalize_id, parse_identity};
use sniff::{InputFormat, sniff_format};
pub use sniff::{contains_pages, decode_prefix};
pub use source::{FileId, Source, SourceState};

type Entries = Box<dyn Iterator<Item = Entry> + Send>;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Input")]
pub struct InputArgs {
    /// The pages' URL, for links. Under a directory, each file's path is added to it
    #[arg(long, value_parser = parse_url)]
    pub url: Option<String>,
    /// The format of the inputs, instead of detecting it from their names and first bytes
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    input_format: Option<InputFormat>,
}

fn parse_url(url: &str) -> Result<String> {
    match Url::parse(url) {
        Ok(_) => Ok(url.to_owned()),
        Err(error) => bail!("{error}; expected a URL such as https://example.org/page"),
    }
}

pub struct Inputs {
    sources: Vec<Source>,
    args: InputArgs,
    max_bytes: usize,
}

impl Inputs {
    pub fn list(paths: &[PathBuf], args: &InputArgs, max_bytes: usize) -> Result<Self> {
        let mut sources = Vec::new();
        paths.iter().for_each(|path| source::expand_argument(path, &mut sources));
        if let Some(stdout) = FileId::from_stdout() {
            // In `extract . > pages.jsonl`, the shell creates the output inside the input
            // directory.
            sources.retain(|source| source.depth == 0 || source.file_id() != Some(stdout));
            let mut explicit_sources = sources.iter().filter(|source| source.depth == 0);
            if let Some(source) = explicit_sources.find(|source| source.file_id() == Some(stdout)) {
                bail!("{} is both an input and the output", source.path.display());
            }
        }
        Ok(Self { sources, args: args.clone(), max_bytes })
    }

    /// The files that must not be written to.
    pub fn file_ids(&self) -> HashSet<FileId> {
        self.sources.iter().filter_map(Source::file_id).collect()
    }

    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    pub fn exclude(&mut self, is_excluded: impl Fn(&Source) -> bool) {
        self.sources.retain(|source| !is_excluded(source));
    }

    /// The inputs that are missing or inaccessible.
    pub fn list_unreadable(&self) -> impl Iterator<Item = (Origin, InputError)> {
        self.sources.iter().filter_map(|source| match &source.state {
            SourceState::Unreadable(message) => {
                Some((self.build_file_origin(source), InputError::failed(message)))
            }
            _ => None,
        })
    }

    /// The deepest directory that is or contains every argument.
    pub fn find_common_directory(&self) -> PathBuf {
        let files =
            self.sources.iter().filter(|source| matches!(source.state, SourceState::File(_)));
        let roots = files.filter_map(|source| {
            let path = normalize_path(&source.path)?;
            Some(path.ancestors().nth(source.depth.max(1))?.to_owned())
        });
        let find_common_prefix = |first: PathBuf, second: PathBuf| {
            first.iter().zip(&second).take_while(|(a, b)| a == b).map(|(a, _)| a).collect()
        };
        roots.reduce(find_common_prefix).unwrap_or_default()
    }

    pub fn has_pipe(&self) -> bool {
        self.total_bytes().is_none()
    }

    /// The inputs that can be read more than once.
    pub fn without_pipes(&self) -> Self {
        let files = self.sources.iter().filter(|source| !matches!(source.state, SourceState::Pipe));
        Self { sources: files.cloned().collect(), args: self.args.clone(), ..*self }
    }

    /// The total size of the inputs, or `None` if one is a pipe.
    pub fn total_bytes(&self) -> Option<u64> {
        let size = |source: &Source| match source.state {
            SourceState::File(size) => Some(size),
            SourceState::Pipe => None,
            _ => Some(0),
        };
        self.sources.iter().map(size).sum()
    }

    pub fn max_bytes(&self) -> usize {
        self.max_bytes
    }

    /// Iterates over all entries in order. `progress` counts the bytes read.
    pub fn entries(
        &self,
        progress: &ProgressBar,
        queue: &InflateQueue,
    ) -> impl Iterator<Item = Entry> + Send {
        self.sources.iter().flat_map(move |source| {
            let entries = self.open(source, progress, queue).unwrap_or_else(|error| {
                let origin = self.build_file_origin(source);
                Box::new(iter::once(Entry { origin, payload: Payload::Error(error) }))
            });
            entries.map(|mut entry| {
                entry.origin.url = entry.origin.url.or_else(|| self.args.url.clone());
                entry
            })
        })
    }

    fn open(
        &self,
        source: &Source,
        progress: &ProgressBar,
        queue: &InflateQueue,
    ) -> Result<Entries, InputError> {
        let page = |payload| -> Entries {
            Box::new(iter::once(Entry { origin: self.build_file_origin(source), payload }))
        };
        let format = self.args.input_format.or_else(|| InputFormat::from_file_name(&source.path));
        if let (Some(InputFormat::Html), SourceState::File(size)) = (format, &source.state) {
            progress.inc(*size);
            return Ok(page(Payload::File(source.path.clone())));
        }
        let reader = progress.wrap_read(source.open()?);
        let mut stream = match source.state {
            SourceState::File(_) => InputStream::with_queue(reader, queue),
            // Reading ahead would delay a page until the writer of a pipe sends more.
            _ => InputStream::new(reader),
        };
        let file = source.path.display().to_string();
        Ok(match format.unwrap_or_else(|| sniff_format(&mut stream)) {
            InputFormat::Html => page(Payload::Bytes(read_page(stream, self.max_bytes)?)),
            InputFormat::Jsonl => Box::new(jsonl::Rows::new(stream, file, self.max_bytes)),
            InputFormat::Warc => {
                let records = WarcReader::new(stream).max_bytes(self.max_bytes);
                Box::new(records.map(move |record| warc::convert_record(record, &file)))
            }
        })
    }

    fn build_file_origin(&self, source: &Source) -> Origin {
        let mut origin = Origin::new(source.path.display().to_string());
        let relative = strip_compression_extension(&source.relative_path());
        origin.url = self.args.url.as_ref().filter(|_| source.depth > 0).and_then(|base| {
            let mut url = Url::parse(base).ok()?;
            let segments = relative.iter().map(|segment| segment.to_string_lossy());
            url.path_segments_mut().ok()?.pop_if_empty().extend(segments);
            Some(url.into())
        });
        origin.name = Some(relative.display().to_string());
        origin.path = (!matches!(source.state, SourceState::Pipe)).then(|| source.path.clone());
        origin.fallback_sites = source.ancestor_directories();
        origin
    }
}
