//! A thread-safe table of site profiles with a memory budget.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::sample::MAX_SAMPLED_PAGES;
use super::sketch::PageFingerprint;
use super::{MIN_PAGE_COUNT, SiteChrome, serialization};
use crate::{Block, Error};

/// The estimated memory per site, excluding its pages.
const SITE_OVERHEAD_BYTES: usize = 512;

/// The sample sizes to which active sites are reduced in turn, before any is evicted.
const PAGE_LIMITS: [usize; 4] = [64, 20, 10, MIN_PAGE_COUNT];

/// A site is stale after this many updates, for each site in the table, that were not its own.
const MAX_IDLE_ROUNDS: u64 = 8;

/// A [`SiteChrome`] for each site of a crawl. Threads share it by reference.
///
/// ```
/// use pagepith::{Extractor, SiteProfiles};
///
/// let (extractor, profiles) = (Extractor::new(), SiteProfiles::new());
/// let document = extractor.parse("<h1>Tides</h1><p>Twice a day.</p>", None)?;
/// let chrome = profiles.learn("example.org", document.blocks());
/// let page = extractor.select(document, Some(&chrome));
/// # assert_eq!(chrome.page_count(), 1);
/// # Ok::<(), pagepith::Error>(())
/// ```
///
/// When it exceeds its memory budget, it first reduces the sites' samples. If that is not enough,
/// it evicts sites that are no longer visited, and those that are furthest from being
/// [active](SiteChrome::active).
#[derive(Debug)]
pub struct SiteProfiles {
    table: Mutex<ProfileTable>,
}

#[derive(Debug, Default)]
struct ProfileTable {
    sites: BTreeMap<String, SiteEntry>,
    budget_bytes: usize,
    size_bytes: usize,
    clock: u64,
    eviction_count: usize,
}

#[derive(Debug, Default)]
struct SiteEntry {
    chrome: SiteChrome,
    size_bytes: usize,
    last_used: u64,
}

impl Default for SiteProfiles {
    fn default() -> Self {
        Self::with_budget(Self::DEFAULT_BUDGET)
    }
}

impl SiteProfiles {
    /// The budget of [`new`](Self::new), in bytes.
    pub const DEFAULT_BUDGET: usize = 96 << 20;

    /// Creates an empty table with a budget of 96 MiB.
    pub fn new() -> Self {
        Self::default()
    }

    /// Creates an empty table with an approximate budget of `bytes`. The most recently used site is
    /// never evicted.
    pub fn with_budget(bytes: usize) -> Self {
        Self { table: Mutex::new(ProfileTable { budget_bytes: bytes, ..ProfileTable::default() }) }
    }

    /// Adds a page to the profile of `site`, which is any identifier such as a host name, and
    /// returns a snapshot of the updated profile.
    #[doc(alias = "stream_site")]
    pub fn learn(&self, site: &str, blocks: &[Block]) -> SiteChrome {
        let fingerprint = PageFingerprint::new(blocks);
        self.lock_table().update_site(site, |chrome| {
            fingerprint.is_some_and(|fingerprint| chrome.insert_page(fingerprint))
        })
    }

    /// A snapshot of the profile of `site`.
    pub fn get(&self, site: &str) -> Option<SiteChrome> {
        self.lock_table().sites.get(site).map(|site| site.chrome.clone())
    }

    /// Snapshots of all profiles, by site.
    pub fn sites(&self) -> BTreeMap<String, SiteChrome> {
        self.lock_table()
            .sites
            .iter()
            .map(|(name, site)| (name.clone(), site.chrome.clone()))
            .collect()
    }

    /// The approximate memory budget, in bytes.
    pub fn budget(&self) -> usize {
        self.lock_table().budget_bytes
    }

    /// The number of sites evicted to stay within the budget.
    pub fn forgotten(&self) -> usize {
        self.lock_table().eviction_count
    }

    /// Merges each profile of `other` into the profile of the same site.
    pub fn merge(&self, other: &Self) {
        self.merge_sites(other.sites());
    }

    /// Serializes the profiles in a versioned format.
    pub fn to_json(&self) -> String {
        serialization::to_json(self)
    }

    /// Deserializes the output of [`to_json`](Self::to_json). The budget is the default, or the
    /// size of the profiles if that is larger.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        serialization::from_json(json)
    }

    pub(super) fn from_sites(sites: BTreeMap<String, SiteChrome>) -> Self {
        let profiles = Self::with_budget(usize::MAX);
        profiles.merge_sites(sites);
        let size_bytes = profiles.lock_table().size_bytes;
        profiles.lock_table().budget_bytes = size_bytes.max(Self::DEFAULT_BUDGET);
        profiles
    }

    fn merge_sites(&self, sites: BTreeMap<String, SiteChrome>) {
        for (site, other) in sites {
            self.lock_table().update_site(&site, |chrome| {
                chrome.merge(&other);
                true
            });
        }
    }

    fn lock_table(&self) -> MutexGuard<'_, ProfileTable> {
        self.table.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ProfileTable {
    /// Applies `update`, which returns whether it modified the profile, then enforces the budget.
    fn update_site(
        &mut self,
        name: &str,
        update: impl FnOnce(&mut SiteChrome) -> bool,
    ) -> SiteChrome {
        self.clock += 1;
        let site = self.sites.entry(name.to_owned()).or_default();
        site.last_used = self.clock;
        if update(&mut site.chrome) || site.size_bytes == 0 {
            self.size_bytes -= site.size_bytes;
            site.update_size(name);
            self.size_bytes += site.size_bytes;
        }
        let chrome = site.chrome.clone();
        if self.size_bytes > self.budget_bytes {
            self.enforce_budget();
        }
        chrome
    }

    /// Frees an eighth of the budget, which amortizes the cost of visiting every site. Evicting only
    /// by recency would, in a crawl that visits its hosts in turn, evict each one before its next page.
    fn enforce_budget(&mut self) {
        let target_bytes = self.budget_bytes / 8 * 7;
        let stale_before = self.clock.saturating_sub(MAX_IDLE_ROUNDS * self.sites.len() as u64);
        let is_stale = |site: &SiteEntry| site.last_used < stale_before;

        let all = self.list_sites(|_| true, |site| site.last_used);
        self.compact_sites(&all, MAX_SAMPLED_PAGES, target_bytes);

        // A quarter of the budget is reserved for inactive sites, so that they can become active.
        let inactive_sites = self.sites.values().filter(|site| !site.chrome.active());
        let inactive_bytes: usize = inactive_sites.map(|site| site.size_bytes).sum();
        let active_target = target_bytes + inactive_bytes.saturating_sub(self.budget_bytes / 4);
        for expected in [true, false] {
            let is_member = |site: &SiteEntry| site.chrome.active() && is_stale(site) == expected;
            let names = self.list_sites(is_member, |site| site.last_used);
            for page_limit in PAGE_LIMITS {
                self.compact_sites(&names, page_limit, active_target);
            }
            self.evict_sites(&names, active_target);
        }

        let get_priority = |site: &SiteEntry| {
            (site.chrome.active(), !is_stale(site), site.chrome.page_count(), site.last_used)
        };
        self.evict_sites(&self.list_sites(|_| true, get_priority), target_bytes);
    }

    /// The names of the sites that satisfy `is_member`, in ascending order of `get_key`. The most
    /// recently used site is omitted.
    fn list_sites<K: Ord>(
        &self,
        is_member: impl Fn(&SiteEntry) -> bool,
        get_key: impl Fn(&SiteEntry) -> K,
    ) -> Vec<String> {
        let others = self.sites.iter().filter(|(_, site)| site.last_used < self.clock);
        let mut members: Vec<_> = others.filter(|(_, site)| is_member(site)).collect();
        members.sort_by_key(|(_, site)| get_key(site));
        members.into_iter().map(|(name, _)| name.clone()).collect()
    }

    fn compact_sites(&mut self, names: &[String], page_limit: usize, target_bytes: usize) {
        for name in names {
            if let Some(site) = self.sites.get_mut(name).filter(|_| self.size_bytes > target_bytes)
            {
                self.size_bytes -= site.size_bytes;
                site.chrome.compact(page_limit);
                site.update_size(name);
                self.size_bytes += site.size_bytes;
            }
        }
    }

    fn evict_sites(&mut self, names: &[String], target_bytes: usize) {
        for name in names {
            if self.size_bytes <= target_bytes {
                return;
            }
            self.size_bytes -= self.sites.remove(name).map_or(0, |site| site.size_bytes);
            self.eviction_count += 1;
        }
    }
}

impl SiteEntry {
    fn update_size(&mut self, name: &str) {
        self.size_bytes = SITE_OVERHEAD_BYTES + name.len() + self.chrome.sample.size_bytes();
    }
}
