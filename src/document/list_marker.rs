//! The marker that a page shows for a list item.

use crate::util::string_enum;

const ROMAN_NUMERALS: [(u32, &str); 13] = [
    (1000, "m"),
    (900, "cm"),
    (500, "d"),
    (400, "cd"),
    (100, "c"),
    (90, "xc"),
    (50, "l"),
    (40, "xl"),
    (10, "x"),
    (9, "ix"),
    (5, "v"),
    (4, "iv"),
    (1, "i"),
];

string_enum! {
    /// The counter style of an ordered list, named as in the `type` attribute.
    #[derive(Default)]
    pub(crate) enum Numbering {
        #[default]
        Decimal = "1",
        LowerAlpha = "a",
        UpperAlpha = "A",
        LowerRoman = "i",
        UpperRoman = "I",
    }
}

impl Numbering {
    /// Formats `number`. As in CSS, a number outside the style's range is decimal.
    pub fn format_number(self, mut number: u32) -> String {
        let mut label = String::new();
        match self {
            Self::LowerAlpha | Self::UpperAlpha if number > 0 => {
                while number > 0 {
                    label.insert(0, char::from(b'a' + ((number - 1) % 26) as u8));
                    number = (number - 1) / 26;
                }
            }
            Self::LowerRoman | Self::UpperRoman if (1..4000).contains(&number) => {
                for (value, numeral) in ROMAN_NUMERALS {
                    label.extend(std::iter::repeat_n(numeral, (number / value) as usize));
                    number %= value;
                }
            }
            _ => return number.to_string(),
        }
        if matches!(self, Self::UpperAlpha | Self::UpperRoman) {
            label.make_ascii_uppercase();
        }
        label
    }
}

/// The marker of a list item. The default is a bullet.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ListMarker {
    /// The ordinal of an ordered list item.
    pub number: Option<u32>,
    pub numbering: Numbering,
    /// The state of a task list item.
    pub checked: Option<bool>,
}

impl ListMarker {
    /// The ordinal as the page shows it, without a delimiter.
    pub fn format_number(self) -> Option<String> {
        self.number.map(|number| self.numbering.format_number(number))
    }

    /// The checkbox of a task as in GFM, with a trailing space.
    pub fn format_task_state(self) -> Option<&'static str> {
        self.checked.map(|is_checked| if is_checked { "[x] " } else { "[ ] " })
    }
}
