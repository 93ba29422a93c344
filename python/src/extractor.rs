//! The extractor, from keyword arguments.

use std::sync::{Arc, OnceLock};

use pagepith::{Decision, ExtractOptions, Extraction};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::arguments::{LossyString, Unsigned};
use crate::block::Block;
use crate::chrome::SiteChrome;
use crate::document::Document;
use crate::errors::to_exception;
use crate::html::{Transport, parse_page};
use crate::options::Options;
use crate::results::NativeExtraction;

/// Settings for extraction. Thread-safe.
#[pyclass(frozen, module = "pagepith")]
pub struct Extractor {
    inner: pagepith::Extractor,
    options: Options,
}

impl Extractor {
    pub fn from_options(options: Options) -> PyResult<Self> {
        Ok(Self { inner: options.extract.build().map_err(to_exception)?, options })
    }

    /// Selects without the GIL, and raises the first exception of a rule.
    pub fn run_selection(
        &self,
        py: Python<'_>,
        document: pagepith::Document,
        chrome: Option<&SiteChrome>,
    ) -> PyResult<Extraction> {
        let first_error = Arc::new(OnceLock::new());
        let mut extractor = self.inner.clone();
        for &(name, ref function) in &self.options.rules {
            let (function, first_error) = (function.clone_ref(py), Arc::clone(&first_error));
            extractor = extractor.rule(name, move |block| match first_error.get() {
                Some(_) => Decision::Defer,
                None => call_rule(name, &function, block).unwrap_or_else(|error| {
                    first_error.get_or_init(|| error);
                    Decision::Defer
                }),
            });
        }
        let chrome = chrome.map(SiteChrome::snapshot);
        let result = py.detach(|| extractor.try_select(document, chrome.as_ref()));
        first_error.get().map_or(result.map_err(to_exception), |error| Err(error.clone_ref(py)))
    }
}

fn call_rule(name: &str, function: &Py<PyAny>, block: &pagepith::Block) -> PyResult<Decision> {
    Python::attach(|py| {
        let result = function.bind(py).call1((Block(block.clone()),))?;
        match result.extract::<Option<bool>>() {
            Ok(Some(true)) => Ok(Decision::Keep),
            Ok(Some(false)) => Ok(Decision::Remove),
            Ok(None) => Ok(Decision::Defer),
            Err(_) => Err(PyTypeError::new_err(format!(
                "rules: {name}: expected True, False or None, got {}",
                result.repr()?
            ))),
        }
    })
}

#[pymethods]
impl Extractor {
    #[new]
    #[pyo3(signature = (**options))]
    fn new(py: Python<'_>, options: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        Self::from_options(Options::from_keywords(py, ExtractOptions::default(), options)?)
    }

    /// Extracts the content of a page. `charset`, or `headers` and `status`, are those of its HTTP
    /// response.
    #[pyo3(signature = (html, url=None, *, charset=None, headers=None, status=None, chrome=None))]
    fn extract<'py>(
        &self,
        html: &Bound<'py, PyAny>,
        url: Option<LossyString>,
        charset: Option<LossyString>,
        headers: Option<&Bound<'py, PyAny>>,
        status: Option<Unsigned<u16>>,
        chrome: Option<&SiteChrome>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let document = self.parse(html, url, charset, headers, status)?;
        NativeExtraction::wrap(html.py(), self.run_selection(html.py(), document.0, chrome)?)
    }

    /// The first stage of `extract`: the whole page as blocks.
    #[pyo3(signature = (html, url=None, *, charset=None, headers=None, status=None))]
    fn parse(
        &self,
        html: &Bound<'_, PyAny>,
        url: Option<LossyString>,
        charset: Option<LossyString>,
        headers: Option<&Bound<'_, PyAny>>,
        status: Option<Unsigned<u16>>,
    ) -> PyResult<Document> {
        let transport = Transport::from_arguments(charset, headers, status)?;
        parse_page(&self.inner, html, url.as_deref(), transport).map(Document::from)
    }

    /// The second stage of `extract`: routes a document and selects its content.
    #[pyo3(signature = (document, chrome=None))]
    fn select<'py>(
        &self,
        py: Python<'py>,
        document: &Document,
        chrome: Option<&SiteChrome>,
    ) -> PyResult<Bound<'py, PyAny>> {
        NativeExtraction::wrap(py, self.run_selection(py, document.0.clone(), chrome)?)
    }

    fn __getnewargs_ex__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyTuple>, Bound<'py, PyDict>)> {
        Ok((PyTuple::empty(py), self.options.keywords.bind(py).copy()?))
    }

    fn __repr__(&self) -> String {
        format!("Extractor(**{})", self.options.keywords)
    }
}
