//! The crate's errors as exceptions.

use pagepith::{Error, OptionErrorKind};
use pyo3::create_exception;
use pyo3::exceptions::{PyTypeError, PyUserWarning, PyValueError};
use pyo3::prelude::*;

create_exception!(pagepith, PagepithError, PyValueError, "A page, setting or file was rejected.");
create_exception!(pagepith, LimitError, PagepithError, "The page exceeds a limit.");
create_exception!(pagepith, NotHtmlError, PagepithError, "The input is not HTML.");
create_exception!(pagepith, SelectorError, PagepithError, "A CSS selector is invalid here.");
create_exception!(pagepith, FormatError, PagepithError, "Saved data is corrupt or too new.");
create_exception!(pagepith, LanguageError, PagepithError, "`language` excludes the page.");
create_exception!(pagepith, NoContentError, PagepithError, "`only_content` excludes the page.");
create_exception!(pagepith, PagepithWarning, PyUserWarning, "An argument had to be ignored.");

pub fn to_exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::TooLarge { .. }
        | Error::TooDeep { .. }
        | Error::TooManyNodes { .. }
        | Error::TooComplex { .. } => LimitError::new_err(message),
        Error::NotHtml { .. } => NotHtmlError::new_err(message),
        Error::Selector { .. } => SelectorError::new_err(message),
        Error::Invalid { .. } => FormatError::new_err(message),
        Error::OtherLanguage { .. } => LanguageError::new_err(message),
        Error::NoContent { status } => Python::attach(|py| {
            let error = NoContentError::new_err(message);
            error.value(py).setattr("content_status", status.name()).err().unwrap_or(error)
        }),
        Error::InvalidOption { kind: OptionErrorKind::InvalidSelector, .. } => {
            SelectorError::new_err(message)
        }
        Error::InvalidOption {
            kind: OptionErrorKind::UnknownKey | OptionErrorKind::WrongType,
            ..
        } => PyTypeError::new_err(message),
        _ => PagepithError::new_err(message),
    }
}

pub fn to_format_error(error: serde_json::Error) -> PyErr {
    FormatError::new_err(error.to_string())
}
