//! What a Rhai expression is certain to be.

use std::rc::Rc;

use rhai::{Dynamic, Expr};
use swc_atoms::wtf8::Wtf8;

use super::trivia::Part;
use super::{Reader, names};
use crate::dialect::{closure_name, span_at};
use crate::lint::sketch::{Field, Kind, ListSketch, Sketch};
use crate::source::Span;

/// How many parts of one value are looked at. Constants can hold each other many times over.
const MOST_PARTS: usize = 2_000;
const DEEPEST_PART: usize = 24;

pub struct Sketcher<'a> {
    reader: &'a Reader<'a>,
    parts_left: usize,
}

impl<'a> Sketcher<'a> {
    pub fn of(reader: &'a Reader, expr: &Expr) -> Sketch {
        Sketcher { reader, parts_left: MOST_PARTS }.expression(expr, DEEPEST_PART)
    }

    fn afford(&mut self, parts: usize, depth: usize) -> bool {
        depth > 0 && self.parts_left.checked_sub(parts).map(|rest| self.parts_left = rest).is_some()
    }

    /// The string, word or character that begins at `start`.
    fn span(&self, start: u32) -> Span {
        let rest = &self.reader.source.text()[start as usize..];
        let word = rest.find(|character: char| !character.is_alphanumeric() && character != '_').unwrap_or(rest.len());
        Span::new(start, self.reader.trivia.string_ends.get(&start).copied().unwrap_or(start + word.max(1) as u32))
    }

    fn parts(&self, bracket: u32) -> &'a [Part] {
        self.reader.trivia.parts.get(&bracket).map_or(&[], Vec::as_slice)
    }

    fn expression(&mut self, expr: &Expr, depth: usize) -> Sketch {
        let start = span_at(self.reader.source, expr.start_position()).start;
        let kind = match expr {
            Expr::InterpolatedString(..) => Kind::Text(None),
            Expr::Array(items, _) => {
                self.list(items.len(), depth, |sketcher, index| sketcher.expression(&items[index], depth - 1))
            }
            // Rhai's parser keeps the constant entries of a map as values, and only the others as expressions.
            Expr::Map(map, _) => self.record(&map.1, &map.0, start, depth),
            _ if closure_name(expr).is_some() => Kind::Function,
            _ if let Some(value) = expr.get_literal_value(None) => self.value(&value, start, depth).kind,
            _ => match names::variable(expr).and_then(|name| self.reader.names.constant(name)) {
                Some(value) if self.afford(1, depth) => self.expression(value, depth - 1).kind,
                _ => Kind::Unknown,
            },
        };
        Sketch { span: self.span(start), kind }
    }

    fn value(&mut self, value: &Dynamic, start: u32, depth: usize) -> Sketch {
        let kind = if value.is_unit() {
            Kind::Null
        } else if let Ok(boolean) = value.as_bool() {
            Kind::Boolean(Some(boolean))
        } else if let Ok(number) = value.as_float().or_else(|_| value.as_int().map(|whole| whole as f64)) {
            Kind::Number(Some(number))
        } else if let Ok(text) = value.as_immutable_string_ref() {
            Kind::Text(self.afford(text.len() / 64, 1).then(|| self.reader.atoms.wtf8_atom(Wtf8::from_str(&text))))
        } else if let Ok(map) = value.as_map_ref() {
            self.record(&map, &[], start, depth)
        } else if let Ok(items) = value.as_array_ref() {
            self.list(items.len(), depth, |sketcher, index| {
                let start = sketcher.parts(start).get(index).map_or(start, |part| part.start);
                sketcher.value(&items[index], start, depth - 1)
            })
        } else {
            Kind::Unknown
        };
        Sketch { span: self.span(start), kind }
    }

    fn list(&mut self, length: usize, depth: usize, mut item: impl FnMut(&mut Self, usize) -> Sketch) -> Kind {
        let is_exact = self.afford(length, depth);
        let items = (0..length).take_while(|_| is_exact).map(|index| item(self, index)).collect();
        Kind::List(Rc::new(ListSketch { items, is_exact, length: Some(length), ..ListSketch::default() }))
    }

    fn record(&mut self, entries: &rhai::Map, computed: &[(rhai::Ident, Expr)], start: u32, depth: usize) -> Kind {
        if !self.afford(entries.len(), depth) {
            return Kind::Record { fields: Rc::default(), is_exact: false };
        }
        let mut fields = Vec::new();
        for part in self.parts(start) {
            let key = self.span(part.start);
            let name = self.reader.source.slice(key).trim_matches('"');
            let Some((constant, value_start)) = entries.get(name).zip(part.value) else { continue };
            let value = match computed.iter().find(|(other, _)| other.name == name) {
                Some((_, expr)) => self.expression(expr, depth - 1),
                None => self.value(constant, value_start, depth - 1),
            };
            fields.push(Field { name: self.reader.atoms.atom(name), key, value });
        }
        Kind::Record { is_exact: fields.len() == entries.len(), fields: fields.into() }
    }
}
