//! Web archives, valid and corrupt.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;

use flate2::write::{DeflateEncoder, ZlibEncoder};

use super::*;

const HTML_CONTENT_TYPE: &str = "Content-Type: text/html\r\n";

/// The length of the chunk that ends the result of `encode_chunked`.
const LAST_CHUNK_BYTES: usize = "0;x=y\r\n\r\n".len();

fn remove_suffix(mut bytes: Vec<u8>, length: usize) -> Vec<u8> {
    bytes.truncate(bytes.len() - length);
    bytes
}

fn build_response(status: &str, headers: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    [format!("HTTP/1.1 {status}\r\n{headers}\r\n").as_bytes(), body.as_ref()].concat()
}

fn build_record(number: usize, headers: &str, block: &[u8]) -> Vec<u8> {
    let head = format!(
        "WARC/1.0\r\nWARC-Record-ID: <urn:page:{number}>\r\n\
         WARC-Target-URI: https://example.org/{number}\r\n{headers}Content-Length: {}\r\n\r\n",
        block.len()
    );
    [head.as_bytes(), block, b"\r\n\r\n"].concat()
}

fn build_response_record(number: usize, response: &[u8]) -> Vec<u8> {
    let headers = "WARC-Type: response\r\nContent-Type: application/http; msgtype=response\r\n";
    build_record(number, headers, response)
}

pub fn build_valid_record(number: usize) -> Vec<u8> {
    build_response_record(number, &build_response("200 OK", HTML_CONTENT_TYPE, build_page(number)))
}

fn build_encoded_record(headers: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    build_response_record(
        1,
        &build_response("200 OK", &format!("{HTML_CONTENT_TYPE}{headers}\r\n"), body),
    )
}

fn encode_chunked(body: impl AsRef<[u8]>) -> Vec<u8> {
    let chunk =
        |chunk: &[u8]| [format!("{:X};x=y\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat();
    body.as_ref().chunks(100).chain([&[][..]]).flat_map(chunk).collect()
}

/// A brotli stream of one uncompressed block.
fn compress_brotli(body: &[u8]) -> Vec<u8> {
    let header = (body.len() as u32 - 1) << 4 | 1 << 20;
    [&header.to_le_bytes()[..3], body, &[3]].concat()
}

/// These tests start the command hundreds of times, and a debug build is slow to load the models.
pub fn run_extract(archive: Vec<u8>) -> CommandOutput {
    TestDirectory::new().run_with_stdin("extract - -f json --no-model --no-router", archive)
}

fn surround_with_valid_records(record: &[u8]) -> Vec<u8> {
    [&build_valid_record(0), record, &build_valid_record(2)].concat()
}

#[test]
fn output_is_independent_of_compression_and_input_kind() {
    let records = [build_valid_record(0), build_valid_record(1), build_valid_record(2)];
    let expected = run_extract(records.concat());
    assert_eq!(expected.page_numbers(), "0 1 2");
    assert_eq!(expected.rows()[1]["id"], "<urn:page:1>");
    for compressed in [
        records.iter().flat_map(compress_gzip).collect(),
        compress_gzip(records.concat()),
        compress_zstd(records.concat()),
    ] {
        let from_file = TestDirectory::new()
            .write("a.warc.gz", &compressed)
            .run("extract a.warc.gz -f json --no-model --no-router");
        assert_eq!(
            (&from_file.stdout, &run_extract(compressed).stdout),
            (&expected.stdout, &expected.stdout)
        );
    }
}

#[test]
fn bodies_are_decoded_despite_incorrect_headers() {
    let html = build_page(1).into_bytes();
    let mut zlib = ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    let mut raw = DeflateEncoder::new(Vec::new(), flate2::Compression::default());
    zlib.write_all(&html).and_then(|()| raw.write_all(&html)).unwrap();
    let (zlib, gzip) = (zlib.finish().unwrap(), "Content-Encoding: gzip");
    let gzip_and_chunked = "Content-Encoding: gzip\r\nTransfer-Encoding: chunked";
    let expected = run_extract(surround_with_valid_records(&build_valid_record(1))).stdout;
    for (headers, body) in [
        ("transfer-encoding: Chunked", encode_chunked(&html)),
        ("Content-Encoding: gzip", compress_gzip(&html)),
        ("Content-Encoding: deflate", zlib.clone()),
        ("Content-Encoding: deflate", raw.finish().unwrap()),
        ("Content-Encoding: br", compress_brotli(&html)),
        ("Content-Encoding: gzip, zstd", compress_zstd(compress_gzip(&html))),
        ("Content-Encoding: utf-8", html.clone()),
        ("X-Folded: a\r\n b\r\nno colon", html.clone()),
        (gzip_and_chunked, encode_chunked(compress_gzip(&html))),
        (gzip_and_chunked, compress_gzip(&html)),
        (gzip_and_chunked, encode_chunked(&html)),
        (gzip_and_chunked, html.clone()),
        (gzip, [compress_gzip(&html[..99]), compress_gzip(&html[99..]), b"\r\n".into()].concat()),
        (gzip, remove_suffix(compress_gzip(&html), 8)),
        (gzip, remove_suffix(compress_gzip(&html), 3)),
        ("Content-Encoding: deflate", remove_suffix(zlib, 4)),
        (gzip_and_chunked, remove_suffix(encode_chunked(compress_gzip(&html)), LAST_CHUNK_BYTES)),
    ] {
        assert_eq!(
            run_extract(surround_with_valid_records(&build_encoded_record(headers, body))).stdout,
            expected,
            "{headers}"
        );
    }
}

#[test]
fn header_charset_overrides_meta_charset() {
    let headers = "Content-Type: TEXT/HTML; Charset=\"KOI8-R\"\r\n";
    let run = run_extract(build_response_record(
        1,
        &build_response("200 OK", headers, b"<meta charset=latin1><p>\xCD\xC9\xD2"),
    ));
    assert_eq!(run.rows()[0]["text"], "мир");
}

#[test]
fn non_page_records_are_skipped_and_counted() {
    let interim = [
        build_response("100 Continue", "", ""),
        build_response("200 OK", HTML_CONTENT_TYPE, build_page(3)),
    ]
    .concat();
    let archive = [
        build_record(0, "WARC-Type: warcinfo\r\n", b"software: none"),
        build_record(0, "WARC-Type: request\r\n", b"GET / HTTP/1.1\r\n\r\n"),
        build_response_record(
            0,
            &build_response("200 OK", "Content-Type: image/png\r\n", b"\x89PNG"),
        ),
        build_response_record(0, &build_response("200 OK", HTML_CONTENT_TYPE, "%PDF-1.7\n")),
        build_response_record(0, &build_response("200 OK", "", "User-agent: *")),
        build_response_record(
            0,
            &build_response("404 Not Found", HTML_CONTENT_TYPE, build_page(0)),
        ),
        build_response_record(1, &build_response("200", "", build_page(1))),
        build_record(
            2,
            &format!("WARC-Type: resource\r\n{HTML_CONTENT_TYPE}"),
            build_page(2).as_bytes(),
        ),
        build_response_record(3, &interim),
    ];
    assert_eq!(
        run_extract(archive.concat())
            .assert_exit(0, "4 skipped (3 not HTML, 1 redirects or HTTP errors), 2 other records")
            .page_numbers(),
        "1 2 3"
    );
}

#[test]
fn corrupt_record_yields_an_error_row_and_the_batch_continues() {
    let text = String::from_utf8(build_valid_record(1)).unwrap();
    let length = build_response("200 OK", HTML_CONTENT_TYPE, build_page(1)).len();
    let with_length =
        |header: &str| text.replace(&format!("Length: {length}"), header).into_bytes();
    for corrupt in [
        build_encoded_record("Content-Encoding: gzip", &compress_gzip(build_page(1))[..60]),
        build_encoded_record("Content-Encoding: gzip", compress_gzip(vec![b'a'; 1 << 20])),
        build_encoded_record("Transfer-Encoding: chunked", &encode_chunked(build_page(1))[..150]),
        build_response_record(1, b"no response"),
        with_length("Length: many"),
        with_length("Length: 90"),
        with_length(&format!("Length: {}", length + 300)),
        with_length("Length: 99999999999"),
        build_valid_record(1)[..400].to_vec(),
    ] {
        let run = TestDirectory::new().run_with_stdin(
            "extract - -f json --max-bytes 9000",
            surround_with_valid_records(&corrupt),
        );
        assert_eq!(run.assert_exit(1, "record 2").page_numbers(), "0 ! 2", "{}", run.stderr);
        assert_eq!(run.rows()[1]["url"], "https://example.org/1");
    }
}

#[test]
fn partial_pages_are_marked_and_counted() {
    let html = build_page(1).into_bytes();
    let build = |record_headers: &str, status: &str, headers: &str, body: &[u8]| {
        let response = build_response(status, &format!("{HTML_CONTENT_TYPE}{headers}"), body);
        build_record(1, &format!("WARC-Type: response\r\n{record_headers}"), &response)
    };
    let (chunked, truncated) = ("Transfer-Encoding: chunked\r\n", "WARC-Truncated: length\r\n");
    let gzip = compress_gzip(&html);
    let gzip_headers = format!("Content-Encoding: gzip\r\nContent-Length: {}\r\n", gzip.len());
    let records = [
        build(truncated, "200 OK", "", &html[..200]),
        build(truncated, "200 OK", chunked, &encode_chunked(&html)[..250]),
        build("WARC-Segment-Number: 1\r\n", "200 OK", "", &html[..200]),
        build("", "206 Partial Content", "Content-Range: bytes 0-199/900\r\n", &html[..200]),
        build("", "200 OK", "Content-Length: 201\r\n", &html[..200]),
        build("", "200 OK", &gzip_headers, &gzip[..gzip.len() - 40]),
        build(
            "",
            "200 OK",
            chunked,
            &remove_suffix(encode_chunked(&html[..200]), LAST_CHUNK_BYTES),
        ),
    ];
    let run = run_extract(records.concat());
    assert_eq!(run.assert_exit(0, ", 7 truncated, 0 failed").page_numbers(), "1 1 1 1 1 1 1");
    assert!(run.rows().iter().all(|row| row["truncated"] == true));

    let closed_html = [&html[..], b"</html>\n"].concat();
    let full_range = format!("Content-Range: bytes 0-{}/{}\r\n", html.len() - 1, html.len());
    let records = [
        build("", "206 Partial Content", &full_range, &html),
        build("", "200 OK", &format!("Content-Length: {}\r\n", html.len()), &html),
        build("", "200 OK", &format!("{chunked}Content-Length: 9999\r\n"), &encode_chunked(&html)),
        build("", "200 OK", &gzip_headers, &gzip[..gzip.len() - 8]),
        build("", "200 OK", chunked, &remove_suffix(encode_chunked(closed_html), LAST_CHUNK_BYTES)),
    ];
    let run = run_extract(records.concat());
    assert_eq!(run.assert_exit(0, "second), 0 failed").page_numbers(), "1 1 1 1 1");
    assert!(run.rows().iter().all(|row| row.get("truncated").is_none()));
}

#[test]
fn body_stored_decoded_need_not_start_with_a_tag() {
    let codings = [
        "Content-Encoding: gzip",
        "Content-Encoding: br",
        "Content-Encoding: deflate",
        "Content-Encoding: zstd",
        "Transfer-Encoding: chunked",
    ];
    for prefix in ["Warning: cache miss\n", "\u{FEFF}", "3\n", "Added\r\n ;", "; "] {
        let html = format!("{prefix}{}</html>", build_page(1));
        let expected = &run_extract(build_encoded_record("X: y", &html)).rows()[0];
        let run = run_extract(
            codings.iter().flat_map(|coding| build_encoded_record(coding, &html)).collect(),
        );
        assert_eq!(run.assert_exit(0, "5 pages").rows(), vec![expected.clone(); 5], "{prefix}");
    }
}

#[test]
fn repeated_and_joined_content_types_keep_the_page_and_its_charset() {
    let values = [
        "text/html; charset=koi8-r\r\nContent-Type: text/html",
        "text/html; charset=koi8-r, text/html; charset=koi8-r",
        "text/plain; charset=utf-8, text/html; charset=koi8-r",
        "text/html; charset=koi8-r\r\nContent-Type: */*",
        "text/html; charset=koi8-r\r\nContent-Type:",
    ];
    let build = |value: &str, body: &[u8]| {
        build_response_record(
            1,
            &build_response("200 OK", &format!("Content-Type: {value}\r\n"), body),
        )
    };
    let mut archive =
        values.map(|value| build(value, b"<meta charset=latin1><p>\xCD\xC9\xD2")).concat();
    archive.extend(build("*/*", "<p>мир".as_bytes()));
    assert!(run_extract(archive).rows().iter().map(|row| &row["text"]).eq(["мир"; 6]));
}

#[test]
fn encoded_body_without_a_type_is_sniffed() {
    let build = |body: &str| {
        build_response_record(
            1,
            &build_response("200 OK", "Content-Encoding: gzip\r\n", compress_gzip(body)),
        )
    };
    let run = run_extract([build("User-agent: *"), build(&build_page(1))].concat());
    assert_eq!(run.assert_exit(0, "1 not HTML").page_numbers(), "1");
}

#[test]
fn formats_without_html_are_named() {
    let info = build_record(0, "WARC-Type: warcinfo\r\n", b"software: none");
    let revisit = build_record(1, "WARC-Type: revisit\r\n", b"");
    let conversion =
        build_record(1, "WARC-Type: conversion\r\nContent-Type: text/plain\r\n", b"Text");
    let metadata =
        build_record(1, "WARC-Type: metadata\r\nContent-Type: application/json\r\n", b"{}");
    let arc =
        format!("filedesc://a.arc 0.0.0.0 20000101000000 text/plain 4\n1 0\n\n{}", build_page(1));
    for (name, content, message) in [
        ("a.warc.wet.gz", [&info[..], &conversion].concat(), "a WET file"),
        ("a.warc.wat.gz", [&info[..], &metadata].concat(), "a WAT file"),
        ("a.warc.gz", [&info[..], &revisit].concat(), "only revisit records"),
        ("a.arc.gz", arc.into_bytes(), "an ARC file"),
    ] {
        let directory = TestDirectory::new();
        directory.write(&format!("d/{name}"), compress_gzip(&content));
        for run in [directory.run("extract d -f json"), run_extract(content)] {
            assert_eq!(run.assert_exit(1, message).page_numbers(), "!");
        }
    }
    let run = run_extract([revisit, conversion, build_valid_record(2)].concat());
    run.assert_exit(0, "1 revisits), 1 other records");
}

#[test]
fn corrupt_gzip_member_fails_only_its_record() {
    let member = compress_gzip(build_valid_record(1));
    for offset in (0..member.len())
        .step_by(7)
        .filter(|offset| !(4..10).contains(offset))
        .chain([member.len() - 6])
    {
        let mut flipped = member.clone();
        flipped[offset] ^= 0x55;
        for corrupt in [&flipped, &member[..offset.max(1)]] {
            let run = run_extract(
                [
                    &compress_gzip(build_valid_record(0)),
                    corrupt,
                    &compress_gzip(build_valid_record(2)),
                ]
                .concat(),
            );
            assert_eq!(
                (run.exit_code, run.page_numbers()),
                (1, "0 ! 2".into()),
                "byte {offset}: {}",
                run.stderr
            );
        }
    }
}

#[test]
fn parallel_inflation_changes_no_row_and_no_message() {
    // Uncompressed members make the file long enough for several jobs.
    let store_gzip = |bytes: Vec<u8>| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
        encoder.write_all(&bytes).unwrap();
        encoder.finish().unwrap()
    };
    let padding = store_gzip(build_record(0, "WARC-Type: metadata\r\n", &[b'a'; 20_000]));
    let mut members: Vec<_> =
        (0..24).map(|number| store_gzip(build_valid_record(number))).collect();
    let offset = members[7].len() - 40;
    members[7][offset] ^= 1;
    members[15].truncate(offset);
    let directory = TestDirectory::new();
    directory.write("pages.warc.gz", members.join(&padding[..]));
    let [serial, parallel] = [1, 4].map(|thread_count| {
        directory.run(&format!(
            "extract pages.warc.gz -q -f json --no-model --no-router -j {thread_count}"
        ))
    });
    let expected = "0 1 2 3 4 5 6 ! 8 9 10 11 12 13 14 ! 16 17 18 19 20 21 22 23";
    assert_eq!((parallel.exit_code, parallel.page_numbers()), (1, expected.into()));
    assert_eq!((parallel.rows(), parallel.stderr), (serial.rows(), serial.stderr));
}

#[test]
fn truncated_archive_keeps_preceding_pages() {
    for compress in [compress_gzip, |record| record] {
        let (prefix, last) = (
            [compress(build_valid_record(0)), compress(build_valid_record(1))].concat(),
            compress(build_valid_record(2)),
        );
        for offset in (1..last.len() - 12).step_by(11) {
            let run = run_extract([&prefix, &last[..offset]].concat());
            assert_eq!(run.assert_exit(1, "is truncated").page_numbers(), "0 1 !", "byte {offset}");
        }
    }
}

/// Serves a small site on loopback, and returns its base URL.
fn start_server() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let base_url = format!("http://{}", listener.local_addr().unwrap());
    let start = build_page(0) + "<a href=/moved>1</a> <a href=/legacy>2</a> <a href=/logo>logo</a>";
    let compressed =
        format!("{HTML_CONTENT_TYPE}Content-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n");
    let legacy = encoding_rs::KOI8_R.encode(&(build_page(2) + " Мир.")).0.into_owned();
    thread::spawn(move || {
        for stream in listener.incoming() {
            let mut stream = stream.unwrap();
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let response = match request[0].split(' ').nth(1).unwrap() {
                "/" => build_response("200 OK", HTML_CONTENT_TYPE, &start),
                "/moved" => build_response("301 Moved", "Location: /packed\r\n", ""),
                "/packed" => build_response(
                    "200 OK",
                    &compressed,
                    encode_chunked(compress_gzip(build_page(1))),
                ),
                "/legacy" => {
                    build_response("200 OK", "Content-Type: text/html; charset=koi8-r\r\n", &legacy)
                }
                "/logo" => build_response("200 OK", "Content-Type: image/png\r\n", b"\x89PNG"),
                _ => build_response("404 Not Found", HTML_CONTENT_TYPE, "<p>Nothing here"),
            };
            stream.write_all(&response).unwrap();
        }
    });
    base_url
}

#[test]
#[ignore = "needs wget"]
fn wget_archive_is_extracted() {
    let (directory, base_url) = (TestDirectory::new(), start_server());
    let options =
        "--no-config --no-proxy --no-hsts --no-http-keep-alive -q -r -l1 --warc-file=site";
    let mut wget = Command::new("wget");
    wget.args(options.split(' ')).arg(&base_url).current_dir(directory.path("")).status().unwrap();
    let run = directory.run("extract site.warc.gz -f json");
    assert_eq!(run.assert_exit(0, "1 not HTML").page_numbers(), "0 1 2");
    assert_eq!(run.rows()[1]["url"], format!("{base_url}/packed"));
    assert!(run.rows()[2]["text"].as_str().unwrap().ends_with("Мир."));
}
