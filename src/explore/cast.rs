//! The kinds of agent that a script has been seen to start, and what can vary in their replies.

use std::hash::{Hash, Hasher};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHasher};
use serde_json::Value;

use super::scenario::{Path, RoleId, general_steps};
use crate::backend::AgentRequest;
use crate::runtime::Site;
use crate::simulation::{Choice, ChoiceKind};

/// A script that makes up its phases or schemas as it goes would otherwise have no end of roles and decisions.
const MAX_ROLES: usize = 400;
const MAX_DECISIONS: usize = 200;

/// The calls from one site with one phase and one sort of schema. The site alone will not do, since many scripts make
/// all their calls through one helper.
pub struct Role {
    pub site: Option<Site>,
    pub has_schema: bool,
    decisions: IndexMap<u64, Decision, FxBuildHasher>,
}

/// Something that a schema leaves open.
pub struct Decision {
    pub path: Path,
    pub kind: ChoiceKind,
    pub options: usize,
    pub schema: Value,
}

impl Decision {
    pub fn is_endless_list(&self) -> bool {
        self.kind == ChoiceKind::Length && self.schema.get("items").is_some() && self.schema.get("maxItems").is_none()
    }
}

impl Role {
    pub fn decisions(&self) -> impl ExactSizeIterator<Item = &Decision> {
        self.decisions.values()
    }

    pub fn note(&mut self, choice: &Choice) {
        let mut key = FxHasher::default();
        choice.kind.hash(&mut key);
        general_steps(choice.pointer).for_each(|step| step.hash(&mut key));
        if self.decisions.len() < MAX_DECISIONS {
            let &Choice { kind, pointer, schema, options } = choice;
            let decision = || Decision { path: Path::like(pointer), kind, options, schema: schema.clone() };
            self.decisions.entry(key.finish()).or_insert_with(decision);
        }
    }
}

#[derive(Default)]
pub struct Cast(IndexMap<u64, Role, FxBuildHasher>);

impl Cast {
    pub fn role_of(&mut self, request: &AgentRequest) -> RoleId {
        let mut key = FxHasher::default();
        (&request.site, request.schema.is_some()).hash(&mut key);
        let site_only = key.finish();
        // "Round 1" and "Round 2" are one phase.
        let phase = request.phase.as_deref().unwrap_or_default().bytes();
        phase.filter(|byte| !byte.is_ascii_digit()).for_each(|byte| key.write_u8(byte));
        let properties = request.schema.as_ref().and_then(|schema| schema.json().get("properties")?.as_object());
        properties.into_iter().flatten().for_each(|(name, _)| name.hash(&mut key));

        let key = Some(key.finish()).filter(|key| self.0.len() < MAX_ROLES || self.0.contains_key(key));
        let entry = self.0.entry(key.unwrap_or(site_only));
        let id = entry.index();
        entry.or_insert_with(|| Role {
            site: request.site.clone(),
            has_schema: request.schema.is_some(),
            decisions: IndexMap::default(),
        });
        id
    }

    pub fn roles(&self) -> impl ExactSizeIterator<Item = &Role> {
        self.0.values()
    }
}

impl std::ops::Index<RoleId> for Cast {
    type Output = Role;

    fn index(&self, id: RoleId) -> &Role {
        &self.0[id]
    }
}

impl std::ops::IndexMut<RoleId> for Cast {
    fn index_mut(&mut self, id: RoleId) -> &mut Role {
        &mut self.0[id]
    }
}
