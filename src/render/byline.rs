//! Builds the line `**author** · date` above each post, as a paragraph that is escaped like any other.

use crate::document::text::collapse_whitespace;
use crate::document::{Block, Extent, ROOT, Record, SpanKind, SpanRecord, Store};
use crate::structured::Byline;

/// Where a byline is written.
pub(super) struct BylineAnchor {
    /// The index, among the rendered blocks, of the block that it precedes.
    pub host_index: usize,
    /// The highest id of that block's containers that enclose the byline too.
    pub last_container: u32,
}

/// The bylines of one output, in order.
#[derive(Default)]
pub(crate) struct Bylines {
    anchors: Vec<BylineAnchor>,
    blocks: Vec<Block>,
}

impl Bylines {
    /// `rendered` has the sorted indices in `document` of the rendered blocks.
    pub fn new(bylines: &[Byline], document: &[Block], rendered: &[usize]) -> Self {
        if bylines.is_empty() {
            return Self::default();
        }
        let (mut store, mut anchors) = (Store::with_capacity(0), Vec::new());
        for byline in bylines {
            let Ok(host_index) = rendered.binary_search(&byline.block) else { continue };
            // Containers are in preorder. One that opens at the host, such as a quote at the start of
            // a post, belongs to the post's body.
            let previous = byline.block.checked_sub(1).map(|index| &document[index]);
            let last_container = previous.map_or(ROOT, |block| block.record().container);
            anchors.push(BylineAnchor { host_index, last_container });
            add_paragraph(&mut store, byline);
        }
        Self { anchors, blocks: store.into_blocks() }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&BylineAnchor, &Block)> {
        self.anchors.iter().zip(&self.blocks)
    }
}

fn add_paragraph(store: &mut Store, byline: &Byline) {
    let [author, date] = [&byline.author, &byline.date_text]
        .map(|text| collapse_whitespace(text.as_deref().unwrap_or_default()));
    let (text_start, spans_start) = (store.text.len(), store.spans.len());
    let separator = if author.is_empty() || date.is_empty() { "" } else { " · " };
    store.text.extend([&author, separator, &date]);
    let link = byline.author_url.as_deref().map(|url| (SpanKind::Link, url));
    for (mark, url) in std::iter::once((SpanKind::Strong, "")).chain(link) {
        let (text, url) = (Extent::new(0, author.len()), store.add_string(url));
        store.spans.push(SpanRecord { mark, text, url, alt: Extent::default() });
    }
    store.add_record(Record {
        text: Extent::new(text_start, store.text.len()),
        spans: Extent::new(spans_start, store.spans.len()),
        ..Record::default()
    });
}
