//! The one walk that finds what needs no data flow, and must be found in dead code too.

use swc_ecma_ast::{
    ArrowExpr, BigInt, Class, Expr, Function, Lit, MemberExpr, ReturnStmt, Stmt, TaggedTpl, Tpl, UsingDecl,
    VarDeclarator,
};
use swc_ecma_visit::{Visit, VisitWith, noop_visit_type};

use super::unsupported::Suspicion;
use super::waits::Waits;
use crate::lint::facts::Facts;
use crate::lint::names::is_member_of;
use crate::source::Span;
use crate::syntax::{Script, member_name, span_of};

pub fn add(script: &Script, facts: &mut Facts) {
    let mut outline = Outline {
        script,
        facts,
        waits: Waits::new(script),
        suspicion: Suspicion::new(script),
        functions: 0,
        expressions: 0,
    };
    outline.visit_stmts(&script.body);
    let Outline { facts, waits, suspicion, .. } = outline;
    (facts.barriers, facts.sequential_agents) = (waits.barriers, waits.sequential_agents);
    facts.unsupported = suspicion.into_problems();
}

struct Outline<'a> {
    script: &'a Script,
    facts: &'a mut Facts,
    waits: Waits<'a>,
    suspicion: Suspicion<'a>,
    /// How many functions enclose the current node.
    functions: usize,
    /// How many expressions the innermost statement has had so far.
    expressions: usize,
}

impl Outline<'_> {
    fn function(&mut self, node: &impl VisitWith<Self>) {
        self.functions += 1;
        node.visit_children_with(self);
        self.functions -= 1;
    }

    fn template(&mut self, span: Span) {
        let (facts, source) = (&mut *self.facts, &self.script.source);
        if !facts.comments.is_empty()
            && facts.long_texts.last().is_none_or(|outer| !outer.contains(span))
            && source.line_of(span.start) != source.line_of(span.end)
        {
            facts.long_texts.push(span);
        }
    }
}

impl Visit for Outline<'_> {
    noop_visit_type!();

    fn visit_stmts(&mut self, statements: &[Stmt]) {
        self.waits.statements(statements);
        let outer = self.expressions;
        for statement in statements {
            self.expressions = 0;
            statement.visit_children_with(self);
            self.suspicion.statement(self.expressions);
        }
        self.expressions = outer;
    }

    fn visit_expr(&mut self, expr: &Expr) {
        self.expressions += 1;
        match expr {
            Expr::Ident(_) | Expr::Lit(Lit::Str(_)) => return,
            Expr::Lit(Lit::Regex(regex)) => self.suspicion.regex(regex),
            Expr::Call(call) => self.waits.call(call),
            Expr::TaggedTpl(tagged) => self.facts.called_templates.extend(called_template(tagged)),
            _ => {}
        }
        expr.visit_children_with(self);
    }

    fn visit_member_expr(&mut self, member: &MemberExpr) {
        self.suspicion.member(member);
        member.visit_children_with(self);
    }

    fn visit_tpl(&mut self, template: &Tpl) {
        self.template(span_of(template));
        template.exprs.visit_with(self);
    }

    fn visit_var_declarator(&mut self, declarator: &VarDeclarator) {
        declarator.visit_children_with(self);
        self.waits.declarator(declarator);
    }

    fn visit_return_stmt(&mut self, exit: &ReturnStmt) {
        self.facts.returns_value |= self.functions == 0 && exit.arg.is_some();
        exit.visit_children_with(self);
    }

    fn visit_function(&mut self, function: &Function) {
        self.function(function);
    }

    fn visit_arrow_expr(&mut self, arrow: &ArrowExpr) {
        self.function(arrow);
    }

    fn visit_class(&mut self, class: &Class) {
        self.suspicion.raise();
        self.function(class);
    }

    fn visit_big_int(&mut self, _: &BigInt) {
        self.suspicion.raise();
    }

    fn visit_using_decl(&mut self, using: &UsingDecl) {
        self.suspicion.raise();
        using.visit_children_with(self);
    }
}

/// The template that is the tag of another, or whose property is.
fn called_template(tagged: &TaggedTpl) -> Option<Span> {
    let mut tag = &*tagged.tag;
    while let Expr::Member(member) = tag {
        tag = &member.obj;
    }
    let method = tagged.tag.as_member().and_then(|member| member_name(&member.prop));
    (tag.is_tpl() && !method.is_some_and(|name| is_member_of("String", name))).then(|| span_of(tag))
}
