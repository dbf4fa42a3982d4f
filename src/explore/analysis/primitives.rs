//! The host's functions.

use super::Analysis;
use super::amount::{Amount, Reason};
use super::heap::Place;
use super::tally::{Counter, Phase};
use super::value::{ANY_TEXT, Items, NULL, NULLISH, UNDEFINED, Value};

impl Analysis<'_> {
    fn option(&mut self, options: &Value, name: &str, place: Place) -> Value {
        self.field(options, &name.into(), place.span).with(if options.has(NULLISH) { UNDEFINED } else { 0 })
    }

    pub(super) fn agent(&mut self, options: &Value, place: Place) -> Value {
        let title = self.option(options, "phase", place);
        let usual = title.has(NULLISH).then(|| match &self.region.phase {
            Phase::None => Counter::Phase(None),
            Phase::Titled(title) => Counter::Phase(Some(title.clone())),
            Phase::Unsure => Counter::Unplaced,
        });
        let is_computed = !Value { texts: Default::default(), ..title.clone() }.is_only(NULLISH);
        let named = title.texts.iter().map(|title| Counter::Phase(Some(title.clone())));
        self.count(Counter::Agents, Amount::ONE);
        self.one_of(named.chain(usual).chain(is_computed.then_some(Counter::Unplaced)), |this, counter| {
            this.count(counter, Amount::ONE);
            Value::default()
        });

        let schema = self.option(options, "schema", place);
        let text = if schema.truth() == Some(true) { 0 } else { ANY_TEXT };
        let reply = self.instance(&schema.truthy_part(), place, 0).with(text | self.failure());
        self.promise(place, &reply)
    }

    fn failure(&self) -> u8 {
        if self.premises.agents_may_fail { NULL } else { 0 }
    }

    pub(super) fn phase(&mut self, title: &Value) -> Value {
        self.phase_calls += 1;
        self.region.phase = title.sole_text().map_or(Phase::Unsure, |title| Phase::Titled(title.clone()));
        Value::of(UNDEFINED)
    }

    pub(super) fn child(&mut self, place: Place) -> Value {
        self.count(Counter::Agents, Amount::open(Reason::Child, place.span));
        // It may throw on purpose.
        self.exits.throws = true;
        self.doubt_reach();
        self.promise(place, &Value::unknown())
    }

    /// Calls a thunk or a stage, which gives `null` instead of throwing.
    fn slot(&mut self, callback: &Value, arguments: &Items, place: Place) -> Value {
        let (reach, threw) = (self.region.reach, std::mem::take(&mut self.exits.throws));
        let result = self.call(callback, arguments, place);
        let throws = std::mem::replace(&mut self.exits.throws, threw);
        self.region.reach = reach;
        self.wait_for(&result).with(if throws { NULL } else { self.failure() })
    }

    /// The results are copies (clause V2). Taking them for the originals only adds possibilities.
    fn results(&mut self, items: Items, place: Place) -> Value {
        let list = self.heap.list(place, items);
        self.promise(place, &list)
    }

    pub(super) fn parallel(&mut self, thunks: &Value, place: Place) -> Value {
        let thunks = self.iterate(thunks, place.span);
        let results = self.each(&thunks, place, |this, thunk, _, place| this.slot(&thunk, &Items::default(), place));
        self.results(results, place)
    }

    pub(super) fn pipeline(&mut self, list: &Value, stages: &Items, place: Place) -> Value {
        let Some(stages) = &stages.tuple else { return self.give_up() };
        let items = self.iterate(list, place.span);
        let results = self.each(&items, place, |this, item, index, place| {
            let start = this.awaited(&item);
            stages.iter().enumerate().fold(start, |previous, (number, stage)| {
                let arguments = Items::of([previous.clone().without(NULL), item.clone(), index.clone()]);
                this.branch(previous.is(NULL), |this, has_ended| match has_ended {
                    true => Value::of(NULL),
                    false => this.slot(stage, &arguments, place.part(("stage", number))),
                })
            })
        });
        self.results(results, place)
    }
}
