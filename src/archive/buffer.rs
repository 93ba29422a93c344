//! A read buffer with lookahead and rewinding, also for pipes.

use std::io::{self, Read};

const CHUNK_BYTES: usize = 64 << 10;

/// The maximum distance of [`Buffer::rewind`].
const MAX_REWIND_BYTES: usize = 8 << 20;

/// Returns each error of `source` once, at the offset where it occurred.
pub(super) struct Buffer<R> {
    pub source: R,
    bytes: Vec<u8>,
    /// The number of bytes that were removed from the start of `bytes`.
    discarded_count: u64,
    mark: Option<usize>,
    position: usize,
    end: usize,
    pending_error: Option<io::Error>,
    /// The number of bytes that may still be reread. Keeps error recovery linear in the input size.
    rewind_budget: usize,
}

impl<R: Read> Buffer<R> {
    pub fn new(source: R) -> Self {
        Self {
            source,
            bytes: Vec::new(),
            discarded_count: 0,
            mark: None,
            position: 0,
            end: 0,
            pending_error: None,
            rewind_budget: 0,
        }
    }

    /// The bytes that are available without reading from `source`.
    pub fn buffered(&self) -> &[u8] {
        &self.bytes[self.position..self.end]
    }

    /// The position in `source`, if [`read_direct`](Self::read_direct) is not used.
    pub fn offset(&self) -> u64 {
        self.discarded_count + self.position as u64
    }

    /// The next `count` bytes, or as many as precede the end or an error.
    pub fn peek(&mut self, count: usize) -> &[u8] {
        while self.buffered().len() < count && self.read_chunk() {}
        let buffered = self.buffered();
        &buffered[..count.min(buffered.len())]
    }

    /// Makes [`buffered`](Self::buffered) non-empty, except at the end of `source`.
    pub fn fill(&mut self) -> io::Result<()> {
        if self.peek(1).is_empty()
            && let Some(error) = self.pending_error.take()
        {
            // The bytes after an error are not contiguous with those before it.
            self.mark = None;
            return Err(error);
        }
        Ok(())
    }

    pub fn consume(&mut self, count: usize) {
        self.position = self.end.min(self.position + count);
    }

    /// Whether a read of `count` bytes is large enough to skip the buffer, and no rewind needs them.
    pub fn can_bypass(&self, count: usize) -> bool {
        self.mark.is_none() && count >= CHUNK_BYTES / 8
    }

    /// Like [`Read::read`]. Bypasses the buffer once it is empty, so it cannot be rewound.
    pub fn read_direct(&mut self, output: &mut [u8]) -> io::Result<usize> {
        if self.buffered().is_empty() {
            return self.pending_error.take().map_or_else(|| self.source.read(output), Err);
        }
        let count = self.buffered().read(output)?;
        self.consume(count);
        Ok(count)
    }

    /// The error that `peek` encountered, if `fill` has not returned it yet.
    pub fn pending_error(&self) -> Option<&io::Error> {
        self.pending_error.as_ref()
    }

    /// Sets the position that [`rewind`](Self::rewind) returns to.
    pub fn set_mark(&mut self) {
        self.mark = Some(self.position);
    }

    /// Returns to the mark, unless that exceeds `MAX_REWIND_BYTES` or `rewind_budget`.
    pub fn rewind(&mut self) {
        if let Some(mark) = self.mark.take()
            && let Some(rewind_budget) = self.rewind_budget.checked_sub(self.position - mark)
        {
            (self.position, self.rewind_budget) = (mark, rewind_budget);
        }
    }

    /// Returns whether any bytes were added to the buffer.
    fn read_chunk(&mut self) -> bool {
        if self.pending_error.is_some() {
            return false;
        }
        self.reserve_chunk();
        loop {
            match self.source.read(&mut self.bytes[self.end..self.end + CHUNK_BYTES]) {
                Ok(count) => {
                    self.end += count;
                    self.rewind_budget = self.rewind_budget.saturating_add(4 * count);
                    return count > 0;
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => {
                    self.pending_error = Some(error);
                    return false;
                }
            }
        }
    }

    fn reserve_chunk(&mut self) {
        self.mark = self.mark.filter(|mark| self.position - mark <= MAX_REWIND_BYTES);
        let consumed = self.mark.unwrap_or(self.position);
        if consumed >= self.end - consumed {
            self.bytes.copy_within(consumed..self.end, 0);
            self.mark = self.mark.map(|_| 0);
            self.discarded_count += consumed as u64;
            self.position -= consumed;
            self.end -= consumed;
        }
        if self.bytes.len() < self.end + CHUNK_BYTES {
            self.bytes.resize(self.end + CHUNK_BYTES, 0);
        }
    }
}
