//! Which rules apply, and how strictly.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Rule;
use crate::diagnostic::{Severity, printable};
use crate::runtime::{ChildRef, Lookup, LookupError, Workflow};

/// How scripts are checked. By default each rule has its own level.
#[derive(Clone, Default)]
pub struct Settings {
    lookup: Option<Arc<dyn Lookup>>,
    levels: BTreeMap<&'static str, Option<Severity>>,
}

impl Settings {
    /// Sets the level of a rule to `off`, `hint`, `warning` or `error`.
    pub fn set_level(&mut self, id: &str, level: &str) -> Result<(), SettingsError> {
        let rule = super::rule(id)?;
        let severity = match level {
            "off" => None,
            "hint" => Some(Severity::Hint),
            "warning" => Some(Severity::Warning),
            "error" => Some(Severity::Error),
            _ => return Err(SettingsError::UnknownLevel { id: rule.id, level: level.to_owned() }),
        };
        if rule.refuses() && severity != Some(Severity::Error) {
            return Err(SettingsError::AlwaysAnError { id: rule.id });
        }
        self.levels.insert(rule.id, severity);
        Ok(())
    }

    /// Says where child workflows are found. Without that, the rules about them report nothing.
    pub fn set_lookup(&mut self, lookup: Arc<dyn Lookup>) {
        self.lookup = Some(lookup);
    }

    pub(super) fn find(&self, child: &ChildRef) -> Option<Result<Workflow, LookupError>> {
        Some(self.lookup.as_ref()?.find(child))
    }

    /// The level of a rule, or `None` if it is off.
    pub(super) fn severity_of(&self, rule: &Rule) -> Option<Severity> {
        self.levels.get(rule.id).copied().unwrap_or(Some(rule.severity))
    }
}

/// Why a rule's id or level is not understood.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SettingsError {
    /// No rule has this id.
    #[error("there is no rule `{}`{}", printable(id), similar.map(|id| format!("; did you mean `{id}`?")).unwrap_or_default())]
    UnknownRule {
        /// What was written.
        id: String,
        /// The id that was probably meant.
        similar: Option<&'static str>,
    },
    /// The level is none of the four.
    #[error("the level of `{id}` is `{}`, and must be off, hint, warning or error", printable(level))]
    UnknownLevel {
        /// The rule.
        id: &'static str,
        /// What was written.
        level: String,
    },
    /// The rule refuses scripts, so its level cannot be lowered.
    #[error("`{id}` is always an error, since a script that breaks it cannot run")]
    AlwaysAnError {
        /// The rule.
        id: &'static str,
    },
}
