//! Classes, `super` and private names.

use swc_common::Spanned;
use swc_ecma_ast::{
    CallExpr, Class, ClassMember, Expr, Function, MethodKind, PrivateName, StaticBlock, SuperProp, SuperPropExpr,
};

use super::Lowerer;
use super::assignment::{Place, Property};
use super::call::Passed;
use super::expression::is_anonymous;
use super::function::Outline;
use super::literal::static_name;
use super::operand::{Operand, Site, Timing};
use crate::source::Span;
use crate::syntax::scopes::ScopeKind;
use crate::syntax::span_of;
use crate::vm::{Form, Input};

/// A member's key, and its text if that is known now.
struct MemberKey(Operand, Option<String>);

impl Lowerer<'_> {
    pub(super) fn class(&mut self, class: &Class, name: &str) -> Operand {
        let scopes = &self.script.scopes;
        let (scope, outer_names, level) = (scopes.at(ScopeKind::Class, class), self.private_names.len(), self.level());
        self.declare_scope(scope);
        // The heritage cannot see the class's own private names.
        let mut parent: Vec<_> = class.super_class.iter().map(|parent| self.expression(parent)).collect();
        self.after(&mut parent, |lowerer| lowerer.declare_private_names(class));

        let operation = if parent.is_empty() { "class" } else { "subclass" };
        let operands: Vec<_> = [self.constructor(class, name)].into_iter().chain(parent).collect();
        let made = self.op(operation, &[Site::at(class)], &operands);
        let made = self.settle(level, made);
        class.body.iter().for_each(|member| self.member(&made, member));
        self.private_names.truncate(outer_names);

        if let Some(&own_name) = scope.and_then(|scope| scopes[scope].bindings.first()) {
            self.initialize(own_name, made.clone());
        }
        let statics = self.op("run_statics", &[Site::at(class)], std::slice::from_ref(&made));
        self.discard(statics);
        made
    }

    fn declare_private_names(&mut self, class: &Class) {
        let outer_names = self.private_names.len();
        for member in &class.body {
            let name = match member {
                ClassMember::PrivateMethod(method) => &method.key.name,
                ClassMember::PrivateProp(field) => &field.key.name,
                _ => continue,
            };
            // A getter and a setter share their name.
            if self.private_names[outer_names..].iter().all(|(known, _)| known != name) {
                let variable = self.local(&format!("private_{name}"));
                if self.function.loops > 0 {
                    self.emit(format!("renew({})", variable.name));
                }
                let symbol = self.op("private_name", &[], &[self.text(format!("#{name}"))]);
                self.store(&variable.name, symbol);
                self.private_names.push((name.clone(), variable));
            }
        }
    }

    pub(super) fn private_name(&mut self, name: &PrivateName) -> Operand {
        match self.private_names.iter().rfind(|(known, _)| *known == name.name).cloned() {
            Some((_, variable)) => self.reach(&variable),
            None => self.refuse(name, "a private name in the heritage of its own class"),
        }
    }

    fn constructor(&mut self, class: &Class, name: &str) -> Operand {
        let form = if class.super_class.is_some() { Form::DerivedClass } else { Form::Class };
        self.closure(&Outline::new(name, form, span_of(class)), |lowerer| {
            if let Some(constructor) = class.body.iter().find_map(ClassMember::as_constructor) {
                let parameters = constructor.params.iter().filter_map(|parameter| Some(&parameter.as_param()?.pat));
                lowerer.code(constructor, parameters.collect(), constructor.body.as_ref().into());
            } else if form == Form::DerivedClass {
                let this =
                    lowerer.construct_parent(Site::at(class), |lowerer| Passed::Array(lowerer.input(Input::Rest)));
                lowerer.discard(this);
            }
        })
    }

    fn member(&mut self, class: &Operand, member: &ClassMember) {
        let level = self.level();
        let public = |lowerer: &mut Self, key| MemberKey(lowerer.key(key), static_name(key));
        let private = |lowerer: &mut Self, key: &PrivateName| {
            MemberKey(lowerer.private_name(key), Some(format!("#{}", key.name)))
        };
        let (is_static, (key, code, kind)) = match member {
            ClassMember::Method(method) => {
                let key = public(self, &method.key);
                (method.is_static, self.class_method(key, &method.function, method.kind, member))
            }
            ClassMember::PrivateMethod(method) => {
                let key = private(self, &method.key);
                (method.is_static, self.class_method(key, &method.function, method.kind, member))
            }
            ClassMember::ClassProp(field) => {
                let key = public(self, &field.key);
                (field.is_static, self.field(key, field.value.as_deref()))
            }
            ClassMember::PrivateProp(field) => {
                let key = private(self, &field.key);
                (field.is_static, self.field(key, field.value.as_deref()))
            }
            ClassMember::StaticBlock(block) => (true, (Operand::undefined(), self.static_block(block), "block")),
            ClassMember::Constructor(_) | ClassMember::Empty(_) => return,
            _ => return drop(self.refuse(member, "this kind of class member")),
        };
        let kind = self.text(if is_static { format!("static {kind}") } else { kind.into() });
        let added = self.op("add_element", &[Site::at(member)], &[class.clone(), key, code, kind]);
        self.discard(added);
        self.release(level);
    }

    fn class_method(
        &mut self,
        MemberKey(key, name): MemberKey,
        function: &Function,
        kind: MethodKind,
        member: &ClassMember,
    ) -> (Operand, Operand, &'static str) {
        let (name, kind) = match kind {
            MethodKind::Method => (name.unwrap_or_default(), "method"),
            MethodKind::Getter => (String::new(), "get"),
            MethodKind::Setter => (String::new(), "set"),
        };
        // A method's text starts after `static`.
        let (span, is_static) = (span_of(member), member.as_method().is_some_and(|method| method.is_static));
        let text = self.script.source.slice(span);
        let own = text.strip_prefix("static").filter(|_| is_static).map_or(text, str::trim_start);
        (key, self.method(function, &name, Span::new(span.end - own.len() as u32, span.end)), kind)
    }

    fn field(&mut self, MemberKey(key, name): MemberKey, value: Option<&Expr>) -> (Operand, Operand, &'static str) {
        let Some(value) = value else { return (key, Operand::undefined(), "field") };
        let initializer = self.closure(&Outline::new("", Form::Plain, span_of(value)), |lowerer| {
            lowerer.declare_scope(lowerer.script.scopes.at(ScopeKind::FieldInitializer, value));
            let value = lowerer.named(value, name.as_deref().unwrap_or_default());
            lowerer.emit_return(value);
        });
        (key, initializer, if name.is_none() && is_anonymous(value) { "naming field" } else { "field" })
    }

    fn static_block(&mut self, block: &StaticBlock) -> Operand {
        let (span, statements) = (span_of(block), &block.body.stmts);
        self.closure(&Outline::new("", Form::Plain, span), |lowerer| {
            lowerer.enter_scope(lowerer.script.scopes.at(ScopeKind::StaticBlock, block), span.start, statements);
            lowerer.statements(statements);
        })
    }

    pub(super) fn super_call(&mut self, call: &CallExpr) -> Operand {
        self.construct_parent(Site::at(call), |lowerer| lowerer.arguments(&call.args))
    }

    fn construct_parent(&mut self, site: Site, arguments: impl FnOnce(&mut Self) -> Passed) -> Operand {
        let (class, this) = (self.input(Input::Callee), self.input(Input::This));
        let mut operands =
            vec![self.op("parent_class", &[site], std::slice::from_ref(&class)), self.input(Input::NewTarget)];
        let arguments = self.after(&mut operands, arguments);
        let made = self.op_with("construct_parent", &[site], operands, arguments);
        let bound = self.op("bind_this", &[site], &[made, this.clone().timed(Timing::InOrder)]);
        self.store(&this, bound);
        self.op("run_fields", &[site], &[this, class])
    }

    pub(super) fn super_place(&mut self, node: &SuperPropExpr) -> Place<'static> {
        let this = self.this(Site::at(node));
        let mut operands = vec![self.pin(this)];
        match &node.prop {
            SuperProp::Ident(name) => operands.push(self.text(&*name.sym)),
            SuperProp::Computed(key) => self.add_operand(&mut operands, &key.expr),
        }
        operands.push(self.input(Input::Callee));
        Place::Property(Property::Super, operands, Site::at(&node.prop.span()))
    }

    pub(super) fn delete_super(&mut self, node: &SuperPropExpr) -> Operand {
        let mut place = self.super_place(node);
        self.pin_place(&mut place);
        self.op("remove_super", &[Site::at(node)], &[])
    }
}
