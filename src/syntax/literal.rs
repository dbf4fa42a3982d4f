//! Clause S3: `meta` is a pure literal, which can be read without running anything.

use serde_json::{Map, Value};
use swc_common::Spanned;
use swc_ecma_ast::{ArrayLit, BinaryOp, Expr, Lit, ObjectLit, Prop, PropName, PropOrSpread, UnaryOp};

use super::{key_name, span_of};
use crate::diagnostic::{Diagnostic, rule};
use crate::meta::Meta;

/// Reads `meta`, and adds each breach of clauses S3 and S4 to `problems`.
pub fn read_meta(object: &ObjectLit, problems: &mut Vec<Diagnostic>) -> Option<Meta> {
    let known_problems = problems.len();
    let value = Reader { problems }.object(object);
    let is_pure = problems.len() == known_problems;
    let locate = |key: &str| {
        let mut pairs = object.props.iter().rev().filter_map(|property| property.as_prop()?.as_key_value());
        let opening_brace = span_of(&object.span.with_hi(object.span.lo + swc_common::BytePos(1)));
        pairs.find(|pair| key_name(&pair.key) == Some(key)).map_or(opening_brace, |pair| span_of(&pair.value))
    };
    // A field may seem to be missing only because its value was just refused.
    Meta::from_json(&value, locate).map_err(|lacks| problems.extend(lacks.into_iter().filter(|_| is_pure))).ok()
}

struct Reader<'a> {
    problems: &'a mut Vec<Diagnostic>,
}

impl Reader<'_> {
    fn value(&mut self, expr: &Expr) -> Value {
        match expr.unwrap_parens() {
            Expr::Lit(Lit::Str(string)) => string.value.to_string_lossy().into(),
            Expr::Lit(Lit::Num(number)) => number.value.into(),
            Expr::Lit(Lit::Bool(boolean)) => boolean.value.into(),
            Expr::Lit(Lit::Null(_) | Lit::Regex(_) | Lit::BigInt(_)) => Value::Null,
            Expr::Unary(unary) => match (unary.op, unary.arg.unwrap_parens()) {
                (UnaryOp::Minus, Expr::Lit(Lit::Num(number))) => (-number.value).into(),
                _ => self.refuse(expr, "an operator"),
            },
            Expr::Tpl(template) => match template.exprs.first() {
                Some(substitution) => self.refuse(substitution, "a `${}` substitution"),
                None => template.quasis[0].cooked.as_ref().map(|text| text.to_string_lossy()).into(),
            },
            Expr::Array(array) => self.array(array),
            Expr::Object(object) => self.object(object),
            Expr::Ident(ident) => self.refuse(expr, &format!("the name `{}`", ident.sym)),
            Expr::Bin(sum) if sum.op == BinaryOp::Add => self.refuse(expr, "text joined with `+`"),
            Expr::Bin(_) => self.refuse(expr, "an operator"),
            Expr::Call(_) | Expr::New(_) | Expr::TaggedTpl(_) => self.refuse(expr, "a call"),
            Expr::Fn(_) | Expr::Arrow(_) | Expr::Class(_) => self.refuse(expr, "a function"),
            _ => self.refuse(expr, "a computed value"),
        }
    }

    fn array(&mut self, array: &ArrayLit) -> Value {
        let values = array.elems.iter().map(|element| match element {
            Some(element) if element.spread.is_some() => self.refuse(element, "a spread"),
            Some(element) => self.value(&element.expr),
            None => self.refuse(array, "an array with a hole"),
        });
        values.collect()
    }

    fn object(&mut self, object: &ObjectLit) -> Value {
        Value::Object(object.props.iter().filter_map(|property| self.entry(property)).collect::<Map<_, _>>())
    }

    fn entry(&mut self, property: &PropOrSpread) -> Option<(String, Value)> {
        let impure = match property.as_prop().map(|property| &**property) {
            Some(Prop::KeyValue(pair)) => {
                let value = self.value(&pair.value);
                return Some((self.key(&pair.key)?, value));
            }
            Some(Prop::Shorthand(_) | Prop::Assign(_)) => "a shorthand property",
            Some(Prop::Getter(_) | Prop::Setter(_) | Prop::Method(_)) => "a method",
            None => "a spread",
        };
        self.refuse(property, impure);
        None
    }

    fn key(&mut self, key: &PropName) -> Option<String> {
        let impure = match (key, key_name(key)) {
            (PropName::Computed(_), _) => "a computed key".into(),
            (_, Some(name @ ("__proto__" | "constructor" | "prototype"))) => format!("the key `{name}`"),
            (_, name) => return name.map(str::to_owned),
        };
        self.refuse(key, &impure);
        None
    }

    fn refuse(&mut self, node: &impl Spanned, impure: &str) -> Value {
        let problem = Diagnostic::error(rule::META_LITERAL, span_of(node), format!("`meta` cannot hold {impure}"));
        self.problems.push(problem.with_hint("`meta` is read without running the script: write plain keys and values"));
        Value::Null
    }
}
