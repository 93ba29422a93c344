//! Cross-validation: each page is scored by models that were trained without its site.

use rayon::prelude::*;

use super::{Models, assign_fold};
use crate::eval::{Corpus, Page, Prediction, Report, Setup, Study, Training};
use crate::{Extractor, RenderOptions, SelectOptions, select_content};

/// One pair of models for each fold of sites, trained on the other folds.
pub struct Folds {
    pub(super) models: Vec<Models>,
    pub(super) seed: u64,
}

impl Folds {
    /// Returns the models that were trained without `site`.
    pub fn models_for(&self, site: &str) -> &Models {
        &self.models[assign_fold(site, self.seed, self.models.len())]
    }

    /// Evaluates `extractor` on `corpus`, with its models replaced by each page's out-of-fold
    /// models.
    pub fn report(&self, name: &str, extractor: &Extractor, corpus: &Corpus) -> Report {
        self.evaluate_predictor(name, corpus, |models, page| {
            let extractor = extractor.clone().router(Some(models.router.clone()));
            Prediction::of(&extractor.model(Some(models.blocks.clone())), page)
        })
    }

    /// Evaluates the default pipeline on `corpus`, then the variants that use a block model or the
    /// router.
    pub fn study(&self, corpus: &Corpus) -> Study {
        let default = Extractor::new();
        let runs = vec![
            self.report("default", &default, corpus),
            self.report("lean -0.5", &default.clone().lean(-0.5), corpus),
            self.report("lean 0.5", &default.clone().lean(0.5), corpus),
            self.evaluate_predictor("model on bare blocks", corpus, predict_without_metadata),
            self.report("routed, no model", &default.skip(crate::Method::BlockModel), corpus),
        ];
        Study { runs }
    }

    fn evaluate_predictor(
        &self,
        name: &str,
        corpus: &Corpus,
        predict: impl Fn(&Models, &Page) -> Prediction + Sync,
    ) -> Report {
        let pages = corpus.pages().par_iter();
        let predictions: Vec<_> =
            pages.map(|page| predict(self.models_for(&page.site), page)).collect();
        let settings = format!("{} folds, seed {}", self.models.len(), self.seed);
        Report::new(corpus, &predictions, Setup::new(name, Training::OutOfFold).settings(settings))
    }
}

/// Selects from the blocks of `page` without a title, description, URL or page type.
fn predict_without_metadata(models: &Models, page: &Page) -> Prediction {
    Extractor::new().parse_bytes(&page.html, None, None).map_or_else(
        Prediction::failed,
        |document| {
            let kept =
                select_content(document.blocks(), &SelectOptions::default().model(&models.blocks))
                    .blocks;
            let render_options = RenderOptions::default();
            Prediction {
                markdown: Some(render_options.markdown(&kept)),
                ..Prediction::new(render_options.text(&kept))
            }
        },
    )
}
