//! Converts fitted weights to their stored form.

use serde::Serialize;

use crate::model::block_model::{self, ModelWeights};
use crate::model::lexicon::Lexicon;
use crate::model::router::{self, RouterWeights};
use crate::model::serialization::{Envelope, FORMAT_VERSION};
use crate::{BlockModel, Error, Router};

/// In quantization steps. Omitting such tokens removes a third of them, with no measurable loss.
const MAX_NEGLIGIBLE_WEIGHT: i8 = 3;

pub(super) fn build_router(weights: RouterWeights, trained_on: Vec<String>) -> Router {
    Router::from_envelope(build_envelope(router::KIND, weights, trained_on))
}

pub(super) fn build_block_model(
    weights: ModelWeights,
    trained_on: Vec<String>,
) -> Result<BlockModel, Error> {
    BlockModel::from_envelope(build_envelope(block_model::KIND, weights, trained_on))
}

fn build_envelope<T: Serialize>(kind: &str, weights: T, trained_on: Vec<String>) -> Envelope<T> {
    let json = serde_json::to_vec(&weights).expect("weights are serializable");
    let version = format!("{FORMAT_VERSION}-{:08x}", twox_hash::XxHash3_64::oneshot(&json) as u32);
    Envelope { kind: kind.to_owned(), format: FORMAT_VERSION, version, trained_on, weights }
}

/// Quantizes `weights` to `i8`, and omits the tokens whose weights are all negligible.
pub(super) fn quantize_lexicon<const N: usize>(
    weights: impl IntoIterator<Item = (u32, [f32; N])>,
) -> Lexicon<N> {
    let weights: Vec<_> = weights.into_iter().collect();
    let magnitudes = weights.iter().flat_map(|(_, row)| row.map(f32::abs));
    let step = magnitudes.fold(1.0, f32::max) / f32::from(i8::MAX);
    let quantize = |weight: f32| (weight / step).round() as i8;
    let mut entries: Vec<_> =
        weights.iter().map(|(token, row)| (*token, row.map(quantize))).collect();
    entries.retain(|(_, row)| row.iter().any(|weight| weight.abs() > MAX_NEGLIGIBLE_WEIGHT));
    entries.sort_unstable();
    Lexicon::from_sorted(entries.into_iter(), step)
}
