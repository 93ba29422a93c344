//! Decoding of input: encodings, XHTML, truncated pages and formats other than HTML.

mod end_tags;
mod mhtml;

use encoding_rs::{EUC_KR, Encoding, GBK, KOI8_R, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252};
use pagepith::{Document, Error, Extractor};

const GERMAN: &str =
    "Über den Fluss führt eine Brücke, für deren Bau die Bürger Größeres geplant hätten.";
const RUSSIAN: &str =
    "Через реку ведёт старый мост, который жители города строили почти десять лет.";
const JAPANESE: &str = "川には古い橋がかかっていて、町の人々は毎朝それを渡って仕事に行きます。";
const CHINESE: &str = "河上有一座古老的桥，镇上的居民每天早上都从桥上走过去工作。";
const KOREAN: &str =
    "강에는 오래된 다리가 있고 마을 사람들은 매일 아침 그 다리를 건너 일하러 갑니다.";

fn encode_page(head: &str, text: &str, encoding: &'static Encoding) -> Vec<u8> {
    let html = format!("<!DOCTYPE html><html><head>{head}</head><body><p>{text}</p></body></html>");
    encoding.encode(&html).0.into_owned()
}

fn parse_document(bytes: &[u8], charset: Option<&str>) -> Document {
    Extractor::new().parse_bytes(bytes, None, charset).unwrap()
}

fn decode_text(bytes: &[u8], charset: Option<&str>) -> String {
    Vec::from_iter(parse_document(bytes, charset).blocks().iter().map(|block| block.text()))
        .join("\n")
}

/// Whether `head` declares KOI8-R. The page's single letter is too short for detection.
fn declares_koi8(head: &str) -> bool {
    decode_text(&encode_page(head, "ж", KOI8_R), None).ends_with('ж')
}

#[test]
fn byte_order_mark_takes_precedence() {
    let html = format!("\u{FEFF}<meta charset=koi8-r><p>{GERMAN}");
    let little_endian = Vec::from_iter(html.encode_utf16().flat_map(u16::to_le_bytes));
    let big_endian = Vec::from_iter(html.encode_utf16().flat_map(u16::to_be_bytes));
    for bytes in [html.as_bytes(), &little_endian, &big_endian] {
        assert_eq!(decode_text(bytes, Some("windows-1251")), GERMAN);
    }
    assert_eq!(
        Document::parse(&html).unwrap().blocks(),
        parse_document(html.as_bytes(), None).blocks()
    );
}

#[test]
fn http_charset_takes_precedence_over_meta() {
    let bytes = encode_page("<meta charset=utf-8>", RUSSIAN, WINDOWS_1251);
    for label in ["windows-1251", "CP1251", " \"windows-1251\" "] {
        assert_eq!(decode_text(&bytes, Some(label)), RUSSIAN);
    }
    let utf16 = Vec::from_iter(format!("<p>{GERMAN}").encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(decode_text(&utf16, Some("utf-16le")), GERMAN);
}

#[test]
fn unknown_label_is_ignored() {
    assert_eq!(
        decode_text(&encode_page("<meta charset=koi8-r>", "ж", KOI8_R), Some("no-such")),
        "ж"
    );
    assert!(declares_koi8("<meta charset=no-such><meta charset=''><meta charset=koi8-r>"));
    assert_eq!(
        decode_text(&encode_page("<meta charset=iso-2022-kr>", GERMAN, UTF_8), None),
        GERMAN
    );
}

#[test]
fn meta_charset_is_found_in_any_syntax_and_head_position() {
    assert!(!declares_koi8(""));
    let long_script = format!("<script>{}</script><meta charset=koi8-r>", "a < b;".repeat(5000));
    for head in [
        "<META CHARSET = ' KOI8-R '/>",
        "<meta http-equiv=Content-Type content='text/html; charset=koi8-r'>",
        "<meta content='text/html;Charset = \"koi8-r\";x' http-equiv='content-type'>",
        "<title>Unclosed<meta charset=koi8-r>",
        "<noscript><img src=a></noscript><meta charset=koi8-r>",
        &long_script,
    ] {
        assert!(declares_koi8(head), "{head}");
    }
}

#[test]
fn charset_outside_a_meta_declaration_is_ignored() {
    for head in [
        "<!-- <meta charset=koi8-r> -->",
        "<script>write('<meta charset=koi8-r>')</script>",
        "<link title='<meta charset=koi8-r>'>",
        "<script charset=koi8-r></script>",
        "<meta name=description content='charset=koi8-r'>",
        &format!("<body><!--{}--><meta charset=koi8-r>", " ".repeat(1024)),
    ] {
        assert!(!declares_koi8(head), "{head}");
    }
}

#[test]
fn labels_follow_the_encoding_standard() {
    assert_eq!(decode_text(&encode_page("<meta charset=utf-16>", GERMAN, UTF_8), None), GERMAN);
    for label in ["iso-8859-1", "us-ascii", "x-user-defined"] {
        let bytes = encode_page(&format!("<meta charset={label}>"), "“5 €”", WINDOWS_1252);
        assert_eq!(decode_text(&bytes, None), "“5 €”");
    }
}

#[test]
fn legacy_label_is_ignored_if_the_bytes_are_non_ascii_utf8() {
    for (declaration, head) in [
        ("", "<meta charset=latin1>"),
        ("", "<meta http-equiv=Content-Type content='text/html; charset=gb2312'>"),
        ("<?xml version='1.0' encoding='Shift_JIS'?>", ""),
    ] {
        for sentence in ["é", GERMAN, RUSSIAN, JAPANESE, CHINESE] {
            let bytes = [declaration.as_bytes(), &encode_page(head, sentence, UTF_8)].concat();
            assert_eq!(decode_text(&bytes, None), sentence);
            assert_eq!(parse_document(&bytes, None).encoding(), Some("UTF-8"));
        }
    }
}

#[test]
fn other_labels_are_not_overridden() {
    assert_eq!(decode_text(&encode_page("", "é", UTF_8), Some("latin1")), "Ã©");
    let invalid_utf8 = encode_page("<meta charset=utf-8>", "aéb", WINDOWS_1252);
    assert_eq!(decode_text(&invalid_utf8, None), "a\u{FFFD}b");
    // ISO-2022-JP is ASCII, and so also valid UTF-8.
    let ascii = encode_page("<meta charset=iso-2022-jp>", JAPANESE, encoding_rs::ISO_2022_JP);
    assert_eq!(decode_text(&ascii, None), JAPANESE);
    assert_eq!(decode_text(b"<meta charset=latin1>caf\xE9", None), "café");
}

#[test]
fn result_names_the_encoding_used() {
    for (bytes, charset, expected) in [
        (encode_page("<meta charset=latin1>", "ASCII", UTF_8), None, "windows-1252"),
        (encode_page("", "ASCII", UTF_8), None, "UTF-8"),
        (encode_page("", RUSSIAN, WINDOWS_1251), Some("cp1251"), "windows-1251"),
        (encode_page("", JAPANESE, SHIFT_JIS), None, "Shift_JIS"),
        (b"\xFF\xFEa\0".to_vec(), Some("latin1"), "UTF-16LE"),
    ] {
        let page = Extractor::new().extract_bytes(&bytes, None, charset).unwrap();
        assert_eq!(page.encoding(), Some(expected));
        let json = serde_json::to_string(page.document()).unwrap();
        assert_eq!(serde_json::from_str::<Document>(&json).unwrap().encoding(), Some(expected));
    }
    assert_eq!(pagepith::extract("<meta charset=latin1>a").unwrap().encoding(), None);
}

#[test]
fn xml_declaration_sets_the_encoding() {
    let declaration = "<?xml version='1.0' encoding='KOI8-R'?>";
    assert_eq!(
        decode_text(&[declaration.as_bytes(), &encode_page("", "ж", KOI8_R)].concat(), None),
        "ж"
    );
    let utf16 = format!("<?xml version='1.0' encoding='UTF-16'?><p>{GERMAN}</p>");
    assert_eq!(
        decode_text(&Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_be_bytes)), None),
        GERMAN
    );
}

#[test]
fn undeclared_encoding_is_detected() {
    for (sentence, encoding) in [
        (GERMAN, UTF_8),
        (GERMAN, WINDOWS_1252),
        (RUSSIAN, WINDOWS_1251),
        (JAPANESE, SHIFT_JIS),
        (CHINESE, GBK),
        (KOREAN, EUC_KR),
    ] {
        assert_eq!(decode_text(&encode_page("", sentence, encoding), None), sentence);
    }
}

#[test]
fn truncated_input_keeps_the_preceding_text() {
    let expected = JAPANESE.replace('。', "\u{FFFD}");
    for (head, encoding) in [
        ("", UTF_8),
        ("<meta charset=utf-8>", UTF_8),
        ("<meta charset=sjis>", UTF_8),
        ("", SHIFT_JIS),
    ] {
        let bytes = encode_page(head, JAPANESE, encoding);
        assert_eq!(
            decode_text(&bytes[..bytes.len() - "</p></body></html>".len() - 1], None),
            expected
        );
    }
    for end in ["</p", "<a href=\"/next", "<img src=a alt", "<!-- a note", "<script>let a"] {
        assert_eq!(decode_text(format!("<p>{GERMAN}{end}").as_bytes(), None), GERMAN);
    }
}

const REFERENCE_PAGE: &str = "<html><head><title></title><script src=\"a.js\"></script></head><body>\n\
    <h1><a id=\"top\"></a>Bridges</h1>\n<p>One<br>two <a href=\"/x\">three</a></p>\n\
    <pre>\na\n  b</pre>\n</body></html>";

fn extract_markdown(html: &str) -> String {
    Extractor::new().main_content(false).extract(html, None).unwrap().markdown()
}

#[test]
fn tag_case_newlines_and_missing_body_do_not_affect_output() {
    let expected = extract_markdown(REFERENCE_PAGE);
    assert!(expected.contains("[three](/x)") && expected.contains("a\n  b"), "{expected}");
    let names =
        ["html", "head", "title", "script", "body", "h1", "<p", "</p", "PRe", "href", "<a", "br"];
    let uppercase = names
        .iter()
        .fold(REFERENCE_PAGE.to_owned(), |html, name| html.replace(name, &name.to_uppercase()));
    let fragment = REFERENCE_PAGE.split_once("<body>").unwrap().1.replace("</body></html>", "");
    for html in [
        uppercase,
        REFERENCE_PAGE.replace('\n', "\r\n"),
        REFERENCE_PAGE.replace('\n', "\r"),
        fragment,
    ] {
        assert_eq!(extract_markdown(&html), expected, "{html}");
    }
}

#[test]
fn xhtml_output_equals_html_output() {
    let self_closed = ["></title>", "></script>", "></a>"]
        .iter()
        .fold(REFERENCE_PAGE.to_owned(), |html, end| html.replace(end, "/>"));
    let self_closed = self_closed.replace("<br>", "<br/>");
    let xml = format!("<?xml version=\"1.0\"?>\n{self_closed}");
    for html in [
        xml.replace("<h1>", "<div hidden=\"\"/><h1>").replace("One", "<![CDATA[One]]>"),
        format!("<!DOCTYPE html PUBLIC \"-//W3C//DTD XHTML 1.1//EN\" \"\">{self_closed}"),
        self_closed.replace("<html>", "<html lang=\"en\" xmlns=\"http://www.w3.org/1999/xhtml\">"),
    ] {
        assert_eq!(extract_markdown(&html), extract_markdown(REFERENCE_PAGE), "{html}");
    }
}

#[test]
fn other_formats_are_rejected_with_their_name() {
    let noise = Vec::from_iter((1..4000u32).map(|n| (n.wrapping_mul(2_654_435_761) >> 13) as u8));
    let file = |start: &[u8]| [start, &noise].concat();
    let svg =
        b"<?xml version='1.0'?>\n<svg xmlns='http://www.w3.org/2000/svg'><text>a</text></svg>\n";
    for (bytes, name) in [
        (b"%PDF-1.7\n1 0 obj\n<< /Type /Catalog >>".to_vec(), "a PDF"),
        (file(b"\x89PNG\r\n\x1A\n"), "a PNG image"),
        (file(b"\xFF\xD8\xFF\xE0\0\x10JFIF"), "a JPEG image"),
        (file(b"GIF89a"), "a GIF image"),
        (file(b"RIFF\x10\0\0\0WEBPVP8 "), "a WebP image"),
        (file(b"PK\x03\x04"), "a ZIP archive or an office document"),
        (svg.to_vec(), "an SVG image"),
        (file(b""), "binary data"),
    ] {
        let from_bytes = Extractor::new().extract_bytes(&bytes, None, Some("utf-8"));
        for result in [from_bytes, pagepith::extract(&String::from_utf8_lossy(&bytes))] {
            let error = result.expect_err(name);
            assert!(matches!(error, Error::NotHtml { .. }));
            assert_eq!(error.to_string(), format!("the input is {name}, not HTML"));
        }
    }
}

#[test]
fn unusual_pages_are_not_rejected() {
    let icon = "<svg xmlns='http://www.w3.org/2000/svg'></svg>";
    let padding = "\0".repeat(500);
    for html in [
        "words".to_owned(),
        format!("{icon}words{icon}"),
        format!("<p>words{padding}"),
        format!("{padding}<p>words"),
    ] {
        assert_eq!(decode_text(html.as_bytes(), None), "words");
    }
    assert_eq!(decode_text(b"", None), "");
}

#[test]
fn encoding_is_detected_from_text_far_apart_in_a_long_page() {
    let words =
        "Příliš žluťoučký kůň úpěl ďábelské ódy, protože večeře ještě nebyla připravená".split(' ');
    let html = String::from_iter(words.map(|word| format!("<!--{:20000}--><p>{word}</p>", "")));
    let bytes = encoding_rs::WINDOWS_1250.encode(&html).0;
    let document = pagepith::Extractor::new().parse_bytes(&bytes, None, None).unwrap();
    assert_eq!(document.encoding(), Some("windows-1250"));
}
