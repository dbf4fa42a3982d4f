//! `replace` and `replaceAll`.

use std::ops::Range;

use indexmap::IndexMap;

use super::search::expect_global;
use super::{Piece, keeping_blemish, receiver, require_present};
use crate::js::builtins::regexp::RegExp;
use crate::js::{Args, Cx, JsString, Kind, Object, Result, StringBuilder, Value};

/// One match, of a string or of a regular expression.
pub struct Found<'a> {
    pub subject: &'a JsString,
    /// The subject in the form that the ranges refer to.
    pub text: Piece<'a>,
    pub range: Range<usize>,
    /// Where it starts, as JavaScript counts.
    pub position: usize,
    /// With the whole match as group 0.
    pub groups: usize,
    pub group: &'a dyn Fn(usize) -> Option<Range<usize>>,
    pub names: &'a IndexMap<String, u32>,
}

impl Found<'_> {
    /// The `groups` of a match, from a value for each group.
    pub fn named_groups(cx: &Cx, names: &IndexMap<String, u32>, values: &[Value]) -> Result<Value> {
        if names.is_empty() {
            return Ok(Value::Undefined);
        }
        let groups = Object::with_prototype(cx, None, Kind::Ordinary);
        names.iter().try_for_each(|(name, &group)| groups.create(cx, &**name, values[group as usize].clone()))?;
        Ok(groups.into())
    }

    fn arguments(&self, cx: &Cx) -> Result<Vec<Value>> {
        let mut args = Vec::with_capacity(self.groups + 3);
        for range in (0..self.groups).map(self.group) {
            args.push(range.map_or(Ok(Value::Undefined), |range| self.text.slice(range).to_value(cx))?);
        }
        let groups = Some(Self::named_groups(cx, self.names, &args)?).filter(|groups| !groups.is_undefined());
        args.extend([self.position.into(), self.subject.clone().into()].into_iter().chain(groups));
        Ok(args)
    }

    /// The range that the text after a `$` refers to, and how many units say so.
    fn reference(&self, cx: &Cx, rest: &[u16]) -> Result<Option<(Range<usize>, usize)>> {
        let character = |index: usize| rest.get(index).and_then(|&unit| char::from_u32(unit.into()));
        let digit = |index| character(index)?.to_digit(10).map(|digit| digit as usize);
        let group = |group| (self.group)(group).unwrap_or_default();
        Ok(match character(0) {
            Some('&') => Some((self.range.clone(), 1)),
            Some('`') => Some((0..self.range.start, 1)),
            Some('\'') => Some((self.range.end..self.text.len(), 1)),
            Some('<') if !self.names.is_empty() => {
                let end = rest.iter().position(|&unit| unit == u16::from(b'>'));
                cx.work(end.unwrap_or(rest.len()) / 8)?;
                end.map(|end| {
                    let number = self.names.get(&String::from_utf16_lossy(&rest[1..end]));
                    (number.map_or(0..0, |&number| group(number as usize)), end + 1)
                })
            }
            _ => {
                [(digit(0).zip(digit(1)).map(|(tens, ones)| 10 * tens + ones), 2), (digit(0), 1)].into_iter().find_map(
                    |(number, used)| Some((group(number.filter(|number| (1..self.groups).contains(number))?), used)),
                )
            }
        })
    }
}

pub enum Replacement {
    Function(Object),
    Text(JsString),
    /// Text with a `$`.
    Template(JsString),
}

impl Replacement {
    fn new(cx: &Cx, value: &Value) -> Result<Self> {
        if let Some(function) = value.as_function() {
            return Ok(Self::Function(function.clone()));
        }
        let text = value.to_js_string(cx)?;
        text.scan(cx)?;
        Ok(if text.to_lossy().contains('$') { Self::Template(text) } else { Self::Text(text) })
    }

    pub fn expand(&self, cx: &Cx, found: &Found, result: &mut StringBuilder) -> Result<()> {
        const DOLLAR: u16 = b'$' as u16;
        let mut rest = match self {
            Self::Function(function) => {
                return result.push_value(&function.call(cx, &Value::Undefined, &found.arguments(cx)?)?);
            }
            Self::Text(text) => return result.push(text),
            Self::Template(template) => template.units(),
        };
        while let Some(dollar) = rest.iter().position(|&unit| unit == DOLLAR) {
            Piece::Utf16(&rest[..dollar]).append_to(result)?;
            rest = &rest[dollar + 1..];
            let (piece, used) = match found.reference(cx, rest)? {
                Some((range, used)) => (found.text.slice(range), used),
                None => (Piece::Utf8("$"), usize::from(rest.first() == Some(&DOLLAR))),
            };
            piece.append_to(result)?;
            rest = &rest[used..];
        }
        Piece::Utf16(rest).append_to(result)
    }
}

pub fn replace(cx: &Cx, this: &Value, args: &[Value], all: bool) -> Result<Value> {
    let method = if all { "replaceAll" } else { "replace" };
    require_present(cx, this, method)?;
    let regexp = RegExp::argument(cx, args.at(0), method)?;
    if all {
        expect_global(cx, regexp.as_ref(), method)?;
    }
    let subject = receiver(cx, this, method)?;
    let result = match regexp {
        Some(regexp) => regexp.replace_in(cx, &subject, &Replacement::new(cx, args.at(1))?)?,
        None => replace_text(cx, &subject, &args.at(0).to_js_string(cx)?, &Replacement::new(cx, args.at(1))?, all)?,
    };
    Ok(keeping_blemish(result, &subject))
}

fn replace_text(
    cx: &Cx,
    subject: &JsString,
    needle: &JsString,
    replacement: &Replacement,
    all: bool,
) -> Result<JsString> {
    let text = Piece::for_needle(subject, needle);
    let mut next = text.find(cx, needle, 0)?;
    if next.is_none() {
        return Ok(subject.clone());
    }
    let (mut result, mut copied, mut position, names) = (StringBuilder::new(cx), 0, 0, IndexMap::new());
    while let Some(range) = next {
        let skipped = text.slice(copied..range.start);
        skipped.append_to(&mut result)?;
        position += skipped.count_units();
        let group = &|_| Some(range.clone());
        let found = Found { subject, text, range: range.clone(), position, groups: 1, group, names: &names };
        replacement.expand(cx, &found, &mut result)?;
        (copied, position) = (range.end, position + needle.len());
        next = if all { text.find(cx, needle, range.end + usize::from(range.is_empty()))? } else { None };
    }
    text.slice(copied..text.len()).append_to(&mut result)?;
    result.finish()
}
