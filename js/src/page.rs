//! Parses a page with what the caller knows of its HTTP response.

use pagepith::http::{HeaderName, HeaderValue, Response, StatusCode};
use pagepith::{Document, Extractor};
use serde::Deserialize;

use crate::error::{ErrorFields, Result};

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

#[derive(Deserialize)]
struct PageContext {
    /// Whether the page is a string, which was encoded as UTF-8.
    is_text: bool,
    url: Option<String>,
    charset: Option<String>,
    headers: Option<Vec<(String, String)>>,
    status: Option<u16>,
}

/// `context` is a [`PageContext`] as JSON.
pub fn parse_page(extractor: &Extractor, bytes: &[u8], context: &str) -> Result<Document> {
    let PageContext { is_text, url, charset, headers, status } = serde_json::from_str(context)?;
    let url = url.as_deref();
    if headers.is_none() && status.is_none() {
        if !is_text {
            return Ok(extractor.parse_bytes(bytes, url, charset.as_deref())?);
        }
        let text = simdutf8::basic::from_utf8(bytes).map_err(ErrorFields::from_argument)?;
        return Ok(extractor.parse(text, url)?);
    }
    if charset.is_some() {
        return Err(ErrorFields::from_argument(
            "charset cannot be combined with headers or status",
        ));
    }
    // A byte order mark overrides the header's charset, which does not apply to a string.
    let marked_text = is_text.then(|| [BYTE_ORDER_MARK, bytes].concat());
    let mut response = Response::new(marked_text.as_deref().unwrap_or(bytes));
    *response.status_mut() = StatusCode::from_u16(status.unwrap_or(200))
        .map_err(|error| ErrorFields::from_argument(format!("status: {error}")))?;
    for (name, value) in headers.unwrap_or_default() {
        // Clients also list pseudo-headers such as `:status`.
        let (Ok(name), Ok(value)) = (HeaderName::try_from(name), HeaderValue::try_from(value))
        else {
            continue;
        };
        let appended = response.headers_mut().try_append(name, value);
        appended.map_err(|error| ErrorFields::from_argument(format!("headers: {error}")))?;
    }
    Ok(extractor.parse_response(&response, url)?)
}
