//! Detects a list marker that the page also types into the item's text.

use super::nesting::get_container;
use crate::document::{Block, BlockKind, Hints, Tag};

/// Returns the length in bytes of the marker at the start of `block`, with the space after it, if
/// `block` starts a list item and repeats its marker. Otherwise 0.
pub(super) fn measure_typed_marker(block: &Block) -> usize {
    let item_id = block.container().container_block;
    let item = get_container(block, item_id);
    if item.tag != Tag::Li || matches!(block.kind(), BlockKind::Code | BlockKind::Table) {
        return 0;
    }
    let text = block.text();
    let rest = match item.marker.format_number() {
        Some(number) => strip_number(block, &number),
        None => strip_bullet(text),
    };
    // Containers are in preorder, so a block in the same item has at least the item's id.
    let starts_item = || {
        let mut preceding = block.store.records[..block.index as usize].iter().rev().take(8);
        preceding.find(|record| record.words > 0).is_none_or(|record| record.container < item_id)
    };
    let rest = rest.map(str::trim_start).filter(|rest| !rest.is_empty() && starts_item());
    rest.map_or(0, |rest| text.len() - rest.len())
}

fn strip_bullet(text: &str) -> Option<&str> {
    // A dash before a number may be its sign.
    let is_dash_bullet =
        |rest: &&str| rest.starts_with(' ') && !rest[1..].starts_with(|c: char| c.is_ascii_digit());
    text.strip_prefix(['•', '·', '▪', '◦', '●', '■', '‣', '・'])
        .or_else(|| text.strip_prefix(['-', '–', '*']).filter(is_dash_bullet))
}

fn strip_number<'a>(block: &'a Block, number: &str) -> Option<&'a str> {
    let text = block.text();
    if let Some(rest) = text.strip_prefix('(') {
        return rest.strip_prefix(number)?.strip_prefix(") ");
    }
    let rest = text.strip_prefix(number)?;
    match rest.strip_prefix(['.', ')', '、', '．', '）']) {
        // Excludes `1.5` and `a.m.`.
        Some(rest) => (!rest.starts_with(|c: char| c.is_ascii_graphic())).then_some(rest),
        // A bare number is a quantity, unless its class names it as the item's number.
        None => {
            let hints = block.store.attributes.hints(block.record().inline_class);
            (hints.intersects(Hints::NUMBER)
                && hints.intersects(Hints::STEPS)
                && rest.starts_with(' '))
            .then_some(rest)
        }
    }
}
