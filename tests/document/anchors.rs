//! The fragment that scrolls to a heading.

use pagepith::{BlockKind, Document};

fn get_last_anchor(html: &str) -> Option<String> {
    let document = Document::parse(html).unwrap();
    let heading = document.blocks().iter().rfind(|block| block.kind() == BlockKind::Heading);
    heading.unwrap().anchor().map(str::to_owned)
}

#[test]
fn heading_has_nearest_anchor() {
    for html in [
        "<section id=outer><a name=before></a><h2 id=x><a name=inside></a>Title</h2>",
        "<a name=before></a><h2><a name=x></a>Title</h2>",
        "<h2><span id=x>Title</span></h2>",
        "<h2>Title<a id=x href=#x>¶</a></h2>",
        "<p>Text</p><a name=x></a>\n<h2>Title</h2>",
        "Text <a name=x></a><h2>Title</h2>",
        "<p><a id=x></a></p> <h2>Title</h2>",
        "<a name=x><h2>Title</h2></a>",
        "<section id=x><span id=alias></span><h2>Title</h2><p>Text</p></section>",
        "<div id=outer>Text<div id=x><div><div><h2>Title</h2></div></div></div></div>",
        "<a name=x></a><div><h2>Title</h2></div>",
        "<div><h2>Title</h2><a id=x href=#x></a></div>",
        "<div role=heading id=x>Title</div>",
    ] {
        assert_eq!(get_last_anchor(html).as_deref(), Some("x"), "{html}");
    }
}

#[test]
fn anchor_of_other_content_is_not_used() {
    for html in [
        "<body id=top><h2>Title</h2>",
        "<h2 id=''>Title</h2>",
        "<section id=x><h2>First</h2><p>Text</p><h3>Title</h3></section>",
        "<p id=x>Text</p><h2>Title</h2>",
        "<a name=x></a>Text<h2>Title</h2>",
        "<h2>Title</h2><a name=x></a><p>Text</p>",
        "<h2><svg id=x><path id=y /></svg>Title</h2>",
        "<h2><span name=x>Title</span></h2>",
    ] {
        assert_eq!(get_last_anchor(html), None, "{html}");
    }
}

#[test]
fn only_headings_have_anchors_and_they_are_stored() {
    let document =
        Document::parse("<h2 id='a&amp;b'>Title</h2><p id=x><a name=y></a>Text").unwrap();
    let stored: Document =
        serde_json::from_str(&serde_json::to_string(&document).unwrap()).unwrap();
    assert_eq!(Vec::from_iter(stored.blocks().iter().map(|it| it.anchor())), [Some("a&b"), None]);
}
