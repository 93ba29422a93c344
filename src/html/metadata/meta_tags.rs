//! Collects the machine-readable declarations: meta tags, links, microdata and JSON-LD.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::json_ld::{Graph, Key, strip_type_prefix};
use super::main_entity::{PageEntities, PageIdentity};
use super::normalize::normalize_paragraphs;
use crate::document::Tag;
use crate::html::attr::Attr;
use crate::html::block_builder::MetadataNode;
use crate::html::parser::Node;

const MAX_TYPES: usize = 32;
/// The maximum length of a recognised type name or meta tag name.
const MAX_NAME_BYTES: usize = 48;

/// The metadata field that a meta tag or link declares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Field {
    Title,
    Description,
    SiteName,
    Author,
    /// An author in bibliographic form, such as `Voss, Ada`.
    Creator,
    /// The label and the value of a Twitter card's row, such as "Written by" and a name.
    CardLabel,
    CardValue,
    Published,
    /// The publication date of a scholarly work.
    CitationDate,
    Modified,
    Language,
    Canonical,
    Image,
    Tags,
    Next,
    Robots,
    Type,
    /// An Open Graph tag of a product. Its rank is an index into [`PRODUCT_PROPERTIES`].
    Product,
}

/// The schema.org names of the Open Graph tags of a product, and `salePrice` and `regularPrice`.
const PRODUCT_PROPERTIES: [&str; 8] =
    ["price", "salePrice", "regularPrice", "priceCurrency", "availability", "sku", "gtin", "brand"];

/// Maps the lower-case meta tag `name` to its field and rank. A lower rank is more reliable.
fn lookup_meta_field(name: &[u8]) -> Option<(Field, u8)> {
    use Field::*;
    Some(match name {
        b"og:title" => (Title, 0),
        b"twitter:title" => (Title, 1),
        b"citation_title" | b"bepress_citation_title" | b"eprints.title" => (Title, 0),
        b"dc.title" | b"dcterms.title" | b"parsely-title" => (Title, 2),
        b"description" => (Description, 0),
        b"og:description" => (Description, 1),
        b"twitter:description" | b"dc.description" | b"dcterms.description" => (Description, 2),
        b"citation_abstract" | b"dcterms.abstract" => (Description, 3),
        b"og:site_name" => (SiteName, 0),
        b"citation_journal_title" | b"prism.publicationname" => (SiteName, 1),
        b"application-name" | b"apple-mobile-web-app-title" => (SiteName, 1),
        b"citation_author" | b"bepress_citation_author" | b"eprints.creators_name" => (Creator, 0),
        b"citation_authors" => (Creator, 1),
        b"author" => (Author, 0),
        b"article:author" | b"og:article:author" | b"article:author_name" => (Author, 1),
        b"dc.creator" | b"dcterms.creator" | b"dc:creator" | b"dc.creator.personalname" => {
            (Creator, 2)
        }
        b"parsely-author" | b"sailthru.author" | b"byl" | b"authors" => (Author, 2),
        b"article:published_time" | b"og:article:published_time" | b"og:published_time" => {
            (Published, 0)
        }
        b"citation_publication_date"
        | b"citation_date"
        | b"bepress_citation_date"
        | b"prism.publicationdate"
        | b"eprints.date" => (CitationDate, 0),
        b"citation_online_date" | b"bepress_citation_online_date" | b"citation_cover_date" => {
            (CitationDate, 1)
        }
        b"pub_date"
        | b"publish_time"
        | b"publishtime"
        | b"article:publication_date"
        | b"og:regdate"
        | b"bytedance:published_time"
        | b"mediator_published_time"
        | b"dcterms.available"
        | b"date.available"
        | b"dc.date.issued"
        | b"dcterms.issued"
        | b"parsely-pub-date"
        | b"sailthru.date"
        | b"pubdate"
        | b"publishdate"
        | b"publish_date"
        | b"publish-date"
        | b"published_time"
        | b"publication_date"
        | b"published_date"
        | b"published_at"
        | b"datepublished"
        | b"article:published"
        | b"article.published"
        | b"og:pubdate"
        | b"og:release_date"
        | b"cxenseparse:recs:publishtime" => (Published, 1),
        b"date" | b"dc.date" | b"dc:date" | b"dcterms.date" | b"dc.date.created"
        | b"dcterms.created" | b"created" | b"date.created" | b"ms.date" => (Published, 2),
        b"article:modified_time" | b"og:article:modified_time" => (Modified, 0),
        b"og:updated_time" | b"dcterms.modified" | b"dc.date.modified" | b"datemodified" => {
            (Modified, 1)
        }
        b"last-modified" | b"lastmod" | b"revised" => (Modified, 2),
        b"content-language" | b"language" | b"dc.language" | b"dcterms.language"
        | b"citation_language" => (Language, 1),
        b"og:locale" => (Language, 2),
        b"og:url" => (Canonical, 1),
        b"og:image" | b"og:image:url" | b"og:image:secure_url" => (Image, 0),
        b"twitter:image" | b"twitter:image:src" => (Image, 1),
        b"article:tag" | b"citation_keywords" | b"citation_keyword" | b"video:tag"
        | b"book:tag" => (Tags, 0),
        b"news_keywords" => (Tags, 1),
        b"keywords" => (Tags, 2),
        b"twitter:label1" => (CardLabel, 0),
        b"twitter:label2" => (CardLabel, 1),
        b"twitter:data1" => (CardValue, 0),
        b"twitter:data2" => (CardValue, 1),
        b"robots" => (Robots, 0),
        b"og:type" => (Type, 0),
        _ => (Product, lookup_product_property(name)?),
    })
}

/// Maps the lower-case meta tag `name` to an index into [`PRODUCT_PROPERTIES`].
fn lookup_product_property(name: &[u8]) -> Option<u8> {
    let prefixes: [&[u8]; 3] = [b"og:product:", b"og:", b"product:"];
    Some(match prefixes.into_iter().find_map(|prefix| name.strip_prefix(prefix))? {
        b"price:amount" | b"price" => 0,
        b"sale_price:amount" => 1,
        b"original_price:amount" | b"price:standard_amount" => 2,
        b"price:currency" | b"sale_price:currency" => 3,
        b"availability" => 4,
        b"retailer_item_id" | b"retailer_part_no" | b"sku" => 5,
        b"ean" | b"upc" | b"gtin" | b"isbn" => 6,
        b"brand" => 7,
        _ => return None,
    })
}

struct Declaration<'t> {
    field: Field,
    rank: u8,
    value: Cow<'t, str>,
}

/// The kinds of markup that a page has. Searches for the others are skipped.
#[derive(Clone, Copy, Default)]
pub(in crate::html) struct Markup {
    /// Whether an element has `itemscope`, `itemtype` or `itemprop`.
    pub has_microdata: bool,
    /// Whether an `a` element has `next`, `author` or `tag` in its `rel`.
    pub(super) has_next_anchor: bool,
    pub(super) has_author_anchor: bool,
    pub(super) has_tag_anchor: bool,
}

/// The declarations in a page's head, JSON-LD and microdata.
#[derive(Default)]
pub(in crate::html) struct MetaTags<'t> {
    /// Sorted by rank, then in document order.
    declarations: Vec<Declaration<'t>>,
    pub(super) graph: Graph<'t>,
    /// The text of the `title` element.
    pub(super) title: Option<String>,
    pub markup: Markup,
    /// The text of each JSON-LD script.
    pub json_ld_scripts: Vec<&'t str>,
    /// The schema.org and Open Graph types, in lower case, each once.
    pub types: Vec<String>,
    /// The JSON-LD `articleBody` as plain text, one paragraph per line.
    pub article_body: Option<String>,
}

impl<'t> MetaTags<'t> {
    pub fn read(metadata_nodes: &[MetadataNode<'t>]) -> Self {
        let mut meta_tags = Self { declarations: Vec::with_capacity(32), ..Self::default() };
        let mut types = Vec::new();
        for &MetadataNode { node, .. } in metadata_nodes {
            let has_microdata = node
                .attrs()
                .any(|attr| matches!(attr, Attr::Itemprop | Attr::Itemscope | Attr::Itemtype));
            meta_tags.markup.has_microdata |= has_microdata;
            match node.tag() {
                Some(Tag::Meta) => meta_tags.read_meta(node),
                Some(Tag::Script) => meta_tags.read_script(node),
                Some(Tag::Title) if meta_tags.title.is_none() => {
                    meta_tags.title = Some(node.children().map(Node::text).collect());
                }
                Some(Tag::Link) => meta_tags.read_link(node),
                Some(Tag::A) => meta_tags.read_anchor(node),
                _ => {
                    if has_microdata && let Some(list) = node.attr(Attr::Itemtype) {
                        list.split_ascii_whitespace().for_each(|name| add_type(&mut types, name));
                    }
                }
            }
        }
        meta_tags.declarations.sort_by_key(|declaration| declaration.rank);
        let type_names = meta_tags.values(Field::Type).chain(meta_tags.graph.types());
        type_names.for_each(|name| add_type(&mut types, name));
        let has_body = meta_tags.graph.top_level_entities().any(|it| it.text(Key::Body).is_some());
        let entities = has_body.then(|| meta_tags.select_entities(None, None));
        let body = entities.and_then(|entities| entities.texts(Key::Body).next());
        Self { types, article_body: body.and_then(normalize_paragraphs), ..meta_tags }
    }

    fn add_declaration(&mut self, field: Field, rank: u8, value: Option<Cow<'t, str>>) {
        if let Some(value) = value.filter(|value| !value.trim_start().is_empty()) {
            self.declarations.push(Declaration { field, rank, value });
        }
    }

    fn read_meta(&mut self, node: Node<'t>) {
        let field = [Attr::Property, Attr::Name, Attr::HttpEquiv].into_iter().find_map(|attr| {
            let (name, mut lower) = (node.attr_inlined(attr)?, [0; MAX_NAME_BYTES]);
            let name = name.trim_ascii().as_bytes();
            let lower = lower.get_mut(..name.len())?;
            lower.copy_from_slice(name);
            lower.make_ascii_lowercase();
            lookup_meta_field(lower)
        });
        if let Some((field, rank)) = field {
            self.add_declaration(field, rank, node.attr(Attr::Content));
        }
    }

    fn read_link(&mut self, node: Node<'t>) {
        visit_relations(node, |relation| {
            let (field, rank) = match () {
                () if relation.eq_ignore_ascii_case(b"next") => (Field::Next, 0),
                () if relation.eq_ignore_ascii_case(b"canonical") => (Field::Canonical, 0),
                () if relation.eq_ignore_ascii_case(b"image_src") => (Field::Image, 2),
                () => return,
            };
            self.add_declaration(field, rank, node.attr(Attr::Href));
        });
    }

    fn read_anchor(&mut self, node: Node<'t>) {
        visit_relations(node, |relation| {
            self.markup.has_next_anchor |= relation.eq_ignore_ascii_case(b"next");
            self.markup.has_author_anchor |= relation.eq_ignore_ascii_case(b"author");
            self.markup.has_tag_anchor |= relation.eq_ignore_ascii_case(b"tag");
        });
    }

    fn read_script(&mut self, node: Node<'t>) {
        // The tree stores script text only for JSON-LD and TeX.
        let Some(text) = node.first_child() else { return };
        if node.attr(Attr::Type).is_some_and(|kind| kind.to_ascii_lowercase().contains("ld+json")) {
            self.graph.add_script(text.text());
            self.json_ld_scripts.push(text.text());
        }
    }

    /// The declared values of `field`, in descending order of reliability.
    pub(super) fn values(&self, field: Field) -> impl Iterator<Item = &str> {
        self.iter_declarations(field).map(|declaration| &*declaration.value)
    }

    pub(super) fn values_with_rank(&self, field: Field, rank: u8) -> impl Iterator<Item = &str> {
        let declarations =
            self.iter_declarations(field).filter(move |declaration| declaration.rank == rank);
        declarations.map(|declaration| &*declaration.value)
    }

    fn iter_declarations(&self, field: Field) -> impl Iterator<Item = &Declaration<'t>> {
        self.declarations.iter().filter(move |declaration| declaration.field == field)
    }

    /// Returns the first value of each Open Graph tag of a product.
    pub fn collect_product_tags(&self) -> BTreeMap<String, String> {
        let mut tags = BTreeMap::new();
        for Declaration { rank, value, .. } in self.iter_declarations(Field::Product) {
            let name = PRODUCT_PROPERTIES[usize::from(*rank)];
            tags.entry(name.to_owned()).or_insert_with(|| value.trim().to_owned());
        }
        tags
    }

    /// Selects the JSON-LD entities that describe the page with this `url` and first `h1`.
    pub(super) fn select_entities(&self, url: Option<&str>, h1: Option<&str>) -> PageEntities<'_> {
        let urls = [url, self.values(Field::Canonical).next()];
        let titles = [self.values(Field::Title).next(), self.title.as_deref(), h1];
        PageEntities::select(&self.graph, &PageIdentity { urls, titles })
    }

    /// Whether the page declares a schema.org or Open Graph type that ends with `suffix`.
    pub(super) fn has_type(&self, suffix: &str) -> bool {
        self.types.iter().any(|name| name.ends_with(suffix))
    }
}

/// Calls `visit` with each token of the `rel` of `node`.
fn visit_relations(node: Node<'_>, visit: impl FnMut(&[u8])) {
    match node.attr_inlined(Attr::Rel).as_deref() {
        // Most values are one of these.
        None
        | Some(
            "stylesheet"
            | "preload"
            | "alternate"
            | "nofollow"
            | "noopener"
            | "noopener noreferrer"
            | "noreferrer noopener"
            | "nofollow noopener",
        ) => {}
        Some(list) => list.as_bytes().split(u8::is_ascii_whitespace).for_each(visit),
    }
}

fn add_type(types: &mut Vec<String>, name: &str) {
    let name = strip_type_prefix(name);
    if types.len() < MAX_TYPES
        && (1..=MAX_NAME_BYTES).contains(&name.len())
        && !types.iter().any(|known| known.eq_ignore_ascii_case(name))
        && name.bytes().all(|byte| byte.is_ascii_graphic())
    {
        types.push(name.to_ascii_lowercase());
    }
}
