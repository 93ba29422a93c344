//! Scores the content status and the records: posts, product fields, items and the next page.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use url::Url;

use super::text::normalize_alphanumeric;
use super::{Measure, Overlap, Page, Prediction, Tokenizer, words};
use crate::{Availability, ContentStatus, Extraction, PageType, Product};

/// A post is found if its text has this token F1 with a reference post.
const MIN_POST_F1: f64 = 0.8;
/// A listing with fewer items is not covered.
const MIN_ITEM_COUNT: usize = 3;

/// The product fields that are scored.
const PRODUCT_FIELDS: [(&str, Measure); 5] = [
    ("price", Measure::PriceF1),
    ("sku", Measure::SkuF1),
    ("availability", Measure::AvailabilityF1),
    ("brand", Measure::BrandF1),
    ("gtin", Measure::GtinF1),
];

/// The ground truth of a page's status and records.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct RecordReference {
    /// The content status. A page without one is expected to have content.
    pub content_status: Option<ContentStatus>,
    /// The posts of a thread. An `author` is a name or a link to a profile.
    pub posts: Option<Vec<PostFields>>,
    /// Every accepted value of each field of the product.
    pub product: Option<BTreeMap<String, Vec<String>>>,
    /// The accepted URLs of the next page. Where any page has them, a missing list is empty.
    pub next_pages: Option<Vec<String>>,
}

/// The parts of a [`Post`](crate::Post) that are scored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PostFields {
    /// The body as plain text.
    pub text: String,
    /// The author's name.
    pub author: Option<String>,
    /// The URL of the author's profile.
    pub author_url: Option<String>,
    /// The date, in any format.
    pub date: Option<String>,
}

/// One page's share of a metric that is pooled over pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ratio {
    /// What was right. For an F1, twice the number of matches.
    pub numerator: usize,
    /// What was scored. For an F1, the number of predictions and references.
    pub denominator: usize,
}

impl Ratio {
    fn from_outcomes(outcomes: impl IntoIterator<Item = bool>) -> Self {
        let (mut numerator, mut denominator) = (0, 0);
        for is_counted in outcomes {
            numerator += usize::from(is_counted);
            denominator += 1;
        }
        Self { numerator, denominator }
    }

    /// The F1 terms of a field that has one value, where any of `accepted` is right.
    fn from_field(
        predicted: Option<&String>,
        accepted: &[String],
        is_same: impl Fn(&str, &str) -> bool,
    ) -> Self {
        let is_right = predicted.is_some_and(|value| accepted.iter().any(|it| is_same(value, it)));
        Self {
            numerator: 2 * usize::from(is_right),
            denominator: usize::from(predicted.is_some()) + usize::from(!accepted.is_empty()),
        }
    }
}

impl Prediction {
    /// Adds the records of `extraction` that `page` has a reference for.
    pub(super) fn add_records(&mut self, page: &Page, extraction: &Extraction) {
        let posts = || {
            extraction.posts().iter().map(|post| PostFields {
                text: post.text.clone(),
                author: post.author.clone(),
                author_url: post.author_url.clone(),
                date: post.date.clone().or_else(|| post.date_text.clone()),
            })
        };
        let product = || extraction.product().map(collect_product_fields).unwrap_or_default();
        let titles = || extraction.items().iter().map(|item| item.title.clone());
        self.posts = page.records.posts.is_some().then(|| posts().collect());
        self.product = page.records.product.is_some().then(product);
        self.item_titles = get_listing_text(page).map(|_| titles().collect());
    }
}

fn collect_product_fields(product: &Product) -> BTreeMap<String, String> {
    let fields = serde_json::to_value(product).unwrap_or_default();
    let get_field = |(name, _): (&str, _)| Some((name.into(), fields[name].as_str()?.into()));
    PRODUCT_FIELDS.into_iter().filter_map(get_field).collect()
}

fn get_listing_text(page: &Page) -> Option<&str> {
    let is_listing = matches!(page.page_type, PageType::Listing | PageType::Collection);
    page.reference.text.as_deref().filter(|_| is_listing)
}

/// The records that an extractor has. A page without one of them then scores as a miss.
#[derive(Clone, Copy)]
pub(super) struct AvailableRecords {
    status: bool,
    posts: bool,
    product: bool,
    items: bool,
    next_page: bool,
}

type Ratios = BTreeMap<Measure, Ratio>;

impl AvailableRecords {
    pub fn from_predictions(predictions: &[Prediction]) -> Self {
        let any = |has: fn(&Prediction) -> bool| predictions.iter().any(has);
        Self {
            status: any(|it| it.content_status.is_some()),
            posts: any(|it| it.posts.is_some()),
            product: any(|it| it.product.is_some()),
            items: any(|it| it.item_titles.is_some()),
            next_page: any(|it| it.next_page.is_some()),
        }
    }

    /// The terms of each metric that applies to `page`.
    pub fn score_page(self, page: &Page, predicted: &Prediction) -> Ratios {
        let (reference, mut ratios) = (&page.records, Ratios::new());
        if self.status {
            score_status(page, predicted.content_status.unwrap_or_default(), &mut ratios);
        }
        if let Some(expected) = reference.posts.as_ref().filter(|_| self.posts) {
            score_posts(predicted.posts.as_deref().unwrap_or_default(), expected, &mut ratios);
        }
        if let Some(expected) = reference.product.as_ref().filter(|_| self.product) {
            score_product(predicted.product.as_ref(), expected, &mut ratios);
        }
        if let Some(text) = get_listing_text(page).filter(|_| self.items) {
            score_items(predicted.item_titles.as_deref().unwrap_or_default(), text, &mut ratios);
        }
        if let Some(accepted) = reference.next_pages.as_ref().filter(|_| self.next_page) {
            let ratio = Ratio::from_field(predicted.next_page.as_ref(), accepted, is_same_url);
            ratios.insert(Measure::NextPageF1, ratio);
        }
        ratios.retain(|_, ratio| ratio.denominator > 0);
        ratios
    }
}

fn score_status(page: &Page, predicted: ContentStatus, ratios: &mut Ratios) {
    use ContentStatus::{Empty, JavascriptRequired, Ok, Paywall};
    let outcomes = match page.records.content_status {
        // An empty reference text does not say whether the page has content.
        None if page.reference.text.as_ref().is_some_and(|text| text.trim().is_empty()) => return,
        None | Some(Ok) => [
            (Measure::Flagged, predicted != Ok),
            (Measure::FalseError, !matches!(predicted, Ok | Paywall | JavascriptRequired | Empty)),
        ],
        Some(expected) => [
            (Measure::StatusDetected, predicted != Ok),
            (Measure::StatusRight, predicted == expected),
        ],
    };
    ratios.extend(outcomes.map(|(measure, outcome)| (measure, Ratio::from_outcomes([outcome]))));
}

fn score_posts(predicted: &[PostFields], expected: &[PostFields], ratios: &mut Ratios) {
    let pairs = match_posts(predicted, expected);
    let (numerator, denominator) = (2 * pairs.len(), predicted.len() + expected.len());
    ratios.insert(Measure::PostF1, Ratio { numerator, denominator });
    let authors = pairs.iter().filter_map(|(predicted, expected)| {
        Some(is_same_author(predicted, get_non_blank(expected.author.as_ref())?))
    });
    ratios.insert(Measure::PostAuthor, Ratio::from_outcomes(authors));
    let dates = pairs.iter().filter_map(|(predicted, expected)| {
        get_non_blank(expected.date.as_ref())
            .map(|_| get_non_blank(predicted.date.as_ref()).is_some())
    });
    ratios.insert(Measure::PostDate, Ratio::from_outcomes(dates));
}

/// Pairs each reference post with the most similar predicted post that is still unpaired.
fn match_posts<'a>(
    predicted: &'a [PostFields],
    expected: &'a [PostFields],
) -> Vec<(&'a PostFields, &'a PostFields)> {
    let tokenize = |post: &'a PostFields| (post, Tokenizer::CjkCharacters.tokenize(&post.text));
    let mut unpaired: Vec<_> = predicted.iter().map(tokenize).collect();
    let find_pair = |(reference, reference_tokens): (&'a PostFields, Vec<String>)| {
        let f1s = unpaired.iter().map(|(_, it)| Overlap::from_tokens([it, &reference_tokens]).f1());
        // In reverse, so that the first of several equal posts is chosen.
        let best = f1s.enumerate().rev().max_by(|(_, left), (_, right)| left.total_cmp(right));
        let (index, _) = best.filter(|&(_, f1)| f1 >= MIN_POST_F1)?;
        Some((unpaired.remove(index).0, reference))
    };
    expected.iter().map(tokenize).filter_map(find_pair).collect()
}

/// `expected` is a name, or a link to a profile as the page writes it.
fn is_same_author(post: &PostFields, expected: &str) -> bool {
    let link = expected.trim_start_matches(['.', '/']);
    let is_link = expected.contains(['/', '?']) && !link.is_empty();
    post.author.as_deref().is_some_and(|name| words(name) == words(expected))
        || (is_link && post.author_url.as_deref().is_some_and(|url| url.contains(link)))
}

fn score_product(
    predicted: Option<&BTreeMap<String, String>>,
    expected: &BTreeMap<String, Vec<String>>,
    ratios: &mut Ratios,
) {
    for (name, measure) in PRODUCT_FIELDS {
        let value = predicted.and_then(|fields| fields.get(name));
        let accepted = expected.get(name).map_or(&[][..], Vec::as_slice);
        let is_same = |left: &str, right: &str| match (measure, left.trim().parse::<f64>()) {
            (Measure::PriceF1, Ok(price)) => right.trim().parse() == Ok(price),
            _ => left.trim().to_lowercase() == right.trim().to_lowercase(),
        };
        let ratio = Ratio::from_field(value, accepted, is_same);
        ratios.insert(measure, ratio);
        if !accepted.is_empty() && accepted.iter().all(|it| it == Availability::OutOfStock.name()) {
            ratios.insert(Measure::SoldOut, Ratio::from_outcomes([ratio.numerator > 0]));
        }
    }
}

fn score_items(titles: &[String], reference_text: &str, ratios: &mut Ratios) {
    let text = normalize_alphanumeric(reference_text);
    let keys = titles.iter().map(|title| normalize_alphanumeric(title));
    let outcomes = keys.map(|key| !key.is_empty() && text.contains(&key));
    ratios.insert(Measure::ItemTitles, Ratio::from_outcomes(outcomes));
    ratios.insert(Measure::ItemPages, Ratio::from_outcomes([titles.len() >= MIN_ITEM_COUNT]));
}

/// Whether two URLs are equal apart from their fragments.
fn is_same_url(left: &str, right: &str) -> bool {
    let [left, right] = [left, right].map(|url| url.split('#').next().unwrap_or_default());
    left == right || Url::parse(left).is_ok_and(|left| Url::parse(right) == Ok(left))
}

fn get_non_blank(text: Option<&String>) -> Option<&str> {
    text.map(|text| text.trim()).filter(|text| !text.is_empty())
}
