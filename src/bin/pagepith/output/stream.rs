//! All pages in one file, or on standard output.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::SpooledTempFile;

use super::RunSettings;
use super::format::Format;
use super::journal::{JOURNAL_NAME, Journal, JournalEntry, collect_completed};
use super::recovery;
use super::sink::Sink;
use crate::input::Origin;
use crate::report::print_message;
use crate::resume::{CompletedEntries, KeyKind};

/// Above this size, deferred failure rows move from memory to a temporary file.
const MAX_DEFERRED_BYTES: usize = 1 << 20;

enum State {
    /// The file exists, and is replaced only when there is a page. Holds the failures until then.
    Deferred {
        rows: SpooledTempFile,
        entries: Vec<JournalEntry>,
        settings: RunSettings,
    },
    Open {
        sink: Sink,
        journal: Option<Journal>,
    },
}

pub struct Stream {
    /// `None` for standard output.
    path: Option<PathBuf>,
    format: Format,
    state: State,
    is_empty: bool,
}

impl Stream {
    pub fn from_stdout(format: Format) -> Self {
        let state = State::Open { sink: Sink::Stdout, journal: None };
        Self { path: None, format, state, is_empty: true }
    }

    pub fn open_file(
        path: &Path,
        format: Format,
        settings: RunSettings,
        resume: bool,
    ) -> Result<(Self, CompletedEntries)> {
        let has_content = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        if has_content && resume {
            return Self::resume(path, format, &settings)
                .with_context(|| format!("cannot resume {}", path.display()));
        }
        let state = if has_content {
            // Reports a read-only file before any work is done.
            File::options().write(true).open(path).map(|_| State::Deferred {
                rows: SpooledTempFile::new(MAX_DEFERRED_BYTES),
                entries: Vec::new(),
                settings,
            })
        } else {
            create_file(path, &settings, &[]).map(|(sink, journal)| State::Open { sink, journal })
        };
        let state = state.with_context(|| format!("cannot create {}", path.display()))?;
        Ok((Self { path: Some(path.into()), format, state, is_empty: true }, Default::default()))
    }

    fn resume(
        path: &Path,
        format: Format,
        settings: &RunSettings,
    ) -> Result<(Self, CompletedEntries)> {
        settings.verify_journal(&build_journal_path(path))?;
        let (mut entries, key_kind) = match format {
            Format::Json => (recovery::scan_rows(path)?, KeyKind::RowId),
            _ => (recovery::verify_journal(path, &build_journal_path(path))?, KeyKind::PathOrId),
        };
        let completed = collect_completed(&mut entries, key_kind);
        let length = entries.iter().map(|entry| entry.length).sum();
        let sink = recovery::reopen_at(path, length)?;
        let state = State::Open { sink, journal: create_journal(path, settings, &entries) };
        Ok((Self { path: Some(path.into()), format, state, is_empty: length == 0 }, completed))
    }

    pub fn is_resumable(&self) -> bool {
        let is_file = self.path.as_ref().is_some_and(|path| path.is_file());
        matches!(&self.state, State::Open { journal, .. }
            if is_file && (journal.is_some() || self.format == Format::Json))
    }

    pub fn write(&mut self, origin: &Origin, content: &[u8], failed: bool) -> Result<()> {
        let separated;
        let mut content = content;
        if !content.is_empty() && !std::mem::take(&mut self.is_empty) && self.format != Format::Json
        {
            separated = [b"\n", content].concat();
            content = &separated;
        }
        self.append(origin, content, failed).with_context(|| describe_failure(&self.path))
    }

    fn append(&mut self, origin: &Origin, content: &[u8], failed: bool) -> io::Result<()> {
        let build_entry = || JournalEntry::new(origin, content, failed);
        match (&mut self.state, &self.path) {
            (State::Deferred { rows, entries, settings }, Some(path)) if !failed => {
                let (mut sink, journal) = create_file(path, settings, entries)?;
                rows.rewind()?;
                io::copy(rows, &mut sink)?;
                self.state = State::Open { sink, journal };
                self.append(origin, content, failed)
            }
            (State::Deferred { rows, entries, .. }, _) => {
                entries.push(build_entry());
                rows.write_all(content)
            }
            (State::Open { sink, journal }, _) => {
                sink.write_all(content)?;
                // JSON marks where each page ends, so its journal needs only the settings.
                let journal = journal.as_mut().filter(|_| self.format != Format::Json);
                journal.map_or(Ok(()), |journal| journal.append(&build_entry()))
            }
        }
    }

    pub fn close(self, is_complete: bool) -> Result<()> {
        let State::Open { sink, journal } = self.state else {
            let path = self.path.unwrap_or_default();
            print_message(&format!(
                "{} is unchanged, because no page was extracted",
                path.display()
            ));
            return Ok(());
        };
        let result = sink.finish().and_then(|()| match journal {
            Some(journal) if is_complete => journal.remove(),
            Some(mut journal) => journal.flush(),
            None => Ok(()),
        });
        result.with_context(|| describe_failure(&self.path))
    }
}

fn describe_failure(path: &Option<PathBuf>) -> String {
    format!("cannot write {}", path.as_deref().unwrap_or(Path::new("the output")).display())
}

fn create_file(
    path: &Path,
    settings: &RunSettings,
    entries: &[JournalEntry],
) -> io::Result<(Sink, Option<Journal>)> {
    let sink = Sink::new(File::create(path)?, path)?;
    Ok((sink, create_journal(path, settings, entries)))
}

/// The run does not depend on a journal: a writable file can be in a read-only directory.
fn create_journal(
    path: &Path,
    settings: &RunSettings,
    entries: &[JournalEntry],
) -> Option<Journal> {
    path.is_file().then(|| Journal::create(build_journal_path(path), settings, entries).ok())?
}

fn build_journal_path(path: &Path) -> PathBuf {
    let mut name = OsString::from(".");
    name.extend([path.file_name().unwrap_or_default(), JOURNAL_NAME.as_ref()]);
    path.with_file_name(name)
}
