//! `Date`. Local time is UTC, and there is no clock (J5).

mod calendar;
mod format;
mod parse;

use std::cell::Cell;
use std::rc::Rc;

use self::calendar::{Field, Moment, clip, time_of};
use self::format::Shown;
use super::number::locale::Options;
use super::table::{class, incompatible, namespace, symbol_method};
use crate::js::{
    Args, Builtin, Cx, ErrorKind, Hint, JsString, Kind, Member, MemberKey, Object, Result, Throw, Value, WellKnown,
};

const INVALID: &str = "Invalid Date";
/// No date is written this long, and reading is not broken off for the limits.
const MAX_TEXT_LENGTH: usize = 1 << 20;

pub static CONSTRUCTOR: Builtin = class(
    "Date",
    7,
    now,
    construct,
    &[
        Member::builtin("prototype", &PROTOTYPE),
        Member::method("now", 0, now),
        Member::method("parse", 1, |cx, _, args| parse(cx, &args.at(0).to_js_string(cx)?).map(Value::from)),
        Member::method("UTC", 7, |cx, _, args| time_from_arguments(cx, args).map(Value::from)),
    ],
);

macro_rules! getter {
    ($name:literal, $read:expr) => {
        Member::method($name, 0, |cx, this, _| Ok(moment(cx, this)?.map_or(f64::NAN, $read).into()))
    };
}

/// A setter takes its own field and the smaller ones of the date or of the clock.
macro_rules! setter {
    ($name:literal, $field:ident, $length:literal) => {
        Member::method($name, $length, |cx, this, args| set_fields(cx, this, args, Field::$field, $length))
    };
}

pub static PROTOTYPE: Builtin = namespace(
    "Date.prototype",
    &[
        Member::builtin("constructor", &CONSTRUCTOR),
        getter!("getDate", |moment| moment.day as f64),
        getter!("getDay", |moment| moment.weekday as f64),
        getter!("getFullYear", |moment| moment.year as f64),
        getter!("getHours", |moment| moment.hour as f64),
        getter!("getMilliseconds", |moment| moment.millisecond as f64),
        getter!("getMinutes", |moment| moment.minute as f64),
        getter!("getMonth", |moment| moment.month as f64),
        getter!("getSeconds", |moment| moment.second as f64),
        Member::method("getTime", 0, get_time),
        getter!("getTimezoneOffset", |_| 0.0),
        getter!("getUTCDate", |moment| moment.day as f64),
        getter!("getUTCDay", |moment| moment.weekday as f64),
        getter!("getUTCFullYear", |moment| moment.year as f64),
        getter!("getUTCHours", |moment| moment.hour as f64),
        getter!("getUTCMilliseconds", |moment| moment.millisecond as f64),
        getter!("getUTCMinutes", |moment| moment.minute as f64),
        getter!("getUTCMonth", |moment| moment.month as f64),
        getter!("getUTCSeconds", |moment| moment.second as f64),
        getter!("getYear", |moment| (moment.year - 1900) as f64),
        setter!("setDate", Day, 1),
        setter!("setFullYear", Year, 3),
        setter!("setHours", Hour, 4),
        setter!("setMilliseconds", Millisecond, 1),
        setter!("setMinutes", Minute, 3),
        setter!("setMonth", Month, 2),
        setter!("setSeconds", Second, 2),
        Member::method("setTime", 1, |cx, this, args| Ok(receiver(cx, this)?.set(clip(args.at(0).to_number(cx)?)))),
        setter!("setUTCDate", Day, 1),
        setter!("setUTCFullYear", Year, 3),
        setter!("setUTCHours", Hour, 4),
        setter!("setUTCMilliseconds", Millisecond, 1),
        setter!("setUTCMinutes", Minute, 3),
        setter!("setUTCMonth", Month, 2),
        setter!("setUTCSeconds", Second, 2),
        Member::method("setYear", 1, |cx, this, args| {
            receiver(cx, this)?;
            set_fields(cx, this, &[full_year(args.at(0).to_number(cx)?).into()], Field::Year, 1)
        }),
        Member::method("toDateString", 0, |cx, this, _| text(cx, this, Moment::date_text)),
        Member::method("toISOString", 0, |cx, this, _| {
            Ok(moment(cx, this)?.ok_or_else(|| cx.range_error("Invalid time value"))?.iso_text().into())
        }),
        Member::method("toJSON", 1, to_json),
        Member::method("toLocaleDateString", 0, |cx, this, args| {
            localized(cx, this, args, "toLocaleDateString", Shown::Date)
        }),
        Member::method("toLocaleString", 0, |cx, this, args| localized(cx, this, args, "toLocaleString", Shown::Both)),
        Member::method("toLocaleTimeString", 0, |cx, this, args| {
            localized(cx, this, args, "toLocaleTimeString", Shown::Time)
        }),
        Member::method("toString", 0, |cx, this, _| text(cx, this, Moment::text)),
        Member::method("toTimeString", 0, |cx, this, _| text(cx, this, Moment::time_text)),
        Member::method("toUTCString", 0, |cx, this, _| text(cx, this, Moment::utc_text)),
        Member::Alias(MemberKey::Name("toGMTString"), "toUTCString"),
        Member::method("valueOf", 0, get_time),
        symbol_method(WellKnown::ToPrimitive, "[Symbol.toPrimitive]", 1, to_primitive),
        Member::Unsupported("toTemporalInstant"),
    ],
);

/// Milliseconds since 1970, or NaN.
struct Time(Cell<f64>);

impl Time {
    fn set(&self, time: f64) -> Value {
        self.0.set(time);
        time.into()
    }
}

pub fn is_date(object: &Object) -> bool {
    object.internal::<Time>().is_some()
}

/// The error of J5. `subject` ends in its verb.
pub(super) fn nondeterministic(cx: &Cx, subject: &str) -> Throw {
    cx.error(ErrorKind::Error, format!("{subject} unavailable in workflow scripts (breaks resume)."))
}

fn now(cx: &Cx, _: &Value, _: &[Value]) -> Result<Value> {
    Err(nondeterministic(cx, "Date.now() / new Date() are"))
}

fn parse(cx: &Cx, text: &JsString) -> Result<f64> {
    if text.len() > MAX_TEXT_LENGTH {
        return Err(cx.unsupported("Date.parse of more than 1 MiB of text"));
    }
    cx.work(text.len())?;
    Ok(parse::parse(&text.to_lossy()))
}

fn construct(cx: &Cx, args: &[Value], new_target: &Object) -> Result<Value> {
    let time = match args {
        [] => return now(cx, &Value::Undefined, args),
        [only] => match only.as_object().and_then(Object::internal::<Time>) {
            Some(time) => time.0.get(),
            None => match only.to_primitive(cx, Hint::Default)? {
                Value::String(text) => parse(cx, &text)?,
                number => clip(number.to_number(cx)?),
            },
        },
        _ => time_from_arguments(cx, args)?,
    };
    Object::instance_for(cx, new_target, &PROTOTYPE, Kind::Internal(Rc::new(Time(time.into())))).map(Value::from)
}

/// Two digits mean the twentieth century.
fn full_year(year: f64) -> f64 {
    if (0.0..=99.0).contains(&year.trunc()) { 1900.0 + year.trunc() } else { year }
}

fn time_from_arguments(cx: &Cx, args: &[Value]) -> Result<f64> {
    let mut fields = [f64::NAN, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0];
    for (field, value) in fields.iter_mut().zip(args) {
        *field = value.to_number(cx)?;
    }
    fields[Field::Year as usize] = full_year(fields[Field::Year as usize]);
    Ok(time_of(fields))
}

fn receiver(cx: &Cx, this: &Value) -> Result<Rc<Time>> {
    this.as_object().and_then(Object::internal).ok_or_else(|| cx.type_error("this is not a Date object."))
}

fn moment(cx: &Cx, this: &Value) -> Result<Option<Moment>> {
    Ok(Moment::at(receiver(cx, this)?.0.get()))
}

fn get_time(cx: &Cx, this: &Value, _: &[Value]) -> Result<Value> {
    Ok(receiver(cx, this)?.0.get().into())
}

fn set_fields(cx: &Cx, this: &Value, args: &[Value], first: Field, most: usize) -> Result<Value> {
    let time = receiver(cx, this)?;
    // Only a year can start an invalid date afresh.
    let old = Moment::at(time.0.get()).or_else(|| Moment::at(0.0).filter(|_| matches!(first, Field::Year)));
    let mut fields = old.as_ref().map(Moment::fields).unwrap_or_default();
    for index in 0..args.len().clamp(1, most) {
        fields[first as usize + index] = args.at(index).to_number(cx)?;
    }
    Ok(old.map_or(f64::NAN.into(), |_| time.set(time_of(fields))))
}

fn text(cx: &Cx, this: &Value, write: fn(&Moment) -> String) -> Result<Value> {
    Ok(moment(cx, this)?.map_or_else(|| INVALID.into(), |moment| write(&moment).into()))
}

fn localized(cx: &Cx, this: &Value, args: &[Value], method: &str, shown: Shown) -> Result<Value> {
    let Some(moment) = moment(cx, this)? else { return Ok(INVALID.into()) };
    format::localized(&moment, shown, &Options::new(cx, "Date", method, args)?).map(Value::from)
}

fn to_json(cx: &Cx, this: &Value, _: &[Value]) -> Result<Value> {
    let date = Value::from(this.to_object(cx)?);
    match date.to_primitive(cx, Hint::Number)? {
        Value::Number(time) if !time.is_finite() => Ok(Value::Null),
        _ => date.invoke(cx, "toISOString", &[]),
    }
}

fn to_primitive(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let object = this.as_object().ok_or_else(|| incompatible(cx, "Date.prototype[Symbol.toPrimitive]", this))?;
    let hint = match args.at(0) {
        Value::String(hint) if *hint == "string" || *hint == "default" => Hint::String,
        Value::String(hint) if *hint == "number" => Hint::Number,
        other => return Err(cx.type_error(format!("Invalid hint: {}", other.describe(cx)))),
    };
    object.to_ordinary_primitive(cx, hint)
}
