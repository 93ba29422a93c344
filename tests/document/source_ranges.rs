//! The range of the input that each block came from.

use pagepith::{Block, Document, Extractor};

fn slice_blocks<'a>(document: &Document, source: &'a str) -> Vec<&'a str> {
    document.blocks().iter().map(|block| &source[block.source_range().unwrap()]).collect()
}

/// Checks `page`, in which `«` and `»` enclose the range of each block.
#[track_caller]
fn assert_ranges(page: &str) {
    let expected: Vec<_> =
        page.split('«').skip(1).map(|it| it.split('»').next().unwrap()).collect();
    // Only a page with a `body` tag takes the parser's fast path from its start.
    for prefix in ["", "\u{FEFF}", "<!doctype html><body>"] {
        let html = prefix.to_owned() + &page.replace(['«', '»'], "");
        assert_eq!(slice_blocks(&Document::parse(&html).unwrap(), &html), expected, "{html}");
        let from_bytes = Extractor::new().parse_bytes(html.as_bytes(), None, None).unwrap();
        assert_eq!(slice_blocks(&from_bytes, &html), expected, "{html}");
    }
}

#[test]
fn block_covers_its_element() {
    assert_ranges(
        "«<h1 class=a>Café</h1>»\r\n<div>«<p>Ebb &amp;\r\n<b>flow</b> </P >»«<hr>»</div>",
    );
    assert_ranges("<ul>«<li>One</li>»«<li><a href=/>Two</a><!-- note --></li>»</ul>");
    assert_ranges("«<pre>\r\nlet a;\r\n<i>b</i></pre>»«<figure><img src=/tide.jpg></figure>»");
    assert_ranges("«<table><tr><th>a<th>b<tr><td>1</td><td>2</td></tr></table>»«<p>End</p>»");
    assert_ranges("«<p>Text</p>»«<iframe src=https://www.youtube.com/embed/a></iframe>»");
    assert_ranges(
        "<p>«Let»«<math display=block><mi>x</mi></math>»«be <math><mi>y</mi></math>»</p>",
    );
}

#[test]
fn blocks_of_one_element_cover_their_own_content() {
    assert_ranges("<div> «One <b>two</b>» «<p>Three</p>» «<i>Four</i> five»\n</div>");
    assert_ranges("<p>«One<br>»<br>«Two»</p>");
    assert_ranges("<ul><li>«One»<ul>«<li>Two</li>»</ul></li></ul>");
    assert_ranges("<p style='white-space:pre-wrap'>«One &amp;\r\ntwo»\r\n\r\n«Three»</p>");
}

#[test]
fn misnested_markup_has_disjoint_ranges() {
    assert_ranges("«<p>One» «<p><b>Two»«<p>Three</b> four</p>»");
    assert_ranges("«<b>One»«<p>Two</b> three</p>»");
    assert_ranges("«<div><span>One</div>»«<div>Two</span></div>»");
    assert_ranges("«<p>One\0two</p>»");
}

#[test]
fn foster_parented_text_keeps_its_position() {
    let html = "<table><tr><td>Cell</td></tr>Stray\0 text</> </table>";
    assert_eq!(
        slice_blocks(&Document::parse(html).unwrap(), html),
        ["Stray\0 text</>", "<td>Cell</td>"]
    );
}

#[test]
fn generated_text_covers_its_container() {
    let html = "<div><q><p>Text</p></q></div>";
    assert_eq!(slice_blocks(&Document::parse(html).unwrap(), html), [html, "<p>Text</p>", html]);
}

#[test]
fn fallback_content_covers_its_markup_or_script() {
    assert_ranges("<noscript>\r\n«<h1>Tides</h1>»\r\n«<p>Ebb &amp; flow</p>»</noscript>");
    let body = "The tide turns twice a day in the harbour. ".repeat(12);
    assert_ranges(&format!(
        r#"«<script type="application/ld+json">{{"@type":"Article","articleBody":"{body}"}}</script>»"#
    ));
    assert_ranges(&format!(
        r#"<div></div>«<script type="application/json">{{"post":{{"content":"<p>{body}</p>"}}}}</script>»"#
    ));
}

#[test]
fn plain_text_paragraphs_cover_their_lines() {
    let text = "\u{FEFF}Ebb & flow\r\ntwice a day. \r\n\r\n\r\n  3 < 4\n";
    let expected = ["Ebb & flow\r\ntwice a day.", "3 < 4"];
    assert_eq!(slice_blocks(&Document::parse(text).unwrap(), text), expected);
}

#[test]
fn ranges_count_utf_8_bytes_or_decoded_text() {
    let parse = |bytes, charset| Extractor::new().parse_bytes(bytes, None, Some(charset)).unwrap();
    let get_ranges =
        |document: Document| Vec::from_iter(document.blocks().iter().flat_map(Block::source_range));
    let bytes = b"<p>\xE9\xF0\x9F</p><p>b\xE9";
    assert_eq!(get_ranges(parse(bytes, "utf-8")), [0..10, 10..15]);
    assert_eq!(slice_blocks(&parse(bytes, "latin1"), "<p>éðŸ</p><p>bé"), ["<p>éðŸ</p>", "<p>bé"]);
    assert_eq!(slice_blocks(&parse(b"\xFF\xFE<\0p\0>\0a\0", "utf-8"), "<p>a"), ["<p>a"]);
}

#[test]
fn blocks_without_source_text_have_no_range() {
    let html = pagepith::scraper::Html::parse_document("<noscript><p>Text</p></noscript>");
    assert_eq!(Document::from_parsed(&html, None).unwrap().blocks()[0].source_range(), None);
    assert_eq!(Block::paragraph("Text").source_range(), None);
    #[cfg(feature = "mhtml")]
    {
        let file = "MIME-Version: 1.0\nContent-Type: text/html\n\n<p>Text</p>";
        assert_eq!(Document::parse(file).unwrap().blocks()[0].source_range(), None);
    }
}

#[test]
fn range_is_stored_and_validated() {
    let document = Document::parse("<h1>Tides</h1><p>Text</p>").unwrap();
    let json = serde_json::to_string(&document).unwrap();
    let stored: Document = serde_json::from_str(&json).unwrap();
    let block: Block =
        serde_json::from_value(serde_json::to_value(&stored.blocks()[1]).unwrap()).unwrap();
    assert_eq!(block.source_range(), Some(14..25));
    let error = serde_json::from_str::<Document>(&json.replace("[14,25]", "[25,14]")).unwrap_err();
    assert!(error.to_string().contains("`source_range` must start before its end, got [25, 14]"));
}
