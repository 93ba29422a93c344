//! A Bloom filter with one bit per hash. May return false positives.

pub(super) struct BloomFilter(Vec<u64>);

impl BloomFilter {
    pub fn with_capacity(hash_count: usize) -> Self {
        Self(vec![0; (hash_count / 2).next_power_of_two()])
    }

    #[inline]
    fn locate_bit(&self, hash: u32) -> (usize, u32) {
        ((hash as usize / 64) & (self.0.len() - 1), hash % 64)
    }

    /// Inserts `hash` and returns whether it was already present.
    #[inline]
    pub fn insert(&mut self, hash: u32) -> bool {
        let (word_index, bit) = self.locate_bit(hash);
        let was_present = self.0[word_index] >> bit & 1 == 1;
        self.0[word_index] |= 1 << bit;
        was_present
    }

    /// Inserts `hashes` and returns how many were already present.
    #[inline(always)]
    pub fn insert_all(&mut self, hashes: impl Iterator<Item = u32>) -> f32 {
        hashes.map(|hash| u32::from(self.insert(hash))).sum::<u32>() as f32
    }

    #[inline(always)]
    pub fn count_matches(&self, hashes: impl Iterator<Item = u32>) -> f32 {
        let positions = hashes.map(|hash| self.locate_bit(hash));
        positions.map(|(word_index, bit)| (self.0[word_index] >> bit) as u32 & 1).sum::<u32>()
            as f32
    }
}
