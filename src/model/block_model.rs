//! The block model: predicts the probability that each block is content.

use std::fmt;
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use super::features::{self, Input, Lexicons, PageFeatures};
use super::forest::Forest;
use super::network::Network;
use super::serialization::Envelope;
use super::{PAGE_TYPE_COUNT, PageTypeProbabilities, UNIFORM_PROBABILITIES, sigmoid};
use crate::Error;

pub(crate) const KIND: &str = "block model";

/// The exclusive limit on the magnitude of a stored margin or calibration coefficient.
const MAX_COEFFICIENT: f32 = 1e3;

/// The block model that is embedded in the crate, parsed on first use. It was trained on the
/// development split of WCXB (Murrough Foley, CC-BY-4.0) and on the other corpora that
/// `docs/training.md` credits.
pub static SHIPPED_MODEL: LazyLock<BlockModel> = LazyLock::new(|| {
    let json = include_str!(concat!(env!("OUT_DIR"), "/blocks.json"));
    let model = Envelope::<ModelWeights>::from_json(KIND, json).and_then(|mut envelope| {
        let Lexicons { names, words } = &mut envelope.weights.lexicons;
        *names = names.with_packed(include_bytes!(concat!(env!("OUT_DIR"), "/names.lexicon")));
        *words = words.with_packed(include_bytes!(concat!(env!("OUT_DIR"), "/words.lexicon")));
        BlockModel::from_envelope(envelope)
    });
    model.expect("the shipped model is valid")
});

/// Gradient-boosted trees and a small neural network that score each block from its text, its
/// position and the names of its ancestors. Cheap to clone.
#[derive(Clone)]
pub struct BlockModel(Arc<LoadedModel>);

struct LoadedModel {
    /// The model as it was stored, so that `to_json` and `version` are unaffected by remapping.
    envelope: Envelope<ModelWeights>,
    /// The stored forest and network, remapped to this release's feature columns.
    forest: Forest,
    network: Network,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct ModelWeights {
    /// The feature names, in the order of the forest's indices and the network's inputs.
    pub features: Vec<String>,
    pub lexicons: Lexicons,
    pub forest: Forest,
    pub network: Network,
    /// For each page type, how far to lower the threshold that maximizes the expected F1, in
    /// logits.
    pub margins: [f32; PAGE_TYPE_COUNT],
    /// The intercept and slope of the linear map from expected F1 to confidence.
    pub calibration: [f32; 2],
    /// The selection rules with which `margins` and `calibration` were fitted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule_set: Option<String>,
}

impl BlockModel {
    /// Parses a model that `pagepith train` or [`to_json`](Self::to_json) wrote.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if `json` is malformed or names a feature that this release does not
    /// compute. Features are looked up by name, so a model may use any subset in any order.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        Self::from_envelope(Envelope::from_json(KIND, json)?)
    }

    /// Serializes the model as JSON.
    pub fn to_json(&self) -> String {
        self.0.envelope.to_json()
    }

    /// An identifier that is derived from a hash of the weights.
    pub fn version(&self) -> &str {
        &self.0.envelope.version
    }

    /// The fingerprints of the training corpora.
    pub fn trained_on(&self) -> &[String] {
        &self.0.envelope.trained_on
    }

    /// Identifies the selection rules with which its threshold and confidence were calibrated.
    /// `None` if the file does not record them.
    pub fn rule_set(&self) -> Option<&str> {
        self.0.envelope.weights.rule_set.as_deref()
    }

    pub(crate) fn from_envelope(envelope: Envelope<ModelWeights>) -> Result<Self, Error> {
        let to_error = |problem| Error::Invalid { what: KIND, problem };
        let (weights, column_names) = (&envelope.weights, features::list_feature_names());
        let columns = find_columns(&weights.features, &column_names).map_err(to_error)?;
        weights.validate().map_err(to_error)?;
        let forest = weights.forest.remap_features(&columns);
        let network = weights.network.remap_features(&columns, column_names.len());
        Ok(Self(Arc::new(LoadedModel { envelope, forest, network })))
    }

    /// Predicts, for each block in `input.scored_blocks`, the fraction of its words that are content.
    pub(crate) fn predict_probabilities(&self, input: &Input<'_>) -> Vec<f32> {
        let LoadedModel { envelope, forest, network } = &*self.0;
        let page_features = PageFeatures::new(input, &envelope.weights.lexicons);
        let mut probabilities =
            Vec::with_capacity(input.scored_blocks.len() + features::LANE_COUNT);
        let ensemble_size = if forest.0.is_empty() { 1.0 } else { 2.0 };
        for rows in page_features.split_rows() {
            for batch in page_features.build_table(rows).row_batches() {
                let logits =
                    forest.compute_logits(batch).into_iter().zip(network.compute_logits(batch));
                probabilities.extend(logits.map(|(forest_logit, network_logit)| {
                    sigmoid((forest_logit + network_logit) / ensemble_size)
                }));
            }
        }
        probabilities.truncate(input.scored_blocks.len());
        probabilities
    }

    /// How far to lower the threshold, in logits: the mean of the margins, weighted by
    /// `type_probabilities` (uniformly for `None`).
    pub(crate) fn margin(&self, type_probabilities: Option<PageTypeProbabilities>) -> f32 {
        let probabilities = type_probabilities.unwrap_or(UNIFORM_PROBABILITIES);
        probabilities
            .iter()
            .zip(self.0.envelope.weights.margins)
            .map(|(probability, margin)| probability * margin)
            .sum()
    }

    pub(crate) fn confidence(&self, expected_f1: f32) -> f32 {
        let [intercept, slope] = self.0.envelope.weights.calibration;
        (intercept + slope * expected_f1).clamp(0.0, 1.0)
    }
}

/// Returns the index in `column_names` of each of `feature_names`.
fn find_columns(feature_names: &[String], column_names: &[String]) -> Result<Vec<usize>, String> {
    let mut columns = Vec::new();
    for (index, name) in feature_names.iter().enumerate() {
        let Some(column) = column_names.iter().position(|column_name| column_name == name) else {
            return Err(format!(
                "feature {index} is {name:?}, which this release does not compute"
            ));
        };
        if columns.contains(&column) {
            return Err(format!("feature {index} is {name:?}, which is listed twice"));
        }
        columns.push(column);
    }
    Ok(columns)
}

impl ModelWeights {
    fn validate(&self) -> Result<(), String> {
        if !self
            .calibration
            .iter()
            .chain(&self.margins)
            .all(|coefficient| coefficient.abs() < MAX_COEFFICIENT)
        {
            return Err(format!(
                "`calibration` and `margins` must have magnitudes below {MAX_COEFFICIENT}"
            ));
        }
        self.forest.validate(self.features.len())?;
        self.network.validate(self.features.len())
    }
}

impl fmt::Debug for BlockModel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("BlockModel").field(&self.version()).finish()
    }
}
