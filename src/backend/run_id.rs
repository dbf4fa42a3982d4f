//! The name of a run.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A run's id, such as `wf_5c20e7d1-a93` (clause R1). It is safe to use as a file name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct RunId(Arc<str>);

impl RunId {
    /// A new random id.
    pub fn generate() -> Self {
        // The standard hasher is keyed from the system's entropy.
        let bits = RandomState::new().hash_one(());
        Self(format!("wf_{:08x}-{:03x}", bits >> 32, bits & 0xfff).into())
    }

    /// Reads an id: `wf_`, and then up to 64 lower-case letters, digits and hyphens.
    pub fn parse(text: &str) -> Option<Self> {
        let rest = text.strip_prefix("wf_")?;
        let plain = rest.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
        (plain && (1..=64).contains(&rest.len())).then(|| Self(text.into()))
    }

    /// The id as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for RunId {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text).ok_or_else(|| format!("{text:?} is no run id"))
    }
}

impl fmt::Display for RunId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
