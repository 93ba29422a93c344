//! Splits JSON Lines into rows.

use std::io::{self, BufRead, Read};

use encoding_rs_io::DecodeReaderBytes;
use pagepith::archive::InputStream;

use super::entry::{Entry, Payload};
use super::error::InputError;
use super::origin::Origin;
use super::row::parse_identity;

const BOM: &[u8] = b"\xEF\xBB\xBF";

/// The length of the prefix of an unreadable row that is searched for its id and URL.
const IDENTITY_PREFIX_BYTES: usize = 64 << 10;

/// Iterates over unparsed lines; the workers parse them.
pub struct Rows {
    stream: InputStream,
    file: String,
    max_line_bytes: usize,
    line_number: u64,
}

impl Rows {
    pub fn new(mut stream: InputStream, file: String, max_bytes: usize) -> Self {
        // Windows PowerShell redirects to UTF-16.
        if matches!(stream.peek(2), b"\xFF\xFE" | b"\xFE\xFF") {
            stream = InputStream::new(DecodeReaderBytes::new(UnnumberedStream(stream)));
        }
        // Escapes and other fields make a row longer than its page.
        let max_line_bytes = max_bytes.saturating_mul(2).max(16 << 20);
        Self { stream, file, max_line_bytes, line_number: 0 }
    }

    /// Appends at most `max_line_bytes` to `line` and discards the rest. Returns the full length.
    fn read_line(&mut self, line: &mut Vec<u8>) -> io::Result<usize> {
        // Concatenated files can have a byte order mark at the start of any line.
        if self.stream.peek(1) == &BOM[..1] && self.stream.peek(BOM.len()) == BOM {
            self.stream.consume(BOM.len());
        }
        let length = (&mut self.stream).take(self.max_line_bytes as u64).read_until(b'\n', line)?;
        let is_oversized = length == self.max_line_bytes && !line.ends_with(b"\n");
        Ok(length + if is_oversized { self.stream.skip_until(b'\n')? } else { 0 })
    }
}

impl Iterator for Rows {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        loop {
            self.line_number += 1;
            let mut line = Vec::new();
            let error = match self.read_line(&mut line) {
                Ok(0) => return None,
                Ok(length) if length > line.len() => Some(InputError::failed(format!(
                    "size limit exceeded: the row is longer than {} bytes",
                    self.max_line_bytes
                ))),
                Ok(_) if line.trim_ascii_start().is_empty() => continue,
                Ok(_) => None,
                Err(error) => Some(InputError::from_stream_error(error.into(), &self.file, "line")),
            };
            let mut origin = Origin::new(format!("{}:{}", self.file, self.line_number));
            origin.fallback_sites = vec![self.file.clone()];
            let payload = match error {
                Some(error) => {
                    parse_identity(&line[..line.len().min(IDENTITY_PREFIX_BYTES)], &mut origin);
                    Payload::Error(error)
                }
                None => {
                    self.stream.end_record(self.line_number);
                    Payload::Row(line)
                }
            };
            return Some(Entry { origin, payload });
        }
    }
}

/// Attributes all data to line 1, because line offsets are not known before transcoding.
struct UnnumberedStream(InputStream);

impl Read for UnnumberedStream {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        self.0.read(output).inspect(|_| self.0.end_record(1))
    }
}
