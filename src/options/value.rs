//! Converts JSON values to the types of the options, with messages that name the key and value.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use crate::OptionErrorKind::{self, InvalidSelector, InvalidValue, UnknownKey, WrongType};
use crate::{Error, GroupRepeats, Method, PageType};

/// An [`Error::InvalidOption`] whose path is still being collected.
pub(super) struct Problem {
    /// The keys that lead to the value, outermost first.
    path: Vec<String>,
    kind: OptionErrorKind,
    message: String,
}

impl Problem {
    pub fn new(kind: OptionErrorKind, message: String) -> Self {
        Self { path: Vec::new(), kind, message }
    }

    pub fn from_type(expected: &str, actual: &Value) -> Self {
        Self::new(WrongType, format!("expected {expected}, got {actual}"))
    }

    pub fn from_unknown_key(keys: &[&str]) -> Self {
        Self::new(UnknownKey, format!("unknown key; expected one of: {}", keys.join(", ")))
    }

    pub fn within(mut self, key: &str) -> Self {
        self.path.insert(0, key.to_owned());
        self
    }

    /// An unknown key or a wrong type inside an object makes that object an invalid value.
    pub fn into_nested(self) -> Self {
        let is_unchanged = self.path.is_empty() || self.kind == InvalidSelector;
        Self { kind: if is_unchanged { self.kind } else { InvalidValue }, ..self }
    }
}

impl From<Problem> for Error {
    fn from(Problem { path, kind, message }: Problem) -> Self {
        let mut path = path.into_iter();
        let name = path.next().unwrap_or_else(|| "options".into());
        let problem = path.chain([message]).collect::<Vec<_>>().join(": ");
        Self::InvalidOption { name, kind, problem }
    }
}

/// The type of an option.
pub(super) trait OptionValue {
    /// Whether `null` is a value of this type. Otherwise it leaves the option unchanged.
    const IS_NULLABLE: bool = false;

    fn merge_value(&mut self, value: Value) -> Result<(), Problem>;

    fn merge_optional_value(&mut self, value: Value) -> Result<(), Problem> {
        if value.is_null() && !Self::IS_NULLABLE {
            return Ok(());
        }
        self.merge_value(value).map_err(Problem::into_nested)
    }
}

/// The type of an option that is one JSON scalar.
pub(super) trait Scalar: Sized {
    const IS_NULLABLE: bool = false;

    fn from_value(value: Value) -> Result<Self, Problem>;
}

/// Calls `merge_field` with each key and value of the object `value`.
pub(super) fn merge_fields(
    value: Value,
    mut merge_field: impl FnMut(&str, Value) -> Result<(), Problem>,
) -> Result<(), Problem> {
    let Value::Object(fields) = value else { return Err(Problem::from_type("an object", &value)) };
    fields.into_iter().try_for_each(|(key, value)| {
        merge_field(&key, value).map_err(|problem| problem.within(&key))
    })
}

impl<T: Scalar> OptionValue for T {
    const IS_NULLABLE: bool = <T as Scalar>::IS_NULLABLE;

    fn merge_value(&mut self, value: Value) -> Result<(), Problem> {
        T::from_value(value).map(|value| *self = value)
    }
}

/// One item stands for a list of it.
impl<T: Scalar> OptionValue for Vec<T> {
    fn merge_value(&mut self, value: Value) -> Result<(), Problem> {
        let items = if let Value::Array(items) = value { items } else { vec![value] };
        items.into_iter().try_for_each(|item| T::from_value(item).map(|item| self.push(item)))
    }
}

impl OptionValue for BTreeMap<String, Map<String, Value>> {
    fn merge_value(&mut self, value: Value) -> Result<(), Problem> {
        merge_fields(value, |host, overrides| {
            let site = self.entry(host.to_owned()).or_default();
            merge_fields(overrides, |key, value| {
                site.insert(key.to_owned(), value);
                Ok(())
            })
        })
    }
}

impl<T: Scalar> Scalar for Option<T> {
    const IS_NULLABLE: bool = true;

    fn from_value(value: Value) -> Result<Self, Problem> {
        (!value.is_null()).then(|| T::from_value(value)).transpose()
    }
}

impl Scalar for bool {
    fn from_value(value: Value) -> Result<Self, Problem> {
        value.as_bool().ok_or_else(|| Problem::from_type("a boolean", &value))
    }
}

impl Scalar for f32 {
    fn from_value(value: Value) -> Result<Self, Problem> {
        let number = value.as_f64().ok_or_else(|| Problem::from_type("a number", &value))?;
        Ok((number as f32).clamp(Self::MIN, Self::MAX))
    }
}

impl Scalar for String {
    fn from_value(value: Value) -> Result<Self, Problem> {
        value.as_str().map(Into::into).ok_or_else(|| Problem::from_type("a string", &value))
    }
}

macro_rules! impl_integer_scalar {
    ($($type:ty),*) => {$(
        impl Scalar for $type {
            fn from_value(value: Value) -> Result<Self, Problem> {
                value.as_u64().and_then(|integer| integer.try_into().ok()).ok_or_else(|| {
                    let expected = format!("an integer from 0 to {}", Self::MAX);
                    let is_out_of_range = |number| number < 0.0 || number >= Self::MAX as f64;
                    let problem = Problem::from_type(&expected, &value);
                    match value.as_f64().is_some_and(is_out_of_range) {
                        true => Problem { kind: InvalidValue, ..problem },
                        false => problem,
                    }
                })
            }
        }
    )*};
}

impl_integer_scalar!(u32, usize);

macro_rules! impl_name_scalar {
    ($($type:ty),*) => {$(
        impl Scalar for $type {
            fn from_value(value: Value) -> Result<Self, Problem> {
                let result = String::from_value(value)?.parse();
                result.map_err(|error: Error| Problem::new(InvalidValue, error.to_string()))
            }
        }
    )*};
}

impl_name_scalar!(GroupRepeats, Method, PageType);
