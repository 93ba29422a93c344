//! Converts plain text to paragraphs of HTML.

use std::ops::Range;

/// A plain text as HTML. A blank line ends a paragraph.
pub(crate) struct PlainTextPage {
    pub html: String,
    /// For each paragraph, its offset in `html` and its range in the text.
    paragraphs: Vec<(u32, Range<u32>)>,
}

impl PlainTextPage {
    pub fn from_text(text: &str) -> Self {
        let mut page = Self { html: String::new(), paragraphs: Vec::new() };
        let mut is_in_paragraph = false;
        let lines = text.trim_start_matches('\u{FEFF}').lines().flat_map(|line| line.split('\r'));
        for line in lines.map(str::trim) {
            if !line.is_empty() {
                let start = (line.as_ptr().addr() - text.as_ptr().addr()) as u32;
                let end = start + line.len() as u32;
                match page.paragraphs.last_mut().filter(|_| is_in_paragraph) {
                    Some((_, range)) => range.end = end,
                    None => page.paragraphs.push((page.html.len() as u32, start..end)),
                }
                let separator = if is_in_paragraph { "<br>" } else { "<p>" };
                page.html.extend([separator, &htmlize::escape_text(line)]);
            }
            is_in_paragraph = !line.is_empty();
        }
        page
    }

    /// Returns the range in the text of the paragraph that contains `offset` of `html`.
    pub fn locate_paragraph(&self, offset: usize) -> Option<Range<usize>> {
        let count = self.paragraphs.partition_point(|(start, _)| *start as usize <= offset);
        let (_, range) = self.paragraphs[..count].last()?;
        Some(range.start as usize..range.end as usize)
    }
}
