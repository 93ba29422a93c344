//! The JSON envelope of a stored model.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Error;

/// Incremented whenever an older release would misinterpret the files that a newer one writes.
pub(crate) const FORMAT_VERSION: u32 = 1;

/// A model's weights with their metadata.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Envelope<T> {
    pub kind: String,
    pub format: u32,
    /// The format version and a hash of the weights.
    pub version: String,
    /// The fingerprints of the training corpora.
    pub trained_on: Vec<String>,
    pub weights: T,
}

impl<T: Serialize + DeserializeOwned> Envelope<T> {
    pub fn from_json(kind: &'static str, json: &str) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Header {
            kind: String,
            format: u32,
        }
        let json = json.trim_start_matches('\u{FEFF}');
        let to_error = |problem: String| Error::Invalid { what: kind, problem };
        let validate_header = |actual_kind: &str, format: u32| match format {
            _ if actual_kind != kind => {
                Err(to_error(format!("expected kind {kind:?}, got {actual_kind:?}")))
            }
            FORMAT_VERSION => Ok(()),
            _ => Err(to_error(format!(
                "format {format} is not supported; expected format {FORMAT_VERSION}"
            ))),
        };
        match serde_json::from_str::<Self>(json) {
            Ok(envelope) => validate_header(&envelope.kind, envelope.format).map(|()| envelope),
            Err(error) => {
                // Report a wrong `kind` or `format` in preference to the parse error that it
                // causes.
                if let Ok(header) = serde_json::from_str::<Header>(json) {
                    validate_header(&header.kind, header.format)?;
                }
                Err(to_error(error.to_string()))
            }
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("weights are serializable")
    }
}
