//! Finds the headings and the URL by which a chunk is cited.

use std::ops::Range;

use url::{Position, Url};

use super::content::Entry;
use super::size::truncate_chars;
use super::structure::Unit;
use crate::{Block, BlockKind, Extraction};

/// Each chunk repeats its headings and its anchor, so longer headings are truncated and longer
/// anchors are ignored.
const MAX_HEADING_CHARS: usize = 512;

/// The content under a heading or the title.
struct Section<'a> {
    text: &'a str,
    /// Its heading's anchor, or else that of the nearest enclosing section that has one.
    anchor: Option<&'a str>,
    /// 0 for the title.
    level: u8,
    parent: Option<usize>,
    /// The indices of its entries.
    entries: Range<usize>,
}

pub(super) struct Citations<'a> {
    url: Option<Url>,
    sections: Vec<Section<'a>>,
    /// For each entry, the index of its innermost section.
    section_indices: Vec<Option<usize>>,
}

impl<'a> Citations<'a> {
    pub fn new(page: &'a Extraction, entries: &[Entry<'a>]) -> Self {
        let title_index = page.selection.title_block;
        let title_block = title_index.map(|index| &page.document.blocks()[index]);
        let title = title_block.map(Block::text).or(page.metadata().title.as_deref());
        let mut sections =
            Vec::from_iter(title.filter(|text| !text.is_empty()).map(|text| Section {
                text,
                anchor: title_block.and_then(get_anchor),
                level: 0,
                parent: None,
                entries: 0..entries.len(),
            }));
        let (mut current, mut section_indices) = (sections.len().checked_sub(1), Vec::new());
        for (index, entry) in entries.iter().enumerate() {
            let block = entry.placement.block;
            let is_heading = block.kind() == BlockKind::Heading && !block.text().is_empty();
            let is_title = is_heading
                && (Some(entry.index) == title_index || index == 0 && Some(block.text()) == title);
            while let Some(section) = current.map(|it| &mut sections[it]).filter(|it| it.level > 0)
            {
                // A heading in a post or item applies only within it, and ends no outer section.
                let unit = entries[section.entries.start].unit;
                let is_ended = match unit == entry.unit {
                    true => is_heading && section.level >= block.record().level,
                    false => unit.is_some(),
                };
                if !is_ended && !is_title {
                    break;
                }
                (section.entries.end, current) = (index, section.parent);
            }
            if is_heading && !is_title {
                sections.push(Section {
                    text: block.text(),
                    anchor: get_anchor(block).or(current.and_then(|it| sections[it].anchor)),
                    level: block.record().level,
                    parent: current,
                    entries: index..entries.len(),
                });
                current = Some(sections.len() - 1);
            }
            section_indices.push(current);
        }
        let url = page.document.url().or(page.metadata().canonical_url.as_deref());
        Self { url: url.and_then(|url| Url::parse(url).ok()), sections, section_indices }
    }

    /// Returns the headings and the URL for a chunk of the entries in `range`. Its section is the one
    /// that it starts in, or a subsection that holds all of its text.
    pub fn cite(
        &self,
        entries: &[Entry<'_>],
        range: Range<usize>,
        units: &[Unit<'_>],
    ) -> (Vec<String>, Option<String>) {
        let body =
            range.clone().find(|&index| !entries[index].keeps_with_next).unwrap_or(range.end - 1);
        let iter_path =
            |section| std::iter::successors(section, |&it: &usize| self.sections[it].parent);
        let min_depth = iter_path(self.section_indices[range.start]).count();
        let mut path: Vec<&Section<'_>> =
            iter_path(self.section_indices[body]).map(|it| &self.sections[it]).collect();
        path.reverse();
        while path.len() > min_depth
            && path.pop_if(|section| section.entries.end < range.end).is_some()
        {}
        let headings =
            path.iter().map(|section| truncate_chars(section.text, MAX_HEADING_CHARS).to_owned());

        let url = self.url.as_ref().map(|page_url| {
            let unit = entries[body].unit;
            let post_url = unit.and_then(|unit| Url::parse(units[unit].url?).ok());
            let post_url = post_url
                .filter(|url| url[..Position::AfterQuery] == page_url[..Position::AfterQuery]);
            let post_anchor = post_url.as_ref().and_then(Url::fragment);
            let anchor = path.last().and_then(|section| section.anchor);
            // A fragment that is a route selects the page, so it is kept.
            let is_route = page_url.fragment().is_some_and(|it| it.starts_with(['/', '!']));
            let mut url = page_url.clone();
            match (post_anchor.filter(|it| it.len() <= MAX_HEADING_CHARS), anchor) {
                _ if is_route => {}
                (Some(fragment), _) => url.set_fragment(Some(fragment)),
                (None, anchor) => {
                    url.set_fragment(anchor.map(|it| it.replace('%', "%25")).as_deref())
                }
            }
            url.into()
        });
        (headings.collect(), url)
    }
}

fn get_anchor(block: &Block) -> Option<&str> {
    block.anchor().filter(|anchor| anchor.len() <= MAX_HEADING_CHARS)
}
