//! The evidence for a page's content status that its blocks do not contain.

use serde::{Deserialize, Serialize};

use super::owned_block::is_default;

/// Except for the HTTP status and the paywall declaration, a page with much text has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StatusSignals {
    /// The status code of the HTTP response, unless it is 2xx.
    #[serde(skip_serializing_if = "is_default")]
    pub http_status: Option<u16>,
    #[serde(skip_serializing_if = "is_default")]
    pub redirect: Option<Redirect>,
    /// The text of the `title` element, with the site name.
    #[serde(skip_serializing_if = "is_default")]
    pub title: Option<String>,
    /// Whether `isAccessibleForFree` is false, or `article:content_tier` is `locked`.
    #[serde(skip_serializing_if = "is_default")]
    pub declares_paywall: bool,
    /// Whether a password field is outside the site's header, sidebars and dialogs.
    #[serde(skip_serializing_if = "is_default")]
    pub has_password_field: bool,
    /// Whether the page loads or contains JavaScript.
    #[serde(skip_serializing_if = "is_default")]
    pub has_script: bool,
    /// Whether an element that frameworks render into, such as `#root`, has no text.
    #[serde(skip_serializing_if = "is_default")]
    pub has_empty_root: bool,
    /// The markup that identifies the interstitial page of a bot protection service.
    #[serde(skip_serializing_if = "is_default")]
    pub challenge: Option<String>,
    /// The markup that identifies a captcha, if the page has no form that it could protect.
    #[serde(skip_serializing_if = "is_default")]
    pub captcha: Option<String>,
    /// The markup that identifies a consent management platform.
    #[serde(skip_serializing_if = "is_default")]
    pub consent_platform: Option<String>,
    /// The markup that identifies a domain parking service.
    #[serde(skip_serializing_if = "is_default")]
    pub parking_service: Option<String>,
    /// The markup that identifies the block page of a network filter.
    #[serde(skip_serializing_if = "is_default")]
    pub network_filter: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Redirect {
    /// Absolute if the page's URL is known.
    pub url: String,
    pub source: RedirectSource,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum RedirectSource {
    LocationHeader,
    MetaRefresh,
    Script,
}
