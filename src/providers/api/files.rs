//! The tools `Read`, `Glob` and `Grep`, which see nothing outside the agent's folder.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use globset::{GlobBuilder, GlobMatcher};
use regex::RegexBuilder;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::tools::{LONGEST_OUTPUT, Tool};

pub(super) const NAMES: [&str; 3] = ["Read", "Glob", "Grep"];

const LARGEST_FILE: u64 = 32 << 20;

/// Leaves room for the last line and the closing remark.
const FULL: usize = LONGEST_OUTPUT - 2 * LONGEST_LINE;
const LONGEST_LINE: usize = 4000;

pub(super) fn tools() -> [Tool; 3] {
    let text = |description: &str| json!({ "type": "string", "description": description });
    let number = |description: &str| json!({ "type": "integer", "description": description });
    let tool = |name: &str, description: &str, required: &str, properties: Value| Tool {
        name: name.to_owned(),
        description: description.to_owned(),
        schema: json!({ "type": "object", "properties": properties, "required": [required] }),
    };
    let read = json!({
        "file_path": text("Relative to the working folder"),
        "offset": number("The first line, counted from 1"),
        "limit": number("The most lines"),
    });
    let glob = json!({ "pattern": text("Such as src/**/*.rs"), "path": text("The folder to look in") });
    let grep = json!({
        "pattern": text("A regular expression. (?i) at its start ignores case"),
        "path": text("The file or folder to look in"),
        "glob": text("Only files that match this, such as *.rs"),
    });
    [
        tool("Read", "Gives the numbered lines of a text file.", "file_path", read),
        tool("Glob", "Lists the files whose paths match a pattern, but for those that git ignores.", "pattern", glob),
        tool("Grep", "Finds lines in the files that git does not ignore, as path:line:text.", "pattern", grep),
    ]
}

#[derive(Deserialize)]
struct Read {
    #[serde(alias = "path")]
    file_path: String,
    offset: Option<usize>,
    limit: Option<usize>,
}

#[derive(Deserialize)]
struct Search {
    pattern: String,
    path: Option<String>,
    glob: Option<String>,
}

pub(super) async fn run(folder: PathBuf, name: String, arguments: Map<String, Value>) -> Result<String, String> {
    let caller = Arc::new(());
    let watcher = Arc::downgrade(&caller);
    let work = move || {
        let folder = Folder { root: folder.canonicalize().map_err(|cause| cause.to_string())?, caller: watcher };
        let wrong = |cause: serde_json::Error| format!("The input is wrong: {cause}.");
        match name.as_str() {
            "Read" => folder.read(&serde_json::from_value(arguments.into()).map_err(wrong)?),
            "Glob" => folder.glob(&serde_json::from_value(arguments.into()).map_err(wrong)?),
            _ => folder.grep(&serde_json::from_value(arguments.into()).map_err(wrong)?),
        }
    };
    tokio::task::spawn_blocking(work).await.map_err(|panic| panic.to_string())?
}

struct Folder {
    root: PathBuf,
    /// A search ends early once this is gone.
    caller: Weak<()>,
}

impl Folder {
    /// Follows links first. What is outside gets the same answer as what does not exist.
    fn resolve(&self, path: &str) -> Result<PathBuf, String> {
        let resolved = self.root.join(path).canonicalize().ok().filter(|path| path.starts_with(&self.root));
        resolved.ok_or_else(|| format!("There is no {path} within the working folder."))
    }

    fn read(&self, Read { file_path, offset, limit }: &Read) -> Result<String, String> {
        let text = read_text(&self.resolve(file_path)?)?;
        let lines = text.lines().zip(1_usize..).skip(offset.unwrap_or(1).saturating_sub(1));
        let lines =
            lines.take(limit.unwrap_or(usize::MAX)).map(|(line, number)| format!("{number}\t{}", shorten(line)));
        Ok(gather(lines, "Read on with `offset`."))
    }

    fn glob(&self, search: &Search) -> Result<String, String> {
        let start = self.resolve(search.path.as_deref().unwrap_or("."))?;
        let pattern = matcher(&search.pattern)?;
        let matches =
            |path: &PathBuf| pattern.is_match(path.strip_prefix(&start).unwrap_or(path)) || pattern.is_match(path);
        Ok(gather(self.files(&start).filter(matches).map(|path| self.show(&path)), "Narrow the pattern."))
    }

    fn grep(&self, search: &Search) -> Result<String, String> {
        let start = self.resolve(search.path.as_deref().unwrap_or("."))?;
        let pattern = RegexBuilder::new(&search.pattern).build().map_err(|cause| cause.to_string())?;
        let only =
            search.glob.as_deref().map(|glob| matcher(&format!("**/{}", glob.trim_start_matches("./")))).transpose()?;
        let files = self.files(&start).filter(|path| only.as_ref().is_none_or(|only| only.is_match(self.show(path))));
        let found = files.flat_map(|path| {
            let (text, path) = (read_text(&path).unwrap_or_default(), self.show(&path));
            let lines = text.lines().zip(1_usize..).filter(|(line, _)| pattern.is_match(line)).take(FULL);
            lines.map(|(line, number)| format!("{path}:{number}:{}", shorten(line))).collect::<Vec<_>>()
        });
        Ok(gather(found, "Narrow the search."))
    }

    /// In the order of their names. Links are not followed, as they may lead outside.
    fn files(&self, start: &Path) -> impl Iterator<Item = PathBuf> {
        let mut walk = ignore::WalkBuilder::new(start);
        walk.hidden(false).filter_entry(|entry| entry.file_name() != ".git").sort_by_file_name(Ord::cmp);
        let entries = walk.build().take_while(|_| self.caller.strong_count() > 0).flatten();
        entries.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file())).map(ignore::DirEntry::into_path)
    }

    fn show(&self, path: &Path) -> String {
        path.strip_prefix(&self.root).unwrap_or(path).display().to_string()
    }
}

fn matcher(pattern: &str) -> Result<GlobMatcher, String> {
    let glob = GlobBuilder::new(pattern.trim_start_matches("./")).literal_separator(true).build();
    Ok(glob.map_err(|cause| cause.to_string())?.compile_matcher())
}

fn read_text(path: &Path) -> Result<String, String> {
    // Opening a named pipe would wait for ever.
    let size = path.metadata().ok().filter(std::fs::Metadata::is_file).ok_or("That is no file.")?.len();
    if size > LARGEST_FILE {
        return Err(format!("The file is larger than {} MiB.", LARGEST_FILE >> 20));
    }
    let bytes = std::fs::read(path).map_err(|cause| cause.to_string())?;
    if memchr::memchr(0, &bytes).is_some() {
        return Err("The file is not UTF-8 text.".to_owned());
    }
    Ok(String::from_utf8_lossy(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes)).into_owned())
}

fn shorten(line: &str) -> String {
    let end = line.floor_char_boundary(LONGEST_LINE);
    if end < line.len() { format!("{} [The line goes on.]", &line[..end]) } else { line.to_owned() }
}

/// As many `lines` as fit in one output, and `advice` if there are more.
fn gather(lines: impl Iterator<Item = String>, advice: &str) -> String {
    let mut output = String::new();
    for line in lines {
        if output.len() > FULL {
            return format!("{output}[There is more. {advice}]");
        }
        output.extend([&line, "\n"]);
    }
    output
}
