//! The subsets of a corpus that metrics are aggregated over.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Language;
use crate::{Error, PageType};

/// The subset of pages that a metric is aggregated over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
#[non_exhaustive]
pub enum Group {
    /// Every page, with equal weight.
    All,
    /// The pages of a [`Mix`](super::Mix), weighted by it.
    Mix,
    /// The pages of one type.
    Type(PageType),
    /// The pages in one language, written like `lang:de`.
    Language(Language),
}

impl fmt::Display for Group {
    fn fmt(&self, output: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => output.pad("all"),
            Self::Mix => output.pad("mix"),
            Self::Type(page_type) => output.pad(page_type.name()),
            Self::Language(language) => output.pad(&format!("lang:{language}")),
        }
    }
}

impl TryFrom<String> for Group {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        match (name.as_str(), name.strip_prefix("lang:")) {
            ("all", _) => Ok(Self::All),
            ("mix", _) => Ok(Self::Mix),
            (_, Some(tag)) => tag.parse().map(Self::Language),
            (name, None) => name.parse().map(Self::Type),
        }
    }
}

impl From<Group> for String {
    fn from(group: Group) -> Self {
        group.to_string()
    }
}
