//! What the host's functions give.

use swc_atoms::atom;

use super::Flow;
use super::calls::Arguments;
use super::heap::{History, Selection};
use super::ids::Ids;
use super::texts::PendingBlot;
use super::value::{Shape, Text, Value};
use crate::lint::facts::{Blot, BlotKind, Call, Cause, Primitive};
use crate::lint::sketch::Sketch;
use crate::source::Span;

impl Flow<'_> {
    pub(super) fn primitive(&mut self, primitive: Primitive, arguments: &Arguments, site: Span) -> Value {
        let sketches: Vec<Sketch> = arguments.values.iter().map(|argument| self.sketch(argument)).collect();
        let name = Span::new(site.start, site.end.min(site.start + primitive.name().len() as u32));
        let call = if self.text(name) == primitive.name() { name } else { site };
        let blots = match primitive {
            Primitive::Agent | Primitive::Log => self.blots_of(&arguments.get(0)),
            _ => Vec::new(),
        };
        let result = match primitive {
            Primitive::Agent => Value::promise(self.agent(&arguments.get(1), sketches.get(1), call)),
            Primitive::Parallel => Value::promise(self.parallel(&arguments.get(0), call)),
            Primitive::Pipeline => Value::promise(self.pipeline(arguments, call)),
            Primitive::Workflow => {
                self.seen.agents += 1;
                self.seen.throws += 1;
                self.copy_out(&arguments.get(1));
                Value::promise(Value::unknown())
            }
            Primitive::Phase | Primitive::Log => Shape::Undefined.into(),
        };
        if !self.state.is_dead {
            self.facts.calls.push(Call {
                primitive,
                span: call,
                arguments: sketches,
                blots,
                within: self.within,
                is_in_helper: self.helpers > 0,
            });
        }
        result
    }

    fn blots_of(&mut self, text: &Value) -> Vec<Blot> {
        let blots = text.blots.union(&self.blot_if_absent(text));
        let confirmed = blots.iter().filter_map(|id| match &self.blots[id as usize] {
            PendingBlot::Certain(span, kind) => Some(Blot { span: *span, kind: *kind }),
            PendingBlot::Absent(span, absence) => {
                let cause = self.main_cause(&absence.without(&self.state.ruled_out))?;
                Some(Blot { span: *span, kind: BlotKind::Absent(cause) })
            }
        });
        confirmed.collect()
    }

    fn agent(&mut self, options: &Value, sketch: Option<&Sketch>, call: Span) -> Value {
        self.seen.agents += 1;
        let is_text = match &options.shape {
            Shape::Undefined | Shape::Null => true,
            Shape::Record(record) => match self.heap[*record].fields.value_of(&atom!("schema")) {
                Some(schema) => schema.is_nullish(),
                None => !self.heap[*record].is_open,
            },
            _ => false,
        };
        // An agent that never gives a valid value rejects (O2).
        self.seen.throws += usize::from(!is_text);
        let reply = match sketch.and_then(|options| options.get("schema")) {
            _ if is_text => Shape::Text(Text::Reply(call)).into(),
            Some(schema) => self.instance_of(schema),
            None => Value::unknown(),
        };
        Value { absence: self.new_cause(Cause::Agent(call)), ..reply }
    }

    /// Calls a thunk or a stage, and gives its result once awaited: null, if it throws.
    fn slot_result(&mut self, callback: &Value, arguments: &Arguments, given: &Ids, call: Span) -> Value {
        let (outer, throws) = (self.within.replace(call), self.seen.throws);
        let mut result = self.call_back(callback, arguments, given).0.awaited();
        if self.seen.throws > throws && result.absence.iter().all(|id| !self.causes[id as usize].is_failure()) {
            result.absence = result.absence.union(&self.new_cause(Cause::Slot(call)));
        }
        (self.within, self.seen.throws) = (outer, throws);
        result
    }

    fn parallel(&mut self, thunks: &Value, call: Span) -> Value {
        self.dereference(thunks, thunks.span);
        let list = self.aligned_view(thunks);
        let history = History { answers: Some((call, Selection::All)), ..handed_on(&self.heap[list].history) };
        let run = |flow: &mut Self, thunk: &Value| {
            let result = flow.slot_result(thunk, &Arguments::default(), &Ids::default(), call);
            flow.copy_out(&result);
            result
        };
        let results = match self.heap[list].items.clone() {
            Some(items) => {
                let results = items.iter().map(|thunk| run(self, thunk)).collect();
                self.heap.tuple(results, history)
            }
            None => {
                let result = run(self, &self.element(list));
                self.heap.list_of(result, history)
            }
        };
        Value { if_true: thunks.if_true.clone(), ..results }
    }

    fn pipeline(&mut self, arguments: &Arguments, call: Span) -> Value {
        let items = arguments.get(0);
        self.dereference(&items, items.span);
        let list = self.aligned_view(&items);
        let item = self.element(list);
        let (mut previous, mut ended) = (item.awaited(), Ids::default());
        for stage in arguments.iter().skip(1) {
            // A null ends its item (L4), so no stage sees one.
            ended = ended.union(&previous.absence.filter(|id| !matches!(self.causes[id as usize], Cause::Optional(_))));
            let given = ended.union(&items.if_true);
            let received = self.heap.refine(previous.clone(), &previous.absence.intersection(&ended));
            let stage_arguments = Arguments::of([received, item.clone(), Shape::Index(list).into()]);
            previous = self.slot_result(stage, &stage_arguments, &given, call);
        }
        if arguments.spread.is_some() {
            previous.shape = Shape::Unknown;
        }
        self.copy_out(&previous);
        let result = Value { absence: previous.absence.union(&ended), ..previous };
        let history = handed_on(&self.heap[list].history);
        Value { if_true: items.if_true, ..self.heap.list_of(result, history) }
    }
}

/// The history of a fan-out's results. The size of its list has been judged, and need not be again.
fn handed_on<'a>(history: &History<'a>) -> History<'a> {
    History { unbounded_by: None, cut: None, answers: None, ..history.clone() }
}
