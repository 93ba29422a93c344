//! Machine-readable dates, with their time and UTC offset where they have both.

use jiff::civil::{Date, Time};
use jiff::fmt::rfc2822;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

use super::date_parser::{DateOrder, find_dates, parse_compact_date};

/// The offsets of the westernmost and easternmost populous time zones.
const EXTREME_OFFSETS: [Offset; 2] = [Offset::constant(-10), Offset::constant(13)];

/// A declared date.
#[derive(Clone, Copy)]
pub(super) struct DeclaredTime {
    /// The date as it is written.
    pub date: Date,
    instant: Option<(Timestamp, Offset)>,
}

impl From<Date> for DeclaredTime {
    fn from(date: Date) -> Self {
        Self { date, instant: None }
    }
}

impl DeclaredTime {
    /// Parses `value`, which may also be `20240318` or a Unix timestamp.
    pub fn parse(value: &str, order: DateOrder) -> Option<Self> {
        let value = value.trim();
        let digits = &value[..value.bytes().take_while(u8::is_ascii_digit).count()];
        match digits.len() {
            8 | 12 | 14 => parse_compact_date(&digits[..8]).map(Self::from),
            10 | 13 if digits.starts_with('1') => {
                let timestamp = Timestamp::from_second(digits[..10].parse().ok()?).ok()?;
                let date = Offset::UTC.to_datetime(timestamp).date();
                Some(Self { date, instant: Some((timestamp, Offset::UTC)) })
            }
            _ => Some(Self {
                date: find_dates(value, order).next()?.date?,
                instant: parse_instant(value),
            }),
        }
    }

    /// The offset, unless it is UTC, which says nothing about the publisher's time zone.
    pub fn local_offset(self) -> Option<Offset> {
        self.instant.map(|(_, offset)| offset).filter(|offset| *offset != Offset::UTC)
    }

    pub fn is_utc(self) -> bool {
        self.instant.is_some_and(|(_, offset)| offset == Offset::UTC)
    }

    pub fn is_full_hour(self) -> bool {
        self.instant.is_some_and(|(timestamp, _)| timestamp.as_second() % 3600 == 0)
    }

    /// Returns the date at `offset`, or as it is written if that or the time is unknown.
    pub fn to_local_date(self, offset: Option<Offset>) -> Date {
        self.instant
            .zip(offset)
            .map_or(self.date, |((timestamp, _), offset)| offset.to_datetime(timestamp).date())
    }

    /// Whether this time falls on `date` in some time zone.
    pub fn may_fall_on(self, date: Date) -> bool {
        match self.instant {
            Some(_) => EXTREME_OFFSETS.into_iter().any(|it| self.to_local_date(Some(it)) == date),
            None => are_adjacent(self.date, date),
        }
    }

    /// Returns the time that has passed since `earlier`, if both have a time.
    pub fn duration_since(self, earlier: Self) -> Option<SignedDuration> {
        Some(self.instant?.0.duration_since(earlier.instant?.0))
    }
}

/// Parses an ISO 8601 or RFC 2822 time with an offset. Midnight is a placeholder for no time.
fn parse_instant(value: &str) -> Option<(Timestamp, Offset)> {
    let (datetime, offset) =
        if value.starts_with(|c: char| c.is_ascii_digit()) && value.get(4..5) == Some("-") {
            // Ruby and SQL put a space before the offset.
            let joined = value
                .rsplit_once(' ')
                .filter(|it| it.1.starts_with(['+', '-']))
                .map(|it| [it.0, it.1].concat());
            let pieces = Pieces::parse(joined.as_deref().unwrap_or(value)).ok()?;
            (pieces.date().to_datetime(pieces.time()?), pieces.to_numeric_offset()?)
        } else {
            let zoned = rfc2822::parse(Some(value).filter(|it| it.contains(':'))?).ok()?;
            (zoned.datetime(), zoned.offset())
        };
    (datetime.time() != Time::midnight()).then_some((offset.to_timestamp(datetime).ok()?, offset))
}

/// Whether `a` and `b` are at most one day apart.
pub(super) fn are_adjacent(a: Date, b: Date) -> bool {
    a.duration_until(b).as_hours().abs() <= 24
}
