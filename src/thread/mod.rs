//! Divides a thread into posts, with their authors and dates, from blocks and their tree alone.
//!
//! `evidence` measures the blocks, `bodies` picks the repeated group that holds the posts' text,
//! `layout` divides the page around it, and `fields` chooses the bylines by a vote over the template.

mod bodies;
mod date_text;
mod evidence;
mod fields;
mod layout;
mod name;
mod roles;

use std::ops::Range;

use foldhash::HashSet;

pub(crate) use self::bodies::MAX_BYLINE_DISTANCE;
pub(crate) use self::evidence::Evidence;
use self::fields::find_fields;
pub(crate) use self::fields::{Field, Fields};
pub(crate) use self::layout::PostLayout;
use self::layout::{find_layouts, sum_bylines};
pub(crate) use self::roles::{Roles, is_profile_url};
use crate::document::{BlockTree, Hints, SpanKind, Tag};
use crate::{Block, BlockKind};

/// A longer text under a name such as `expand` is the collapsed text, not its control.
const MAX_CONTROL_WORDS: usize = 4;

/// A post's author and date, each with the index of the block that shows it.
#[derive(Clone, Debug)]
pub(crate) struct Attribution {
    pub body: Range<usize>,
    pub author: Option<(usize, String)>,
    pub author_url: Option<String>,
    pub date: Option<(usize, String)>,
}

pub(crate) struct Thread<'a> {
    pub evidence: Evidence<'a>,
    pub posts: Vec<PostLayout>,
    /// Indexed like `posts`.
    pub fields: Vec<Fields<'a>>,
}

impl<'a> Thread<'a> {
    /// Finds the posts in `scope`. `weights` has, for each block, an estimate from 0 to 1 that it is
    /// content. An opening post with its own markup is looked for from `opening_start`.
    pub fn find(
        tree: BlockTree<'a>,
        weights: &[f32],
        scope: Range<usize>,
        opening_start: Option<usize>,
    ) -> Option<Self> {
        let evidence = Evidence::new(tree, weights);
        let posts = find_layouts(&evidence, scope, opening_start);
        let signed = posts.iter().filter(|post| sum_bylines(&evidence, post).has_byline());
        if signed.count() * 2 <= posts.len() {
            return None;
        }
        let fields = find_fields(&evidence, &posts);
        let thread = Self { evidence, posts, fields };
        let signed_count = thread.count_posts(|fields| match thread.posts.len() {
            1 => fields.author.is_some() && (fields.date.is_some() || fields.has_profile()),
            _ => fields.author.is_some() || fields.date.is_some(),
        });
        (signed_count * 2 > thread.posts.len() && !thread.is_list_of_teasers()).then_some(thread)
    }

    /// Whether the block at `index` of `post`'s body is a control, a signature or a separator.
    pub fn is_template(&self, post: &PostLayout, index: usize) -> bool {
        let blocks = self.evidence.tree.blocks;
        let is_appendix = |index: usize| {
            self.evidence.get_inherited_roles(&blocks[index]).contains(Roles::APPENDIX)
        };
        let block = &blocks[index];
        let is_control = block.container().tag == Tag::Button
            || block.container().hints.contains(Hints::MORE) && block.words() <= MAX_CONTROL_WORDS;
        let is_edge = index == post.body.start || index + 1 == post.body.end;
        is_control
            || block.kind() == BlockKind::Rule && is_edge
            || is_appendix(index) && !is_appendix(post.body.start)
    }

    pub fn list_attributions(&self) -> Vec<Attribution> {
        let to_owned = |field: &Field<'_>| (field.block_index, field.text().to_owned());
        let attributions = self.posts.iter().zip(&self.fields).map(|(post, fields)| Attribution {
            body: post.body.clone(),
            author: fields.author.as_ref().map(to_owned),
            author_url: fields.author.as_ref().and_then(Field::resolve_url),
            date: fields.date.as_ref().map(to_owned),
        });
        attributions.collect()
    }

    pub fn count_posts(&self, predicate: impl Fn(&Fields<'_>) -> bool) -> usize {
        self.fields.iter().filter(|fields| predicate(fields)).count()
    }

    pub fn count_prose_posts(&self) -> usize {
        self.posts.iter().filter(|post| self.evidence.is_prose(post.body.clone())).count()
    }

    /// Whether most posts have a headline of their own that links to another page.
    fn is_list_of_teasers(&self) -> bool {
        self.has_distinct_headlines(|block| {
            block.span_records().iter().any(|span| {
                let url = &block.store.strings[span.url.range()];
                span.mark == SpanKind::Link
                    && span.text.range().len() * 2 > block.text().len()
                    && !url.contains('#')
                    && !is_profile_url(url)
            })
        })
    }

    /// Whether most posts start with different blocks that are not bylines and satisfy `is_headline`.
    pub fn has_distinct_headlines(&self, is_headline: impl Fn(&Block) -> bool) -> bool {
        let find_headline = |(post, fields): (&PostLayout, &Fields<'_>)| {
            let is_candidate = |index: &usize| {
                let block = &self.evidence.tree.blocks[*index];
                block.words() >= 3
                    && fields.date.as_ref().is_none_or(|date| date.block_index != *index)
                    && !self
                        .evidence
                        .get_inherited_roles(block)
                        .intersects(Roles::USER | Roles::QUOTE)
                    && is_headline(block)
            };
            let index = (post.blocks.start..=post.body.start).find(is_candidate)?;
            Some(self.evidence.tree.blocks[index].text())
        };
        let headlines: HashSet<&str> =
            self.posts.iter().zip(&self.fields).filter_map(find_headline).collect();
        headlines.len() > 2 && headlines.len() * 3 > self.posts.len() * 2
    }
}
