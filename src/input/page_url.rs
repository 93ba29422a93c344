//! Parses the URL that the caller gives for a page.

use url::Url;

/// The caller's URL, without credentials.
#[derive(Default)]
pub(crate) struct PageUrl {
    /// As given, unless credentials were removed.
    pub text: Option<String>,
    pub parsed: Option<Url>,
    /// Why links cannot be resolved against it. It never quotes the URL, which may hold a password.
    pub warning: Option<String>,
}

impl PageUrl {
    pub fn parse(url: Option<&str>) -> Self {
        let Some(text) = url else { return Self::default() };
        let (parsed, problem) = match Url::parse(text) {
            Ok(url) if has_base_scheme(&url) => (Some(url), None),
            Ok(url) => (Some(url), Some("its scheme is not http, https, ftp or file".to_owned())),
            Err(error) => (None, (!text.is_empty()).then(|| error.to_string())),
        };
        let warning = problem.map(|problem| {
            format!("`url` is invalid, so links are not resolved against it: {problem}")
        });
        match parsed {
            Some(url) if !url.username().is_empty() || url.password().is_some() => {
                let url = crate::document::strip_credentials(url);
                Self { text: Some(url.to_string()), parsed: Some(url), warning }
            }
            parsed => Self { text: Some(text.to_owned()), parsed, warning },
        }
    }
}

/// Whether relative links can be resolved against `url`.
pub(crate) fn has_base_scheme(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https" | "file" | "ftp")
}
