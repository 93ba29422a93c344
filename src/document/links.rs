//! URL resolution and the outgoing links of a page.

use serde::{Deserialize, Serialize};
use url::{ParseError, Position, Url};

use super::text::starts_with_ignore_case;
use super::{Extent, Store};

/// The allowlist of URL schemes. Any other scheme may execute code.
const SAFE_SCHEMES: [&str; 6] = ["https", "http", "mailto", "tel", "ftp", "file"];

/// Servers reject longer URLs, and a link that wraps many blocks is rendered once per block.
pub(crate) const MAX_URL_BYTES: usize = 8192;

/// An outgoing link from any part of a page.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outlink {
    /// The link target; absolute if the page URL is known.
    pub url: String,
    /// The link text, or the `alt` text of its image.
    pub text: String,
    /// The tokens of the `rel` attribute, in lowercase.
    pub rel: Vec<String>,
    /// The index of the block that contains the link; `None` if the link is hidden.
    pub block: Option<usize>,
    /// Whether that block was kept. `false` until selection has run.
    pub in_content: bool,
}

/// Bounds the URL bytes that an output has in excess of the input. A link that encloses many blocks
/// is written once per block, and the base URL once per relative link.
pub(crate) struct UrlBudget {
    remaining_bytes: usize,
    base_cost: usize,
}

impl UrlBudget {
    const MIN_BYTES: usize = 256 << 10;
    /// A base URL up to this length is not charged.
    const MAX_FREE_BASE_BYTES: usize = 256;

    pub fn new(store: &Store) -> Self {
        let base_length = store.base.as_ref().map_or(0, |base| base.as_str().len());
        Self {
            remaining_bytes: Self::MIN_BYTES + 4 * (store.text.len() + store.strings.len()),
            base_cost: base_length.saturating_sub(Self::MAX_FREE_BASE_BYTES),
        }
    }

    /// Charges one link with this `href`, of which `repeated_bytes` were written before. Returns
    /// whether it may be written.
    pub fn try_charge(&mut self, href: &str, repeated_bytes: usize) -> bool {
        let is_base_charged = self.base_cost > 0 && strip_scheme(href).is_none();
        let cost = repeated_bytes + if is_base_charged { self.base_cost } else { 0 };
        self.remaining_bytes.checked_sub(cost).map(|rest| self.remaining_bytes = rest).is_some()
    }
}

impl Store {
    /// Clears the URLs of the spans that exceed the [`UrlBudget`]. Their text is unaffected.
    pub(super) fn limit_repeated_urls(&mut self) {
        let mut budget = UrlBudget::new(self);
        let mut written_end = 0;
        for span in self.spans.iter_mut().filter(|span| span.url.end > span.url.start) {
            let repeated_bytes =
                if span.url.end <= written_end { span.url.range().len() } else { 0 };
            written_end = written_end.max(span.url.end);
            if repeated_bytes + budget.base_cost > 0
                && !budget.try_charge(&self.strings[span.url.range()], repeated_bytes)
            {
                span.url = Extent::default();
            }
        }
    }
}

/// Resolves `href` against `base`. Without `base`, a relative URL is returned unchanged. Returns
/// `None` if `href` is empty, invalid, longer than [`MAX_URL_BYTES`] or has a scheme that is not in
/// [`SAFE_SCHEMES`].
pub(crate) fn resolve_url(base: Option<&Url>, href: &str) -> Option<String> {
    let href = href.trim();
    if href.is_empty() || href.len() > MAX_URL_BYTES {
        return None;
    }
    let base = base.filter(|base| base.as_str().len() <= MAX_URL_BYTES);
    if let Some(url) = resolve_simple_url(base, href) {
        return Some(url);
    }
    match Url::options().base_url(base).parse(href) {
        Ok(url) => SAFE_SCHEMES.contains(&url.scheme()).then(|| url.into()),
        // A consumer that strips control characters could turn `href` into an unsafe scheme.
        Err(ParseError::RelativeUrlWithoutBase) if !href.contains(char::is_control) => {
            Some(href.to_owned())
        }
        Err(_) => None,
    }
}

/// The fast path: resolves a URL that needs no percent-encoding, and no normalization except of
/// leading dot segments, without parsing.
fn resolve_simple_url(base: Option<&Url>, href: &str) -> Option<String> {
    let get_web_base = || base.filter(|base| matches!(base.scheme(), "http" | "https"));
    let (prefix, rest) = if let Some(authority) = strip_scheme(href) {
        let host_length = authority.bytes().position(|byte| matches!(byte, b'/' | b'?' | b'#'));
        let (host, rest) = authority.split_at(host_length.unwrap_or(authority.len()));
        let scheme = match &href[..href.len() - authority.len()] {
            scheme @ ("https://" | "http://") => scheme,
            "//" => &get_web_base()?[..Position::BeforeUsername],
            _ => return None,
        };
        let slash = if rest.starts_with('/') { "" } else { "/" };
        is_simple_host(host).then_some(([scheme, host, slash], rest))?
    } else {
        let (prefix, rest) = split_relative_url(get_web_base()?, href)?;
        ([prefix, "", ""], rest)
    };
    is_normalized_path(rest).then(|| [prefix[0], prefix[1], prefix[2], rest].concat())
}

/// Returns the prefix of `base` and the suffix of `href` that make up the resolved URL.
fn split_relative_url<'a>(base: &'a Url, mut href: &'a str) -> Option<(&'a str, &'a str)> {
    let end = match href.as_bytes().first()? {
        b'/' => Position::BeforePath,
        b'?' => Position::AfterPath,
        b'#' => Position::AfterQuery,
        _ => {
            // A colon may end a scheme, and a vertical bar a drive letter.
            if href.contains(':') || base.path().contains([':', '|']) {
                return None;
            }
            let (origin_length, mut directory) = (base[..Position::BeforePath].len(), base.path());
            directory = &directory[..directory.rfind('/')?];
            href = href.strip_prefix("./").unwrap_or(href);
            while let Some(rest) = href.strip_prefix("../") {
                (directory, href) = (&directory[..directory.rfind('/').unwrap_or(0)], rest);
            }
            let prefix = &base.as_str()[..=origin_length + directory.len()];
            return (!href.starts_with('/')).then_some((prefix, href));
        }
    };
    Some((&base[..end], href))
}

/// Whether the URL parser leaves `path`, with its query and fragment, unchanged. May return false
/// negatives.
fn is_normalized_path(path: &str) -> bool {
    let is_simple_byte = |byte: u8| {
        (b'!'..=b'~').contains(&byte)
            & !matches!(byte, b'"' | b'\'' | b'<' | b'>' | b'\\' | b'^' | b'`' | b'{' | b'|' | b'}')
    };
    // A dot segment may be percent-encoded.
    let is_dot = |segment: &[u8]| matches!(segment, [b'.', ..] | [b'%', b'2', b'e' | b'E', ..]);
    let bytes = path.as_bytes();
    bytes.iter().fold(true, |all_simple, byte| all_simple & is_simple_byte(*byte))
        && !bytes.split(|byte| *byte == b'/').any(is_dot)
}

/// Whether `host` is a lowercase ASCII domain, and not an IP address or Punycode.
fn is_simple_host(host: &str) -> bool {
    let is_simple_label = |label: &[u8]| {
        label.first().is_some_and(u8::is_ascii_alphanumeric)
            && !label.starts_with(b"xn--")
            && label.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
    };
    let labels = || host.as_bytes().rsplit(|byte| *byte == b'.');
    labels().all(is_simple_label) && labels().take(1).all(|last| last[0].is_ascii_lowercase())
}

/// Returns `url` without its user name and password.
pub(crate) fn strip_credentials(mut url: Url) -> Url {
    // These fail only for a URL that cannot have credentials.
    let _ = (url.set_password(None), url.set_username(""));
    url
}

/// Returns `href` without its `http://`, `https://` or `//` prefix; `None` if it has none.
pub(crate) fn strip_scheme(href: &str) -> Option<&str> {
    let mut prefixes = ["https://", "http://", "//"].into_iter();
    prefixes
        .find(|prefix| starts_with_ignore_case(href, prefix))
        .map(|prefix| &href[prefix.len()..])
}

/// Returns `href` without its scheme and authority.
pub(crate) fn strip_origin(href: &str) -> &str {
    strip_scheme(href).map_or(href, |rest| rest.trim_start_matches(|c| c != '/'))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn fast_path_matches_url_parser(
            base in prop::sample::select(vec!["https://a.example/b/c?d#e", "http://me:pw@a.example:81", "file:///C:/a", "https://a.example/b//c/d/", "http://a.example/c:/d"]),
            prefix in prop::sample::select(vec!["", "", "./", "../", "../../", "/", "/", "//", "https://", "https://a.b/", "http://a", "httpS://a.b/"]),
            rest in prop::collection::vec(prop::sample::select(URL_FRAGMENTS.split('|').collect::<Vec<_>>()), 0..7),
        ) {
            let (base, href) = (Url::parse(base).unwrap(), prefix.to_owned() + &rest.concat());
            if let Some(actual) = resolve_simple_url(Some(&base), &href) {
                prop_assert_eq!(Ok(actual), base.join(&href).map(String::from));
            }
        }
    }

    const URL_FRAGMENTS: &str = "a|b|a.b|B|1|0x1|xn--|-|.|..|/|/|/|?|#|&|=|+|,|_|%2e|%2E|%|%41|~|(|[|;|!|*|$|^|:|@|\\| |'|é";

    #[test]
    fn scheme_matching_ignores_case() {
        assert_eq!(["HTTP://a.example/b", "//a.example/b", "/b"].map(strip_origin), ["/b"; 3]);
    }

    #[test]
    fn common_urls_use_fast_path() {
        let base = Url::parse("https://a.example/b/c").unwrap();
        assert_eq!(
            resolve_simple_url(Some(&base), "/d/e.html?f=1").unwrap(),
            "https://a.example/d/e.html?f=1"
        );
        for href in ["d.html", "../../d%20e", "#f", "?g=h", "//1.b.example", "/d:(e)~"] {
            assert_eq!(
                resolve_simple_url(Some(&base), href).unwrap(),
                base.join(href).unwrap().as_str()
            );
        }
        assert_eq!(resolve_simple_url(None, "http://b.example/#c").unwrap(), "http://b.example/#c");
    }
}
