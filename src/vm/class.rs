//! What a class does to its instances and to itself: fields, private methods and static blocks.

use std::cell::RefCell;

use crate::js::{Cx, Flags, Key, Object, Property, Result, Value};

#[derive(Clone)]
pub enum Element {
    /// `names_value` is set where the value is a function or class that takes its name from a computed key.
    Field {
        key: Key,
        initializer: Value,
        names_value: bool,
    },
    Block(Value),
}

pub struct Class {
    /// Holds the private methods and accessors that each instance gets.
    pub private_methods: Object,
    pub private_names: RefCell<Vec<Key>>,
    pub fields: RefCell<Vec<Element>>,
    pub statics: RefCell<Vec<Element>>,
}

impl Class {
    pub fn new(cx: &Cx) -> Self {
        Self {
            private_methods: Object::new(cx),
            private_names: RefCell::default(),
            fields: RefCell::default(),
            statics: RefCell::default(),
        }
    }

    pub fn initialize_instance(&self, cx: &Cx, this: &Value) -> Result<()> {
        for name in self.private_names.borrow().iter() {
            if let Some(method) = self.private_methods.own_property(cx, name) {
                add_private(cx, this, name, method)?;
            }
        }
        self.fields.borrow().clone().iter().try_for_each(|element| element.apply(cx, this))
    }

    pub fn initialize_statics(&self, cx: &Cx, class: &Value) -> Result<()> {
        self.statics.take().iter().try_for_each(|element| element.apply(cx, class))
    }
}

impl Element {
    fn apply(&self, cx: &Cx, this: &Value) -> Result<()> {
        let (key, initializer, names_value) = match self {
            Self::Block(block) => return block.call(cx, this, &[]).map(drop),
            Self::Field { key, initializer, names_value } => (key, initializer, *names_value),
        };
        let value = if initializer.is_undefined() { Value::Undefined } else { initializer.call(cx, this, &[])? };
        if names_value {
            name_function(cx, &value, "", key);
        }
        match key.is_private() {
            true => add_private(cx, this, key, Property::plain(value)),
            false => this.to_object(cx)?.create(cx, key, value),
        }
    }
}

fn add_private(cx: &Cx, this: &Value, name: &Key, property: Property) -> Result<()> {
    let object = this.to_object(cx)?;
    if object.own_property(cx, name).is_some() {
        return Err(cx.type_error(format!("Cannot initialize {name} twice on the same object")));
    }
    if object.is_intrinsic() {
        return Err(cx.unsupported("a private field on a built-in object"));
    }
    object.put(cx, name, property);
    Ok(())
}

/// Gives a function that has no name yet that of the key it is stored under.
pub fn name_function(cx: &Cx, function: &Value, prefix: &str, key: &Key) {
    if let Some(function) = function.as_function()
        && let Some(Property::Data(Value::String(name), flags)) = function.own_property(cx, &"name".into())
        && name.is_empty()
        && !flags.writable
    {
        let name =
            if prefix.is_empty() { key.function_name() } else { format!("{prefix} {}", key.function_name()).into() };
        function.put(cx, "name", Property::Data(name.into(), Flags::READ_ONLY));
    }
}
