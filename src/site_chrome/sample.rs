//! A bottom-k sample of a site's pages: those with the lowest hashes.
//!
//! The sample is uniform, independent of insertion order and free of duplicates. Merging two
//! samples therefore gives the sample of the union of their pages.

use std::sync::Arc;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::MIN_PAGE_COUNT;
use super::block_hash::{KEY_BITS, Key};
use super::sketch::{Excerpt, MAX_BLOCKS, MAX_EXCERPT_CHARS, Sketch};

pub(super) const MAX_SAMPLED_PAGES: usize = 128;

/// The page count is exact below this limit.
const MAX_PAGE_IDS: usize = 4096;

/// Site chrome is on nearly every page, so excerpts from a few pages suffice to report it.
const MAX_EXCERPT_PAGES: usize = 4;

/// A compact sample has at most this many excerpts for each of its pages.
const MAX_COMPACT_EXCERPTS_PER_PAGE: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Sample {
    /// The lowest page ids, in ascending order.
    ids: Vec<Key>,
    /// The sketches of the first `max_pages` ids.
    pages: Vec<Arc<Sketch>>,
    /// The excerpts of the first `MAX_EXCERPT_PAGES` ids.
    #[serde(rename = "quotes")]
    excerpts: Vec<Arc<[Excerpt]>>,
    /// Set once the sample is [compacted](Self::compact).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    page_limit: Option<usize>,
}

impl Sample {
    fn max_pages(&self) -> usize {
        self.page_limit.unwrap_or(MAX_SAMPLED_PAGES)
    }

    /// Whether [`compact`](Self::compact) with `page_limit` may free memory.
    pub fn is_compactable(&self, page_limit: usize) -> bool {
        self.page_limit.is_none() || self.pages.len() > page_limit
    }

    /// From now on, samples at most `page_limit` pages, and keeps only the longest excerpts that
    /// most of them contain. The result is still a bottom-k sample.
    pub fn compact(&mut self, page_limit: usize) {
        self.page_limit = Some(page_limit.min(self.max_pages()));
        self.pages.truncate(page_limit);
        let mut seen_keys = HashSet::default();
        let is_frequent = |excerpt: &&Excerpt| {
            let sample = &self.pages[..self.pages.len().min(MIN_PAGE_COUNT * 2)];
            sample.iter().filter(|page| page.contains_excerpt(excerpt)).count() * 2 > sample.len()
        };
        let distinct = self.excerpts().filter(is_frequent).filter(|it| seen_keys.insert(it.key));
        let mut retained: Vec<_> = distinct.enumerate().collect();
        retained.sort_by_key(|(_, excerpt)| std::cmp::Reverse(excerpt.text.len()));
        retained.truncate(self.pages.len() * MAX_COMPACT_EXCERPTS_PER_PAGE);
        retained.sort_by_key(|(index, _)| *index);
        let retained = retained.into_iter().map(|(_, excerpt)| excerpt.clone()).collect();
        self.excerpts.fill(Arc::default());
        if let Some(first) = self.excerpts.first_mut() {
            *first = retained;
        }
    }

    pub fn pages(&self) -> &[Arc<Sketch>] {
        &self.pages
    }

    pub fn excerpts(&self) -> impl Iterator<Item = &Excerpt> {
        self.excerpts.iter().flat_map(|excerpts| excerpts.iter())
    }

    /// From `MAX_PAGE_IDS` pages up, this is the k-minimum-values estimate.
    pub fn page_count(&self) -> usize {
        match self.ids.get(MAX_PAGE_IDS - 1) {
            Some(&max_id) => MAX_PAGE_IDS
                .max((((MAX_PAGE_IDS as u128 - 1) << KEY_BITS) / u128::from(max_id)) as usize),
            None => self.ids.len(),
        }
    }

    /// The index of `page` in `ids`; `None` if it is a duplicate or the index exceeds the limit.
    pub fn find_insert_index(&self, page: &Sketch) -> Option<usize> {
        let index = self.find_id_insert_index(page.id)?;
        (!self.pages.iter().any(|sampled| page.is_near_duplicate_of(sampled))).then_some(index)
    }

    fn find_id_insert_index(&self, id: Key) -> Option<usize> {
        self.ids.binary_search(&id).err().filter(|&index| index < MAX_PAGE_IDS)
    }

    /// Returns whether `page` was added to the sampled pages, and not only counted.
    pub fn insert(
        &mut self,
        index: usize,
        page: Arc<Sketch>,
        excerpts: impl FnOnce() -> Arc<[Excerpt]>,
    ) -> bool {
        insert_bounded(MAX_PAGE_IDS, &mut self.ids, index, || page.id);
        insert_bounded(MAX_EXCERPT_PAGES, &mut self.excerpts, index, excerpts);
        insert_bounded(self.max_pages(), &mut self.pages, index, || page);
        if let Some(page_limit) = self.page_limit.filter(|_| index < MAX_EXCERPT_PAGES) {
            self.compact(page_limit);
        }
        index < self.max_pages()
    }

    pub fn merge(&mut self, other: &Self) {
        if let Some(page_limit) = other.page_limit {
            self.compact(page_limit);
        }
        for (other_index, page) in other.pages.iter().enumerate() {
            if let Some(index) = self.find_insert_index(page) {
                let excerpts = || other.excerpts.get(other_index).cloned().unwrap_or_default();
                self.insert(index, Arc::clone(page), excerpts);
            }
        }
        for &id in &other.ids[other.pages.len()..] {
            if let Some(index) =
                self.find_id_insert_index(id).filter(|&index| index >= self.max_pages())
            {
                insert_bounded(MAX_PAGE_IDS, &mut self.ids, index, || id);
            }
        }
    }

    /// The approximate heap usage.
    pub fn size_bytes(&self) -> usize {
        let page_bytes: usize = self.pages.iter().map(|page| page.size_bytes()).sum();
        // Assumes a minimum allocation size of 32 bytes.
        let excerpt_bytes: usize =
            self.excerpts().map(|excerpt| size_of::<Excerpt>() + excerpt.text.len().max(32)).sum();
        size_of_val(&*self.ids) + page_bytes + excerpt_bytes
    }

    /// Checks the invariants of a deserialized sample.
    pub fn validate(&self) -> Result<(), String> {
        fn are_valid_keys(keys: impl ExactSizeIterator<Item = Key>, max_length: usize) -> bool {
            keys.len() <= max_length && keys.is_sorted_by(|a, b| a < b)
        }
        let is_valid_page = |page: &Arc<Sketch>| {
            are_valid_keys(page.blocks.iter().map(|block| block.key()), MAX_BLOCKS)
                && are_valid_keys(page.slots.iter().map(|slot| slot.0), MAX_BLOCKS)
        };
        if !(MIN_PAGE_COUNT..=MAX_SAMPLED_PAGES).contains(&self.max_pages()) {
            Err(format!(
                "`page_limit` must be {MIN_PAGE_COUNT} to {MAX_SAMPLED_PAGES}, got {}",
                self.max_pages()
            ))
        } else if !are_valid_keys(self.ids.iter().copied(), MAX_PAGE_IDS) {
            Err(format!("`ids` must be strictly ascending and have at most {MAX_PAGE_IDS} entries"))
        } else if !self.pages.iter().map(|page| &page.id).eq(self.ids.iter().take(self.max_pages()))
        {
            Err(format!("`pages` must match the first {} entries of `ids`", self.max_pages()))
        } else if !self.pages.iter().all(is_valid_page) {
            Err(format!(
                "`lines` and `slots` must be strictly ascending and have at most {MAX_BLOCKS} entries"
            ))
        } else if self.excerpts.len() != self.pages.len().min(MAX_EXCERPT_PAGES)
            || self.excerpts.iter().any(|excerpts| excerpts.len() > MAX_BLOCKS)
            || self.excerpts().any(|excerpt| excerpt.text.chars().count() > MAX_EXCERPT_CHARS)
        {
            Err(format!(
                "`quotes` must have one list for each of the first {MAX_EXCERPT_PAGES} pages, with at most \
                 {MAX_BLOCKS} texts of at most {MAX_EXCERPT_CHARS} characters"
            ))
        } else {
            Ok(())
        }
    }
}

fn insert_bounded<T>(
    max_length: usize,
    items: &mut Vec<T>,
    index: usize,
    create_item: impl FnOnce() -> T,
) {
    if index < max_length {
        items.truncate(max_length - 1);
        items.insert(index, create_item());
    }
}
