//! What is an error wherever it stands, and the module expressions of clause S5.

use swc_atoms::atom;
use swc_common::Spanned;
use swc_ecma_ast::{
    BindingIdent, ClassMember, Decl, EsReserved, Expr, ForStmt, Ident, MetaPropExpr, MetaPropKind, ObjectLit, Prop,
    PropName, Regex, Stmt, UnaryExpr, UnaryOp,
};

use super::Checker;
use crate::js::builtins::regexp::{self, PatternError};
use crate::source::Span;
use crate::syntax::{as_member, exports, key_name, span_of};

const ZERO_WIDTH: [char; 2] = ['\u{200c}', '\u{200d}'];
const PLAIN_LETTERS: &str = "write it in plain letters";

impl<'a> Checker<'a> {
    fn text(&self, node: &impl Spanned) -> &'a str {
        self.source.slice(span_of(node))
    }

    pub(super) fn escapes(&mut self, node: &impl Spanned) {
        if let Some(escape) = invalid_escape(self.text(node)) {
            self.refuse(node, format!("the escape `\\{escape}` is invalid here"), "write `\\\\` for a backslash");
        }
    }

    pub(super) fn name(&mut self, node: &impl Spanned, name: &str) {
        if is_escaped(node, name) {
            self.escapes(node);
        }
        if name.starts_with(ZERO_WIDTH) {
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
    pub(super) fn stray_arrow<'e>(&mut self, items: impl Iterator<Item = &'e Expr>) {
        let mut previous = None;
        for item in items {
            if item.is_arrow() && previous.is_some_and(|previous| span_of(item).start < span_of(previous).end) {
                self.refuse(item, "unexpected `=>`", "put the arrow's parameters in parentheses of their own");
            }
            previous = Some(item);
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

    #[inline]
    pub(super) fn identifier(&mut self, ident: &Ident) {
        if self.has_odd_spelling || ident.sym == atom!("await") {
            self.doubtful_identifier(ident);
        }
    }

    fn doubtful_identifier(&mut self, ident: &Ident) {
        self.name(ident, &ident.sym);
        if (ident.sym == "await" && self.frame.reserves_await)
            || (is_escaped(ident, &ident.sym) && (ident.is_reserved() || ident.is_reserved_in_strict_mode(false)))
        {
            self.refuse(ident, format!("`{}` is a reserved word", ident.sym), "choose another name");
        }
    }

    pub(super) fn binding(&mut self, name: &BindingIdent) {
        if name.is_reserved_in_strict_bind() {
            self.refuse(name, format!("`{}` cannot be declared or assigned to", name.sym), "choose another name");
        }
        self.identifier(name);
    }

    pub(super) fn regex(&mut self, regex: &Regex) {
        if let Err(PatternError::Syntax(reason)) = regexp::check(&regex.exp, &regex.flags) {
            let message = format!("invalid regular expression: {}", reason.to_lowercase());
            self.refuse(regex, message, "escape special characters with a backslash");
        } else if regex.exp.contains(['\u{2028}', '\u{2029}']) {
            self.refuse(regex, "a regular expression holds a line separator", "write it as `\\u2028` or `\\u2029`");
        }
    }

    pub(super) fn meta_property(&mut self, property: &MetaPropExpr) {
        if property.kind == MetaPropKind::ImportMeta {
            self.problems.push(exports::import(span_of(property)));
        } else if !self.text(property).ends_with("target") {
            self.refuse(property, "`new.target` is spelled with an escape", PLAIN_LETTERS);
        }
    }

    pub(super) fn prototypes(&mut self, object: &ObjectLit) {
        let pairs = object.props.iter().filter_map(|property| property.as_prop()?.as_key_value());
        for repeated in pairs.filter(|pair| key_name(&pair.key) == Some("__proto__")).skip(1) {
            self.refuse(&repeated.key, "`__proto__` is set twice in this object", "remove one of them");
        }
    }

    pub(super) fn property_form(&mut self, property: &Prop) {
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
    }

    pub(super) fn member_form(&mut self, member: &ClassMember) {
        let static_key = match member {
            ClassMember::Method(method) if method.is_static => Some(&method.key),
            ClassMember::ClassProp(field) if field.is_static => Some(&field.key),
            _ => None,
        };
        if let Some(key) = static_key.filter(|key| key_name(key) == Some("prototype")) {
            self.refuse(key, "a static member cannot be called `prototype`", "choose another name");
        }
    }

    pub(super) fn deletion(&mut self, unary: &UnaryExpr) {
        let operand = unary.arg.unwrap_parens();
        if unary.op == UnaryOp::Delete
            && (operand.is_ident() || as_member(operand).is_some_and(|member| member.prop.is_private_name()))
        {
            self.refuse(operand, "only a public property can be deleted", "assign `undefined` instead");
        }
    }

    pub(super) fn statement_form(&mut self, stmt: &Stmt) {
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
    }
}

/// An escape is longer than what it stands for.
fn is_escaped(node: &impl Spanned, name: &str) -> bool {
    let span = node.span();
    (span.hi.0 - span.lo.0) as usize > name.len()
}

/// Whether `text` has a zero-width character, or anything that [`invalid_escape`] might find.
pub fn has_odd_spelling(text: &str) -> bool {
    let bytes = text.as_bytes();
    memchr::memchr_iter(b'\\', bytes).any(|at| matches!(bytes.get(at + 1), Some(b'0' | b'8' | b'9' | b'u')))
        || memchr::memchr_iter(0xe2, bytes).any(|at| text[at..].starts_with(ZERO_WIDTH))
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
