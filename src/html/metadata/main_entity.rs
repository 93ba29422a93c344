//! Selects the JSON-LD entities that describe the page itself, and not a teaser or a review on it.

use std::cell::LazyCell;

use super::json_ld::{Entity, Graph, Key, strip_type_prefix};
use super::similarity::{compute_overlap, hash_title_words};
use crate::document::strip_origin;
use crate::document::text::starts_with_ignore_case;

/// The maximum number of entities compared with the page.
const MAX_CANDIDATES: usize = 64;
/// The minimum word overlap between the name of an entity and a title that it matches.
const MIN_NAME_OVERLAP: f32 = 0.6;

/// A class of schema.org types. Those that can describe the page come first, in order of priority.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum EntityKind {
    Article,
    /// Any `CreativeWork` that is in no other class.
    Work,
    Review,
    /// Something that an article or review can be about, such as a book or a product.
    Topic,
    Page,
    /// A video, sound or image, which is usually embedded in other content.
    Media,
    Site,
    Organization,
    Other,
}

impl EntityKind {
    fn from_type(name: &str) -> Option<Self> {
        let name = strip_type_prefix(name).as_bytes();
        let mut buffer = [0; 16];
        let suffix = &name[name.len().saturating_sub(buffer.len())..];
        let lowercase = &mut buffer[..suffix.len()];
        lowercase.copy_from_slice(suffix);
        lowercase.make_ascii_lowercase();
        let has_suffix =
            |suffixes: &[&str]| suffixes.iter().any(|it| lowercase.ends_with(it.as_bytes()));
        Some(match () {
            () if has_suffix(&[
                "article",
                "blogposting",
                "forumposting",
                "mediaposting",
                "report",
            ]) =>
            {
                Self::Article
            }
            () if has_suffix(&["page"]) => Self::Page,
            () if has_suffix(&["website"]) => Self::Site,
            () if has_suffix(&["organization", "corporation"]) => Self::Organization,
            () if has_suffix(&[
                "person", "list", "comment", "answer", "blog", "series", "rating",
            ]) =>
            {
                Self::Other
            }
            () if has_suffix(&["object"]) => Self::Media,
            () if has_suffix(&["recipe", "howto", "course", "creativework"]) => Self::Work,
            () if has_suffix(&["review"]) => Self::Review,
            () if has_suffix(&["product", "book", "movie", "application", "game", "album"]) => {
                Self::Topic
            }
            () if has_suffix(&["periodical", "issue", "volume", "wpheader", "wpfooter"]) => {
                Self::Other
            }
            () => return None,
        })
    }

    fn from_entity(entity: Entity<'_>) -> Self {
        // schema.org has about 200 types of `CreativeWork`, which only their properties identify.
        let is_work = || {
            [Key::Author, Key::Published, Key::Created, Key::Headline]
                .into_iter()
                .any(|key| entity.has(key))
        };
        let kind = entity.texts(Key::Type).filter_map(Self::from_type).min();
        kind.unwrap_or_else(|| if is_work() { Self::Work } else { Self::Other })
    }
}

/// The URLs and titles by which an entity is recognised as the page's own.
pub(super) struct PageIdentity<'a> {
    pub urls: [Option<&'a str>; 2],
    pub titles: [Option<&'a str>; 3],
}

impl PageIdentity<'_> {
    /// Whether `entity` has one of the page's URLs. `None` if either side has no URL.
    fn matches_url(&self, entity: Entity<'_>) -> Option<bool> {
        let pages = entity
            .entities(Key::MainEntityOfPage)
            .flat_map(|page| [page.text(Key::Id), page.text(Key::Url)]);
        let direct = [Key::Url, Key::Id, Key::MainEntityOfPage].map(|key| entity.text(key));
        let urls = direct.into_iter().chain(pages).flatten();
        let urls = urls.filter(|url| url.starts_with('/') || starts_with_ignore_case(url, "http"));
        let page_paths = self.urls.map(|url| url.map(extract_path));
        urls.filter(|_| page_paths != [None; 2])
            .map(|url| page_paths.contains(&Some(extract_path(url))))
            .max()
    }
}

/// Returns the path of `url` without a trailing slash, or its path and query if that is empty.
fn extract_path(url: &str) -> &str {
    let path_and_query = strip_origin(url).split('#').next().unwrap_or_default();
    let path = path_and_query.split('?').next().unwrap_or_default().trim_end_matches('/');
    if path.is_empty() { path_and_query.trim_end_matches('/') } else { path }
}

struct Candidate<'g> {
    entity: Entity<'g>,
    kind: EntityKind,
    /// Positive if there is evidence that the entity is the page's own, negative for the opposite.
    score: f32,
    /// Whether its name matches a title, or a page declares it as its `mainEntity`.
    is_confirmed: bool,
}

/// The top-level entities of a page's JSON-LD, by their relation to the page.
#[derive(Default)]
pub(super) struct PageEntities<'g> {
    /// Those that describe the page, in descending order of reliability.
    pub main: Vec<Entity<'g>>,
    /// The kind of the first of `main`.
    pub kind: Option<EntityKind>,
    /// The name of the first of `main` that is a work other than an article, such as a recipe.
    pub work_name: Option<&'g str>,
    pub site: Option<Entity<'g>>,
    pub organization: Option<Entity<'g>>,
}

impl<'g> PageEntities<'g> {
    pub fn select(graph: &'g Graph<'_>, identity: &PageIdentity<'_>) -> Self {
        let (mut selected, mut candidates) = (Self::default(), Vec::new());
        for entity in graph.top_level_entities() {
            match EntityKind::from_entity(entity) {
                EntityKind::Site => selected.site = selected.site.or(Some(entity)),
                EntityKind::Organization => {
                    selected.organization = selected.organization.or(Some(entity))
                }
                EntityKind::Other => {}
                EntityKind::Media if !entity.has(Key::Name) => {}
                _ if candidates.len() == MAX_CANDIDATES || entity.is_reference() => {}
                kind => {
                    candidates.push(Candidate { entity, kind, score: 0.0, is_confirmed: false })
                }
            }
        }
        score_candidates(&mut candidates, identity);
        let count = |kind| candidates.iter().filter(|it| it.kind == kind).count();
        let has_single_review = count(EntityKind::Review) == 1;
        let has_reviewed_item =
            count(EntityKind::Topic) + count(EntityKind::Work) + count(EntityKind::Article) > 0;
        candidates.retain(|it| match it.kind {
            EntityKind::Review => {
                has_single_review
                    && (it.is_confirmed
                        || !has_reviewed_item
                            && it.score >= 0.0
                            && (it.score > 0.0 || !it.entity.has(Key::Name)))
            }
            EntityKind::Media => it.is_confirmed,
            _ => it.score > -1.0,
        });
        candidates.sort_by(|a, b| a.kind.cmp(&b.kind).then(b.score.total_cmp(&a.score)));

        let is_work = |it: &&Candidate<'_>| it.kind < EntityKind::Page;
        let mut works = candidates.iter().filter(is_work);
        let primary = works.clone().find(|it| it.score >= 0.0).or_else(|| works.next());
        let describes_primary = |it: &&Candidate<'_>| {
            primary.is_some_and(|primary| {
                let id = it.entity.text(Key::Id);
                it.entity != primary.entity
                    && (id.is_some() && id == primary.entity.text(Key::Id)
                        // A topic has its own author and date, such as those of a reviewed book.
                        || it.kind != EntityKind::Topic && (it.is_confirmed && it.score + 0.3 >= primary.score.min(1.0) || it.kind != primary.kind && it.score >= 0.0))
            })
        };
        let duplicates = candidates.iter().filter(is_work).filter(describes_primary);
        let pages = candidates.iter().filter(|it| it.kind == EntityKind::Page).take(3);
        let media =
            candidates.iter().filter(|it| it.kind == EntityKind::Media && primary.is_none());
        for candidate in
            primary.into_iter().chain(duplicates.take(3)).chain(pages).chain(media.take(1))
        {
            selected.kind = selected.kind.or(Some(candidate.kind));
            if candidate.kind == EntityKind::Work {
                selected.work_name = selected.work_name.or(candidate.entity.text(Key::Name));
            }
            selected.main.push(candidate.entity);
        }
        selected
    }

    /// The first value of `key` in each entity that describes the page.
    pub fn texts(&self, key: Key) -> impl Iterator<Item = &'g str> {
        self.main.iter().filter_map(move |entity| entity.text(key))
    }
}

fn score_candidates(candidates: &mut [Candidate<'_>], identity: &PageIdentity<'_>) {
    let titles = LazyCell::new(|| identity.titles.map(|title| title.map(hash_title_words)));
    let mut main_entities = Vec::new();
    let page_count = candidates.iter().filter(|it| it.kind == EntityKind::Page).count();
    let is_sole_work = candidates.len() == page_count + 1;
    for page in candidates.iter().filter(|it| it.kind == EntityKind::Page) {
        // Several values are the entries of a list.
        let mut entities = page.entity.entities(Key::MainEntity);
        if let (Some(entity), None) = (entities.next(), entities.next())
            && identity.matches_url(page.entity) != Some(false)
        {
            main_entities.push(entity);
        }
    }
    for candidate in
        candidates.iter_mut().filter(|it| it.kind != EntityKind::Page || page_count > 1)
    {
        let entity = candidate.entity;
        let matches_url = identity.matches_url(entity);
        if is_sole_work && candidate.kind == EntityKind::Article && matches_url != Some(false) {
            continue;
        }
        let name =
            entity.text(Key::Headline).or_else(|| entity.text(Key::Name)).map(hash_title_words);
        let overlap = name.and_then(|name| {
            titles.iter().flatten().map(|title| compute_overlap(&name, title)).reduce(f32::max)
        });
        let is_main_entity = main_entities.contains(&entity);
        candidate.is_confirmed = is_main_entity || overlap.is_some_and(|it| it >= MIN_NAME_OVERLAP);
        // A different URL or name alone is common: syndication, or a title for search engines.
        let name_score = match overlap {
            Some(overlap) if overlap >= MIN_NAME_OVERLAP => overlap,
            Some(overlap) if overlap < 0.3 => -0.6,
            _ => 0.0,
        };
        let url_score = matches_url.map_or(0.0, |matches| if matches { 0.7 } else { -0.5 });
        candidate.score = name_score + url_score + f32::from(is_main_entity);
    }
}
