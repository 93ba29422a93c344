//! Skipped and failed entries.

use std::io;

use pagepith::archive::{self, SkipReason};

/// The reason that an entry produced no output.
pub enum InputError {
    Skipped(SkipReason),
    /// `--language` excludes the page.
    OtherLanguage,
    /// The run that `--resume` continues has written this page.
    AlreadyWritten,
    Failed {
        message: String,
        /// A warning about earlier rows of the same file, for the end of the run.
        integrity_warning: Option<String>,
    },
}

impl InputError {
    pub fn failed(message: impl ToString) -> Self {
        Self::Failed { message: message.to_string(), integrity_warning: None }
    }

    /// `unit` names what `file` is numbered by: `line` or `record`.
    pub fn from_stream_error(error: archive::Error, file: &str, unit: &str) -> Self {
        let Some(number) = error.first_unverified() else { return Self::failed(error) };
        let cause = match error {
            archive::Error::Truncated { .. } => "the compressed data ends before its checksum",
            _ => "the compressed data is corrupt",
        };
        let scope = format!("cannot be trusted from {unit} {number} on");
        Self::Failed {
            message: format!("{error}; the rows of this file {scope}"),
            integrity_warning: Some(format!("the rows of {file} {scope}: {cause}")),
        }
    }
}

impl From<pagepith::Error> for InputError {
    fn from(error: pagepith::Error) -> Self {
        match error {
            pagepith::Error::OtherLanguage { .. } => Self::OtherLanguage,
            _ => Self::failed(error),
        }
    }
}

impl From<io::Error> for InputError {
    fn from(error: io::Error) -> Self {
        Self::failed(error)
    }
}
