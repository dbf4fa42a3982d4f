//! What a project's file asks for, and the user's record of having allowed it.

use std::path::{Path, PathBuf};

use rhaiflow::diagnostic::printable;
use toml::{Table, Value};

use super::consent::Consent;
use super::{Config, File, project_folders};
use crate::cli::exit::UsageError;

/// These can neither start a program nor send a key anywhere. Every other setting of `rhaiflow.toml` needs trust.
const HARMLESS: [&str; 4] = ["lint", "model", "effort", "models"];

/// `claude -p` runs the hooks and servers of these files, and takes their `env`, without asking.
const CLAUDE_FILES: [&str; 3] = [".claude/settings.json", ".claude/settings.local.json", ".mcp.json"];

/// It keeps its own record of whose `permissions` count.
const HARMLESS_TO_CLAUDE: [&str; 7] =
    ["$schema", "permissions", "model", "effortLevel", "outputStyle", "attribution", "includeCoAuthoredBy"];

/// The settings of one file that need trust. Allowing them lasts until one of them changes.
pub struct Grant {
    pub file: PathBuf,
    /// The settings as text, which is empty if there are none.
    pub asked: String,
}

/// The part of a `rhaiflow.toml` that needs trust.
pub(super) fn sensitive(file: &File) -> Table {
    let mut asked = file.table.clone();
    strip_harmless(&mut asked);
    if let Some(Value::Table(backends)) = asked.get_mut("backends") {
        backends.iter_mut().filter_map(|(_, backend)| backend.as_table_mut()).for_each(strip_harmless);
        backends.retain(|_, backend| !is_empty(backend));
    }
    asked.retain(|_, value| !is_empty(value));
    asked
}

impl Grant {
    /// One for each file of the project around `folder` that has such settings.
    pub fn all_asked_in(folder: &Path) -> Result<Vec<Self>, UsageError> {
        let own = Config::load(folder)?.project.map(|file| Self::of(&file));
        Ok(own.into_iter().chain(Self::for_claude(folder)).filter(|grant| !grant.asked.is_empty()).collect())
    }

    pub(super) fn of(file: &File) -> Self {
        Self { file: file.path.clone(), asked: sensitive(file).to_string() }
    }

    /// What the project around `folder` asks of the `claude` command line.
    pub(super) fn for_claude(folder: &Path) -> Vec<Self> {
        let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
        let folders = project_folders(folder).filter(|folder| folder.canonicalize().ok() != home);
        let read = |file: PathBuf| {
            let text = String::from_utf8_lossy(&std::fs::read(&file).ok()?).into_owned();
            // What is no JSON here may still mean something there.
            let settings = serde_json::from_str::<serde_json::Map<_, _>>(text.trim_start_matches('\u{feff}'));
            let asked = settings.map_or(Some(text), |mut settings| {
                settings.retain(|key, _| !HARMLESS_TO_CLAUDE.contains(&key.as_str()));
                (!settings.is_empty()).then(|| format!("{:#}", serde_json::Value::Object(settings)))
            });
            Some(Self { file, asked: asked? })
        };
        folders.flat_map(|folder| CLAUDE_FILES.map(|name| folder.join(name))).filter_map(read).collect()
    }

    /// Fails unless the user has allowed it.
    pub(super) fn require(&self) -> Result<(), UsageError> {
        let file = printable(&self.file.display().to_string()).to_string();
        let advice = "Read them with `rhaiflow trust --show`, and allow them with `rhaiflow trust`";
        let refusal =
            format!("{file} has settings that can start a program or redirect a key, and is not trusted. {advice}");
        if self.is_given() { Ok(()) } else { Err(UsageError::new(refusal)) }
    }

    pub fn is_given(&self) -> bool {
        self.asked.is_empty() || self.consent().is_given()
    }

    pub fn consent(&self) -> Consent {
        Consent::new("trusted", self.file.as_os_str().as_encoded_bytes(), self.asked.as_bytes())
    }
}

fn strip_harmless(table: &mut Table) {
    table.retain(|key, _| !HARMLESS.contains(&key));
}

fn is_empty(value: &Value) -> bool {
    value.as_table().is_some_and(Table::is_empty)
}
