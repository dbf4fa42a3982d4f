//! What was found out about a script, in terms that both languages share. Rules judge these facts.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use swc_atoms::Atom;

use super::sketch::{Field, Sketch};
use crate::meta::Meta;
use crate::runtime::ChildRef;
use crate::source::{Source, Span};

#[derive(Default)]
pub struct Facts {
    pub meta: Meta,
    pub meta_literal: Sketch,
    /// It may be left empty if no comment can be a suppression, and then so may `long_texts`.
    pub comments: Vec<Span>,
    /// The outermost templates that run over several lines, in source order.
    pub long_texts: Vec<Span>,
    /// Calls of primitives. One in a helper function appears once for each way in which the helper is called.
    pub calls: Vec<Call>,
    /// The values that clause V2 copies.
    pub copied: Vec<Sketch>,
    pub returns_value: bool,
    /// Whether `JSON` is JavaScript's.
    pub can_write_json: bool,
    pub unsupported: Vec<Unsupported>,
    /// The templates that are called as the tag of another.
    pub called_templates: Vec<Span>,
    /// The fan-outs that go through the results of an earlier one.
    pub barriers: Vec<Wait>,
    /// The agents that follow one whose result they do not use.
    pub sequential_agents: Vec<Wait>,
    pub undefined_names: Vec<UndefinedName>,
    pub endless_budget_loops: Vec<Span>,
    pub dereferences: Vec<Dereference>,
    pub promise_uses: Vec<PromiseUse>,
    /// The `forEach` calls whose callbacks give promises.
    pub async_for_each: Vec<Span>,
    pub boolean_comparators: Vec<Span>,
    pub missing_fields: Vec<MissingField>,
    pub foreign_choices: Vec<ForeignChoice>,
    pub shifted_indexes: Vec<ShiftedIndex>,
    pub tallies: Vec<Tally>,
    /// The `slice` calls on lists whose full length the script looks at.
    pub measured_cuts: FxHashSet<Span>,
}

impl Facts {
    pub fn calls_of(&self, primitive: Primitive) -> impl Iterator<Item = &Call> {
        self.calls.iter().filter(move |call| call.primitive == primitive)
    }

    /// The calls of `parallel` and `pipeline`, each with its list.
    pub fn fan_outs(&self) -> impl Iterator<Item = (&Call, &Sketch)> {
        let calls = self.calls.iter().filter(|call| call.primitive.is_fan_out());
        calls.filter_map(|call| Some((call, call.arguments.first()?)))
    }

    /// The options of every `agent()` call.
    pub fn options(&self) -> impl Iterator<Item = &Field> {
        self.calls_of(Primitive::Agent).filter_map(|call| call.arguments.get(1)).flat_map(Sketch::fields)
    }

    /// The children that are named by constants, each where it is first named.
    pub fn children(&self) -> impl Iterator<Item = (Span, ChildRef)> {
        let mut seen = FxHashSet::default();
        let named = self.calls_of(Primitive::Workflow).filter_map(|call| {
            let argument = call.arguments.first()?;
            let by_path = || Some(ChildRef::Path(argument.get("scriptPath")?.text()?.into()));
            Some((argument.span, argument.text().map(|name| ChildRef::Name(name.to_owned())).or_else(by_path)?))
        });
        named.filter(move |(_, child)| seen.insert(child.clone()))
    }

    /// Every value that names a phase: in `phase()`, or as the option.
    pub fn phase_titles(&self) -> impl Iterator<Item = &Sketch> {
        let options = self.options().filter(|option| option.name == "phase").map(|option| &option.value);
        self.calls_of(Primitive::Phase).filter_map(|call| call.arguments.first()).chain(options)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Agent,
    Parallel,
    Pipeline,
    Phase,
    Log,
    Workflow,
}

impl Primitive {
    pub const ALL: [Self; 6] = [Self::Agent, Self::Parallel, Self::Pipeline, Self::Phase, Self::Log, Self::Workflow];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|primitive| primitive.name() == name)
    }

    pub fn is_fan_out(self) -> bool {
        matches!(self, Self::Parallel | Self::Pipeline)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Agent => "agent",
            Self::Parallel => "parallel",
            Self::Pipeline => "pipeline",
            Self::Phase => "phase",
            Self::Log => "log",
            Self::Workflow => "workflow",
        }
    }
}

pub struct Call {
    pub primitive: Primitive,
    pub span: Span,
    pub arguments: Vec<Sketch>,
    /// What went wrong when the text of the first argument was put together.
    pub blots: Vec<Blot>,
    /// The `parallel` or `pipeline` call whose callback this call is made in.
    pub within: Option<Span>,
    /// Whether it lies in a function that the script calls itself, perhaps with other values too.
    pub is_in_helper: bool,
}

/// Why a value may be null or undefined, and where that is decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cause {
    /// The `agent()` call may fail (A3).
    Agent(Span),
    /// A callback of this `parallel` or `pipeline` may throw (P2, L3).
    Slot(Span),
    /// The schema does not require this field.
    Optional(Span),
    /// The schema allows null for this field.
    Nullable(Span),
}

impl Cause {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Agent(_) | Self::Slot(_))
    }

    /// The place, and what a diagnostic says of it.
    pub fn label(self) -> (Span, &'static str) {
        match self {
            Self::Agent(span) => (span, "may be null because of this call"),
            Self::Slot(span) => (span, "a callback that throws leaves null in this call's results"),
            Self::Optional(span) => (span, "the schema does not list this field in `required`"),
            Self::Nullable(span) => (span, "the schema allows null for this field"),
        }
    }
}

/// A use that throws if the value is absent, as it may be.
pub struct Dereference {
    pub subject: Span,
    /// Where it would throw.
    pub site: Span,
    pub cause: Cause,
}

impl Dereference {
    /// The whole use if it fits on a line, and otherwise the place that a stack trace would name.
    pub fn place(&self, source: &Source) -> Span {
        let whole = Span::new(self.subject.start, self.site.end);
        let is_one_line =
            self.subject.end <= self.site.start && source.line_of(whole.start) == source.line_of(whole.end);
        if is_one_line { whole } else { source.first_line(self.site) }
    }
}

/// A value that does not survive being made into text.
#[derive(Clone, Copy)]
pub struct Blot {
    pub span: Span,
    pub kind: BlotKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum BlotKind {
    Absent(Cause),
    Object,
    /// A Map or a Set, or objects that are joined.
    Collection,
    Promise,
    Function,
}

pub struct PromiseUse {
    pub span: Span,
    /// Whether nothing waits for it at all, as opposed to its being taken for its value.
    pub is_dropped: bool,
}

/// A read of a field that an agent's reply does not have.
pub struct MissingField {
    pub span: Span,
    pub name: String,
    pub reply: Reply,
}

pub enum Reply {
    Text { call: Span },
    Structured { schema: Span, fields: Vec<Atom> },
}

/// A comparison of an `enum` field with a string that is not among its choices.
pub struct ForeignChoice {
    pub span: Span,
    pub text: String,
    pub choices: Rc<Choices>,
}

/// The strings of an `enum`.
#[derive(PartialEq, Eq)]
pub struct Choices {
    pub texts: Vec<Atom>,
    pub declared: Span,
}

/// A position in a filtered list that is taken for one in the list before the filter, or the reverse.
pub struct ShiftedIndex {
    pub span: Span,
    pub filter: Span,
}

/// A decision by the number of agents that said something, in a script that never asks how many answered.
pub struct Tally {
    pub span: Span,
    pub fan_out: Span,
}

pub struct UndefinedName {
    pub span: Span,
    pub name: String,
    /// The most similar name that is defined there.
    pub similar: Option<String>,
}

/// A call that waits for an earlier one.
pub struct Wait {
    pub call: Span,
    pub earlier: Span,
}

/// A use of what rhaiflow leaves out of JavaScript.
pub struct Unsupported {
    pub span: Span,
    pub message: String,
    pub hint: Option<String>,
}
