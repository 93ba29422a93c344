//! Parses the headers of recorded HTTP responses, which are often malformed.

use std::io::{BufRead, Read};

use ::http::{HeaderMap, HeaderName, HeaderValue};
use data_url::mime::Mime;

use super::error::Error;
use super::stream::InputStream;
use crate::input::media_type::extract_media_type;

const MAX_HEADER_BYTES: usize = 256 << 10;

/// The headers of an HTTP message or a WARC record, which share their syntax.
#[derive(Debug, Default)]
pub(super) struct Headers(Vec<(String, String)>);

impl Headers {
    /// Reads up to an empty line, and decrements `remaining_bytes`. On error, the preceding headers
    /// are retained.
    pub fn read(
        &mut self,
        stream: &mut InputStream,
        remaining_bytes: &mut u64,
    ) -> Result<(), Error> {
        let mut capacity = MAX_HEADER_BYTES;
        while *remaining_bytes > 0 {
            let line = read_line(stream, remaining_bytes)?;
            capacity = capacity
                .checked_sub(line.len())
                .ok_or(Error::CorruptRecord("its headers exceed 256 KiB"))?;
            if line.trim_ascii().is_empty() {
                break;
            }
            match (self.0.last_mut(), line.split_once(':')) {
                (Some((_, value)), _) if line.starts_with([' ', '\t']) => *value += line.trim_end(),
                (_, Some((name, value))) => self.0.push((name.trim().into(), value.trim().into())),
                (_, None) => {}
            }
        }
        Ok(())
    }

    /// The last value of the header `name`, unless it is empty.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.get_all(name).last().map(str::trim).filter(|value| !value.is_empty())
    }

    fn get_all(&self, name: &str) -> impl Iterator<Item = &str> {
        let matches = self.0.iter().filter(move |(key, _)| key.eq_ignore_ascii_case(name));
        matches.map(|(_, value)| value.as_str())
    }

    pub fn parse_media_type(&self, name: &str) -> Option<Mime> {
        extract_media_type(&self.get_all(name).collect::<Vec<_>>().join(", "))
    }

    /// The valid headers that describe the decoded page, with `media_type` as its `Content-Type`.
    pub fn to_header_map(&self, media_type: Option<&Mime>) -> HeaderMap {
        const OMITTED: [&str; 4] =
            ["content-type", "content-length", "content-encoding", "transfer-encoding"];
        let mut map = HeaderMap::new();
        let content_type = media_type.and_then(|value| value.to_string().try_into().ok());
        map.extend(content_type.map(|value: HeaderValue| (::http::header::CONTENT_TYPE, value)));
        for (name, value) in &self.0 {
            if let (Ok(name), Ok(value)) =
                (HeaderName::try_from(name), HeaderValue::try_from(value))
                && !OMITTED.contains(&name.as_str())
                && map.try_append(name, value).is_err()
            {
                break;
            }
        }
        map
    }

    pub fn parse_content_length(&self) -> Option<u64> {
        self.get("Content-Length")?.split(',').next()?.trim().parse().ok()
    }

    /// The codings of the body, in the order in which they were applied.
    pub fn list_codings(&self) -> Vec<String> {
        let lists = self.get_all("Content-Encoding").chain(self.get_all("Transfer-Encoding"));
        let codings = lists.flat_map(|list| list.split(',')).map(str::trim);
        codings.filter(|coding| !coding.is_empty()).map(str::to_ascii_lowercase).collect()
    }

    /// Whether `Content-Range` is `bytes 0-(N-1)/N`.
    pub fn has_full_range(&self) -> bool {
        let is_full = || {
            let (last, total) =
                self.get("Content-Range")?.strip_prefix("bytes 0-")?.split_once('/')?;
            Some(last.parse::<u64>().ok()?.checked_add(1)? == total.parse::<u64>().ok()?)
        };
        is_full() == Some(true)
    }
}

fn read_line(stream: &mut InputStream, remaining_bytes: &mut u64) -> Result<String, Error> {
    let mut line = Vec::new();
    let limit = (*remaining_bytes).min(MAX_HEADER_BYTES as u64 + 1);
    if stream.take(limit).read_until(b'\n', &mut line)? == 0 {
        return Err(Error::TRUNCATED);
    }
    *remaining_bytes -= line.len() as u64;
    Ok(String::from_utf8_lossy(&line).into_owned())
}

/// Reads the status and headers of the final response, after interim ones such as `100 Continue`.
pub(super) fn read_head(
    stream: &mut InputStream,
    remaining_bytes: &mut u64,
) -> Result<(Option<u16>, Headers), Error> {
    loop {
        let mut headers = Headers::default();
        if *remaining_bytes == 0 {
            return Ok((None, headers));
        }
        let line = read_line(stream, remaining_bytes)?;
        let status = line.strip_prefix("HTTP/").and_then(|rest| rest.split_whitespace().nth(1));
        let status = status.and_then(|status| status.parse().ok());
        headers.read(stream, remaining_bytes)?;
        if !matches!(status, Some(100 | 102..200)) {
            return Ok((status, headers));
        }
    }
}
