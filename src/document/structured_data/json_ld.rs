//! Parses JSON-LD scripts, which templates often leave invalid or truncated.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

/// A deeper value becomes `null`, so that the output stays within the limits of JSON parsers.
const MAX_DEPTH: u8 = 64;
/// The maximum length of an `@context` that is copied to each member of its `@graph`.
const MAX_CONTEXT_BYTES: usize = 256;

/// Returns the top-level objects of `script`. After an unrepairable error, returns what precedes it.
pub(super) fn parse_script(script: &str) -> Vec<Value> {
    let json = trim_to_json(script);
    let mut value = Value::Null;
    let is_valid = parse_into(json, &mut value).is_ok();
    if !is_valid {
        // The brackets accept objects that are separated by commas or by nothing.
        let _ = parse_into(&format!("[{}]", repair_json(json)), &mut value);
    }
    let mut objects = Vec::new();
    append_objects(value, &mut objects);
    objects
}

fn parse_into(json: &str, target: &mut Value) -> serde_json::Result<()> {
    let mut deserializer = serde_json::Deserializer::from_str(json);
    ValueSeed { target, depth: 0 }.deserialize(&mut deserializer)?;
    deserializer.end()
}

/// Appends the objects in `value`, unwrapping arrays and each `@graph` that has only a context.
fn append_objects(value: Value, objects: &mut Vec<Value>) {
    match value {
        Value::Array(entries) => entries.into_iter().for_each(|it| append_objects(it, objects)),
        Value::Object(mut object) if is_graph_wrapper(&object) => {
            let start = objects.len();
            append_objects(object.remove("@graph").unwrap_or_default(), objects);
            let Some(context) = object.get("@context") else { return };
            for member in objects[start..].iter_mut().filter_map(Value::as_object_mut) {
                member.entry("@context").or_insert_with(|| context.clone());
            }
        }
        Value::Object(object) if !object.is_empty() => objects.push(object.into()),
        _ => {}
    }
}

fn is_graph_wrapper(object: &Map<String, Value>) -> bool {
    let context = object.get("@context");
    object.contains_key("@graph")
        && object.len() == 1 + usize::from(context.is_some())
        && context.is_none_or(|context| context.to_string().len() <= MAX_CONTEXT_BYTES)
}

/// Removes the comment and CDATA delimiters that precede the JSON in `script`.
pub(crate) fn trim_to_json(script: &str) -> &str {
    let start = script.find('{').unwrap_or(script.len());
    let before = script[..start].trim_end().strip_suffix('[').filter(|it| !it.ends_with("CDATA"));
    &script[before.map_or(start, str::len)..]
}

/// Repairs common template errors: raw line breaks in strings, invalid escapes, trailing commas and
/// missing commas between objects.
pub(crate) fn repair_json(script: &str) -> String {
    let mut repaired = String::with_capacity(script.len());
    let (mut in_string, mut escaped) = (false, false);
    for c in script.chars() {
        if escaped && !"\"\\/bfnrtu".contains(c) {
            repaired.pop();
        }
        match c {
            '"' if !escaped => in_string = !in_string,
            ']' | '}' if !in_string && repaired.ends_with(',') => drop(repaired.pop()),
            '{' if !in_string && repaired.ends_with('}') => repaired.push(','),
            _ => {}
        }
        escaped = c == '\\' && !escaped;
        match c {
            '\0'..=' ' if !in_string => {}
            '\n' => repaired.push_str("\\n"),
            _ => repaired.push(c.max(' ')),
        }
    }
    repaired
}

/// Deserializes into `target`, which keeps the parsed part if there is an error.
struct ValueSeed<'v> {
    target: &'v mut Value,
    depth: u8,
}

impl ValueSeed<'_> {
    fn set_value<E>(self, value: impl Into<Value>) -> Result<(), E> {
        *self.target = value.into();
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for ValueSeed<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        if self.depth >= MAX_DEPTH {
            return input.deserialize_ignored_any(IgnoredAny).map(drop);
        }
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for ValueSeed<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        *self.target = Map::new().into();
        while let Some(key) = map.next_key::<String>()? {
            let mut value = Value::Null;
            let result =
                map.next_value_seed(ValueSeed { target: &mut value, depth: self.depth + 1 });
            if result.is_ok() || !value.is_null() {
                self.target[key] = value;
            }
            result?;
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<(), A::Error> {
        let mut entries = Vec::new();
        loop {
            let mut entry = Value::Null;
            let result =
                sequence.next_element_seed(ValueSeed { target: &mut entry, depth: self.depth + 1 });
            let has_more = matches!(result, Ok(Some(())));
            if has_more || !entry.is_null() {
                entries.push(entry);
            }
            if !has_more {
                *self.target = entries.into();
                return result.map(drop);
            }
        }
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        self.set_value(text)
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        self.set_value(())
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<(), E> {
        self.set_value(value)
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<(), E> {
        self.set_value(number)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<(), E> {
        self.set_value(number)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<(), E> {
        self.set_value(number)
    }
}
