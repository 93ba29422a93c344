//! SIMD predicates over 16 bytes. Names, words and attribute values are short, so a scalar loop is
//! dominated by branch mispredictions and `memchr` by call overhead.
//!
//! Everything here is inlined, so that a `multiversion` caller compiles it with AVX and BMI.

use wide::u8x16;

/// 16 bytes. Each `*_mask` method returns a bitmask in which bit `i` corresponds to byte `i`.
#[derive(Clone, Copy)]
pub(crate) struct Chunk(u8x16);

impl Chunk {
    pub const LEN: usize = 16;

    /// Loads the first 16 bytes of `bytes`, zero-padded.
    #[inline(always)]
    pub fn load(bytes: &[u8]) -> Self {
        Self(u8x16::from(load_padded(bytes)))
    }

    /// Calls `visit` with each chunk of `bytes`, the same chunk shifted by one byte, and a bitmask
    /// of the byte pairs not yet visited. The last chunk overlaps the previous one, to avoid a
    /// copy.
    #[inline(always)]
    pub fn for_each_pair(bytes: &[u8], mut visit: impl FnMut(Self, Self, u32)) {
        let pair_count = bytes.len().saturating_sub(1);
        if pair_count < Self::LEN {
            let current = u128::from_le_bytes(load_padded(bytes));
            let next = Self((current >> 8).to_le_bytes().into());
            let current = Self(current.to_le_bytes().into());
            return visit(current, next, (1 << pair_count) - 1);
        }
        let mut rest = bytes;
        while let Some(window) = rest.first_chunk::<{ Self::LEN + 2 }>() {
            visit(Self::load(window), Self::load(&window[1..]), 0xFFFF);
            rest = &rest[Self::LEN..];
        }
        let last = &bytes[pair_count - Self::LEN..];
        let unvisited = (1 << Self::LEN) - (1 << (Self::LEN + 1 - rest.len()));
        visit(Self::load(last), Self::load(&last[1..]), unvisited);
    }

    #[inline(always)]
    pub fn eq_mask(self, byte: u8) -> u32 {
        self.0.simd_eq(u8x16::splat(byte)).to_bitmask()
    }

    /// [Packs](pack_word) the first `length` bytes.
    #[inline(always)]
    pub fn pack_word(self, length: usize) -> u64 {
        pack_word(self.0.to_array(), length)
    }

    #[inline(always)]
    pub fn any_mask<const N: usize>(self, bytes: [u8; N]) -> u32 {
        self.extend_matches(u8x16::ZERO, bytes)
    }

    /// Matches `bytes`, the space and the control characters below it.
    #[inline(always)]
    pub fn control_or_any_mask<const N: usize>(self, bytes: [u8; N]) -> u32 {
        self.extend_matches(self.0.min(u8x16::splat(b' ')).simd_eq(self.0), bytes)
    }

    #[inline(always)]
    fn extend_matches<const N: usize>(self, mut matches: u8x16, bytes: [u8; N]) -> u32 {
        for byte in bytes {
            matches |= self.0.simd_eq(u8x16::splat(byte));
        }
        matches.to_bitmask()
    }

    /// The index of the first byte that matches `predicate`, which must not match the zero padding.
    #[inline(always)]
    pub fn position(bytes: &[u8], predicate: impl Fn(Self) -> u32) -> Option<usize> {
        let mut offset = 0;
        while offset < bytes.len() {
            match predicate(Self::load(&bytes[offset..])) {
                0 => offset += Self::LEN,
                mask => return Some(offset + mask.trailing_zeros() as usize),
            }
        }
        None
    }

    #[inline(always)]
    pub fn range_mask(self, min_byte: u8, max_byte: u8) -> u32 {
        let offset = self.0 - u8x16::splat(min_byte);
        offset.min(u8x16::splat(max_byte - min_byte)).simd_eq(offset).to_bitmask()
    }
}

/// The first 16 bytes of `bytes`, zero-padded. Two overlapping loads are faster than `memcpy`.
#[inline(always)]
fn load_padded(bytes: &[u8]) -> [u8; 16] {
    let length = bytes.len();
    if let Some(chunk) = bytes.first_chunk() {
        return *chunk;
    }
    let (low, high) = if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        (
            u64::from_le_bytes(*first),
            u64::from_le_bytes(*last).unbounded_shr(8 * (16 - length as u32)),
        )
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let [first, last] = [first, last].map(|half| u64::from(u32::from_le_bytes(*half)));
        (first | last << (8 * (length - 4)), 0)
    } else {
        (bytes.iter().rev().fold(0, |value, byte| value << 8 | u64::from(*byte)), 0)
    };
    (u128::from(high) << 64 | u128::from(low)).to_le_bytes()
}

/// For each length up to 16, the mask of that many leading bytes of a little-endian integer. A
/// lookup is faster than a 128-bit shift.
pub(crate) const PREFIX_MASKS: &[u128; Chunk::LEN + 1] = &{
    let (mut masks, mut length) = ([0; Chunk::LEN + 1], 0);
    while length < Chunk::LEN {
        masks[length + 1] = masks[length] << 8 | 0xFF;
        length += 1;
    }
    masks
};

/// The bitmask of `needles` in the first 32 of `bytes`.
#[inline(always)]
pub(crate) fn find_any_in_pair<const N: usize>(needles: [u8; N], bytes: &[u8]) -> u32 {
    let (low, high) = (Chunk::load(bytes), Chunk::load(&bytes[Chunk::LEN..]));
    low.any_mask(needles) | high.any_mask(needles) << Chunk::LEN
}

/// The index of the first of `needles` in `bytes`. Optimized for a match near the start.
#[inline(always)]
pub(crate) fn find_any<const N: usize>(needles: [u8; N], bytes: &[u8]) -> Option<usize> {
    let mut rest = bytes;
    while let Some((pair, following)) = rest.split_first_chunk::<{ 2 * Chunk::LEN }>() {
        if let mask @ 1.. = find_any_in_pair(needles, pair) {
            return Some(bytes.len() - rest.len() + mask.trailing_zeros() as usize);
        }
        rest = following;
    }
    // A match in the zero padding is past the end.
    let offset = Chunk::position(rest, |chunk| chunk.any_mask(needles))?;
    (offset < rest.len()).then(|| bytes.len() - rest.len() + offset)
}

/// A zero-padded prefix of a text, for tokenization.
pub(crate) struct Window([u8; Window::LEN + Chunk::LEN]);

impl Window {
    pub const LEN: usize = 64;

    #[inline(always)]
    pub fn load(bytes: &[u8]) -> Self {
        Self(bytes.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; Self::LEN + Chunk::LEN];
            padded[..bytes.len()].copy_from_slice(bytes);
            padded
        }))
    }

    /// The bitmask of `predicate` over the first [`LEN`](Self::LEN) bytes.
    #[inline(always)]
    pub fn mask(&self, predicate: impl Fn(Chunk) -> u32) -> u64 {
        let mut mask = 0;
        for offset in [0, 16, 32, 48] {
            mask |= u64::from(predicate(Chunk::load(&self.0[offset..]))) << offset;
        }
        mask
    }

    /// [Packs](pack_word) the `length` bytes at offset `start`.
    #[inline(always)]
    pub fn pack_word(&self, start: usize, length: usize) -> u64 {
        Chunk::load(&self.0[start % Self::LEN..]).pack_word(length)
    }
}

/// A weak, ASCII-case-insensitive hash of the first `length` bytes. Models store values derived
/// from it, so it must never change.
#[inline(always)]
pub(crate) const fn pack_word(bytes: [u8; Chunk::LEN], length: usize) -> u64 {
    const LOWERCASE_MASK: u128 = u128::MAX / 255 * 0x20;
    let mask = PREFIX_MASKS[if length < Chunk::LEN { length } else { Chunk::LEN }];
    let word = (u128::from_le_bytes(bytes) | LOWERCASE_MASK) & mask;
    word as u64 ^ ((word >> 64) as u64).wrapping_mul(0x2545_F491_4F6C_DD1D)
}

/// Mixes a weak 64-bit hash into a well-distributed 32-bit hash.
#[inline(always)]
pub(crate) const fn mix_hash(hash: u64) -> u32 {
    ((hash ^ (hash >> 32)).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn for_each_pair_visits_each_byte_pair_once() {
        for length in 0..60 {
            let bytes: Vec<u8> = (1..=length).collect();
            let mut pairs = Vec::new();
            Chunk::for_each_pair(&bytes, |current, next, unvisited| {
                let lanes = (0..Chunk::LEN).filter(|lane| unvisited >> lane & 1 == 1);
                pairs.extend(
                    lanes.map(|lane| [current, next].map(|chunk| chunk.0.to_array()[lane])),
                );
            });
            assert_eq!(pairs, bytes.windows(2).collect::<Vec<_>>());
        }
    }

    #[test]
    fn byte_search_finds_match_at_every_offset() {
        for length in 0..100 {
            let mut bytes = vec![b'a'; length];
            assert_eq!(find_any(*b"<&\r", &bytes), None);
            for offset in (0..length).rev() {
                bytes[offset] = b'&';
                assert_eq!(find_any(*b"<&\r", &bytes), Some(offset));
                assert_eq!(Chunk::position(&bytes, |chunk| chunk.eq_mask(b'&')), Some(offset));
            }
        }
    }
}
