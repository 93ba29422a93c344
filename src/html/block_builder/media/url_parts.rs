//! Slices of an unresolved URL.

use crate::util::simd::Chunk;

pub(super) fn strip_query(url: &str) -> &str {
    &url[..Chunk::position(url.as_bytes(), |chunk| chunk.any_mask(*b"?#")).unwrap_or(url.len())]
}

/// Splits `url` into its directory, including the final slash, and its file name.
pub(super) fn split_path(url: &str) -> (&str, &str) {
    let path = strip_query(url);
    path.split_at(memchr::memrchr(b'/', path.as_bytes()).map_or(0, |slash| slash + 1))
}

/// Returns the file name of `url` without its last extension.
pub(super) fn get_file_stem(url: &str) -> &str {
    let file_name = split_path(url).1;
    &file_name[..file_name.bytes().rposition(|byte| byte == b'.').unwrap_or(file_name.len())]
}

pub(super) fn has_image_extension(url: &str) -> bool {
    let extension = strip_query(url).trim_end().rsplit('.').next().unwrap_or_default();
    let extensions = ["jpg", "jpeg", "png", "gif", "webp", "avif", "svg", "bmp"];
    extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Yields the runs of ASCII letters in `text`.
pub(super) fn split_words(text: &str) -> impl Iterator<Item = &str> {
    let mut offset = 0;
    text.as_bytes().split(|byte| !byte.is_ascii_alphabetic()).filter_map(move |word| {
        let start = offset;
        offset += word.len() + 1;
        (!word.is_empty()).then(|| &text[start..start + word.len()])
    })
}
