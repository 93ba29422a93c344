//! Detects pages with no text of their own: redirects, client-rendered shells and empty pages.

use super::page_text::{OwnBlock, PageText, quote_text};
use super::wording::{Role, Wording};
use super::{ContentStatus, StatusReport};
use crate::HiddenReason;
use crate::document::status_signals::RedirectSource;

/// A page with more words is meant to be read before it forwards.
const MAX_REDIRECT_WORDS: usize = 60;
/// The same for a script, whose conditions are not fully known.
const MAX_SCRIPT_REDIRECT_WORDS: usize = 20;
/// A shell has at most a site name, a label and a skip link.
const MAX_SHELL_WORDS: usize = 8;

pub(super) fn detect_redirect(page: &PageText<'_>) -> Option<StatusReport> {
    let redirect = page.signals.redirect.as_ref()?;
    let (source, max_words) = match redirect.source {
        RedirectSource::LocationHeader => return None,
        RedirectSource::MetaRefresh => ("meta refresh", MAX_REDIRECT_WORDS),
        RedirectSource::Script => ("script", MAX_SCRIPT_REDIRECT_WORDS),
    };
    (page.content_words + page.other_words / 4 <= max_words).then(|| {
        let evidence = vec![format!("{source} that forwards"), page.describe_size()];
        let redirect_url = Some(redirect.url.clone());
        StatusReport { redirect_url, ..StatusReport::new(ContentStatus::Redirect, evidence) }
    })
}

/// Detects a page without text of its own, which a script may be meant to fill.
pub(super) fn detect_shell(page: &PageText<'_>) -> Option<StatusReport> {
    const STATUS: ContentStatus = ContentStatus::JavascriptRequired;
    if page.content_words + page.other_words > MAX_SHELL_WORDS || page.has_misplaced_landmarks() {
        return None;
    }
    let signals = page.signals;
    let mut evidence = Vec::new();
    let notice = page
        .iterate_hidden_texts(HiddenReason::Noscript)
        .find(|text| Wording::from_text(text).find_strength(STATUS).is_some());
    let is_loading = |own: &&OwnBlock<'_>| {
        own.wording().has_term(STATUS, Role::Control) && own.wording().count_unmatched_words() <= 1
    };
    let placeholder = page.blocks.iter().find(is_loading).filter(|_| signals.has_script);
    let has_no_text = page.blocks.iter().all(OwnBlock::is_link) && page.blocks.len() <= 1;
    evidence.extend(placeholder.map(|own| format!("text {}", quote_text(own.block.text()))));
    if signals.has_empty_root && signals.has_script {
        evidence.push("empty root element".into());
    }
    if has_no_text || !evidence.is_empty() {
        evidence.extend(notice.map(|text| format!("noscript {}", quote_text(text))));
    }
    if evidence.is_empty() && page.blocks.is_empty() && signals.has_script && !page.has_media {
        evidence.push("scripts".into());
    }
    let status = match evidence.is_empty() {
        false => STATUS,
        true if page.blocks.is_empty() && !page.has_media => ContentStatus::Empty,
        true => return None,
    };
    evidence.push(page.describe_size());
    Some(StatusReport::new(status, evidence))
}
