//! Converts a payload to a document.

use std::fs::File;
use std::io::Read;

use pagepith::archive::{Content, InputStream, SkipReason, read_response};
use pagepith::{Document, Error, Extractor};

use super::entry::Payload;
use super::error::InputError;
use super::origin::Origin;
use super::row::parse_row;

const NOT_HTML: InputError = InputError::Skipped(SkipReason::NotHtml);

impl Payload {
    /// Decodes and parses the page, and adds to `origin` what only the payload specifies.
    pub fn parse(
        self,
        origin: &mut Origin,
        extractor: &Extractor,
        max_bytes: usize,
    ) -> Result<Document, InputError> {
        let url = origin.url.as_deref();
        let document = match self {
            Self::Error(error) => return Err(error),
            Self::Bytes(bytes) if has_status_line(&bytes) => {
                return match read_response(bytes, max_bytes).map_err(InputError::failed)? {
                    Content::Body(body) => Self::Response(body).parse(origin, extractor, max_bytes),
                    Content::Skipped(reason) => Err(InputError::Skipped(reason)),
                };
            }
            Self::Bytes(bytes) => extractor.parse_bytes(&bytes, url, None)?,
            Self::File(path) => {
                let bytes = read_page(InputStream::new(File::open(path)?), max_bytes)?;
                return Self::Bytes(bytes).parse(origin, extractor, max_bytes);
            }
            Self::Row(line) => {
                let html = parse_row(&line, origin)?;
                drop(line);
                extractor.parse(&html, origin.url.as_deref())?
            }
            Self::Response(body) => {
                let page = body.decode().map_err(InputError::failed)?.ok_or(NOT_HTML)?;
                match extractor.parse_response(&page.response, url) {
                    Err(Error::NotHtml { .. }) => return Err(NOT_HTML),
                    result => result.inspect(|_| origin.is_truncated = page.is_truncated)?,
                }
            }
        };
        // An MHTML file records its own URL.
        origin.url = origin.url.take().or_else(|| document.url().map(Into::into));
        origin.warnings = document.warnings().to_vec();
        Ok(document)
    }
}

/// Whether `bytes` starts like `HTTP/1.1 200`.
fn has_status_line(bytes: &[u8]) -> bool {
    let version = bytes.strip_prefix(b"HTTP/").unwrap_or_default();
    matches!(version, [b'1', b'.', _, b' ', b'1'..=b'5', ..] | [b'2' | b'3', b' ', b'1'..=b'5', ..])
}

/// Reads `source` to its end, or fails after `max_bytes`.
pub fn read_page(source: impl Read, max_bytes: usize) -> Result<Vec<u8>, InputError> {
    let mut bytes = Vec::new();
    source.take((max_bytes as u64).saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() > max_bytes {
        return Err(Error::TooLarge { limit: max_bytes }.into());
    }
    Ok(bytes)
}
