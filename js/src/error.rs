//! The crate's errors, as the fields of a `PagepithError`.

use pagepith::{Error, OptionErrorKind};
use serde_json::{Value, json};
use wasm_bindgen::JsValue;

pub type Result<T> = std::result::Result<T, ErrorFields>;

/// `code`, `message` and the details. They are thrown as a JSON string.
pub struct ErrorFields(Value);

impl ErrorFields {
    pub fn from_argument(message: impl ToString) -> Self {
        Self(json!({"code": "invalid-argument", "message": message.to_string()}))
    }
}

impl From<Error> for ErrorFields {
    fn from(error: Error) -> Self {
        let mut fields = match &error {
            Error::TooLarge { limit } => json!({"code": "too-large", "limit": limit}),
            Error::TooDeep { limit } => json!({"code": "too-deep", "limit": limit}),
            Error::TooManyNodes { limit } => json!({"code": "too-many-nodes", "limit": limit}),
            Error::TooComplex { limit } => json!({"code": "too-complex", "limit": limit}),
            Error::NotHtml { .. } => json!({"code": "not-html"}),
            Error::NoContent { status } => json!({"code": "no-content", "content_status": status}),
            Error::Selector { .. }
            | Error::InvalidOption { kind: OptionErrorKind::InvalidSelector, .. } => {
                json!({"code": "invalid-selector"})
            }
            Error::InvalidOption { .. } => json!({"code": "invalid-option"}),
            _ => json!({"code": "invalid-data"}),
        };
        fields["message"] = error.to_string().into();
        Self(fields)
    }
}

impl From<serde_json::Error> for ErrorFields {
    fn from(error: serde_json::Error) -> Self {
        Self::from_argument(error)
    }
}

impl From<ErrorFields> for JsValue {
    fn from(fields: ErrorFields) -> Self {
        fields.0.to_string().into()
    }
}
