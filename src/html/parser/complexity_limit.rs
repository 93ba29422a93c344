//! Aborts tree construction before it takes more than linear time or memory.

use std::cell::RefCell;

use super::Limits;
use super::tree_builder::Builder;
use crate::Error;

/// The minimum number of new nodes between two inspections of the tree builder.
const MIN_CHECK_INTERVAL_NODES: usize = 256;
/// The tree builder compares each new formatting tag with all active formatting elements.
const MAX_ACTIVE_FORMATTING_COUNT: usize = 128;
const MAX_MARKER_COUNT: usize = 1024;
/// The number of formatting elements that may be reconstructed on a page of any size.
const BASE_RECONSTRUCTION_BUDGET: usize = 4096;
/// The budget grows by one element for this many bytes of input.
const BYTES_PER_RECONSTRUCTION: usize = 32;

pub(super) enum Abort {
    /// A budget was exceeded: parse again without reconstructing active formatting elements.
    RetryWithoutReconstruction,
    Rejected(Error),
}

pub(super) struct ComplexityLimit {
    limits: Limits,
    /// The steps left for the current tree builder and those of later `noscript` elements.
    step_budget: usize,
    /// The number of formatting elements that may still be reconstructed; `None` once exceeded.
    reconstruction_budget: Option<usize>,
    next_check: usize,
}

impl ComplexityLimit {
    pub fn new(page_bytes: usize, limits: &Limits) -> Self {
        let reconstruction_budget =
            Some(BASE_RECONSTRUCTION_BUDGET + page_bytes / BYTES_PER_RECONSTRUCTION);
        Self {
            limits: *limits,
            step_budget: limits.max_parser_steps,
            reconstruction_budget,
            next_check: MIN_CHECK_INTERVAL_NODES,
        }
    }

    /// The number of nodes at which `check` must be called again.
    #[inline]
    pub fn next_check(&self) -> usize {
        self.next_check
    }

    /// Called after each token. `fast_path_depth` is the number of elements open in the fast path.
    #[inline]
    pub fn check(&mut self, builder: &mut Builder, fast_path_depth: usize) -> Result<(), Abort> {
        if builder.tree().len() < self.next_check && builder.step_count() <= self.step_budget {
            Ok(())
        } else {
            self.inspect_builder(builder, fast_path_depth)
        }
    }

    /// Called when `builder` has finished.
    pub fn record_steps(&mut self, builder: &Builder) {
        self.step_budget = self.step_budget.saturating_sub(builder.step_count());
    }

    #[cold]
    fn inspect_builder(
        &mut self,
        builder: &mut Builder,
        fast_path_depth: usize,
    ) -> Result<(), Abort> {
        let ids = RefCell::new(Vec::with_capacity(64));
        builder.visit_handles(|handle| ids.borrow_mut().push(handle.id));
        let mut ids = ids.into_inner();
        let handle_count = ids.len();
        ids.sort_unstable();
        ids.dedup();
        self.next_check = builder.tree().len() + MIN_CHECK_INTERVAL_NODES.max(handle_count / 4);

        let has_steps_left = builder.step_count() <= self.step_budget;
        if let Some(reconstruction_budget) = self.reconstruction_budget {
            // An open formatting element has two handles.
            let (active_count, counters) = (handle_count - ids.len(), builder.counters());
            let is_within_limits = has_steps_left
                && active_count <= MAX_ACTIVE_FORMATTING_COUNT
                && counters.marker_count <= MAX_MARKER_COUNT;
            self.reconstruction_budget = reconstruction_budget
                .checked_sub(std::mem::take(&mut counters.reconstructed_count))
                .filter(|_| is_within_limits);
            if self.reconstruction_budget.is_none() {
                (self.next_check, self.step_budget) = (0, self.limits.max_parser_steps);
                return Err(Abort::RetryWithoutReconstruction);
            }
        }
        // Not every handle is an ancestor, hence the margin. `Limits::check_depth` is exact.
        if ids.len() + fast_path_depth
            > self.limits.max_depth.saturating_add(MIN_CHECK_INTERVAL_NODES)
        {
            return Err(Abort::Rejected(Error::TooDeep { limit: self.limits.max_depth }));
        }
        if !has_steps_left {
            return Err(Abort::Rejected(Error::TooComplex { limit: self.limits.max_parser_steps }));
        }
        self.limits.check_node_count(builder.tree().len()).map_err(Abort::Rejected)
    }
}
