//! Reads the target of a `meta` refresh, or of a script that only forwards.

/// After a longer delay, the page is meant to be read first.
const MAX_DELAY_SECONDS: u32 = 30;
/// A longer script does more than forwarding.
const MAX_SCRIPT_BYTES: usize = 600;

/// Returns the URL in the `content` of a refresh, by HTML's "shared declarative refresh steps".
pub(super) fn parse_refresh(content: &str) -> Option<&str> {
    let content = content.trim_ascii();
    let (delay, rest) = content.split_at(content.find(|c: char| !c.is_ascii_digit() && c != '.')?);
    let seconds = delay.split('.').next().filter(|it| !it.is_empty()).unwrap_or("0");
    if delay.is_empty() || seconds.parse::<u32>().ok()? > MAX_DELAY_SECONDS {
        return None;
    }
    let rest = rest.strip_prefix([';', ',', ' ', '\t', '\n'])?.trim_ascii_start();
    let rest = rest.strip_prefix([';', ',']).unwrap_or(rest).trim_ascii_start();
    let url = match rest.split_once('=') {
        Some((name, url)) if name.trim_ascii_end().eq_ignore_ascii_case("url") => url.trim_ascii(),
        _ => rest,
    };
    Some(split_quoted(url).map_or(url, |(url, _)| url))
}

/// Returns the string literal that `source` unconditionally assigns to `location`, or passes to
/// `location.replace` or `location.assign`.
pub(super) fn parse_script_redirect(source: &str) -> Option<String> {
    let source = Some(source.trim_ascii()).filter(|source| source.len() <= MAX_SCRIPT_BYTES)?;
    source.match_indices("location").find_map(|(offset, name)| {
        let (before, after) = (&source[..offset], &source[offset + name.len()..]);
        let after = after.strip_prefix(".href").unwrap_or(after).trim_ascii_start();
        let value = ["=", ".replace(", ".assign("].iter().find_map(|it| after.strip_prefix(it))?;
        let (url, rest) = split_quoted(value.trim_ascii_start())?;
        // A fragment or a query may be appended, but any other expression is part of the target.
        let is_whole = rest.trim_ascii_start().strip_prefix('+').is_none_or(|operand| {
            [".hash", ".search"].iter().any(|property| operand.contains(property))
                && !operand.contains(".pathname")
        });
        let is_other_name = before.ends_with(|c: char| c.is_alphanumeric() || c == '_');
        let is_variable =
            [",", "var", "let", "const"].iter().any(|it| before.trim_end().ends_with(it));
        (is_whole && !is_other_name && !is_variable && runs_on_load(before))
            .then(|| url.replace("\\/", "/"))
    })
}

/// Whether the statement after the code `before` runs without a condition or a user's action.
fn runs_on_load(before: &str) -> bool {
    let has_word = |expected: &[&str]| {
        before.split(|c: char| !c.is_alphanumeric()).any(|word| expected.contains(&word))
    };
    let is_in_function = has_word(&["function"]) || before.contains("=>");
    !has_word(&["if", "case", "click", "onclick"])
        && !before.contains("&&")
        && (!is_in_function || has_word(&["setTimeout", "onload", "load", "DOMContentLoaded"]))
}

/// Splits a text that starts with a quote into the quoted part and what follows it.
fn split_quoted(text: &str) -> Option<(&str, &str)> {
    let quote = text.chars().next().filter(|c| matches!(c, '"' | '\''))?;
    Some(text[1..].split_once(quote).unwrap_or((&text[1..], "")))
}
