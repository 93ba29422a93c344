//! Runs pagepith itself over a corpus.

use rayon::prelude::*;
use serde::Serialize;
use serde_json::Value;

use super::{Corpus, Page, Prediction, Report, Setup, Study, Training};
use crate::{BlockModel, ConfigOverrides, Extractor, Limits, Method, RenderOptions, Router};

impl Training {
    /// Whether the extractor's models were trained on the corpus.
    pub fn of(extractor: &Extractor, corpus: &Corpus) -> Self {
        let settings = &extractor.settings;
        let sources = [
            settings.model().map(BlockModel::trained_on),
            settings.router().map(Router::trained_on),
        ];
        let contains_corpus = |fingerprints: &[String]| {
            fingerprints.iter().any(|fingerprint| fingerprint == corpus.fingerprint())
        };
        match sources.into_iter().flatten().map(contains_corpus).max() {
            None => Self::NoModel,
            Some(true) => Self::InSample,
            Some(false) => Self::OtherCorpora,
        }
    }
}

impl Setup {
    /// States an extractor's settings, and whether it was trained on the corpus.
    pub fn of(name: impl Into<String>, extractor: &Extractor, corpus: &Corpus) -> Self {
        Self::new(name, Training::of(extractor, corpus)).settings(describe_settings(extractor))
    }
}

impl Report {
    /// Extracts and scores every page, on all cores.
    pub fn of(extractor: &Extractor, corpus: &Corpus) -> Self {
        let pages = corpus.pages().par_iter();
        let predictions: Vec<_> = pages.map(|page| Prediction::of(extractor, page)).collect();
        let name = concat!("pagepith ", env!("CARGO_PKG_VERSION"));
        Self::new(corpus, &predictions, Setup::of(name, extractor, corpus))
    }
}

impl Study {
    /// The extractor as it is, then with each of its passes and rules skipped, then without its router.
    pub fn ablation(extractor: &Extractor, corpus: &Corpus) -> Self {
        let without = |method| (format!("without {method}"), extractor.clone().skip(method));
        let mut runs = vec![("all passes".into(), extractor.clone())];
        runs.extend(list_active_methods(extractor).map(without));
        if extractor.settings.router().is_some() {
            runs.push(("without the router".into(), extractor.clone().router(None)));
        }
        Self::score_text(corpus, runs)
    }

    /// A baseline that only strips tags and landmarks, then with the three opt-in filters, then
    /// with all of them but sentence density.
    pub fn filters(extractor: &Extractor, corpus: &Corpus) -> Self {
        use Method::{Landmarks, LinkDensity, SentenceDensity, ShortFragments};
        let baseline =
            Method::ALL.iter().copied().fold(extractor.clone().router(None), Extractor::skip);
        let runs: [(&str, &[Method]); 3] = [
            ("baseline", &[Landmarks]),
            ("all three filters", &[Landmarks, LinkDensity, SentenceDensity, ShortFragments]),
            ("all but sentence-density", &[Landmarks, LinkDensity, ShortFragments]),
        ];
        let with =
            |passes: &[Method]| passes.iter().copied().fold(baseline.clone(), Extractor::enable);
        Self::score_text(corpus, runs.map(|(name, passes)| (name.into(), with(passes))))
    }

    /// Omits Markdown: its edit distance takes longer than everything else together.
    fn score_text(corpus: &Corpus, runs: impl IntoIterator<Item = (String, Extractor)>) -> Self {
        let report = |(name, extractor): (String, Extractor)| {
            let text = |page: &Page| Prediction::extract_text(&extractor, page);
            let predictions: Vec<_> = corpus.pages().par_iter().map(text).collect();
            Report::new(corpus, &predictions, Setup::of(name, &extractor, corpus))
        };
        Self { runs: runs.into_iter().map(report).collect() }
    }
}

/// The enabled passes and rules that can be skipped and that can act on a single page.
fn list_active_methods(extractor: &Extractor) -> impl Iterator<Item = Method> {
    let settings = &extractor.settings;
    let applies_boundary = settings.main_content && settings.methods.contains(Method::MainContent);
    Method::ALL.iter().copied().filter(move |&method| match method {
        Method::Selector | Method::Protect | Method::Custom | Method::SiteChrome => false,
        Method::MainContent => applies_boundary,
        _ => {
            method.can_run(settings.model().is_some())
                && settings.methods.contains(method)
                && settings.methods.contains(method.pass())
        }
    })
}

/// The passes and models, and every other setting that is not at its default.
fn describe_settings(extractor: &Extractor) -> String {
    let settings = &extractor.settings;
    let is_pass = |method: &Method| method.pass() == *method;
    let passes: Vec<_> = list_active_methods(extractor).filter(is_pass).map(Method::name).collect();
    let mut parts = vec![format!("passes {}", passes.join(", "))];
    let is_skipped = |rule: &&Method| {
        settings.methods.contains(rule.pass()) && !settings.methods.contains(**rule)
    };
    let skipped = Method::ALL.iter().filter(is_skipped);
    parts.extend(skipped.map(|rule| format!("without {rule}")));
    parts.extend(settings.model().map(|model| format!("model {}", model.version())));
    parts.extend(settings.router().map(|router| format!("router {}", router.version())));
    parts.extend(settings.page_type.map(|page_type| format!("every page as {page_type}")));
    parts.extend(list_changed_fields(settings.config, ConfigOverrides::default()));
    parts.extend((settings.lean != 0.0).then(|| format!("lean={}", settings.lean)));
    parts.extend(list_changed_fields(settings.render, RenderOptions::default()));
    let reader = &settings.reader;
    parts.extend((reader.limits != Limits::default()).then(|| format!("{:?}", reader.limits)));
    parts.extend(reader.selectors.describe());
    parts.extend(settings.languages.iter().map(|code| format!("language {code}")));
    parts.extend(settings.sites.keys().map(|host| format!("other settings for {host}")));
    parts.join("; ")
}

/// `field=value` for each field that differs.
fn list_changed_fields<T: Serialize>(actual: T, default: T) -> Vec<String> {
    // Through text, since `to_value` would widen 0.6_f32 to 0.6000000238418579.
    let [actual, default] = [actual, default].map(|settings| {
        let text = serde_json::to_string(&settings).unwrap_or_default();
        serde_json::from_str::<Value>(&text).unwrap_or_default()
    });
    let fields = actual.as_object().into_iter().flatten();
    let changed = fields.filter(|(name, value)| default.get(name) != Some(value));
    changed.map(|(name, value)| format!("{name}={value}")).collect()
}
