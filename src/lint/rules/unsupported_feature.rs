use swc_ecma_ast::Regex;
use swc_ecma_visit::{Visit, VisitWith, noop_visit_type};

use crate::diagnostic::Diagnostic;
use crate::js::builtins::regexp::{self, PatternError};
use crate::lint::rule::{Context, rule};
use crate::lower::{self, Options};
use crate::syntax::span_of;

rule! {
    /// A script uses a part of JavaScript that rhaiflow leaves out.
    ///
    /// BigInt, Proxy, Reflect, typed arrays, Intl, `using` and property descriptors are among them (J1). Claude Code
    /// has them, so the script may be right, but rhaiflow cannot run it.
    ///
    /// Reported:
    ///
    /// ```js
    /// return new Intl.NumberFormat().format(1500)
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// return (1500).toLocaleString()
    /// ```
    "unsupported-feature", Warning
}

fn check(cx: &mut Context) {
    let Some(script) = cx.script else { return };
    for problem in
        lower::lower(script, Options::default()).err().into_iter().flat_map(|refusal| refusal.into_diagnostics())
    {
        cx.report(Diagnostic { rule: cx.id, severity: cx.severity, ..problem });
    }
    script.body.visit_with(&mut Patterns(cx));
}

/// The lowering leaves these to the run, which compiles a pattern when it gets there.
struct Patterns<'a, 'b>(&'a mut Context<'b>);

impl Visit for Patterns<'_, '_> {
    noop_visit_type!();

    fn visit_regex(&mut self, regex: &Regex) {
        if let Err(PatternError::Unsupported(feature)) = regexp::check(&regex.exp, &regex.flags) {
            self.0.report(self.0.finding(span_of(regex), format!("rhaiflow does not support {feature}")));
        }
    }
}
