//! Separates an author's name from the text around it.

use std::ops::Range;
use std::sync::LazyLock;

use super::fields::Field;
use super::roles::WordList;

/// Whether `word` introduces an author's name.
pub(super) fn is_author_label(word: &str) -> bool {
    static WORDS: LazyLock<WordList> = LazyLock::new(|| {
        WordList::new(
            "by von par por di da door av od przez от автор from author autor auteur name posted \
             作者 投稿者 名前 작성자",
        )
    });
    WORDS.contains(word)
}

/// Whether `word` follows an author's name.
pub(super) fn is_author_suffix(word: &str) -> bool {
    static WORDS: LazyLock<WordList> = LazyLock::new(|| {
        WordList::new(
            "says said wrote writes asked answered replied commented sagt sagte schrieb schreibt \
             dit dice disse zegt säger pisze говорит пишет 说 說 より",
        )
    });
    WORDS.contains(word)
}

/// Removes punctuation from `range` of `text`, a badge, and the initial that stands in for an avatar.
pub(super) fn trim_name(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    let is_padding = |c: char| c.is_whitespace() || ",:：|•·»«—–@".contains(c);
    let mut rest = text.get(range.clone())?.trim_start_matches(is_padding);
    rest = rest.strip_prefix("OP ").unwrap_or(rest);
    if let [initial, b' ', first, ..] = rest.as_bytes()
        && initial.is_ascii_uppercase()
        && initial.eq_ignore_ascii_case(first)
    {
        rest = &rest[2..];
    }
    let start = range.end - rest.len();
    Some(start..start + rest.trim_end_matches(is_padding).len()).filter(|name| !name.is_empty())
}

/// Finds the name in unmarked text such as `Posted by Ada on`, `Ada says:` or `Ada | Member`.
pub(super) fn find_plain_name(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    let Range { mut start, mut end } = trim_name(text, range)?;
    let (mut offset, mut word_count) = (start, 0);
    for word in text[start..end].split_inclusive([' ', '：']) {
        let (word_start, bare) = (offset, word.trim_end_matches([' ', ':', '：']));
        offset += word.len();
        let is_delimiter = matches!(bare, "-" | "|" | "•" | "·" | "»" | "—" | "–")
            || bare.starts_with(['(', '<', '[', '#']);
        let introduces_date =
            offset == end && matches!(bare, "on" | "am" | "le" | "el" | "il" | "op" | "at");
        let is_label = offset < end && (word_count == 0 || bare == "by") && is_author_label(bare);
        if is_label || word_count == 0 && is_delimiter {
            (start, word_count) = (offset, 0);
        } else if is_delimiter || introduces_date || is_author_suffix(bare) {
            end = word_start;
            break;
        } else {
            word_count += 1;
        }
    }
    trim_name(text, start..end).filter(|name| !is_author_label(&text[name.clone()]))
}

pub(super) fn is_count(word: &str) -> bool {
    word.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b',' | b'.'))
}

/// Returns `text` without the number that is its last word.
pub(super) fn strip_count(text: &str) -> &str {
    text.rsplit_once(' ').filter(|(_, word)| is_count(word)).map_or(text, |(name, _)| name)
}

/// Removes the reputation or post count after each name, if most unlinked names have one.
pub(super) fn remove_counts(authors: &mut [Option<Field<'_>>]) {
    let unlinked = || authors.iter().flatten().filter(|author| author.link.is_none());
    let counted = unlinked().filter(|author| strip_count(author.text()) != author.text()).count();
    if counted < 2 || counted * 4 < unlinked().count() * 3 {
        return;
    }
    for author in authors.iter_mut().flatten().filter(|author| author.link.is_none()) {
        author.range.end = author.range.start + strip_count(author.text()).len();
    }
}
