//! Derives a label for each block from a page's reference.

use foldhash::HashMap;

use super::alignment::Alignment;
use super::token_ids::TokenizedPage;
use crate::Block;
use crate::document::text::collapse_whitespace;
use crate::eval::Reference;

/// The additional weight of a block that contains a snippet. A page's content has a total weight of
/// about 1.
const SNIPPET_WEIGHT: f32 = 0.1;
const MAX_TOTAL_SNIPPET_WEIGHT: f32 = 0.8;

/// The weight factor for a label that is inferred from nearby snippets.
const INFERRED_WEIGHT_FACTOR: f32 = 0.3;

/// The weight factor for blocks after the end of the reference that have the markup of its content.
const TRAILING_WEIGHT_FACTOR: f32 = 0.2;

/// The weight factor for long blocks that the reference of a service page omits.
const OMISSION_WEIGHT_FACTOR: f32 = 0.4;

/// A block's markup is the tags and classes of its `MARKUP_DEPTH` innermost ancestors. It is
/// content markup if its content words exceed both `MIN_CONTENT_WORDS` and `MIN_CONTENT_FRACTION`
/// of its words.
const MARKUP_DEPTH: usize = 8;
const MIN_CONTENT_WORDS: f32 = 40.0;
const MIN_CONTENT_FRACTION: f32 = 0.7;

/// The minimum length of a long block. Shorter blocks match by coincidence.
const MIN_LONG_BLOCK_WORDS: usize = 8;

#[derive(Clone, Copy, Default, Debug)]
pub(super) struct Label {
    /// The fraction of the block's words that are content.
    pub content_fraction: f32,
    /// The sample weight; 0 if the block is unlabelled.
    pub weight: f32,
}

/// Approximates the effect of `block` on its page's F1. Short blocks are upweighted, because
/// leftover boilerplate affects readers more than its word count implies.
fn compute_weight(block: &Block, content_words: f32, page_words: f32) -> f32 {
    (block.words() as f32 + 8.0).powf(0.9) / (content_words + 0.15 * page_words + 30.0).powf(0.9)
}

/// Labels `blocks` by aligning the reference's words one-to-one with the page's.
pub(super) fn label_from_text(blocks: &[Block], tokenized: &TokenizedPage) -> Vec<Label> {
    let TokenizedPage { page, reference, ranges, .. } = tokenized;
    let alignment = Alignment::compute(page, reference, ranges);

    let mut labels = vec![Label::default(); blocks.len()];
    let matched_count = alignment.matches.iter().flatten().count();
    // Weights scale with the fraction of the reference that matched, and are 0 below 10%.
    let coverage = if matched_count * 10 < reference.len() || matched_count == 0 {
        0.0
    } else {
        matched_count as f32 / reference.len() as f32
    };
    for (block, range) in ranges.iter().enumerate().filter(|(_, range)| !range.is_empty()) {
        let matched_words =
            alignment.is_matched[range.clone()].iter().filter(|is_matched| **is_matched).count();
        let weight =
            coverage * compute_weight(&blocks[block], reference.len() as f32, page.len() as f32);
        labels[block] =
            Label { content_fraction: matched_words as f32 / range.len() as f32, weight };
    }
    downweight_trailing_labels(blocks, &mut labels);
    labels
}

/// Many references of long threads and documentation pages are truncated. A block with content
/// markup after the last long content block is therefore weak evidence of boilerplate.
fn downweight_trailing_labels(blocks: &[Block], labels: &mut [Label]) {
    let is_long = |block: &usize| blocks[*block].words() >= MIN_LONG_BLOCK_WORDS;
    let long_blocks = (0..blocks.len()).filter(is_long);
    let Some(last) =
        long_blocks.clone().rfind(|&block| labels[block].content_fraction > MIN_CONTENT_FRACTION)
    else {
        return;
    };
    let get_markup =
        |block: usize| Vec::from_iter(blocks[block].tag_class_path().take(MARKUP_DEPTH));
    // For each markup, its content word count and total word count.
    let mut counts: HashMap<_, (f32, f32)> = HashMap::default();
    for block in (0..=last).filter(|&block| labels[block].weight > 0.0) {
        let (count, words) =
            (counts.entry(get_markup(block)).or_default(), blocks[block].words() as f32);
        *count = (count.0 + labels[block].content_fraction * words, count.1 + words);
    }
    counts.retain(|_, (content_words, total_words)| {
        *content_words > (MIN_CONTENT_FRACTION * *total_words).max(MIN_CONTENT_WORDS)
    });
    for block in
        long_blocks.filter(|&block| block > last && counts.contains_key(&get_markup(block)))
    {
        labels[block].weight *= TRAILING_WEIGHT_FACTOR;
    }
}

/// The references of service pages include or omit whole sections, such as FAQs and testimonials,
/// inconsistently. An omitted long block is therefore weak evidence of boilerplate.
pub(super) fn downweight_omitted_blocks(blocks: &[Block], labels: &mut [Label]) {
    for (block, label) in blocks.iter().zip(labels) {
        if label.content_fraction < 0.5
            && block.words() - block.linked_words() >= MIN_LONG_BLOCK_WORDS
        {
            label.weight *= OMISSION_WEIGHT_FACTOR;
        }
    }
}

/// Labels the blocks that contain a snippet. With a lower weight, it also infers labels: content
/// for blocks between `with` snippets that have the same markup, and boilerplate for other markup
/// beyond the outer `without` snippets.
pub(super) fn label_from_snippets(
    blocks: &[Block],
    remaining_blocks: &[usize],
    reference: &Reference,
) -> Vec<Label> {
    let texts: Vec<String> =
        remaining_blocks.iter().map(|&block| collapse_whitespace(blocks[block].text())).collect();
    let find_matching_blocks = |snippets: &[String], max_matches: usize| -> Vec<usize> {
        let snippets = snippets.iter().map(|snippet| collapse_whitespace(snippet));
        let matches = snippets.map(|snippet| {
            (0..remaining_blocks.len())
                .filter(|&index| texts[index].contains(&snippet))
                .collect::<Vec<_>>()
        });
        matches.filter(|blocks| blocks.len() <= max_matches).flatten().collect()
    };
    let (content_blocks, boilerplate_blocks) =
        (find_matching_blocks(&reference.with, 1), find_matching_blocks(&reference.without, 4));
    // A recipe has dozens of snippets, which must not outweigh a whole page.
    let snippet_weight = SNIPPET_WEIGHT
        .min(MAX_TOTAL_SNIPPET_WEIGHT / (content_blocks.len() + boilerplate_blocks.len()) as f32);
    let mut labels = vec![Label::default(); blocks.len()];
    let (Some(&first), Some(&last)) = (content_blocks.iter().min(), content_blocks.iter().max())
    else {
        return labels;
    };
    let get_markup = |index: usize| blocks[remaining_blocks[index]].tag_class_path().take(2);
    let count_words = |range: std::ops::RangeInclusive<usize>| {
        remaining_blocks[range].iter().map(|&block| blocks[block].words() as f32).sum()
    };
    let (content_words, page_words) =
        (count_words(first..=last), count_words(0..=remaining_blocks.len() - 1));
    let leading_boilerplate = boilerplate_blocks.iter().filter(|index| **index < first).min();
    let trailing_boilerplate = boilerplate_blocks.iter().filter(|index| **index > last).min();
    for (index, &block) in remaining_blocks.iter().enumerate() {
        let inferred_weight =
            INFERRED_WEIGHT_FACTOR * compute_weight(&blocks[block], content_words, page_words);
        let has_content_markup =
            content_blocks.iter().any(|other| get_markup(*other).eq(get_markup(index)));
        labels[block] = match index {
            _ if content_blocks.contains(&index) => {
                Label { content_fraction: 1.0, weight: inferred_weight + snippet_weight }
            }
            _ if boilerplate_blocks.contains(&index) => {
                Label { content_fraction: 0.0, weight: inferred_weight + snippet_weight }
            }
            _ if (first..last).contains(&index) && has_content_markup => {
                Label { content_fraction: 1.0, weight: inferred_weight }
            }
            _ if !has_content_markup
                && (leading_boilerplate > Some(&index)
                    || trailing_boilerplate.is_some_and(|start| index > *start)) =>
            {
                Label { content_fraction: 0.0, weight: inferred_weight }
            }
            _ => continue,
        };
    }
    labels
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn posts_after_a_truncated_reference_are_downweighted() {
        let build_text =
            |index: usize| (0..50).map(|word| format!("w{index}x{word} ")).collect::<String>();
        let [first, second, third] = [0, 1, 2].map(build_text);
        let page = format!("<p class=post>{first}<p class=post>{second}<p class=legal>{third}");
        let document = crate::Document::parse(&page).unwrap();
        let blocks = document.blocks();
        let labels = label_from_text(
            blocks,
            &TokenizedPage::new(blocks, &[0, 1, 2], &first, Default::default()),
        );
        assert_eq!(labels[2].weight, labels[0].weight);
        assert_eq!(labels[1].weight, labels[0].weight * TRAILING_WEIGHT_FACTOR);
    }

    #[test]
    fn duplicate_block_is_matched_at_the_occurrence_with_matching_neighbours() {
        let texts = [
            "Tides",
            "Home and away",
            "Tides",
            "The sea rises twice a day.",
            "Share",
            "Ebb",
            "It falls as often.",
        ];
        let blocks = texts.map(Block::paragraph);
        let reference = "Tides. The sea rises twice a day. Ebb";
        let labels = label_from_text(
            &blocks,
            &TokenizedPage::new(&blocks, &[0, 1, 2, 3, 4, 5, 6], reference, Default::default()),
        );
        let fractions: Vec<f32> = labels.iter().map(|label| label.content_fraction).collect();
        assert_eq!(fractions, [0.0, 0.0, 1.0, 1.0, 0.0, 1.0, 0.0]);
    }
}
