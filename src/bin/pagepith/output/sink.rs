//! A byte destination, compressed according to its file name.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use flate2::write::GzEncoder;

use crate::input::lowercase_extension;

const BUFFER_BYTES: usize = 64 << 10;

/// Compression is serialized across threads, so a fast level is used.
const GZIP_LEVEL: u32 = 2;

pub enum Sink {
    /// Flushed after each write.
    Stdout,
    Plain(BufWriter<File>),
    Gzip(Box<GzEncoder<File>>),
    Zstd(zstd::Encoder<'static, File>),
}

impl Sink {
    /// Writes to `file`, with the compression that the extension of `path` names.
    pub fn new(file: File, path: &Path) -> io::Result<Self> {
        Ok(match lowercase_extension(path).as_deref() {
            Some("gz") => {
                Self::Gzip(Box::new(GzEncoder::new(file, flate2::Compression::new(GZIP_LEVEL))))
            }
            Some("zst" | "zstd") => {
                let mut encoder = zstd::Encoder::new(file, 0)?;
                encoder.include_checksum(true)?;
                Self::Zstd(encoder)
            }
            _ => Self::Plain(BufWriter::with_capacity(BUFFER_BYTES, file)),
        })
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Self::Stdout => Ok(()),
            Self::Plain(mut file) => file.flush(),
            Self::Gzip(encoder) => encoder.finish().map(drop),
            Self::Zstd(encoder) => encoder.finish().map(drop),
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stdout => io::stdout().write_all(bytes).and_then(|()| self.flush()),
            Self::Plain(file) => file.write_all(bytes),
            Self::Gzip(encoder) => encoder.write_all(bytes),
            Self::Zstd(encoder) => encoder.write_all(bytes),
        }?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Stdout => io::stdout().flush(),
            Self::Plain(file) => file.flush(),
            Self::Gzip(encoder) => encoder.flush(),
            Self::Zstd(encoder) => encoder.flush(),
        }
    }
}
