use crate::lint::facts::Primitive;
use crate::lint::javascript::{awaited_call, primitive_of};
use crate::lint::rule::{Context, rule};
use crate::syntax::scopes::Binding;
use crate::syntax::{Script, span_of};
use swc_ecma_ast::{CallExpr, Stmt};
use swc_ecma_visit::{Visit, VisitWith, noop_visit_type};

rule! {
    /// Agents that do not use each other's results are awaited one after the other.
    ///
    /// Together they would take only as long as the slowest. Leave them as they are if the second needs what the first
    /// does to the files.
    ///
    /// Reported:
    ///
    /// ```js
    /// const bugs = await agent('Look for bugs')
    /// const typos = await agent('Look for typos')
    /// return { bugs, typos }
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// const [bugs, typos] = await parallel([() => agent('Look for bugs'), () => agent('Look for typos')])
    /// return { bugs, typos }
    /// ```
    "sequential-agents", Hint
}

fn check(cx: &mut Context) {
    if let Some(script) = cx.script {
        Finder { cx, script }.visit_stmts(&script.body);
    }
}

struct Finder<'a, 'b> {
    cx: &'a mut Context<'b>,
    script: &'a Script,
}

impl<'a> Finder<'a, '_> {
    /// The variable and the call in `const result = await agent(…)`.
    fn awaited_agent<'s>(&self, statement: &'s Stmt) -> Option<(&'a Binding, &'s CallExpr)> {
        let [declarator] = &statement.as_decl()?.as_var()?.decls[..] else { return None };
        let call = awaited_call(declarator.init.as_ref()?)?;
        let result = &self.script.scopes[self.script.scopes.binding_of(declarator.name.as_ident()?)?];
        (primitive_of(call, self.script)? == Primitive::Agent).then_some((result, call))
    }
}

impl Visit for Finder<'_, '_> {
    noop_visit_type!();

    fn visit_stmts(&mut self, statements: &[Stmt]) {
        for pair in statements.windows(2) {
            let Some(((result, first), (_, second))) = self.awaited_agent(&pair[0]).zip(self.awaited_agent(&pair[1]))
            else {
                continue;
            };
            // A use further up lies in a function, which the second call may reach.
            if result.references.first().is_some_and(|used| used.span.start >= span_of(second).end) && !result.captured
            {
                self.cx.report(
                    self.cx
                        .finding(span_of(&second.callee), "this agent waits for one whose result it does not use")
                        .with_label(span_of(&first.callee), "it starts when this one has finished")
                        .with_hint("start both with `parallel`"),
                );
            }
        }
        statements.visit_children_with(self);
    }
}
