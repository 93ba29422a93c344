//! The entry points of extraction: parsing each kind of input, and selection.

use std::sync::{Arc, OnceLock};

use super::settings::Settings;
use super::{Extraction, Extractor};
use crate::classify::status::StatusReport;
use crate::html::Reader;
use crate::{Document, Error, Routing, SelectOptions, SiteChrome, select_content};

/// Extraction. `url` is the page's URL, which makes links and images absolute. With
/// [`language`](crate::ExtractOptions::language), each `extract` method can also return
/// [`Error::OtherLanguage`], and with [`only_content`](crate::ExtractOptions::only_content), [`Error::NoContent`].
impl Extractor {
    /// Extracts the content of a page.
    ///
    /// # Errors
    ///
    /// If the page exceeds a [limit](crate::Limits), or is not HTML.
    pub fn extract(&self, html: &str, url: Option<&str>) -> Result<Extraction, Error> {
        self.try_select(self.parse(html, url)?, None)
    }

    /// Extracts the content of a page in any encoding. `charset` is its `Content-Type` header, or
    /// the label in that.
    ///
    /// # Errors
    ///
    /// If the page exceeds a [limit](crate::Limits), or is not HTML.
    pub fn extract_bytes(
        &self,
        bytes: &[u8],
        url: Option<&str>,
        charset: Option<&str>,
    ) -> Result<Extraction, Error> {
        self.try_select(self.parse_bytes(bytes, url, charset)?, None)
    }

    /// Extracts the content of a page that is parsed already.
    ///
    /// # Errors
    ///
    /// If the page exceeds a [limit](crate::Limits).
    pub fn extract_parsed(
        &self,
        html: &scraper::Html,
        url: Option<&str>,
    ) -> Result<Extraction, Error> {
        self.try_select(self.read_page(url, |reader| reader.read_parsed(html, url))?, None)
    }

    /// Extracts the content of an HTTP response whose body is decompressed. It reads the headers
    /// `Content-Type`, `Content-Language`, `Link`, `Location` and `X-Robots-Tag`. A status other
    /// than 2xx sets the [content status](Extraction::content_status).
    ///
    /// # Errors
    ///
    /// If the page exceeds a [limit](crate::Limits), or is not HTML or plain text.
    #[cfg(feature = "http")]
    pub fn extract_response(
        &self,
        response: &http::Response<impl AsRef<[u8]>>,
        url: Option<&str>,
    ) -> Result<Extraction, Error> {
        self.try_select(self.parse_response(response, url)?, None)
    }

    /// The first half of [`extract`](Self::extract): the whole page as blocks.
    ///
    /// # Errors
    ///
    /// If the page exceeds a [limit](crate::Limits), or is not HTML.
    pub fn parse(&self, html: &str, url: Option<&str>) -> Result<Document, Error> {
        self.read_page(url, |reader| reader.read_str(html, url))
    }

    /// The first half of [`extract_bytes`](Self::extract_bytes).
    ///
    /// # Errors
    ///
    /// If the page exceeds a [limit](crate::Limits), or is not HTML.
    pub fn parse_bytes(
        &self,
        bytes: &[u8],
        url: Option<&str>,
        charset: Option<&str>,
    ) -> Result<Document, Error> {
        self.read_page(url, |reader| reader.read_bytes(bytes, url, charset))
    }

    /// The first half of [`extract_response`](Self::extract_response).
    ///
    /// # Errors
    ///
    /// If the page exceeds a [limit](crate::Limits), or is not HTML or plain text.
    #[cfg(feature = "http")]
    pub fn parse_response(
        &self,
        response: &http::Response<impl AsRef<[u8]>>,
        url: Option<&str>,
    ) -> Result<Document, Error> {
        self.read_page(url, |reader| reader.read_response(response, url))
    }

    /// Calls `read` with the reader for the page's site.
    fn read_page(
        &self,
        url: Option<&str>,
        read: impl Fn(&Reader) -> Result<Document, Error>,
    ) -> Result<Document, Error> {
        let document = read(&self.resolve_settings(url).reader)?;
        // The URL of an MHTML file is known only after reading it.
        match self.settings.find_site(document.url().filter(|_| url.is_none())) {
            Some(site) => read(&site.reader),
            None => Ok(document),
        }
    }

    fn resolve_settings(&self, url: Option<&str>) -> &Arc<Settings> {
        self.settings.find_site(url).unwrap_or(&self.settings)
    }

    /// The second half of extraction: routes a document and selects its content. `chrome` is what
    /// its site is known to repeat. The document may have been parsed by another extractor, or
    /// stored: the selectors that were not applied then are matched against its blocks.
    ///
    /// # Errors
    ///
    /// [`Error::Selector`] if such a selector needs markup that the document does not retain,
    /// [`Error::NoContent`] if [`only_content`](crate::ExtractOptions::only_content) excludes the page,
    /// and [`Error::OtherLanguage`] if [`language`](crate::ExtractOptions::language) does.
    pub fn try_select(
        &self,
        document: Document,
        chrome: Option<&SiteChrome>,
    ) -> Result<Extraction, Error> {
        let (page, errors) = self.select_with_errors(document, chrome);
        errors.into_iter().next().map_or(Ok(page), Err)
    }

    /// As [`try_select`](Self::try_select), with its errors as [warnings](Extraction::warnings).
    pub fn select(&self, document: Document, chrome: Option<&SiteChrome>) -> Extraction {
        let (mut page, errors) = self.select_with_errors(document, chrome);
        page.document.warnings.extend(errors.iter().map(Error::to_string));
        page
    }

    fn select_with_errors(
        &self,
        mut document: Document,
        chrome: Option<&SiteChrome>,
    ) -> (Extraction, Vec<Error>) {
        let settings = Arc::clone(self.resolve_settings(document.url()));
        let routing = settings.route(&document);
        let (options, mut errors) = self.build_select_options(&settings, &document, routing);
        let mut selection = select_content(&document.blocks, &SelectOptions { chrome, ..options });
        let status = StatusReport::from_page(&document, &selection);
        if !status.has_content() {
            selection.confidence = settings.model().map(|_| 0.0);
        }
        for link in &mut document.outlinks {
            link.in_content =
                link.block.is_some_and(|block| selection.indices.binary_search(&block).is_ok());
        }
        let (page_type, language) = (settings.resolve_page_type(routing), OnceLock::new());
        let page = Extraction {
            document,
            selection,
            page_type,
            routing,
            settings,
            language,
            status,
            records: Default::default(),
        };
        errors.extend(page.check_content().err());
        errors.extend(page.check_language().err());
        (page, errors)
    }

    /// Routes a document, and returns the options with which [`select`](Self::select) calls
    /// [`select_content`] on its blocks.
    pub fn select_options<'a>(&'a self, document: &'a Document) -> SelectOptions<'a> {
        let settings = self.resolve_settings(document.url());
        self.build_select_options(settings, document, settings.route(document)).0
    }

    fn build_select_options<'a>(
        &'a self,
        settings: &'a Settings,
        document: &'a Document,
        routing: Option<Routing>,
    ) -> (SelectOptions<'a>, Vec<Error>) {
        let (selectors, errors) = settings.reader.selectors.find_pending(document);
        let options = settings.build_select_options(document, routing);
        (SelectOptions { selectors, rules: &self.rules, ..options }, errors)
    }
}
