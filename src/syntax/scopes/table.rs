//! Collects declarations and uses, refuses redeclarations, and in the end matches each use with its declaration.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_ecma_ast::Ident;

use super::{Access, Binding, BindingId, BindingKind, Global, Reference, Scope, ScopeId, ScopeKind, Scopes};
use crate::diagnostic::{Diagnostic, rule};
use crate::source::Span;
use crate::syntax::span_of;

/// Up to this many bindings, searching a scope is faster than hashing.
const MOST_SEARCHED: usize = 6;

/// What is known about the names in a pattern before they are met.
#[derive(Clone, Copy)]
pub struct Declaration {
    pub kind: BindingKind,
    pub initialized_at: u32,
    /// False for `var x`, which leaves an earlier `x` as it is.
    pub gives_value: bool,
}

pub struct Table<'a> {
    scopes: Scopes,
    current: ScopeId,
    /// The bindings of the scopes that have more than [`MOST_SEARCHED`], by scope and name.
    indexed: HashTable<BindingId>,
    /// The `var`s that were lifted out of a scope, where they forbid a later `let` of the same name.
    lifted: FxHashMap<(ScopeId, Atom), Span>,
    /// Uses wait until the end, since a declaration can follow them.
    uses: Vec<(Atom, Reference)>,
    /// The `Catch` scopes whose parameter is a pattern, which a `var` may not repeat.
    pub destructuring_catches: FxHashSet<ScopeId>,
    problems: &'a mut Vec<Diagnostic>,
}

impl<'a> Table<'a> {
    /// `bytes` is the size of the script, from which that of the table is guessed.
    pub fn new(bytes: usize, problems: &'a mut Vec<Diagnostic>) -> Self {
        let script = Scope {
            kind: ScopeKind::Script,
            parent: None,
            function: ScopeId::SCRIPT,
            is_arrow: false,
            bindings: Vec::new(),
        };
        let (scopes, bindings, uses) = (bytes / 256, bytes / 192, bytes / 64);
        let mut scopes = Scopes {
            scopes: Vec::with_capacity(scopes),
            bindings: Vec::with_capacity(bindings),
            globals: Vec::with_capacity(bindings),
            by_node: FxHashMap::with_capacity_and_hasher(scopes, FxBuildHasher),
            by_identifier: FxHashMap::with_capacity_and_hasher(bindings + uses, FxBuildHasher),
        };
        scopes.scopes.push(script);
        Self {
            scopes,
            current: ScopeId::SCRIPT,
            indexed: HashTable::with_capacity(bindings / 2),
            lifted: FxHashMap::default(),
            uses: Vec::with_capacity(uses),
            destructuring_catches: Default::default(),
            problems,
        }
    }

    pub fn enter(&mut self, kind: ScopeKind, node: Span) -> ScopeId {
        let id = ScopeId(self.scopes.scopes.len() as u32);
        let function = if kind.is_function_like() { id } else { self.scopes[self.current].function };
        self.scopes.scopes.push(Scope {
            kind,
            parent: Some(self.current),
            function,
            is_arrow: false,
            bindings: Vec::new(),
        });
        self.scopes.by_node.insert((kind, node), id);
        self.current = id;
        id
    }

    pub fn leave(&mut self) {
        self.current = self.scopes[self.current].parent.unwrap_or(ScopeId::SCRIPT);
    }

    pub fn mark_arrow(&mut self) {
        self.scopes.scopes[self.current.index()].is_arrow = true;
    }

    pub fn refer(&mut self, ident: &Ident, access: Access) {
        self.uses.push((ident.sym.clone(), Reference { span: span_of(ident), scope: self.current, access }));
    }

    pub fn declare(&mut self, ident: &Ident, declaration: Declaration) {
        let is_var_like = match declaration.kind {
            BindingKind::Var => true,
            BindingKind::Function => self.holds_vars(self.current),
            _ => false,
        };
        let id =
            if is_var_like { self.declare_var(ident, declaration) } else { self.declare_lexical(ident, declaration) };
        // A class declaration's name is declared twice, and stands for the first, outer binding.
        self.scopes.by_identifier.entry(span_of(ident).start).or_insert(id);
    }

    fn holds_vars(&self, scope: ScopeId) -> bool {
        let kind = self.scopes[scope].kind;
        kind.is_function_like() || kind == ScopeKind::FunctionBody
    }

    fn lookup(&self, scope: ScopeId, name: &Atom) -> Option<BindingId> {
        let bindings = &self.scopes[scope].bindings;
        if bindings.len() <= MOST_SEARCHED {
            return bindings.iter().copied().find(|&id| self.scopes[id].name == *name);
        }
        let is_wanted = |&id: &BindingId| self.scopes[id].name == *name && self.scopes[id].scope == scope;
        self.indexed.find(FxBuildHasher.hash_one((scope, name)), is_wanted).copied()
    }

    fn declare_var(&mut self, ident: &Ident, declaration: Declaration) -> BindingId {
        let mut scope = self.current;
        while let (false, Some(parent)) = (self.holds_vars(scope), self.scopes[scope].parent) {
            if let Some(earlier) = self.lookup(scope, &ident.sym) {
                if self.scopes[earlier].kind != BindingKind::CatchParameter
                    || self.destructuring_catches.contains(&scope)
                {
                    self.refuse_redeclaration(ident, self.scopes[earlier].span);
                } else if declaration.gives_value {
                    // In `catch (e) { var e = 1 }` the function gets an `e`, but the value goes to the parameter.
                    self.refer(ident, Access::Write);
                }
            }
            self.lifted.entry((scope, ident.sym.clone())).or_insert(span_of(ident));
            scope = parent;
        }
        let Some(id) = self.lookup(scope, &ident.sym) else {
            return self.add(scope, &ident.sym, span_of(ident), declaration);
        };
        let earlier = &mut self.scopes.bindings[id.index()];
        match earlier.kind {
            BindingKind::Var if declaration.kind == BindingKind::Function => {
                (earlier.kind, earlier.initialized_at, earlier.reassigned) = (BindingKind::Function, 0, true);
            }
            BindingKind::Var | BindingKind::Function | BindingKind::Parameter => {
                if declaration.gives_value {
                    self.refer(ident, Access::Write);
                }
            }
            _ => self.refuse_redeclaration(ident, self.scopes[id].span),
        }
        id
    }

    fn declare_lexical(&mut self, ident: &Ident, declaration: Declaration) -> BindingId {
        let scope = &self.scopes[self.current];
        // A body may not repeat a parameter, although they are scopes apart.
        let parameters = scope.parent.filter(|&parent| {
            scope.kind == ScopeKind::FunctionBody
                || (scope.kind == ScopeKind::Block && self.scopes[parent].kind == ScopeKind::Catch)
        });
        let earlier = self.lookup(self.current, &ident.sym).or_else(|| self.lookup(parameters?, &ident.sym));
        let lifted = || self.lifted.get(&(self.current, ident.sym.clone())).copied();
        if let Some(earlier) = earlier.map(|earlier| self.scopes[earlier].span).or_else(lifted) {
            self.refuse_redeclaration(ident, earlier);
        }
        self.add(self.current, &ident.sym, span_of(ident), declaration)
    }

    fn add(&mut self, scope: ScopeId, name: &Atom, span: Span, declaration: Declaration) -> BindingId {
        let id = BindingId(self.scopes.bindings.len() as u32);
        self.scopes.bindings.push(Binding {
            name: name.clone(),
            kind: declaration.kind,
            scope,
            span,
            initialized_at: declaration.initialized_at,
            captured: false,
            reassigned: false,
            references: Vec::new(),
        });
        self.scopes.scopes[scope.index()].bindings.push(id);
        match self.scopes[scope].bindings.len().checked_sub(MOST_SEARCHED) {
            None | Some(0) => {}
            Some(1) => (0..=MOST_SEARCHED).for_each(|position| self.index(self.scopes[scope].bindings[position])),
            Some(_) => self.index(id),
        }
        id
    }

    /// Of two bindings of one name, the first stays the one that is found.
    fn index(&mut self, id: BindingId) {
        let key = |&id: &BindingId| (self.scopes[id].scope, &self.scopes[id].name);
        let hash = |id: &BindingId| FxBuildHasher.hash_one(key(id));
        self.indexed.entry(hash(&id), |other| key(other) == key(&id), hash).or_insert(id);
    }

    fn refuse_redeclaration(&mut self, ident: &Ident, earlier: Span) {
        let problem = Diagnostic::error(rule::SYNTAX, span_of(ident), format!("`{}` is already declared", ident.sym));
        self.problems.push(problem.with_label(earlier, "first declared here").with_hint("rename one of them"));
    }

    pub fn finish(mut self) -> Scopes {
        let mut uses = std::mem::take(&mut self.uses);
        uses.sort_by_key(|(_, reference)| reference.span.start);
        self.scopes.by_identifier.reserve(uses.len());
        for (name, reference) in uses {
            let Some(id) = self.find(&name, reference) else {
                self.scopes.globals.push(Global { name, reference });
                continue;
            };
            let is_outside = self.scopes[self.scopes[id].scope].function != self.scopes[reference.scope].function;
            let binding = &mut self.scopes.bindings[id.index()];
            binding.captured |= is_outside;
            binding.reassigned |= reference.access != Access::Read;
            binding.references.push(reference);
            self.scopes.by_identifier.insert(reference.span.start, id);
        }
        self.scopes
    }

    fn find(&mut self, name: &Atom, reference: Reference) -> Option<BindingId> {
        if name != "arguments" {
            return self.scopes.ancestors(reference.scope).find_map(|scope| self.lookup(scope, name));
        }
        let has_arguments = |&id: &ScopeId| self.scopes[id].kind.is_function_like() && !self.scopes[id].is_arrow;
        let owner = self.scopes.ancestors(reference.scope).find(has_arguments)?;
        if matches!(self.scopes[owner].kind, ScopeKind::FieldInitializer | ScopeKind::StaticBlock) {
            let problem = Diagnostic::error(rule::SYNTAX, reference.span, "a class initializer has no `arguments`");
            self.problems.push(problem.with_hint("move this code into the constructor or a method"));
        }
        let implicit = Declaration { kind: BindingKind::Arguments, initialized_at: 0, gives_value: true };
        Some(self.lookup(owner, name).unwrap_or_else(|| self.add(owner, name, reference.span, implicit)))
    }
}
