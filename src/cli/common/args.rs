//! The flags that give a script its `args`.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use rhaiflow::text;
use serde_json::Value;

use crate::cli::exit::UsageError;

#[derive(clap::Args, Default)]
#[group(multiple = false)]
pub struct ArgsFlags {
    /// The script's `args`, as JSON
    #[arg(long, value_name = "JSON", allow_hyphen_values = true)]
    args: Option<String>,
    /// The script's `args`, from a JSON file, or from stdin for `-`
    #[arg(long, value_name = "FILE")]
    args_file: Option<PathBuf>,
    /// The script's `args`, as one string
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    args_text: Option<String>,
}

impl ArgsFlags {
    /// `None` if no flag was given.
    pub fn read(&self) -> Result<Option<Value>, UsageError> {
        let parsed = match (&self.args, &self.args_file) {
            (Some(json), _) => serde_json::from_str(json)
                .map_err(|cause| format!("--args is not JSON: {cause}. For plain text, use --args-text")),
            (_, Some(path)) => serde_json::from_str(&read_text(path)?)
                .map_err(|cause| format!("{} is not JSON: {cause}", path.display())),
            _ => return Ok(self.args_text.as_deref().map(Value::from)),
        };
        parsed.map(Some).map_err(UsageError::new)
    }
}

/// The text of a file, or of stdin for `-`.
pub fn read_text(path: &Path) -> Result<String, UsageError> {
    let read = if path == "-" { text::read(io::stdin()) } else { File::open(path).and_then(text::read) };
    read.map_err(|cause| UsageError::new(format!("cannot read {}: {cause}", path.display())))
}
