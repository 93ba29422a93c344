//! `select_content`, `policy_for` and `render`.

use pagepith::{ExtractOptions, ModelOption, RenderOptions};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::LossyString;
use crate::block::{extract_blocks, wrap_blocks};
use crate::chrome::SiteChrome;
use crate::document::Document;
use crate::errors::{PagepithError, to_exception};
use crate::extractor::Extractor;
use crate::options::Options;
use crate::results::{build_selection_fields, get_result_class};

/// The options of an extractor that apply to blocks.
#[rustfmt::skip]
const SELECTION_OPTIONS: [&str; 11] = [
    "model", "page_type", "main_content", "config", "skip", "enable", "lean", "keep", "drop",
    "protect", "rules",
];

/// The settings of the passes for a type of page.
#[pyfunction]
pub fn policy_for<'py>(py: Python<'py>, page_type: &str) -> PyResult<Bound<'py, PyAny>> {
    Ok(pythonize::pythonize(py, &pagepith::policy_for(page_type.parse().map_err(to_exception)?))?)
}

/// Reduces a document or a list of blocks to its own content, and logs what each pass removed.
#[pyfunction]
#[pyo3(signature = (blocks, *, chrome=None, title=None, description=None, **options))]
pub fn select_content<'py>(
    blocks: &Bound<'py, PyAny>,
    chrome: Option<&SiteChrome>,
    title: Option<LossyString>,
    description: Option<LossyString>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = blocks.py();
    let mut names = options.into_iter().flatten().map(|(name, _)| name.to_string());
    if let Some(name) = names.find(|name| !SELECTION_OPTIONS.contains(&name.as_str())) {
        return Err(PyTypeError::new_err(format!("unexpected keyword argument '{name}'")));
    }
    let mut defaults = ExtractOptions::default();
    (defaults.model, defaults.router) = (ModelOption::Disabled, ModelOption::Disabled);
    let extractor = Extractor::from_options(Options::from_keywords(py, defaults, options)?)?;

    let document = match blocks.cast::<Document>() {
        Ok(document) => document.get().0.clone(),
        Err(_) => pagepith::Document::from_blocks(extract_blocks(blocks)?),
    };
    let mut metadata = document.metadata().clone();
    metadata.title = title.as_deref().map(Into::into).or(metadata.title);
    metadata.description = description.as_deref().map(Into::into).or(metadata.description);
    let page = extractor.run_selection(py, document.with_metadata(metadata), chrome)?;

    let (markdown, text) = py.detach(|| (page.markdown(), page.text()));
    let fields = build_selection_fields(py, &page)?;
    fields.set_item("blocks", wrap_blocks(&page.selection().blocks))?;
    fields.set_item("comments", wrap_blocks(&page.selection().comments))?;
    fields.set_item("markdown", markdown)?;
    fields.set_item("text", text)?;
    get_result_class(py, "ContentSelection")?.call((), Some(&fields))
}

/// Renders a document or a list of blocks as `markdown`, `text` or `html`.
#[pyfunction]
#[pyo3(signature = (blocks, format="markdown", *, links=true, images=true, tables=true, captions=true))]
pub fn render(
    blocks: &Bound<'_, PyAny>,
    format: &str,
    links: bool,
    images: bool,
    tables: bool,
    captions: bool,
) -> PyResult<String> {
    let render_blocks = match format {
        "markdown" => RenderOptions::markdown,
        "text" => RenderOptions::text,
        "html" => RenderOptions::html,
        _ => {
            let message = format!("format: expected markdown, text or html, got {format:?}");
            return Err(PagepithError::new_err(message));
        }
    };
    let options = RenderOptions::default().links(links).images(images);
    let (options, page) = (options.tables(tables).captions(captions), extract_blocks(blocks)?);
    Ok(blocks.py().detach(|| render_blocks(&options, &page)))
}
