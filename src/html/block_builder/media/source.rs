//! Finds the URL of an image or embed among its attributes and `source` elements.

use std::borrow::Cow;

use super::decoration::is_tracking_pixel;
use super::media_query::matches_viewport;
use super::url_parts::{get_file_stem, has_image_extension, split_words};
use crate::document::{MAX_URL_BYTES, Tag};
use crate::html::attr::{Attr, AttrSet};
use crate::html::block_builder::element::Element;
use crate::html::parser::Node;
use crate::util::simd::find_any;

/// The common attributes in which lazy loaders store the source URL.
const LAZY_SOURCE_ATTRIBUTES: [Attr; 9] = [
    Attr::DataSrc,
    Attr::DataLazySrc,
    Attr::DataOriginal,
    Attr::DataLazy,
    Attr::DataOrigSrc,
    Attr::DataActualsrc,
    Attr::DataCfsrc,
    Attr::LazySrc,
    Attr::NitroLazySrc,
];

/// Parts of an attribute name that imply the URL of an image even without a file extension.
const SOURCE_NAME_PARTS: [&str; 5] = ["src", "lazy", "original", "file", "echo"];

/// Parts of the name of an attribute whose URL is not that of the image itself.
const OTHER_NAME_PARTS: [&str; 18] = [
    "alt",
    "title",
    "style",
    "class",
    "name",
    "pin-",
    "share",
    "link",
    "fallback",
    "error",
    "default",
    "placeholder",
    "blur",
    "lqip",
    "hover",
    "still",
    "dark",
    "watermark",
];

pub(super) fn find_image_source<'t>(image: &Element<'t>) -> Option<Cow<'t, str>> {
    let node = image.node;
    let (picture_source, has_media_query) = match find_picture_source(node) {
        Some(source) => (Some(source), source.has(Attr::Media)),
        None => (None, false),
    };
    let read_picture = || {
        let source = picture_source?;
        read_srcset(source, Attr::DataSrcset).or_else(|| read_srcset(source, Attr::Srcset))
    };
    let read_lazy_srcset = || {
        let mut attributes = [Attr::DataSrcset, Attr::DataLazySrcset].into_iter();
        attributes.find_map(|attr| read_srcset(node, attr))
    };
    // A source without a media query is another format of the same image.
    let preferred_url = (has_media_query.then(read_picture).flatten())
        .or_else(|| find_lazy_source(image))
        .or_else(read_lazy_srcset);
    let find_alternative = || {
        read_srcset(node, Attr::Srcset).or_else(read_picture).or_else(|| find_custom_source(node))
    };
    preferred_url.or_else(|| {
        let Some(source) = get_url_attribute(node, Attr::Src) else { return find_alternative() };
        let stem = get_file_stem(&source);
        if is_tracking_pixel(image) || is_placeholder_name(stem) {
            find_alternative()
        } else if may_be_placeholder(image, &source, stem) {
            find_alternative().or(Some(source))
        } else if source.ends_with(".svg") {
            read_srcset(node, Attr::Srcset).or_else(read_picture).or(Some(source))
        } else {
            Some(source)
        }
    })
}

pub(super) fn find_embed_source<'t>(embed: &Element<'t>) -> Option<Cow<'t, str>> {
    let attr = if embed.tag == Tag::Object { Attr::Data } else { Attr::Src };
    find_lazy_source(embed).or_else(|| get_url_attribute(embed.node, attr)).or_else(|| {
        iterate_source_elements(embed.node).find_map(|source| {
            get_url_attribute(source, Attr::Src)
                .or_else(|| get_url_attribute(source, Attr::DataSrc))
        })
    })
}

/// Returns the `source` element that a browser would select for `image`.
fn find_picture_source(image: Node<'_>) -> Option<Node<'_>> {
    let picture = image.parent().filter(|parent| parent.tag() == Some(Tag::Picture))?;
    let first_image = picture.children().take(64).find(|child| child.tag() == Some(Tag::Img));
    first_image.filter(|first| *first == image)?;
    iterate_source_elements(picture)
        .find(|source| source.has(Attr::Srcset) || source.has(Attr::DataSrcset))
}

/// Yields the `source` children of `parent` whose media query matches.
fn iterate_source_elements(parent: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    parent.children().take(32).filter(|child| {
        child.tag() == Some(Tag::Source)
            && !child.is_dropped()
            && child.attr(Attr::Media).is_none_or(|query| matches_viewport(&query))
    })
}

fn find_lazy_source<'t>(element: &Element<'t>) -> Option<Cow<'t, str>> {
    if !element.node.has_any(const { AttrSet::from_attrs(&LAZY_SOURCE_ATTRIBUTES) }) {
        return None;
    }
    LAZY_SOURCE_ATTRIBUTES
        .into_iter()
        .filter_map(|attr| get_url_attribute(element.node, attr))
        .find(|value| is_url_like(value))
}

/// Returns an image URL from any other attribute of `image`, preferring one whose name implies it.
fn find_custom_source(image: Node<'_>) -> Option<Cow<'_, str>> {
    let candidates = image.all_attributes().filter_map(|(name, value)| {
        let has_name_part = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
        if matches!(&*name, "src" | "srcset" | "alt" | "class" | "style")
            || !is_url_like(&value)
            || has_name_part(&OTHER_NAME_PARTS)
        {
            return None;
        }
        let url = if name.contains("srcset") {
            find_largest_candidate(&value)?.to_owned().into()
        } else {
            value
        };
        let has_source_name = has_name_part(&SOURCE_NAME_PARTS);
        let is_image_url = if has_image_extension(&url) {
            has_source_name || !url.trim().contains(' ')
        } else {
            has_source_name
                && (url.starts_with(['/', '.']) || url.starts_with("http") || url.contains('?'))
        };
        let is_full_size = !has_name_part(&["thumb", "small", "mobile", "low", "preview"]);
        (is_image_url && is_fetchable_url(&url) && !is_placeholder_name(get_file_stem(&url)))
            .then_some(((is_full_size, has_source_name), url))
    });
    candidates.min_by_key(|(rank, _)| std::cmp::Reverse(*rank)).map(|(_, url)| url)
}

#[inline]
fn read_srcset(node: Node<'_>, attr: Attr) -> Option<Cow<'_, str>> {
    let srcset = node.attr(attr)?;
    let url = find_largest_candidate(&srcset)?;
    (!is_placeholder_name(get_file_stem(url))).then(|| url.to_owned().into())
}

fn get_url_attribute(node: Node<'_>, attr: Attr) -> Option<Cow<'_, str>> {
    node.attr(attr).filter(|value| is_fetchable_url(value.trim_ascii_start()))
}

/// Whether `value` may be a URL, as opposed to a flag, a template or JSON.
fn is_url_like(value: &str) -> bool {
    let bytes = value.as_bytes();
    value.len() <= MAX_URL_BYTES
        && memchr::memchr2(b'/', b'.', bytes).is_some()
        && memchr::memchr2(b'{', b'<', bytes).is_none()
}

fn is_fetchable_url(value: &str) -> bool {
    !value.is_empty()
        && !value.starts_with("data:")
        && !value.starts_with("about:")
        && !value.starts_with("blob:")
}

/// Whether a file named `stem` is certainly a placeholder.
fn is_placeholder_name(stem: &str) -> bool {
    matches!(
        stem,
        "blank"
            | "spacer"
            | "pixel"
            | "1x1"
            | "transparent"
            | "trans"
            | "clear"
            | "empty"
            | "none"
            | "lazy"
            | "lazyload"
            | "loading"
            | "loader"
            | "spinner"
    ) || stem.starts_with("placeholder")
        || stem.ends_with("placeholder")
}

/// Whether `source` is a placeholder provided that `image` has another URL.
fn may_be_placeholder(image: &Element<'_>, source: &str, stem: &str) -> bool {
    let is_placeholder_word = |word: &str| {
        matches!(
            word,
            "blank"
                | "default"
                | "dummy"
                | "empty"
                | "gray"
                | "grey"
                | "holder"
                | "lazy"
                | "lazyload"
                | "load"
                | "loading"
                | "missing"
                | "nopic"
                | "pixel"
                | "placeholder"
                | "transparent"
                | "white"
                | "bg"
        )
    };
    // A lazy loader's class is on the image also after it has loaded, which `srcset` shows.
    source.ends_with(".gif")
        || (!image.has_attribute(Attr::Srcset)
            && ((stem.len() <= 20 && split_words(stem).any(is_placeholder_word))
                || image.attribute_matches(Attr::Class, |class| class.contains("lazy"))))
}

/// Returns the URL with the largest descriptor in `srcset`. As in the HTML standard, a URL extends
/// to the next whitespace and may contain commas.
fn find_largest_candidate(mut srcset: &str) -> Option<&str> {
    let mut best_candidate: Option<(f32, &str)> = None;
    loop {
        srcset = srcset.trim_start_matches(|c: char| c == ',' || c.is_ascii_whitespace());
        if srcset.is_empty() {
            return best_candidate.map(|(_, url)| url);
        }
        let url_length = find_any(*b" \t\n\x0C\r", srcset.as_bytes());
        let (url, remainder) = srcset.split_at(url_length.unwrap_or(srcset.len()));
        let descriptor;
        (descriptor, srcset) = if url.ends_with(',') {
            ("", remainder)
        } else {
            let comma_offset = remainder.bytes().position(|byte| byte == b',');
            remainder.split_at(comma_offset.unwrap_or(remainder.len()))
        };
        let number = descriptor.trim().trim_end_matches(['w', 'x']);
        let size = number.parse::<u16>().map(f32::from).or_else(|_| number.parse()).unwrap_or(1.0);
        if is_fetchable_url(url) && best_candidate.is_none_or(|(max_size, _)| size > max_size) {
            best_candidate = Some((size, url.trim_end_matches(',')));
        }
    }
}
