//! Finds the cards of a listing: the repeated group whose members are distinct titles, each with the
//! blocks around it.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use crate::document::groups::{RepeatedGroups, StyleTable, get_style_name};
use crate::document::text::{count_words, ends_sentence, has_price};
use crate::document::{AttributeKind, BlockTree, Extent, Hints, ROOT, SpanKind, SpanRecord, Tag};
use crate::structured::product::price::find_price;
use crate::{Block, BlockKind};

/// A listing has at least this many items.
pub(super) const MIN_ITEM_COUNT: usize = 3;

/// A longer text is not a title.
const MAX_TITLE_WORDS: usize = 30;

/// A title without a card extends over at most this many blocks, which keeps the time linear.
const MAX_SECTION_BLOCKS: usize = 100;

/// The weight of a title in a card of which selection kept nothing.
const REMOVED_WEIGHT: f32 = 0.1;

/// A group that is not the best adds its cards if it has this share of the best score.
const MIN_SCORE_RATIO: f32 = 0.3;

/// A card, or the blocks from one title to the next.
#[derive(Clone, Debug)]
pub(super) struct Card {
    pub blocks: Range<usize>,
    pub title_block: usize,
    /// The byte range of the title in that block.
    pub title: Range<usize>,
}

/// A possible title.
#[derive(Clone, Copy, Default)]
struct Title {
    block: usize,
    text: Extent,
    score: f32,
}

/// The numbers of blocks of each sort.
#[derive(Clone, Copy, Default)]
struct Counts {
    kept: u32,
    images: u32,
    prices: u32,
}

pub(super) struct CardFinder<'a> {
    tree: BlockTree<'a>,
    ranges: Vec<Extent>,
    /// Prefix sums, with one more entry than there are blocks.
    counts_before: Vec<Counts>,
}

impl<'a> CardFinder<'a> {
    /// `is_kept` says for each block whether selection kept it.
    pub fn new(tree: BlockTree<'a>, is_kept: &[bool]) -> Self {
        let mut total = Counts::default();
        let totals = tree.blocks.iter().zip(is_kept).map(|(block, &is_kept)| {
            total.kept += u32::from(is_kept && block.words() > 0);
            total.images += u32::from(iterate_spans(block, SpanKind::Image).next().is_some());
            total.prices += u32::from(has_price(block.text()));
            total
        });
        let counts_before = std::iter::once(Counts::default()).chain(totals).collect();
        Self { tree, ranges: tree.compute_block_ranges(), counts_before }
    }

    /// Finds the cards whose titles satisfy `is_eligible`, in reading order, and returns them with
    /// the score of the best group.
    pub fn find_cards(&self, is_eligible: impl Fn(usize) -> bool) -> (Vec<Card>, f32) {
        let groups = self.group_titles(is_eligible);
        let mut scored: Vec<(Vec<Card>, f32)> = (groups.iter())
            .filter(|titles| titles.len() >= MIN_ITEM_COUNT)
            .map(|titles| self.build_group(titles))
            .filter(|(cards, _)| cards.len() >= MIN_ITEM_COUNT)
            .collect();
        scored.sort_by(|left, right| right.1.total_cmp(&left.1));
        let best_score = scored.first().map_or(0.0, |(_, score)| *score);
        let (mut cards, mut is_taken) = (Vec::new(), vec![false; self.tree.blocks.len()]);
        for (group, _) in scored.iter().take(8).filter(|it| it.1 >= best_score * MIN_SCORE_RATIO) {
            let is_free = |card: &&Card| !is_taken[card.blocks.clone()].contains(&true);
            let free: Vec<&Card> = group.iter().filter(is_free).collect();
            // Further groups that selection removed are recommendations.
            let is_content = |card: &&Card| {
                self.tree.blocks[card.title_block].linked_words() > 0
                    && self.count(card.blocks.clone()).kept > 0
            };
            let is_mostly_content =
                free.iter().copied().filter(is_content).count() * 4 > free.len() * 3;
            if free.len() == group.len() && (cards.is_empty() || is_mostly_content) {
                free.iter().for_each(|card| is_taken[card.blocks.clone()].fill(true));
                cards.extend(free.into_iter().cloned());
            }
        }
        cards.sort_by_key(|card| card.title_block);
        (cards, best_score)
    }

    /// Groups the possible titles by the styles of their innermost elements, so that the sections of
    /// a page share a group.
    fn group_titles(&self, is_eligible: impl Fn(usize) -> bool) -> RepeatedGroups<Title> {
        const STYLE_DEPTH: usize = 3;
        let (store, mut styles) = (self.tree.store, StyleTable::with_capacity(256));
        let mut titles = Vec::new();
        for (index, block) in self.tree.blocks.iter().enumerate().filter(|it| is_eligible(it.0)) {
            let Some((text, score)) = find_title(block) else { continue };
            let ancestors = store.ancestors(block.record().container).take(STYLE_DEPTH);
            let inline_name = store.attributes.tokens(block.record().inline_class).first();
            let is_heading = block.kind() == BlockKind::Heading;
            let leaf = styles.add(0, inline_name.copied().filter(|_| !is_heading).unwrap_or(0));
            let style = ancestors.fold(leaf, |style, (_, container)| {
                styles.add(style, get_style_name(store, container))
            });
            // A name such as `product-title` shares its first word with `product-price`.
            let class = store.attributes.tokens(block.container().attribute(AttributeKind::Class));
            let style =
                styles.add(style, class.get(1).copied().filter(|_| !is_heading).unwrap_or(0));
            titles.push((
                style,
                Title { block: index, text: Extent::new(text.start, text.end), score },
            ));
        }
        RepeatedGroups::new(&styles, &titles)
    }

    /// Returns the cards of `titles` and their total score. If selection kept some of a list's
    /// cards, all of them are returned.
    fn build_group(&self, titles: &[Title]) -> (Vec<Card>, f32) {
        let get_text = |title: &Title| &self.tree.blocks[title.block].text()[title.text.range()];
        let (mut texts, mut score) = (HashSet::default(), 0.0);
        let mut kept_lists: HashMap<u32, bool> = HashMap::default();
        let mut cards = Vec::with_capacity(titles.len());
        for (index, title) in titles.iter().enumerate() {
            let previous_end = index.checked_sub(1).map_or(0, |index| titles[index].block + 1);
            let next = titles.get(index + 1).map_or(self.tree.blocks.len(), |next| next.block);
            let (blocks, list) = self.find_card_blocks(title.block, previous_end..next);
            let (card, own) =
                (self.count(blocks.clone()), self.count(title.block..title.block + 1));
            *kept_lists.entry(list).or_default() |= card.kept > 0;
            if texts.insert(get_text(title)) {
                let weight = if own.kept > 0 {
                    1.0
                } else if card.kept > 0 {
                    0.5
                } else {
                    REMOVED_WEIGHT
                };
                let detail_count =
                    card.images.min(1) + card.prices.min(1) + u32::from(blocks.len() > 1);
                score += title.score * weight * (1.0 + 0.4 * detail_count as f32);
            }
            cards
                .push((list, Card { blocks, title_block: title.block, title: title.text.range() }));
        }
        // The same few texts in many cards are labels, such as categories.
        let score = score * texts.len() as f32 / titles.len() as f32;
        let is_any_kept = kept_lists.values().any(|is_kept| *is_kept);
        let cards = cards.into_iter().filter(|(list, _)| kept_lists[list] || !is_any_kept);
        (cards.map(|(_, card)| card).collect(), score)
    }

    /// The blocks of the outermost element of `title` within `limits`, and the id of its parent. A
    /// heading, term or paragraph without such an element extends over its following siblings.
    fn find_card_blocks(&self, title: usize, limits: Range<usize>) -> (Range<usize>, u32) {
        let (mut blocks, mut list) = (title..title + 1, ROOT);
        for (id, _) in self.tree.store.ancestors(self.tree.record(title).container) {
            let range = self.ranges[id as usize].range();
            list = id;
            if range.start < limits.start || range.end > limits.end {
                break;
            }
            blocks = range;
        }
        let block = &self.tree.blocks[title];
        if blocks.len() == 1
            && (block.kind() == BlockKind::Heading
                || matches!(block.container().tag, Tag::Dt | Tag::P))
        {
            let end = limits.end.min(self.ranges[list as usize].range().end);
            let is_same_section = |index: &usize| {
                let level = self.tree.record(*index).level;
                level == 0 || level > block.record().level && block.record().level > 0
            };
            blocks.end +=
                (title + 1..end).take(MAX_SECTION_BLOCKS).take_while(is_same_section).count();
        }
        (blocks, list)
    }

    fn count(&self, blocks: Range<usize>) -> Counts {
        let (before, after) = (self.counts_before[blocks.start], self.counts_before[blocks.end]);
        Counts {
            kept: after.kept - before.kept,
            images: after.images - before.images,
            prices: after.prices - before.prices,
        }
    }
}

pub(super) fn iterate_spans(block: &Block, kind: SpanKind) -> impl Iterator<Item = &SpanRecord> {
    block.span_records().iter().filter(move |span| span.mark == kind)
}

/// The byte range of the title that `block` may be or start with, and its score.
fn find_title(block: &Block) -> Option<(Range<usize>, f32)> {
    let (text, container) = (block.text(), block.container());
    if text.is_empty()
        || matches!(block.kind(), BlockKind::Table | BlockKind::Code)
        || container.tag == Tag::Button
    {
        return None;
    }
    let attributes = &block.store.attributes;
    let classes = [container.attribute(AttributeKind::Class), block.record().inline_class];
    let is_named = classes.iter().any(|class| {
        let names = attributes.text(*class);
        ["itle", "name", "Name", "eadline", "eading"].iter().any(|word| names.contains(word))
    });
    // A title may follow a rank or a bullet.
    let find_leading = |kind| {
        iterate_spans(block, kind)
            .take(4)
            .map(|span| span.text.range())
            .find(|range| range.len() > 2 && !text[..range.start].contains(char::is_alphabetic))
    };
    let link = find_leading(SpanKind::Link);
    let (range, score) = match (block.kind(), link) {
        (BlockKind::Heading, Some(link)) if link.len() * 2 > text.len() => (link, 2.0),
        (BlockKind::Heading, _) => (0..text.len(), 1.4),
        (_, Some(link)) => (link, if is_named { 1.8 } else { 1.0 }),
        _ if is_named || container.tag == Tag::Dt => (0..text.len(), 1.2),
        _ => (find_leading(SpanKind::Strong)?, 0.6),
    };
    let title = text[range.clone()].split('\n').next()?.trim_end_matches([':', ' ']);
    // A link may enclose the price too.
    let price = has_price(title).then(|| find_price(title)).flatten();
    let title = price
        .filter(|price| {
            price.range.end == title.len() && !ends_with_preposition(&title[..price.range.start])
        })
        .map_or(title, |price| title[..price.range.start].trim_end_matches([' ', '-', '–', ',']));
    let word_count = count_words(title) as usize;
    let letter_count = title.chars().filter(|c| c.is_alphabetic()).count();
    if word_count > MAX_TITLE_WORDS
        || letter_count < 2
        || has_price(title) && letter_count < 24 && word_count < 8
    {
        return None;
    }
    let is_byline =
        (container.hints | attributes.hints(classes[1])).intersects(Hints::AUTHOR | Hints::DATE);
    let factors = [
        (word_count == 1, 0.6),
        (word_count == 2, 0.85),
        (word_count > 12 && ends_sentence(title) && block.kind() != BlockKind::Heading, 0.5),
        (is_byline, 0.3),
        (block.region().is_some(), 0.3),
        (text.ends_with('?') && block.linked_words() == 0, 0.3),
    ];
    let factor: f32 = factors.iter().filter(|it| it.0).map(|it| it.1).product();
    Some((range.start..range.start + title.len(), score * factor))
}

/// Whether a price after `text` belongs to the phrase, as in "Gifts under $50" or "From $50".
fn ends_with_preposition(text: &str) -> bool {
    let last_word = text.split_whitespace().next_back().unwrap_or("").trim_end_matches(':');
    ["under", "over", "for", "from", "to", "at", "of", "than", "price", "ab"]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(last_word))
}
