//! Inspects markup before parsing: its declared encoding, and whether it is an SVG file.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252, X_USER_DEFINED};

use super::lexer::{Lexer, Token};

/// The standard honors a `meta` within this many bytes of the start, even inside the body.
const PRESCAN_BYTES: usize = 1024;

/// Returns the encoding that a `meta` in the head declares, or else the XML declaration.
pub(crate) fn find_declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [b'<', 0, b'?', 0, b'x', 0, ..] => return Some(UTF_16LE),
        [0, b'<', 0, b'?', 0, b'x', ..] => return Some(UTF_16BE),
        _ => {}
    }
    let encoding = find_in_head(bytes).or_else(|| {
        let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
        parse_parameter(declaration, b"encoding")
    })?;
    // A label that is readable as ASCII is not in UTF-16: `output_encoding` maps that to UTF-8.
    Some(if encoding == X_USER_DEFINED { WINDOWS_1252 } else { encoding.output_encoding() })
}

fn find_in_head(bytes: &[u8]) -> Option<&'static Encoding> {
    let (mut lexer, mut in_body) = (Lexer::new(bytes), false);
    loop {
        let name = match lexer.next_token()? {
            Token::StartTag(name) if in_body && name.start > PRESCAN_BYTES => return None,
            Token::StartTag(name) => &bytes[name],
            _ => continue,
        };
        let has_name = |expected: &str| name.eq_ignore_ascii_case(expected.as_bytes());
        if has_name("meta")
            && let Some(encoding) = parse_meta(bytes, &mut lexer)
        {
            return Some(encoding);
        }
        in_body |= has_name("body");
        let self_closing = lexer.finish_tag()?;
        if !self_closing && ["script", "style", "textarea"].into_iter().any(has_name) {
            lexer.scan_raw_text(name);
        }
    }
}

fn parse_meta(bytes: &[u8], lexer: &mut Lexer) -> Option<&'static Encoding> {
    let attributes: Vec<_> = std::iter::from_fn(|| lexer.next_attribute()).collect();
    let value = |name: &[u8]| {
        let attr =
            attributes.iter().find(|attr| bytes[attr.name.clone()].eq_ignore_ascii_case(name));
        attr.map(|attr| &bytes[attr.value.clone()])
    };
    match value(b"charset") {
        Some(label) => Encoding::for_label_no_replacement(label),
        None if value(b"http-equiv")?.eq_ignore_ascii_case(b"content-type") => {
            parse_parameter(value(b"content")?, b"charset")
        }
        None => None,
    }
}

/// Returns the encoding for `name=label` in `text`. The label may be quoted.
fn parse_parameter(text: &[u8], name: &[u8]) -> Option<&'static Encoding> {
    let value = text.windows(name.len()).enumerate().find_map(|(offset, word)| {
        let rest = word.eq_ignore_ascii_case(name).then(|| &text[offset + name.len()..])?;
        rest.trim_ascii_start().strip_prefix(b"=")
    })?;
    let mut words = value.split(|byte| byte.is_ascii_whitespace() || b"\"';".contains(byte));
    Encoding::for_label_no_replacement(words.find(|word| !word.is_empty())?)
}

/// Whether `bytes` is one `svg` element with its namespace, as opposed to an HTML fragment that
/// starts with an icon.
pub(super) fn is_svg_document(bytes: &[u8]) -> bool {
    let Some(content) = bytes.trim_ascii().strip_suffix(b"</svg>") else { return false };
    let (mut lexer, mut svg_depth) = (Lexer::new(content), 0usize);
    while let Some(next_token) = lexer.next_token() {
        match next_token {
            Token::StartTag(name) if &content[name.clone()] == b"svg" => svg_depth += 1,
            Token::EndTag(name) if &content[name.clone()] == b"svg" => {
                svg_depth = svg_depth.saturating_sub(1)
            }
            Token::StartTag(_) if svg_depth == 0 => return false,
            Token::Text(text, _)
                if svg_depth == 0 && !content[text.clone()].trim_ascii().is_empty() =>
            {
                return false;
            }
            _ => {}
        }
    }
    svg_depth == 1 && memchr::memmem::find(content, b"http://www.w3.org/2000/svg").is_some()
}
