//! One run over a corpus: its setup, the per-page scores and their aggregates.

use std::{fmt, path::Path};

use serde::{Deserialize, Serialize};

use super::{
    Corpus, Group, Measure, Mix, PageScore, Prediction, Row, bootstrap,
    conventions::describe_conventions, files::read_json, mix, score::score_pages,
};
use crate::{Error, PageType};

/// Whether the scored pages were in the extractor's training data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Training {
    /// No model was used.
    NoModel,
    /// A model was trained on this corpus.
    InSample,
    /// The models were trained on corpora with other fingerprints.
    OtherCorpora,
    /// Each page was scored by models that saw no page of its site.
    OutOfFold,
    /// The predictions came from elsewhere.
    Unknown,
}

impl fmt::Display for Training {
    fn fmt(&self, output: &mut fmt::Formatter<'_>) -> fmt::Result {
        output.pad(match self {
            Self::NoModel => "no trained model",
            Self::InSample => "in sample: trained on these pages, so the figures flatter it",
            Self::OtherCorpora => "not trained on this corpus (judged by its fingerprint)",
            Self::OutOfFold => "out of fold, split by site",
            Self::Unknown => "not known",
        })
    }
}

/// The configuration of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Setup {
    /// A short name for the run.
    pub name: String,
    /// The extractor's settings.
    pub settings: String,
    /// Whether it was trained on the pages.
    pub training: Training,
}

impl Setup {
    /// A setup whose settings are not stated.
    pub fn new(name: impl Into<String>, training: Training) -> Self {
        Self { name: name.into(), settings: "not stated".into(), training }
    }

    /// Sets the description of the settings.
    #[must_use]
    pub fn settings(self, settings: impl Into<String>) -> Self {
        Self { settings: settings.into(), ..self }
    }
}

/// The scores of one run. `Display` gives its tables, and serde its JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The configuration of the run.
    pub setup: Setup,
    /// The corpus's [split](Corpus::split).
    pub split: String,
    /// The corpus's [fingerprint](Corpus::fingerprint).
    pub fingerprint: String,
    /// The conventions of the corpus that affect its scores, as phrases.
    #[serde(default)]
    pub conventions: Vec<String>,
    /// The bootstrap's seed.
    pub seed: u64,
    /// The weights of the [`Group::Mix`] row.
    pub mix: Option<Mix>,
    /// The aggregate, the mix if there is one, and each page type.
    pub rows: Vec<Row>,
    /// Each language, largest first. Empty if all pages have the same one.
    #[serde(default)]
    pub languages: Vec<Row>,
    /// Confidence against actual F1, where the predictions have a confidence.
    pub calibration: Vec<CalibrationBin>,
    /// Every page.
    pub pages: Vec<PageScore>,
}

/// The pages whose confidence lies in one range.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CalibrationBin {
    /// The inclusive lower bound.
    pub from: f64,
    /// The upper bound, exclusive except in the last bin.
    pub to: f64,
    /// The number of pages in the bin.
    pub pages: usize,
    /// Their mean confidence.
    pub confidence: f64,
    /// Their mean word F1.
    pub f1: f64,
}

impl Report {
    /// Scores predictions, which are in the order of [`Corpus::pages`].
    ///
    /// # Panics
    /// Unless there is one prediction for each page.
    pub fn new(corpus: &Corpus, predictions: &[Prediction], setup: Setup) -> Self {
        let pages = score_pages(corpus.pages(), predictions);
        Self {
            setup,
            split: corpus.split().to_owned(),
            fingerprint: corpus.fingerprint().to_owned(),
            conventions: describe_conventions(corpus.pages()),
            seed: 0,
            mix: None,
            rows: Vec::new(),
            languages: Vec::new(),
            calibration: compute_calibration(&pages),
            pages,
        }
        .aggregate()
    }

    /// Recomputes `rows` and `languages` from `pages`.
    pub(super) fn aggregate(self) -> Self {
        Self {
            rows: bootstrap::compute_rows(&self.pages, None, self.mix.as_ref(), self.seed),
            languages: bootstrap::compute_language_rows(&self.pages, None, self.seed),
            ..self
        }
    }

    pub(super) fn all_rows(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().chain(&self.languages)
    }

    /// Reads a report that was saved as JSON.
    ///
    /// # Errors
    /// If the file is unreadable or not a report.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        read_json(path.as_ref())
    }

    /// Recomputes the intervals with `seed`, and adds a row for `mix`.
    ///
    /// # Errors
    /// If the mix has a type that the corpus lacks.
    pub fn resample(self, seed: u64, mix: Option<Mix>) -> Result<Self, Error> {
        let is_weighted = |it: PageType| mix.as_ref().is_some_and(|mix| mix.share(it) > 0.0);
        let is_present = |it: PageType| self.pages.iter().any(|page| page.page_type == it);
        if let Some(absent) = PageType::ALL.iter().find(|&&it| is_weighted(it) && !is_present(it)) {
            return Err(mix::invalid_mix_error(format!("the corpus has no page of type {absent}")));
        }
        Ok(Self { seed, mix, ..self }.aggregate())
    }

    /// A measure over one group, if the run has it.
    pub fn value(&self, group: Group, measure: Measure) -> Option<f64> {
        self.all_rows().find(|row| row.group == group)?.value(measure)
    }

    /// A measure over all pages, if the run has it.
    pub fn overall(&self, measure: Measure) -> Option<f64> {
        self.value(Group::All, measure)
    }

    /// The measure that ranks pages and runs: the first that the run has of word F1, snippet F1,
    /// title, author, date, and the measures of the status, posts, price and next page.
    pub fn headline(&self) -> Measure {
        use Measure::*;
        let mut candidates =
            [F1, SnippetF1, Title, Author, Date, StatusRight, PostF1, PriceF1, NextPageF1]
                .into_iter();
        candidates.find(|&measure| self.overall(measure).is_some()).unwrap_or(SnippetF1)
    }

    /// The pages that the headline measure covers, worst first.
    pub fn worst(&self) -> Vec<&PageScore> {
        self.rank_pages(self.headline())
    }

    /// The pages that `measure` covers, worst first. Ties are ranked by the headline measure.
    pub fn rank_pages(&self, measure: Measure) -> Vec<&PageScore> {
        let sign = if measure.lower_is_better() { -1.0 } else { 1.0 };
        let headline = self.headline();
        let add_keys =
            |page| Some((sign * measure.of(page)?, headline.of(page).unwrap_or(1.0), page));
        let mut ranked: Vec<_> = self.pages.iter().filter_map(add_keys).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        ranked.into_iter().map(|(.., page)| page).collect()
    }

    pub(super) fn check_same_pages(&self, other: &Self) -> Result<(), Error> {
        let [self_pages, other_pages] =
            [self, other].map(|run| run.pages.iter().map(|page| (&page.id, page.page_type)));
        let problem = if self.fingerprint != other.fingerprint || self_pages.ne(other_pages) {
            let [a, b] = [self, other].map(|run| format!("{} ({})", run.split, run.fingerprint));
            format!("the runs scored different pages: {a} and {b}")
        } else if self.conventions != other.conventions {
            let (a, b) = (&self.conventions, &other.conventions);
            format!("the runs were scored under different conventions: {a:?} and {b:?}")
        } else {
            return Ok(());
        };
        Err(Error::Invalid { what: "comparison", problem })
    }
}

fn compute_calibration(pages: &[PageScore]) -> Vec<CalibrationBin> {
    // Finer at the top, where most pages are.
    const EDGES: [f64; 8] = [0.0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1.0];
    let find_bin =
        |confidence| EDGES[1..EDGES.len() - 1].partition_point(|&edge| edge <= confidence);
    let build_bin = |(index, range): (usize, &[f64])| {
        let (confidences, f1s): (Vec<f64>, Vec<f64>) = pages
            .iter()
            .filter_map(|page| page.confidence.zip(Measure::F1.of(page)))
            .filter(|&(confidence, _)| find_bin(confidence) == index)
            .unzip();
        let pages = f1s.len();
        let [confidence, f1] = [confidences, f1s].map(|it| it.iter().sum::<f64>() / pages as f64);
        (pages > 0).then_some(CalibrationBin {
            from: range[0],
            to: range[1],
            pages,
            confidence,
            f1,
        })
    };
    EDGES.windows(2).enumerate().filter_map(build_bin).collect()
}
