//! Exceptions, and the errors that the runtime itself throws.

use super::{Cx, Flags, Function, JsString, Key, Kind, Object, Property, Trace, Value, builtins, number};
use crate::text::shortened;

pub type Result<T> = std::result::Result<T, Throw>;

#[derive(Clone)]
pub enum Throw {
    Value(Value),
    /// The run is over, and no script code may see this. [`Cx::halted`] has the reason.
    Halt,
}

impl Throw {
    /// `catch`: gives what was thrown, and passes a halt on.
    pub fn catch(self) -> Result<Value> {
        match self {
            Self::Value(value) => Ok(value),
            Self::Halt => Err(Self::Halt),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    Error,
    Eval,
    Range,
    Reference,
    Syntax,
    Type,
    Uri,
}

/// Text that an error quotes is cut to about this many bytes.
const QUOTE_BYTES: usize = 120;

impl Object {
    /// An error that was made at the current place, with its `stack`.
    pub fn error(cx: &Cx, prototype: Self, message: Option<JsString>) -> Self {
        let trace = cx.trace();
        let error = Self::with_prototype(cx, Some(prototype), Kind::Error(trace.clone()));
        let name = error.quiet_text(cx, "name").unwrap_or_else(|| "Error".into());
        let stack = match &message {
            Some(message) if !message.is_empty() => format!("{name}: {message}{trace}"),
            _ => format!("{name}{trace}"),
        };
        error.put(cx, "stack", Property::Data(stack.into(), Flags::HIDDEN));
        if let Some(message) = message {
            error.put(cx, "message", Property::Data(message.into(), Flags::HIDDEN));
        }
        error
    }

    /// A property, if it can be read without running script code.
    fn quiet(&self, cx: &Cx, name: &str) -> Option<Value> {
        let key = Key::from(name);
        match std::iter::successors(Some(self.clone()), Self::prototype)
            .find_map(|holder| holder.own_property(cx, &key))?
        {
            Property::Data(value, _) => Some(value),
            Property::Accessor { .. } => None,
        }
    }

    fn quiet_text(&self, cx: &Cx, name: &str) -> Option<JsString> {
        match self.quiet(cx, name)? {
            Value::String(text) => Some(text),
            _ => None,
        }
    }
}

impl Value {
    /// How V8 shows a value in an error. It runs no script code.
    pub fn describe(&self, cx: &Cx) -> String {
        match self {
            Self::Undefined => "undefined".into(),
            Self::Null => "null".into(),
            Self::Bool(value) => value.to_string(),
            Self::Number(value) => number::to_text(*value).to_string(),
            Self::String(text) => shortened(&text.to_lossy(), QUOTE_BYTES).into_owned(),
            Self::Symbol(symbol) => symbol.to_string(),
            Self::Object(object) if object.is_array() => "[object Array]".into(),
            Self::Object(object) if object.is_function() => {
                let name = object.quiet_text(cx, "name").unwrap_or_else(|| "".into());
                let is_native = !matches!(object.as_callable(), Some(Function::Made(_)));
                format!("function {name}() {{ {} }}", if is_native { "[native code]" } else { "..." })
            }
            Self::Object(object) => {
                let class = object.quiet(cx, "constructor").and_then(|class| class.as_object()?.quiet_text(cx, "name"));
                class.map_or_else(|| "[object Object]".into(), |class| format!("#<{class}>"))
            }
        }
    }

    /// [`Self::describe`], with a string in quotes.
    pub fn quote(&self, cx: &Cx) -> String {
        match self {
            Self::String(_) => format!("\"{}\"", self.describe(cx)),
            _ => self.describe(cx),
        }
    }
}

impl Cx {
    pub fn error(&self, kind: ErrorKind, message: impl Into<JsString>) -> Throw {
        let error = Object::error(self, builtins::error::prototype(kind).object(), Some(message.into()));
        error.0.data.borrow_mut().raised = true;
        Throw::Value(error.into())
    }

    pub fn type_error(&self, message: impl Into<JsString>) -> Throw {
        self.error(ErrorKind::Type, message)
    }

    pub fn range_error(&self, message: impl Into<JsString>) -> Throw {
        self.error(ErrorKind::Range, message)
    }

    /// The script's own words for what the current operation works on.
    pub fn subject(&self) -> Option<String> {
        let frame = self.top_frame()?;
        let text = frame.code.source().slice(frame.code.subject(frame.mark)?);
        Some(shortened(&text.lines().map(str::trim).collect::<String>(), QUOTE_BYTES).into_owned())
    }

    /// "`x.y` is not a function" and its like.
    pub fn not_a(&self, value: &Value, expected: &str) -> Throw {
        self.type_error(format!("{} is not {expected}", self.subject().unwrap_or_else(|| value.quote(self))))
    }

    /// A script's `throw`.
    pub fn throw(&self, value: Value) -> Throw {
        self.thrown_at.replace(Some((value.clone(), self.trace())));
        Throw::Value(value)
    }

    /// Where an error was made, or where another value was last thrown.
    pub fn origin_of(&self, thrown: &Value) -> Option<Trace> {
        if let Some(Kind::Error(trace)) = thrown.as_object().map(Object::kind).as_deref() {
            return Some(trace.clone());
        }
        self.thrown_at
            .borrow()
            .as_ref()
            .filter(|(last, _)| last.same_value_zero(thrown))
            .map(|(_, trace)| trace.clone())
    }

    /// Whether `thrown` is of the script's own making, and no error of the runtime's.
    pub fn was_thrown_by_script(&self, thrown: &Value) -> bool {
        !thrown.as_object().is_some_and(|error| error.0.data.borrow().raised)
    }
}
