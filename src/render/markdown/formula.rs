//! Writes TeX between dollar signs.
//!
//! The TeX is unchanged, except where it would end the formula, or where a parser without math
//! support would read an HTML tag, a code span or a link with a scheme.

/// The maximum length of the text after a `<` or `](` that is inspected. Longer text counts as active.
const MAX_LOOKAHEAD_BYTES: usize = 256;

pub(super) fn write_formula(output: &mut String, tex: &str, is_display: bool, in_link: bool) {
    let delimiter = if is_display { "$$" } else { "$" };
    output.push_str(delimiter);
    let has_dollar_pairs =
        (tex.matches('$').count() - tex.matches("\\$").count()).is_multiple_of(2);
    let (mut follows_backslash, mut is_in_nested_formula) = (false, false);
    for (offset, c) in tex.char_indices() {
        let after = &tex[offset + c.len_utf8()..];
        let is_escaped = follows_backslash;
        follows_backslash = c == '\\' && !is_escaped;
        match c {
            '\n' => output.push(' '),
            _ if is_escaped => output.push(c),
            // A formula nested in `\text`.
            '$' if has_dollar_pairs => {
                output.push_str(if is_in_nested_formula { "\\)" } else { "\\(" });
                is_in_nested_formula = !is_in_nested_formula;
            }
            '`' | '$' => output.extend(['\\', c]),
            '[' | ']' if in_link => {
                output.push_str(if c == '[' { "\\lbrack " } else { "\\rbrack " })
            }
            // TeX ignores the space.
            '<' if could_open_tag(after) => output.extend([c, ' ']),
            ']' if after.strip_prefix('(').is_some_and(could_have_scheme) => {
                output.extend([c, ' '])
            }
            _ => output.push(c),
        }
    }
    // A `$` after a space or backslash does not close the formula.
    if output.ends_with(' ') || follows_backslash {
        output.push_str("{}");
    }
    output.push_str(delimiter);
}

/// Whether a `<` before `after` could start an HTML tag or an autolink.
fn could_open_tag(after: &str) -> bool {
    let rest = after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "+-.".contains(c));
    let has_attributes = || rest.len() > MAX_LOOKAHEAD_BYTES || rest.contains(['>', '=']);
    after.starts_with(['/', '!', '?'])
        || (after.starts_with(|c: char| c.is_ascii_alphabetic())
            && (rest.starts_with(['>', '/', ':', '@'])
                || (rest.starts_with([' ', '\n']) && has_attributes())))
}

/// Whether the link destination at the start of `text` could name a scheme or a host.
fn could_have_scheme(text: &str) -> bool {
    let mut bytes = text.bytes().take(MAX_LOOKAHEAD_BYTES);
    text.trim_start().starts_with('/') || bytes.find(|byte| b"):&".contains(byte)) != Some(b')')
}
