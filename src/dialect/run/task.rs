//! A piece of Rhai that may wait, which the rest of the runtime sees as a call of an async function.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rhai::{Dynamic, NativeCallContext, Position};

use super::errors::{self, Frame};
use super::fiber::{self, Fiber, Pause, Reply, Request};
use super::memory::Memory;
use super::{Instance, RhaiResult, values};
use crate::dialect::stack::STACK_BYTES;
use crate::dialect::weight::bytes_of;
use crate::js::{self, Blemish, Charge, Coroutine, Cx, Halt, Promise, Resume, Step, Throw, Value};

/// Left for what Rhai does between two probes, such as copying a deep value.
const STACK_RESERVE: usize = 32 << 20;
/// A task may use this much stack for free. The number of tasks is limited apart from memory.
const USUAL_STACK: usize = 128 << 10;

thread_local! {
    static CURRENT: RefCell<Option<Rc<Task>>> = const { RefCell::new(None) };
}

pub struct Task {
    pub instance: Rc<Instance>,
    pub frame: Rc<Frame>,
    pub memory: Memory,
    /// What was last thrown at the task from outside Rhai.
    pub rejection: RefCell<Option<Value>>,
    /// Where `()` was put into the prompt that is being built.
    pub blemish: Cell<Option<Blemish>>,
    calling_at: Cell<Position>,
    stack_top: Cell<usize>,
    deepest: Cell<usize>,
    stack_charge: Charge,
}

/// Runs `body` up to its first wait. An error that has no place of its own is put at `origin`.
pub fn spawn(
    cx: &Cx,
    instance: Rc<Instance>,
    origin: Position,
    body: impl FnOnce() -> RhaiResult<Value> + 'static,
) -> js::Result<Promise> {
    let fiber = Fiber::new(|| {
        Task::current().ok_or(Throw::Halt)?.0.stack_top.set(stack_pointer());
        body().map_err(|error| Task::current().map_or(Throw::Halt, |(task, cx)| errors::raise(&cx, &task, *error)))
    });
    let fiber = fiber.map_err(|message| cx.halt(Halt::Other { name: "WorkflowLimitError", message }))?;
    let task = Task {
        frame: Frame::new(&instance.script.source, "", origin),
        instance,
        memory: Memory::default(),
        rejection: RefCell::default(),
        blemish: Cell::default(),
        calling_at: Cell::new(Position::NONE),
        stack_top: Cell::default(),
        deepest: Cell::default(),
        stack_charge: Charge::default(),
    };
    js::run_async(cx, Running { fiber, task: Rc::new(task) })
}

fn stack_pointer() -> usize {
    let local = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&local)).addr()
}

impl Task {
    /// `None` while a task is being cancelled.
    pub fn current() -> Option<(Rc<Self>, Rc<Cx>)> {
        Some((CURRENT.try_with(|task| task.borrow().clone()).ok()??, Cx::current()?))
    }

    /// Does the work of a native function, at the place of its call.
    pub fn serve<T>(call: &NativeCallContext, work: impl FnOnce(&Self, &Cx) -> js::Result<T>) -> RhaiResult<T> {
        Self::serve_at(call.call_position(), work)
    }

    pub fn serve_at<T>(position: Position, work: impl FnOnce(&Self, &Cx) -> js::Result<T>) -> RhaiResult<T> {
        let (task, cx) = Self::current().ok_or_else(errors::halted)?;
        cx.set_mark(Frame::mark(position));
        let result = cx.work(0).and_then(|()| work(&task, &cx));
        cx.set_mark(Frame::mark(Position::NONE));
        result.map_err(|throw| errors::deliver(&cx, &task, throw))
    }

    /// Has a function called outside the fiber, and waits if it gives a promise.
    ///
    /// The run's `Cx` owns the waiting fiber, so a fiber that held it meanwhile would keep the run from being freed.
    pub fn call<S, T>(
        position: Position,
        prepare: impl FnOnce(&Self, &Cx) -> js::Result<(Request, S)>,
        finish: impl FnOnce(&Cx, S, &Value) -> js::Result<T>,
    ) -> RhaiResult<T> {
        let (request, state) = Self::serve_at(position, |task, cx| {
            task.calling_at.set(position);
            prepare(task, cx)
        })?;
        let reply = fiber::ask(request);
        Self::serve_at(position, |_, cx| finish(cx, state, &reply?))
    }

    /// [`Self::call`], for a function that gives plain data.
    pub fn call_for_data(position: Position, prepare: impl FnOnce(&Self, &Cx) -> js::Result<Request>) -> RhaiResult {
        Self::call(position, |task, cx| Ok((prepare(task, cx)?, ())), |cx, (), reply| values::to_rhai(cx, reply))
    }

    /// A call of a global function, such as `agent` or `JSON.parse`.
    pub fn request(&self, cx: &Cx, path: &str, args: Vec<Value>) -> js::Result<Request> {
        Ok(Request { function: self.global(cx, path)?.expect_function(cx)?.clone(), args })
    }

    pub fn global(&self, cx: &Cx, path: &str) -> js::Result<Value> {
        path.split('.').try_fold(Value::from(&self.instance.globals), |holder, name| holder.get(cx, name))
    }

    pub fn args(&self, cx: &Cx) -> js::Result<Dynamic> {
        if let Some(args) = self.instance.args.get() {
            return Ok(args.clone());
        }
        let args = values::to_rhai(cx, &self.global(cx, "args")?)?;
        self.note_made(bytes_of(cx, &args)?);
        Ok(self.instance.args.get_or_init(|| self.instance.captures.share(args)).clone())
    }

    /// Notes bytes that may have gone into a variable.
    pub fn note_made(&self, bytes: usize) {
        self.memory.note(bytes);
        self.instance.captures.note(bytes);
    }

    pub fn check_depth(&self, cx: &Cx, level: usize) -> js::Result<()> {
        let used = self.stack_top.get().saturating_sub(stack_pointer());
        if used > self.deepest.get() {
            self.deepest.set(used);
            self.stack_charge.set(used.saturating_sub(USUAL_STACK));
        }
        if level > cx.limits().depth as usize || used > STACK_BYTES - STACK_RESERVE {
            return Err(cx.range_error("Maximum call stack size exceeded"));
        }
        Ok(())
    }
}

struct Running {
    fiber: Fiber,
    task: Rc<Task>,
}

impl Running {
    /// Without a `task`, every native function and probe fails, and so the fiber ends.
    fn switch(&mut self, task: Option<Rc<Task>>, reply: Reply) -> Option<Pause> {
        let outer = CURRENT.try_with(|current| current.replace(task));
        let pause = self.fiber.resume(reply);
        let _ = outer.map(|outer| CURRENT.set(outer));
        pause
    }
}

impl Coroutine for Running {
    fn resume(&mut self, cx: &Cx, how: Resume) -> js::Result<Step> {
        let mut reply = match how {
            Resume::Next(value) | Resume::Return(value) => Ok(value),
            Resume::Throw(reason) => Err(Throw::Value(reason)),
        };
        cx.in_frame(self.task.frame.clone(), || {
            loop {
                reply = match self.switch(Some(self.task.clone()), reply).ok_or(Throw::Halt)? {
                    Pause::Ended(Ok(outcome)) => return outcome.map(Step::Done),
                    Pause::Ended(Err(panic)) => return Err(errors::from_panic(cx, &*panic)),
                    Pause::Asked(Request { function, args }) => {
                        cx.set_mark(Frame::mark(self.task.calling_at.get()));
                        match function.call(cx, &Value::Undefined, &args) {
                            Ok(value) if Promise::cast(&value).is_some() => return Ok(Step::Await(value)),
                            immediate => immediate,
                        }
                    }
                };
            }
        })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        while self.switch(None, Err(Throw::Halt)).is_some() {}
        // A stack that has been deep would keep its pages in the pool.
        if self.task.deepest.get() <= USUAL_STACK {
            self.fiber.recycle();
        }
    }
}
