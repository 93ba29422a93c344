//! Detects a request for consent that replaces the content, and does not merely cover it.

use super::page_text::{MIN_SENTENCE_WORDS, OwnBlock, PageText, count_unlinked_words, quote_text};
use super::wording::{Role, Wording};
use super::{ContentStatus, StatusReport};
use crate::{HiddenReason, Widget};

const STATUS: ContentStatus = ContentStatus::ConsentWall;

/// A page with more words that are not about consent has content beside its notice.
const MAX_UNRELATED_WORDS: usize = 8;
/// The same for a page that starts with the request, and may go on to offer a subscription.
const MAX_WORDS_AFTER_REQUEST: usize = 120;

pub(super) fn detect_consent_wall(page: &PageText<'_>) -> Option<StatusReport> {
    let headline = page.headline.map(|index| page.blocks[index].wording());
    let is_announced = headline.is_some_and(|wording| wording.has_term(STATUS, Role::Phrase));
    let starts_with_request = is_announced
        || (headline.is_some()
            && !page.has_template
            && page.find_first_sentence().is_some_and(is_about_consent));
    let max_words = if starts_with_request { MAX_WORDS_AFTER_REQUEST } else { MAX_UNRELATED_WORDS };
    let mut unrelated_words = 0;
    for own in page.blocks.iter().filter(|own| !is_about_consent(own) && !is_accept(own.wording()))
    {
        unrelated_words += count_unlinked_words(own.block).max(1);
        if unrelated_words > max_words {
            return None;
        }
    }
    let is_policy = headline.is_some_and(|wording| wording.has_term(STATUS, Role::Topic));
    let notice = find_notice(page, is_announced)
        .filter(|_| !is_policy && !page.has_misplaced_landmarks())?;
    let mut evidence = vec![format!("text {}", quote_text(notice))];
    evidence
        .extend(page.signals.consent_platform.iter().map(|it| format!("consent platform ({it})")));
    evidence.push(format!("{unrelated_words} words on other subjects"));
    Some(StatusReport::new(STATUS, evidence))
}

/// The text that asks for consent: in the page's own blocks, in a consent widget or in the title.
fn find_notice<'a>(page: &PageText<'a>, is_announced: bool) -> Option<&'a str> {
    let is_notice =
        |own: &&OwnBlock<'_>| own.block.words() >= MIN_SENTENCE_WORDS && is_about_consent(own);
    if let Some(notice) = page.blocks.iter().find(is_notice) {
        return has_accept_control(page).then(|| notice.block.text());
    }
    // Without a template, a headline alone is the name of the site.
    let headline = page.headline.filter(|_| !page.has_template);
    let headline_words = headline.map_or(0, |index| page.blocks[index].content_words);
    let has_own_subject = page.content_words > headline_words || page.has_media;
    // A banner over a client-rendered page is not what withholds the content.
    if page.signals.has_empty_root || (has_own_subject && !is_announced) {
        return None;
    }
    let mut blocks = page.document.blocks.iter();
    let widget =
        blocks.find(|it| it.widget() == Some(Widget::Consent) && it.words() >= MIN_SENTENCE_WORDS);
    widget.map(|block| block.text()).or_else(|| {
        let title =
            page.title().filter(|_| page.signals.consent_platform.is_some() && !page.has_template);
        title.filter(|title| Wording::from_text(title).find_strength(STATUS).is_some())
    })
}

fn is_about_consent(own: &OwnBlock<'_>) -> bool {
    own.wording().find_strength(STATUS).is_some()
}

fn is_accept(wording: &Wording) -> bool {
    wording.has_term(STATUS, Role::Control)
}

fn has_accept_control(page: &PageText<'_>) -> bool {
    let is_label = |own: &&OwnBlock<'_>| own.block.words() <= MIN_SENTENCE_WORDS;
    let mut buttons = page.iterate_hidden_texts(HiddenReason::Control);
    page.signals.consent_platform.is_some()
        || page.blocks.iter().filter(is_label).any(|own| is_accept(own.wording()))
        || buttons.any(|label| is_accept(&Wording::from_text(label)))
}
