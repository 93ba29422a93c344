//! Decompresses a gzip or zstd input, detected by its magic bytes.
//!
//! A *member* is a gzip member or a zstd frame: the unit that one checksum covers.

use std::io::{self, ErrorKind, Read};

use flate2::{Decompress, FlushDecompress, Status};
use zstd::stream::raw::{self as zstd_raw, DParameter, Operation};

use super::buffer::Buffer;
use super::error::Error;
use super::inflate::{GZIP_HEADER_BYTES, InflateQueue, InflatedMember, Lookahead, is_gzip_header};

/// Ends a WARC record. The output of a corrupt gzip member is truncated before it, so that a
/// corrupt record does not appear complete before the checksum error is returned.
const RECORD_TERMINATOR: &[u8] = b"\r\n\r\n";

/// Large dumps are often compressed with `zstd --long=31`.
const MAX_ZSTD_WINDOW_LOG: u32 = if usize::BITS < 64 { 30 } else { 31 };

enum Codec {
    Undetected,
    Plain,
    Gzip(Decompress),
    Zstd(zstd_raw::Decoder<'static>),
    /// After an unrecoverable error.
    Finished,
}

/// After a corrupt gzip member, resumes at the next one: a WARC file has one for each record.
pub(super) struct Decompressor {
    input: Buffer<Box<dyn Read + Send>>,
    codec: Codec,
    lookahead: Lookahead,
    /// The current member, if a job has inflated it.
    inflated_member: Option<InflatedMember>,
    is_in_member: bool,
    /// Whether the last call filled its output, so that the codec may hold more.
    has_pending_output: bool,
    pending_error: Option<Error>,
    /// The number of bytes returned.
    pub output_offset: u64,
    /// The `output_offset` at which the first member starts whose checksum has not passed.
    pub verified_offset: u64,
}

impl Decompressor {
    pub fn new(source: Box<dyn Read + Send>, queue: InflateQueue) -> Self {
        Self {
            input: Buffer::new(source),
            codec: Codec::Undetected,
            lookahead: Lookahead::new(queue),
            inflated_member: None,
            is_in_member: false,
            has_pending_output: false,
            pending_error: None,
            output_offset: 0,
            verified_offset: 0,
        }
    }

    fn decompress(&mut self, output: &mut [u8]) -> io::Result<usize> {
        loop {
            if self.pending_error.is_some() {
                return Ok(0);
            }
            let count = match self.codec {
                Codec::Undetected => {
                    self.codec = detect_codec(self.input.peek(4))?;
                    if let Codec::Gzip(_) = self.codec {
                        self.is_in_member = true;
                        self.input.set_mark();
                    }
                    continue;
                }
                Codec::Plain => return self.input.read_direct(output),
                Codec::Finished => return Ok(0),
                Codec::Gzip(_) | Codec::Zstd(_) => {
                    if !self.is_in_member && !self.start_member()? {
                        return Ok(0);
                    }
                    self.decompress_member(output)?
                }
            };
            if count > 0 {
                return Ok(count);
            }
            if !self.is_in_member && self.pending_error.is_none() {
                self.verified_offset = self.output_offset;
            }
        }
    }

    /// Returns `false` at the end of the input.
    fn start_member(&mut self) -> io::Result<bool> {
        // Tapes and some tools pad with zeros.
        while self.input.peek(1) == [0] {
            self.input.consume(1);
        }
        self.input.fill()?;
        self.is_in_member = !self.input.buffered().is_empty();
        if let (true, Codec::Gzip(decoder)) = (self.is_in_member, &mut self.codec) {
            self.input.set_mark();
            self.inflated_member = self.lookahead.take_member(&mut self.input);
            if self.inflated_member.is_none() {
                *decoder = Decompress::new_gzip(15);
            }
        }
        Ok(self.is_in_member)
    }

    fn decompress_member(&mut self, output: &mut [u8]) -> io::Result<usize> {
        if let Some(member) = &mut self.inflated_member {
            let (count, is_complete) = member.read_into(output);
            (self.is_in_member, self.has_pending_output) = (!is_complete, false);
            return Ok(count);
        }
        // Reading could block on a pipe while the codec still holds output.
        if !self.has_pending_output {
            self.input.fill()?;
        }
        let input = self.input.buffered();
        let is_input_exhausted = input.is_empty() && !self.has_pending_output;
        let (read_count, mut count, is_complete) = match &mut self.codec {
            Codec::Gzip(decoder) => decode_gzip(decoder, input, output),
            Codec::Zstd(decoder) => decode_zstd(decoder, input, output),
            _ => unreachable!("only gzip and zstd have members"),
        };
        self.input.consume(read_count);
        self.has_pending_output = count == output.len();
        match is_complete {
            Ok(false) if is_input_exhausted && count == 0 => self.skip_member(Error::TRUNCATED),
            Ok(is_complete) => self.is_in_member = !is_complete,
            Err(error) => {
                self.skip_member(error);
                count = memchr::memmem::rfind(&output[..count], RECORD_TERMINATOR).unwrap_or(count);
            }
        }
        Ok(count)
    }

    fn skip_member(&mut self, error: Error) {
        self.is_in_member = false;
        let has_next_member = matches!(self.codec, Codec::Gzip(_)) && self.find_gzip_member();
        self.pending_error = Some(match error {
            Error::Truncated { .. } if has_next_member => {
                build_stream_error("gzip", "a member is truncated")
            }
            error => error,
        });
        if let Codec::Zstd(_) = self.codec {
            self.codec = Codec::Finished;
        }
    }

    /// The decoder may have read into the next member, so the search starts at the corrupt one.
    fn find_gzip_member(&mut self) -> bool {
        self.input.rewind();
        loop {
            self.input.consume(1);
            match self.input.peek(GZIP_HEADER_BYTES) {
                [] => return false,
                bytes if is_gzip_header(bytes) => return true,
                _ => {}
            }
        }
    }
}

impl Read for Decompressor {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        let count = self.decompress(output).inspect_err(|error| {
            if error.kind() != ErrorKind::Interrupted {
                self.codec = Codec::Finished;
            }
        })?;
        self.output_offset += count as u64;
        if !self.is_in_member && self.pending_error.is_none() {
            self.verified_offset = self.output_offset;
        }
        self.pending_error.take_if(|_| count == 0).map_or(Ok(count), |error| Err(error.into()))
    }
}

fn detect_codec(magic: &[u8]) -> io::Result<Codec> {
    Ok(match magic {
        [0x1F, 0x8B, ..] => Codec::Gzip(Decompress::new_gzip(15)),
        [0x28, 0xB5, 0x2F, 0xFD] | [0x50..=0x5F, 0x2A, 0x4D, 0x18] => {
            let mut decoder = zstd_raw::Decoder::new()?;
            decoder.set_parameter(DParameter::WindowLogMax(MAX_ZSTD_WINDOW_LOG))?;
            Codec::Zstd(decoder)
        }
        _ => Codec::Plain,
    })
}

/// The bytes read, the bytes written, and whether the member is complete.
type DecodeStep = (usize, usize, Result<bool, Error>);

fn decode_gzip(decoder: &mut Decompress, input: &[u8], output: &mut [u8]) -> DecodeStep {
    let (total_in, total_out) = (decoder.total_in(), decoder.total_out());
    let is_complete = match decoder.decompress(input, output, FlushDecompress::None) {
        Ok(status) => Ok(status == Status::StreamEnd),
        Err(error) => Err(build_stream_error("gzip", error.message().unwrap_or("invalid data"))),
    };
    let read_count = (decoder.total_in() - total_in) as usize;
    (read_count, (decoder.total_out() - total_out) as usize, is_complete)
}

fn decode_zstd(decoder: &mut zstd_raw::Decoder<'_>, input: &[u8], output: &mut [u8]) -> DecodeStep {
    match decoder.run_on_buffers(input, output) {
        Ok(status) => (status.bytes_read, status.bytes_written, Ok(status.remaining == 0)),
        Err(error) => (0, 0, Err(build_stream_error("zstd", &error.to_string()))),
    }
}

fn build_stream_error(format: &'static str, message: &str) -> Error {
    Error::CorruptStream { format, message: message.to_owned(), first_unverified: None }
}
