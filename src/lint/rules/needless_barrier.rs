use crate::lint::facts::Primitive;
use crate::lint::javascript::{awaited_call, primitive_of};
use crate::lint::rule::{Context, rule};
use crate::source::Span;
use crate::syntax::scopes::BindingId;
use crate::syntax::{Script, member_name, span_of};
use rustc_hash::FxHashMap;
use swc_ecma_ast::{CallExpr, Expr, VarDeclarator};
use swc_ecma_visit::{Visit, VisitWith, noop_visit_type};

rule! {
    /// The results of one fan-out are only used, one by one, to start the next.
    ///
    /// Every item then waits for the slowest of the first round. In a `pipeline` each goes on as soon as it is ready
    /// (L1).
    ///
    /// Reported:
    ///
    /// ```js
    /// const reviews = await parallel(args.files.map(file => () => agent(`Review ${file}`)))
    /// return parallel(reviews.filter(Boolean).map(review => () => agent(`Verify ${review}`)))
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// return pipeline(args.files, file => agent(`Review ${file}`), review => agent(`Verify ${review}`))
    /// ```
    "needless-barrier", Hint
}

fn check(cx: &mut Context) {
    if let Some(script) = cx.script {
        script.body.visit_with(&mut Finder { cx, script, results: FxHashMap::default() });
    }
}

struct Finder<'a, 'b> {
    cx: &'a mut Context<'b>,
    script: &'a Script,
    /// The variables that hold the results of a fan-out and are used once, each with that fan-out.
    results: FxHashMap<BindingId, Span>,
}

/// The list that `expr` is made of, item by item.
fn origin(mut expr: &Expr) -> &Expr {
    while let Some(method) = expr.unwrap_parens().as_call().and_then(|call| call.callee.as_expr()?.as_member())
        && matches!(member_name(&method.prop), Some("map" | "filter" | "flat" | "flatMap"))
    {
        expr = &method.obj;
    }
    expr.unwrap_parens()
}

impl Finder<'_, '_> {
    /// The list of a `parallel` or `pipeline` call.
    fn items<'c>(&self, call: &'c CallExpr) -> Option<&'c Expr> {
        let is_fan_out = matches!(primitive_of(call, self.script)?, Primitive::Parallel | Primitive::Pipeline);
        call.args.first().filter(|_| is_fan_out).map(|items| origin(&items.expr))
    }
}

impl Visit for Finder<'_, '_> {
    noop_visit_type!();

    fn visit_var_declarator(&mut self, declarator: &VarDeclarator) {
        declarator.visit_children_with(self);
        if let Some(binding) = declarator.name.as_ident().and_then(|name| self.script.scopes.binding_of(name))
            && self.script.scopes[binding].references.len() == 1
            && let Some(call) = declarator.init.as_deref().map(origin).and_then(awaited_call)
            && self.items(call).is_some()
        {
            self.results.insert(binding, span_of(&call.callee));
        }
    }

    fn visit_call_expr(&mut self, call: &CallExpr) {
        let binding = self.items(call).and_then(|items| self.script.scopes.binding_of(items.as_ident()?));
        if let Some(&first) = binding.and_then(|binding| self.results.get(&binding)) {
            self.cx.report(
                self.cx
                    .finding(span_of(&call.callee), "each item here needs one earlier result, but waits for all")
                    .with_label(first, "the slowest agent of this call holds up the rest")
                    .with_hint("make the two steps stages of one `pipeline`"),
            );
        }
        call.visit_children_with(self);
    }
}
