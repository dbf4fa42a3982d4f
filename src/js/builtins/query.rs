//! Questions about the table that need no run, for the linter.

use super::GLOBALS;
use crate::js::{Builtin, Constant, Member, MemberKey};

/// What a script gets for a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    Supported,
    /// Reading it ends the run.
    Unsupported,
    /// JavaScript does not have it either.
    Absent,
}

impl Support {
    fn of(member: Option<&Member>) -> Self {
        match member {
            Some(Member::Unsupported(_)) => Self::Unsupported,
            Some(_) => Self::Supported,
            None => Self::Absent,
        }
    }
}

impl Builtin {
    /// The names of its own members that have this support.
    pub fn names(&self, support: Support) -> impl Iterator<Item = &'static str> + use<> {
        let wanted = self.members.iter().filter(move |member| Support::of(Some(member)) == support);
        wanted.filter_map(|member| match member.key() {
            MemberKey::Name(name) => Some(name),
            MemberKey::Symbol(_) => None,
        })
    }

    /// Of a member, its own or inherited.
    pub fn support(&self, name: &str) -> Support {
        Support::of(std::iter::successors(Some(self), |holder| holder.inherits).find_map(|holder| holder.member(name)))
    }

    /// A member that has members in turn: `Array` of the globals, or `prototype` of `Array`.
    pub fn child(&self, name: &str) -> Option<&'static Self> {
        match self.member(name)? {
            Member::Constant(_, Constant::Builtin(child)) => Some(child),
            _ => None,
        }
    }
}

/// Of a global name. The host's globals are not in the table.
pub fn global(name: &str) -> Support {
    if name == "globalThis" { Support::Supported } else { GLOBALS.support(name) }
}
