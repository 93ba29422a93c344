//! Score rules that follow from structure, on every type of page.

use super::{ScoredBlocks, find_plain_lists};
use crate::BlockKind;
use crate::document::{SpanKind, Tag, strip_scheme};
use crate::select::SelectionState;

/// An item keeps its own probability if that differs from its list's mean by more than this.
const MAX_ITEM_DEVIATION: f32 = 0.6;

/// Gives the items of each plain list their mean probability, weighted by words.
pub(in crate::select) fn average_lists(scored: &mut ScoredBlocks<'_>, _: &SelectionState<'_>) {
    for list in find_plain_lists(scored.tree, &scored.blocks) {
        let count_words = |index: usize| scored.block(index).words() as f32;
        let content_words: f32 =
            list.clone().map(|index| count_words(index) * scored.probabilities[index]).sum();
        let mean = content_words / list.clone().map(count_words).sum::<f32>();
        let threshold = scored.threshold;
        for probability in &mut scored.probabilities[list] {
            let is_outlier = (*probability - mean).abs() > MAX_ITEM_DEVIATION
                && (*probability > threshold) != (mean > threshold);
            if !is_outlier {
                *probability = mean;
            }
        }
    }
}

pub(in crate::select) fn keep_enclosed_code(scored: &mut ScoredBlocks<'_>, _: &SelectionState<'_>) {
    scored.keep_code(scored.find_content_range());
}

/// A table gets at least the lower probability of its two neighbours, and its caption the table's.
pub(in crate::select) fn keep_enclosed_tables(
    scored: &mut ScoredBlocks<'_>,
    _: &SelectionState<'_>,
) {
    for index in (0..scored.len().saturating_sub(1)).rev() {
        let next = scored.probabilities[index + 1];
        match scored.kind(index) {
            BlockKind::Caption if scored.block(index).container().tag == Tag::Caption => {
                scored.probabilities[index] = next;
            }
            BlockKind::Table if index > 0 => {
                scored.raise_probability(index, scored.probabilities[index - 1].min(next));
            }
            _ => {}
        }
    }
}

/// Keeps a plain list of links to other hosts, with its heading, where it is a sibling of the kept
/// text before it. A site's own teasers link to the same host, or have an element of their own.
pub(in crate::select) fn keep_source_lists(scored: &mut ScoredBlocks<'_>, _: &SelectionState<'_>) {
    let store = scored.tree.store;
    let page_host = store
        .base
        .as_ref()
        .and_then(|base| base.host_str())
        .map(|host| host.trim_start_matches("www."));
    for list in find_plain_lists(scored.tree, &scored.blocks) {
        let has_heading = list.start > 0 && scored.kind(list.start - 1) == BlockKind::Heading;
        let start = list.start - usize::from(has_heading);
        if start == 0 || scored.is_kept(list.start) || !scored.is_kept(start - 1) {
            continue;
        }
        let (text, item) = (scored.block(start - 1), scored.block(list.start));
        let list_element = &store.containers[item.container().parent as usize];
        let find_host = |index: usize| {
            let link = scored
                .block(index)
                .span_records()
                .iter()
                .find(|span| span.mark == SpanKind::Link)?;
            strip_scheme(&store.strings[link.url.range()])?.split('/').next()
        };
        let is_external = |index: usize| {
            find_host(index)
                .is_some_and(|host| page_host.is_none_or(|page_host| !host.ends_with(page_host)))
        };
        if list_element.parent == text.container().parent
            && item.widget().is_none()
            && list.clone().filter(|&index| is_external(index)).count() * 2 > list.len()
            && (page_host.is_some()
                || list.clone().any(|index| find_host(index) != find_host(list.start)))
        {
            (start..list.end).for_each(|index| scored.keep_block(index));
        }
    }
}

/// A term gets at least the probability of its definition.
pub(in crate::select) fn keep_defined_terms(scored: &mut ScoredBlocks<'_>, _: &SelectionState<'_>) {
    for index in (1..scored.len()).rev() {
        if scored.block(index - 1).container().tag == Tag::Dt {
            scored.raise_probability(index - 1, scored.probabilities[index]);
        }
    }
}

/// A price gets the probability of a kept heading directly above it: a plan's or a product's name.
pub(in crate::select) fn keep_prices_under_headings(
    scored: &mut ScoredBlocks<'_>,
    _: &SelectionState<'_>,
) {
    for index in 1..scored.len() {
        if scored.is_kept(index - 1)
            && !scored.is_kept(index)
            && scored.kind(index - 1) == BlockKind::Heading
            && scored.is_price(index)
        {
            scored.raise_probability(index, scored.probabilities[index - 1]);
        }
    }
}
