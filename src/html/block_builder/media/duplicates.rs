//! Keeps one image of a thumbnail and its full version, and of a gallery's repeated slides.

use foldhash::{HashMap, HashMapExt};

use super::url_parts::{get_file_stem, has_image_extension, split_path, split_words};
use crate::document::{AttributeKind, BlockKind, Container, Record, SpanKind, Store, Tag};
use crate::html::block_builder::BuildOutput;

/// The number of ancestors that are searched for a gallery or a common parent.
const MAX_ANCESTOR_COUNT: usize = 10;

/// The nominal width of an image whose URL names no size.
const ORIGINAL_WIDTH: u32 = 10_000;

/// The first occurrence of an image.
#[derive(Clone, Copy)]
struct Occurrence {
    span_index: usize,
    container: u32,
    /// The number of words in the preceding blocks.
    word_offset: u32,
}

impl BuildOutput<'_> {
    /// Removes each repeated image from the image blocks. The first occurrence gets the URL
    /// of the largest version.
    pub(in crate::html) fn remove_duplicate_images(&mut self) {
        let store = &mut self.store;
        let mut duplicates = find_duplicates(store).into_iter().peekable();
        if duplicates.peek().is_none() {
            return;
        }
        let mut is_removed = vec![false; store.spans.len()];
        for (first_index, index) in duplicates {
            let [first, duplicate] = [first_index, index].map(|index| store.spans[index]);
            let [first_width, width] =
                [first, duplicate].map(|span| parse_variant(&store.strings[span.url.range()]).1);
            if width > first_width {
                store.spans[first_index].url = duplicate.url;
            }
            if first.alt.range().is_empty() {
                store.spans[first_index].alt = duplicate.alt;
            }
            is_removed[index] = true;
        }
        store.records.retain_mut(|record| {
            if record.kind != BlockKind::Image {
                return true;
            }
            let indices = record.spans.range();
            record.spans.end = record.spans.start;
            for index in indices.filter(|index| !is_removed[*index]) {
                store.spans[record.spans.end as usize] = store.spans[index];
                record.spans.end += 1;
            }
            !record.spans.range().is_empty()
        });
    }
}

/// Returns the span indices of the first occurrence and the duplicate, for each duplicate.
fn find_duplicates(store: &Store) -> Vec<(usize, usize)> {
    let (mut occurrences, mut duplicates) = (HashMap::with_capacity(64), Vec::new());
    let mut word_offset = 0;
    let get_url = |index: usize| &store.strings[store.spans[index].url.range()];
    for &Record { kind, spans, container, words, dropped, .. } in &store.records {
        word_offset += words;
        if kind != BlockKind::Image || dropped {
            continue;
        }
        for span_index in spans.range().filter(|it| store.spans[*it].mark == SpanKind::Image) {
            let (url, current) =
                (get_url(span_index), Occurrence { span_index, container, word_offset });
            let first = occurrences.entry(get_lookup_key(url)).or_insert(current);
            let first_url = get_url(first.span_index);
            if first.span_index != span_index
                && are_in_one_group(store, *first, current)
                && (first_url == url || parse_variant(first_url).0 == parse_variant(url).0)
            {
                duplicates.push((first.span_index, span_index));
            } else {
                *first = current;
            }
        }
    }
    duplicates
}

/// Returns a part of `url` that all versions of its picture share.
fn get_lookup_key(url: &str) -> &str {
    let file_name = split_path(url).1;
    match file_name.bytes().rposition(|byte| byte == b'.') {
        Some(dot) => split_size_suffix(&file_name[..dot]).0,
        // The first parameter of an image service, such as `/image?url=`, names the picture.
        None if url.contains("?url=") => url.split('&').next().unwrap_or(url),
        None => file_name,
    }
}

/// Whether two images are in one gallery, or in one element with no text between them. Elsewhere,
/// selection may remove the first, or the author may have repeated it.
fn are_in_one_group(store: &Store, first: Occurrence, second: Occurrence) -> bool {
    let is_page_region = |container: &Container| {
        use Tag::{Aside, Body, Footer, Header, Html, Nav};
        matches!(container.tag, Html | Body | Header | Footer | Nav | Aside)
    };
    let iterate_ancestors = |container| {
        store.ancestors(container).take(MAX_ANCESTOR_COUNT).take_while(|it| !is_page_region(it.1))
    };
    let is_gallery = |container: &Container| {
        let class = store.attributes.text(container.attribute(AttributeKind::Class));
        // The first letter is omitted because its case varies.
        !class.is_empty()
            && ["allery", "alerie", "lide", "arousel", "wiper"].iter().any(|it| class.contains(it))
    };
    let is_adjacent = first.word_offset == second.word_offset;
    // Containers are in preorder, so an ancestor of `second` that precedes `first` contains it.
    let mut common_ancestors =
        iterate_ancestors(second.container).skip_while(|(id, _)| *id > first.container);
    (is_adjacent && first.container == second.container)
        || common_ancestors
            .find(|(_, container)| is_adjacent || is_gallery(container))
            .is_some_and(|(group, _)| iterate_ancestors(first.container).any(|(id, _)| id == group))
}

/// Splits `url` into the parts that identify the picture, and the approximate width in pixels of
/// this version of it.
fn parse_variant(url: &str) -> (Vec<&str>, u32) {
    let (stem, mut width) = split_size_suffix(get_file_stem(url));
    let (mut identity, mut follows_size) = (vec![stem], false);
    let query = url.split_once('?').map_or("", |(_, query)| query);
    for segment in split_path(url).0.split('/').chain(query.split('&')) {
        let segment_width =
            parse_size(segment).or_else(|| segment.parse().ok().filter(|_| follows_size));
        follows_size = matches!(segment, "max" | "fit" | "resize" | "width" | "w" | "size");
        width = width.or(segment_width);
        // The query of a static file only selects a rendition.
        let is_rendition = segment.contains('=') && is_static_file(url, segment);
        if segment_width.is_none() && !follows_size && !is_rendition && !segment.is_empty() {
            identity.push(segment);
        }
    }
    (identity, width.unwrap_or(ORIGINAL_WIDTH))
}

/// Whether `parameter` of `url` cannot select another picture.
fn is_static_file(url: &str, parameter: &str) -> bool {
    parameter.starts_with("q=")
        || (has_image_extension(url) && !parameter.contains("id=") && !parameter.contains("text="))
}

/// Splits a size such as `-300x200` or `_thumb` from the end of a file name's `stem`.
fn split_size_suffix(stem: &str) -> (&str, Option<u32>) {
    let separator = stem.bytes().rposition(|byte| matches!(byte, b'-' | b'_' | b'.' | b'@'));
    let split = separator.and_then(|it| Some((&stem[..it], Some(parse_size(&stem[it + 1..])?))));
    split.unwrap_or((stem, None))
}

/// Returns the approximate width in pixels that `name` denotes, such as `w_640` or `small`.
fn parse_size(name: &str) -> Option<u32> {
    match name {
        "thumb" | "thumbs" | "thumbnail" | "thumbnails" | "tn" | "tiny" | "preview" | "lqip" => {
            return Some(150);
        }
        "small" | "sm" => return Some(300),
        "medium" => return Some(600),
        "large" | "lg" | "big" | "scaled" => return Some(2000),
        "full" | "orig" | "original" | "originals" | "2x" => return Some(ORIGINAL_WIDTH),
        _ => {}
    }
    let (prefix, rest) =
        name.split_at(name.bytes().take(16).position(|byte| byte.is_ascii_digit())?);
    let (digits, suffix) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    let is_size = match split_words(prefix).last() {
        Some(word) => matches!(word, "w" | "width" | "fit") || (word == "s" && digits.len() > 2),
        None => {
            matches!(suffix, "w" | "px" | "x")
                || suffix.strip_prefix('x').is_some_and(|it| it.parse::<u32>().is_ok())
        }
    };
    digits.parse().ok().filter(|width| is_size && *width >= 16)
}
