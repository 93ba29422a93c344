//! Recognizes TeX source and its delimiters.

use crate::document::text::collapse_whitespace;

/// The opening delimiter, the closing delimiter, and whether they denote display math.
pub(super) const DELIMITERS: [(&str, &str, bool); 4] =
    [("\\(", "\\)", false), ("\\[", "\\]", true), ("$$", "$$", true), ("$", "$", false)];

/// Returns the TeX inside the delimiters of `source`, and whether they denote display math.
/// Returns `None` unless `source` is exactly one delimited formula.
pub(super) fn strip_delimiters(source: &str) -> Option<(&str, bool)> {
    DELIMITERS.into_iter().find_map(|(open, close, is_display)| {
        let rest = source.trim().strip_prefix(open)?;
        let end = find_closing_delimiter(rest, close)?;
        (end + close.len() == rest.len()).then(|| (&rest[..end], is_display))
    })
}

/// Whether `source` is text with delimited formulas in it.
pub(super) fn contains_delimiters(source: &str) -> bool {
    DELIMITERS.into_iter().any(|(open, ..)| find_closing_delimiter(source, open).is_some())
}

/// Returns the offset of the first `close` in `tex` that is neither escaped nor inside braces.
pub(super) fn find_closing_delimiter(tex: &str, close: &str) -> Option<usize> {
    let (bytes, mut offset, mut brace_depth) = (tex.as_bytes(), 0, 0usize);
    while offset < bytes.len() {
        match bytes[offset] {
            _ if brace_depth == 0 && bytes[offset..].starts_with(close.as_bytes()) => {
                return Some(offset);
            }
            b'\\' => offset += 1,
            b'{' => brace_depth += 1,
            b'}' => brace_depth = brace_depth.saturating_sub(1),
            _ => {}
        }
        offset += 1;
    }
    None
}

/// Whether `text` contains a control word or a braced script, which prose, AsciiMath and file
/// names do not.
pub(super) fn has_tex_syntax(text: &str) -> bool {
    let is_tex_pair = |pair: &[u8]| match pair {
        [b'\\', next] => next.is_ascii_alphabetic(),
        _ => matches!(pair, b"^{" | b"_{"),
    };
    text.as_bytes().windows(2).any(is_tex_pair)
}

/// Returns the formula in `source` as one line, without the wrappers that publishers add.
pub(super) fn normalize_source(source: &str) -> String {
    let mut tex = source.trim();
    for (prefix, suffix) in [("% <![CDATA[", "%]]>"), ("<![CDATA[", "]]>")] {
        tex = tex.strip_prefix(prefix).and_then(|it| it.strip_suffix(suffix)).unwrap_or(tex);
    }
    if let Some((_, body)) = tex.split_once("\\begin{document}") {
        tex = body.trim().trim_end_matches("\\end{document}");
    }
    tex = strip_delimiters(tex).map_or(tex, |(tex, _)| tex).trim();
    // MediaWiki wraps every formula in this group.
    if let Some(rest) = tex.strip_prefix("{\\displaystyle")
        && find_closing_delimiter(rest, "}").is_some_and(|end| end + 1 == rest.len())
    {
        tex = &rest[..rest.len() - 1];
    }
    let mut line = if tex.contains('\n') {
        // Once the lines are joined, a comment would extend to the end of the formula.
        collapse_whitespace(&tex.lines().map(strip_comment).collect::<Vec<_>>().join(" "))
    } else {
        collapse_whitespace(tex)
    };
    // Trimming a final control space leaves its backslash.
    if line.bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 1 {
        line.pop();
        line.truncate(line.trim_end().len());
    }
    line
}

fn strip_comment(line: &str) -> &str {
    let mut is_escaped = false;
    let is_comment_start = |byte: u8| {
        let is_start = byte == b'%' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_start
    };
    &line[..line.bytes().position(is_comment_start).unwrap_or(line.len())]
}

/// Appends `tex` to `output`, with a space if it would extend a control word.
pub(super) fn append_tex(output: &mut String, tex: &str) {
    let name_length = output.bytes().rev().take(32).take_while(u8::is_ascii_alphabetic).count();
    let ends_with_control_word =
        name_length > 0 && output[..output.len() - name_length].ends_with('\\');
    if ends_with_control_word && tex.starts_with(char::is_alphanumeric) {
        output.push(' ');
    }
    output.push_str(tex);
}
