//! Reads WARC records from a Python file object, for `pagepith.datatrove`.

use std::io::{self, Read};
use std::sync::{Mutex, PoisonError};

use pagepith::archive::{self, Content, InputStream, Page, Record, SkipReason};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::arguments::Unsigned;
use crate::results::get_result_class;

/// A binary file object. An exception of its `read` is carried in the `io::Error`.
struct PythonFile(Py<PyAny>);

impl Read for PythonFile {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        Python::attach(|py| -> PyResult<usize> {
            let chunk = self.0.bind(py).call_method1("read", (output.len(),))?;
            Ok(chunk.cast::<PyBytes>()?.as_bytes().read(output)?)
        })
        .map_err(io::Error::other)
    }
}

/// An iterator over every record of a WARC file, which may be compressed with gzip or zstd.
#[pyclass(frozen, module = "pagepith._native")]
pub struct WarcRecords(Mutex<archive::WarcReader>);

#[pymethods]
impl WarcRecords {
    #[new]
    #[pyo3(signature = (file, max_bytes=None))]
    fn new(file: Py<PyAny>, max_bytes: Option<Unsigned<usize>>) -> Self {
        let reader = archive::WarcReader::new(InputStream::new(PythonFile(file)));
        let max_bytes = max_bytes.map_or(pagepith::Limits::default().max_bytes, |limit| limit.0);
        Self(reader.max_bytes(max_bytes).into())
    }

    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let read_record = || {
            let record = self.0.lock().unwrap_or_else(PoisonError::into_inner).next()?;
            let Record { number, id, url, date, content, .. } = record;
            Some(((number, id, url, date), decode_content(content)))
        };
        let Some(((number, id, url, date), content)) = py.detach(read_record) else {
            return Ok(None);
        };
        let record = get_result_class(py, "WarcRecord")?.call1((number, id, url, date))?;
        match content {
            Ok(Ok(page)) => {
                record.setattr("html", PyBytes::new(py, page.response.body()))?;
                let headers = page.response.headers().iter();
                let headers = headers.map(|(name, value)| {
                    (name.as_str(), String::from_utf8_lossy(value.as_bytes()))
                });
                record.setattr("headers", headers.collect::<Vec<_>>())?;
                record.setattr("truncated", page.is_truncated)?;
            }
            Ok(Err(reason)) => record.setattr("skip_reason", get_reason_name(reason))?,
            // A failure of the storage is no property of the archive, and a retry may succeed.
            Err(archive::Error::Io(error)) => return Err(error.into()),
            Err(error) => {
                record.setattr("error", error.to_string())?;
                record.setattr("first_unverified", error.first_unverified())?;
            }
        }
        Ok(Some(record))
    }
}

fn decode_content(
    content: Result<Content, archive::Error>,
) -> Result<Result<Page, SkipReason>, archive::Error> {
    Ok(match content? {
        Content::Body(body) => body.decode()?.ok_or(SkipReason::NotHtml),
        Content::Skipped(reason) => Err(reason),
    })
}

fn get_reason_name(reason: SkipReason) -> &'static str {
    match reason {
        SkipReason::NotHtml => "not_html",
        SkipReason::HttpStatus => "http_status",
        SkipReason::Revisit => "revisit",
        SkipReason::OtherRecord => "other_record",
    }
}
