//! The language of a corpus page, determined without the extractor that is being scored.

use std::{fmt, str::FromStr, sync::LazyLock};

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::text::compile_regex;
use crate::Error;

/// The minimum share of a text's letters in a non-Latin script for the text to count as written in
/// it. It is low because documentation mixes prose with Latin code.
const MIN_SCRIPT_SHARE: f64 = 0.1;

/// The minimum share of kana among Han and kana characters in Japanese text.
const MIN_KANA_SHARE: f64 = 0.1;

/// The language tag of each script: `und-` and the script's code if several languages use it.
const SCRIPT_TAGS: [(&str, &str); 11] = [
    (r"\p{Han}\p{Hiragana}\p{Katakana}", "zh"),
    (r"\p{Hangul}", "ko"),
    (r"\p{Greek}", "el"),
    (r"\p{Thai}", "th"),
    (r"\p{Khmer}", "km"),
    (r"\p{Hebrew}", "he"),
    (r"\p{Armenian}", "hy"),
    (r"\p{Bengali}", "und-Beng"),
    (r"\p{Cyrillic}", "und-Cyrl"),
    (r"\p{Arabic}", "und-Arab"),
    (r"\p{Devanagari}", "und-Deva"),
];

/// The primary subtag of a BCP 47 language tag, such as `de`; `und-Cyrl` and the like if only the
/// script is known; or `und`.
///
/// ```
/// use pagepith::eval::Language;
///
/// assert_eq!("pt_BR".parse::<Language>()?.as_str(), "pt");
/// # Ok::<(), pagepith::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Language([u8; 8]);

impl Language {
    /// The tag.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).expect("tags are ASCII").trim_end_matches('\0')
    }

    /// `tag` must be at most 8 ASCII characters.
    fn from_tag(tag: &str) -> Self {
        let mut bytes = [0; 8];
        bytes[..tag.len()].copy_from_slice(tag.as_bytes());
        Self(bytes)
    }

    /// The language of a page with no label, from the script of its reference `text` and the `lang`
    /// attribute in `html`.
    pub(super) fn detect(text: &str, html: &[u8]) -> Self {
        match Self::from_script(text) {
            None => Self::from_lang_attribute(html).unwrap_or_default(),
            // `en` on a page in another script is the default value of its template.
            Some(script) if script.as_str().starts_with("und") => {
                Self::from_lang_attribute(html).filter(|it| it.as_str() != "en").unwrap_or(script)
            }
            Some(language) => language,
        }
    }

    /// The tag of the most frequent non-Latin script in `text`, if it has [`MIN_SCRIPT_SHARE`].
    pub(super) fn from_script(text: &str) -> Option<Self> {
        static SCRIPTS: LazyLock<[(Regex, &str); SCRIPT_TAGS.len()]> = LazyLock::new(|| {
            SCRIPT_TAGS.map(|(class, tag)| (compile_regex(&format!("[{class}]+")), tag))
        });
        static KANA: LazyLock<Regex> =
            LazyLock::new(|| compile_regex(r"[\p{Hiragana}\p{Katakana}]+"));

        let letter_count = text.chars().filter(|it| it.is_alphabetic()).count();
        let non_ascii: String =
            text.chars().filter(|it| !it.is_ascii() && it.is_alphabetic()).collect();
        let count_chars = |script: &Regex| -> usize {
            script.find_iter(&non_ascii).map(|run| run.as_str().chars().count()).sum()
        };
        let (char_count, tag) =
            SCRIPTS.iter().map(|(script, tag)| (count_chars(script), *tag)).max()?;
        let is_japanese =
            tag == "zh" && count_chars(&KANA) as f64 > MIN_KANA_SHARE * char_count as f64;
        (char_count as f64 > MIN_SCRIPT_SHARE * letter_count as f64)
            .then(|| Self::from_tag(if is_japanese { "ja" } else { tag }))
    }

    fn from_lang_attribute(html: &[u8]) -> Option<Self> {
        static LANG: LazyLock<regex::bytes::Regex> = LazyLock::new(|| {
            regex::bytes::Regex::new(
                r#"(?i-u)<html(?:\s[^>]*?)?\s(?:xml:)?lang\s*=\s*["']?([\w-]+)"#,
            )
            .expect("the pattern is valid")
        });
        str::from_utf8(&LANG.captures(html)?[1]).ok()?.parse().ok()
    }
}

impl Default for Language {
    /// `und`, for an undetermined language.
    fn default() -> Self {
        Self::from_tag("und")
    }
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(tag: &str) -> Result<Self, Error> {
        if SCRIPT_TAGS.iter().any(|(_, script_tag)| *script_tag == tag) {
            return Ok(Self::from_tag(tag));
        }
        let primary = tag.trim().split(['-', '_']).next().unwrap_or_default();
        if matches!(primary.len(), 2 | 3) && primary.bytes().all(|it| it.is_ascii_alphabetic()) {
            return Ok(Self::from_tag(&primary.to_ascii_lowercase()));
        }
        let problem = format!("expected a tag such as `de` or `pt-BR`, got {tag:?}");
        Err(Error::Invalid { what: "language", problem })
    }
}

impl TryFrom<String> for Language {
    type Error = Error;

    fn try_from(tag: String) -> Result<Self, Error> {
        tag.parse()
    }
}

impl From<Language> for String {
    fn from(language: Language) -> Self {
        language.as_str().to_owned()
    }
}

impl fmt::Display for Language {
    fn fmt(&self, output: &mut fmt::Formatter<'_>) -> fmt::Result {
        output.pad(self.as_str())
    }
}

impl fmt::Debug for Language {
    fn fmt(&self, output: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), output)
    }
}
