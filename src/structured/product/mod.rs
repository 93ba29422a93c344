//! The product that a page offers.

mod availability;
mod buy_box;
mod currency;
mod declared;
mod identifiers;
mod number;
mod offer;
mod phrases;
pub(crate) mod price;

use std::cell::LazyCell;

use serde::{Deserialize, Serialize};

use self::availability::StockSignals;
pub(crate) use self::buy_box::BuyBox;
use self::buy_box::ShownPrice;
use self::declared::{DeclaredProduct, Offer};
use self::identifiers::{LabelledValues, select_identifier, select_sku};
use self::offer::Pricing;
use crate::document::resolve_url;
use crate::util::string_enum;
use crate::{Block, BlockKind, Document, Extraction, PageType};

/// A collection has more blocks with a price than this.
const MAX_PRICE_BLOCKS: usize = 4;

string_enum! {
    /// Whether a product can be ordered.
    #[non_exhaustive]
    pub enum Availability {
        /// It can be ordered.
        InStock = "InStock",
        /// It is sold out or discontinued.
        OutOfStock = "OutOfStock",
    }
}

/// The product that a page offers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Product {
    /// Its name.
    pub name: Option<String>,
    /// The current price, as a decimal such as `1299.00`.
    pub price: Option<String>,
    /// The price before a reduction.
    pub regular_price: Option<String>,
    /// The ISO 4217 code of the prices' currency, such as `EUR`.
    pub currency: Option<String>,
    /// Whether it can be ordered.
    pub availability: Option<Availability>,
    /// The seller's identifier.
    pub sku: Option<String>,
    /// The Global Trade Item Number: an EAN, UPC or ISBN.
    pub gtin: Option<String>,
    /// The brand's name.
    pub brand: Option<String>,
    /// The customers' mean rating.
    pub rating: Option<f64>,
    /// The URLs of its images.
    pub images: Vec<String>,
}

pub(super) fn extract_product(page: &Extraction) -> Option<Product> {
    let (document, metadata) = (page.document(), page.metadata());
    let declared = DeclaredProduct::read(document);
    let buy_box = find_name_block(page, &declared).map(|it| BuyBox::new(document.blocks(), it));
    let prices = buy_box.as_ref().map(BuyBox::collect_prices).unwrap_or_default();
    let pricing = Pricing::reconcile(&declared.offers, &prices);
    let price_block = pricing.shown.as_ref().map(|it| it.block);
    let stock = buy_box.as_ref().map(|it| StockSignals::read(document, it, price_block));
    let stock = stock.unwrap_or_default();
    let labelled = LazyCell::new(|| buy_box.as_ref().map(LabelledValues::read).unwrap_or_default());
    let has_buy_box = stock.has_buy_button
        && (pricing.shown.as_ref().is_some_and(ShownPrice::is_prominent) || labelled.sku.is_some());
    if !is_product_page(page, &declared, &pricing, &stock, has_buy_box) {
        return None;
    }
    Some(Product {
        currency: pricing.find_currency(&declared.offers, document),
        availability: stock
            .decide(find_declared_availability(&declared.offers), pricing.amount.is_some()),
        images: resolve_images(document, &declared.images),
        name: declared
            .name
            .clone()
            .filter(|_| declared.matches_title || metadata.title.is_none())
            .or_else(|| metadata.title.clone()),
        price: pricing.amount,
        regular_price: pricing.regular_amount,
        sku: select_sku(document, &declared, labelled.sku.clone()),
        gtin: select_identifier(&declared.gtins, &declared.offers, |it| it.gtin.as_ref())
            .or_else(|| labelled.gtin.clone()),
        brand: declared.brand.or_else(|| labelled.brand.clone()),
        rating: declared.rating,
    })
}

/// Finds the index of the block that shows the product's name.
fn find_name_block(page: &Extraction, declared: &DeclaredProduct) -> Option<usize> {
    let blocks = page.document().blocks();
    let is_heading = |block: &Block| block.kind() == BlockKind::Heading;
    let named = || {
        blocks.iter().position(|it| is_heading(it) && Some(it.text()) == declared.name.as_deref())
    };
    let first_h1 = || blocks.iter().position(|it| is_heading(it) && it.level() == Some(1));
    page.selection().title_block.or_else(named).or_else(first_h1)
}

/// Whether `page` offers one product. Articles and listings also declare products and show prices.
/// `has_buy_box` means a buy button, with a prominent price or an SKU.
fn is_product_page(
    page: &Extraction,
    declared: &DeclaredProduct,
    pricing: &Pricing<'_>,
    stock: &StockSignals,
    has_buy_box: bool,
) -> bool {
    let has_type =
        |suffix: &str| page.document().declared_types.iter().any(|it| it.ends_with(suffix));
    let is_declared = declared.matches_title && !declared.offers.is_empty();
    // The router takes some short product pages for collections.
    let has_many_prices = || {
        let blocks = page.document().blocks().iter();
        blocks.filter(|it| price::find_price(it.text()).is_some()).nth(MAX_PRICE_BLOCKS).is_some()
    };
    match page.page_type() {
        PageType::Product => {
            has_type("product")
                || declared.has_entity
                || !declared.offers.is_empty()
                || pricing.amount.is_some()
                || stock.has_buy_button
                || stock.is_sold_out()
        }
        PageType::Collection | PageType::Listing if has_many_prices() => is_declared && has_buy_box,
        _ if has_type("posting") || has_type("newsarticle") => is_declared && has_buy_box,
        _ => is_declared || has_buy_box || stock.is_sold_out(),
    }
}

/// Returns the availability of the selected variant, or else whether any variant can be ordered.
fn find_declared_availability(offers: &[Offer]) -> Option<Availability> {
    let selected = offers.iter().filter(|it| it.is_selected).find_map(|it| it.availability);
    let mut all = offers.iter().filter_map(|it| it.availability);
    selected.or_else(|| all.clone().find(|it| *it == Availability::InStock)).or_else(|| all.next())
}

/// Resolves the `declared` image URLs. Without any, returns the page's lead image.
fn resolve_images(document: &Document, declared: &[String]) -> Vec<String> {
    let base = document.blocks().first().and_then(|block| block.store.base.as_ref());
    let mut images = Vec::new();
    for url in declared.iter().filter_map(|url| resolve_url(base, url)) {
        if !images.contains(&url) {
            images.push(url);
        }
    }
    if images.is_empty() { Vec::from_iter(document.metadata().image.clone()) } else { images }
}
