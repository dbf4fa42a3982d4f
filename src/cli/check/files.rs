//! Which files are checked, and how they are read and written.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rhaiflow::diagnostic::printable;
use rhaiflow::source::{Source, SourceError};

use crate::cli::exit::UsageError;
use crate::cli::run::script::catalog;

pub struct Input {
    pub path: PathBuf,
    pub is_stdin: bool,
    /// Whether it is a workflow whatever it holds: it was named, or lies in a folder of workflows.
    pub is_certain: bool,
}

impl Input {
    pub fn folder(&self) -> &Path {
        self.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    pub fn read(&self) -> Result<Source, SourceError> {
        if self.is_stdin {
            Source::from_reader(self.path.display().to_string(), io::stdin())
        } else {
            Source::read(&self.path)
        }
    }

    pub fn write(&self, text: &str) -> io::Result<()> {
        if self.is_stdin {
            return io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush());
        }
        replace(&self.path, text)
    }
}

/// Replaces a file in one step, so that an interruption loses nothing.
pub fn replace(path: &Path, text: &str) -> io::Result<()> {
    let target = fs::canonicalize(path)?;
    let metadata = fs::metadata(&target)?;
    if metadata.permissions().readonly() || !metadata.is_file() {
        return Err(io::Error::other("it is read-only, or no regular file"));
    }
    let mut file = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
    file.write_all(text.as_bytes())?;
    file.as_file().set_permissions(metadata.permissions())?;
    file.persist(&target)?;
    Ok(())
}

/// The files that `paths` name or hold, each once.
pub fn collect(paths: &[PathBuf], stdin_name: &Path) -> Result<Vec<Input>, UsageError> {
    let mut inputs = Vec::new();
    if paths.is_empty() {
        let here = std::env::current_dir().unwrap_or_default();
        catalog()
            .project_folders()
            .try_for_each(|folder| search(folder.strip_prefix(&here).unwrap_or(&folder), &mut inputs))?;
    }
    for path in paths {
        if path.is_dir() {
            search(path, &mut inputs)?;
        } else {
            let is_stdin = path == Path::new("-");
            inputs.push(Input {
                path: if is_stdin { stdin_name } else { path }.to_owned(),
                is_stdin,
                is_certain: true,
            });
        }
    }
    if inputs.len() > 1 {
        let (mut seen, mut folders) = (HashSet::new(), HashMap::new());
        inputs.retain(|input| seen.insert((input.is_stdin, real_path(input, &mut folders))));
    }
    Ok(inputs)
}

/// Resolving a path takes a system call for each of its parts, so `folders` remembers those of the folders.
fn real_path(input: &Input, folders: &mut HashMap<PathBuf, PathBuf>) -> PathBuf {
    let resolve = |path: &Path| fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    match input.path.file_name().filter(|_| !input.path.is_symlink()) {
        Some(name) => folders.entry(input.folder().to_owned()).or_insert_with_key(|folder| resolve(folder)).join(name),
        None => resolve(&input.path),
    }
}

pub fn none_found(paths: &[PathBuf]) -> UsageError {
    let places: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
    match places[..] {
        [] => UsageError::new("this project has no workflows in .claude/workflows: name the files or folders to check"),
        _ => UsageError::new(format!("found no workflow in {}", printable(&places.join(", ")))),
    }
}

fn search(folder: &Path, inputs: &mut Vec<Input>) -> Result<(), UsageError> {
    let is_script = |path: &PathBuf| has_extension(path, &["js", "mjs", "rhai"]);
    let scripts = files_in(folder)?.into_iter().filter(is_script);
    inputs.extend(scripts.map(|path| Input { is_certain: is_in_workflows_folder(&path), is_stdin: false, path }));
    Ok(())
}

/// The files below a folder that Git does not ignore, by name.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>, UsageError> {
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.hidden(false).require_git(false).sort_by_file_path(|a, b| a.as_os_str().cmp(b.as_os_str()));
    walk.filter_entry(|entry| {
        entry.depth() == 0 || !matches!(entry.file_name().to_str(), Some(".git" | "node_modules"))
    });
    let mut files = Vec::new();
    for entry in walk.build() {
        let entry = entry.map_err(UsageError::new)?;
        let path = entry.path();
        if entry.file_type().is_some_and(|kind| kind.is_file() || (kind.is_symlink() && path.is_file())) {
            files.push(path.strip_prefix(".").unwrap_or(path).to_owned());
        }
    }
    Ok(files)
}

pub fn is_in_workflows_folder(path: &Path) -> bool {
    let Ok(path) = std::path::absolute(path) else { return false };
    path.parent().is_some_and(|folder| folder.ends_with("workflows") && folder.iter().any(|name| name == ".claude"))
}

/// Whether a file declares `meta` and calls a primitive. Web frameworks export a `meta` too.
pub fn is_workflow(source: &Source) -> bool {
    let openings: &[_] = if source.is_rhai() {
        &[["let", "meta"].as_slice(), &["const", "meta"]]
    } else {
        &[&["export", "const", "meta"]]
    };
    let declares_meta = |line: &str| {
        let words = line
            .split(|character: char| character.is_whitespace() || "=:".contains(character))
            .filter(|word| !word.is_empty());
        openings.iter().any(|opening| words.clone().take(opening.len()).eq(opening.iter().copied()))
    };
    let text = source.text();
    ["agent(", "workflow(", "parallel(", "pipeline(", "phase("].iter().any(|call| text.contains(call))
        && text.lines().any(declares_meta)
}

/// In upper or lower case, which Windows and macOS do not tell apart.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}
