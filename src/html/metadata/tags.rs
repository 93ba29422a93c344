//! The fields that are lists: tags and robots directives.

use super::json_ld::Key;
use super::layout::{PageLayout, Zone};
use super::main_entity::PageEntities;
use super::meta_tags::{Field, MetaTags};
use super::nodes::{has_token, read_element_text};
use super::normalize::normalize_line;
use crate::html::attr::Attr;
use crate::html::block_builder::MetadataNode;

/// The maximum number of tags or directives, and the maximum length of each.
const MAX_ENTRIES: usize = 64;
const MAX_ENTRY_BYTES: usize = 100;
const COMMAS: &[char] = &[',', '，', '、', '،'];

/// Distinct entries, ignoring ASCII case.
#[derive(Default)]
struct Entries(Vec<String>);

impl Entries {
    fn add_entry(&mut self, entry: &str) {
        let entry = entry.trim();
        if (1..=MAX_ENTRY_BYTES).contains(&entry.len())
            && self.0.len() < MAX_ENTRIES
            && !self.0.iter().any(|known| known.eq_ignore_ascii_case(entry))
        {
            self.0.push(entry.to_owned());
        }
    }

    /// Adds the entries of `list`. If it has semicolons, its commas are part of the entries.
    fn add_list(&mut self, list: &str) {
        let list = normalize_line(list).unwrap_or_default();
        let separators =
            if list.trim_end_matches(';').contains([';', '；']) { &[';', '；'] } else { COMMAS };
        list.trim_end_matches(';')
            .split(separators)
            .take(MAX_ENTRIES)
            .for_each(|entry| self.add_entry(entry));
    }

    /// Adds `values` that should each be one tag. A sole value is often a list nevertheless.
    fn add_tags(&mut self, values: impl Iterator<Item = impl AsRef<str>>) {
        let values: Vec<_> = values.take(MAX_ENTRIES).collect();
        match &values[..] {
            [value] if is_list(value.as_ref()) => self.add_list(value.as_ref()),
            _ => values
                .iter()
                .filter_map(|it| normalize_line(it.as_ref()))
                .for_each(|tag| self.add_entry(&tag)),
        }
    }
}

/// Whether `value` has more separators than a tag such as `Portland, Oregon` or `10,000 steps`.
fn is_list(value: &str) -> bool {
    let mut later_parts = value.split(COMMAS).skip(1);
    let is_tag_suffix = |part: &str| part.starts_with(|c: char| c == ' ' || c.is_ascii_digit());
    value.contains("; ")
        || later_parts.next().is_some_and(|part| !is_tag_suffix(part))
        || later_parts.next().is_some()
}

/// Returns the distinct tags from the most reliable source that has any.
pub(super) fn extract_tags(
    meta_tags: &MetaTags<'_>,
    entities: &PageEntities<'_>,
    page: &PageLayout<'_>,
) -> Vec<String> {
    let mut tags = Entries::default();
    tags.add_tags(meta_tags.values_with_rank(Field::Tags, 0));
    for entity in &entities.main {
        if tags.0.is_empty() {
            let terms = entity.entities(Key::KeywordEntry).filter_map(|term| term.text(Key::Name));
            tags.add_tags(entity.texts(Key::KeywordEntry).chain(terms));
            entity.texts(Key::Keywords).for_each(|list| tags.add_list(list));
        }
    }
    if tags.0.is_empty() && page.markup.has_tag_anchor {
        let is_tag_link = |it: &MetadataNode<'_>| has_token(it.node, Attr::Rel, "tag");
        for zone in [Zone::Head, Zone::Body] {
            let links = page.find_nodes(zone, is_tag_link, MAX_ENTRIES).into_iter();
            let links = links.filter(|(index, _)| page.classify_block(*index) == zone);
            links
                .filter_map(|(_, link)| normalize_line(&read_element_text(link.node)))
                .for_each(|tag| tags.add_entry(&tag));
        }
    }
    if tags.0.is_empty() {
        meta_tags.values(Field::Tags).take(MAX_ENTRIES).for_each(|list| tags.add_list(list));
    }
    tags.0
}

/// Returns the directives for all crawlers. One with a value has the form `max-snippet:50`.
pub(super) fn extract_robots(meta_tags: &MetaTags<'_>) -> Vec<String> {
    let mut directives = Entries::default();
    for list in meta_tags.values(Field::Robots).take(MAX_ENTRIES).filter_map(normalize_line) {
        let list = list.to_ascii_lowercase().replace(": ", ":");
        // Spaces also separate directives, except in this one's date, which may contain a comma.
        let (list, expiry) = list.split_at(list.find("unavailable_after").unwrap_or(list.len()));
        let expiry = expiry.replacen("day,", "day", 1);
        for directive in list.split([',', ';', ' ']).chain(expiry.split([',', ';'])) {
            match directive.trim() {
                "none" => {
                    ["noindex", "nofollow"].into_iter().for_each(|it| directives.add_entry(it))
                }
                directive => directives.add_entry(directive),
            }
        }
    }
    directives.0
}
