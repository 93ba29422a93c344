//! Metadata extraction: title, author, dates and the other fields of [`Metadata`].
//!
//! `meta_tags` collects the machine-readable declarations, and `layout` locates the visible blocks
//! around the headline. `title`, `author` and `date` reconcile the two. Every search is bounded by
//! a constant, or is one pass over the metadata nodes or the blocks.

mod author;
mod byline;
mod cjk_byline;
mod date;
mod date_parser;
mod dateline;
mod declared_title;
mod json_ld;
mod keywords;
mod language;
mod layout;
mod main_entity;
mod meta_tags;
mod month_names;
mod next_page;
mod nodes;
mod normalize;
mod page_url;
mod person_name;
mod similarity;
mod site_names;
mod tags;
mod timestamp;
mod title;

use url::Url;

pub(crate) use self::date::parse_visible_date;
use self::date_parser::DateOrder;
pub(crate) use self::date_parser::parse_digit;
use self::json_ld::Key;
use self::layout::{PageKind, PageLayout};
use self::main_entity::{EntityKind, PageEntities};
use self::meta_tags::Field;
pub(super) use self::meta_tags::MetaTags;
pub(crate) use self::month_names::parse_month;
use self::next_page::NextPageFinder;
use self::normalize::{normalize_line, resolve_web_url};
use self::site_names::SiteNames;
use self::title::{MAX_TITLE_BYTES, is_h1, is_home_path};
use super::block_builder::MetadataNode;
use crate::document::{Block, Metadata};

impl MetaTags<'_> {
    /// Combines the declared values with the visible `blocks`. Relative URLs resolve against
    /// `base`.
    pub fn metadata(
        &self,
        metadata_nodes: &[MetadataNode<'_>],
        blocks: &[Block],
        url: Option<&Url>,
        base: Option<&Url>,
    ) -> Metadata {
        let first_h1 = blocks.iter().find(|block| is_h1(block)).map(Block::text);
        let entities = self.select_entities(url.map(Url::as_str), first_h1);
        let canonical_url = self.values(Field::Canonical).find_map(|it| resolve_web_url(base, it));
        let canonical = canonical_url.as_deref().filter(|_| url.is_none());
        let canonical = canonical.and_then(|canonical| Url::parse(canonical).ok());
        let page_url = url.or(canonical.as_ref());
        let (host, path) = (page_url.and_then(Url::host_str), page_url.map(Url::path));

        let names = self.collect_site_names(&entities);
        let site = SiteNames::new(&names, host);
        let is_home_page = url.is_some_and(|url| is_home_path(url.path()) && url.query().is_none());
        let titles = self.collect_titles(&entities);
        let work_name = entities.work_name.and_then(normalize_line);
        let title = title::extract_title(
            &titles,
            work_name.as_deref(),
            &site,
            blocks,
            metadata_nodes,
            is_home_page,
        );
        let mut page = PageLayout::new(blocks, metadata_nodes, self.markup, title.block);
        page.kind = self.classify_page(&entities, &page);

        let language = language::extract_language(self, &entities, &page);
        let locale = language.as_deref().and_then(|language| language::find_locale(self, language));
        let order = DateOrder::from_locale(locale.as_deref().or(language.as_deref()), host);
        let dates = date::extract_dates(self, &entities, &page, order, path);
        let is_dated = dates.has_dateline || entities.kind == Some(EntityKind::Article);
        let next_page_finder = NextPageFinder {
            page: &page,
            base,
            page_urls: [
                url.map(Url::as_str),
                canonical_url.as_deref().filter(|it| it.contains("://")),
            ],
            is_article: page.kind == PageKind::Product
                || page.kind != PageKind::Listing
                    && !is_home_page
                    && (dates.has_publication_date
                        || self.has_type("article")
                        || entities.kind == Some(EntityKind::Article)),
        };
        let mut descriptions =
            self.values(Field::Description).chain(entities.texts(Key::Description));
        Metadata {
            title: title.text,
            author: author::extract_author(self, &entities, &page, &site, is_dated),
            date: dates.published.map(|date| date.to_string()),
            modified: dates.modified.map(|date| date.to_string()),
            description: descriptions.find_map(normalize_line),
            site_name: names.into_iter().next().or(title.site),
            language,
            image: self.find_image(&entities, base.or(page_url)),
            tags: tags::extract_tags(self, &entities, &page),
            next_page: next_page_finder.find_next_page(self),
            robots: tags::extract_robots(self),
            canonical_url,
        }
    }

    fn classify_page(&self, entities: &PageEntities<'_>, page: &PageLayout<'_>) -> PageKind {
        if entities.kind.is_some_and(|kind| kind < EntityKind::Topic) {
            PageKind::Other
        } else if self.has_type("product") && !self.has_type("article") {
            PageKind::Product
        } else if page.is_listing() {
            PageKind::Listing
        } else {
            PageKind::Other
        }
    }

    fn find_image(&self, entities: &PageEntities<'_>, base: Option<&Url>) -> Option<String> {
        let json_ld_urls = entities.main.iter().flat_map(|entity| {
            let objects = entity.entities(Key::Image).filter_map(|image| image.text(Key::Url));
            entity.texts(Key::Image).chain(objects)
        });
        self.values(Field::Image).chain(json_ld_urls).find_map(|url| resolve_web_url(base, url))
    }

    /// Returns the declared site names, in descending order of reliability.
    fn collect_site_names(&self, entities: &PageEntities<'_>) -> Vec<String> {
        let publishers = entities.main.iter().flat_map(|it| it.entities(Key::Publisher).take(1));
        let owners = entities.site.into_iter().chain(publishers).chain(entities.organization);
        let json_ld_names = owners.filter_map(|owner| owner.text(Key::Name));
        let meta_values = |rank| self.values_with_rank(Field::SiteName, rank).take(1);
        normalize_distinct(meta_values(0).chain(json_ld_names).chain(meta_values(1)))
    }

    /// Returns the declared titles, in descending order of reliability.
    fn collect_titles(&self, entities: &PageEntities<'_>) -> Vec<String> {
        let name = entities.work_name.filter(|_| entities.kind == Some(EntityKind::Work));
        let meta_values = self.values(Field::Title).take(3);
        normalize_distinct(
            entities
                .texts(Key::Headline)
                .chain(name)
                .chain(meta_values)
                .chain(self.title.as_deref()),
        )
    }
}

fn normalize_distinct<'a>(values: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut distinct = Vec::new();
    for value in values.map(str::trim) {
        if !distinct.contains(&value) {
            distinct.push(value);
        }
    }
    let lines = distinct.into_iter().filter_map(normalize_line);
    lines.filter(|line| line.len() <= MAX_TITLE_BYTES).collect()
}
