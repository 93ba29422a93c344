//! Tags and robots directives.

use super::{extract_article, extract_metadata, wrap_json_ld};

#[test]
fn individual_tags_are_not_split_at_commas() {
    for html in [
        "<meta property='article:tag' content='Portland, Oregon'><meta property='article:tag' content='Ferries'>".to_owned(),
        wrap_json_ld(r#"{"@type":"Article","keywords":["Portland, Oregon","Ferries"]}"#),
        "<meta name='citation_keywords' content='Portland, Oregon; Ferries'>".to_owned(),
        "<p><a rel='tag' href='/p'>Portland, Oregon</a> <a rel='tag' href='/f'>Ferries</a></p>".to_owned(),
    ] {
        assert_eq!(extract_article("", &html, "").tags, ["Portland, Oregon", "Ferries"], "{html}");
    }
    assert_eq!(
        extract_metadata("<meta property='article:tag' content='Portland, Oregon'>").tags,
        ["Portland, Oregon"]
    );
}

#[test]
fn tag_lists_are_split() {
    for html in [
        "<meta property='article:tag' content='Bay, Ferries, Tides'>".to_owned(),
        "<meta name='keywords' content='Bay，Ferries、Tides'>".to_owned(),
        wrap_json_ld(r#"{"@type":"Article","keywords":"Bay, Ferries,Tides"}"#),
    ] {
        assert_eq!(extract_metadata(&html).tags, ["Bay", "Ferries", "Tides"], "{html}");
    }
}

#[test]
fn robots_none_is_expanded() {
    for (content, directives) in [
        ("NONE", &["noindex", "nofollow"][..]),
        ("noindex, none, noarchive", &["noindex", "nofollow", "noarchive"]),
        ("max-image-preview: none", &["max-image-preview:none"]),
    ] {
        assert_eq!(
            extract_metadata(&format!("<meta name='robots' content='{content}'>")).robots,
            directives,
            "{content}"
        );
    }
}
