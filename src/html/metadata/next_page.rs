//! Finds the link to the next page of an article, thread or listing.
//!
//! Markup, a label or a pager nominates a link. Its URL must then continue the page's own, because
//! the same signals also lead to the next post, to more comments, or to an index.

use std::borrow::Cow;
use std::cell::LazyCell;

use url::Url;

use super::keywords::{self, Role, lookup_role};
use super::layout::PageLayout;
use super::meta_tags::{Field, MetaTags};
use super::nodes::has_token;
use super::normalize::resolve_web_url;
use super::page_url::{PageUrl, Position};
use super::title::is_h1;
use crate::document::{Block, BlockKind, Hints, Landmark, SpanKind, SpanRecord, Tag, Widget};
use crate::html::attr::Attr;
use crate::util::simd::Chunk;

/// The maximum length of a link label, including arrows.
const MAX_LABEL_BYTES: usize = 48;
/// The maximum number of visible links whose URL is compared with the page's.
const MAX_CANDIDATES: usize = 32;

/// The maximum distance from a link to the heading of its section.
const MAX_SECTION_BLOCKS: usize = 256;

/// What nominates a link, in descending order of reliability.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Signal {
    /// `<link rel="next">`
    HeadLink,
    /// The number after the current one in a pager.
    Pager,
    /// `rel="next"`, or a keyword for "next".
    Label,
    /// An arrow, which may also lead to the last page or scroll a carousel.
    Arrow,
    /// Only the URL, which ends in a named page number.
    Url,
}

struct Candidate<'p> {
    signal: Signal,
    href: Cow<'p, str>,
    /// The index of the block that contains the link, if it is visible.
    block_index: Option<usize>,
}

/// Selects the next page among the links of `page`.
pub(super) struct NextPageFinder<'p> {
    pub page: &'p PageLayout<'p>,
    pub base: Option<&'p Url>,
    /// The requested and the canonical URL.
    pub page_urls: [Option<&'p str>; 2],
    /// Whether the page is a single post, whose pages all share its URL.
    pub is_article: bool,
}

impl<'p> NextPageFinder<'p> {
    pub fn find_next_page(&self, meta_tags: &'p MetaTags<'_>) -> Option<String> {
        let current_urls = LazyCell::new(|| {
            self.page_urls.into_iter().flatten().map(PageUrl::parse).collect::<Vec<_>>()
        });
        let resolve = |candidate: Candidate<'_>| {
            let url = resolve_web_url(self.base, &candidate.href)?;
            let is_current = self.page_urls.contains(&url.split('#').next());
            (!is_current && self.is_next_page(&candidate, &url, &current_urls)).then_some(url)
        };
        let head_links = meta_tags.values(Field::Next).take(MAX_CANDIDATES);
        let mut head_links = head_links.map(|href| Candidate {
            signal: Signal::HeadLink,
            href: href.into(),
            block_index: None,
        });
        head_links
            .find_map(resolve)
            .or_else(|| self.collect_visible_links().into_iter().find_map(resolve))
    }

    fn collect_visible_links(&self) -> Vec<Candidate<'p>> {
        let (page, mut candidates) = (self.page, Vec::<Candidate<'p>>::new());
        let nodes = if page.markup.has_next_anchor { page.metadata_nodes } else { &[] };
        let anchors = nodes
            .iter()
            .filter(|it| it.node.tag() == Some(Tag::A) && has_token(it.node, Attr::Rel, "next"));
        for anchor in anchors.take(MAX_CANDIDATES) {
            let block_index =
                Some(page.find_block_index(anchor).min(page.blocks.len().saturating_sub(1)));
            let href = anchor.node.attr(Attr::Href).unwrap_or_default();
            candidates.push(Candidate { signal: Signal::Label, href, block_index });
        }
        let blocks = page.blocks.iter().enumerate();
        for (index, block) in blocks.filter(|(index, block)| self.may_contain_pager(*index, block))
        {
            for link in block.span_records() {
                if link.mark == SpanKind::Link
                    && link.text.range().len() <= MAX_LABEL_BYTES
                    && let Some(signal) = self.classify_link(index, link)
                    && candidates.iter().filter(|it| it.signal == signal).count() < MAX_CANDIDATES
                {
                    let href = block.store.strings[link.url.range()].into();
                    candidates.push(Candidate { signal, href, block_index: Some(index) });
                }
            }
        }
        candidates.sort_by_key(|candidate| candidate.signal);
        candidates.truncate(MAX_CANDIDATES);
        candidates
    }

    /// Whether `block`, at `index`, has links and is not in a menu above the content or in a part of
    /// an article's page that does not continue it.
    #[inline(always)]
    fn may_contain_pager(&self, index: usize, block: &Block) -> bool {
        let is_above = index < self.page.headline;
        let is_excluded = || match block.region() {
            Some(Landmark::Header | Landmark::Navigation) if is_above => !block.in_main(),
            Some(Landmark::Footer | Landmark::Aside) => self.is_article && !block.in_main(),
            _ => self.is_article && block.widget() == Some(Widget::Rail),
        };
        !block.record().spans.range().is_empty() && !is_excluded()
    }

    fn classify_link(&self, index: usize, link: &SpanRecord) -> Option<Signal> {
        let block = &self.page.blocks[index];
        let href = &block.store.strings[link.url.range()];
        if !may_have_page_number(href) {
            return None;
        }
        let label = &block.text()[link.text.range()];
        match parse_pager_number(label) {
            Some(number) if self.follows_current_number(index, link, number) => Some(Signal::Pager),
            None if is_next_label(label) => (!has_unrelated_word(label)).then_some(Signal::Label),
            None if matches!(
                label,
                ">" | ">>" | "›" | "»" | "→" | "▶" | "►" | "❯" | "〉" | "＞"
            ) =>
            {
                Some(Signal::Arrow)
            }
            _ => (ends_with_page_number(href) && !has_unrelated_word(label)).then_some(Signal::Url),
        }
    }

    /// Whether `link` directly follows `number - 1`, which is not a link to another page.
    fn follows_current_number(&self, index: usize, link: &SpanRecord, number: u32) -> bool {
        let blocks = self.page.blocks;
        let is_padding = |c: char| !c.is_alphanumeric();
        let mut block = &blocks[index];
        let mut before = block.text()[..link.text.start as usize].trim_end_matches(is_padding);
        if before.is_empty() && index > 0 {
            block = &blocks[index - 1];
            before = block.text().trim_end_matches(is_padding);
        }
        let previous = number.saturating_sub(1).to_string();
        let Some(prefix) = before.strip_suffix(&previous) else { return false };
        let links = || block.span_records().iter().take(64).filter(|it| it.mark == SpanKind::Link);
        let previous_link = links().find(|it| it.text.range().contains(&prefix.len()));
        // Only CSS may separate the numbers.
        let is_whole_number = !prefix.ends_with(|c: char| c.is_ascii_digit())
            || links().any(|it| it.text.range().end == prefix.len());
        let href = previous_link.map_or("", |it| &block.store.strings[it.url.range()]);
        let is_current = || {
            resolve_web_url(self.base, href).is_none_or(|url| self.page_urls.contains(&Some(&url)))
        };
        number >= 2 && is_whole_number && is_current()
    }

    fn is_next_page(&self, candidate: &Candidate<'_>, url: &str, current_urls: &[PageUrl]) -> bool {
        let (signal, target) = (candidate.signal, PageUrl::parse(url));
        let preceding_blocks = candidate
            .block_index
            .and_then(|index| self.page.blocks.get(..=index))
            .unwrap_or_default();
        let widget = preceding_blocks.last().and_then(Block::widget);
        // Some forums call their replies comments.
        let is_in_comments = (widget == Some(Widget::Comments)
            || self.is_article && follows_comments_heading(preceding_blocks))
            && !current_urls.iter().any(PageUrl::is_thread);
        let is_in_rail = widget == Some(Widget::Rail);
        if is_comment_url(url, self.page_urls) || self.is_article && (is_in_comments || is_in_rail)
        {
            return false;
        }
        // The canonical URL of a later page is often that of the first.
        let has_position = current_urls.iter().any(|it| it.position.is_some());
        let mut comparable = current_urls.iter().filter(|it| it.position.is_some() == has_position);
        if comparable.any(|current| self.is_continuation(signal, current, &target)) {
            return true;
        }
        let Some(current) = current_urls.first() else {
            let has_number = target.position.is_some() || target.split_trailing_number().is_some();
            return signal == Signal::HeadLink && !self.is_article
                || signal <= Signal::Arrow && has_number && !is_in_comments;
        };
        let is_same_host = current_urls.iter().any(|it| it.host == target.host);
        match signal {
            // `/ferry` continues on `/ferry-part-two`.
            Signal::HeadLink if self.is_article => {
                target.position.is_none()
                    && target
                        .stem
                        .strip_prefix(&current.stem)
                        .is_some_and(|it| it.starts_with(['-', '_', '/']))
            }
            // Manuals link their chapters in this way.
            Signal::HeadLink => true,
            // The first page of a listing often has a URL of its own.
            _ if self.is_article
                || is_in_comments
                || !is_same_host
                || target.stem == current.stem =>
            {
                false
            }
            Signal::Pager => {
                target.position.is_some()
                    || target.split_trailing_number().is_some_and(|(_, number)| number == 2)
            }
            Signal::Label => {
                target.position.is_some() && is_later_position(current.position, target.position)
            }
            Signal::Arrow | Signal::Url => false,
        }
    }

    /// Whether `target` is a later page of the document at `current`.
    fn is_continuation(&self, signal: Signal, current: &PageUrl, target: &PageUrl) -> bool {
        if current.host != target.host || target.has_conflicting_parameter(current) {
            return false;
        }
        let is_next_number = |current: u32, target: u32| {
            target.checked_sub(1) == Some(current) || signal <= Signal::Label && target > current
        };
        let current_split = current.split_trailing_number();
        if target.position.is_none() {
            let Some((stem, number)) = target.split_trailing_number() else { return false };
            // Without a pager, consecutive numbers may be the ids of two posts.
            let is_paged =
                signal == Signal::Pager || !self.is_article || stem.len() >= 16 && number < 50;
            return signal != Signal::Url
                && (stem == current.stem && (number <= 2 || signal == Signal::Pager)
                    || is_paged
                        && current_split.is_some_and(|it| {
                            it == (stem, number - 1)
                                || signal == Signal::Pager && it.0 == stem && it.1 < number
                        }));
        }
        // One article may be in several sections.
        let last_segment =
            |stem: &'_ str| stem.rsplit('/').next().filter(|it| it.len() >= 12).map(str::to_owned);
        let is_same_document = target.stem == current.stem
            || last_segment(&target.stem).is_some_and(|it| Some(it) == last_segment(&current.stem));
        // Further parameters select a widget or a filter.
        let has_own_parameters = target.count_added_parameters(current)
            > if signal == Signal::Url {
                0
            } else if self.is_article && signal != Signal::Pager {
                1
            } else {
                usize::MAX
            };
        is_same_document
            && !has_own_parameters
            && match (current.position, target.position) {
                _ if signal <= Signal::Pager => {
                    current.position != target.position || target.position == Some(Position::Cursor)
                }
                (Some(Position::Number(from)), Some(Position::Number(to))) => {
                    is_next_number(from, to)
                }
                // Some sites count from 0.
                (None, Some(Position::Number(to))) => {
                    is_next_number(1, to) || to == 1 && signal != Signal::Url
                }
                _ => signal != Signal::Url && is_later_position(current.position, target.position),
            }
    }
}

fn is_later_position(current: Option<Position>, target: Option<Position>) -> bool {
    match (current, target) {
        (Some(Position::Number(from)), Some(Position::Number(to)))
        | (Some(Position::Offset(from)), Some(Position::Offset(to))) => to > from,
        (_, target) => !matches!(target, Some(Position::Number(0) | Position::Offset(0))),
    }
}

/// Whether the last heading of `blocks` is that of a comment section: `12 comments`.
fn follows_comments_heading(blocks: &[Block]) -> bool {
    let heading =
        blocks.iter().rev().take(MAX_SECTION_BLOCKS).find(|it| it.kind() == BlockKind::Heading);
    heading.is_some_and(|it| {
        it.words() <= 3 && !is_h1(it) && Hints::from_names(it.text()).intersects(Hints::COMMENTS)
    })
}

/// Whether `url` has a word for comments or reviews that the page's own URLs lack.
fn is_comment_url(url: &str, page_urls: [Option<&str>; 2]) -> bool {
    let url = url.to_ascii_lowercase();
    let page_url = page_urls.into_iter().flatten().next().map(str::to_ascii_lowercase);
    let markers = ["comment", "kommentar", "comentario", "cpage=", "_comm", "review", "#respond"];
    let count = |url: &str, marker| url.matches(marker).count();
    url.contains("comment-page")
        || markers.into_iter().any(|marker| {
            // Without the page's URL, a marker in the path may be part of its slug.
            let suffix = || &url[url.find(['?', '#']).unwrap_or(url.len())..];
            page_url.as_ref().map_or_else(
                || suffix().contains(marker),
                |it| count(&url, marker) > count(it, marker),
            )
        })
}

/// Parses a pager's label: `2`, `[2]` or `Page 2`.
fn parse_pager_number(label: &str) -> Option<u32> {
    let label = label.strip_prefix("Page ").unwrap_or(label);
    label.bytes().next().filter(|byte| !byte.is_ascii_alphabetic())?;
    label.trim_ascii().trim_start_matches('[').trim_end_matches(']').parse().ok()
}

/// Whether `label` has a keyword for "next": `Page suivante ›`.
fn is_next_label(label: &str) -> bool {
    if !keywords::may_contain_role(label, &[Role::Next], 2) {
        return false;
    }
    let label = label.trim_matches(|c: char| !c.is_alphanumeric());
    keywords::split_words(label).take(2).any(|word| lookup_role(word) == Some(Role::Next))
}

/// Whether `label` names something other than a page: `Next post`, `Older comments`.
fn has_unrelated_word(label: &str) -> bool {
    let unrelated_words = [
        "comments",
        "kommentare",
        "reviews",
        "post",
        "article",
        "story",
        "thread",
        "topic",
        "month",
    ];
    keywords::split_words(label)
        .any(|word| unrelated_words.iter().any(|it| word.eq_ignore_ascii_case(it)))
}

/// A prefilter that rejects most links: a page number is in the query or near the end of `href`.
fn may_have_page_number(href: &str) -> bool {
    let bytes = href.as_bytes();
    Chunk::load(&bytes[bytes.len().saturating_sub(Chunk::LEN)..]).range_mask(b'0', b'9') != 0
        || Chunk::position(bytes, |chunk| chunk.any_mask(*b"?#")).is_some()
}

/// Whether `href` ends in `page` and a number: `?page=2`, `/page/2/`, `-page2`.
fn ends_with_page_number(href: &str) -> bool {
    let bytes = href.strip_suffix('/').unwrap_or(href).as_bytes();
    let digit_count = bytes.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    digit_count > 0
        && matches!(
            bytes[..bytes.len() - digit_count],
            [.., b'p', b'a', b'g', b'e'] | [.., b'p', b'a', b'g', b'e', _]
        )
}
