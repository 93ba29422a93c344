//! Splits a declared title into the names of its page, section and site.

use std::ops::Range;

use super::similarity::{compute_similarity, hash_title_words};
use super::site_names::SiteNames;
use crate::document::text::is_cjk;

/// The maximum number of parts that a title is split into.
const MAX_PARTS: usize = 8;

/// A declared title, split at the separators between page, section and site names.
pub(super) struct DeclaredTitle<'a> {
    pub full_text: &'a str,
    /// `full_text` without the site and section names.
    pub text: &'a str,
    pub site: Option<&'a str>,
    pub words: Vec<u32>,
    /// The word hashes of each part. Empty if there is only one part.
    pub parts: Vec<Vec<u32>>,
    /// The word hashes of all parts except the site name, and the longest of them, if there are several.
    unsplit: Option<Vec<u32>>,
    pub longest_part: Option<&'a str>,
    /// The word hashes of the last part, which is usually the site name.
    pub last_part: Vec<u32>,
}

impl<'a> DeclaredTitle<'a> {
    pub fn new(full_text: &'a str, site: &SiteNames) -> Self {
        let all_parts = split_title(full_text);
        let part = |range: &Range<usize>| &full_text[range.clone()];
        let (mut parts, mut name) = (&all_parts[..], None);
        while let [.., before, last] = parts
            && site.is_fuzzy_match(part(last))
            && (site.is_exact_match(part(last)) || !site.is_exact_match(part(before)))
        {
            (parts, name) = (&parts[..parts.len() - 1], name.or(Some(part(last))));
        }
        if let [first, _, ..] = parts
            && (site.is_exact_match(part(first))
                || name.is_none() && site.is_prefix_match(part(first)))
        {
            (parts, name) = (&parts[1..], name.or(Some(part(first))));
        }
        let unsplit = (parts.len() > 1)
            .then(|| hash_title_words(&full_text[parts[0].start..parts[parts.len() - 1].end]));
        let longest_part =
            parts.iter().map(part).max_by_key(|it| it.len()).filter(|_| parts.len() > 1);
        let words =
            |parts: &[Range<usize>]| parts.iter().map(|it| hash_title_words(part(it))).collect();
        let part_words = if all_parts.len() > 1 { words(parts) } else { Vec::new() };
        let last_part =
            all_parts[1..].last().map_or(Vec::new(), |last| hash_title_words(part(last)));

        // A `|` precedes a section, keywords or the site name. A dash may also precede a subtitle.
        let separator = |index: usize| &full_text[parts[index - 1].end..parts[index].start];
        // Chinese titles also append their sections with `_` or `-`.
        let is_chinese_suffix = |index: usize| {
            index == 1
                && part(&parts[1]).ends_with(is_cjk)
                && parts[1..].iter().all(|it| 2 * it.len() <= parts[0].len() + 12)
                && separator(1).contains(['_', '-'])
        };
        let bar = (1..parts.len()).find(|&index| {
            (separator(index).contains('|') || is_chinese_suffix(index))
                && parts[index - 1].end >= 12
        });
        if let Some(bar) = bar {
            parts = &parts[..bar];
        } else if let [first, .., last] = parts
            && name.is_none()
            && part(last).split(' ').count() <= 4
            && (last.len() < last.start - first.start || separator(parts.len() - 1).contains('«'))
        {
            parts = &parts[..parts.len() - 1];
        }
        let text = &full_text[parts[0].start..parts[parts.len() - 1].end];
        Self {
            full_text,
            text,
            site: name,
            words: hash_title_words(text),
            parts: part_words,
            last_part,
            unsplit,
            longest_part,
        }
    }

    pub fn compute_similarity(&self, heading: &[u32]) -> f32 {
        let parts = self.parts.iter().enumerate();
        let parts = parts.map(|(index, part)| {
            compute_similarity(heading, part) * if index == 0 { 0.95 } else { 0.8 }
        });
        let unsplit = self
            .unsplit
            .iter()
            .map(|words| compute_similarity(heading, words))
            .filter(|it| *it == 1.0);
        parts.chain(unsplit).fold(compute_similarity(heading, &self.words), f32::max)
    }
}

/// Returns the byte ranges between separators such as ` | ` and ` - `. Never empty.
fn split_title(title: &str) -> Vec<Range<usize>> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (offset, character) in
        title.char_indices().filter(|(_, c)| !c.is_ascii_alphanumeric() && *c != ' ')
    {
        let (before, after) = (&title[..offset], &title[offset + character.len_utf8()..]);
        let is_spaced = before.ends_with(' ') && after.starts_with(' ');
        let end = match character {
            '|' | '｜' => offset,
            ':' if before.ends_with(" :") => offset - 1,
            '_' if before.trim_end().ends_with(is_cjk)
                || after.trim_start().starts_with(is_cjk) =>
            {
                offset
            }

            '-' if before.ends_with('-') && after.trim_start().starts_with(is_cjk) => offset - 1,
            '-' if before.ends_with(is_cjk) && after.starts_with(is_cjk) => offset,
            // French puts spaces inside its quotation marks.
            '»' | '«' if title.contains('«') && title.contains('»') => continue,
            '-' | '–' | '—' | '·' | '•' | '»' | '«' | '›' | '/' | '~' if is_spaced => {
                offset
            }
            _ => continue,
        };
        let end = title[..end].trim_end().len();
        if start < end {
            parts.push(start..end);
        }
        start = title.len() - after.trim_start().len();
        if parts.len() == MAX_PARTS {
            break;
        }
    }
    if start < title.len() || parts.is_empty() {
        parts.push(start..title.len());
    }
    parts
}
