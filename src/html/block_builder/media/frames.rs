//! Distinguishes embedded content from advert and widget frames.

use super::decoration::get_dimensions;
use super::url_parts::{split_words, strip_query};
use crate::document::{Hints, Tag};
use crate::html::attr::Attr;
use crate::html::block_builder::element::{Element, truncate_attribute};

/// The common advert sizes of the Interactive Advertising Bureau, as width and height.
const ADVERT_SIZES: [(u32, u32); 10] = [
    (120, 600),
    (160, 600),
    (300, 250),
    (300, 600),
    (320, 50),
    (320, 100),
    (336, 280),
    (468, 60),
    (728, 90),
    (970, 250),
];

/// Words in a host, or whole path segments, that identify an advert, a tracker or a widget.
const WIDGET_WORDS: &str = "ad ads adframe adserver adservice adsystem advert adverts \
    advertisement banner banners doubleclick googlesyndication googletagmanager safeframe criteo \
    outbrain taboola analytics beacon pixel sync tracking captcha recaptcha consent comments \
    disqus like likes follow share subscribe newsletter signup login";

/// Words in the title of a widget.
const WIDGET_TITLE_WORDS: [&str; 6] =
    ["advertisement", "ad content", "social plugin", "tweet button", "follow button", "captcha"];

/// Prefixes of words in a URL that identify embedded content.
const CONTENT_WORDS: &str = "embed play video audio media track episode podcast watch youtube \
    vimeo map chart graph visual slide doc pdf view post status mp";

/// Whether `embed`, which loads `url`, is a part of the page's content.
pub(super) fn is_content_embed(embed: &Element<'_>, url: &str, title: &str) -> bool {
    if matches!(embed.tag, Tag::Video | Tag::Audio) {
        return true;
    }
    let path = strip_query(truncate_attribute(url)).to_ascii_lowercase();
    let [width, height] = get_dimensions(embed);
    let has_advert_size = width.zip(height).is_some_and(|size| ADVERT_SIZES.contains(&size));
    let has_content_word = || {
        CONTENT_WORDS
            .split(' ')
            .any(|it| path.contains(it) && split_words(&path).any(|word| word.starts_with(it)))
    };
    if is_widget(embed, &path, title)
        || path.ends_with(".swf")
        || (has_advert_size && !path.contains("embed"))
    {
        return false;
    }
    let is_in_figure = || {
        let ancestors = std::iter::successors(embed.node.parent(), |node| node.parent());
        ancestors.take(3).any(|node| node.tag() == Some(Tag::Figure))
    };
    let is_large = width.is_none_or(|it| it >= 400) && height.is_some_and(|it| it >= 200);
    let is_named_widget = split_words(&path).any(|word| matches!(word, "widget" | "widgets"));
    // Without a title the output is a bare URL, which needs evidence that it is content.
    has_content_word()
        || !title.trim().is_empty()
        || is_in_figure()
        || (!is_named_widget && (is_large || !path.contains("//")))
}

fn is_widget(embed: &Element<'_>, path: &str, title: &str) -> bool {
    let widget_hints = Hints::ADVERT | Hints::CONSENT | Hints::COMMENTS | Hints::PROMOTION;
    let has_widget_name = |attr| {
        embed.attribute_matches(attr, |name| Hints::from_names(name).intersects(widget_hints))
    };
    let (host, path) = match path.split_once("//") {
        Some((_, rest)) => rest.split_once('/').unwrap_or((rest, "")),
        None => ("", path),
    };
    // A longer segment may be the slug of a video about adverts.
    let segments = path.split('/').filter_map(|segment| segment.split('.').next());
    let mut words = split_words(host).chain(segments);
    let title = title.to_ascii_lowercase();
    embed.hints.intersects(widget_hints)
        || has_widget_name(Attr::Id)
        || words
            .any(|word| WIDGET_WORDS.contains(word) && WIDGET_WORDS.split(' ').any(|it| it == word))
        || (title.len() <= 40 && WIDGET_TITLE_WORDS.iter().any(|word| title.contains(word)))
}
