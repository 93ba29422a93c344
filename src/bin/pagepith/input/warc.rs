//! Converts WARC records to entries.

use pagepith::archive::{Content, Error, Record};

use super::entry::{Entry, Payload};
use super::error::InputError;
use super::origin::{Origin, to_json_string};

pub fn convert_record(record: Record, file: &str) -> Entry {
    let mut origin = Origin::new(match record.content {
        Err(Error::UnsupportedFormat(_)) => file.to_owned(),
        _ => format!("{file}, record {}", record.number),
    });
    origin.id = record.id.as_deref().map(to_json_string);
    origin.name.clone_from(&record.url);
    origin.url = record.url;
    let payload = match record.content {
        Ok(Content::Body(body)) => Payload::Response(body),
        Ok(Content::Skipped(reason)) => Payload::Error(InputError::Skipped(reason)),
        Err(error) => Payload::Error(InputError::from_stream_error(error, file, "record")),
    };
    Entry { origin, payload }
}
