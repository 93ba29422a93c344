//! Expands the arguments to input files, before any output is written.

use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use pagepith::archive::SkipReason;
use same_file::Handle;
use walkdir::WalkDir;

use super::error::InputError;
use super::sniff::{InputFormat, contains_pages};

#[derive(Clone)]
pub enum SourceState {
    /// A regular file of this size, which can be read more than once.
    File(u64),
    /// Standard input or a named pipe.
    Pipe,
    NotHtml,
    Unreadable(String),
}

#[derive(Clone)]
pub struct Source {
    pub path: PathBuf,
    /// The number of path components below the directory argument; 0 for a file argument.
    pub depth: usize,
    pub state: SourceState,
}

impl Source {
    pub fn is_stdin(&self) -> bool {
        self.path == Path::new("-")
    }

    pub fn open(&self) -> Result<Box<dyn Read + Send>, InputError> {
        match &self.state {
            SourceState::NotHtml => Err(InputError::Skipped(SkipReason::NotHtml)),
            SourceState::Unreadable(message) => Err(InputError::failed(message)),
            _ if self.is_stdin() => Ok(Box::new(io::stdin())),
            _ => Ok(Box::new(File::open(&self.path)?)),
        }
    }

    /// The path relative to the directory argument, or the file name for a file argument.
    pub fn relative_path(&self) -> PathBuf {
        let prefix_length = self.path.components().count().saturating_sub(self.depth.max(1));
        self.path.components().skip(prefix_length).collect()
    }

    /// The ancestors from the parent up to the directory argument.
    pub fn ancestor_directories(&self) -> Vec<String> {
        let path = std::path::absolute(&self.path).unwrap_or_else(|_| self.path.clone());
        let directories = path.ancestors().skip(1).take(self.depth.max(1));
        directories.map(|directory| directory.display().to_string()).collect()
    }

    pub fn file_id(&self) -> Option<FileId> {
        match self.state {
            SourceState::File(_) => FileId::from_path(&self.path),
            SourceState::Pipe if self.is_stdin() => FileId::from_handle(Handle::stdin()),
            _ => None,
        }
    }
}

/// Identifies a regular file across all of its paths and links.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FileId(u64);

impl FileId {
    pub fn from_path(path: &Path) -> Option<Self> {
        // Opening a named pipe would block until a writer opens it.
        path.is_file().then(|| Self::from_handle(Handle::from_path(path)))?
    }

    pub fn from_stdout() -> Option<Self> {
        Self::from_handle(Handle::stdout())
    }

    fn from_handle(handle: io::Result<Handle>) -> Option<Self> {
        let handle = handle.ok()?;
        let is_file = handle.as_file().metadata().ok()?.is_file();
        is_file.then(|| Self(BuildHasherDefault::<DefaultHasher>::new().hash_one(&handle)))
    }
}

/// Appends `argument` to `sources`, or for a directory its files, sorted by name.
pub fn expand_argument(argument: &Path, sources: &mut Vec<Source>) {
    let state = match fs::metadata(argument) {
        _ if argument == Path::new("-") => SourceState::Pipe,
        Ok(metadata) if metadata.is_dir() => return walk_directory(argument, sources),
        Ok(metadata) if metadata.is_file() => SourceState::File(metadata.len()),
        Ok(_) => SourceState::Pipe,
        Err(_) if argument.to_string_lossy().contains("://") => SourceState::Unreadable(
            "no such file; pagepith fetches nothing, so pipe the page in".into(),
        ),
        Err(error) => SourceState::Unreadable(error.to_string()),
    };
    sources.push(Source { path: argument.to_owned(), depth: 0, state });
}

fn walk_directory(directory: &Path, sources: &mut Vec<Source>) {
    let walk = WalkDir::new(directory).follow_links(true).sort_by_file_name().into_iter();
    let is_hidden =
        |entry: &walkdir::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry)) {
        let (path, depth, state) = match entry {
            Ok(entry) if !entry.file_type().is_file() => continue,
            Ok(entry) => (entry.path().to_owned(), entry.depth(), classify_file(entry.path())),
            Err(error) => {
                let path = error.path().unwrap_or(directory).to_owned();
                // A symlink cycle, or a dangling link to a file that is not a page, loses no input.
                let is_ignorable =
                    path.is_symlink() && InputFormat::from_file_name(&path).is_none();
                let Some(cause) = error.io_error().filter(|_| !is_ignorable) else { continue };
                (path, error.depth(), SourceState::Unreadable(cause.to_string()))
            }
        };
        sources.push(Source { path, depth, state });
    }
}

fn classify_file(path: &Path) -> SourceState {
    let state = || -> io::Result<SourceState> {
        // Site mirrors store pages under arbitrary names, such as `index.php?page=2`.
        if InputFormat::from_file_name(path).is_none() && !contains_pages(path)? {
            return Ok(SourceState::NotHtml);
        }
        Ok(SourceState::File(fs::metadata(path)?.len()))
    };
    state().unwrap_or_else(|error| SourceState::Unreadable(error.to_string()))
}
