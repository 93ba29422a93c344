//! The append-only log of what the passes and rules did.

use super::Method;

/// The blocks that a rule would remove, in ascending order, each with its reason.
pub(super) type Proposal = Vec<(usize, &'static str)>;

/// What a rule did to a block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Event {
    /// It removed the block, for this reason.
    Removed(&'static str),
    /// It requires the block to be kept. This is the name of the rule or function.
    Protected(&'static str),
    /// It undid an earlier removal.
    Restored,
    /// It changed the block's probability to this value.
    Adjusted(f32),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LogEntry {
    pub block: u32,
    pub rule: Method,
    pub event: Event,
}

#[derive(Clone)]
pub(super) struct Log {
    pub entries: Vec<LogEntry>,
    /// The rules whose proposal was not applied, because it would have left no text.
    pub failed_open: Vec<Method>,
    /// For each block that is currently removed, the rule that removed it.
    removing_rules: Vec<Option<Method>>,
}

impl Log {
    pub fn new(block_count: usize) -> Self {
        Self {
            entries: Vec::with_capacity(block_count),
            failed_open: Vec::new(),
            removing_rules: vec![None; block_count],
        }
    }

    #[inline]
    pub fn append(&mut self, block: usize, rule: Method, event: Event) {
        match event {
            Event::Removed(_) => self.removing_rules[block] = Some(rule),
            Event::Restored => self.removing_rules[block] = None,
            Event::Adjusted(_) | Event::Protected(_) => {}
        }
        self.entries.push(LogEntry { block: block as u32, rule, event });
    }

    #[inline]
    pub fn removing_rule(&self, block: usize) -> Option<Method> {
        self.removing_rules[block]
    }

    #[inline]
    pub fn is_removed(&self, block: usize) -> bool {
        self.removing_rules[block].is_some()
    }
}
