//! A directory of pages with ground truth, in WCXB's layout.

use std::{
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use flate2::read::MultiGzDecoder;
use rayon::prelude::*;
use serde::{Deserialize, Deserializer, Serialize};
use twox_hash::XxHash3_64;
use url::Url;

use super::{
    Language, Omissions, RecordReference, Tokenizer,
    files::{file_error, read_json},
    site::parse_site,
    text::parse_date,
};
use crate::{Error, PageType};

/// Pages with their references, in the order of their ids.
#[derive(Clone, Debug)]
pub struct Corpus {
    split: String,
    fingerprint: String,
    pages: Vec<Page>,
}

/// One page of a [`Corpus`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Page {
    /// The name of its files, without extensions.
    pub id: String,
    /// Its URL, if the corpus gives a well-formed HTTP one.
    pub url: Option<String>,
    /// The registered name of its host, or else its id. Split folds by this.
    pub site: String,
    /// Its labelled type; `Unknown` without a label.
    pub page_type: PageType,
    /// Its labelled language, or else the one that its reference's script or its `lang` implies.
    pub language: Language,
    /// The parts of the content that its reference text leaves out by convention.
    pub omissions: Omissions,
    /// How its texts are split into words. The same for all pages of a corpus.
    pub tokenizer: Tokenizer,
    /// The ground truth.
    pub reference: Reference,
    /// The ground truth of its status and records.
    pub records: RecordReference,
    /// The page as it was served, not yet decoded.
    pub html: Vec<u8>,
}

/// The ground truth of a page. Each metric covers the pages that have its reference.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Reference {
    /// The main content as plain text. Where most pages have one, a missing one is empty.
    #[serde(rename = "main_content")]
    pub text: Option<String>,
    /// The same as Markdown.
    #[serde(rename = "main_content_markdown", deserialize_with = "deserialize_non_blank")]
    pub markdown: Option<String>,
    /// Snippets that must be extracted.
    #[serde(deserialize_with = "deserialize_snippets")]
    pub with: Vec<String>,
    /// Snippets that must not be.
    #[serde(deserialize_with = "deserialize_snippets")]
    pub without: Vec<String>,
    /// The title.
    #[serde(deserialize_with = "deserialize_non_blank")]
    pub title: Option<String>,
    /// The author or authors.
    #[serde(deserialize_with = "deserialize_non_blank")]
    pub author: Option<String>,
    /// The publication date, as YYYY-MM-DD.
    #[serde(rename = "publish_date", deserialize_with = "deserialize_date")]
    pub date: Option<String>,
}

impl Corpus {
    /// Reads `ground-truth/ID.json` and `html/ID.html` or `html/ID.html.gz` for every page.
    ///
    /// # Errors
    /// If `dir` has no pages or any page is unreadable: a partial score could be mistaken for a
    /// complete one.
    pub fn load(dir: impl AsRef<Path>) -> Result<Self, Error> {
        let dir = dir.as_ref();
        let loaded: Vec<_> =
            list_reference_files(dir)?.par_iter().map(|file| load_page(dir, file)).collect();
        let mut loaded = loaded.into_iter().collect::<Result<Vec<_>, _>>()?;
        loaded.sort_by(|a, b| a.page.id.cmp(&b.page.id));

        let references = || loaded.iter().map(|it| &it.page.reference);
        let (omissions, tokenizer) =
            (Omissions::infer(references()), Tokenizer::infer(references()));
        let is_text_expected =
            references().filter(|it| it.text.is_some()).count() > loaded.len() / 2;
        let has_pagination = loaded.iter().any(|it| it.page.records.next_pages.is_some());
        for LoadedPage { page, declared_omissions } in &mut loaded {
            if has_pagination {
                page.records.next_pages.get_or_insert_default();
            }
            // WCXB omits two pages' texts, and its published figures count them as empty.
            if is_text_expected {
                page.reference.text.get_or_insert_default();
            }
            // A thread's text leaves out the authors and dates that its posts have.
            let bylines = omissions.bylines || page.records.posts.is_some();
            page.omissions = declared_omissions.unwrap_or(Omissions { bylines, ..omissions });
            page.tokenizer = tokenizer;
        }
        let fingerprint = compute_fingerprint(&loaded);
        let pages = loaded.into_iter().map(|it| it.page).collect();
        Ok(Self { split: get_split_name(dir), fingerprint, pages })
    }

    /// Every page.
    pub fn pages(&self) -> &[Page] {
        &self.pages
    }

    /// The page with this id.
    pub fn page(&self, id: &str) -> Option<&Page> {
        self.pages.iter().find(|page| page.id == id)
    }

    /// The last two components of the directory's path, such as `wcxb/dev`.
    pub fn split(&self) -> &str {
        &self.split
    }

    /// A hash of the ids, URLs, types, [references](Page::reference) and HTML. It does not depend
    /// on the directory's path, on compression, on JSON formatting, or on the references of records.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }
}

#[derive(Deserialize)]
struct GroundTruthFile {
    url: Option<String>,
    #[serde(default, rename = "_internal")]
    internal: serde_json::Value,
    ground_truth: GroundTruth,
}

#[derive(Deserialize)]
struct GroundTruth {
    #[serde(flatten)]
    reference: Reference,
    #[serde(default)]
    language: serde_json::Value,
    omits: Option<Omissions>,
    #[serde(flatten)]
    records: RecordReference,
}

/// A page before the conventions of its corpus are applied.
struct LoadedPage {
    page: Page,
    declared_omissions: Option<Omissions>,
}

impl GroundTruthFile {
    fn parse_page_type(&self) -> Result<PageType, Error> {
        let label = &self.internal["page_type"];
        let name = label["primary"].as_str().or(label.as_str()).unwrap_or_default();
        match name.trim().to_lowercase().as_str() {
            "" => Ok(PageType::Unknown),
            "category" => Ok(PageType::Collection),
            name => name.parse(),
        }
    }
}

fn list_reference_files(dir: &Path) -> Result<Vec<PathBuf>, Error> {
    let directory = dir.join("ground-truth");
    let layout_error = |problem: &dyn std::fmt::Display| {
        file_error(
            &directory,
            format!("{problem}; a corpus holds ground-truth/ID.json and html/ID.html"),
        )
    };
    let mut files = Vec::new();
    for entry in fs::read_dir(&directory).map_err(|error| layout_error(&error))? {
        let entry = entry.map_err(|error| file_error(&directory, error))?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        // Archives made on macOS contain a hidden AppleDouble file (`._NAME`) for every file.
        if name.ends_with(".json") && !name.starts_with('.') {
            files.push(entry.path());
        }
    }
    if files.is_empty() {
        return Err(layout_error(&"no pages"));
    }
    files.sort();
    Ok(files)
}

fn load_page(dir: &Path, file: &Path) -> Result<LoadedPage, Error> {
    let id = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let record: GroundTruthFile = read_json(file)?;
    let page_type = record.parse_page_type().map_err(|error| file_error(file, error))?;
    let site = record.url.as_deref().and_then(parse_site).unwrap_or_else(|| id.clone());
    let is_http = |url: Url| matches!(url.scheme(), "http" | "https");
    let url = record.url.filter(|url| Url::parse(url).is_ok_and(is_http));
    let html = read_html(&dir.join("html"), &id)?;
    let GroundTruth { reference, language, omits, records } = record.ground_truth;
    // A label that is not a language tag, such as "other", counts as absent.
    let language = language.as_str().and_then(|tag| tag.parse().ok()).unwrap_or_else(|| {
        let snippets = reference.with.join(" ");
        Language::detect(reference.text.as_ref().unwrap_or(&snippets), &html)
    });
    let (omissions, tokenizer) = Default::default();
    let page =
        Page { id, url, site, page_type, language, omissions, tokenizer, reference, records, html };
    Ok(LoadedPage { page, declared_omissions: omits })
}

fn read_html(directory: &Path, id: &str) -> Result<Vec<u8>, Error> {
    let gzip_path = directory.join(format!("{id}.html.gz"));
    if !gzip_path.exists() {
        let plain_path = directory.join(format!("{id}.html"));
        return fs::read(&plain_path).map_err(|error| file_error(&plain_path, error));
    }
    let mut html = Vec::new();
    File::open(&gzip_path)
        .and_then(|file| MultiGzDecoder::new(file).read_to_end(&mut html))
        .map_err(|error| file_error(&gzip_path, error))?;
    html.shrink_to_fit();
    Ok(html)
}

fn get_split_name(dir: &Path) -> String {
    let dir = dir.canonicalize().unwrap_or_else(|_| dir.to_owned());
    let names: Vec<_> = dir.iter().map(|name| name.to_string_lossy()).collect();
    names[names.len().saturating_sub(2)..].join("/")
}

fn compute_fingerprint(pages: &[LoadedPage]) -> String {
    let hashes = pages.par_iter().flat_map_iter(|LoadedPage { page, declared_omissions }| {
        let mut labels =
            serde_json::to_vec(&(&page.id, &page.url, page.page_type, &page.reference))
                .expect("strings serialize");
        if let Some(omissions) = declared_omissions {
            labels.extend([omissions.title, omissions.captions, omissions.bylines].map(u8::from));
        }
        [&labels, &page.html].map(|bytes| XxHash3_64::oneshot(bytes).to_le_bytes()).concat()
    });
    format!("{:016x}", XxHash3_64::oneshot(&hashes.collect::<Vec<_>>()))
}

fn deserialize_non_blank<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    Ok(Option::<String>::deserialize(input)?.filter(|text| !text.trim().is_empty()))
}

fn deserialize_snippets<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    Ok(Option::deserialize(input)?.unwrap_or_default())
}

/// Rejects ambiguous dates such as 03/04/2025, which would silently score as wrong.
fn deserialize_date<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    match deserialize_non_blank(input)? {
        Some(date) if parse_date(&date).is_none() => {
            Err(serde::de::Error::custom(format!("write publish_date {date:?} as YYYY-MM-DD")))
        }
        date => Ok(date),
    }
}
