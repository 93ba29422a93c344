//! Finds the visible byline.

use super::cjk_byline::{self, has_cjk};
use super::keywords::{self, Role, lookup_role, may_contain_role};
use super::layout::{PageKind, PageLayout, Zone, has_date, is_short_block, read_block_text};
use super::meta_tags::Markup;
use super::nodes::{belongs_to_other_item, has_token, read_element_text};
use super::person_name::{TokenizedLine, clean_declared_name, is_full_name, join_names};
use super::site_names::to_comparison_key;
use crate::document::{Block, BlockKind, Hints, SpanKind, Tag};
use crate::html::attr::Attr;
use crate::html::block_builder::MetadataNode;

/// The maximum number of elements with author markup that are read.
const MAX_MARKED_NODES: usize = 16;
/// The maximum word count of a block that consists of a name and its labels.
const MAX_NAME_LINE_WORDS: usize = 16;

/// Finds names credited by a keyword in a block adjacent to the headline.
pub(super) fn find_adjacent_byline(page: &PageLayout<'_>) -> Option<String> {
    iter_head_lines(page, false).find_map(|index| read_credited_names(page, index, Zone::Head))
}

/// Finds names in the head zone, trying the most reliable signal first.
pub(super) fn find_head_byline(page: &PageLayout<'_>, is_dated: bool) -> Option<String> {
    iter_head_lines(page, true)
        .find_map(|index| read_credited_names(page, index, Zone::Head))
        .or_else(|| find_cjk_credit(page))
        .or_else(|| {
            let linked = iter_head_lines(page, is_dated)
                .find_map(|index| Some((index, read_profile_links(page, index, Zone::Head)?)));
            // Each post of a thread has an author, so the nearest candidate wins.
            let candidates =
                linked.into_iter().chain(find_marked_author(page, Zone::Head, is_dated));
            candidates.min_by_key(|(index, _)| page.distance(*index)).map(|(_, names)| names)
        })
        .or_else(|| {
            iter_head_lines(page, false)
                .find_map(|index| read_unlabelled_name(page, index, is_dated))
        })
}

/// Finds names below the head zone. Unless `is_dated`, only labels such as "Written by" count.
pub(super) fn find_body_byline(page: &PageLayout<'_>, is_dated: bool) -> Option<String> {
    let may_credit = |index: &usize| {
        let mut words = keywords::split_words(page.blocks[*index].text());
        match words.next().and_then(lookup_role) {
            Some(Role::Written | Role::Author) => true,
            Some(Role::Published | Role::By) => is_dated,
            // "About the author", "This entry was posted by"
            Some(Role::Stopword) => {
                is_dated
                    && words.take(3).any(|word| {
                        matches!(lookup_role(word), Some(Role::Author | Role::Published | Role::By))
                    })
            }
            _ => false,
        }
    };
    let roles = [Role::Written, Role::Author, Role::Published, Role::By];
    let may_have_label = |text: &str| {
        may_contain_role(text, &roles, 1)
            || is_dated && may_contain_role(text, &[Role::Stopword], 1)
    };
    let mut lines = page.iter_body_lines(may_have_label).filter(may_credit).take(MAX_MARKED_NODES);
    find_marked_author(page, Zone::Body, is_dated)
        .map(|(_, names)| names)
        .or_else(|| lines.find_map(|index| read_credited_names(page, index, Zone::Body)))
        .or_else(|| find_head_item_author(page))
}

/// Finds the credit that Chinese, Japanese and Korean articles have in their first or last paragraph,
/// or in a line below them.
fn find_cjk_credit(page: &PageLayout<'_>) -> Option<String> {
    let content = &page.blocks[page.headline.min(page.blocks.len())..];
    if !content.iter().filter(|it| it.words() > 0).take(2).any(|it| has_cjk(it.text())) {
        return None;
    }
    let unlinked =
        (page.headline..).zip(content).filter(|(_, it)| 2 * it.linked_words() <= it.words());
    let mut credits = unlinked.filter_map(|(index, block)| {
        let text = block.text();
        let is_line =
            is_short_block(block) && index != page.headline && !text.contains(['。', '，']);
        let names = match block.kind() {
            BlockKind::Caption | BlockKind::Code => None,

            _ if is_line => cjk_byline::find_credited_names(text)
                .or_else(|| cjk_byline::find_paragraph_credit(text)),
            _ => cjk_byline::find_paragraph_credit(text),
        };
        Some((index, names?))
    });
    credits
        .by_ref()
        .take(MAX_MARKED_NODES)
        .find(|(index, _)| page.classify_block(*index) != Zone::Unrelated)
        .map(|it| it.1)
}

/// Reads a `<meta itemprop="author">` above the head zone.
fn find_head_item_author(page: &PageLayout<'_>) -> Option<String> {
    let above =
        page.metadata_nodes.iter().take_while(|it| page.markup.has_microdata && it.offset == 0);
    let mut nodes = above.map(|it| it.node).filter(|it| it.tag() == Some(Tag::Meta));
    let author =
        nodes.find(|it| has_token(*it, Attr::Itemprop, "author") && !belongs_to_other_item(*it))?;
    clean_declared_name(&author.attr(Attr::Content)?)
}

/// Iterates over the short blocks adjacent to the headline, or over the whole head zone if
/// `include_distant`.
fn iter_head_lines(page: &PageLayout<'_>, include_distant: bool) -> impl Iterator<Item = usize> {
    let indices = page
        .head
        .iter()
        .copied()
        .take_while(move |index| include_distant || page.is_adjacent_to_headline(*index));
    indices.filter(|index| *index != page.headline && is_short_block(&page.blocks[*index]))
}

/// Reads the names after a keyword such as "by" or "Author:" in block `index`.
fn read_credited_names(page: &PageLayout<'_>, index: usize, zone: Zone) -> Option<String> {
    let block = &page.blocks[index];
    if has_cjk(block.text())
        && !block.text().contains('。')
        && let Some(names) = read_cjk_names(page, index)
    {
        return (page.classify_block(index) == zone).then_some(names);
    }
    let is_author_keyword = |word: &str| {
        word.starts_with("By")
            || matches!(lookup_role(word), Some(Role::By | Role::Author | Role::Written))
    };
    if !may_contain_role(block.text(), &[Role::By, Role::Author, Role::Written], 16)
        || !keywords::split_words(block.text()).take(12).any(is_author_keyword)
    {
        return None;
    }
    let text = read_block_text(block);
    let line = TokenizedLine::new(&text);
    let names = if line.is_label() {
        let next = page.blocks[index + 1..].iter().take(3).find(|block| block.words() > 0);
        let next =
            next.filter(|next| is_short_block(next) && next.words() <= MAX_NAME_LINE_WORDS)?;
        TokenizedLine::new(&read_block_text(next))
            .find_leading_names()
            .filter(|name| (is_full_name(name) || next.words() == 1) && !is_code(next, name))
    } else {
        let is_unambiguous = line.has_date || block.words() <= 3 || text.len() > block.text().len();
        line.find_credited_names().filter(|names| is_unambiguous || is_full_name(names))
    };
    names.filter(|names| !is_code(block, names) && page.classify_block(index) == zone)
}

/// Reads the names after a CJK label in block `index`, or in the next block if it has only the label.
fn read_cjk_names(page: &PageLayout<'_>, index: usize) -> Option<String> {
    let block = &page.blocks[index];
    let next = page
        .blocks
        .get(index + 1)
        .filter(|it| block.text().chars().count() <= 5 && it.words() <= 6);
    let is_menu_item = block.linked_words() == block.words() && block.words() > 8;
    cjk_byline::find_credited_names(Some(block.text()).filter(|_| !is_menu_item)?)
        .or_else(|| cjk_byline::find_credited_names(&format!("{} {}", block.text(), next?.text())))
}

/// Whether `name` is an identifier in the inline code of `block`.
fn is_code(block: &Block, name: &str) -> bool {
    let mut spans = block.span_records().iter().take(16);
    block.kind() == BlockKind::Code
        || spans.any(|span| {
            span.mark == SpanKind::Code && block.text()[span.text.range()].contains(name)
        })
}

/// Reads the names in the links to profile pages in block `index`.
fn read_profile_links(page: &PageLayout<'_>, index: usize, zone: Zone) -> Option<String> {
    let block = &page.blocks[index];
    let links = block.span_records().iter().filter(|span| {
        span.mark == SpanKind::Link && is_profile_url(&block.store.strings[span.url.range()])
    });
    let names = links
        .filter_map(|link| TokenizedLine::new(&block.text()[link.text.range()]).parse_as_names());
    join_names(names.filter(|name| !is_code(block, name)))
        .filter(|_| page.classify_block(index) == zone && !has_unrelated_credit(block))
}

fn is_profile_url(url: &str) -> bool {
    let url = url.trim_end_matches('/');
    let is_account_page = || {
        ["login", "signin", "signup", "register", "logout", "password"]
            .iter()
            .any(|it| url.ends_with(it))
    };
    let mut segments = url.rsplit(['/', '?']).skip(1).take(2);
    let is_profile =
        segments.any(|segment| match segment.trim_end_matches(".php").trim_end_matches('s') {
            "u" | "user" | "member" | "memberlist" | "profile" | "Profile" | "people"
            | "person" | "staff" => true,
            "team" | "contributor" | "by" | "writer" => true,
            _ => {
                may_contain_role(segment, &[Role::Author], 1)
                    && lookup_role(segment) == Some(Role::Author)
            }
        });
    is_profile && !is_account_page()
}

fn has_unrelated_credit(block: &Block) -> bool {
    block.kind() == BlockKind::Caption
        || is_short_block(block) && TokenizedLine::new(block.text()).is_unrelated_credit()
}

fn has_author_markup(metadata_node: &MetadataNode<'_>, markup: Markup) -> bool {
    let tag = metadata_node.node.tag();
    metadata_node.hints.intersects(Hints::AUTHOR)
        && !metadata_node.hints.intersects(Hints::CAPTION | Hints::COMMENTS)
        && !matches!(tag, Some(Tag::Body | Tag::Html | Tag::Article))
        && !is_api_anchor(metadata_node)
        || markup.has_microdata && has_token(metadata_node.node, Attr::Itemprop, "author")
        || markup.has_author_anchor
            && tag == Some(Tag::A)
            && has_token(metadata_node.node, Attr::Rel, "author")
}

/// Whether only the id suggests an author, and it is the anchor of an API item or a section:
/// `csv.writer`, `method.author`, `writer-objects`.
fn is_api_anchor(metadata_node: &MetadataNode<'_>) -> bool {
    let node = metadata_node.node;
    let Some(id) = node.attr(Attr::Id) else { return false };
    let has_author_class =
        node.attr(Attr::Class).is_some_and(|it| Hints::from_names(&it).intersects(Hints::AUTHOR));
    let is_anchor_tag =
        matches!(node.tag(), Some(Tag::Dt | Tag::Code | Tag::H1 | Tag::H2 | Tag::H3 | Tag::H4));
    let is_about_person =
        ["author", "byline"].iter().any(|it| id.to_ascii_lowercase().contains(it));
    !has_author_class
        && (is_anchor_tag
            || id.contains(['.', ':', '('])
            || !is_about_person
                && node.tag() != Some(Tag::Span)
                && node
                    .children()
                    .take(4)
                    .any(|it| matches!(it.tag(), Some(Tag::H1 | Tag::H2 | Tag::H3))))
}

/// Returns the block index and names of the nearest element in `zone` with author markup.
fn find_marked_author(
    page: &PageLayout<'_>,
    zone: Zone,
    is_dated: bool,
) -> Option<(usize, String)> {
    let mut nodes =
        page.find_nodes(zone, |it| has_author_markup(it, page.markup), MAX_MARKED_NODES);
    nodes.retain(|(index, _)| is_dated || page.is_adjacent_to_headline(*index));
    nodes.sort_by_key(|(index, _)| page.distance(*index));
    let is_in_zone = |(index, metadata_node): &(usize, &MetadataNode<'_>)| {
        page.classify_block(*index) == zone && !belongs_to_other_item(metadata_node.node)
    };
    nodes.into_iter().filter(is_in_zone).find_map(|(index, metadata_node)| {
        let names = metadata_node
            .node
            .children()
            .take(8)
            .filter(|it| has_token(*it, Attr::Itemprop, "name"));
        let content =
            std::iter::once(metadata_node.node).chain(names).find_map(|it| it.attr(Attr::Content));
        if let Some(name) = content {
            return Some((index, clean_declared_name(&name)?));
        }
        let text = read_element_text(metadata_node.node);
        let line = TokenizedLine::new(&text);
        let cjk_names = has_cjk(&text).then(|| cjk_byline::find_credited_names(&text)).flatten();
        let names = cjk_names
            .or_else(|| line.find_credited_names())
            .or_else(|| line.find_leading_names().filter(|name| is_full_name(name)));
        let names = names.or_else(|| line.parse_as_names())?;
        let is_author = !is_code(&page.blocks[index], &names)
            && !line.is_unrelated_credit()
            && !has_unrelated_credit(&page.blocks[index]);
        is_author.then_some((index, names))
    })
}

/// Reads an unlabelled full name that is next to a date or a portrait.
fn read_unlabelled_name(page: &PageLayout<'_>, index: usize, is_dated: bool) -> Option<String> {
    let block = Some(&page.blocks[index]).filter(|it| {
        is_dated
            && it.words() <= MAX_NAME_LINE_WORDS
            && it.level().is_none_or(|level| it.kind() != BlockKind::Heading || level > 2)
    })?;
    let neighbours = &page.blocks[index.saturating_sub(2)..page.blocks.len().min(index + 3)];
    let has_image = |it: &Block| it.span_records().iter().any(|span| span.mark == SpanKind::Image);
    // A link is a name only next to a portrait.
    if block.linked_words() == block.words() && !neighbours.iter().any(has_image) {
        return None;
    }
    let name = TokenizedLine::new(&read_block_text(block)).find_leading_names().filter(|name| {
        is_full_name(name) && name.split(' ').count() <= 4 && !name.contains(['&', ',', '®'])
    })?;
    let after = block.text().split_once(&name)?.1.trim_start();
    let next = after.split(' ').next().unwrap_or_default();
    if next.starts_with(char::is_lowercase)
        && (lookup_role(next).is_none() || block.kind() == BlockKind::Heading)
    {
        // The capitalised words start a phrase, not a name.
        return None;
    }
    let key = to_comparison_key(&name);
    let is_by_date = has_date(block) || index > page.headline && neighbours.iter().any(has_date);
    let has_portrait = neighbours.iter().any(|block| {
        let images =
            block.span_records().iter().take(4).filter(|span| span.mark == SpanKind::Image);
        let mut alts = images.map(|image| &block.store.strings[image.alt.range()]);
        alts.any(|alt| alt.len() < name.len() + 24 && to_comparison_key(alt).contains(&key))
    });
    // A link that is not to a profile is a category.
    let mut links = block.span_records().iter().filter(|span| span.mark == SpanKind::Link);
    let is_linked = links.any(|link| {
        name.contains(block.text()[link.text.range()].trim())
            || block.text()[link.text.range()].contains(&name)
    });
    // An author box below the text repeats the name.
    let is_repeated = || {
        page.kind == PageKind::Other
            && block.text() == name
            && page.blocks[index + 1..]
                .iter()
                .skip_while(|it| is_short_block(it) || it.words() == 0)
                .any(|it| it.text() == name && it.region().is_none() && it.linked_words() == 0)
            && block.kind() != BlockKind::Heading
            && index > page.headline
    };
    // Without case, any two words have the form of a name.
    let has_case = name.contains(char::is_uppercase) || has_cjk(&name);
    let is_name = has_portrait
        || !is_linked
            && (is_by_date && (has_case || has_date(block) && name.split(' ').count() == 2)
                || is_repeated());
    let is_topic = || to_comparison_key(page.blocks[page.headline].text()).contains(&key);
    (is_name
        && !is_code(block, &name)
        && !is_topic()
        && !has_unrelated_credit(block)
        && page.classify_block(index) == Zone::Head)
        .then_some(name)
}
