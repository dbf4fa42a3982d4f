//! Custom subagents: Markdown files in `.claude/agents`, with their settings in front matter (clause A6).

mod document;

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use self::document::Document;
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

impl Definition {
    fn of(document: &Document) -> Result<Self, String> {
        if document.raw("hooks").is_some() {
            return Err("its `hooks` may restrict the agent, and would not be run".to_owned());
        }
        let mode = document.get::<String>("permissionMode")?;
        let restrictions = Restrictions {
            tools: document.tools("tools")?.filter(|tools| !tools.iter().any(|tool| tool == "*")),
            disallowed_tools: document.tools("disallowedTools")?.unwrap_or_default(),
            read_only: mode.as_deref() == Some("plan"),
            max_turns: document.get("maxTurns")?,
        };
        let mut ignored: Vec<_> = ["skills", "mcpServers", "memory"].into();
        ignored.retain(|key| document.raw(key).is_some());
        ignored.extend(mode.filter(|mode| mode != "plan").map(|_| "permissionMode"));
        Ok(Self {
            prompt: document.body.clone(),
            model: document.get::<String>("model")?.filter(|model| model != "inherit"),
            effort: document.get("effort")?,
            isolated: document.get::<String>("isolation")?.as_deref() == Some("worktree"),
            restrictions,
            ignored,
            digest: Some(document.digest()),
        })
    }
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
        Ok(document) => (document.get("name").ok().flatten().unwrap_or(stem), Definition::of(&document)),
        Err(cause) => (stem, Err(cause)),
    }
}
