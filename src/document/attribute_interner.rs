//! Interns attribute values, so that each distinct string is stored and tokenized once.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::RandomState;
use multiversion::multiversion;

use super::{Extent, Hints, hints};
use crate::util::simd::mix_hash;
use crate::util::string_enum;

/// Tokens stored per value. Longer class lists are utility classes, for which a prefix suffices.
const MAX_TOKENS: usize = 16;

string_enum! {
    /// The attribute that an interned value comes from.
    pub(crate) enum AttributeKind {
        Class = "class",
        Id = "id",
        Role = "role",
        Itemprop = "itemprop",
        TestId = "data-testid",
        CustomTag = "custom-tag",
    }
}

/// An index into [`AttributeInterner`]. Equal strings have equal symbols; the default is `""`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Symbol(pub u32);

impl Symbol {
    pub const NONE: Self = Self(0);
}

#[derive(Default)]
struct Entry {
    text: Extent,
    tokens: Extent,
    hints: Hints,
    /// A seeded hash, which identifies the string.
    hash: u64,
}

pub(crate) struct AttributeInterner {
    text: String,
    tokens: Vec<u32>,
    entries: Vec<Entry>,
    /// An open-addressed table of the entries, at most half full. Its length is a power of two.
    slots: Vec<Symbol>,
    hasher: RandomState,
}

impl AttributeInterner {
    pub fn with_capacity(symbol_count: usize) -> Self {
        let mut entries = Vec::with_capacity(symbol_count + 1);
        entries.push(Entry::default());
        Self {
            text: String::with_capacity(symbol_count * 32),
            tokens: Vec::with_capacity(symbol_count * 6),
            entries,
            slots: vec![Symbol::NONE; (symbol_count * 2).max(8).next_power_of_two()],
            hasher: RandomState::default(),
        }
    }

    #[inline(always)]
    pub fn intern(&mut self, value: &str) -> Symbol {
        if value.is_empty() { Symbol::NONE } else { self.intern_nonempty(value) }
    }

    fn intern_nonempty(&mut self, value: &str) -> Symbol {
        let mut hasher = self.hasher.build_hasher();
        hasher.write(value.as_bytes());
        let hash = hasher.finish();
        match self.slots[self.find_slot(hash)] {
            Symbol::NONE => self.add_entry(value, hash),
            symbol => symbol,
        }
    }

    /// Returns the index of the slot that has `hash`, or of the empty slot for it.
    #[inline(always)]
    fn find_slot(&self, hash: u64) -> usize {
        let mut slot = hash as usize;
        loop {
            slot &= self.slots.len() - 1;
            match self.slots[slot] {
                Symbol::NONE => return slot,
                Symbol(index) if self.entries[index as usize].hash == hash => return slot,
                _ => slot += 1,
            }
        }
    }

    #[inline(never)]
    fn add_entry(&mut self, value: &str, hash: u64) -> Symbol {
        let (text_start, tokens_start) = (self.text.len(), self.tokens.len());
        self.text.push_str(value);
        let hints = append_tokens(value, &mut self.tokens);
        self.tokens.truncate(tokens_start + MAX_TOKENS);
        self.entries.push(Entry {
            text: Extent::new(text_start, self.text.len()),
            tokens: Extent::new(tokens_start, self.tokens.len()),
            hints,
            hash,
        });
        let symbol = Symbol(self.entries.len() as u32 - 1);
        let mut first_unindexed = symbol.0;
        if self.entries.len() * 2 > self.slots.len() {
            (self.slots, first_unindexed) = (vec![Symbol::NONE; self.slots.len() * 4], 1);
        }
        for index in first_unindexed..=symbol.0 {
            let slot = self.find_slot(self.entries[index as usize].hash);
            self.slots[slot] = Symbol(index);
        }
        symbol
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn text(&self, symbol: Symbol) -> &str {
        &self.text[self.entries[symbol.0 as usize].text.range()]
    }

    /// Hashes of the words and multi-word names in the value of `symbol`.
    #[inline]
    pub fn tokens(&self, symbol: Symbol) -> &[u32] {
        &self.tokens[self.entries[symbol.0 as usize].tokens.range()]
    }

    #[inline]
    pub fn hints(&self, symbol: Symbol) -> Hints {
        self.entries[symbol.0 as usize].hints
    }
}

/// Appends the token hashes of `value` to `tokens`, and returns its hints.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn append_tokens(value: &str, tokens: &mut Vec<u32>) -> Hints {
    hints::parse_names(value, |token| tokens.push(mix_hash(token)))
}
