//! Parses a Python `str` or bytes-like object, which is borrowed and read without the GIL.

use std::borrow::Cow;
use std::ffi::CString;

use pagepith::http::{HeaderName, HeaderValue, Response, StatusCode};
use pagepith::{Document, Error, Extractor};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::string::PyStringData;
use pyo3::types::{PyByteArray, PyBytes, PyMemoryView, PyString};

use crate::arguments::{LossyString, Unsigned};
use crate::errors::{PagepithError, PagepithWarning, to_exception};

/// What the caller knows of a page's HTTP response.
pub enum Transport {
    Charset(Option<LossyString>),
    Response(Response<()>),
}

impl Transport {
    pub fn from_arguments(
        charset: Option<LossyString>,
        headers: Option<&Bound<'_, PyAny>>,
        status: Option<Unsigned<u16>>,
    ) -> PyResult<Self> {
        if headers.is_none() && status.is_none() {
            return Ok(Self::Charset(charset));
        }
        if charset.is_some() {
            return Err(PyTypeError::new_err("charset cannot be combined with headers or status"));
        }
        let mut head = Response::new(());
        *head.status_mut() = StatusCode::from_u16(status.map_or(200, |status| status.0))
            .map_err(|error| PagepithError::new_err(format!("status: {error}")))?;
        let Some(headers) = headers else { return Ok(Self::Response(head)) };
        let pairs =
            if headers.hasattr("items")? { &headers.call_method0("items")? } else { headers };
        for pair in pairs.try_iter()? {
            let [name, value] = read_header(&pair?).ok_or_else(|| {
                PyTypeError::new_err("headers: expected a mapping, or pairs of str or bytes")
            })?;
            // Clients also list pseudo-headers such as `:status`.
            let Ok(name) = HeaderName::from_bytes(&name) else { continue };
            let value = value.iter().map(|&byte| if byte.is_ascii_control() { b' ' } else { byte });
            let value =
                HeaderValue::try_from(value.collect::<Vec<_>>()).map_err(to_header_error)?;
            head.headers_mut().try_append(name, value).map_err(to_header_error)?;
        }
        Ok(Self::Response(head))
    }
}

fn read_header(pair: &Bound<'_, PyAny>) -> Option<[Vec<u8>; 2]> {
    let read_item = |index: usize| {
        let item = pair.get_item(index).ok()?;
        match item.cast::<PyBytes>() {
            Ok(bytes) => Some(bytes.as_bytes().to_vec()),
            Err(_) => Some(item.extract::<LossyString>().ok()?.as_bytes().to_vec()),
        }
    };
    let is_pair = pair.len().ok()? == 2 && !pair.is_instance_of::<PyString>();
    is_pair.then_some([read_item(0)?, read_item(1)?])
}

fn to_header_error(error: impl std::fmt::Display) -> PyErr {
    PagepithError::new_err(format!("headers: {error}"))
}

/// Parses `html` without the GIL, and issues the document's warnings.
pub fn parse_page(
    extractor: &Extractor,
    html: &Bound<'_, PyAny>,
    url: Option<&str>,
    transport: Transport,
) -> PyResult<Document> {
    let (py, page) = (html.py(), Html::borrow(html)?);
    let document = py.detach(|| page.parse(extractor, url, transport)).map_err(to_exception)?;
    for warning in document.warnings() {
        PyErr::warn(py, &py.get_type::<PagepithWarning>(), &CString::new(warning.as_str())?, 1)?;
    }
    Ok(document)
}

enum Html<'a> {
    Text(PyStringData<'a>),
    Bytes(Cow<'a, [u8]>),
}

impl<'a> Html<'a> {
    fn borrow(html: &'a Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(text) = html.cast::<PyString>() {
            // `to_str` would encode a character at a time with the GIL held, and leave the copy
            // in the string.
            // SAFETY: `data` reads a bit field of CPython's whose layout pyo3 checks in its tests;
            // ours read strings of every width. A `str` never changes, and `html` keeps it alive.
            #[allow(unsafe_code)]
            return Ok(Self::Text(unsafe { text.data() }?));
        }
        if let Ok(bytes) = html.cast::<PyBytes>() {
            return Ok(Self::Bytes(bytes.as_bytes().into()));
        }
        if html.is_instance_of::<PyByteArray>() || html.is_instance_of::<PyMemoryView>() {
            return Ok(Self::Bytes(PyByteArray::from(html)?.to_vec().into()));
        }
        let found = html.get_type().name()?;
        Err(PyTypeError::new_err(format!("html must be str or bytes, not {found}")))
    }

    fn parse(
        &self,
        extractor: &Extractor,
        url: Option<&str>,
        transport: Transport,
    ) -> Result<Document, Error> {
        let text = match *self {
            Self::Bytes(ref bytes) => {
                return match transport {
                    Transport::Charset(label) => {
                        extractor.parse_bytes(bytes, url, label.as_deref())
                    }
                    Transport::Response(head) => {
                        extractor.parse_response(&head.map(|()| bytes), url)
                    }
                };
            }
            Self::Text(PyStringData::Ucs1(units)) if units.is_ascii() => units.into(),
            Self::Text(PyStringData::Ucs1(units)) => to_utf8(units, |unit| unit),
            Self::Text(PyStringData::Ucs2(units)) => to_utf8(units, |unit| unit as u8),
            Self::Text(PyStringData::Ucs4(units)) => to_utf8(units, |unit| unit as u8),
        };
        match transport {
            Transport::Charset(_) => extractor.parse_bytes(&text, url, Some("utf-8")),
            // A byte order mark overrides the header's charset, which no longer applies.
            Transport::Response(head) => {
                extractor.parse_response(&head.map(|()| [b"\xEF\xBB\xBF", &*text].concat()), url)
            }
        }
    }
}

/// Markup is mostly ASCII, which is narrowed a run at a time. A lone surrogate becomes U+FFFD.
fn to_utf8<T: Copy + Into<u32>>(units: &[T], narrow: impl Fn(T) -> u8) -> Cow<'static, [u8]> {
    let mut bytes = Vec::with_capacity(units.len() + units.len() / 8);
    for run in units.chunks(64) {
        if run.iter().fold(0, |bits, &unit| bits | unit.into()) < 0x80 {
            bytes.extend(run.iter().map(|&unit| narrow(unit)));
            continue;
        }
        for &unit in run {
            match char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER) {
                c if c.is_ascii() => bytes.push(c as u8),
                c => bytes.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
    }
    bytes.into()
}
