//! JSON output that is safe to print on a terminal.

use serde::Serialize;

/// Serializes `value` as one line. serde_json escapes only the C0 controls, but terminals also
/// interpret DEL and the C1 controls.
pub fn to_json_line(value: &impl Serialize) -> Vec<u8> {
    let json = serde_json::to_vec(value).expect("every map has string keys");
    let (mut line, mut copied) = (Vec::new(), 0);
    for offset in memchr::memchr2_iter(0x7F, 0xC2, &json) {
        let (code_point, length) = match json[offset..] {
            [0x7F, ..] => (0x7F, 1),
            [0xC2, code_point @ 0x80..=0x9F, ..] => (code_point, 2),
            _ => continue,
        };
        line.extend_from_slice(&json[copied..offset]);
        line.extend_from_slice(format!("\\u{code_point:04x}").as_bytes());
        copied = offset + length;
    }
    if copied == 0 {
        line = json;
    } else {
        line.extend_from_slice(&json[copied..]);
    }
    line.push(b'\n');
    line
}
