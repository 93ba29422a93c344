//! Decoders for the content and transfer codings of HTTP.
//!
//! On error, `output` contains the bytes decoded so far. An input that ends early is
//! [`ErrorKind::UnexpectedEof`].

use std::io::{self, ErrorKind, Read};

use flate2::bufread::GzDecoder;
use flate2::{Decompress, FlushDecompress, Status};

const GZIP_MAGIC: &[u8] = b"\x1F\x8B";
const ZLIB_HEADER_BYTES: usize = 2;

/// What a coding says about the end of its content.
#[derive(PartialEq)]
pub(super) enum Ending {
    /// A compressed stream reached its end marker, so the content is complete.
    Complete,
    /// The chunks are valid, but the empty one that ends them is missing.
    MissingLastChunk,
    /// The coding does not describe the length of the content.
    Unknown,
}

/// Decodes `input` into `output`, and stops soon after `max_bytes`.
pub(super) fn decode(
    coding: &str,
    input: &[u8],
    max_bytes: usize,
    output: &mut Vec<u8>,
) -> io::Result<Ending> {
    let limit = (max_bytes as u64).saturating_add(1);
    match coding {
        "chunked" => return decode_chunked(input, output),
        "gzip" | "x-gzip" => decode_gzip(input, max_bytes, output)?,
        // Servers send `deflate` both with and without the zlib wrapper.
        "deflate" if has_zlib_header(input) => {
            let result = inflate(Decompress::new(true), input, max_bytes, output);
            tolerate_missing_trailer(result, &input[ZLIB_HEADER_BYTES..], max_bytes)?;
        }
        "deflate" => drop(inflate(Decompress::new(false), input, max_bytes, output)?),
        "br" => {
            brotli_decompressor::Decompressor::new(input, 4096).take(limit).read_to_end(output)?;
        }
        "zstd" => drop(zstd::Decoder::with_buffer(input)?.take(limit).read_to_end(output)?),
        // Like browsers, ignores `identity` and invalid codings such as `none` or `utf-8`.
        _ => {
            output.extend_from_slice(input);
            return Ok(Ending::Unknown);
        }
    }
    Ok(Ending::Complete)
}

/// Decodes every member, and ignores trailing bytes that are not a member.
fn decode_gzip(mut input: &[u8], max_bytes: usize, output: &mut Vec<u8>) -> io::Result<()> {
    loop {
        let result = inflate(Decompress::new_gzip(15), input, max_bytes, output);
        // The constructor consumes the header.
        let deflate_stream =
            if result.is_ok() { &[][..] } else { GzDecoder::new(input).into_inner() };
        input = tolerate_missing_trailer(result, deflate_stream, max_bytes)?;
        if !input.starts_with(GZIP_MAGIC) || output.len() > max_bytes {
            return Ok(());
        }
    }
}

/// Converts an early end to success if `deflate_stream` is complete: only a checksum is missing.
fn tolerate_missing_trailer<'a>(
    result: io::Result<&'a [u8]>,
    deflate_stream: &[u8],
    max_bytes: usize,
) -> io::Result<&'a [u8]> {
    match result {
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
            inflate(Decompress::new(false), deflate_stream, max_bytes, &mut Vec::new())?;
            Ok(&[])
        }
        result => result,
    }
}

/// Returns the input that follows the stream.
fn inflate<'a>(
    mut decoder: Decompress,
    input: &'a [u8],
    max_bytes: usize,
    output: &mut Vec<u8>,
) -> io::Result<&'a [u8]> {
    let mut chunk = [0; 32 << 10];
    loop {
        let (read_count, total_out) = (decoder.total_in() as usize, decoder.total_out());
        let status = decoder.decompress(&input[read_count..], &mut chunk, FlushDecompress::None);
        let count = (decoder.total_out() - total_out) as usize;
        output.extend_from_slice(&chunk[..count]);
        if status? == Status::StreamEnd || output.len() > max_bytes {
            return Ok(&input[decoder.total_in() as usize..]);
        }
        if count == 0 && decoder.total_in() as usize == read_count {
            return Err(ErrorKind::UnexpectedEof.into());
        }
    }
}

fn has_zlib_header(bytes: &[u8]) -> bool {
    matches!(*bytes, [method, flags, ..]
        if method & 0x0F == 8 && u16::from_be_bytes([method, flags]).is_multiple_of(31))
}

fn decode_chunked(mut input: &[u8], output: &mut Vec<u8>) -> io::Result<Ending> {
    loop {
        let Some(line) = input.split_inclusive(|&byte| byte == b'\n').next() else {
            return Ok(Ending::MissingLastChunk);
        };
        let digits = line.split(|&byte| byte == b';').next().unwrap_or_default();
        let size = usize::from_str_radix(String::from_utf8_lossy(digits).trim(), 16);
        let size = size.map_err(|_| io::Error::other("a chunk does not start with its size"))?;
        if size == 0 {
            return Ok(Ending::Unknown);
        }
        input = &input[line.len()..];
        let Some((chunk, rest)) = input.split_at_checked(size) else {
            output.extend_from_slice(input);
            return Err(ErrorKind::UnexpectedEof.into());
        };
        if !matches!(rest, [] | [b'\r' | b'\n', ..]) {
            return Err(io::Error::other("a chunk does not end at its size"));
        }
        output.extend_from_slice(chunk);
        input = rest.trim_ascii_start();
    }
}
