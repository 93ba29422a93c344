//! Measures how much each block resembles a byline, a post's text, or the template around posts.

use std::cell::OnceCell;
use std::ops::{Add, Range, Sub};

use foldhash::HashMap;

use super::date_text::{DateText, find_date_texts};
use super::roles::{NameCache, Roles, is_profile_url};
use crate::document::text::ends_sentence;
use crate::document::{BlockTree, Extent, SpanKind, Tag, Totals};
use crate::{Block, BlockKind};

/// A longer block is not a byline.
pub(super) const MAX_BYLINE_WORDS: u32 = 24;

/// A larger element is not an author's panel or a signature, whatever its name.
const MAX_PANEL_BLOCKS: usize = 40;

/// A longer text is not part of the template, even if it is repeated.
const MAX_TEMPLATE_BYTES: usize = 400;

/// The weighted words of likely content are at least this share of its unlinked words.
const MIN_PROSE_RATIO: f32 = 0.4;

/// The sums of the measures of some blocks.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Measures {
    /// Words that users wrote, weighted by the caller's estimate that they are content.
    pub prose: f32,
    /// Words of bylines, controls and signatures.
    pub template: f32,
    /// The numbers of blocks that show an author and a date.
    pub authors: u32,
    pub dates: u32,
}

impl Measures {
    pub fn has_byline(&self) -> bool {
        self.authors + self.dates > 0
    }

    pub fn has_full_byline(&self) -> bool {
        self.authors > 0 && self.dates > 0
    }
}

impl Add for Measures {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            prose: self.prose + other.prose,
            template: self.template + other.template,
            authors: self.authors + other.authors,
            dates: self.dates + other.dates,
        }
    }
}

impl Sub for Measures {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            prose: self.prose - other.prose,
            template: self.template - other.template,
            authors: self.authors - other.authors,
            dates: self.dates - other.dates,
        }
    }
}

/// The measures of a page's blocks, and the properties of their containers.
pub(crate) struct Evidence<'a> {
    pub tree: BlockTree<'a>,
    pub names: NameCache<'a>,
    /// For each container, its range of blocks.
    ranges: Vec<Extent>,
    /// For each container, its blocks with a positive weight, and its words of full weight.
    totals: Vec<Totals>,
    /// For each container, the roles that apply to all of its blocks.
    inherited_roles: Vec<Roles>,
    /// Prefix sums, with one more entry than there are blocks.
    measures_before: Vec<Measures>,
    texts: Vec<ShortText>,
    /// For each block, its index in `texts`, or `u32::MAX` if it is long, quoted or excluded.
    text_ids: Vec<u32>,
}

/// A distinct short text. Templates repeat most of them in every post.
#[derive(Default)]
struct ShortText {
    count: u32,
    dates: OnceCell<Vec<DateText>>,
}

impl<'a> Evidence<'a> {
    /// `weights` has, for each block, an estimate from 0 to 1 that it is content. A block of weight 0
    /// is ignored.
    pub fn new(tree: BlockTree<'a>, weights: &[f32]) -> Self {
        let (names, ranges) = (NameCache::new(tree.store), tree.compute_block_ranges());
        let included = (0..weights.len()).filter(|&index| weights[index] > 0.0);
        let totals = tree.aggregate_up(included.map(|index| {
            let words = if weights[index] >= 1.0 { tree.record(index).words } else { 0 };
            (index, Totals { blocks: 1, words, unlinked_words: 0 })
        }));
        let inherited_roles = tree.propagate_down(Roles::empty(), |id, &outer| {
            let container = &tree.containers()[id];
            if ranges[id].range().len() > MAX_PANEL_BLOCKS || totals[id].blocks == 0 {
                return outer;
            }
            let own_roles = names.get_roles(container);
            let mut roles = own_roles & (Roles::USER | Roles::QUOTE | Roles::APPENDIX);
            // A whole post may have a name such as `by-author`, and its body `user-content`.
            if totals[id].words > MAX_BYLINE_WORDS || own_roles.contains(Roles::BODY) {
                roles.remove(Roles::USER);
            }
            outer | roles
        });
        let mut evidence = Self {
            tree,
            names,
            ranges,
            totals,
            inherited_roles,
            measures_before: Vec::new(),
            texts: Vec::new(),
            text_ids: Vec::new(),
        };
        evidence.intern_texts(weights);
        Self { measures_before: evidence.compute_prefix_sums(weights), ..evidence }
    }

    /// Whether `container` has a block with a positive weight.
    pub fn is_included(&self, container: u32) -> bool {
        self.totals[container as usize].blocks > 0
    }

    /// The dates in the text of the block at `index`, if it is short.
    pub fn get_dates(&self, index: usize) -> &[DateText] {
        let text = self.texts.get(self.text_ids[index] as usize);
        text.map_or(&[], |text| {
            text.dates.get_or_init(|| find_date_texts(self.tree.blocks[index].text()))
        })
    }

    pub fn get_range(&self, container: u32) -> Range<usize> {
        self.ranges[container as usize].range()
    }

    /// The sums over `blocks`, which may be empty or reversed.
    pub fn sum(&self, blocks: Range<usize>) -> Measures {
        self.measures_before[blocks.end.max(blocks.start)] - self.measures_before[blocks.start]
    }

    /// Whether `blocks` have text, and most of it is likely content.
    pub fn is_prose(&self, blocks: Range<usize>) -> bool {
        let get_totals = |index| Totals::from_record(self.tree.record(index));
        let words: u32 = blocks.clone().map(|index| get_totals(index).unlinked_words).sum();
        words > 0 && self.sum(blocks).prose >= MIN_PROSE_RATIO * words as f32
    }

    /// The roles of the block's panel, quote or signature.
    pub fn get_inherited_roles(&self, block: &Block) -> Roles {
        self.inherited_roles[block.record().container as usize]
    }

    /// The roles of the block's element and of its first inline element.
    pub fn get_own_roles(&self, block: &Block) -> Roles {
        self.names.get_roles(block.container()) | self.names.get(block.record().inline_class).roles
    }

    fn intern_texts(&mut self, weights: &[f32]) {
        let mut ids: HashMap<&str, u32> =
            HashMap::with_capacity_and_hasher(weights.len(), Default::default());
        self.text_ids = vec![u32::MAX; weights.len()];
        for (index, block) in self.tree.blocks.iter().enumerate() {
            if weights[index] > 0.0
                && block.text().len() <= MAX_TEMPLATE_BYTES
                && !self.get_inherited_roles(block).contains(Roles::QUOTE)
            {
                let id = *ids.entry(block.text()).or_insert_with(|| {
                    self.texts.push(ShortText::default());
                    self.texts.len() as u32 - 1
                });
                self.texts[id as usize].count += 1;
                self.text_ids[index] = id;
            }
        }
    }

    fn compute_prefix_sums(&self, weights: &[f32]) -> Vec<Measures> {
        let mut total = Measures::default();
        let totals = weights.iter().enumerate().map(|(index, &weight)| {
            if weight > 0.0 {
                total = total + self.measure_block(index, weight);
            }
            total
        });
        std::iter::once(Measures::default()).chain(totals).collect()
    }

    fn measure_block(&self, index: usize, weight: f32) -> Measures {
        let block = &self.tree.blocks[index];
        let is_repeated =
            self.texts.get(self.text_ids[index] as usize).is_some_and(|text| text.count > 1);
        let Totals { words, unlinked_words, .. } = Totals::from_record(block.record());
        let inherited = self.get_inherited_roles(block);
        let as_prose = |words: f32| Measures { prose: words * weight, ..Measures::default() };
        let as_template = |words: f32| Measures { template: words, ..Measures::default() };
        if inherited.contains(Roles::QUOTE) {
            return as_prose(unlinked_words as f32 / 2.0);
        }
        if words == 0 {
            return as_prose(f32::from(block.kind() != BlockKind::Rule) / 4.0);
        }
        let is_short = words <= MAX_BYLINE_WORDS && block.kind() != BlockKind::Code;
        let is_sentence = unlinked_words > 3 && ends_sentence(block.text());
        if is_short && !is_sentence {
            let own_roles = self.get_own_roles(block);
            let is_named_author = inherited.contains(Roles::USER)
                || own_roles.contains(Roles::USER)
                    && (own_roles.contains(Roles::NAME) || !own_roles.contains(Roles::BODY));
            let has_author = unlinked_words <= MAX_BYLINE_WORDS / 2
                && (is_named_author || has_profile_link(block));
            // A date in a longer text is its subject.
            let has_date = self
                .get_dates(index)
                .iter()
                .any(|date| date.is_precise || date.range.len() * 5 >= block.text().len());
            if has_author || has_date {
                let (authors, dates) = (has_author.into(), has_date.into());
                return Measures { authors, dates, ..as_template(3.0) };
            }
        }
        if inherited.contains(Roles::APPENDIX) {
            as_template(words as f32)
        } else if block.container().tag == Tag::Button || (is_repeated && weight < 1.0) {
            as_template(words.min(8) as f32)
        } else if is_repeated {
            as_prose(unlinked_words as f32 / 4.0)
        } else if unlinked_words == 0 && weight < 1.0 {
            as_template(0.5)
        } else {
            as_prose(unlinked_words as f32)
        }
    }
}

/// Whether `block` links to a profile, other than in a mention.
fn has_profile_link(block: &Block) -> bool {
    let Totals { unlinked_words, .. } = Totals::from_record(block.record());
    block.span_records().iter().any(|span| {
        let (text, range) = (block.text(), span.text.range());
        let is_mention = || {
            (text[range.clone()].starts_with('@') || text[..range.start].ends_with('@'))
                && (unlinked_words > 1 || range.end < text.len())
        };
        span.mark == SpanKind::Link
            && !is_mention()
            && is_profile_url(&block.store.strings[span.url.range()])
    })
}
