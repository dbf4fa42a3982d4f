//! What is an error wherever it stands, and the module expressions of clause S5.

use swc_common::Spanned;
use swc_ecma_ast::{
    BinaryOp, BindingIdent, ClassMember, Decl, EsReserved, Expr, ForStmt, Ident, IdentName, Import, MetaPropExpr,
    MetaPropKind, ObjectLit, OptChainBase, PrivateName, Prop, PropName, Regex, Stmt, Str, TaggedTpl, TplElement,
    UnaryExpr, UnaryOp,
};
use swc_ecma_visit::{Visit, VisitWith, noop_visit_type};

use super::error;
use crate::diagnostic::Diagnostic;
use crate::js::builtins::regexp::{self, PatternError};
use crate::source::{Source, Span};
use crate::syntax::{exports, key_name, span_of};

const PLAIN_LETTERS: &str = "write it in plain letters";

pub struct Checker<'a> {
    pub source: &'a Source,
    pub problems: &'a mut Vec<Diagnostic>,
}

impl<'a> Checker<'a> {
    fn refuse(&mut self, node: &impl Spanned, message: impl Into<String>, hint: &str) {
        self.problems.push(error(node, message, hint));
    }

    fn text(&self, node: &impl Spanned) -> &'a str {
        self.source.slice(span_of(node))
    }

    fn escapes(&mut self, node: &impl Spanned) {
        if let Some(escape) = invalid_escape(self.text(node)) {
            self.refuse(node, format!("the escape `\\{escape}` is invalid here"), "write `\\\\` for a backslash");
        }
    }

    fn name(&mut self, node: &impl Spanned, name: &str) {
        // An escape is longer than what it stands for.
        if span_of(node).range().len() > name.len() {
            self.escapes(node);
        }
        if name.starts_with(['\u{200c}', '\u{200d}']) {
            self.refuse(node, "a name cannot begin with a zero-width character", "remove it");
        }
    }

    /// `stmt` is the body of an `if`, a loop or a label.
    fn single_statement(&mut self, stmt: &Stmt) {
        if let Stmt::Decl(Decl::Fn(function)) = stmt {
            self.refuse(function, "a function cannot be declared here", "put braces around it");
        }
    }

    /// swc reads `(a, [b] => 2)` as a list that ends in an arrow whose parameters are the items before it.
    fn stray_arrow<'e>(&mut self, items: impl Iterator<Item = &'e Expr>) {
        let mut end = 0;
        for item in items {
            if item.is_arrow() && span_of(item).start < end {
                self.refuse(item, "unexpected `=>`", "put the arrow's parameters in parentheses of their own");
            }
            end = span_of(item).end;
        }
    }

    fn second_semicolon(&mut self, stmt: &ForStmt) {
        let Some(test) = &stmt.test else { return };
        let next = stmt.update.as_ref().map_or(span_of(&stmt.body), span_of);
        if !self.source.slice(Span::new(span_of(test).end, next.start)).contains(';') {
            self.refuse(test, "expected `;` after the loop's condition", "write `for (start; condition; step)`");
        }
    }

    /// What stands before the key of a method in an object literal.
    fn modifiers(&self, method: &impl Spanned, key: &PropName) -> &'a str {
        self.source.slice(Span::new(span_of(method).start, span_of(key).start))
    }
}

/// The first escape in a string, template or name that swc accepts and strict mode does not, without its backslash.
fn invalid_escape(text: &str) -> Option<&str> {
    let mut rest = text;
    while let Some((_, escape)) = rest.split_once('\\') {
        let mut characters = escape.chars();
        match characters.next()? {
            '8' | '9' => return Some(&escape[..1]),
            '0' if escape[1..].starts_with(['8', '9']) => return Some(&escape[..2]),
            'u' if escape[1..].starts_with('{') => {
                let after_digits = escape[2..].trim_start_matches(|digit: char| digit.is_ascii_hexdigit());
                if !after_digits.starts_with('}') {
                    return Some("u{…}");
                }
            }
            _ => {}
        }
        rest = characters.as_str();
    }
    None
}

fn is_private_member(expr: &Expr) -> bool {
    match expr {
        Expr::Member(member) => member.prop.is_private_name(),
        Expr::OptChain(chain) => matches!(&*chain.base, OptChainBase::Member(member) if member.prop.is_private_name()),
        _ => false,
    }
}

impl Visit for Checker<'_> {
    noop_visit_type!();

    fn visit_ident(&mut self, ident: &Ident) {
        self.name(ident, &ident.sym);
        let is_escaped = span_of(ident).range().len() > ident.sym.len();
        if ident.sym == "await" || (is_escaped && (ident.is_reserved() || ident.is_reserved_in_strict_mode(true))) {
            self.refuse(ident, format!("`{}` is a reserved word", ident.sym), "choose another name");
        }
    }

    fn visit_ident_name(&mut self, name: &IdentName) {
        self.name(name, &name.sym);
    }

    fn visit_private_name(&mut self, name: &PrivateName) {
        self.name(name, &name.name);
    }

    fn visit_binding_ident(&mut self, name: &BindingIdent) {
        if name.is_reserved_in_strict_bind() {
            self.refuse(name, format!("`{}` cannot be declared or assigned to", name.sym), "choose another name");
        }
        self.visit_ident(name);
    }

    fn visit_str(&mut self, string: &Str) {
        self.escapes(string);
    }

    fn visit_tpl_element(&mut self, element: &TplElement) {
        self.escapes(element);
    }

    fn visit_tagged_tpl(&mut self, tagged: &TaggedTpl) {
        // A tag is handed the raw text, so any escape is allowed.
        tagged.tag.visit_with(self);
        tagged.tpl.exprs.visit_with(self);
    }

    fn visit_regex(&mut self, regex: &Regex) {
        if let Err(PatternError::Syntax(reason)) = regexp::check(&regex.exp, &regex.flags) {
            let message = format!("invalid regular expression: {}", reason.to_lowercase());
            self.refuse(regex, message, "escape special characters with a backslash");
        } else if regex.exp.contains(['\u{2028}', '\u{2029}']) {
            self.refuse(regex, "a regular expression holds a line separator", "write it as `\\u2028` or `\\u2029`");
        }
    }

    fn visit_import(&mut self, import: &Import) {
        self.problems.push(exports::import(span_of(import)));
    }

    fn visit_meta_prop_expr(&mut self, property: &MetaPropExpr) {
        if property.kind == MetaPropKind::ImportMeta {
            self.problems.push(exports::import(span_of(property)));
        } else if !self.text(property).ends_with("target") {
            self.refuse(property, "`new.target` is spelled with an escape", PLAIN_LETTERS);
        }
    }

    fn visit_object_lit(&mut self, object: &ObjectLit) {
        let pairs = object.props.iter().filter_map(|property| property.as_prop()?.as_key_value());
        for repeated in pairs.filter(|pair| key_name(&pair.key) == Some("__proto__")).skip(1) {
            self.refuse(&repeated.key, "`__proto__` is set twice in this object", "remove one of them");
        }
        object.visit_children_with(self);
    }

    fn visit_prop(&mut self, property: &Prop) {
        match property {
            Prop::Assign(_) => self.refuse(property, "a property is given with `=`", "write `name: value`"),
            Prop::Getter(_) | Prop::Setter(_)
                if !["get", "set"].iter().any(|word| self.text(property).starts_with(word)) =>
            {
                self.refuse(property, "`get` or `set` is spelled with an escape", PLAIN_LETTERS);
            }
            Prop::Method(method) if method.function.is_async => {
                let modifiers = self.modifiers(&method.function, &method.key);
                if modifiers.split('*').next().is_some_and(|gap| gap.contains('\n')) {
                    self.refuse(&method.key, "a line break follows `async`", "put `async` on the line of the name");
                }
            }
            _ => {}
        }
        property.visit_children_with(self);
    }

    fn visit_class_member(&mut self, member: &ClassMember) {
        let static_key = match member {
            ClassMember::Method(method) if method.is_static => Some(&method.key),
            ClassMember::ClassProp(field) if field.is_static => Some(&field.key),
            _ => None,
        };
        if let Some(key) = static_key.filter(|key| key_name(key) == Some("prototype")) {
            self.refuse(key, "a static member cannot be called `prototype`", "choose another name");
        }
        member.visit_children_with(self);
    }

    fn visit_unary_expr(&mut self, unary: &UnaryExpr) {
        let operand = unary.arg.unwrap_parens();
        if unary.op == UnaryOp::Delete && (operand.is_ident() || is_private_member(operand)) {
            self.refuse(operand, "only a public property can be deleted", "assign `undefined` instead");
        }
        unary.visit_children_with(self);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Seq(sequence) => self.stray_arrow(sequence.exprs.iter().map(Box::as_ref)),
            Expr::Call(call) => self.stray_arrow(call.args.iter().map(|argument| &*argument.expr)),
            _ => {}
        }
        match expr {
            Expr::Bin(test) if test.op == BinaryOp::In && test.left.is_private_name() => test.right.visit_with(self),
            Expr::PrivateName(_) => {
                self.refuse(expr, "a private name stands alone", "write `this.#name` or `#name in object`")
            }
            _ => expr.visit_children_with(self),
        }
    }

    fn visit_stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::If(stmt) => [&stmt.cons].into_iter().chain(&stmt.alt).for_each(|body| self.single_statement(body)),
            Stmt::For(stmt) => {
                self.second_semicolon(stmt);
                self.single_statement(&stmt.body);
            }
            Stmt::ForIn(stmt) => self.single_statement(&stmt.body),
            Stmt::ForOf(stmt) => self.single_statement(&stmt.body),
            Stmt::While(stmt) => self.single_statement(&stmt.body),
            Stmt::DoWhile(stmt) => self.single_statement(&stmt.body),
            Stmt::Labeled(stmt) => self.single_statement(&stmt.body),
            _ => {}
        }
        stmt.visit_children_with(self);
    }
}
