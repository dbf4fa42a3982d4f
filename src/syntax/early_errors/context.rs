//! What is an error only in some places: `super`, private names, `await`, `break`, `continue` and `return`.

use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_ecma_ast::{
    ArrowExpr, Callee, Class, ClassMember, Function, Ident, MethodKind, PrivateName, Stmt, SuperPropExpr,
};
use swc_ecma_visit::VisitWith;

use super::Checker;

/// Which uses of `super` a function allows.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Super {
    #[default]
    None,
    Property,
    Call,
}

/// What is allowed at the current place in the innermost function.
#[derive(Default)]
pub struct Frame {
    allowed_super: Super,
    pub reserves_await: bool,
    is_static_block: bool,
    may_break: bool,
    may_continue: bool,
    /// Each enclosing label, and whether it names a loop.
    labels: Vec<(Atom, bool)>,
}

impl Frame {
    pub fn of_script() -> Self {
        Self { reserves_await: true, ..Self::default() }
    }
}

/// How a private name is declared. Only a getter and a setter of the same staticness may share one.
#[derive(Clone, Copy, PartialEq)]
pub enum Private {
    Getter { is_static: bool },
    Setter { is_static: bool },
    Complete,
}

impl Checker<'_> {
    pub(super) fn in_function(&mut self, allowed_super: Super, reserves_await: bool, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.frame, Frame { allowed_super, reserves_await, ..Frame::default() });
        visit(self);
        self.frame = outer;
    }

    pub(super) fn arrow(&mut self, arrow: &ArrowExpr) {
        self.in_function(self.frame.allowed_super, self.frame.reserves_await || arrow.is_async, |checker| {
            arrow.params.visit_with(checker);
            checker.frame.reserves_await = arrow.is_async;
            arrow.body.visit_with(checker);
        });
    }

    pub(super) fn in_statement(&mut self, stmt: &Stmt, visit: impl FnOnce(&mut Self)) {
        let outer = (self.frame.may_break, self.frame.may_continue, self.frame.labels.len());
        match stmt {
            Stmt::Break(jump) => self.jump(stmt, jump.label.as_ref()),
            Stmt::Continue(jump) => self.jump(stmt, jump.label.as_ref()),
            Stmt::Return(_) if self.frame.is_static_block => {
                self.refuse(stmt, "`return` is used in a static block", "use `if` to skip the rest of the block");
            }
            Stmt::Labeled(labeled) => self.frame.labels.push((labeled.label.sym.clone(), is_loop(stmt))),
            Stmt::Switch(_) => self.frame.may_break = true,
            _ if is_loop(stmt) => (self.frame.may_break, self.frame.may_continue) = (true, true),
            _ => {}
        }
        visit(self);
        (self.frame.may_break, self.frame.may_continue) = (outer.0, outer.1);
        self.frame.labels.truncate(outer.2);
    }

    fn jump(&mut self, stmt: &Stmt, label: Option<&Ident>) {
        let target = label.map(|label| self.frame.labels.iter().find(|(name, _)| *name == label.sym));
        let message = match (target, stmt.is_continue_stmt()) {
            (Some(None), _) => "no enclosing statement has this label",
            (Some(Some((_, false))), true) => "`continue` names a statement that is no loop",
            (None, true) if !self.frame.may_continue => "`continue` is used outside a loop",
            (None, false) if !self.frame.may_break => "`break` is used outside a loop or `switch`",
            _ => return,
        };
        self.refuse(stmt, message, "a jump cannot leave its function: use `return` to end a callback");
    }

    pub(super) fn method(&mut self, key: &impl VisitWith<Self>, function: &Function) {
        key.visit_with(self);
        self.in_function(Super::Property, function.is_async, |checker| function.visit_children_with(checker));
    }

    pub(super) fn class(&mut self, class: &Class) {
        class.super_class.visit_with(self);
        let names = self.declare_private_names(class);
        self.private_names.push(names);
        for member in &class.body {
            self.class_member(member, class.super_class.is_some());
        }
        self.private_names.pop();
    }

    fn declare_private_names(&mut self, class: &Class) -> FxHashMap<Atom, Private> {
        let mut names = FxHashMap::default();
        for member in &class.body {
            let (key, declared) = match member {
                ClassMember::PrivateProp(field) => (&field.key, Private::Complete),
                ClassMember::PrivateMethod(method) => match method.kind {
                    MethodKind::Getter => (&method.key, Private::Getter { is_static: method.is_static }),
                    MethodKind::Setter => (&method.key, Private::Setter { is_static: method.is_static }),
                    MethodKind::Method => (&method.key, Private::Complete),
                },
                _ => continue,
            };
            let Some(earlier) = names.insert(key.name.clone(), declared) else { continue };
            names.insert(key.name.clone(), Private::Complete);
            match (earlier, declared) {
                (Private::Getter { is_static }, Private::Setter { is_static: other })
                | (Private::Setter { is_static }, Private::Getter { is_static: other })
                    if is_static == other => {}
                _ => self.refuse(key, format!("`#{}` is declared twice in this class", key.name), "rename one of them"),
            }
        }
        names
    }

    fn class_member(&mut self, member: &ClassMember, is_derived: bool) {
        match member {
            ClassMember::Constructor(constructor) => {
                let allowed = if is_derived { Super::Call } else { Super::Property };
                self.in_function(allowed, false, |checker| constructor.visit_children_with(checker));
            }
            ClassMember::Method(method) => self.method(&method.key, &method.function),
            ClassMember::PrivateMethod(method) => self.method(&method.key, &method.function),
            ClassMember::ClassProp(field) => {
                field.key.visit_with(self);
                self.in_function(Super::Property, false, |checker| field.value.visit_with(checker));
            }
            _ => self.in_function(Super::Property, member.is_static_block(), |checker| {
                checker.frame.is_static_block = member.is_static_block();
                member.visit_children_with(checker);
            }),
        }
    }

    pub(super) fn private_use(&mut self, name: &PrivateName) {
        if !self.private_names.iter().any(|names| names.contains_key(&name.name)) {
            let message = format!("`#{}` is not declared in an enclosing class", name.name);
            self.refuse(name, message, "declare it as a field");
        }
    }

    pub(super) fn super_property(&mut self, property: &SuperPropExpr) {
        if self.frame.allowed_super < Super::Property {
            self.refuse(&property.obj, "`super` is used outside a method", "name the object instead");
        }
    }

    pub(super) fn super_call(&mut self, callee: &Callee) {
        if self.frame.allowed_super < Super::Call {
            self.refuse(callee, "`super()` is called outside a subclass's constructor", "remove the call");
        }
    }
}

fn is_loop(stmt: &Stmt) -> bool {
    match stmt {
        Stmt::Labeled(labeled) => is_loop(&labeled.body),
        _ => matches!(stmt, Stmt::For(_) | Stmt::ForIn(_) | Stmt::ForOf(_) | Stmt::While(_) | Stmt::DoWhile(_)),
    }
}
