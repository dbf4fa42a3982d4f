//! JavaScript's conversions between types.

use super::{Cx, JsString, Key, Kind, Object, Result, Value, WellKnown, number};

/// What an object is being converted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hint {
    Default,
    Number,
    String,
}

impl Object {
    /// Conversion by `valueOf` and `toString`.
    pub fn to_ordinary_primitive(&self, cx: &Cx, hint: Hint) -> Result<Value> {
        for name in if hint == Hint::String { ["toString", "valueOf"] } else { ["valueOf", "toString"] } {
            if let Some(method) = self.get(cx, name)?.as_function() {
                let result = method.call(cx, &self.into(), &[])?;
                if result.as_object().is_none() {
                    return Ok(result);
                }
            }
        }
        Err(no_primitive(cx))
    }
}

fn no_primitive(cx: &Cx) -> super::Throw {
    cx.type_error("Cannot convert object to primitive value")
}

impl Value {
    pub fn to_primitive(&self, cx: &Cx, hint: Hint) -> Result<Self> {
        let Self::Object(object) = self else { return Ok(self.clone()) };
        let Some(convert) = self.method(cx, WellKnown::ToPrimitive)? else {
            return object.to_ordinary_primitive(cx, hint);
        };
        let hint = match hint {
            Hint::Default => "default",
            Hint::Number => "number",
            Hint::String => "string",
        };
        match convert.call(cx, self, &[hint.into()])? {
            Self::Object(_) => Err(no_primitive(cx)),
            primitive => Ok(primitive),
        }
    }

    #[inline]
    pub fn to_number(&self, cx: &Cx) -> Result<f64> {
        if let Self::Number(number) = self { Ok(*number) } else { self.convert_to_number(cx) }
    }

    fn convert_to_number(&self, cx: &Cx) -> Result<f64> {
        Ok(match self {
            Self::Number(number) => *number,
            Self::Undefined => f64::NAN,
            Self::Null => 0.0,
            Self::Bool(value) => u8::from(*value).into(),
            Self::String(text) => {
                text.scan(cx)?;
                text.as_str().map_or(f64::NAN, number::parse)
            }
            Self::Symbol(_) => return Err(cx.type_error("Cannot convert a Symbol value to a number")),
            Self::Object(_) => self.to_primitive(cx, Hint::Number)?.to_number(cx)?,
        })
    }

    /// A whole number or an infinity. NaN and -0 give 0.
    pub fn to_integer(&self, cx: &Cx) -> Result<f64> {
        let number = self.to_number(cx)?;
        Ok(if number.is_nan() { 0.0 } else { number.trunc() + 0.0 })
    }

    pub fn to_length(&self, cx: &Cx) -> Result<u64> {
        Ok(self.to_integer(cx)?.clamp(0.0, number::MAX_SAFE_INTEGER) as u64)
    }

    /// A position as `slice` reads it: counted from the end if negative, and kept within `0..=length`.
    pub fn to_position(&self, cx: &Cx, length: u64, if_undefined: u64) -> Result<u64> {
        if self.is_undefined() {
            return Ok(if_undefined);
        }
        let position = self.to_integer(cx)?;
        let position = if position < 0.0 { position + length as f64 } else { position };
        Ok(position.clamp(0.0, length as f64) as u64)
    }

    pub fn to_uint32(&self, cx: &Cx) -> Result<u32> {
        self.to_number(cx).map(number::wrap_to_u32)
    }

    pub fn to_int32(&self, cx: &Cx) -> Result<i32> {
        self.to_uint32(cx).map(u32::cast_signed)
    }

    pub fn to_js_string(&self, cx: &Cx) -> Result<JsString> {
        Ok(match self {
            Self::String(text) => text.clone(),
            Self::Number(value) => number::to_text(*value),
            Self::Undefined | Self::Null | Self::Bool(_) => self.describe(cx).into(),
            Self::Symbol(_) => return Err(cx.type_error("Cannot convert a Symbol value to a string")),
            Self::Object(_) => self.to_primitive(cx, Hint::String)?.to_js_string(cx)?,
        })
    }

    pub fn to_key(&self, cx: &Cx) -> Result<Key> {
        Ok(match self {
            Self::Number(number) if *number as u32 as f64 == *number => Key::from(*number as u64),
            Self::Symbol(symbol) => Key::Symbol(symbol.clone()),
            Self::Object(_) => self.to_primitive(cx, Hint::String)?.to_key(cx)?,
            _ => {
                let name = self.to_js_string(cx)?;
                name.scan(cx)?;
                name.into()
            }
        })
    }

    pub fn to_object(&self, cx: &Cx) -> Result<Object> {
        match (self, self.primitive_prototype()) {
            (Self::Object(object), _) => Ok(object.clone()),
            (_, None) => Err(cx.type_error("Cannot convert undefined or null to object")),
            (_, prototype) => Ok(Object::with_prototype(cx, prototype, Kind::Primitive(self.clone()))),
        }
    }
}
