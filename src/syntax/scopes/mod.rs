//! Which declaration each name in a script refers to.

mod resolver;
mod table;

use std::ops::Index;

use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_common::Spanned;
use swc_ecma_ast::Ident;

pub use self::resolver::resolve;
use super::span_of;
use crate::source::Span;

/// A scope's number. They count from 0, and a scope comes after its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ScopeId(u32);

impl ScopeId {
    /// The script's body.
    pub const SCRIPT: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A binding's number. They count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BindingId(u32);

impl BindingId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What opens a scope. Each kind names the node by which [`Scopes::at`] finds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScopeKind {
    /// The script's body: [`ScopeId::SCRIPT`].
    Script,
    /// The own name of a named function expression, around its `Function` scope. By the `Function`.
    FunctionName,
    /// Parameters, and as a rule the body too. By the `Function`, `ArrowExpr` or `Constructor`.
    Function,
    /// The body, only if a parameter has a default or a computed key. By the same node as `Function`.
    FunctionBody,
    /// By the `BlockStmt`, also that of a `try`, `catch` or `finally`.
    Block,
    /// By the `ForStmt`, `ForInStmt` or `ForOfStmt`, whether or not it declares anything.
    LoopHead,
    /// The cases, without the discriminant. By the `SwitchStmt`.
    Switch,
    /// The parameter, around the clause's `Block`. By the `CatchClause`.
    Catch,
    /// The heritage and the members, with the class's own name if it has one. By the `Class`.
    Class,
    /// By the field's value.
    FieldInitializer,
    /// By the `StaticBlock`. Its braces open no `Block`.
    StaticBlock,
}

impl ScopeKind {
    /// Whether its code runs in a call of its own.
    pub fn is_function_like(self) -> bool {
        matches!(self, Self::Script | Self::Function | Self::FieldInitializer | Self::StaticBlock)
    }
}

#[derive(Debug)]
pub struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    /// The nearest function-like scope, which may be this one.
    pub function: ScopeId,
    /// Whether this is the `Function` scope of an arrow.
    pub is_arrow: bool,
    /// In order of declaration.
    pub bindings: Vec<BindingId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingKind {
    Var,
    Let,
    /// Also `using`.
    Const,
    Class,
    /// A function declaration. It is block-scoped, as in all strict code.
    Function,
    Parameter,
    CatchParameter,
    /// The name by which a function expression or a class sees itself. It cannot be assigned to.
    OwnName,
    /// `arguments`, of the script or of a function that is no arrow. It exists only where it is used.
    Arguments,
}

#[derive(Debug)]
pub struct Binding {
    pub name: Atom,
    pub kind: BindingKind,
    pub scope: ScopeId,
    /// The name in its first declaration.
    pub span: Span,
    /// The offset at which its declarator, parameter or class ends. In the head of a `for…in` or `for…of`, that at
    /// which the iterated value ends. It is 0 for what has its value from the start: functions and `arguments`.
    pub initialized_at: u32,
    /// Whether another function-like scope refers to it.
    pub captured: bool,
    /// Whether anything but its first declaration writes to it.
    pub reassigned: bool,
    /// Every use but the first declaration, in source order.
    pub references: Vec<Reference>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    /// As in `x += 1`.
    ReadWrite,
}

#[derive(Clone, Copy, Debug)]
pub struct Reference {
    pub span: Span,
    /// The innermost scope around it.
    pub scope: ScopeId,
    pub access: Access,
}

/// A use of a name that the script does not declare.
#[derive(Debug)]
pub struct Global {
    pub name: Atom,
    pub reference: Reference,
}

/// The scopes and bindings of a script. Index it with a [`ScopeId`] or a [`BindingId`].
#[derive(Debug, Default)]
pub struct Scopes {
    scopes: Vec<Scope>,
    bindings: Vec<Binding>,
    globals: Vec<Global>,
    by_node: FxHashMap<(ScopeKind, Span), ScopeId>,
    /// By the offset at which an identifier starts.
    by_identifier: FxHashMap<u32, BindingId>,
}

impl Scopes {
    /// The scope of that kind which `node` opens. It takes the node or its swc span.
    pub fn at(&self, kind: ScopeKind, node: impl Spanned) -> Option<ScopeId> {
        self.by_node.get(&(kind, span_of(&node))).copied()
    }

    /// What an identifier declares or refers to. `None` is a global.
    ///
    /// The name in a class declaration gives the outer binding. The inner one is the only one of its `Class` scope.
    pub fn binding_of(&self, ident: &Ident) -> Option<BindingId> {
        self.by_identifier.get(&span_of(ident).start).copied()
    }

    /// Every binding, by [`BindingId::index`].
    pub fn bindings(&self) -> &[Binding] {
        &self.bindings
    }

    /// Every use of an undeclared name, in source order.
    pub fn globals(&self) -> &[Global] {
        &self.globals
    }

    /// `scope` and the scopes around it, from the inside out.
    pub fn ancestors(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&inner| self[inner].parent)
    }
}

impl Index<ScopeId> for Scopes {
    type Output = Scope;

    fn index(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.index()]
    }
}

impl Index<BindingId> for Scopes {
    type Output = Binding;

    fn index(&self, id: BindingId) -> &Binding {
        &self.bindings[id.index()]
    }
}
