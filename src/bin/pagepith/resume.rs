//! Matches input entries with the entries that an interrupted run has written.

use std::collections::BTreeMap;

use serde_json::value::RawValue;
use twox_hash::XxHash3_64;

use crate::input::{Entry, InputError, Origin, Payload, normalize_path, parse_identity};
use crate::json::to_json_line;

/// What identifies an entry across runs.
#[derive(Clone, Copy, Default)]
pub enum KeyKind {
    /// The `id` of its JSON row.
    RowId,
    /// The absolute path of a file, and otherwise the `id`.
    #[default]
    PathOrId,
}

impl KeyKind {
    pub fn compute_key(self, origin: &Origin) -> u64 {
        match (self, origin.path.as_ref().and_then(|path| normalize_path(path))) {
            (Self::PathOrId, Some(path)) => {
                XxHash3_64::oneshot(path.as_os_str().as_encoded_bytes())
            }
            _ => hash_row_id(&origin.to_row_id()),
        }
    }
}

pub fn hash_row_id(id: &RawValue) -> u64 {
    XxHash3_64::oneshot(&to_json_line(&id))
}

/// The pages and failures of the interrupted run that no input entry has matched yet.
#[derive(Default)]
pub struct CompletedEntries {
    key_kind: KeyKind,
    /// Maps a key and a position, which orders duplicate keys, to whether the entry failed.
    entries: BTreeMap<(u64, usize), bool>,
}

impl CompletedEntries {
    /// `entries` are the keys in output order, each with whether it failed.
    pub fn new(key_kind: KeyKind, entries: impl Iterator<Item = (u64, bool)>) -> Self {
        let entries = entries.enumerate().map(|(index, (key, failed))| ((key, index), failed));
        Self { key_kind, entries: entries.collect() }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// If `entry` was written, marks it as resumed and drops its payload, unless `keeps_pages`.
    pub fn match_entry(&mut self, entry: &mut Entry, keeps_pages: bool) {
        match &entry.payload {
            _ if self.entries.is_empty() => return,
            Payload::Error(InputError::Skipped(_)) => return,
            Payload::Row(line) => parse_identity(line, &mut entry.origin),
            _ => {}
        }
        let key = self.key_kind.compute_key(&entry.origin);
        let first_match = self.entries.range((key, 0)..=(key, usize::MAX)).next();
        let Some((&position, &failed)) = first_match else { return };
        self.entries.remove(&position);
        entry.origin.is_resumed = true;
        entry.payload = Payload::Error(match entry.payload {
            Payload::Error(_) if failed => return,
            _ if failed => InputError::failed("it failed in the interrupted run"),
            _ if keeps_pages => return,
            _ => InputError::AlreadyWritten,
        });
    }
}
