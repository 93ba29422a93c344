//! Decodes the body of a response, and determines whether it is complete.

use std::io::{self, ErrorKind};

use http::header::CONTENT_TYPE;
use http::{HeaderMap, Response};

use super::coding::{self, Ending};
use super::error::Error;
use crate::input::media_type::{SNIFF_BYTES, sniff_html};

const MAX_CODING_COUNT: usize = 8;

/// A tiny page is shorter than its compressed form by at most this many bytes.
const MAX_COMPRESSION_OVERHEAD_BYTES: u64 = 32;

/// The output of one coding, which may be partial, and how decoding ended.
type Decoded = (Vec<u8>, io::Result<Ending>);

/// The body of a response as it was recorded: possibly chunked and compressed.
#[derive(Debug)]
pub struct Body {
    pub(super) bytes: Vec<u8>,
    pub(super) codings: Vec<String>,
    pub(super) headers: Box<HeaderMap>,
    /// Whether the record is truncated or segmented, or the response is a partial range.
    pub(super) is_partial: bool,
    /// The HTTP `Content-Length` minus the length of `bytes`.
    pub(super) missing_bytes: u64,
    pub(super) max_bytes: usize,
}

/// A decoded HTML page.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Page {
    /// The HTML in its original character encoding, with the headers that still describe it.
    pub response: Response<Vec<u8>>,
    /// Whether the archive holds only a part of the page.
    pub is_truncated: bool,
}

impl Body {
    /// The size before decoding.
    pub fn encoded_len(&self) -> usize {
        self.bytes.len()
    }

    /// Decodes the `chunked`, `gzip`, `deflate`, `br` and `zstd` codings. Returns `None` for a body
    /// that has no media type and is not HTML.
    ///
    /// # Errors
    ///
    /// If the body is corrupt, or decodes to more than the reader's `max_bytes`.
    pub fn decode(mut self) -> Result<Option<Page>, Error> {
        if self.codings.len() > MAX_CODING_COUNT {
            return Err(Error::CorruptRecord("its body has more than 8 codings"));
        }
        let mut is_incomplete = self.missing_bytes > 0;
        for coding in std::mem::take(&mut self.codings).into_iter().rev() {
            let Some((decoded, result)) = self.try_coding(&coding)? else {
                // `Content-Length` is that of the encoded body.
                if (1..=MAX_COMPRESSION_OVERHEAD_BYTES).contains(&self.missing_bytes) {
                    is_incomplete = false;
                }
                continue;
            };
            match result {
                Ok(Ending::Complete) => is_incomplete = false,
                Ok(Ending::Unknown) => {}
                Ok(Ending::MissingLastChunk) => is_incomplete |= !has_html_end_tag(&decoded),
                Err(cause)
                    if cause.kind() == ErrorKind::UnexpectedEof && has_html_end_tag(&decoded) => {}
                Err(_) if (self.is_partial || is_incomplete) && !decoded.is_empty() => {
                    is_incomplete = true;
                }
                Err(cause) => return Err(Error::CorruptBody { coding, cause }),
            }
            self.bytes = decoded;
        }
        let is_html = self.headers.contains_key(CONTENT_TYPE) || sniff_html(&self.bytes);
        let is_truncated = self.is_partial || is_incomplete;
        let mut response = Response::new(self.bytes);
        *response.headers_mut() = *self.headers;
        Ok(is_html.then_some(Page { response, is_truncated }))
    }

    /// Returns `None` if `bytes` are not in `coding`: some crawlers store a body decoded, and keep
    /// its original headers.
    fn try_coding(&self, coding: &str) -> Result<Option<Decoded>, Error> {
        let is_plain_text = is_text(&self.bytes);
        if is_plain_text && self.bytes.trim_ascii_start().starts_with(b"<") {
            return Ok(None);
        }
        let mut decoded = Vec::new();
        let result = coding::decode(coding, &self.bytes, self.max_bytes, &mut decoded);
        if decoded.len() > self.max_bytes {
            return Err(Error::TooLarge { limit: self.max_bytes });
        }
        let is_stored_decoded = if coding == "chunked" {
            result.is_err() && decoded.is_empty()
        } else {
            // `deflate` and `br` have no magic bytes, so text can decode to garbage.
            is_plain_text && (result.is_err() || decoded.is_empty() || !is_text(&decoded))
        };
        Ok((!is_stored_decoded).then_some((decoded, result)))
    }
}

/// A tenth of compressed bytes are control characters. Text has only whitespace and, in
/// ISO-2022-JP, escapes.
fn is_text(bytes: &[u8]) -> bool {
    let is_control = |byte: &u8| *byte < b' ' && *byte != 0x1B && !byte.is_ascii_whitespace();
    encoding_rs::Encoding::for_bom(bytes).is_some() || !bytes.iter().take(128).any(is_control)
}

fn has_html_end_tag(bytes: &[u8]) -> bool {
    let suffix = &bytes[bytes.len().saturating_sub(SNIFF_BYTES)..];
    suffix.windows(7).any(|window| window.eq_ignore_ascii_case(b"</html>"))
}
