//! One file for each page.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::file_name::OutputName;
use super::format::Format;
use super::journal::{self, JOURNAL_NAME, Journal, JournalEntry, remove_if_exists};
use super::manifest::{Manifest, hash_file};
use super::{OutputArgs, RunSettings};
use crate::input::{FileId, Inputs, Origin, lowercase_extension};
use crate::report::print_message;
use crate::resume::{CompletedEntries, KeyKind};

/// What is at the path that a page would get.
#[derive(PartialEq)]
enum Occupant {
    None,
    /// A file that already has the page's content.
    Identical,
    Replaceable,
    /// An input or a directory.
    Protected,
    /// A file that pagepith did not write, or that was modified since.
    Foreign,
}

pub struct Directory {
    path: PathBuf,
    extension: &'static str,
    mirror_root: Option<PathBuf>,
    overwrite: bool,
    protected_ids: HashSet<FileId>,
    manifest: Manifest,
    journal: Journal,
    names: AllocatedNames,
    /// The first foreign file whose name a page would have had, and the number of such files.
    foreign_files: Option<(PathBuf, u64)>,
}

impl Directory {
    pub fn open(
        path: &Path,
        args: &OutputArgs,
        format: Format,
        settings: &RunSettings,
        inputs: &Inputs,
        protected_ids: HashSet<FileId>,
    ) -> Result<(Self, CompletedEntries)> {
        let describe_failure = || format!("cannot write to {}", path.display());
        fs::create_dir_all(path).with_context(describe_failure)?;
        let (extension, journal_path) = (format.extension(), path.join(JOURNAL_NAME));
        let mut entries = Vec::new();
        if args.resume {
            let verified = settings.verify_journal(&journal_path);
            verified.with_context(|| format!("cannot resume {}", path.display()))?;
            let is_present = |file: &String| {
                lowercase_extension(file.as_ref()).as_deref() == Some(extension)
                    && path.join(file).is_file()
            };
            journal::read_lines(&journal_path, |entry: JournalEntry| {
                entries.extend(entry.file.as_ref().is_none_or(is_present).then_some(entry));
            })
            .with_context(|| format!("cannot read {}", journal_path.display()))?;
        }
        let completed = journal::collect_completed(&mut entries, KeyKind::PathOrId);
        let mut names = AllocatedNames::default();
        for file in entries.iter().filter_map(|entry| entry.file.as_ref()) {
            names.insert(file);
        }
        let directory = Self {
            path: path.to_owned(),
            extension,
            mirror_root: args.mirror.then(|| inputs.find_common_directory()),
            overwrite: args.overwrite,
            protected_ids,
            manifest: Manifest::load(path)?,
            journal: Journal::create(journal_path, settings, &entries)
                .with_context(describe_failure)?,
            names,
            foreign_files: None,
        };
        Ok((directory, completed))
    }

    /// A failure without `content` is only recorded in the journal.
    pub fn write(&mut self, origin: &Origin, content: &[u8], failed: bool) -> Result<()> {
        let mut entry = JournalEntry::new(origin, content, failed);
        if !failed || !content.is_empty() {
            let name = OutputName::new(origin, self.mirror_root.as_deref());
            let prefix = self.create_directories(&name.directories)?;
            let (file, occupant) = self.allocate_file(&(prefix + &name.stem), entry.hash);
            self.write_file(&file, occupant, content, entry.hash)
                .with_context(|| format!("cannot write {}", self.path.join(&file).display()))?;
            entry.file = Some(file);
        }
        self.journal.append(&entry).with_context(|| self.describe_journal_failure())
    }

    pub fn close(mut self) -> Result<()> {
        if let Some((first_path, count)) = &self.foreign_files {
            let others =
                if *count > 1 { format!(" and {} more files", count - 1) } else { "".into() };
            print_message(&format!(
                "kept {}{others}, which pagepith did not write or which changed since; \
                 the new output has a numbered name. To replace such files, use --overwrite",
                first_path.display()
            ));
        }
        self.journal.flush().with_context(|| self.describe_journal_failure())
    }

    fn describe_journal_failure(&self) -> String {
        format!("cannot write {}", self.path.join(JOURNAL_NAME).display())
    }

    /// Returns the relative path of the innermost directory, ending in `/`. A name that a file or a
    /// link has gets a numeric suffix, so that no link is followed.
    fn create_directories(&self, names: &[String]) -> Result<String> {
        let mut prefix = String::new();
        for name in names {
            for suffix in 1.. {
                let candidate = append_suffix(&format!("{prefix}{name}"), suffix);
                let path = self.path.join(&candidate);
                match fs::create_dir(&path) {
                    Err(error) if error.kind() != ErrorKind::AlreadyExists => {
                        return Err(error).context(format!("cannot create {}", path.display()));
                    }
                    Err(_) if !path.symlink_metadata().is_ok_and(|entry| entry.is_dir()) => {}
                    _ => {
                        prefix = candidate + "/";
                        break;
                    }
                }
            }
        }
        Ok(prefix)
    }

    /// Returns a relative path that no earlier page has, and that may be written.
    fn allocate_file(&mut self, stem: &str, content_hash: u64) -> (String, Occupant) {
        loop {
            let file = self.names.allocate(stem, self.extension);
            match self.classify_occupant(&file, content_hash) {
                Occupant::Protected => {}
                Occupant::Foreign => {
                    self.foreign_files.get_or_insert_with(|| (self.path.join(file), 0)).1 += 1;
                }
                occupant => return (file, occupant),
            }
        }
    }

    fn classify_occupant(&self, file: &str, content_hash: u64) -> Occupant {
        let path = self.path.join(file);
        if path.symlink_metadata().is_err() {
            Occupant::None
        } else if path.is_dir()
            || FileId::from_path(&path).is_some_and(|id| self.protected_ids.contains(&id))
        {
            Occupant::Protected
        } else if hash_file(&path) == Some(content_hash) {
            Occupant::Identical
        } else if self.overwrite || self.manifest.owns(file.as_ref()) {
            Occupant::Replaceable
        } else {
            Occupant::Foreign
        }
    }

    /// At every step, the file is either absent or matches the manifest, so that a killed run
    /// leaves no partial page and no file that the next run takes for the user's.
    fn write_file(
        &mut self,
        file: &str,
        occupant: Occupant,
        content: &[u8],
        hash: u64,
    ) -> io::Result<()> {
        if occupant == Occupant::Identical {
            return self.manifest.record(file, hash);
        }
        let path = self.path.join(file);
        let temporary_path = path.with_file_name(format!(".pagepith-{}.tmp", std::process::id()));
        remove_if_exists(&temporary_path)?;
        let temporary_file = File::create_new(&temporary_path)?;
        let temporary_path = tempfile::TempPath::try_from_path(temporary_path)?;
        { temporary_file }.write_all(content)?;
        if occupant == Occupant::Replaceable {
            remove_if_exists(&path)?;
        }
        self.manifest.record(file, hash)?;
        Ok(temporary_path.persist(path)?)
    }
}

/// The relative paths that this run has used or rejected.
#[derive(Default)]
struct AllocatedNames {
    /// Maps the hash of each path to the last numeric suffix tried for it.
    last_suffixes: HashMap<u64, u32>,
    hasher: RandomState,
}

impl AllocatedNames {
    /// Returns the first unused one of `stem.extension`, `stem-2.extension` and so on.
    fn allocate(&mut self, stem: &str, extension: &str) -> String {
        let mut file = format!("{stem}.{extension}");
        let key = self.hash_name(&file);
        while !self.insert(&file) {
            let suffix = self.last_suffixes.entry(key).or_default();
            *suffix += 1;
            file = format!("{}.{extension}", append_suffix(stem, *suffix));
        }
        file
    }

    /// Returns whether `file` was unused.
    fn insert(&mut self, file: &str) -> bool {
        let previous_count = self.last_suffixes.len();
        self.last_suffixes.entry(self.hash_name(file)).or_insert(1);
        self.last_suffixes.len() > previous_count
    }

    /// Case-insensitive, like file names on Windows and macOS.
    fn hash_name(&self, file: &str) -> u64 {
        self.hasher.hash_one(file.to_uppercase())
    }
}

fn append_suffix(name: &str, suffix: u32) -> String {
    if suffix == 1 { name.to_owned() } else { format!("{name}-{suffix}") }
}
