//! A user-specified distribution of page types.

use std::{collections::BTreeMap, fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{Error, PageType};

/// Shares of page types, written like `documentation=0.8,article=0.2` and scaled to sum to 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mix(BTreeMap<PageType, f64>);

impl Mix {
    /// The share of a type; 0 for one that is not named.
    pub fn share(&self, page_type: PageType) -> f64 {
        self.0.get(&page_type).copied().unwrap_or(0.0)
    }
}

pub(super) fn invalid_mix_error(problem: String) -> Error {
    Error::Invalid { what: "mix", problem }
}

impl FromStr for Mix {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut shares = BTreeMap::new();
        for part in text.to_lowercase().split(',').filter(|part| !part.trim().is_empty()) {
            let malformed =
                || invalid_mix_error(format!("`{part}` is not TYPE=SHARE, like article=0.2"));
            let (name, share) = part.split_once('=').ok_or_else(malformed)?;
            let share = share.trim().parse().ok().filter(|share| (0.0..f64::MAX).contains(share));
            if shares.insert(name.trim().parse()?, share.ok_or_else(malformed)?).is_some() {
                return Err(invalid_mix_error(format!("{} is named twice", name.trim())));
            }
        }
        let total: f64 = shares.values().sum();
        if !total.is_normal() {
            return Err(invalid_mix_error("the shares must have a positive sum".into()));
        }
        shares.values_mut().for_each(|share| *share /= total);
        Ok(Self(shares))
    }
}

impl fmt::Display for Mix {
    fn fmt(&self, output: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<_> =
            self.0.iter().map(|(name, share)| format!("{name}={share:.3}")).collect();
        output.write_str(&parts.join(","))
    }
}
