//! Reconciles the declared offers with the prices in the buy box.

use super::buy_box::{ShownPrice, find_regular_price, select_price};
use super::currency::Symbol;
use super::declared::Offer;
use super::price::{format_amount, parse_declared_amounts};
use crate::Document;

/// The score from which a shown price overrides a declared one that the buy box does not show.
const MIN_OVERRIDING_SCORE: f32 = 0.0;

/// The lead in score by which it also overrides one that is shown further away.
const MIN_SCORE_LEAD: f32 = 2.5;

/// The price of a product, and its sources.
#[derive(Default)]
pub(super) struct Pricing<'p> {
    pub amount: Option<String>,
    pub regular_amount: Option<String>,
    /// The declared offer that has this price, or else the most reliable one.
    pub offer: Option<&'p Offer>,
    pub shown: Option<ShownPrice>,
}

impl<'p> Pricing<'p> {
    pub fn reconcile(offers: &'p [Offer], prices: &[ShownPrice]) -> Self {
        let selected = offers.iter().filter(|offer| offer.is_selected);
        let declared: Vec<(&Offer, String)> = selected
            .chain(offers)
            .flat_map(|offer| {
                read_amounts(offer, &offer.price).into_iter().map(move |it| (offer, it))
            })
            .collect();
        let find_declared = |shown: &ShownPrice| {
            declared.iter().find(|(_, amount)| is_same_amount(amount, &shown.price.amount))
        };
        let best = select_price(prices).map(|(current, _)| current);
        // A declared price decides between the amounts of the buy box, unless it is a regular one.
        let confirmed = best.iter().chain(prices).find_map(|shown| {
            let is_outdated = best.as_ref().is_some_and(|best| {
                shown.is_regular && best.price.to_number() < shown.price.to_number()
                    || best.score >= MIN_OVERRIDING_SCORE.max(shown.score + MIN_SCORE_LEAD)
            });
            Some((shown, find_declared(shown).filter(|_| !shown.is_struck && !is_outdated)?))
        });
        let (shown, offer, amount) = match (confirmed, declared.first(), &best) {
            (Some((shown, (offer, amount))), ..) => {
                // The shown amount is rounded, but its cents may lack their decimal point.
                let has_cents = shown.price.amount.contains('.');
                (
                    Some(shown),
                    Some(*offer),
                    Some(if has_cents { &shown.price.amount } else { amount }),
                )
            }
            (None, Some((offer, amount)), best)
                if best.as_ref().is_none_or(|it| it.score < MIN_OVERRIDING_SCORE) =>
            {
                (None, Some(*offer), Some(amount))
            }
            (None, first, best) => {
                let offer = first.map(|it| it.0).or(offers.first());
                (best.as_ref(), offer, best.as_ref().map(|it| &it.price.amount))
            }
        };
        let shown_regular = shown.and_then(|it| find_regular_price(prices, it));
        let declared_regular = offer.map(|it| read_amounts(it, &it.regular_price));
        let mut regular_amounts =
            declared_regular.iter().flatten().chain(shown_regular.map(|it| &it.price.amount));
        let regular_amount = regular_amounts
            .find(|regular| amount.is_some_and(|it| parse_number(regular) > parse_number(it)));
        Self {
            amount: amount.map(|it| format_amount(it)),
            regular_amount: regular_amount.map(|it| format_amount(it)),
            offer,
            shown: shown.cloned(),
        }
    }

    /// Returns the ISO 4217 code of the price's currency. `offers` are those of `document`.
    pub fn find_currency(&self, offers: &[Offer], document: &Document) -> Option<String> {
        self.amount.as_ref()?;
        let declared = self.offer.into_iter().chain(offers).find_map(read_currency);
        let shown = self.shown.as_ref().and_then(|it| it.price.symbol);
        let symbol = match (declared, shown) {
            (Some(declared), Some(shown)) if shown.is_compatible(declared) => declared,
            (None, None) => return find_rare_code(offers),
            _ => shown.or(declared)?,
        };
        let metadata = document.metadata();
        let url = document.url().or(metadata.canonical_url.as_deref());
        let host = url.and_then(|url| url.split('/').nth(2));
        symbol.resolve_code(host, metadata.language.as_deref()).map(str::to_owned)
    }
}

/// Returns a declared value that has the form of an ISO 4217 code.
fn find_rare_code(offers: &[Offer]) -> Option<String> {
    let mut values = offers.iter().filter_map(|offer| offer.currency.as_ref());
    values.find(|it| it.len() == 3 && it.bytes().all(|byte| byte.is_ascii_uppercase())).cloned()
}

fn read_currency(offer: &Offer) -> Option<Symbol> {
    Symbol::parse_declared(offer.currency.as_deref()?)
}

/// Returns the readings of `text`, which is a price of `offer`.
fn read_amounts(offer: &Offer, text: &Option<String>) -> Vec<String> {
    text.as_deref().map_or(Vec::new(), |text| parse_declared_amounts(text, read_currency(offer)))
}

fn parse_number(amount: &str) -> f64 {
    amount.parse().unwrap_or_default()
}

/// Whether the `shown` amount is the `declared` one, rounded or without its decimal point.
fn is_same_amount(declared: &str, shown: &str) -> bool {
    let (declared, number) = (parse_number(declared), parse_number(shown));
    (declared - number).abs() < 0.006
        || !shown.contains('.') && (100.0 * declared - number).abs() < 0.5
}
