//! Linear models over sparse tokens, fitted by AdaGrad.

use foldhash::HashMap;

/// The weights depend on the order of the examples, so this many runs are averaged.
const RUN_COUNT: usize = 3;

/// Assigns ids to the tokens that occur on several sites. Rarer tokens would only cause
/// overfitting.
pub(super) struct Vocabulary {
    ids: HashMap<u32, u32>,
    pub tokens: Vec<u32>,
}

impl Vocabulary {
    /// `site_tokens` yields the site and the tokens of each page.
    pub fn new<'s>(
        site_tokens: impl Iterator<Item = (&'s str, Vec<u32>)>,
        min_site_count: usize,
    ) -> Self {
        let mut tokens_by_site: HashMap<&str, Vec<u32>> = HashMap::default();
        site_tokens
            .for_each(|(site, tokens)| tokens_by_site.entry(site).or_default().extend(tokens));
        let mut site_counts: HashMap<u32, usize> = HashMap::default();
        for mut tokens in tokens_by_site.into_values() {
            tokens.sort_unstable();
            tokens.dedup();
            tokens.into_iter().for_each(|token| *site_counts.entry(token).or_default() += 1);
        }
        let mut tokens: Vec<u32> = site_counts
            .into_iter()
            .filter(|(_, site_count)| *site_count >= min_site_count)
            .map(|(token, _)| token)
            .collect();
        tokens.sort_unstable();
        Self { ids: tokens.iter().copied().zip(0..).collect(), tokens }
    }

    /// Returns `(id, value)` for each of `tokens` that is in the vocabulary.
    pub fn encode(&self, tokens: &[u32], value: f32) -> impl Iterator<Item = (u32, f32)> {
        tokens.iter().filter_map(move |token| Some((*self.ids.get(token)?, value)))
    }
}

pub(super) struct Example<const N: usize> {
    /// Vocabulary ids with their values.
    pub inputs: Vec<(u32, f32)>,
    pub targets: [f32; N],
    pub weight: f32,
    /// The initial logit, so that the weights fit only the residual.
    pub offset: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Hyperparameters {
    pub epoch_count: usize,
    pub learning_rate: f32,
    /// The initial sum of squared gradients of each token. It keeps the weights of rare tokens
    /// small.
    pub initial_accumulator: f32,
}

/// Returns `N` weights for each id in `0..vocabulary_size`. `link` maps logits to probabilities.
pub(super) fn fit_weights<const N: usize>(
    mut examples: Vec<&Example<N>>,
    vocabulary_size: usize,
    link: impl Fn([f32; N]) -> [f32; N],
    hyperparameters: Hyperparameters,
    seed: u64,
) -> Vec<[f32; N]> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut means = vec![[0.0; N]; vocabulary_size];
    for _ in 0..RUN_COUNT {
        let weights = run_adagrad(&mut examples, vocabulary_size, &link, hyperparameters, &mut rng);
        for (mean, weight) in means.as_flattened_mut().iter_mut().zip(weights.as_flattened()) {
            *mean += weight / RUN_COUNT as f32;
        }
    }
    means
}

fn run_adagrad<const N: usize>(
    examples: &mut [&Example<N>],
    vocabulary_size: usize,
    link: impl Fn([f32; N]) -> [f32; N],
    hyperparameters: Hyperparameters,
    rng: &mut fastrand::Rng,
) -> Vec<[f32; N]> {
    let mut state = vec![([0.0; N], hyperparameters.initial_accumulator); vocabulary_size];
    for epoch in 0..hyperparameters.epoch_count {
        rng.shuffle(examples);
        let learning_rate = hyperparameters.learning_rate
            * (1.0 - epoch as f32 / hyperparameters.epoch_count as f32);
        for example in &*examples {
            let mut logits = [example.offset; N];
            for &(token, value) in &example.inputs {
                logits
                    .iter_mut()
                    .zip(state[token as usize].0)
                    .for_each(|(logit, weight)| *logit += weight * value);
            }
            let predicted = link(logits);
            let errors: [f32; N] = std::array::from_fn(|index| {
                (predicted[index] - example.targets[index]) * example.weight
            });
            let squared_error: f32 = errors.iter().map(|error| error * error).sum();
            for &(token, value) in &example.inputs {
                let (weights, accumulator) = &mut state[token as usize];
                *accumulator += squared_error * value * value;
                let step = learning_rate * value / accumulator.sqrt();
                weights.iter_mut().zip(errors).for_each(|(weight, error)| *weight -= step * error);
            }
        }
    }
    state.into_iter().map(|(weights, _)| weights).collect()
}
