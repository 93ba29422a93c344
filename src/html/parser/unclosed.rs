//! Finds elements whose end tag is missing, which HTML rules would extend over the rest of the page.
//!
//! XML writers emit `<iframe/>` for an empty element, but authors also write `<a href="…"/>text</a>`.
//! Only the presence of an end tag distinguishes the two.

use std::borrow::Cow;

use foldhash::HashMap;
use html5ever::tokenizer::TagKind;

use super::lexer::{Lexer, Token};
use super::text::normalize_name;

/// Elements whose content the lexer reads as text.
const RAW_TEXT_NAMES: &[&str] =
    &["iframe", "noembed", "noframes", "noscript", "script", "style", "textarea", "title", "xmp"];

/// Other elements that never contain an element of the same name.
const NON_NESTING_NAMES: &[&str] =
    &["a", "button", "form", "h1", "h2", "h3", "h4", "h5", "h6", "select"];

/// Elements that are void, or whose end tag is optional because the next sibling implies it.
const IMPLICITLY_CLOSED_NAMES: &[&str] = &[
    "area", "base", "body", "col", "colgroup", "dd", "dt", "embed", "frame", "head", "html", "li",
    "option", "p", "param", "tbody", "td", "tfoot", "th", "thead", "tr", "track",
];

/// Decides which self-closing tags of one piece of markup are complete elements.
#[derive(Default)]
pub(super) struct SelfClosingTags<'m> {
    /// For each name, the number of end tags minus the number of start tags without a slash.
    /// Computed on first use.
    end_tag_surplus: Option<HashMap<Cow<'m, str>, isize>>,
}

impl<'m> SelfClosingTags<'m> {
    /// Whether `markup` has no end tag for the `<name/>` that `lexer` has just read.
    #[cold]
    pub fn lacks_end_tag(&mut self, markup: &'m str, lexer: Lexer, name: &str) -> bool {
        let name = &*normalize_name(name);
        if IMPLICITLY_CLOSED_NAMES.contains(&name) {
            false
        } else if RAW_TEXT_NAMES.contains(&name) || NON_NESTING_NAMES.contains(&name) {
            lexer.find_next_tag(name.as_bytes()) != Some(TagKind::EndTag)
        } else {
            let surplus =
                self.end_tag_surplus.get_or_insert_with(|| count_surplus_end_tags(markup));
            surplus.get(name).is_none_or(|&count| count <= 0)
        }
    }
}

fn count_surplus_end_tags(markup: &str) -> HashMap<Cow<'_, str>, isize> {
    let (mut lexer, mut surplus) = (Lexer::new(markup.as_bytes()), HashMap::default());
    while let Some(token) = lexer.next_token() {
        let (name, change) = match token {
            Token::StartTag(name) => (name, -1),
            Token::EndTag(name) => (name, 1),
            _ => continue,
        };
        let name = normalize_name(&markup[name]);
        if lexer.finish_tag() != Some(false) {
            continue;
        }
        if change < 0 && name == "script" {
            lexer.scan_script_text();
        } else if change < 0 && RAW_TEXT_NAMES.contains(&&*name) && !is_unclosed(lexer, &name) {
            lexer.scan_raw_text(name.as_bytes());
        }
        *surplus.entry(name).or_default() += change;
    }
    surplus
}

/// Whether the raw text element `name`, whose start tag `lexer` has just read, has no end tag of its
/// own and should end at the next tag. Never true for scripts and styles: a download may end inside
/// one, and their source must not become text.
pub(super) fn is_unclosed(lexer: Lexer, name: &str) -> bool {
    matches!(name, "title" | "iframe" | "textarea")
        && match lexer.find_next_tag(name.as_bytes()) {
            None => true,
            Some(TagKind::EndTag) => false,
            // A `textarea` may contain sample markup of any kind.
            Some(TagKind::StartTag) => name != "textarea" && !mentions_own_tag(lexer, name),
        }
}

/// Whether the content is text with one literal `<name>`, as in `<title>The <title> tag</title>`.
fn mentions_own_tag(mut lexer: Lexer, name: &str) -> bool {
    lexer.scan_text_before_markup();
    if !lexer.is_at_named_tag(b"<", name.as_bytes()) {
        return false;
    }
    lexer.skip_past_bracket();
    lexer.scan_text_before_markup();
    lexer.is_at_named_tag(b"</", name.as_bytes())
}
