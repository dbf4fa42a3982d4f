//! The operands that are known when a script is lowered, such as a property path or a template.
//!
//! Each is a string in the Rhai text, which its operation reads on first use.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::js::{self, Cx, Fields, JsString, Key, Tree, Value};

pub trait Literal: 'static {
    fn read(text: &str) -> Self;
}

/// One name of a path.
pub struct Segment {
    pub key: Key,
    pub optional: bool,
}

/// Such as `a.?b.c`, where `?` stands for JavaScript's `?.`.
pub struct Path(pub Box<[Segment]>);

impl Literal for Path {
    fn read(text: &str) -> Self {
        let segment = |name: &str| {
            let key = name.trim_start_matches('?').into();
            Segment { key, optional: name.starts_with('?') }
        };
        Self(text.split_terminator('.').map(segment).collect())
    }
}

/// Names between commas.
pub struct Keys(pub Box<[Key]>);

impl Literal for Keys {
    fn read(text: &str) -> Self {
        Self(text.split(',').map(Key::from).collect())
    }
}

/// Such as `Check {} at {file.line}`. `{{` and `}}` are braces.
pub struct Template {
    /// The text before each gap, and the path that is read from the gap's operand.
    pub gaps: Vec<(JsString, Path)>,
    pub tail: JsString,
    pub bytes: usize,
}

impl Literal for Template {
    fn read(mut text: &str) -> Self {
        let (bytes, mut gaps, mut plain) = (text.len(), Vec::new(), String::new());
        while let Some(brace) = memchr::memchr2(b'{', b'}', text.as_bytes()) {
            plain.push_str(&text[..brace]);
            text = &text[brace..];
            if text.starts_with("{{") || text.starts_with("}}") {
                plain.push_str(&text[..1]);
                text = &text[2..];
            } else {
                let (path, rest) = text[1..].split_once('}').unwrap_or_default();
                gaps.push((std::mem::take(&mut plain).into(), Path::read(path)));
                text = rest;
            }
        }
        plain.push_str(text);
        Self { gaps, tail: plain.into(), bytes }
    }
}

/// An array or an object without variables, written as JSON.
pub struct Constant {
    tree: Tree,
    parts: usize,
}

impl Literal for Constant {
    fn read(text: &str) -> Self {
        let tree = serde_json::from_str(text).unwrap_or(Tree::Leaf(Value::Undefined));
        Self { parts: tree.parts(), tree }
    }
}

impl Constant {
    /// All of the work counts now, whenever it is done.
    pub fn build(&self, cx: &Cx) -> js::Result<Value> {
        cx.work(4 * self.parts).map(|()| self.tree.instantiate(cx))
    }
}

impl<'de> Deserialize<'de> for Tree {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TreeVisitor)
    }
}

struct TreeVisitor;

impl<'de> Visitor<'de> for TreeVisitor {
    type Value = Tree;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Tree, E> {
        Ok(Tree::Leaf(Value::Null))
    }

    fn visit_bool<E>(self, value: bool) -> Result<Tree, E> {
        Ok(Tree::Leaf(value.into()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Tree, E> {
        Ok(Tree::Leaf((number as f64).into()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Tree, E> {
        Ok(Tree::Leaf(number.into()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Tree, E> {
        Ok(Tree::Leaf(number.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Tree, E> {
        Ok(Tree::Leaf(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Tree, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Tree::Array)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Tree, A::Error> {
        let mut fields = Vec::new();
        while let Some((name, value)) = entries.next_entry::<String, _>()? {
            fields.push((name.as_str().into(), value));
        }
        Ok(Tree::Object(Fields(fields).into()))
    }
}
