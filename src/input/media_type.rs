//! Decides whether a response is HTML, from its `Content-Type` or its first bytes.

use data_url::mime::Mime;

/// The number of bytes that [`sniff_html`] examines.
#[cfg(feature = "archive")]
pub(crate) const SNIFF_BYTES: usize = 1024;

/// The tags that identify HTML in the MIME Sniffing standard, when they start a resource.
#[cfg(feature = "archive")]
const LEADING_TAGS: [&str; 13] = [
    "script", "iframe", "h1", "div", "font", "table", "a", "style", "title", "b", "body", "br", "p",
];

/// The Fetch standard's "extract a MIME type", for the comma-joined values of a header.
///
/// The last valid type applies, and inherits the charset of a preceding value of the same type.
/// Returns `None` for the types that the MIME Sniffing standard treats as unknown.
pub(crate) fn extract_media_type(header: &str) -> Option<Mime> {
    let mut result: Option<Mime> = None;
    let mut charset = None;
    let values = split_values(header, ',').filter_map(|value| value.parse::<Mime>().ok());
    for mut value in values.filter(|value| !value.matches("*", "*")) {
        let declared_charset = value.get_parameter("charset").map(str::to_owned);
        if !result.is_some_and(|previous| previous.matches(&value.type_, &value.subtype)) {
            charset = declared_charset;
        } else if declared_charset.is_none() {
            value.parameters.extend(charset.clone().map(|label| ("charset".to_owned(), label)));
        }
        result = Some(value);
    }
    result.filter(|value| {
        !value.matches("unknown", "unknown") && !value.matches("application", "unknown")
    })
}

/// Splits at each `separator` outside quoted strings.
pub(super) fn split_values(header: &str, separator: char) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    header.split(move |character| {
        match character {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = is_quoted,
            '"' => is_quoted = !is_quoted,
            _ => return character == separator && !is_quoted,
        }
        false
    })
}

pub(crate) fn is_html(media_type: &Mime) -> bool {
    media_type.matches("text", "html") || media_type.matches("application", "xhtml+xml")
}

/// Whether a body without a media type is HTML, as opposed to text, XML or binary data.
#[cfg(feature = "archive")]
pub(crate) fn sniff_html(bytes: &[u8]) -> bool {
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(SNIFF_BYTES)]);
    let text = text.to_ascii_lowercase();
    let Some(markup) = text.trim_start().strip_prefix('<') else { return false };
    let tag = markup.split([' ', '>']).next().unwrap_or_default();
    LEADING_TAGS.contains(&tag)
        || ["<!doctype html", "<html", "<head>", "<body"].iter().any(|marker| text.contains(marker))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn media_type_is_extracted_by_the_fetch_standard() {
        for (header, expected) in [
            ("text/plain;charset=gbk, text/html", Some("text/html")),
            ("text/html;charset=gbk;a=b, text/html;x=y", Some("text/html;x=y;charset=gbk")),
            ("text/html;charset=gbk, x/x, text/html;x=y", Some("text/html;x=y")),
            ("text/html;charset=gbk, text/html;charset=big5", Some("text/html;charset=big5")),
            ("text/html, cannot-parse", Some("text/html")),
            ("text/html, */*", Some("text/html")),
            ("text/html, ", Some("text/html")),
            (
                r#"TEXT/HTML; x="a\",b/c"; Charset=gbk"#,
                Some(r#"text/html;x="a\",b/c";charset=gbk"#),
            ),
            ("*/*", None),
            ("unknown/unknown", None),
            ("", None),
        ] {
            let actual = extract_media_type(header).map(|media_type| media_type.to_string());
            assert_eq!(actual.as_deref(), expected, "{header}");
        }
    }
}
