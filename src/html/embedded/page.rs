//! What a page's markup says about its identity, and which records of the state match it.

use url::Url;

use super::state::{State, Value, ValueId};
use crate::document::{Store, Tag};
use crate::html::attr::Attr;
use crate::html::block_builder::{MetadataNode, truncate_attribute};

const TITLE_KEYS: [&str; 6] = ["title", "headline", "headlines", "subject", "hed", "name"];
const URL_KEYS: [&str; 9] =
    ["slug", "url", "canonical_url", "canonicalUrl", "permalink", "path", "uri", "href", "link"];
const MAX_TITLE_BYTES: usize = 400;

#[derive(Default)]
pub(super) struct PageIdentity {
    /// The normalized texts of `title`, `og:title` and the first `h1`.
    titles: Vec<String>,
    /// The last two path segments and the query values of the page's URL.
    url_parts: Vec<String>,
    /// The primary subtag of the page's language.
    language: String,
    pub has_headline: bool,
}

impl PageIdentity {
    pub fn new(metadata_nodes: &[MetadataNode<'_>], store: &Store, page_url: Option<&Url>) -> Self {
        let find_node = |tag, attr, value: &str| {
            let mut nodes =
                metadata_nodes.iter().map(|it| it.node).filter(|it| it.tag() == Some(tag));
            nodes.find(|node| value.is_empty() || node.attr(attr).is_some_and(|it| it == value))
        };
        let headline = store.records.iter().find(|record| record.level == 1);
        let titles = [
            find_node(Tag::Title, Attr::Name, "")
                .and_then(|it| Some(it.first_child()?.text().into())),
            find_node(Tag::Meta, Attr::Property, "og:title").and_then(|it| it.attr(Attr::Content)),
            headline.map(|record| store.text[record.text.range()].into()),
        ];
        let canonical = find_node(Tag::Link, Attr::Rel, "canonical");
        let canonical = canonical.and_then(|link| Url::parse(&link.attr(Attr::Href)?).ok());
        let language = find_node(Tag::Html, Attr::Lang, "").and_then(|html| html.attr(Attr::Lang));
        Self {
            titles: titles.iter().flatten().map(|title| normalize_title(title)).collect(),
            url_parts: page_url.or(canonical.as_ref()).map(collect_url_parts).unwrap_or_default(),
            language: get_primary_subtag(&language.unwrap_or_default()).to_ascii_lowercase(),
            has_headline: headline.is_some(),
        }
    }

    /// Whether `title` is the page's title, with or without the site name.
    pub fn matches_title(&self, title: &str) -> bool {
        let title = normalize_title(title);
        self.titles.iter().any(|page_title| {
            let is_prefix = page_title.starts_with(&title) && title.len() * 3 >= page_title.len();
            let is_suffix = page_title.ends_with(&title) && title.len() * 2 > page_title.len();
            title.len() >= 4 && (is_prefix || is_suffix)
        })
    }

    /// Whether the slug, URL or ID of `record` is in the page's URL.
    pub fn matches_url(&self, state: &State, record: ValueId) -> bool {
        let is_last_part = |part: &str| self.url_parts.first().is_some_and(|last| last == part);
        let is_id = |id: &str| id.len() >= 3 && self.url_parts.iter().any(|part| part == id);
        self.iterate_urls(state, record)
            .filter_map(|url| iterate_segments(url).next())
            .any(is_last_part)
            || state.find_text(record, &["id"]).is_some_and(is_id)
    }

    /// Whether `record` has a title and a URL or language, and they are those of another page.
    pub fn is_other_page(&self, state: &State, record: ValueId) -> bool {
        self.find_title(state, record).is_some_and(|title| {
            let has_other_url = self.iterate_urls(state, record).next().is_some()
                && !self.matches_url(state, record);
            (has_other_url || self.has_other_language(state, record)) && !self.matches_title(title)
        })
    }

    pub fn has_url(&self) -> bool {
        !self.url_parts.is_empty()
    }

    pub fn has_other_language(&self, state: &State, record: ValueId) -> bool {
        let language = state.find_text(record, &["locale", "lang", "language"]);
        !self.language.is_empty()
            && language.is_some_and(|it| is_language_tag(it) && !self.has_language(it))
    }

    fn has_language(&self, tag: &str) -> bool {
        get_primary_subtag(tag).eq_ignore_ascii_case(&self.language)
    }

    /// If `object` maps languages to translations, returns the one for the page, or else the first.
    pub fn select_translation(&self, state: &State, object: ValueId) -> Option<ValueId> {
        let members = || state.iterate_members(object).take(64);
        let is_translated = members().all(|(key, _)| is_language_tag(key))
            && members().any(|(key, _)| self.has_language(key) || get_primary_subtag(key) == "en");
        let translation =
            members().find(|(key, _)| self.has_language(key)).or_else(|| members().next());
        translation.filter(|_| is_translated).map(|(_, value)| value)
    }

    pub fn find_title<'s>(&self, state: &'s State, record: ValueId) -> Option<&'s str> {
        TITLE_KEYS.iter().find_map(|key| self.unwrap_text(state, state.get(record, key)?))
    }

    fn iterate_urls<'s>(&self, state: &'s State, record: ValueId) -> impl Iterator<Item = &'s str> {
        URL_KEYS.iter().filter_map(move |key| self.unwrap_text(state, state.get(record, key)?))
    }

    /// Returns the short string that `id` is or wraps, as in `{"rendered": "Tides"}`.
    pub fn unwrap_text<'s>(&self, state: &'s State, mut id: ValueId) -> Option<&'s str> {
        for _ in 0..3 {
            id = match state.get_value(id) {
                Value::String { .. } => {
                    return state
                        .get_text(id)
                        .filter(|it| (1..=MAX_TITLE_BYTES).contains(&it.len()));
                }
                Value::Array(items) if items.len() <= 2 => *items.last()?,
                _ => self.select_translation(state, id).or_else(|| {
                    let keys = ["rendered", "basic", "text", "value", "current", "default", "main"];
                    keys.iter().find_map(|key| state.get(id, key))
                })?,
            };
        }
        None
    }
}

/// Returns the lower-case letters and digits of `title`.
fn normalize_title(title: &str) -> String {
    let title = htmlize::unescape(truncate_attribute(title));
    title.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn collect_url_parts(url: &Url) -> Vec<String> {
    let segments = iterate_segments(url.path()).take(2).map(str::to_owned);
    segments.chain(url.query_pairs().take(4).map(|(_, value)| value.into_owned())).collect()
}

/// Yields the segments of `path` from the last, without an `.html` extension.
fn iterate_segments(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit('/').filter(|it| !it.is_empty()).map(|it| it.trim_end_matches(".html"))
}

fn get_primary_subtag(tag: &str) -> &str {
    tag.split(['-', '_']).next().unwrap_or_default()
}

fn is_language_tag(tag: &str) -> bool {
    tag.len() <= 7 && matches!(get_primary_subtag(tag).as_bytes(), [b'a'..=b'z', b'a'..=b'z'])
}
