//! Detects content that ends at a paywall.

use super::page_text::{MIN_SENTENCE_WORDS, OwnBlock, PageText, quote_text};
use super::wording::Strength;
use super::{ContentStatus, StatusReport};
use crate::BlockKind;
use crate::document::text::ends_sentence;

/// With fewer words before a paywall, a page has no opening passage.
const MIN_PASSAGE_WORDS: usize = 20;
/// A paid article with fewer words is truncated, even without a prompt to subscribe.
const MAX_TRUNCATED_WORDS: usize = 120;
/// Without a declaration, a prompt after more words is an advertisement for a subscription.
const MAX_UNDECLARED_WORDS: usize = 250;
const MAX_PROMPT_WORDS: usize = 60;
/// The number of blocks on each side of the end of the content that are searched for a prompt.
const PROMPT_DISTANCE: usize = 6;

pub(super) fn detect_paywall(page: &PageText<'_>) -> Option<StatusReport> {
    let is_declared = page.signals.declares_paywall;
    if !is_declared && page.content_words + page.other_words / 8 > MAX_UNDECLARED_WORDS {
        return None;
    }
    let is_sentence = |own: &OwnBlock<'_>| {
        own.content_words >= MIN_SENTENCE_WORDS && own.block.kind() != BlockKind::Heading
    };
    let end = page.blocks.iter().rposition(is_sentence).or(page.headline).unwrap_or(0);
    let mut nearby =
        end.saturating_sub(PROMPT_DISTANCE)..page.blocks.len().min(end + PROMPT_DISTANCE);
    let prompt = nearby.find(|&index| {
        let own = &page.blocks[index];
        own.block.words() <= MAX_PROMPT_WORDS
            && own.wording().find_strength(ContentStatus::Paywall) == Some(Strength::Specific)
    });
    let is_followed_by_content = |index: usize| {
        page.blocks[index + 1..].iter().map(|own| own.content_words).sum::<usize>()
            > MAX_PROMPT_WORDS
    };
    let prompt = prompt.filter(|&index| !is_followed_by_content(index));
    let is_truncated = || {
        let text = page.blocks.get(end).map_or("", |own| own.block.text());
        let has_ellipsis =
            text.trim_end_matches([']', ')']).ends_with(['…', '.']) && !ends_sentence(text);
        has_ellipsis || page.content_words < MAX_TRUNCATED_WORDS
    };
    if prompt.is_none() && !(is_declared && is_truncated()) {
        return None;
    }
    let mut evidence = Vec::from_iter(is_declared.then(|| "declared as not free".to_owned()));
    evidence.extend(prompt.map(|it| format!("text {}", quote_text(page.blocks[it].block.text()))));
    evidence.push(page.describe_size());
    let passage = page.blocks[..prompt.unwrap_or(page.blocks.len())].iter();
    let passage_words: usize = passage.map(|own| own.content_words).sum();
    let has_passage = passage_words >= MIN_PASSAGE_WORDS;
    Some(StatusReport { has_passage, ..StatusReport::new(ContentStatus::Paywall, evidence) })
}
