//! The router: predicts the page type of a document.

use std::collections::HashSet;
use std::fmt;
use std::sync::{Arc, LazyLock};

use multiversion::multiversion;
use serde::{Deserialize, Serialize};

use super::lexicon::Lexicon;
use super::router_features::{Evidence, RouterFeatures, TokenSource};
use super::serialization::Envelope;
use super::{PAGE_TYPE_COUNT, PageTypeProbabilities};
use crate::{Document, Error, PageType};

pub(crate) const KIND: &str = "router";

/// If the highest probability is below this value, the page type is `Unknown`.
const MIN_CONFIDENCE: f32 = 0.3;

const MAX_REASON_COUNT: usize = 5;

/// The router that is embedded in the crate, parsed on first use. It was trained on the development
/// split of WCXB (Murrough Foley, CC-BY-4.0) and on the other corpora that `docs/training.md` credits.
///
/// ```
/// let document = pagepith::Document::parse("<h1>Tides</h1><p>Twice a day.</p>")?;
/// let routing = pagepith::default_router().route(&document);
/// let config = pagepith::policy_for(routing.page_type);
/// # Ok::<(), pagepith::Error>(())
/// ```
pub fn default_router() -> &'static Router {
    static SHIPPED_ROUTER: LazyLock<Router> = LazyLock::new(|| {
        let json = include_str!(concat!(env!("OUT_DIR"), "/router.json"));
        let mut envelope =
            Envelope::<RouterWeights>::from_json(KIND, json).expect("the shipped router is valid");
        let lexicon = &mut envelope.weights.lexicon;
        *lexicon = lexicon.with_packed(include_bytes!(concat!(env!("OUT_DIR"), "/router.lexicon")));
        Router::from_envelope(envelope)
    });
    &SHIPPED_ROUTER
}

/// A linear classifier over a page's URL, declared types, class names, text and element counts.
/// Cheap to clone.
#[derive(Clone)]
pub struct Router(Arc<Envelope<RouterWeights>>);

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct RouterWeights {
    pub lexicon: Lexicon<PAGE_TYPE_COUNT>,
}

/// A router's prediction for one document.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Routing {
    /// The most probable type, or `Unknown` if its probability is below 0.3.
    pub page_type: PageType,
    /// The probability of the most probable type.
    pub confidence: f32,
    /// The second most probable type, with its probability.
    pub runner_up: (PageType, f32),
    #[serde(skip)]
    pub(crate) probabilities: PageTypeProbabilities,
}

impl Router {
    /// Parses a router that `pagepith train` or [`to_json`](Self::to_json) wrote.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if `json` is malformed or has an unsupported format version.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        Envelope::from_json(KIND, json).map(Self::from_envelope)
    }

    /// Serializes the router as JSON.
    pub fn to_json(&self) -> String {
        self.0.to_json()
    }

    /// An identifier that is derived from a hash of the weights.
    pub fn version(&self) -> &str {
        &self.0.version
    }

    /// The fingerprints of the training corpora.
    pub fn trained_on(&self) -> &[String] {
        &self.0.trained_on
    }

    pub(crate) fn from_envelope(envelope: Envelope<RouterWeights>) -> Self {
        Self(Arc::new(envelope))
    }

    /// Predicts the page type of `document`.
    pub fn route(&self, document: &Document) -> Routing {
        Routing::new(
            self.0.weights.predict_probabilities(&RouterFeatures::from_document(document, false)),
        )
    }

    /// Describes up to five properties of `document` that favour the most probable type over the
    /// runner-up, in descending order of contribution: parts of its URL, declared types, element
    /// names, counts, and whole headings, links and buttons. Single words of its text are never
    /// cited, because they mean little out of context.
    pub fn reasons(&self, document: &Document) -> Vec<String> {
        let (weights, features) = (&self.0.weights, RouterFeatures::from_document(document, true));
        let [best, second] = find_top_two(&weights.predict_probabilities(&features));
        let score_evidence = |evidence: &Evidence| {
            let tokens = &features.tokens(evidence.source)[evidence.token_range.clone()];
            let (sums, _) = weights.lexicon.sum_weights(tokens);
            (sums[best] - sums[second]) * features.compute_scale(evidence.source)
        };
        let mut reasons: Vec<_> = features
            .evidence()
            .iter()
            .map(|evidence| (score_evidence(evidence), &evidence.description))
            .filter(|(contribution, _)| *contribution > 0.0)
            .collect();
        reasons.sort_by(|left, right| right.0.total_cmp(&left.0));
        // Different values can have the same description after truncation.
        let mut seen_descriptions = HashSet::new();
        reasons.retain(|(_, description)| seen_descriptions.insert(*description));
        reasons
            .into_iter()
            .take(MAX_REASON_COUNT)
            .map(|(_, description)| description.clone())
            .collect()
    }
}

impl RouterWeights {
    pub fn predict_probabilities(&self, features: &RouterFeatures) -> PageTypeProbabilities {
        softmax(compute_logits(self, features))
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn compute_logits(weights: &RouterWeights, features: &RouterFeatures) -> [f32; PAGE_TYPE_COUNT] {
    let mut logits = [0.0; PAGE_TYPE_COUNT];
    for &source in TokenSource::ALL {
        let (sums, _) = weights.lexicon.sum_weights(features.tokens(source));
        logits
            .iter_mut()
            .zip(sums)
            .for_each(|(logit, sum)| *logit += sum * features.compute_scale(source));
    }
    logits
}

pub(crate) fn softmax(logits: [f32; PAGE_TYPE_COUNT]) -> PageTypeProbabilities {
    let max_logit = logits.into_iter().fold(f32::MIN, f32::max);
    let weights = logits.map(|logit| (logit - max_logit).exp());
    let total: f32 = weights.iter().sum();
    weights.map(|weight| weight / total)
}

/// Returns the indices of the two highest `probabilities`, the highest first.
fn find_top_two(probabilities: &PageTypeProbabilities) -> [usize; 2] {
    let mut order: [usize; PAGE_TYPE_COUNT] = std::array::from_fn(|index| index);
    order.sort_by(|&left, &right| probabilities[right].total_cmp(&probabilities[left]));
    [order[0], order[1]]
}

impl Routing {
    pub(crate) fn new(probabilities: PageTypeProbabilities) -> Self {
        let [best, second] = find_top_two(&probabilities);
        let page_type = if probabilities[best] >= MIN_CONFIDENCE {
            PageType::ALL[best]
        } else {
            PageType::Unknown
        };
        Self {
            page_type,
            confidence: probabilities[best],
            runner_up: (PageType::ALL[second], probabilities[second]),
            probabilities,
        }
    }
}

impl fmt::Debug for Router {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Router").field(&self.version()).finish()
    }
}
