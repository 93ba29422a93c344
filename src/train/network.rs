//! Fits the network with AdamW. Uniform noise on the inputs limits overfitting, as each page type
//! has only a few hundred sites.

use super::dataset::Dataset;
use crate::model::network::{FIRST_LAYER_SIZE, Network, Neuron, SECOND_LAYER_SIZE};
use crate::model::sigmoid;

/// The inputs are standardized with the statistics of every so many rows.
const STATISTICS_STRIDE: usize = 7;

const BATCH_SIZE: usize = 128;
const EPOCH_COUNT: usize = 4;
const LEARNING_RATE: f32 = 0.005;
const WEIGHT_DECAY: f32 = 0.4;
/// The maximum noise that is added to an input, in standard deviations.
const MAX_NOISE: f32 = 0.55;

/// A layer with its optimizer state. It has a row of weights per input, then a row of biases.
struct Layer<const N: usize> {
    weights: Vec<[f32; N]>,
    gradients: Vec<[f32; N]>,
    /// Exponential moving averages of the gradients and of their squares.
    moments: Vec<[[f32; N]; 2]>,
}

impl<const N: usize> Layer<N> {
    fn new(input_count: usize, rng: &mut fastrand::Rng) -> Self {
        let init_range = 1.4 / (input_count as f32).sqrt();
        let weights = (0..=input_count)
            .map(|_| std::array::from_fn(|_| (rng.f32() * 2.0 - 1.0) * init_range));
        Self {
            weights: weights.collect(),
            gradients: vec![[0.0; N]; input_count + 1],
            moments: vec![[[0.0; N]; 2]; input_count + 1],
        }
    }

    #[inline(always)]
    fn forward(&self, inputs: &[f32]) -> [f32; N] {
        let mut sums = self.weights[inputs.len()];
        for (row, input) in self.weights.iter().zip(inputs) {
            sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight * input);
        }
        sums
    }

    /// Accumulates the gradients of a batch, whose rows are consecutive in `inputs`.
    #[inline(always)]
    fn accumulate_batch(&mut self, inputs: &[f32], errors: &[[f32; N]; BATCH_SIZE]) {
        let input_count = self.gradients.len() - 1;
        for (input, gradients) in self.gradients.iter_mut().enumerate() {
            let mut sums = [0.0; N];
            for (row, errors) in inputs.chunks_exact(input_count).zip(errors) {
                let value = row.get(input).copied().unwrap_or(1.0);
                sums.iter_mut().zip(errors).for_each(|(sum, error)| *sum += error * value);
            }
            *gradients = sums;
        }
    }

    #[inline(always)]
    fn accumulate_gradients(&mut self, inputs: &[f32], errors: [f32; N]) {
        for (row, input) in self.gradients.iter_mut().zip(inputs.iter().chain(&[1.0])) {
            row.iter_mut().zip(errors).for_each(|(gradient, error)| *gradient += error * input);
        }
    }

    /// Accumulates the gradients, and returns the errors of the preceding ReLU layer.
    #[inline(always)]
    fn backpropagate<const M: usize>(&mut self, inputs: [f32; M], errors: [f32; N]) -> [f32; M] {
        self.accumulate_gradients(&inputs, errors);
        let propagate_error = |input: usize| {
            self.weights[input].iter().zip(errors).map(|(weight, error)| weight * error).sum()
        };
        std::array::from_fn(|input| if inputs[input] > 0.0 { propagate_error(input) } else { 0.0 })
    }

    #[inline(always)]
    fn apply_gradients(&mut self, learning_rate: f32) {
        for ((weights, gradients), [means, squares]) in
            self.weights.iter_mut().zip(&mut self.gradients).zip(&mut self.moments)
        {
            for (index, gradient) in std::mem::replace(gradients, [0.0; N]).into_iter().enumerate()
            {
                // The constants keep the moments of an inactive neuron from becoming subnormal,
                // which is slow.
                means[index] += 0.1 * (gradient - means[index]) + 1e-20;
                squares[index] += 0.01 * (gradient * gradient - squares[index]) + 1e-12;
                weights[index] -= learning_rate
                    * (means[index] / squares[index].sqrt() + WEIGHT_DECAY * weights[index]);
            }
        }
    }

    /// Exports the neurons with the input standardization folded into their weights. `scales` has
    /// the mean and standard deviation of each input.
    fn export_neurons(&self, scales: &[(f32, f32)]) -> [Neuron; N] {
        std::array::from_fn(|neuron| {
            let scaled = self
                .weights
                .iter()
                .zip(scales)
                .map(|(row, (_, deviation))| row[neuron] / deviation);
            let weights: Vec<f32> = scaled.map(|weight| (weight * 1e5).round() / 1e5).collect();
            let shift: f32 =
                weights.iter().zip(scales).map(|(weight, (mean, _))| weight * mean).sum();
            Neuron { bias: self.weights[scales.len()][neuron] - shift, weights }
        })
    }
}

/// Draws `count` rows in proportion to their weights, by systematic resampling, and shuffles them.
fn sample_rows(dataset: &Dataset, count: usize, rng: &mut fastrand::Rng) -> Vec<u32> {
    let total_weight: f64 = dataset.labels.iter().map(|label| f64::from(label.weight)).sum();
    let (mut rows, mut position) = (Vec::with_capacity(count + 1), rng.f64());
    for (row, label) in (0..).zip(&dataset.labels) {
        position += f64::from(label.weight) / total_weight * count as f64;
        rows.resize(position as usize, row);
    }
    rng.shuffle(&mut rows);
    rows
}

/// `dataset` must not be empty. No operation is reordered, so every target gives the same weights.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub(super) fn fit_network(dataset: &Dataset, seed: u64) -> Network {
    let mut rng = fastrand::Rng::with_seed(seed);
    let scales: Vec<_> = (0..dataset.feature_count())
        .map(|feature| compute_mean_and_deviation(dataset, feature))
        .collect();
    let mut first = Layer::<FIRST_LAYER_SIZE>::new(dataset.feature_count(), &mut rng);
    let (mut second, mut output) = (
        Layer::<SECOND_LAYER_SIZE>::new(FIRST_LAYER_SIZE, &mut rng),
        Layer::<1>::new(SECOND_LAYER_SIZE, &mut rng),
    );
    // Generated once; each row uses a slice at a random offset.
    let noise: Vec<f32> = (0..1 << 14).map(|_| (rng.f32() * 2.0 - 1.0) * MAX_NOISE).collect();
    let (means, factors): (Vec<f32>, Vec<f32>) =
        scales.iter().map(|(mean, deviation)| (mean, 1.0 / deviation)).unzip();

    let step_count = (dataset.labels.len() * EPOCH_COUNT / BATCH_SIZE).max(200);
    let rows = sample_rows(dataset, step_count * BATCH_SIZE, &mut rng);
    let feature_count = dataset.feature_count();
    let (mut values, mut inputs) = (Vec::new(), vec![0.0; BATCH_SIZE * feature_count]);
    for (step, batch) in rows.as_chunks::<BATCH_SIZE>().0.iter().enumerate() {
        // Gathering the rows in one loop overlaps their cache misses.
        values.clear();
        batch.iter().for_each(|&row| values.extend_from_slice(dataset.row(row as usize)));
        let targets = batch.map(|row| dataset.labels[row as usize].content_fraction);
        let mut errors = [[0.0; FIRST_LAYER_SIZE]; BATCH_SIZE];
        let samples =
            inputs.chunks_exact_mut(feature_count).zip(values.chunks_exact(feature_count));
        for (index, (inputs, values)) in samples.enumerate() {
            let noise = &noise[rng.usize(..noise.len() - feature_count)..][..feature_count];
            let (means, factors) = (&means[..feature_count], &factors[..feature_count]);
            for feature in 0..feature_count {
                inputs[feature] = (f32::from(values[feature]) - means[feature]) * factors[feature]
                    + noise[feature];
            }
            let first_outputs = first.forward(inputs).map(|sum| sum.max(0.0));
            let second_outputs = second.forward(&first_outputs).map(|sum| sum.max(0.0));
            let error = sigmoid(output.forward(&second_outputs)[0]) - targets[index];
            errors[index] =
                second.backpropagate(first_outputs, output.backpropagate(second_outputs, [error]));
        }
        first.accumulate_batch(&inputs, &errors);
        let learning_rate = LEARNING_RATE
            * ((step + 1) as f32 / 100.0).min(1.0)
            * (1.0 - step as f32 / step_count as f32);
        first.apply_gradients(learning_rate);
        second.apply_gradients(learning_rate);
        output.apply_gradients(learning_rate);
    }
    let [output] = output.export_neurons(&[(0.0, 1.0); SECOND_LAYER_SIZE]);
    Network {
        first: first.export_neurons(&scales),
        second: second.export_neurons(&[(0.0, 1.0); FIRST_LAYER_SIZE]),
        output,
    }
}

/// Returns the mean and standard deviation of `feature`. The deviation is at least 0.3, so that a
/// rare flag does not dominate after standardization.
fn compute_mean_and_deviation(dataset: &Dataset, feature: usize) -> (f32, f32) {
    let row_count = dataset.labels.len().div_ceil(STATISTICS_STRIDE) as f64;
    let (sum, squares) = dataset
        .column(feature)
        .step_by(STATISTICS_STRIDE)
        .map(f64::from)
        .fold((0.0, 0.0), |(sum, squares), value| (sum + value, squares + value * value));
    let mean = sum / row_count;
    (mean as f32, ((squares / row_count - mean * mean).sqrt() as f32).max(0.3))
}
