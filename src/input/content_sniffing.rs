//! Detects file formats other than HTML.

use crate::Error;

/// File signatures. In a string that was decoded from such a file, bytes above 127 may be replaced.
const SIGNATURES: &[(&[u8], &str)] = &[
    (b"%PDF-", "a PDF"),
    (b"%!PS-", "a PostScript file"),
    (b"{\\rtf", "an RTF document"),
    (b"\x89PNG", "a PNG image"),
    ("\u{FFFD}PNG".as_bytes(), "a PNG image"),
    ("\u{89}PNG".as_bytes(), "a PNG image"),
    (b"\xFF\xD8\xFF", "a JPEG image"),
    ("\u{FF}\u{D8}\u{FF}".as_bytes(), "a JPEG image"),
    ("\u{FFFD}\u{FFFD}\u{FFFD}\u{FFFD}\0".as_bytes(), "a JPEG image"),
    (b"GIF87a", "a GIF image"),
    (b"GIF89a", "a GIF image"),
    (b"II*\0", "a TIFF image"),
    (b"MM\0*", "a TIFF image"),
    (b"\0\0\x01\0", "an icon"),
    (b"PK\x03\x04", "a ZIP archive or an office document"),
    (b"\xD0\xCF\x11\xE0", "an office document"),
    (b"\x1F\x8B", "gzip-compressed data"),
    (b"\x28\xB5\x2F\xFD", "Zstandard-compressed data"),
    (b"<\0!\0", "UTF-16 without a byte order mark"),
    (b"<\0h\0", "UTF-16 without a byte order mark"),
];

/// The length of the prefix that is checked for control characters.
const SAMPLE_BYTES: usize = 1024;

/// Returns [`Error::NotHtml`] if `bytes` has the signature of another format, or is binary.
pub(crate) fn reject_non_html(bytes: &[u8]) -> Result<(), Error> {
    detect_format(bytes.trim_ascii_start()).map_or(Ok(()), |found| Err(Error::NotHtml { found }))
}

fn detect_format(bytes: &[u8]) -> Option<&'static str> {
    if let Some((_, format)) = SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature))
    {
        Some(format)
    } else if bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WEBP") {
        Some("a WebP image")
    } else {
        is_binary(bytes).then_some("binary data")
    }
}

/// About 10% of compressed data is control characters. A page may contain a few, but starts with
/// markup.
fn is_binary(bytes: &[u8]) -> bool {
    let is_control = |byte: &&u8| matches!(byte, 0..=8 | 0x0B | 0x0E..=0x1A | 0x1C..=0x1F);
    let sample = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    let mut graphic_bytes = sample.iter().filter(|byte| byte.is_ascii_graphic());
    let begins_with_markup = graphic_bytes.next() == Some(&b'<')
        && graphic_bytes
            .next()
            .is_some_and(|byte| byte.is_ascii_alphabetic() || b"!?".contains(byte));
    !begins_with_markup && sample.iter().filter(is_control).count() > 12 + sample.len() / 50
}
