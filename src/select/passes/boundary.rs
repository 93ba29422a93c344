//! The boundary: the runs of blocks whose values, less a cost for each further run, sum highest.

use super::textless::decide_textless_blocks;
use crate::select::SelectionState;
use crate::select::log::Proposal;

/// A block with text, and the gain in words from keeping it.
#[derive(Clone, Copy)]
pub(in crate::select) struct BlockValue {
    pub block: usize,
    pub value: f32,
}

/// The input of the boundary algorithm. With no `blocks`, everything is kept.
#[derive(Default)]
pub(in crate::select) struct BlockValues {
    pub blocks: Vec<BlockValue>,
    /// The cost of each run after the first.
    pub run_cost: f32,
    /// If the runs have less than this share of the unlinked words, everything is kept.
    pub min_share: f32,
}

/// Proposes the remaining blocks outside the best runs.
pub(in crate::select) fn find_outside_blocks(
    state: &SelectionState<'_>,
    values: &BlockValues,
) -> Proposal {
    let is_selected = find_best_runs(&values.blocks, values.run_cost);
    let decided =
        || values.blocks.iter().map(|scored| scored.block).zip(is_selected.iter().copied());
    let selected = || decided().filter_map(|(block, is_selected)| is_selected.then_some(block));
    let (Some(first), Some(last)) = (selected().next(), selected().next_back()) else {
        return Proposal::new();
    };
    let all_words = || state.sum_totals(decided().map(|(block, _)| block)).unlinked_words as f32;
    if values.min_share > 0.0
        && (state.sum_totals(selected()).unlinked_words as f32) < values.min_share * all_words()
    {
        return Proposal::new();
    }

    let mut is_kept: Vec<Option<bool>> = vec![None; state.tree.blocks.len()];
    decided().for_each(|(block, is_selected)| is_kept[block] = Some(is_selected));
    decide_textless_blocks(state, &mut is_kept);
    let outside = state.remaining.iter().filter(|&&block| is_kept[block] == Some(false));
    let with_reason = |&block| match block {
        _ if block < first => (block, "before the content starts"),
        _ if block > last => (block, "after the content ends"),
        _ => (block, "between runs of content, and unlike them"),
    };
    outside.map(with_reason).collect()
}

/// For each block, whether the best runs contain it. With an infinite cost this is the maximum subarray.
fn find_best_runs(blocks: &[BlockValue], run_cost: f32) -> Vec<bool> {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        Before,
        Inside,
        After,
    }
    // The best totals that end inside a run and after one, and the predecessor of each state.
    let (mut inside, mut after) = (f64::NEG_INFINITY, f64::NEG_INFINITY);
    let mut predecessors = Vec::with_capacity(blocks.len());
    for block in blocks {
        let reopened = after - f64::from(run_cost);
        let (start, into_inside) = if inside >= reopened.max(0.0) {
            (inside, State::Inside)
        } else if reopened > 0.0 {
            (reopened, State::After)
        } else {
            (0.0, State::Before)
        };
        predecessors
            .push((into_inside, if inside >= after { State::Inside } else { State::After }));
        (inside, after) = (start + f64::from(block.value), after.max(inside));
    }
    let mut is_selected = vec![false; blocks.len()];
    let mut state = if inside.max(after) <= 0.0 {
        State::Before
    } else if inside >= after {
        State::Inside
    } else {
        State::After
    };
    for (is_selected, (into_inside, into_after)) in is_selected.iter_mut().zip(predecessors).rev() {
        *is_selected = state == State::Inside;
        state = match state {
            State::Inside => into_inside,
            State::After => into_after,
            State::Before => break,
        };
    }
    is_selected
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn sum_runs(values: &[i8], is_selected: &[bool], run_cost: f32) -> f32 {
        let starts = (0..is_selected.len())
            .filter(|&index| is_selected[index] && (index == 0 || !is_selected[index - 1]));
        let sum: f32 = values
            .iter()
            .zip(is_selected)
            .filter(|(_, is_selected)| **is_selected)
            .map(|(value, _)| f32::from(*value))
            .sum();
        sum - starts.skip(1).map(|_| run_cost).sum::<f32>()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn best_runs_are_optimal(
            values in prop::collection::vec(-9..9i8, 0..9),
            run_cost in prop::sample::select(vec![0.0, 3.0, f32::INFINITY]),
        ) {
            let blocks: Vec<BlockValue> = values.iter().map(|&value| BlockValue { block: 0, value: value.into() }).collect();
            let all_sums = (0..1 << values.len()).map(|bits: u32| {
                let is_selected: Vec<bool> = (0..values.len()).map(|index| bits >> index & 1 == 1).collect();
                sum_runs(&values, &is_selected, run_cost)
            });
            prop_assert_eq!(sum_runs(&values, &find_best_runs(&blocks, run_cost), run_cost), all_sums.fold(0.0, f32::max));
        }
    }
}
