//! A JavaScript value.

use super::{JsString, Key, Object, Symbol};

#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Undefined,
    Null,
    Bool(bool),
    Number(f64),
    String(JsString),
    Symbol(Symbol),
    Object(Object),
}

impl Value {
    pub fn is_undefined(&self) -> bool {
        matches!(self, Self::Undefined)
    }

    pub fn is_nullish(&self) -> bool {
        matches!(self, Self::Undefined | Self::Null)
    }

    pub fn is_truthy(&self) -> bool {
        match self {
            Self::Undefined | Self::Null => false,
            Self::Bool(value) => *value,
            Self::Number(number) => *number != 0.0 && !number.is_nan(),
            Self::String(text) => !text.is_empty(),
            Self::Symbol(_) | Self::Object(_) => true,
        }
    }

    pub fn as_object(&self) -> Option<&Object> {
        match self {
            Self::Object(object) => Some(object),
            _ => None,
        }
    }

    pub fn as_function(&self) -> Option<&Object> {
        self.as_object().filter(|object| object.is_function())
    }

    pub fn as_array(&self) -> Option<&Object> {
        self.as_object().filter(|object| object.is_array())
    }

    pub fn type_of(&self) -> &'static str {
        match self {
            Self::Undefined => "undefined",
            Self::Bool(_) => "boolean",
            Self::Number(_) => "number",
            Self::String(_) => "string",
            Self::Symbol(_) => "symbol",
            Self::Object(object) if object.is_function() => "function",
            Self::Null | Self::Object(_) => "object",
        }
    }

    /// `===`
    pub fn strict_equals(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Undefined, Self::Undefined) | (Self::Null, Self::Null) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::String(a), Self::String(b)) => a == b,
            (Self::Symbol(a), Self::Symbol(b)) => a == b,
            (Self::Object(a), Self::Object(b)) => a == b,
            _ => false,
        }
    }

    /// `===`, except that NaN equals itself: the equality of `includes`, Map and Set.
    pub fn same_value_zero(&self, other: &Self) -> bool {
        self.strict_equals(other)
            || matches!((self, other), (Self::Number(a), Self::Number(b)) if a.is_nan() && b.is_nan())
    }
}

macro_rules! value_from {
    ($($type:ty => |$value:ident| $make:expr,)*) => {
        $(impl From<$type> for Value {
            fn from($value: $type) -> Self {
                $make
            }
        })*
    };
}

value_from! {
    bool => |value| Self::Bool(value),
    f64 => |number| Self::Number(number),
    i32 => |number| Self::Number(number.into()),
    u32 => |number| Self::Number(number.into()),
    u64 => |number| Self::Number(number as f64),
    usize => |number| Self::Number(number as f64),
    &str => |text| Self::String(text.into()),
    String => |text| Self::String(text.into()),
    JsString => |text| Self::String(text),
    Symbol => |symbol| Self::Symbol(symbol),
    Object => |object| Self::Object(object),
    &Object => |object| Self::Object(object.clone()),
    Key => |key| match key {
        Key::Index(index) => index.to_string().into(),
        Key::Name(name) => Self::String(name.into()),
        Key::Symbol(symbol) => Self::Symbol(symbol),
    },
}
