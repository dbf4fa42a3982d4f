//! JavaScript tree to Rhai source, one `fn` a function, with a map back to the JavaScript.
//!
//! An expression lowers to an [`Operand`], and may first emit statements. A statement lowers to a [`Block`] of
//! structured statements, which [`print`] writes out with the guards that let a function resume where it waited.

mod assignment;
mod block;
mod call;
mod chain;
mod class;
mod constant;
mod emit;
mod expression;
mod function;
mod jump;
mod literal;
mod loops;
mod operand;
mod operator;
mod print;
mod statement;
mod template;
mod unsupported;
mod variables;
mod waiting;

use std::cell::RefCell;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};
use swc_atoms::Atom;

use self::function::FunctionState;
use self::operand::Site;
pub use self::variables::HOST_GLOBALS;
use self::variables::{Names, Storage, Variable};
use crate::diagnostic::{Diagnostic, Refusal};
use crate::source::Span;
use crate::syntax::Script;
use crate::syntax::scopes::Access;
use crate::vm::{FunctionCode, Program};

/// The native stack that one level of the tree takes, in a debug build too.
const STACK_PER_LEVEL: usize = 32 << 10;

#[derive(Clone, Copy, Default)]
pub struct Options {
    /// Count how often each branch is taken.
    pub coverage: bool,
}

/// It refuses a script that visibly uses what J1 leaves out.
pub fn lower(script: &Script, options: Options) -> Result<Program, Refusal> {
    let names_global_this = script.scopes.globals().iter().any(|global| global.name == "globalThis");
    let mut lowered = Lowerer::run(script, options, names_global_this);
    if lowered.uses_script_this && !names_global_this {
        lowered = Lowerer::run(script, options, true);
    }
    if !lowered.problems.is_empty() {
        return Err(Refusal::new(script.source.clone(), lowered.problems));
    }
    let functions = lowered.finished.into_iter().flatten().collect();
    let texts = lowered.texts.into_inner().into_iter().collect();
    Ok(Program::new(script.source.clone(), script.meta.clone(), functions, texts, lowered.branches))
}

struct Lowerer<'a> {
    script: &'a Script,
    options: Options,
    /// Whether the script has its global object in hand, and so may change any global at any time.
    holds_global_object: bool,
    uses_script_this: bool,
    assigned_globals: FxHashSet<&'a Atom>,

    /// The innermost function, and those around it from the outside in.
    function: FunctionState,
    outer: Vec<FunctionState>,
    /// By number. One that is still open is `None`.
    finished: Vec<Option<FunctionCode>>,

    names: Names,
    /// By binding, from when its scope is entered.
    storage: Vec<Option<Storage>>,
    /// The `#names` in scope, innermost last.
    private_names: Vec<(Atom, Variable)>,

    /// What the string literals in operands stand for.
    texts: RefCell<IndexSet<String, FxBuildHasher>>,
    /// What the markers in operands stand for.
    sites: Vec<Vec<Site>>,
    branches: Vec<Span>,
    problems: Vec<Diagnostic>,
}

impl<'a> Lowerer<'a> {
    fn run(script: &'a Script, options: Options, holds_global_object: bool) -> Self {
        let assigned = script.scopes.globals().iter().filter(|global| global.reference.access != Access::Read);
        let mut lowerer = Self {
            script,
            options,
            holds_global_object,
            uses_script_this: false,
            assigned_globals: assigned.map(|global| &global.name).collect(),
            function: FunctionState::default(),
            outer: Vec::new(),
            finished: Vec::new(),
            names: Names::default(),
            storage: vec![None; script.scopes.bindings().len()],
            private_names: Vec::new(),
            texts: RefCell::default(),
            sites: Vec::new(),
            branches: Vec::new(),
            problems: Vec::new(),
        };
        script.with_stack(STACK_PER_LEVEL, || lowerer.script_body());
        lowerer
    }
}
