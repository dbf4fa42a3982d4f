//! Calls, and stepping into the script's own functions.

use swc_ecma_ast::{CallExpr, Expr, ExprOrSpread, MemberExpr, NewExpr, Pat};

use super::Flow;
use super::heap::History;
use super::ids::Ids;
use super::members::Key;
use super::state::State;
use super::texts::PendingBlot;
use super::value::{Shape, Value};
use crate::source::Span;
use crate::syntax::scopes::ScopeId;
use crate::syntax::{Body, Callable, member_name, span_of};

/// How many calls may be stepped into at once.
const DEEPEST_CALL: usize = 24;

#[derive(Clone)]
pub struct Closure<'a> {
    code: Callable<'a>,
    scope: ScopeId,
    /// The call in which it was made, and what was ruled out there.
    frame: u32,
    ruled_out: Ids,
}

/// One call of a function.
pub struct Frame {
    pub function: ScopeId,
    /// The call in which the function was made.
    pub parent: Option<u32>,
}

#[derive(Default)]
pub struct Arguments {
    /// The arguments before the first spread.
    pub values: Vec<Value>,
    /// What each further argument may be, if there is a spread.
    pub spread: Option<Value>,
}

impl Arguments {
    pub fn of(values: impl Into<Vec<Value>>) -> Self {
        Self { values: values.into(), spread: None }
    }

    fn unknown() -> Self {
        Self { values: Vec::new(), spread: Some(Value::unknown()) }
    }

    pub fn get(&self, index: usize) -> Value {
        self.values.get(index).or(self.spread.as_ref()).cloned().unwrap_or_else(|| Shape::Undefined.into())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Value> {
        self.values.iter().chain(&self.spread)
    }
}

impl<'a> Flow<'a> {
    pub(super) fn closure(&mut self, code: Callable<'a>) -> Value {
        let Some(scope) = code.scope(&self.script.scopes) else { return Value::unknown() };
        self.closures.push(Closure { code, scope, frame: self.frame, ruled_out: self.state.ruled_out.clone() });
        Shape::Function(Ids::one(self.closures.len() as u32 - 1)).into()
    }

    pub(super) fn arguments(&mut self, written: &'a [ExprOrSpread]) -> Arguments {
        let mut arguments = Arguments::of(Vec::with_capacity(written.len()));
        for argument in written {
            let mut value = self.expr(&argument.expr);
            if argument.spread.is_some() {
                let list = self.iterate(&value, value.span);
                value = self.heap[list].element.clone();
            } else if arguments.spread.is_none() {
                arguments.values.push(value);
                continue;
            }
            arguments.spread = Some(self.heap.join_all(arguments.spread.iter().chain([&value])));
        }
        arguments
    }

    pub(super) fn call(&mut self, call: &'a CallExpr) -> Value {
        let callee = call.callee.as_expr().map(|callee| callee.unwrap_parens());
        if let Some(Expr::Member(member)) = callee {
            let throws = self.seen.throws;
            let receiver = self.expr(&member.obj);
            if member_name(&member.prop) == Some("catch") {
                self.seen.throws = throws;
            }
            return self.call_method(&receiver, member, &call.args, span_of(call));
        }
        let callee = callee.map(|callee| self.expr(callee)).unwrap_or_default();
        let arguments = self.arguments(&call.args);
        self.call_by_name(&callee, &arguments, span_of(call))
    }

    pub(super) fn call_method(
        &mut self,
        receiver: &Value,
        member: &'a MemberExpr,
        written: &'a [ExprOrSpread],
        site: Span,
    ) -> Value {
        let (key, name_span) = (self.member_key(&member.prop), span_of(&member.prop));
        self.dereference(receiver, name_span);
        let method = self.get(receiver, &key, name_span);
        let arguments = self.arguments(written);
        let known = match key {
            Key::Name(name) => self.library_method(receiver, &name, &arguments, Span::new(name_span.start, site.end)),
            _ => None,
        };
        known.unwrap_or_else(|| self.call_by_name(&method, &arguments, site))
    }

    pub(super) fn call_by_name(&mut self, callee: &Value, arguments: &Arguments, site: Span) -> Value {
        let helper = usize::from(matches!(callee.shape, Shape::Function(_)));
        let known_blots = self.blots.len();
        self.helpers += helper;
        let result = self.apply(callee, arguments, site);
        self.helpers -= helper;
        // A helper that formats whatever it gets is not at fault: the caller who hands it a null is.
        for id in result.blots.iter().filter(|&id| id as usize >= known_blots) {
            if let PendingBlot::Absent(span, absence) = &mut self.blots[id as usize]
                && let Some(argument) = arguments.values.iter().find(|argument| argument.absence == *absence)
            {
                *span = argument.span;
            }
        }
        result
    }

    pub(super) fn construct(&mut self, new: &'a NewExpr) -> Value {
        let class = self.expr(&new.callee);
        let arguments = self.arguments(new.args.as_deref().unwrap_or_default());
        let known = match &class.shape {
            Shape::Global(name) => self.library_instance(name, &arguments),
            _ => None,
        };
        known.unwrap_or_else(|| self.unknown_call(&arguments))
    }

    fn apply(&mut self, callee: &Value, arguments: &Arguments, site: Span) -> Value {
        match &callee.shape {
            Shape::Function(closures) => {
                let before = self.state.clone();
                let mut arms = Vec::with_capacity(closures.len());
                for closure in closures.iter() {
                    let result = self.enter(closure as usize, arguments, site);
                    arms.push(self.end_arm(result, before.clone()));
                }
                self.merge(arms)
            }
            Shape::Global(name) => {
                self.library_function(name, arguments, site).unwrap_or_else(|| self.unknown_call(arguments))
            }
            _ => self.unknown_call(arguments),
        }
    }

    /// Calls a callback that may run later, often or never, where `given` is ruled out. Also gives what the callback
    /// has ruled out by the time it returns, which does not hold afterwards.
    pub(super) fn call_back(&mut self, callback: &Value, arguments: &Arguments, given: &Ids) -> (Value, Ids) {
        self.state.variables.forget_flags();
        let before = self.state.clone();
        self.rule_out(given);
        let result = self.apply(callback, arguments, callback.span);
        let gained = self.state.ruled_out.without(&before.ruled_out);
        let result = if self.state.is_dead { Shape::Never.into() } else { self.heap.refine(result, &gained) };
        self.meet(before);
        (result, gained.without(given))
    }

    /// Code that cannot be followed may change its arguments, and its result may say whether they are there.
    pub(super) fn unknown_call(&mut self, arguments: &Arguments) -> Value {
        arguments.iter().for_each(|argument| self.heap.release(argument));
        let evidence = arguments.iter().fold(Ids::default(), |all, argument| all.union(&argument.implies(true)));
        Value { if_true: evidence.clone(), if_false: evidence, ..Value::unknown() }
    }

    fn enter(&mut self, closure: usize, arguments: &Arguments, site: Span) -> Value {
        let Closure { code, scope, frame, ruled_out } = self.closures[closure].clone();
        let is_affordable = self.fuel > 0 || !self.entered.contains(&scope);
        // A helper may come up again inside its own callback, as a limiter does. Beyond that it is recursion.
        if !is_affordable
            || self.active.len() >= DEEPEST_CALL
            || self.active.iter().filter(|&&active| active == scope).count() > 1
        {
            return self.unknown_call(arguments);
        }
        self.entered.insert(scope);
        self.active.push(scope);
        self.frames.push(Frame { function: scope, parent: Some(frame) });
        let caller = std::mem::replace(&mut self.frame, self.frames.len() as u32 - 1);
        let (outer_returns, outer_jumps) = (std::mem::take(&mut self.returns), std::mem::take(&mut self.jumps));
        self.state.ruled_out = self.state.ruled_out.union(&ruled_out);

        self.run_function(code, arguments);
        let exits = std::mem::replace(&mut self.returns, outer_returns);
        let has_several_exits = exits.iter().filter(|exit| !exit.state.is_dead).count() > 1;
        let mut result = self.merge(exits);

        self.state.variables.leave(self.frame);
        (self.frame, self.jumps) = (caller, outer_jumps);
        self.active.pop();
        if has_several_exits {
            result.span = site;
        }
        match (code.is_generator(), code.is_async()) {
            (true, _) => {
                self.state.is_dead = false;
                Value::unknown()
            }
            (_, true) => Value::promise(result).at(site),
            _ => result,
        }
    }

    fn run_function(&mut self, code: Callable<'a>, arguments: &Arguments) {
        self.bind_parameters(code.parameters(), arguments);
        let last = match code.body() {
            Body::Statements(statements) => {
                self.block(statements);
                Shape::Undefined.into()
            }
            Body::Expression(result) => self.expr(result),
        };
        self.return_with(last);
    }

    fn bind_parameters(&mut self, parameters: impl Iterator<Item = &'a Pat>, arguments: &Arguments) {
        for (index, parameter) in parameters.enumerate() {
            let value = if parameter.is_rest() {
                let element = self.heap.join_all(arguments.values.iter().skip(index).chain(&arguments.spread));
                self.heap.list_of(element, History::default())
            } else {
                arguments.get(index)
            };
            self.bind(parameter, value.at(span_of(parameter)));
        }
    }

    /// Steps through the functions whose calls were not found. They may run under any guard of the script.
    pub(super) fn enter_uncalled_functions(&mut self) {
        let ruled_out = self.ever_ruled_out.clone();
        let mut next = 0;
        while let Some(closure) = self.closures.get(next) {
            if !self.entered.contains(&closure.scope) {
                self.state = State { ruled_out: ruled_out.clone(), ..State::default() };
                self.enter(next, &Arguments::unknown(), Span::default());
            }
            next += 1;
        }
    }
}
