//! Detects a page that consists of a message, such as "not found" or "log in to continue".
//!
//! Each piece of evidence scores points, and each point accounts for a number of the page's words.
//! A page with more words than that has content, whatever it mentions.

use super::lead::{Lead, count_distinct};
use super::page_text::{OwnBlock, PageText, quote_text};
use super::wording::{Role, Strength, Wording};
use super::{ContentStatus, StatusReport};
use crate::{BlockKind, Style};

const WORDS_PER_POINT: usize = 30;
/// For a message that a heading announces and a sentence repeats, with nothing against it.
const WORDS_PER_CONFIRMED_POINT: usize = 60;
/// The points of a heading that is a whole statement.
const HEADING_POINTS: usize = 3;
const MAX_ADVICE_POINTS: usize = 6;
/// With this many selected words, a block that selection rejects is not the page's message.
const MIN_LISTING_WORDS: usize = 100;
/// A longer text is a sentence, and not a heading.
const MAX_HEADING_WORDS: usize = 14;

/// Of two statuses with equal points, the earlier one is the more precise.
const STATUSES: [ContentStatus; 8] = [
    ContentStatus::BotChallenge,
    ContentStatus::ParkedDomain,
    ContentStatus::LoginRequired,
    ContentStatus::NotFound,
    ContentStatus::AccessDenied,
    ContentStatus::ServerError,
    ContentStatus::JavascriptRequired,
    ContentStatus::Redirect,
];

/// The evidence for one status.
#[derive(Default)]
struct Score {
    status: ContentStatus,
    points: usize,
    /// The part of `points` that the title and the headline give.
    heading_points: usize,
    evidence: Vec<String>,
}

pub(super) fn detect_message(page: &PageText<'_>) -> Option<StatusReport> {
    let lead = Lead::from_page(page);
    let scores = STATUSES.iter().rev().map(|&status| Score::from_lead(&lead, status));
    // Challenges and error pages also ask for JavaScript, or forward.
    let is_cause = |it: &Score| {
        it.points > 1
            && !matches!(it.status, ContentStatus::JavascriptRequired | ContentStatus::Redirect)
    };
    let mut score = scores.filter(|it| it.points > 0).max_by_key(|it| (is_cause(it), it.points))?;
    let advice_count = lead.count_advice(ContentStatus::Ok).min(MAX_ADVICE_POINTS);
    let penalty = compute_genre_penalty(&lead) + score.compute_subject_penalty(&lead, advice_count);
    let points = (score.points + advice_count).checked_sub(penalty).filter(|&points| points > 0)?;
    let is_confirmed =
        penalty == 0 && (HEADING_POINTS..score.points).contains(&score.heading_points);
    let max_words = points * if is_confirmed { WORDS_PER_CONFIRMED_POINT } else { WORDS_PER_POINT };
    // Suggested links are usual under a heading that announces the message.
    let other_words_per_word = if score.heading_points > 0 { 20 } else { 8 };
    if page.content_words + page.other_words / other_words_per_word > max_words {
        return None;
    }
    score.evidence.push(page.describe_size());
    let redirect_url =
        (score.status == ContentStatus::Redirect).then(|| find_target(page)).flatten();
    Some(StatusReport { redirect_url, ..StatusReport::new(score.status, score.evidence) })
}

/// The declared target of a redirect, or else the page's only link.
fn find_target(page: &PageText<'_>) -> Option<String> {
    if let Some(redirect) = &page.signals.redirect {
        return Some(redirect.url.clone());
    }
    let spans = page.blocks.iter().flat_map(|own| own.block.spans());
    let mut urls = spans.filter_map(|span| match span.style {
        Style::Link { url, .. } => Some(url),
        _ => None,
    });
    urls.next().filter(|_| urls.next().is_none())
}

impl Score {
    fn from_lead(lead: &Lead<'_>, status: ContentStatus) -> Self {
        let mut score = Self { status, ..Self::default() };
        score.score_headings(lead);
        score.score_sentences(lead);
        if score.points > 0 {
            score.points += lead.count_advice(status).min(MAX_ADVICE_POINTS);
        }
        score.score_markup(lead.page);
        score
    }

    fn add(&mut self, points: usize, evidence: String) {
        self.points += points;
        self.evidence.push(evidence);
    }

    fn score_headings(&mut self, lead: &Lead<'_>) {
        let status = self.status;
        let titles = lead.title_parts.iter().map(|(text, it)| (rate_heading(it, status), *text));
        let title = titles.max_by_key(|(points, _)| *points);
        let headline =
            lead.headline.map(|own| (rate_heading(own.wording(), status), own.block.text()));
        for (name, heading) in [("title", title), ("heading", headline)] {
            if let Some((points @ 1.., text)) = heading {
                // The title often only repeats the headline.
                self.points = self.points.max(points) + usize::from(self.points > 0);
                self.evidence.push(format!("{name} {}", quote_text(text)));
            }
        }
        self.heading_points = self.points;
    }

    fn score_sentences(&mut self, lead: &Lead<'_>) {
        let status = self.status;
        let headline = lead.headline.filter(|own| rate_heading(own.wording(), status) == 0);
        let (mut terms, mut clearest) = (Vec::new(), None);
        // A listing has few sentences, and its template may hold messages for a script to show.
        let is_listing = self.points == 0 && lead.page.count_selected_words() >= MIN_LISTING_WORDS;
        let blocks = lead.blocks.iter().copied().filter(|own| own.is_selected || !is_listing);
        for own in headline.into_iter().chain(blocks) {
            let is_heading = own.block.words() <= MAX_HEADING_WORDS
                && rate_heading(own.wording(), status) == HEADING_POINTS;
            for (strength, term) in own.wording().iterate_statements(status) {
                let points = match strength {
                    Strength::Bare => continue,
                    _ if is_heading => HEADING_POINTS,
                    Strength::General => 1,
                    Strength::Specific => 2,
                };
                terms.push(term);
                if clearest.is_none_or(|(max_points, _)| points > max_points) {
                    clearest = Some((points, own.block.text()));
                }
            }
        }
        if let Some((points, text)) = clearest {
            // Servers and network filters answer without the site's template.
            let further_points =
                (count_distinct(terms) - 1).min(2) + usize::from(!lead.page.has_template);
            self.add(points + further_points, format!("text {}", quote_text(text)));
        }
    }

    fn score_markup(&mut self, page: &PageText<'_>) {
        let signals = page.signals;
        let has_wording = self.points > 0;
        let has_text = page.content_words + page.other_words > 0;
        let status = self.status;
        let mut add_marker = |points, name, marker: &Option<String>| {
            if let Some(marker) = marker {
                self.add(points, format!("{name} ({marker})"));
            }
        };
        match status {
            ContentStatus::BotChallenge => {
                add_marker(if has_wording { 5 } else { 2 }, "challenge", &signals.challenge);
                // A client-rendered page may load a captcha for its forms.
                let is_alone = page.document.blocks.iter().all(|block| block.words() == 0);
                if has_wording || (is_alone && !signals.has_empty_root) {
                    add_marker(2, "captcha", &signals.captcha);
                }
            }
            ContentStatus::ParkedDomain => {
                let points = if has_wording { 5 } else { 2 };
                add_marker(points, "parking service", &signals.parking_service);
            }
            ContentStatus::AccessDenied if has_wording || !has_text => {
                add_marker(3, "network filter", &signals.network_filter);
            }
            // Client-rendered pages have a hidden form for password managers.
            ContentStatus::LoginRequired
                if signals.has_password_field && (has_wording || has_text) =>
            {
                self.add(if has_wording { 3 } else { 2 }, "password field".into());
            }
            _ => {}
        }
    }

    /// The points against the message if the headline or the first sentence has another subject.
    fn compute_subject_penalty(&self, lead: &Lead<'_>, advice_count: usize) -> usize {
        let (status, is_announced) = (self.status, self.heading_points > 0);
        if status == ContentStatus::BotChallenge && lead.page.signals.challenge.is_some() {
            return 0;
        }
        let has_common_term = |wording: &Wording, role| wording.has_term(ContentStatus::Ok, role);
        let headline =
            lead.headline.map(OwnBlock::wording).filter(|it| rate_heading(it, status) == 0);
        let headline_penalty = headline.map_or(0, |wording| {
            match (wording.count_unmatched_words(), wording.find_strength(status)) {
                (0, _) => 0,
                (_, Some(_)) if has_common_term(wording, Role::Target) => 0,
                (_, Some(_)) if wording.has_term(status, Role::Object) => 0,
                // It reports on the status: "Court has betting site blocked".
                (2.., Some(_)) => 5,
                _ => usize::from(!is_announced),
            }
        });
        let Some(sentence) = lead.page.find_first_sentence().map(OwnBlock::wording) else {
            return headline_penalty;
        };
        let is_related =
            STATUSES.iter().any(|&other| sentence.find_strength(other) > Some(Strength::Bare))
                || sentence.find_strength(status).is_some()
                || sentence.has_term(status, Role::Advice)
                || has_common_term(sentence, Role::Advice)
                || has_common_term(sentence, Role::Target)
                || (has_common_term(sentence, Role::Subject) && !lead.page.has_template);
        let has_only_headings = self.points == self.heading_points && advice_count == 0;
        let sentence_penalty = match is_related {
            // A word such as "Maintenance" or "Login" also heads ordinary pages.
            _ if has_only_headings && self.points < HEADING_POINTS => self.points,
            true => 0,
            // These pages joke, or go on to suggest others.
            false if status == ContentStatus::NotFound && is_announced => 1,
            false if has_only_headings => self.points,
            false => 2,
        };
        headline_penalty + sentence_penalty
    }
}

/// The points against any message for the signs of an article or of documentation.
fn compute_genre_penalty(lead: &Lead<'_>) -> usize {
    let PageText { document, blocks, has_template, .. } = lead.page;
    let is_article_type = |name: &String| name.ends_with("article") || name.ends_with("posting");
    let is_article =
        document.metadata.date.is_some() && document.declared_types.iter().any(is_article_type);
    let has_code = *has_template && blocks.iter().any(|own| own.block.kind() == BlockKind::Code);
    4 * lead.count_topics() + 3 * usize::from(is_article) + 2 * usize::from(has_code)
}

/// The points of a heading that consists of a statement of `status`, or else 0.
fn rate_heading(wording: &Wording, status: ContentStatus) -> usize {
    let Some(strength) = wording.find_strength(status) else { return 0 };
    let has_common_term = |role| wording.has_term(ContentStatus::Ok, role);
    match (strength, wording.count_unmatched_words()) {
        _ if has_common_term(Role::Topic) => 0,
        (Strength::Bare, 0) if status == ContentStatus::NotFound => HEADING_POINTS,
        (Strength::Bare, 0) => 1,
        (Strength::General | Strength::Specific, ..=1) => HEADING_POINTS,
        (Strength::Specific, ..=3) if has_common_term(Role::Target) => HEADING_POINTS,
        _ => 0,
    }
}
