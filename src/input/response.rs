//! Reads what the status and headers of an HTTP response say about its page.

use http::HeaderMap;

use super::media_type::{extract_media_type, is_html, split_values};

/// The directives that take a value. Any other name before a colon is that of a crawler.
const ROBOTS_PARAMETERS: [&str; 4] =
    ["max-snippet", "max-image-preview", "max-video-preview", "unavailable_after"];

/// The headers of a response that affect extraction.
#[derive(Default)]
pub(crate) struct ResponseHead {
    /// The status code, unless it is 2xx.
    pub error_status: Option<u16>,
    /// The target of a redirect, unresolved.
    pub location: Option<String>,
    pub charset: Option<String>,
    pub is_plain_text: bool,
    /// The format that the media type declares, if it cannot be that of a page.
    pub other_format: Option<&'static str>,
    pub language: Option<String>,
    /// The targets of `Link`, unresolved.
    pub canonical_url: Option<String>,
    pub next_page: Option<String>,
    /// The lists in `X-Robots-Tag` that apply to all crawlers.
    pub robots: Vec<String>,
}

impl ResponseHead {
    pub fn parse<B>(response: &http::Response<B>) -> Self {
        let (status, headers) = (response.status(), response.headers());
        let join_values = |name| list_values(headers, name).join(", ");
        let (links, language) = (join_values("link"), join_values("content-language"));
        let mut head = Self {
            error_status: (!status.is_success()).then_some(status.as_u16()),
            location: list_values(headers, "location").pop().filter(|_| status.is_redirection()),
            // A list names the audiences, and not the language of the text.
            language: Some(language).filter(|tag| !tag.is_empty() && !tag.contains(',')),
            canonical_url: find_link(&links, "canonical"),
            next_page: find_link(&links, "next"),
            robots: list_values(headers, "x-robots-tag"),
            ..Self::default()
        };
        head.robots.iter_mut().for_each(|list| list.truncate(find_crawler_name(list)));
        if let Some(media_type) = extract_media_type(&join_values("content-type")) {
            head.charset = media_type.get_parameter("charset").map(Into::into);
            head.is_plain_text = media_type.matches("text", "plain");
            if !is_html(&media_type) {
                head.other_format = describe_other_format(&media_type.type_, &media_type.subtype);
            }
        }
        head
    }
}

fn list_values(headers: &HeaderMap, name: &str) -> Vec<String> {
    let values = headers.get_all(name).iter();
    values.map(|value| String::from_utf8_lossy(value.as_bytes()).trim().to_owned()).collect()
}

fn describe_other_format(top_level_type: &str, subtype: &str) -> Option<&'static str> {
    Some(match (top_level_type, subtype) {
        // The body decides.
        ("text", "plain" | "xml")
        | ("application", "xml" | "octet-stream" | "x-mimearchive" | "vnd.wap.xhtml+xml")
        | ("multipart", "related")
        | ("message", "rfc822") => return None,
        _ if subtype.ends_with("json") => "JSON",
        _ if subtype.ends_with("script") && subtype != "postscript" => "JavaScript",
        (_, "rss+xml" | "atom+xml") => "a feed",
        (_, "pdf") => "a PDF",
        (_, "css") => "a style sheet",
        ("image", _) => "an image",
        ("audio" | "video", _) => "audio or video",
        _ => "of another media type",
    })
}

/// The target of the first link in a `Link` header (RFC 8288) that has this `relation`.
fn find_link(mut header: &str, relation: &str) -> Option<String> {
    loop {
        // A target may contain commas and semicolons, and so may a quoted parameter.
        let (target, rest) = header.split_once('<')?.1.split_once('>')?;
        let parameters = split_values(rest, ',').next().unwrap_or_default();
        header = &rest[parameters.len()..];
        let get_parameter = |expected: &str| {
            let mut pairs = split_values(parameters, ';').filter_map(|pair| pair.split_once('='));
            let pair = pairs.find(|(name, _)| name.trim().eq_ignore_ascii_case(expected));
            pair.map(|(_, value)| value.trim().trim_matches('"'))
        };
        let mut relations = get_parameter("rel").unwrap_or_default().split_ascii_whitespace();
        // With `anchor`, the link starts from another resource.
        if relations.any(|it| it.eq_ignore_ascii_case(relation))
            && get_parameter("anchor").is_none()
        {
            return Some(target.trim().to_owned());
        }
    }
}

/// The offset of the first crawler name in `list`, as in `noai, otherbot: noindex`, or else its
/// length. The directives after a name apply only to that crawler.
fn find_crawler_name(list: &str) -> usize {
    let is_crawler_name = |name: &str| {
        !name.starts_with(|character: char| character.is_ascii_digit())
            && !ROBOTS_PARAMETERS.iter().any(|parameter| name.eq_ignore_ascii_case(parameter))
    };
    let general = list.split_inclusive(',').take_while(|directive| {
        directive.split_once(':').is_none_or(|(name, _)| !is_crawler_name(name.trim()))
    });
    general.map(str::len).sum()
}
