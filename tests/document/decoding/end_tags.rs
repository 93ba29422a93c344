//! Pages with missing end tags: from XML writers, and with an unclosed `title`.

use pagepith::Document;

use super::{REFERENCE_PAGE, decode_text, extract_markdown};

#[test]
fn self_closed_elements_do_not_consume_the_following_content() {
    let names = "a b button canvas code div em h2 i iframe label noframes noscript object pre s \
        script select span strong style sub sup table template textarea title ul video xmp x-icon";
    for name in names.split(' ') {
        let page = |empty_element: &str| {
            format!("<p>Before.</p>{empty_element}<p>One <{name}></{name}>two.</p><p>After.</p>")
        };
        for attributes in ["", " hidden=\"\"", " href=\"/x\" "] {
            let actual = extract_markdown(&page(&format!("<{name}{attributes}/>")));
            let expected = extract_markdown(&page(&format!("<{name}{attributes}></{name}>")));
            assert_eq!(actual, expected, "<{name}{attributes}/>");
            assert!(actual.ends_with("\n\nAfter."), "{actual}");
        }
    }
}

#[test]
fn xml_writer_output_without_a_declaration_equals_html_output() {
    let end_tags = ["></title>", "></script>", "></a>"];
    let page = end_tags.iter().fold(REFERENCE_PAGE.to_owned(), |page, tag| page.replace(tag, "/>"));
    assert_eq!(extract_markdown(&page), extract_markdown(REFERENCE_PAGE));
}

#[test]
fn slash_is_ignored_if_the_element_has_an_end_tag() {
    assert_eq!(
        extract_markdown("<a href='/x'/>link</a> and <b/>bold</b>"),
        "[link](/x) and **bold**"
    );
    assert_eq!(extract_markdown("<script/>let a = 1;</script><p>Text."), "Text.");
}

#[test]
fn unclosed_title_ends_at_the_next_tag() {
    for page in [
        "<title>Tides &amp; moons</head><body><p>Text.",
        "<title>Tides &amp; moons\r\n<meta name=a><p>Text.",
        "<title>Tides &amp; moons<title></head><body><p>Text.",
        "<title>Tides &amp; moons</titel><p>Text.",
        "<TITLE>Tides &amp; moons<p>Text.<svg><title></title></svg>",
    ] {
        let document = Document::parse(page).unwrap();
        assert_eq!(document.metadata().title.as_deref(), Some("Tides & moons"), "{page}");
        assert_eq!(decode_text(page.as_bytes(), None), "Text.", "{page}");
    }
}

#[test]
fn closed_title_may_contain_tags() {
    for title in ["The <title> element", "The <body> element"] {
        let page = format!("<title>{title}</title><p>Text.");
        assert_eq!(decode_text(page.as_bytes(), None), "Text.", "{page}");
    }
}

#[test]
fn unclosed_iframe_or_textarea_ends_at_the_next_tag() {
    for markup in
        ["<iframe>", "<iframe>No frames.", "<iframe><div><iframe></iframe></div>", "<textarea>"]
    {
        assert_eq!(extract_markdown(&format!("<p>One.</p>{markup}<p>Two.")), "One.\n\nTwo.");
    }
}
