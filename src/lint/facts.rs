//! What was found out about a script, in terms that both languages share. Rules judge these facts.

use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::meta::Meta;
use crate::runtime::ChildRef;
use crate::source::{Source, Span};

#[derive(Default)]
pub struct Facts {
    pub meta: Meta,
    pub meta_literal: Sketch,
    pub comments: Vec<Span>,
    /// The outermost templates that run over several lines, in source order.
    pub long_texts: Vec<Span>,
    /// Calls of primitives. One in a helper function appears once for each way in which the helper is called.
    pub calls: Vec<Call>,
    /// The values that clause V2 copies.
    pub copied: Vec<Sketch>,
    pub returns_value: bool,
    pub undefined_names: Vec<UndefinedName>,
    pub endless_budget_loops: Vec<Span>,
    pub dereferences: Vec<Dereference>,
    pub promise_uses: Vec<PromiseUse>,
    /// The `forEach` calls whose callbacks give promises.
    pub async_for_each: Vec<Span>,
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
        let calls =
            self.calls.iter().filter(|call| matches!(call.primitive, Primitive::Parallel | Primitive::Pipeline));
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

/// As much as is certain about a value, and the expression that gave it.
#[derive(Clone, Default)]
pub struct Sketch {
    pub span: Span,
    pub kind: Kind,
}

#[derive(Clone, Default)]
pub enum Kind {
    #[default]
    Unknown,
    Undefined,
    Null,
    Boolean(Option<bool>),
    Number(Option<f64>),
    Text(Option<String>),
    List(Box<ListSketch>),
    Record {
        fields: Vec<Field>,
        /// Whether it has just these fields, always.
        is_exact: bool,
    },
    Function,
    Promise,
    /// What a call of `agent` gives in Rhai.
    Answer,
    /// An instance of the built-in class with this name.
    Instance(&'static str),
}

#[derive(Clone, Default)]
pub struct ListSketch {
    /// Each item if `is_exact`, and otherwise at most one that stands for all.
    pub items: Vec<Sketch>,
    pub is_exact: bool,
    pub length: Option<usize>,
    /// The schema that lets an agent make the list as long as it likes.
    pub unbounded_by: Option<Span>,
    /// The `slice(0, n)` that has shortened it.
    pub cut: Option<Span>,
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub key: Span,
    pub value: Sketch,
}

impl Sketch {
    pub fn fields(&self) -> &[Field] {
        if let Kind::Record { fields, .. } = &self.kind { fields } else { &[] }
    }

    pub fn get(&self, name: &str) -> Option<&Self> {
        self.fields().iter().find(|field| field.name == name).map(|field| &field.value)
    }

    pub fn list(&self) -> Option<&ListSketch> {
        if let Kind::List(list) = &self.kind { Some(list) } else { None }
    }

    pub fn items(&self) -> &[Self] {
        self.list().map_or(&[], |list| &list.items)
    }

    /// The value and all that it holds.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let part = pending.pop()?;
            pending.extend(part.items().iter().chain(part.fields().iter().map(|field| &field.value)));
            Some(part)
        })
    }

    pub fn text(&self) -> Option<&str> {
        if let Kind::Text(text) = &self.kind { text.as_deref() } else { None }
    }

    /// What to call the value in a message. `None` if it is unknown or absent, which no rule holds against a script.
    pub fn noun(&self) -> Option<String> {
        Some(match self.kind {
            Kind::Unknown | Kind::Undefined | Kind::Null => return None,
            Kind::Boolean(_) => "a boolean".into(),
            Kind::Number(_) => "a number".into(),
            Kind::Text(_) => "a string".into(),
            Kind::List(_) => "an array".into(),
            Kind::Record { .. } => "an object".into(),
            Kind::Function => "a function".into(),
            Kind::Promise => "a promise".into(),
            Kind::Answer => "an agent's answer".into(),
            Kind::Instance(class) => format!("a {class}"),
        })
    }

    /// The value as JSON, if all of it is known but the wording of a `description`.
    pub fn to_json(&self) -> Option<Value> {
        Some(match &self.kind {
            Kind::Null => Value::Null,
            Kind::Boolean(value) => (*value)?.into(),
            Kind::Number(value) => {
                value.map(|value| if value.fract() == 0.0 { (value as i64).into() } else { value.into() })?
            }
            Kind::Text(text) => text.clone()?.into(),
            Kind::List(list) if list.is_exact => list.items.iter().map(Self::to_json).collect::<Option<_>>()?,
            Kind::Record { fields, is_exact: true } => {
                let entry = |field: &Field| match field.value.kind {
                    Kind::Text(None) if field.name == "description" => Some((field.name.clone(), "".into())),
                    _ => Some((field.name.clone(), field.value.to_json()?)),
                };
                let present = fields.iter().filter(|field| !matches!(field.value.kind, Kind::Undefined));
                Value::Object(present.map(entry).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }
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
    Structured { schema: Span, fields: Vec<String> },
}

/// A comparison of an `enum` field with a string that is not among its choices.
pub struct ForeignChoice {
    pub span: Span,
    pub text: String,
    pub choices: Vec<String>,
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
