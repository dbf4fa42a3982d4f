//! The one walk over the tree, which hands each node to the checks of its [form](super::form) and its
//! [context](super::context).

use swc_ecma_ast::{
    ArrowExpr, BinaryOp, BindingIdent, Callee, Class, Expr, FnExpr, Function, Ident, IdentName, Lit, ObjectLit,
    PrivateName, Prop, Stmt, Str, TplElement,
};
use swc_ecma_visit::{Visit, VisitWith, noop_visit_type};

use super::Checker;
use super::context::Super;
use crate::syntax::{exports, span_of};

impl Visit for Checker<'_> {
    noop_visit_type!();

    fn visit_stmt(&mut self, stmt: &Stmt) {
        self.statement_form(stmt);
        self.in_statement(stmt, |checker| stmt.visit_children_with(checker));
    }

    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Ident(ident) => return self.identifier(ident),
            Expr::Seq(sequence) => self.stray_arrow(sequence.exprs.iter().map(Box::as_ref)),
            Expr::Call(call) => self.stray_arrow(call.args.iter().map(|argument| &*argument.expr)),
            Expr::Unary(unary) => self.deletion(unary),
            Expr::MetaProp(property) => self.meta_property(property),
            Expr::SuperProp(property) => self.super_property(property),
            Expr::Lit(Lit::Regex(regex)) => self.regex(regex),
            Expr::Bin(test) if let (BinaryOp::In, Expr::PrivateName(name)) = (test.op, &*test.left) => {
                self.private_use(name);
                return test.right.visit_with(self);
            }
            Expr::PrivateName(name) => {
                self.private_use(name);
                return self.refuse(expr, "a private name stands alone", "write `this.#name` or `#name in object`");
            }
            // A tag is handed the raw text, so any escape is allowed.
            Expr::TaggedTpl(tagged) => {
                tagged.tag.visit_with(self);
                return tagged.tpl.exprs.visit_with(self);
            }
            _ => {}
        }
        expr.visit_children_with(self);
    }

    fn visit_ident(&mut self, ident: &Ident) {
        self.identifier(ident);
    }

    fn visit_binding_ident(&mut self, name: &BindingIdent) {
        self.binding(name);
    }

    fn visit_ident_name(&mut self, name: &IdentName) {
        if self.has_odd_spelling {
            self.name(name, &name.sym);
        }
    }

    fn visit_private_name(&mut self, name: &PrivateName) {
        self.private_use(name);
        self.name(name, &name.name);
    }

    fn visit_str(&mut self, string: &Str) {
        if self.has_odd_spelling {
            self.escapes(string);
        }
    }

    fn visit_tpl_element(&mut self, element: &TplElement) {
        if self.has_odd_spelling {
            self.escapes(element);
        }
    }

    fn visit_callee(&mut self, callee: &Callee) {
        match callee {
            Callee::Expr(callee) => callee.visit_with(self),
            Callee::Super(_) => self.super_call(callee),
            Callee::Import(import) => self.problems.push(exports::import(span_of(import))),
        }
    }

    fn visit_object_lit(&mut self, object: &ObjectLit) {
        self.prototypes(object);
        object.visit_children_with(self);
    }

    fn visit_prop(&mut self, property: &Prop) {
        self.property_form(property);
        match property {
            Prop::Method(method) => self.method(&method.key, &method.function),
            Prop::Getter(getter) => self.method(&getter.key, &getter.function),
            Prop::Setter(setter) => self.method(&setter.key, &setter.function),
            _ => property.visit_children_with(self),
        }
    }

    fn visit_function(&mut self, function: &Function) {
        self.in_function(Super::None, function.is_async, |checker| function.visit_children_with(checker));
    }

    fn visit_fn_expr(&mut self, expr: &FnExpr) {
        // Unlike a declaration's, its name lies inside the function.
        self.in_function(Super::None, expr.function.is_async, |checker| expr.visit_children_with(checker));
    }

    fn visit_arrow_expr(&mut self, arrow: &ArrowExpr) {
        self.arrow(arrow);
    }

    fn visit_class(&mut self, class: &Class) {
        class.body.iter().for_each(|member| self.member_form(member));
        self.class(class);
    }
}
