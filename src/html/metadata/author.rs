//! Author extraction: the declared or credited person, or else the publisher.

use super::byline;
use super::json_ld::{Entity, Graph, Key};
use super::keywords::{self, Role, lookup_role};
use super::layout::{PageLayout, is_short_block};
use super::main_entity::PageEntities;
use super::meta_tags::{Field, MetaTags};
use super::person_name::{
    MAX_AUTHORS, clean_declared_name, is_full_name, join_names, reorder_inverted_name,
};
use super::site_names::{SiteNames, to_comparison_key};

/// Returns the author. If `is_dated`, the page is an article, so weaker byline signals count.
pub(super) fn extract_author(
    meta_tags: &MetaTags<'_>,
    entities: &PageEntities<'_>,
    page: &PageLayout<'_>,
    site: &SiteNames,
    is_dated: bool,
) -> Option<String> {
    if let Some(authors) = read_citation_authors(meta_tags, page) {
        return Some(authors);
    }
    let is_person = |name: &str| is_full_name(name) && !site.is_fuzzy_match(name);
    // The first declared value that is not a person's name, and whether it is an organization's.
    let mut fallback: Option<(String, bool)> = None;
    let json_ld_authors =
        entities.main.iter().filter_map(|it| read_json_ld_authors(&meta_tags.graph, *it));
    let meta_authors =
        std::iter::once_with(|| Some((read_meta_authors(meta_tags)?, false))).flatten();
    for (names, is_organization) in json_ld_authors.chain(meta_authors) {
        if !is_organization && is_person(&names) {
            // The declared value is often only the first author, or the uploader.
            let credited = byline::find_adjacent_byline(page)
                .filter(|it| is_person(it) && has_other_names(it, &names));
            return credited.or_else(|| Some(strip_site_name(names, site)));
        }
        // The full name of a blog's owner resembles the site's name.
        if fallback.as_ref().is_none_or(|(first, _)| {
            !is_organization && names.strip_prefix(first).is_some_and(|it| it.starts_with(' '))
        }) {
            fallback = Some((names, is_organization));
        }
    }
    let is_user = fallback
        .as_ref()
        .is_some_and(|(name, is_organization)| !is_organization && !site.is_fuzzy_match(name));
    let declared = fallback.map(|(name, _)| name);
    let visible = byline::find_head_byline(page, is_dated).or_else(|| {
        byline::find_body_byline(page, is_dated).filter(|name| !is_user || is_full_name(name))
    });
    let is_truncated =
        |visible: &String| declared.as_ref().is_some_and(|it| it.starts_with(visible));
    visible
        .filter(|visible| !is_truncated(visible))
        .or(declared)
        .or_else(|| read_card_author(meta_tags).filter(|_| is_dated))
}

/// Whether `credited` has a word, other than "and", that `declared` lacks.
fn has_other_names(credited: &str, declared: &str) -> bool {
    let declared = to_comparison_key(declared);
    let mut words = credited
        .split([' ', ',', '、'])
        .filter(|word| lookup_role(word) != Some(Role::Conjunction));
    words.any(|word| !declared.contains(&to_comparison_key(word)))
}

/// Removes the site's name from `Ada Voss, Harbour Post` or `Ada Voss (Harbour Post)`.
fn strip_site_name(names: String, site: &SiteNames) -> String {
    match names.rsplit_once([',', '(']) {
        Some((names, suffix)) if site.is_fuzzy_match(suffix) => names.trim_end().to_owned(),
        _ => names,
    }
}

/// Reads the authors of a scholarly work, which has a tag for each or a list with semicolons.
fn read_citation_authors(meta_tags: &MetaTags<'_>, page: &PageLayout<'_>) -> Option<String> {
    (0..=1).find_map(|rank| {
        let names = meta_tags.values_with_rank(Field::Creator, rank).flat_map(|it| it.split(';'));
        let names = names
            .take(MAX_AUTHORS)
            .filter_map(|it| clean_declared_name(&reorder_inverted_name(it)));
        join_names(names.map(|name| expand_initials(&name, page).unwrap_or(name)))
    })
}

/// Finds the full form of `Voss A` or `A. Voss` in the head zone.
fn expand_initials(name: &str, page: &PageLayout<'_>) -> Option<String> {
    let is_initials =
        |word: &str| word.len() <= 6 && word.chars().all(|c| c.is_uppercase() || c == '.');
    let (initials, family_name) = match (name.split_once(' ')?, name.rsplit_once(' ')?) {
        ((initials, _), (_, family_name)) if is_initials(initials) => (initials, family_name),
        (_, (family_name, initials)) if is_initials(initials) => (initials, family_name),
        _ => return None,
    };
    let initial = initials.chars().next()?;
    let mut lines =
        page.head.iter().map(|index| &page.blocks[*index]).filter(|it| is_short_block(it));
    lines.find_map(|block| {
        let (before, _) = block.text().split_once(family_name)?;
        let given_names =
            before.rsplit(|c: char| !c.is_alphabetic() && !" .-'’".contains(c)).next()?;
        let given_names = given_names.rsplit(" and ").next()?.trim_start();
        let is_match = given_names.starts_with(initial)
            && given_names.ends_with(' ')
            && given_names.split(' ').count() <= 4;
        is_match.then(|| [given_names, family_name].concat())
    })
}

fn read_meta_authors(meta_tags: &MetaTags<'_>) -> Option<String> {
    let values = |field, rank| meta_tags.values_with_rank(field, rank).take(MAX_AUTHORS);
    let read_authors =
        |rank| join_names(values(Field::Author, rank).filter_map(clean_declared_name));
    (0..=2).find_map(read_authors).or_else(|| {
        // Dublin Core has both `Voss, Ada` and `Ada Voss, Per Holm`.
        let reorder = |name: &str| {
            if name.split(',').all(is_full_name) {
                name.to_owned()
            } else {
                reorder_inverted_name(name)
            }
        };
        let names = values(Field::Creator, 2).flat_map(|it| it.split(';')).take(MAX_AUTHORS);
        join_names(names.filter_map(|name| clean_declared_name(&reorder(name))))
    })
}

/// Reads the row of a Twitter card that is labelled "Written by".
fn read_card_author(meta_tags: &MetaTags<'_>) -> Option<String> {
    let is_author_label = |label: &str| {
        keywords::split_words(label)
            .any(|word| matches!(lookup_role(word), Some(Role::By | Role::Author)))
    };
    let row = (0..=1)
        .find(|row| meta_tags.values_with_rank(Field::CardLabel, *row).any(is_author_label))?;
    let value = meta_tags.values_with_rank(Field::CardValue, row).next()?;
    clean_declared_name(value).filter(|name| name.starts_with(char::is_alphabetic))
}

/// Returns the authors of `work`, and whether they are organizations. Persons take precedence.
fn read_json_ld_authors(graph: &Graph<'_>, work: Entity<'_>) -> Option<(String, bool)> {
    let read_name = |author: Entity<'_>| {
        author.text(Key::Name).and_then(clean_declared_name).or_else(|| {
            let parts = author.texts(Key::GivenName).chain(author.texts(Key::FamilyName));
            clean_declared_name(&parts.collect::<Vec<_>>().join(" "))
        })
    };
    let is_id = |value: &&str| value.contains(['#', '/', ':']);
    let referenced = work.texts(Key::Author).filter(is_id).filter_map(|id| graph.find_by_id(id));
    // A `Role` repeats the property to hold its person.
    let unwrap_role = |author| Entity::entities(author, Key::Author).next().unwrap_or(author);
    let authors: Vec<_> =
        work.entities(Key::Author).chain(referenced).take(MAX_AUTHORS).map(unwrap_role).collect();
    let read_names = |are_organizations: bool| {
        let is_organization = |it: &Entity<'_>| {
            it.texts(Key::Type).all(|kind| !kind.ends_with("Person"))
                && it.texts(Key::Type).any(|kind| kind.ends_with("Organization"))
        };
        authors
            .iter()
            .copied()
            .filter(move |it| is_organization(it) == are_organizations)
            .filter_map(read_name)
    };
    let texts = work
        .texts(Key::Author)
        .filter(|it| !it.starts_with(['#', '_']))
        .filter_map(clean_declared_name);
    let persons = join_names(read_names(false).chain(texts));
    persons.map(|names| (names, false)).or_else(|| Some((join_names(read_names(true))?, true)))
}
