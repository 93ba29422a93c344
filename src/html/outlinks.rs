//! Collects every link of a page, for crawlers.

use foldhash::HashMap;

use super::attr::Attr;
use super::block_builder::{
    BuildOutput, get_text_or_separator, iterate_content_nodes, truncate_attribute,
};
use super::parser::{Node, Tree};
use crate::document::text::collapse_whitespace;
use crate::document::{Outlink, Tag, UrlBudget, resolve_url};

pub(super) fn collect_outlinks<'t>(tree: &'t Tree<'t>, output: &BuildOutput<'t>) -> Vec<Outlink> {
    let records = &output.store.records;
    let mut sorted_block_indices: Vec<usize> = (0..records.len()).collect();
    sorted_block_indices.sort_by_key(|&block| records[block].text.end);
    let find_block_at_offset = |offset: u32| {
        let index = sorted_block_indices.partition_point(|&block| records[block].text.end < offset);
        sorted_block_indices
            .get(index)
            .copied()
            .filter(|&block| records[block].text.start <= offset)
    };
    // Slots and table footers are traversed out of source order.
    let anchor_offsets: HashMap<_, _> =
        output.anchors.iter().map(|(anchor, offset)| (anchor.id(), *offset)).collect();
    let (mut budget, mut previous_href) = (UrlBudget::new(&output.store), None);
    let links = tree
        .root()
        .descendants()
        .filter(|node| node.tag() == Some(Tag::A) || node.name() == "area");
    links
        .filter_map(|link| {
            let block =
                anchor_offsets.get(&link.id()).and_then(|offset| find_block_at_offset(*offset));
            let (href, rel) = (link.attr(Attr::Href)?, link.attr(Attr::Rel).unwrap_or_default());
            let is_repeated =
                previous_href.replace(href.clone()).is_some_and(|previous| previous == href);
            if !budget.try_charge(&href, if is_repeated { href.len() + rel.len() } else { 0 }) {
                return None;
            }
            let url = resolve_url(output.store.base.as_ref(), &href)?;
            let rel = truncate_attribute(&rel).split_whitespace().map(str::to_lowercase).collect();
            Some(Outlink { url, text: extract_link_text(link), rel, block, in_content: false })
        })
        .collect()
}

fn extract_link_text(link: Node<'_>) -> String {
    // Stop at a nested link (malformed HTML), so that its text is not read once per nesting level.
    let link_nodes = || {
        iterate_content_nodes(link).take_while(|node| *node == link || node.tag() != Some(Tag::A))
    };
    let text = collapse_whitespace(&link_nodes().map(get_text_or_separator).collect::<String>());
    if !text.is_empty() {
        return text;
    }
    let alt =
        link_nodes().find_map(|node| node.attr(Attr::Alt).or_else(|| node.attr(Attr::AriaLabel)));
    collapse_whitespace(&alt.unwrap_or_default())
}
