//! Output destinations: standard output, a file or a directory.

mod directory;
mod file_name;
mod format;
mod journal;
mod manifest;
mod protection;
mod recovery;
mod run_settings;
mod sink;
mod stream;

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::input::{FileId, InputError, Inputs, Origin};
use crate::resume::CompletedEntries;
use directory::Directory;
pub use format::Format;
pub use protection::check_output_file;
pub use run_settings::RunSettings;
use stream::Stream;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// A file to write, or a directory (an existing one, or a name that ends in /) for one file a page
    #[arg(long, short, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// In an output directory, reproduce the directories of the input files and the paths of URLs
    #[arg(long, requires = "output")]
    mirror: bool,
    /// Replace files that pagepith did not write. An input is never replaced
    #[arg(long, requires = "output")]
    overwrite: bool,
    /// Continue an interrupted run, given the same inputs and options
    #[arg(long, requires = "output")]
    resume: bool,
}

enum Destination {
    Stream(Stream),
    Directory(Directory),
}

pub struct Output {
    destination: Destination,
    format: Format,
    /// The number of entries of the interrupted run that this run has not passed yet.
    unmatched_count: usize,
}

impl Output {
    /// Opens the output, removes pagepith's own files from `inputs`, and returns the entries that
    /// `--resume` skips. Neither the inputs nor `protected_paths` are ever overwritten.
    pub fn open(
        args: &OutputArgs,
        format: Format,
        settings: RunSettings,
        inputs: &mut Inputs,
        protected_paths: &[PathBuf],
    ) -> Result<(Self, CompletedEntries)> {
        let path = args.output.as_deref().filter(|path| *path != Path::new("-"));
        let directory_path = path.filter(|path| is_directory_path(path));
        ensure!(directory_path.is_some() || !args.mirror, "--mirror requires an output directory");
        let settings =
            settings.with_value("format", format.extension()).with_value("mirror", args.mirror);
        protection::exclude_own_output(inputs, path, format)?;
        let collect_protected_ids = || -> HashSet<FileId> {
            let protected_ids = protected_paths.iter().filter_map(|path| FileId::from_path(path));
            inputs.file_ids().into_iter().chain(protected_ids).collect()
        };
        let (destination, completed) = match (path, directory_path) {
            (_, Some(path)) => {
                let (directory, completed) = Directory::open(
                    path,
                    args,
                    format,
                    &settings,
                    inputs,
                    collect_protected_ids(),
                )?;
                (Destination::Directory(directory), completed)
            }
            (Some(path), None) => {
                check_output_file(path, inputs, collect_protected_ids, args.overwrite)?;
                let (stream, completed) = Stream::open_file(path, format, settings, args.resume)?;
                (Destination::Stream(stream), completed)
            }
            (None, None) if args.resume => bail!("--resume requires an output file or directory"),
            (None, None) => (Destination::Stream(Stream::from_stdout(format)), Default::default()),
        };
        Ok((Self { destination, format, unmatched_count: completed.len() }, completed))
    }

    pub fn is_directory(&self) -> bool {
        matches!(self.destination, Destination::Directory(_))
    }

    pub fn is_resumable(&self) -> bool {
        match &self.destination {
            Destination::Stream(stream) => stream.is_resumable(),
            Destination::Directory(_) => true,
        }
    }

    pub fn write(&mut self, origin: &Origin, result: &Result<Vec<u8>, InputError>) -> Result<()> {
        if origin.is_resumed {
            self.unmatched_count -= 1;
            return Ok(());
        }
        let failure_row;
        let content = match result {
            Ok(page) => page,
            Err(InputError::Failed { message, .. }) => {
                failure_row = self.format.format_failure(origin, message);
                &failure_row
            }
            Err(_) => return Ok(()),
        };
        match &mut self.destination {
            Destination::Directory(directory) => directory.write(origin, content, result.is_err()),
            Destination::Stream(_) if self.unmatched_count > 0 => bail!(
                "cannot resume: the output has {} later entries, but not {}; \
                 give the inputs of the interrupted run, in the same order",
                self.unmatched_count,
                origin.location
            ),
            Destination::Stream(stream) => stream.write(origin, content, result.is_err()),
        }
    }

    /// Flushes the output. Unless `is_complete`, retains what `--resume` needs.
    pub fn close(self, is_complete: bool) -> Result<()> {
        let has_unmatched_entries = is_complete && self.unmatched_count > 0;
        match self.destination {
            Destination::Stream(stream) => stream.close(is_complete && !has_unmatched_entries)?,
            Destination::Directory(directory) => directory.close()?,
        }
        let count = self.unmatched_count;
        ensure!(!has_unmatched_entries, "{count} entries of the interrupted run match no input");
        Ok(())
    }
}

fn is_directory_path(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}

/// Whether the process that reads the output, such as `head`, has closed the pipe.
pub fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
