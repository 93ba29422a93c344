//! The result of selection, derived from the log.

use serde::Serialize;

use super::{Event, LogEntry, Method, SelectionState};
use crate::Block;
use crate::thread::Attribution;

/// A block that was not kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Removal {
    /// The block's index in the input.
    pub block: usize,
    /// The pass.
    pub method: Method,
    /// The rule within that pass, or the pass again if none of its rules was decisive.
    pub rule: Method,
    /// Why, in a few words for people. For [`Method::Custom`], the name of the function.
    pub reason: &'static str,
}

impl Removal {
    /// The name of [`rule`](Self::rule), or of the caller's function that removed the block.
    pub fn rule_name(&self) -> &'static str {
        if self.rule == Method::Custom { self.reason } else { self.rule.name() }
    }
}

/// A block that a rule kept against an earlier removal, or against the model's own score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Restoration {
    /// The block's index in the input.
    pub block: usize,
    /// The rule.
    pub rule: Method,
    #[serde(skip)]
    function_name: &'static str,
}

impl Restoration {
    /// The name of [`rule`](Self::rule), or of the caller's function that kept the block.
    pub fn rule_name(&self) -> &'static str {
        if self.rule == Method::Custom { self.function_name } else { self.rule.name() }
    }
}

/// What selection kept, and what each pass removed.
///
/// Every block of the input is either kept or in [`removals`](Self::removals), where the comments
/// have the method [`Method::Comments`]. It serializes as its counts and lists of decisions.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct ContentSelection {
    /// The kept blocks, in order.
    #[serde(skip)]
    pub blocks: Vec<Block>,
    /// Their indices in the input.
    #[serde(skip)]
    pub indices: Vec<usize>,
    /// The thread of readers' comments.
    #[serde(skip)]
    pub comments: Vec<Block>,
    /// How many blocks were kept.
    pub kept: usize,
    /// How many blocks there were.
    pub total: usize,
    /// The passes that removed something, in order.
    pub methods: Vec<Method>,
    /// The index in the input of the block that holds the title, if one was found.
    #[serde(skip)]
    pub title_block: Option<usize>,
    /// Whether that block was removed and then restored.
    pub title_restored: bool,
    /// How many blocks the caller's selectors removed.
    pub selector_removed: usize,
    /// How many blocks the caller's functions removed.
    pub custom_removed: usize,
    /// How many blocks lay in landmarks.
    pub landmarks_removed: usize,
    /// How many blocks were separated as comments.
    pub comments_removed: usize,
    /// How many blocks lay outside `main`, the article or its body.
    pub scope_removed: usize,
    /// How many blocks were site chrome.
    pub chrome_removed: usize,
    /// How many blocks the opt-in filters removed.
    pub filters_removed: usize,
    /// How many blocks the boilerplate rules and `link-boxes` removed.
    pub boilerplate_removed: usize,
    /// How many blocks were duplicates.
    pub duplicates_removed: usize,
    /// How many blocks lay outside the boundary, with or without a model.
    pub main_content_removed: usize,
    /// For each block of the input, its value to the boundary, in words. `None` for a block that
    /// has no text or was removed earlier.
    #[serde(skip)]
    pub values: Vec<Option<f32>>,
    /// For each block of the input, the model's probability that it is content, before any rule
    /// adjusted it. `None` for a block that the model did not score.
    #[serde(skip)]
    pub probabilities: Vec<Option<f32>>,
    /// The word F1 that the model expects of this selection. `None` without a model.
    #[serde(skip)]
    pub confidence: Option<f32>,
    /// Every block that was not kept, in order.
    pub removals: Vec<Removal>,
    /// Every block that a rule kept against a removal or the model's score, in order.
    pub restorations: Vec<Restoration>,
    /// The passes and rules that removed nothing, because they would have left no text.
    pub failed_open: Vec<Method>,
    /// Everything that the rules did, in chronological order.
    #[serde(skip)]
    pub(crate) log: Vec<LogEntry>,
    /// The authors and dates of the posts, if a rule looked for them.
    #[serde(skip)]
    pub(crate) attributions: Option<Vec<Attribution>>,
}

/// The log's entries for one block, reduced to what decided it.
#[derive(Clone, Copy, Default)]
struct Outcome {
    /// The name of the caller's rule that keeps the block.
    protector: &'static str,
    reason: &'static str,
    /// The last rule that restored the block or moved its probability across the threshold.
    overriding_rule: Option<Method>,
    is_above_threshold: bool,
}

impl ContentSelection {
    pub(super) fn from_state(state: SelectionState<'_>) -> Self {
        let (blocks, total) = (state.tree.blocks, state.tree.blocks.len());
        let mut selection = Self { total, title_block: state.title_block, ..Self::default() };
        selection.removals.reserve(total - state.remaining.len());
        let mut counts = [0; Method::ALL.len()];
        for (block, outcome) in replay_log(&state).into_iter().enumerate() {
            let Some(rule) = state.log.removing_rule(block) else {
                let rule = outcome.overriding_rule.filter(|_| outcome.is_above_threshold);
                selection.restorations.extend(rule.map(|rule| Restoration {
                    block,
                    rule,
                    function_name: outcome.protector,
                }));
                continue;
            };
            let method = rule.pass();
            let (rule, reason) = match outcome.overriding_rule {
                Some(rule) if !outcome.is_above_threshold => (rule, "scored lower by a rule"),
                _ => (rule, outcome.reason),
            };
            counts[method as usize] += 1;
            selection.removals.push(Removal { block, method, rule, reason });
            if method == Method::Comments {
                selection.comments.push(blocks[block].clone());
            }
        }
        for (&pass, count) in Method::ALL.iter().zip(counts).filter(|(_, count)| *count > 0) {
            selection.methods.push(pass);
            *selection.count_mut(pass) += count;
        }
        let mut values = vec![None; total];
        state.values.iter().for_each(|scored| values[scored.block] = Some(scored.value));
        Self {
            title_restored: selection.restorations.iter().any(|restoration| {
                restoration.rule == Method::Title && Some(restoration.block) == state.title_block
            }),
            blocks: state.remaining.iter().map(|&block| blocks[block].clone()).collect(),
            kept: state.remaining.len(),
            indices: state.remaining,
            values,
            probabilities: state
                .probabilities
                .map_or_else(|| vec![None; total], |all| all.by_block),
            failed_open: state.log.failed_open,
            log: state.log.entries,
            attributions: state.attributions.into_inner(),
            ..selection
        }
    }

    fn count_mut(&mut self, pass: Method) -> &mut usize {
        use Method::*;
        match pass {
            Selector => &mut self.selector_removed,
            Custom => &mut self.custom_removed,
            Landmarks => &mut self.landmarks_removed,
            Comments => &mut self.comments_removed,
            MainLandmark | ArticleElement | ArticleBody | OtherArticles => &mut self.scope_removed,
            SiteChrome => &mut self.chrome_removed,
            LinkDensity | SentenceDensity | ShortFragments => &mut self.filters_removed,
            LinkBoxes | Boilerplate => &mut self.boilerplate_removed,
            Duplicates => &mut self.duplicates_removed,
            _ => &mut self.main_content_removed,
        }
    }
}

fn replay_log(state: &SelectionState<'_>) -> Vec<Outcome> {
    let mut outcomes = vec![Outcome::default(); state.tree.blocks.len()];
    // Adjustments decide nothing unless the boundary is applied.
    let probabilities = state.probabilities.as_ref().filter(|_| state.applies_boundary());
    for &LogEntry { block, rule, event } in &state.log.entries {
        let outcome = &mut outcomes[block as usize];
        match (event, probabilities) {
            (Event::Removed(reason), _) => outcome.reason = reason,
            (Event::Protected(name), _) => outcome.protector = name,
            (Event::Restored, _) => {
                (outcome.overriding_rule, outcome.is_above_threshold) = (Some(rule), true);
            }
            (Event::Adjusted(probability), Some(probabilities)) => {
                outcome.is_above_threshold = probability > probabilities.threshold;
                let agrees_with_model =
                    outcome.is_above_threshold == probabilities.is_above_threshold(block as usize);
                outcome.overriding_rule =
                    outcome.overriding_rule.or(Some(rule)).filter(|_| !agrees_with_model);
            }
            (Event::Adjusted(_), None) => {}
        }
    }
    outcomes
}
