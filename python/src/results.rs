//! Results as the plain classes of `pagepith._results`.

use pagepith::{ChunkOptions, Extraction};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use pythonize::pythonize;
use serde::Serialize;

use crate::arguments::Unsigned;
use crate::chunks::split_page;
use crate::document::Document;
use crate::errors::to_format_error;

pub fn get_result_class<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    // Not cached: a process that forks while another thread fills a cache would inherit its lock.
    py.import("pagepith._results")?.getattr(name)
}

fn to_dict<'py>(py: Python<'py>, value: &impl Serialize) -> PyResult<Bound<'py, PyDict>> {
    Ok(pythonize(py, value)?.cast_into()?)
}

/// The data class `name` with the fields of `value`.
pub fn to_dataclass<'py>(
    py: Python<'py>,
    name: &str,
    value: &impl Serialize,
) -> PyResult<Bound<'py, PyAny>> {
    get_result_class(py, name)?.call((), Some(&to_dict(py, value)?))
}

pub fn to_dataclasses<'py>(
    py: Python<'py>,
    name: &str,
    values: &[impl Serialize],
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let class = get_result_class(py, name)?;
    values.iter().map(|value| class.call((), Some(&to_dict(py, value)?))).collect()
}

/// The fields of the `Selection` of `page`.
pub fn build_selection_fields<'py>(
    py: Python<'py>,
    page: &Extraction,
) -> PyResult<Bound<'py, PyDict>> {
    let mut record = page.to_selection_record(true);
    let (removals, restorations) =
        (record.removals.take(), std::mem::take(&mut record.restorations));
    let fields = to_dict(py, &record)?;
    fields.set_item("removals", to_dataclasses(py, "Removal", &removals.unwrap_or_default())?)?;
    fields.set_item("restorations", to_dataclasses(py, "Restoration", &restorations)?)?;
    fields.set_item("indices", &page.selection().indices)?;
    Ok(fields)
}

/// The `__reduce__` value for a class that is deserialized by its `from_json`.
pub fn build_reduce_value<'py, T: pyo3::PyTypeInfo>(
    py: Python<'py>,
    json: String,
) -> PyResult<Bound<'py, PyTuple>> {
    (py.get_type::<T>().getattr("from_json")?, (json,)).into_pyobject(py)
}

/// The crate's result, from which an `Extraction` computes each attribute on first access.
#[pyclass(frozen, module = "pagepith._native")]
pub struct NativeExtraction(Extraction);

impl NativeExtraction {
    pub fn wrap(py: Python<'_>, extraction: Extraction) -> PyResult<Bound<'_, PyAny>> {
        get_result_class(py, "Extraction")?.call1((Self(extraction),))
    }
}

#[pymethods]
impl NativeExtraction {
    fn markdown(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.markdown())
    }

    fn text(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.text())
    }

    fn html(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.html())
    }

    fn comments(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.comments())
    }

    fn comments_markdown(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.comments_markdown())
    }

    fn url(&self) -> Option<&str> {
        self.0.document().url()
    }

    fn document(&self) -> Document {
        self.0.document().clone().into()
    }

    fn record_json(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| serde_json::to_string(&self.0)).map_err(to_format_error)
    }

    fn explain(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.explain())
    }

    fn explain_html(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.explain_html())
    }

    fn routing_reasons(&self, py: Python<'_>) -> Vec<String> {
        py.detach(|| self.0.routing_reasons())
    }

    fn detected_language(&self, py: Python<'_>) -> Option<&'static str> {
        py.detach(|| self.0.detected_language())
    }

    fn content_hash(&self, py: Python<'_>) -> String {
        py.detach(|| format!("{:032x}", self.0.content_hash()))
    }

    fn simhash(&self, py: Python<'_>) -> String {
        py.detach(|| format!("{:016x}", self.0.simhash()))
    }

    fn page_type(&self) -> &'static str {
        self.0.page_type().name()
    }

    fn content_status(&self) -> &'static str {
        self.0.content_status().name()
    }

    fn has_content(&self) -> bool {
        self.0.has_content()
    }

    fn redirect_url(&self) -> Option<&str> {
        self.0.redirect_url()
    }

    fn confidence(&self) -> Option<f32> {
        self.0.confidence()
    }

    fn model_version(&self) -> Option<&str> {
        self.0.model_version()
    }

    fn routing<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.0.routing().map(|routing| to_dataclass(py, "Routing", routing)).transpose()
    }

    fn metadata<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_dataclass(py, "Metadata", self.0.metadata())
    }

    fn outlinks<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        to_dataclasses(py, "Outlink", self.0.outlinks())
    }

    fn posts<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        to_dataclasses(py, "Post", py.detach(|| self.0.posts()))
    }

    fn product<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        py.detach(|| self.0.product()).map(|it| to_dataclass(py, "Product", it)).transpose()
    }

    fn items<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        to_dataclasses(py, "Item", py.detach(|| self.0.items()))
    }

    fn structured_data<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, py.detach(|| self.0.structured_data()))?)
    }

    fn table_of_contents<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        to_dataclasses(py, "TocEntry", &self.0.table_of_contents())
    }

    fn chunks<'py>(
        &self,
        py: Python<'py>,
        max_size: Unsigned<usize>,
        overlap: Unsigned<usize>,
        size_function: Option<Py<PyAny>>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let options = ChunkOptions::new(max_size.0).overlap(overlap.0);
        to_dataclasses(py, "Chunk", &split_page(py, &self.0, options, size_function)?)
    }

    fn selection<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let fields = build_selection_fields(py, &self.0)?;
        get_result_class(py, "Selection")?.call((), Some(&fields))
    }
}
