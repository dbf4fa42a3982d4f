//! The name of a call across launches (clause R2).

use std::borrow::Cow;
use std::fmt;
use std::time::Duration;

use schemars::{JsonSchema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use crate::backend::AgentRequest;

/// A digest of a call and of what came before it. It is written as `v2:` and a SHA-256 in hex.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "Cow<str>")]
pub struct Key([u8; 32]);

const PREFIX: &str = "v2:";

impl Key {
    pub(super) fn of_call(previous: Option<Self>, request: &AgentRequest) -> Self {
        let options = [
            ("agentType", request.agent_type.as_deref().map(Value::from)),
            ("effort", request.effort.map(|effort| effort.name().into())),
            ("isolation", request.isolated.then(|| "worktree".into())),
            ("model", request.model.as_deref().map(Value::from)),
            ("schema", request.schema.as_ref().map(|schema| Value::clone(schema.json()))),
        ];
        let given = options.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)));
        let mut options = Value::Object(given.collect::<Map<_, _>>());
        options.sort_all_objects();
        Self::chained(previous, [request.prompt.as_bytes(), options.to_string().as_bytes()])
    }

    // The last part of a call's key is a JSON object, so none of the keys below can equal one.

    pub(super) fn of_timer(previous: Option<Self>, delay: Duration) -> Self {
        Self::chained(previous, [&delay.as_nanos().to_le_bytes()[..], b"timer"])
    }

    /// What follows a fan-out whose slots ended on `slots`.
    pub(super) fn of_join(previous: Option<Self>, slots: &[Self]) -> Self {
        Self::chained(previous, slots.iter().map(|slot| &slot.0[..]).chain([&b"join"[..]]))
    }

    /// The key of a call that repeats an earlier one in every respect.
    pub(super) fn repeated(self, times: u32) -> Self {
        Self::chained(Some(self), [&times.to_le_bytes()[..], b"repeat"])
    }

    fn chained<'a>(previous: Option<Self>, parts: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut digest = Sha256::new();
        if let Some(previous) = previous {
            digest.update(previous.text());
        }
        for part in parts {
            digest.update([0]);
            digest.update(part);
        }
        Self(digest.finalize().into())
    }

    fn text(self) -> String {
        let digits = self.0.into_iter().flat_map(|byte| [byte >> 4, byte & 0xf]);
        PREFIX.chars().chain(digits.filter_map(|digit| char::from_digit(digit.into(), 16))).collect()
    }
}

impl TryFrom<Cow<'_, str>> for Key {
    type Error = String;

    fn try_from(text: Cow<'_, str>) -> Result<Self, String> {
        let parse = || {
            let hex = text.strip_prefix(PREFIX).filter(|hex| hex.len() == 64)?;
            let half = |range| u128::from_str_radix(hex.get(range)?, 16).ok().map(u128::to_be_bytes);
            [half(0..32)?, half(32..64)?].as_flattened().try_into().ok()
        };
        parse().map(Self).ok_or_else(|| format!("{text:?} is no key"))
    }
}

impl Serialize for Key {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text())
    }
}

impl JsonSchema for Key {
    fn schema_name() -> Cow<'static, str> {
        "Key".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> schemars::Schema {
        json_schema!({ "type": "string", "pattern": "^v2:[0-9a-f]{64}$" })
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text())
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
