//! Site chrome profiles.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arguments::Unsigned;
use crate::block::extract_blocks;
use crate::errors::to_exception;
use crate::results::{build_reduce_value, to_dataclasses};

/// The blocks that one site repeats across its pages. Thread-safe.
#[pyclass(frozen, module = "pagepith")]
#[derive(Default)]
pub struct SiteChrome(Mutex<pagepith::SiteChrome>);

impl SiteChrome {
    pub fn snapshot(&self) -> pagepith::SiteChrome {
        self.lock().clone()
    }

    fn lock(&self) -> MutexGuard<'_, pagepith::SiteChrome> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl From<pagepith::SiteChrome> for SiteChrome {
    fn from(chrome: pagepith::SiteChrome) -> Self {
        Self(chrome.into())
    }
}

#[pymethods]
impl SiteChrome {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// Learns one page. A page seen before counts once.
    fn learn(&self, page: &Bound<'_, PyAny>) -> PyResult<()> {
        let blocks = extract_blocks(page)?;
        page.py().detach(|| self.lock().learn(&blocks));
        Ok(())
    }

    /// Merges `other`, a profile of the same site.
    fn merge(&self, py: Python<'_>, other: &Self) {
        let other = other.snapshot();
        py.detach(|| self.lock().merge(&other));
    }

    /// Whether `page_count` is high enough to detect chrome.
    #[getter]
    fn active(&self) -> bool {
        self.lock().active()
    }

    /// The number of distinct pages learned.
    #[getter]
    fn page_count(&self) -> usize {
        self.lock().page_count()
    }

    /// The blocks that are classified as chrome.
    fn repeated<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        to_dataclasses(py, "RepeatedBlock", &self.snapshot().repeated())
    }

    fn to_json(&self) -> String {
        self.snapshot().to_json()
    }

    #[staticmethod]
    fn from_json(json: &str) -> PyResult<Self> {
        pagepith::SiteChrome::from_json(json).map(Self::from).map_err(to_exception)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        build_reduce_value::<Self>(py, self.to_json())
    }

    fn __repr__(&self) -> String {
        format!("<SiteChrome of {} pages>", self.page_count())
    }
}

/// The profile of a site, from its documents or their blocks.
#[pyfunction]
pub fn detect_site_chrome(pages: &Bound<'_, PyAny>) -> PyResult<SiteChrome> {
    let chrome = SiteChrome::new();
    for page in pages.try_iter()? {
        chrome.learn(&page?)?;
    }
    Ok(chrome)
}

/// A `SiteChrome` for each site of a crawl, within `budget` bytes. Thread-safe.
#[pyclass(frozen, module = "pagepith")]
pub struct SiteProfiles(pagepith::SiteProfiles);

#[pymethods]
impl SiteProfiles {
    #[new]
    #[pyo3(signature = (budget=Unsigned(pagepith::SiteProfiles::DEFAULT_BUDGET)))]
    fn new(budget: Unsigned<usize>) -> Self {
        Self(pagepith::SiteProfiles::with_budget(budget.0))
    }

    /// Learns a page of `site`, and returns a copy of that site's updated profile.
    fn learn(&self, site: &str, page: &Bound<'_, PyAny>) -> PyResult<SiteChrome> {
        let blocks = extract_blocks(page)?;
        Ok(page.py().detach(|| self.0.learn(site, &blocks)).into())
    }

    /// A copy of the profile of `site`.
    fn get(&self, site: &str) -> Option<SiteChrome> {
        self.0.get(site).map(SiteChrome::from)
    }

    /// Copies of all profiles, by site.
    fn sites(&self) -> BTreeMap<String, SiteChrome> {
        self.0.sites().into_iter().map(|(site, chrome)| (site, chrome.into())).collect()
    }

    /// The approximate memory budget, in bytes.
    #[getter]
    fn budget(&self) -> usize {
        self.0.budget()
    }

    /// The number of sites evicted to stay within the budget.
    #[getter]
    fn forgotten(&self) -> usize {
        self.0.forgotten()
    }

    /// Merges the profiles of `other`, by site.
    fn merge(&self, py: Python<'_>, other: &Self) {
        py.detach(|| self.0.merge(&other.0));
    }

    fn to_json(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.to_json())
    }

    #[staticmethod]
    fn from_json(py: Python<'_>, json: &str) -> PyResult<Self> {
        py.detach(|| pagepith::SiteProfiles::from_json(json)).map(Self).map_err(to_exception)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        (py.get_type::<Self>(), (self.0.budget(),), self.to_json(py)).into_pyobject(py)
    }

    fn __setstate__(&self, py: Python<'_>, json: &str) -> PyResult<()> {
        self.merge(py, &Self::from_json(py, json)?);
        Ok(())
    }
}
