//! Splits the content into chunks for retrieval.
//!
//! `content` renders each block once, `structure` ranks the boundaries between blocks, and `excerpt`
//! those within one. `splitter` chooses among them by estimated lengths, and accepts a chunk only after
//! it has rendered and measured it, so the size limit does not depend on any estimate.

mod boundary;
mod citation;
mod content;
mod excerpt;
mod options;
mod overlap;
mod size;
mod splitter;
mod structure;

use serde::{Deserialize, Serialize};

use self::citation::Citations;
use self::content::Content;
pub use self::options::ChunkOptions;
use self::splitter::{Draft, Splitter};
use crate::{BlockKind, Error, Extraction};

/// A passage of the content, with its source.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Chunk {
    /// The passage as Markdown that is valid alone.
    pub markdown: String,
    /// The passage as plain text.
    pub text: String,
    /// The headings that it is under, from the title down.
    pub headings: Vec<String>,
    /// The page's URL, or else its canonical URL, with the nearest anchor.
    pub url: Option<String>,
    /// The start and end of the [source](crate::Block::source_range) of its blocks, except for
    /// footnotes from elsewhere in the page. A split block counts in full.
    pub source_range: Option<[usize; 2]>,
    /// The sorted indices of its blocks in the document.
    pub blocks: Vec<usize>,
}

/// A heading of the content.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TocEntry {
    /// Its level, from 1 to 6.
    pub level: u8,
    /// Its text.
    pub text: String,
    /// Its [anchor](crate::Block::anchor).
    pub anchor: Option<String>,
    /// Its index in the document.
    pub block: usize,
}

/// Retrieval.
impl Extraction {
    /// Splits the content at the largest structures that fit: sections, posts or items, blocks, list
    /// items, rows or lines, sentences, and words.
    ///
    /// ```
    /// let page = pagepith::extract("<h1>Tides</h1><p>The tide comes in twice a day. It is a little later each time.")?;
    /// let chunks = page.chunks(&pagepith::ChunkOptions::new(50))?;
    /// assert_eq!(chunks[0].markdown, "# Tides\n\nThe tide comes in twice a day.");
    /// assert_eq!(chunks[1].markdown, "It is a little later each time.");
    /// assert_eq!(chunks[1].headings, ["Tides"]);
    /// # Ok::<(), pagepith::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::InvalidOption`] if the size is below 2, or the overlap is not below it.
    pub fn chunks(&self, options: &ChunkOptions) -> Result<Vec<Chunk>, Error> {
        options.validate()?;
        let (blocks, indices) = (self.get_rendered_blocks(), self.get_rendered_indices());
        let (bylines, units) = (self.build_bylines(&indices), structure::find_units(self));
        let content = Content::new(&blocks, &indices, &bylines, &self.settings.render);
        let (mut splitter, mut chunks) = (Splitter::new(content, &units, options), Vec::new());
        let citations = Citations::new(self, &splitter.content.entries);
        while let Some((draft, new_start)) = splitter.split_next() {
            if !draft.markdown.is_empty() {
                let entries = new_start.entry..draft.passage.entry_range().end;
                let (headings, url) = citations.cite(&splitter.content.entries, entries, &units);
                chunks.push(Chunk { headings, url, ..build_chunk(&splitter.content, draft) });
            }
        }
        Ok(chunks)
    }

    /// The headings of the content, in order.
    pub fn table_of_contents(&self) -> Vec<TocEntry> {
        let kept = self.selection.blocks.iter().zip(&self.selection.indices);
        kept.filter(|(block, _)| block.kind() == BlockKind::Heading && !block.text().is_empty())
            .map(|(block, &index)| TocEntry {
                level: block.record().level,
                text: block.text().to_owned(),
                anchor: block.anchor().map(Into::into),
                block: index,
            })
            .collect()
    }
}

/// Builds a chunk without `headings` and `url`.
fn build_chunk(content: &Content<'_>, Draft { passage, markdown, .. }: Draft) -> Chunk {
    let mut chunk =
        Chunk { text: content.render_text(&passage, markdown.len()), markdown, ..Chunk::default() };
    for (index, _) in content.iter_parts(&passage) {
        let entry = &content.entries[index];
        if entry.placement.is_byline() {
            continue;
        }
        chunk.blocks.push(entry.index);
        if let Some(source) = entry.placement.block.source_range()
            && passage.entry_range().contains(&index)
        {
            let [start, end] = chunk.source_range.unwrap_or([source.start, source.end]);
            chunk.source_range = Some([start.min(source.start), end.max(source.end)]);
        }
    }
    chunk.blocks.sort_unstable();
    chunk
}
