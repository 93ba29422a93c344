//! Reads the page from an MHTML file (RFC 2557), the single-file format that browsers save.

use std::borrow::Cow;

use crate::Error;

/// The length of the prefix that is searched for MIME headers.
const MAX_HEADER_BYTES: usize = 16 << 10;

/// The root HTML part of an MHTML file.
pub(crate) struct MhtmlPage {
    /// The part's body, with its transfer encoding removed.
    pub body: Vec<u8>,
    pub charset: Option<String>,
    /// The URL from which the page was saved.
    pub url: Option<String>,
}

/// Returns the page in `bytes`, or `None` if `bytes` is not an MHTML file.
pub(crate) fn read_mhtml(bytes: &[u8]) -> Result<Option<MhtmlPage>, Error> {
    let message = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes).trim_ascii_start();
    if !message.first().is_some_and(u8::is_ascii_alphabetic) {
        return Ok(None);
    }
    let headers = &message[..message.len().min(MAX_HEADER_BYTES)];
    // mailparse needs a line feed at the end of each line.
    let first_line_end = headers.iter().position(|byte| matches!(byte, b'\r' | b'\n'));
    let ends_lines_with_cr = first_line_end.is_some_and(
        |end| matches!(headers[end..], [b'\r', next, ..] if next != b'\n' && next != b'\r'),
    );
    let normalize =
        |bytes| if ends_lines_with_cr { replace_lone_cr(bytes).into() } else { Cow::from(bytes) };
    has_mime_headers(&normalize(headers))
        .then(|| mime::parse_root_part(&normalize(message)))
        .transpose()
}

fn replace_lone_cr(bytes: &[u8]) -> Vec<u8> {
    let mut replaced = bytes.to_vec();
    for offset in memchr::memchr_iter(b'\r', bytes).filter(|it| bytes.get(it + 1) != Some(&b'\n')) {
        replaced[offset] = b'\n';
    }
    replaced
}

/// Whether `bytes` starts with a header block that declares `multipart/related`, or both a MIME
/// version and a content type: a page without resources may be saved as a single part.
fn has_mime_headers(bytes: &[u8]) -> bool {
    let (mut has_version, mut has_type) = (false, false);
    let lines = bytes.split(|&byte| byte == b'\n');
    for line in lines.map(<[u8]>::trim_ascii_end).take_while(|line| !line.is_empty()) {
        let name_len =
            line.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'-').count();
        let (name, value) = match line.split_at(name_len) {
            ([], [b' ' | b'\t', ..]) => continue,
            (name, [b':', value @ ..]) => (name, value.trim_ascii_start().to_ascii_lowercase()),
            _ => return false,
        };
        let is_type = name.eq_ignore_ascii_case(b"content-type");
        has_type |= is_type;
        has_version |= name.eq_ignore_ascii_case(b"mime-version");
        if (has_version && has_type) || (is_type && value.starts_with(b"multipart/related")) {
            return true;
        }
    }
    false
}

#[cfg(not(feature = "mhtml"))]
mod mime {
    use super::{Error, MhtmlPage};

    pub fn parse_root_part(_: &[u8]) -> Result<MhtmlPage, Error> {
        Err(Error::NotHtml { found: "an MHTML file (which needs the Cargo feature `mhtml`)" })
    }
}

#[cfg(feature = "mhtml")]
mod mime {
    use mailparse::body::Body;
    use mailparse::{MailHeaderMap, MailParseError, ParsedMail};
    use memchr::{memchr_iter, memmem};
    use url::Url;

    use super::{Error, MhtmlPage};

    /// mailparse allocates for every part and every header line, so both counts are limited.
    const MAX_BOUNDARY_COUNT: usize = 100_000;
    const MAX_LINE_COUNT: usize = 8_000_000;

    pub fn parse_root_part(bytes: &[u8]) -> Result<MhtmlPage, Error> {
        if memmem::find_iter(bytes, b"\n--").count() > MAX_BOUNDARY_COUNT {
            return Err(to_error(format_args!("more than {MAX_BOUNDARY_COUNT} boundary lines")));
        }
        if memchr_iter(b'\n', bytes).count() > MAX_LINE_COUNT {
            return Err(to_error(format_args!("more than {MAX_LINE_COUNT} lines")));
        }
        let message = mailparse::parse_mail(bytes).map_err(to_error)?;
        let part = find_root_part(&message)
            .ok_or(Error::NotHtml { found: "a MIME message without an HTML part" })?;
        let url = parse_location(part, "Content-Location")
            .or_else(|| parse_location(&message, "Snapshot-Content-Location"))
            .or_else(|| parse_location(&message, "Content-Location"));
        let charset = part.ctype.params.get("charset").cloned();
        Ok(MhtmlPage { body: decode_body(part).map_err(to_error)?, charset, url })
    }

    /// The root is the part that the `start` parameter names, or else the first. Later HTML parts
    /// are frames. The root may itself be a `multipart/alternative` of text and HTML.
    fn find_root_part<'m>(message: &'m ParsedMail<'m>) -> Option<&'m ParsedMail<'m>> {
        let start = message.ctype.params.get("start").and_then(|start| {
            let has_id =
                |id: String| id.trim_matches(['<', '>', ' ']) == start.trim_matches(['<', '>']);
            message
                .parts()
                .find(|part| part.headers.get_first_value("Content-ID").is_some_and(has_id))
        });
        let is_html = |part: &&ParsedMail| {
            matches!(part.ctype.mimetype.as_str(), "text/html" | "application/xhtml+xml")
        };
        start.unwrap_or(message).parts().find(is_html)
    }

    /// Removes the transfer encoding. `ParsedMail::get_body_raw` would ignore a header value with
    /// trailing whitespace, and drop the non-ASCII bytes that an editor leaves in quoted-printable.
    fn decode_body(part: &ParsedMail) -> Result<Vec<u8>, MailParseError> {
        let mut body = match part.get_body_encoded() {
            Body::Base64(body) | Body::QuotedPrintable(body) => body.get_raw().to_vec(),
            Body::SevenBit(body) | Body::EightBit(body) => body.get_raw().to_vec(),
            Body::Binary(body) => body.get_raw().to_vec(),
        };
        let header = part.headers.get_first_value("Content-Transfer-Encoding");
        let transfer_encoding = header.map(|value| value.trim().to_ascii_lowercase());
        if transfer_encoding.as_deref() == Some("quoted-printable") {
            body = escape_non_ascii(&body);
        }
        match Body::new(&body, &part.ctype, &transfer_encoding) {
            Body::Base64(encoded) | Body::QuotedPrintable(encoded) => encoded.get_decoded(),
            _ => Ok(body),
        }
    }

    fn escape_non_ascii(bytes: &[u8]) -> Vec<u8> {
        let mut escaped = Vec::with_capacity(bytes.len());
        for &byte in bytes {
            match byte {
                0x80.. => escaped.extend(format!("={byte:X}").bytes()),
                _ => escaped.push(byte),
            }
        }
        escaped
    }

    /// Returns the value of `header` if it is a page's URL, as opposed to a `cid:` or relative one.
    fn parse_location(part: &ParsedMail, header: &str) -> Option<String> {
        let mut location = part.headers.get_first_value(header)?;
        // A long URL is folded, and a URL contains no whitespace of its own.
        location.retain(|character| !character.is_ascii_whitespace());
        let url = Url::parse(&location).ok()?;
        matches!(url.scheme(), "http" | "https" | "ftp" | "file").then_some(location)
    }

    fn to_error(problem: impl std::fmt::Display) -> Error {
        Error::Invalid { what: "MHTML file", problem: problem.to_string() }
    }
}
