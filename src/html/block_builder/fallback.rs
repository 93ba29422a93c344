//! Resolves block visibility. Invisible text is used only if the page has little visible text:
//! client-rendered pages store their content in `noscript`, a hidden element or JSON-LD.

use std::ops::Range;

use foldhash::HashSet;

use super::BuildOutput;
use super::dropped::DroppedText;
use super::json_ld_body;
use crate::document::{
    AttributeKind, BlockKind, Container, ContentSource, HiddenReason, Hints, Record, Store, Tag,
    Totals,
};

/// Whether a block is rendered, ordered from most to least visible.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Visibility {
    #[default]
    Visible,
    /// Mobile-only or `aria-hidden`: kept unless a visible block has the same text.
    PossibleDuplicate,
    Noscript,
    Hidden,
    /// Nested in two hidden elements, or otherwise excluded from promotion.
    NeverShown,
    /// Shown only until a script reveals the content.
    Placeholder,
    /// The language label or line numbers of the next block.
    CodeLabel,
}

const VISIBILITY_COUNT: usize = Visibility::CodeLabel as usize + 1;

impl Visibility {
    /// Returns the visibility of a hidden element whose parent has visibility `self`.
    pub fn nest_in_hidden(self) -> Self {
        if self < Self::Hidden { Self::Hidden } else { Self::NeverShown }
    }
}

/// Text with fewer words is treated as a notice or footer rather than page content.
const MIN_CONTENT_WORDS: u32 = 60;

/// A block with fewer unlinked words is a label or a link rather than prose.
const MIN_PROSE_WORDS: u32 = 12;

/// Removes invisible blocks and applies the content fallbacks. `article_body` is the JSON-LD
/// `articleBody`, if any.
pub(in crate::html) fn resolve_visibility(
    output: &mut BuildOutput<'_>,
    article_body: Option<&str>,
) {
    let BuildOutput { store, visibilities, is_json_ld_dropped, metadata_nodes, .. } = output;
    let body = article_body.filter(|body| json_ld_body::is_missing_from_page(body, store));
    // If the JSON-LD body is used, `noscript` is assumed to contain only a JavaScript notice.
    let promoted = if body.is_some() { None } else { promote_hidden_blocks(store, visibilities) };
    if promoted.is_some() {
        let dropped_text = DroppedText::from_store(store);
        let blocks = store.records.iter_mut().zip(&*visibilities);
        for (record, _) in blocks.filter(|(_, visibility)| Some(**visibility) == promoted) {
            record.dropped |= dropped_text.overlaps(&store.text[record.text.range()]);
        }
    }
    let promoted_word_count = remove_invisible_blocks(store, visibilities, promoted);
    store.content_source = match promoted {
        _ if body.is_some() => ContentSource::JsonLd,
        Some(Visibility::Noscript) if promoted_word_count > 0 => ContentSource::Noscript,
        Some(_) if promoted_word_count > 0 => ContentSource::HiddenMarkup,
        _ => ContentSource::Markup,
    };
    if let Some(body) = body {
        json_ld_body::insert_paragraphs(
            store,
            body,
            *is_json_ld_dropped,
            json_ld_body::locate_scripts(metadata_nodes),
        );
    }
}

/// Keeps visible blocks, plus `promoted` blocks and possible duplicates whose text is not also in a
/// visible block. Logs the others, and returns the number of words in the promoted blocks.
fn remove_invisible_blocks(
    store: &mut Store,
    visibilities: &[Visibility],
    promoted: Option<Visibility>,
) -> u32 {
    if visibilities.iter().all(|visibility| *visibility == Visibility::Visible) {
        return 0;
    }
    let is_candidate = |visibility: Visibility| {
        visibility == Visibility::PossibleDuplicate || Some(visibility) == promoted
    };
    let get_text = |record: &Record| &store.text[record.text.range()];
    let blocks = || store.records.iter().zip(visibilities);
    let mut unique_texts: HashSet<&str> = blocks()
        .filter(|(_, visibility)| is_candidate(**visibility))
        .map(|(record, _)| get_text(record))
        .collect();
    if !unique_texts.is_empty() {
        // Most visible blocks are ruled out by their length, without being hashed.
        let mut has_length = [false; 256];
        unique_texts.iter().for_each(|text| has_length[text.len() % 256] = true);
        for (record, visibility) in blocks() {
            if *visibility == Visibility::Visible && has_length[record.text.range().len() % 256] {
                unique_texts.remove(get_text(record));
            }
        }
    }
    let (mut visibilities, mut promoted_word_count) = (visibilities.iter(), 0);
    store.records.retain(|record| {
        let reason = match visibilities.next().copied().unwrap_or_default() {
            Visibility::Visible => return true,
            visibility if is_candidate(visibility) => {
                if record.words == 0 || unique_texts.contains(get_text(record)) {
                    promoted_word_count +=
                        if Some(visibility) == promoted { record.words } else { 0 };
                    return true;
                }
                HiddenReason::Duplicate
            }
            Visibility::Noscript => HiddenReason::Noscript,
            Visibility::Placeholder => HiddenReason::Placeholder,
            Visibility::CodeLabel => HiddenReason::Decoration,
            _ => HiddenReason::Hidden,
        };
        store.hidden_text.add([get_text(record)], reason, record.text.start as usize);
        false
    });
    promoted_word_count
}

/// Returns the visibility class to promote to content, if any. When that is `Hidden`, hidden blocks
/// outside the content become `NeverShown`.
fn promote_hidden_blocks(store: &Store, visibilities: &mut [Visibility]) -> Option<Visibility> {
    match choose_visibility_to_promote(store, visibilities) {
        Some(Visibility::Hidden) => exclude_hidden_outside_article(store, visibilities),
        None => match find_hidden_main(store, visibilities) {
            Some(main) => exclude_hidden_outside(store, visibilities, |_, record| {
                main.contains(&record.container)
            }),
            None => {
                let body = find_hidden_body(store, visibilities)?;
                exclude_hidden_outside(store, visibilities, |index, _| body.contains(&index));
            }
        },
        promoted => return promoted,
    }
    hide_loading_screen(store, visibilities);
    Some(Visibility::Hidden)
}

/// Hides the short visible text that a script replaces with the hidden content: all of it if that
/// content is a whole page, and otherwise the elements named as a loading screen.
fn hide_loading_screen(store: &Store, visibilities: &mut [Visibility]) {
    let iterate_records = |expected: Visibility| {
        let blocks = store.records.iter().zip(&*visibilities);
        blocks.filter(move |(_, visibility)| **visibility == expected).map(|(record, _)| record)
    };
    if iterate_records(Visibility::Visible).map(|record| record.words).sum::<u32>()
        >= MIN_CONTENT_WORDS
    {
        return;
    }
    let iterate_ancestors =
        |record: &Record| store.ancestors(record.container).take(8).map(|(_, it)| it);
    let is_whole_page = iterate_records(Visibility::Hidden).any(|record| record.level == 1)
        && iterate_records(Visibility::Hidden).flat_map(iterate_ancestors).any(|container| {
            let role = store.attributes.text(container.attribute(AttributeKind::Role));
            container.tag == Tag::Nav || matches!(role, "navigation" | "banner")
        });
    let is_loading_screen = |container: &Container| {
        !matches!(container.tag, Tag::Html | Tag::Body)
            && container
                .attributes
                .iter()
                .any(|name| store.attributes.hints(*name).intersects(Hints::NOTICE))
    };
    for (record, visibility) in store.records.iter().zip(visibilities) {
        if *visibility == Visibility::Visible
            && (is_whole_page || iterate_ancestors(record).any(is_loading_screen))
        {
            *visibility = Visibility::Placeholder;
        }
    }
}

fn choose_visibility_to_promote(store: &Store, visibilities: &[Visibility]) -> Option<Visibility> {
    let mut totals = [Totals::default(); VISIBILITY_COUNT];
    let mut has_headline = [false; VISIBILITY_COUNT];
    for (record, &visibility) in store.records.iter().zip(visibilities) {
        let visibility = if visibility == Visibility::PossibleDuplicate {
            Visibility::Visible
        } else {
            visibility
        };
        totals[visibility as usize] += Totals::from_record(record);
        has_headline[visibility as usize] |= record.level == 1;
    }
    let [visible, _, noscript, hidden, ..] = totals;
    let is_sole_headline_source = |visibility: Visibility| {
        has_headline[visibility as usize] && !has_headline[Visibility::Visible as usize]
    };
    let is_noscript_content = (noscript.unlinked_words >= MIN_CONTENT_WORDS / 2
        && (noscript.unlinked_words > visible.unlinked_words
            || is_sole_headline_source(Visibility::Noscript)))
        || (noscript.unlinked_words >= MIN_CONTENT_WORDS
            && noscript.unlinked_words * 2 > visible.unlinked_words);
    // Some pages hide all content until a script has run.
    let is_hidden_content = hidden.unlinked_words > visible.unlinked_words
        && is_sole_headline_source(Visibility::Hidden);
    if is_noscript_content {
        Some(Visibility::Noscript)
    } else if is_hidden_content || (visible.words == 0 && hidden.words > noscript.words) {
        Some(Visibility::Hidden)
    } else {
        (visible.words == 0 && !is_javascript_notice(store, visibilities))
            .then_some(Visibility::Noscript)
    }
}

/// Whether any `noscript` block mentions JavaScript. Only meaningful for short text.
fn is_javascript_notice(store: &Store, visibilities: &[Visibility]) -> bool {
    let mut blocks = store
        .records
        .iter()
        .zip(visibilities)
        .filter(|(_, visibility)| **visibility == Visibility::Noscript);
    blocks.any(|(record, _)| {
        store.text[record.text.range()].to_ascii_lowercase().contains("javascript")
    })
}

/// Marks hidden blocks as `NeverShown`, except the contiguous run around the first hidden `h1`.
/// Does nothing if there is no hidden `h1`.
fn exclude_hidden_outside_article(store: &Store, visibilities: &mut [Visibility]) {
    let mut blocks = store.records.iter().zip(&*visibilities);
    let Some(headline_index) = blocks
        .position(|(record, visibility)| record.level == 1 && *visibility == Visibility::Hidden)
    else {
        return;
    };
    let (before, after) = visibilities.split_at_mut(headline_index);
    let is_hidden = |visibility: &&mut Visibility| **visibility >= Visibility::Hidden;
    let outside = before.iter_mut().rev().skip_while(is_hidden);
    let outside = outside.chain(after.iter_mut().skip_while(is_hidden));
    outside.filter(is_hidden).for_each(|visibility| *visibility = Visibility::NeverShown);
}

/// Returns the container range of the first `main`, if it has no visible text and at least
/// `MIN_CONTENT_WORDS` hidden words.
fn find_hidden_main(store: &Store, visibilities: &[Visibility]) -> Option<Range<u32>> {
    let main_index = store.containers.iter().position(|container| container.tag == Tag::Main)?;
    // Containers are in preorder, so descendants directly follow their ancestor.
    let descendants = store.containers[main_index + 1..]
        .iter()
        .take_while(|container| container.parent as usize >= main_index);
    let containers = main_index as u32..(main_index + 1 + descendants.count()) as u32;
    let mut hidden_word_count = 0;
    let blocks = store.records.iter().zip(visibilities);
    for (record, visibility) in blocks.filter(|(record, _)| containers.contains(&record.container))
    {
        match visibility {
            Visibility::Visible | Visibility::PossibleDuplicate if record.words > 0 => return None,
            Visibility::Hidden => hidden_word_count += record.words,
            _ => {}
        }
    }
    (hidden_word_count >= MIN_CONTENT_WORDS).then_some(containers)
}

/// Returns the index range of a run of hidden blocks that has most of the page's prose, and that has
/// a headline or closely follows a visible heading. A script reveals such a body.
fn find_hidden_body(store: &Store, visibilities: &[Visibility]) -> Option<Range<usize>> {
    let count_prose_words = |record: &Record| {
        Some(record.words - record.linked_words)
            .filter(|count| *count >= MIN_PROSE_WORDS)
            .unwrap_or(0)
    };
    let is_hidden = |visibility: &Visibility| *visibility >= Visibility::Hidden;
    let (mut start, mut visible_word_count, mut body, mut body_word_count) = (0, 0, 0..0, 0);
    for run in visibilities.chunk_by(|a, b| is_hidden(a) == is_hidden(b)) {
        let indices = start..start + run.len();
        start = indices.end;
        let word_count: u32 = store.records[indices.clone()].iter().map(count_prose_words).sum();
        if !is_hidden(&run[0]) {
            visible_word_count += word_count;
        } else if word_count > body_word_count {
            (body, body_word_count) = (indices, word_count);
        }
    }
    if body_word_count < MIN_CONTENT_WORDS.max(visible_word_count * 2) {
        return None;
    }
    let records = &store.records[body.clone()];
    let mut intervening_word_count = 0;
    let follows_heading = store.records[..body.start].iter().rev().any(|record| {
        let is_near = intervening_word_count < MIN_CONTENT_WORDS;
        intervening_word_count += record.words;
        is_near && record.kind == BlockKind::Heading
    });
    let longest_block = records.iter().max_by_key(|record| count_prose_words(record))?;
    let overlay_hints = Hints::CONSENT
        | Hints::PROMOTION
        | Hints::OVERLAY
        | Hints::MENU
        | Hints::DISCLAIMER
        | Hints::COMMENTS;
    let is_overlay = store.ancestors(longest_block.container).any(|(_, container)| {
        !matches!(container.tag, Tag::Html | Tag::Body)
            && (container.tag == Tag::Dialog
                || container.attributes.into_iter().any(|name| {
                    store.attributes.hints(name).intersects(overlay_hints)
                        || store.attributes.text(name).contains("dialog")
                }))
    });
    (!is_overlay && (follows_heading || records.iter().any(|record| record.level == 1)))
        .then_some(body)
}

/// Marks hidden blocks as `NeverShown`, unless their index and record satisfy `is_content`.
fn exclude_hidden_outside(
    store: &Store,
    visibilities: &mut [Visibility],
    is_content: impl Fn(usize, &Record) -> bool,
) {
    for (index, (record, visibility)) in store.records.iter().zip(visibilities).enumerate() {
        if *visibility == Visibility::Hidden && !is_content(index, record) {
            *visibility = Visibility::NeverShown;
        }
    }
}
