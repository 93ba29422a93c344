//! Splits a WARC file into records. After a corrupt record, reading resumes at the next one.

use std::io::{self, BufRead, ErrorKind, Read};

use super::error::Error;
use super::http::Headers;
use super::record::{BlockReader, Content, ReadResult, Record, SkipReason, get_record_type};
use super::stream::InputStream;
use crate::Limits;

const VERSIONS: [&[u8]; 4] = [b"WARC/1.0", b"WARC/1.1", b"WARC/0.17", b"WARC/0.18"];
const ARC_MAGIC: &[u8] = b"filedesc://";
const MAX_LINE_BYTES: u64 = 1 << 20;

const WRONG_LENGTH: Error = Error::CorruptRecord("it does not end at its Content-Length");

const ARC_FORMAT: &str = "an ARC file, which is not supported; convert it to WARC";
const WET_FORMAT: &str = "a WET file, which has extracted text and no HTML; use its WARC file";
const WAT_FORMAT: &str = "a WAT file, which has metadata and no HTML; use its WARC file";
const REVISIT_FORMAT: &str =
    "an archive of only revisit records, which have no HTML; use the archives that they refer to";

/// An iterator over every record of a WARC file.
///
/// A WET, WAT, ARC or revisit-only file ends with [`Error::UnsupportedFormat`].
#[derive(Debug)]
pub struct WarcReader {
    stream: InputStream,
    max_bytes: usize,
    record_count: u64,
    /// Whether the stream is inside a record that was already reported as corrupt.
    is_recovering: bool,
    /// Whether there was a `response` or `resource` record.
    has_capture: bool,
    /// The format of the file, if it turns out to have no capture.
    derived_format: Option<&'static str>,
    is_finished: bool,
}

impl WarcReader {
    /// A reader with the default size limit of [`Limits`].
    pub fn new(stream: InputStream) -> Self {
        Self {
            stream,
            max_bytes: Limits::default().max_bytes,
            record_count: 0,
            is_recovering: false,
            has_capture: false,
            derived_format: None,
            is_finished: false,
        }
    }

    /// Sets the size limit for one body, before and after decoding.
    #[must_use]
    pub fn max_bytes(self, max_bytes: usize) -> Self {
        Self { max_bytes, ..self }
    }

    /// Consumes the next version line. Returns `false` at the end of the input.
    fn find_record(&mut self) -> Result<bool, Error> {
        loop {
            let mut line = Vec::new();
            let result = (&mut self.stream).take(MAX_LINE_BYTES).read_until(b'\n', &mut line);
            match result.map_err(Error::from) {
                Ok(0) => return Ok(false),
                Ok(_) => {}
                // The record in this gzip member has been reported, and no other is affected.
                Err(Error::CorruptStream { first_unverified: None, .. }) if self.is_recovering => {
                    continue;
                }
                Err(error) => return Err(error),
            }
            let line = line.trim_ascii_end();
            // After a truncated record, the next one starts in the middle of a line.
            if VERSIONS.iter().any(|version| line.ends_with(version)) {
                self.is_recovering = false;
                return Ok(true);
            }
            if self.record_count == 0 && line.starts_with(ARC_MAGIC) {
                self.derived_format = Some(ARC_FORMAT);
                return Ok(false);
            }
            if !line.is_empty() && !self.is_recovering {
                let is_truncated = line.starts_with(b"W") && self.stream.fill_buf()?.is_empty();
                let error = Error::CorruptRecord("it does not start with WARC/1.x");
                return Err(if is_truncated { Error::TRUNCATED } else { error });
            }
        }
    }

    fn read_record(&mut self, headers: &mut Headers) -> ReadResult {
        let mut unbounded = u64::MAX;
        headers.read(&mut self.stream, &mut unbounded)?;
        let Some(remaining_bytes) = headers.parse_content_length() else {
            return Err(match self.stream.fill_buf()? {
                [] => Error::TRUNCATED,
                _ => Error::CorruptRecord("it has no valid Content-Length"),
            });
        };
        let (stream, max_bytes) = (&mut self.stream, self.max_bytes);
        let mut block = BlockReader { stream, headers, remaining_bytes, max_bytes };
        let content = block.read_content()?;
        let unread_bytes = block.remaining_bytes;
        if io::copy(&mut (&mut self.stream).take(unread_bytes), &mut io::sink())? < unread_bytes {
            return Err(Error::TRUNCATED);
        }
        self.check_end()?;
        Ok(content)
    }

    /// Checks that the record ends at its `Content-Length`.
    fn check_end(&mut self) -> Result<(), Error> {
        if self.stream.peek(4) == b"\r\n\r\n" {
            return Ok(());
        }
        let next = self.stream.peek(9).trim_ascii_start();
        let (is_last, is_followed) = (next.is_empty(), next.starts_with(b"WARC/"));
        match self.stream.buffer.pending_error() {
            Some(error) if is_last && error.kind() != ErrorKind::UnexpectedEof => {
                io::copy(&mut self.stream, &mut io::sink())?;
                Ok(())
            }
            _ if is_last || is_followed => Ok(()),
            _ => Err(WRONG_LENGTH),
        }
    }

    /// Rewinds, because an incorrect `Content-Length` may have included the next record.
    fn recover(&mut self, error: Error) -> Error {
        self.stream.buffer.rewind();
        self.is_recovering = true;
        if !matches!(error, Error::Truncated { first_unverified: None }) {
            return error;
        }
        self.stream.buffer.set_mark();
        let has_next_record = matches!(self.find_record(), Ok(true));
        self.stream.buffer.rewind();
        self.is_recovering = true;
        if has_next_record { WRONG_LENGTH } else { error }
    }

    fn update_format(&mut self, headers: &Headers, content: &Result<Content, Error>) {
        let is_json = || {
            let media_type = headers.parse_media_type("Content-Type");
            media_type.is_some_and(|value| value.matches("application", "json"))
        };
        match content {
            _ if self.has_capture => {}
            Ok(Content::Skipped(SkipReason::Revisit)) => self.derived_format = Some(REVISIT_FORMAT),
            Ok(Content::Skipped(SkipReason::OtherRecord)) => {
                self.derived_format = match get_record_type(headers).as_str() {
                    "conversion" => Some(WET_FORMAT),
                    "metadata" if is_json() => self.derived_format.or(Some(WAT_FORMAT)),
                    _ => self.derived_format,
                };
            }
            Ok(_) => self.has_capture = true,
            Err(_) => self.has_capture = get_record_type(headers) == "response",
        }
    }

    fn finish(&mut self) -> Option<Record> {
        self.is_finished = true;
        let format = self.derived_format.filter(|_| !self.has_capture)?;
        let error = Error::UnsupportedFormat(format);
        Some(Record::new(self.record_count + 1, &Headers::default(), Err(error)))
    }
}

impl Iterator for WarcReader {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        if self.is_finished {
            return None;
        }
        let has_record = self.find_record();
        if let Ok(false) = has_record {
            return self.finish();
        }
        self.record_count += 1;
        self.stream.buffer.set_mark();
        let mut headers = Headers::default();
        let result = has_record.and_then(|_| self.read_record(&mut headers));
        let content = result.unwrap_or_else(|error| Err(self.recover(error)));
        self.update_format(&headers, &content);
        if let Ok(Content::Body(_)) = content {
            self.stream.end_record(self.record_count);
        }
        Some(Record::new(self.record_count, &headers, content))
    }
}
