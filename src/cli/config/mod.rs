//! `rhaiflow.toml`: the user's own, and the project's on top of it.

pub mod consent;
pub mod grant;
pub mod provider;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rhaiflow::backend::Effort;
use rhaiflow::diagnostic::printable;
use rhaiflow::providers::{McpServer, Settings};
use rhaiflow::{repository, text};
use serde::Deserialize;
use toml::{Table, Value};

use crate::cli::exit::UsageError;

const FILE_NAME: &str = "rhaiflow.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    backend: Option<String>,
    model: Option<String>,
    effort: Option<Effort>,
    backends: BTreeMap<String, Settings>,
    mcp: BTreeMap<String, McpServer>,
    /// The level of each rule that is not at its default.
    pub lint: BTreeMap<String, String>,
    /// The files that were read, the user's first.
    #[serde(skip)]
    pub files: Vec<PathBuf>,
    /// The project's file, which may come from a stranger.
    #[serde(skip)]
    project: Option<File>,
}

impl Config {
    /// The configuration that holds in `folder`. Reading it starts nothing and needs no trust.
    pub fn load(folder: &Path) -> Result<Self, UsageError> {
        let own = dirs::config_dir().map(|config| config.join("rhaiflow").join(FILE_NAME));
        let own = own.map(File::read).transpose()?.flatten();
        let project = File::nearest(folder)?.filter(|project| own.as_ref().is_none_or(|own| own.path != project.path));
        let (mut merged, mut files) = (Table::new(), Vec::new());
        for file in own.iter().chain(&project) {
            merge(&mut merged, file.anchored());
            files.push(file.path.clone());
        }
        Ok(Self { files, project, ..merged.try_into().map_err(UsageError::new)? })
    }
}

struct File {
    path: PathBuf,
    table: Table,
}

impl File {
    /// Its settings, with the relative paths of programs taken from the file's own folder.
    fn anchored(&self) -> Table {
        let mut table = self.table.clone();
        let groups = table.iter_mut().filter_map(|(_, group)| group.as_table_mut());
        for (_, entry) in groups.flatten() {
            if let Some(Value::String(program)) = entry.get_mut("command").and_then(|command| command.get_mut(0))
                && Path::new(program).components().count() > 1
            {
                *program = self.path.with_file_name(&program).display().to_string();
            }
        }
        table
    }

    /// The nearest file between `folder` and the root of its repository.
    fn nearest(folder: &Path) -> Result<Option<Self>, UsageError> {
        let folder = std::path::absolute(folder).map_err(UsageError::new)?;
        project_folders(&folder).find_map(|folder| Self::read(folder.join(FILE_NAME)).transpose()).transpose()
    }

    fn read(path: PathBuf) -> Result<Option<Self>, UsageError> {
        let wrong = |cause: String| UsageError::new(printable(&format!("{}{cause}", path.display())));
        let text = match fs::File::open(&path).and_then(text::read) {
            Ok(text) => text,
            Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                return Ok(None);
            }
            Err(cause) => return Err(wrong(format!(": {cause}"))),
        };
        // The line is not quoted, as it may hold a key.
        let explain = |error: toml::de::Error| {
            let line = error.span().map(|span| text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1);
            wrong(format!("{}: {}", line.map(|line| format!(":{line}")).unwrap_or_default(), error.message()))
        };
        // Mistakes are looked for here, because the merged table has no positions.
        toml::from_str::<Config>(&text).map_err(explain)?;
        let table = text.parse().map_err(explain)?;
        Ok(Some(Self { path, table }))
    }
}

/// `folder` and those above it, as far as the root of its repository.
fn project_folders(folder: &Path) -> impl Iterator<Item = &Path> {
    let root = repository::root_of(folder);
    folder.ancestors().take_while(move |folder| root.is_none_or(|root| folder.starts_with(root)))
}

fn merge(base: &mut Table, top: Table) {
    for (key, value) in top {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(base)), Value::Table(top)) => merge(base, top),
            (_, value) => drop(base.insert(key, value)),
        }
    }
}
