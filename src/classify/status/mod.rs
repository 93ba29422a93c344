//! Whether a page has content of its own, or is an error page, a wall or a placeholder.
//!
//! `page_text` separates a page's own text from its template, and ends the search for a page with
//! much of it. The detectors then compare the evidence for each status with the amount of that text.

mod consent;
mod lead;
mod message;
mod page_text;
mod paywall;
mod shell;
mod wording;

use self::page_text::PageText;
use crate::util::string_enum;
use crate::{ContentSelection, Document, Error, Extraction};

string_enum! {
    /// Whether a page has content of its own, and why not.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum ContentStatus {
        /// It has content.
        #[default]
        Ok = "ok",
        /// The page does not exist, or was removed.
        NotFound = "not-found",
        /// The server failed, is overloaded or is under maintenance.
        ServerError = "server-error",
        /// The site or a network operator refuses access.
        AccessDenied = "access-denied",
        /// A captcha or a browser check.
        BotChallenge = "bot-challenge",
        /// A request for consent in place of the content.
        ConsentWall = "consent-wall",
        /// A login form in place of the content.
        LoginRequired = "login-required",
        /// The content needs a subscription. The text may be its real opening passage.
        Paywall = "paywall",
        /// A script has to render the content.
        JavascriptRequired = "javascript-required",
        /// The page forwards to [another URL](Extraction::redirect_url).
        Redirect = "redirect",
        /// The domain is parked or for sale, or shows a server's default page.
        ParkedDomain = "parked-domain",
        /// The page has no text outside its template.
        Empty = "empty",
    }
}

/// A status with its evidence.
#[derive(Clone, Debug, Default)]
pub(crate) struct StatusReport {
    pub status: ContentStatus,
    /// Descriptions for people, which may quote the page.
    pub evidence: Vec<String>,
    redirect_url: Option<String>,
    /// Whether a paywall follows a real opening passage.
    has_passage: bool,
}

impl StatusReport {
    fn new(status: ContentStatus, evidence: Vec<String>) -> Self {
        Self { status, evidence, ..Self::default() }
    }

    pub fn from_page(document: &Document, selection: &ContentSelection) -> Self {
        let page = PageText::from_selection(document, selection);
        let report = page.and_then(|page| {
            let detectors = [
                paywall::detect_paywall,
                message::detect_message,
                shell::detect_redirect,
                consent::detect_consent_wall,
                shell::detect_shell,
            ];
            detectors.iter().find_map(|detect| detect(&page))
        });
        let report = report.unwrap_or_default();
        match document.status_signals.http_status {
            Some(code) => report.apply_http_status(code, document),
            None => report,
        }
    }

    /// An HTTP status other than 2xx decides, unless the page gives a more precise reason.
    fn apply_http_status(mut self, code: u16, document: &Document) -> Self {
        use ContentStatus::*;
        let status = match code {
            ..200 | 304 => Empty,
            300..=399 => Redirect,
            404 | 410 => NotFound,
            401 | 407 | 511 => LoginRequired,
            402 => Paywall,
            403 | 406 | 418 | 423 | 429 | 451 | 600.. => AccessDenied,
            _ => ServerError,
        };
        let is_more_precise = match self.status {
            BotChallenge | ParkedDomain => status != Redirect,
            LoginRequired | Paywall | ConsentWall => matches!(status, AccessDenied | LoginRequired),
            AccessDenied => matches!(status, ServerError | LoginRequired),
            _ => false,
        };
        if self.status != status && !is_more_precise {
            self = Self::new(status, Vec::new());
        }
        if let (Redirect, Some(redirect)) = (status, &document.status_signals.redirect) {
            self.redirect_url = Some(redirect.url.clone());
        }
        self.evidence.insert(0, format!("HTTP status {code}"));
        self
    }

    pub fn has_content(&self) -> bool {
        self.status == ContentStatus::Ok || self.has_passage
    }
}

/// Content status.
impl Extraction {
    /// Whether the page has content of its own, and why not. [`explain`](Self::explain) gives the
    /// evidence.
    ///
    /// ```
    /// use pagepith::ContentStatus;
    ///
    /// let page = pagepith::extract("<h1>Page not found</h1><p>Try the search.</p>")?;
    /// assert_eq!(page.content_status(), ContentStatus::NotFound);
    /// assert_eq!((page.has_content(), page.confidence()), (false, Some(0.0)));
    /// # Ok::<(), pagepith::Error>(())
    /// ```
    pub fn content_status(&self) -> ContentStatus {
        self.status.status
    }

    /// Whether the status is [`ContentStatus::Ok`], or a paywall follows a real opening passage.
    /// Otherwise the [`confidence`](Self::confidence) is 0, and
    /// [`only_content`](crate::ExtractOptions::only_content) rejects the page.
    pub fn has_content(&self) -> bool {
        self.status.has_content()
    }

    /// The target of a [`ContentStatus::Redirect`], if the page or its response names one. It is
    /// absolute if the page's URL is known.
    pub fn redirect_url(&self) -> Option<&str> {
        self.status.redirect_url.as_deref()
    }

    pub(crate) fn check_content(&self) -> Result<(), Error> {
        match self.settings.only_content && !self.has_content() {
            true => Err(Error::NoContent { status: self.content_status() }),
            false => Ok(()),
        }
    }
}
