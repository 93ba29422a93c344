//! The caller's own rules: CSS selectors, and functions of a block.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use crate::Block;
use crate::html::{SelectorList, match_containers};
use crate::select::log::Proposal;
use crate::select::{Event, Method, SelectionState};

/// What a function given to [`Extractor::rule`](crate::Extractor::rule) decides for a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// Keep the block, whatever the passes decide.
    Keep,
    /// Remove the block, and never restore it.
    Remove,
    /// Leave the block to the next function, and then to the passes.
    Defer,
}

/// A named function of a block.
#[derive(Clone)]
pub(crate) struct BlockRule {
    name: &'static str,
    decide: Arc<dyn Fn(&Block) -> Decision + Send + Sync + RefUnwindSafe>,
}

impl BlockRule {
    pub fn new(
        name: &'static str,
        decide: impl Fn(&Block) -> Decision + Send + Sync + 'static,
    ) -> Self {
        // An `Extractor` is unwind safe, and has no state that a panic in `decide` could corrupt.
        let decide = std::panic::AssertUnwindSafe(decide);
        Self { name, decide: Arc::new(move |block| (*decide)(block)) }
    }
}

impl fmt::Debug for BlockRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name)
    }
}

/// Returns a test for the blocks in a match of `lists`, or `None` if `lists` is empty.
fn build_matcher(
    state: &SelectionState<'_>,
    lists: &[SelectorList],
) -> Option<impl Fn(&Block) -> bool + use<>> {
    let flags = match_containers(lists, state.tree.store)?;
    Some(move |block: &Block| flags[block.record().container as usize])
}

fn build_protection_test(state: &SelectionState<'_>) -> impl Fn(&Block) -> bool + use<> {
    let is_match = build_matcher(state, &state.options.selectors.protect);
    move |block| block.record().protected || is_match.as_ref().is_some_and(|test| test(block))
}

/// The blocks that `drop` or `keep` exclude, whether they were matched in parsing or are now.
pub(in crate::select) fn find_excluded(state: &SelectionState<'_>) -> Proposal {
    const REASON: &str = "excluded by a selector";
    let selectors = &state.options.selectors;
    if selectors.is_empty() {
        return state.propose_blocks(|block| block.record().dropped.then_some(REASON));
    }
    let (drops, keeps) =
        (build_matcher(state, &selectors.drop), build_matcher(state, &selectors.keep));
    let is_protected = build_protection_test(state);
    state.propose_blocks(|block| {
        let is_excluded = block.record().dropped
            || drops.as_ref().is_some_and(|test| test(block))
            || keeps.as_ref().is_some_and(|test| !test(block) && !is_protected(block));
        is_excluded.then_some(REASON)
    })
}

pub(in crate::select) fn find_protected(state: &SelectionState<'_>) -> Vec<(usize, Event)> {
    let is_protected = build_protection_test(state);
    let protected = state.iterate_remaining().filter(|(_, block)| is_protected(block));
    protected.map(|(index, _)| (index, Event::Protected(Method::Protect.name()))).collect()
}

/// For each block that is not protected, the decision of the first function that makes one.
pub(in crate::select) fn apply_functions(state: &SelectionState<'_>) -> Vec<(usize, Event)> {
    if state.options.rules.is_empty() {
        return Vec::new();
    }
    let is_protected = |index| state.protected.binary_search_by_key(&index, |it| it.0).is_ok();
    let undecided = state.iterate_remaining().filter(|(index, _)| !is_protected(*index));
    let decisions = undecided.filter_map(|(index, block)| {
        state.options.rules.iter().find_map(|rule| match (rule.decide)(block) {
            Decision::Keep => Some((index, Event::Protected(rule.name))),
            Decision::Remove => Some((index, Event::Removed(rule.name))),
            Decision::Defer => None,
        })
    });
    decisions.collect()
}
