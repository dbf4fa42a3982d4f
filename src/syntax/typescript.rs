//! Clause S6: what only TypeScript has.

use swc_ecma_ast::{
    Accessibility, Decl, Expr, Ident, ModuleItem, TsExprWithTypeArgs, TsParamProp, TsType, TsTypeParamDecl,
};
use swc_ecma_visit::{Visit, VisitWith};

/// Whether a tree has anything that only TypeScript allows. swc lets some invalid JavaScript pass as TypeScript, and
/// calling that TypeScript would mislead.
pub fn has_typescript(items: &[ModuleItem]) -> bool {
    let mut finder = TypeScriptFinder(false);
    items.visit_with(&mut finder);
    finder.0
}

struct TypeScriptFinder(bool);

impl Visit for TypeScriptFinder {
    fn visit_decl(&mut self, decl: &Decl) {
        self.0 |= matches!(decl, Decl::TsInterface(_) | Decl::TsTypeAlias(_) | Decl::TsEnum(_) | Decl::TsModule(_));
        decl.visit_children_with(self);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        self.0 |= matches!(expr, Expr::TsConstAssertion(_) | Expr::TsNonNull(_));
        expr.visit_children_with(self);
    }

    fn visit_ident(&mut self, ident: &Ident) {
        self.0 |= ident.optional;
    }

    fn visit_ts_type(&mut self, _: &TsType) {
        self.0 = true;
    }

    fn visit_ts_type_param_decl(&mut self, _: &TsTypeParamDecl) {
        self.0 = true;
    }

    fn visit_ts_expr_with_type_args(&mut self, _: &TsExprWithTypeArgs) {
        self.0 = true;
    }

    fn visit_ts_param_prop(&mut self, _: &TsParamProp) {
        self.0 = true;
    }

    fn visit_accessibility(&mut self, _: &Accessibility) {
        self.0 = true;
    }
}
