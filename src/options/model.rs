//! The value of the options `model` and `router`.

use std::path::PathBuf;

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::value::{Problem, Scalar};
use crate::OptionErrorKind::InvalidValue;
use crate::{BlockModel, Error, Router};

/// Which block model or router to use.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ModelOption<T> {
    /// The one in the crate, which is read when it is first needed. `true` in JSON.
    Shipped,
    /// None. `false` or `null` in JSON.
    Disabled,
    /// A file that `pagepith train` wrote. A string in JSON.
    File(PathBuf),
    /// One that is already read. In JSON, the object that its file contains.
    Loaded(T),
}

impl<T> From<Option<T>> for ModelOption<T> {
    fn from(model: Option<T>) -> Self {
        model.map_or(Self::Disabled, Self::Loaded)
    }
}

impl<T> ModelOption<T> {
    /// Replaces a `File` with its content.
    pub(super) fn load(self, from_json: fn(&str) -> Result<T, Error>) -> Result<Self, Problem> {
        let Self::File(path) = self else { return Ok(self) };
        let reject = |message| Problem::new(InvalidValue, message);
        let bytes = std::fs::read(&path)
            .map_err(|error| reject(format!("cannot read {}: {error}", path.display())))?;
        let model = from_json(&encoding_rs::UTF_8.decode(&bytes).0);
        model.map(Self::Loaded).map_err(|error| reject(format!("{}: {error}", path.display())))
    }

    /// The model of an option that is not a `File`.
    pub(crate) fn resolve<'a>(&'a self, get_shipped: impl FnOnce() -> &'a T) -> Option<&'a T> {
        match self {
            Self::Shipped => Some(get_shipped()),
            Self::Loaded(model) => Some(model),
            Self::Disabled | Self::File(_) => None,
        }
    }
}

macro_rules! impl_model_option {
    ($($type:ty),*) => {$(
        impl Scalar for ModelOption<$type> {
            const IS_NULLABLE: bool = true;

            fn from_value(value: Value) -> Result<Self, Problem> {
                match value {
                    Value::Bool(true) => Ok(Self::Shipped),
                    Value::Bool(false) | Value::Null => Ok(Self::Disabled),
                    Value::String(path) => Ok(Self::File(path.into())),
                    Value::Object(_) => <$type>::from_json(&value.to_string())
                        .map(Self::Loaded)
                        .map_err(|error| Problem::new(InvalidValue, error.to_string())),
                    _ => Err(Problem::from_type("a boolean, a path or a model", &value)),
                }
            }
        }

        impl Serialize for ModelOption<$type> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                match self {
                    Self::Shipped => true.serialize(serializer),
                    Self::Disabled => false.serialize(serializer),
                    Self::File(path) => path.serialize(serializer),
                    Self::Loaded(model) => serde_json::from_str::<Value>(&model.to_json())
                        .map_err(serde::ser::Error::custom)?
                        .serialize(serializer),
                }
            }
        }

        impl PartialEq for ModelOption<$type> {
            fn eq(&self, other: &Self) -> bool {
                match (self, other) {
                    (Self::File(left), Self::File(right)) => left == right,
                    (Self::Loaded(left), Self::Loaded(right)) => left.version() == right.version(),
                    _ => std::mem::discriminant(self) == std::mem::discriminant(other),
                }
            }
        }
    )*};
}

impl_model_option!(BlockModel, Router);
