//! `agent(prompt, opts)` (clauses A1 to A4).

use std::rc::Rc;
use std::sync::Arc;

use super::errors::{Reason, reject};
use super::timers::milliseconds;
use super::{Host, Scope, schemas};
use crate::backend::{AgentId, AgentRequest, Effort, Rejection, Site};
use crate::js::builtins::json;
use crate::js::{self, Args, Cx, Object, Promise, Result, Value};
use crate::report::{Incident, IncidentKind};
use crate::scheduler::{Settlement, Written};

pub(crate) const AGENT_OPTIONS: [&str; 8] =
    ["label", "phase", "schema", "model", "effort", "isolation", "agentType", "stallMs"];

pub(super) fn agent(cx: &Cx, scope: &Rc<Scope>, args: &[Value]) -> Result<Promise> {
    let host = &scope.host;
    let check_cap = || host.scheduler().check_cap().map_err(|reason| reject(cx, reason));
    check_cap()?;
    let (prompt, trace) = (scope.kept_text(cx, args.at(0))?, cx.trace());
    let request = AgentRequest {
        phase: scope.phase.borrow().clone(),
        site: trace.site().map(Site::from),
        ..AgentRequest::of_run(host.scheduler().output.run_id(), prompt)
    };
    let mut reader = OptionReader { cx, scope, request, label: None, written: Written::default() };
    match args.at(1) {
        Value::Undefined | Value::Null => {}
        Value::Object(options) if !options.is_function() && !options.is_array() => reader.read(options)?,
        _ => reader.ignore("its second argument, which is no object"),
    }
    // A getter among the options may have made calls of its own.
    check_cap()?;

    let (promise, lane) = (Promise::new(cx), cx.lane());
    let (agent, refusal) = host.scheduler().call(reader.request.labelled(reader.label), reader.written, lane);
    host.calls.borrow_mut().insert(agent, (promise.clone(), trace));
    report_odd_prompt(scope, agent, args.at(0));
    refusal.map_or(Ok(()), |fault| settle(cx, host, agent, Err(fault)))?;
    Ok(promise)
}

pub(super) fn settle(cx: &Cx, host: &Host, agent: AgentId, settlement: Settlement) -> Result<()> {
    let Some((promise, trace)) = host.calls.borrow_mut().remove(&agent) else { return Ok(()) };
    match settlement {
        Ok(result) => promise.complete(cx, result.map_or(Ok(Value::Null), |result| json::from_serde(cx, &result))),
        Err(fault) => {
            promise.reject(cx, Reason { fault, trace, agent: Some(agent) }.into_value(cx));
            Ok(())
        }
    }
}

/// Tells of a prompt that is, or has been joined from, something that is rarely meant as text.
fn report_odd_prompt(scope: &Scope, agent: AgentId, prompt: &Value) {
    let host = &scope.host;
    let (problem, site) = match prompt {
        Value::String(text) => {
            let Some(blemish) = text.blemish() else { return };
            let site = js::Site { source: scope.workflow.source().clone(), offset: blemish.offset() };
            (format!("`{}` was put into a prompt", blemish.kind().text()), Some(site))
        }
        Value::Bool(_) | Value::Symbol(_) => return,
        Value::Number(number) if !number.is_nan() => return,
        other => {
            let what = match other {
                Value::Undefined => "`undefined`",
                Value::Null => "`null`",
                Value::Number(_) => "`NaN`",
                _ if Promise::cast(other).is_some() => "a promise",
                _ if other.as_function().is_some() => "a function",
                _ => "an object",
            };
            (format!("{what} was given as a prompt"), host.calls.borrow()[&agent].1.site())
        }
    };
    let (site, output) = (site.map(Site::from), &mut host.scheduler().output);
    output.notice_once(&problem, site.as_ref());
    output.incident(Incident {
        kind: IncidentKind::OddPrompt,
        message: problem,
        site,
        error: None,
        agent: Some(agent),
    });
}

/// Clause A2.
struct OptionReader<'a> {
    cx: &'a Cx,
    scope: &'a Scope,
    request: AgentRequest,
    label: Option<Arc<str>>,
    written: Written,
}

impl OptionReader<'_> {
    fn read(&mut self, options: &Object) -> Result<()> {
        for key in options.enumerable_keys(self.cx)? {
            match AGENT_OPTIONS.into_iter().find(|name| key.is(name)) {
                Some(name) => self.option(name, &options.get_enumerable(self.cx, &key)?.unwrap_or_default())?,
                None => self.ignore(&format!("the unknown option `{}`", Value::from(key).describe(self.cx))),
            }
        }
        Ok(())
    }

    fn option(&mut self, name: &str, value: &Value) -> Result<()> {
        let (cx, scope) = (self.cx, self.scope);
        let word = if let Value::String(text) = value { text.as_str() } else { None };
        match (name, value) {
            (_, Value::Undefined | Value::Null) => {}
            ("label", _) => self.label = Some(scope.kept_text(cx, value)?),
            ("phase", _) if scope.is_child => {}
            ("phase", _) => self.request.phase = Some(scope.kept_text(cx, value)?),
            ("schema", _) if !value.is_truthy() => {}
            ("schema", _) => match schemas::compile(cx, scope, value)? {
                Ok(schema) => self.request.schema = Some(schema),
                Err(written) => self.written = written,
            },
            ("model", Value::String(_)) => self.request.model = Some(scope.kept_text(cx, value)?.to_string()),
            ("model", _) => self.refuse(format!("`model` must be a string, and is {}", value.describe(cx))),
            ("effort", _) if let Some(effort) = word.and_then(Effort::from_name) => self.request.effort = Some(effort),
            ("isolation", _) if word == Some("worktree") => self.request.isolated = true,
            ("isolation", _) if word == Some("remote") => {
                self.refuse("`isolation: 'remote'` is not available".to_owned())
            }
            ("agentType", _) => self.request.agent_type = Some(scope.kept_text(cx, value)?.to_string()),
            ("stallMs", Value::Number(amount)) if *amount > 0.0 => self.request.stall = milliseconds(amount.max(1.0)),
            _ => self.ignore(&format!("`{name}: {}`", value.quote(cx))),
        }
        Ok(())
    }

    fn ignore(&self, what: &str) {
        self.scope.host.scheduler().output.notice_once(&format!("agent() ignores {what}"), self.request.site.as_ref());
    }

    fn refuse(&mut self, problem: String) {
        self.written.flaw.get_or_insert_with(|| Rejection::new(format!("agent(): {problem}")));
    }
}
