//! Parses one `{"id", "url", "html"}` object of JSON Lines.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::error::InputError;
use super::origin::{Origin, to_json_string};

/// What Python's `json` module writes for non-finite floats, and pandas for missing values.
const NON_FINITE_TOKENS: [&[u8]; 3] = [b"NaN", b"Infinity", b"-Infinity"];

/// Returns the row's HTML. Sets the id and URL in `origin`, even if a later field is invalid.
pub fn parse_row(line: &[u8], origin: &mut Origin) -> Result<String, InputError> {
    let build_error = |message: &str| InputError::failed(format!("invalid row: {message}"));
    if line.trim_ascii_start().starts_with(b"[") {
        return Err(build_error("it is an array; for one object on each line, use jq -c '.[]'"));
    }
    let html = parse_fields(line, origin)
        .map_err(|error| build_error(&error.to_string().replace("at line 1 column", "at byte")))?
        .ok_or_else(|| build_error("it has no \"html\""))?;
    String::from_utf8(html.0).or_else(|error| match str::from_utf8(line) {
        // The line is valid UTF-8, so these are escaped lone surrogates, which Python writes.
        Ok(_) => Ok(String::from_utf8_lossy(error.as_bytes()).into_owned()),
        Err(error) => Err(build_error(&format!("JSON must be saved as UTF-8: {error}"))),
    })
}

/// Sets the id and URL in `origin`, as far as `line` is valid.
pub fn parse_identity(line: &[u8], origin: &mut Origin) {
    // `parse_row` reports the error, if the row is processed.
    let _ = parse_fields(line, origin);
}

fn parse_fields(line: &[u8], origin: &mut Origin) -> serde_json::Result<Option<ByteString>> {
    let mut row = Row::default();
    let line = line.trim_ascii_end();
    let result = row.parse(line).or_else(|_| row.parse(&replace_non_finite_numbers(line)));
    let id_text = row.id.as_ref().map(|id| {
        serde_json::from_str(id.get()).map_or_else(|_| id.get().to_owned(), ByteString::into_lossy)
    });
    origin.name = id_text.or_else(|| row.url.clone());
    origin.id = row.id.map(normalize_id);
    origin.url = row.url.or(origin.url.take());
    result.map(|()| row.html)
}

/// Gives equal strings the same escapes. Other values keep their text, and so their precision.
pub fn normalize_id(id: Box<RawValue>) -> Box<RawValue> {
    serde_json::from_str::<String>(id.get()).map_or(id, |text| to_json_string(&text))
}

/// Replaces `NON_FINITE_TOKENS` outside strings with `null`.
fn replace_non_finite_numbers(mut line: &[u8]) -> Vec<u8> {
    let (mut output, mut is_in_string) = (Vec::with_capacity(line.len()), false);
    while let Some(&byte) = line.first() {
        let token = NON_FINITE_TOKENS.iter().find(|token| !is_in_string && line.starts_with(token));
        let length = token.map_or(if byte == b'\\' { line.len().min(2) } else { 1 }, |t| t.len());
        output.extend_from_slice(if token.is_some() { b"null" } else { &line[..length] });
        is_in_string ^= byte == b'"';
        line = &line[length..];
    }
    output
}

/// Stores each field immediately, so that an error preserves the preceding fields.
#[derive(Default)]
struct Row {
    id: Option<Box<RawValue>>,
    url: Option<String>,
    html: Option<ByteString>,
}

impl Row {
    fn parse(&mut self, line: &[u8]) -> serde_json::Result<()> {
        let mut deserializer = serde_json::Deserializer::from_slice(line);
        deserializer.deserialize_map(self)?;
        deserializer.end().map_err(|error| {
            Error::custom(format!("{error}; expected a line feed after each object"))
        })
    }
}

impl<'de> Visitor<'de> for &mut Row {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("one object with \"html\" on each line")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(name) = fields.next_key::<ByteString>()? {
            match name.0.trim_ascii().to_ascii_lowercase().as_slice() {
                b"id" => self.id = fields.next_value()?,
                b"url" => {
                    let url =
                        fields.next_value::<Option<ByteString>>()?.map(ByteString::into_lossy);
                    self.url = url.filter(|url| !url.trim().is_empty());
                }
                b"html" => self.html = fields.next_value()?,
                _ => drop(fields.next_value::<IgnoredAny>()?),
            }
        }
        Ok(())
    }
}

/// A JSON string that need not be valid Unicode.
#[derive(Default)]
struct ByteString(Vec<u8>);

impl ByteString {
    fn into_lossy(self) -> String {
        String::from_utf8_lossy(&self.0).into_owned()
    }
}

impl<'de> Deserialize<'de> for ByteString {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(Self::default())
    }
}

impl Visitor<'_> for ByteString {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("\"html\" and \"url\" to be strings")
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Self, E> {
        Ok(Self(bytes.to_vec()))
    }
}
