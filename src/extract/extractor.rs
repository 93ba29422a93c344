//! The extractor, and the methods that change its settings.

use std::convert::Infallible;
use std::sync::Arc;

use super::settings::Settings;
use crate::select::BlockRule;
use crate::{
    Block, BlockModel, Decision, Error, ExtractOptions, Limits, MainContentConfig, Method,
    PageType, RenderOptions, Router,
};

/// Settings for extraction. Cheap to clone, and threads can share one. [`ExtractOptions::build`] makes
/// one from data, and these methods then apply to all of its sites.
///
/// ```
/// use pagepith::{Extractor, RenderOptions};
///
/// let extractor = Extractor::new().drop_matching(".promo")?.render(RenderOptions::default().images(false));
/// let page = extractor.extract("<p>See the <a href=tides>tide tables</a>.", Some("https://example.com/"))?;
/// assert_eq!(page.markdown(), "See the [tide tables](https://example.com/tides).");
/// # Ok::<(), pagepith::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Extractor {
    pub(crate) settings: Arc<Settings>,
    pub(super) rules: Vec<BlockRule>,
}

/// Settings.
impl Extractor {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn from_options(
        options: &ExtractOptions,
        sites: &[(String, ExtractOptions)],
    ) -> Result<Self, Error> {
        let mut settings = Settings::from_options(options)?;
        for (host, options) in sites {
            settings.sites.insert(host.clone(), Settings::from_options(options)?.into());
        }
        Ok(Self { settings: settings.into(), rules: Vec::new() })
    }

    /// Applies `change` to the general settings and to those of each site.
    fn try_update_settings<E>(
        mut self,
        change: impl Fn(&mut Settings) -> Result<(), E>,
    ) -> Result<Self, E> {
        let settings = Arc::make_mut(&mut self.settings);
        change(settings)?;
        settings.sites.values_mut().try_for_each(|site| change(Arc::make_mut(site)))?;
        Ok(self)
    }

    fn update_settings(self, change: impl Fn(&mut Settings)) -> Self {
        let Ok(extractor) = self.try_update_settings(|settings| {
            change(settings);
            Ok::<(), Infallible>(())
        });
        extractor
    }

    /// The largest page to accept.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        self.update_settings(|settings| settings.reader.limits = limits)
    }

    /// Removes all but what matches a CSS selector, or any of several if called again. The passes
    /// then run on the remaining blocks; to keep more of them, turn
    /// [`main_content`](Self::main_content) off.
    ///
    /// # Errors
    ///
    /// [`Error::Selector`] if it does not parse.
    pub fn keep_only(self, selector: &str) -> Result<Self, Error> {
        self.try_update_settings(|settings| settings.reader.selectors.add_keep(selector))
    }

    /// Removes what matches a CSS selector. It is never restored, even if no block remains.
    ///
    /// # Errors
    ///
    /// [`Error::Selector`] if it does not parse.
    pub fn drop_matching(self, selector: &str) -> Result<Self, Error> {
        self.try_update_settings(|settings| settings.reader.selectors.add_drop(selector))
    }

    /// Keeps the blocks that match a CSS selector or contain a match, against everything but
    /// [`drop_matching`](Self::drop_matching).
    ///
    /// # Errors
    ///
    /// [`Error::Selector`] if it does not parse.
    pub fn protect(self, selector: &str) -> Result<Self, Error> {
        self.try_update_settings(|settings| settings.reader.selectors.add_protect(selector))
    }

    /// Adds a function that decides blocks before the passes do, and is logged under `name`. It is
    /// called for each block that no selector and no earlier function has decided.
    ///
    /// ```
    /// use pagepith::{Decision, Extractor};
    ///
    /// let extractor = Extractor::new().rule("sponsor", |block| {
    ///     if block.text().starts_with("Sponsored") { Decision::Remove } else { Decision::Defer }
    /// });
    /// let page = extractor.extract("<p>Sponsored by the ferry.<p>The tide is in.", None)?;
    /// assert_eq!(page.selection().removals[0].rule_name(), "sponsor");
    /// # Ok::<(), pagepith::Error>(())
    /// ```
    #[must_use]
    pub fn rule(
        mut self,
        name: &'static str,
        decide: impl Fn(&Block) -> Decision + Send + Sync + 'static,
    ) -> Self {
        self.rules.push(BlockRule::new(name, decide));
        self
    }

    /// Whether to collect [`Extraction::outlinks`](crate::Extraction::outlinks).
    #[must_use]
    pub fn outlinks(self, outlinks: bool) -> Self {
        self.update_settings(|settings| settings.reader.outlinks = outlinks)
    }

    /// The block model, in place of [`SHIPPED_MODEL`](crate::SHIPPED_MODEL). With `None`, blocks are
    /// scored by text density.
    #[must_use]
    pub fn model(self, model: Option<BlockModel>) -> Self {
        self.update_settings(|settings| settings.model = model.clone().into())
    }

    /// The router, in place of [`default_router`](crate::default_router). With `None`, every page's type is unknown.
    #[must_use]
    pub fn router(self, router: Option<Router>) -> Self {
        self.update_settings(|settings| settings.router = router.clone().into())
    }

    /// Treats every page as this type, and runs no router.
    #[must_use]
    pub fn page_type(self, page_type: PageType) -> Self {
        self.update_settings(|settings| settings.page_type = Some(page_type))
    }

    /// Overrides the [policy](crate::policy_for) of each page's type with the fields in which
    /// `config` differs from the default. To force a field to its default value, use
    /// [`ExtractOptions::config`].
    #[must_use]
    pub fn config(self, config: MainContentConfig) -> Self {
        self.update_settings(|settings| settings.config = config.into())
    }

    /// Whether to remove the blocks outside the boundary. The other passes run either way.
    #[must_use]
    pub fn main_content(self, main_content: bool) -> Self {
        self.update_settings(|settings| settings.main_content = main_content)
    }

    /// Disables a pass, with all its rules, or one rule.
    #[must_use]
    pub fn skip(self, method: Method) -> Self {
        self.update_settings(|settings| settings.methods = settings.methods.without(method))
    }

    /// Enables a pass that is off by default.
    #[must_use]
    pub fn enable(self, method: Method) -> Self {
        self.update_settings(|settings| settings.methods = settings.methods.with(method))
    }

    /// Leans to precision (down to -1) or to recall (up to 1). At 0, the boundary aims for F1.
    #[must_use]
    pub fn lean(self, lean: f32) -> Self {
        self.update_settings(|settings| settings.lean = lean)
    }

    /// What the Markdown, text and HTML contain.
    #[must_use]
    pub fn render(self, options: RenderOptions) -> Self {
        self.update_settings(|settings| settings.render = options)
    }
}
