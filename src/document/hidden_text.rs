//! The log of text that is in the markup but produced no block.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::text::collapse_whitespace;
use super::{Block, Extent};
use crate::util::string_enum;

string_enum! {
    /// Why a text produced no block.
    #[non_exhaustive]
    pub enum HiddenReason {
        /// An attribute, class or inline style hides it, or it is in a `dialog`.
        Hidden = "hidden",
        /// It is for screen readers only, or is a cloned carousel slide.
        Offscreen = "offscreen",
        /// It is a tooltip, popover or hover card.
        Tooltip = "tooltip",
        /// It is in a `noscript` that is not the page's content.
        Noscript = "noscript",
        /// It is a loading screen that a script replaces with the content.
        Placeholder = "placeholder",
        /// The page shows the same text elsewhere.
        Duplicate = "duplicate",
        /// It labels a button or a backlink.
        Control = "control",
        /// It is an icon, a permalink symbol, or the label or line numbers of a code block.
        Decoration = "decoration",
    }
}

/// A text that is in the page's markup but in none of its blocks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HiddenText {
    /// The text, with whitespace collapsed.
    pub text: String,
    /// Why it produced no block.
    pub reason: HiddenReason,
    /// The index of the block that it is inside or precedes; the block count if it follows them all.
    pub block: usize,
}

/// Collects raw texts in one buffer. They are normalized and located on first use.
#[derive(Clone, Debug, Default)]
pub(crate) struct HiddenTextLog {
    text: String,
    /// Each text's extent in `text`, its reason, and its byte offset in the store's text.
    entries: Vec<(Extent, HiddenReason, u32)>,
    resolved: OnceLock<Vec<HiddenText>>,
}

impl HiddenTextLog {
    pub fn from_resolved(texts: Vec<HiddenText>) -> Self {
        Self { resolved: texts.into(), ..Self::default() }
    }

    /// Logs the concatenation of `parts`, located at byte `offset` of the store's text.
    pub fn add<'a>(
        &mut self,
        parts: impl IntoIterator<Item = &'a str>,
        reason: HiddenReason,
        offset: usize,
    ) {
        let start = self.text.len();
        if self.entries.capacity() == 0 {
            self.text.reserve(4096);
            self.entries.reserve(128);
        }
        self.text.extend(parts.into_iter().filter(|part| !part.is_empty()));
        if self.text.len() > start {
            self.entries.push((Extent::new(start, self.text.len()), reason, offset as u32));
        }
    }

    /// Returns the texts in document order. `blocks` must be the same in every call.
    pub fn resolve(&self, blocks: &[Block]) -> &[HiddenText] {
        self.resolved.get_or_init(|| {
            // A fallback's blocks are last in the store's text, whatever their index.
            let mut block_ends: Vec<_> =
                blocks.iter().map(|block| block.record().text.end).zip(0..).collect();
            block_ends.sort_unstable();
            let mut entries = self.entries.clone();
            entries.sort_by_key(|(.., offset)| *offset);
            let texts = entries.into_iter().map(|(extent, reason, offset)| {
                let next = block_ends.get(block_ends.partition_point(|(end, _)| *end < offset));
                let block = next.map_or(blocks.len(), |(_, index)| *index);
                HiddenText { text: collapse_whitespace(&self.text[extent.range()]), reason, block }
            });
            texts.filter(|hidden| !hidden.text.is_empty()).collect()
        })
    }
}

/// The log is a diagnostic, so it does not affect the equality of documents.
impl PartialEq for HiddenTextLog {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
