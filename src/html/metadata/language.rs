//! The declared language of a page's content.

use std::borrow::Cow;

use encoding_rs::Encoding;

use super::json_ld::Key;
use super::layout::{PageLayout, is_long_block};
use super::main_entity::PageEntities;
use super::meta_tags::{Field, MetaTags};
use crate::document::Tag;
use crate::html::attr::Attr;
use crate::html::parser::Node;

/// The number of long blocks that vote, so that one quotation does not decide the language.
const VOTING_BLOCK_COUNT: usize = 3;

/// Returns the `lang` of the content's nearest ancestor that has one, or else a declared language.
pub(super) fn extract_language(
    meta_tags: &MetaTags<'_>,
    entities: &PageEntities<'_>,
    page: &PageLayout<'_>,
) -> Option<String> {
    let json_ld_objects = entities.main.iter().flat_map(|entity| entity.entities(Key::Language));
    let json_ld_codes = json_ld_objects.filter_map(|language| language.text(Key::AlternateName));
    let declared = meta_tags.values(Field::Language).chain(entities.texts(Key::Language));
    let html = page.metadata_nodes.iter().map(|it| it.node).find(|it| it.tag() == Some(Tag::Html));
    find_content_language(page)
        .or_else(|| parse_language_tag(&read_lang_attribute(html?)?))
        .or_else(|| declared.chain(json_ld_codes).find_map(parse_language_tag))
}

fn find_content_language(page: &PageLayout<'_>) -> Option<String> {
    let read_language = |index: usize| {
        let ancestors = std::iter::successors(page.find_block_node(index), |node| node.parent());
        ancestors.filter_map(read_lang_attribute).find_map(|value| parse_language_tag(&value))
    };
    let paragraphs = (page.headline..page.blocks.len()).filter(|index| {
        let block = &page.blocks[*index];
        block.region().is_none() && block.widget().is_none() && is_long_block(block)
    });
    let mut voters: Vec<usize> = paragraphs.take(VOTING_BLOCK_COUNT).collect();
    if voters.len() != 1 && voters.len() < VOTING_BLOCK_COUNT {
        voters.push(page.headline);
    }
    let mut votes = voters.into_iter().map(read_language);
    let first = votes.next()?;
    // If the first two disagree, the third decides.
    if votes.next().is_none_or(|second| second == first) { first } else { votes.next()? }
}

fn read_lang_attribute(node: Node<'_>) -> Option<Cow<'_, str>> {
    node.attrs().find(|attr| matches!(attr, Attr::Lang | Attr::XmlLang))?;
    node.attr(Attr::Lang).or_else(|| node.attr(Attr::XmlLang))
}

/// Parses the first language in `value` as a BCP 47 tag in canonical case: `pt-BR` for `pt_br`.
fn parse_language_tag(value: &str) -> Option<String> {
    let value = value.trim().split([',', ';', ' ']).next()?;
    let mut subtags = value.split(['-', '_']);
    let is_letters = |subtag: &str| subtag.bytes().all(|byte| byte.is_ascii_alphabetic());
    let language = subtags.next().filter(|it| matches!(it.len(), 2 | 3) && is_letters(it))?;
    let mut tag = language.to_ascii_lowercase();
    // These mean "undetermined", "no language" and "several", or are a misplaced encoding name.
    if tag.len() == 3
        && (matches!(&*tag, "und" | "zxx" | "mul" | "mis" | "utf" | "iso" | "win")
            || Encoding::for_label(value.as_bytes()).is_some())
    {
        return None;
    }
    let is_subtag = |subtag: &&str| {
        (2..=8).contains(&subtag.len()) && subtag.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    for subtag in subtags.take_while(is_subtag).take(3) {
        let uppercase_length = match subtag.len() {
            2 => 2,
            4 => 1,
            _ => 0,
        };
        let (start, rest) = subtag.split_at(uppercase_length);
        tag.extend(["-", &start.to_ascii_uppercase(), &rest.to_ascii_lowercase()]);
    }
    Some(tag)
}

/// Finds a declared tag that adds a region to `language`, such as `en-GB` for `en`.
pub(super) fn find_locale(meta_tags: &MetaTags<'_>, language: &str) -> Option<String> {
    let mut tags = meta_tags.values(Field::Language).take(4).filter_map(parse_language_tag);
    tags.find(|tag| tag.strip_prefix(language).is_some_and(|rest| rest.starts_with('-')))
}
