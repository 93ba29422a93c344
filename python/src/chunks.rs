//! Chunks, measured in characters or by a Python function.

use std::sync::{Arc, OnceLock};

use pagepith::{Chunk, ChunkOptions, Extraction};
use pyo3::prelude::*;

use crate::arguments::Unsigned;
use crate::errors::to_exception;

/// Splits without the GIL, and raises the first exception of `size_function`.
pub fn split_page(
    py: Python<'_>,
    page: &Extraction,
    mut options: ChunkOptions,
    size_function: Option<Py<PyAny>>,
) -> PyResult<Vec<Chunk>> {
    let first_error = Arc::new(OnceLock::new());
    if let Some(function) = size_function {
        let first_error = Arc::clone(&first_error);
        // After an exception everything fits, which ends the splitting.
        options = options.size_with(move |markdown| match first_error.get() {
            Some(_) => 0,
            None => call_size_function(&function, markdown).unwrap_or_else(|error| {
                first_error.get_or_init(|| error);
                0
            }),
        });
    }
    let result = py.detach(|| page.chunks(&options));
    first_error.get().map_or(result.map_err(to_exception), |error| Err(error.clone_ref(py)))
}

fn call_size_function(function: &Py<PyAny>, markdown: &str) -> PyResult<usize> {
    Python::attach(|py| Ok(function.bind(py).call1((markdown,))?.extract::<Unsigned<usize>>()?.0))
}
