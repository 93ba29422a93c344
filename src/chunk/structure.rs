//! Ranks the boundaries between entries by the structures that they separate.

use std::ops::RangeInclusive;

use super::boundary::Strength;
use super::content::Entry;
use crate::document::{BlockKind, Tag};
use crate::render::NestingStack;
use crate::{Extraction, PageType};

/// A post or an item.
pub(super) struct Unit<'a> {
    /// The document indices from its first block to its last.
    blocks: RangeInclusive<usize>,
    /// A post's own URL.
    pub url: Option<&'a str>,
}

/// The posts of a forum page or the items of a listing, in the order of their first blocks.
pub(super) fn find_units(page: &Extraction) -> Vec<Unit<'_>> {
    let build_unit = |blocks: &[usize], url| {
        Some(Unit { blocks: *blocks.iter().min()?..=*blocks.iter().max()?, url })
    };
    let mut units: Vec<Unit<'_>> = match page.page_type() {
        PageType::Forum => page
            .posts()
            .iter()
            .filter_map(|post| build_unit(&post.blocks, post.url.as_deref()))
            .collect(),
        PageType::Listing | PageType::Collection => {
            page.items().iter().filter_map(|item| build_unit(&item.blocks, None)).collect()
        }
        _ => Vec::new(),
    };
    units.sort_by_key(|unit| *unit.blocks.start());
    units
}

/// Sets `unit`, `strength` and `structure_length` of `entries`.
pub(super) fn rank_boundaries(entries: &mut [Entry<'_>], units: &[Unit<'_>]) {
    assign_units(entries, units);
    let mut nesting = NestingStack::default();
    for index in 0..entries.len() {
        let placement = entries[index].placement;
        let depth = nesting.advance_to(placement.host, |id, _| id <= placement.last_container);
        entries[index].strength = match index.checked_sub(1) {
            Some(previous) => rank_boundary(&entries[previous], &entries[index], depth),
            None => Strength::Section(u8::MAX),
        };
    }
    // The starts of the structures after the current entry, nearest last, with their distances from
    // the end.
    let (mut starts, mut distance) = (Vec::<(Strength, usize)>::new(), 0);
    for index in (0..entries.len()).rev() {
        distance += entries[index].length;
        let strength = entries[index].strength;
        if let Some(previous) = entries[..index].last_mut().filter(|entry| entry.keeps_with_next) {
            previous.strength = previous.strength.max(strength);
            continue;
        }
        while starts.pop_if(|(later, _)| *later < strength).is_some() {}
        entries[index].structure_length = distance - starts.last().map_or(0, |start| start.1);
        starts.push((strength, distance));
    }
}

fn assign_units(entries: &mut [Entry<'_>], units: &[Unit<'_>]) {
    for index in (0..entries.len()).rev() {
        let entry = &entries[index];
        let last_started =
            units.partition_point(|unit| *unit.blocks.start() <= entry.index).checked_sub(1);
        entries[index].unit = match last_started {
            Some(unit) if units[unit].blocks.contains(&entry.index) => Some(unit),
            _ if entry.placement.is_byline() => entries.get(index + 1).and_then(|next| next.unit),
            _ => None,
        };
    }
}

/// `depth` is the number of lists, items, quotes and figures that contain both entries.
fn rank_boundary(previous: &Entry<'_>, next: &Entry<'_>, depth: usize) -> Strength {
    let (before, after) = (previous.placement.block, next.placement.block);
    let heading_rank = (after.kind() == BlockKind::Heading).then(|| 7 - after.record().level);
    match heading_rank {
        Some(rank) if next.unit.is_none() && depth == 0 => return Strength::Section(rank),
        _ if previous.unit != next.unit || next.placement.is_byline() => return Strength::Unit,
        _ => {}
    }
    let is_introduction = before.text().ends_with([':', '：']) || before.container().tag == Tag::Dt;
    let is_captioned = matches!(
        (before.kind(), after.kind()),
        (BlockKind::Image | BlockKind::Media, BlockKind::Caption)
            | (BlockKind::Caption, BlockKind::Table)
    );
    let is_attached = is_introduction || is_captioned || after.kind() == BlockKind::Rule;
    // Containers nest at most 24 deep, and a heading's rank is at most 6.
    let rank = heading_rank.map_or(u8::from(!is_attached), |rank| rank + 1);
    Strength::Block((30 - depth.min(30) as u8) * 8 + rank)
}
