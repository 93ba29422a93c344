//! Detects ids that documentation generators derive from headings. Such an id names the topic of a
//! section, not its role: `<section id="comments">` is then not a comment thread.

use foldhash::HashMap;

use super::words::hash_words;
use super::{AttributeKind, BlockKind, Record, Store, Symbol};

/// Returns the sorted ids of the containers whose `id` is a slug of their heading. A blog's comment
/// thread may also be titled "Comments", so a section must have a similar parent or sibling.
pub(super) fn find_slug_sections(store: &Store) -> Vec<u32> {
    let get_container = |id: u32| &store.containers[id as usize];
    let find_section = |heading: &Record| {
        let section = get_container(heading.container).parent;
        let id = store.attributes.text(get_container(section).attribute(AttributeKind::Id));
        (!id.is_empty() && is_slug(id, &store.text[heading.text.range()])).then_some(section)
    };
    let headings = store.records.iter().filter(|record| record.kind == BlockKind::Heading);
    let mut sections: Vec<u32> = headings.filter_map(find_section).collect();
    sections.sort_unstable();
    let sibling_key =
        |id: u32| (get_container(id).parent, get_container(id).attribute(AttributeKind::Class).0);
    let mut sibling_counts: HashMap<_, u32> = HashMap::default();
    sections.iter().for_each(|&id| *sibling_counts.entry(sibling_key(id)).or_default() += 1);
    let has_similar_section = |id: &u32| {
        let section = get_container(*id);
        let is_nested = sections.binary_search(&section.parent).is_ok()
            && get_container(section.parent).tag == section.tag;
        let has_similar_sibling = sibling_counts[&sibling_key(*id)] > 1;
        is_nested
            || (has_similar_sibling && section.attribute(AttributeKind::Class) != Symbol::NONE)
    };
    sections.iter().copied().filter(has_similar_section).collect()
}

/// Whether `id` and `heading` have the same words, ignoring digits.
fn is_slug(id: &str, heading: &str) -> bool {
    fn hash_alphabetic_words(text: &str) -> impl Iterator<Item = u32> {
        text.split(|c: char| !c.is_alphabetic()).flat_map(hash_words)
    }
    hash_alphabetic_words(id).eq(hash_alphabetic_words(heading))
}
