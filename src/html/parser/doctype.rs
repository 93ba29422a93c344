//! Reads a doctype as the standard's tokenizer does. html5ever's own would link its table of
//! character references, which is a twentieth of the WebAssembly module.

use html5ever::tendril::StrTendril;
use html5ever::tokenizer::{Doctype, Token};

/// `source` starts with `<!doctype`, and ends at the first `>` or with the input.
pub(super) fn parse_doctype(source: &str) -> Token {
    let body = &source["<!doctype".len()..];
    let mut doctype = Doctype::default();
    let is_valid = read_fields(body.strip_suffix('>').unwrap_or(body), &mut doctype).is_some();
    // At the end of the input, the mode no longer affects anything.
    Token::DoctypeToken(Doctype { force_quirks: !is_valid, ..doctype })
}

/// Returns `None` for an error that forces quirks mode.
fn read_fields(body: &str, doctype: &mut Doctype) -> Option<()> {
    let body = body.trim_ascii();
    let (name, rest) = body.split_once(|c: char| c.is_ascii_whitespace()).unwrap_or((body, ""));
    doctype.name = Some((!name.is_empty()).then(|| name.to_ascii_lowercase())?.into());
    if rest.is_empty() {
        return Some(());
    }
    let (keyword, mut rest) = rest.trim_ascii_start().split_at_checked("public".len())?;
    if keyword.eq_ignore_ascii_case("public") {
        doctype.public_id = Some(read_identifier(&mut rest)?);
        if rest.is_empty() {
            return Some(());
        }
    } else if !keyword.eq_ignore_ascii_case("system") {
        return None;
    }
    doctype.system_id = Some(read_identifier(&mut rest)?);
    Some(())
}

/// Reads a quoted string from the start of `rest`.
fn read_identifier(rest: &mut &str) -> Option<StrTendril> {
    let text = rest.trim_ascii_start();
    let quote = text.chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
    let identifier;
    (identifier, *rest) = text[1..].split_once(quote)?;
    Some(identifier.into())
}
