//! Locates the dates that posts show: full, without a year, or relative to the present.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::roles::with_lowercase;
use crate::document::text::is_cjk;
use crate::html::{parse_digit, parse_month};

/// The longest keyword of a script without spaces, in characters.
const MAX_CJK_KEYWORD_CHARS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    /// The number of digits.
    Number(usize),
    Symbol(char),
    Word,
    /// A unit of a duration.
    Unit,
    /// A word that stands for a small number, as in "an hour ago".
    Quantity,
    AgoPrefix,
    AgoSuffix,
    /// A word that is a date by itself, such as "yesterday".
    RelativeDay,
    Weekday,
    Ordinal,
    Connector,
    /// A word that qualifies a time of day, such as "pm".
    Meridiem,
}

const KEYWORDS: &[(Kind, &str)] = &[
    (
        Kind::Unit,
        "s m h d w y mo yr yrs hr hrs wk wks sec secs min mins second seconds minute minutes hour \
         hours day days week weeks month months year years sekunden minuten stunde stunden std tag \
         tage tagen woche wochen monat monate monaten jahr jahre jahren secondes heure heures jour \
         jours semaine semaines mois ans année années segundos minuto minutos hora horas día días \
         dia dias semana semanas mes mês meses año años ano anos minuti ora ore giorno giorni \
         settimana settimane mese mesi anno anni uur dag dagen weken maand maanden jaar timmar \
         timer dagar dage dager veckor uger uker månader måneder år minut minuty godzin godziny \
         godz dni dzień tygodnie tygodni miesiąc miesiące miesięcy rok lata lat секунд минут \
         минуты минуту час часа часов день дня дней неделю недели недель месяц месяца месяцев год \
         года лет dakika saat gün hafta ay yıl menit jam hari minggu bulan tahun phút giờ ngày \
         tuần tháng năm دقيقة دقائق ساعة ساعات يوم أيام أسابيع شهر أشهر سنة سنوات 秒 分 分钟 分鐘 \
         小时 小時 時間 天 日 周 週 週間 月 个月 個月 ヶ月 か月 年 초 분 시간 일 주 개월 달 년",
    ),
    (Kind::Quantity, "a an one few einem einer un une una uno um uma een 半"),
    (Kind::AgoPrefix, "vor hace há il för przed před منذ قبل"),
    (Kind::AgoSuffix, "ago her fa geleden sedan siden temu назад önce atrás lalu trước 前 전"),
    (
        Kind::RelativeDay,
        "today yesterday heute gestern vorgestern aujourd hier hoy ayer hoje ontem oggi ieri vandaag \
         gisteren idag igår dzisiaj wczoraj dnes včera сегодня вчера сьогодні вчора bugün dün اليوم \
         أمس 今天 昨天 前天 刚刚 今日 昨日 오늘 어제",
    ),
    (
        Kind::Weekday,
        "mon tue wed thu fri sat sun monday tuesday wednesday thursday friday saturday sunday \
         montag dienstag mittwoch donnerstag freitag samstag sonntag lundi mardi mercredi jeudi \
         vendredi samedi dimanche",
    ),
    (Kind::Ordinal, "st nd rd th er"),
    (Kind::Connector, "at on of de del à às alle om kl las в г"),
    (Kind::Meridiem, "am pm uhr utc gmt 上午 下午 오전 오후"),
];

static KEYWORD_KINDS: LazyLock<HashMap<&str, Kind>> = LazyLock::new(|| {
    let lists = KEYWORDS.iter();
    lists.flat_map(|&(kind, words)| words.split(' ').map(move |word| (word, kind))).collect()
});

/// A date in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DateText {
    /// The byte range, with the weekday and the time of day.
    pub range: Range<usize>,
    /// Whether it has a time of day or is relative. Dates of registration rarely do or are.
    pub is_precise: bool,
}

struct Token {
    kind: Kind,
    /// The text, if it is one character.
    character: Option<char>,
    range: Range<usize>,
}

/// Finds the dates in `line`.
pub(super) fn find_date_texts(line: &str) -> Vec<DateText> {
    if !may_have_date(line) {
        return Vec::new();
    }
    let tokens = Tokens { line, tokens: tokenize(line) };
    let (mut dates, mut index, mut min_start) = (Vec::new(), 0, 0);
    while index < tokens.tokens.len() {
        let Some((range, is_precise)) = tokens.match_date(index, min_start) else {
            index += 1;
            continue;
        };
        (index, min_start) = (range.end, range.end);
        let range = tokens.tokens[range.start].range.start..tokens.tokens[index - 1].range.end;
        dates.push(DateText { range, is_precise });
    }
    dates
}

/// A prefilter that rejects counts, and text that has no digit and is not a relative date.
fn may_have_date(line: &str) -> bool {
    let Some(first_digit) = line.find(is_digit) else {
        if !line.is_ascii() && line.contains(is_cjk) {
            return line.contains(['前', '天', '日', '刚']);
        }
        let mut outer_words =
            [line.split(' ').next(), line.rsplit(' ').next()].into_iter().flatten();
        let is_relative = |word| {
            matches!(classify_word(word), Kind::AgoPrefix | Kind::AgoSuffix | Kind::RelativeDay)
        };
        return line.contains(" ago") || outer_words.any(is_relative);
    };
    let is_count = line[first_digit..].bytes().all(|byte| byte.is_ascii_digit() || byte == b',');
    !(is_count && matches!(line.as_bytes()[..first_digit], [] | [.., b'#'] | [.., b':', b' ']))
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit() || !c.is_ascii() && parse_digit(c).is_some()
}

fn tokenize(line: &str) -> Vec<Token> {
    let (mut tokens, mut start) = (Vec::with_capacity(16), 0);
    while let Some(first) = line[start..].chars().next() {
        let rest = &line[start..];
        let (kind, length) = if is_digit(first) {
            let digits = &rest[..rest.find(|c| !is_digit(c)).unwrap_or(rest.len())];
            // Markup may concatenate a date with its time: `20057:57`.
            let digits = match rest.as_bytes()[digits.len()..] {
                [b':', b'0'..=b'5', b'0'..=b'9', ..] if digits.is_ascii() && digits.len() > 2 => {
                    &digits[..if digits.len() > 4 { 4 } else { 2 }]
                }
                _ => digits,
            };
            (Kind::Number(digits.chars().count()), digits.len())
        } else if !first.is_alphabetic() {
            (Kind::Symbol(first), first.len_utf8())
        } else if is_cjk(first) {
            let characters = rest.char_indices().take(MAX_CJK_KEYWORD_CHARS);
            let ends = characters.map(|(offset, c)| offset + c.len_utf8());
            let keywords = ends.filter_map(|end| Some((*KEYWORD_KINDS.get(&rest[..end])?, end)));
            keywords.last().unwrap_or((Kind::Word, first.len_utf8()))
        } else {
            let word =
                &rest[..rest.find(|c: char| !c.is_alphabetic() || is_cjk(c)).unwrap_or(rest.len())];
            (classify_word(word), word.len())
        };
        // A line break or a tab is a token, so that no date spans two lines or cells.
        if !first.is_whitespace() || matches!(first, '\n' | '\t') {
            let character = (length == first.len_utf8()).then_some(first);
            tokens.push(Token { kind, character, range: start..start + length });
        }
        start += length;
    }
    tokens
}

fn classify_word(word: &str) -> Kind {
    with_lowercase(word, |word| KEYWORD_KINDS.get(word).copied().unwrap_or(Kind::Word))
}

/// Each `match_*` method takes the index of a token, and returns the index after the match.
struct Tokens<'a> {
    line: &'a str,
    tokens: Vec<Token>,
}

impl Tokens<'_> {
    fn kind(&self, index: usize) -> Option<Kind> {
        self.tokens.get(index).map(|token| token.kind)
    }

    fn text(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |token| &self.line[token.range.clone()])
    }

    fn match_kind(&self, index: usize, kind: Kind) -> Option<usize> {
        (self.kind(index)? == kind).then_some(index + 1)
    }

    fn skip_kind(&self, index: usize, kind: Kind) -> usize {
        self.match_kind(index, kind).unwrap_or(index)
    }

    /// Matches a token that is one of `characters`.
    fn match_character(&self, index: usize, characters: &str) -> Option<usize> {
        let character = self.tokens.get(index)?.character?;
        characters.chars().any(|other| other == character).then_some(index + 1)
    }

    /// Whether a line or cell starts or ends before the token at `index`.
    fn is_line_boundary(&self, index: usize) -> bool {
        let is_break = |index| self.match_character(index, "\n\t").is_some();
        index == 0 || index == self.tokens.len() || is_break(index) || is_break(index - 1)
    }

    fn match_digits(&self, index: usize, lengths: &[usize]) -> Option<usize> {
        matches!(self.kind(index)?, Kind::Number(length) if lengths.contains(&length))
            .then_some(index + 1)
    }

    fn match_day(&self, index: usize) -> Option<usize> {
        let end = self.match_digits(index, &[1, 2])?;
        let is_valid = self.text(index).parse().map_or(true, |day: u8| (1..=31).contains(&day));
        (is_valid && self.match_time(index).is_none()).then(|| self.skip_kind(end, Kind::Ordinal))
    }

    fn match_month(&self, index: usize) -> Option<usize> {
        // Some abbreviations of months in other languages are common English words.
        let is_word = self.kind(index)? == Kind::Word
            && !["out", "set", "list", "pro", "led", "mark"]
                .iter()
                .any(|word| word.eq_ignore_ascii_case(self.text(index)));
        is_word.then(|| parse_month(self.text(index)))?.map(|_| index + 1)
    }

    fn match_year(&self, index: usize) -> Option<usize> {
        let is_recent = |year: u16| (1970..2100).contains(&year) || (2500..2650).contains(&year);
        let full = self.match_digits(index, &[4]);
        let full = full.filter(|_| self.text(index).parse().map_or(true, is_recent));
        full.or_else(|| self.match_digits(self.match_character(index, "'’")?, &[2]))
    }

    /// Skips the punctuation and connectors between two parts of a date.
    fn skip_separators(&self, index: usize) -> usize {
        let is_separator = |index: &usize| {
            matches!(self.kind(*index), Some(Kind::Connector))
                || self.match_character(*index, ".,-–/@·،").is_some()
                || ["um", "a"].contains(&self.text(*index))
        };
        index + (index..index + 3).take_while(is_separator).count()
    }

    fn match_time(&self, index: usize) -> Option<usize> {
        let hour = self.match_digits(index, &[1, 2])?;
        let match_part = |index| self.match_digits(self.match_character(index, ":h：")?, &[2]);
        let minute = match_part(hour)?;
        let end = match_part(minute).unwrap_or(minute);
        Some(self.skip_kind(self.skip_kind(end, Kind::Meridiem), Kind::Meridiem))
    }

    fn match_following_time(&self, index: usize) -> Option<usize> {
        self.match_time(self.skip_kind(self.skip_separators(index), Kind::Meridiem))
    }

    /// Matches `3月18日`.
    fn match_month_and_day(&self, index: usize) -> Option<usize> {
        let month = self.match_character(self.match_digits(index, &[1, 2])?, "月월")?;
        self.match_character(self.match_day(month)?, "日일号")
    }

    /// Matches `18.03.2024`, `2024年3月18日`, `3月18日`, or `03-18` before a time.
    fn match_numeric_date(&self, index: usize) -> Option<usize> {
        let first = self.match_digits(index, &[1, 2]).or_else(|| self.match_year(index))?;
        let is_year_first = self.match_digits(index, &[1, 2]).is_none();
        if let Some(end) = self.match_month_and_day(index) {
            return Some(end);
        }
        if let Some(year) = self.match_character(first, "年년") {
            let match_month = || self.match_character(self.match_day(year)?, "月월");
            return self.match_month_and_day(year).or_else(match_month);
        }
        let second = self.match_day(self.match_character(first, "./-")?)?;
        let third = self.match_character(second, self.text(first)).and_then(|third| {
            let year = || self.match_year(third).or_else(|| self.match_digits(third, &[2]));
            if is_year_first { self.match_digits(third, &[1, 2]) } else { year() }
        });
        // A fourth part makes it a version number or an IP address.
        let is_continued = |end: usize| {
            self.match_character(end, ".").and_then(|next| self.match_day(next)).is_some()
        };
        match third {
            Some(end) => Some(end).filter(|end| !is_continued(*end)),
            None => self.match_following_time(second).map(|_| second),
        }
    }

    /// Matches `18 March`, `March 18` and `March 2024`, with a year before or after the first two.
    fn match_named_date(&self, index: usize) -> Option<usize> {
        let match_year = |index| self.match_year(self.skip_separators(index));
        if let Some(day) = self.match_day(index) {
            let month = self.match_month(self.skip_separators(day))?;
            // In `#12 March 18`, the first number is not the day.
            let next_day = self.match_day(self.skip_separators(month));
            if next_day.is_some() && self.match_character(month, "-/").is_none() {
                return next_day.filter(|end| self.match_following_time(*end).is_some());
            }
            return match_year(month).or(next_day).or(Some(month));
        }
        if let Some(year) = self.match_year(index) {
            let month = self.match_month(self.skip_separators(year))?;
            return self
                .match_day(self.skip_separators(month))
                .filter(|end| match_year(*end).is_none());
        }
        let next = self.skip_separators(index + 1);
        let end = self.match_day(next).map(|day| match_year(day).unwrap_or(day));
        end.or_else(|| self.match_year(next)).filter(|_| self.match_month(index).is_some())
    }

    /// Matches `3 days ago` and `vor einer Stunde`, or a duration such as `5h` that ends the line.
    fn match_relative_date(&self, index: usize) -> Option<usize> {
        let match_duration = |index| {
            let quantity = || self.match_kind(index, Kind::Quantity);
            let amount = self.match_digits(index, &[1, 2, 3, 4]).or_else(quantity)?;
            let amount = self.skip_kind(amount, Kind::Quantity);
            let unit = self.match_kind(amount, Kind::Unit);
            unit.or((self.text(amount) == "an").then_some(amount + 1))
        };
        let start = match self.kind(index)? {
            Kind::AgoPrefix if self.text(index + 1) == "y" => index + 3,
            Kind::AgoPrefix => index + 1,
            _ => index,
        };
        let first = match_duration(start)?;
        let end =
            match_duration(self.match_character(first, ",").unwrap_or(first)).unwrap_or(first);
        let suffix = self.match_character(end, ".").unwrap_or(end);
        let unit = self.text(end - 1);
        let is_abbreviated = unit.chars().nth(1).is_none() && !unit.contains(char::is_uppercase);
        let is_alone =
            self.is_line_boundary(end) && (self.is_line_boundary(index) || is_abbreviated);
        self.match_kind(suffix, Kind::AgoSuffix).or((start > index || is_alone).then_some(end))
    }

    /// Matches `Yesterday` or a weekday: before a time, or the former at the end of the line.
    fn match_day_name(&self, index: usize) -> Option<usize> {
        let is_relative = self.kind(index)? == Kind::RelativeDay;
        let end = index + if self.text(index + 2) == "hui" { 3 } else { 1 };
        let has_time = || self.match_following_time(end).is_some();
        let is_alone = self.is_line_boundary(end) && index <= 1;
        match self.kind(index)? {
            Kind::RelativeDay | Kind::Weekday if has_time() => Some(end),
            _ => (is_relative && is_alone && self.text(index).chars().count() > 1).then_some(end),
        }
    }

    /// Returns the tokens of the date at `index`, and whether it is precise. A leading weekday or
    /// time is included if it starts at `min_start` or later.
    fn match_date(&self, index: usize, min_start: usize) -> Option<(Range<usize>, bool)> {
        let is_number = |token: &Token| matches!(token.kind, Kind::Number(_));
        let may_start_date = match self.kind(index)? {
            Kind::Word => self.tokens[index..].iter().take(4).any(is_number),
            Kind::Number(_) => index == 0 || self.match_character(index - 1, "#$").is_none(),
            Kind::Quantity | Kind::AgoPrefix | Kind::RelativeDay | Kind::Weekday => true,
            _ => false,
        };
        if !may_start_date {
            return None;
        }
        let absolute = self.match_numeric_date(index).or_else(|| self.match_named_date(index));
        let Some(end) = absolute.or_else(|| self.match_day_name(index)) else {
            return self.match_relative_date(index).map(|end| (index..end, true));
        };
        let time_end = self.match_following_time(end);
        let find_leading = |match_part: &dyn Fn(usize) -> Option<usize>| {
            let mut starts = index.saturating_sub(8).max(min_start)..index;
            starts.find(|&start| {
                match_part(start).map(|end| self.skip_separators(end)) == Some(index)
            })
        };
        let time_start = find_leading(&|start| self.match_time(start));
        let start =
            time_start.or_else(|| find_leading(&|start| self.match_kind(start, Kind::Weekday)));
        let is_precise = absolute.is_none() || time_start.or(time_end).is_some();
        Some((start.unwrap_or(index)..time_end.unwrap_or(end), is_precise))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find_texts(line: &str) -> Vec<&str> {
        find_date_texts(line).into_iter().map(|date| &line[date.range]).collect()
    }

    #[test]
    fn dates_are_found_with_their_weekday_and_time() {
        for (line, expected) in [
            ("by ada » Fri May 08, 2009 2:03 am", "Fri May 08, 2009 2:03 am"),
            ("#1 erstellt: 20. Apr 2004, 00:17", "20. Apr 2004, 00:17"),
            ("5. Januar 2019 um 03:32 Uhr", "5. Januar 2019 um 03:32 Uhr"),
            ("Sat, Jun 18 '05, 10:24 AM", "Sat, Jun 18 '05, 10:24 AM"),
            ("8 February at 5:50PM in Loans", "8 February at 5:50PM"),
            ("5:12pm On Apr 20", "5:12pm On Apr 20"),
            ("#12 March 18, 2024", "March 18, 2024"),
            ("发表于 2024-4-5 23:20:45 | 只看该作者", "2024-4-5 23:20:45"),
            ("2024年4月30日 10:00", "2024年4月30日 10:00"),
            ("12 марта 2021 в 10:15", "12 марта 2021 в 10:15"),
            ("7/9/057:57 PM", "7/9/057:57 PM"),
            ("Yesterday at 10:15", "Yesterday at 10:15"),
            ("ada, an hour ago", "an hour ago"),
            ("Hilfe 1 Jahr 2 Tage her #8", "1 Jahr 2 Tage her"),
            ("il y a 3 jours", "il y a 3 jours"),
            ("vor einer Stunde", "vor einer Stunde"),
            ("小明 3天前", "3天前"),
            ("ada\n5h\nReply", "5h"),
        ] {
            assert_eq!(find_texts(line), [expected], "{line}");
        }
    }

    #[test]
    fn counts_and_versions_are_not_dates() {
        for line in [
            "Posts: 1,024",
            "#12",
            "10.2.14.3",
            "4 out of 5",
            "Buds Pro 3",
            "3 days of rain",
            "10:15",
        ] {
            assert!(find_texts(line).is_empty(), "{line}");
        }
    }
}
