//! Block values from text density: unlinked words, less a cost for each block.

use foldhash::HashMap;

use crate::document::text::has_price;
use crate::document::{AttributeKind, Hints, ROOT, Tag, Totals};
use crate::select::passes::boundary::{BlockValue, BlockValues};
use crate::select::{GroupRepeats, SelectionState};
use crate::{Block, BlockKind};

pub(in crate::select) fn compute_values(state: &SelectionState<'_>) -> BlockValues {
    let (tree, config) = (state.tree, &state.options.config);
    if config.product_keep_all && is_product_offer(state) {
        return BlockValues::default();
    }
    let totals = tree.compute_totals(&state.remaining);
    let texts = || state.iterate_remaining().filter(|(_, block)| block.words() > 0);
    let mean_words = totals[ROOT as usize].words as f32 / texts().count().max(1) as f32;
    let cost = (config.block_cost_factor * mean_words)
        .max(config.min_block_cost)
        .min(config.max_block_cost);
    let cost = cost * 3f32.powf(-state.options.lean);
    let members = find_group_members(state, &totals);
    let values = texts().map(|(index, block)| {
        let unlinked_words = Totals::from_record(block.record()).unlinked_words as f32;
        let value = match (members.get(block.record().container as usize), block.kind()) {
            // The blocks of a group's member share the cost of one, and their links count.
            (Some(&member), _) if member != ROOT => {
                block.words() as f32 - cost / totals[member as usize].blocks as f32
            }
            (_, BlockKind::Table | BlockKind::Code) => (unlinked_words - cost).max(0.0),
            (_, BlockKind::Heading) => unlinked_words - cost + config.heading_bonus,
            _ => unlinked_words - cost,
        };
        BlockValue { block: index, value }
    });
    let run_cost = config.run_cost.unwrap_or(f32::INFINITY);
    BlockValues { blocks: values.collect(), run_cost, min_share: config.min_run_share }
}

/// For each container, the member of a group of repeated siblings that it lies in, or `ROOT`.
fn find_group_members(state: &SelectionState<'_>, totals: &[Totals]) -> Vec<u32> {
    let (config, containers) = (&state.options.config, state.tree.containers());
    if config.group_repeats == GroupRepeats::Off {
        return Vec::new();
    }
    let get_key = |id: usize| {
        (containers[id].parent, containers[id].tag, containers[id].attribute(AttributeKind::Class))
    };
    let mut groups: HashMap<_, (u32, u32)> = HashMap::default();
    // Paragraphs repeat on any page; a card or a post has several blocks.
    for id in (1..containers.len()).filter(|&id| totals[id].blocks > 1) {
        let (member_count, words) = groups.entry(get_key(id)).or_default();
        *member_count += 1;
        *words += totals[id].words;
    }
    let min_words = config.group_min_share * totals[ROOT as usize].words as f32;
    let is_large = |&(member_count, words): &(u32, u32)| {
        member_count >= config.group_min_members && words as f32 >= min_words
    };
    state.tree.propagate_down(ROOT, |id, &outer| {
        let is_eligible = config.group_repeats == GroupRepeats::All || containers[id].in_main;
        if outer == ROOT && is_eligible && groups.get(&get_key(id)).is_some_and(is_large) {
            id as u32
        } else {
            outer
        }
    })
}

/// Whether the page shows a price and a control for buying, which `button` may have removed.
fn is_product_offer(state: &SelectionState<'_>) -> bool {
    let tree = state.tree;
    let in_buy_box = tree.propagate_down(false, |id, outer| {
        *outer || tree.containers()[id].hints.contains(Hints::PURCHASE)
    });
    let is_buy_control = |block: &Block| {
        block.region().is_none()
            && (in_buy_box[block.record().container as usize]
                || (block.container().tag == Tag::Button
                    && Hints::from_names(block.text()).contains(Hints::PURCHASE)))
    };
    state.iterate_remaining().any(|(_, block)| has_price(block.text()))
        && tree.blocks.iter().any(is_buy_control)
}
