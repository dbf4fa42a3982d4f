use crate::lint::names::is_member_of;
use crate::lint::rule::{Context, rule};
use crate::source::Span;
use crate::syntax::{member_name, span_of};
use swc_ecma_ast::{Expr, TaggedTpl};
use swc_ecma_visit::{Visit, VisitWith, noop_visit_type};

rule! {
    /// A backtick inside a prompt ends its template, and what follows still happens to parse.
    ///
    /// The text before the backtick is then called as a function, which throws.
    ///
    /// Reported:
    ///
    /// ```js
    /// return agent(`Read the `.env` file`)
    /// ```
    ///
    /// Accepted:
    ///
    /// ```js
    /// return agent(`Read the \`.env\` file`)
    /// ```
    "stray-backtick", Error
}

fn check(cx: &mut Context) {
    if let Some(script) = cx.script {
        script.body.visit_with(&mut Finder(cx));
    }
}

struct Finder<'a, 'b>(&'a mut Context<'b>);

impl Visit for Finder<'_, '_> {
    noop_visit_type!();

    fn visit_tagged_tpl(&mut self, tagged: &TaggedTpl) {
        let mut tag = &*tagged.tag;
        while let Expr::Member(member) = tag {
            tag = &member.obj;
        }
        let is_method = tagged
            .tag
            .as_member()
            .and_then(|member| member_name(&member.prop))
            .is_some_and(|name| is_member_of("String", name));
        if tag.is_tpl() && !is_method {
            let Span { start, end } = span_of(tag);
            let finding =
                self.0.finding(Span::new(end - 1, end), "this backtick ends the template, which is then called");
            self.0.report(finding.with_label(Span::new(start, start + 1), "the template opens here").with_hint(
                "write a backtick in the text as \\`, or put the missing comma or `+` between two templates",
            ));
        }
        tagged.visit_children_with(self);
    }
}
