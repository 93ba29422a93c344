//! Resolves the name of a start tag, and stores its attributes in the tree.

use std::ops::Range;

use super::Selectors;
use super::fast_path::ParsedTag;
use super::lexer::Lexer;
use super::name_cache::NameCache;
use super::tags::TagInfo;
use super::tree::{AttrKey, TextSpan, Tree};
use crate::document::{Extent, SourceRange};
use crate::html::attr::Attr;

/// A page, or the content of a `noscript` element.
#[derive(Clone, Copy)]
pub(super) struct Markup<'m> {
    pub text: &'m str,
    /// The offset of `text` in the tree's text.
    pub offset: u32,
}

impl Markup<'_> {
    #[inline(always)]
    pub fn to_span(self, range: &Range<usize>) -> TextSpan {
        TextSpan { start: self.offset + range.start as u32, end: self.offset + range.end as u32 }
    }

    #[inline(always)]
    pub fn locate(self, range: &Range<usize>) -> SourceRange {
        let TextSpan { start, end } = self.to_span(range);
        SourceRange { start, end }
    }
}

pub(super) struct TagReader<'s> {
    selectors: &'s Selectors,
    /// Whether formatting elements are reconstructed in later blocks, as the standard specifies.
    reconstructs: bool,
    tags: NameCache<TagInfo>,
    keys: NameCache<Option<AttrKey>>,
}

impl<'s> TagReader<'s> {
    pub fn new(selectors: &'s Selectors) -> Self {
        Self { selectors, reconstructs: true, tags: NameCache::new(), keys: NameCache::new() }
    }

    pub fn disable_reconstruction(&mut self) {
        (self.reconstructs, self.tags) = (false, NameCache::new());
    }

    #[inline(always)]
    pub fn resolve_tag(&mut self, tree: &mut Tree, markup: Markup, name: Range<usize>) -> &TagInfo {
        self.tags.get(markup.text, name, |name| TagInfo::resolve(name, tree, self.reconstructs))
    }

    /// Reads the rest of the start tag `name`. Stores the attributes that have a key, and the offset
    /// of the others. Returns `None` if the tag is truncated.
    #[inline(always)]
    pub fn read_start_tag(
        &mut self,
        tree: &mut Tree,
        markup: Markup,
        lexer: &mut Lexer,
        name: Range<usize>,
    ) -> Option<ParsedTag> {
        let (mut attrs, mut skipped_start) = (tree.begin_attrs(), usize::MAX);
        while let Some(attr) = lexer.next_attribute() {
            let name_start = attr.name.start;
            let key =
                *self.keys.get(markup.text, attr.name, |name| self.selectors.resolve_key(name));
            if let Some(key) = key {
                tree.add_attr(&mut attrs, key, markup.to_span(&attr.value), attr.escaped);
            }
            if key.is_none_or(|key| usize::from(key) >= Attr::ALL.len()) {
                skipped_start = skipped_start.min(name_start);
            }
        }
        if skipped_start != usize::MAX {
            tree.add_attr_source(&mut attrs, markup.to_span(&(skipped_start..markup.text.len())));
        }
        let is_self_closing = lexer.finish_tag()?;
        let source = markup.locate(&(name.start - 1..lexer.offset()));
        Some(ParsedTag { name: Extent::new(name.start, name.end), attrs, source, is_self_closing })
    }
}
