//! The one list of settings, which the crate, the command and the bindings all fill.

mod config;
mod model;
mod value;

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

pub use self::config::{ConfigOverrides, DensityOverrides};
pub use self::model::ModelOption;
use self::value::{OptionValue, Problem, merge_fields};
use crate::OptionErrorKind::{InvalidSelector, InvalidValue};
use crate::classify::validate_language_code;
use crate::html::Selectors;
use crate::{BlockModel, ChunkOptions, Error, Extractor, Limits, Method, PageType, Router};

/// Declares [`ExtractOptions`] with its defaults, and the lookup of a field by its name.
macro_rules! extract_options {
    ($($(#[$meta:meta])* $name:ident: $type:ty = $default:expr,)*) => {
        /// Every setting of an [`Extractor`], as data. The field names are the keys in JSON and the
        /// keywords in Python. Deserialization rejects unknown keys and invalid values.
        ///
        /// ```
        /// use pagepith::ExtractOptions;
        ///
        /// let mut options: ExtractOptions = serde_json::from_str(r#"{"drop": [".promo"]}"#)?;
        /// options.links = false;
        /// let page = options.build()?.extract("<p>High <a href=x>tide</a><p class=promo>Buy", None)?;
        /// assert_eq!(page.markdown(), "High tide");
        /// # Ok::<(), Box<dyn std::error::Error>>(())
        /// ```
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[non_exhaustive]
        pub struct ExtractOptions {
            $($(#[$meta])* pub $name: $type,)*
        }

        impl Default for ExtractOptions {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl OptionValue for ExtractOptions {
            fn merge_value(&mut self, value: Value) -> Result<(), Problem> {
                merge_fields(value, |name, value| match name {
                    $(stringify!($name) => self.$name.merge_optional_value(value),)*
                    _ => Err(Problem::from_unknown_key(&[$(stringify!($name),)*])),
                })
            }
        }
    };
}

extract_options! {
    /// The block model. Without one, blocks are scored by text density.
    model: ModelOption<BlockModel> = ModelOption::Shipped,
    /// The router. Without one, every page's type is unknown.
    router: ModelOption<Router> = ModelOption::Shipped,
    /// The type of every page, instead of the router's.
    page_type: Option<PageType> = None,
    /// The passes and rules to disable. This takes precedence over `enable`.
    skip: Vec<Method> = Vec::new(),
    /// The opt-in passes to enable.
    enable: Vec<Method> = Vec::new(),
    /// Whether to remove the blocks outside the boundary.
    main_content: bool = true,
    /// Favors precision (down to -1) or recall (up to 1).
    lean: f32 = 0.0,
    /// Fields that override the policy of each page's type.
    config: ConfigOverrides = ConfigOverrides::default(),
    /// CSS selectors. All but their matches is removed.
    keep: Vec<String> = Vec::new(),
    /// CSS selectors. Their matches are removed, and never restored.
    drop: Vec<String> = Vec::new(),
    /// CSS selectors. Their matches are kept, unless `drop` matches them too.
    protect: Vec<String> = Vec::new(),
    /// Whether the title block is rendered.
    title: bool = true,
    /// Whether link URLs are rendered.
    links: bool = true,
    /// Whether images are rendered.
    images: bool = true,
    /// Whether data tables are rendered.
    tables: bool = true,
    /// Whether the captions of figures and tables are rendered.
    captions: bool = true,
    /// Whether the Markdown starts with the metadata as YAML.
    front_matter: bool = false,
    /// Whether a page with no content of its own is [`Error::NoContent`].
    only_content: bool = false,
    /// Whether the record has `posts`, `product`, `items` and `structured_data`.
    structured: bool = false,
    /// Whether the record has `table_of_contents`.
    table_of_contents: bool = false,
    /// If set, the record has `chunks` of at most this many characters of Markdown.
    chunks: Option<usize> = None,
    /// The most characters that a chunk repeats from the previous one.
    chunk_overlap: usize = 0,
    /// Whether to collect all of the page's links.
    outlinks: bool = false,
    /// Whether the record lists every removed block and hidden text.
    removals: bool = false,
    /// Whether the record has `detected_language`. Needs the Cargo feature `language`.
    detect_language: bool = false,
    /// Language codes such as `de`. A page in another language is [`Error::OtherLanguage`]. Implies
    /// `detect_language`.
    language: Vec<String> = Vec::new(),
    /// Whether the record has `content_hash` and `simhash`.
    fingerprint: bool = false,
    /// See [`Limits::max_bytes`].
    max_bytes: usize = Limits::default().max_bytes,
    /// See [`Limits::max_depth`].
    max_depth: usize = Limits::default().max_depth,
    /// See [`Limits::max_nodes`].
    max_nodes: usize = Limits::default().max_nodes,
    /// See [`Limits::max_parser_steps`].
    max_parser_steps: usize = Limits::default().max_parser_steps,
    /// For each host, options to [merge](Self::merge) for its pages and those of its subdomains.
    /// Only the longest matching host applies.
    sites: BTreeMap<String, Map<String, Value>> = BTreeMap::new(),
}

impl ExtractOptions {
    /// Applies the keys of a JSON object. A list extends the current one, except for `language`;
    /// `config` and `sites` are merged by key; any other value replaces the current one.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidOption`] for an unknown key or an invalid value. `self` is then unchanged.
    pub fn merge(&mut self, overrides: Value) -> Result<(), Error> {
        let merged = self.with_overrides(overrides)?;
        merged.resolve_sites()?;
        *self = merged;
        Ok(())
    }

    /// Builds an extractor. This reads the files that `model` and `router` name.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidOption`] if a value is invalid, or a file is unreadable.
    pub fn build(&self) -> Result<Extractor, Error> {
        self.validate()?;
        let options = self.clone().load_models()?;
        let sites = options.resolve_sites()?.into_iter().map(|(host, site)| {
            let site = site.load_models().map_err(|problem| problem.within(&host).within("sites"));
            Ok((host, site?))
        });
        Extractor::from_options(&options, &sites.collect::<Result<Vec<_>, Problem>>()?)
    }

    pub(crate) fn build_chunk_options(&self) -> Result<Option<ChunkOptions>, Error> {
        let options = self.chunks.map(|size| ChunkOptions::new(size).overlap(self.chunk_overlap));
        options.map(|options| options.validate().map(|()| options)).transpose()
    }

    fn with_overrides(&self, overrides: Value) -> Result<Self, Problem> {
        let mut merged = self.clone();
        if overrides.get("language").is_some_and(|codes| !codes.is_null()) {
            merged.language.clear();
        }
        // A later `enable` overrides an earlier `skip`.
        let (skipped, enabled_count) = (std::mem::take(&mut merged.skip), merged.enable.len());
        merged.merge_value(overrides)?;
        let enabled = &merged.enable[enabled_count..];
        merged.skip.splice(..0, skipped.into_iter().filter(|method| !enabled.contains(method)));
        merged.validate()?;
        Ok(merged)
    }

    /// Checks the constraints that the types do not express.
    fn validate(&self) -> Result<(), Problem> {
        let reject = |name, kind, message| Err(Problem::new(kind, message).within(name));
        if !(-1.0..=1.0).contains(&self.lean) {
            let message = format!("expected a number from -1 to 1, got {}", self.lean);
            return reject("lean", InvalidValue, message);
        }
        for (name, list) in [("keep", &self.keep), ("drop", &self.drop), ("protect", &self.protect)]
        {
            if let Err(error) = list.iter().try_for_each(|css| Selectors::default().add_drop(css)) {
                return reject(name, InvalidSelector, error.to_string());
            }
        }
        if let Err(message) = self.language.iter().try_for_each(|code| validate_language_code(code))
        {
            return reject("language", InvalidValue, message);
        }
        if !cfg!(feature = "language") && (self.detect_language || !self.language.is_empty()) {
            let name = if self.detect_language { "detect_language" } else { "language" };
            return reject(name, InvalidValue, "requires the Cargo feature `language`".into());
        }
        Ok(())
    }

    /// The complete options of each site, by its normalized host.
    fn resolve_sites(&self) -> Result<Vec<(String, Self)>, Problem> {
        let base = Self { sites: BTreeMap::new(), ..self.clone() };
        let resolve_site = |host: &str, overrides: &Map<String, Value>| {
            let reject = |message: &str| Problem::new(InvalidValue, message.into());
            let host = url::Host::parse(host.trim_end_matches('.')).ok().map(|it| it.to_string());
            let host = host.filter(|host| !host.contains('*') && !host.starts_with('.'));
            let host = host.ok_or_else(|| reject("expected a host name such as example.com"))?;
            if overrides.contains_key("sites") {
                return Err(reject("`sites` cannot be nested"));
            }
            Ok((host, base.with_overrides(overrides.clone().into())?))
        };
        let sites = self.sites.iter().map(|(host, overrides)| {
            resolve_site(host, overrides)
                .map_err(|it| it.within(host).within("sites").into_nested())
        });
        sites.collect()
    }

    fn load_models(self) -> Result<Self, Problem> {
        let model = self.model.load(BlockModel::from_json).map_err(|it| it.within("model"))?;
        let router = self.router.load(Router::from_json).map_err(|it| it.within("router"))?;
        Ok(Self { model, router, ..self })
    }
}

impl<'de> Deserialize<'de> for ExtractOptions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut options = Self::default();
        options.merge(Map::deserialize(deserializer)?.into()).map_err(serde::de::Error::custom)?;
        Ok(options)
    }
}
