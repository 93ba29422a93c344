//! Selection: one table of named passes and rules, one driver, and one append-only log.
//!
//! `pipeline` has the table and the driver. The rows that remove or restore blocks are in `passes`,
//! and those that score blocks are in `scoring`.

mod config;
mod log;
mod method;
mod options;
mod passes;
mod pipeline;
mod scoring;
mod selection;
mod state;

pub use self::config::{GroupRepeats, MainContentConfig, policy_for};
pub(crate) use self::log::{Event, LogEntry};
pub use self::method::Method;
pub(crate) use self::method::MethodSet;
pub use self::options::SelectOptions;
pub(crate) use self::passes::caller::BlockRule;
pub use self::passes::caller::Decision;
#[cfg(feature = "train")]
pub(crate) use self::pipeline::describe_rule_set;
pub(crate) use self::scoring::BlockProbabilities;
pub(crate) use self::scoring::rules::posts::{COMMENT_WEIGHT, REMOVED_WEIGHT, find_thread};
pub use self::selection::{ContentSelection, Removal, Restoration};
pub(crate) use self::state::SelectionState;
use crate::document::{Block, BlockTree, merge_stores};

/// Reduces a page's blocks to its own content, and logs what each pass removed.
///
/// The passes run in the order of [`Method`]. One that would leave no text fails open, so the
/// selection is empty only if the input is, or if the caller's own rules removed all of it.
///
/// ```
/// use pagepith::{Block, Method, SelectOptions, select_content};
///
/// let blocks = [
///     Block::paragraph("Home").inside("nav", ""),
///     Block::paragraph("The tide comes in twice a day, about fifty minutes later each day."),
/// ];
/// let selection = select_content(&blocks, &SelectOptions::default());
/// assert_eq!((selection.kept, selection.total), (1, 2));
/// assert_eq!(selection.methods, [Method::Landmarks]);
/// ```
pub fn select_content(blocks: &[Block], options: &SelectOptions<'_>) -> ContentSelection {
    let blocks = merge_stores(blocks);
    let Some(tree) = BlockTree::new(&blocks) else { return ContentSelection::default() };
    let model = options.model.filter(|_| options.methods.contains(Method::BlockModel));
    let state = SelectionState::prepare(tree, options, model.is_some());
    let probabilities = model.map(|model| {
        let input = state.build_model_input();
        let predicted = if input.scored_blocks.is_empty() {
            Vec::new()
        } else {
            model.predict_probabilities(&input)
        };
        let margin = model.margin(options.type_probabilities);
        BlockProbabilities::new(&input, predicted).with_margin(margin, options.lean)
    });
    let state = state.decide(probabilities);
    let confidence = model.zip(state.compute_expected_f1()).map(|(model, f1)| model.confidence(f1));
    ContentSelection { confidence, ..ContentSelection::from_state(state) }
}
