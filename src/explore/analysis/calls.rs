//! Functions, calls and promises.

use swc_ecma_ast::{Expr, ExprOrSpread, Function};

use super::Analysis;
use super::amount::{Amount, Reason};
use super::heap::{Id, Object, Place};
use super::tally::{Exits, Phase, Reach};
use super::value::{Items, NULLISH, OPAQUE, UNDEFINED, Value};
use crate::syntax::scopes::ScopeId;
use crate::syntax::{Body, Callable, as_member, span_of};

/// One call of a function.
pub struct Frame {
    pub function: ScopeId,
    /// The frame in which the function was made.
    pub parent: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Closure<'a> {
    code: Callable<'a>,
    scope: ScopeId,
    frame: usize,
}

impl<'a> Analysis<'a> {
    pub(super) fn function(&mut self, function: &'a Function) -> Value {
        self.closure(Callable::Function(function))
    }

    pub(super) fn closure(&mut self, code: Callable<'a>) -> Value {
        self.is_lost |= code.is_generator();
        let Some(scope) = code.scope(&self.script.scopes) else { return self.give_up() };
        let place = self.place(span_of(&code.span()));
        self.heap.make(place, Object::Closure(Closure { code, scope, frame: self.frame }))
    }

    pub(super) fn call_expression(&mut self, callee: &'a Expr, arguments: &'a [ExprOrSpread], place: Place) -> Value {
        let Some(member) = as_member(callee) else {
            let (callee, arguments) = (self.expression(callee), self.spread(arguments.iter().map(Some)));
            return self.call(&callee, &arguments, place);
        };
        let (receiver, key) = (self.expression(&member.obj), self.key(&member.prop));
        let arguments = self.spread(arguments.iter().map(Some));
        match key.sole_text() {
            Some(name) => self.call_method(&receiver, name, &arguments, place),
            None => {
                let is_list = |id: &Id| matches!(self.heap[*id].object, Object::List(..));
                if key.may_be_text() && receiver.objects.iter().any(is_list) {
                    self.heap.escape(&receiver);
                }
                let callee = self.read(&receiver, &key, place.span);
                self.call(&callee, &arguments, place)
            }
        }
    }

    fn call_method(&mut self, receiver: &Value, name: &swc_atoms::Atom, arguments: &Items, place: Place) -> Value {
        enum Kind {
            /// Objects of the script's own and globals have methods of their own.
            Holder,
            Promise,
            Other,
        }
        let (promises, rest) = receiver.split(|id| matches!(self.heap[id].object, Object::Promise(_)));
        let (holders, rest) = rest
            .split(|id| matches!(self.heap[id].object, Object::Record(_) | Object::Builtin(_) | Object::Closure(_)));
        let ways = [(Kind::Holder, holders), (Kind::Promise, promises), (Kind::Other, rest.without(NULLISH))];
        self.one_of(ways.into_iter().filter(|(_, it)| !it.is_nothing()), |this, (kind, receiver)| match kind {
            Kind::Holder => {
                let method = this.field(&receiver, name, place.span);
                // What an object lacks may come from its prototype, as `hasOwnProperty` does.
                let inherited = if method.has(UNDEFINED) { Value::unknown() } else { Value::default() };
                this.call(&method, arguments, place).or(&inherited)
            }
            Kind::Promise => this.promise_method(&receiver, name, arguments, place),
            Kind::Other => this.builtin_method(&receiver, name, arguments, place),
        })
    }

    pub(super) fn call(&mut self, callee: &Value, arguments: &Items, place: Place) -> Value {
        let unknown = callee.has(OPAQUE).then_some(None);
        let callees: Vec<Option<Id>> = callee.objects.iter().copied().map(Some).chain(unknown).collect();
        self.one_of(callees, |this, callee| match callee.map(|id| (id, this.heap[id].object.clone())) {
            Some((id, Object::Closure(closure))) => this.enter(id, closure, arguments, place),
            Some((_, Object::Builtin(path))) => this.call_builtin(&path, arguments, place),
            _ => this.call_unknown(arguments),
        })
    }

    pub(super) fn call_unknown(&mut self, arguments: &Items) -> Value {
        self.heap.escape(&arguments.item);
        Value::unknown()
    }

    fn enter(&mut self, id: Id, closure: Closure<'a>, arguments: &Items, place: Place) -> Value {
        if self.active.contains(&closure.scope) {
            self.heap.escape(&Value::object(id));
            return self.call_unknown(arguments);
        }
        let entry = self.frames.entry((place, id));
        let frame = entry.index();
        entry.or_insert(Frame { function: closure.scope, parent: Some(closure.frame) });
        let (caller, reach) = (std::mem::replace(&mut self.frame, frame), self.region.reach);
        let (exits, returns) = (std::mem::take(&mut self.exits), std::mem::take(&mut self.returns));
        self.active.push(closure.scope);

        self.bind_each(closure.code.parameters().map(Some), arguments);
        let last = match closure.code.body() {
            Body::Statements(statements) => {
                self.block(statements);
                Value::of(UNDEFINED)
            }
            Body::Expression(result) => self.expression(result),
        };

        self.active.pop();
        self.frame = caller;
        let at_end = (self.region.reach != Reach::Never).then(|| (last, self.region.phase.clone()));
        let endings = std::mem::replace(&mut self.returns, returns).into_iter().chain(at_end);
        let ending = endings.reduce(|(value, phase), (more, other)| (value.or(&more), phase.or(&other)));
        let (result, phase) = ending.unwrap_or((Value::default(), self.region.phase.clone()));
        (self.region.reach, self.region.phase) = (reach, phase);
        if self.exits.throws {
            self.doubt_reach();
        }
        self.exits = Exits { throws: exits.throws || self.exits.throws, ..exits };
        if closure.code.is_async() { self.promise(place.part(id), &result) } else { result }
    }

    pub(super) fn promise(&mut self, place: Place, result: &Value) -> Value {
        let result = self.awaited(result);
        self.heap.make(place, Object::Promise(result))
    }

    pub(super) fn awaited(&self, value: &Value) -> Value {
        let mut settled = Value { objects: Default::default(), ..value.clone() };
        for &id in &value.objects {
            settled = match &self.heap[id].object {
                Object::Promise(result) => settled.or(result),
                _ => settled.or(&Value::object(id)),
            };
        }
        settled
    }

    fn promise_method(&mut self, promise: &Value, name: &str, arguments: &Items, place: Place) -> Value {
        let settled = self.wait_for(promise);
        let (fulfilled, on_failure) = match name {
            "then" => {
                let handler = arguments.get(0);
                let passed = if handler.has(NULLISH) { settled.clone() } else { Value::default() };
                (self.call(&handler, &Items::of([settled]), place).or(&passed), arguments.get(1))
            }
            "catch" => (settled, arguments.get(0)),
            "finally" => {
                self.call(&arguments.get(0), &Items::default(), place);
                (settled, Value::default())
            }
            _ => return self.call_unknown(arguments),
        };
        let may_reject = self.premises.agents_may_fail || self.exits.throws;
        let recovered = self.branch((!may_reject).then_some(false), |this, rejects| match rejects {
            true => this.call(&on_failure, &Items::of([Value::unknown()]), place.part("rejected")),
            false => Value::default(),
        });
        self.promise(place, &fulfilled.or(&recovered))
    }

    /// Lets what escaped objects hold escape too, and calls escaped functions as unseen code might.
    pub(super) fn follow_escapes(&mut self) {
        for id in 0..self.heap.len() {
            let contents = match &self.heap[id].object {
                _ if !self.heap[id].has_escaped => continue,
                Object::List(items, _) => items.item.clone(),
                Object::Record(record) => record.contents(),
                Object::Promise(result) => {
                    // It may be one of several in a race.
                    self.may_end_early = true;
                    result.clone()
                }
                Object::Closure(_) | Object::Builtin(_) => self.call_from_outside(id),
                Object::Input(_) | Object::Pattern(_) => continue,
            };
            self.heap.escape(&contents);
        }
    }

    fn call_from_outside(&mut self, id: Id) -> Value {
        let any_number = Amount::open(Reason::Unknown, self.heap.span_of(id));
        let (place, phase_calls) = (Place::default().part(id), self.phase_calls);
        (self.region.reach, self.region.phase) = (Reach::Maybe, Phase::Unsure);
        let arguments = Items::any(Value::unknown(), any_number);
        let result = self.repeat(place, any_number, |this| this.call(&Value::object(id), &arguments, place));
        // It may then change the phase at any moment.
        self.is_lost |= self.phase_calls > phase_calls;
        result
    }
}
