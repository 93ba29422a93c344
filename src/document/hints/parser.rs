//! Tokenizes a list of class names or ids and combines the hints of their words.

use super::Hints;
use super::keywords::{append_word_hash, lookup_hints};
use crate::util::simd::Window;

/// Parses a list of names such as a `class` attribute. Calls `emit_token` with the hash of each
/// word and of each multi-word name. Models store these hashes, so they must never change.
#[inline(always)]
pub(in crate::document) fn parse_names(names: &str, mut emit_token: impl FnMut(u64)) -> Hints {
    let (mut hints, mut widest_display, mut rest) = (Hints::empty(), None, names.as_bytes());
    while !rest.is_empty() {
        let boundaries = WordBoundaries::from_bytes(rest);
        let space_mask = boundaries.window.mask(|chunk| chunk.range_mask(0, b' '));
        let variant_mask = boundaries
            .window
            .mask(|chunk| chunk.eq_mask(b':') | chunk.eq_mask(b'[') | chunk.eq_mask(b'@'));
        // Parse up to the last space in the window, or the whole window if it has no space.
        let parsed_length =
            space_mask.checked_ilog2().map_or(Window::LEN, |last| last as usize + 1);
        let mut remaining_mask = !space_mask & u64::MAX >> (Window::LEN - parsed_length);
        while remaining_mask != 0 {
            // Adding the lowest set bit clears the first run of set bits, which isolates one name.
            let name_mask = remaining_mask
                & !remaining_mask.wrapping_add(remaining_mask & remaining_mask.wrapping_neg());
            remaining_mask ^= name_mask;
            let name = &rest[name_mask.trailing_zeros() as usize..=name_mask.ilog2() as usize];
            // A utility class variant, such as `md:w-[3px]`, carries no semantic hint.
            let is_variant = variant_mask & name_mask != 0;
            if is_variant || name.starts_with(b"d-") {
                widest_display = widest_display.max(parse_responsive_display(name));
            }
            if !is_variant {
                let has_digits = boundaries.digits & name_mask != 0;
                hints |= parse_name(
                    name,
                    has_digits,
                    boundaries.packed_words(name_mask),
                    &mut emit_token,
                );
            }
        }
        rest = rest.get(parsed_length..).unwrap_or_default();
    }
    // Visibility is evaluated for a wide viewport.
    match widest_display {
        Some((_, true)) => hints.difference(Hints::HIDDEN | Hints::NARROW_ONLY),
        Some((_, false)) => hints | Hints::NARROW_ONLY,
        None => hints,
    }
}

/// A window with bitmasks of word starts and ends. A camel-case boundary is in both.
struct WordBoundaries {
    window: Window,
    starts: u64,
    ends: u64,
    digits: u64,
}

impl WordBoundaries {
    #[inline(always)]
    fn from_bytes(bytes: &[u8]) -> Self {
        let window = Window::load(bytes);
        let lowercase = window.mask(|chunk| chunk.range_mask(b'a', b'z'));
        let uppercase = window.mask(|chunk| chunk.range_mask(b'A', b'Z'));
        let letters = lowercase | uppercase;
        let starts = (letters & !(letters << 1)) | (uppercase & lowercase << 1);
        let digits = window.mask(|chunk| chunk.range_mask(b'0', b'9'));
        Self { window, starts, ends: !letters | starts, digits }
    }

    /// The packed words that start within `name_mask`.
    #[inline(always)]
    fn packed_words(&self, name_mask: u64) -> impl Iterator<Item = u64> {
        let mut starts = self.starts & name_mask;
        // A letter after a digit indicates a generated name, such as `x9ad` or `ad36b`. Fragments
        // adjacent to its digits are skipped.
        if starts & self.digits << 1 != 0 {
            starts &= !(self.digits << 1 | self.digits >> 1 | self.digits >> 2);
        }
        std::iter::from_fn(move || {
            let start = (starts != 0).then(|| starts.trailing_zeros() as usize)?;
            starts &= starts - 1;
            Some(
                self.window
                    .pack_word(start, (self.ends >> start >> 1).trailing_zeros() as usize + 1),
            )
        })
    }
}

#[inline(always)]
fn parse_name(
    name: &[u8],
    has_digits: bool,
    words: impl Iterator<Item = u64>,
    emit_token: &mut impl FnMut(u64),
) -> Hints {
    let (mut hints, mut name_hash, mut word_count) = (Hints::empty(), 0, 0);
    let (mut is_state, mut previous_word) = (false, 0);
    for word in words {
        let word_hints = lookup_hints(word);
        is_state |= (word_count == 0) & word_hints.intersects(Hints::STATE);
        hints |= word_hints;
        // A modifier may apply to a child element only: `field--label-visually-hidden`.
        if word_hints.intersects(Hints::PAIR_SUFFIX)
            && lookup_hints(append_word_hash(append_word_hash(0, previous_word), word))
                .intersects(Hints::OFFSCREEN_PAIR)
            && !name[..name.len() - 1].windows(5).any(|part| part == b"label")
        {
            hints |= Hints::OFFSCREEN;
        }
        (name_hash, previous_word) = (append_word_hash(name_hash, word), word);
        word_count += 1;
        emit_token(word);
    }
    if word_count > 1 {
        emit_token(name_hash);
    }
    // `name_hash` omits digits and fragments, but `hidden-2x9f` must not match `hidden`.
    let name_hints = match name {
        _ if !has_digits => lookup_hints(name_hash),
        b"a11y-hidden" => Hints::OFFSCREEN,
        _ => Hints::empty(),
    };
    // Most names contain no keyword.
    if is_state | hints.is_empty() {
        name_hints
    } else {
        name_hints | combine_word_hints(hints, word_count)
    }
}

#[inline(always)]
fn combine_word_hints(mut hints: Hints, word_count: usize) -> Hints {
    if word_count == 2 && hints.intersects(Hints::ARTICLE) && hints.intersects(Hints::CONTENT) {
        hints |= Hints::BODY;
    }
    if hints.intersects(Hints::LINE) && hints.intersects(Hints::NUMBER) {
        hints |= Hints::GUTTER;
    }
    if hints.intersects(Hints::POPUP) && hints.intersects(Hints::CONTENT | Hints::PANEL) {
        hints |= Hints::HOVER_CARD;
    }
    if hints.contains(Hints::ADMONITION_TYPE | Hints::BOX) {
        hints |= Hints::CALLOUT;
    }
    if hints.contains(Hints::RECIPE | Hints::STEPS) {
        hints |= Hints::INGREDIENTS;
    }
    if hints.intersects(Hints::TRIGGER) {
        hints = hints.difference(Hints::COMMENTS | Hints::HOVER_CARD | Hints::SIDEBAR);
    }
    // `popup-link` and `popup-gallery` open an overlay but are not overlays.
    if hints.intersects(Hints::TRIGGER | Hints::IMAGE) {
        hints = hints.difference(Hints::OVERLAY);
    }
    hints
}

/// Parses a name such as `md:block` or `d-lg-none` into the rank of its breakpoint and whether the
/// element is visible from that breakpoint up.
fn parse_responsive_display(name: &[u8]) -> Option<(u8, bool)> {
    let (rest, separator) = name.strip_prefix(b"d-").map_or((name, b':'), |rest| (rest, b'-'));
    let (breakpoint, display) = rest.split_at(rest.iter().position(|byte| *byte == separator)?);
    let display = display[1..].strip_prefix(b"!").unwrap_or(&display[1..]);
    let visible_displays = [&b"block"[..], b"flex", b"grid", b"inline", b"table"];
    let is_visible = visible_displays.iter().any(|prefix| display.starts_with(prefix))
        && !display.starts_with(b"flex-")
        && !display.starts_with(b"grid-");
    let rank = match breakpoint {
        b"sm" => 1,
        b"md" => 2,
        b"lg" => 3,
        b"xl" => 4,
        b"print" | b"dark" | b"hover" | b"group-hover" | b"peer-hover" => return None,
        // A custom breakpoint may be a minimum or a maximum width.
        _ => return is_visible.then_some((5, true)),
    };
    (is_visible || matches!(display, b"hidden" | b"none")).then_some((rank, is_visible))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keywords_match_in_any_case_style() {
        for name in ["entry-content", "articleBody", "x post__body", "STORY_TEXT"] {
            assert!(Hints::from_names(name).intersects(Hints::BODY), "{name}");
        }
        assert!(!Hints::from_names("entry content").intersects(Hints::BODY));
        assert!(!Hints::from_names("commentary").intersects(Hints::COMMENTS));
    }

    #[test]
    fn fragments_of_generated_names_are_ignored() {
        assert!(
            !Hints::from_names("jXK9ad-SmKAyb text_ad36873b css-1ad2e").intersects(Hints::ADVERT)
        );
        for name in ["ad1", "ad-300x250", "x9f top_ad"] {
            assert!(Hints::from_names(name).intersects(Hints::ADVERT), "{name}");
        }
    }

    #[test]
    fn state_and_trigger_names_do_not_mark_components() {
        assert!(Hints::from_names("comment-list").intersects(Hints::COMMENTS));
        assert!(
            !Hints::from_names("has-comments comment-count tag-comments")
                .intersects(Hints::COMMENTS)
        );
    }

    #[test]
    fn hidden_requires_exact_name_and_is_overridden_by_breakpoints() {
        for name in ["note hidden", "hidden md:flex lg:hidden", "hidden group-hover:block"] {
            assert!(Hints::from_names(name).intersects(Hints::HIDDEN), "{name}");
        }
        for name in ["overflow-hidden", "hidden md:block", "d-none d-lg-flex", "max-md:hidden"] {
            assert!(!Hints::from_names(name).intersects(Hints::HIDDEN), "{name}");
        }
    }
}
