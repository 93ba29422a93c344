//! The native module of the Python package. It only converts values and releases the GIL.

mod archive;
mod arguments;
mod block;
mod chrome;
mod chunks;
mod document;
mod errors;
mod extractor;
mod html;
mod model;
mod options;
mod results;
mod select;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use pyo3::panic::PanicException;

    #[pymodule_export]
    use crate::archive::WarcRecords;
    #[pymodule_export]
    use crate::block::Block;
    #[pymodule_export]
    use crate::chrome::{SiteChrome, SiteProfiles, detect_site_chrome};
    #[pymodule_export]
    use crate::document::Document;
    #[pymodule_export]
    use crate::errors::{
        FormatError, LanguageError, LimitError, NoContentError, NotHtmlError, PagepithError,
        PagepithWarning, SelectorError,
    };
    #[pymodule_export]
    use crate::extractor::Extractor;
    #[pymodule_export]
    use crate::model::{BlockModel, Router};
    #[pymodule_export]
    use crate::results::NativeExtraction;
    #[pymodule_export]
    use crate::select::{policy_for, render, select_content};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
