//! Finds the URL of a post, and the post that a reply links to as its parent.

use crate::document::{AttributeKind, SpanKind, resolve_url};
use crate::thread::{Evidence, Fields, PostLayout, Roles, is_profile_url};
use crate::{Block, Document};

/// The id of the element of `post`, or of the outermost element around its body that has one. An id
/// without a digit does not identify a post.
pub(super) fn find_id<'a>(evidence: &Evidence<'a>, post: &PostLayout) -> Option<&'a str> {
    let store = evidence.tree.store;
    let ancestors = store.ancestors(post.container);
    let own = ancestors.take_while(|(id, _)| evidence.get_range(*id).start >= post.blocks.start);
    let ids =
        own.map(|(_, container)| store.attributes.text(container.attribute(AttributeKind::Id)));
    ids.filter(|id| id.contains(|c: char| c.is_ascii_digit())).last()
}

/// Iterates over the block, text and unresolved URL of each link around the body of `post`.
pub(super) fn iterate_links<'a>(
    evidence: &Evidence<'a>,
    post: &PostLayout,
) -> impl Iterator<Item = (&'a Block, &'a str, &'a str)> {
    let blocks =
        post.iterate_surrounding_blocks(evidence.tree).map(|index| &evidence.tree.blocks[index]);
    let is_own = |block: &&Block| {
        !evidence.get_inherited_roles(block).intersects(Roles::QUOTE | Roles::APPENDIX)
    };
    blocks.filter(is_own).flat_map(|block| {
        let links = block.span_records().iter().filter(|span| span.mark == SpanKind::Link);
        links.map(move |link| {
            (block, &block.text()[link.text.range()], &block.store.strings[link.url.range()])
        })
    })
}

/// The link of the post's date or number, a link to its id, or else the page's URL with its id.
pub(super) fn find_permalink(
    evidence: &Evidence<'_>,
    post: &PostLayout,
    fields: &Fields<'_>,
    document: &Document,
) -> Option<String> {
    let (base, id) = (evidence.tree.store.base.as_ref(), find_id(evidence, post));
    let is_number = |text: &str| {
        text.strip_prefix('#').is_some_and(|number| number.trim().parse::<u64>().is_ok())
    };
    let is_permalink = |&(_, text, url): &(&Block, &str, &str)| {
        is_number(text)
            || text.eq_ignore_ascii_case("permalink")
            || url.split_once('#').is_some_and(|(_, fragment)| Some(fragment) == id)
    };
    let is_valid = |url: &String| !url.ends_with('#') && !is_profile_url(url);
    let find_link = || resolve_url(base, iterate_links(evidence, post).find(is_permalink)?.2);
    let build_url = || Some(format!("{}#{}", document.url()?.split('#').next()?, id?));
    (fields.date.as_ref().and_then(|date| date.resolve_url()).filter(is_valid))
        .or_else(|| find_link().filter(is_valid))
        .or_else(|| resolve_url(None, &build_url()?))
}

/// The fragment of the link by which `post` refers to the post that it answers.
pub(super) fn find_parent_id<'a>(evidence: &Evidence<'a>, post: &PostLayout) -> Option<&'a str> {
    iterate_links(evidence, post).find_map(|(block, text, url)| {
        let (_, fragment) = url.split_once('#')?;
        let is_reply_label = block.text().to_lowercase().starts_with("in reply to");
        (text.eq_ignore_ascii_case("parent") || is_reply_label).then_some(fragment)
    })
}
