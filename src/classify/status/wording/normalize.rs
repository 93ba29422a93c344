//! Normalizes text, so that terms match regardless of case, accents and punctuation.

/// Replaces the space after a sentence.
pub(super) const SENTENCE_END: char = '\n';
/// Replaces the space after a question, and also follows the last one.
pub(super) const QUESTION_END: char = '\r';

/// Converts `text` to folded lower-case words, with one ASCII whitespace character between them.
pub(super) fn normalize_text(text: &str) -> String {
    let mut output = String::with_capacity(text.len());
    let (mut separator, mut previous) = (None, ' ');
    for c in text.chars() {
        if is_separator(c) {
            // A full stop or a question mark in a URL is followed by a word.
            separator = match if c.is_whitespace() { previous } else { c } {
                '？' => Some(QUESTION_END),
                '。' | '！' | '।' => Some(SENTENCE_END),
                '?' | '؟' if c.is_whitespace() => Some(QUESTION_END),
                '.' | '!' if c.is_whitespace() => Some(SENTENCE_END),
                _ => separator.or(Some(' ')),
            };
        } else if !is_optional_mark(c) {
            output.extend(separator.take().filter(|_| !output.is_empty()));
            output.push(fold_letter(c));
        }
        previous = c;
    }
    output.extend(text.ends_with(['?', '？', '؟']).then_some(QUESTION_END));
    output
}

/// Whether the script of `c` has spaces around words, and attaches no particles to their start.
pub(super) fn has_word_boundaries(c: char) -> bool {
    matches!(c, ..'\u{590}' | '\u{1E00}'..='\u{1FFF}')
}

fn is_separator(c: char) -> bool {
    match c {
        ..'\u{80}' => !c.is_ascii_alphanumeric(),
        _ => matches!(
            c,
            ..'\u{C0}' | '،' | '؛' | '؟' | '।' | 'ʼ'
                | '\u{2000}'..='\u{3004}'
                | '\u{3008}'..='\u{303F}'
                | '\u{FE00}'..='\u{FF0F}'
                | '\u{FF1A}'..='\u{FF20}'
                | '\u{FF5B}'..='\u{FF65}'
                | '\u{1F000}'..='\u{1FFFF}'
        ),
    }
}

/// Combining accents, Arabic vowel marks and the tatweel, and the Devanagari nukta.
fn is_optional_mark(c: char) -> bool {
    matches!(c, '\u{300}'..='\u{36F}' | '\u{640}' | '\u{64B}'..='\u{652}' | '\u{93C}')
}

/// The lower case of `c`, without the distinctions that writers often omit.
fn fold_letter(c: char) -> char {
    if c.is_ascii() {
        return c.to_ascii_lowercase();
    }
    // Scripts without word boundaries have no case either.
    let lower = if has_word_boundaries(c) { c.to_lowercase().next().unwrap_or(c) } else { c };
    match lower {
        'à'..='ã' => 'a',
        'ç' => 'c',
        'è'..='ë' => 'e',
        'ì'..='ï' | 'ı' => 'i',
        'ò'..='õ' => 'o',
        'ù'..='û' => 'u',
        'ё' => 'е',
        'ά' => 'α',
        'έ' => 'ε',
        'ή' => 'η',
        'ί' => 'ι',
        'ό' => 'ο',
        'ύ' => 'υ',
        'ώ' => 'ω',
        'ς' => 'σ',
        'أ' | 'إ' | 'آ' => 'ا',
        'ی' | 'ى' => 'ي',
        'ک' => 'ك',
        other => other,
    }
}
