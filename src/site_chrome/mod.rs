//! Detects site chrome: blocks that repeat across the pages of a site.

mod block_hash;
mod frequencies;
mod profiles;
mod sample;
mod serialization;
mod sketch;

use std::fmt;
use std::sync::{Arc, OnceLock};

use foldhash::HashSet;
use serde::Serialize;

use crate::document::BlockTree;
use crate::{Block, Error};
use frequencies::Frequencies;
pub use profiles::SiteProfiles;
use sample::Sample;
use sketch::PageFingerprint;

/// With fewer pages, too many blocks repeat by coincidence.
const MIN_PAGE_COUNT: usize = 6;

/// Builds the profile of a site from the blocks of its `pages`.
///
/// ```
/// use pagepith::{Block, detect_site_chrome};
///
/// let pages = ["Ebb", "Flood", "Neap", "Spring", "Slack", "Surge"]
///     .map(|topic| [Block::heading(1, topic), Block::paragraph("Printed in Whitby")]);
/// let chrome = detect_site_chrome(&pages);
/// assert!(chrome.active());
/// assert_eq!(chrome.repeated()[0].text, "Printed in Whitby");
/// ```
pub fn detect_site_chrome(pages: impl IntoIterator<Item: AsRef<[Block]>>) -> SiteChrome {
    let mut chrome = SiteChrome::new();
    pages.into_iter().for_each(|page| chrome.learn(page.as_ref()));
    chrome
}

/// The profile of one site. A block is site chrome if it occurs on at least 90% of the pages, or is
/// in a template slot whose words are constant. The profile is inactive until it has six distinct
/// pages.
///
/// It stores hashes of a sample of at most 128 pages, so its memory is bounded. A clone is a cheap
/// copy-on-write snapshot. For multiple threads or sites, use [`SiteProfiles`].
#[derive(Clone, Default)]
pub struct SiteChrome {
    sample: Arc<Sample>,
    /// Computed lazily, and shared between clones.
    frequencies: Arc<OnceLock<Frequencies>>,
}

/// A block that a [`SiteChrome`] classifies as site chrome.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RepeatedBlock {
    /// The first 160 characters of its text, or the URL of an image.
    pub text: String,
    /// The fraction of sampled pages that contain it, from 0 to 1.
    pub share: f64,
    /// Whether it matched by its constant template slot instead of its text.
    pub is_slot: bool,
}

impl SiteChrome {
    /// Creates an empty profile.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a page, given all its `blocks`. Near-duplicates, such as fetches that differ in a date
    /// or a counter, are counted once.
    pub fn learn(&mut self, blocks: &[Block]) {
        if let Some(fingerprint) = PageFingerprint::new(blocks) {
            self.insert_page(fingerprint);
        }
    }

    /// Merges `other`, a profile of the same site. A page that is in both is counted once.
    pub fn merge(&mut self, other: &Self) {
        Arc::make_mut(&mut self.sample).merge(&other.sample);
        self.frequencies = Arc::default();
    }

    /// Whether the profile has the six distinct pages that detection requires.
    pub fn active(&self) -> bool {
        self.sample.pages().len() >= MIN_PAGE_COUNT
    }

    /// The number of distinct pages. Above 4,096, it is an estimate.
    pub fn page_count(&self) -> usize {
        self.sample.page_count()
    }

    /// The blocks that are classified as site chrome, in page order. After [`SiteProfiles`] has
    /// compacted the profile, only the longest of them are listed.
    pub fn repeated(&self) -> Vec<RepeatedBlock> {
        let Some(frequencies) = self.frequencies() else { return Vec::new() };
        let mut seen_keys = HashSet::default();
        let repeated = self.sample.excerpts().filter_map(|excerpt| {
            let evidence =
                frequencies.find_evidence(excerpt.key, excerpt.slot, excerpt.slot_value)?;
            seen_keys.insert(excerpt.key).then(|| RepeatedBlock {
                text: excerpt.text.clone(),
                share: evidence.page_count as f64 / self.sample.pages().len() as f64,
                is_slot: evidence.is_slot,
            })
        });
        repeated.collect()
    }

    /// Serializes the profile in a versioned, platform-independent format.
    pub fn to_json(&self) -> String {
        serialization::to_json(self)
    }

    /// Deserializes the output of [`to_json`](Self::to_json).
    pub fn from_json(json: &str) -> Result<Self, Error> {
        serialization::from_json(json)
    }

    /// Returns whether the page was new.
    fn insert_page(&mut self, fingerprint: PageFingerprint<'_>) -> bool {
        let Some(index) = self.sample.find_insert_index(&fingerprint.sketch) else { return false };
        let (sample, page) =
            (Arc::make_mut(&mut self.sample), Arc::new(fingerprint.sketch.clone()));
        if sample.insert(index, page, || fingerprint.to_excerpts().into()) {
            self.frequencies = Arc::default();
        }
        true
    }

    fn compact(&mut self, page_limit: usize) {
        if self.sample.is_compactable(page_limit) {
            Arc::make_mut(&mut self.sample).compact(page_limit);
            self.frequencies = Arc::default();
        }
    }

    fn frequencies(&self) -> Option<&Frequencies> {
        self.active()
            .then(|| self.frequencies.get_or_init(|| Frequencies::from_pages(self.sample.pages())))
    }

    /// Returns the indices in `remaining` that are site chrome, each with its removal reason.
    /// `blocks` must share a store.
    ///
    /// The result is limited to half of the page's words. Links have priority, then the blocks
    /// nearest to the start or end of the page.
    pub(crate) fn find_repeated_blocks(
        &self,
        blocks: &[Block],
        remaining: &[usize],
    ) -> Vec<(usize, &'static str)> {
        let (Some(frequencies), Some(tree)) = (self.frequencies(), BlockTree::new(blocks)) else {
            return Vec::new();
        };
        let block_hashes = block_hash::hash_blocks(tree);
        let eligible = remaining.iter().filter(|&&index| block_hash::is_eligible(&blocks[index]));
        let matches = eligible.filter_map(|&index| {
            let hashes = &block_hashes[index];
            Some((
                index,
                frequencies.find_evidence(hashes.key, hashes.slot, hashes.slot_value)?.reason(),
            ))
        });
        let mut chrome: Vec<_> = matches.collect();
        chrome.sort_by_key(|&(index, _)| {
            let block = &blocks[index];
            (block.linked_words() < block.words(), index.min(blocks.len() - 1 - index))
        });
        let mut word_budget = blocks.iter().map(Block::words).sum::<usize>() / 2;
        chrome.retain(|&(index, _)| {
            word_budget.checked_sub(blocks[index].words()).map(|rest| word_budget = rest).is_some()
        });
        chrome.sort_by_key(|&(index, _)| index);
        chrome
    }
}

impl PartialEq for SiteChrome {
    fn eq(&self, other: &Self) -> bool {
        self.sample == other.sample
    }
}

impl fmt::Debug for SiteChrome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut profile = formatter.debug_struct("SiteChrome");
        profile.field("page_count", &self.page_count()).finish_non_exhaustive()
    }
}
