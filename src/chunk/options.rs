//! The options of chunking.

use std::fmt;
use std::ops::Deref;
use std::panic::{AssertUnwindSafe, RefUnwindSafe};
use std::sync::Arc;

use crate::{Error, OptionErrorKind};

/// An escaped character of Markdown has two characters.
const MIN_SIZE: usize = 2;

type SizeFunction = dyn Fn(&str) -> usize + Send + Sync + RefUnwindSafe;

/// How [`Extraction::chunks`](crate::Extraction::chunks) splits the content.
///
/// ```
/// let count_words = |markdown: &str| markdown.split_whitespace().count();
/// let options = pagepith::ChunkOptions::new(200).overlap(20).size_with(count_words);
/// ```
#[derive(Clone)]
pub struct ChunkOptions {
    pub(super) max_size: usize,
    pub(super) overlap: usize,
    pub(super) size_function: Option<Arc<SizeFunction>>,
}

impl ChunkOptions {
    /// Chunks of at most `max_size` characters (Unicode scalar values) of Markdown. The minimum is 2.
    pub fn new(max_size: usize) -> Self {
        Self { max_size, overlap: 0, size_function: None }
    }

    /// Repeats up to this much of a chunk's end at the start of the next one, within a section or
    /// post. It counts towards the size, and must be less than it. The default is 0.
    #[must_use]
    pub fn overlap(self, overlap: usize) -> Self {
        Self { overlap, ..self }
    }

    /// Measures the size and the overlap with `measure`, such as a tokenizer's count, in place of
    /// characters. It is called with the Markdown of candidate chunks, a few times for each chunk.
    ///
    /// A chunk exceeds the size only if it is a single character that does.
    #[must_use]
    pub fn size_with(self, measure: impl Fn(&str) -> usize + Send + Sync + 'static) -> Self {
        // An `Extractor` holds these options, and must remain usable in `catch_unwind`.
        let measure = AssertUnwindSafe(measure);
        Self {
            size_function: Some(Arc::new(move |markdown: &str| Deref::deref(&measure)(markdown))),
            ..self
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let Self { max_size, overlap, .. } = *self;
        let (name, problem) = if max_size < MIN_SIZE {
            ("chunks", format!("must be at least {MIN_SIZE}, got {max_size}"))
        } else if overlap >= max_size {
            ("chunk_overlap", format!("must be less than the chunk size {max_size}, got {overlap}"))
        } else {
            return Ok(());
        };
        Err(Error::InvalidOption {
            name: name.into(),
            kind: OptionErrorKind::InvalidValue,
            problem,
        })
    }
}

impl fmt::Debug for ChunkOptions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("ChunkOptions")
            .field("max_size", &self.max_size)
            .field("overlap", &self.overlap)
            .field("has_size_function", &self.size_function.is_some())
            .finish()
    }
}
