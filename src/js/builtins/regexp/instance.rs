//! What `exec` and the methods of strings do with a regular expression.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use super::matcher::Captures;
use super::program::Program;
use super::syntax::Flag;
use super::{PROTOTYPE, compile_values, instantiate};
use crate::js::builtins::iterator;
use crate::js::builtins::string::{Found, Piece, Replacement, code_point_of};
use crate::js::builtins::table::derived;
use crate::js::{Builtin, Cx, JsString, Kind, Member, NativeIterator, Object, Result, StringBuilder, Value, key};

static ITERATOR_PROTOTYPE: Builtin = derived(
    "RegExp String Iterator",
    &iterator::PROTOTYPE,
    &[Member::method("next", 0, iterator::next::<MatchIterator>), Member::tag("RegExp String Iterator")],
);

pub struct RegExp {
    object: Object,
    program: Rc<Program>,
}

impl RegExp {
    pub fn of(value: &Value) -> Option<Self> {
        let object = value.as_object()?;
        Some(Self { program: object.internal()?, object: object.clone() })
    }

    /// The argument of a string's method, if it is a regular expression.
    ///
    /// JavaScript gets there through the regex symbols, which call a subclass's own `exec`, flags and constructor.
    pub fn argument(cx: &Cx, value: &Value, method: &str) -> Result<Option<Self>> {
        match Self::of(value) {
            Some(regexp) if !regexp.is_plain() => {
                Err(cx.unsupported(format!("String.prototype.{method} with a subclass of RegExp")))
            }
            regexp => Ok(regexp),
        }
    }

    /// `new RegExp(pattern, flags)`
    pub fn new(cx: &Cx, pattern: &Value, flags: &str) -> Result<Self> {
        let program = compile_values(cx, pattern, &flags.into())?;
        Ok(Self { object: instantiate(cx, Object::instance(cx, &PROTOTYPE, Kind::Internal(program.clone()))), program })
    }

    /// If so nothing of it is overridden, since its prototype is frozen.
    pub(super) fn is_plain(&self) -> bool {
        self.object.prototype() == Some(PROTOTYPE.object())
    }

    pub fn is_global(&self) -> bool {
        self.program.flags.has(Flag::Global)
    }

    fn last_index(&self, cx: &Cx) -> Result<usize> {
        Ok(self.object.get(cx, key!("lastIndex"))?.to_length(cx)?.try_into().unwrap_or(usize::MAX))
    }

    /// One match, which starts from `lastIndex` and moves it if the flags say so.
    pub(super) fn next_match(&self, cx: &Cx, subject: &JsString) -> Result<Option<Captures>> {
        let (last_index, sticky) = (self.last_index(cx)?, self.program.flags.has(Flag::Sticky));
        if !sticky && !self.is_global() {
            return self.program.find(cx, subject, 0, false);
        }
        let found = self.program.find(cx, subject, last_index, sticky)?;
        self.object.set(cx, key!("lastIndex"), found.as_ref().map_or(0, |captures| captures.whole().end).into())?;
        Ok(found)
    }

    /// Every match if it is global, and otherwise the next one.
    fn for_each_match(&self, cx: &Cx, subject: &JsString, mut visit: impl FnMut(Captures) -> Result<()>) -> Result<()> {
        if !self.is_global() {
            return self.next_match(cx, subject)?.map_or(Ok(()), visit);
        }
        self.object.set(cx, key!("lastIndex"), 0.into())?;
        let matches = MatchIterator::new(self, subject, 0);
        while let Some(captures) = matches.advance(cx)? {
            visit(captures)?;
        }
        Ok(())
    }

    pub(super) fn exec(&self, cx: &Cx, subject: &JsString) -> Result<Value> {
        self.next_match(cx, subject)?.map_or(Ok(Value::Null), |captures| self.program.result(cx, subject, &captures))
    }

    /// `subject.match(regexp)`
    pub fn match_in(&self, cx: &Cx, subject: &JsString) -> Result<Value> {
        if !self.is_global() {
            return self.exec(cx, subject);
        }
        let matches = Object::empty_array(cx);
        self.for_each_match(cx, subject, |captures| matches.push(cx, captured(cx, subject, Some(captures.whole()))?))?;
        Ok(if matches.length(cx)? == 0 { Value::Null } else { matches.into() })
    }

    /// `subject.matchAll(regexp)`
    pub fn match_all_in(&self, cx: &Cx, subject: &JsString) -> Result<Value> {
        Ok(iterator::create(cx, &ITERATOR_PROTOTYPE, MatchIterator::new(self, subject, self.last_index(cx)?)))
    }

    /// `subject.search(regexp)`
    pub fn search_in(&self, cx: &Cx, subject: &JsString) -> Result<Value> {
        let found = self.program.find(cx, subject, 0, self.program.flags.has(Flag::Sticky))?;
        Ok(found.map_or((-1).into(), |captures| captures.whole().start.into()))
    }

    /// `subject.replace(regexp, replacement)`
    pub fn replace_in(&self, cx: &Cx, subject: &JsString, replacement: &Replacement) -> Result<JsString> {
        let (text, mut result, mut copied) = (Piece::indexed(subject), StringBuilder::new(cx), None);
        self.for_each_match(cx, subject, |captures| {
            let Range { start, end } = captures.whole();
            text.slice(copied.replace(end).unwrap_or(0)..start).append_to(&mut result)?;
            let found = Found {
                subject,
                text,
                range: start..end,
                position: start,
                groups: self.program.groups,
                group: &|group| captures.group(group),
                names: &self.program.names,
            };
            replacement.expand(cx, &found, &mut result)
        })?;
        let Some(copied) = copied else { return Ok(subject.clone()) };
        text.slice(copied..text.len()).append_to(&mut result)?;
        result.finish()
    }

    /// `subject.split(regexp)`, of which `keep` takes each part until it says that it has enough.
    pub fn split(&self, cx: &Cx, subject: &JsString, mut keep: impl FnMut(Value) -> Result<bool>) -> Result<()> {
        let (mut part_start, mut from) = (0, 0);
        while let Some(captures) = self.program.find(cx, subject, from, false)? {
            let Range { start, end } = captures.whole();
            if subject.is_empty() {
                return Ok(());
            } else if start == subject.len() {
                break;
            } else if end == part_start {
                from = self.program.step_past(subject, from);
                continue;
            }
            let groups = (1..self.program.groups).map(|group| captures.group(group));
            for range in std::iter::once(Some(part_start..start)).chain(groups) {
                if !keep(captured(cx, subject, range)?)? {
                    return Ok(());
                }
            }
            (part_start, from) = (end, end);
        }
        keep(captured(cx, subject, Some(part_start..subject.len()))?).map(drop)
    }
}

fn captured(cx: &Cx, subject: &JsString, range: Option<Range<usize>>) -> Result<Value> {
    range.map_or(Ok(Value::Undefined), |range| Piece::indexed(subject).slice(range).to_value(cx))
}

impl Program {
    /// Where to go on after an empty match.
    fn step_past(&self, subject: &JsString, at: usize) -> usize {
        let is_pair = self.flags.has(Flag::Unicode) && code_point_of(subject, at).is_some_and(|code| code > 0xFFFF);
        at + 1 + usize::from(is_pair)
    }

    /// The array that `exec` gives.
    fn result(&self, cx: &Cx, subject: &JsString, captures: &Captures) -> Result<Value> {
        let describe = |describe: &dyn Fn(Option<Range<usize>>) -> Result<Value>| {
            let values = (0..self.groups).map(|group| describe(captures.group(group))).collect::<Result<Vec<_>>>()?;
            let groups = Found::named_groups(cx, &self.names, &values)?;
            Ok((Object::array(cx, values), groups))
        };
        let (result, groups) = describe(&|range| captured(cx, subject, range))?;
        result.create(cx, "index", captures.whole().start.into())?;
        result.create(cx, "input", subject.clone().into())?;
        result.create(cx, "groups", groups)?;
        if self.flags.has(Flag::HasIndices) {
            let pair = |range: Range<usize>| Object::array(cx, [range.start, range.end].map(Value::from)).into();
            let (indices, groups) = describe(&|range| Ok(range.map_or(Value::Undefined, pair)))?;
            indices.create(cx, "groups", groups)?;
            result.create(cx, "indices", indices.into())?;
        }
        Ok(result.into())
    }
}

/// The matches of a global regular expression, which leave its `lastIndex` alone.
struct MatchIterator {
    program: Rc<Program>,
    subject: JsString,
    from: Cell<Option<usize>>,
}

impl MatchIterator {
    fn new(regexp: &RegExp, subject: &JsString, from: usize) -> Self {
        Self { program: regexp.program.clone(), subject: subject.clone(), from: Cell::new(Some(from)) }
    }

    fn advance(&self, cx: &Cx) -> Result<Option<Captures>> {
        let Some(from) = self.from.take() else { return Ok(None) };
        let found = self.program.find(cx, &self.subject, from, self.program.flags.has(Flag::Sticky))?;
        self.from.set(found.as_ref().map(Captures::whole).map(|whole| match whole.is_empty() {
            true => self.program.step_past(&self.subject, whole.end),
            false => whole.end,
        }));
        Ok(found)
    }
}

impl NativeIterator for MatchIterator {
    fn next(&self, cx: &Cx) -> Result<Option<Value>> {
        self.advance(cx)?.map(|captures| self.program.result(cx, &self.subject, &captures)).transpose()
    }
}
