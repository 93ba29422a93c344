//! MHTML files, in the layouts that browsers write.

use pagepith::{Error, Extractor};

const CHROMIUM_FILE: &str = include_str!("../../../fixtures/input/chromium.mhtml");

#[cfg(not(feature = "mhtml"))]
#[test]
fn mhtml_without_the_feature_is_rejected_with_the_feature_name() {
    let from_bytes = Extractor::new().extract_bytes(CHROMIUM_FILE.as_bytes(), None, None);
    for error in [from_bytes.unwrap_err(), pagepith::extract(CHROMIUM_FILE).unwrap_err()] {
        assert!(matches!(error, Error::NotHtml { .. }));
        assert!(error.to_string().contains("feature `mhtml`"), "{error}");
    }
}

#[test]
fn text_that_mentions_mime_headers_is_not_mhtml() {
    for page in [
        "<pre>\nMIME-Version: 1.0\nContent-Type: multipart/related\n</pre>",
        "Example: headers\n\nMIME-Version: 1.0\nContent-Type: multipart/related",
        "Send these headers\nMIME-Version: 1.0\nContent-Type: multipart/related",
    ] {
        let text = Extractor::new().main_content(false).extract(page, None).unwrap().text();
        assert!(text.contains("MIME-Version: 1.0"), "{text}");
    }
}

#[cfg(feature = "mhtml")]
mod with_feature {
    use super::super::{decode_text, parse_document};
    use super::*;

    const MARKDOWN: &str = "# Die Brücke\n\nÜber den Fluss führt eine alte Brücke, deren \
        [Zollhaus](https://example.org/stadt/zollhaus) noch heute am Ufer steht.";

    fn create_file(parameters: &str, parts: &[&[u8]]) -> Vec<u8> {
        let mut file =
            format!("Content-Type: multipart/related; boundary=b{parameters}\r\n").into_bytes();
        for part in parts {
            file.extend([b"\r\n--b\r\n", *part].concat());
        }
        [&file, &b"\r\n--b--\r\n"[..]].concat()
    }

    #[test]
    fn root_part_is_read_with_its_url_from_bytes_and_text() {
        let extractor = Extractor::new().main_content(false);
        let crlf = CHROMIUM_FILE.replace('\n', "\r\n");
        for file in
            [CHROMIUM_FILE, &crlf, &CHROMIUM_FILE.replace('\n', "\r"), &format!("\u{FEFF}{crlf}")]
        {
            let utf16 =
                Vec::from_iter(format!("\u{FEFF}{crlf}").encode_utf16().flat_map(u16::to_le_bytes));
            for result in [
                extractor.extract(file, None),
                extractor.extract_bytes(file.as_bytes(), None, None),
                extractor.extract_bytes(&utf16, None, None),
            ] {
                let page = result.unwrap();
                assert_eq!(page.markdown(), MARKDOWN);
                assert_eq!(page.document().url(), Some("https://example.org/stadt/bruecke"));
                assert_eq!(page.encoding(), Some("UTF-8"));
            }
        }
    }

    #[test]
    fn url_argument_takes_precedence() {
        let page = Extractor::new().extract(CHROMIUM_FILE, Some("https://example.com/")).unwrap();
        assert!(page.markdown().contains("(https://example.com/zollhaus)"));
    }

    #[test]
    fn transfer_encoding_and_charset_are_applied() {
        for (transfer_encoding, body) in [
            ("quoted-printable", &b"<p>=\r\n=D6"[..]),
            ("quoted-printable \t", b"<p>= \r\n\xD6"),
            ("BASE64", b"PHA+\r\n1g=="),
            ("binary", b"<meta charset=latin1><p>\xD6"),
        ] {
            let headers = format!(
                "Content-Type: text/html;\r\n\tcharset=\"koi8-r\"\r\nContent-Transfer-Encoding: {transfer_encoding}\r\n\r\n"
            );
            let part = [headers.as_bytes(), body].concat();
            for file in [create_file("", &[&part]), [b"MIME-Version: 1.0\r\n", &part[..]].concat()]
            {
                assert_eq!(decode_text(&file, Some("utf-8")), "ж", "{transfer_encoding}");
                assert_eq!(parse_document(&file, None).encoding(), Some("KOI8-R"));
            }
        }
        let unlabeled = b"Content-Type: text/html\r\n\r\n<meta charset=koi8-r><p>\xD6";
        assert_eq!(decode_text(&create_file("", &[unlabeled]), None), "ж");
    }

    #[test]
    fn start_parameter_selects_the_root_part() {
        let parts: [&[u8]; 3] = [
            b"Content-Type: text/css\r\n\r\np {}",
            b"Content-Type: text/html\r\n\r\nfirst",
            b"Content-Type: text/html\r\nContent-ID: <2@x>\r\n\r\nsecond",
        ];
        assert_eq!(decode_text(&create_file("", &parts), None), "first");
        assert_eq!(decode_text(&create_file("; start=\"<2@x>\"", &parts), None), "second");
    }

    #[test]
    fn only_a_page_url_is_taken_from_content_location() {
        for (location, expected) in [
            ("https://example.org/a/\r\n b", Some("https://example.org/a/b")),
            ("cid:frame@x", None),
            ("javascript:alert(1)", None),
            ("index.html", None),
        ] {
            let part = format!("Content-Type: text/html\r\nContent-Location: {location}\r\n\r\na");
            assert_eq!(parse_document(&create_file("", &[part.as_bytes()]), None).url(), expected);
        }
    }

    #[test]
    fn truncated_file_keeps_the_preceding_text() {
        let prefix = CHROMIUM_FILE.split_once(" noch heute").unwrap().0;
        assert!(decode_text(prefix.as_bytes(), None).ends_with("deren Zollhaus"));
    }

    #[test]
    fn invalid_file_is_rejected_with_the_cause() {
        let invalid_base64 =
            b"Content-Type: text/html\r\nContent-Transfer-Encoding: base64\r\n\r\n!";
        for (file, expected) in [
            (create_file("", &[b"Content-Type: image/png\r\n\r\na"]), "without an HTML part"),
            (create_file("", &[b"Content-Type: text/html\r\n\r\n%PDF-1.7"]), "a PDF"),
            (create_file("", &[invalid_base64]), "invalid MHTML file: Base64"),
            (create_file("", &vec![&b""[..]; 100_000]), "more than 100000 boundary lines"),
        ] {
            let error = Extractor::new().parse_bytes(&file, None, None).unwrap_err();
            assert!(matches!(error, Error::NotHtml { .. } | Error::Invalid { .. }));
            assert!(error.to_string().contains(expected), "{error}");
        }
    }
}
