//! A multilayer perceptron with two hidden layers. It is averaged with the forest, because their
//! errors are only partly correlated.

use multiversion::multiversion;
use serde::{Deserialize, Serialize};

use super::features::{LANE_COUNT, RowBatch};

/// The sizes of the hidden layers.
pub(crate) const FIRST_LAYER_SIZE: usize = 24;
pub(crate) const SECOND_LAYER_SIZE: usize = 8;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Network {
    pub first: [Neuron; FIRST_LAYER_SIZE],
    pub second: [Neuron; SECOND_LAYER_SIZE],
    pub output: Neuron,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Neuron {
    pub bias: f32,
    pub weights: Vec<f32>,
}

/// The exclusive limit on the magnitude of a stored weight or bias.
const MAX_WEIGHT: f32 = 1e6;

/// One value for each row of a batch.
type Lanes = [f32; LANE_COUNT];

/// Computes the pre-activations of `neurons`. `weight_indices` has the index of each input's weight.
/// Interleaving `N` neurons hides the latency of the additions.
#[inline(always)]
fn compute_weighted_sums<const N: usize>(
    neurons: &[Neuron; N],
    inputs: &[Lanes],
    weight_indices: impl Iterator<Item = usize>,
) -> [Lanes; N] {
    let mut sums = [[0.0; LANE_COUNT]; N];
    let mut weights = [&[][..]; N];
    for index in 0..N {
        (sums[index], weights[index]) = (
            [neurons[index].bias; LANE_COUNT],
            &neurons[index].weights[..neurons[0].weights.len()],
        );
    }
    for (input, index) in inputs.iter().zip(weight_indices) {
        for (sums, weights) in sums.iter_mut().zip(weights) {
            sums.iter_mut().zip(input).for_each(|(sum, value)| *sum += weights[index] * value);
        }
    }
    sums
}

#[inline(always)]
fn activate_layer<const N: usize>(
    layer: &[Neuron; N],
    inputs: &[Lanes],
    weight_indices: impl Iterator<Item = usize> + Clone,
) -> [Lanes; N] {
    const { assert!(N.is_multiple_of(2)) };
    let mut outputs = [[0.0; LANE_COUNT]; N];
    for (pair, outputs) in layer.as_chunks::<2>().0.iter().zip(outputs.as_chunks_mut().0) {
        *outputs = compute_weighted_sums(pair, inputs, weight_indices.clone());
    }
    outputs
        .as_flattened_mut()
        .iter_mut()
        .for_each(|sum| *sum = if *sum > 0.0 { *sum } else { 0.0 });
    outputs
}

impl Network {
    /// Checks that the layer sizes match `feature_count` and that all weights are in range.
    pub fn validate(&self, feature_count: usize) -> Result<(), String> {
        let layers = [
            (&self.first[..], feature_count),
            (&self.second[..], FIRST_LAYER_SIZE),
            (std::slice::from_ref(&self.output), SECOND_LAYER_SIZE),
        ];
        let is_valid = |neuron: &Neuron, input_count| {
            neuron.weights.len() == input_count
                && neuron
                    .weights
                    .iter()
                    .chain([&neuron.bias])
                    .all(|weight| weight.abs() < MAX_WEIGHT)
        };
        for (index, (neurons, input_count)) in layers.into_iter().enumerate() {
            if !neurons.iter().all(|neuron| is_valid(neuron, input_count)) {
                return Err(format!(
                    "each neuron of network layer {index} must have {input_count} weights with a magnitude below {MAX_WEIGHT}"
                ));
            }
        }
        Ok(())
    }

    /// Returns a copy with `column_count` inputs that reads feature `i` from column `columns[i]`.
    /// The other columns have weight 0.
    pub fn remap_features(&self, columns: &[usize], column_count: usize) -> Self {
        let first = self.first.each_ref().map(|neuron| {
            let mut weights = vec![0.0; column_count];
            for (&column, &weight) in columns.iter().zip(&neuron.weights) {
                weights[column] = weight;
            }
            Neuron { bias: neuron.bias, weights }
        });
        Self { first, second: self.second.clone(), output: self.output.clone() }
    }

    /// Returns the logit of each row of `batch`.
    pub fn compute_logits(&self, batch: &RowBatch) -> Lanes {
        compute_logits(self, batch)
    }
}

/// All targets add in the same order, so their results are bit-identical.
#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
fn compute_logits(network: &Network, batch: &RowBatch) -> Lanes {
    let (mut inputs, mut indices) =
        (Vec::with_capacity(batch.len()), Vec::with_capacity(batch.len()));
    for (index, column) in batch.iter().enumerate() {
        // About a quarter of the columns contain only zeros, which add nothing to the sums.
        if *column != [0; LANE_COUNT] {
            let mut input = [0.0; LANE_COUNT];
            input.iter_mut().zip(column).for_each(|(input, value)| *input = f32::from(*value));
            inputs.push(input);
            indices.push(index);
        }
    }
    let first = activate_layer(&network.first, &inputs, indices.iter().copied());
    let second = activate_layer(&network.second, &first, 0..FIRST_LAYER_SIZE);
    compute_weighted_sums(std::array::from_ref(&network.output), &second, 0..SECOND_LAYER_SIZE)[0]
}
