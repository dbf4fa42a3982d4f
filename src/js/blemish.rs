//! Remembers where a value that is rarely meant as text was joined into a string.

use std::num::NonZeroU32;

use super::{Cx, Kind, Value};

/// What turned into text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BlemishKind {
    Undefined = 1,
    Null,
    NaN,
    Object,
    Promise,
}

impl BlemishKind {
    const ALL: [Self; 5] = [Self::Undefined, Self::Null, Self::NaN, Self::Object, Self::Promise];

    /// The text that it became.
    pub fn text(self) -> &'static str {
        match self {
            Self::Undefined => "undefined",
            Self::Null => "null",
            Self::NaN => "NaN",
            Self::Object => "[object Object]",
            Self::Promise => "[object Promise]",
        }
    }
}

/// A kind and an offset in the script, packed so that every string can carry one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Blemish(NonZeroU32);

impl Blemish {
    const KIND_BITS: u32 = 3;

    /// The blemish of `value` being joined into a string as `text` at the current place, if it is one.
    pub fn of(cx: &Cx, value: &Value, text: &super::JsString) -> Option<Self> {
        let kind = match value {
            Value::Undefined => BlemishKind::Undefined,
            Value::Null => BlemishKind::Null,
            Value::Number(number) if number.is_nan() => BlemishKind::NaN,
            Value::Object(object) if matches!(*object.kind(), Kind::Promise(_)) => BlemishKind::Promise,
            Value::Object(_) if *text == BlemishKind::Object.text() => BlemishKind::Object,
            _ => return None,
        };
        NonZeroU32::new(cx.site()?.offset << Self::KIND_BITS | kind as u32).map(Self)
    }

    pub fn kind(self) -> BlemishKind {
        BlemishKind::ALL[(self.0.get() % (1 << Self::KIND_BITS)) as usize - 1]
    }

    pub fn offset(self) -> u32 {
        self.0.get() >> Self::KIND_BITS
    }
}
