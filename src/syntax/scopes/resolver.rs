//! The one walk over the tree that tells the [`Table`] of each scope, declaration and use.

use swc_common::Spanned;
use swc_ecma_ast::{
    ArrowExpr, AssignExpr, AssignOp, AssignTarget, BindingIdent, BlockStmt, CatchClause, Class, ClassDecl, ClassExpr,
    ClassProp, Constructor, Expr, FnDecl, FnExpr, ForHead, ForInStmt, ForOfStmt, ForStmt, Function, Ident,
    ObjectPatProp, Pat, PrivateProp, Prop, SimpleAssignTarget, StaticBlock, Stmt, SwitchStmt, UpdateExpr, UsingDecl,
    VarDecl, VarDeclKind, VarDeclarator,
};
use swc_ecma_visit::{Visit, VisitWith, noop_visit_type};

use super::table::{Declaration, Table};
use super::{Access, BindingKind, ScopeKind, Scopes};
use crate::diagnostic::Diagnostic;
use crate::syntax::span_of;

/// Resolves a script's body, and adds each redeclaration to `problems`.
pub fn resolve(body: &[Stmt], problems: &mut Vec<Diagnostic>) -> Scopes {
    let bytes = body.last().map_or(0, |last| span_of(last).end as usize);
    let mut resolver = Resolver { table: Table::new(bytes, problems), declaring: None };
    body.visit_with(&mut resolver);
    resolver.table.finish()
}

struct Resolver<'a> {
    table: Table<'a>,
    /// What the names of the current pattern become. Without it they are assigned to.
    declaring: Option<Declaration>,
}

impl Resolver<'_> {
    fn scoped(&mut self, kind: ScopeKind, node: &impl Spanned, visit: impl FnOnce(&mut Self)) {
        self.table.enter(kind, span_of(node));
        visit(self);
        self.table.leave();
    }

    fn declare(&mut self, name: &Ident, kind: BindingKind, initialized_at: u32) {
        self.table.declare(name, Declaration { kind, initialized_at, gives_value: true });
    }

    fn declare_pattern(&mut self, pattern: &Pat, declaration: Declaration) {
        let outer = self.declaring.replace(declaration);
        pattern.visit_with(self);
        self.declaring = outer;
    }

    fn declare_parameter(&mut self, pattern: &Pat, kind: BindingKind) {
        self.declare_pattern(pattern, Declaration { kind, initialized_at: span_of(pattern).end, gives_value: true });
    }

    /// `iterated` is the value that a `for…in` or `for…of` with these declarators goes through.
    fn declarators(&mut self, declarators: &[VarDeclarator], kind: BindingKind, iterated: Option<&Expr>) {
        for declarator in declarators {
            let initialized_at = iterated.map_or(span_of(declarator), span_of).end;
            let gives_value = declarator.init.is_some() || iterated.is_some();
            self.declare_pattern(&declarator.name, Declaration { kind, initialized_at, gives_value });
            declarator.init.visit_with(self);
        }
    }

    fn function<'p>(
        &mut self,
        node: &impl Spanned,
        parameters: impl Iterator<Item = &'p Pat>,
        body: &impl VisitWith<Self>,
    ) {
        let mut have_expressions = false;
        for parameter in parameters {
            have_expressions |= has_expression(parameter);
            self.declare_parameter(parameter, BindingKind::Parameter);
        }
        if have_expressions {
            self.scoped(ScopeKind::FunctionBody, node, |resolver| body.visit_with(resolver));
        } else {
            body.visit_with(self);
        }
    }

    fn class(&mut self, name: Option<&Ident>, class: &Class) {
        self.scoped(ScopeKind::Class, class, |resolver| {
            if let Some(name) = name {
                resolver.declare(name, BindingKind::OwnName, span_of(class).end);
            }
            class.visit_children_with(resolver);
        });
    }

    fn field_initializer(&mut self, value: Option<&Expr>) {
        if let Some(value) = value {
            self.scoped(ScopeKind::FieldInitializer, value, |resolver| value.visit_with(resolver));
        }
    }

    fn iteration(&mut self, node: &impl Spanned, head: &ForHead, iterated: &Expr, body: &Stmt) {
        self.scoped(ScopeKind::LoopHead, node, |resolver| {
            match head {
                ForHead::VarDecl(var) => resolver.declarators(&var.decls, binding_kind(var.kind), Some(iterated)),
                ForHead::UsingDecl(using) => resolver.declarators(&using.decls, BindingKind::Const, Some(iterated)),
                ForHead::Pat(target) => target.visit_with(resolver),
            }
            iterated.visit_with(resolver);
            body.visit_with(resolver);
        });
    }

    fn target(&mut self, target: &Expr, access: Access) {
        match target.unwrap_parens() {
            Expr::Ident(name) => self.table.refer(name, access),
            other => other.visit_with(self),
        }
    }
}

fn binding_kind(kind: VarDeclKind) -> BindingKind {
    match kind {
        VarDeclKind::Var => BindingKind::Var,
        VarDeclKind::Let => BindingKind::Let,
        VarDeclKind::Const => BindingKind::Const,
    }
}

fn has_expression(pattern: &Pat) -> bool {
    match pattern {
        Pat::Ident(_) | Pat::Invalid(_) => false,
        Pat::Assign(_) | Pat::Expr(_) => true,
        Pat::Rest(rest) => has_expression(&rest.arg),
        Pat::Array(array) => array.elems.iter().flatten().any(has_expression),
        Pat::Object(object) => object.props.iter().any(|property| match property {
            ObjectPatProp::KeyValue(pair) => pair.key.is_computed() || has_expression(&pair.value),
            ObjectPatProp::Assign(shorthand) => shorthand.value.is_some(),
            ObjectPatProp::Rest(rest) => has_expression(&rest.arg),
        }),
    }
}

impl Visit for Resolver<'_> {
    noop_visit_type!();

    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Ident(name) => return self.table.refer(name, Access::Read),
            Expr::Lit(_) => return,
            _ => {}
        }
        let outer = self.declaring.take();
        expr.visit_children_with(self);
        self.declaring = outer;
    }

    fn visit_prop(&mut self, property: &Prop) {
        match property {
            Prop::Shorthand(name) => self.table.refer(name, Access::Read),
            _ => property.visit_children_with(self),
        }
    }

    fn visit_binding_ident(&mut self, name: &BindingIdent) {
        match self.declaring {
            Some(declaration) => self.table.declare(name, declaration),
            None => self.table.refer(name, Access::Write),
        }
    }

    fn visit_pat(&mut self, pattern: &Pat) {
        match pattern {
            Pat::Expr(target) => self.target(target, Access::Write),
            _ => pattern.visit_children_with(self),
        }
    }

    fn visit_assign_expr(&mut self, assignment: &AssignExpr) {
        let access = if assignment.op == AssignOp::Assign { Access::Write } else { Access::ReadWrite };
        match &assignment.left {
            AssignTarget::Simple(SimpleAssignTarget::Ident(name)) => self.table.refer(name, access),
            AssignTarget::Simple(SimpleAssignTarget::Paren(inner)) => self.target(&inner.expr, access),
            other => other.visit_with(self),
        }
        assignment.right.visit_with(self);
    }

    fn visit_update_expr(&mut self, update: &UpdateExpr) {
        self.target(&update.arg, Access::ReadWrite);
    }

    fn visit_var_decl(&mut self, var: &VarDecl) {
        self.declarators(&var.decls, binding_kind(var.kind), None);
    }

    fn visit_using_decl(&mut self, using: &UsingDecl) {
        self.declarators(&using.decls, BindingKind::Const, None);
    }

    fn visit_fn_decl(&mut self, declaration: &FnDecl) {
        self.declare(&declaration.ident, BindingKind::Function, 0);
        declaration.function.visit_with(self);
    }

    fn visit_fn_expr(&mut self, expr: &FnExpr) {
        let Some(name) = &expr.ident else { return expr.function.visit_with(self) };
        self.scoped(ScopeKind::FunctionName, &expr.function, |resolver| {
            resolver.declare(name, BindingKind::OwnName, 0);
            expr.function.visit_with(resolver);
        });
    }

    fn visit_function(&mut self, function: &Function) {
        let parameters = function.params.iter().map(|parameter| &parameter.pat);
        self.scoped(ScopeKind::Function, function, |resolver| resolver.function(function, parameters, &function.body));
    }

    fn visit_arrow_expr(&mut self, arrow: &ArrowExpr) {
        self.scoped(ScopeKind::Function, arrow, |resolver| {
            resolver.table.mark_arrow();
            resolver.function(arrow, arrow.params.iter(), &arrow.body);
        });
    }

    fn visit_constructor(&mut self, constructor: &Constructor) {
        let parameters = constructor.params.iter().filter_map(|parameter| Some(&parameter.as_param()?.pat));
        self.scoped(ScopeKind::Function, constructor, |resolver| {
            resolver.function(constructor, parameters, &constructor.body)
        });
    }

    fn visit_class_decl(&mut self, declaration: &ClassDecl) {
        self.declare(&declaration.ident, BindingKind::Class, span_of(&declaration.class).end);
        self.class(Some(&declaration.ident), &declaration.class);
    }

    fn visit_class_expr(&mut self, expr: &ClassExpr) {
        self.class(expr.ident.as_ref(), &expr.class);
    }

    fn visit_class_prop(&mut self, field: &ClassProp) {
        field.key.visit_with(self);
        self.field_initializer(field.value.as_deref());
    }

    fn visit_private_prop(&mut self, field: &PrivateProp) {
        self.field_initializer(field.value.as_deref());
    }

    fn visit_static_block(&mut self, block: &StaticBlock) {
        self.scoped(ScopeKind::StaticBlock, block, |resolver| block.body.stmts.visit_with(resolver));
    }

    fn visit_block_stmt(&mut self, block: &BlockStmt) {
        self.scoped(ScopeKind::Block, block, |resolver| block.stmts.visit_with(resolver));
    }

    fn visit_for_stmt(&mut self, stmt: &ForStmt) {
        self.scoped(ScopeKind::LoopHead, stmt, |resolver| stmt.visit_children_with(resolver));
    }

    fn visit_for_in_stmt(&mut self, stmt: &ForInStmt) {
        self.iteration(stmt, &stmt.left, &stmt.right, &stmt.body);
    }

    fn visit_for_of_stmt(&mut self, stmt: &ForOfStmt) {
        self.iteration(stmt, &stmt.left, &stmt.right, &stmt.body);
    }

    fn visit_switch_stmt(&mut self, stmt: &SwitchStmt) {
        stmt.discriminant.visit_with(self);
        self.scoped(ScopeKind::Switch, stmt, |resolver| stmt.cases.visit_with(resolver));
    }

    fn visit_catch_clause(&mut self, clause: &CatchClause) {
        let scope = self.table.enter(ScopeKind::Catch, span_of(clause));
        if let Some(parameter) = &clause.param {
            self.declare_parameter(parameter, BindingKind::CatchParameter);
            if !parameter.is_ident() {
                self.table.destructuring_catches.insert(scope);
            }
        }
        clause.body.visit_with(self);
        self.table.leave();
    }
}
