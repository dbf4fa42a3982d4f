//! Custom subagents: Markdown files in `.claude/agents`, with their settings in front matter (clause A6).

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::Host;
use crate::backend::{Effort, Rejection};
use crate::text;

/// What an `agentType` stands for. The default is an agent without a type.
#[derive(Default)]
pub(super) struct Definition {
    pub(super) prompt: String,
    pub(super) model: Option<String>,
    pub(super) effort: Option<Effort>,
    pub(super) isolated: bool,
    pub(super) restrictions: Restrictions,
    /// Settings of the file that have no effect here.
    pub(super) ignored: Vec<&'static str>,
    pub(super) digest: Option<String>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Restrictions {
    /// `None` allows every tool.
    pub(super) tools: Option<Vec<String>>,
    pub(super) disallowed_tools: Vec<String>,
    pub(super) read_only: bool,
    pub(super) max_turns: Option<u32>,
}

impl Restrictions {
    /// The first restriction other than `read_only`, by its name in the front matter.
    pub(super) fn beyond_read_only(&self) -> Option<&'static str> {
        let tools = self.tools.as_ref().map(|_| "tools");
        let disallowed = self.disallowed_tools.first().map(|_| "disallowedTools");
        tools.or(disallowed).or(self.max_turns.map(|_| "maxTurns"))
    }
}

/// The types that scripts written for Claude Code take for granted: name, prompt, and whether it only reads.
const BUILT_IN: [(&str, &str, bool); 3] = [
    ("general-purpose", "", false),
    (
        "Explore",
        "You find things in a code base and report where they are and how they work. You change nothing.",
        true,
    ),
    ("Plan", "You study a code base and work out the steps of a change, naming the files. You change nothing.", true),
];

/// A file that cannot be used spoils only the calls that name it.
pub(super) struct Definitions(BTreeMap<String, Result<Arc<Definition>, String>>);

impl Definitions {
    /// The nearest file of a name wins: up to the repository's root, then the user's, then the built-in ones.
    pub(super) fn load(host: &Host) -> Self {
        let root = host.repository().unwrap_or(&host.folder);
        let project = host.folder.ancestors().take_while(|folder| folder.starts_with(root));
        let mut definitions = BTreeMap::new();
        for folder in project.chain(host.home.as_deref()) {
            let mut walk = ignore::WalkBuilder::new(folder.join(".claude").join("agents"));
            walk.standard_filters(false).follow_links(true).max_depth(Some(8)).sort_by_file_name(Ord::cmp);
            let files = walk.build().flatten().map(ignore::DirEntry::into_path);
            for path in files.filter(|path| path.extension().is_some_and(|ending| ending == "md") && path.is_file()) {
                let (name, definition) = read(&path);
                let definition = definition.map(Arc::new).map_err(|cause| format!("{}: {cause}", path.display()));
                definitions.entry(name).or_insert(definition);
            }
        }
        for (name, prompt, read_only) in BUILT_IN {
            let (prompt, digest) = (prompt.to_owned(), Some(name.to_owned()));
            let restrictions = Restrictions { read_only, ..Restrictions::default() };
            let definition = Definition { prompt, restrictions, digest, ..Definition::default() };
            definitions.entry(name.to_owned()).or_insert(Ok(Arc::new(definition)));
        }
        Self(definitions)
    }

    pub(super) fn get(&self, name: &str) -> Result<Arc<Definition>, Rejection> {
        let found = self.0.get(name).ok_or_else(|| self.unknown(name))?;
        found.clone().map_err(|cause| Rejection::new(format!("agent(): cannot use the agent type '{name}': {cause}")))
    }

    /// The name may be in a file that could not be read.
    fn unknown(&self, name: &str) -> Rejection {
        let mut rejection = Rejection::unknown_agent_type(name, self.0.keys());
        let unusable = self.0.values().filter_map(|definition| definition.as_ref().err());
        rejection.message.extend(unusable.map(|cause| format!(". Cannot use {cause}")));
        rejection
    }
}

fn read(path: &Path) -> (String, Result<Definition, String>) {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let text = File::open(path).and_then(text::read).map_err(|cause| cause.to_string());
    match text.and_then(|text| Document::split(&text)) {
        Ok(document) => (document.get("name").ok().flatten().unwrap_or(stem), document.definition()),
        Err(cause) => (stem, Err(cause)),
    }
}

/// Front matter in the wild is often no valid YAML as a whole, mostly for the colons in `description`. So it is cut
/// into its entries, and only those that matter are parsed.
struct Document {
    entries: Vec<String>,
    body: String,
}

impl Document {
    fn split(text: &str) -> Result<Self, String> {
        let mut lines = text.trim_start().lines();
        if lines.next().map(str::trim_end) != Some("---") {
            return Err("it does not begin with front matter between `---` lines".to_owned());
        }
        let (mut entries, mut indent) = (Vec::<String>::new(), None);
        loop {
            let line = lines.next().ok_or("its front matter has no closing `---`")?.trim_end();
            if line == "---" {
                return Ok(Self { entries, body: lines.collect::<Vec<_>>().join("\n").trim().to_owned() });
            }
            let content = line.trim_start();
            if content.is_empty() || content.starts_with('#') {
                continue;
            }
            let line = line.strip_prefix(*indent.get_or_insert(&line[..line.len() - content.len()])).unwrap_or(line);
            match entries.last_mut() {
                Some(entry) if line.starts_with([' ', '\t', '-', ']']) => entry.extend(["\n", line]),
                _ => entries.push(line.to_owned()),
            }
        }
    }

    /// The YAML after `key:`.
    fn raw(&self, key: &str) -> Option<&str> {
        let entries = self.entries.iter().filter_map(|entry| entry.split_once(':'));
        entries.rev().find(|(name, _)| name.trim_matches([' ', '"', '\'']) == key).map(|(_, value)| value)
    }

    fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, String> {
        let Some(yaml) = self.raw(key).filter(|yaml| !yaml.trim().is_empty()) else { return Ok(None) };
        serde_saphyr::from_str(yaml).map_err(|_| format!("its `{key}` cannot be read"))
    }

    /// A YAML list, or names with commas or spaces between them. A rule such as `Bash(git diff, git log)` is one name.
    fn tools(&self, key: &str) -> Result<Option<Vec<String>>, String> {
        let split = |names: String| {
            let mut depth = 0_usize;
            let parts = names.split(|character: char| {
                depth = (depth + usize::from(character == '(')).saturating_sub(usize::from(character == ')'));
                depth == 0 && (character == ',' || character.is_whitespace())
            });
            parts.filter(|name| !name.is_empty()).map(str::to_owned).collect()
        };
        // YAML would take a bare star for an alias.
        if self.raw(key).is_some_and(|yaml| yaml.trim() == "*") {
            return Ok(Some(vec!["*".to_owned()]));
        }
        self.get(key).or_else(|_| Ok(self.get(key)?.map(split)))
    }

    fn definition(&self) -> Result<Definition, String> {
        if self.raw("hooks").is_some() {
            return Err("its `hooks` may restrict the agent, and would not be run".to_owned());
        }
        let mode = self.get::<String>("permissionMode")?;
        let restrictions = Restrictions {
            tools: self.tools("tools")?.filter(|tools| !tools.iter().any(|tool| tool == "*")),
            disallowed_tools: self.tools("disallowedTools")?.unwrap_or_default(),
            read_only: mode.as_deref() == Some("plan"),
            max_turns: self.get("maxTurns")?,
        };
        let mut ignored: Vec<_> = ["skills", "mcpServers", "memory"].into();
        ignored.retain(|key| self.raw(key).is_some());
        ignored.extend(mode.filter(|mode| mode != "plan").map(|_| "permissionMode"));
        let digest = Sha256::digest(format!("{}\n---\n{}", self.entries.join("\n"), self.body));
        Ok(Definition {
            prompt: self.body.clone(),
            model: self.get::<String>("model")?.filter(|model| model != "inherit"),
            effort: self.get("effort")?,
            isolated: self.get::<String>("isolation")?.as_deref() == Some("worktree"),
            restrictions,
            ignored,
            digest: Some(digest.iter().take(16).map(|byte| format!("{byte:02x}")).collect()),
        })
    }
}
