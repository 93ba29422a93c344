//! Block hashes that are stable across pages, runs and platforms.

use foldhash::HashMap;
use twox_hash::XxHash3_64;

use crate::document::{AttributeKind, BlockTree, Container, SpanKind, Store, Tag};
use crate::{Block, BlockKind};

/// Saved profiles contain these hashes, so changing how one is computed requires a new format
/// version.
pub(super) type Key = u64;

/// Keys have 53 bits, so that JSON parsers that use `f64` preserve them exactly.
pub(super) const KEY_BITS: u32 = 53;

/// The maximum word count of a label (see [`is_label`]).
const MAX_LABEL_WORDS: usize = 6;

pub(super) fn hash_bytes(seed: u64, bytes: &[u8]) -> Key {
    XxHash3_64::oneshot_with_seed(seed, bytes) >> (u64::BITS - KEY_BITS)
}

pub(super) fn combine_hashes(first: u64, second: u64) -> Key {
    hash_bytes(first, &second.to_le_bytes())
}

/// The hashes of one block.
pub(super) struct BlockHashes {
    /// The hash of the text. For a heading or label it includes the section: "Parameters" is on
    /// every documentation page, but introduces different content on each.
    pub key: Key,
    /// The hash of the template slot: the path of tags and names of the block's ancestors.
    pub slot: Key,
    /// An order-independent hash of all words that the page has in that slot.
    pub slot_value: Key,
}

pub(super) fn hash_blocks(tree: BlockTree<'_>) -> Vec<BlockHashes> {
    let text_hashes: Vec<Key> = tree.blocks.iter().map(hash_text).collect();
    let mut prefix_sums = vec![0_u64];
    for (index, text_hash) in text_hashes.iter().enumerate() {
        prefix_sums.push(prefix_sums[index].wrapping_add(*text_hash));
    }
    let slots = tree.propagate_down(0, |id, &parent_key| {
        hash_slot(tree.store, &tree.containers()[id], parent_key)
    });
    let mut slot_values: HashMap<Key, u64> = HashMap::default();
    let mut block_hashes = Vec::with_capacity(text_hashes.len());
    for (index, (block, end)) in tree.blocks.iter().zip(compute_section_ends(tree)).enumerate() {
        let section_hash = prefix_sums[end].wrapping_sub(prefix_sums[index + 1]);
        let key = if section_hash == 0 {
            text_hashes[index]
        } else {
            combine_hashes(text_hashes[index], section_hash)
        };
        let slot = slots[block.record().container as usize];
        let value = slot_values.entry(slot).or_default();
        let is_standalone_text = section_hash == 0 && !block.text().is_empty();
        *value = value.wrapping_add(if is_standalone_text {
            hash_bag_of_words(block.text())
        } else {
            key
        });
        block_hashes.push(BlockHashes { key, slot, slot_value: 0 });
    }
    for hashes in &mut block_hashes {
        hashes.slot_value = combine_hashes(hashes.slot, slot_values[&hashes.slot]);
    }
    block_hashes
}

/// Whether `block` can be site chrome. Code is excluded, because examples often repeat it.
pub(super) fn is_eligible(block: &Block) -> bool {
    !matches!(block.kind(), BlockKind::Code | BlockKind::Rule)
}

/// The text of `block`, or the URL of its image or embed if it has no text.
pub(super) fn get_text_or_url(block: &Block) -> &str {
    match block.span_records().iter().find(|span| span.mark.is_object()) {
        Some(object) if block.text().is_empty() => {
            // Pages in different directories use different relative paths to the same image.
            block.store.strings[object.url.range()].trim_start_matches(['.', '/'])
        }
        _ => block.text(),
    }
}

fn hash_text(block: &Block) -> Key {
    hash_bytes(0, get_text_or_url(block).as_bytes())
}

fn hash_bag_of_words(text: &str) -> u64 {
    let words = text.split_ascii_whitespace().map(|word| word.trim_end_matches([',', '.', ';']));
    words.fold(0, |sum, word| sum.wrapping_add(hash_bytes(0, word.as_bytes())))
}

/// Excludes sibling indices and names with digits, which vary between pages of one template.
fn hash_slot(store: &Store, container: &Container, parent_key: Key) -> Key {
    if matches!(container.tag, Tag::Html | Tag::Body) {
        return parent_key;
    }
    let find_stable_name = |kind| {
        let mut names = store.attributes.text(container.attribute(kind)).split_ascii_whitespace();
        names.find(|name| !name.contains(|c: char| c.is_ascii_digit()))
    };
    let name = find_stable_name(AttributeKind::Class)
        .or_else(|| find_stable_name(AttributeKind::Id))
        .unwrap_or_default();
    combine_hashes(
        parent_key,
        hash_bytes(0, store.tag_name(container).as_bytes()) ^ hash_bytes(0, name.as_bytes()) << 1,
    )
}

/// For each block, the exclusive end index of the section that it introduces; `index + 1` if none.
fn compute_section_ends(tree: BlockTree<'_>) -> Vec<usize> {
    let block_count = tree.blocks.len();
    let container_ends = compute_container_ends(tree);
    let h1_count = tree.blocks.iter().filter(|block| get_heading_level(block) == Some(1)).count();
    let mut ends: Vec<usize> = (1..=block_count).collect();
    // For each level, the index of the next heading of the same or a higher rank.
    let mut next_heading = [block_count; 7];
    for (index, block) in tree.blocks.iter().enumerate().rev() {
        let level = get_heading_level(block);
        match level {
            // If it repeats, a link heading or the only `h1` is the site name, and has no section.
            Some(_) if is_link_to_other_page(block) => {}
            Some(1) if h1_count == 1 => {}
            Some(level) => {
                let ancestors = tree.store.ancestors(block.record().container);
                let mut ancestor_ends = ancestors.map(|(id, _)| container_ends[id as usize]);
                let end = ancestor_ends.find(|&end| end > index + 1).unwrap_or(block_count);
                ends[index] = end.min(next_heading[level]);
            }
            None if index + 1 < block_count && is_label(block) => ends[index] = ends[index + 1],
            None => {}
        }
        if let Some(level) = level {
            next_heading[level..].fill(index);
        }
    }
    ends
}

/// For each container, the exclusive end index of its blocks.
fn compute_container_ends(tree: BlockTree<'_>) -> Vec<usize> {
    let mut ends = vec![0; tree.containers().len()];
    for index in 0..tree.blocks.len() {
        ends[tree.record(index).container as usize] = index + 1;
    }
    for (id, container) in tree.containers().iter().enumerate().rev() {
        ends[container.parent as usize] = ends[container.parent as usize].max(ends[id]);
    }
    ends
}

fn get_heading_level(block: &Block) -> Option<usize> {
    (block.kind() == BlockKind::Heading).then(|| usize::from(block.record().level.clamp(1, 6)))
}

/// Whether all words of `block` are linked, and at least one link is not a fragment link.
pub(super) fn is_link_to_other_page(block: &Block) -> bool {
    let mut links = block.span_records().iter().filter(|span| span.mark == SpanKind::Link);
    block.linked_words() == block.words()
        && links.any(|link| !block.store.strings[link.url.range()].starts_with('#'))
}

/// Whether a non-heading `block` acts as a heading: a `dt`, "Returns:" or a bold line.
fn is_label(block: &Block) -> bool {
    let text = block.text();
    let mut spans = block.span_records().iter();
    (1..=MAX_LABEL_WORDS).contains(&block.words())
        && block.linked_words() == 0
        && (text.ends_with([':', '：'])
            || matches!(block.tag(), "dt" | "th" | "summary" | "legend")
            || spans
                .any(|span| span.mark == SpanKind::Strong && span.text.range() == (0..text.len())))
}
