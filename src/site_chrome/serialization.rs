//! Serialization of site profiles. The format version is checked before the other fields.

use std::collections::BTreeMap;

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::sample::Sample;
use super::{SiteChrome, SiteProfiles};
use crate::Error;

#[derive(Default)]
struct Version;

impl Version {
    const CURRENT: u64 = 1;
}

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(Self::CURRENT)
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u64::deserialize(deserializer)? {
            Self::CURRENT => Ok(Self),
            version => Err(D::Error::custom(format_args!(
                "format version {version} is not supported; this release reads version {}",
                Self::CURRENT
            ))),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct StoredProfile<T> {
    version: Version,
    sample: T,
}

#[derive(Serialize, Deserialize)]
struct StoredProfiles {
    version: Version,
    sites: BTreeMap<String, SiteChrome>,
}

impl Serialize for SiteChrome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredProfile { version: Version, sample: &*self.sample }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SiteChrome {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredProfile::<Sample> { sample, .. } = StoredProfile::deserialize(deserializer)?;
        sample.validate().map_err(D::Error::custom)?;
        Ok(Self { sample: sample.into(), ..Self::default() })
    }
}

impl Serialize for SiteProfiles {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredProfiles { version: Version, sites: self.sites() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SiteProfiles {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::from_sites(StoredProfiles::deserialize(deserializer)?.sites))
    }
}

pub(super) fn to_json(profile: &impl Serialize) -> String {
    serde_json::to_string(profile).expect("a profile contains only numbers and strings")
}

pub(super) fn from_json<T: DeserializeOwned>(json: &str) -> Result<T, Error> {
    serde_json::from_str(json.trim_start_matches('\u{FEFF}'))
        .map_err(|error| Error::Invalid { what: "site profile", problem: error.to_string() })
}
