//! Finds the price in a product's buy box, from blocks alone.

use std::ops::Range;

use super::phrases::{
    NET_PRICE_LABELS, OTHER_AMOUNT_PREFIXES, OTHER_AMOUNT_SUFFIXES, PRICE_LABELS,
    REGULAR_PRICE_LABELS,
};
use super::price::{Price, find_prices, parse_bare_price};
use crate::document::{AttributeKind, Container, Hints, SpanKind, Symbol};
use crate::{Block, BlockKind, Landmark, Widget};

/// The extent of a buy box around the product's name, in blocks.
const MAX_BLOCKS_ABOVE: usize = 16;
const MAX_BLOCKS_BELOW: usize = 240;
/// The maximum number of amounts that are compared.
const MAX_PRICES: usize = 32;
/// A longer block is prose, or a table of other products.
const MAX_BLOCK_BYTES: usize = 320;
/// The number of ancestors whose names describe a block.
const NAMED_ANCESTORS: usize = 3;
const MAX_ANCESTORS: usize = 48;
/// The number of words on each side of an amount that can label it.
const LABEL_WORDS: usize = 4;
/// The maximum distance between the current and the regular price, in blocks.
const MAX_PAIR_DISTANCE: usize = 3;
/// An amount that is more than this many times another is not its regular price.
const MAX_REDUCTION_RATIO: f64 = 8.0;
/// The score below which an amount is not taken for the price.
const MIN_SCORE: f32 = -2.6;
const MIN_PROMINENT_SCORE: f32 = -1.0;

/// Parts of the class names of a price.
const PRICE_NAMES: [&str; 9] =
    ["price", "preis", "prix", "precio", "prezzo", "preco", "prijs", "cena", "fiyat"];
/// Words in the class names of a regular price.
const REGULAR_NAMES: &str = "old was compare strike striked strikethrough crossed list original previous rrp msrp uvp retail";
/// Words in the class names of another amount.
const OTHER_NAMES: &str = "shipping delivery installment installments instalment saving savings \
    financing finance klarna afterpay monthly minicart subtotal";

/// An amount near the product's name.
#[derive(Clone)]
pub(crate) struct ShownPrice {
    /// The index of its block.
    pub block: usize,
    pub(super) price: Price,
    pub(super) is_struck: bool,
    /// Whether it is struck through, or labelled or named as a regular price.
    pub(super) is_regular: bool,
    is_net: bool,
    /// Whether no word precedes it, other than one such as `now`.
    is_unlabelled: bool,
    /// Higher for an amount that is more likely the product's price.
    pub(super) score: f32,
}

impl ShownPrice {
    /// Whether it directly follows the product's name, or is near it and is named as a price.
    pub fn is_prominent(&self) -> bool {
        self.score >= MIN_PROMINENT_SCORE
    }
}

/// The blocks around a product's name.
pub(crate) struct BuyBox<'b> {
    pub(super) blocks: &'b [Block],
    /// The index of the block with the name.
    pub(super) title: usize,
    /// The ids of that block's containers, in descending order.
    title_ancestors: Vec<u32>,
}

impl<'b> BuyBox<'b> {
    /// `blocks` must share a store, and `title` must be an index into them.
    pub fn new(blocks: &'b [Block], title: usize) -> Self {
        let ancestors = blocks[title].store.ancestors(blocks[title].record().container);
        Self { blocks, title, title_ancestors: ancestors.map(|(id, _)| id).collect() }
    }

    /// Finds the current price, and the regular price if one is shown.
    pub fn find_price(&self) -> Option<(ShownPrice, Option<ShownPrice>)> {
        select_price(&self.collect_prices())
    }

    pub(super) fn get_range(&self) -> Range<usize> {
        self.title.saturating_sub(MAX_BLOCKS_ABOVE)
            ..self.blocks.len().min(self.title + MAX_BLOCKS_BELOW)
    }

    /// The weighted distance of block `index` from the name. Blocks above it count triple.
    pub(super) fn compute_distance(&self, index: usize) -> usize {
        index.checked_sub(self.title).unwrap_or_else(|| 3 * (self.title - index))
    }

    /// Iterates over the containers of block `index` that do not contain the name.
    fn iter_own_containers(&self, index: usize) -> impl Iterator<Item = (u32, &'b Container)> {
        let block = &self.blocks[index];
        let ancestors = block.store.ancestors(block.record().container).take(MAX_ANCESTORS);
        ancestors
            .take_while(|(id, _)| self.title_ancestors.binary_search_by(|it| id.cmp(it)).is_err())
    }

    /// Whether block `index` is in site chrome, in reviews, or in the card of another product.
    pub(super) fn is_unrelated(&self, index: usize) -> bool {
        self.iter_own_containers(index).any(|(_, container)| {
            container.landmark.is_some_and(|it| it != Landmark::Aside)
                || container.hints.intersects(Hints::RELATED | Hints::CONSENT)
                || container.own_widget == Some(Widget::Comments)
        }) || self.is_in_card(index)
    }

    /// Whether block `index` shares a small container with an image and a title that link to one URL,
    /// or with a linked heading.
    fn is_in_card(&self, index: usize) -> bool {
        let Some((card, _)) = self.iter_own_containers(index).take(4).last() else { return false };
        let nearby = index.saturating_sub(6)..self.blocks.len().min(index + 3);
        let members = nearby.filter(|it| self.iter_own_containers(*it).any(|(id, _)| id == card));
        let mut urls = Vec::new();
        members.map(|it| &self.blocks[it]).any(|block| {
            let mut links = block.span_records().iter().filter(|it| it.mark == SpanKind::Link);
            let Some(link) = links.next() else { return false };
            let url = &block.store.strings[link.url.range()];
            if url.len() < 2 || url.starts_with('#') || url.starts_with("javascript") {
                return false;
            }
            let is_title = block.words() >= 2 && block.linked_words() == block.words();
            let has_image = block.span_records().iter().any(|it| it.mark == SpanKind::Image);
            let is_repeated = urls.contains(&url);
            urls.extend(has_image.then_some(url));
            is_title && (is_repeated || block.kind() == BlockKind::Heading)
        })
    }

    /// Returns the lower-case class names, ids and properties of block `index` and of its
    /// `ancestor_count` nearest containers.
    pub(super) fn read_names(&self, index: usize, ancestor_count: usize) -> String {
        let block = &self.blocks[index];
        let kinds = [
            AttributeKind::Class,
            AttributeKind::Id,
            AttributeKind::Itemprop,
            AttributeKind::TestId,
        ];
        let containers = self.iter_own_containers(index).take(ancestor_count);
        let symbols = containers.flat_map(|(_, it)| kinds.map(|kind| it.attribute(kind)));
        let mut names = String::new();
        for symbol in symbols.chain([block.record().inline_class]).filter(|it| *it != Symbol::NONE)
        {
            names.extend([block.store.attributes.text(symbol), " "]);
        }
        names.make_ascii_lowercase();
        names
    }

    /// Collects the amounts that may be the product's price, in reading order.
    pub(super) fn collect_prices(&self) -> Vec<ShownPrice> {
        let mut prices = Vec::new();
        for index in self.get_range() {
            let text = self.blocks[index].text();
            if text.len() <= MAX_BLOCK_BYTES && text.contains(char::is_numeric) {
                self.read_block_prices(index, &mut prices);
            }
            if prices.len() >= MAX_PRICES {
                prices.truncate(MAX_PRICES);
                break;
            }
        }
        let is_repeated: Vec<_> = prices.iter().map(|it| self.is_repeated(it, &prices)).collect();
        for (price, _) in prices.iter_mut().zip(is_repeated).filter(|it| it.1) {
            price.score -= 3.5;
        }
        prices
    }

    /// Whether `price` is in a list: three or more separate `prices` have its markup, and differ.
    fn is_repeated(&self, price: &ShownPrice, prices: &[ShownPrice]) -> bool {
        let read_path =
            |it: &ShownPrice| self.blocks[it.block].tag_class_path().take(2 * NAMED_ANCESTORS);
        let mut entries: Vec<_> =
            prices.iter().filter(|it| read_path(it).eq(read_path(price))).collect();
        entries.dedup_by(|next, previous| next.block <= previous.block + 1);
        entries.len() >= 3 && entries.iter().any(|it| it.price.amount != entries[0].price.amount)
    }

    fn score_distance(&self, index: usize) -> f32 {
        let distance = self.compute_distance(index) as f32;
        -0.8 * (2.0 + distance).ln() - distance / 80.0
    }

    fn read_block_prices(&self, index: usize, shown: &mut Vec<ShownPrice>) {
        let (block, text) = (&self.blocks[index], self.blocks[index].text());
        let has_price_name = |names: &str| PRICE_NAMES.iter().any(|it| names.contains(it));
        let mut prices: Vec<_> = find_prices(text).collect();
        if prices.is_empty() {
            // A style sheet or a sibling element supplies the currency.
            prices.extend(
                parse_bare_price(text).filter(|_| has_price_name(&self.read_names(index, 1))),
            );
        }
        if prices.is_empty() || self.is_unrelated(index) {
            return;
        }
        let names = self.read_names(index, NAMED_ANCESTORS);
        let own_names = self.read_names(index, 1);
        if has_name(&own_names, OTHER_NAMES) {
            return;
        }
        let extra_words = block.words().saturating_sub(3 * prices.len()) as f32;
        let block_score = self.score_distance(index) - (0.15 * extra_words).min(2.5);
        let label_above = index.checked_sub(1).map(|it| &self.blocks[it]).filter(|it| {
            it.words() <= 3 && index - 1 != self.title && it.text().ends_with([':', '：'])
        });
        for (position, price) in prices.iter().enumerate() {
            let start = position.checked_sub(1).map_or(0, |it| prices[it].range.end);
            let end = prices.get(position + 1).map_or(text.len(), |it| it.range.start);
            let before = match label_above {
                Some(label) if price.range.start == 0 => label.text(),
                _ => &text[start..price.range.start],
            };
            let is_range_end =
                position > 0 && matches!(before.trim(), "-" | "–" | "—" | "~" | "to");
            let (before, after) =
                read_labels(before, &text[price.range.end..end], end < text.len());
            if is_range_end || price.to_number() == 0.0 || is_other_amount(&before, &after) {
                continue;
            }
            let is_inside = |kind| {
                let mut spans = block.span_records().iter().filter(|span| span.mark == kind);
                spans.any(|it| {
                    it.text.range().contains(&price.range.start.midpoint(price.range.end))
                })
            };
            let is_struck = is_inside(SpanKind::Deleted);
            let is_named = has_price_name(&names) || PRICE_LABELS.matches(&before);
            shown.push(ShownPrice {
                block: index,
                price: price.clone(),
                is_struck,
                is_regular: is_struck
                    || REGULAR_PRICE_LABELS.matches(&before)
                    || prices.len() == 1 && has_name(&own_names, REGULAR_NAMES),
                is_net: NET_PRICE_LABELS.matches(&after) || NET_PRICE_LABELS.matches(&before),
                is_unlabelled: !before.contains(char::is_alphabetic)
                    || PRICE_LABELS.contains(before.trim_matches([' ', ':'])),
                score: block_score + 2.0 * f32::from(is_named)
                    - 2.0 * f32::from(is_inside(SpanKind::Link))
                    - 1.5 * f32::from(price.symbol.is_none())
                    - 1.5 * f32::from(has_name(&names, OTHER_NAMES)),
            });
        }
    }
}

/// Whether `names` has one of the space-separated `words`, alone or joined with `price`.
fn has_name(names: &str, words: &str) -> bool {
    let parts = names.split(|c: char| !c.is_ascii_alphabetic());
    let mut parts = parts.map(|it| it.trim_start_matches("price").trim_end_matches("price"));
    parts.any(|part| part.len() >= 3 && words.split(' ').any(|word| word == part))
}

/// Returns the lower-case words that are next to an amount on its line. If `has_next`, `after` ends
/// at another amount, which its last words label.
fn read_labels(before: &str, after: &str, has_next: bool) -> (String, String) {
    let before = before.trim_end().rsplit(['\n', '|']).next().unwrap_or_default();
    let start = before.rmatch_indices(' ').nth(LABEL_WORDS).map_or(0, |it| it.0);
    let after = after.split(['\n', '|', '+', ',', '(']).next().unwrap_or_default().trim();
    let word_count = if has_next { 1 } else { 2 } + usize::from(after.starts_with('/'));
    let end = after.match_indices(' ').nth(word_count - 1).map_or(after.len(), |it| it.0 + 1);
    (before[start..].to_lowercase(), after[..end].to_lowercase())
}

/// Whether the words `before` and `after` an amount make it a saving, a fee or an instalment.
fn is_other_amount(before: &str, after: &str) -> bool {
    // `12x de R$ 10`, `3 × 10 €`
    let has_multiplier = before
        .trim_end_matches(" de")
        .strip_suffix(['x', '×'])
        .is_some_and(|it| it.trim_end().ends_with(|c: char| c.is_ascii_digit()));
    // In `Free shipping Price: $10`, the later label counts.
    let label_end = OTHER_AMOUNT_PREFIXES.find_ends(before).last();
    has_multiplier
        || before.ends_with(['+', '−'])
        || before == "-"
        || label_end.is_some_and(|end| !PRICE_LABELS.matches(&before[end..]))
        || OTHER_AMOUNT_SUFFIXES.matches(after) && !after.starts_with("free")
}

/// Selects the current price and the regular price among `prices`.
pub(super) fn select_price(prices: &[ShownPrice]) -> Option<(ShownPrice, Option<ShownPrice>)> {
    let best = prices.iter().rev().max_by(|a, b| a.score.total_cmp(&b.score))?;
    if best.score < MIN_SCORE {
        return None;
    }
    let group: Vec<_> =
        iter_neighbours(prices, best).filter(|it| it.score > best.score - 1.5).collect();
    let is_preferred = |it: &&&ShownPrice| !it.is_regular && !it.is_net;
    let mut preferred = group.iter().filter(is_preferred);
    let current = match (preferred.next(), preferred.next(), preferred.next()) {
        // Only a style sheet marks the higher of two amounts as the regular price.
        (Some(first), Some(second), None)
            if is_reduction(second, first)
                && second.is_unlabelled
                && !group.iter().any(|it| it.is_regular) =>
        {
            second
        }
        (Some(first), ..) => first,
        // Some shops label every price as regular.
        _ => group.iter().find(|it| !it.is_struck)?,
    };
    Some(((*current).clone(), find_regular_price(prices, current).cloned()))
}

/// Finds the amount among `prices` that `current` is reduced from.
pub(super) fn find_regular_price<'p>(
    prices: &'p [ShownPrice],
    current: &ShownPrice,
) -> Option<&'p ShownPrice> {
    let mut higher = iter_neighbours(prices, current).filter(|it| is_reduction(current, it));
    higher.find(|it| it.is_regular)
}

fn iter_neighbours<'p>(
    prices: &'p [ShownPrice],
    center: &ShownPrice,
) -> impl Iterator<Item = &'p ShownPrice> {
    prices.iter().filter(|it| {
        it.block.abs_diff(center.block) <= MAX_PAIR_DISTANCE
            && it.price.symbol.zip(center.price.symbol).is_none_or(|(a, b)| a.is_compatible(b))
    })
}

fn is_reduction(current: &ShownPrice, regular: &ShownPrice) -> bool {
    let ratio = regular.price.to_number() / current.price.to_number();
    ratio > 1.0 && ratio <= MAX_REDUCTION_RATIO
}
