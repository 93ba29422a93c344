//! Maps pages to sites, and sites to their chrome profiles.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;
use pagepith::{Document, SiteChrome, SiteProfiles};
use url::{Position, Url};

use crate::batch::{Batch, Resumption};
use crate::input::Origin;
use crate::output::RunSettings;
use crate::report::{Report, print_message};
use crate::settings::load_json;

#[derive(clap::Args)]
#[command(next_help_heading = "Site chrome")]
pub struct SiteArgs {
    /// Start from profiles that `pagepith chrome --save` wrote. Several are merged
    #[arg(long, value_name = "FILE")]
    pub chrome: Vec<PathBuf>,
    /// Assign all pages to one site with this name, whatever their host or directory
    #[arg(long, value_name = "NAME")]
    site: Option<String>,
    /// The memory limit for profiles. Above it, the least recently seen sites are evicted
    #[arg(long, value_name = "MIB", default_value_t = SiteProfiles::DEFAULT_BUDGET >> 20)]
    chrome_memory: usize,
}

impl SiteArgs {
    pub fn add_to(&self, settings: RunSettings) -> RunSettings {
        let settings = settings.with_files("chrome", &self.chrome).with_value("site", &self.site);
        settings.with_value("chrome_memory", self.chrome_memory)
    }
}

pub struct SiteRegistry {
    pub profiles: SiteProfiles,
    site_override: Option<String>,
    was_applied: AtomicBool,
}

impl SiteRegistry {
    pub fn load(args: &SiteArgs) -> Result<Self> {
        let profiles = SiteProfiles::with_budget(args.chrome_memory.saturating_mul(1 << 20));
        for path in &args.chrome {
            profiles.merge(&load_json(path, SiteProfiles::from_json)?);
        }
        Ok(Self { profiles, site_override: args.site.clone(), was_applied: false.into() })
    }

    /// Learns every page in input order, so that eviction is independent of thread scheduling.
    pub fn learn_all(&self, batch: &Batch<'_>, report: &mut Report) -> Result<()> {
        batch.for_each(
            &report.progress_bar(),
            Resumption::default(),
            |_, document, _| Ok(document),
            |origin, document| {
                report.count(origin, &document);
                document.iter().for_each(|document| self.learn(origin, document));
                Ok(())
            },
        )
    }

    pub fn learn(&self, origin: &Origin, document: &Document) {
        for site in self.list_site_names(origin) {
            self.profiles.learn(&site, document.blocks());
        }
    }

    /// The profile of the most specific site of `origin` that has enough pages.
    pub fn find_chrome(&self, origin: &Origin) -> Option<SiteChrome> {
        self.list_site_names(origin)
            .iter()
            .filter_map(|site| self.profiles.get(site))
            .find(SiteChrome::active)
            .inspect(|_| self.was_applied.store(true, Relaxed))
    }

    pub fn warn_if_unused(&self) {
        if !self.was_applied.load(Relaxed) {
            print_message(
                "no site chrome was removed: no page's host or directory has a profile of six pages",
            );
        }
    }

    pub fn warn_if_evicted(&self) {
        let count = self.profiles.forgotten();
        if count > 0 {
            print_message(&format!(
                "{count} site profiles were evicted to stay within --chrome-memory"
            ));
        }
    }

    fn list_site_names(&self, origin: &Origin) -> Vec<String> {
        let host = || {
            let url = Url::parse(origin.url.as_deref()?).ok().filter(Url::has_host)?;
            Some(url[Position::BeforeHost..Position::AfterPort].to_owned())
        };
        self.site_override
            .clone()
            .or_else(host)
            .map_or_else(|| origin.fallback_sites.clone(), |site| vec![site])
    }
}
