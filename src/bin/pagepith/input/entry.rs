//! An undecoded page or error from an input.

use std::path::PathBuf;

use pagepith::archive::Body;

use super::error::InputError;
use super::origin::Origin;

/// A page before decoding, which runs in parallel on the workers.
pub enum Payload {
    File(PathBuf),
    Bytes(Vec<u8>),
    Row(Vec<u8>),
    Response(Body),
    Error(InputError),
}

pub struct Entry {
    pub origin: Origin,
    pub payload: Payload,
}

impl Entry {
    /// The heap size of the payload.
    pub fn buffered_bytes(&self) -> usize {
        match &self.payload {
            Payload::Bytes(bytes) | Payload::Row(bytes) => bytes.len(),
            Payload::Response(body) => body.encoded_len(),
            Payload::File(_) | Payload::Error(_) => 0,
        }
    }
}
