//! From bytes to a `Document`: decoding, metadata and the stored format.

mod anchors;
mod decoding;
mod metadata;
mod source_ranges;
mod stored;
