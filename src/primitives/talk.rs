//! `phase`, `log` and `console` (clauses N1 to N3).

use std::rc::Rc;
use std::sync::Arc;

use super::errors::as_json;
use super::{Members, Primitive, Scope};
use crate::js::{Args, Cx, JsString, Result, Value};

/// What a line costs beside its text.
const LINE_BYTES: usize = 128;

/// A value as a prompt, a title or a line (clause A4). It runs no script code.
pub(super) fn text(cx: &Cx, value: &Value) -> JsString {
    match value {
        Value::String(text) => text.clone(),
        Value::Object(object) if object.is_function() => "[function]".into(),
        Value::Object(_) => "[object]".into(),
        _ => value.describe(cx).into(),
    }
}

impl Scope {
    /// A value as text that the report will hold.
    pub(super) fn kept_text(&self, cx: &Cx, value: &Value) -> Result<Arc<str>> {
        let text = text(cx, value);
        let text = text.to_lossy();
        self.host.keep(cx, text.len() + LINE_BYTES).map(|()| text.into())
    }

    fn write_line(&self, cx: &Cx, line: &str) -> Result<Value> {
        self.host.keep(cx, line.len() + LINE_BYTES)?;
        let line = if self.is_child { format!("[{}] {line}", self.workflow.meta().name) } else { line.to_owned() };
        self.host.scheduler().output.log(line);
        Ok(Value::Undefined)
    }
}

pub(super) fn phase(cx: &Cx, scope: &Rc<Scope>, args: &[Value]) -> Result<Value> {
    if !scope.is_child {
        let title = scope.kept_text(cx, args.at(0))?;
        scope.host.scheduler().output.enter_phase(&title);
        scope.phase.replace(Some(title));
    }
    Ok(Value::Undefined)
}

pub(super) fn log(cx: &Cx, scope: &Rc<Scope>, args: &[Value]) -> Result<Value> {
    scope.write_line(cx, &text(cx, args.at(0)).to_lossy())
}

pub(super) fn console(scope: &Rc<Scope>, cx: &Cx) -> Members<5> {
    let plain: Primitive = |cx, scope, parts| print(cx, scope, "", parts);
    let methods: [(_, Primitive); 5] = [
        ("log", plain),
        ("info", plain),
        ("debug", plain),
        ("warn", |cx, scope, parts| print(cx, scope, "[warn] ", parts)),
        ("error", |cx, scope, parts| print(cx, scope, "[error] ", parts)),
    ];
    methods.map(|(name, run)| scope.function(cx, name, 0, run))
}

fn print(cx: &Cx, scope: &Scope, prefix: &str, parts: &[Value]) -> Result<Value> {
    let mut line = prefix.to_owned();
    for (index, part) in parts.iter().enumerate() {
        let json = if part.as_object().is_some() { as_json(cx, part)? } else { None };
        let part = json.unwrap_or_else(|| text(cx, part).to_lossy().into_owned());
        cx.reserve(line.len() + part.len())?;
        line.extend([if index == 0 { "" } else { " " }, &part]);
    }
    scope.write_line(cx, &line)
}
