//! Fits the threshold margins and the confidence map from a network's results on held-out sites.

use super::augmentation::AugmentedSample;
use super::sample::build_select_options;
use crate::SelectOptions;
use crate::document::BlockTree;
use crate::model::features::table::FeatureTable;
use crate::model::network::Network;
use crate::model::{PAGE_TYPE_COUNT, PageTypeProbabilities, sigmoid};
use crate::select::{BlockProbabilities, SelectionState};

/// The candidate margins, in logits.
const CANDIDATE_MARGINS: [f32; 13] =
    [-1.2, -1.0, -0.8, -0.6, -0.4, -0.2, 0.0, 0.2, 0.4, 0.6, 0.8, 1.0, 1.2];
const ZERO_MARGIN_INDEX: usize = CANDIDATE_MARGINS.len() / 2;

/// The softmax temperature: the gain in summed F1 that multiplies a margin's weight by e.
const TEMPERATURE: f32 = 0.2;

/// The standard deviation of the zero-mean Gaussian prior on a margin.
const PRIOR_DEVIATION: f32 = 0.4;

/// With fewer pages, the margins are 0 and the confidence map is the identity.
const MIN_PAGE_COUNT: usize = 50;

/// The result of one held-out page.
pub(super) struct ValidationResult {
    type_probabilities: PageTypeProbabilities,
    /// The F1 that the probabilities predict at margin 0.
    expected_f1: f32,
    /// The actual F1 at each of [`CANDIDATE_MARGINS`].
    actual_f1s: [f32; CANDIDATE_MARGINS.len()],
}

impl ValidationResult {
    /// Returns `None` if the page has no reference text.
    pub fn new(
        augmented: &AugmentedSample<'_>,
        table: &FeatureTable,
        network: &Network,
    ) -> Option<Self> {
        let tokenized = augmented
            .sample
            .tokenized
            .as_ref()
            .filter(|tokenized| !tokenized.reference.is_empty())?;
        let input = augmented.build_input()?;
        let type_probabilities = input.type_probabilities?;
        let logits = table.row_batches().flat_map(|batch| network.compute_logits(batch));
        let probabilities: Vec<f32> = logits.take(input.scored_blocks.len()).map(sigmoid).collect();
        let mut options = build_select_options(augmented.sample.page, &augmented.sample.document);
        options.type_probabilities = Some(type_probabilities);
        let states =
            decide_at_margins(input.block_tree, &options, probabilities, CANDIDATE_MARGINS);
        let expected_f1 = states[ZERO_MARGIN_INDEX].compute_expected_f1()?;
        let actual_f1s = states.map(|state| {
            let (kept_count, matched_count) = tokenized.count_overlap(
                state.remaining.into_iter().filter(|&block| !augmented.sample.is_omitted(block)),
            );
            (2 * matched_count) as f32 / (kept_count + tokenized.reference.len()) as f32
        });
        Some(Self { type_probabilities, expected_f1, actual_f1s })
    }
}

/// Runs selection on the given `probabilities` once for each of `margins`.
fn decide_at_margins<'a, const N: usize>(
    tree: BlockTree<'a>,
    options: &'a SelectOptions<'a>,
    probabilities: Vec<f32>,
    margins: [f32; N],
) -> [SelectionState<'a>; N] {
    let state = SelectionState::prepare(tree, options, true);
    let probabilities = BlockProbabilities::new(&state.build_model_input(), probabilities);
    margins.map(|margin| state.clone().decide(Some(probabilities.clone().with_margin(margin, 0.0))))
}

/// Fits a margin for each page type. The threshold that maximizes the expected F1 assumes
/// independent errors, but on some types the errors of a whole section are correlated.
pub(super) fn fit_margins(results: &[ValidationResult]) -> [f32; PAGE_TYPE_COUNT] {
    if results.len() < MIN_PAGE_COUNT {
        return [0.0; PAGE_TYPE_COUNT];
    }
    std::array::from_fn(|page_type| {
        let log_posteriors: [f32; CANDIDATE_MARGINS.len()] = std::array::from_fn(|index| {
            let f1s = results
                .iter()
                .map(|result| result.type_probabilities[page_type] * result.actual_f1s[index]);
            f1s.sum::<f32>() / TEMPERATURE
                - (CANDIDATE_MARGINS[index] / PRIOR_DEVIATION).powi(2) / 2.0
        });
        // The posterior mean has less variance than the maximum.
        let max_log_posterior = log_posteriors.into_iter().fold(f32::MIN, f32::max);
        let weights = log_posteriors.map(|log_posterior| (log_posterior - max_log_posterior).exp());
        let sum: f32 =
            weights.iter().zip(CANDIDATE_MARGINS).map(|(weight, margin)| weight * margin).sum();
        sum / weights.iter().sum::<f32>()
    })
}

/// Fits the intercept and slope of the least-squares line from expected F1 to actual F1.
pub(super) fn fit_confidence(results: &[ValidationResult]) -> [f32; 2] {
    let compute_mean = |value: &dyn Fn(f32, f32) -> f32| {
        let values = results
            .iter()
            .map(|result| value(result.expected_f1, result.actual_f1s[ZERO_MARGIN_INDEX]));
        values.sum::<f32>() / results.len() as f32
    };
    let (mean_expected, mean_actual) =
        (compute_mean(&|expected, _| expected), compute_mean(&|_, actual| actual));
    let slope =
        compute_mean(&|expected, actual| (expected - mean_expected) * (actual - mean_actual))
            / compute_mean(&|expected, _| (expected - mean_expected).powi(2));
    if results.len() >= MIN_PAGE_COUNT && slope.is_finite() {
        [mean_actual - slope * mean_expected, slope]
    } else {
        [0.0, 1.0]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Builds the result of a page of `page_type` whose F1 is highest at the margin `peak`.
    fn build_result(page_type: usize, peak: f32) -> ValidationResult {
        ValidationResult {
            type_probabilities: std::array::from_fn(|index| f32::from(index == page_type)),
            expected_f1: 0.9,
            actual_f1s: CANDIDATE_MARGINS.map(|margin| 0.9 - 0.1 * (margin - peak).abs()),
        }
    }

    #[test]
    fn calibration_keeps_the_same_blocks_as_extraction() {
        let (extractor, model) = (crate::Extractor::new(), &*crate::SHIPPED_MODEL);
        for page in crate::eval::Corpus::load("fixtures/corpus").unwrap().pages() {
            let extraction = page.extract(&extractor).unwrap();
            let options = extractor.select_options(extraction.document());
            let probabilities =
                extraction.selection().probabilities.iter().flatten().copied().collect();
            let tree = BlockTree::new(extraction.document().blocks()).unwrap();
            let margins = [model.margin(options.type_probabilities)];
            let [state] = decide_at_margins(tree, &options, probabilities, margins);
            assert_eq!(state.remaining, extraction.selection().indices, "{}", page.id);
        }
    }

    #[test]
    fn margins_fit_frequent_types_and_shrink_to_zero_for_rare_types() {
        let frequent = (0..100).flat_map(|_| [build_result(0, 0.6), build_result(1, -0.4)]);
        let results: Vec<_> = frequent.chain([build_result(2, 1.2)]).collect();
        let [first, second, rare, unseen, ..] = fit_margins(&results);
        assert!((first - 0.6).abs() < 0.01 && (second + 0.4).abs() < 0.01, "{first}, {second}");
        assert!(rare > 0.0 && rare < 0.1 && unseen.abs() < 0.01, "{rare}, {unseen}");
    }
}
