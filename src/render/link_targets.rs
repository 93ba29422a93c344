//! Pairs the links to the page itself with the rendered blocks that they target.

use foldhash::{HashMap, HashSet};
use percent_encoding::percent_decode_str;
use url::Position;

use super::{Footnotes, RenderOptions};
use crate::document::{AttributeKind, Block, SpanKind};

/// The prefix of the ids of footnotes.
pub(super) const FOOTNOTE_ID_PREFIX: &str = "fn-";

#[derive(Default)]
pub(super) struct LinkTargets<'a> {
    /// The resolved URLs whose targets are rendered.
    urls: HashSet<String>,
    /// The ids to write before each block, by its index among the rendered blocks.
    ids: HashMap<usize, Vec<&'a str>>,
}

impl<'a> LinkTargets<'a> {
    pub fn from_blocks(
        blocks: &'a [Block],
        footnotes: &Footnotes<'_>,
        options: &RenderOptions,
    ) -> Self {
        let mut targets = Self::default();
        let iter_rendered =
            || blocks.iter().enumerate().filter(|(_, block)| options.includes_block(block));
        let urls: Vec<String> = iter_rendered()
            .filter(|_| options.links)
            .flat_map(|(_, block)| iter_own_urls(block, footnotes))
            .collect();
        if urls.is_empty() {
            return targets;
        }
        // As in a browser, the first element with an id is its target.
        let (mut block_indices, mut visited) = (HashMap::default(), HashSet::default());
        for (index, block) in iter_rendered() {
            let store = &*block.store;
            let ancestors =
                store.ancestors(block.record().container).take_while(|(id, _)| visited.insert(*id));
            let ids = ancestors
                .map(|(_, element)| store.attributes.text(element.attribute(AttributeKind::Id)));
            let is_usable = |id: &&str| {
                !id.is_empty() && (footnotes.is_empty() || !id.starts_with(FOOTNOTE_ID_PREFIX))
            };
            for id in block.target_name().into_iter().chain(ids).filter(is_usable) {
                block_indices.entry(id).or_insert(index);
            }
        }
        let mut used_ids = HashSet::default();
        for url in urls {
            let fragment = url.split_once('#').map_or("", |(_, fragment)| fragment);
            let decoded = percent_decode_str(fragment).decode_utf8_lossy();
            let target =
                block_indices.get_key_value(fragment).or(block_indices.get_key_value(&*decoded));
            let Some((&id, &index)) = target else { continue };
            if used_ids.insert(id) {
                targets.ids.entry(index).or_default().push(id);
            }
            targets.urls.insert(url);
        }
        targets
    }

    pub fn get_ids(&self, block_index: usize) -> &[&'a str] {
        self.ids.get(&block_index).map_or(&[], Vec::as_slice)
    }

    /// Returns only the fragment of `url` if its target is rendered, and otherwise all of it.
    pub fn shorten_url<'u>(&self, url: &'u str) -> &'u str {
        let is_own = !self.urls.is_empty() && self.urls.contains(url);
        url.find('#').filter(|_| is_own).map_or(url, |offset| &url[offset..])
    }
}

/// The resolved URLs of the links of `block` to a fragment of its page, except for footnote references.
fn iter_own_urls(block: &Block, footnotes: &Footnotes<'_>) -> impl Iterator<Item = String> {
    let store = &*block.store;
    let page_url = store.base.as_ref().map_or("", |base| &base[..Position::AfterQuery]);
    let links = block.span_records().iter().filter(move |span| {
        span.mark == SpanKind::Link
            && !span.text.range().is_empty()
            && store.strings[span.url.range()].contains('#')
            && footnotes.resolve_reference(block, span).is_none()
    });
    let urls = links.filter_map(|span| store.resolve_span_url(span));
    urls.filter(move |url| url.strip_prefix(page_url).is_some_and(|rest| rest.starts_with('#')))
}
