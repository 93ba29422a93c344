//! Finds the complete entries in the output file of an interrupted run, and reopens it after them.

use std::fs::{self, File};
use std::io::{self, BufRead, ErrorKind, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use pagepith::archive::InputStream;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use twox_hash::XxHash3_64;

use super::journal::{JournalEntry, read_lines};
use super::sink::Sink;
use crate::input::{normalize_id, strip_compression_extension};
use crate::resume::hash_row_id;

const ROW_PREFIX: &[u8] = b"{\"id\":";

#[derive(Deserialize)]
struct OutputRow {
    id: Box<RawValue>,
    error: Option<IgnoredAny>,
    selection: Option<IgnoredAny>,
}

/// Returns `None` unless `line` is a row that `pagepith extract` wrote.
pub fn parse_output_row(line: &[u8]) -> Option<JournalEntry> {
    let OutputRow { id, error, selection } = serde_json::from_slice(line).ok()?;
    let (key, failed) = (hash_row_id(&normalize_id(id)), error.is_some());
    let entry = JournalEntry { key, failed, length: line.len() as u64, hash: 0, file: None };
    (failed || selection.is_some()).then_some(entry)
}

/// In JSON output, each complete row is an entry.
pub fn scan_rows(path: &Path) -> Result<Vec<JournalEntry>> {
    let mut stream = InputStream::new(File::open(path)?);
    let (mut entries, mut line) = (Vec::new(), Vec::new());
    loop {
        line.clear();
        ignore_truncation(stream.read_until(b'\n', &mut line))?;
        let describe = || format!("line {} is not a row that pagepith wrote", entries.len() + 1);
        if !line.ends_with(b"\n") {
            ensure!(line.starts_with(ROW_PREFIX) || ROW_PREFIX.starts_with(&line), describe());
            return Ok(entries);
        }
        entries.push(parse_output_row(&line).with_context(describe)?);
    }
}

/// Returns the entries of the journal whose bytes reached the file at `path`.
pub fn verify_journal(path: &Path, journal_path: &Path) -> Result<Vec<JournalEntry>> {
    ensure!(
        journal_path.exists(),
        "no run that wrote it was interrupted; omit --resume to replace it"
    );
    let mut entries: Vec<JournalEntry> = Vec::new();
    read_lines(journal_path, |entry| entries.push(entry))?;
    let (mut stream, mut content) = (InputStream::new(File::open(path)?), Vec::new());
    for (index, entry) in entries.iter().enumerate() {
        content.clear();
        ignore_truncation((&mut stream).take(entry.length).read_to_end(&mut content))?;
        if (content.len() as u64) < entry.length {
            entries.truncate(index);
            break;
        }
        ensure!(XxHash3_64::oneshot(&content) == entry.hash, "it was modified after the run");
    }
    Ok(entries)
}

/// A killed run leaves a compressed file without its end.
fn ignore_truncation(result: io::Result<usize>) -> io::Result<()> {
    match result {
        Err(error) if error.kind() != ErrorKind::UnexpectedEof => Err(error),
        _ => Ok(()),
    }
}

/// Opens `path` for writing after its first `length` uncompressed bytes.
pub fn reopen_at(path: &Path, length: u64) -> io::Result<Sink> {
    if strip_compression_extension(path) == path {
        File::options().write(true).open(path)?.set_len(length)?;
        return Sink::new(File::options().append(true).open(path)?, path);
    }
    // Recompressing gives one member. Some readers silently stop after the first of several.
    let target = fs::canonicalize(path)?;
    let temporary = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
    temporary.as_file().set_permissions(fs::metadata(&target)?.permissions())?;
    let mut sink = Sink::new(temporary.as_file().try_clone()?, path)?;
    io::copy(&mut InputStream::new(File::open(&target)?).take(length), &mut sink)?;
    sink.flush()?;
    temporary.persist(target)?;
    Ok(sink)
}
