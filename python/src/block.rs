//! Blocks and their spans.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::arguments::Unsigned;
use crate::document::Document;
use crate::errors::{PagepithError, to_exception, to_format_error};
use crate::results::{build_reduce_value, to_dataclasses};

/// A unit of content, such as a paragraph, a heading or a table.
#[pyclass(frozen, eq, module = "pagepith")]
#[derive(PartialEq)]
pub struct Block(pub pagepith::Block);

#[pymethods]
impl Block {
    #[staticmethod]
    fn paragraph(text: &str) -> Self {
        Self(pagepith::Block::paragraph(text))
    }

    #[staticmethod]
    fn heading(level: Unsigned<u8>, text: &str) -> Self {
        Self(pagepith::Block::heading(level.0, text))
    }

    #[staticmethod]
    fn list_item(level: Unsigned<u8>, text: &str) -> Self {
        Self(pagepith::Block::list_item(level.0, text))
    }

    #[staticmethod]
    fn quote(text: &str) -> Self {
        Self(pagepith::Block::quote(text))
    }

    #[staticmethod]
    fn caption(text: &str) -> Self {
        Self(pagepith::Block::caption(text))
    }

    #[staticmethod]
    #[pyo3(signature = (text, language=None))]
    fn code(text: &str, language: Option<&str>) -> Self {
        Self(pagepith::Block::code(text, language))
    }

    #[staticmethod]
    fn table(rows: Vec<Vec<String>>) -> Self {
        Self(pagepith::Block::table(rows))
    }

    #[staticmethod]
    #[pyo3(signature = (url, alt=""))]
    fn image(url: &str, alt: &str) -> Self {
        Self(pagepith::Block::image(url, alt))
    }

    #[staticmethod]
    #[pyo3(signature = (url, title=""))]
    fn media(url: &str, title: &str) -> Self {
        Self(pagepith::Block::media(url, title))
    }

    #[staticmethod]
    fn rule() -> Self {
        Self(pagepith::Block::rule())
    }

    /// Returns a copy in which `text[start:end]` has `style`. `fields` are those of `Span`.
    #[pyo3(signature = (start, end, style, **fields))]
    fn with_span(
        &self,
        start: Unsigned<usize>,
        end: Unsigned<usize>,
        style: &str,
        fields: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let to_byte_offset = |index: usize| {
            let offset = list_byte_offsets(self.text()).nth(index);
            offset.ok_or_else(|| PagepithError::new_err(format!("index {index} is outside `text`")))
        };
        let range = to_byte_offset(start.0)?..to_byte_offset(end.0)?;
        let mut json = serde_json::json!({"style": style});
        for (name, value) in fields.into_iter().flatten() {
            json[name.to_string()] = value.extract::<String>()?.into();
        }
        let style = serde_json::from_value(json)
            .map_err(|error| PagepithError::new_err(format!("style: {error}")))?;
        self.0.clone().with_span(range, style).map(Self).map_err(to_exception)
    }

    /// Whether its element or an ancestor matches the CSS selector `css`.
    fn matches(&self, css: &str) -> PyResult<bool> {
        self.0.matches(css).map_err(to_exception)
    }

    /// Returns a copy with an additional ancestor element, such as `nav`.
    #[pyo3(signature = (tag, classes=""))]
    fn inside(&self, tag: &str, classes: &str) -> Self {
        Self(self.0.clone().inside(tag, classes))
    }

    /// Returns an equal block that does not keep the rest of its page in memory.
    fn detach(&self) -> Self {
        Self(self.0.detach())
    }

    #[getter]
    fn kind(&self) -> &'static str {
        self.0.kind().name()
    }

    #[getter]
    fn text(&self) -> &str {
        self.0.text()
    }

    #[getter]
    fn level(&self) -> Option<u8> {
        self.0.level()
    }

    #[getter]
    fn tag(&self) -> &str {
        self.0.tag()
    }

    #[getter]
    fn classes(&self) -> Vec<&str> {
        self.0.classes().collect()
    }

    #[getter]
    fn id(&self) -> Option<&str> {
        self.0.id()
    }

    /// For a heading, the fragment that a browser scrolls to, without the `#`.
    #[getter]
    fn anchor(&self) -> Option<&str> {
        self.0.anchor()
    }

    /// The start and end of its markup, as byte offsets into the page in UTF-8.
    #[getter]
    fn source_range(&self) -> Option<(usize, usize)> {
        self.0.source_range().map(|range| (range.start, range.end))
    }

    /// The language of a code block.
    #[getter]
    fn language(&self) -> Option<&str> {
        self.0.language()
    }

    /// The inline markup, with indices into `text`.
    #[getter]
    fn spans<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let offsets: Vec<_> = list_byte_offsets(self.text()).collect();
        let to_index = |offset| offsets.partition_point(|&start| start < offset);
        let mut spans: Vec<_> = self.0.spans().collect();
        for span in &mut spans {
            span.range = to_index(span.range.start)..to_index(span.range.end);
        }
        to_dataclasses(py, "Span", &spans)
    }

    /// The cells of a table, by row.
    #[getter]
    fn rows(&self) -> Vec<Vec<&str>> {
        self.0.rows().collect()
    }

    #[getter]
    fn has_header(&self) -> bool {
        self.0.has_header()
    }

    /// A CSS selector for its element.
    #[getter]
    fn path(&self) -> String {
        self.0.path()
    }

    /// The innermost landmark ancestor.
    #[getter]
    fn region(&self) -> Option<&'static str> {
        self.0.region().map(pagepith::Landmark::name)
    }

    #[getter]
    fn in_main(&self) -> bool {
        self.0.in_main()
    }

    #[getter]
    fn widget(&self) -> Option<&'static str> {
        self.0.widget().map(pagepith::Widget::name)
    }

    #[getter]
    fn words(&self) -> usize {
        self.0.words()
    }

    #[getter]
    fn linked_words(&self) -> usize {
        self.0.linked_words()
    }

    fn to_json(&self) -> PyResult<String> {
        serde_json::to_string(&self.0).map_err(to_format_error)
    }

    #[staticmethod]
    fn from_json(json: &str) -> PyResult<Self> {
        serde_json::from_str(json).map(Self).map_err(to_format_error)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        build_reduce_value::<Self>(py, self.to_json()?)
    }

    fn __repr__(&self) -> String {
        format!("<Block {} {:?}>", self.kind(), self.text())
    }
}

/// The byte offset of each character of `text`, and of its end.
fn list_byte_offsets(text: &str) -> impl Iterator<Item = usize> {
    text.char_indices().map(|(offset, _)| offset).chain([text.len()])
}

pub fn wrap_blocks(blocks: &[pagepith::Block]) -> Vec<Block> {
    blocks.iter().cloned().map(Block).collect()
}

/// The blocks of a `Document`, or of any iterable of them.
pub fn extract_blocks(page: &Bound<'_, PyAny>) -> PyResult<Vec<pagepith::Block>> {
    if let Ok(document) = page.cast::<Document>() {
        return Ok(document.get().0.blocks().to_vec());
    }
    let block = |item: PyResult<Bound<'_, PyAny>>| match item?.cast::<Block>() {
        Ok(block) => Ok(block.get().0.clone()),
        Err(_) => {
            Err(PyTypeError::new_err("expected a Document or its blocks; see Document.parse"))
        }
    };
    page.try_iter()?.map(block).collect()
}
