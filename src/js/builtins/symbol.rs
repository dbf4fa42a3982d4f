//! `Symbol`.

use super::table::{class, namespace, symbol_method, wrapped};
use crate::js::{Args, Builtin, Constant, Cx, Member, Result, Symbol, Value, WellKnown};

pub static CONSTRUCTOR: Builtin = class(
    "Symbol",
    0,
    create,
    |cx, _, _| Err(cx.type_error("Symbol is not a constructor")),
    &[
        Member::builtin("prototype", &PROTOTYPE),
        Member::method("for", 1, |cx, _, args| Ok(Symbol::registered(args.at(0).to_js_string(cx)?).into())),
        Member::method("keyFor", 1, key_for),
        well_known(WellKnown::AsyncIterator),
        well_known(WellKnown::HasInstance),
        well_known(WellKnown::Iterator),
        well_known(WellKnown::ToPrimitive),
        well_known(WellKnown::ToStringTag),
        Member::Unsupported("asyncDispose"),
        Member::Unsupported("dispose"),
        Member::Unsupported("isConcatSpreadable"),
        Member::Unsupported("match"),
        Member::Unsupported("matchAll"),
        Member::Unsupported("replace"),
        Member::Unsupported("search"),
        Member::Unsupported("species"),
        Member::Unsupported("split"),
        Member::Unsupported("unscopables"),
    ],
);

pub static PROTOTYPE: Builtin = namespace(
    "Symbol.prototype",
    &[
        Member::builtin("constructor", &CONSTRUCTOR),
        Member::getter("get description", |cx, this, _| Ok(description(&this_symbol(cx, this, "description")?))),
        Member::method("toString", 0, |cx, this, _| Ok(this_symbol(cx, this, "toString")?.to_string().into())),
        Member::method("valueOf", 0, value_of),
        symbol_method(WellKnown::ToPrimitive, "[Symbol.toPrimitive]", 1, value_of),
        Member::tag("Symbol"),
    ],
);

const fn well_known(symbol: WellKnown) -> Member {
    Member::constant(symbol.name(), Constant::Symbol(symbol))
}

fn create(cx: &Cx, _: &Value, args: &[Value]) -> Result<Value> {
    let description = args.first().filter(|description| !description.is_undefined());
    Ok(Symbol::new(description.map(|description| description.to_js_string(cx)).transpose()?).into())
}

fn key_for(cx: &Cx, _: &Value, args: &[Value]) -> Result<Value> {
    match args.at(0) {
        Value::Symbol(symbol) if symbol.is_registered() => Ok(description(symbol)),
        Value::Symbol(_) => Ok(Value::Undefined),
        other => Err(cx.type_error(format!("{} is not a symbol", other.describe(cx)))),
    }
}

fn description(symbol: &Symbol) -> Value {
    symbol.description().cloned().map_or(Value::Undefined, Value::from)
}

fn value_of(cx: &Cx, this: &Value, _: &[Value]) -> Result<Value> {
    this_symbol(cx, this, "valueOf").map(Value::from)
}

fn this_symbol(cx: &Cx, this: &Value, method: &str) -> Result<Symbol> {
    match wrapped(this).as_ref().unwrap_or(this) {
        Value::Symbol(symbol) => Ok(symbol.clone()),
        _ => Err(cx.type_error(format!("Symbol.prototype.{method} requires that 'this' be a Symbol"))),
    }
}
