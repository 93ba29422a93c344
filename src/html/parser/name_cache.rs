//! A cache keyed by tag or attribute names as written in the source.

use std::ops::Range;

use crate::util::simd::PREFIX_MASKS;

const SLOT_COUNT: usize = 512;
/// The key of the empty name, which never occurs.
const UNUSED_KEY: u128 = u128::MAX;
const MAX_ENTRY_COUNT: usize = 256;

/// A page uses a few dozen names thousands of times, so most lookups are one comparison.
pub(super) struct NameCache<T> {
    /// Indices into `entries`.
    slots: [u8; SLOT_COUNT],
    /// Entry 0 has the value of the latest name that was not cached.
    entries: Vec<(u128, T)>,
}

impl<T: Default> NameCache<T> {
    pub fn new() -> Self {
        let mut entries = Vec::with_capacity(96);
        entries.push((UNUSED_KEY, T::default()));
        Self { slots: [0; SLOT_COUNT], entries }
    }

    /// Returns the value for `text[name]`, calling `resolve` on a cache miss.
    #[inline(always)]
    pub fn get(&mut self, text: &str, name: Range<usize>, resolve: impl FnOnce(&str) -> T) -> &T {
        let window = text.as_bytes().get(name.start..).and_then(<[u8]>::first_chunk);
        let (Some(window), Some(mask)) = (window, PREFIX_MASKS.get(name.end - name.start)) else {
            return self.insert(None, || resolve(&text[name]));
        };
        // The key is the name's bytes, padded with 0xFF, which does not occur in UTF-8.
        let key = u128::from_le_bytes(*window) | !mask;
        let index = usize::from(self.slots[compute_slot(key)]);
        if self.entries[index].0 == key {
            &self.entries[index].1
        } else {
            self.insert(Some(key), || resolve(&text[name]))
        }
    }

    #[cold]
    #[inline(never)]
    fn insert(&mut self, key: Option<u128>, resolve: impl FnOnce() -> T) -> &T {
        let mut index = 0;
        if let Some(key) = key {
            // Two frequent names may have the same slot.
            let is_usable = |slot: &usize| {
                self.slots[*slot] == 0 || self.entries[usize::from(self.slots[*slot])].0 == key
            };
            let first_slot = compute_slot(key);
            if let Some(slot) = [first_slot, first_slot ^ 1].into_iter().find(is_usable) {
                if self.slots[slot] != 0 {
                    return &self.entries[usize::from(self.slots[slot])].1;
                } else if self.entries.len() < MAX_ENTRY_COUNT {
                    index = self.entries.len();
                    self.slots[slot] = index as u8;
                    self.entries.push((key, T::default()));
                }
            }
        }
        self.entries[index].1 = resolve();
        &self.entries[index].1
    }
}

#[inline(always)]
fn compute_slot(key: u128) -> usize {
    let hash = (key as u64).wrapping_add((key >> 64) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (hash >> (64 - SLOT_COUNT.ilog2())) as usize
}
