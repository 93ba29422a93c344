//! Repeated groups: containers with the same markup, such as the posts of a thread or the cards of
//! a listing.

use foldhash::HashMap;

use super::{AttributeKind, BlockTree, Container, Extent, Store};

/// Assigns ids to styles, and counts the containers of each. A style is a name within a context,
/// which is usually the style of the parent. Id 0 is the style of the root.
pub(crate) struct StyleTable {
    ids: HashMap<u64, u32>,
    /// Indexed by style id.
    pub counts: Vec<u32>,
}

impl StyleTable {
    pub fn with_capacity(style_count: usize) -> Self {
        let ids = HashMap::with_capacity_and_hasher(style_count, Default::default());
        Self { ids, counts: vec![1] }
    }

    /// Counts a container, and returns the id of its style.
    #[inline]
    pub fn add(&mut self, context: u32, name: u32) -> u32 {
        let style =
            *self.ids.entry(u64::from(context) << 32 | u64::from(name)).or_insert_with(|| {
                self.counts.push(0);
                self.counts.len() as u32 - 1
            });
        self.counts[style as usize] += 1;
        style
    }
}

/// A hash of the tag of `container` and the first word of its class.
#[inline]
pub(crate) fn get_style_name(store: &Store, container: &Container) -> u32 {
    let class = store.attributes.tokens(container.attribute(AttributeKind::Class)).first();
    class.copied().unwrap_or(0) ^ container.tag as u32
}

/// The members of each style, in the order in which they were given.
pub(crate) struct RepeatedGroups<T> {
    members: Vec<T>,
    /// The end of each style's range of `members`.
    ends: Vec<u32>,
}

impl<T: Copy + Default> RepeatedGroups<T> {
    /// Groups `(style, member)` pairs by a counting sort. All styles must be from `styles`.
    pub fn new(styles: &StyleTable, pairs: &[(u32, T)]) -> Self {
        let mut ends = vec![0; styles.counts.len()];
        pairs.iter().for_each(|&(style, _)| ends[style as usize] += 1);
        let mut start = 0;
        for end in &mut ends {
            start += std::mem::replace(end, start);
        }
        let mut members = vec![T::default(); pairs.len()];
        for &(style, member) in pairs {
            members[ends[style as usize] as usize] = member;
            ends[style as usize] += 1;
        }
        Self { members, ends }
    }

    /// Iterates over the groups that are not empty.
    pub fn iter(&self) -> impl Iterator<Item = &[T]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        let groups = starts.zip(&self.ends).map(|(&start, &end)| start as usize..end as usize);
        groups.filter(|range| !range.is_empty()).map(|range| &self.members[range])
    }
}

impl BlockTree<'_> {
    /// For each container, the indices from its first block to its last. Empty if it has no block.
    pub fn compute_block_ranges(&self) -> Vec<Extent> {
        let containers = self.containers();
        let mut ranges = vec![Extent::default(); containers.len()];
        let extend = |range: &mut Extent, other: Extent| match (range.end, other.end) {
            (_, 0) => {}
            (0, _) => *range = other,
            _ => {
                (range.start, range.end) = (range.start.min(other.start), range.end.max(other.end))
            }
        };
        for index in 0..self.blocks.len() {
            let range = &mut ranges[self.record(index).container as usize];
            extend(range, Extent::new(index, index + 1));
        }
        for id in (1..containers.len()).rev() {
            let range = ranges[id];
            extend(&mut ranges[containers[id].parent as usize], range);
        }
        ranges
    }
}
