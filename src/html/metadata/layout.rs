//! Locates blocks relative to the headline, and detects those that describe another page.

use std::ops::Range;

use super::date_parser::{self, DateOrder};
use super::meta_tags::Markup;
use super::nodes::{INLINE_BOUNDARY, MAX_ANCESTORS, MAX_LINE_BYTES};
use crate::document::text::ends_sentence;
use crate::document::{
    Block, BlockKind, Container, Hints, Landmark, Record, SpanKind, Tag, Widget,
};

use crate::html::block_builder::MetadataNode;
use crate::html::parser::Node;
use crate::util::simd::Chunk;

/// The maximum offset of a byline from the headline, in blocks.
const MAX_BLOCKS_ABOVE: usize = 6;
const MAX_BLOCKS_BELOW: usize = 48;
/// The maximum [distance](PageLayout::distance) of a block that is adjacent to the headline.
const MAX_ADJACENT_DISTANCE: usize = 8;
/// The head zone ends after this many words in long blocks below the headline.
const MAX_LEAD_WORDS: usize = 110;
/// The maximum number of blocks that the first three entries of a listing span.
const MAX_LISTING_BLOCKS: usize = 96;
/// The maximum number of siblings skipped to find the element of a container.
const MAX_SIBLINGS: usize = 1024;

pub(super) struct PageLayout<'p> {
    pub blocks: &'p [Block],
    pub metadata_nodes: &'p [MetadataNode<'p>],
    pub markup: Markup,
    /// The index of the title block, or else of the first long block.
    pub headline: usize,
    /// The container ids of the headline's ancestors.
    headline_ancestors: Vec<u32>,
    /// The block indices of the head zone.
    head_range: Range<usize>,
    /// The non-empty blocks of `head_range`, in ascending order of distance.
    pub head: Vec<usize>,
    pub kind: PageKind,
}

/// The kinds of page on which visible names and dates belong to something else.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PageKind {
    /// They belong to its entries.
    Listing,
    /// They belong to reviews, unless they are adjacent to the headline.
    Product,
    Other,
}

/// The position of a block relative to the page's own content.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Zone {
    /// Around the headline.
    Head,
    /// Below the head zone, and part of this page's content.
    Body,
    /// In a comment, teaser, menu or similar container.
    Unrelated,
}

impl<'p> PageLayout<'p> {
    pub fn new(
        blocks: &'p [Block],
        metadata_nodes: &'p [MetadataNode<'p>],
        markup: Markup,
        headline: Option<usize>,
    ) -> Self {
        let is_lead = |block: &Block| {
            block.region().is_none() && block.widget().is_none() && is_long_block(block)
        };
        let headline = headline.or_else(|| blocks.iter().position(is_lead)).unwrap_or(0);
        let headline_ancestors =
            blocks.get(headline).into_iter().flat_map(iter_ancestors).map(|(id, _)| id).collect();
        let mut word_count = 0;
        let below = blocks.iter().skip(headline + 1).take(MAX_BLOCKS_BELOW).take_while(|block| {
            word_count += if is_long_block(block) { block.words() } else { 0 };
            word_count <= MAX_LEAD_WORDS
        });
        let end = blocks.len().min(headline + 1 + below.count());
        let head_range = headline.saturating_sub(MAX_BLOCKS_ABOVE)..end;
        let mut page = Self {
            blocks,
            metadata_nodes,
            markup,
            headline,
            headline_ancestors,
            head_range,
            head: Vec::new(),
            kind: PageKind::Other,
        };
        let mut head = Vec::with_capacity(page.head_range.len());
        head.extend(page.head_range.clone().filter(|index| blocks[*index].words() > 0));
        head.sort_unstable_by_key(|index| page.distance(*index));
        page.head = head;
        page
    }

    /// Returns the index of the block in which the text of `metadata_node` starts.
    pub fn find_block_index(&self, metadata_node: &MetadataNode<'_>) -> usize {
        self.blocks.partition_point(|block| block.record().text.end <= metadata_node.offset)
    }

    /// Finds the element that contains block `index`, or its nearest ancestor that can be found.
    pub fn find_block_node(&self, index: usize) -> Option<Node<'p>> {
        find_block_node(self.blocks.get(index)?, self.metadata_nodes)
    }

    /// The weighted distance of block `index` from the headline. Blocks above count triple, because
    /// bylines are usually below.
    pub fn distance(&self, index: usize) -> usize {
        index.checked_sub(self.headline).unwrap_or_else(|| 3 * (self.headline - index) + 1)
    }

    /// Iterates over the short blocks below the head zone that have unlinked text which passes
    /// `prefilter`.
    pub fn iter_body_lines(&self, prefilter: impl Fn(&str) -> bool) -> impl Iterator<Item = usize> {
        (self.head_range.end..self.blocks.len()).filter(move |index| {
            let block = &self.blocks[*index];
            let Record { words, linked_words, .. } = *block.record();
            linked_words < words
                && block.text().len() <= 2 * MAX_LINE_BYTES
                && prefilter(block.text())
                && is_short_block(block)
        })
    }

    pub fn is_adjacent_to_headline(&self, index: usize) -> bool {
        self.is_in_head(index) && self.distance(index) <= MAX_ADJACENT_DISTANCE
    }

    /// Returns the first `max_count` nodes in `zone` that match `predicate`, with their block
    /// indices.
    pub fn find_nodes(
        &self,
        zone: Zone,
        predicate: impl Fn(&MetadataNode<'_>) -> bool,
        max_count: usize,
    ) -> Vec<(usize, &'p MetadataNode<'p>)> {
        let first_node_index = |index: usize| {
            let before = index.checked_sub(1).map_or(0, |it| self.blocks[it].record().text.end);
            self.metadata_nodes.partition_point(|metadata_node| metadata_node.offset < before)
        };
        let (head, body) =
            (first_node_index(self.head_range.start), first_node_index(self.head_range.end));
        let metadata_nodes = if zone == Zone::Head {
            self.metadata_nodes.get(head..body)
        } else {
            self.metadata_nodes.get(body..)
        };
        let metadata_nodes = metadata_nodes
            .unwrap_or_default()
            .iter()
            .filter(|metadata_node| predicate(metadata_node))
            .take(max_count);
        metadata_nodes
            .map(|metadata_node| (self.find_block_index(metadata_node), metadata_node))
            .collect()
    }

    fn is_in_head(&self, index: usize) -> bool {
        self.head_range.contains(&index)
    }

    pub fn classify_block(&self, index: usize) -> Zone {
        let Some(block) = self.blocks.get(index) else { return Zone::Unrelated };
        let is_in_head = self.is_in_head(index);
        let is_adjacent_to_headline = self.is_adjacent_to_headline(index);
        if self.kind == PageKind::Product && !is_adjacent_to_headline
            || self.kind == PageKind::Listing && self.is_in_entry(index)
        {
            return Zone::Unrelated;
        }
        let unshared_ancestors =
            iter_ancestors(block).take_while(|(id, _)| !self.headline_ancestors.contains(id));
        let mut is_unrelated = index < self.head_range.start || block.kind() == BlockKind::Quote;
        // Themes reuse teaser classes for the page's own byline.
        let is_byline =
            |hints: Hints| is_adjacent_to_headline && hints.intersects(Hints::AUTHOR | Hints::DATE);
        let mut is_in_related = false;
        for (_, container) in unshared_ancestors {
            // The outermost container with either hint decides.
            if is_byline(container.hints & Hints::AUTHOR) {
                is_in_related = false;
            } else if container.hints.intersects(Hints::RELATED | Hints::CONSENT)
                && !is_byline(container.hints)
            {
                is_in_related = true;
            }
            is_unrelated |= container.own_widget == Some(Widget::Comments)
                || container.landmark == Some(Landmark::Navigation)
                || !is_adjacent_to_headline && container.landmark.is_some()
                || !is_in_head && container.own_widget == Some(Widget::Rail)
                || !is_in_head && container.tag == Tag::Article && self.is_in_article();
        }
        match () {
            () if is_unrelated || is_in_related || self.is_in_teaser(index) => Zone::Unrelated,
            () if is_in_head => Zone::Head,
            () => Zone::Body,
        }
    }

    /// Whether the content starts with a series of linked headings that title different pages.
    pub fn is_listing(&self) -> bool {
        let blocks = self.blocks.get(self.headline..).unwrap_or_default();
        let is_entry_title = |block: &&Block| {
            is_linked_heading(block) && block.region().is_none() && block.widget().is_none()
        };
        // The head zone of an article ends before its teasers.
        let Some(first) = blocks
            [..self.head_range.end.saturating_sub(self.headline).min(blocks.len())]
            .iter()
            .position(|it| is_entry_title(&it))
        else {
            return false;
        };
        let (introduction, entries) = blocks.split_at(first);
        let headings = entries.iter().take(MAX_LISTING_BLOCKS).filter(|it| {
            it.kind() == BlockKind::Heading && it.record().level == entries[0].record().level
        });
        let titles: Vec<_> = headings.take(3).filter(is_entry_title).map(Block::text).collect();
        // Each post of a thread repeats its title.
        matches!(titles[..], [a, b, c] if !b.ends_with(a) && b != c)
            && introduction.iter().filter(|it| is_long_block(it)).count() <= 1
            && !introduction.iter().any(has_date)
    }

    /// Whether block `index` is at or after the first entry of a listing.
    fn is_in_entry(&self, index: usize) -> bool {
        index >= self.headline
            && self.blocks[self.headline..self.blocks.len().min(index + 3)]
                .iter()
                .take(MAX_BLOCKS_BELOW + 1)
                .any(is_linked_heading)
            || index < self.headline && is_linked_heading(&self.blocks[self.headline])
    }

    fn is_in_article(&self) -> bool {
        iter_ancestors(&self.blocks[self.headline])
            .any(|(_, container)| container.tag == Tag::Article)
    }

    /// Whether block `index` shares a container with the linked title of another page.
    fn is_in_teaser(&self, index: usize) -> bool {
        let is_unshared = |(id, _): &(u32, &Container)| !self.headline_ancestors.contains(id);
        let mut neighbours = index.saturating_sub(4)..self.blocks.len().min(index + 3);
        neighbours.any(|title_index| {
            let title = &self.blocks[title_index];
            let min_words = if title.kind() == BlockKind::Heading { 4 } else { 6 };
            let contains_block = |(id, _): (u32, &Container)| {
                iter_ancestors(&self.blocks[index]).take(4).any(|(ancestor, _)| ancestor == id)
            };
            title_index != self.headline
                && title.words() >= min_words
                && is_single_link(title)
&& (title_index != index || !self.is_in_head(index))
                // Each post of a thread repeats its title.
                && !title.text().ends_with(self.blocks[self.headline].text())
                && iter_ancestors(title).take(4).take_while(is_unshared).any(contains_block)
        })
    }
}

/// Follows the sibling positions of the containers of `block` down from the root of the tree.
pub(super) fn find_block_node<'t>(
    block: &Block,
    metadata_nodes: &[MetadataNode<'t>],
) -> Option<Node<'t>> {
    let mut node =
        std::iter::successors(Some(metadata_nodes.first()?.node), |it| it.parent()).last()?;
    let mut path = Vec::with_capacity(MAX_ANCESTORS);
    path.extend(block.store.ancestors(block.record().container));
    let below_root = usize::from(node.tag() == Some(Tag::Html));
    for (_, container) in path.into_iter().rev().skip(below_root).take(MAX_ANCESTORS) {
        let mut elements = node.children().filter(|child| child.tag().is_some());
        let child = (container.position as usize)
            .checked_sub(1)
            .filter(|it| *it < MAX_SIBLINGS)
            .and_then(|it| elements.nth(it));
        match child.filter(|child| child.tag() == Some(container.tag)) {
            Some(child) => node = child,
            None => break,
        }
    }
    Some(node)
}

fn iter_ancestors(block: &Block) -> impl Iterator<Item = (u32, &Container)> {
    block.store.ancestors(block.record().container).take(MAX_ANCESTORS)
}

fn is_single_link(block: &Block) -> bool {
    block
        .span_records()
        .iter()
        .any(|span| span.mark == SpanKind::Link && span.text.range().len() == block.text().len())
}

/// Whether `block` is a heading that links to another page, and not to its own anchor.
pub(super) fn is_linked_heading(block: &Block) -> bool {
    let mut urls = block.span_records().iter().map(|span| &block.store.strings[span.url.range()]);
    block.kind() == BlockKind::Heading
        && is_single_link(block)
        && !urls.any(|url| url.starts_with('#'))
}

#[inline]
pub(super) fn is_long_block(block: &Block) -> bool {
    block.words() >= 14
        && (block.words() >= 25 || ends_sentence(block.text()))
        && !is_field_list(block.text())
}

pub(super) fn is_short_block(block: &Block) -> bool {
    let text = block.text();
    text.len() >= 2
        && (text.len() <= MAX_LINE_BYTES
            || text.len() <= 2 * MAX_LINE_BYTES && text.chars().count() <= MAX_LINE_BYTES)
        && !matches!(block.kind(), BlockKind::Code | BlockKind::Caption)
        && !is_long_block(block)
}

/// Whether `text` is a row of CJK labels and values, such as `来源：… 作者：…`. Its word count is that
/// of a paragraph.
fn is_field_list(text: &str) -> bool {
    text.len() <= 2 * MAX_LINE_BYTES
        && Chunk::position(text.as_bytes(), |chunk| chunk.eq_mask("：".as_bytes()[0])).is_some()
        && text.matches('：').nth(1).is_some()
        && !text.contains(['。', '，'])
}

/// Whether `block` is short and contains a date.
pub(super) fn has_date(block: &Block) -> bool {
    date_parser::may_contain_date(block.text())
        && is_short_block(block)
        && date_parser::find_dates(block.text(), DateOrder::Unknown).next().is_some()
}

/// Returns the text of `block`, with [`INLINE_BOUNDARY`] around links and bold spans.
pub(super) fn read_block_text(block: &Block) -> String {
    let spans = block.span_records().iter().take(16);
    let spans = spans.filter(|span| matches!(span.mark, SpanKind::Link | SpanKind::Strong));
    let mut boundaries: Vec<u32> =
        spans.flat_map(|span| [span.text.start, span.text.end]).collect();
    boundaries.sort_unstable();
    let mut text = block.text().to_owned();
    boundaries
        .into_iter()
        .rev()
        .for_each(|boundary| text.insert(boundary as usize, INLINE_BOUNDARY));
    text
}
