//! The entry points that read a page from text, bytes or a parsed tree.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use super::parser::{self, Tree};
use super::{Limits, Selectors, build_document};
use crate::input::{self, MhtmlPage, PlainTextPage};
use crate::{ContentSource, Document, Error};

/// The settings that affect reading a page.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reader {
    pub limits: Limits,
    pub selectors: Selectors,
    pub outlinks: bool,
}

impl Reader {
    pub fn read_str(&self, html: &str, url: Option<&str>) -> Result<Document, Error> {
        self.limits.check_size(html.len())?;
        match input::read_mhtml(html.as_bytes())? {
            Some(page) => self.read_mhtml_page(&page, url),
            None => self.read_markup(html, url),
        }
    }

    pub fn read_bytes(
        &self,
        bytes: &[u8],
        url: Option<&str>,
        charset: Option<&str>,
    ) -> Result<Document, Error> {
        self.limits.check_size(bytes.len())?;
        if let Some(page) = input::read_mhtml(bytes)? {
            return self.read_mhtml_page(&page, url);
        }
        // An MHTML file that was saved again as UTF-16 is recognizable only after decoding.
        decode_and_read(bytes, charset, parser::find_declared_encoding, |html| {
            self.read_str(html, url)
        })
    }

    /// Reads a body that is declared as plain text, whatever markup it quotes.
    #[cfg(feature = "http")]
    pub(super) fn read_plain_bytes(
        &self,
        bytes: &[u8],
        url: Option<&str>,
        charset: Option<&str>,
    ) -> Result<Document, Error> {
        self.limits.check_size(bytes.len())?;
        decode_and_read(
            bytes,
            charset,
            |_| None,
            |text| {
                input::reject_data_formats(text)?;
                self.read_plain_text(text, url)
            },
        )
    }

    pub fn read_parsed(&self, html: &scraper::Html, url: Option<&str>) -> Result<Document, Error> {
        self.read_tree(&parser::convert_scraper_tree(html, &self.limits, &self.selectors)?, url)
    }

    fn read_mhtml_page(&self, page: &MhtmlPage, url: Option<&str>) -> Result<Document, Error> {
        let part_encoding = page.charset.as_deref().and_then(input::parse_encoding_label);
        let (html, encoding) = input::decode_page(&page.body, None, |body| {
            part_encoding.or_else(|| parser::find_declared_encoding(body))
        })?;
        let mut document = self.read_markup(&html, url.or(page.url.as_deref()))?;
        // The caller does not have the text of the part.
        document.map_source_ranges(|_| None);
        Ok(with_default_encoding(document, encoding))
    }

    fn read_markup(&self, html: &str, url: Option<&str>) -> Result<Document, Error> {
        input::reject_data_formats(html)?;
        if input::is_plain_text(html) {
            return self.read_plain_text(html, url);
        }
        self.read_html(html, url)
    }

    fn read_plain_text(&self, text: &str, url: Option<&str>) -> Result<Document, Error> {
        input::reject_non_html(text.trim_start_matches('\u{FEFF}').as_bytes())?;
        self.limits.check_size(text.len())?;
        // `max_bytes` applies to the text, and not to the markup that is added to it.
        let limits = Limits { max_bytes: usize::MAX, ..self.limits };
        let page = PlainTextPage::from_text(text);
        let mut document = Self { limits, ..self.clone() }.read_html(&page.html, url)?;
        document.map_source_ranges(|range| page.locate_paragraph(range.start));
        Ok(Document { content_source: ContentSource::PlainText, ..document })
    }

    pub(super) fn read_html(&self, html: &str, url: Option<&str>) -> Result<Document, Error> {
        self.read_tree(&parser::parse(html, &self.limits, &self.selectors)?, url)
    }

    fn read_tree(&self, tree: &Tree<'_>, url: Option<&str>) -> Result<Document, Error> {
        let document = build_document(tree, url, self)?;
        // One text node can yield many blocks, such as the paragraphs of a JSON-LD `articleBody`.
        self.limits.check_node_count(document.blocks.len())?;
        Ok(document)
    }
}

/// Calls `read` with the text of `bytes`, and records the encoding and any unknown `charset`.
fn decode_and_read(
    bytes: &[u8],
    charset: Option<&str>,
    find_declared_encoding: fn(&[u8]) -> Option<&'static Encoding>,
    read: impl FnOnce(&str) -> Result<Document, Error>,
) -> Result<Document, Error> {
    let labeled = charset.map_or(Ok(None), input::parse_charset);
    let http_encoding = labeled.clone().unwrap_or_default();
    let (text, encoding) = input::decode_page(bytes, http_encoding, find_declared_encoding)?;
    let mut document = with_default_encoding(read(&text)?, encoding);
    if encoding == UTF_8 && matches!(text, Cow::Owned(_)) {
        let map_offset = input::map_lossy_offsets(bytes);
        document.map_source_ranges(|range| Some(map_offset(range.start)..map_offset(range.end)));
    }
    document.warnings.extend(labeled.err());
    Ok(document)
}

fn with_default_encoding(mut document: Document, encoding: &'static Encoding) -> Document {
    document.encoding.get_or_insert_with(|| encoding.name().to_owned());
    document
}

impl Document {
    /// Parses a page. To give its URL, limits or selectors, use [`Extractor::parse`](crate::Extractor::parse).
    ///
    /// # Errors
    ///
    /// If the page exceeds a [limit](Limits), or is not HTML.
    pub fn parse(html: &str) -> Result<Self, Error> {
        Reader::default().read_str(html, None)
    }

    /// Converts a page that scraper has already parsed.
    ///
    /// # Errors
    ///
    /// If the page exceeds a [limit](Limits).
    pub fn from_parsed(html: &scraper::Html, url: Option<&str>) -> Result<Self, Error> {
        Reader::default().read_parsed(html, url)
    }

    /// The WHATWG name of the encoding that the page was decoded from, such as `UTF-8` or
    /// `windows-1252`. `None` if the page was given as HTML text or as a parsed tree.
    ///
    /// ```
    /// let document = pagepith::Extractor::new().parse_bytes(b"<p>Caf\xE9", None, Some("latin1"))?;
    /// assert_eq!(document.encoding(), Some("windows-1252"));
    /// # Ok::<(), pagepith::Error>(())
    /// ```
    pub fn encoding(&self) -> Option<&str> {
        self.encoding.as_deref()
    }
}
