//! Superscripts and subscripts: delimits text that would merge with its base in plain text.

use super::element::{Element, find_first_text, iterate_leading_texts, iterate_next_siblings};
use super::text_buffer::Separator;
use super::{BlockBuilder, CloseAction};
use crate::document::text::is_cjk;
use crate::document::{Extent, SpanKind, Tag};
use crate::html::parser::Node;

/// Raised endings of ordinals and abbreviations, which are read as part of the word.
const WORD_SUFFIXES: [&str; 22] = [
    "st", "nd", "rd", "th", "e", "er", "re", "es", "ers", "ère", "ème", "eme", "è", "de", "ste",
    "me", "lle", "os", "as", "TM", "SM", "MD",
];

const CURRENCY_SYMBOLS: [char; 5] = ['$', '€', '£', '¥', '₹'];

impl<'t> BlockBuilder<'t> {
    pub(super) fn open_superscript(&mut self, element: &Element<'t>) -> Option<CloseAction> {
        let text = collect_script_text(element.node);
        let base = self.get_adjacent_text();
        let is_number = starts_with_number(element);
        let is_letter = text.chars().count() == 1 && text.starts_with(char::is_alphabetic);
        let is_linked = self.buffer.is_span_open(SpanKind::Link)
            || element.node.children().any(|child| child.tag() == Some(Tag::A));
        let is_same_page_note = is_linked && (is_letter || is_number);
        let base_letter_count =
            base.chars().rev().take(5).take_while(|c| c.is_alphabetic()).count();
        let follows_digit = base.ends_with(|c: char| c.is_ascii_digit());

        if is_number && is_numerator(element.node) {
            self.buffer.request_separator(Separator::WordBoundary);
        } else if !is_linked && is_cents(base, &text, element.node) {
            self.buffer
                .push_normalized(&mut self.output.store, if follows_digit { "." } else { "" });
            return Some(CloseAction::NoOp);
        } else if is_same_page_note || (is_number && ends_with_word_or_price(base)) {
            return Some(self.write_delimiters("[", ']'));
        } else if base.is_empty()
            || !text.starts_with(|c: char| c.is_alphanumeric() || "+-−–(".contains(c))
        {
        } else if follows_digit && matches!(&*text, "o" | "a") {
            self.append_suffix(if text == "o" { "º" } else { "ª" });
            return None;
        } else if WORD_SUFFIXES.contains(&&*text) || is_abbreviation(base, &text) {
        } else if base_letter_count > 0
            && is_plain(element.node)
            && let Some(raised) = raise_digits(&text)
        {
            self.append_suffix(&raised);
            return None;
        } else if follows_digit
            || (base.ends_with([')', ']']) && !text.starts_with('('))
            || (base_letter_count > 0 && is_number)
            || ((1..=2).contains(&base_letter_count) && !base.ends_with(is_cjk))
        {
            return Some(self.delimit_script("^", &text));
        } else if is_letter && (base_letter_count > 0 || ends_with_word_or_price(base)) {
            return Some(self.write_delimiters("[", ']'));
        } else {
            self.buffer.request_separator(Separator::WordBoundary);
        }
        Some(self.open_span(SpanKind::Superscript, Extent::default()))
    }

    pub(super) fn open_subscript(&mut self, element: &Element<'t>) -> CloseAction {
        let (base, text) = (self.get_adjacent_text(), collect_script_text(element.node));
        // The count in a chemical formula is unambiguous after an element symbol.
        let is_atom_count = (starts_with_number(element) || matches!(&*text, "x" | "2e"))
            && base.chars().rev().take(2).any(char::is_uppercase)
            && base.ends_with(char::is_alphabetic);
        if base.ends_with(char::is_alphanumeric)
            && text.starts_with(char::is_alphanumeric)
            && !is_atom_count
        {
            return self.delimit_script("_", &text);
        }
        self.open_span(SpanKind::Subscript, Extent::default())
    }

    /// Writes `operator` before the script `text`, and parentheses around it if it is an expression.
    fn delimit_script(&mut self, operator: &str, text: &str) -> CloseAction {
        self.append_suffix(operator);
        let is_expression = text.chars().skip(1).any(|c| " +-−–/*×·=".contains(c));
        if is_expression && !(text.starts_with('(') && text.ends_with(')')) {
            self.write_delimiters("(", ')')
        } else {
            CloseAction::RequestSeparator(Separator::WordBoundary)
        }
    }

    fn write_delimiters(&mut self, opening: &str, closing: char) -> CloseAction {
        self.buffer.push_normalized(&mut self.output.store, opening);
        CloseAction::AppendChar(closing)
    }

    /// Opens a same-page `link`. A short number directly after a word is a footnote reference that
    /// CSS renders as a superscript.
    pub(super) fn open_fragment_link(
        &mut self,
        link: &Element<'t>,
        href: &str,
        url: Extent,
    ) -> CloseAction {
        let ends_with_word = |preceding_text: &str| {
            preceding_text.ends_with(|c: char| {
                c.is_alphabetic() || matches!(c, '.' | ',' | '!' | '?' | '”' | '。')
            })
        };
        let is_footnote = ends_with_word(self.get_adjacent_text())
            && link.node.first_child().is_some_and(|child| child.tag().is_none())
            && starts_with_number(link)
            && iterate_leading_texts(link.node).all(|text| text.len() <= 3);
        if self.buffer.has_text(&self.output.store) {
            self.record_footnote_reference(link, href, is_footnote || self.is_in_superscript());
        }
        if is_footnote {
            self.buffer.push_normalized(&mut self.output.store, "[");
        }
        match self.open_span(SpanKind::Link, url) {
            CloseAction::EndSpan if is_footnote => CloseAction::EndFootnoteLink,
            _ if is_footnote => CloseAction::AppendChar(']'),
            close_action => close_action,
        }
    }

    /// Whether the parent of the top frame is a `sup`.
    #[inline]
    pub(super) fn is_in_superscript(&self) -> bool {
        self.stack[self.stack.len() - 2].element.tag == Tag::Sup
    }

    /// Returns the text of the current block, or `""` if whitespace or a word boundary is pending.
    fn get_adjacent_text(&self) -> &str {
        let is_after_script = || {
            self.last_closed
                .is_some_and(|last| matches!(last.node.tag(), Some(Tag::Sub | Tag::Sup)))
        };
        match self.buffer.separator {
            Separator::None | Separator::InlineBoundary => {}
            Separator::WordBoundary if is_after_script() => {}
            _ => return "",
        }
        if self.buffer.is_cell_empty(&self.output.store) {
            ""
        } else {
            self.buffer.text(&self.output.store)
        }
    }
}

pub(super) fn starts_with_number(element: &Element<'_>) -> bool {
    let is_number_start = |c: char| c.is_ascii_digit() || matches!(c, '-' | '−');
    find_first_text(element.node).is_some_and(|text| text.starts_with(is_number_start))
}

/// Returns the first 32 characters of the text in `script`.
fn collect_script_text(script: Node<'_>) -> String {
    iterate_leading_texts(script).flat_map(str::chars).take(32).collect()
}

/// Whether `script` contains one text node and no element.
fn is_plain(script: Node<'_>) -> bool {
    script.first_child().is_some_and(|text| {
        text.next_sibling().is_none()
            && !text.is_dropped()
            && (1..32).contains(&text.text().len())
            && !text.text().contains(char::is_whitespace)
    })
}

/// Converts `text` to Unicode superscripts, if it has only digits and signs.
fn raise_digits(text: &str) -> Option<String> {
    let raise = |c: char| match c {
        '+' => Some('⁺'),
        '-' | '−' | '–' => Some('⁻'),
        _ => "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(c.to_digit(10)? as usize),
    };
    text.chars().map(raise).collect()
}

/// Whether `base` and the raised `text` form an abbreviation such as `No` or `Dr`.
fn is_abbreviation(base: &str, text: &str) -> bool {
    matches!(
        (base.chars().next_back(), text),
        (Some('N' | 'n'), "o") | (Some('M' | 'D'), "r" | "rs" | "c")
    )
}

/// Whether a raised number after `base` is a footnote reference rather than an exponent.
fn ends_with_word_or_price(base: &str) -> bool {
    let integer = base.trim_end_matches(|c: char| c.is_ascii_digit());
    base.ends_with(['.', ',', ';', ':', '!', '?', '”', '%', '。'])
        || base.chars().rev().take(5).take_while(|c| c.is_lowercase()).count() == 5
        || integer.strip_suffix('.').is_some_and(ends_with_amount)
}

/// Whether `text` ends with a currency symbol and an integer.
fn ends_with_amount(text: &str) -> bool {
    let prefix = text.trim_end_matches(|c: char| c.is_ascii_digit() || c == ',');
    prefix.len() < text.len() && prefix.trim_end().ends_with(CURRENCY_SYMBOLS)
}

/// Whether the raised `text` of `script` is the minor unit of the amount that `base` ends with.
fn is_cents(base: &str, text: &str, script: Node<'_>) -> bool {
    let digits = text.trim_end_matches(CURRENCY_SYMBOLS).trim_end();
    let integer = base.strip_suffix(['.', ',']).unwrap_or(base);
    if digits.len() != 2
        || digits.parse::<u8>().is_err()
        || !integer.ends_with(|c: char| c.is_ascii_digit())
    {
        return false;
    }
    let is_power_of_ten = ("10"..="24").contains(&digits)
        && base
            .strip_suffix("10")
            .is_some_and(|prefix| !prefix.ends_with(|c: char| c.is_ascii_digit()));
    let is_symbol_next = || {
        let next_text = iterate_next_siblings(script).next().and_then(find_first_text);
        digits.len() < text.len()
            || next_text.is_some_and(|next| next.starts_with(CURRENCY_SYMBOLS))
    };
    !is_power_of_ten && (ends_with_amount(integer) || is_symbol_next())
}

/// Whether `script` is followed by a slash and a `sub`.
fn is_numerator(script: Node<'_>) -> bool {
    let mut siblings = iterate_next_siblings(script);
    siblings.next().and_then(find_first_text).is_some_and(|text| matches!(text, "/" | "⁄" | "∕"))
        && siblings.next().and_then(Node::tag) == Some(Tag::Sub)
}
