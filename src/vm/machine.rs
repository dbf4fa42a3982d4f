//! A thread's Rhai engine, and its pool of VMs.

use std::cell::RefCell;

use rhai::grain::{self, Compiler, Vm};
use rhai::{CallFnOptions, Dynamic, Engine, EvalAltResult, FuncArgs, OptimizationLevel, Scope};

use super::program::{Body, FunctionCode};
use super::{keywords, ops};
use crate::js::Cx;

/// How deep Rhai's parser may recurse.
pub const MAX_NESTING: u32 = 10_000;
/// What one level of that takes, in a debug build too.
const STACK_PER_LEVEL: usize = 32 << 10;
/// Lowered code keeps only literals and argument lists in Rhai's own strings and arrays. This bounds edited code.
const MAX_RHAI_DATA: usize = 8 << 20;
/// VMs beyond these, left from a deep recursion, are freed.
const MAX_IDLE: usize = 64;

/// A VM keeps the native functions that it has resolved, which makes a used one much faster than a new one.
type Idle<'a> = RefCell<Vec<Box<(Vm<'a>, Scope<'static>)>>>;

self_cell::self_cell! {
    struct Machine {
        owner: Engine,
        #[not_covariant]
        dependent: Idle,
    }
}

thread_local! {
    static MACHINE: Machine = Machine::new(engine(), |_| Idle::default());
}

fn engine() -> Engine {
    let mut engine = Engine::new_raw();
    engine
        .set_optimization_level(OptimizationLevel::None)
        .set_max_strings_interned(0)
        .set_max_expr_depths(MAX_NESTING as usize, MAX_NESTING as usize)
        .set_max_call_levels(4)
        .set_max_string_size(MAX_RHAI_DATA)
        .set_max_array_size(MAX_RHAI_DATA)
        .set_max_map_size(MAX_RHAI_DATA)
        .disable_symbol("eval")
        .disable_symbol("import")
        .on_progress(|_| Cx::current()?.step().err().map(|_| Dynamic::UNIT));
    keywords::register(&mut engine);
    ops::register(&mut engine);
    engine
}

/// Whether `name` cannot name a variable in lowered code.
#[cfg(feature = "javascript")]
pub fn is_reserved(name: &str) -> bool {
    keywords::NAMES.contains(&name) || ops::is_operator(name) || rhai::FnPtr::new(name).is_err()
}

fn with_stack<T>(nesting: u32, work: impl FnOnce(&Engine) -> T) -> T {
    let bytes = (nesting as usize + 8) * STACK_PER_LEVEL;
    stacker::maybe_grow(bytes, bytes, || MACHINE.with(|machine| work(machine.borrow_owner())))
}

pub fn compile(function: &FunctionCode) -> Result<grain::Program<'static>, String> {
    let program = match &function.body {
        Body::Bytecode(bytes) => grain::Program::read(bytes).map_err(|error| error.to_string())?.into_owned(),
        Body::Rhai(text) => with_stack(function.nesting.min(MAX_NESTING), |engine| {
            engine.compile(text).map(|ast| Compiler::new().compile(&ast)).map_err(|error| error.to_string())
        })?,
    };
    match program.residual_count() {
        0 => Ok(program),
        _ => Err("it is too large for Rhai's bytecode; split it into smaller functions".into()),
    }
}

/// The value of a literal that nests only a little.
pub fn evaluate_literal(text: &str) -> Result<Dynamic, String> {
    const MAX_DEPTH: usize = 32;
    let mut engine = Engine::new_raw();
    engine.set_max_expr_depths(MAX_DEPTH, MAX_DEPTH).set_optimization_level(OptimizationLevel::None);
    let ast = engine.compile_expression(text).map_err(|error| error.to_string())?;
    match ast.statements() {
        [rhai::Stmt::Expr(expr)] => expr.get_literal_value(None),
        _ => None,
    }
    .ok_or_else(|| "`meta` is not a literal".into())
}

struct Variables<I>(I);

impl<I: Iterator<Item = Dynamic>> FuncArgs for Variables<I> {
    fn parse<C: Extend<Dynamic>>(self, container: &mut C) {
        container.extend(self.0);
    }
}

pub fn call(
    program: &grain::Program,
    symbol: &str,
    variables: impl Iterator<Item = Dynamic>,
) -> Result<Dynamic, Box<EvalAltResult>> {
    MACHINE.with(|machine| {
        machine.with_dependent(|engine, idle| {
            let spare = idle.borrow_mut().pop();
            let mut runner = spare.unwrap_or_else(|| Box::new((Vm::new(engine), Scope::new())));
            let (vm, scope) = &mut *runner;
            let options = CallFnOptions::new().eval_ast(false);
            let result = vm.call_fn_with_options(options, scope, program, symbol, Variables(variables));
            scope.clear();
            let mut idle = idle.borrow_mut();
            if idle.len() == MAX_IDLE {
                idle.remove(0);
            }
            idle.push(runner);
            result
        })
    })
}
