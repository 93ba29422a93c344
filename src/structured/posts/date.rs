//! Converts the dates that posts show to ISO 8601.

use super::Post;
use crate::Document;
use crate::html::parse_visible_date;

/// Sets the `date` of each post from its `date_text`. All posts of a page use one format, so a date
/// such as `25/03/2024` decides the order of day and month in `04/03/2024`, whatever the locale.
pub(super) fn assign_iso_dates(posts: &mut [Post], document: &Document) {
    let numbers = || posts.iter().filter_map(|post| split_numeric_date(post.date_text.as_deref()?));
    let is_day_first = numbers().any(|[first, ..]| first > 12);
    let is_month_first = numbers().any(|[_, second, _]| second > 12);
    for post in posts {
        let Some(text) = &post.date_text else { continue };
        let reordered = split_numeric_date(text).filter(|_| is_day_first != is_month_first).map(
            |[first, second, year]| {
                let (day, month) = if is_day_first { (first, second) } else { (second, first) };
                format!("{year}-{month:02}-{day:02}")
            },
        );
        post.date = parse_visible_date(reordered.as_ref().unwrap_or(text), document).map(|it| it.0);
    }
}

/// The numbers of a date in `text` that ends with a year of four digits.
fn split_numeric_date(text: &str) -> Option<[u16; 3]> {
    text.split([' ', ',']).find_map(|word| {
        let mut numbers = word.split(['/', '.', '-']).map(|number| number.parse::<u16>().ok());
        let [first, second, year] = [numbers.next()??, numbers.next()??, numbers.next()??];
        (first <= 31 && second <= 31 && year >= 1000).then_some([first, second, year])
    })
}
