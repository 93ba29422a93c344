//! The rules that remove or restore blocks. Each is a function of the [`SelectionState`].

pub(super) mod boilerplate;
pub(super) mod boundary;
pub(super) mod caller;
pub(super) mod comments;
pub(super) mod duplicates;
pub(super) mod filters;
pub(super) mod landmarks;
pub(super) mod link_boxes;
pub(super) mod overlays;
pub(super) mod pointers;
pub(super) mod price;
pub(super) mod recipe;
pub(super) mod scope;
mod textless;
pub(super) mod title;

use super::SelectionState;
use super::log::Proposal;

pub(super) fn find_site_chrome(state: &SelectionState<'_>) -> Proposal {
    let chrome = state.options.chrome;
    chrome
        .map(|chrome| chrome.find_repeated_blocks(state.tree.blocks, &state.remaining))
        .unwrap_or_default()
}
