//! Reconciles the declared and the visible dates of publication and modification.

use std::ops::Range;

use jiff::SignedDuration;
use jiff::civil::Date;

use super::date_parser::{DateOrder, find_date_in_path, find_dates};
use super::dateline::DatelineReader;
use super::json_ld::Key;
use super::layout::PageLayout;
use super::main_entity::PageEntities;
use super::meta_tags::{Field, MetaTags};
use super::timestamp::{DeclaredTime, are_adjacent};
use crate::document::Document;

/// The maximum number of declared publication times that are searched for a local one.
const MAX_DECLARED_TIMES: usize = 4;
/// A change within this time of the publication is made on the same day.
const MAX_SAME_DAY_DELAY: SignedDuration = SignedDuration::from_mins(30);

pub(super) struct PageDates {
    pub published: Option<Date>,
    pub modified: Option<Date>,
    /// Whether `published` is more than a copy of `modified`.
    pub has_publication_date: bool,
    /// Whether `published` is more than the footer's date of the last change.
    pub has_dateline: bool,
}

/// Extracts the dates of `page`, whose URL has `path`, reading ambiguous ones in `order`.
pub(super) fn extract_dates(
    meta_tags: &MetaTags<'_>,
    entities: &PageEntities<'_>,
    page: &PageLayout<'_>,
    order: DateOrder,
    path: Option<&str>,
) -> PageDates {
    let parse = |value| DeclaredTime::parse(value, order);
    let meta_values = |rank| meta_tags.values_with_rank(Field::Published, rank);
    let mut modified =
        entities.texts(Key::Modified).chain(meta_tags.values(Field::Modified)).find_map(parse);
    let values = meta_values(0).chain(entities.texts(Key::Published)).chain(meta_values(1));
    let mut published =
        select_local_time(values.chain(entities.texts(Key::Created)).filter_map(parse));

    let mut reader = DatelineReader {
        page,
        order,
        declared: [published, modified].map(|it| it.map(|it| it.date)),
    };
    if page.markup.has_microdata && (published.is_none() || modified.is_none()) {
        let microdata = reader.read_microdata_dates();
        published = published.or(microdata.published.map(DeclaredTime::from));
        modified = modified.or(microdata.modified.map(DeclaredTime::from));
        reader.declared[0] = published.map(|it| it.date);
    }
    let offset = [published, modified].into_iter().flatten().find_map(DeclaredTime::local_offset);
    let mut visible = reader.read_head_dates();
    let url_date = path.and_then(find_date_in_path);
    // Two of the three sources outvote the third.
    let is_outvoted = |date: &Date| {
        url_date.is_some_and(|it| {
            published.is_some_and(|published| published.date == it) && !are_adjacent(it, *date)
        })
    };
    let displayed = visible.published.filter(|it| !is_outvoted(it)).or(url_date);
    // A scholarly page also shows the dates of submission, acceptance and the issue.
    let citation_date = meta_tags.values(Field::CitationDate).find_map(parse).map(|it| it.date);
    let date = citation_date.or_else(|| match (published, displayed) {
        (Some(published), Some(displayed))
            if is_publication_date(displayed, published, modified) =>
        {
            Some(displayed)
        }
        (Some(published), _) => Some(published.to_local_date(offset)),
        (None, _) => displayed.or_else(|| meta_values(2).find_map(parse).map(|it| it.date)),
    });
    if date.is_none() {
        visible = visible.or(reader.read_body_dates());
    }

    let has_publication_date = date.or(visible.published).is_some();
    let has_dateline = has_publication_date || visible.modified.is_some();
    if !has_dateline {
        visible.modified = reader.read_footer_date();
    }
    // If only a modification date is visible, it is also the publication date.
    let date = date.or(visible.published).or(visible.modified);

    let declared_modified = modified.and_then(|modified| {
        let local_date = modified.to_local_date(offset);
        match published.and_then(|published| modified.duration_since(published)) {
            Some(delay) if delay.is_negative() => None,
            Some(delay) if delay <= MAX_SAME_DAY_DELAY && offset.is_none() => date,
            Some(_) if date.is_some_and(|date| modified.may_fall_on(date)) => {
                date.max(Some(local_date))
            }
            _ => Some(local_date),
        }
    });
    let is_later = |modified: &Date| date.is_none_or(|date| date <= *modified);
    PageDates {
        has_publication_date,
        has_dateline,
        published: date,
        modified: [declared_modified, visible.modified].into_iter().flatten().find(is_later),
    }
}

/// Finds the first full date in `text`, a short text of `document`. Returns it as `YYYY-MM-DD` with
/// its byte range. The page's language and domain decide the order of day and month.
pub(crate) fn parse_visible_date(
    text: &str,
    document: &Document,
) -> Option<(String, Range<usize>)> {
    let metadata = document.metadata();
    let url = document.url().or(metadata.canonical_url.as_deref());
    let host = url.and_then(|url| url.split_once("//")?.1.split(['/', ':', '?', '#']).next());
    let order = DateOrder::from_locale(metadata.language.as_deref(), host);
    find_dates(text, order).find_map(|it| Some((it.date?.to_string(), it.range)))
}

/// Returns the first of `times`, or if that is in UTC, a local form of the same time.
fn select_local_time(mut times: impl Iterator<Item = DeclaredTime>) -> Option<DeclaredTime> {
    let first = times.next()?;
    let is_local_form = |time: &DeclaredTime| match time.duration_since(first) {
        Some(difference) => !time.is_utc() && difference.abs() <= MAX_SAME_DAY_DELAY,
        None => time.date != first.date && first.may_fall_on(time.date),
    };
    let mut others = times.take(if first.is_utc() { MAX_DECLARED_TIMES } else { 0 });
    others.find(is_local_form).or(Some(first))
}

/// Whether the `displayed` date overrides the declared one, which may be in UTC or be the time of a
/// site migration.
fn is_publication_date(
    displayed: Date,
    published: DeclaredTime,
    modified: Option<DeclaredTime>,
) -> bool {
    // A full hour in UTC may be local midnight, which stands for the whole day.
    let min_delay_hours = if published.is_utc() && published.is_full_hour() { 24 } else { 12 };
    let is_modification = displayed > published.date
        && modified.is_some_and(|modified| {
            let delay = modified.duration_since(published);
            modified.date == displayed
                && delay.map_or(!are_adjacent(published.date, displayed), |it| {
                    it.as_hours() >= min_delay_hours
                })
        });
    if are_adjacent(displayed, published.date) {
        // The declared date is the local one if it has a local offset.
        return !is_modification
            && (displayed == published.date || published.local_offset().is_none());
    }
    // A date after the last change is that of an event, or the date of the request.
    !is_modification
        && modified
            .is_none_or(|modified| displayed <= modified.date || modified.may_fall_on(displayed))
}
