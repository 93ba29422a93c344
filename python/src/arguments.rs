//! Argument types whose conversion raises only the documented exceptions.

use std::ops::Deref;

use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::errors::PagepithError;

/// An `int` in the range of `T`. Any other raises `PagepithError` instead of `OverflowError`.
pub struct Unsigned<T>(pub T);

impl<'a, 'py, T: FromPyObject<'a, 'py>> FromPyObject<'a, 'py> for Unsigned<T> {
    type Error = PyErr;

    fn extract(value: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
        value.extract().map(Self).map_err(|error: T::Error| match error.into() {
            error if error.is_instance_of::<PyOverflowError>(value.py()) => {
                let max = u64::MAX >> (u64::BITS as usize - 8 * size_of::<T>());
                PagepithError::new_err(format!(
                    "expected an integer from 0 to {max}, got {}",
                    *value
                ))
            }
            error => error,
        })
    }
}

/// A `str` with lone surrogates replaced, as they are in a page.
pub struct LossyString(String);

impl FromPyObject<'_, '_> for LossyString {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Self(value.cast::<PyString>()?.to_string_lossy().into_owned()))
    }
}

impl Deref for LossyString {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}
