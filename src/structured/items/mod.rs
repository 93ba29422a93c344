//! The cards or rows of a listing or collection.

mod cards;
mod fields;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use self::cards::{CardFinder, MIN_ITEM_COUNT};
use self::fields::{read_card, read_rows};
use crate::document::BlockTree;
use crate::{BlockKind, Extraction, Method, PageType};

/// A page of another type may have items if the router gives a listing or collection this probability.
const MIN_LISTING_PROBABILITY: f32 = 0.1;

/// On a page that is not routed as a listing or collection, items hold at least this share of the
/// kept words.
const MIN_LISTING_SHARE: f32 = 0.5;

/// On such a page, longer items are the sections of a text.
const MAX_MEAN_ITEM_WORDS: usize = 80;

/// The score of a table's row, on the scale of the cards' scores.
const ROW_SCORE: f32 = 1.2;

/// A card or row of a listing or collection.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Item {
    /// Its title.
    pub title: String,
    /// The URL that it links to.
    pub url: Option<String>,
    /// The URL of its image.
    pub image: Option<String>,
    /// Its price, as a decimal such as `1299.00`.
    pub price: Option<String>,
    /// Its date, as `YYYY-MM-DD`.
    pub date: Option<String>,
    /// Its description or excerpt.
    pub summary: Option<String>,
    /// The indices of its blocks in the document.
    pub blocks: Vec<usize>,
}

pub(super) fn extract_items(page: &Extraction) -> Vec<Item> {
    let (document, selection) = (&page.document, &page.selection);
    let Some(tree) = BlockTree::new(document.blocks()).filter(|_| may_be_listing(page)) else {
        return Vec::new();
    };
    let (mut is_kept, mut is_eligible) =
        (vec![true; tree.blocks.len()], vec![true; tree.blocks.len()]);
    for removal in &selection.removals {
        is_kept[removal.block] = false;
        is_eligible[removal.block] = !matches!(
            removal.method,
            Method::Selector | Method::Custom | Method::Comments | Method::SiteChrome
        );
    }
    let may_be_title = |index: usize| {
        is_eligible[index]
            && Some(index) != selection.title_block
            && (is_kept[index] || tree.blocks[index].region().is_none())
    };
    let (cards, card_score) = CardFinder::new(tree, &is_kept).find_cards(may_be_title);
    let tables =
        selection.indices.iter().filter(|&&index| tree.record(index).kind == BlockKind::Table);
    let mut items: Vec<Item> = tables.flat_map(|&index| read_rows(document, index)).collect();
    let distinct_titles: HashSet<&str> = items.iter().map(|item| &*item.title).collect();
    if distinct_titles.len() as f32 * ROW_SCORE <= card_score {
        items = cards
            .iter()
            .map(|card| read_card(document, card, |index| is_eligible[index]))
            .collect();
    }
    // Carousels and layouts for narrow screens repeat cards.
    let mut seen = HashSet::default();
    items.retain(|item| seen.insert((item.title.clone(), item.url.clone(), item.price.clone())));
    if items.len() >= MIN_ITEM_COUNT && is_listing(page, &items, &is_kept) {
        items
    } else {
        Vec::new()
    }
}

fn may_be_listing(page: &Extraction) -> bool {
    let is_listing_type = |page_type| matches!(page_type, PageType::Listing | PageType::Collection);
    let runner_up = page.routing().map(|routing| routing.runner_up);
    match page.page_type() {
        PageType::Unknown => true,
        // A forum's list of threads.
        PageType::Forum => page.posts().is_empty(),
        page_type => {
            is_listing_type(page_type)
                || runner_up.is_some_and(|(page_type, probability)| {
                    is_listing_type(page_type) && probability >= MIN_LISTING_PROBABILITY
                })
        }
    }
}

/// Whether `items` are what `page` is about, and not its menus, sections or recommendations.
fn is_listing(page: &Extraction, items: &[Item], is_kept: &[bool]) -> bool {
    let is_majority =
        |test: fn(&Item) -> bool| items.iter().filter(|item| test(item)).count() * 2 > items.len();
    let mut blocks: Vec<usize> =
        items.iter().flat_map(|item| item.blocks.iter().copied()).collect();
    blocks.dedup();
    let kept_blocks = blocks.into_iter().filter(|&index| is_kept[index]);
    let item_words: usize = kept_blocks.map(|index| page.document.blocks()[index].words()).sum();
    let page_words: usize = page.selection.blocks.iter().map(|block| block.words()).sum();
    let is_linked = is_majority(|item| item.url.is_some());
    match page.page_type() {
        PageType::Listing | PageType::Collection => {
            item_words > 0
                || is_linked && is_majority(|item| item.image.is_some() || item.price.is_some())
        }
        _ => {
            is_linked
                && item_words as f32 >= MIN_LISTING_SHARE * page_words as f32
                && item_words <= MAX_MEAN_ITEM_WORDS * items.len()
        }
    }
}
