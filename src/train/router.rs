//! Fits the router.

use super::export::quantize_lexicon;
use super::linear::{self, Example, Hyperparameters, Vocabulary};
use super::sample::Sample;
use super::{INNER_FOLD_COUNT, assign_fold};
use crate::PageType;
use crate::model::router::{RouterWeights, softmax};
use crate::model::router_features::TokenSource;
use crate::model::{PAGE_TYPE_COUNT, PageTypeProbabilities};

const MIN_SITE_COUNT: usize = 6;
const HYPERPARAMETERS: Hyperparameters =
    Hyperparameters { epoch_count: 4, learning_rate: 1.0, initial_accumulator: 0.3 };

/// The number of examples per page. All but the first drop random token sources, so that the router
/// also works without a URL, class names or known words.
const EXAMPLES_PER_PAGE: usize = 6;
const SOURCE_DROPOUT: f32 = 0.4;

/// Returns the router's weights and the out-of-fold type probabilities of each sample. The block
/// model is trained on those, because they have the error rate of unseen sites.
pub(super) fn fit_router(
    samples: &[&Sample<'_>],
    seed: u64,
) -> (RouterWeights, Vec<PageTypeProbabilities>) {
    let get_fold = |sample: &Sample<'_>| assign_fold(&sample.page.site, seed, INNER_FOLD_COUNT);
    let iter_typed_samples =
        || samples.iter().filter(|sample| sample.page.page_type != PageType::Unknown);
    let collect_tokens = |sample: &Sample<'_>| {
        TokenSource::ALL
            .iter()
            .flat_map(|source| sample.router_features.tokens(*source))
            .copied()
            .collect()
    };
    let site_tokens =
        iter_typed_samples().map(|sample| (&*sample.page.site, collect_tokens(sample)));
    let vocabulary = Vocabulary::new(site_tokens, MIN_SITE_COUNT);
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut examples = Vec::new();
    for (sample, variant) in iter_typed_samples()
        .flat_map(|sample| (0..EXAMPLES_PER_PAGE).map(move |variant| (sample, variant)))
    {
        let is_included = |source: &TokenSource| {
            variant == 0
                || (*source == TokenSource::Structure && variant % 2 == 0)
                || rng.f32() > SOURCE_DROPOUT
        };
        let sources = TokenSource::ALL.iter().copied().filter(is_included);
        examples.push((get_fold(sample), build_example(sample, sources, &vocabulary)));
    }
    let fit_without_fold = |held_out_fold: Option<usize>| {
        let examples = examples.iter().filter(|(fold, _)| Some(*fold) != held_out_fold);
        let examples = examples.map(|(_, example)| example).collect();
        let weights =
            linear::fit_weights(examples, vocabulary.tokens.len(), softmax, HYPERPARAMETERS, seed);
        RouterWeights { lexicon: quantize_lexicon(vocabulary.tokens.iter().copied().zip(weights)) }
    };
    let fold_routers: Vec<RouterWeights> =
        (0..INNER_FOLD_COUNT).map(|fold| fit_without_fold(Some(fold))).collect();
    let probabilities = samples.iter().map(|sample| {
        fold_routers[get_fold(sample)].predict_probabilities(&sample.router_features)
    });
    (fit_without_fold(None), probabilities.collect())
}

fn build_example(
    sample: &Sample<'_>,
    sources: impl Iterator<Item = TokenSource>,
    vocabulary: &Vocabulary,
) -> Example<PAGE_TYPE_COUNT> {
    let (router_features, page_type) = (&sample.router_features, sample.page.page_type);
    let inputs = sources.flat_map(|source| {
        vocabulary.encode(router_features.tokens(source), router_features.compute_scale(source))
    });
    Example {
        inputs: inputs.collect(),
        targets: std::array::from_fn(|index| f32::from(PageType::ALL[index] == page_type)),
        offset: 0.0,
        // Articles are over-represented, and a misclassified forum loses its replies.
        weight: match page_type {
            PageType::Article => 0.6,
            PageType::Forum => 2.0,
            _ => 1.0,
        },
    }
}
