//! Parsed pages.

use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arguments::LossyString;
use crate::block::{extract_blocks, wrap_blocks};
use crate::errors::to_format_error;
use crate::html::{Transport, parse_page};
use crate::results::{build_reduce_value, get_result_class, to_dataclass, to_dataclasses};

/// A parsed page: every block in reading order, and its metadata.
#[pyclass(frozen, eq, module = "pagepith")]
pub struct Document(pub pagepith::Document, BlockListCache);

/// The `BlockList` that `blocks` last returned.
type BlockListCache = Mutex<Option<Py<PyAny>>>;

impl From<pagepith::Document> for Document {
    fn from(document: pagepith::Document) -> Self {
        Self(document, Mutex::default())
    }
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

#[pymethods]
impl Document {
    #[new]
    fn new(blocks: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(pagepith::Document::from_blocks(extract_blocks(blocks)?).into())
    }

    /// Parses a page under the default limits.
    #[staticmethod]
    #[pyo3(signature = (html, url=None, *, charset=None))]
    fn parse(
        html: &Bound<'_, PyAny>,
        url: Option<LossyString>,
        charset: Option<LossyString>,
    ) -> PyResult<Self> {
        parse_page(&pagepith::Extractor::new(), html, url.as_deref(), Transport::Charset(charset))
            .map(Self::from)
    }

    /// Returns a copy with only the blocks for which `keep` is true. Everything else is unchanged.
    fn retain(&self, keep: &Bound<'_, PyAny>) -> PyResult<Self> {
        let results =
            wrap_blocks(self.0.blocks()).into_iter().map(|block| keep.call1((block,))?.is_truthy());
        let mut is_kept = results.collect::<PyResult<Vec<_>>>()?.into_iter();
        let mut document = self.0.clone();
        document.retain(|_| is_kept.next() == Some(true));
        Ok(document.into())
    }

    /// Returns an equal document that does not keep the blocks that it lacks in memory.
    fn detach(&self) -> Self {
        let mut document = self.0.clone();
        document.shrink_to_fit();
        document.into()
    }

    #[getter]
    fn blocks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        // No Python code runs under the lock, because it could release the GIL.
        let lock_cache = || self.1.lock().unwrap_or_else(PoisonError::into_inner);
        let cached = lock_cache().as_ref().map(|list| list.bind(py).clone());
        if let Some(list) = cached
            && !list.getattr("is_modified")?.is_truthy()?
        {
            return Ok(list);
        }
        let list = get_result_class(py, "BlockList")?.call1((wrap_blocks(self.0.blocks()),))?;
        let _previous = lock_cache().replace(list.clone().unbind());
        Ok(list)
    }

    #[getter]
    fn metadata<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_dataclass(py, "Metadata", self.0.metadata())
    }

    #[getter]
    fn title(&self) -> Option<&str> {
        self.0.metadata().title.as_deref()
    }

    #[getter]
    fn url(&self) -> Option<&str> {
        self.0.url()
    }

    #[getter]
    fn encoding(&self) -> Option<&str> {
        self.0.encoding()
    }

    #[getter]
    fn content_source(&self) -> &'static str {
        self.0.content_source().name()
    }

    #[getter]
    fn hidden_text<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        to_dataclasses(py, "HiddenText", self.0.hidden_text())
    }

    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.0.warnings().to_vec()
    }

    fn to_json(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| serde_json::to_string(&self.0)).map_err(to_format_error)
    }

    #[staticmethod]
    fn from_json(py: Python<'_>, json: &str) -> PyResult<Self> {
        let document = py.detach(|| serde_json::from_str::<pagepith::Document>(json));
        document.map(Self::from).map_err(to_format_error)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        build_reduce_value::<Self>(py, self.to_json(py)?)
    }

    fn __repr__(&self) -> String {
        format!("<Document of {} blocks>", self.0.blocks().len())
    }
}
