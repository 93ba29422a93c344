//! The progress of a run, for `--resume`: a JSON line with its settings, and one for each page or
//! failure written.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use super::RunSettings;
use crate::input::Origin;
use crate::json::to_json_line;
use crate::resume::{CompletedEntries, KeyKind};

pub const JOURNAL_NAME: &str = ".pagepith-progress";

#[derive(Serialize, Deserialize)]
pub struct JournalEntry {
    pub key: u64,
    pub failed: bool,
    /// The number and the hash of the bytes written.
    pub length: u64,
    pub hash: u64,
    /// The path within an output directory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

impl JournalEntry {
    pub fn new(origin: &Origin, content: &[u8], failed: bool) -> Self {
        let key = KeyKind::PathOrId.compute_key(origin);
        let (length, hash) = (content.len() as u64, XxHash3_64::oneshot(content));
        Self { key, failed, length, hash, file: None }
    }
}

/// Removes the trailing failures of `entries`, which the interruption may have caused and which are
/// therefore retried, and returns the rest as a lookup table.
pub fn collect_completed(entries: &mut Vec<JournalEntry>, key_kind: KeyKind) -> CompletedEntries {
    while entries.pop_if(|entry| entry.failed).is_some() {}
    CompletedEntries::new(key_kind, entries.iter().map(|entry| (entry.key, entry.failed)))
}

/// The journal is buffered: an entry that a crash loses is only extracted again.
pub struct Journal {
    path: PathBuf,
    file: BufWriter<File>,
}

impl Journal {
    /// Replaces the journal at `path` with one that contains `settings` and `entries`.
    pub fn create(
        path: PathBuf,
        settings: &RunSettings,
        entries: &[JournalEntry],
    ) -> io::Result<Self> {
        remove_if_exists(&path)?;
        // Another process may be writing to the same directory.
        let file = File::options().create(true).append(true).open(&path)?;
        let mut journal = Self { path, file: BufWriter::new(file) };
        journal.file.write_all(&to_json_line(settings))?;
        entries.iter().try_for_each(|entry| journal.append(entry))?;
        journal.flush()?;
        Ok(journal)
    }

    pub fn append(&mut self, entry: &JournalEntry) -> io::Result<()> {
        self.file.write_all(&to_json_line(entry))
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }

    pub fn remove(self) -> io::Result<()> {
        drop(self.file);
        remove_if_exists(&self.path)
    }
}

/// Calls `visit` for each valid JSON line of `path`, which need not exist. A crash can leave an
/// invalid line.
pub fn read_lines<T: DeserializeOwned>(path: &Path, mut visit: impl FnMut(T)) -> io::Result<()> {
    let file = match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        file => file?,
    };
    for line in BufReader::new(file).split(b'\n') {
        serde_json::from_slice(&line?).into_iter().for_each(&mut visit);
    }
    Ok(())
}

pub fn remove_if_exists(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result,
    }
}
