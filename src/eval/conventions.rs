//! The labelling conventions of a corpus, inferred from its ground truth alone.

use serde::{Deserialize, Serialize};

use super::{Language, Page, Reference, Tokenizer, text::normalize_alphanumeric};

/// The minimum number of references with both a title and a text to infer omissions from.
const MIN_TITLED_REFERENCE_COUNT: usize = 20;

/// References hold only the article body if fewer than this share of texts contain their title.
const MAX_BODY_ONLY_TITLE_SHARE: f64 = 0.1;

/// The parts of the content that a reference text leaves out by convention. Their absence is no
/// evidence that they are boilerplate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Omissions {
    /// The page's title. The page is scored without it.
    pub title: bool,
    /// The captions of figures and tables. The page is scored without them.
    pub captions: bool,
    /// The author and date lines of the page or its posts. Scoring is unaffected.
    pub bylines: bool,
}

impl Omissions {
    /// The omissions of a corpus: everything but the body if its texts rarely contain their title.
    pub(super) fn infer<'a>(references: impl Iterator<Item = &'a Reference>) -> Self {
        let contains_title = |reference: &Reference| {
            let (title, text) = reference.title.as_ref().zip(reference.text.as_ref())?;
            Some(normalize_alphanumeric(text).contains(&normalize_alphanumeric(title)))
        };
        let results: Vec<_> = references.filter_map(contains_title).collect();
        let match_count = results.iter().filter(|&&is_match| is_match).count();
        let is_body_only = results.len() >= MIN_TITLED_REFERENCE_COUNT
            && (match_count as f64) < MAX_BODY_ONLY_TITLE_SHARE * results.len() as f64;
        Self { title: is_body_only, captions: is_body_only, bylines: is_body_only }
    }
}

impl Tokenizer {
    /// The tokenizer of a corpus: by character if any reference text is Chinese or Japanese.
    pub(super) fn infer<'a>(references: impl Iterator<Item = &'a Reference>) -> Self {
        let mut languages =
            references.filter_map(|reference| Language::from_script(reference.text.as_ref()?));
        match languages.any(|language| matches!(language.as_str(), "zh" | "ja")) {
            true => Self::CjkCharacters,
            false => Self::Words,
        }
    }
}

/// A phrase for each convention that affects the scores of `pages`.
pub(super) fn describe_conventions(pages: &[Page]) -> Vec<String> {
    let mut phrases = Vec::new();
    if pages.iter().any(|page| page.tokenizer == Tokenizer::CjkCharacters) {
        phrases.push("each Chinese or Japanese character is a word".to_owned());
    }
    let title_count = pages.iter().filter(|page| page.omissions.title).count();
    let caption_count = pages.iter().filter(|page| page.omissions.captions).count();
    for (part, page_count) in [("the title", title_count), ("captions", caption_count)] {
        phrases.extend((page_count > 0).then(|| format!("{page_count} references omit {part}")));
    }
    phrases
}
