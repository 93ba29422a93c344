//! Fits the name lexicon and the word lexicon.

use std::ops::AddAssign;

use super::export::quantize_lexicon;
use super::linear::{self, Example, Hyperparameters, Vocabulary};
use super::sample::Sample;
use super::{INNER_FOLD_COUNT, assign_fold};
use crate::Block;
use crate::document::{BlockTree, Container, ROOT, Store, Symbol, Tag};
use crate::model::features::names::{has_informative_names, hash_tag};
use crate::model::features::scores::{
    Lexicons, TypeCoefficients, WEIGHTS_PER_TOKEN, compute_token_scale,
};
use crate::model::features::tokens::TokenizationMode;
use crate::model::lexicon::Lexicon;
use crate::model::{PageTypeProbabilities, sigmoid};

/// The number of sites on which a name must occur to be in the vocabulary.
const MIN_NAME_SITES: usize = 4;

/// The number of sites on which a word must occur to be in the vocabulary.
const MIN_WORD_SITES: usize = 6;

const PATH_HYPERPARAMETERS: Hyperparameters =
    Hyperparameters { epoch_count: 3, learning_rate: 0.25, initial_accumulator: 0.15 };
const NAME_HYPERPARAMETERS: Hyperparameters =
    Hyperparameters { epoch_count: 3, learning_rate: 0.5, initial_accumulator: 0.15 };
const WORD_HYPERPARAMETERS: Hyperparameters =
    Hyperparameters { epoch_count: 3, learning_rate: 0.6, initial_accumulator: 0.003 };

/// A page updates only the weights whose type coefficient exceeds this value.
const MIN_TYPE_COEFFICIENT: f32 = 0.08;

/// The number of innermost ancestors of a block that are used.
const MAX_PATH_LENGTH: usize = 40;

/// The weighted sum of content fractions, and the sum of weights.
#[derive(Clone, Copy, Default)]
struct LabelTotals(f32, f32);

impl LabelTotals {
    /// A weak prior with probability 0.5.
    const PRIOR: Self = Self(0.02, 0.04);

    fn to_logit(self) -> f32 {
        (self.0 / (self.1 - self.0)).ln()
    }
}

impl AddAssign for LabelTotals {
    fn add_assign(&mut self, other: Self) {
        *self = Self(self.0 + other.0, self.1 + other.1);
    }
}

/// One page's examples for the path score, the standalone name score and the word score.
#[derive(Default)]
struct Examples {
    paths: Vec<Example<1>>,
    names: Vec<Example<1>>,
    words: Vec<Example<1>>,
}

/// Returns the lexicons fitted on all `samples`, and those fitted without each inner fold. The
/// block model is trained on out-of-fold scores, because in-sample scores are more accurate than
/// those of unseen sites.
pub(super) fn fit_lexicons(
    samples: &[&Sample<'_>],
    type_probabilities: &[PageTypeProbabilities],
    seed: u64,
) -> (Lexicons, Vec<Lexicons>) {
    let iter_sites = || samples.iter().map(|sample| &*sample.page.site);
    let names = samples.iter().map(|sample| collect_name_tokens(sample));
    let names = Vocabulary::new(iter_sites().zip(names), MIN_NAME_SITES);
    let words = samples
        .iter()
        .zip(type_probabilities)
        .map(|(sample, type_probabilities)| collect_word_tokens(sample, *type_probabilities));
    let words = Vocabulary::new(iter_sites().zip(words), MIN_WORD_SITES);
    let pages: Vec<_> = samples
        .iter()
        .zip(type_probabilities)
        .map(|(sample, type_probabilities)| {
            (
                assign_fold(&sample.page.site, seed, INNER_FOLD_COUNT),
                build_examples(sample, *type_probabilities, &names, &words),
            )
        })
        .collect();
    let fit_without_fold = |held_out_fold: Option<usize>| {
        let fit_score = |get_examples: fn(&Examples) -> &[Example<1>],
                         vocabulary: &Vocabulary,
                         hyperparameters| {
            let pages = pages.iter().filter(|(fold, _)| Some(*fold) != held_out_fold);
            let examples = pages.flat_map(|(_, page)| get_examples(page)).collect();
            let weight_count = vocabulary.tokens.len() * WEIGHTS_PER_TOKEN;
            linear::fit_weights(
                examples,
                weight_count,
                |[logit]| [sigmoid(logit)],
                hyperparameters,
                seed,
            )
            .into_flattened()
        };
        let path_weights = fit_score(|page| &page.paths, &names, PATH_HYPERPARAMETERS);
        let standalone_weights = fit_score(|page| &page.names, &names, NAME_HYPERPARAMETERS);
        let word_weights = fit_score(|page| &page.words, &words, WORD_HYPERPARAMETERS);
        let name_weights = path_weights
            .chunks(WEIGHTS_PER_TOKEN)
            .zip(standalone_weights.chunks(WEIGHTS_PER_TOKEN));
        let name_weights: Vec<f32> = name_weights
            .flat_map(|(path_weights, standalone_weights)| {
                [path_weights, standalone_weights].concat()
            })
            .collect();
        Lexicons {
            names: build_lexicon(&names, &name_weights),
            words: build_lexicon(&words, &word_weights),
        }
    };
    (
        fit_without_fold(None),
        (0..INNER_FOLD_COUNT).map(|fold| fit_without_fold(Some(fold))).collect(),
    )
}

fn build_lexicon<const N: usize>(vocabulary: &Vocabulary, weights: &[f32]) -> Lexicon<N> {
    quantize_lexicon(vocabulary.tokens.iter().copied().zip(weights.as_chunks().0.iter().copied()))
}

/// Expands each input of `example` into one input per weight, scaled by its type coefficient.
fn expand_by_type(example: &mut Example<1>, TypeCoefficients(coefficients): TypeCoefficients) {
    let expand_input = |&(token, value): &(u32, f32)| {
        let active =
            (0..).zip(coefficients).filter(|(_, coefficient)| *coefficient > MIN_TYPE_COEFFICIENT);
        active.map(move |(index, coefficient)| {
            (token * WEIGHTS_PER_TOKEN as u32 + index, value * coefficient)
        })
    };
    example.inputs = example.inputs.iter().flat_map(expand_input).collect();
}

fn collect_name_tokens(sample: &Sample<'_>) -> Vec<u32> {
    let store = &sample.document.blocks()[0].store;
    let attribute_tokens = (0..store.attributes.len() as u32)
        .flat_map(|symbol| store.attributes.tokens(Symbol(symbol)));
    attribute_tokens
        .copied()
        .chain(store.containers.iter().map(|container| hash_tag(container.tag)))
        .collect()
}

fn collect_word_tokens(sample: &Sample<'_>, type_probabilities: PageTypeProbabilities) -> Vec<u32> {
    let (mut page_tokens, mut tokens) = (Vec::new(), Vec::new());
    for &block in &sample.remaining_blocks {
        TokenizationMode::from_type_probabilities(Some(type_probabilities))
            .tokenize(&sample.document.blocks()[block], &mut tokens);
        page_tokens.extend_from_slice(&tokens);
    }
    page_tokens
}

fn encode_symbol(
    store: &Store,
    symbol: Symbol,
    names: &Vocabulary,
) -> impl Iterator<Item = (u32, f32)> {
    let tokens = store.attributes.tokens(symbol);
    names.encode(tokens, compute_token_scale(tokens))
}

fn encode_container(store: &Store, container: &Container, names: &Vocabulary) -> Vec<(u32, f32)> {
    if !has_informative_names(container) {
        return Vec::new();
    }
    let mut inputs: Vec<_> = names.encode(&[hash_tag(container.tag)], 1.0).collect();
    inputs.extend(
        container
            .semantic_attributes()
            .iter()
            .flat_map(|symbol| encode_symbol(store, *symbol, names)),
    );
    inputs
}

/// Returns 0 for up to 3 words, 1 for up to 11 words and 2 for longer blocks.
fn classify_length(block: &Block) -> usize {
    usize::from(block.words() > 3) + usize::from(block.words() > 11)
}

fn build_examples(
    sample: &Sample<'_>,
    type_probabilities: PageTypeProbabilities,
    names: &Vocabulary,
    words: &Vocabulary,
) -> Examples {
    let blocks = sample.document.blocks();
    let Some(block_tree) = BlockTree::new(blocks) else { return Examples::default() };
    let store = block_tree.store;
    let iter_labelled_blocks = || {
        sample
            .remaining_blocks
            .iter()
            .map(|&block| (block, sample.labels[block]))
            .filter(|(_, label)| label.weight > 0.0)
    };
    let get_totals = |block: usize| {
        LabelTotals(
            sample.labels[block].content_fraction * sample.labels[block].weight,
            sample.labels[block].weight,
        )
    };
    let container_totals = block_tree
        .aggregate_up(iter_labelled_blocks().map(|(block, _)| (block, get_totals(block))));
    // The page's base rate for each length class is the examples' offset. Otherwise topic words
    // would learn how much of the page the reference keeps. Snippets give no base rate.
    let mut base_rates = [LabelTotals::PRIOR; 3];
    for (block, _) in iter_labelled_blocks().filter(|_| sample.tokenized.is_some()) {
        base_rates[classify_length(&blocks[block])] += get_totals(block);
    }
    let (mut examples, mut tokens) = (Examples::default(), Vec::new());

    // Blocks and elements with equal names are merged into one example, so that long pages do not
    // dominate.
    let (mut paths, mut standalone) = (ExampleMerger::default(), ExampleMerger::default());
    for (block, label) in iter_labelled_blocks() {
        let record = block_tree.record(block);
        let iter_path_inputs = || {
            store
                .ancestors(record.container)
                .take(MAX_PATH_LENGTH)
                .flat_map(|(_, container)| encode_container(store, container, names))
        };
        let key = blocks[block].tag_class_path().take(MAX_PATH_LENGTH).collect();
        paths.add_example(key, get_totals(block), || iter_path_inputs().collect());
        if record.inline_class != Symbol::NONE {
            standalone.add_example(
                vec![(Tag::Span, record.inline_class)],
                get_totals(block),
                || encode_symbol(store, record.inline_class, names).collect(),
            );
        }
        TokenizationMode::from_type_probabilities(Some(type_probabilities))
            .tokenize(&blocks[block], &mut tokens);
        let inputs = words.encode(&tokens, compute_token_scale(&tokens)).collect();
        examples.words.push(Example {
            inputs,
            targets: [label.content_fraction],
            weight: label.weight.sqrt() * 0.15,
            offset: base_rates[classify_length(&blocks[block])].to_logit(),
        });
    }
    for (container, totals) in store
        .containers
        .iter()
        .zip(&container_totals)
        .skip(ROOT as usize + 1)
        .filter(|(_, totals)| totals.1 > 0.0)
    {
        let key =
            container.semantic_attributes().iter().map(|symbol| (container.tag, *symbol)).collect();
        standalone.add_example(key, *totals, || encode_container(store, container, names));
    }
    examples.paths = paths.into_examples(0.9);
    examples.names = standalone.into_examples(0.7);
    let (name_coefficients, word_coefficients) = (
        TypeCoefficients::for_names(Some(type_probabilities)),
        TypeCoefficients::for_words(Some(type_probabilities)),
    );
    for example in examples.paths.iter_mut().chain(&mut examples.names) {
        expand_by_type(example, name_coefficients);
    }
    examples.words.iter_mut().for_each(|example| expand_by_type(example, word_coefficients));
    examples
}

/// Merges the examples that have the same key.
#[derive(Default)]
struct ExampleMerger {
    index_by_key: foldhash::HashMap<Vec<(Tag, Symbol)>, usize>,
    merged: Vec<(Vec<(u32, f32)>, LabelTotals)>,
}

impl ExampleMerger {
    fn add_example(
        &mut self,
        key: Vec<(Tag, Symbol)>,
        totals: LabelTotals,
        inputs: impl FnOnce() -> Vec<(u32, f32)>,
    ) {
        let index = *self.index_by_key.entry(key).or_insert_with(|| {
            self.merged.push((inputs(), LabelTotals::default()));
            self.merged.len() - 1
        });
        self.merged[index].1 += totals;
    }

    /// Raises each merged weight to `exponent`. A value below 1 reduces the spread of the weights.
    fn into_examples(self, exponent: f32) -> Vec<Example<1>> {
        let build_example = |(inputs, LabelTotals(content, weight))| Example {
            inputs,
            targets: [content / weight],
            weight: weight.powf(exponent),
            offset: 0.0,
        };
        self.merged.into_iter().map(build_example).collect()
    }
}
