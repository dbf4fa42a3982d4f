//! Plain objects whose properties are not made until someone looks.
//!
//! Most of a script's objects are schemas, which it only hands on, and few runs use all that the host gives them.

use std::any::Any;
use std::rc::Rc;

use super::object::Data;
use super::{Cx, Key, Kind, Object, Value, builtins};

/// What such an object holds meanwhile. A closure will do.
pub trait Deferred: Any {
    /// Puts the properties into `object`. No script code may run.
    fn fill(&self, cx: &Cx, object: &Object);
}

impl<F: Fn(&Cx, &Object) + 'static> Deferred for F {
    fn fill(&self, cx: &Cx, object: &Object) {
        self(cx, object);
    }
}

/// A literal without variables, which the runs of a thread share.
pub enum Tree {
    Leaf(Value),
    Array(Vec<Tree>),
    Object(Rc<Fields>),
}

pub struct Fields(pub Vec<(Key, Tree)>);

impl Tree {
    /// A new value each time, since the script may change it.
    pub fn instantiate(&self, cx: &Cx) -> Value {
        match self {
            Self::Leaf(value) => value.clone(),
            Self::Array(items) => Object::array(cx, items.iter().map(|item| item.instantiate(cx))).into(),
            Self::Object(fields) => Object::deferred(cx, fields.clone()).into(),
        }
    }

    pub fn parts(&self) -> usize {
        1 + match self {
            Self::Leaf(_) => 0,
            Self::Array(items) => items.iter().map(Self::parts).sum(),
            Self::Object(fields) => fields.0.iter().map(|(_, value)| value.parts()).sum(),
        }
    }
}

impl Deferred for Fields {
    fn fill(&self, cx: &Cx, object: &Object) {
        object.put_all(cx, self.0.iter().map(|(key, value)| (key.clone(), value.instantiate(cx))));
    }
}

impl Object {
    pub fn deferred(cx: &Cx, properties: Rc<dyn Deferred>) -> Self {
        let prototype = Some(builtins::object::PROTOTYPE.object());
        cx.objects.add(Data { prototype, kind: Kind::Deferred(properties), lazy: true, ..Data::default() })
    }

    /// The literal that this object comes from, if nobody has looked at it yet.
    pub fn unread_fields(&self) -> Option<Rc<Fields>> {
        let Kind::Deferred(properties) = &*self.kind() else { return None };
        (properties.clone() as Rc<dyn Any>).downcast().ok()
    }

    /// Makes the properties that were put off.
    #[inline]
    pub(super) fn materialize(&self, cx: &Cx) {
        if self.0.data.borrow().lazy {
            self.make_first_properties(cx);
        }
    }

    fn make_first_properties(&self, cx: &Cx) {
        let mut data = self.0.data.borrow_mut();
        data.lazy = false;
        if let Kind::Deferred(properties) = &data.kind {
            let properties = properties.clone();
            data.kind = Kind::Ordinary;
            drop(data);
            return properties.fill(cx, self);
        }
        drop(data);
        if self.is_intrinsic() { self.add_builtin_members() } else { self.add_function_members(cx) }
    }
}
