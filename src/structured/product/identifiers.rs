//! Reads a product's SKU, GTIN and brand from labelled text and from its URL.

use super::buy_box::BuyBox;
use super::declared::{DeclaredProduct, Offer};
use super::phrases::{BRAND_LABELS, GTIN_LABELS, OTHER_CODE_LABELS, Phrases, SKU_LABELS};
use crate::document::{BlockKind, Document, strip_origin};

const MAX_SKU_BYTES: usize = 64;
/// A longer line is prose.
const MAX_LINE_BYTES: usize = 240;
/// The maximum number of blocks after the product's name that are searched for a label.
const MAX_SEARCHED_BLOCKS: usize = 600;
const MAX_BRAND_WORDS: usize = 4;
/// A shorter number in a URL may be a model number, a size or a year.
const MIN_URL_ID_DIGITS: usize = 5;

/// Returns the digits of `text` if they are a GTIN with a correct check digit.
pub(super) fn parse_gtin(text: &str) -> Option<String> {
    let digits = text.replace(['-', ' '], "");
    let weighted = digits.chars().rev().zip([1, 3].into_iter().cycle());
    let sum: Option<u32> =
        weighted.take(15).map(|(c, weight)| Some(c.to_digit(10)? * weight)).sum();
    (matches!(digits.len(), 8 | 12..=14) && sum.is_some_and(|sum| sum > 0 && sum % 10 == 0))
        .then_some(digits)
}

/// Returns a declared SKU unless it is a placeholder.
pub(super) fn parse_sku(text: &str) -> Option<String> {
    let sku = strip_label(text, &SKU_LABELS);
    let is_placeholder =
        matches!(&*sku.to_ascii_lowercase(), "" | "0" | "-" | "n/a" | "na" | "none" | "sku");
    (!is_placeholder && sku.len() <= MAX_SKU_BYTES && !sku.contains("://")).then(|| sku.to_owned())
}

/// Returns a declared brand unless it is a reference or the title of a page.
pub(super) fn parse_brand(text: &str) -> Option<String> {
    let brand = strip_label(text, &BRAND_LABELS);
    let is_name = !brand.contains("://") && !brand.starts_with('#') && !brand.contains(" | ");
    (is_name && !brand.is_empty()).then(|| brand.to_owned())
}

/// Removes one of `labels` and its colon, which the element of a microdata property often includes.
fn strip_label<'t>(text: &'t str, labels: &Phrases) -> &'t str {
    let labelled = text.split_once(':').filter(|it| labels.matches(&it.0.to_lowercase()));
    labelled.map_or(text, |it| it.1).trim()
}

/// Selects the seller's identifier. The one that the page shows has priority, because a declared one
/// is often internal to the shop's software.
pub(super) fn select_sku(
    document: &Document,
    declared: &DeclaredProduct,
    labelled: Option<String>,
) -> Option<String> {
    let sku = select_identifier(&declared.skus, &declared.offers, |offer| offer.sku.as_ref());
    let is_shown = |sku: &String| {
        labelled.is_none()
            || sku.len() >= 4 && document.blocks().iter().any(|it| it.text().contains(sku))
    };
    let url = document.url().or(document.metadata().canonical_url.as_deref());
    let sku = sku.filter(is_shown).or(labelled).or_else(|| declared.product_id.clone());
    sku.or_else(|| find_url_id(url?).map(str::to_owned))
}

/// Returns the identifier of the selected offer, or else the one on which the `product_values` or
/// the `offers` agree. Where they differ, each is that of a variant.
pub(super) fn select_identifier(
    product_values: &[String],
    offers: &[Offer],
    read: fn(&Offer) -> Option<&String>,
) -> Option<String> {
    let selected = offers.iter().filter(|offer| offer.is_selected).find_map(read);
    let offer_values = offers.iter().filter(|_| product_values.is_empty()).filter_map(read);
    let mut values = product_values.iter().chain(offer_values);
    selected.or_else(|| values.next().filter(|first| values.all(|it| it == *first))).cloned()
}

/// The values that a page shows after a label.
#[derive(Default)]
pub(super) struct LabelledValues {
    pub sku: Option<String>,
    pub gtin: Option<String>,
    pub brand: Option<String>,
}

impl LabelledValues {
    /// Reads the first value of each kind, from the buy box down.
    pub fn read(buy_box: &BuyBox<'_>) -> Self {
        let (blocks, mut values) = (buy_box.blocks, Self::default());
        let end = blocks.len().min(buy_box.title + MAX_SEARCHED_BLOCKS);
        for index in (buy_box.title..end).chain((buy_box.get_range().start..buy_box.title).rev()) {
            let text = blocks[index].text();
            let may_be_label = !text.contains('\n')
                && blocks[index].linked_words() == 0
                && blocks[index].kind() != BlockKind::Heading;
            let next = blocks.get(index + 1).filter(|it| may_be_label && it.words() <= 4);
            let next = next.map_or("", |it| it.text());
            for line in text.lines().filter(|line| line.len() <= MAX_LINE_BYTES) {
                values.read_line(line, next, || !buy_box.is_unrelated(index));
            }
        }
        values
    }

    /// Reads the missing values from `line`, or from `next` if the line ends with a label.
    fn read_line(&mut self, line: &str, next: &str, is_related: impl Fn() -> bool) {
        let is_brand_line = self.brand.is_none() && line.len() <= 80;
        if !is_brand_line && !line.contains(|c: char| c.is_ascii_digit()) && next.is_empty() {
            return;
        }
        // Offsets into the lower-case text must be valid in `line`.
        let lowercase: String = line.chars().map(to_lowercase_of_same_length).collect();
        let find_values = |labels: &'static Phrases| {
            labels.find_ends(&lowercase).map(|end| {
                let value = line[end..].trim_start_matches(is_label_separator);
                (
                    &lowercase[..end],
                    &line[end..line.len() - value.len()],
                    if value.is_empty() { next } else { value },
                )
            })
        };
        if self.sku.is_none() {
            let mut codes = find_values(&SKU_LABELS).filter(|(label, ..)| is_sku_label(label));
            self.sku = codes.find_map(|it| read_code(it.2)).filter(|_| is_related());
        }
        if self.gtin.is_none() {
            let mut codes = find_values(&GTIN_LABELS).filter_map(|it| read_code(it.2));
            self.gtin = codes.find_map(|it| parse_gtin(&it)).filter(|_| is_related());
        }
        if is_brand_line {
            let brand = find_values(&BRAND_LABELS).find(|(label, separator, value)| {
                let is_field = separator.contains([':', '：', '\t']) || label.len() == line.len();
                is_field
                    && !value.is_empty()
                    && BRAND_LABELS.contains(label.trim())
                    && value.split(' ').count() <= MAX_BRAND_WORDS
                    && !value.contains([':', '\t'])
            });
            self.brand = brand.filter(|_| is_related()).map(|it| it.2.to_owned());
        }
    }
}

fn to_lowercase_of_same_length(c: char) -> char {
    c.to_lowercase().next().filter(|lower| lower.len_utf8() == c.len_utf8()).unwrap_or(c)
}

fn is_label_separator(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, ':' | '：' | '.' | '#' | '№' | '-' | '–' | '\u{200E}' | '\u{200F}')
}

/// Whether the last words of `text`, which ends with an SKU label, do not make it another code's.
fn is_sku_label(text: &str) -> bool {
    let start = text.rmatch_indices(' ').nth(2).map_or(0, |it| it.0);
    !OTHER_CODE_LABELS.matches(&text[start..])
}

/// Reads the code at the start of `text`, which must have a digit.
fn read_code(text: &str) -> Option<String> {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !"-_./".contains(c));
    let (code, rest) = text.split_at(end.unwrap_or(text.len()));
    let code = code.trim_end_matches(['-', '_', '.', '/']);
    let is_code = (3..=MAX_SKU_BYTES).contains(&code.len())
        && code.contains(|c: char| c.is_ascii_digit())
        && !rest.starts_with(|c: char| c.is_lowercase() || c == '%');
    is_code.then(|| code.to_owned())
}

/// Finds the product's id in `url`: a parameter that names it, or the only id in the path.
fn find_url_id(url: &str) -> Option<&str> {
    let url = strip_origin(url.split('#').next()?);
    let (path, query) = url.split_once('?').unwrap_or((url, ""));
    let mut parameters = query.split('&').filter_map(|it| it.split_once('='));
    let named = parameters.find(|(name, value)| {
        let name = name.to_ascii_lowercase().replace(['_', '-'], "");
        matches!(
            &*name,
            "sku"
                | "skuid"
                | "pid"
                | "productid"
                | "productsid"
                | "idproduct"
                | "itemid"
                | "goodsno"
        ) && (1..=MAX_SKU_BYTES).contains(&value.len())
            && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    });
    named.map(|it| it.1).or_else(|| {
        let is_id = |word: &&str| {
            let is_number = word.bytes().all(|byte| byte.is_ascii_digit());
            // A whole segment may also be a code such as `B07XJ8C8F5`.
            let is_code = || {
                (8..=16).contains(&word.len())
                    && word.bytes().all(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase())
                    && word.contains(|c: char| c.is_ascii_digit())
                    && path.split('/').any(|segment| segment == *word)
            };
            is_number && (MIN_URL_ID_DIGITS..=20).contains(&word.len()) || is_code()
        };
        let mut ids = path.split(['/', '-', '_', '.', ',']).filter(is_id);
        ids.next().filter(|_| ids.next().is_none())
    })
}
