//! Lexicon scores of the tags, classes and ids of elements.

use multiversion::multiversion;

use super::scores::{NameLexicon, TypeCoefficients, WEIGHTS_PER_TOKEN, compute_token_scale};
use crate::document::{Container, Store, Symbol, Tag};
use crate::util::simd::mix_hash;

#[derive(Clone, Copy, Default)]
pub(super) struct NameScores {
    /// The element's contribution to the path score of its descendants.
    pub path: f32,
    /// The element's score without its ancestors.
    pub standalone: f32,
}

/// Returns the name lexicon's token for `tag`.
pub(crate) fn hash_tag(tag: Tag) -> u32 {
    mix_hash(tag.name().bytes().fold(1, |hash, byte| hash << 8 | u64::from(byte)))
}

/// Whether `container`'s names are scored. Those of `html` and `body` describe the state and layout
/// of the whole page.
pub(crate) fn has_informative_names(container: &Container) -> bool {
    !matches!(container.tag, Tag::Html | Tag::Body)
}

/// Caches the scores of each distinct attribute value and tag.
pub(super) struct NameScorer<'a> {
    store: &'a Store,
    lexicon: &'a NameLexicon,
    coefficients: TypeCoefficients,
    symbol_cache: Vec<Option<NameScores>>,
    tag_cache: [Option<NameScores>; Tag::ALL.len()],
}

impl<'a> NameScorer<'a> {
    pub fn new(store: &'a Store, lexicon: &'a NameLexicon, coefficients: TypeCoefficients) -> Self {
        Self {
            store,
            lexicon,
            coefficients,
            symbol_cache: vec![None; store.attributes.len()],
            tag_cache: [None; Tag::ALL.len()],
        }
    }

    #[inline]
    pub fn score_symbol(&mut self, symbol: Symbol) -> NameScores {
        let compute =
            || score_tokens(self.store.attributes.tokens(symbol), self.lexicon, &self.coefficients);
        *self.symbol_cache[symbol.0 as usize].get_or_insert_with(compute)
    }

    pub fn score_container(&mut self, container: &Container) -> NameScores {
        if !has_informative_names(container) {
            return NameScores::default();
        }
        let compute = || score_tokens(&[hash_tag(container.tag)], self.lexicon, &self.coefficients);
        let tag_scores = *self.tag_cache[container.tag as usize].get_or_insert_with(compute);
        container.semantic_attributes().iter().filter(|symbol| **symbol != Symbol::NONE).fold(
            tag_scores,
            |total, symbol| {
                let scores = self.score_symbol(*symbol);
                NameScores {
                    path: total.path + scores.path,
                    standalone: total.standalone + scores.standalone,
                }
            },
        )
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn score_tokens(
    tokens: &[u32],
    lexicon: &NameLexicon,
    coefficients: &TypeCoefficients,
) -> NameScores {
    let (sums, scale) = (lexicon.sum_weights(tokens).0, compute_token_scale(tokens));
    let (path, standalone) = sums.split_at(WEIGHTS_PER_TOKEN);
    NameScores {
        path: coefficients.combine_weights(path) * scale,
        standalone: coefficients.combine_weights(standalone) * scale,
    }
}
