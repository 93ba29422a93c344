//! The positions at which a chunk can end, and how strongly each separates its two sides.

use crate::document::text::is_cjk;

/// A position in the content.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Position {
    /// The index of an entry.
    pub entry: usize,
    /// The byte offset in its text.
    pub offset: usize,
    /// The number of its spans before the position. It orders the images at one offset.
    pub span: usize,
}

impl Position {
    pub fn from_entry(entry: usize) -> Self {
        Self { entry, offset: 0, span: 0 }
    }

    pub fn is_entry_start(self) -> bool {
        self == Self::from_entry(self.entry)
    }
}

/// What a boundary separates, from the smallest structure to the largest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Strength {
    Character,
    Grapheme,
    /// Words or sentences inside a link, a code span or a formula.
    WordInSpan,
    SentenceInSpan,
    Word,
    Sentence,
    Cell,
    /// Lines or table rows.
    Line,
    /// Blocks. The rank falls with each container that they share.
    Block(u8),
    /// Posts or items.
    Unit,
    /// Sections. The rank falls with the heading's level.
    Section(u8),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Boundary {
    pub position: Position,
    /// The estimated number of characters of Markdown between the search's origin and `position`.
    pub length: usize,
    pub strength: Strength,
    /// Whether no longer candidate is preferable.
    pub is_final: bool,
}

impl Boundary {
    pub fn new(position: Position, length: usize, strength: Strength) -> Self {
        Self { position, length, strength, is_final: false }
    }

    /// Replaces `best`, which precedes this boundary, unless it is stronger.
    pub fn update_best(self, best: &mut Option<Self>) {
        if best.is_none_or(|best| best.strength <= self.strength) {
            *best = Some(self);
        }
    }
}

/// Classifies the boundary between the prose `before` and the character `next`.
pub(super) fn classify_prose_boundary(before: &str, next: char) -> Option<Strength> {
    if next.is_whitespace() || is_closing_punctuation(next) && !before.ends_with(' ') {
        return None;
    }
    if let [.., last, b' '] = before.as_bytes()
        && last.is_ascii_alphanumeric()
    {
        return Some(Strength::Word);
    }
    let (last, sentence) = match before.strip_suffix([' ', '\u{3000}']) {
        Some(sentence) => (' ', sentence),
        None => (before.chars().next_back().filter(|c| !c.is_ascii())?, before),
    };
    let mut reversed = sentence.chars().rev().take(4).skip_while(|&c| is_closing_punctuation(c));
    let is_thai = |c: char| ('\u{e01}'..='\u{eff}').contains(&c);
    let is_sentence_end = match reversed.next() {
        Some('。' | '！' | '？' | '｡' | '។' | '။') => !matches!(next, '。' | '！' | '？'),
        Some('．') => is_cjk(next),
        _ if last != ' ' => false,
        Some('.') => !next.is_lowercase() && !ends_with_abbreviation(sentence),
        Some('!' | '?' | '…' | '؟' | '۔' | '।' | '॥' | '։' | '።') => {
            !next.is_lowercase()
        }
        // Thai and Lao have no full stop, and put spaces between sentences instead of words. The
        // repetition and abbreviation marks are surrounded by spaces too.
        Some(c) => is_thai(c) && is_thai(next) && ![c, next].iter().any(|c| "ๆฯ".contains(*c)),
        None => false,
    };
    if is_sentence_end {
        return Some(Strength::Sentence);
    }
    matches!(last, ' ' | '，' | '、' | '；' | '：').then_some(Strength::Word)
}

fn is_closing_punctuation(c: char) -> bool {
    matches!(c, '"' | '\'' | ')' | ']' | '”' | '’' | '»' | '」' | '』' | '）' | '】' | '》')
}

/// Whether `text` ends with an initial, a title or another word whose full stop is not a sentence's.
fn ends_with_abbreviation(text: &str) -> bool {
    const ABBREVIATIONS: [&str; 14] =
        ["Mr", "Mrs", "Ms", "Dr", "Prof", "St", "No", "Nr", "Fig", "vs", "cf", "ca", "bzw", "Sr"];
    let Some(text) = text.strip_suffix('.') else { return false };
    let word_length: usize =
        text.chars().rev().take(5).take_while(|c| c.is_alphanumeric()).map(char::len_utf8).sum();
    let word = &text[text.len() - word_length..];
    matches!(word.as_bytes(), [letter] if letter.is_ascii_alphabetic())
        || ABBREVIATIONS.contains(&word)
}
