//! QuickJS: one runtime, the program as bytecode, and for each run a context with only what scripts use.

use rquickjs::context::intrinsic::{Date, Eval, Json, MapSet, Promise, RegExp, RegExpCompiler};
use rquickjs::{Context, Function, Module, Runtime, WriteOptions};

struct QuickJs {
    runtime: Runtime,
    /// The first run compiles it.
    program: String,
    bytecode: Vec<u8>,
}

impl peers::Engine for QuickJs {
    type Run = Context;

    fn compile(program: String) -> Self {
        Self { runtime: Runtime::new().unwrap(), program, bytecode: Vec::new() }
    }

    fn start(&mut self) -> Context {
        let context =
            Context::custom::<(Date, Eval, Json, MapSet, Promise, RegExp, RegExpCompiler)>(&self.runtime).unwrap();
        context.with(|ctx| {
            let module = if self.bytecode.is_empty() {
                let module = Module::declare(ctx.clone(), "program", self.program.as_str()).unwrap();
                self.bytecode = module.write(WriteOptions { strip_source: true, ..WriteOptions::default() }).unwrap();
                module
            } else {
                // SAFETY: this runtime wrote the bytecode, and it is never changed or freed.
                unsafe { Module::load(ctx.clone(), &self.bytecode) }.unwrap()
            };
            module.eval().unwrap();
            ctx.drain_jobs().unwrap();
        });
        context
    }

    fn finish(&mut self, run: Context) -> String {
        run.with(|ctx| {
            let step: Function = ctx.globals().get("step").unwrap();
            while step.call(()).unwrap() {
                ctx.drain_jobs().unwrap();
            }
            ctx.globals().get("result").unwrap()
        })
    }
}

fn main() {
    peers::main::<QuickJs>();
}
