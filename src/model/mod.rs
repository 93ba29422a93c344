//! The trained models: the page type router, and the block model with its features, forest and
//! network. Training is in `crate::train`.

pub(crate) mod block_model;
mod bloom_filter;
pub(crate) mod features;
pub(crate) mod forest;
pub(crate) mod lexicon;
pub(crate) mod network;
pub(crate) mod router;
pub(crate) mod router_features;
pub(crate) mod serialization;

pub use self::block_model::{BlockModel, SHIPPED_MODEL};
pub use self::router::{Router, Routing, default_router};
use crate::PageType;

/// The number of page types that a router predicts: all except `Unknown`.
pub(crate) const PAGE_TYPE_COUNT: usize = PageType::ALL.len() - 1;

/// The probability of each type, in the order of [`PageType::ALL`].
pub(crate) type PageTypeProbabilities = [f32; PAGE_TYPE_COUNT];

pub(crate) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// The probabilities that are used when the page type is unknown.
const UNIFORM_PROBABILITIES: PageTypeProbabilities =
    [1.0 / PAGE_TYPE_COUNT as f32; PAGE_TYPE_COUNT];
