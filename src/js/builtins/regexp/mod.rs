//! `RegExp`.
//!
//! The engine is our own because a match must end by the run's limits, which no crate with JavaScript's semantics
//! allows: [`parser`] reads a pattern, [`program`] compiles it and [`matcher`] runs it.

mod charset;
mod instance;
mod matcher;
mod parser;
mod program;
mod syntax;

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

pub(super) use self::instance::RegExp;
use self::program::Program;
pub use self::syntax::PatternError;
use self::syntax::{Flag, FlagSet};
use super::string::Piece;
use super::table::{class, incompatible, namespace};
use crate::js::{
    Args, Builtin, Cx, ErrorKind, Flags, JsString, Kind, Member, Object, Property, Result, StringBuilder, Value, key,
};

/// The total weight of the programs that a thread keeps, which is about 3 MB.
const CACHE_WEIGHT: usize = 1 << 16;
const ENTRY_WEIGHT: usize = 8;

pub static CONSTRUCTOR: Builtin = class(
    "RegExp",
    2,
    call,
    construct,
    &[
        Member::builtin("prototype", &PROTOTYPE),
        Member::Unsupported("escape"),
        Member::Unsupported("input"),
        Member::Unsupported("lastMatch"),
        Member::Unsupported("lastParen"),
        Member::Unsupported("leftContext"),
        Member::Unsupported("rightContext"),
        Member::Unsupported("$_"),
        Member::Unsupported("$&"),
        Member::Unsupported("$+"),
        Member::Unsupported("$`"),
        Member::Unsupported("$'"),
        Member::Unsupported("$1"),
        Member::Unsupported("$2"),
        Member::Unsupported("$3"),
        Member::Unsupported("$4"),
        Member::Unsupported("$5"),
        Member::Unsupported("$6"),
        Member::Unsupported("$7"),
        Member::Unsupported("$8"),
        Member::Unsupported("$9"),
    ],
);

pub static PROTOTYPE: Builtin = namespace(
    "RegExp.prototype",
    &[
        Member::builtin("constructor", &CONSTRUCTOR),
        Member::method("exec", 1, exec),
        Member::method("test", 1, test),
        Member::method("toString", 0, to_string),
        Member::getter("get source", source),
        Member::getter("get flags", flags),
        Member::getter("get dotAll", |cx, this, _| flag(cx, this, Flag::DotAll)),
        Member::getter("get global", |cx, this, _| flag(cx, this, Flag::Global)),
        Member::getter("get hasIndices", |cx, this, _| flag(cx, this, Flag::HasIndices)),
        Member::getter("get ignoreCase", |cx, this, _| flag(cx, this, Flag::IgnoreCase)),
        Member::getter("get multiline", |cx, this, _| flag(cx, this, Flag::Multiline)),
        Member::getter("get sticky", |cx, this, _| flag(cx, this, Flag::Sticky)),
        Member::getter("get unicode", |cx, this, _| flag(cx, this, Flag::Unicode)),
        Member::getter("get unicodeSets", |cx, this, _| flag(cx, this, Flag::UnicodeSets)),
        Member::Unsupported("compile"),
    ],
);

/// Checks a literal before the run.
#[cfg(feature = "javascript")]
pub fn check(pattern: &str, flags: &str) -> std::result::Result<(), PatternError> {
    let flags = FlagSet::parse(flags).ok_or(PatternError::Syntax("Invalid flags"))?;
    parser::parse(&pattern.encode_utf16().collect::<Vec<_>>(), flags).map(drop)
}

/// A regex literal.
pub fn create(cx: &Cx, pattern: &JsString, flags: &JsString) -> Result<Object> {
    Ok(instantiate(cx, Object::instance(cx, &PROTOTYPE, Kind::Internal(compile(cx, pattern, flags)?))))
}

pub fn is_regexp(object: &Object) -> bool {
    object.internal::<Program>().is_some()
}

fn instantiate(cx: &Cx, object: Object) -> Object {
    object.put(cx, key!("lastIndex"), Property::Data(0.into(), Flags::PERMANENT));
    object
}

#[derive(Default)]
struct Cache {
    programs: FxHashMap<(JsString, FlagSet), Rc<Program>>,
    weight: usize,
}

fn compile(cx: &Cx, pattern: &JsString, letters: &JsString) -> Result<Rc<Program>> {
    thread_local! {
        static CACHE: RefCell<Cache> = RefCell::default();
    }
    let shown = |text: &JsString| Value::from(text.clone()).describe(cx);
    let flags = letters.as_str().and_then(FlagSet::parse).ok_or_else(|| {
        cx.error(ErrorKind::Syntax, format!("Invalid flags supplied to RegExp constructor '{}'", shown(letters)))
    })?;
    pattern.scan(cx)?;
    let key = (pattern.clone(), flags);
    if let Some(program) = CACHE.with_borrow(|cache| cache.programs.get(&key).cloned()) {
        return Ok(program);
    }

    cx.reserve(2 * pattern.len())?;
    let tree = parser::parse(pattern.units(), flags).map_err(|error| match error {
        PatternError::Unsupported(feature) => cx.unsupported(feature),
        PatternError::Syntax(reason) => {
            let message = format!("Invalid regular expression: /{}/{}: {reason}", shown(pattern), flags.letters());
            cx.work(pattern.len()).err().unwrap_or_else(|| cx.error(ErrorKind::Syntax, message))
        }
    })?;
    let program = Rc::new(Program::compile(pattern.clone(), flags, tree));
    cx.work(program.weight)?;
    let weight = program.weight + ENTRY_WEIGHT;
    if weight <= CACHE_WEIGHT {
        CACHE.with_borrow_mut(|cache| {
            if cache.weight + weight > CACHE_WEIGHT {
                *cache = Cache::default();
            }
            cache.weight += weight;
            cache.programs.insert(key, program.clone());
        });
    }
    Ok(program)
}

/// The program that `new RegExp(pattern, flags)` holds.
fn compile_values(cx: &Cx, pattern: &Value, flags: &Value) -> Result<Rc<Program>> {
    let text = |value: &Value| if value.is_undefined() { Ok("".into()) } else { value.to_js_string(cx) };
    match pattern.as_object().and_then(Object::internal::<Program>) {
        Some(program) if flags.is_undefined() => Ok(program),
        Some(program) => compile(cx, &program.source, &text(flags)?),
        None => compile(cx, &text(pattern)?, &text(flags)?),
    }
}

fn call(cx: &Cx, _: &Value, args: &[Value]) -> Result<Value> {
    let constructor = CONSTRUCTOR.object();
    if let (Value::Object(pattern), Value::Undefined) = (args.at(0), args.at(1))
        && is_regexp(pattern)
        && pattern.get(cx, "constructor")?.as_object() == Some(&constructor)
    {
        return Ok(pattern.into());
    }
    construct(cx, args, &constructor)
}

fn construct(cx: &Cx, args: &[Value], new_target: &Object) -> Result<Value> {
    let kind = Kind::Internal(compile_values(cx, args.at(0), args.at(1))?);
    Ok(instantiate(cx, Object::instance_for(cx, new_target, &PROTOTYPE, kind)?).into())
}

fn exec(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    let regexp = RegExp::of(this).ok_or_else(|| incompatible(cx, "RegExp.prototype.exec", this))?;
    regexp.exec(cx, &args.at(0).to_js_string(cx)?)
}

fn test(cx: &Cx, this: &Value, args: &[Value]) -> Result<Value> {
    expect_object(cx, this, "RegExp.prototype.test")?;
    let subject = args.at(0).to_js_string(cx)?;
    if let Some(regexp) = RegExp::of(this).filter(RegExp::is_plain) {
        return Ok(regexp.next_match(cx, &subject)?.is_some().into());
    }
    let (method, args) = (this.get(cx, "exec")?, [subject.into()]);
    match method.as_function().map_or_else(|| exec(cx, this, &args), |method| method.call(cx, this, &args))? {
        Value::Object(_) => Ok(true.into()),
        Value::Null => Ok(false.into()),
        other => Err(cx.type_error(format!("{} is not an object or null", other.describe(cx)))),
    }
}

fn expect_object<'a>(cx: &Cx, this: &'a Value, method: &str) -> Result<&'a Object> {
    this.as_object().ok_or_else(|| incompatible(cx, method, this))
}

fn to_string(cx: &Cx, this: &Value, _: &[Value]) -> Result<Value> {
    let object = expect_object(cx, this, "RegExp.prototype.toString")?;
    let mut text = StringBuilder::new(cx);
    for part in ["source", "flags"] {
        text.push_str("/")?;
        text.push(&object.get(cx, part)?.to_js_string(cx)?)?;
    }
    text.finish().map(Value::from)
}

/// The program of a getter's receiver. `RegExp.prototype` itself has none, and that is no error.
fn program_for_getter(cx: &Cx, this: &Value, name: &str) -> Result<Option<Rc<Program>>> {
    match this.as_object() {
        Some(object) if is_regexp(object) || *object == PROTOTYPE.object() => Ok(object.internal()),
        _ => Err(cx.type_error(format!("RegExp.prototype.{name} getter called on non-RegExp object"))),
    }
}

fn flag(cx: &Cx, this: &Value, flag: Flag) -> Result<Value> {
    let program = program_for_getter(cx, this, flag.property())?;
    Ok(program.map_or(Value::Undefined, |program| program.flags.has(flag).into()))
}

fn flags(cx: &Cx, this: &Value, _: &[Value]) -> Result<Value> {
    let (object, mut letters) = (expect_object(cx, this, "RegExp.prototype.flags")?, String::new());
    for flag in Flag::ALL {
        letters.extend(object.get(cx, flag.property())?.is_truthy().then(|| flag.letter()));
    }
    Ok(letters.into())
}

/// The pattern as a literal would spell it.
fn source(cx: &Cx, this: &Value, _: &[Value]) -> Result<Value> {
    let Some(program) = program_for_getter(cx, this, "source")?.filter(|program| !program.source.is_empty()) else {
        return Ok("(?:)".into());
    };
    let (mut text, mut escaped, mut in_class) = (StringBuilder::new(cx), false, false);
    for &unit in program.source.units() {
        let character = char::from_u32(unit.into());
        let spelling = match character {
            Some('\n') => Some("n"),
            Some('\r') => Some("r"),
            Some('\u{2028}') => Some("u2028"),
            Some('\u{2029}') => Some("u2029"),
            Some('/') if !in_class => Some("/"),
            _ => None,
        };
        match spelling {
            Some(spelling) => {
                [if escaped { "" } else { "\\" }, spelling].iter().try_for_each(|part| text.push_str(part))?
            }
            None => Piece::Utf16(&[unit]).append_to(&mut text)?,
        }
        if let (Some(bracket @ ('[' | ']')), false) = (character, escaped) {
            in_class = bracket == '[';
        }
        escaped = !escaped && character == Some('\\');
    }
    text.finish().map(Value::from)
}
