//! Recognizes the services that serve or cover a page, by their scripts, frames and ids.

use crate::document::status_signals::StatusSignals;
use crate::html::attr::Attr;
use crate::html::parser::Node;

/// Only on interstitials, unlike the sensor scripts that these services add to every page.
const CHALLENGE_MARKERS: &[&str] = &[
    "_cf_chl_opt",
    "/orchestrate/",
    "cf-browser-verification",
    "challenge-form",
    "captcha-delivery.com",
    "px-captcha",
    "_Incapsula_Resource?CWUDNSAI",
    "_Incapsula_Resource?SWUDNSAI",
    "gokuProps",
    "anubis_challenge",
    "ddos-guard/js-challenge",
    "sucuri_cloudproxy_js",
    "/cp_challenge/",
    "sec-if-cpt-container",
    "bm-verify",
];

/// Also on contact and registration forms, or on every page of a site.
const CAPTCHA_MARKERS: &[&str] =
    &["captcha", "challenges.cloudflare.com", "arkoselabs.com", "geetest", "_Incapsula_Resource"];

const CONSENT_MARKERS: &[&str] = &[
    "cookielaw.org",
    "onetrust",
    "cookiebot",
    "usercentrics",
    "didomi",
    "sp_message",
    "privacy-mgmt.com",
    "consentmanager",
    "trustarc",
    "contentpass",
    "qc-cmp",
];

const PARKING_MARKERS: &[&str] = &[
    "sedoparking",
    "parkingcrew",
    "bodis.com",
    "window.park ",
    "parking-lander",
    "parklogic",
    "domains/caf.js",
    "hugedomains.com",
];

const NETWORK_FILTER_MARKERS: &[&str] = &[
    "10.10.34.3",
    "warning.or.kr",
    "warning.rt.ru",
    "internetpositif",
    "internet-positif",
    "block.opendns.com",
    "/webadmin/deny",
    "airtel.in/dot",
    "airtel.in/court-orders",
    "blockpage",
];

/// Each text is read up to this length. The markers are at the start of a script.
const MAX_TEXT_BYTES: usize = 1024;
/// An interstitial has few scripts and ids.
const MAX_SAMPLE_BYTES: usize = 8192;

/// The start of a page's scripts, and its frame URLs and ids.
#[derive(Default)]
pub(super) struct MarkupSample(String);

impl MarkupSample {
    pub fn add_attribute(&mut self, node: Node<'_>, attr: Attr) {
        if let Some(value) = node.attr(attr) {
            self.add_text(&value);
        }
    }

    pub fn add_text(&mut self, text: &str) {
        if self.0.len() < MAX_SAMPLE_BYTES {
            let end = (0..=MAX_TEXT_BYTES.min(text.len())).rfind(|&it| text.is_char_boundary(it));
            self.0.push_str(&text[..end.unwrap_or(0)]);
            self.0.push('\n');
        }
    }

    pub fn find_markers(&self, signals: &mut StatusSignals) {
        let find = |markers: &[&str]| {
            let marker = markers.iter().find(|marker| self.0.contains(**marker));
            marker.map(|marker| marker.trim_end().to_owned())
        };
        signals.challenge = find(CHALLENGE_MARKERS);
        signals.captcha = find(CAPTCHA_MARKERS);
        signals.consent_platform = find(CONSENT_MARKERS);
        signals.parking_service = find(PARKING_MARKERS);
        signals.network_filter = find(NETWORK_FILTER_MARKERS);
    }
}
