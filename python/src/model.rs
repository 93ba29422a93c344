//! The block model and the router.

use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::document::Document;
use crate::errors::to_exception;
use crate::results::{build_reduce_value, to_dataclass};

/// Defines the class for one of the crate's models, with additional `$methods`.
macro_rules! define_model_class {
    ($(#[$meta:meta])* $name:ident, $shipped:expr, { $($methods:tt)* }) => {
        $(#[$meta])*
        #[pyclass(frozen, module = "pagepith")]
        pub struct $name(pub pagepith::$name);

        #[pymethods]
        impl $name {
            /// The model that is embedded in the package.
            #[staticmethod]
            fn shipped() -> Self {
                Self(pagepith::$name::clone($shipped))
            }

            /// Reads what `pagepith train` or `to_json` wrote.
            #[staticmethod]
            fn from_json(json: &str) -> PyResult<Self> {
                pagepith::$name::from_json(json).map(Self).map_err(to_exception)
            }

            fn to_json(&self) -> String {
                self.0.to_json()
            }

            /// An identifier that changes with the weights.
            #[getter]
            fn version(&self) -> &str {
                self.0.version()
            }

            fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
                build_reduce_value::<Self>(py, self.to_json())
            }

            $($methods)*
        }
    };
}

define_model_class! {
    /// Scores each block by its text, its position and its ancestors' attributes.
    BlockModel, &pagepith::SHIPPED_MODEL, {}
}

define_model_class! {
    /// Classifies a document's page type.
    Router, pagepith::default_router(), {
        fn route<'py>(&self, py: Python<'py>, document: &Document) -> PyResult<Bound<'py, PyAny>> {
            to_dataclass(py, "Routing", &py.detach(|| self.0.route(&document.0)))
        }

        /// The features that contribute most to the predicted type, in descending order.
        fn reasons(&self, py: Python<'_>, document: &Document) -> Vec<String> {
            py.detach(|| self.0.reasons(&document.0))
        }
    }
}
