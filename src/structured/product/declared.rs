//! Reads the product that a page declares in JSON-LD, microdata or Open Graph.

use foldhash::HashMap;
use serde_json::Value;

use super::Availability;
use super::availability::parse_availability;
use super::identifiers::{parse_brand, parse_gtin, parse_sku};
use crate::document::text::collapse_whitespace;
use crate::document::words::split_words;
use crate::document::{Document, strip_origin};

/// The maximum number of products that are compared with the page.
const MAX_PRODUCTS: usize = 64;
/// The maximum number of variants, of offers of each, and of values of any other property.
const MAX_VALUES: usize = 256;
/// The maximum number of values that are read of a property which usually has one.
const MAX_ALTERNATIVES: usize = 8;
const MAX_DEPTH: usize = 4;
const MAX_TEXT_BYTES: usize = 2048;
/// The minimum share of the words of a product's name or the page's title that the other has.
const MIN_NAME_OVERLAP: f32 = 0.6;

const PRODUCT_TYPES: [&str; 8] = [
    "product",
    "productgroup",
    "productmodel",
    "individualproduct",
    "someproducts",
    "vehicle",
    "car",
    "book",
];

/// The objects of a page that have an `@id` and other properties.
type ObjectsById<'d> = HashMap<&'d str, &'d Value>;

/// A JSON object, with tolerant access to its properties.
#[derive(Clone, Copy)]
struct Entity<'d> {
    value: &'d Value,
    objects: &'d ObjectsById<'d>,
}

impl<'d> Entity<'d> {
    /// The values of property `name`, ignoring its case and vocabulary prefix.
    fn values(self, name: &str) -> impl Iterator<Item = Self> {
        let mut properties = self.value.as_object().into_iter().flatten().take(MAX_VALUES);
        let value = self.value.get(name).or_else(|| {
            Some(properties.find(|(key, _)| strip_prefix(key).eq_ignore_ascii_case(name))?.1)
        });
        let values =
            value.map_or(&[][..], |it| it.as_array().map_or(std::slice::from_ref(it), |it| it));
        values.iter().take(MAX_VALUES).map(move |value| {
            let id = value["@id"].as_str().filter(|_| is_reference(value));
            Self { value: id.and_then(|id| self.objects.get(id)).map_or(value, |it| it), ..self }
        })
    }

    /// The text of a string or number, or the name of an object.
    fn to_text(self) -> Option<String> {
        let named = ["name", "@value", "@id"].into_iter().find_map(|key| self.value.get(key));
        let text = match named.unwrap_or(self.value) {
            Value::String(text) if text.len() <= MAX_TEXT_BYTES => {
                collapse_whitespace(&htmlize::unescape_attribute(text))
            }
            Value::Number(number) => number.to_string(),
            _ => return None,
        };
        Some(text).filter(|it| !matches!(&**it, "" | "null" | "undefined") && !it.contains("{{"))
    }

    fn text(self, name: &str) -> Option<String> {
        self.values(name).take(MAX_ALTERNATIVES).find_map(Self::to_text)
    }

    fn has_type(self, names: &[&str]) -> bool {
        let mut types = self.values("@type").filter_map(|it| it.value.as_str()).map(strip_prefix);
        types.any(|kind| names.iter().any(|name| name.eq_ignore_ascii_case(kind)))
    }

    fn read_gtin(self) -> Option<String> {
        let names = ["gtin13", "gtin", "gtin12", "gtin14", "gtin8", "isbn", "ean"];
        names.into_iter().find_map(|name| parse_gtin(&self.text(name)?))
    }

    fn read_sku(self) -> Option<String> {
        parse_sku(&self.text("sku")?)
    }
}

fn strip_prefix(name: &str) -> &str {
    name.rsplit(['/', ':']).next().unwrap_or(name)
}

fn is_reference(value: &Value) -> bool {
    value.as_object().is_some_and(|it| it.keys().all(|key| key.starts_with('@')))
}

/// One way to buy a product, such as one of its variants.
#[derive(Clone, Default)]
pub(super) struct Offer {
    /// As it is written.
    pub price: Option<String>,
    pub regular_price: Option<String>,
    pub currency: Option<String>,
    pub availability: Option<Availability>,
    pub sku: Option<String>,
    pub gtin: Option<String>,
    /// Whether the query of the page's URL selects it.
    pub is_selected: bool,
}

/// What a page declares about its product.
#[derive(Default)]
pub(super) struct DeclaredProduct {
    /// Whether JSON-LD or microdata has a product that is the page's own.
    pub has_entity: bool,
    /// Whether its name matches the page's title.
    pub matches_title: bool,
    pub name: Option<String>,
    /// One for each declaration of the product, which may be that of a variant.
    pub skus: Vec<String>,
    pub gtins: Vec<String>,
    /// An identifier that may be internal to the shop's software.
    pub product_id: Option<String>,
    pub brand: Option<String>,
    pub rating: Option<f64>,
    /// Unresolved URLs.
    pub images: Vec<String>,
    /// In descending order of reliability.
    pub offers: Vec<Offer>,
}

impl DeclaredProduct {
    pub fn read(document: &Document) -> Self {
        let values = document.structured_data();
        let identified = values.iter().filter(|it| !is_reference(it));
        let objects = identified.filter_map(|it| Some((it["@id"].as_str()?, it))).collect();
        let roots = values.iter().map(|value| Entity { value, objects: &objects });
        let mut products = Vec::new();
        roots.clone().for_each(|root| collect_products(root, 0, &mut products));

        let title = document.metadata().title.as_deref().unwrap_or_default();
        let names: Vec<_> = products.iter().map(|it| it.text("name")).collect();
        let overlaps =
            names.iter().map(|it| it.as_ref().map_or(0.0, |it| compute_overlap(it, title)));
        let best = overlaps.zip(&names).rev().max_by(|a, b| a.0.total_cmp(&b.0));
        let matches_title = best.is_some_and(|(overlap, _)| overlap >= MIN_NAME_OVERLAP);
        let mut product = Self { matches_title, ..Self::default() };
        let name = best.and_then(|it| it.1.as_ref()).or(names.iter().flatten().next());
        // Themes and plugins each declare the product, but a listing declares several.
        if product.matches_title || names.iter().flatten().all(|it| Some(it) == name) {
            let is_own = |other: &Option<String>| {
                other.as_ref().map_or(products.len() <= 2, |other| Some(other) == name)
            };
            let own: Vec<_> =
                products.iter().zip(&names).filter(|(_, name)| is_own(name)).collect();
            for (entity, _) in &own {
                product.add_entity(**entity, own.len(), document.url());
            }
        }
        // Markup errors often leave the offer outside its product, and software has other types.
        let others = roots.filter(|it| !it.has_type(&PRODUCT_TYPES));
        let mut offers = others.flat_map(|it| it.values("offers").chain([it])).filter(|it| {
            it.has_type(&["offer", "aggregateoffer"]) || it.value.get("price").is_some()
        });
        if let (true, Some(offer), None) = (product.offers.is_empty(), offers.next(), offers.next())
        {
            product.offers.push(read_offer(offer, offer, None));
        }
        product.add_open_graph(document);
        product
    }

    /// Fills the missing fields from `entity`, one of `product_count` declarations of the product
    /// on the page at `url`.
    fn add_entity(&mut self, entity: Entity<'_>, product_count: usize, url: Option<&str>) {
        self.has_entity = true;
        let variants = || std::iter::once(entity).chain(entity.values("hasVariant"));
        fill_field(&mut self.name, || entity.text("name"));
        self.skus.extend(entity.read_sku());
        self.gtins.extend(entity.read_gtin());
        fill_field(&mut self.product_id, || {
            let id = entity.text("productID").or_else(|| entity.text("productGroupID"))?;
            parse_sku(id.strip_prefix("sku:").unwrap_or(&id))
        });
        fill_field(&mut self.brand, || {
            let brands =
                variants().flat_map(|it| it.values("brand").chain(it.values("manufacturer")));
            brands
                .take(MAX_ALTERNATIVES)
                .filter_map(Entity::to_text)
                .find_map(|it| parse_brand(&it))
        });
        fill_field(&mut self.rating, || {
            let rating = entity.values("aggregateRating").next()?.text("ratingValue")?;
            rating.replace(',', ".").parse().ok().filter(|it: &f64| it.is_finite() && *it > 0.0)
        });
        for variant in variants().take(MAX_VALUES / product_count) {
            if self.images.is_empty() {
                let read_url = |it: Entity<'_>| match it.value {
                    Value::String(_) => it.to_text(),
                    _ => it.text("contentUrl").or_else(|| it.text("url")),
                };
                self.images.extend(variant.values("image").filter_map(read_url));
            }
            let offers = variant.values("offers").flat_map(|it| it.values("offers").chain([it]));
            // Microdata often has the offer's properties on the product.
            let offers = offers.chain(variant.values("price").next().map(|_| variant));
            let offers = offers.take(MAX_VALUES.saturating_sub(self.offers.len()));
            self.offers.extend(offers.map(|offer| read_offer(offer, variant, url)));
        }
    }

    fn add_open_graph(&mut self, document: &Document) {
        let tags = &document.structured_data.product_tags;
        let read = |name: &str| tags.get(name).cloned();
        fill_field(&mut self.brand, || parse_brand(tags.get("brand")?));
        fill_field(&mut self.product_id, || parse_sku(tags.get("sku")?));
        if self.gtins.is_empty() {
            self.gtins.extend(tags.get("gtin").and_then(|it| parse_gtin(it)));
        }
        let offer = Offer {
            price: read("salePrice").or_else(|| read("price")),
            regular_price: read("regularPrice").or_else(|| read("salePrice").and(read("price"))),
            currency: read("priceCurrency"),
            availability: tags.get("availability").and_then(|it| parse_availability(it)),
            ..Offer::default()
        };
        if offer.price.is_some() || offer.availability.is_some() {
            self.offers.push(offer);
        }
    }
}

/// Sets `field` to the result of `read` unless it is set.
fn fill_field<T>(field: &mut Option<T>, read: impl FnOnce() -> Option<T>) {
    *field = field.take().or_else(read);
}

/// Collects `entity` if it is a product, or else the products that it presents. Those of a list or
/// a review are not the page's own.
fn collect_products<'d>(entity: Entity<'d>, depth: usize, products: &mut Vec<Entity<'d>>) {
    if products.len() == MAX_PRODUCTS || depth > MAX_DEPTH {
        return;
    }
    if entity.has_type(&PRODUCT_TYPES) {
        return products.push(entity);
    }
    for name in ["@graph", "mainEntity", "mainContentOfPage", "object", "itemOffered"] {
        // A top-level object is visited anyway, and following references could form a cycle.
        let is_nested = |it: &Entity<'_>| {
            let top_level = it.value["@id"].as_str().and_then(|id| entity.objects.get(id));
            top_level.is_none_or(|top_level| !std::ptr::eq(*top_level, it.value))
        };
        for child in entity.values(name).filter(is_nested) {
            collect_products(child, depth + 1, products);
        }
    }
}

/// Reads an `offer` of `product` on the page at `page_url`.
fn read_offer(offer: Entity<'_>, product: Entity<'_>, page_url: Option<&str>) -> Offer {
    let is_regular = |it: &Entity<'_>| {
        let kind = it.text("priceType").unwrap_or_default();
        matches!(strip_prefix(&kind), "StrikethroughPrice" | "ListPrice" | "MSRP" | "SRP")
    };
    let specifications = || offer.values("priceSpecification").take(MAX_ALTERNATIVES);
    let sources = || std::iter::once(offer).chain(specifications().filter(|it| !is_regular(it)));
    let item = offer.values("itemOffered").next().unwrap_or(product);
    let url = offer.text("url").or_else(|| product.text("url"));
    let query = url.as_deref().and_then(|url| strip_origin(url).split_once('?')).map(|it| it.1);
    let page_query = page_url.and_then(|url| url.split_once('?')).map_or("", |it| it.1);
    Offer {
        price: sources().find_map(|it| it.text("price").or_else(|| it.text("lowPrice"))),
        regular_price: specifications().filter(is_regular).find_map(|it| it.text("price")),
        currency: sources().find_map(|it| it.text("priceCurrency")),
        availability: offer.text("availability").and_then(|it| parse_availability(&it)),
        sku: offer.read_sku().or_else(|| item.read_sku()),
        gtin: offer.read_gtin().or_else(|| item.read_gtin()),
        is_selected: query.is_some_and(|query| {
            query.split('&').all(|parameter| page_query.split(['&', '#']).any(|it| it == parameter))
        }),
    }
}

/// Computes the share of the words of the shorter text that the other has. A longer difference
/// lowers it a little, so that the closest name wins.
pub(super) fn compute_overlap(name: &str, title: &str) -> f32 {
    let [name, title] = [name, title].map(str::to_lowercase);
    let [name, title] = [&name, &title]
        .map(|text| split_words(text).map(|(word, _)| word).take(64).collect::<Vec<_>>());
    let (short, long) = if name.len() < title.len() { (name, title) } else { (title, name) };
    let shared = short.iter().filter(|word| long.contains(word)).count() as f32;
    0.9 * shared / short.len().max(1) as f32 + 0.1 * shared / long.len().max(1) as f32
}
