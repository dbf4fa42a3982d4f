//! The names that a script uses and nothing defines.

use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_ecma_ast::{AssignExpr, UnaryExpr, UnaryOp};
use swc_ecma_visit::{Visit, VisitWith, noop_visit_type};

use crate::js::builtins::GLOBALS;
use crate::js::builtins::query::{self, Support};
use crate::lint::facts::UndefinedName;
use crate::lint::names::{MOST_SUGGESTIONS, most_similar};
use crate::lower::HOST_GLOBALS;
use crate::syntax::scopes::Global;
use crate::syntax::{Script, global, member_name};

pub fn names(script: &Script) -> Vec<UndefinedName> {
    let is_undefined =
        |global: &&Global| !HOST_GLOBALS.contains(&&*global.name) && query::global(&global.name) == Support::Absent;
    let undefined: Vec<&Global> = script.scopes.globals().iter().filter(is_undefined).collect();
    if undefined.is_empty() {
        return Vec::new();
    }
    let mut expected = Expected { script, names: FxHashSet::default() };
    script.body.visit_with(&mut expected);
    // Each name is reported where it is first used.
    let first_uses = undefined.into_iter().filter(|global| expected.names.insert(global.name.clone()));
    let describe = |(index, global): (usize, &Global)| {
        let scopes = &script.scopes;
        let locals = scopes.ancestors(global.reference.scope).flat_map(|scope| &scopes[scope].bindings);
        let visible = locals.map(|&binding| &*scopes[binding].name).chain(HOST_GLOBALS);
        let visible = visible.chain(GLOBALS.names(Support::Supported).map(|name| -> &str { name }));
        let similar = (index < MOST_SUGGESTIONS).then(|| most_similar(&global.name, visible)).flatten();
        UndefinedName {
            span: global.reference.span,
            name: global.name.to_string(),
            similar: similar.map(str::to_owned),
        }
    };
    first_uses.enumerate().map(describe).collect()
}

/// Collects the names that the script tests with `typeof`, or defines through `globalThis`.
struct Expected<'a> {
    script: &'a Script,
    names: FxHashSet<Atom>,
}

impl Visit for Expected<'_> {
    noop_visit_type!();

    fn visit_unary_expr(&mut self, unary: &UnaryExpr) {
        let tested = global(&unary.arg, &self.script.scopes).filter(|_| unary.op == UnaryOp::TypeOf);
        self.names.extend(tested.map(|name| name.sym.clone()));
        unary.visit_children_with(self);
    }

    fn visit_assign_expr(&mut self, assignment: &AssignExpr) {
        if let Some(member) = assignment.left.as_simple().and_then(|target| target.as_member())
            && (member.obj.is_this()
                || global(&member.obj, &self.script.scopes).is_some_and(|name| name.sym == "globalThis"))
        {
            self.names.extend(member_name(&member.prop).map(Atom::from));
        }
        assignment.visit_children_with(self);
    }
}
