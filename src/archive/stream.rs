//! A decompressed input, and the records of it that no checksum covers yet.

use std::fmt;
use std::io::{self, BufRead, Read};

use super::buffer::Buffer;
use super::compression::Decompressor;
use super::error::Error;
use super::inflate::InflateQueue;

/// A buffered reader that decompresses gzip or zstd, detected by the first bytes, and passes other
/// data through.
///
/// Its errors convert to [`Error`]. After a corrupt gzip member it continues with the next one;
/// after any other error it is at its end.
pub struct InputStream {
    pub(super) buffer: Buffer<Decompressor>,
    /// The number and end offset of the first record that was unverified when last checked.
    first_unverified: Option<(u64, u64)>,
}

impl InputStream {
    /// Reads nothing until it is used.
    pub fn new(source: impl Read + Send + 'static) -> Self {
        Self::with_queue(source, &InflateQueue::new(0))
    }

    /// Like [`new`](Self::new), but lets the threads that run the jobs of `queue` inflate gzip members.
    /// It reads ahead, so it is meant for files: on a pipe, it would wait for later records.
    pub fn with_queue(source: impl Read + Send + 'static, queue: &InflateQueue) -> Self {
        let decompressor = Decompressor::new(Box::new(source), queue.clone());
        Self { buffer: Buffer::new(decompressor), first_unverified: None }
    }

    /// The next `count` bytes, or as many as precede the end or an error. Consumes neither.
    pub fn peek(&mut self, count: usize) -> &[u8] {
        self.buffer.peek(count)
    }

    /// Declares that record `number` ends at the current position, for
    /// [`Error::first_unverified`]. Only readers of formats other than WARC need to call it.
    pub fn end_record(&mut self, number: u64) {
        let end_offset = self.buffer.source.output_offset - self.buffer.buffered().len() as u64;
        self.first_unverified = self.find_unverified().or(Some((number, end_offset)));
    }

    fn find_unverified(&self) -> Option<(u64, u64)> {
        self.first_unverified.filter(|&(_, end)| end > self.buffer.source.verified_offset)
    }

    fn annotate_error(&mut self, error: io::Error) -> Error {
        let mut error = Error::from(error);
        if let Error::Truncated { first_unverified }
        | Error::CorruptStream { first_unverified, .. } = &mut error
        {
            *first_unverified =
                self.find_unverified().map(|(number, _)| number).or(*first_unverified);
        }
        self.first_unverified = None;
        error
    }
}

impl BufRead for InputStream {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.buffer.fill().map_err(|error| self.annotate_error(error))?;
        Ok(self.buffer.buffered())
    }

    fn consume(&mut self, count: usize) {
        self.buffer.consume(count);
    }
}

impl Read for InputStream {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        if self.buffer.can_bypass(output.len()) {
            return self.buffer.read_direct(output).map_err(|error| match error.kind() {
                io::ErrorKind::Interrupted => error,
                _ => self.annotate_error(error).into(),
            });
        }
        let count = self.fill_buf()?.read(output)?;
        self.consume(count);
        Ok(count)
    }
}

impl fmt::Debug for InputStream {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("InputStream").finish_non_exhaustive()
    }
}
