//! What a script's text says about the answers and the `args` that it looks for.

#[cfg(feature = "javascript")]
mod javascript;
mod rhai;

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::scenario::Change;
use super::usage::Usage;
use crate::source::Source;

#[derive(Default)]
pub struct Clues {
    /// The line of each call of `agent()`.
    pub call_lines: Vec<u32>,
    /// `None` if the script never mentions `args`.
    pub args: Option<Usage>,
    /// The names of fields and variables, each with a value that it is compared with.
    comparisons: IndexSet<(String, Value)>,
    /// What the script looks for in texts.
    sought: IndexSet<String>,
    /// The words in its lists and among its keys, one of which an answer may have to be.
    words: IndexSet<String>,
    /// The fields that it reads.
    fields: IndexSet<String>,
}

pub fn read(source: &Source) -> Clues {
    let mut clues = Clues::default();
    if source.is_rhai() {
        rhai::read(source, &mut clues);
    } else {
        #[cfg(feature = "javascript")]
        javascript::read(source, &mut clues);
    }
    clues
}

impl Clues {
    pub fn compared_with<'a>(&'a self, field: &'a str) -> impl Iterator<Item = &'a Value> {
        self.comparisons.iter().filter(move |(name, _)| name == field).map(|(_, value)| value)
    }

    /// The words that `field` may be looked up among, if the script reads it.
    pub fn words_for(&self, field: &str) -> impl Iterator<Item = &str> {
        let is_read = self.fields.contains(field);
        self.words.iter().chain(&self.sought).map(String::as_str).filter(move |_| is_read)
    }

    pub fn sought_texts(&self) -> impl Iterator<Item = &str> {
        self.sought.iter().map(String::as_str)
    }

    /// Whether the script names what `change` changes. It may also pass it on whole.
    pub fn bears_on(&self, change: &Change) -> bool {
        match change {
            Change::Choose { path, .. } | Change::Stretch { path, .. } => self.fields.contains(path.field()),
            _ => true,
        }
    }

    fn compare_text(&mut self, name: &str, text: &str) {
        self.comparisons.insert((name.to_owned(), text.into()));
    }

    /// A threshold is tried from both sides.
    fn compare_number(&mut self, name: &str, number: f64) {
        let near = match number.fract() == 0.0 {
            true => [0.0, 1.0, -1.0].map(|step| json!((number + step) as i64)),
            false => [1.0, 1.01, 0.99].map(|factor| json!(number * factor)),
        };
        self.comparisons.extend(near.map(|value| (name.to_owned(), value)));
    }

    fn seek(&mut self, name: &str, text: &str) {
        self.compare_text(name, text);
        self.sought.extend((!text.trim().is_empty()).then(|| text.to_owned()));
    }
}
