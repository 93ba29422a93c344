//! Reads the HTML pages of WARC files, which may be compressed with gzip or zstd.
//!
//! ```
//! use pagepith::archive::{Content, InputStream, WarcReader};
//!
//! let file = "WARC/1.1\r\nWARC-Type: resource\r\nWARC-Target-URI: https://example.org/\r\n\
//!     Content-Type: text/html\r\nContent-Length: 18\r\n\r\n<p>The tide is in.\r\n\r\n";
//! let extractor = pagepith::Extractor::new();
//! let mut texts = Vec::new();
//! for record in WarcReader::new(InputStream::new(file.as_bytes())) {
//!     // After an error, the reader continues with the next record.
//!     let Content::Body(body) = record.content? else { continue };
//!     let Some(page) = body.decode()? else { continue };
//!     texts.push(extractor.extract_response(&page.response, record.url.as_deref())?.text());
//! }
//! assert_eq!(texts, ["The tide is in."]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Reading is sequential, but [`Body::decode`] and extraction can run on any thread, and so
//! can the inflation of gzip members, through an [`InflateQueue`].

mod body;
mod buffer;
mod coding;
mod compression;
mod error;
mod http;
mod inflate;
mod record;
mod stream;
mod warc;

pub use body::{Body, Page};
pub use error::Error;
pub use inflate::InflateQueue;
pub use record::{Content, Record, SkipReason, read_response};
pub use stream::InputStream;
pub use warc::WarcReader;
