//! Writes metadata as YAML front matter.

use std::fmt::Write;

use crate::Metadata;

/// Formats the known values as a mapping between two `---` lines.
pub(crate) fn format_front_matter(url: Option<&str>, metadata: &Metadata) -> String {
    let scalars = [
        ("title", metadata.title.as_deref()),
        ("author", metadata.author.as_deref()),
        ("date", metadata.date.as_deref()),
        ("modified", metadata.modified.as_deref()),
        ("description", metadata.description.as_deref()),
        ("site_name", metadata.site_name.as_deref()),
        ("language", metadata.language.as_deref()),
        ("url", url),
        ("canonical_url", metadata.canonical_url.as_deref()),
        ("image", metadata.image.as_deref()),
        ("next_page", metadata.next_page.as_deref()),
    ];
    let mut mapping = String::new();
    for (key, value) in scalars {
        mapping.extend(value.map(|value| format!("{key}: {}\n", quote_scalar(value))));
    }
    for (key, values) in [("tags", &metadata.tags), ("robots", &metadata.robots)] {
        if !values.is_empty() {
            let values: Vec<String> = values.iter().map(|value| quote_scalar(value)).collect();
            let _ = writeln!(mapping, "{key}: [{}]", values.join(", "));
        }
    }
    format!("---\n{}---", if mapping.is_empty() { "{}\n" } else { &mapping })
}

/// Formats `text` as a double-quoted scalar on one line, which YAML 1.1 and 1.2 read as a string.
fn quote_scalar(text: &str) -> String {
    let mut output = String::from('"');
    for (offset, c) in text.char_indices() {
        let is_escaped = match c {
            // Line breaks in YAML 1.1, the byte order mark, and characters outside YAML's set.
            '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => true,
            // A Markdown parser without support for front matter would read an HTML tag or a link.
            '<' => true,
            '(' => text[..offset].ends_with(']'),
            // Some readers end the front matter at the next `---`, even within a line.
            '-' => text[..offset].ends_with("--"),
            _ => c.is_control(),
        };
        match c {
            '"' | '\\' => output.extend(['\\', c]),
            _ if is_escaped => _ = write!(output, "\\u{:04X}", u32::from(c)),
            _ => output.push(c),
        }
    }
    output + "\""
}
