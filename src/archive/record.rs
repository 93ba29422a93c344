//! What a WARC record contains.

use std::io::{Cursor, Read};

use data_url::mime::Mime;

use super::body::Body;
use super::error::Error;
use super::http::{self, Headers};
use super::stream::InputStream;
use crate::input::media_type::{SNIFF_BYTES, is_html, sniff_html};

/// `Content-Length` is untrusted, so at most this much is allocated before reading.
const MAX_PREALLOCATED_BYTES: usize = 8 << 20;

/// One record of a WARC file, or an error at its position.
#[derive(Debug)]
#[non_exhaustive]
pub struct Record {
    /// The position in the file, counted from 1.
    pub number: u64,
    /// The `WARC-Record-ID`.
    pub id: Option<String>,
    /// The `WARC-Target-URI`, without angle brackets.
    pub url: Option<String>,
    /// The `WARC-Date`: the time of the capture.
    pub date: Option<String>,
    /// The page, or the reason that there is none.
    pub content: Result<Content, Error>,
}

/// The content of a valid record.
#[derive(Debug)]
pub enum Content {
    /// A 2xx response or a resource that is, or may be, HTML.
    Body(Body),
    /// Any other record.
    Skipped(SkipReason),
}

/// Why a valid record has no page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SkipReason {
    /// A response or resource of another media type, or an empty one.
    NotHtml,
    /// A redirect or an HTTP error.
    HttpStatus,
    /// A `revisit` record, which refers to an earlier capture instead of repeating it.
    Revisit,
    /// A record that is not a capture, such as `warcinfo`, `request`, `metadata`, `conversion` or
    /// `continuation`.
    OtherRecord,
}

impl Record {
    pub(super) fn new(number: u64, headers: &Headers, content: Result<Content, Error>) -> Self {
        Self {
            number,
            id: headers.get("WARC-Record-ID").map(Into::into),
            url: get_url(headers).map(Into::into),
            date: headers.get("WARC-Date").map(Into::into),
            content,
        }
    }
}

/// wget encloses the URL in angle brackets, following the WARC 1.0 grammar.
fn get_url(headers: &Headers) -> Option<&str> {
    headers.get("WARC-Target-URI").map(|url| url.trim_matches(['<', '>']))
}

pub(super) fn get_record_type(headers: &Headers) -> String {
    headers.get("WARC-Type").unwrap_or_default().to_ascii_lowercase()
}

/// Reads one HTTP response as `curl --include` prints it: after any redirects, its status line, its
/// headers and its body.
///
/// # Errors
///
/// If `bytes` has no valid status line, or a body larger than `max_bytes`.
pub fn read_response(bytes: Vec<u8>, max_bytes: usize) -> Result<Content, Error> {
    let (remaining_bytes, headers) = (bytes.len() as u64, &Headers::default());
    let stream = &mut InputStream::new(Cursor::new(bytes));
    let mut reader = BlockReader { stream, headers, remaining_bytes, max_bytes };
    loop {
        let content = reader.read_response()??;
        if matches!(content, Content::Body(_)) || !reader.stream.peek(5).starts_with(b"HTTP/") {
            return Ok(content);
        }
    }
}

/// Reads as much of a record's block as its content requires.
pub(super) struct BlockReader<'a> {
    pub stream: &'a mut InputStream,
    pub headers: &'a Headers,
    pub remaining_bytes: u64,
    pub max_bytes: usize,
}

/// The outer error requires a search for the next record; the inner one does not.
pub(super) type ReadResult = Result<Result<Content, Error>, Error>;

impl BlockReader<'_> {
    pub fn read_content(&mut self) -> ReadResult {
        let media_type = self.headers.parse_media_type("Content-Type");
        let is_http = media_type.as_ref().is_none_or(|value| value.matches("application", "http"));
        // wget stores its log and arguments as resources.
        let is_crawler_log = get_url(self.headers).is_some_and(|url| url.starts_with("metadata:"));
        let reason = match get_record_type(self.headers).as_str() {
            "response" if is_http && self.remaining_bytes > 0 => return self.read_response(),
            "response" | "resource" if media_type.as_ref().is_some_and(is_html) => {
                return self.read_body(self.headers, media_type.as_ref(), false);
            }
            "response" | "resource" if !is_crawler_log => SkipReason::NotHtml,
            "revisit" => SkipReason::Revisit,
            _ => SkipReason::OtherRecord,
        };
        Ok(Ok(Content::Skipped(reason)))
    }

    fn read_response(&mut self) -> ReadResult {
        let (status, response) = http::read_head(self.stream, &mut self.remaining_bytes)?;
        let media_type = response
            .parse_media_type("Content-Type")
            .or_else(|| self.headers.parse_media_type("WARC-Identified-Payload-Type"));
        let reason = match status {
            None => return Ok(Err(Error::CorruptRecord("it contains no HTTP response"))),
            Some(..200 | 300..) => SkipReason::HttpStatus,
            _ if !self.may_be_html(&response, media_type.as_ref()) => SkipReason::NotHtml,
            _ => {
                let is_partial_range = status == Some(206) && !response.has_full_range();
                return self.read_body(&response, media_type.as_ref(), is_partial_range);
            }
        };
        Ok(Ok(Content::Skipped(reason)))
    }

    /// An encoded body without a media type is sniffed after decoding.
    fn may_be_html(&mut self, response: &Headers, media_type: Option<&Mime>) -> bool {
        let prefix_length = self.remaining_bytes.min(SNIFF_BYTES as u64) as usize;
        prefix_length > 0
            && media_type.map_or_else(
                || {
                    !response.list_codings().is_empty()
                        || sniff_html(self.stream.peek(prefix_length))
                },
                is_html,
            )
    }

    fn read_body(
        &mut self,
        body_headers: &Headers,
        media_type: Option<&Mime>,
        is_partial_range: bool,
    ) -> ReadResult {
        let length = self.remaining_bytes;
        if length > self.max_bytes as u64 {
            return Ok(Err(Error::TooLarge { limit: self.max_bytes }));
        }
        let mut bytes = Vec::with_capacity(MAX_PREALLOCATED_BYTES.min(length as usize));
        self.remaining_bytes -= self.stream.take(length).read_to_end(&mut bytes)? as u64;
        let has_header = |name| self.headers.get(name).is_some();
        // `Transfer-Encoding` overrides `Content-Length`.
        let is_chunked = body_headers.get("Transfer-Encoding").is_some();
        let declared_length = body_headers.parse_content_length().filter(|_| !is_chunked);
        Ok(Ok(Content::Body(Body {
            bytes,
            codings: body_headers.list_codings(),
            headers: body_headers.to_header_map(media_type).into(),
            is_partial: is_partial_range
                || has_header("WARC-Truncated")
                || has_header("WARC-Segment-Number"),
            missing_bytes: declared_length.unwrap_or(0).saturating_sub(length),
            max_bytes: self.max_bytes,
        })))
    }
}
