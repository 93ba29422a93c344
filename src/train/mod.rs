//! Fits the router and the block model to corpora in WCXB's layout, and cross-validates them.
//!
//! ```
//! use pagepith::eval::Corpus;
//! use pagepith::train::Trainer;
//!
//! let corpora = [Corpus::load("fixtures/corpus")?];
//! let models = Trainer::new(&corpora).trees(10).fit()?;
//! let extractor = pagepith::Extractor::new().model(Some(models.blocks)).router(Some(models.router));
//! # Ok::<(), pagepith::Error>(())
//! ```

mod alignment;
mod augmentation;
mod block_model;
mod boosting;
mod calibration;
mod dataset;
mod export;
mod folds;
mod labels;
mod lexicons;
mod linear;
mod network;
mod router;
mod sample;
mod token_ids;

use rayon::prelude::*;

pub use self::folds::Folds;
use self::sample::Sample;
use crate::eval::Corpus;
use crate::{BlockModel, Error, Router};

/// The number of inner folds. The linear models are refitted without each one, to compute
/// out-of-fold features for it.
const INNER_FOLD_COUNT: usize = 5;

/// The result of training.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Models {
    /// Predicts the page type.
    pub router: Router,
    /// Predicts which blocks are content.
    pub blocks: BlockModel,
}

/// A training set with its settings. The same pages, settings and seed give identical models.
pub struct Trainer<'c> {
    corpora: &'c [Corpus],
    samples: Vec<Sample<'c>>,
    seed: u64,
    tree_count: usize,
}

impl<'c> Trainer<'c> {
    /// Parses and labels the pages of `corpora`. A reference text labels all the blocks of a page,
    /// and snippets label some. The router is trained on the pages that have a type.
    pub fn new(corpora: &'c [Corpus]) -> Self {
        let pages = corpora
            .par_iter()
            .enumerate()
            .flat_map(|(index, corpus)| corpus.pages().par_iter().map(move |page| (page, index)));
        let samples = pages.filter_map(|(page, index)| Sample::new(page, index)).collect();
        Self { corpora, samples, seed: 0, tree_count: 64 }
    }

    /// Sets the seed for fold assignment and all sampling. The default is 0.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the number of trees in the block model. The default is 64.
    #[must_use]
    pub fn trees(self, trees: usize) -> Self {
        Self { tree_count: trees, ..self }
    }

    /// Multiplies the weight of the pages of the corpus at `corpus_index` by `weight`, for the block
    /// model. With 0, neither model is trained on them, so cross-validation measures transfer.
    #[must_use]
    pub fn corpus_weight(mut self, corpus_index: usize, weight: f32) -> Self {
        self.samples.retain(|sample| weight > 0.0 || sample.corpus_index != corpus_index);
        let samples = self.samples.iter_mut().filter(|sample| sample.corpus_index == corpus_index);
        samples.flat_map(|sample| &mut sample.labels).for_each(|label| label.weight *= weight);
        self
    }

    /// Leaves out the pages in a [language](crate::eval::Page::language), to measure transfer to it.
    #[must_use]
    pub fn exclude_language(mut self, language: &str) -> Self {
        self.samples.retain(|sample| sample.page.language.as_str() != language);
        self
    }

    /// Trains on all the pages.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if no page has a reference that its text matches.
    pub fn fit(&self) -> Result<Models, Error> {
        self.fit_samples(&self.samples.iter().collect::<Vec<_>>())
    }

    /// Splits the sites into `folds` folds and trains once with each fold held out.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if `folds` is less than 2, or if a fold's training set has no labels.
    pub fn cross_validate(&self, folds: usize) -> Result<Folds, Error> {
        if folds < 2 {
            return Err(Error::Invalid {
                what: "cross-validation",
                problem: format!("`folds` must be at least 2, got {folds}"),
            });
        }
        let fit_without_fold = |fold| {
            let training_samples = self
                .samples
                .iter()
                .filter(|sample| assign_fold(&sample.page.site, self.seed, folds) != fold);
            self.fit_samples(&training_samples.collect::<Vec<_>>())
        };
        let models = (0..folds).into_par_iter().map(fit_without_fold).collect::<Result<_, _>>()?;
        Ok(Folds { models, seed: self.seed })
    }

    fn fit_samples(&self, samples: &[&Sample<'_>]) -> Result<Models, Error> {
        let trained_on: Vec<String> =
            self.corpora.iter().map(|corpus| corpus.fingerprint().to_owned()).collect();
        // A different seed makes the inner folds independent of the outer ones.
        let seed = self.seed.wrapping_add(1);
        let (router, type_probabilities) = router::fit_router(samples, seed);
        let blocks =
            block_model::fit_block_model(samples, &type_probabilities, self.tree_count, seed)
                .ok_or_else(|| Error::Invalid {
                    what: "training set",
                    problem: "no page has a reference text or snippet that matches its blocks"
                        .into(),
                })?;
        Ok(Models {
            router: export::build_router(router, trained_on.clone()),
            blocks: export::build_block_model(blocks, trained_on)?,
        })
    }
}

/// Returns the fold of `site`, in `0..fold_count`. It is independent of the other sites.
fn assign_fold(site: &str, seed: u64, fold_count: usize) -> usize {
    (twox_hash::XxHash3_64::oneshot_with_seed(seed, site.as_bytes()) % fold_count as u64) as usize
}
