//! Recognizes images that are not content: smileys, icons, previews and tracking pixels.

use super::url_parts::split_path;
use crate::document::{Hints, Tag};
use crate::html::attr::Attr;
use crate::html::block_builder::element::Element;
use crate::html::parser::Node;
use crate::util::simd::Chunk;

/// An image that is no larger in either dimension is an icon.
const MAX_ICON_PIXELS: u32 = 32;
/// An image with an icon's class or directory is content if it is larger in either dimension.
const MAX_NAMED_ICON_PIXELS: u32 = 96;

/// Whether `width` or `height` is at most 1, as for a tracking pixel or spacer.
pub(super) fn is_tracking_pixel(element: &Element<'_>) -> bool {
    get_dimensions(element).into_iter().flatten().any(|size| size <= 1)
}

/// Returns the `width` and `height` attributes in pixels. A percentage counts as the maximum.
pub(super) fn get_dimensions(element: &Element<'_>) -> [Option<u32>; 2] {
    let get_dimension = |attr| {
        let size = element.parse_integer_attribute(attr)?;
        let is_relative = size <= 100
            && size > 0
            && element.attribute_matches(attr, |it| it.ends_with('%') || it.ends_with("em"));
        Some(if is_relative { u32::MAX } else { size })
    };
    [get_dimension(Attr::Width), get_dimension(Attr::Height)]
}

/// Whether `alt` is an emoji, a shortcode such as `:wave:`, or an emoticon such as `;-)`.
pub(super) fn is_emoticon(alt: &str) -> bool {
    let is_pictograph = |c| matches!(c as u32, 0x2190..=0x2BFF | 0x1F000..=0x1FAFF);
    match alt.as_bytes() {
        bytes if bytes.len() > 32 => false,
        [b':', .., b':'] => !alt.contains(' '),
        [b':' | b';', _] | [b':' | b';' | b'8', b'-', _] | b"8)" => true,
        _ => alt.starts_with(is_pictograph) && !alt.contains(char::is_alphanumeric),
    }
}

pub(super) fn is_smiley(image: &Element<'_>, url: &str) -> bool {
    let is_smiley_directory = |name: &str| {
        name.starts_with("smil") && matches!(&name[4..], "ies" | "ey" | "eys" | "es" | "ie")
            || name.starts_with("emo")
                && matches!(
                    &name[3..],
                    "ji" | "jis" | "ticon" | "ticons" | "t" | "tion" | "tions" | "tes"
                )
    };
    (image.hints.intersects(Hints::EMOJI)
        || has_directory(url, &[*b"sm", *b"em"], is_smiley_directory))
        && !is_larger_than(image, MAX_NAMED_ICON_PIXELS)
}

pub(super) fn is_icon(image: &Element<'_>, url: &str) -> bool {
    let is_icon_directory = |name: &str| matches!(name, "icon" | "icons");
    match get_dimensions(image) {
        // The dimensions are those of a lazy loader's placeholder.
        [Some(..=1), _] | [_, Some(..=1)] => false,
        [Some(width), Some(height)] if width.max(height) <= MAX_ICON_PIXELS => true,
        // A low image of unknown width may be a line of text or a formula.
        [Some(width), None] if width <= MAX_ICON_PIXELS => true,
        _ => {
            (image.hints.intersects(Hints::ICON)
                || has_directory(url, &[*b"ic"], is_icon_directory))
                && !is_larger_than(image, MAX_NAMED_ICON_PIXELS)
        }
    }
}

/// Whether `image` is a blurred preview that the next image replaces.
pub(super) fn is_preview(image: &Element<'_>) -> bool {
    let is_preview_name = |name: &str| {
        ["placeholder", "lqip", "blur", "blurred", "preview"].iter().any(|it| name.ends_with(it))
    };
    let is_blurred = |node: Node<'_>| {
        node.attr(Attr::Style).is_some_and(|style| style.contains("blur("))
            || node
                .attr(Attr::Class)
                .is_some_and(|class| class.split_ascii_whitespace().any(is_preview_name))
    };
    // A lazy loader replaces the preview in the same element.
    !image.has_attribute(Attr::DataSrc)
        && (image.has_attribute(Attr::Style) || image.has_attribute(Attr::Class))
        && find_next_image(image.node)
            .is_some_and(|next| is_blurred(image.node) && !is_blurred(next))
}

/// Returns the next `img` if only markup precedes it in the grandparent of `image`.
fn find_next_image(image: Node<'_>) -> Option<Node<'_>> {
    let root = image.parent()?.parent()?;
    let nodes = std::iter::successors(image.after(root), |node| {
        node.first_child().or_else(|| node.after(root))
    });
    let mut nodes = nodes.take(8).take_while(|node| node.text().trim_ascii().is_empty());
    nodes.find(|node| node.tag() == Some(Tag::Img))
}

/// Whether one of the last 3 directories of `url` satisfies `predicate`. `prefixes` are the starts of
/// all such names, which are faster to search for.
#[inline(always)]
fn has_directory(url: &str, prefixes: &[[u8; 2]], predicate: impl Fn(&str) -> bool) -> bool {
    let mut match_mask = 0;
    Chunk::for_each_pair(url.as_bytes(), |current, next, _| {
        for &[first, second] in prefixes {
            // The byte before a chunk is unknown.
            let starts_name = current.eq_mask(b'/') << 1 | 1;
            match_mask |= starts_name & current.eq_mask(first) & next.eq_mask(second);
        }
    });
    match_mask != 0 && split_path(url).0.rsplit_terminator(['/']).take(3).any(predicate)
}

fn is_larger_than(image: &Element<'_>, pixels: u32) -> bool {
    get_dimensions(image).into_iter().flatten().any(|size| size > pixels)
}
