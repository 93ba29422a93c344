//! Separates a page's own text from its template, and measures it.

use std::cell::OnceCell;

use super::wording::Wording;
use crate::document::status_signals::StatusSignals;
use crate::document::{Hints, Tag};
use crate::{Block, BlockKind, ContentSelection, Document, HiddenReason, Landmark, Method, Widget};

/// A page with this many content words is not an error page or a wall.
const MAX_CONTENT_WORDS: usize = 600;
/// A block with fewer unlinked words is a label or a link.
pub(super) const MIN_SENTENCE_WORDS: usize = 6;
/// A longer block after a link is not the summary of another page.
const MAX_TEASER_WORDS: usize = 70;
/// A link with fewer words is not the title of another page, unless it is a heading.
const MIN_TEASER_TITLE_WORDS: usize = 4;
/// A page with this many linked words has navigation, even without a landmark.
const MIN_TEMPLATE_LINKED_WORDS: usize = 20;
/// Selection may keep this many words of the template, for lack of anything else.
const MAX_KEPT_TEMPLATE_WORDS: usize = 40;
const MAX_HIDDEN_TEXTS: usize = 32;

/// A block outside the site's template.
pub(super) struct OwnBlock<'a> {
    pub block: &'a Block,
    /// Its unlinked words, or 0 if selection rejected it or it summarizes another page.
    pub content_words: usize,
    /// Whether no built-in pass removed it.
    pub is_selected: bool,
    wording: OnceCell<Wording>,
}

impl OwnBlock<'_> {
    pub fn wording(&self) -> &Wording {
        self.wording.get_or_init(|| Wording::from_text(self.block.text()))
    }

    pub fn is_link(&self) -> bool {
        is_link(self.block)
    }
}

/// The text of a page that has too little of it to rule out every status but `ok`.
pub(super) struct PageText<'a> {
    pub document: &'a Document,
    selection: &'a ContentSelection,
    pub signals: &'a StatusSignals,
    /// Those with text, in reading order.
    pub blocks: Vec<OwnBlock<'a>>,
    /// The index in `blocks` of the first `h1`, or else of the first heading. Never a link.
    pub headline: Option<usize>,
    pub content_words: usize,
    /// The other words of `blocks`: links, teasers and rejected text.
    pub other_words: usize,
    /// Whether it has images or media outside the template.
    pub has_media: bool,
    /// Whether it has as many links as a site's navigation.
    pub has_template: bool,
}

impl<'a> PageText<'a> {
    /// Returns `None` for a page with at least [`MAX_CONTENT_WORDS`].
    pub fn from_selection(document: &'a Document, selection: &'a ContentSelection) -> Option<Self> {
        if has_long_content(selection) {
            return None;
        }
        let is_template = mark_template_containers(document);
        let mut removals = selection.removals.iter().peekable();
        let (mut blocks, mut has_media) = (Vec::new(), false);
        let mut teasers = TeaserTracker::default();
        for (index, block) in document.blocks.iter().enumerate() {
            let method = removals.next_if(|it| it.block == index).map(|removal| removal.method);
            let is_headline = block.record().level == 1;
            let is_beside = matches!(block.region(), Some(Landmark::Header | Landmark::Aside));
            if is_template[block.record().container as usize]
                || (is_beside && (is_link(block) || (method.is_some() && !is_headline)))
            {
                continue;
            }
            if block.words() == 0 {
                has_media |= matches!(block.kind(), BlockKind::Image | BlockKind::Media);
                continue;
            }
            // What the caller removes is still the page's content.
            let is_selected =
                matches!(method, None | Some(Method::Selector | Method::Custom | Method::Comments));
            let is_content = !teasers.is_teaser(block) && is_selected;
            let content_words = if is_content { count_unlinked_words(block) } else { 0 };
            blocks.push(OwnBlock { block, content_words, is_selected, wording: OnceCell::new() });
        }
        let find_heading = |max_level| {
            let is_heading = |block: &Block| (1..=max_level).contains(&block.record().level);
            blocks.iter().position(|own| is_heading(own.block) && !own.is_link())
        };
        let content_words = blocks.iter().map(|own| own.content_words).sum();
        let word_count: usize = blocks.iter().map(|own| own.block.words()).sum();
        Some(Self {
            document,
            selection,
            signals: &document.status_signals,
            headline: find_heading(1).or_else(|| find_heading(6)),
            content_words,
            other_words: word_count - content_words,
            has_media,
            has_template: document.blocks.iter().map(Block::linked_words).sum::<usize>()
                >= MIN_TEMPLATE_LINKED_WORDS
                || document.blocks.iter().any(|block| block.region() == Some(Landmark::Navigation)),
            blocks,
        })
    }

    pub fn title(&self) -> Option<&'a str> {
        self.signals.title.as_deref().or(self.document.metadata.title.as_deref())
    }

    /// The words of the selected blocks, with their links and teasers.
    pub fn count_selected_words(&self) -> usize {
        self.blocks.iter().filter(|own| own.is_selected).map(|own| own.block.words()).sum()
    }

    /// The first sentence of content after the headline.
    pub fn find_first_sentence(&self) -> Option<&OwnBlock<'a>> {
        let mut body = self.blocks[self.headline.map_or(0, |index| index + 1)..].iter();
        body.find(|own| own.content_words >= MIN_SENTENCE_WORDS)
    }

    /// Whether selection keeps much text of the template, which is then the content.
    pub fn has_misplaced_landmarks(&self) -> bool {
        let kept = self.selection.blocks.iter().filter(|it| it.widget() != Some(Widget::Consent));
        let kept_words: usize = kept.map(Block::words).sum();
        kept_words > self.content_words + self.other_words + MAX_KEPT_TEMPLATE_WORDS
    }

    /// The first texts that are in no block for this `reason`.
    pub fn iterate_hidden_texts(&self, reason: HiddenReason) -> impl Iterator<Item = &'a str> {
        let texts = self.document.hidden_text().iter().filter(move |it| it.reason == reason);
        texts.take(MAX_HIDDEN_TEXTS).map(|hidden| hidden.text.as_str())
    }

    /// The evidence that every status shares.
    pub fn describe_size(&self) -> String {
        format!("{} words of its own", self.content_words)
    }
}

fn has_long_content(selection: &ContentSelection) -> bool {
    let (mut teasers, mut word_count) = (TeaserTracker::default(), 0);
    selection.blocks.iter().any(|block| {
        if !teasers.is_teaser(block) && block.widget() != Some(Widget::Consent) {
            word_count += count_unlinked_words(block);
        }
        word_count >= MAX_CONTENT_WORDS
    })
}

/// For each container, whether it is in navigation, a footer or a consent notice.
fn mark_template_containers(document: &Document) -> Vec<bool> {
    let containers = document.blocks.first().map_or(&[][..], |block| &block.store.containers);
    // A name such as `sticky-footer` may be on an element around the whole page.
    let is_headline = |block: &&Block| block.record().level == 1;
    let anchor = document.blocks.iter().find(is_headline).or(document.blocks.first());
    let ancestors = anchor.iter().flat_map(|block| block.store.ancestors(block.record().container));
    let wrappers: Vec<_> = ancestors.map(|(id, _)| id as usize).collect();
    let is_wrapper = |id: usize| wrappers.binary_search_by(|wrapper| id.cmp(wrapper)).is_ok();
    let mut is_template = vec![false; containers.len()];
    for (id, container) in containers.iter().enumerate().skip(1) {
        let is_named_footer = container.hints.intersects(Hints::FOOTER) && !is_wrapper(id);
        is_template[id] = !container.is_main
            && container.tag != Tag::H1
            && (is_template[container.parent as usize]
                || is_named_footer
                || matches!(container.landmark, Some(Landmark::Navigation | Landmark::Footer))
                || container.own_widget == Some(Widget::Consent));
    }
    is_template
}

/// Recognizes the first sentence block after a linked title, which error pages suggest.
#[derive(Default)]
struct TeaserTracker {
    follows_title: bool,
}

impl TeaserTracker {
    fn is_teaser(&mut self, block: &Block) -> bool {
        if is_link(block) {
            self.follows_title |=
                block.record().level > 1 || block.words() >= MIN_TEASER_TITLE_WORDS;
            return false;
        }
        let is_heading = block.kind() == BlockKind::Heading;
        let is_teaser = self.follows_title && !is_heading && block.words() <= MAX_TEASER_WORDS;
        self.follows_title &= !is_heading && block.words() < 2 * MIN_SENTENCE_WORDS;
        is_teaser
    }
}

fn is_link(block: &Block) -> bool {
    block.linked_words() > 0 && block.linked_words() == block.words()
}

pub(super) fn count_unlinked_words(block: &Block) -> usize {
    block.words().saturating_sub(block.linked_words())
}

/// The start of `text` in quotes.
pub(super) fn quote_text(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((offset, _)) => format!("“{}…”", &text[..offset]),
        None => format!("“{text}”"),
    }
}
