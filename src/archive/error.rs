//! The errors of reading an archive.

use std::io;

/// Why a record or a file could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The source returned an error. Reading ends.
    #[error(transparent)]
    Io(io::Error),
    /// The input ends inside a record, a gzip member or a zstd frame.
    #[error("the input is truncated: unexpected end of file")]
    Truncated {
        /// The first record that was returned from a member or frame whose checksum is missing.
        first_unverified: Option<u64>,
    },
    /// A gzip member or a zstd frame does not decode, or fails its checksum.
    #[error("corrupt {format} data: {message}")]
    CorruptStream {
        /// `gzip` or `zstd`.
        format: &'static str,
        /// The decoder's message.
        message: String,
        /// The first record that was returned from this member or frame. That record and the
        /// following ones may differ from what was archived.
        first_unverified: Option<u64>,
    },
    /// A record's headers are invalid, or do not match its length.
    #[error("corrupt record: {0}")]
    CorruptRecord(&'static str),
    /// A response's body does not decode.
    #[error("cannot decode the {coding} body: {cause}")]
    CorruptBody {
        /// The content or transfer coding, such as `br` or `chunked`.
        coding: String,
        /// The decoder's error.
        cause: io::Error,
    },
    /// A body is larger than [`WarcReader::max_bytes`](super::WarcReader::max_bytes).
    #[error("size limit of {limit} bytes exceeded")]
    TooLarge {
        /// The limit, in bytes.
        limit: usize,
    },
    /// The file is of a related format from which no page can be read, such as WET or ARC.
    #[error("the input is {0}")]
    UnsupportedFormat(&'static str),
}

impl Error {
    pub(super) const TRUNCATED: Self = Self::Truncated { first_unverified: None };

    /// The number of the first record, among those already returned, that this error makes
    /// unreliable: a checksum follows the data that it covers.
    pub fn first_unverified(&self) -> Option<u64> {
        match self {
            Self::Truncated { first_unverified } | Self::CorruptStream { first_unverified, .. } => {
                *first_unverified
            }
            _ => None,
        }
    }
}

/// Unwraps the errors that [`InputStream`](super::InputStream) returns through [`io::Read`].
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(Self::Io)
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Io(error) => error,
            Error::Truncated { .. } => Self::new(io::ErrorKind::UnexpectedEof, error),
            _ => Self::new(io::ErrorKind::InvalidData, error),
        }
    }
}
