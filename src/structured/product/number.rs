//! Reads numbers in any digit grouping and script.

/// The maximum number of digits of an amount.
const MAX_DIGITS: usize = 15;

/// A number at the start of a text.
pub(super) struct Number {
    /// Its digits in ASCII, without separators.
    digits: String,
    /// The separators, each with the number of digits before it. Spaces and apostrophes are `' '`.
    separators: Vec<(usize, char)>,
    /// Its length in the text, in bytes.
    pub length: usize,
}

impl Number {
    /// Reads the number that `text` starts with.
    pub fn read(text: &str) -> Self {
        let mut number = Self { digits: String::new(), separators: Vec::new(), length: 0 };
        for (offset, c) in text.char_indices() {
            let end = offset + c.len_utf8();
            if let Some(digit) = to_ascii_digit(c) {
                number.digits.push(digit);
                number.length = end;
                continue;
            }
            let next_length = count_digits(&text[end..]);
            let separator = match c {
                '.' | '．' => '.',
                ',' | '，' => ',',
                '٫' => '٫',
                '\'' | '’' | '٬' if next_length == 3 => ' ',
                ' ' | '\u{A0}' | '\u{2009}' | '\u{202F}'
                    if next_length == 3 && number.allows_space() =>
                {
                    ' '
                }
                _ => break,
            };
            if next_length == 0 {
                break;
            }
            number.separators.push((number.digits.len(), separator));
        }
        number
    }

    /// Whether a space after the digits so far can separate thousands.
    fn allows_space(&self) -> bool {
        self.separators.last().map_or(self.digits.len() <= 3, |last| last.1 == ' ')
    }

    /// Converts to a decimal such as `1299.00`. Returns `None` if the grouping is invalid, as in a
    /// date. `has_three_decimals` selects the reading 1.299 for `1.299`.
    pub fn to_decimal(&self, has_three_decimals: bool) -> Option<String> {
        let length = self.digits.len();
        let (groups, point) = match self.separators[..] {
            [ref groups @ .., (offset, last)] if last != ' ' => {
                let is_point = match groups.last() {
                    Some(group) => group.1 != last,
                    None => {
                        length - offset != 3
                            || offset > 3
                            || last == '٫'
                            || self.digits.starts_with('0')
                            || has_three_decimals
                    }
                };
                if is_point { (groups, offset) } else { (&self.separators[..], length) }
            }
            _ => (&self.separators[..], length),
        };
        // Indian grouping has two digits in all groups but the last.
        let is_valid = groups.last().is_none_or(|last| point - last.0 == 3)
            && groups.windows(2).all(|it| it[0].1 == it[1].1 && matches!(it[1].0 - it[0].0, 2 | 3));
        if !is_valid || !(1..=MAX_DIGITS).contains(&point) {
            return None;
        }
        let (integer, fraction) = self.digits.split_at(point);
        let integer = &integer[(point - integer.trim_start_matches('0').len()).min(point - 1)..];
        Some(if fraction.is_empty() { integer.to_owned() } else { format!("{integer}.{fraction}") })
    }
}

/// Converts an ASCII, Arabic, Persian, Devanagari, Bengali, Thai or full-width digit.
pub(super) fn to_ascii_digit(c: char) -> Option<char> {
    char::from_digit(crate::html::parse_digit(c)? as u32, 10)
}

/// Counts the digits at the start of `text`, up to 4.
pub(super) fn count_digits(text: &str) -> usize {
    text.chars().take(4).map_while(to_ascii_digit).count()
}
