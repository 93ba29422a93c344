//! Fits the block model: its lexicons, forest, network, margins and confidence map.

use rayon::prelude::*;

use super::augmentation::{AugmentedSample, VARIANTS_PER_PAGE};
use super::calibration::{ValidationResult, fit_confidence, fit_margins};
use super::dataset::Dataset;
use super::sample::Sample;
use super::{assign_fold, boosting, lexicons, network};
use crate::model::PageTypeProbabilities;
use crate::model::block_model::ModelWeights;
use crate::model::features::{self, Lexicons, PageFeatures};

/// The number of folds for calibration. A network is refitted without each fold and evaluated on
/// it.
const CALIBRATION_FOLD_COUNT: usize = 3;

/// Returns `None` if `samples` have no labelled blocks.
pub(super) fn fit_block_model(
    samples: &[&Sample<'_>],
    type_probabilities: &[PageTypeProbabilities],
    tree_count: usize,
    seed: u64,
) -> Option<ModelWeights> {
    let (lexicons, fold_lexicons) = lexicons::fit_lexicons(samples, type_probabilities, seed);
    let name_only_lexicons: Vec<_> = fold_lexicons
        .iter()
        .map(|lexicons| Lexicons { words: Default::default(), ..lexicons.clone() })
        .collect();
    let compute_table = |augmented: &AugmentedSample<'_>| {
        let (input, lexicons) = (
            augmented.build_input()?,
            if augmented.masks_words { &name_only_lexicons } else { &fold_lexicons },
        );
        let lexicons =
            &lexicons[assign_fold(&augmented.sample.page.site, seed, fold_lexicons.len())];
        Some((
            PageFeatures::new(&input, lexicons).build_table(0..input.scored_blocks.len()),
            input.scored_blocks,
        ))
    };

    let mut rng = fastrand::Rng::with_seed(seed);
    let (mut dataset, mut pages) = (Dataset::default(), Vec::new());
    for (sample, type_probabilities) in samples.iter().zip(type_probabilities) {
        let fold = assign_fold(&sample.page.site, seed.wrapping_add(1), CALIBRATION_FOLD_COUNT);
        let original = AugmentedSample::unmodified(sample, *type_probabilities);
        let variants: Vec<_> = (0..VARIANTS_PER_PAGE)
            .map(|_| AugmentedSample::randomized(sample, *type_probabilities, &mut rng))
            .collect();
        let mut add_sample = |augmented: &AugmentedSample<'_>| {
            let (table, blocks) = compute_table(augmented)?;
            dataset.add_rows(
                &table,
                blocks.iter().map(|&block| augmented.compute_label(block)),
                fold,
                &mut rng,
            );
            Some(table)
        };
        for augmented in &variants {
            add_sample(augmented);
        }
        pages.extend(add_sample(&original).map(|table| (fold, original, table)));
    }
    if dataset.labels.is_empty() {
        return None;
    }
    let validate_fold = |fold| {
        let training_set = dataset.exclude_fold(fold);
        let network =
            (!training_set.labels.is_empty()).then(|| network::fit_network(&training_set, seed));
        let held_out_pages = pages.iter().filter(|(page_fold, ..)| *page_fold == fold);
        held_out_pages
            .filter_map(|(_, augmented, table)| {
                ValidationResult::new(augmented, table, network.as_ref()?)
            })
            .collect::<Vec<_>>()
    };
    let results: Vec<_> =
        (0..CALIBRATION_FOLD_COUNT).into_par_iter().flat_map(validate_fold).collect();
    let (margins, calibration) = (fit_margins(&results), fit_confidence(&results));
    let (forest, network) = rayon::join(
        || boosting::fit_forest(&dataset, tree_count, seed),
        || network::fit_network(&dataset, seed),
    );
    Some(ModelWeights {
        features: features::list_feature_names(),
        lexicons,
        forest,
        network,
        margins,
        calibration,
        rule_set: Some(crate::select::describe_rule_set()),
    })
}
