//! File name extensions, and forms of a path that can be compared.

use std::path::{Component, Path, PathBuf};

/// The extensions of files that hold one page.
pub const PAGE_EXTENSIONS: [&str; 6] = ["html", "htm", "xhtml", "shtml", "mhtml", "mht"];

pub fn lowercase_extension(path: &Path) -> Option<String> {
    Some(path.extension()?.to_str()?.to_ascii_lowercase())
}

/// The extension before any compression extension, in lower case.
pub fn format_extension(path: &Path) -> Option<String> {
    lowercase_extension(&strip_compression_extension(path))
}

pub fn strip_compression_extension(path: &Path) -> PathBuf {
    match lowercase_extension(path).as_deref() {
        Some("gz" | "zst" | "zstd") => path.with_extension(""),
        _ => path.to_owned(),
    }
}

/// The absolute path with its directory resolved. A link in the last component is not followed.
pub fn resolve_parent(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}

/// The absolute path without `.` and `..` components. Links are not resolved.
pub fn normalize_path(path: &Path) -> Option<PathBuf> {
    let mut normalized = PathBuf::new();
    for component in std::path::absolute(path).ok()?.components() {
        match component {
            Component::ParentDir => drop(normalized.pop()),
            component => normalized.push(component),
        }
    }
    Some(normalized)
}
