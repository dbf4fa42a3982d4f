//! The string operands of operations, each read once.
//!
//! An operand that is known when the script is lowered, such as a property path or a template, is a string in the
//! bytecode's constant pool. What it was read as is found again by the string's address.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::ImmutableString;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::js::{Cx, JsString, Key, Object, Value};

/// More than any pool holds. Only edited code, which can make strings as it runs, gets here.
const MAX_ENTRIES: usize = 1 << 18;

/// Holding the string keeps its address from being reused.
struct Cache<T>(RefCell<FxHashMap<*const u8, (ImmutableString, T)>>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: Clone> Cache<T> {
    #[inline]
    fn get(&self, text: &ImmutableString, read: impl FnOnce(&str) -> T) -> T {
        let known = self.0.borrow().get(&text.as_ptr()).map(|(_, value)| value.clone());
        known.unwrap_or_else(|| {
            let (value, mut entries) = (read(text), self.0.borrow_mut());
            if entries.len() == MAX_ENTRIES {
                entries.clear();
            }
            entries.insert(text.as_ptr(), (text.clone(), value.clone()));
            value
        })
    }
}

/// One name of a path such as `a.?b.c`, where `?` stands for JavaScript's `?.`.
pub struct Segment {
    pub key: Key,
    pub optional: bool,
}

/// A template such as `Check {} at {file.line}`. `{{` and `}}` are braces.
pub struct Template {
    /// The text before each gap, and the path that is read from the gap's operand.
    pub gaps: Vec<(String, Rc<[Segment]>)>,
    pub tail: String,
    pub bytes: usize,
}

/// A literal without variables, written as JSON.
pub enum Tree {
    Leaf(Value),
    Array(Vec<Tree>),
    Object(Rc<[Key]>, Vec<Tree>),
}

#[derive(Default)]
pub struct Constants {
    /// Each name once, so that most comparisons of keys are of addresses.
    names: RefCell<FxHashSet<Key>>,
    strings: Cache<JsString>,
    paths: Cache<Rc<[Segment]>>,
    keys: Cache<Rc<[Key]>>,
    templates: Cache<Rc<Template>>,
    trees: Cache<Rc<Tree>>,
}

impl Constants {
    #[inline]
    pub fn string(&self, text: &ImmutableString) -> JsString {
        self.strings.get(text, |text| text.into())
    }

    #[inline]
    pub fn path(&self, text: &ImmutableString) -> Rc<[Segment]> {
        self.paths.get(text, |text| self.read_path(text))
    }

    /// Distinct keys between commas.
    pub fn keys(&self, text: &ImmutableString) -> Rc<[Key]> {
        self.keys.get(text, |text| text.split(',').map(|name| self.key(name)).collect())
    }

    pub fn template(&self, text: &ImmutableString) -> Rc<Template> {
        self.templates.get(text, |text| Rc::new(self.read_template(text)))
    }

    pub fn tree(&self, text: &ImmutableString) -> Rc<Tree> {
        self.trees
            .get(text, |text| Rc::new(Tree::from(serde_json::from_str::<serde_json::Value>(text).unwrap_or_default())))
    }

    fn key(&self, name: &str) -> Key {
        let (key, mut names) = (Key::from(name), self.names.borrow_mut());
        if names.len() < MAX_ENTRIES && !names.contains(&key) {
            names.insert(key.clone());
        }
        names.get(&key).cloned().unwrap_or(key)
    }

    fn read_path(&self, text: &str) -> Rc<[Segment]> {
        let segment =
            |name: &str| Segment { key: self.key(name.trim_start_matches('?')), optional: name.starts_with('?') };
        text.split_terminator('.').map(segment).collect()
    }

    fn read_template(&self, mut text: &str) -> Template {
        let mut template = Template { gaps: Vec::new(), tail: String::new(), bytes: text.len() };
        while let Some(brace) = memchr::memchr2(b'{', b'}', text.as_bytes()) {
            template.tail.push_str(&text[..brace]);
            text = &text[brace..];
            if text.starts_with("{{") || text.starts_with("}}") {
                template.tail.push_str(&text[..1]);
                text = &text[2..];
            } else {
                let (path, rest) = text[1..].split_once('}').unwrap_or_default();
                template.gaps.push((std::mem::take(&mut template.tail), self.read_path(path)));
                text = rest;
            }
        }
        template.tail.push_str(text);
        template
    }
}

impl From<serde_json::Value> for Tree {
    fn from(json: serde_json::Value) -> Self {
        use serde_json::Value as Json;
        match json {
            Json::Null => Self::Leaf(Value::Null),
            Json::Bool(value) => Self::Leaf(value.into()),
            Json::Number(number) => Self::Leaf(number.as_f64().unwrap_or_default().into()),
            Json::String(text) => Self::Leaf(text.into()),
            Json::Array(items) => Self::Array(items.into_iter().map(Self::from).collect()),
            Json::Object(fields) => {
                let keys = fields.keys().map(|key| key.as_str().into()).collect();
                Self::Object(keys, fields.into_values().map(Self::from).collect())
            }
        }
    }
}

impl Tree {
    /// A new value each time, since the script may change it.
    pub fn build(&self, cx: &Cx) -> Value {
        match self {
            Self::Leaf(value) => value.clone(),
            Self::Array(items) => Object::array(cx, items.iter().map(|item| item.build(cx))).into(),
            Self::Object(keys, values) => {
                Object::from_entries(cx, keys.iter().zip(values.iter().map(|value| value.build(cx)))).into()
            }
        }
    }
}
