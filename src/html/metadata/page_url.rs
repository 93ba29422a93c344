//! Splits a URL into the part that identifies a document and its page number.

use crate::document::{strip_origin, strip_scheme};

/// The names that precede a page number in a path or query.
const PAGE_NAMES: &[&str] = &[
    "page",
    "paged",
    "pages",
    "pg",
    "pag",
    "pagina",
    "pagenum",
    "pagenumber",
    "pageno",
    "pagenr",
    "pageindex",
    "currentpage",
    "curpage",
    "pn",
    "seite",
    "strona",
    "strana",
    "sayfa",
    "sida",
    "sivu",
    "oldal",
    "halaman",
    "trang",
    "pagen",
];
/// The names that precede the offset of a page's first entry.
const OFFSET_NAMES: &[&str] =
    &["start", "offset", "limitstart", "startindex", "skip", "st", "from", "first"];
/// The names of query parameters whose value is an opaque position in a listing.
const CURSOR_NAMES: &[&str] = &["after", "before", "cursor", "updated-max", "max_id", "pagetoken"];

/// The position of a page in its document.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Position {
    Number(u32),
    Offset(u32),
    Cursor,
}

pub(super) struct PageUrl {
    /// Without `www.`. Empty for a relative URL.
    pub host: String,
    /// The lower-case path without page number, extension, `index` and trailing slash.
    pub stem: String,
    /// The query parameters, except for the position.
    parameters: Vec<(String, String)>,
    /// The position, if a name such as `page` marks it.
    pub position: Option<Position>,
}

impl PageUrl {
    pub fn parse(url: &str) -> Self {
        let url = url.split('#').next().unwrap_or_default().to_ascii_lowercase();
        let host = strip_scheme(&url).and_then(|rest| rest.split(['/', '?']).next());
        // Without URL rewriting, the path follows `index.php?`.
        let routed = url.replacen("/index.php?/", "/", 1);
        let (path, query) = routed.split_once('?').unwrap_or((&routed, ""));
        let (mut parameters, mut position) = (Vec::new(), None);
        for parameter in query.split(['&', ';']).filter(|it| !it.is_empty()).take(32) {
            let (name, value) = parameter.split_once('=').unwrap_or((parameter, ""));
            match parse_parameter(name, value) {
                Some(parsed) => position = position.or(Some(parsed)),
                None => parameters.push((name.to_owned(), value.to_owned())),
            }
        }
        let (stem, path_position) = split_path(strip_origin(path));
        let position = position.or(path_position);
        let host = host.unwrap_or_default().trim_start_matches("www.").to_owned();
        Self { host, stem, parameters, position }
    }

    /// Splits an unnamed number of at most three digits off the stem: `/ferry/2`, `/ferry_2`.
    pub fn split_trailing_number(&self) -> Option<(&str, u32)> {
        let (stem, number) = self.stem.rsplit_once(['/', '-', '_', ',', '.'])?;
        let is_number = number.len() <= 3 && !number.starts_with(['0', '+']);
        Some((stem.trim_end_matches('/'), number.parse().ok().filter(|_| is_number)?))
    }

    /// Whether a segment of the path is that of a forum's threads.
    pub fn is_thread(&self) -> bool {
        self.stem.split('/').any(|segment| {
            matches!(
                segment,
                "discussion"
                    | "thread"
                    | "threads"
                    | "showthread"
                    | "viewtopic"
                    | "forum"
                    | "forums"
            )
        })
    }

    /// Whether a parameter of both URLs, such as a thread's id, has different values.
    pub fn has_conflicting_parameter(&self, other: &Self) -> bool {
        // Session ids change between requests.
        let stable = self.parameters.iter().filter(|(_, value)| value.len() < 24);
        stable
            .into_iter()
            .any(|(name, value)| other.parameters.iter().any(|it| it.0 == *name && it.1 != *value))
    }

    /// The number of parameters that `other` lacks.
    pub fn count_added_parameters(&self, other: &Self) -> usize {
        self.parameters.iter().filter(|it| !other.parameters.contains(it)).count()
    }
}

fn parse_parameter(name: &str, value: &str) -> Option<Position> {
    if CURSOR_NAMES.contains(&name) || name == "offset" && value.len() >= 10 {
        return Some(Position::Cursor);
    }
    let number = value.parse().ok()?;
    let name: String =
        name.trim_end_matches("%5d").chars().filter(char::is_ascii_alphabetic).collect();
    match name.as_str() {
        "perpage" | "itemsperpage" | "resultsperpage" => None,
        // With more digits, `p` is the id of a post.
        "p" if value.len() <= 2 => Some(Position::Number(number)),
        name if PAGE_NAMES.contains(&name) || name.ends_with("page") => {
            Some(Position::Number(number))
        }
        name if OFFSET_NAMES.contains(&name) || name.ends_with("offset") => {
            Some(Position::Offset(number))
        }
        _ => None,
    }
}

/// Returns the stem of `path` and the last named page number in it: `/page/2`, `-p2`, `index2`.
fn split_path(path: &str) -> (String, Option<Position>) {
    let is_extension =
        |it: &str| (2..=5).contains(&it.len()) && it.bytes().all(|byte| byte.is_ascii_alphabetic());
    let path = path.rsplit_once('.').filter(|(_, it)| is_extension(it)).map_or(path, |it| it.0);
    let mut remainder = path;
    while let Some(last_digit) = remainder.rfind(|c: char| c.is_ascii_digit()) {
        remainder = path[..last_digit].trim_end_matches(|c: char| c.is_ascii_digit());
        let (digits, after) = (&path[remainder.len()..=last_digit], &path[last_digit + 1..]);
        let named = remainder.strip_suffix(['/', '-', '_', ':', '=', ',']).unwrap_or(remainder);
        let before = named.trim_end_matches(|c: char| c.is_ascii_lowercase());
        let is_last = after.trim_matches('/').is_empty();
        let is_delimited = !after.starts_with(char::is_alphabetic) && digits.len() <= 5;
        let position = match &named[before.len()..] {
            name if PAGE_NAMES.contains(&name) => Position::Number,
            "p" | "index" if digits.len() <= 3 && is_last => Position::Number,
            "start" | "offset" if is_last && before.ends_with('/') => Position::Offset,
            "o" if named == remainder && digits.ends_with(['0', '5']) => Position::Offset,
            _ => continue,
        };
        if let Some(number) = digits.parse().ok().filter(|_| is_delimited) {
            let stem =
                [before.trim_end_matches(['/', '-', '_', ',', '.']), after.trim_end_matches('/')];
            return (stem.concat(), Some(position(number)));
        }
    }
    (path.strip_suffix("/index").unwrap_or(path).trim_end_matches('/').to_owned(), None)
}
