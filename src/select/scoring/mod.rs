//! The values from which the boundary is found: text density, or a model's probabilities as the
//! score rules adjust them.

pub(super) mod density;
pub(super) mod model_scores;
pub(super) mod rules;

pub(crate) use self::model_scores::BlockProbabilities;
