//! Parses person names from bylines and declared values.

use super::cjk_byline;
use super::date_parser::{self, DateOrder};
use super::keywords::{Role, lookup_role};
use super::nodes::INLINE_BOUNDARY;
use super::normalize;
use crate::document::text::collapse_whitespace;

/// The maximum length of a declared name. Longer values are biographies.
const MAX_NAME_BYTES: usize = 300;
pub(super) const MAX_AUTHORS: usize = 32;
const MAX_NAME_WORDS: usize = 5;

/// A word, inline boundary or delimiter, with its byte offset.
#[derive(Clone, Copy)]
struct Token<'a> {
    offset: usize,
    text: &'a str,
    role: Option<Role>,
}

impl Token<'_> {
    fn matches_word(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    fn is_colon(&self) -> bool {
        matches!(self.text, ":" | "：")
    }

    fn is_boundary(&self) -> bool {
        self.text.starts_with(INLINE_BOUNDARY)
    }

    fn is_word(&self) -> bool {
        self.text.contains(char::is_alphabetic)
    }

    /// Whether the token starts with an upper-case letter, or is in a caseless script.
    fn is_capitalised(&self) -> bool {
        let name =
            self.text.strip_prefix(['d', 'l']).and_then(|rest| rest.strip_prefix(['\'', '’']));
        name.unwrap_or(self.text).starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase())
    }

    /// Whether the token is a degree or name suffix: `PhD`, `M.D.`, `Jr.`
    fn is_degree(&self) -> bool {
        self.text.len() <= 6
            && self.text.bytes().filter(u8::is_ascii_uppercase).count() >= 2
            && self.role.is_none()
            || matches!(self.text, "Jr" | "Jr." | "Sr" | "Sr." | "Esq.")
    }
}

fn is_delimiter(c: char) -> bool {
    matches!(c, INLINE_BOUNDARY | ',' | ';' | ':' | '|' | '/' | '(' | ')' | '<' | '\t')
        || matches!(
            c,
            '·' | '•'
                | '–'
                | '—'
                | '»'
                | '›'
                | '⋅'
                | '：'
                | '，'
                | '、'
                | '©'
                | '،'
                | '（'
                | '）'
                | '｜'
        )
}

/// A tokenized line, in which each date is replaced by one delimiter.
pub(super) struct TokenizedLine<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
    pub has_date: bool,
}

impl<'a> TokenizedLine<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut dates =
            date_parser::find_dates(text, DateOrder::Unknown).map(|found| found.range).peekable();
        let has_date = dates.peek().is_some();
        let (mut tokens, mut offset) = (Vec::with_capacity(16), 0);
        while let Some(first) = text[offset..].chars().next() {
            if let Some(date) = dates.next_if(|date| date.start <= offset) {
                tokens.push(Token { offset, text: "|", role: None });
                offset = offset.max(date.end);
                continue;
            }
            let rest = &text[offset..dates.peek().map_or(text.len(), |date| date.start)];
            let end =
                rest.find(|c: char| c.is_whitespace() || is_delimiter(c)).unwrap_or(rest.len());
            // In `ByAda`, only CSS separates the words.
            let is_concatenated =
                matches!(rest.as_bytes(), [b'B', b'y', b'A'..=b'Z', b'a'..=b'z', ..]);
            let token = &rest[..if is_concatenated { 2 } else { end.max(first.len_utf8()) }];
            if end > 0 || is_delimiter(first) {
                tokens.push(Token { offset, text: token, role: lookup_role(token) });
            }
            offset += token.len();
        }
        Self { text, tokens, has_date }
    }

    /// Whether the line starts with an unrelated label, such as a photographer's or reviewer's.
    pub fn is_unrelated_credit(&self) -> bool {
        let words = self.tokens.iter().filter(|token| token.is_word());
        words.take(2).any(|word| word.role == Some(Role::Unrelated))
    }

    /// Whether the line is only an author label, with the name in the next block.
    pub fn is_label(&self) -> bool {
        self.tokens.iter().all(|token| token.role.is_some() || !token.is_word())
            && self
                .tokens
                .iter()
                .rposition(Token::is_word)
                .is_some_and(|last| self.is_author_label(last))
    }

    /// Finds the names after a label such as "by" or "Author:".
    pub fn find_credited_names(&self) -> Option<String> {
        let label_indices = (0..self.tokens.len()).filter(|index| self.is_author_label(*index));
        label_indices.take(3).find_map(|index| {
            // "Автор статьи:", "Text & Fotos:"
            let rest = self.tokens[index + 1..]
                .iter()
                .take(3)
                .take_while(|it| it.role.is_some() || it.is_colon());
            let label_length = rest.into_iter().position(Token::is_colon).unwrap_or(0);
            self.read_names(index + 1 + label_length).or_else(|| self.read_names_before(index))
        })
    }

    /// Reads the name before the Hindi postposition for "by" at `index`.
    fn read_names_before(&self, index: usize) -> Option<String> {
        let names = self.find_leading_names().filter(|_| self.tokens[index].text == "द्वारा")?;
        self.text[..self.tokens[index].offset].trim_end().ends_with(&names).then_some(names)
    }

    /// Finds the names at the start of the line, after any label or date.
    pub fn find_leading_names(&self) -> Option<String> {
        let is_label = |token: &Token<'_>| {
            !token.is_word()
                || matches!(
                    token.role,
                    Some(
                        Role::By | Role::Author | Role::Written | Role::Published | Role::Stopword
                    )
                )
                || token.matches_word("the") && token.offset > 1
        };
        self.read_names(self.tokens.iter().position(|token| !is_label(token))?)
    }

    /// Parses the entire line as names. A single word is accepted.
    pub fn parse_as_names(&self) -> Option<String> {
        let mut words = self.tokens.iter().enumerate().filter(|(_, token)| token.is_word());
        let names = self.read_names(words.next()?.0)?;
        words.all(|(_, word)| names.contains(word.text.trim_end_matches('.'))).then_some(names)
    }

    /// Whether the token at `index` introduces the author.
    fn is_author_label(&self, index: usize) -> bool {
        let token = &self.tokens[index];
        let mut before = self.tokens[..index].iter().rev().filter(|token| !token.is_boundary());
        let has_colon = || {
            let mut following = self.tokens[index + 1..].iter().filter(|it| !it.is_boundary());
            let mut next = following.next();
            if next.is_some_and(|it| it.role == Some(Role::Conjunction)) {
                next = following.nth(1);
            }
            next.is_some_and(Token::is_colon)
        };
        match token.role {
            Some(Role::By) if token.text == "द्वारा" => !self.is_unrelated_credit(),
            Some(Role::Author)
                if self
                    .tokens
                    .get(index + 1)
                    .is_some_and(|it| it.role == Some(Role::Unrelated)) =>
            {
                false
            }
            Some(Role::By) => match before.next().filter(|it| it.is_word()).map(|word| word.role) {
                None | Some(Some(Role::Published)) => true,
                Some(Some(Role::Written)) => {
                    !before.next().is_some_and(|word| word.matches_word("last"))
                }
                Some(Some(Role::Unrelated | Role::Updated)) => false,
                Some(_) => {
                    self.has_date || token.is_capitalised() && self.tokens[index - 1].is_boundary()
                }
            },
            // "Author:", "About the author"
            Some(Role::Author) => {
                has_colon()
                    || before
                        .all(|word| word.role == Some(Role::Stopword) || word.matches_word("the"))
            }
            // "Text:", "Words:"
            Some(Role::Written) => {
                has_colon()
                    && (token.matches_word("words")
                        || token.text.starts_with(['T', 't'])
                        || !token.text.starts_with(|c: char| c.is_ascii()))
            }
            _ => false,
        }
    }

    /// Reads the list of names from token `start`, keeping the original separators.
    fn read_names(&self, start: usize) -> Option<String> {
        let is_separator = |token: &Token<'_>| {
            token.is_boundary()
                || token.is_colon()
                || matches!(token.text, "-" | "–" | "—" | "/" | "ـ")
        };
        let start =
            start + self.tokens[start..].iter().take_while(|token| is_separator(token)).count();
        let mut end = self.find_name_end(start).or_else(|| self.find_username_end(start))?;
        while let Some(next_end) = self.find_next_name_end(end) {
            end = next_end;
        }
        let last = &self.tokens[end - 1];
        // A function's name.
        if self.text[last.offset + last.text.len()..].starts_with("::")
            || self.tokens.get(end).is_some_and(|it| {
                it.text == "(" && it.offset == last.offset + last.text.len() && end == start + 1
            })
        {
            return None;
        }
        let names = collapse_whitespace(
            &self.text[self.tokens[start].offset..last.offset + last.text.len()],
        );
        let names = names.replace(" ,", ",");
        let is_abbreviated = last.text.len() <= 3 || last.is_degree();
        let names = names.trim_end_matches(|c| c == '-' || c == '.' && !is_abbreviated);
        (!cjk_byline::has_stop_word(names)).then(|| names.to_owned())
    }

    /// Returns the end index of a further name or degree, if a comma or "and" is at `index`.
    fn find_next_name_end(&self, index: usize) -> Option<usize> {
        let is_connector = |it: &&Token<'_>| {
            matches!(it.text, "," | ";" | "،") || it.role == Some(Role::Conjunction)
        };
        let separators =
            self.tokens[index..].iter().take_while(|it| it.is_boundary() || is_connector(it));
        let start = index + separators.clone().count();
        let connector = separators.filter(is_connector).last()?;
        let end = self.find_name_end(start)?;
        // After a comma, a single word is a location or an organization.
        let is_name = end > start + 1 || connector.role.is_some() || self.tokens[start].is_degree();
        let starts_phrase = self
            .tokens
            .get(end)
            .is_some_and(|next| next.is_word() && matches!(next.role, None | Some(Role::JobTitle)));
        (is_name && !starts_phrase).then_some(end)
    }

    /// Returns the end index of the name at token `start`.
    fn find_name_end(&self, start: usize) -> Option<usize> {
        let mut end = start;
        for (index, token) in self.tokens.iter().enumerate().skip(start) {
            match token.role {
                Some(Role::Particle | Role::By)
                    if index > start && !token.is_capitalised() && token.text != "by" => {}
                // An initial, or a family name such as Post.
                Some(Role::Conjunction) if token.text.ends_with('.') => end = index + 1,
                Some(Role::Written) if index == start + 1 && token.is_capitalised() => {
                    end = index + 1
                }
                _ if token.text.ends_with(['!', '?']) => return None,
                None | Some(Role::Particle) if token.is_capitalised() => {
                    end = index + 1;
                    if token.text.len() > 5 && token.text.ends_with('.') {
                        break;
                    }
                }
                None if index == start && token.text == "the" => {}
                _ => break,
            }
        }
        let is_article = end == start + 1 && self.tokens[start].matches_word("the");
        (end > start && end - start <= MAX_NAME_WORDS && !is_article).then_some(end)
    }

    /// Returns the end index of a username: one or two words in any case, not followed by another
    /// word.
    fn find_username_end(&self, start: usize) -> Option<usize> {
        let words = self.tokens[start..].iter().take_while(|token| {
            token.text.starts_with(char::is_alphabetic) && token.role.is_none()
        });
        let end = start + words.count();
        let is_bounded = self.tokens.get(end).is_none_or(Token::is_boundary);
        (end == start + 1 && (is_bounded || self.has_date)
            || end == start + 2 && is_bounded && start > 0 && self.tokens[start - 1].is_boundary())
        .then_some(end)
    }
}

/// Joins the distinct `names` with commas.
pub(super) fn join_names(names: impl Iterator<Item = String>) -> Option<String> {
    let mut distinct = Vec::new();
    for name in names.take(MAX_AUTHORS) {
        if !distinct.contains(&name) {
            distinct.push(name);
        }
    }
    (!distinct.is_empty()).then(|| distinct.join(", "))
}

/// Whether `text` starts with something that has the form of a full name.
pub(super) fn is_full_name(text: &str) -> bool {
    let first = text.split([',', ';', '、', '，']).next().unwrap_or_default();
    if cjk_byline::has_cjk(first) {
        return cjk_byline::is_person_name(first)
            || first.split([' ', '·']).all(cjk_byline::is_person_name);
    }
    first
        .split(' ')
        .filter(|word| word.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase()))
        .count()
        >= 2
}

/// Converts the bibliographic form `Voss, Ada` or `Voss, Ada, Jr., 1970-` to `Ada Voss`.
pub(super) fn reorder_inverted_name(name: &str) -> String {
    let is_suffix = |part: &&str| {
        matches!(part.trim_end_matches('.'), "Jr" | "Sr" | "II" | "III" | "PhD" | "MD")
    };
    let parts = name.split(',').map(str::trim).filter(|it| it.starts_with(char::is_alphabetic));
    let (suffixes, parts): (Vec<_>, Vec<_>) = parts.take(4).partition(is_suffix);
    match parts[..] {
        [family, given] if cjk_byline::has_cjk(name) => [family, given].concat(),
        [family, given] => [&[given, family], &suffixes[..]].concat().join(" "),
        _ => name.to_owned(),
    }
}

/// Strips a leading label and a trailing job title from `value`. Returns `None` for a URL or an
/// email address.
pub(super) fn clean_declared_name(value: &str) -> Option<String> {
    let value = normalize::normalize_line(
        Some(value.trim()).filter(|value| value.len() <= MAX_NAME_BYTES)?,
    )?;
    let is_url_or_email = value.contains(['@', '{', '='])
        || value.contains("//")
        || value.starts_with('/')
        || value.starts_with("www.");
    if cjk_byline::has_cjk(&value)
        && let Some(names) = cjk_byline::find_credited_names(&value)
    {
        return Some(names);
    }
    let is_placeholder =
        ["no author", "unknown author", "n/a"].iter().any(|it| value.eq_ignore_ascii_case(it));
    if is_url_or_email
        || is_placeholder
        || !value.contains(char::is_alphabetic)
        || lookup_role(&value).is_some()
    {
        return None;
    }
    let is_label =
        |word| matches!(lookup_role(word), Some(Role::By | Role::Author)) && word != "von";
    let trimmed = if value.split(' ').take(2).any(is_label) {
        TokenizedLine::new(&value).find_credited_names()
    } else if value.contains([',', '|']) || value.contains(" - ") {
        TokenizedLine::new(&value).find_leading_names().filter(|name| is_full_name(name))
    } else {
        None
    };
    trimmed.or(Some(value))
}
