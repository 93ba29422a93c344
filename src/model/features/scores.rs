//! Linear scores of words and names, conditioned on the page type: `review` and `comment` indicate
//! boilerplate on an article and content on other types.

use serde::{Deserialize, Serialize};

use crate::model::lexicon::Lexicon;
use crate::model::{PAGE_TYPE_COUNT, PageTypeProbabilities};

/// The number of weights per token and score: a shared weight, then one for each page type.
pub(crate) const WEIGHTS_PER_TOKEN: usize = 1 + PAGE_TYPE_COUNT;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Lexicons {
    /// For each token, the weights of `NameScores::path`, then of `NameScores::standalone`.
    pub names: NameLexicon,
    pub words: Lexicon<WEIGHTS_PER_TOKEN>,
}

pub(super) type NameLexicon = Lexicon<{ 2 * WEIGHTS_PER_TOKEN }>;

/// The coefficient of each of a token's weights on one page.
#[derive(Clone, Copy)]
pub(crate) struct TypeCoefficients(pub [f32; WEIGHTS_PER_TOKEN]);

impl TypeCoefficients {
    pub fn for_words(type_probabilities: Option<PageTypeProbabilities>) -> Self {
        Self::new(type_probabilities.unwrap_or_default())
    }

    /// The meaning of names varies less by page type, so the type coefficients are halved.
    pub fn for_names(type_probabilities: Option<PageTypeProbabilities>) -> Self {
        Self::new(type_probabilities.unwrap_or_default().map(|probability| probability / 2.0))
    }

    fn new(type_probabilities: PageTypeProbabilities) -> Self {
        Self(std::array::from_fn(
            |index| if index == 0 { 1.0 } else { type_probabilities[index - 1] },
        ))
    }

    #[inline]
    pub(super) fn combine_weights(&self, weights: &[f32]) -> f32 {
        weights.iter().zip(self.0).map(|(weight, coefficient)| weight * coefficient).sum()
    }
}

/// Returns the input value of each of `tokens`, which normalizes their vector to length 1.
#[inline]
pub(crate) fn compute_token_scale(tokens: &[u32]) -> f32 {
    1.0 / (tokens.len().max(1) as f32).sqrt()
}
