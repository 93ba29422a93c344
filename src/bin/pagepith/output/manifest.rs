//! Records which files of an output directory pagepith wrote: one JSON line for each version.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use super::journal::read_lines;
use crate::json::to_json_line;

const MANIFEST_NAME: &str = ".pagepith-manifest";

#[derive(Serialize, Deserialize)]
struct ManifestEntry {
    /// The path within the directory, with `/` as the separator.
    file: String,
    /// The XXH3-64 of the content.
    hash: u64,
}

pub struct Manifest {
    directory: PathBuf,
    /// Maps the hash of each path from earlier runs to the hash of its last content.
    hashes: HashMap<u64, u64>,
    /// Unbuffered and append-only, so that a crash or a concurrent run loses no entry.
    file: Option<File>,
}

impl Manifest {
    /// Returns an empty manifest if `directory` has none.
    pub fn load(directory: &Path) -> Result<Self> {
        let (path, mut hashes) = (directory.join(MANIFEST_NAME), HashMap::new());
        if path.is_file() {
            read_lines(&path, |entry: ManifestEntry| {
                hashes.insert(hash_path(entry.file.as_ref()), entry.hash);
            })
            .with_context(|| format!("cannot read {}", path.display()))?;
        }
        Ok(Self { directory: directory.to_owned(), hashes, file: None })
    }

    pub fn is_empty(&self) -> bool {
        self.hashes.is_empty()
    }

    /// Whether pagepith wrote `relative_path` and the file has not been modified since.
    pub fn owns(&self, relative_path: &Path) -> bool {
        let hash = self.hashes.get(&hash_path(relative_path));
        hash.is_some_and(|&hash| hash_file(&self.directory.join(relative_path)) == Some(hash))
    }

    pub fn record(&mut self, relative_path: &str, hash: u64) -> io::Result<()> {
        if self.hashes.get(&hash_path(relative_path.as_ref())) == Some(&hash) {
            return Ok(());
        }
        let file = match &mut self.file {
            Some(file) => file,
            None => {
                let path = self.directory.join(MANIFEST_NAME);
                if path.is_symlink() {
                    fs::remove_file(&path)?;
                }
                self.file.insert(File::options().create(true).append(true).open(path)?)
            }
        };
        file.write_all(&to_json_line(&ManifestEntry { file: relative_path.to_owned(), hash }))
    }
}

/// The hash of the content of a regular file that is not a link.
pub fn hash_file(path: &Path) -> Option<u64> {
    path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
    Some(XxHash3_64::oneshot(&fs::read(path).ok()?))
}

/// Independent of the platform's separator.
fn hash_path(path: &Path) -> u64 {
    let hash_component =
        |seed, name: &std::ffi::OsStr| XxHash3_64::oneshot_with_seed(seed, name.as_encoded_bytes());
    path.iter().fold(0, hash_component)
}
