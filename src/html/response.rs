//! Reads a page from an HTTP response.

use std::fmt::Write;

use htmlize::escape_attribute;
use url::Url;

use super::Reader;
use crate::document::resolve_url;
use crate::document::status_signals::{Redirect, RedirectSource};
use crate::input::ResponseHead;
use crate::{Document, Error};

impl Reader {
    pub fn read_response(
        &self,
        response: &http::Response<impl AsRef<[u8]>>,
        url: Option<&str>,
    ) -> Result<Document, Error> {
        let head = ResponseHead::parse(response);
        let mut document = match self.read_body(response.body().as_ref(), &head, url) {
            // The status says what the response is, whatever the format of its message.
            Err(Error::NotHtml { .. }) if head.error_status.is_some() => self.read_str("", url)?,
            result => result?,
        };
        document.status_signals.http_status = head.error_status;
        if let Some(location) = &head.location {
            let base = document.url().and_then(|url| Url::parse(url).ok());
            document.status_signals.redirect = resolve_url(base.as_ref(), location)
                .map(|url| Redirect { url, source: RedirectSource::LocationHeader });
        }
        let markup = to_equivalent_markup(&head);
        if !markup.is_empty() {
            let fallback = Self::default().read_str(&markup, document.url())?.metadata;
            let metadata = &mut document.metadata;
            metadata.language = metadata.language.take().or(fallback.language);
            metadata.canonical_url = metadata.canonical_url.take().or(fallback.canonical_url);
            metadata.next_page = metadata.next_page.take().or(fallback.next_page);
            for directive in fallback.robots {
                if !metadata.robots.contains(&directive) {
                    metadata.robots.push(directive);
                }
            }
        }
        Ok(document)
    }

    fn read_body(
        &self,
        body: &[u8],
        head: &ResponseHead,
        url: Option<&str>,
    ) -> Result<Document, Error> {
        match head.other_format {
            Some(found) => Err(Error::NotHtml { found }),
            None if head.is_plain_text => self.read_plain_bytes(body, url, head.charset.as_deref()),
            None => self.read_bytes(body, url, head.charset.as_deref()),
        }
    }
}

/// The `meta` and `link` elements that mean the same as the headers, so that both are normalized
/// by the same code.
fn to_equivalent_markup(head: &ResponseHead) -> String {
    let mut markup = String::new();
    for (start, values) in [
        ("meta http-equiv=content-language content", head.language.as_slice()),
        ("link rel=canonical href", head.canonical_url.as_slice()),
        ("link rel=next href", head.next_page.as_slice()),
        ("meta name=robots content", &head.robots),
    ] {
        for value in values {
            let _ = write!(markup, "<{start}=\"{}\">", escape_attribute(value));
        }
    }
    markup
}
