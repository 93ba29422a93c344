//! Finds the wording of error pages, walls and placeholders in a text.
//!
//! Each `.txt` file lists terms in lines of the form `language role: term, term`. A term matches
//! whole words, or the start of a word if it ends with `*`. In scripts that join words or attach
//! particles to them, it matches anywhere. All languages apply to every page, because error pages
//! often declare none, or the wrong one.

mod normalize;

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;

use self::normalize::{QUESTION_END, SENTENCE_END, has_word_boundaries, normalize_text};
use super::ContentStatus;
use crate::document::text::count_words;
use crate::util::string_enum;

/// The terms of each status. Those of `Ok` belong to no single status.
const TERM_FILES: [(ContentStatus, &str); 11] = [
    (ContentStatus::Ok, include_str!("common.txt")),
    (ContentStatus::NotFound, include_str!("not_found.txt")),
    (ContentStatus::ServerError, include_str!("server_error.txt")),
    (ContentStatus::AccessDenied, include_str!("access_denied.txt")),
    (ContentStatus::BotChallenge, include_str!("bot_challenge.txt")),
    (ContentStatus::ConsentWall, include_str!("consent_wall.txt")),
    (ContentStatus::LoginRequired, include_str!("login_required.txt")),
    (ContentStatus::Paywall, include_str!("paywall.txt")),
    (ContentStatus::JavascriptRequired, include_str!("javascript_required.txt")),
    (ContentStatus::Redirect, include_str!("redirect.txt")),
    (ContentStatus::ParkedDomain, include_str!("parked_domain.txt")),
];

/// The maximum number of words between a predicate and the term that completes it.
const MAX_GAP_WORDS: u32 = 12;
/// Only this prefix of a text is searched.
const MAX_TEXT_CHARS: usize = 2000;

string_enum! {
    /// The function of a term in a message.
    pub(super) enum Role {
        /// States a status by itself: "access denied".
        Phrase = "phrase",
        /// States a status together with an object, a target or a subject: "blocked".
        Predicate = "predicate",
        /// Completes the predicates of one status: "to continue", after "log in".
        Object = "object",
        /// Refers to the requested page or to the visitor: "this site".
        Target = "target",
        /// May refer to any page: "site".
        Subject = "subject",
        /// Adds nothing to a heading: "oops".
        Filler = "filler",
        /// Accompanies any message, or that of one status: "try again", "court order".
        Advice = "advice",
        /// Indicates a text about errors or consent: "how to".
        Topic = "topic",
        /// The label of a button or of a loading screen.
        Control = "control",
    }
}

struct Term {
    /// The normalized text.
    text: String,
    is_stem: bool,
    role: Role,
    status: ContentStatus,
}

/// The first two characters of a term. The second is `\0` for a term of one character.
type TermKey = [char; 2];

static TERMS: LazyLock<HashMap<TermKey, Vec<Term>>> = LazyLock::new(|| {
    let mut terms: HashMap<_, Vec<_>> = HashMap::default();
    for (status, file) in TERM_FILES {
        for line in file.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let (role, list) = parse_line(line).expect("a line is `language role: terms`");
            for term in list.split(", ") {
                let text = normalize_text(term);
                let term = Term { is_stem: term.ends_with('*'), text, role, status };
                terms.entry(compute_key(&term.text)).or_default().push(term);
            }
        }
    }
    terms
});

fn parse_line(line: &str) -> Option<(Role, &str)> {
    let (label, list) = line.split_once(": ")?;
    Some((Role::from_name(label.split_once(' ')?.1)?, list))
}

fn compute_key(text: &str) -> TermKey {
    let mut chars = text.chars();
    [(); 2].map(|()| chars.next().unwrap_or_default())
}

/// How clearly a text states a status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Strength {
    /// A predicate alone: "Forbidden".
    Bare,
    /// A predicate with a subject: "the site was blocked".
    General,
    /// A phrase, or a predicate with a target or an object: "this site is blocked".
    Specific,
}

struct Match {
    term: &'static Term,
    range: Range<usize>,
}

/// The terms that occur in one text.
pub(super) struct Wording {
    text: String,
    /// Sorted by start offset.
    matches: Vec<Match>,
}

impl Wording {
    pub fn from_text(text: &str) -> Self {
        let end = text.char_indices().nth(MAX_TEXT_CHARS).map_or(text.len(), |(offset, _)| offset);
        let text = normalize_text(&text[..end]);
        let (mut matches, mut is_in_word) = (Vec::new(), false);
        for (start, c) in text.char_indices() {
            let was_in_word = std::mem::replace(&mut is_in_word, is_word_character(c));
            if c.is_ascii_whitespace() || (was_in_word && is_in_word) {
                continue;
            }
            let rest = &text[start..];
            let key = compute_key(rest);
            let keys = [Some(key), (key[1] != '\0').then_some([c, '\0'])];
            for term in keys.iter().flatten().filter_map(|key| TERMS.get(key)).flatten() {
                let Some(after) = rest.strip_prefix(&term.text) else { continue };
                let after_word = match term.text.ends_with(is_word_character) {
                    true => after.trim_start_matches(is_word_character),
                    false => after,
                };
                if term.is_stem || after_word.len() == after.len() {
                    matches.push(Match { term, range: start..text.len() - after_word.len() });
                }
            }
        }
        Self { text, matches }
    }

    /// The terms with this `role` among those of `status`.
    pub fn iterate_terms(
        &self,
        status: ContentStatus,
        role: Role,
    ) -> impl Iterator<Item = &'static str> {
        self.iterate_matches(status, role).map(|found| found.term.text.as_str())
    }

    pub fn has_term(&self, status: ContentStatus, role: Role) -> bool {
        self.iterate_matches(status, role).next().is_some()
    }

    fn iterate_matches(&self, status: ContentStatus, role: Role) -> impl Iterator<Item = &Match> {
        let matches = self.matches.iter();
        matches.filter(move |found| found.term.role == role && found.term.status == status)
    }

    /// Each phrase and predicate of `status`, with its strength.
    pub fn iterate_statements(
        &self,
        status: ContentStatus,
    ) -> impl Iterator<Item = (Strength, &'static str)> {
        let phrases = self.iterate_terms(status, Role::Phrase).map(|it| (Strength::Specific, it));
        let predicates = self.iterate_matches(status, Role::Predicate);
        phrases.chain(predicates.map(|it| (self.rate_predicate(it), it.term.text.as_str())))
    }

    /// The strength of the clearest statement of `status`.
    pub fn find_strength(&self, status: ContentStatus) -> Option<Strength> {
        self.iterate_statements(status).map(|(strength, _)| strength).max()
    }

    fn rate_predicate(&self, predicate: &Match) -> Strength {
        use ContentStatus::{AccessDenied, NotFound, Ok, ParkedDomain, ServerError};
        let status = predicate.term.status;
        let is_near = |status, role| {
            self.iterate_matches(status, role).any(|other| self.are_adjacent(predicate, other))
        };
        // "Error" and the status codes are predicates for the sake of headings.
        let is_single_word = !predicate.term.text.contains(' ');
        let takes_subject = matches!(status, NotFound | ServerError | AccessDenied | ParkedDomain);
        let rest = &self.text[predicate.range.end..];
        // "Can't find this page?" states nothing.
        let is_in_question = rest
            .matches([SENTENCE_END, QUESTION_END])
            .next()
            .is_some_and(|end| end.starts_with(QUESTION_END));
        if is_in_question {
            Strength::Bare
        } else if is_near(status, Role::Object) {
            Strength::Specific
        } else if !takes_subject {
            Strength::Bare
        } else if is_near(Ok, Role::Target) && !(status == ServerError && is_single_word) {
            Strength::Specific
        } else if is_near(Ok, Role::Subject) {
            Strength::General
        } else {
            Strength::Bare
        }
    }

    /// Whether two different matches are close to each other in one sentence.
    fn are_adjacent(&self, left: &Match, right: &Match) -> bool {
        let gap = left.range.end.min(right.range.end)..left.range.start.max(right.range.start);
        left.range != right.range
            && self.text.get(gap).is_none_or(|between| {
                between.len() <= 256
                    && !between.contains([SENTENCE_END, QUESTION_END])
                    && count_words(between) <= MAX_GAP_WORDS
            })
    }

    /// The number of words that are in no term.
    pub fn count_unmatched_words(&self) -> u32 {
        let (mut offset, mut word_count) = (0, 0);
        for Match { range, .. } in &self.matches {
            word_count += self.text.get(offset..range.start).map_or(0, count_words);
            offset = offset.max(range.end);
        }
        word_count + count_words(&self.text[offset..])
    }
}

fn is_word_character(c: char) -> bool {
    !c.is_ascii_whitespace() && has_word_boundaries(c)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_term_has_text_and_matches_itself() {
        for term in TERMS.values().flatten() {
            let wording = Wording::from_text(&term.text);
            assert!(wording.has_term(term.status, term.role), "{:?}", term.text);
        }
    }

    #[test]
    fn strength_depends_on_the_subject_in_the_same_sentence() {
        for (text, expected) in [
            ("This site has been BLOCKED", Some(Strength::Specific)),
            ("A site was blocked", Some(Strength::General)),
            ("See this site. The road is blocked", Some(Strength::Bare)),
            ("Is this site blocked?", Some(Strength::Bare)),
            ("This site is unblocked", None),
            ("Данный ресурс заблокирован", Some(Strength::Specific)),
            ("该网站已被屏蔽", Some(Strength::Specific)),
        ] {
            let actual = Wording::from_text(text).find_strength(ContentStatus::AccessDenied);
            assert_eq!(actual, expected, "{text}");
        }
    }
}
