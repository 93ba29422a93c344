//! Finds prices in text, in any number format.

use std::ops::Range;

use super::currency::{Side, Symbol};
use super::number::{Number, count_digits, to_ascii_digit};

/// The maximum length of a currency symbol, in characters.
const MAX_SYMBOL_CHARS: usize = 6;
const SUPERSCRIPT_DIGITS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/// A price in a text.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Price {
    /// A decimal such as `1299.00`.
    pub amount: String,
    /// The ISO 4217 code. `None` if the symbol is ambiguous, such as `$`.
    pub currency: Option<String>,
    /// The currency as written. `None` for `129,-`.
    pub symbol: Option<Symbol>,
    /// The byte range of the amount and its symbol.
    pub range: Range<usize>,
}

impl Price {
    /// The amount, for comparisons.
    pub(super) fn to_number(&self) -> f64 {
        self.amount.parse().unwrap_or_default()
    }
}

/// Finds the first amount in `text` that has a currency symbol, a currency code or a dash for cents.
pub(crate) fn find_price(text: &str) -> Option<Price> {
    find_prices(text).next()
}

/// Iterates over the prices in `text`.
pub(crate) fn find_prices(text: &str) -> impl Iterator<Item = Price> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        loop {
            let start = offset + text[offset..].find(|c| to_ascii_digit(c).is_some())?;
            let number = Number::read(&text[start..]);
            let price = read_price(text, offset, start, &number);
            offset = price.as_ref().map_or(start + number.length, |price| price.range.end);
            if price.is_some() {
                return price;
            }
        }
    })
}

/// Parses a `text` that is only an amount, with no currency.
pub(super) fn parse_bare_price(text: &str) -> Option<Price> {
    let number = Some(Number::read(text)).filter(|number| number.length == text.len())?;
    Some(Price {
        amount: number.to_decimal(false)?,
        currency: None,
        symbol: None,
        range: 0..text.len(),
    })
}

/// Returns the positive readings of a declared price in `currency`, the more likely one first.
/// `1.299` is a decimal by the standard, but most pages that declare it mean 1299.
pub(super) fn parse_declared_amounts(text: &str, currency: Option<Symbol>) -> Vec<String> {
    let start = text.find(|c| to_ascii_digit(c).is_some()).filter(|_| !text.starts_with('-'));
    let number = Number::read(&text[start.unwrap_or(text.len())..]);
    let is_decimal = currency.is_some_and(|it| {
        it.has_three_decimals() || text.contains('.') && matches!(it.code(), Some("USD" | "GBP"))
    });
    let mut amounts: Vec<_> =
        [is_decimal, !is_decimal].into_iter().filter_map(|it| number.to_decimal(it)).collect();
    amounts.dedup();
    amounts.retain(|amount| amount.contains(|c| matches!(c, '1'..='9')));
    amounts
}

/// Gives the fraction of `amount`, if it has one, at least two digits and no further zeros.
pub(super) fn format_amount(amount: &str) -> String {
    match amount.split_once('.') {
        Some((integer, fraction)) => format!("{integer}.{:0<2}", fraction.trim_end_matches('0')),
        None => amount.to_owned(),
    }
}

/// Reads the price whose `number` is at `start`. The text before `min_offset` is consumed already.
fn read_price(text: &str, min_offset: usize, start: usize, number: &Number) -> Option<Price> {
    let prefix = find_prefix(&text[min_offset..start]);
    let mut rest = &text[start + number.length..];
    let mut cents = read_raised_cents(&mut rest);
    let dashes = [",--", ".--", ",-", ".-", ",–", ".–", ":-", ",—", ".—"];
    let after_dash = dashes.into_iter().find_map(|dash| rest.strip_prefix(dash));
    let after_dash = after_dash.filter(|it| !it.starts_with(char::is_alphanumeric));
    rest = after_dash.unwrap_or(rest);

    let mut suffix = None;
    if let Some((symbol, after)) = find_suffix(rest) {
        let is_integer = !number.to_decimal(false)?.contains('.') && cents.is_none();
        let next = Number::read(after.trim_start_matches(is_space));
        let after_next = &after.trim_start_matches(is_space)[next.length..];
        let is_prefix_of_next = next.length > 0 && find_suffix(after_next).is_none();
        if prefix.is_some() {
            // `$19 CAD`
            if symbol.code().is_some() && next.length == 0 {
                (suffix, rest) = (Some(symbol), after);
            }
        } else if !is_prefix_of_next || !is_integer {
            (suffix, rest) = (Some(symbol), after);
        } else if rest.starts_with('€') && next.length == 2 && count_digits(after) == 2 {
            // `19€99`
            (suffix, cents, rest) = (Some(symbol), Some(after[..2].to_owned()), after_next);
        }
    }
    let symbol = suffix.or(prefix.map(|it| it.0)).or_else(|| find_range_symbol(number, rest));
    let is_bare = symbol.is_none()
        && (after_dash.is_none() || rest.trim_start().starts_with(char::is_alphabetic));
    if is_bare || suffix.is_none() && has_unit(rest) {
        return None;
    }
    let mut amount = number.to_decimal(symbol.is_some_and(Symbol::has_three_decimals))?;
    if let Some(cents) = cents.filter(|_| !amount.contains('.')) {
        amount = format!("{amount}.{cents}");
    }
    Some(Price {
        amount,
        currency: symbol.and_then(Symbol::code).map(str::to_owned),
        symbol,
        range: prefix.map_or(start, |prefix| min_offset + prefix.1)..text.len() - rest.len(),
    })
}

/// Returns the symbol that follows the range `9,90 – 19,90 €`, whose lower bound is `number`.
fn find_range_symbol(number: &Number, after: &str) -> Option<Symbol> {
    let text = after.trim_start_matches(is_space).strip_prefix(['-', '–'])?;
    let text = text.trim_start_matches(is_space);
    let upper_bound = Number::read(text);
    let (symbol, _) = find_suffix(&text[upper_bound.length..])?;
    // In `Size 10 – 19,90 €`, the first number is not an amount.
    let has_cents = |it: &Number| it.to_decimal(false).is_some_and(|it| it.contains('.'));
    (has_cents(number) && has_cents(&upper_bound)).then_some(symbol)
}

fn is_space(c: char) -> bool {
    c.is_whitespace() && c != '\t' || matches!(c, '\u{200E}' | '\u{200F}' | '\u{61C}')
}

/// Whether `a` and `b` are letters of one word. Scripts without case may have no spaces.
fn are_joined(a: Option<char>, b: Option<char>) -> bool {
    [a, b].into_iter().all(|c| c.is_some_and(|c| c.is_lowercase() || c.is_uppercase()))
}

/// Returns the symbol that `before` ends with, and its offset.
fn find_prefix(before: &str) -> Option<(Symbol, usize)> {
    let trimmed = before.trim_end_matches(is_space);
    let text = trimmed.strip_suffix('.').filter(|it| it.ends_with(['s', 'r', 'p', 'k', '/']));
    let text = text.unwrap_or(trimmed);
    let starts = text.char_indices().rev().take(MAX_SYMBOL_CHARS).map(|(start, _)| start);
    let symbols = starts.filter_map(|start| {
        let (head, name) = text.split_at(start);
        // `R18` is a tyre size, and `R 18` a price.
        let is_valid = !are_joined(head.chars().next_back(), name.chars().next())
            && (name != "R" || trimmed.len() < before.len());
        Some((Symbol::parse(name, Side::Before).filter(|_| is_valid)?, start))
    });
    symbols.last()
}

/// Returns the symbol that `after` starts with, and the text after it.
fn find_suffix(after: &str) -> Option<(Symbol, &str)> {
    let text = after.trim_start_matches(is_space);
    let ends = text.char_indices().take(MAX_SYMBOL_CHARS).map(|(start, c)| start + c.len_utf8());
    let symbols = ends.filter_map(|end| {
        let (name, rest) = text.split_at(end);
        let is_word = !are_joined(name.chars().next_back(), rest.chars().next());
        Some((Symbol::parse(name, Side::After).filter(|_| is_word)?, rest))
    });
    symbols.last()
}

/// Reads the cents that a `sup` element held: `⁹⁹` or `^99`.
fn read_raised_cents(rest: &mut &str) -> Option<String> {
    let text = rest.strip_prefix(['.', ',']).unwrap_or(rest);
    if let Some(digits) = text.strip_prefix('^').map(|it| it.trim_start_matches(['.', ','])) {
        let cents = digits.get(..2).filter(|it| it.is_ascii() && count_digits(digits) == 2)?;
        *rest = &digits[2..];
        return Some(cents.to_owned());
    }
    let mut chars = text.chars();
    let mut read_digit = || {
        let c = chars.next()?;
        char::from_digit(SUPERSCRIPT_DIGITS.chars().position(|it| it == c)? as u32, 10)
    };
    let cents = String::from_iter([read_digit()?, read_digit()?]);
    *rest = chars.as_str();
    Some(cents)
}

/// Whether `after` makes the preceding number a percentage or a sum such as `$5 million`.
fn has_unit(after: &str) -> bool {
    let text = after.trim_start_matches(is_space);
    let word = text.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    after.starts_with('%')
        || matches!(word, "million" | "billion" | "trillion" | "Million" | "Billion" | "bn")
        || text.len() == after.len() && matches!(word, "k" | "K" | "m" | "M" | "B")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prices_are_read_in_any_number_format() {
        for (text, amount, currency, span) in [
            ("Now $1,299.00 only", "1299.00", None, "$1,299.00"),
            ("1.299,00 € inkl. MwSt.", "1299.00", Some("EUR"), "1.299,00 €"),
            ("Cena: 1\u{A0}299,00 zł", "1299.00", Some("PLN"), "1\u{A0}299,00 zł"),
            ("CHF 1'299.-", "1299", Some("CHF"), "CHF 1'299.-"),
            ("Rs. 1,29,999", "129999", None, "Rs. 1,29,999"),
            ("١٬٢٩٩٫٥٠ ر.س", "1299.50", Some("SAR"), "١٬٢٩٩٫٥٠ ر.س"),
            ("価格1,980円(税込)", "1980", Some("JPY"), "1,980円"),
            ("R$ 1.299", "1299", Some("BRL"), "R$ 1.299"),
            ("KWD 12.500", "12.500", Some("KWD"), "KWD 12.500"),
            ("$19.99 CAD", "19.99", Some("CAD"), "$19.99 CAD"),
            ("19€99", "19.99", Some("EUR"), "19€99"),
            ("£19⁹⁹", "19.99", Some("GBP"), "£19⁹⁹"),
            ("Pack of 6 € 19,99", "19.99", Some("EUR"), "€ 19,99"),
            ("19 € 24 €", "19", Some("EUR"), "19 €"),
            ("1 299,-", "1299", None, "1 299,-"),
            ("12 990 руб.", "12990", None, "12 990 руб"),
        ] {
            let price = find_price(text).expect(text);
            let actual = (&*price.amount, price.currency.as_deref(), &text[price.range]);
            assert_eq!(actual, (amount, currency, span));
        }
    }

    proptest::proptest! {
        #[test]
        fn ranges_are_ordered_and_amounts_are_decimals(
            text in "([0-9]{1,3}|[ .,'^$€x–-]|٩|⁹|kr|Rs|USD|円|\u{A0}){0,16}"
        ) {
            let mut end = 0;
            for price in find_prices(&text) {
                assert!(price.range.start >= end && text.get(price.range.clone()).is_some());
                assert!(price.amount.parse::<f64>().is_ok(), "{}", price.amount);
                end = price.range.end;
            }
        }
    }

    #[test]
    fn other_numbers_are_not_prices() {
        for text in
            ["1299", "205/55 R16", "5 kraft bags", "$5 million", "EUR 18.03.2024", "COLOURS 12", ""]
        {
            assert_eq!(find_price(text), None, "{text}");
        }
    }
}
