//! Names, scopes, and reading and writing variables.
//!
//! Every variable of a function is a parameter of its `fn`, under a name that is unique in the script. One that is not
//! initialised is `()`.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use swc_ecma_ast::{Decl, Ident, Stmt};

use super::Lowerer;
use super::function::FunctionState;
use super::operand::{Operand, Site, Timing};
use crate::js::builtins::GLOBALS;
use crate::syntax::scopes::{BindingId, BindingKind, ScopeId, ScopeKind};
use crate::syntax::span_of;
use crate::vm::{self, Input, RESUME_VARIABLES};

/// Rhai compiles in time quadratic in the number of names, and a call sets them all up. Later ones go into an array.
const MAX_NAMED_VARIABLES: usize = 200;
const MAX_NAME_LENGTH: usize = 40;

/// The globals that every workflow has (J2).
pub const HOST_GLOBALS: [&str; 11] = [
    "agent",
    "args",
    "budget",
    "clearTimeout",
    "console",
    "log",
    "parallel",
    "phase",
    "pipeline",
    "setTimeout",
    "workflow",
];

#[derive(Default)]
pub struct Names {
    used: FxHashSet<Rc<str>>,
    next_suffix: FxHashMap<String, u32>,
}

/// As much of `name` as a Rhai identifier can hold.
pub fn identifier(name: &str, fallback: &str) -> String {
    let letters = name.chars().filter(|letter| letter.is_ascii_alphanumeric() || *letter == '_');
    let kept: String = letters.skip_while(|letter| !letter.is_ascii_alphabetic()).take(MAX_NAME_LENGTH).collect();
    if kept.is_empty() { fallback.into() } else { kept }
}

/// Whether the lowering uses the name itself.
fn is_internal(name: &str) -> bool {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_numbered = stem.len() < name.len() && ["t", "exit", "pending", "first"].contains(&stem);
    is_numbered || name == "error" || RESUME_VARIABLES.contains(&name)
}

impl Names {
    pub fn fresh(&mut self, wish: &str) -> Rc<str> {
        let stem = identifier(wish, "value");
        let mut name = stem.clone();
        if self.used.contains(&*name) || is_internal(&name) || vm::is_reserved(&name) {
            let suffix = self.next_suffix.entry(stem.clone()).or_insert(1);
            while name == stem || self.used.contains(&*name) {
                *suffix += 1;
                name = format!("{stem}_{suffix}");
            }
        }
        let name = Rc::<str>::from(name);
        self.used.insert(name.clone());
        name
    }
}

#[derive(Clone)]
pub struct Variable {
    pub name: Rc<str>,
    /// The depth of the function that declares it.
    pub owner: usize,
}

#[derive(Clone)]
pub enum Storage {
    Named(Variable),
    Slot(Variable, usize),
}

impl Lowerer<'_> {
    pub(super) fn function_at(&mut self, depth: usize) -> &mut FunctionState {
        self.outer.get_mut(depth).unwrap_or(&mut self.function)
    }

    pub(super) fn variable(&mut self, wish: &str) -> Variable {
        Variable { name: self.names.fresh(wish), owner: self.outer.len() }
    }

    pub(super) fn local(&mut self, wish: &str) -> Variable {
        let variable = self.variable(wish);
        self.function.locals.insert(variable.name.clone());
        variable
    }

    /// A variable as the current function sees it. Each function in between captures it.
    pub(super) fn reach(&mut self, variable: &Variable) -> Operand {
        for depth in variable.owner + 1..=self.outer.len() {
            self.function_at(depth).captures.insert(variable.name.clone());
        }
        Operand::fixed(&*variable.name)
    }

    /// The depth of the function whose `this` an arrow here would see.
    pub(super) fn receiver_depth(&mut self) -> usize {
        (0..=self.outer.len()).rfind(|&depth| !self.function_at(depth).is_arrow).unwrap_or(0)
    }

    pub(super) fn input_of(&mut self, depth: usize, input: Input) -> Variable {
        let known = self.function_at(depth).inputs.iter().find(|(own, _)| *own == input).map(|(_, name)| name.clone());
        let name = known.unwrap_or_else(|| {
            let name = self.names.fresh(match input {
                Input::This => "this_value",
                Input::NewTarget => "new_target",
                Input::Callee => "callee",
                Input::Arguments => "arguments",
                Input::Rest => "rest",
            });
            self.function_at(depth).inputs.push((input, name.clone()));
            name
        });
        Variable { name, owner: depth }
    }

    /// An input of the nearest function that is no arrow.
    pub(super) fn input(&mut self, input: Input) -> Operand {
        let depth = self.receiver_depth();
        let variable = self.input_of(depth, input);
        self.reach(&variable)
    }

    /// Declares a scope's variables, and makes the functions that `statements` declare in it.
    pub(super) fn enter_scope<'s>(
        &mut self,
        scope: Option<ScopeId>,
        start: u32,
        statements: impl IntoIterator<Item = &'s Stmt>,
    ) {
        self.declare_scope(scope);
        self.hoist_functions(start, statements);
    }

    pub(super) fn declare_scope(&mut self, scope: Option<ScopeId>) {
        let Some(scope) = scope else { return };
        let scopes = &self.script.scopes;
        for &id in &scopes[scope].bindings {
            if self.storage[id.index()].is_none() {
                self.storage[id.index()] = Some(self.allocate(id));
            }
            if scopes[id].kind == BindingKind::Var {
                self.initialize(id, Operand::undefined());
            }
        }
        if self.function.loops > 0 {
            self.renew_scope(Some(scope));
        }
    }

    pub(super) fn hoist_functions<'s>(&mut self, start: u32, statements: impl IntoIterator<Item = &'s Stmt>) {
        for statement in statements {
            if let Stmt::Decl(Decl::Fn(declaration)) = statement {
                let closure = self.declared_function(declaration, start);
                self.initialize_name(&declaration.ident, closure);
            }
        }
    }

    fn allocate(&mut self, id: BindingId) -> Storage {
        let binding = &self.script.scopes[id];
        if binding.kind == BindingKind::Arguments {
            return Storage::Named(self.input_of(self.outer.len(), Input::Arguments));
        }
        // A closure in a loop needs each turn's own variable, which a slot cannot be.
        let is_in_loop = self.function.loops > 0 || self.script.scopes[binding.scope].kind == ScopeKind::LoopHead;
        if self.function.locals.len() < MAX_NAMED_VARIABLES || binding.captured && is_in_loop {
            return Storage::Named(self.local(&binding.name));
        }
        let (table, used) = self.function.slots.take().unwrap_or_else(|| (self.local("slots"), 0));
        self.function.slots = Some((table.clone(), used + 1));
        Storage::Slot(table, used)
    }

    /// Starts a scope over, for the next turn of a loop. Only closures and early reads can tell.
    pub(super) fn renew_scope(&mut self, scope: Option<ScopeId>) {
        let scopes = &self.script.scopes;
        for &id in scope.iter().flat_map(|&scope| &scopes[scope].bindings) {
            let binding = &scopes[id];
            let is_read_early =
                binding.references.first().is_some_and(|first| first.span.start < binding.initialized_at);
            if binding.captured || is_read_early || scopes[binding.scope].kind == ScopeKind::Switch {
                self.renew(id);
            }
        }
    }

    pub(super) fn renew(&mut self, id: BindingId) {
        match self.storage_of(id) {
            Storage::Named(variable) => self.emit(format!("renew({})", variable.name)),
            Storage::Slot(table, index) => self.emit(format!("remove({}, {index})", table.name)),
        }
    }

    fn storage_of(&mut self, id: BindingId) -> Storage {
        self.storage[id.index()].clone().expect("a scope is entered before its code is lowered")
    }

    pub(super) fn initialize(&mut self, id: BindingId, value: Operand) {
        match self.storage_of(id) {
            Storage::Named(variable) => {
                let variable = self.reach(&variable);
                self.store(variable, value);
            }
            Storage::Slot(table, index) => {
                let table = self.reach(&table);
                let set = self.op("set", &[], &[table, Operand::fixed(index.to_string()), value]);
                self.emit(set.text);
            }
        }
    }

    pub(super) fn initialize_name(&mut self, name: &Ident, value: Operand) {
        if let Some(id) = self.script.scopes.binding_of(name) {
            self.initialize(id, value);
        }
    }

    /// A binding's value, with no check that it has one.
    pub(super) fn load(&mut self, id: BindingId) -> Operand {
        let binding = &self.script.scopes[id];
        let timing = match (binding.reassigned || binding.kind == BindingKind::Var, binding.captured) {
            (false, _) => Timing::Any,
            (true, false) => Timing::BeforeStatement,
            (true, true) => Timing::InOrder,
        };
        match self.storage_of(id) {
            Storage::Named(variable) => self.reach(&variable),
            Storage::Slot(table, index) => {
                let table = self.reach(&table);
                self.pure_op("slot", &[], &[table, Operand::fixed(index.to_string())])
            }
        }
        .timed(timing)
    }

    fn may_be_uninitialized(&mut self, id: BindingId, name: &Ident) -> bool {
        let scopes = &self.script.scopes;
        let binding = &scopes[id];
        if matches!(binding.kind, BindingKind::Var | BindingKind::Function | BindingKind::Arguments) {
            return false;
        }
        let (Storage::Named(variable) | Storage::Slot(variable, _)) = self.storage_of(id);
        let earliest_use = match variable.owner < self.outer.len() {
            true => self.function_at(variable.owner + 1).created_at,
            false => span_of(name).start,
        };
        earliest_use < binding.initialized_at || scopes[binding.scope].kind == ScopeKind::Switch
    }

    pub(super) fn read(&mut self, name: &Ident) -> Operand {
        let Some(id) = self.script.scopes.binding_of(name) else { return self.read_global(name) };
        let value = self.load(id);
        if !self.may_be_uninitialized(id, name) {
            return value;
        }
        if let Storage::Slot(table, index) = self.storage_of(id) {
            let operands = [self.reach(&table), Operand::fixed(index.to_string()), self.text(&*name.sym)];
            return self.op("slot", &[Site::at(name)], &operands);
        }
        let failure = self.op("uninitialized", &[Site::at(name)], &[self.text(&*name.sym)]);
        value.or_else(&failure)
    }

    /// `name = value`, which gives the value.
    pub(super) fn write(&mut self, name: &Ident, value: Operand) -> Operand {
        let Some(id) = self.script.scopes.binding_of(name) else {
            return self.op("set_global", &[Site::at(name)], &[self.text(&*name.sym), value]);
        };
        let is_constant = matches!(self.script.scopes[id].kind, BindingKind::Const | BindingKind::OwnName);
        let mut value = value;
        if is_constant || self.may_be_uninitialized(id, name) {
            value = self.pin(value);
            let check = self.read(name);
            self.discard(check);
        }
        if is_constant {
            return self.op("assign_to_constant", &[Site::at(name)], &[]);
        }
        self.initialize(id, value);
        self.load(id)
    }

    /// Whether `name` is a global that exists and keeps its value, so that it does not matter when it is read.
    pub(super) fn is_fixed_global(&self, name: &Ident) -> bool {
        !self.holds_global_object
            && !self.assigned_globals.contains(&name.sym)
            && (HOST_GLOBALS.contains(&&*name.sym) || GLOBALS.member(&name.sym).is_some())
    }

    fn read_global(&mut self, name: &Ident) -> Operand {
        if name.sym == "undefined" {
            return Operand::undefined();
        }
        self.check_supported(name, None);
        let value = self.op("get_global", &[Site::at(name)], &[self.text(&*name.sym)]);
        if self.is_fixed_global(name) { value.timed(Timing::Any) } else { value }
    }
}
