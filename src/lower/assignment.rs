//! Assignments, updates and destructuring.

use swc_common::Spanned;
use swc_ecma_ast::{
    ArrayPat, AssignExpr, AssignTarget, AssignTargetPat, BinaryOp, Expr, Ident, MemberExpr, ObjectPat, ObjectPatProp,
    Pat, SimpleAssignTarget, UpdateExpr, UpdateOp,
};

use super::Lowerer;
use super::jump::Target;
use super::operand::{Operand, Site, Type};
use crate::source::Span;
use crate::syntax::span_of;

/// What a pattern does with its names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binds {
    Declares,
    Assigns,
}

#[derive(Clone, Copy)]
pub enum Property {
    Public,
    Private,
    Super,
}

/// Somewhere that can be read and written.
pub enum Place<'a> {
    Variable(&'a Ident),
    /// The operands are the object, the key, and for `super` the method.
    Property(Property, Vec<Operand>, Site),
    /// The front end refuses these.
    Invalid,
}

impl Place<'_> {
    pub fn object(&self) -> Operand {
        match self {
            Self::Property(_, operands, _) => operands[0].clone(),
            _ => Operand::undefined(),
        }
    }

    fn operands(&mut self) -> &mut [Operand] {
        match self {
            Self::Property(_, operands, _) => operands,
            _ => &mut [],
        }
    }
}

impl Lowerer<'_> {
    fn place<'e>(&mut self, expr: &'e Expr) -> Place<'e> {
        match expr.unwrap_parens() {
            Expr::Ident(name) => Place::Variable(name),
            Expr::Member(member) => self.member_place(member),
            Expr::SuperProp(node) => self.super_place(node),
            other => self.invalid_place(other),
        }
    }

    fn member_place(&mut self, member: &MemberExpr) -> Place<'static> {
        let kind = if member.prop.is_private_name() { Property::Private } else { Property::Public };
        Place::Property(kind, self.member_operands(member), Site::at(&member.prop))
    }

    fn invalid_place(&mut self, node: &impl Spanned) -> Place<'static> {
        self.refuse(node, "an assignment to this");
        Place::Invalid
    }

    /// Evaluates a place's operands now, for one that is both read and written.
    pub(super) fn pin_place(&mut self, place: &mut Place) {
        for operand in place.operands() {
            *operand = self.pin(operand.clone());
        }
    }

    pub(super) fn get(&mut self, place: &Place) -> Operand {
        match place {
            Place::Variable(name) => self.read(name),
            Place::Property(Property::Public, operands, site) => self.infix(&operands[0], "@", &[*site], &operands[1]),
            Place::Property(Property::Private, operands, site) => self.op("get_private", &[*site], operands),
            Place::Property(Property::Super, operands, site) => self.op("get_super", &[*site], operands),
            Place::Invalid => Operand::undefined(),
        }
    }

    /// Stores what `value` lowers to, and gives it.
    fn put(&mut self, mut place: Place, value: impl FnOnce(&mut Self) -> Operand) -> Operand {
        let value = self.after(place.operands(), value);
        match place {
            Place::Variable(name) => self.write(name, value),
            Place::Property(kind, mut operands, site) => {
                let name = match kind {
                    Property::Public => "set",
                    Property::Private => "set_private",
                    Property::Super => "set_super",
                };
                operands.push(value);
                self.op(name, &[site], &operands)
            }
            Place::Invalid => value,
        }
    }

    pub(super) fn assignment(&mut self, node: &AssignExpr) -> Operand {
        let mut place = match &node.left {
            AssignTarget::Pat(pattern) => return self.destructuring_assignment(pattern, &node.right),
            AssignTarget::Simple(SimpleAssignTarget::Ident(name)) => Place::Variable(name),
            AssignTarget::Simple(SimpleAssignTarget::Member(member)) => self.member_place(member),
            AssignTarget::Simple(SimpleAssignTarget::SuperProp(node)) => self.super_place(node),
            AssignTarget::Simple(SimpleAssignTarget::Paren(paren)) => self.place(&paren.expr),
            AssignTarget::Simple(other) => self.invalid_place(other),
        };
        let name = node.left.as_ident().map_or("", |name| &name.sym);
        let Some(operator) = node.op.to_update() else {
            return self.put(place, |lowerer| lowerer.named(&node.right, name));
        };
        self.pin_place(&mut place);
        let mut old = self.get(&place);
        if operator.may_short_circuit() {
            return self.logical(self.level(), old, operator, |lowerer| {
                lowerer.put(place, |lowerer| lowerer.named(&node.right, name))
            });
        }
        self.put(place, |lowerer| {
            let right = lowerer.after(std::slice::from_mut(&mut old), |lowerer| lowerer.expression(&node.right));
            lowerer.apply(&old, operator, &[Site::at(&node.right)], &right)
        })
    }

    pub(super) fn update(&mut self, node: &UpdateExpr, gives_old_value: bool) -> Operand {
        let (mut place, sites) = (self.place(&node.arg), [Site::at(node)]);
        self.pin_place(&mut place);
        let mut old = self.get(&place);
        if gives_old_value {
            let number = self.apply(&old, BinaryOp::Mul, &sites, &Operand::number(1.0));
            old = self.spill(number);
        }
        // Subtraction converts to a number, where addition would join strings.
        let amount = Operand::number(if node.op == UpdateOp::PlusPlus { -1.0 } else { 1.0 });
        let new = self.apply(&old, BinaryOp::Sub, &sites, &amount);
        let stored = self.put(place, |_| new).typed(Type::Number);
        if !gives_old_value {
            return stored;
        }
        self.discard(stored);
        old
    }

    fn destructuring_assignment(&mut self, pattern: &AssignTargetPat, right: &Expr) -> Operand {
        let (value, subject) = (self.expression(right), Some(span_of(right)));
        let value = self.pin(value);
        match pattern {
            AssignTargetPat::Array(array) => self.array_pattern(array, Binds::Assigns, subject, value.clone()),
            AssignTargetPat::Object(object) => self.object_pattern(object, Binds::Assigns, subject, value.clone()),
            AssignTargetPat::Invalid(invalid) => drop(self.invalid_place(invalid)),
        }
        value
    }

    /// Binds a pattern to what `value` lowers to. `subject` is the value's text, for errors.
    pub(super) fn bind(
        &mut self,
        pattern: &Pat,
        binds: Binds,
        subject: Option<Span>,
        value: impl FnOnce(&mut Self) -> Operand,
    ) {
        let (target, default) = match pattern {
            Pat::Assign(pattern) => (&*pattern.left, Some(&*pattern.right)),
            _ => (pattern, None),
        };
        let name = match target {
            Pat::Expr(expr) => expr.as_ident(),
            _ => target.as_ident().map(|name| &name.id),
        };
        let value = |lowerer: &mut Self| lowerer.or_default(value, default, name);
        let level = self.level();
        match target {
            Pat::Ident(name) => self.bind_name(name, binds, value),
            Pat::Expr(expr) => {
                let place = self.place(expr);
                let stored = self.put(place, value);
                self.discard(stored);
            }
            Pat::Array(array) => {
                let value = value(self);
                self.array_pattern(array, binds, subject, value);
            }
            Pat::Object(object) => {
                let value = value(self);
                self.object_pattern(object, binds, subject, value);
            }
            other => drop(self.invalid_place(other)),
        }
        self.release(level);
    }

    fn bind_name(&mut self, name: &Ident, binds: Binds, value: impl FnOnce(&mut Self) -> Operand) {
        let value = value(self);
        match binds {
            Binds::Declares => self.initialize_name(name, value),
            Binds::Assigns => {
                let stored = self.write(name, value);
                self.discard(stored);
            }
        }
    }

    fn or_default(
        &mut self,
        value: impl FnOnce(&mut Self) -> Operand,
        default: Option<&Expr>,
        name: Option<&Ident>,
    ) -> Operand {
        let value = value(self);
        let Some(default) = default else { return value };
        let value = self.spill(value);
        let is_missing = self.infix(&value, "===", &[], &Operand::undefined());
        self.emit_if(is_missing, |lowerer| {
            let default = lowerer.named(default, name.map_or("", |name| &name.sym));
            lowerer.store(&value, default);
        });
        value.typed(Type::Unknown)
    }

    fn array_pattern(&mut self, pattern: &ArrayPat, binds: Binds, subject: Option<Span>, value: Operand) {
        let site = Site::at(pattern).about(subject);
        let iteration = self.op("iterate", &[site], &[value]);
        let iteration = self.spill(iteration);
        let (control, inside) = self.control(Target::Block, Vec::new(), true, |lowerer| {
            for element in &pattern.elems {
                let (operation, target) = match element {
                    Some(Pat::Rest(rest)) => ("remaining_items", Some(&*rest.arg)),
                    Some(target) => ("next", Some(target)),
                    None => ("skip", None),
                };
                let item = lowerer.op(operation, &[site], std::slice::from_ref(&iteration));
                match target {
                    Some(target) => lowerer.bind(target, binds, None, |_| item),
                    None => lowerer.discard(item),
                }
            }
        });
        // Declaring a name cannot throw.
        if binds == Binds::Declares && pattern.elems.iter().flatten().all(Pat::is_ident) {
            self.close_control(control, inside, |lowerer| lowerer.emit(format!("close({iteration})")));
        } else {
            self.closing_control(control, inside, &iteration, true);
        }
    }

    fn object_pattern(&mut self, pattern: &ObjectPat, binds: Binds, subject: Option<Span>, value: Operand) {
        // The first read checks the value, unless something else is evaluated before it.
        let reads_at_once = match pattern.props.first() {
            Some(ObjectPatProp::KeyValue(pair)) => !pair.key.is_computed() && binds == Binds::Declares,
            first => matches!(first, Some(ObjectPatProp::Assign(_))),
        };
        let value =
            if reads_at_once { value } else { self.op("unpackable", &[Site::at(pattern).about(subject)], &[value]) };
        let mut taken = vec![self.pin(value)];
        for property in &pattern.props {
            let key = match property {
                ObjectPatProp::KeyValue(pair) => self.key(&pair.key),
                ObjectPatProp::Assign(shorthand) => self.text(&*shorthand.key.sym),
                ObjectPatProp::Rest(rest) => {
                    let fields = self.op("remaining_fields", &[Site::at(rest)], &taken);
                    self.bind(&rest.arg, binds, None, |_| fields);
                    continue;
                }
            };
            let key = self.pin(key);
            let field = self.op("unpack", &[Site::at(property).about(subject)], &[taken[0].clone(), key.clone()]);
            taken.push(key);
            let level = self.level();
            match property {
                ObjectPatProp::KeyValue(pair) => self.bind(&pair.value, binds, None, |_| field),
                ObjectPatProp::Assign(shorthand) => self.bind_name(&shorthand.key, binds, |lowerer| {
                    lowerer.or_default(|_| field, shorthand.value.as_deref(), Some(&shorthand.key))
                }),
                ObjectPatProp::Rest(_) => {}
            }
            self.release(level);
        }
    }
}
