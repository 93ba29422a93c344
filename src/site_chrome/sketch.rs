//! The hashes and excerpts that a profile stores for one page.

use serde::{Deserialize, Serialize};

use super::block_hash::{self, KEY_BITS, Key};
use crate::document::{BlockTree, merge_stores};
use crate::{Block, BlockKind};

/// A longer page is reduced to its first and last blocks, where boilerplate occurs.
pub(super) const MAX_BLOCKS: usize = 2048;
pub(super) const MAX_EXCERPT_CHARS: usize = 160;

/// Near-duplicate pages differ in at most `MAX_CHANGED_WORDS` words (a date, a counter, an
/// advertisement), and in at most one word per `MIN_WORDS_PER_CHANGED_WORD`.
const MAX_CHANGED_WORDS: u64 = 40;
const MIN_WORDS_PER_CHANGED_WORD: u64 = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Sketch {
    /// The hash of all blocks of the page.
    pub id: Key,
    /// The hash of the headings that are not links to other pages.
    #[serde(rename = "outline")]
    pub headings_hash: Key,
    /// The key and unlinked word count of each distinct block, sorted by key.
    #[serde(rename = "lines")]
    pub blocks: Vec<SketchBlock>,
    /// The key and value of each slot, sorted by key.
    pub slots: Vec<(Key, Key)>,
}

/// A block's key and its word count in 64 bits. The count saturates far above `MAX_CHANGED_WORDS`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "(Key, u32)", into = "(Key, u32)")]
pub(super) struct SketchBlock(u64);

impl SketchBlock {
    const MAX_WORD_COUNT: u64 = u64::MAX >> KEY_BITS;

    pub fn key(&self) -> Key {
        self.0 >> (u64::BITS - KEY_BITS)
    }

    fn word_count(&self) -> u64 {
        self.0 & Self::MAX_WORD_COUNT
    }
}

impl From<(Key, u32)> for SketchBlock {
    fn from((key, word_count): (Key, u32)) -> Self {
        Self(key << (u64::BITS - KEY_BITS) | Self::MAX_WORD_COUNT.min(word_count.into()))
    }
}

impl From<SketchBlock> for (Key, u32) {
    fn from(block: SketchBlock) -> Self {
        (block.key(), block.word_count() as u32)
    }
}

/// The truncated text of a block, for [`SiteChrome::repeated`](super::SiteChrome::repeated).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Excerpt {
    #[serde(rename = "line")]
    pub key: Key,
    pub slot: Key,
    pub slot_value: Key,
    pub text: String,
}

/// The sketch of a page, with the blocks from which its excerpts are created on demand.
pub(super) struct PageFingerprint<'a> {
    pub sketch: Sketch,
    retained: Vec<(&'a Block, block_hash::BlockHashes)>,
}

impl<'a> PageFingerprint<'a> {
    /// Returns `None` if `blocks` is empty.
    pub fn new(blocks: &'a [Block]) -> Option<Self> {
        let block_hashes = block_hash::hash_blocks(BlockTree::new(&merge_stores(blocks))?);
        let (mut id, mut headings_hash) = (0, 0);
        for (block, hashes) in blocks.iter().zip(&block_hashes) {
            id = block_hash::combine_hashes(id, hashes.key);
            if block.kind() == BlockKind::Heading && !block_hash::is_link_to_other_page(block) {
                headings_hash = block_hash::combine_hashes(
                    headings_hash,
                    block_hash::hash_bytes(0, block.text().as_bytes()),
                );
            }
        }
        let mut retained: Vec<_> = blocks.iter().zip(block_hashes).collect();
        if retained.len() > MAX_BLOCKS {
            retained.drain(MAX_BLOCKS / 2..blocks.len() - MAX_BLOCKS / 2);
        }
        let count_unlinked_words = |block: &Block| (block.words() - block.linked_words()) as u32;
        let blocks = collect_sorted_unique(
            retained.iter().map(|(block, hashes)| (hashes.key, count_unlinked_words(block))),
        );
        let blocks = blocks.iter().copied().map(SketchBlock::from).collect();
        let slots = collect_sorted_unique(
            retained.iter().map(|(_, hashes)| (hashes.slot, hashes.slot_value)),
        );
        Some(Self { sketch: Sketch { id, headings_hash, blocks, slots }, retained })
    }

    pub fn to_excerpts(&self) -> Vec<Excerpt> {
        let eligible = self.retained.iter().filter(|(block, _)| block_hash::is_eligible(block));
        let to_excerpt = |(block, hashes): &(&Block, block_hash::BlockHashes)| Excerpt {
            key: hashes.key,
            slot: hashes.slot,
            slot_value: hashes.slot_value,
            text: block_hash::get_text_or_url(block).chars().take(MAX_EXCERPT_CHARS).collect(),
        };
        eligible.map(to_excerpt).collect()
    }
}

fn collect_sorted_unique<T: Ord>(pairs: impl Iterator<Item = (Key, T)>) -> Vec<(Key, T)> {
    let mut pairs: Vec<_> = pairs.collect();
    pairs.sort_unstable();
    pairs.dedup_by_key(|pair| pair.0);
    pairs.shrink_to_fit();
    pairs
}

impl Sketch {
    /// Whether `self` and `other` are fetches of the same page.
    pub fn is_near_duplicate_of(&self, other: &Self) -> bool {
        self.headings_hash == other.headings_hash
            && self.is_near_subset_of(other)
            && other.is_near_subset_of(self)
    }

    fn is_near_subset_of(&self, other: &Self) -> bool {
        let total_words: u64 = self.blocks.iter().map(SketchBlock::word_count).sum();
        let mut word_budget = MAX_CHANGED_WORDS.min(total_words / MIN_WORDS_PER_CHANGED_WORD);
        // A link or image counts as one word; otherwise all pages of a gallery would be duplicates.
        let mut added = self.blocks.iter().filter(|block| !other.contains_block(block.key()));
        added.all(|block| {
            word_budget
                .checked_sub(block.word_count().max(1))
                .map(|rest| word_budget = rest)
                .is_some()
        })
    }

    /// Whether the page has the block of `excerpt`, or its slot with the same value.
    pub fn contains_excerpt(&self, excerpt: &Excerpt) -> bool {
        self.contains_block(excerpt.key)
            || self.slots.binary_search(&(excerpt.slot, excerpt.slot_value)).is_ok()
    }

    fn contains_block(&self, key: Key) -> bool {
        self.blocks.binary_search_by_key(&key, SketchBlock::key).is_ok()
    }

    pub fn size_bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.blocks) + size_of_val(&*self.slots)
    }
}
