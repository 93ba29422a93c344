//! The caller's settings for selection.

use super::{BlockRule, MainContentConfig, Method, MethodSet};
use crate::html::Selectors;
use crate::model::{PAGE_TYPE_COUNT, PageTypeProbabilities};
use crate::{BlockModel, PageType, Routing, SiteChrome};

/// The settings of [`select_content`](crate::select_content), and what is known of the page.
/// Nothing is required. [`Extractor::select_options`](crate::Extractor::select_options) returns the
/// options that extraction uses.
///
/// ```
/// use pagepith::{Method, PageType, SelectOptions, policy_for};
///
/// let options = SelectOptions::default()
///     .title("Why does my chain skip?")
///     .config(policy_for(PageType::Forum))
///     .skip(Method::Landmarks);
/// ```
#[derive(Clone, Debug)]
pub struct SelectOptions<'a> {
    pub(crate) chrome: Option<&'a SiteChrome>,
    pub(crate) main_content: bool,
    pub(crate) config: MainContentConfig,
    pub(crate) model: Option<&'a BlockModel>,
    pub(crate) methods: MethodSet,
    pub(crate) lean: f32,
    pub(crate) title: Option<&'a str>,
    pub(crate) description: Option<&'a str>,
    /// The page's structured data, if it declares a recipe.
    pub(crate) recipe_data: &'a [serde_json::Value],
    pub(crate) type_probabilities: Option<PageTypeProbabilities>,
    /// The caller's selectors that were not applied in parsing.
    pub(crate) selectors: Selectors,
    pub(crate) rules: &'a [BlockRule],
}

impl Default for SelectOptions<'_> {
    fn default() -> Self {
        Self {
            chrome: None,
            main_content: true,
            config: MainContentConfig::default(),
            methods: MethodSet::default(),
            lean: 0.0,
            title: None,
            description: None,
            recipe_data: &[],
            type_probabilities: None,
            model: None,
            selectors: Selectors::default(),
            rules: &[],
        }
    }
}

impl<'a> SelectOptions<'a> {
    /// Removes what the page's site repeats.
    #[must_use]
    pub fn chrome(self, chrome: &'a SiteChrome) -> Self {
        Self { chrome: Some(chrome), ..self }
    }

    /// Whether to remove the blocks outside the boundary. The other passes run either way.
    #[must_use]
    pub fn main_content(self, main_content: bool) -> Self {
        Self { main_content, ..self }
    }

    /// The settings of the passes.
    #[must_use]
    pub fn config(self, config: MainContentConfig) -> Self {
        Self { config, ..self }
    }

    /// Scores the blocks with a model, such as [`SHIPPED_MODEL`](crate::SHIPPED_MODEL), instead of
    /// by text density.
    #[must_use]
    pub fn model(self, model: &'a BlockModel) -> Self {
        Self { model: Some(model), ..self }
    }

    /// Disables a pass, with all its rules, or one rule.
    #[must_use]
    pub fn skip(self, method: Method) -> Self {
        Self { methods: self.methods.without(method), ..self }
    }

    /// Enables a pass that is off by default.
    #[must_use]
    pub fn enable(self, method: Method) -> Self {
        Self { methods: self.methods.with(method), ..self }
    }

    /// Leans to precision (down to -1) or to recall (up to 1). At 0, the boundary aims for F1.
    #[must_use]
    pub fn lean(self, lean: f32) -> Self {
        Self { lean: if lean.is_nan() { 0.0 } else { lean.clamp(-1.0, 1.0) }, ..self }
    }

    /// The page's title, so that its block is never removed.
    #[must_use]
    pub fn title(self, title: &'a str) -> Self {
        Self { title: Some(title), ..self }
    }

    /// The page's description, which helps a model to find where the content starts.
    #[must_use]
    pub fn description(self, description: &'a str) -> Self {
        Self { description: Some(description), ..self }
    }

    /// The type of the page, for the model and the rules. It does not set the [`config`](Self::config).
    #[must_use]
    pub fn page_type(self, page_type: PageType) -> Self {
        let get_probability = |index| match PageType::ALL[index] == page_type {
            true => 0.9,
            false => 0.1 / (PAGE_TYPE_COUNT - 1) as f32,
        };
        let is_known = page_type != PageType::Unknown;
        Self { type_probabilities: is_known.then(|| std::array::from_fn(get_probability)), ..self }
    }

    /// As [`page_type`](Self::page_type), with the router's probability of every type.
    #[must_use]
    pub fn routing(self, routing: &Routing) -> Self {
        Self { type_probabilities: Some(routing.probabilities), ..self }
    }
}
