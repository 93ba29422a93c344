//! Derives the path of a page's file within an output directory.

use std::path::Path;

use url::{Position, Url};

use crate::input::{Origin, PAGE_EXTENSIONS, normalize_path, strip_compression_extension};

/// File systems allow 255 bytes for the stem, the numeric suffix and the extension.
const MAX_STEM_BYTES: usize = 160;
const MAX_MIRRORED_STEM_BYTES: usize = 238;

/// Deeper segments of a URL become part of the stem, because paths are limited too.
const MAX_URL_DIRECTORY_BYTES: usize = 512;

/// The directories and the stem of an output file. No component can leave the output directory.
pub struct OutputName {
    pub directories: Vec<String>,
    pub stem: String,
}

impl OutputName {
    /// With a `mirror_root`, a file keeps its path below that root, and a row or record gets the
    /// path of its URL.
    pub fn new(origin: &Origin, mirror_root: Option<&Path>) -> Self {
        let mirrored = mirror_root.and_then(|root| match &origin.path {
            Some(path) => Self::from_path(&strip_compression_extension(path), root),
            None => Self::from_url(origin.url.as_deref()?),
        });
        mirrored.unwrap_or_else(|| {
            let name = origin.name.as_deref().unwrap_or(&origin.location);
            let name = name.split_once("://").map_or(name, |(_, rest)| rest);
            Self { directories: Vec::new(), stem: sanitize(strip_page_extension(name)) }
        })
    }

    fn from_path(path: &Path, root: &Path) -> Option<Self> {
        let path = normalize_path(path)?;
        let mut names: Vec<String> = path
            .strip_prefix(root)
            .ok()?
            .iter()
            .map(|name| name.to_string_lossy().into())
            .collect();
        let stem = truncate(strip_page_extension(&names.pop()?).into(), MAX_MIRRORED_STEM_BYTES);
        Some(Self { directories: names, stem })
    }

    fn from_url(url: &str) -> Option<Self> {
        let url = Url::parse(url).ok().filter(Url::has_host)?;
        let decode = |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy();
        let host = &url[Position::BeforeHost..Position::AfterPort];
        let mut segments: Vec<_> = url.path_segments()?.map(decode).collect();
        let last_segment = segments.pop().filter(|name| !name.is_empty()).unwrap_or("index".into());
        let mut name = Self { directories: vec![sanitize(host)], stem: String::new() };
        let mut directory_bytes = 0;
        for segment in segments.iter().filter(|segment| !segment.is_empty()) {
            let directory = sanitize(segment);
            directory_bytes += directory.len() + 1;
            if directory_bytes <= MAX_URL_DIRECTORY_BYTES {
                name.directories.push(directory);
            } else {
                name.stem += &(directory + "_");
            }
        }
        let query = decode(url.query().unwrap_or_default());
        name.stem =
            sanitize(&format!("{}{}?{query}", name.stem, strip_page_extension(&last_segment)));
        Some(name)
    }
}

fn strip_page_extension(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((stem, extension)) if PAGE_EXTENSIONS.contains(&&*extension.to_lowercase()) => stem,
        _ => name,
    }
}

/// Converts untrusted text to a file name that is valid on every platform.
fn sanitize(name: &str) -> String {
    let parts = name.split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '.' | '_'));
    let parts = parts.map(|part| part.trim_matches(['.', '-'])).filter(|part| !part.is_empty());
    let name = truncate(parts.collect::<Vec<_>>().join("_"), MAX_STEM_BYTES);
    if name.is_empty() || is_windows_device(&name) {
        return format!("page_{name}").trim_end_matches('_').to_owned();
    }
    name
}

fn truncate(mut name: String, max_bytes: usize) -> String {
    while name.len() > max_bytes {
        name.pop();
    }
    name
}

fn is_windows_device(name: &str) -> bool {
    let first = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let unnumbered = first.strip_suffix(|c: char| c.is_numeric());
    matches!(&*first, "con" | "prn" | "aux" | "nul") || matches!(unnumbered, Some("com" | "lpt"))
}
