//! An array or an object that is made of literals alone, as JSON.

use std::borrow::Cow;

use swc_ecma_ast::{BinaryOp, Expr, Lit, UnaryOp};

use super::literal::static_name;
use crate::syntax::constant_text;

/// It gives `None` as soon as it meets anything else, or more than `depth` levels.
pub fn write(expr: &Expr, depth: u32, json: &mut Vec<u8>) -> Option<()> {
    let depth = depth.checked_sub(1)?;
    match expr.unwrap_parens() {
        Expr::Lit(Lit::Null(_)) => scalar(&(), json),
        Expr::Lit(Lit::Bool(boolean)) => scalar(&boolean.value, json),
        Expr::Lit(Lit::Num(literal)) => number(literal.value, json),
        Expr::Unary(unary) if unary.op == UnaryOp::Minus => number(-unary.arg.as_lit()?.as_num()?.value, json),
        Expr::Array(array) => list(*b"[]", &array.elems, json, |item, json| {
            write(&item.as_ref().filter(|item| item.spread.is_none())?.expr, depth, json)
        }),
        Expr::Object(object) => list(*b"{}", &object.props, json, |property, json| {
            let pair = property.as_prop()?.as_key_value()?;
            scalar(&static_name(&pair.key).filter(|key| key != "__proto__")?, json)?;
            json.push(b':');
            write(&pair.value, depth, json)
        }),
        other => scalar(&text(other, depth)?, json),
    }
}

fn scalar(value: &impl serde::Serialize, json: &mut Vec<u8>) -> Option<()> {
    serde_json::to_writer(json, value).ok()
}

fn number(value: f64, json: &mut Vec<u8>) -> Option<()> {
    match value as i32 {
        whole if f64::from(whole).to_bits() == value.to_bits() => scalar(&whole, json),
        _ => scalar(&value.is_finite().then_some(value)?, json),
    }
}

/// A string literal, or a sum of them.
fn text(expr: &Expr, depth: u32) -> Option<Cow<'_, str>> {
    match expr.unwrap_parens() {
        Expr::Bin(sum) if sum.op == BinaryOp::Add => {
            let mut text = text(&sum.left, depth.checked_sub(1)?)?;
            text.to_mut().push_str(constant_text(&sum.right)?);
            Some(text)
        }
        other => constant_text(other).map(Cow::Borrowed),
    }
}

fn list<T>(
    [open, close]: [u8; 2],
    items: &[T],
    json: &mut Vec<u8>,
    write: impl Fn(&T, &mut Vec<u8>) -> Option<()>,
) -> Option<()> {
    json.push(open);
    for (index, item) in items.iter().enumerate() {
        json.extend((index > 0).then_some(b','));
        write(item, json)?;
    }
    json.push(close);
    Some(())
}
