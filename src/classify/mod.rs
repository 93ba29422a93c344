//! Properties of a page that are derived from its kept text.

mod fingerprint;
mod language;
pub(crate) mod status;

pub(crate) use fingerprint::{compute_content_hash, compute_simhash};
pub(crate) use language::{
    choose_language, detect_language, is_same_language, validate_language_code,
};
pub use status::ContentStatus;
