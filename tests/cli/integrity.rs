//! Rows that were written before their compressed stream proved to be corrupt.

use super::warc::{build_valid_record, run_extract};
use super::*;

/// Changes `text` in a stream whose literals are stored, so that only the checksum fails.
fn flip_bit(mut compressed: Vec<u8>, text: &str) -> Vec<u8> {
    let offset = memchr::memmem::find(&compressed, text.as_bytes()).unwrap();
    compressed[offset + text.len() - 1] ^= 1;
    compressed
}

fn store_gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::none());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn store_zstd(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    // Negative levels do not entropy-code literals.
    let mut encoder = zstd::Encoder::new(Vec::new(), -1).unwrap();
    encoder.include_checksum(true).unwrap();
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

#[track_caller]
fn assert_last_message(run: &CommandOutput, expected: &str) {
    let last_line = run.assert_exit(1, "").stderr.lines().last().unwrap();
    assert!(last_line.contains(expected), "{}", run.stderr);
}

#[test]
fn checksum_failure_names_the_first_untrusted_line() {
    for store in [store_gzip, store_zstd] {
        let corrupt = flip_bit(store(build_rows(3..400)), "larch");
        let run = run_extract([store(build_rows(0..3)), corrupt].concat());
        assert!(run.rows()[3]["text"].as_str().unwrap().contains("larci"));
        assert_last_message(&run, "the rows of - cannot be trusted from line 4 on");
        assert!(run.rows().last().unwrap()["error"].as_str().unwrap().contains("from line 4 on"));
    }
}

#[test]
fn checksum_failure_names_the_first_untrusted_record() {
    let records: Vec<u8> = (0..3).flat_map(build_valid_record).collect();
    // The second change also makes the last record corrupt, so the reader is recovering.
    let last_record = build_valid_record(9);
    for suffix in [&last_record[..], &[&last_record[..150], &[b'\n'; 9000]].concat()] {
        let corrupt = flip_bit(store_gzip([&records, suffix].concat()), "larch");
        assert_last_message(&run_extract(corrupt), "cannot be trusted from record 1 on");
    }
}

#[test]
fn warning_is_printed_when_quiet_and_for_utf16() {
    let text = format!("\u{FEFF}{}", build_rows(0..3));
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let run =
        TestDirectory::new().run_with_stdin("extract - -q", flip_bit(store_gzip(utf16), "l\0a\0r"));
    assert_last_message(&run, "the rows of - cannot be trusted from line 1 on");
}

#[test]
fn missing_checksum_is_reported_for_the_rows_that_it_covers() {
    let compressed = store_gzip(build_rows(0..3));
    let run = run_extract(compressed[..compressed.len() - 100].to_vec());
    assert_eq!(run.page_numbers(), "0 1 !");
    assert_last_message(&run, "from line 1 on: the compressed data ends before its checksum");
}

#[test]
fn corrupt_member_does_not_affect_verified_records() {
    let [first, second, third] = [0, 1, 2].map(|number| store_gzip(build_valid_record(number)));
    let run = run_extract([first, flip_bit(second, "larch"), third].concat());
    assert_eq!(run.assert_exit(1, "corrupt gzip").page_numbers(), "0 ! 2");
    assert!(!run.stderr.contains("trusted"), "{}", run.stderr);
}
