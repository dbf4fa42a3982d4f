//! The calls that wait for more than they need.

use rustc_hash::FxHashMap;
use swc_ecma_ast::{CallExpr, Expr, Stmt, VarDeclarator};

use crate::lint::facts::{Primitive, Wait};
use crate::source::Span;
use crate::syntax::scopes::{Binding, BindingId};
use crate::syntax::{Script, global, member_name, span_of};

pub struct Waits<'a> {
    script: &'a Script,
    /// The variables that hold the results of a fan-out and are used once, each with that fan-out.
    results: FxHashMap<BindingId, Span>,
    pub barriers: Vec<Wait>,
    pub sequential_agents: Vec<Wait>,
}

impl<'a> Waits<'a> {
    pub fn new(script: &'a Script) -> Self {
        Self { script, results: FxHashMap::default(), barriers: Vec::new(), sequential_agents: Vec::new() }
    }

    pub fn declarator(&mut self, declarator: &VarDeclarator) {
        if let Some(call) = declarator.init.as_deref().map(origin).and_then(awaited_call)
            && self.items(call).is_some()
            && let Some(binding) = declarator.name.as_ident().and_then(|name| self.script.scopes.binding_of(name))
            && self.script.scopes[binding].references.len() == 1
        {
            self.results.insert(binding, span_of(&call.callee));
        }
    }

    pub fn call(&mut self, call: &CallExpr) {
        let binding = self.items(call).and_then(|items| self.script.scopes.binding_of(items.as_ident()?));
        if let Some(&earlier) = binding.and_then(|binding| self.results.get(&binding)) {
            self.barriers.push(Wait { call: span_of(&call.callee), earlier });
        }
    }

    pub fn statements(&mut self, statements: &[Stmt]) {
        let mut previous = None;
        for statement in statements {
            let current = self.awaited_agent(statement);
            // A use further up lies in a function, which the second call may reach.
            if let Some(((result, first), (_, second))) = std::mem::replace(&mut previous, current).zip(current)
                && result.references.first().is_some_and(|used| used.span.start >= span_of(second).end)
                && !result.captured
            {
                self.sequential_agents.push(Wait { call: span_of(&second.callee), earlier: span_of(&first.callee) });
            }
        }
    }

    /// The primitive that `call` calls, if it does so by its own name.
    fn primitive_of(&self, call: &CallExpr) -> Option<Primitive> {
        Primitive::named(&global(call.callee.as_expr()?, &self.script.scopes)?.sym)
    }

    /// The list of a `parallel` or `pipeline` call.
    fn items<'c>(&self, call: &'c CallExpr) -> Option<&'c Expr> {
        let is_fan_out = self.primitive_of(call)?.is_fan_out();
        call.args.first().filter(|_| is_fan_out).map(|items| origin(&items.expr))
    }

    /// The variable and the call in `const result = await agent(…)`.
    fn awaited_agent<'s>(&self, statement: &'s Stmt) -> Option<(&'a Binding, &'s CallExpr)> {
        let [declarator] = &statement.as_decl()?.as_var()?.decls[..] else { return None };
        let call = awaited_call(declarator.init.as_ref()?)?;
        let result = &self.script.scopes[self.script.scopes.binding_of(declarator.name.as_ident()?)?];
        (self.primitive_of(call)? == Primitive::Agent).then_some((result, call))
    }
}

/// The call in `await call(…)`.
fn awaited_call(expr: &Expr) -> Option<&CallExpr> {
    expr.unwrap_parens().as_await_expr()?.arg.unwrap_parens().as_call()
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
