//! The settings that determine a run's output, which `--resume` must repeat.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use pagepith::{ExtractOptions, ModelOption};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use twox_hash::XxHash3_64;

use super::journal::read_lines;

/// The first line of a journal.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct RunSettings {
    /// The hash of each value, by its name.
    settings: BTreeMap<String, u64>,
}

impl RunSettings {
    /// Omits the options with default values, so that a release with more options can resume a run.
    /// Also omits the limits, which change no page's output and may have to be lowered after a crash.
    pub fn new(options: &ExtractOptions) -> Self {
        let (values, defaults) = (json!(options), json!(ExtractOptions::default()));
        let values = values.as_object().into_iter().flatten();
        let mut settings = values
            .filter(|&(name, value)| *value != defaults[name] && !name.starts_with("max_"))
            .fold(Self::default(), |settings, (name, value)| settings.with_value(name, value));
        if let ModelOption::File(path) = &options.model {
            settings = settings.with_files("model", std::slice::from_ref(path));
        }
        if let ModelOption::File(path) = &options.router {
            settings = settings.with_files("router", std::slice::from_ref(path));
        }
        settings
    }

    pub fn with_value(mut self, name: &str, value: impl Serialize) -> Self {
        let mut value: Value = json!(value);
        value.sort_all_objects();
        self.settings.insert(name.into(), XxHash3_64::oneshot(value.to_string().as_bytes()));
        self
    }

    /// Adds the contents of `paths`. A pipe cannot be read twice, and is not compared.
    pub fn with_files(self, name: &str, paths: &[PathBuf]) -> Self {
        let contents = paths.iter().filter(|path| path.is_file()).flat_map(fs::read);
        let hashes: Vec<_> = contents.map(|content| XxHash3_64::oneshot(&content)).collect();
        self.with_value(name, hashes)
    }

    /// Fails if the journal at `path` exists and has other settings.
    pub fn verify_journal(&self, path: &Path) -> Result<()> {
        let mut earlier = None;
        read_lines(path, |settings: Self| earlier = Some(settings.settings))?;
        let Some(earlier) = earlier else { return Ok(()) };
        let names = earlier.keys().chain(self.settings.keys());
        let changed = names.filter(|&name| earlier.get(name) != self.settings.get(name));
        let changed = Vec::from_iter(changed.map(String::as_str).collect::<BTreeSet<_>>());
        ensure!(
            changed.is_empty(),
            "the settings differ from the earlier run's in: {}; repeat those, or omit --resume",
            changed.join(", ")
        );
        Ok(())
    }
}
