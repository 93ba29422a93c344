//! Inserts the blocks built from the state among those of the page.

use foldhash::HashSet;

use crate::document::{Container, Extent, Outlink, ROOT, Record, SpanRecord, Store, Symbol, Tag};

/// Inserts the blocks of `content` into `page`, and appends `content_outlinks` to `outlinks`.
/// Blocks that the page repeats, such as the headline and a teaser, are taken from `content`.
pub(super) fn insert_content(
    page: &mut Store,
    outlinks: &mut Vec<Outlink>,
    content: &Store,
    mut content_outlinks: Vec<Outlink>,
) {
    let get_text = |store: &'_ Store, record: &Record| store.text[record.text.range()].to_owned();
    let content_texts: HashSet<_> =
        content.records.iter().map(|it| get_text(content, it)).collect();
    let is_repeated = |record: &Record| {
        record.words > 0 && !record.dropped && content_texts.contains(&get_text(page, record))
    };
    let repeated: Vec<bool> = page.records.iter().map(is_repeated).collect();
    let index = find_insertion_index(page);
    let added = append_buffers(page, content);

    let (mut records, mut new_indices) = (Vec::new(), Vec::new());
    let content_start = repeated[..index].iter().filter(|is_repeated| !**is_repeated).count();
    for (old_index, (record, is_repeated)) in page.records.iter().zip(repeated).enumerate() {
        let shift = if old_index >= index { added.len() } else { 0 };
        new_indices.push((!is_repeated).then_some(records.len() + shift));
        records.extend((!is_repeated).then_some(*record));
    }
    records.splice(content_start..content_start, added);
    page.records = records;
    outlinks.iter_mut().for_each(|link| link.block = link.block.and_then(|it| new_indices[it]));
    content_outlinks
        .iter_mut()
        .for_each(|link| link.block = link.block.map(|it| it + content_start));
    outlinks.append(&mut content_outlinks);
}

/// Returns the index of the first block in the trailing `footer`, or else the number of blocks.
fn find_insertion_index(page: &Store) -> usize {
    let is_in_footer = |record: &Record| {
        page.ancestors(record.container).take(16).any(|(_, container)| container.tag == Tag::Footer)
    };
    page.records.iter().rposition(|record| !is_in_footer(record)).map_or(0, |index| index + 1)
}

/// Appends the text, spans and containers of `content` to `page`. Returns the records of `content`
/// with their indices adjusted.
fn append_buffers(page: &mut Store, content: &Store) -> Vec<Record> {
    let shift = |extent: Extent, offset: usize| {
        Extent::new(extent.range().start + offset, extent.range().end + offset)
    };
    let (text_offset, string_offset, span_offset) =
        (page.text.len(), page.strings.len(), page.spans.len());
    let container_offset = page.containers.len() as u32 - 1;
    let map_container = |id: u32| if id == ROOT { ROOT } else { id + container_offset };
    let symbols =
        (0..content.attributes.len() as u32).map(|it| content.attributes.text(Symbol(it)));
    let symbols: Vec<_> = symbols.map(|text| page.attributes.intern(text)).collect();
    let map_symbol = |symbol: Symbol| symbols[symbol.0 as usize];

    for hidden in content.hidden_text.resolve(&[]) {
        page.hidden_text.add([&*hidden.text], hidden.reason, text_offset);
    }
    page.inline_elements.append(&content.inline_elements, map_symbol);
    page.text.push_str(&content.text);
    page.strings.push_str(&content.strings);
    page.spans.extend(content.spans.iter().map(|span| SpanRecord {
        url: shift(span.url, string_offset),
        alt: shift(span.alt, string_offset),
        ..*span
    }));
    page.containers.extend(content.containers[1..].iter().map(|container| {
        let mut copy: Container = *container;
        copy.parent = map_container(container.parent);
        copy.attributes = container.attributes.map(map_symbol);
        copy
    }));
    let map_record = |record: &Record| Record {
        container: map_container(record.container),
        inline_class: map_symbol(record.inline_class),
        footnote_id: map_symbol(record.footnote_id),
        footnote_label: map_symbol(record.footnote_label),
        text: shift(record.text, text_offset),
        spans: shift(record.spans, span_offset),
        language: shift(record.language, string_offset),
        anchor: shift(record.anchor, string_offset),
        ..*record
    };
    content.records.iter().map(map_record).collect()
}
