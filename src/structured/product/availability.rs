//! Reads whether a product can be ordered.

use super::Availability::{self, InStock, OutOfStock};
use super::buy_box::BuyBox;
use super::phrases::{BUY_LABELS, CONDITIONS, IN_STOCK_LABELS, SOLD_OUT_LABELS};
use crate::document::{Block, BlockKind, Document, HiddenReason, Hints, Tag};

/// The maximum distance of a stock message from the product's name or price, in blocks.
const MAX_MESSAGE_DISTANCE: usize = 30;
/// A longer text is a description or a review.
const MAX_MESSAGE_BYTES: usize = 200;
const MAX_BUTTON_CHARS: usize = 72;
/// Parts of the class names of a message about one variant or delivery method, or in a dialog.
const OPTION_NAMES: [&str; 8] =
    ["swatch", "variant", "-size ", "sizes", "option", "pickup", "deliver", "modal"];

/// Parses a value of schema.org's or Open Graph's `availability`.
pub(super) fn parse_availability(value: &str) -> Option<Availability> {
    let value = value.to_lowercase();
    let name = value.trim_end_matches('/').rsplit(['/', ':']).next()?.replace([' ', '_', '-'], "");
    match &*name {
        "outofstock" | "outstock" | "soldout" | "discontinued" | "oos" | "unavailable" => {
            Some(OutOfStock)
        }
        "instock"
        | "limitedavailability"
        | "onlineonly"
        | "instoreonly"
        | "preorder"
        | "presale"
        | "backorder"
        | "madetoorder"
        | "available"
        | "availablefororder" => Some(InStock),
        _ if SOLD_OUT_LABELS.matches(&value) => Some(OutOfStock),
        _ => IN_STOCK_LABELS.matches(&value).then_some(InStock),
    }
}

fn is_button(block: &Block) -> bool {
    let mut containers = block.store.ancestors(block.record().container).take(2);
    containers.any(|(_, container)| container.tag == Tag::Button)
}

/// Whether the class names of `block` are those of a stock field in its sold-out state, which holds in
/// any language.
fn is_named_sold_out(block: &Block) -> bool {
    block.classes().any(|name| matches!(name, "stock" | "availability"))
        && block.classes().any(|name| matches!(name, "out-of-stock" | "outofstock" | "unavailable"))
}

/// What a buy box shows about the stock.
#[derive(Default)]
pub(super) struct StockSignals {
    pub has_buy_button: bool,
    has_in_stock_message: bool,
    has_sold_out_message: bool,
    /// Whether that message is a button's label or the value of a stock field.
    is_sold_out_explicit: bool,
}

impl StockSignals {
    /// Reads the buy box of `document`, whose price is in block `price_block`.
    pub fn read(document: &Document, buy_box: &BuyBox<'_>, price_block: Option<usize>) -> Self {
        let controls =
            document.hidden_text().iter().filter(|it| it.reason == HiddenReason::Control);
        let range = buy_box.get_range();
        let controls = controls.filter(|it| range.contains(&it.block));
        let texts = range.clone().map(|index| (index, buy_box.blocks[index].text(), false));
        let mut signals = Self::default();
        for (index, text, is_control) in texts.chain(controls.map(|it| (it.block, &*it.text, true)))
        {
            let block = &buy_box.blocks[index];
            let is_near = buy_box.compute_distance(index) <= MAX_MESSAGE_DISTANCE
                || price_block.is_some_and(|it| (it..it + MAX_MESSAGE_DISTANCE).contains(&index));
            let may_be_button = !signals.has_buy_button
                && (is_control
                    || is_button(block)
                    || block.container().hints.intersects(Hints::PURCHASE));
            if !is_near && !may_be_button || !(3..=MAX_MESSAGE_BYTES).contains(&text.len()) {
                continue;
            }
            let text = text.to_lowercase();
            let is_buy_label = BUY_LABELS.matches(&text);
            // A second sentence often offers a notification for when it is back.
            let message = text.split(". ").flat_map(str::lines).next().unwrap_or_default();
            let is_message = || {
                is_near && !is_buy_label && !CONDITIONS.matches(message) && !message.contains('?')
            };
            if SOLD_OUT_LABELS.matches(&text) || is_named_sold_out(block) {
                let names = buy_box.read_names(index, 2);
                let is_option =
                    !is_control && block.kind() == BlockKind::ListItem && !text.contains(':')
                        || OPTION_NAMES.iter().any(|it| names.contains(it));
                if is_message() && !is_option && !buy_box.is_unrelated(index) {
                    signals.has_sold_out_message = true;
                    signals.is_sold_out_explicit |= is_control
                        || is_button(block)
                        || names.contains("stock")
                        || names.contains("availab");
                }
            } else if IN_STOCK_LABELS.matches(&text) {
                signals.has_in_stock_message |= is_message() && !buy_box.is_unrelated(index);
            }
            if is_buy_label && !signals.has_buy_button && text.chars().count() <= MAX_BUTTON_CHARS {
                signals.has_buy_button = !buy_box.is_unrelated(index);
            }
        }
        signals
    }

    /// Whether a button or a stock field says that the product is sold out.
    pub fn is_sold_out(&self) -> bool {
        self.is_sold_out_explicit && !self.has_in_stock_message
    }

    /// Combines the signals with the `declared` availability. A product that `has_price` and no
    /// sign of being sold out can be ordered.
    pub fn decide(&self, declared: Option<Availability>, has_price: bool) -> Option<Availability> {
        // Templates often hold the messages of both states, and a style sheet hides one.
        let is_sold_out = self.has_sold_out_message
            && !self.has_in_stock_message
            && match declared {
                Some(_) => self.is_sold_out_explicit && !self.has_buy_button,
                None => self.is_sold_out_explicit || !self.has_buy_button,
            };
        // The declared value may be that of one variant.
        let is_in_stock =
            self.has_in_stock_message && self.has_buy_button && !self.has_sold_out_message;
        let declared = if is_in_stock { Some(InStock) } else { declared };
        let is_offered = has_price || self.has_buy_button || self.has_in_stock_message;
        is_sold_out.then_some(OutOfStock).or(declared).or(is_offered.then_some(InStock))
    }
}
