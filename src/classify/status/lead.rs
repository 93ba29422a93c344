//! The parts of a page in which a message is expected: its title, headline and first blocks.

use super::ContentStatus;
use super::page_text::{OwnBlock, PageText, count_unlinked_words};
use super::wording::{Role, Wording};

/// A message starts within this many unlinked words.
const MAX_LEAD_WORDS: usize = 120;
/// The number of unlinked blocks that are searched.
const MAX_LEAD_BLOCKS: usize = 24;
/// The number of blocks before the headline that are searched, apart from content.
const MAX_PRECEDING_BLOCKS: usize = 6;
const MAX_TITLE_PARTS: usize = 6;
/// A link such as "back to the home page" is within this many blocks of the headline.
const MAX_LINK_DISTANCE: usize = 4;

pub(super) struct Lead<'a> {
    pub page: &'a PageText<'a>,
    /// The parts of the title between its separators.
    pub title_parts: Vec<(&'a str, Wording)>,
    pub headline: Option<&'a OwnBlock<'a>>,
    /// The first unlinked blocks, without the headline.
    pub blocks: Vec<&'a OwnBlock<'a>>,
}

impl<'a> Lead<'a> {
    pub fn from_page(page: &'a PageText<'a>) -> Self {
        let title_parts = page.title().into_iter().flat_map(split_title).take(MAX_TITLE_PARTS);
        // Without landmarks, the site's header precedes the headline.
        let start = page.headline.map_or(0, |index| index.saturating_sub(MAX_PRECEDING_BLOCKS));
        let mut word_count = 0;
        let blocks = (page.blocks.iter().enumerate())
            .filter(|&(index, own)| index >= start || own.content_words > 0)
            .filter(|&(index, own)| Some(index) != page.headline && !own.is_link())
            .map(|(_, own)| own)
            .take(MAX_LEAD_BLOCKS)
            .take_while(|own| {
                let is_in_lead = word_count < MAX_LEAD_WORDS;
                word_count += count_unlinked_words(own.block);
                is_in_lead
            });
        Self {
            page,
            title_parts: title_parts.map(|part| (part, Wording::from_text(part))).collect(),
            headline: page.headline.map(|index| &page.blocks[index]),
            blocks: blocks.collect(),
        }
    }

    /// The number of distinct terms of advice that belong to `status`.
    pub fn count_advice(&self, status: ContentStatus) -> usize {
        let nearby = self.page.headline.map_or(&[][..], |index| &self.page.blocks[index..]);
        let links = nearby.iter().take(MAX_LINK_DISTANCE).filter(|own| own.is_link());
        self.count_terms(self.blocks.iter().copied().chain(links), status, Role::Advice)
    }

    /// The number of distinct terms that indicate a text about errors.
    pub fn count_topics(&self) -> usize {
        // Other headings may be those of suggested pages.
        let is_prose = |own: &&OwnBlock<'_>| own.content_words > 0 && own.block.record().level == 0;
        self.count_terms(
            self.blocks.iter().copied().filter(is_prose),
            ContentStatus::Ok,
            Role::Topic,
        )
    }

    /// Counts distinct terms in the title, the headline and `blocks`.
    fn count_terms(
        &self,
        blocks: impl Iterator<Item = &'a OwnBlock<'a>>,
        status: ContentStatus,
        role: Role,
    ) -> usize {
        let wordings = blocks.chain(self.headline).map(|own| own.wording());
        let wordings = wordings.chain(self.title_parts.iter().map(|(_, wording)| wording));
        count_distinct(wordings.flat_map(|it| it.iterate_terms(status, role)).collect())
    }
}

fn split_title(title: &str) -> impl Iterator<Item = &str> {
    let parts = title.split(['|', '–', '—', '·', '•', '»', '«', '｜', '_']);
    parts.flat_map(|part| part.split(" - ")).flat_map(|part| part.split(": ")).map(str::trim)
}

pub(super) fn count_distinct(mut terms: Vec<&str>) -> usize {
    terms.sort_unstable();
    terms.dedup();
    terms.len()
}
