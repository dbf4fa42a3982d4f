//! JSON as providers write it.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

/// Parses JSON that may hold half of a surrogate pair, which JavaScript and Python write when they cut a string.
pub(super) fn parse_json(text: &str) -> serde_json::Result<Value> {
    static ESCAPES: LazyLock<Regex> = LazyLock::new(|| {
        let pattern =
            r"\\\\|\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|(\\u[dD][89a-fA-F][[:xdigit:]]{2})";
        Regex::new(pattern).expect("the pattern is valid")
    });
    let mend = |escape: &Captures| if escape.get(1).is_some() { "\u{fffd}" } else { &escape[0] }.to_owned();
    serde_json::from_str(text).or_else(|_| serde_json::from_str(&ESCAPES.replace_all(text, mend)))
}

/// Lenient reading of a provider's JSON, in which any field may be missing or null.
pub(super) trait Fields {
    fn text(&self) -> &str;
    fn count(&self) -> u64;
    fn items(&self) -> &[Value];
}

impl Fields for Value {
    fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    fn count(&self) -> u64 {
        self.as_u64().unwrap_or_default()
    }

    fn items(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }
}
