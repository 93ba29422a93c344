//! Page frequencies of the blocks and slots that qualify as site chrome.

use std::sync::Arc;

use foldhash::HashMap;

use super::MIN_PAGE_COUNT;
use super::block_hash::Key;
use super::sketch::Sketch;

/// The minimum percentage of sampled pages that must contain a block.
const MIN_BLOCK_PERCENT: usize = 90;

/// The same for a slot. It is lower, because a constant value is additional evidence.
const MIN_SLOT_PERCENT: usize = 60;

/// The evidence that a block is site chrome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Evidence {
    /// The number of sampled pages that contain the block or slot.
    pub page_count: usize,
    /// Whether the block matched by its slot instead of its text.
    pub is_slot: bool,
}

impl Evidence {
    pub fn reason(self) -> &'static str {
        if self.is_slot {
            "in a slot of the template that never changes"
        } else {
            "on most pages of the site"
        }
    }
}

pub(super) struct Frequencies {
    /// The page count of each frequent block.
    blocks: HashMap<Key, usize>,
    /// The value and page count of each frequent, constant slot.
    slots: HashMap<Key, (Key, usize)>,
}

impl Frequencies {
    pub fn from_pages(pages: &[Arc<Sketch>]) -> Self {
        let min_pages = |percent: usize| (pages.len() * percent).div_ceil(100);
        let blocks = count_keys(
            pages.iter().map(|page| page.blocks.iter().map(|block| (block.key(), ()))),
            min_pages(MIN_BLOCK_PERCENT),
        );
        let slots = count_keys(
            pages.iter().map(|page| page.slots.iter().copied()),
            min_pages(MIN_SLOT_PERCENT).max(MIN_PAGE_COUNT),
        );
        let constant_slots = slots.into_iter().filter(|(_, entry)| !entry.has_varying_value);
        Self {
            blocks: blocks.into_iter().map(|(key, entry)| (key, entry.page_count)).collect(),
            slots: constant_slots
                .map(|(slot, entry)| (slot, (entry.value, entry.page_count)))
                .collect(),
        }
    }

    pub fn find_evidence(&self, key: Key, slot: Key, slot_value: Key) -> Option<Evidence> {
        if let Some(&page_count) = self.blocks.get(&key) {
            return Some(Evidence { page_count, is_slot: false });
        }
        let &(value, page_count) = self.slots.get(&slot)?;
        (value == slot_value).then_some(Evidence { page_count, is_slot: true })
    }
}

struct KeyCount<T> {
    page_count: usize,
    value: T,
    has_varying_value: bool,
}

/// Counts the keys that occur on at least `min_pages` pages.
fn count_keys<T: Copy + PartialEq>(
    pages: impl ExactSizeIterator<Item: Iterator<Item = (Key, T)>>,
    min_pages: usize,
) -> HashMap<Key, KeyCount<T>> {
    let total_pages = pages.len();
    let mut counts: HashMap<Key, KeyCount<T>> = HashMap::default();
    for (index, page) in pages.enumerate() {
        for (key, value) in page {
            if let Some(entry) = counts.get_mut(&key) {
                entry.page_count += 1;
                entry.has_varying_value |= entry.value != value;
            } else if total_pages - index >= min_pages {
                counts.insert(key, KeyCount { page_count: 1, value, has_varying_value: false });
            }
        }
    }
    counts.retain(|_, entry| entry.page_count >= min_pages);
    counts
}
