//! Keeps inputs and outputs apart: no source is overwritten, and no output is read as a source.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use pagepith::archive::InputStream;

use super::format::Format;
use super::manifest::Manifest;
use super::recovery::parse_output_row;
use crate::input::{
    FileId, Inputs, PAGE_EXTENSIONS, Source, SourceState, contains_pages, decode_prefix,
    format_extension, resolve_parent,
};

/// Markup that real pages have, and that `--format html` never writes.
const SOURCE_MARKERS: [&str; 14] = [
    "<!", "<?", "<html", "<head", "<body", "<title", "<meta", "<link", "<script", "<style", "<nav",
    "<main", "<article", "<form",
];

const MAX_INSPECTED_BYTES: usize = 64 << 10;
const MAX_ROW_BYTES: u64 = 256 << 20;

/// The length of the prefix that all pages of `explain --format html` share.
const EXPLANATION_PREFIX_BYTES: usize = 128;

/// Rejects the output file `path` if it is one of `collect_protected_ids` or, unless `overwrite`, a
/// source next to the inputs, as in `extract -o pages/*.html`.
pub fn check_output_file(
    path: &Path,
    inputs: &Inputs,
    collect_protected_ids: impl FnOnce() -> HashSet<FileId>,
    overwrite: bool,
) -> Result<()> {
    let Some(id) = FileId::from_path(path) else { return Ok(()) };
    let name = path.display();
    ensure!(!collect_protected_ids().contains(&id), "{name} is an input, and is not overwritten");
    ensure!(
        overwrite || !is_source(path).unwrap_or(false) || !is_next_to_input(path, inputs),
        "{name} is a source page or archive next to the inputs, and is not overwritten; \
         give --output another name, or use --overwrite"
    );
    Ok(())
}

/// Whether a glob could have matched both `path` and an input: `*.html` or `*/index.html`.
fn is_next_to_input(path: &Path, inputs: &Inputs) -> bool {
    let find_directory =
        |path| resolve_parent(path).and_then(|path| Some(path.parent()?.to_owned()));
    let directory = find_directory(path);
    inputs.sources().iter().filter(|source| !source.is_stdin()).any(|source| {
        source.path.file_name() == path.file_name() || find_directory(&source.path) == directory
    })
}

fn is_source(path: &Path) -> io::Result<bool> {
    let prefix = decode_prefix(&mut InputStream::new(File::open(path)?), MAX_INSPECTED_BYTES);
    let is_explanation = || {
        let example = pagepith::extract("").map(|page| page.explain_html()).unwrap_or_default();
        example.get(..EXPLANATION_PREFIX_BYTES).is_some_and(|start| prefix.starts_with(start))
    };
    let has_source_markup = || {
        let lowercase = prefix.to_ascii_lowercase();
        // A complete output ends in a tag and a newline.
        let is_unterminated = prefix.len() < MAX_INSPECTED_BYTES / 2 && !prefix.ends_with('\n');
        SOURCE_MARKERS.iter().any(|marker| lowercase.contains(marker))
            || (is_unterminated && prefix.trim_start().starts_with('<'))
    };
    let is_source = match format_extension(path).as_deref() {
        Some("md" | "txt") => false,
        Some("mhtml" | "mht") => true,
        Some(extension) if PAGE_EXTENSIONS.contains(&extension) => has_source_markup(),
        _ => contains_pages(path)?,
    };
    Ok(is_source && !is_explanation())
}

/// Removes the files of earlier runs from `inputs`: those at `output_path`, and those that the
/// manifest of a subdirectory of an input lists.
pub fn exclude_own_output(
    inputs: &mut Inputs,
    output_path: Option<&Path>,
    format: Format,
) -> Result<()> {
    let mut manifests: HashMap<PathBuf, Manifest> = HashMap::new();
    for directory in inputs.sources().iter().flat_map(list_subdirectories) {
        if !manifests.contains_key(directory) {
            manifests.insert(directory.to_owned(), Manifest::load(directory)?);
        }
    }
    inputs.exclude(|source| {
        list_subdirectories(source)
            .any(|directory| is_owned(&source.path, directory, &manifests[directory]))
    });

    let Some(output_path) = output_path.and_then(|path| path.canonicalize().ok()) else {
        return Ok(());
    };
    if output_path.is_file() {
        inputs.exclude(|source| is_earlier_output_file(source, &output_path));
        return Ok(());
    }
    let manifest = Manifest::load(&output_path)?;
    inputs.exclude(|source| {
        // A file argument is read unless this run could replace it, as when a glob matched it.
        let is_candidate = !manifest.is_empty()
            && (source.depth > 0
                || format_extension(&source.path).as_deref() == Some(format.extension()));
        is_candidate
            && resolve_parent(&source.path)
                .is_some_and(|path| is_owned(&path, &output_path, &manifest))
    });
    Ok(())
}

/// The ancestors of `source` that are strictly below its directory argument.
fn list_subdirectories(source: &Source) -> impl Iterator<Item = &Path> {
    source.path.ancestors().take(source.depth).skip(1)
}

fn is_owned(path: &Path, directory: &Path, manifest: &Manifest) -> bool {
    path.strip_prefix(directory).is_ok_and(|relative_path| manifest.owns(relative_path))
}

/// Whether `source` is the output file, was found in an input directory, and is no source.
fn is_earlier_output_file(source: &Source, output_path: &Path) -> bool {
    let starts_with_output_row = || -> io::Result<bool> {
        let mut line = Vec::new();
        InputStream::new(File::open(output_path)?)
            .take(MAX_ROW_BYTES)
            .read_until(b'\n', &mut line)?;
        Ok(line.is_empty() || parse_output_row(&line).is_some())
    };
    source.depth > 0
        && source.path.file_name() == output_path.file_name()
        && resolve_parent(&source.path).as_deref() == Some(output_path)
        && (matches!(source.state, SourceState::NotHtml)
            || starts_with_output_row().unwrap_or(false))
}
