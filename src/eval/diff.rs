//! The missing and extra words of one page's prediction.

use std::fmt;

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::{
    Measure, Page, PageScore, Prediction, Snippets, Tokenizer,
    display::format_value,
    passages::PassageMatches,
    score::score_pages,
    table::{Table, replace_control_chars},
    text::collapse_whitespace,
    words,
};
use crate::{Extraction, Removal};

/// The differences between a prediction and its reference. `Display` lists them, and serde gives JSON.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PageDiff {
    /// The page's scores.
    pub score: PageScore,
    /// Lines of the reference with words that the prediction lacks.
    pub missed: Vec<Gap>,
    /// Lines of the prediction with words that the reference lacks.
    pub extra: Vec<Gap>,
    /// `with` snippets that were not extracted.
    pub missed_snippets: Vec<String>,
    /// `without` snippets that were extracted.
    pub leaked_snippets: Vec<String>,
    /// `with` snippets that make the page not [whole](Measure::Whole).
    pub missed_passages: Vec<String>,
    /// `without` snippets that make the page not [clean](Measure::Clean).
    pub leaked_passages: Vec<String>,
    /// The name, predicted value and reference of each metadata field.
    pub metadata: Vec<(&'static str, Option<String>, Option<String>)>,
    #[serde(skip)]
    tokenizer: Tokenizer,
}

/// A line with words that the other text lacks. All gaps together hold exactly the words that
/// the score counts against the page.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Gap {
    /// The whole line.
    pub line: String,
    /// Its words that have no counterpart.
    pub words: Vec<String>,
    /// The removal of a missed line, once [`PageDiff::trace`] has found it.
    pub removal: Option<Removal>,
}

impl PageDiff {
    /// Compares `prediction` with the reference of `page`.
    pub fn new(page: &Page, prediction: &Prediction) -> Self {
        let reference = &page.reference;
        let [missed_snippets, leaked_snippets] = Snippets::find_errors(&prediction.text, reference)
            .map(|snippets| snippets.into_iter().map(collapse_whitespace).collect());
        let passages = PassageMatches::new(page, &prediction.text).unwrap_or_default();
        let [missed_passages, leaked_passages] = [passages.missed, passages.leaked]
            .map(|passages| passages.into_iter().map(collapse_whitespace).collect());
        let tokenizer = page.tokenizer;
        let find_both_gaps = |text: &str| {
            (
                find_gaps(text, &prediction.text, tokenizer),
                find_gaps(&prediction.text, text, tokenizer),
            )
        };
        let (missed, extra) = reference.text.as_deref().map(find_both_gaps).unwrap_or_default();
        Self {
            score: score_pages(std::slice::from_ref(page), std::slice::from_ref(prediction))
                .remove(0),
            missed,
            extra,
            missed_snippets,
            leaked_snippets,
            missed_passages,
            leaked_passages,
            tokenizer,
            metadata: vec![
                ("title", prediction.title.clone(), reference.title.clone()),
                ("author", prediction.author.clone(), reference.author.clone()),
                ("date", prediction.date.clone(), reference.date.clone()),
            ],
        }
    }

    /// Looks each missed line up in the log of the extraction that the prediction came from.
    #[must_use]
    pub fn trace(mut self, extraction: &Extraction) -> Self {
        let (blocks, removals) = (extraction.document().blocks(), &extraction.selection().removals);
        let mut removal_by_trigram = HashMap::<String, &Removal>::default();
        for removal in removals {
            for trigram in blocks[removal.block].text().lines().flat_map(list_trigrams) {
                removal_by_trigram.entry(trigram).or_insert(removal);
            }
        }
        for gap in &mut self.missed {
            let trigrams = list_trigrams(&gap.line);
            let found: Vec<_> =
                trigrams.iter().filter_map(|trigram| removal_by_trigram.get(trigram)).collect();
            if found.len() * 2 > trigrams.len() {
                gap.removal = Some(**found[found.len() / 2]);
            }
        }
        self
    }
}

/// The word trigrams of `line`, or all its words if it has fewer than three.
fn list_trigrams(line: &str) -> Vec<String> {
    let words = words(line);
    words.windows(words.len().clamp(1, 3)).map(|trigram| trigram.join(" ")).collect()
}

/// The lines of `text` with words that `counterpart` lacks. The score ignores word order, so lines
/// are matched in order of bigram similarity, which attributes unmatched words to absent lines.
fn find_gaps(text: &str, counterpart: &str, tokenizer: Tokenizer) -> Vec<Gap> {
    let counterpart = tokenizer.tokenize(counterpart);
    let bigrams: HashSet<_> = counterpart.windows(2).collect();
    let mut unmatched_counts = HashMap::<&str, usize>::default();
    counterpart.iter().for_each(|word| *unmatched_counts.entry(word).or_default() += 1);

    let mut gaps: Vec<_> = text
        .lines()
        .map(|line| Gap {
            line: collapse_whitespace(line),
            words: tokenizer.tokenize(line),
            removal: None,
        })
        .collect();
    let mut by_similarity: Vec<_> = gaps.iter_mut().collect();
    by_similarity.sort_by_cached_key(|gap| {
        let found = gap.words.windows(2).filter(|bigram| bigrams.contains(bigram)).count();
        // Smoothed, so that long lines go before short ones, and single words rank in the middle.
        std::cmp::Reverse(1000 * (found + 1) / (gap.words.len() + 1))
    });
    for gap in by_similarity {
        gap.words.retain(|word| {
            let remaining =
                unmatched_counts.get_mut(word.as_str()).filter(|remaining| **remaining > 0);
            remaining.map(|remaining| *remaining -= 1).is_none()
        });
    }
    gaps.retain(|gap| !gap.words.is_empty());
    gaps
}

impl fmt::Display for PageDiff {
    fn fmt(&self, output: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Measure::{Clean, F1, Markdown, Precision, Recall, ShingleF1, SnippetF1, Whole};
        let score = &self.score;
        let mut table = Table::new();
        table.push_row(["page", &format!("{} {}", score.id, score.url.as_deref().unwrap_or(""))]);
        let routed = score.routed.map(|it| format!(", routed as {it}")).unwrap_or_default();
        table.push_row(["type", &format!("{}{routed}", score.page_type)]);
        score.error.iter().for_each(|error| table.push_row(["failed", error]));
        for measure in [Precision, Recall, F1, ShingleF1, Markdown, SnippetF1, Whole, Clean] {
            measure
                .of(score)
                .into_iter()
                .for_each(|it| table.push_row([measure.name(), &format_value(it)]));
        }
        score.confidence.iter().for_each(|&it| table.push_row(["confidence", &format_value(it)]));
        for (name, predicted, reference) in &self.metadata {
            let [predicted, reference] =
                [predicted, reference].map(|value| value.as_deref().unwrap_or("-"));
            table.push_row([*name, &format!("{predicted}  (reference: {reference})")]);
        }
        write!(output, "{table}")?;
        if score.words.is_some() {
            write_gaps(output, "missed", '-', &self.missed, self.tokenizer)?;
            write_gaps(output, "extra", '+', &self.extra, self.tokenizer)?;
        }
        let snippets = [
            ("missed snippets", &self.missed_snippets),
            ("leaked snippets", &self.leaked_snippets),
            ("missed passages", &self.missed_passages),
            ("leaked passages", &self.leaked_passages),
        ];
        for (name, snippets) in snippets.into_iter().filter(|(_, it)| !it.is_empty()) {
            writeln!(output, "\n{name}")?;
            snippets
                .iter()
                .try_for_each(|snippet| writeln!(output, "  {}", replace_control_chars(snippet)))?;
        }
        Ok(())
    }
}

fn write_gaps(
    output: &mut fmt::Formatter<'_>,
    name: &str,
    sign: char,
    gaps: &[Gap],
    tokenizer: Tokenizer,
) -> fmt::Result {
    writeln!(output, "\n{name} words: {}", gaps.iter().map(|gap| gap.words.len()).sum::<usize>())?;
    for gap in gaps {
        let line = replace_control_chars(&gap.line);
        if let Some(Removal { method, reason, .. }) = gap.removal {
            writeln!(output, "{sign} ({method}: {reason}) {line}")?;
        } else if gap.words.len() * 2 >= tokenizer.tokenize(&line).len() {
            writeln!(output, "{sign} {line}")?;
        } else {
            let prefix: String = line.chars().take(60).collect();
            writeln!(output, "{sign} only [{}] of: {prefix}…", gap.words.join(" "))?;
        }
    }
    Ok(())
}
