//! Chooses a page's encoding and decodes it with encoding_rs.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::reject_non_html;
use crate::Error;

/// The detector gets at most this many bytes. It takes as long for one byte as extraction for 10.
const MAX_SAMPLE_BYTES: usize = 6 << 10;
/// The ASCII bytes that are kept on each side of other bytes: their trail bytes and their word.
const CONTEXT_BYTES: usize = 8;

/// Decodes `bytes`, and returns the text and the encoding used. `http_encoding` is the one in
/// the HTTP header, and `find_declared_encoding` reads the label that is stored in the file.
pub(crate) fn decode_page<'a>(
    bytes: &'a [u8],
    http_encoding: Option<&'static Encoding>,
    find_declared_encoding: impl FnOnce(&[u8]) -> Option<&'static Encoding>,
) -> Result<(Cow<'a, str>, &'static Encoding), Error> {
    let labeled =
        Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or(http_encoding).or_else(|| {
            match find_declared_encoding(bytes) {
                // Editors and scripts save a page as UTF-8 without updating its label.
                declared if declared == Some(UTF_8) || is_non_ascii_utf8(bytes) => Some(UTF_8),
                declared => declared,
            }
        });
    // UTF-16 text contains the control bytes that identify a binary file.
    if labeled != Some(UTF_16LE) && labeled != Some(UTF_16BE) {
        reject_non_html(bytes)?;
    }
    let encoding = labeled.unwrap_or_else(|| detect_encoding(bytes));
    // UTF-8 keeps its byte order mark, so that offsets in the text are offsets in `bytes`.
    let (text, _) = if encoding == UTF_8 {
        encoding.decode_without_bom_handling(bytes)
    } else {
        encoding.decode_with_bom_removal(bytes)
    };
    Ok((text, encoding))
}

/// Returns the conversion of an offset in the lossy UTF-8 decoding of `bytes` to one in `bytes`.
pub(crate) fn map_lossy_offsets(bytes: &[u8]) -> impl Fn(usize) -> usize {
    // The offsets in the text and in `bytes` after each replacement character.
    let (mut checkpoints, mut text_offset, mut byte_offset) = (vec![(0, 0)], 0, 0);
    for chunk in bytes.utf8_chunks() {
        text_offset += (chunk.valid().len() + char::REPLACEMENT_CHARACTER.len_utf8()) as u32;
        byte_offset += (chunk.valid().len() + chunk.invalid().len()) as u32;
        checkpoints.push((text_offset, byte_offset));
    }
    move |offset| {
        let index = checkpoints.partition_point(|it| it.0 as usize <= offset) - 1;
        offset - checkpoints[index].0 as usize + checkpoints[index].1 as usize
    }
}

/// Parses the caller's `charset`: a label, or a whole `Content-Type`. The error is a warning.
pub(crate) fn parse_charset(charset: &str) -> Result<Option<&'static Encoding>, String> {
    let label = if charset.contains(['/', '=']) {
        let mut parameters = charset.split(';').filter_map(|parameter| parameter.split_once('='));
        parameters
            .find(|(name, _)| name.trim().eq_ignore_ascii_case("charset"))
            .unwrap_or_default()
            .1
    } else {
        charset
    };
    // Python spells the labels with underscores.
    match parse_encoding_label(label).or_else(|| parse_encoding_label(&label.replace('_', "-"))) {
        None if !label.trim().is_empty() => {
            Err(format!("`charset` {label:?} is not a known encoding label, and was ignored"))
        }
        encoding => Ok(encoding),
    }
}

/// Parses a `charset` parameter, which may be quoted.
pub(crate) fn parse_encoding_label(label: &str) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(label.trim_matches(['"', '\'', ' ']).as_bytes())
}

/// The last character may be incomplete, as in a truncated download.
fn is_non_ascii_utf8(bytes: &[u8]) -> bool {
    match str::from_utf8(bytes) {
        Ok(text) => !text.is_ascii(),
        Err(error) => error.error_len().is_none() && !bytes[..error.valid_up_to()].is_ascii(),
    }
}

fn detect_encoding(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // `last` is false because the input may be truncated inside a character.
    detector.feed(&sample_non_ascii(bytes), false);
    detector.guess(None, Utf8Detection::Allow)
}

/// Returns the start of `bytes` without the middle of each long run of ASCII, which is the same in
/// all encodings that can be detected.
fn sample_non_ascii(bytes: &[u8]) -> Vec<u8> {
    let (mut sample, mut rest) = (Vec::new(), bytes);
    while !rest.is_empty() && sample.len() < MAX_SAMPLE_BYTES {
        let (ascii, following) = rest.split_at(Encoding::ascii_valid_up_to(rest));
        if ascii.len() > 2 * CONTEXT_BYTES {
            sample.extend(&ascii[..CONTEXT_BYTES]);
            sample.push(b' ');
            sample.extend(&ascii[ascii.len() - CONTEXT_BYTES..]);
        } else {
            sample.extend(ascii);
        }
        sample.extend(following.first());
        rest = following.get(1..).unwrap_or_default();
    }
    sample
}
