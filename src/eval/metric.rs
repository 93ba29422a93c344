//! The metrics. Each is a function of sums over pages, so one bootstrap serves them all.

use super::{Overlap, PageScore, Snippets, Verdict};
use crate::{PageType, util::string_enum};

string_enum! {
    /// A metric between 0 and 1 for a group of pages.
    #[non_exhaustive]
    pub enum Measure {
        /// Mean word precision.
        Precision = "precision",
        /// Mean word recall.
        Recall = "recall",
        /// Mean word F1.
        F1 = "f1",
        /// The share of pages with recall under 0.5.
        Lost = "lost",
        /// Mean Markdown edit similarity.
        Markdown = "markdown",
        /// F1 of the snippets, pooled over pages.
        SnippetF1 = "snippet-f1",
        /// The share of labelled pages that were routed to their type.
        Router = "router",
        /// The share of reference titles that were matched.
        Title = "title",
        /// The share of reference authors that were matched.
        Author = "author",
        /// The share of reference dates that were matched.
        Date = "date",
        /// The share of predicted titles that differ from their reference.
        TitleWrong = "title-wrong",
        /// The share of predicted authors that differ from their reference.
        AuthorWrong = "author-wrong",
        /// The share of predicted dates that differ from their reference.
        DateWrong = "date-wrong",
        /// Mean word F1 on the longest tenth of references.
        LongF1 = "long-f1",
        /// Mean word recall on the longest tenth of references.
        LongRecall = "long-recall",
        /// The harmonic mean of the mean precision and the mean recall of four-word shingles.
        ShingleF1 = "shingle-f1",
        /// The share of pages that keep every `with` passage.
        Whole = "whole",
        /// The share of pages that keep no `without` passage.
        Clean = "clean",
        /// The share of pages that are both whole and clean.
        Exact = "exact",
        /// The share of pages with word F1 under 0.5, among those with a confidence over 0.8.
        Overconfident = "overconfident",
        /// The share of pages whose text depends on a box of links that is not kept.
        Unstable = "unstable",
        /// The share of pages without content whose status is not `ok`.
        StatusDetected = "status-detected",
        /// The share of pages without content that have the status of their reference.
        StatusRight = "status-right",
        /// The share of the other pages whose status is not `ok`.
        Flagged = "flagged",
        /// The same without `paywall`, `javascript-required` and `empty`, which a page with a
        /// reference may really be.
        FalseError = "false-error",
        /// F1 of the posts, pooled over pages.
        PostF1 = "post-f1",
        /// The share of found posts with the right author.
        PostAuthor = "post-author",
        /// The share of found posts with a date, among those whose reference has one.
        PostDate = "post-date",
        /// F1 of the product's price, over pages.
        PriceF1 = "price-f1",
        /// F1 of its SKU.
        SkuF1 = "sku-f1",
        /// F1 of its availability.
        AvailabilityF1 = "availability-f1",
        /// F1 of its brand.
        BrandF1 = "brand-f1",
        /// F1 of its GTIN.
        GtinF1 = "gtin-f1",
        /// The share of sold-out products that were found to be so.
        SoldOut = "sold-out",
        /// The share of item titles that are in the reference text, on listings and collections.
        ItemTitles = "item-titles",
        /// The share of listings and collections with at least three items.
        ItemPages = "item-pages",
        /// F1 of the next page's URL, over pages.
        NextPageF1 = "next-page-f1",
    }
}

/// The terms of a metric for one page, or their sums over pages.
#[derive(Clone, Copy, Default)]
pub(super) struct Terms {
    numerator: f64,
    /// Recall for [`Measure::ShingleF1`], whose `numerator` is precision; otherwise 0.
    second_numerator: f64,
    denominator: f64,
}

impl Terms {
    fn from_ratio(numerator: f64, denominator: f64) -> Self {
        Self { numerator, second_numerator: 0.0, denominator }
    }

    pub fn add_weighted(self, terms: Self, weight: f64) -> Self {
        Self {
            numerator: self.numerator + weight * terms.numerator,
            second_numerator: self.second_numerator + weight * terms.second_numerator,
            denominator: self.denominator + weight * terms.denominator,
        }
    }
}

impl Measure {
    /// Whether the metric is an error rate.
    pub fn lower_is_better(self) -> bool {
        matches!(
            self,
            Self::Lost
                | Self::TitleWrong
                | Self::AuthorWrong
                | Self::DateWrong
                | Self::Overconfident
                | Self::Unstable
                | Self::Flagged
                | Self::FalseError
        )
    }

    /// The measure on a single page, if it applies there.
    pub fn of(self, page: &PageScore) -> Option<f64> {
        let terms = self.compute_terms(page)?;
        Some(if terms.denominator > 0.0 { self.evaluate(terms) } else { 1.0 })
    }

    /// Whether each page scores either 0 or 1.
    pub(super) fn is_binary(self) -> bool {
        use Measure::*;
        !matches!(
            self,
            Precision
                | Recall
                | F1
                | Markdown
                | SnippetF1
                | LongF1
                | LongRecall
                | ShingleF1
                | PostF1
                | PostAuthor
                | PostDate
                | ItemTitles
        )
    }

    /// The metric's value for the summed `terms`; NaN if they cover no page.
    pub(super) fn evaluate(self, terms: Terms) -> f64 {
        let Terms { numerator, second_numerator, denominator } = terms;
        match self {
            Self::ShingleF1 if numerator > 0.0 => {
                2.0 * numerator * second_numerator / (numerator + second_numerator) / denominator
            }
            _ => numerator / denominator,
        }
    }

    pub(super) fn compute_terms(self, page: &PageScore) -> Option<Terms> {
        let accuracy = |verdict: Option<Verdict>| verdict.map(|it| f64::from(it == Verdict::Right));
        let error_rate = |verdict: Option<Verdict>| {
            accuracy(verdict.filter(|it| *it != Verdict::Missing)).map(|accuracy| 1.0 - accuracy)
        };
        let value = match self {
            Self::Precision => page.words.map(Overlap::precision),
            Self::Recall => page.words.map(Overlap::recall),
            Self::F1 => page.words.map(Overlap::f1),
            Self::Lost => page.words.map(|words| f64::from(words.recall() < 0.5)),
            Self::Markdown => page.markdown,
            Self::SnippetF1 => {
                let Snippets { found, missed, leaked } = page.snippets?;
                let twice_found = 2.0 * found as f64;
                return Some(Terms::from_ratio(
                    twice_found,
                    twice_found + missed as f64 + leaked as f64,
                ));
            }
            Self::Router if page.page_type == PageType::Unknown => None,
            Self::Router => page.routed.map(|routed| f64::from(routed == page.page_type)),
            Self::Title => accuracy(page.title),
            Self::Author => accuracy(page.author),
            Self::Date => accuracy(page.date),
            Self::TitleWrong => error_rate(page.title),
            Self::AuthorWrong => error_rate(page.author),
            Self::DateWrong => error_rate(page.date),
            Self::LongF1 => page.words.filter(|_| page.long).map(Overlap::f1),
            Self::LongRecall => page.words.filter(|_| page.long).map(Overlap::recall),
            Self::ShingleF1 => {
                let (precision, recall) = page.shingles.map(|it| (it.precision(), it.recall()))?;
                return Some(Terms {
                    numerator: precision,
                    second_numerator: recall,
                    denominator: 1.0,
                });
            }
            Self::Whole => page.passages.map(|it| f64::from(it.missed == 0)),
            Self::Clean => page.passages.map(|it| f64::from(it.leaked == 0)),
            Self::Exact => page.passages.map(|it| f64::from(it.missed == 0 && it.leaked == 0)),
            Self::Overconfident if page.confidence? <= 0.8 => None,
            Self::Overconfident => page.words.map(|words| f64::from(words.f1() < 0.5)),
            Self::Unstable => page.unstable.map(f64::from),
            _ => {
                let ratio = page.records.get(&self)?;
                return Some(Terms::from_ratio(ratio.numerator as f64, ratio.denominator as f64));
            }
        };
        value.map(|value| Terms::from_ratio(value, 1.0))
    }
}
