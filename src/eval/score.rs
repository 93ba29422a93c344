//! Scores each prediction against its page's references.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Language, Measure, Overlap, Page, Prediction, Ratio, Reference, markdown_similarity,
    passages::PassageMatches,
    records::AvailableRecords,
    text::{collapse_whitespace, parse_date},
    words,
};
use crate::PageType;

/// The scores of one page. A field is `None` where there was no reference or no such output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PageScore {
    /// The page's id.
    pub id: String,
    /// Its URL.
    pub url: Option<String>,
    /// Its labelled type.
    pub page_type: PageType,
    /// Its language.
    #[serde(default)]
    pub language: Language,
    /// Word counts.
    pub words: Option<Overlap>,
    /// Counts of four-word shingles.
    pub shingles: Option<Overlap>,
    /// Whether its reference is among the longest tenth of the corpus.
    pub long: bool,
    /// Markdown edit similarity.
    pub markdown: Option<f64>,
    /// Snippet counts.
    pub snippets: Option<Snippets>,
    /// Snippet counts by letters and digits only, without `with` snippets that the HTML lacks.
    pub passages: Option<Snippets>,
    /// The result of the title comparison.
    pub title: Option<Verdict>,
    /// The result of the author comparison.
    pub author: Option<Verdict>,
    /// The result of the date comparison.
    pub date: Option<Verdict>,
    /// The predicted page type.
    pub routed: Option<PageType>,
    /// The F1 that the extractor expected.
    pub confidence: Option<f64>,
    /// Whether the text [depends on a removed box](super::Report::measure_stability).
    pub unstable: Option<bool>,
    /// The terms of the metrics of its status and records.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub records: BTreeMap<Measure, Ratio>,
    /// The extraction error.
    pub error: Option<String>,
}

/// The match counts of a page's `with` and `without` snippets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Snippets {
    /// `with` snippets that were extracted.
    pub found: usize,
    /// `with` snippets that were not.
    pub missed: usize,
    /// `without` snippets that were extracted.
    pub leaked: usize,
}

/// How a metadata field compares with its reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The same words, or the same day.
    Right,
    /// Another value.
    Wrong,
    /// No value.
    Missing,
}

impl Snippets {
    fn count_matches(text: &str, reference: &Reference) -> Option<Self> {
        if reference.with.is_empty() && reference.without.is_empty() {
            return None;
        }
        let [missed, leaked] = Self::find_errors(text, reference).map(|snippets| snippets.len());
        Some(Self { found: reference.with.len() - missed, missed, leaked })
    }

    /// The snippets that were missed, and those that leaked.
    pub(super) fn find_errors<'a>(text: &str, reference: &'a Reference) -> [Vec<&'a str>; 2] {
        let text = collapse_whitespace(text);
        [(&reference.with, true), (&reference.without, false)].map(|(snippets, is_expected)| {
            let snippets = snippets.iter().map(String::as_str);
            snippets
                .filter(|snippet| text.contains(&collapse_whitespace(snippet)) != is_expected)
                .collect()
        })
    }
}

impl Verdict {
    fn compare_values<K: PartialEq>(
        predicted: Option<&str>,
        reference: &str,
        key: fn(&str) -> K,
    ) -> Self {
        match predicted.filter(|predicted| !predicted.trim().is_empty()) {
            None => Self::Missing,
            Some(predicted) if key(predicted) == key(reference) => Self::Right,
            Some(_) => Self::Wrong,
        }
    }
}

/// The optional outputs that an extractor has. A page without one of them then scores as a miss.
#[derive(Clone, Copy)]
struct AvailableOutputs {
    markdown: bool,
    metadata: bool,
    routing: bool,
    records: AvailableRecords,
}

pub(super) fn score_pages(pages: &[Page], predictions: &[Prediction]) -> Vec<PageScore> {
    assert_eq!(pages.len(), predictions.len(), "each page needs one prediction");
    let any = |has: fn(&Prediction) -> bool| predictions.iter().any(has);
    let outputs = AvailableOutputs {
        markdown: any(|it| it.markdown.is_some()),
        metadata: any(|it| it.title.is_some() || it.author.is_some() || it.date.is_some()),
        routing: any(|it| it.page_type.is_some()),
        records: AvailableRecords::from_predictions(predictions),
    };
    // One page to a task: the edit distance of a few long pages is most of the work.
    let pairs = pages.par_iter().zip(predictions).with_max_len(1);
    let mut scores: Vec<_> =
        pairs.map(|(page, predicted)| score_page(page, predicted, outputs)).collect();

    let mut by_length: Vec<_> = scores.iter_mut().filter(|page| page.words.is_some()).collect();
    by_length.sort_by_key(|page| page.words.map(|words| words.reference));
    let tenth = by_length.len() / 10;
    by_length.into_iter().rev().take(tenth).for_each(|page| page.long = true);
    scores
}

fn score_page(page: &Page, predicted: &Prediction, outputs: AvailableOutputs) -> PageScore {
    let Reference { text, markdown, title, author, date, .. } = &page.reference;
    let markdown = markdown.as_deref().filter(|_| outputs.markdown);
    let [title, author, date] =
        [title, author, date].map(|field| field.as_deref().filter(|_| outputs.metadata));
    let overlaps = text.as_deref().map(|text| page.tokenizer.count_overlaps(&predicted.text, text));
    PageScore {
        id: page.id.clone(),
        url: page.url.clone(),
        page_type: page.page_type,
        language: page.language,
        words: overlaps.map(|(words, _)| words),
        shingles: overlaps.map(|(_, shingles)| shingles),
        long: false,
        markdown: markdown.map(|expected| {
            markdown_similarity(predicted.markdown.as_deref().unwrap_or(""), expected)
        }),
        snippets: Snippets::count_matches(&predicted.text, &page.reference),
        passages: PassageMatches::new(page, &predicted.text).map(|matches| matches.to_counts()),
        title: title
            .map(|expected| Verdict::compare_values(predicted.title.as_deref(), expected, words)),
        author: author
            .map(|expected| Verdict::compare_values(predicted.author.as_deref(), expected, words)),
        date: date.map(|expected| {
            Verdict::compare_values(predicted.date.as_deref(), expected, parse_date)
        }),
        routed: outputs.routing.then(|| predicted.page_type.unwrap_or_default()),
        confidence: predicted.confidence,
        unstable: None,
        records: outputs.records.score_page(page, predicted),
        error: predicted.error.clone(),
    }
}
