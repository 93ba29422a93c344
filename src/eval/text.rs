//! Tokenization and text similarity.

use std::{hash::Hash, sync::LazyLock};

use foldhash::HashMap;
use rapidfuzz::distance::levenshtein;
use regex::Regex;
use serde::{Deserialize, Serialize};

pub(super) fn compile_regex(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// Python's `\w`, which WCXB scores with. Unlike Rust's, it matches `²` but not combining marks.
static WORD: LazyLock<Regex> = LazyLock::new(|| compile_regex(r"[\p{L}\p{N}_]+"));

/// Like [`WORD`], but each Han or kana character is a match of its own.
static WORD_OR_CJK_CHARACTER: LazyLock<Regex> = LazyLock::new(|| {
    let cjk = r"[[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}]&&[\p{L}\p{N}]]";
    compile_regex(&format!(r"{cjk}|[[\p{{L}}\p{{N}}_]--{cjk}]+"))
});

const SHINGLE_WORD_COUNT: usize = 4;

/// How texts are split into words for scoring.
///
/// ```
/// use pagepith::eval::Tokenizer;
///
/// assert_eq!(Tokenizer::Words.tokenize("東京の5G"), ["東京の5g"]);
/// assert_eq!(Tokenizer::CjkCharacters.tokenize("東京の5G"), ["東", "京", "の", "5g"]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tokenizer {
    /// The [`words`] that WCXB is scored with.
    #[default]
    Words,
    /// The same, with each Chinese or Japanese character as a word.
    CjkCharacters,
}

impl Tokenizer {
    /// The lower-cased words of `text`.
    pub fn tokenize(self, text: &str) -> Vec<String> {
        self.split_words(&text.to_lowercase()).into_iter().map(str::to_owned).collect()
    }

    fn split_words(self, text: &str) -> Vec<&str> {
        let regex = match self {
            Self::Words => &WORD,
            Self::CjkCharacters => &WORD_OR_CJK_CHARACTER,
        };
        regex.find_iter(text).map(|word| word.as_str()).collect()
    }

    /// The overlap of the words of both texts, and that of their shingles. A text of fewer than
    /// [`SHINGLE_WORD_COUNT`] words is one shingle.
    pub(super) fn count_overlaps(self, predicted: &str, reference: &str) -> (Overlap, Overlap) {
        let texts = [predicted, reference].map(str::to_lowercase);
        let words = texts.each_ref().map(|text| self.split_words(text));
        let shingles = words.each_ref().map(|it| it.windows(it.len().clamp(1, SHINGLE_WORD_COUNT)));
        (Overlap::from_tokens(words.each_ref()), Overlap::from_tokens(shingles))
    }
}

/// The lower-cased words of a text, as Python's `re.findall(r"\w+", text.lower())` gives them.
///
/// ```
/// assert_eq!(pagepith::eval::words("It's 20 m², max_len"), ["it", "s", "20", "m²", "max_len"]);
/// ```
pub fn words(text: &str) -> Vec<String> {
    Tokenizer::Words.tokenize(text)
}

/// The words that a prediction and its reference share, counted with repeats.
///
/// Two empty texts score 1 on every measure, and one empty text scores 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Overlap {
    /// Words in both.
    pub shared: usize,
    /// Words in the prediction.
    pub predicted: usize,
    /// Words in the reference.
    pub reference: usize,
}

impl Overlap {
    /// Counts the [`words`] of both texts.
    pub fn of(predicted: &str, reference: &str) -> Self {
        Self::from_tokens([predicted, reference].map(words))
    }

    /// `tokens` holds those of the prediction, then those of the reference.
    pub(super) fn from_tokens<T: Hash + Eq>(tokens: [impl IntoIterator<Item = T>; 2]) -> Self {
        let mut counts = HashMap::<T, [usize; 2]>::default();
        for (side, tokens) in tokens.into_iter().enumerate() {
            for token in tokens {
                counts.entry(token).or_default()[side] += 1;
            }
        }
        Self {
            shared: counts.values().map(|[a, b]| a.min(b)).sum(),
            predicted: counts.values().map(|count| count[0]).sum(),
            reference: counts.values().map(|count| count[1]).sum(),
        }
    }

    /// The share of predicted words that are in the reference.
    pub fn precision(self) -> f64 {
        self.divide_shared_by(self.predicted as f64)
    }

    /// The share of the reference that was found.
    pub fn recall(self) -> f64 {
        self.divide_shared_by(self.reference as f64)
    }

    /// The harmonic mean of precision and recall.
    pub fn f1(self) -> f64 {
        self.divide_shared_by((self.predicted as f64 + self.reference as f64) / 2.0)
    }

    fn divide_shared_by(self, total: f64) -> f64 {
        match (self.predicted, self.reference) {
            (0, 0) => 1.0,
            (0, _) | (_, 0) => 0.0,
            _ => self.shared as f64 / total,
        }
    }
}

/// One minus the Levenshtein distance over the longer length, in characters, after dropping images
/// and link targets and collapsing whitespace.
pub fn markdown_similarity(predicted: &str, reference: &str) -> f64 {
    let [a, b] = [predicted, reference].map(normalize_markdown);
    // A hint makes the search start in a narrow band, which suits texts that mostly agree.
    let args = levenshtein::Args::default().score_hint(a.len().abs_diff(b.len()));
    let distance = levenshtein::distance_with_args(a.iter().copied(), b.iter().copied(), &args);
    1.0 - distance as f64 / a.len().max(b.len()).max(1) as f64
}

fn normalize_markdown(markdown: &str) -> Vec<char> {
    static IMAGE: LazyLock<Regex> = LazyLock::new(|| compile_regex(r"!\[[^\]]*\]\([^)]*\)"));
    static LINK: LazyLock<Regex> = LazyLock::new(|| compile_regex(r"\[([^\]]*)\]\([^)]*\)"));
    collapse_whitespace(&LINK.replace_all(&IMAGE.replace_all(markdown, ""), "$1")).chars().collect()
}

pub(super) fn collapse_whitespace(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The lower-cased letters and digits of `text`.
pub(super) fn normalize_alphanumeric(text: &str) -> String {
    // Final sigma depends on the next character, which may be outside a passage.
    let fold_sigma = |letter| if letter == 'ς' { 'σ' } else { letter };
    let lowercase = text.chars().flat_map(char::to_lowercase);
    lowercase.filter(|it| it.is_alphanumeric()).map(fold_sigma).collect()
}

/// The leading year, month and day of `date`; a missing component is `None`.
pub(super) fn parse_date(date: &str) -> Option<[Option<u16>; 3]> {
    static DATE: LazyLock<Regex> = LazyLock::new(|| {
        compile_regex(r"^\s*([0-9]{4})(?:[-/.]?([0-9]{1,2})(?:[-/.]?([0-9]{1,2}))?)?")
    });
    let parts = DATE.captures(date)?;
    Some([1, 2, 3].map(|part| parts.get(part)?.as_str().parse().ok()))
}
