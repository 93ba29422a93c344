//! Reads the files of an evaluation, with errors that include the path.

use std::{fmt::Display, fs, path::Path};

use serde::de::DeserializeOwned;

use crate::Error;

pub(super) fn file_error(path: &Path, problem: impl Display) -> Error {
    Error::Corpus { path: path.to_owned(), problem: problem.to_string() }
}

/// Reads UTF-8, or the encoding of a byte order mark: PowerShell redirects to UTF-16.
pub(super) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let bytes = fs::read(path).map_err(|error| file_error(path, error))?;
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        return Err(file_error(path, format!("the file is not valid {}", encoding.name())));
    }
    serde_json::from_str(&text).map_err(|error| file_error(path, error))
}
