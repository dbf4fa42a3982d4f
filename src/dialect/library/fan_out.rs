//! `parallel` and `pipeline`, whose closures each run as a task.
//!
//! Items and results stay on this side, so that a float, a large integer or a closure arrives as it left. The
//! primitives get a stand-in for each, which says just what their rules look at.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::grain::Vm;
use rhai::{Array, CallFnOptions, Dynamic, Engine, FnPtr, GlobalRuntimeState, INT, NativeCallContext, Position, Scope};

use super::primitives::forward;
use super::register_any;
use crate::backend::check_length;
use crate::dialect::run::{self, Instance, RhaiResult, Task};
use crate::dialect::stack::on_spare_stack;
use crate::dialect::weight::Scale;
use crate::js::{Args, Charge, Cx, Object, Result, Value};

/// Rhai finds no native function with more than 16 untyped parameters.
const MAX_STAGES: usize = 15;

pub(super) fn register(engine: &mut Engine) {
    register_any(engine, "parallel", 1..=1, parallel);
    register_any(engine, "pipeline", 1..=1 + MAX_STAGES, pipeline);
}

fn parallel(call: &NativeCallContext, mut args: Array) -> RhaiResult {
    let Ok(thunks) = args.remove(0).into_array() else { return reject_as_no_array(call, "parallel") };
    let prepare = |task: &Task, cx: &Cx| {
        let fan_out = FanOut::new(task, call, vec![Dynamic::UNIT; thunks.len()], Array::new(), thunks);
        let thunks = (0..fan_out.functions.len()).map(|slot| fan_out.function(cx, slot, Some(slot)));
        let thunks = Object::array(cx, thunks.collect::<Result<Vec<_>>>()?);
        Ok((task.request(cx, "parallel", vec![thunks.into()])?, fan_out))
    };
    Task::call(call.call_position(), prepare, |cx, fan_out, stand_ins| fan_out.results(cx, stand_ins))
}

fn pipeline(call: &NativeCallContext, mut args: Array) -> RhaiResult {
    let Ok(items) = args.remove(0).into_array() else { return reject_as_no_array(call, "pipeline") };
    let prepare = |task: &Task, cx: &Cx| {
        let fan_out = FanOut::new(task, call, items.clone(), items, args);
        let items = fan_out.items.iter().enumerate().map(|(slot, item)| fan_out.stand_in(cx, slot, item));
        let items = Object::array(cx, items.collect::<Result<Vec<_>>>()?);
        let stages = (0..fan_out.functions.len()).map(|stage| fan_out.function(cx, stage, None));
        let args = std::iter::once(Ok(items.into())).chain(stages).collect::<Result<_>>()?;
        Ok((task.request(cx, "pipeline", args)?, fan_out))
    };
    Task::call(call.call_position(), prepare, |cx, fan_out, stand_ins| fan_out.results(cx, stand_ins))
}

/// Leaves the wording to the primitive.
fn reject_as_no_array(call: &NativeCallContext, primitive: &str) -> RhaiResult {
    forward(call.call_position(), primitive, &[])
}

struct FanOut {
    instance: Rc<Instance>,
    /// How the caller finds the script's functions and constants.
    globals: GlobalRuntimeState,
    called_at: Position,
    /// The thunks, or the stages.
    functions: Array,
    items: Array,
    /// The value that each slot has come to.
    latest: RefCell<Array>,
    charges: Vec<Charge>,
}

impl FanOut {
    fn new(task: &Task, call: &NativeCallContext, latest: Array, items: Array, functions: Array) -> Rc<Self> {
        let mut globals = call.engine().new_global_runtime_state();
        globals.lib.clone_from(&call.global_runtime_state().lib);
        globals.constants.clone_from(&call.global_runtime_state().constants);
        let charges = latest.iter().map(|_| Charge::default()).collect();
        let (instance, called_at) = (task.instance.clone(), call.call_position());
        Rc::new(Self { instance, globals, called_at, functions, items, latest: latest.into(), charges })
    }

    /// Null for `()`, an array that is too long for a value that holds one, and otherwise `true`.
    fn stand_in(&self, cx: &Cx, slot: usize, value: &Dynamic) -> Result<Value> {
        let mut scale = Scale::default();
        let (bytes, longest_array) = (scale.weigh(cx, value)?, scale.longest_array);
        self.charges[slot].set(bytes);
        cx.step()?;
        Ok(match check_length(longest_array) {
            Ok(()) if value.is_unit() => Value::Null,
            Ok(()) => true.into(),
            Err(_) => Object::array(cx, vec![Value::Null; longest_array]).into(),
        })
    }

    /// A thunk serves one `slot`. A stage is told its slot in each call.
    fn function(self: &Rc<Self>, cx: &Cx, number: usize, slot: Option<usize>) -> Result<Value> {
        cx.step()?;
        if !self.functions[number].is::<FnPtr>() {
            return Ok(Value::Null);
        }
        let this = self.clone();
        let start = move |cx: &Cx, _: &Value, args: &[Value]| {
            let is_stage = slot.is_none();
            let (this, slot) = (this.clone(), slot.unwrap_or(args.at(2).to_length(cx)? as usize));
            run::spawn(cx, this.instance.clone(), this.called_at, move || this.run(number, slot, is_stage))
                .map(Value::from)
        };
        Ok(Object::native(cx, "", 0, start).into())
    }

    /// The body of a task.
    fn run(&self, number: usize, slot: usize, is_stage: bool) -> RhaiResult<Value> {
        let function = self.functions[number].clone_cast::<FnPtr>();
        let args = Task::serve_at(self.called_at, |_, cx| self.arguments(cx, &function, slot, is_stage))?;
        let (Instance { engine, script, .. }, name) = (&*self.instance, function.fn_name());
        let result = if script.defines(name) {
            // Through the pointer, Rhai would refuse a closure that merely captures a locked variable.
            let args: Array = function.iter_curry().cloned().chain(args).collect();
            let (mut vm, options) = (Vm::with_global_state(engine, self.globals.clone()), CallFnOptions::new());
            vm.call_fn_with_options(options.eval_ast(false), &mut Scope::new(), &script.bytecode, name, args)?
        } else {
            function.call_raw(&(&**engine, name, None, &self.globals, self.called_at).into(), None, args)?
        };
        let stand_in = Task::serve_at(self.called_at, |_, cx| self.stand_in(cx, slot, &result))?;
        self.latest.borrow_mut()[slot] = result;
        Ok(stand_in)
    }

    /// Rhai wants exactly as many arguments as a function has parameters.
    fn arguments(&self, cx: &Cx, function: &FnPtr, slot: usize, is_stage: bool) -> Result<Array> {
        let (script, most) = (&self.instance.script, if is_stage { 3 } else { 0 });
        let count = match script.arities(function).filter(|&count| count <= most).max() {
            Some(count) => count,
            None if !script.defines(function.fn_name()) => most.min(1),
            None if is_stage => return Err(cx.type_error("a stage takes at most (previous, item, index)")),
            None => return Err(cx.type_error("parallel() expects functions without parameters: || agent(...)")),
        };
        let argument = |position| match position {
            0 => self.latest.borrow_mut()[slot].take(),
            1 => self.items[slot].clone(),
            _ => (slot as INT).into(),
        };
        Ok((0..count).map(argument).collect())
    }

    fn results(&self, cx: &Cx, stand_ins: &Value) -> Result<Dynamic> {
        let results =
            self.latest.take().into_iter().enumerate().map(|(slot, value)| {
                Ok(if stand_ins.get(cx, slot as u64)?.is_nullish() { Dynamic::UNIT } else { value })
            });
        Ok(results.collect::<Result<Array>>()?.into())
    }
}

impl Drop for FanOut {
    fn drop(&mut self) {
        let values = [std::mem::take(&mut self.functions), std::mem::take(&mut self.items), self.latest.take()];
        on_spare_stack(|| drop(values));
    }
}
