//! A Markdown file with front matter.

use serde::de::DeserializeOwned;

/// Front matter in the wild is often no valid YAML as a whole, mostly for the colons in `description`. So it is cut
/// into its entries, and only those that matter are parsed.
pub(super) struct Document {
    entries: Vec<String>,
    pub(super) body: String,
}

impl Document {
    pub(super) fn split(text: &str) -> Result<Self, String> {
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
    pub(super) fn raw(&self, key: &str) -> Option<&str> {
        let entries = self.entries.iter().filter_map(|entry| entry.split_once(':'));
        entries.rev().find(|(name, _)| name.trim_matches([' ', '"', '\'']) == key).map(|(_, value)| value)
    }

    pub(super) fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, String> {
        let Some(yaml) = self.raw(key).filter(|yaml| !yaml.trim().is_empty()) else { return Ok(None) };
        serde_saphyr::from_str(yaml).map_err(|_| format!("its `{key}` cannot be read"))
    }

    /// A YAML list, or names with commas or spaces between them. A rule such as `Bash(git diff, git log)` is one name.
    pub(super) fn tools(&self, key: &str) -> Result<Option<Vec<String>>, String> {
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

    /// Changes with any entry and with the body, but not with the way in which the file was saved.
    pub(super) fn digest(&self) -> String {
        let digest = crate::text::sha256(format!("{}\n---\n{}", self.entries.join("\n"), self.body));
        digest[..32].to_owned()
    }
}
