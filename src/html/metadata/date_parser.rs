//! Parses dates in the formats and digits of the main languages.

use std::ops::{Range, RangeInclusive};

use jiff::civil::Date;

use super::month_names::parse_month;
use crate::util::simd::Chunk;

/// The valid publication years, including those of digitised archives.
const YEAR_RANGE: RangeInclusive<i16> = 1800..=2099;

/// The order of day and month in an ambiguous date such as 03/04/2024.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DateOrder {
    DayFirst,
    MonthFirst,
    /// Only applies to a year of two digits.
    YearFirst,
    Unknown,
}

impl DateOrder {
    /// Infers the order from the `language` tag and the country-code domain of `host`.
    pub fn from_locale(language: Option<&str>, host: Option<&str>) -> Self {
        let mut subtags = language.unwrap_or_default().split('-');
        let (language, region) = (subtags.next().unwrap_or_default(), subtags.next());
        // Many sites keep their software's default `en-US`, and many country-code domains are used
        // generically.
        let is_day_first_domain =
            host.and_then(|host| host.rsplit('.').next()).is_some_and(|country| {
                let domains =
                    b"uk au nz ie in za de at ch fr es it nl be pt br pl se dk no fi cz ru eu ";
                domains.chunks(3).any(|domain| domain[..2] == *country.as_bytes())
            });
        match (language, region) {
            ("en", Some("US" | "PH")) if !is_day_first_domain => Self::MonthFirst,
            ("zh" | "ja" | "ko", _) => Self::YearFirst,
            ("en", Some("US" | "PH" | "CA")) => Self::Unknown,
            ("en" | "", None) if !is_day_first_domain => Self::Unknown,
            _ => Self::DayFirst,
        }
    }
}

/// A date and its byte range in a text.
pub(super) struct DateMatch {
    /// `None` if the order of day and month is ambiguous.
    pub date: Option<Date>,
    /// Both readings, if the order of day and month matters.
    pub readings: Option<[Date; 2]>,
    pub range: Range<usize>,
}

/// Iterates over the dates in `text`.
pub(super) fn find_dates(text: &str, order: DateOrder) -> impl Iterator<Item = DateMatch> {
    let mut next_number = find_number(text, 0);
    std::iter::from_fn(move || {
        loop {
            let start = next_number?;
            let is_han = text[start..].starts_with('二');
            let rest = text[start..].strip_prefix('二').unwrap_or(&text[start..]);
            next_number = find_number(text, text.len() - rest.trim_start_matches(is_digit).len());
            // A date has at least two numbers.
            if (next_number.is_some() || is_han)
                && let Some(date_match) = read_date(text, start, order)
            {
                next_number = find_number(text, date_match.range.end);
                return Some(date_match);
            }
        }
    })
}

/// A prefilter for [`find_dates`]: whether `text` has a digit.
pub(super) fn may_contain_date(text: &str) -> bool {
    find_number(text, 0).is_some()
}

/// Returns the offset of the first digit or `二` in `text` from `offset` on.
fn find_number(text: &str, mut offset: usize) -> Option<usize> {
    let is_lead_byte = |chunk: Chunk| {
        chunk.range_mask(b'0', b'9') | chunk.any_mask([0xD9, 0xDB, 0xE0, 0xE4, 0xEF])
    };
    loop {
        offset += Chunk::position(&text.as_bytes()[offset..], is_lead_byte)?;
        if text[offset..].starts_with(|c| is_digit(c) || c == '二') {
            return Some(offset);
        }
        offset += 1;
    }
}

/// Finds the date in a URL path: `/2024/03/18/`, `/2024/mar/18/`, `2024-03-18` or `/20240318/`.
pub(super) fn find_date_in_path(path: &str) -> Option<Date> {
    let year_first = find_dates(path, DateOrder::Unknown).find(|date_match| {
        let (date_text, after) = (&path[date_match.range.clone()], &path[date_match.range.end..]);
        // In `/2024/03/10-best-books`, the number belongs to the title.
        let is_complete = !date_text.contains('/') || after.is_empty() || after.starts_with('/');
        is_complete
            && date_text.bytes().take(4).all(|byte| byte.is_ascii_digit())
            && !date_text.contains('.')
    });
    let find_compact =
        || path.split('/').filter(|part| part.len() == 8).find_map(parse_compact_date);
    year_first
        .and_then(|date_match| date_match.date)
        .or_else(find_compact)
        .filter(|date| date.year() >= 1990)
}

pub(super) fn parse_compact_date(digits: &str) -> Option<Date> {
    let number: i32 = digits.parse().ok()?;
    validate_date((number / 10_000) as i16, (number / 100 % 100) as i16, (number % 100) as i16)
}

fn validate_date(year: i16, month: i16, day: i16) -> Option<Date> {
    // Placeholder values for a missing date.
    let is_placeholder = matches!((year, month, day), (1900 | 1970, 1, 1) | (1969, 12, 31));
    let date = Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()?;
    (YEAR_RANGE.contains(&year) && !is_placeholder).then_some(date)
}

/// Returns the value of an ASCII, Arabic, Persian, Devanagari, Bengali, Thai or full-width digit.
pub(crate) fn parse_digit(c: char) -> Option<i16> {
    let zero = match c {
        '0'..='9' => '0',
        '٠'..='٩' => '٠',
        '۰'..='۹' => '۰',
        '०'..='९' => '०',
        '০'..='৯' => '০',
        '๐'..='๙' => '๐',
        '０'..='９' => '０',
        _ => return None,
    };
    Some((c as u32 - zero as u32) as i16)
}

fn is_digit(c: char) -> bool {
    parse_digit(c).is_some()
}

/// Whether `c` is a letter, or an Indic or Thai combining mark that Unicode does not count as one.
fn is_letter(c: char) -> bool {
    c.is_alphabetic()
        || matches!(c, '\u{93C}' | '\u{94D}' | '\u{9BC}' | '\u{9CD}' | '\u{E47}'..='\u{E4E}')
}

/// Whether `c` is a space or a mark of text direction.
fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200E}' | '\u{200F}' | '\u{61C}')
}

fn is_separator(c: char) -> bool {
    matches!(c, '.' | ',' | '-' | '،') || c != '\t' && is_space(c)
}

/// Reads the date whose first number starts at `offset`.
fn read_date(text: &str, offset: usize, order: DateOrder) -> Option<DateMatch> {
    let (before, mut rest) = (&text[..offset], Cursor(&text[offset..]));
    let (mut start, mut readings) = (offset, None);
    let date = if let Some(year) = rest.read_number(4..=4) {
        Some(rest.read_month_and_day(year)?)
    } else if let Some(date) = rest.0.starts_with('二').then(|| rest.read_han_date()) {
        Some(date?)
    } else if let Some((era_start, epoch)) = find_era(before) {
        start = era_start;
        let year = rest.read_number(1..=3)?;
        Some(rest.read_month_and_day(epoch + year)?)
    } else {
        let day = rest.read_number(1..=2)?;
        // The end of a version number, telephone number or IP address.
        let is_number_suffix = matches!(before.as_bytes(), [.., b'0'..=b'9', b'.' | b'-' | b'/']);
        if order == DateOrder::YearFirst
            && !is_number_suffix
            && day >= 10
            && let Some(date) = rest.try_read(|rest| rest.read_after_short_year(day))
        {
            Some(date)
        } else if let Some(numeric) = rest.try_read(|rest| rest.read_numeric_date(day, order)) {
            readings = numeric.readings;
            (!is_number_suffix).then_some(numeric.date)?
        } else if let Some(date) = rest.try_read(|rest| rest.read_month_and_year(day)) {
            Some(date)
        } else {
            rest.skip_ordinal();
            let year = rest.read_year()?;
            let (month_start, month) = find_trailing_month(before.trim_end_matches(is_separator))?;
            start = month_start;
            Some(validate_date(year, month, day)?)
        }
    };
    Some(DateMatch { date, readings, range: start..text.len() - rest.0.len() })
}

/// Returns the offset and the year 0 of the Japanese or Taiwanese era that `text` ends with.
fn find_era(text: &str) -> Option<(usize, i16)> {
    let mut eras = [("令和", 2018), ("平成", 1988), ("民國", 1911), ("民国", 1911)].into_iter();
    let text = text.strip_suffix(' ').unwrap_or(text);
    eras.find_map(|(name, epoch)| Some((text.strip_suffix(name)?.len(), epoch)))
}

/// Returns the offset and number of the month whose name of one or two words ends `text`.
fn find_trailing_month(text: &str) -> Option<(usize, i16)> {
    let parse_from = |start: usize| Some((start, parse_month(&text[start..])?));
    let before = text.trim_end_matches(is_letter);
    parse_from(before.len())
        .or_else(|| parse_from(before.strip_suffix(' ')?.trim_end_matches(is_letter).len()))
}

struct NumericDate {
    date: Option<Date>,
    readings: Option<[Date; 2]>,
}

/// The unread remainder of a text.
#[derive(Clone, Copy)]
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    /// Applies `read`, and advances only if it succeeds.
    fn try_read<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut rest = *self;
        read(&mut rest).inspect(|_| *self = rest)
    }

    fn read_number(&mut self, lengths: RangeInclusive<usize>) -> Option<i16> {
        let mut rest = *self;
        let (value, length) = rest.read_digits(5);
        lengths.contains(&length).then(|| *self = rest)?;
        value.try_into().ok()
    }

    /// Reads up to `max_length` digits, and returns their value and count.
    fn read_digits(&mut self, max_length: usize) -> (i32, usize) {
        let (mut value, mut length, mut chars) = (0, 0, self.0.chars());
        while length < max_length
            && let Some(digit) = chars.next().and_then(parse_digit)
        {
            (value, length, self.0) = (10 * value + i32::from(digit), length + 1, chars.as_str());
        }
        (value, length)
    }

    /// Reads a number of two digits that markup has concatenated with a time: `18` of `1809:30`.
    fn read_digits_before_time(&mut self) -> Option<i16> {
        let is_concatenated = matches!(
            self.0.as_bytes(),
            [_, _, b'0'..=b'2', b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9', ..]
        );
        self.try_read(|rest| {
            Some(rest.read_digits(2))
                .filter(|it| is_concatenated && it.1 == 2)
                .map(|it| it.0 as i16)
        })
    }

    fn read_one_of(&mut self, separators: &[char]) -> Option<char> {
        let separator = self.0.chars().next().filter(|c| separators.contains(c))?;
        self.0 = &self.0[separator.len_utf8()..];
        Some(separator)
    }

    fn skip_spaces(&mut self) {
        self.0 = self.0.trim_start_matches(is_space);
    }

    /// Skips the punctuation and connectors between the parts of a date.
    fn skip_separators(&mut self) {
        self.0 = self.0.trim_start_matches(|c| is_separator(c) || c == '/');
        let mut connectors = ["de ", "del ", "of ", "d'", "d’", "năm ", "พ.ศ. "].into_iter();
        self.0 = connectors.find_map(|connector| self.0.strip_prefix(connector)).unwrap_or(self.0);
    }

    fn skip_ordinal(&mut self) {
        let mut suffixes =
            ["st", "nd", "rd", "th", "ST", "ND", "RD", "TH", "er", "º", "°", "-го"].into_iter();
        self.0 = suffixes.find_map(|suffix| self.0.strip_prefix(suffix)).unwrap_or(self.0);
    }

    fn read_word(&mut self) -> &'a str {
        let length = self.0.find(|c: char| !is_letter(c)).unwrap_or(self.0.len());
        let word;
        (word, self.0) = self.0.split_at(length);
        word
    }

    /// Reads a year after a month name. Markup often concatenates it with the next number.
    fn read_year(&mut self) -> Option<i16> {
        self.skip_separators();
        if self.read_one_of(&['\'', '’']).is_some() {
            return self.read_number(2..=2).map(|year| 2000 + year);
        }
        let (year, length) = self.read_digits(4);
        // Thai dates count from 543 BC.
        (length == 4).then_some(if (2500..2650).contains(&year) { year - 543 } else { year } as i16)
    }

    /// Reads the remainder of `2024-03-18`, `2024年3月18日`, `2024 Mar 18` or `2024. március 18.`
    fn read_month_and_day(&mut self, year: i16) -> Option<Date> {
        let has_space = self.read_one_of(&[' ']).is_some();
        let separator = self.read_one_of(&['-', '/', '.', '年', '년', '／', '－']);
        self.skip_spaces();
        let is_numeric = separator.is_some_and(|it| !has_space || !it.is_ascii());
        let month = match self.read_number(1..=2) {
            Some(month) => is_numeric.then_some(month)?,
            None if has_space != separator.is_some() => parse_month(self.read_word())?,
            None => return None,
        };
        let has_space = self.read_one_of(&[' ']).is_some();
        self.read_one_of(&['-', '/', '.', '月', '월', '／', '－']).or(has_space.then_some(' '))?;
        self.skip_spaces();
        let day = self.read_number(1..=2).or_else(|| self.read_digits_before_time())?;
        // In `2023 March 18, 2024`, the first number is not the year.
        if separator.is_none()
            && self.clone().read_year().is_some_and(|it| YEAR_RANGE.contains(&it))
        {
            return None;
        }
        self.try_read(|rest| {
            rest.skip_spaces();
            rest.read_one_of(&['日', '일', '号'])
        });
        validate_date(year, month, day)
    }

    /// Reads the remainder of `24.03.18` or `24年3月18日`, whose `year` has two digits.
    fn read_after_short_year(&mut self, year: i16) -> Option<Date> {
        let start = self.0;
        let date = self.read_month_and_day(2000 + year).filter(|_| year < 50)?;
        let text = &start[..start.len() - self.0.len()];
        (text.starts_with(['年', '년']) || text.len() == ".03.18".len() && !text.contains(' '))
            .then_some(date)
    }

    /// Reads `二〇二四年三月十八日`.
    fn read_han_date(&mut self) -> Option<Date> {
        let parse_numeral = |c| {
            "〇一二三四五六七八九"
                .chars()
                .position(|it| it == c)
                .or(matches!(c, '○' | '零').then_some(0))
        };
        let mut read_until = |unit: char| {
            let (numerals, rest) =
                self.0.split_at(self.0.char_indices().take(5).find(|it| it.1 == unit)?.0);
            self.0 = &rest[unit.len_utf8()..];
            let parse = |numerals: &str| {
                numerals.chars().try_fold(0, |value, c| Some(10 * value + parse_numeral(c)? as i16))
            };
            match numerals.split_once('十') {
                Some((tens, units)) => Some(10 * parse(tens)?.max(1) + parse(units)?),
                None => parse(numerals),
            }
        };
        validate_date(read_until('年')?, read_until('月')?, read_until('日')?)
    }

    /// Reads a month's name of one or two words, or the Vietnamese `tháng 3`.
    fn read_month(&mut self) -> Option<i16> {
        let start = self.0;
        let word = self.read_word();
        if word.is_ascii() {
            return parse_month(word);
        }
        parse_month(word).or_else(|| {
            self.read_one_of(&[' '])?;
            if matches!(word, "tháng" | "Tháng") {
                return self.read_number(1..=2);
            }
            self.read_word();
            parse_month(&start[..start.len() - self.0.len()])
        })
    }

    /// Reads the remainder of `18th of March, 2024`.
    fn read_month_and_year(&mut self, day: i16) -> Option<Date> {
        self.skip_ordinal();
        self.skip_separators();
        let month = self.read_month()?;
        // Arabic pages often give a month both of its names.
        self.try_read(|rest| {
            rest.skip_spaces();
            rest.read_one_of(&['/', '('])?;
            rest.skip_spaces();
            rest.read_month().filter(|it| *it == month)?;
            rest.read_one_of(&[')']).or(Some(' '))
        });
        validate_date(self.read_year()?, month, day)
    }

    /// Reads the remainder of `18.03.2024` or `3/18/24`.
    fn read_numeric_date(&mut self, first: i16, order: DateOrder) -> Option<NumericDate> {
        let length = self.0.len();
        self.skip_spaces();
        let separator = self.read_one_of(&['.', '/', '-', '|'])?;
        self.skip_spaces();
        let second = self.read_number(1..=2)?;
        self.skip_spaces();
        self.read_one_of(&[separator])?;
        // With a short year, `1.2.10` is a version and `10-11-12` a score.
        let allows_short_year =
            matches!((separator, length - self.0.len()), ('/', 3 | 4) | ('.', 4));
        let short = self.try_read(|rest| {
            let year = rest
                .read_number(2..=2)
                .or_else(|| rest.read_digits_before_time().filter(|it| *it != 20));
            year.filter(|year| allows_short_year && *year < 50)
        });
        self.skip_spaces();
        let year = short.map(|year| 2000 + year).or_else(|| self.read_number(4..=4))?;
        match (validate_date(year, second, first), validate_date(year, first, second)) {
            (Some(day_first), Some(month_first)) if first != second => {
                let date = match order {
                    DateOrder::DayFirst => Some(day_first),
                    DateOrder::MonthFirst if separator != '.' => Some(month_first),
                    DateOrder::Unknown | DateOrder::YearFirst if separator == '.' => {
                        Some(day_first)
                    }
                    _ => None,
                };
                Some(NumericDate { date, readings: Some([day_first, month_first]) })
            }
            (day_first, month_first) => {
                Some(NumericDate { date: Some(day_first.or(month_first)?), readings: None })
            }
        }
    }
}
