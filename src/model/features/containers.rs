//! Features of the containers that enclose the blocks.

use std::hint::select_unpredictable;

use super::Input;
use super::aggregate::Aggregate;
use super::names::{NameScorer, NameScores};
use super::scores::{NameLexicon, TypeCoefficients};
use crate::document::groups::{StyleTable, get_style_name};
use crate::document::{AttributeKind, BlockTree, Container, Hints, ROOT, Tag, Totals};

/// The tags that have a `within` feature, which is set for all their descendants.
pub(super) const ENCLOSING_TAGS: [Tag; 6] =
    [Tag::Article, Tag::Header, Tag::Form, Tag::Figure, Tag::A, Tag::Td];

/// The features of a container that has rows, including those inherited from its ancestors.
#[derive(Clone, Copy, Default)]
pub(super) struct ContainerNode {
    /// The nearest ancestor that has more rows. Wrappers that add no rows are skipped.
    pub parent: u32,
    /// The number of `parent` links to the root.
    pub depth: f32,
    /// The outermost ancestor-or-self that has at most half of the page's words.
    pub branch: u32,
    /// The innermost ancestor-or-self that has several rows and a repeated style: a card or a post.
    pub item: u32,
    /// An id that is equal for containers with the same path of tags and first classes.
    pub style: u32,
    /// The sum of [`NameScores::path`] over its ancestors and itself.
    pub path_score: f32,
    /// The sum of [`NameScores::standalone`] over its wrappers and itself.
    pub name_score: f32,
    /// The minimum and maximum standalone scores along its path.
    pub min_name_score: f32,
    pub max_name_score: f32,
    /// Its hints and those of its ancestors, excluding most hints of page-level layout containers.
    pub hints: Hints,
    /// A bit for each of [`ENCLOSING_TAGS`] that encloses it, then one for `aria-hidden`.
    pub enclosing_bits: u8,
}

impl ContainerNode {
    /// Derives the features of the child `container`. `is_wrapped`: it contains all the rows of
    /// `self`. `is_minor`: it has at most half of the page's words.
    fn derive_child(
        &self,
        id: usize,
        container: &Container,
        names: NameScores,
        [is_wrapped, is_minor]: [bool; 2],
    ) -> Self {
        let tag_bit = ENCLOSING_TAGS
            .iter()
            .rev()
            .fold(0, |bits, tag| bits << 1 | u8::from(*tag == container.tag));
        let enclosing_bits = tag_bit | u8::from(container.aria_hidden) << ENCLOSING_TAGS.len();
        let unconditional_hints =
            container.hints.intersection(Hints::BODY | Hints::CONSENT | Hints::COMMENTS);
        Self {
            parent: select_unpredictable(is_wrapped, self.parent, container.parent),
            depth: self.depth + f32::from(!is_wrapped),
            branch: select_unpredictable((self.branch == ROOT) & is_minor, id as u32, self.branch),
            item: ROOT,
            style: 0,
            path_score: self.path_score + names.path,
            name_score: names.standalone + self.name_score * f32::from(is_wrapped),
            min_name_score: if is_minor { self.min_name_score.min(names.standalone) } else { 0.0 },
            max_name_score: self.max_name_score.max(names.standalone),
            hints: self.hints | if is_minor { container.hints } else { unconditional_hints },
            enclosing_bits: self.enclosing_bits
                | if is_minor || container.tag == Tag::Article { enclosing_bits } else { 0 },
        }
    }
}

pub(super) struct ContainerFeatures {
    /// Indexed by container id.
    pub aggregates: Vec<Aggregate>,
    pub nodes: Vec<ContainerNode>,
    /// The number of containers of each style.
    pub style_counts: Vec<u32>,
    /// For each row, its aggregate and the score of its inline class.
    pub rows: Vec<Aggregate>,
    pub inline_scores: Vec<f32>,
}

impl ContainerFeatures {
    pub fn new(input: &Input<'_>, mut rows: Vec<Aggregate>, lexicon: &NameLexicon) -> Self {
        let (block_tree, store) = (input.block_tree, input.block_tree.store);
        let mut sizes = block_tree.compute_totals(&input.scored_blocks);
        let is_in_chain = find_unclosed_chains(block_tree, &sizes);
        flatten_chains(block_tree, &is_in_chain, &mut sizes);
        let mut scorer =
            NameScorer::new(store, lexicon, TypeCoefficients::for_names(input.type_probabilities));
        let inline_classes =
            input.scored_blocks.iter().map(|&block| block_tree.record(block).inline_class);
        let inline_scores =
            inline_classes.map(|class| scorer.score_symbol(class).standalone).collect();

        let half_page_words = sizes[ROOT as usize].words / 2;
        let mut styles = StyleTable::with_capacity(rows.len().min(512));
        let mut nodes = block_tree.propagate_down(ContainerNode::default(), |id, inherited| {
            let (container, size) = (&store.containers[id], sizes[id]);
            if size.blocks == 0 {
                return ContainerNode::default();
            }
            if is_in_chain.get(id) == Some(&true) {
                return *inherited;
            }
            let style = styles.add(inherited.style, get_style_name(store, container));
            let is_wrapped = size.blocks == sizes[container.parent as usize].blocks;
            let size_flags = [is_wrapped, size.words <= half_page_words];
            ContainerNode {
                style,
                ..inherited.derive_child(
                    id,
                    container,
                    scorer.score_container(container),
                    size_flags,
                )
            }
        });
        let style_counts = styles.counts;
        for id in 1..nodes.len() {
            let is_item = (sizes[id].blocks > 1) & (style_counts[nodes[id].style as usize] > 2);
            nodes[id].item = select_unpredictable(
                is_item,
                id as u32,
                nodes[store.containers[id].parent as usize].item,
            );
        }
        drop(sizes);
        for (aggregate, &block) in rows.iter_mut().zip(&input.scored_blocks) {
            aggregate.set_path_score(nodes[block_tree.record(block).container as usize].path_score);
        }
        let mut aggregates =
            block_tree.aggregate_up(input.scored_blocks.iter().copied().zip(rows.iter().copied()));
        flatten_chains(block_tree, &is_in_chain, &mut aggregates);
        Self { aggregates, nodes, style_counts, rows, inline_scores }
    }
}

/// Marks the containers in unclosed chains, which arise when a tag is opened for each paragraph and
/// never closed. The features treat the blocks of a chain as siblings. Empty if there is no chain.
fn find_unclosed_chains(block_tree: BlockTree<'_>, sizes: &[Totals]) -> Vec<bool> {
    /// Intentional nesting of equal elements is shallower than this.
    const MIN_CHAIN_LENGTH: u32 = 6;
    let containers = block_tree.containers();
    let get_parent = |id: usize| containers[id].parent as usize;
    let get_signature =
        |id: usize| (containers[id].tag, containers[id].attribute(AttributeKind::Class));
    let chain_lengths = block_tree.propagate_down(0, |id, inherited: &u32| {
        let skipped_blocks = sizes[get_parent(id)].blocks - sizes[id].blocks;
        let matches_ancestor = (get_signature(id) == get_signature(get_parent(id)))
            | (get_signature(id) == get_signature(get_parent(get_parent(id))));
        u32::from(matches_ancestor & (skipped_blocks <= 4))
            * (inherited + u32::from(skipped_blocks > 0))
    });
    if chain_lengths.iter().copied().fold(0, u32::max) < MIN_CHAIN_LENGTH {
        return Vec::new();
    }
    let mut is_in_chain: Vec<bool> =
        chain_lengths.iter().map(|length| *length >= MIN_CHAIN_LENGTH).collect();
    // Extend each detected chain upwards to its start.
    for id in (1..is_in_chain.len()).rev() {
        is_in_chain[get_parent(id)] |= is_in_chain[id] && chain_lengths[get_parent(id)] > 0;
    }
    is_in_chain
}

/// Assigns to each container in a chain the value of the container in which the chain starts.
fn flatten_chains<T: Copy>(block_tree: BlockTree<'_>, is_in_chain: &[bool], values: &mut [T]) {
    for id in (0..is_in_chain.len()).filter(|id| is_in_chain[*id]) {
        values[id] = values[block_tree.containers()[id].parent as usize];
    }
}
