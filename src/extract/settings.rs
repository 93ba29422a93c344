//! An extractor's settings, and the selection options that they give for a page.

use std::collections::BTreeMap;
use std::sync::Arc;

use url::Url;

use crate::html::Reader;
use crate::select::MethodSet;
use crate::{
    BlockModel, ChunkOptions, ConfigOverrides, ContentSource, Document, Error, ExtractOptions,
    Limits, Method, ModelOption, PageType, RenderOptions, Router, Routing, SHIPPED_MODEL,
    SelectOptions, default_router, policy_for,
};

/// From this probability of a forum as the runner-up, a long thread is kept. A forum that is routed
/// as an article loses nearly all its text, while the opposite error only adds comments.
const MIN_FORUM_PROBABILITY: f32 = 0.2;

/// [`ExtractOptions`] with their models loaded and their selectors compiled.
#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub reader: Reader,
    pub(super) model: ModelOption<BlockModel>,
    pub(super) router: ModelOption<Router>,
    pub page_type: Option<PageType>,
    pub config: ConfigOverrides,
    pub main_content: bool,
    pub methods: MethodSet,
    pub lean: f32,
    pub render: RenderOptions,
    pub removals: bool,
    pub detect_language: bool,
    pub languages: Vec<String>,
    pub fingerprint: bool,
    pub only_content: bool,
    pub structured: bool,
    pub table_of_contents: bool,
    pub chunks: Option<ChunkOptions>,
    /// The settings that replace these for a host and its subdomains.
    pub sites: BTreeMap<String, Arc<Settings>>,
}

impl Settings {
    pub(super) fn from_options(options: &ExtractOptions) -> Result<Self, Error> {
        let ExtractOptions { max_bytes, max_depth, max_nodes, max_parser_steps, .. } = *options;
        let limits = Limits { max_bytes, max_depth, max_nodes, max_parser_steps };
        let mut reader = Reader { limits, outlinks: options.outlinks, ..Reader::default() };
        options.keep.iter().try_for_each(|css| reader.selectors.add_keep(css))?;
        options.drop.iter().try_for_each(|css| reader.selectors.add_drop(css))?;
        options.protect.iter().try_for_each(|css| reader.selectors.add_protect(css))?;
        let methods = options.enable.iter().copied().fold(MethodSet::default(), MethodSet::with);
        Ok(Self {
            reader,
            model: options.model.clone(),
            router: options.router.clone(),
            page_type: options.page_type,
            config: options.config,
            main_content: options.main_content,
            methods: options.skip.iter().copied().fold(methods, MethodSet::without),
            lean: options.lean,
            render: RenderOptions::default()
                .title(options.title)
                .links(options.links)
                .images(options.images)
                .tables(options.tables)
                .captions(options.captions)
                .front_matter(options.front_matter),
            removals: options.removals,
            detect_language: options.detect_language || !options.language.is_empty(),
            languages: options.language.clone(),
            fingerprint: options.fingerprint,
            only_content: options.only_content,
            structured: options.structured,
            table_of_contents: options.table_of_contents,
            chunks: options.build_chunk_options()?,
            sites: BTreeMap::new(),
        })
    }

    /// The settings of the longest host in `sites` that is the host of `url` or a parent domain.
    pub(super) fn find_site(&self, url: Option<&str>) -> Option<&Arc<Self>> {
        let url = Url::parse(url.filter(|_| !self.sites.is_empty())?).ok()?;
        let host = url.host_str()?.trim_end_matches('.');
        let mut domains = std::iter::successors(Some(host), |host| Some(host.split_once('.')?.1));
        domains.find_map(|domain| self.sites.get(domain))
    }

    pub fn model(&self) -> Option<&BlockModel> {
        let is_used = self.methods.contains(Method::BlockModel);
        is_used.then(|| self.model.resolve(|| &SHIPPED_MODEL))?
    }

    pub fn router(&self) -> Option<&Router> {
        self.page_type.is_none().then(|| self.router.resolve(|| default_router()))?
    }

    pub(super) fn route(&self, document: &Document) -> Option<Routing> {
        self.router().map(|router| router.route(document))
    }

    pub(super) fn resolve_page_type(&self, routing: Option<Routing>) -> PageType {
        routing.map(|routing| routing.page_type).or(self.page_type).unwrap_or_default()
    }

    pub(super) fn build_select_options<'a>(
        &'a self,
        document: &'a Document,
        routing: Option<Routing>,
    ) -> SelectOptions<'a> {
        let page_type = self.resolve_page_type(routing);
        let mut policy = policy_for(page_type);
        if let Some(Routing { runner_up: (PageType::Forum, MIN_FORUM_PROBABILITY..), .. }) = routing
        {
            policy.comments_max_share = policy_for(PageType::Forum).comments_max_share;
        }
        let is_recipe = document.declared_types.iter().any(|name| name == "recipe");
        let options = SelectOptions {
            // Plain text has no template around its content.
            main_content: self.main_content && document.content_source != ContentSource::PlainText,
            config: self.config.apply(policy),
            methods: self.methods,
            title: document.metadata.title.as_deref(),
            description: document.metadata.description.as_deref(),
            recipe_data: if is_recipe { document.structured_data() } else { &[] },
            model: self.model(),
            ..SelectOptions::default().lean(self.lean).page_type(page_type)
        };
        match routing {
            Some(routing) => options.routing(&routing),
            None => options,
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::from_options(&ExtractOptions::default()).expect("there is no selector to reject")
    }
}
