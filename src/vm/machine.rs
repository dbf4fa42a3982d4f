//! A thread's Rhai engine, and its pool of VMs.

use std::cell::RefCell;

use rhai::grain::Vm;
use rhai::{CallFnOptions, Dynamic, Engine, EvalAltResult, FuncArgs, OptimizationLevel, Scope};

use super::bridge::wrap_error;
use super::frame::Frame;
use super::instruction::Linked;
use super::link::{Surroundings, link};
use super::ops;
use super::program::{Body, FunctionCode};

/// How deep Rhai's parser may recurse.
pub const MAX_NESTING: u32 = 10_000;
/// What one level of that takes, in a debug build too.
const STACK_PER_LEVEL: usize = 32 << 10;
/// VMs beyond these, left from a deep recursion, are freed.
const MAX_IDLE: usize = 64;

/// The custom syntax that runs an operation. Rhai reads its name on each use, and no source can spell an empty one.
pub const INSTRUCTION: &str = "";
/// The name of a linked function. It is empty for the same reason.
pub const ENTRY: &str = "";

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
    // Lowered code puts each operator in parentheses.
    const PRECEDENCE: u8 = 100;
    let mut engine = Engine::new_raw();
    engine
        .set_optimization_level(OptimizationLevel::None)
        .set_max_strings_interned(0)
        .set_max_expr_depths(MAX_NESTING as usize, MAX_NESTING as usize)
        .on_progress(|_| Frame::with_current(|frame| frame.cx.step().err().map(|_| Dynamic::UNIT)));
    for operator in ops::infix_names() {
        engine.register_custom_operator(operator, PRECEDENCE).expect("Rhai leaves these words and symbols free");
    }
    // Rhai reserves `null`, so it has to be syntax. Linking replaces it.
    for keyword in [INSTRUCTION, "null"] {
        engine.register_custom_syntax_with_state_raw(
            keyword,
            |_, _, _| Ok(None),
            false,
            |context, _, number| {
                let number = number.as_int().unwrap_or(-1) as u32;
                Frame::with_current(|frame| frame.execute(context.scope_mut(), number)).map_err(wrap_error)
            },
        );
    }
    engine
}

/// Whether `name` cannot name a variable in lowered code.
#[cfg(feature = "javascript")]
pub fn is_reserved(name: &str) -> bool {
    name == "undefined" || ops::infix_names().any(|operator| operator == name) || rhai::FnPtr::new(name).is_err()
}

pub fn compile(function: &FunctionCode, program: Surroundings) -> Result<Linked, String> {
    let text = match &function.body {
        Body::Linked(bytes) => return Linked::from_bytes(bytes),
        Body::Rhai(text) => text,
    };
    let stack = (function.nesting.min(MAX_NESTING) as usize + 8) * STACK_PER_LEVEL;
    stacker::maybe_grow(stack, stack, || {
        let ast = MACHINE.with(|machine| machine.borrow_owner().compile(text)).map_err(|error| error.to_string())?;
        link(&ast, &function.header, program)
    })
}

struct Variables<I>(I);

impl<I: Iterator<Item = Dynamic>> FuncArgs for Variables<I> {
    fn parse<C: Extend<Dynamic>>(self, container: &mut C) {
        container.extend(self.0);
    }
}

#[inline]
pub fn call(function: &Linked, variables: impl Iterator<Item = Dynamic>) -> Result<(), Box<EvalAltResult>> {
    MACHINE.with(|machine| {
        machine.with_dependent(|engine, idle| {
            let spare = idle.borrow_mut().pop();
            let mut runner = spare.unwrap_or_else(|| Box::new((Vm::new(engine), Scope::new())));
            let (vm, scope) = &mut *runner;
            let result: Result<Dynamic, _> = if function.variables.is_empty() {
                vm.eval_with_scope(scope, &function.bytecode)
            } else {
                let options = CallFnOptions::new().eval_ast(false);
                vm.call_fn_with_options(options, scope, &function.bytecode, ENTRY, Variables(variables))
            };
            if !scope.is_empty() {
                scope.clear();
            }
            let mut idle = idle.borrow_mut();
            if idle.len() < MAX_IDLE {
                idle.push(runner);
            }
            result.map(drop)
        })
    })
}
