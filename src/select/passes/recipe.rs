//! Restores the ingredients and steps that a recipe declares. Short lines beside images and
//! controls resemble boilerplate, but a recipe is useless without one of them.

use std::ops::Range;

use memchr::memmem;
use serde_json::Value;

use crate::select::{Method, SelectionState};

/// Each passage is searched for in the whole page, so their number is bounded.
const MAX_PASSAGES: usize = 128;

/// The sections of the instructions, and their steps, are at most this deep in a recipe.
const MAX_DEPTH: usize = 6;

/// The letters and digits of the page's blocks, in lower case.
#[derive(Default)]
struct PageText {
    text: String,
    /// For each block, the offset in `text` at which it ends.
    ends: Vec<usize>,
}

impl PageText {
    /// The blocks that `length` bytes at `offset` overlap, if those bytes are most of their text.
    fn find_blocks(&self, offset: usize, length: usize) -> Option<Range<usize>> {
        let first = self.ends.partition_point(|&end| end <= offset);
        let last = self.ends.partition_point(|&end| end < offset + length);
        let start = first.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        (length * 2 > self.ends[last] - start).then_some(first..last + 1)
    }
}

pub(in crate::select) fn find_recipe_blocks(state: &SelectionState<'_>) -> Vec<usize> {
    let mut passages = Vec::new();
    for recipe in state.options.recipe_data {
        for key in ["recipeIngredient", "recipeInstructions"] {
            collect_passages(&recipe[key], MAX_DEPTH, &mut passages);
        }
    }
    if passages.is_empty() {
        return Vec::new();
    }
    let (mut page, mut kept_text) = (PageText::default(), String::new());
    for (index, block) in state.tree.blocks.iter().enumerate() {
        let start = page.text.len();
        if !matches!(state.log.removing_rule(index), Some(Method::Comments | Method::SiteChrome))
            && block.region() != Some(crate::Landmark::Navigation)
        {
            append_normalized(block.text(), &mut page.text);
        }
        if state.is_content(index) {
            kept_text.push_str(&page.text[start..]);
        }
        page.ends.push(page.text.len());
    }
    let (mut blocks, mut needle) = (Vec::new(), String::new());
    for passage in passages.into_iter().take(MAX_PASSAGES) {
        needle.clear();
        append_normalized(passage, &mut needle);
        let finder = memmem::Finder::new(&needle);
        if finder.find(kept_text.as_bytes()).is_none() {
            let mut offsets = finder.find_iter(page.text.as_bytes());
            blocks.extend(
                offsets
                    .find_map(|offset| page.find_blocks(offset, needle.len()))
                    .into_iter()
                    .flatten(),
            );
        }
    }
    blocks.retain(|&block| state.tree.record(block).words > 0);
    blocks.sort_unstable();
    blocks.dedup();
    blocks
}

fn collect_passages<'v>(value: &'v Value, depth: usize, passages: &mut Vec<&'v str>) {
    match value {
        Value::String(text) => passages.push(text),
        _ if depth == 0 => {}
        Value::Array(items) => {
            items.iter().for_each(|item| collect_passages(item, depth - 1, passages))
        }
        Value::Object(_) => {
            for key in ["text", "itemListElement"] {
                collect_passages(&value[key], depth - 1, passages);
            }
        }
        _ => {}
    }
}

fn append_normalized(text: &str, output: &mut String) {
    for character in text.chars().filter(|character| character.is_alphanumeric()) {
        match character.is_ascii() {
            true => output.push(character.to_ascii_lowercase()),
            false => output.extend(character.to_lowercase()),
        }
    }
}
