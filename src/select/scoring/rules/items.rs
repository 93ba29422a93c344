//! Keeps the posts, cards or rows of a page together. The model scores the later ones lower,
//! because many of its training references stop early.

use foldhash::HashMap;

use super::ScoredBlocks;
use crate::PageType::{self, Collection, Forum, Listing, Product, Service};
use crate::document::{Symbol, Tag};
use crate::select::SelectionState;
use crate::{Block, BlockKind};

/// The page types whose content is posts, cards or rows rather than one text.
const ITEM_PAGE_TYPES: [PageType; 5] = [Service, Forum, Collection, Listing, Product];

/// Items are similar if this many of their innermost elements are equal.
const MARKUP_DEPTH: usize = 4;

/// A markup is that of content if at least this many of its words, and this share, are kept.
const MIN_KEPT_WORDS: f32 = 40.0;
const MIN_KEPT_SHARE: f32 = 0.3;

/// An item follows similar ones if its probability is at least this share of the threshold.
const MIN_ITEM_RATIO: f32 = 0.4;

type Markup = [Option<(Tag, Symbol)>; MARKUP_DEPTH];

pub(in crate::select) fn keep_similar_items(
    scored: &mut ScoredBlocks<'_>,
    state: &SelectionState<'_>,
) {
    // The rule for threads has decided on the posts.
    if state.attributions.get().is_some_and(|posts| posts.len() > 1) {
        return;
    }
    let probabilities = ITEM_PAGE_TYPES.map(|page_type| state.type_probability(page_type));
    let is_item_page = probabilities.iter().sum::<f32>() >= 0.5;
    // On other pages, the items are the updates of a live blog: each an `article` without the title.
    let is_update = |block: &Block| {
        let mut ancestors = block.store.ancestors(block.record().container).take(MARKUP_DEPTH);
        ancestors.any(|(id, container)| {
            container.tag == Tag::Article && !state.contains_title[id as usize]
        })
    };
    let candidates = if is_item_page { 0..scored.len() } else { scored.find_content_range() };
    let items: Vec<(usize, Markup)> = candidates
        .filter(|&index| {
            is_item_page || (state.title_block.is_some() && is_update(scored.block(index)))
        })
        .filter_map(|index| Some((index, get_markup(scored.block(index))?)))
        .collect();
    // For each markup, its kept words and all its words.
    let mut word_counts: HashMap<Markup, (f32, f32)> = HashMap::default();
    for &(index, markup) in &items {
        let (kept_words, all_words) = word_counts.entry(markup).or_default();
        let words = scored.block(index).words() as f32;
        *kept_words += words * f32::from(scored.is_kept(index));
        *all_words += words;
    }
    let uncertain = scored.threshold * MIN_ITEM_RATIO..=scored.threshold;
    for (index, markup) in items {
        if uncertain.contains(&scored.probabilities[index]) {
            let (kept_words, all_words) = word_counts[&markup];
            if kept_words > MIN_KEPT_WORDS.max(MIN_KEPT_SHARE * all_words) {
                scored.keep_block(index);
            }
        }
    }
}

/// `None` without class names, where all blocks are similar, and for a quote, which may repeat
/// another post.
fn get_markup(block: &Block) -> Option<Markup> {
    let mut elements = block.tag_class_path();
    let markup: Markup = std::array::from_fn(|_| elements.next());
    let has_class = markup.iter().flatten().any(|(_, class)| *class != Symbol::NONE);
    (has_class && block.kind() != BlockKind::Quote).then_some(markup)
}
