//! A lookup table of linear weights for hashed words and names.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The number of slots that a lookup compares without branching. Few tokens are displaced further
/// from their home slot.
const PROBE_COUNT: usize = 3;

/// The inverse of the load factor.
const SLOTS_PER_TOKEN: usize = 2;

/// `N` weights for each token of the training vocabulary. Other tokens have weight 0.
///
/// Lookups are bound by memory latency, so weights are quantized to `i8` and stored inline. About
/// half of the lookups miss, unpredictably, which makes a hash map mispredict its branches. Tokens
/// are uniformly distributed hashes, so they are stored sorted, each at or shortly after the home
/// slot that its high bits select.
#[derive(Clone)]
pub(crate) struct Lexicon<const N: usize> {
    /// Sorted by token. An empty slot repeats the next entry, and the end is padded with sentinels.
    slots: Vec<Entry<N>>,
    token_count: usize,
    /// The quantization step: the value of a stored weight of 1.
    unit: f32,
}

/// A token and its weights.
pub(crate) type Entry<const N: usize> = (u32, [i8; N]);

impl<const N: usize> Lexicon<N> {
    /// `entries` must be in ascending order of token.
    pub fn from_sorted(entries: impl ExactSizeIterator<Item = Entry<N>>, unit: f32) -> Self {
        let token_count = entries.len();
        let mut slots = Vec::with_capacity(token_count * SLOTS_PER_TOKEN + 2 * PROBE_COUNT);
        for entry in entries {
            slots.resize(slots.len().max(find_home_slot(entry.0, token_count)) + 1, entry);
        }
        slots.resize(
            slots.len().max(token_count * SLOTS_PER_TOKEN) + PROBE_COUNT + 1,
            (u32::MAX, [0; N]),
        );
        Self { slots, token_count, unit }
    }

    /// Replaces the entries with those that `build.rs` packed. `bytes` has a plane for each byte of the
    /// little-endian token steps and for each weight, which compresses better than rows do.
    pub fn with_packed(&self, bytes: &[u8]) -> Self {
        let token_count = bytes.len() / (size_of::<u32>() + N);
        let (steps, weights) = bytes.split_at(token_count * size_of::<u32>());
        let mut token = 0;
        let entries = (0..token_count).map(|index| {
            token +=
                u32::from_le_bytes(std::array::from_fn(|plane| steps[plane * token_count + index]));
            (token, std::array::from_fn(|plane| weights[plane * token_count + index].cast_signed()))
        });
        Self::from_sorted(entries, self.unit)
    }

    /// Returns the sums of the weights of `tokens`, and the number of tokens that were found.
    #[inline(always)]
    pub fn sum_weights(&self, tokens: &[u32]) -> ([f32; N], u32) {
        let (mut sums, mut known_count) = ([0i32; N], 0);
        for &token in tokens {
            let mut index = find_home_slot(token, self.token_count);
            index += self.slots[index..][..PROBE_COUNT]
                .iter()
                .filter(|(slot_token, _)| *slot_token < token)
                .count();
            while self.slots[index].0 < token {
                index += 1;
            }
            let (slot_token, row) = &self.slots[index];
            let is_known = *slot_token == token;
            let row = std::hint::select_unpredictable(is_known, row, &[0; N]);
            sums.iter_mut()
                .zip(row)
                .for_each(|(sum, weight)| *sum = sum.wrapping_add(i32::from(*weight)));
            known_count += u32::from(is_known);
        }
        (sums.map(|sum| sum as f32 * self.unit), known_count)
    }
}

#[inline(always)]
fn find_home_slot(token: u32, token_count: usize) -> usize {
    ((u64::from(token) * (token_count * SLOTS_PER_TOKEN) as u64) >> 32) as usize
}

impl<const N: usize> Default for Lexicon<N> {
    fn default() -> Self {
        Self::from_sorted([].into_iter(), 0.0)
    }
}

#[derive(Serialize, Deserialize)]
struct SerializedLexicon {
    /// The tokens in ascending order, delta-encoded.
    token_steps: Vec<u32>,
    /// `N` weights per token.
    weights: Vec<i8>,
    unit: f32,
}

impl<const N: usize> Serialize for Lexicon<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut entries = self.slots.clone();
        entries.dedup();
        entries.truncate(self.token_count);
        let deltas = entries
            .iter()
            .scan(0, |previous, (token, _)| Some(token - std::mem::replace(previous, *token)));
        SerializedLexicon {
            token_steps: deltas.collect(),
            weights: entries.iter().flat_map(|(_, row)| *row).collect(),
            unit: self.unit,
        }
        .serialize(serializer)
    }
}

impl<'de, const N: usize> Deserialize<'de> for Lexicon<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SerializedLexicon { token_steps: mut tokens, weights, unit } =
            SerializedLexicon::deserialize(deserializer)?;
        let last_token = tokens.iter_mut().try_fold(0u32, |previous, token| {
            *token = previous.checked_add(*token)?;
            Some(*token)
        });
        if last_token.is_none() || !(0.0..1e3).contains(&unit) || weights.len() != tokens.len() * N
        {
            return Err(serde::de::Error::custom(format!(
                "a lexicon must have 32-bit tokens, {N} weights per token and a `unit` in 0..1000"
            )));
        }
        let rows = weights.as_chunks().0.iter().copied();
        Ok(Self::from_sorted(tokens.into_iter().zip(rows), unit))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colliding_and_isolated_tokens_round_trip_without_duplicates() {
        let tokens = (1..=9).chain([1 << 31]).chain(u32::MAX - 9..u32::MAX);
        let entries: Vec<Entry<1>> =
            tokens.zip(1..).map(|(token, weight)| (token, [weight])).collect();
        let json =
            serde_json::to_string(&Lexicon::from_sorted(entries.iter().copied(), 1.0)).unwrap();
        let stored: SerializedLexicon = serde_json::from_str(&json).unwrap();
        assert_eq!(stored.weights, Vec::from_iter(1..=19));

        let lexicon: Lexicon<1> = serde_json::from_str(&json).unwrap();
        for (token, [weight]) in entries {
            assert_eq!(lexicon.sum_weights(&[token]), ([f32::from(weight)], 1));
        }
        assert_eq!(lexicon.sum_weights(&[0, 10, 1 << 30, u32::MAX - 10]), ([0.0], 0));
    }
}
