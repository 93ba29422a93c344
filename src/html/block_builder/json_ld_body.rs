//! Fallback for an article whose text is only in the JSON-LD `articleBody`.

use super::dropped::DroppedText;
use super::text_buffer::TextBuffer;
use super::{BuildOutput, MetadataNode};
use crate::document::{AttributeKind, Container, ROOT, Record, SourceRange, Store, Tag};

/// A body up to this length is treated as a summary, unless the page text is no longer than it.
const MAX_SUMMARY_BYTES: usize = 150;

impl BuildOutput<'_> {
    /// Marks the blocks of `content`, which comes from JSON, that repeat text dropped from the page.
    pub(in crate::html) fn drop_repeated_text(&self, content: &mut Store) {
        let dropped_text = DroppedText::from_store(&self.store);
        for record in &mut content.records {
            record.dropped |= dropped_text.overlaps(&content.text[record.text.range()]);
        }
    }
}

/// Whether the page text contains at most a third of up to 16 evenly spaced samples of `body`.
pub(super) fn is_missing_from_page(body: &str, store: &Store) -> bool {
    if body.len() <= MAX_SUMMARY_BYTES && store.text.len() > body.len() {
        return false;
    }
    // Samples exclude punctuation, which often differs between JSON-LD and HTML.
    let samples = (0..16).filter_map(|sample_index| {
        let start =
            (body.len() * sample_index / 16..).find(|index| body.is_char_boundary(*index))?;
        let phrases = body[start..].split(|c: char| c != ' ' && !c.is_alphanumeric());
        let phrase = phrases.take(8).map(str::trim).find(|phrase| phrase.len() >= 18)?;
        phrase.get(..(18..).find(|index| phrase.is_char_boundary(*index))?)
    });
    let (match_count, sample_count) =
        samples.fold((0, 0), |(match_count, sample_count), sample| {
            (match_count + u32::from(store.text.contains(sample)), sample_count + 1)
        });
    if sample_count == 0 { body.len() > store.text.len() } else { match_count * 3 <= sample_count }
}

/// Returns the range that covers the JSON-LD scripts with an `articleBody`.
pub(super) fn locate_scripts(metadata_nodes: &[MetadataNode<'_>]) -> SourceRange {
    let mut source = SourceRange::default();
    for MetadataNode { node, .. } in metadata_nodes {
        let text = node.first_child().filter(|_| node.tag() == Some(Tag::Script));
        if let Some(text) = text.filter(|text| text.text().contains("articleBody")) {
            source.include(node.source_range());
            source.include(text.source_range());
        }
    }
    source
}

/// Further lines join the last paragraph, which bounds the memory for the blocks.
const MAX_PARAGRAPHS: usize = 100_000;

/// Inserts one paragraph per line of `body`. They follow the prefix of `body` that the page already
/// contains, or else the `h1`, or else the last block.
pub(super) fn insert_paragraphs(
    store: &mut Store,
    mut body: &str,
    is_dropped: bool,
    source: SourceRange,
) {
    let mut preceding_index = store.records.iter().position(|record| record.level == 1);
    let dropped_text = DroppedText::from_store(store);
    for (index, record) in store.records.iter().enumerate().filter(|(_, record)| record.words >= 4)
    {
        let text = &store.text[record.text.range()];
        if let Some(remainder) = body.trim_start().strip_prefix(text) {
            (body, preceding_index) = (remainder, Some(index));
        }
    }
    let mut article = Container::new(ROOT, Tag::Article, 0);
    article.attributes[AttributeKind::Itemprop as usize] = store.attributes.intern("articleBody");
    let parent = store.containers.len() as u32;
    store.containers.push(article);
    let (mut buffer, original_count) = (TextBuffer::default(), store.records.len());
    for paragraph in body.splitn(MAX_PARAGRAPHS, '\n') {
        buffer.start_next_block(store);
        buffer.push_text(store, paragraph);
        if buffer.has_text(store) {
            let dropped = is_dropped || dropped_text.overlaps(paragraph);
            let (text, spans) = buffer.finish_block(store);
            let container = store.containers.len() as u32;
            store.containers.push(Container::new(parent, Tag::P, 0));
            store.add_record(Record {
                container,
                text,
                spans,
                dropped,
                source,
                ..Record::default()
            });
        }
    }
    let added_count = store.records.len() - original_count;
    store.records[preceding_index.map_or(original_count, |index| index + 1)..]
        .rotate_right(added_count);
}
