//! Lines of JSON from a stream of bytes.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use super::fault::Fault;

/// No line of a program, and no response of an API, is longer than this.
pub(super) const MOST_BYTES: usize = 64 << 20;

/// Cuts chunks into lines.
#[derive(Default)]
pub(super) struct Lines {
    buffer: Vec<u8>,
    /// Where the next line begins.
    start: usize,
    /// There is no line end between `start` and here.
    searched: usize,
}

impl Lines {
    pub(super) fn push(&mut self, chunk: &[u8]) -> Result<(), Fault> {
        self.buffer.drain(..self.start);
        (self.searched, self.start) = (self.searched - self.start, 0);
        if self.buffer.len() + chunk.len() > MOST_BYTES {
            return Err(Fault::fatal(format!("a line of the response is longer than {} MiB", MOST_BYTES >> 20)));
        }
        self.buffer.extend_from_slice(chunk);
        Ok(())
    }

    /// The next whole line, without its end.
    pub(super) fn pop(&mut self) -> Option<String> {
        let end = memchr::memchr(b'\n', &self.buffer[self.searched..]).map(|offset| self.searched + offset);
        self.searched = end.map_or(self.buffer.len(), |end| end + 1);
        let line = String::from_utf8_lossy(&self.buffer[self.start..end?]);
        self.start = self.searched;
        Some(line.trim_start_matches('\u{feff}').trim_end_matches('\r').to_owned())
    }
}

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
