//! Array, object and string literals.

use swc_atoms::Wtf8Atom;
use swc_ecma_ast::{ArrayLit, Expr, ExprOrSpread, Function, ObjectLit, Prop, PropName, PropOrSpread};

use super::expression::is_anonymous;
use super::operand::{Operand, Site, Timing};
use super::{Lowerer, constant};
use crate::js::number;
use crate::syntax::{key_name, span_of};

/// A longer literal is built in pieces.
const MAX_PIECE: usize = 256;
/// A constant that nests deeper is built level by level.
const MAX_CONSTANT_DEPTH: u32 = 32;

/// The name that a key gives to a function, if it is known now.
pub fn static_name(key: &PropName) -> Option<String> {
    match key {
        PropName::Num(number) => Some(number::to_text(number.value).to_string()),
        _ => key_name(key).map(str::to_owned),
    }
}

/// A literal that is being built: the operations so far, and the values that the next one will add.
#[derive(Default)]
struct Building {
    /// If `is_started`, the first is the array or object.
    operands: Vec<Operand>,
    is_started: bool,
    keys: Vec<String>,
}

impl Building {
    fn waiting(&self) -> usize {
        self.operands.len() - usize::from(self.is_started)
    }

    fn set(&mut self, built: Operand) {
        *self = Self { operands: vec![built], is_started: true, keys: Vec::new() };
    }
}

impl Lowerer<'_> {
    pub(super) fn string(&mut self, text: &Wtf8Atom) -> Operand {
        text.as_str().map(|text| self.text(text)).unwrap_or_else(|| {
            let units: Vec<_> = text.to_ill_formed_utf16().map(|unit| format!("{unit:04X}")).collect();
            self.pure_op("utf16", &[], &[self.text(units.join(" "))])
        })
    }

    /// An array or object of literals, as one operation.
    pub(super) fn constant(&mut self, expr: &Expr) -> Option<Operand> {
        let mut json = Vec::new();
        constant::write(expr, MAX_CONSTANT_DEPTH, &mut json).filter(|()| json.len() > "{}".len())?;
        Some(self.pure_op("constant", &[], &[self.text(String::from_utf8(json).ok()?)]))
    }

    pub(super) fn array(&mut self, array: &ArrayLit) -> Operand {
        self.elements(array.elems.iter().map(Option::as_ref))
    }

    pub(super) fn elements<'e>(&mut self, elements: impl Iterator<Item = Option<&'e ExprOrSpread>>) -> Operand {
        let (level, mut array) = (self.level(), Building::default());
        for element in elements {
            if array.waiting() == MAX_PIECE || element.is_some_and(|element| element.spread.is_some()) {
                let built = self.finish_array(&mut array);
                array.set(self.limit_depth(level, built));
            }
            let Some(ExprOrSpread { spread, expr }) = element else {
                array.operands.push(Operand::fixed("()"));
                continue;
            };
            self.add_operand(&mut array.operands, expr);
            if spread.is_some() {
                let built = self.op("append_all", &[Site::quoting(expr)], &array.operands);
                array.set(built);
            }
        }
        self.finish_array(&mut array)
    }

    fn finish_array(&mut self, array: &mut Building) -> Operand {
        let Building { mut operands, is_started, .. } = std::mem::take(array);
        match (is_started, operands.len()) {
            (false, _) => self.allocation("array", &operands),
            (true, 1) => operands.remove(0),
            (true, _) => self.op("append", &[], &operands),
        }
    }

    /// Making an array or an object has no effect beyond those of its operands.
    fn allocation(&mut self, name: &str, operands: &[Operand]) -> Operand {
        let timing = operands.iter().map(|operand| operand.timing).max().unwrap_or(Timing::Any);
        self.op(name, &[], operands).timed(timing)
    }

    /// A key that is converted at once.
    pub(super) fn key(&mut self, key: &PropName) -> Operand {
        match key {
            PropName::Computed(computed) => {
                let value = self.expression(&computed.expr);
                self.op("to_key", &[Site::at(computed)], &[value])
            }
            PropName::Str(string) => self.string(&string.value),
            _ => match static_name(key) {
                Some(name) => self.text(name),
                None => self.refuse(key, "BigInt"),
            },
        }
    }

    pub(super) fn object(&mut self, literal: &ObjectLit) -> Operand {
        let (level, mut object) = (self.level(), Building::default());
        for property in &literal.props {
            let plain_name = match property.as_prop().map(Box::as_ref) {
                Some(Prop::Shorthand(name)) => Some(name.sym.to_string()),
                Some(Prop::KeyValue(pair)) => {
                    static_name(&pair.key).filter(|name| !name.contains(',') && name != "__proto__")
                }
                _ => None,
            };
            if plain_name.is_none() || object.waiting() == MAX_PIECE {
                let built = self.finish_object(&mut object);
                object.set(self.limit_depth(level, built));
            }
            match (property.as_prop().map(Box::as_ref), plain_name) {
                (Some(property), Some(name)) => {
                    let value = self.after(&mut object.operands, |lowerer| match property {
                        Prop::KeyValue(pair) => lowerer.named(&pair.value, &name),
                        Prop::Shorthand(variable) => lowerer.read(variable),
                        _ => Operand::undefined(),
                    });
                    object.operands.push(value);
                    object.keys.push(name);
                }
                _ => {
                    let built = self.special_property(std::mem::take(&mut object.operands), property);
                    object.set(built);
                }
            }
        }
        self.finish_object(&mut object)
    }

    fn finish_object(&mut self, object: &mut Building) -> Operand {
        let Building { mut operands, is_started, keys } = std::mem::take(object);
        if !keys.is_empty() {
            operands.insert(is_started.into(), self.text(keys.join(",")));
        }
        match (is_started, keys.is_empty()) {
            (false, _) => self.allocation("object", &operands),
            (true, true) => operands.remove(0),
            (true, false) => self.op("add_fields", &[], &operands),
        }
    }

    /// Adds a property that needs an operation of its own to the object that is the one operand so far.
    fn special_property(&mut self, mut operands: Vec<Operand>, property: &PropOrSpread) -> Operand {
        let sites = [Site::at(property)];
        let (key, function, kind): (_, &Function, _) = match property {
            PropOrSpread::Spread(spread) => {
                self.add_operand(&mut operands, &spread.expr);
                return self.op("add_all", &sites, &operands);
            }
            PropOrSpread::Prop(property) => match &**property {
                Prop::KeyValue(pair) if key_name(&pair.key) == Some("__proto__") => {
                    self.add_operand(&mut operands, &pair.value);
                    return self.op("inherit", &sites, &operands);
                }
                Prop::KeyValue(pair) => return self.computed_field(operands, &pair.key, &pair.value),
                Prop::Method(method) => (&method.key, &method.function, "method"),
                Prop::Getter(getter) => (&getter.key, &getter.function, "get"),
                Prop::Setter(setter) => (&setter.key, &setter.function, "set"),
                Prop::Shorthand(_) | Prop::Assign(_) => return self.refuse(property, "this kind of property"),
            },
        };
        let name = static_name(key).filter(|_| kind == "method").unwrap_or_default();
        let key = self.after(&mut operands, |lowerer| lowerer.key(key));
        operands.extend([key, self.method(function, &name, span_of(property)), self.text(kind)]);
        self.op("add_method", &sites, &operands)
    }

    fn computed_field(&mut self, mut operands: Vec<Operand>, key: &PropName, value: &Expr) -> Operand {
        let key_operand = self.after(&mut operands, |lowerer| {
            let key = lowerer.key(key);
            if is_anonymous(value) { lowerer.pin(key) } else { key }
        });
        operands.push(key_operand);
        self.add_operand(&mut operands, value);
        if is_anonymous(value) {
            operands[2] = self.op("named", &[], &[operands[2].clone(), operands[1].clone()]);
        }
        self.op("add_field", &[Site::at(key)], &operands)
    }
}
