//! Maps a URL to its site, so that cross-validation folds keep a site's pages together.

/// Second-level labels of country-code domains, as in `bbc.co.uk`.
const SECOND_LEVEL_LABELS: &[&str] =
    &["ac", "co", "com", "edu", "go", "gob", "gouv", "gov", "gv", "ne", "net", "or", "org"];

/// The registrable domain of `url`, parsed leniently: corpora hold file names in this field too.
///
/// The public suffix list would be wrong here. It separates the blogs of one host, which share their
/// templates and so must share a fold.
pub(super) fn parse_site(url: &str) -> Option<String> {
    let url = url.trim().to_lowercase();
    let find_host_offset = |url: &str| url.find("://").map(|offset| offset + "://".len());
    let mut rest =
        &url[find_host_offset(&url).or(url.rfind(':').map(|offset| offset + 1)).unwrap_or(0)..];
    if rest.starts_with("web.archive.org/") {
        rest = &rest[find_host_offset(rest).unwrap_or(0)..];
    }
    let host = rest.split(['/', '?', '#', ':']).next()?.trim_end_matches('.');
    let labels: Vec<_> = host.split('.').collect();
    let label_count = match labels[..] {
        [""] => return None,
        [.., last] if last == "html" || last.parse::<u8>().is_ok() => labels.len(),
        [.., _, second, country] if country.len() == 2 && SECOND_LEVEL_LABELS.contains(&second) => {
            3
        }
        _ => 2,
    };
    Some(labels[labels.len().saturating_sub(label_count)..].join("."))
}

#[cfg(test)]
mod tests {
    use super::parse_site;

    #[test]
    fn parses_registrable_domain() {
        for (url, site) in [
            ("https://Docs.Example.com:8080/a?b", "example.com"),
            ("https://news.example.co.uk/", "example.co.uk"),
            ("https://web.archive.org/web/2020/http://www.example.de/a", "example.de"),
            ("http://192.0.2.7/a", "192.0.2.7"),
            ("www.example.org/a", "example.org"),
            ("saved::example.org-story.html", "example.org-story.html"),
        ] {
            assert_eq!(parse_site(url).as_deref(), Some(site));
        }
        assert_eq!(parse_site(" "), None);
    }
}
