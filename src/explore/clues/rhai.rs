//! The clues in a Rhai script.

use rhai::{ASTNode, Expr, FnCallExpr, Stmt};

use super::Clues;
use crate::dialect;
use crate::explore::usage::Usage;
use crate::source::Source;

pub fn read(source: &Source, clues: &mut Clues) {
    let Ok(parsed) = dialect::parse(source) else { return };
    parsed.ast.walk(&mut |path| {
        match path.last() {
            Some(ASTNode::Expr(Expr::FnCall(call, at)) | ASTNode::Stmt(Stmt::FnCall(call, at))) => {
                clues.call_lines.extend(at.line().filter(|_| call.name == "agent").map(|line| line as u32));
                comparison(call, clues);
            }
            Some(ASTNode::Expr(expression @ (Expr::Dot(..) | Expr::Variable(..)))) => chain(expression, clues),
            _ => {}
        }
        true
    });
}

/// The names in `a.b.c`, and the first method that is called on them. What has no name gives an empty one.
fn links(mut expression: &Expr) -> (Vec<&str>, Option<&FnCallExpr>) {
    let mut names = Vec::new();
    loop {
        let (link, rest) = match expression {
            Expr::Dot(node, ..) => (&node.lhs, Some(&node.rhs)),
            Expr::Index(node, ..) => (&node.lhs, None),
            last => (last, None),
        };
        match link {
            Expr::Variable(variable, ..) => names.push(variable.1.as_str()),
            Expr::Property(property, _) => names.push(property.2.as_str()),
            Expr::MethodCall(call, _) => return (names, Some(call)),
            _ => names.push(""),
        }
        let Some(rest) = rest else { return (names, None) };
        expression = rest;
    }
}

fn chain(expression: &Expr, clues: &mut Clues) {
    let (names, method) = links(expression);
    clues.fields.extend(names.iter().map(|&name| name.to_owned()));
    if let ["args", fields @ ..] = &names[..] {
        let root: &mut Usage = clues.args.get_or_insert_default();
        fields.iter().fold(root, |usage, &name| usage.fields.entry(name.to_owned()).or_default());
    }
    if let Some(call) = method.filter(|call| matches!(&*call.name, "contains" | "starts_with" | "ends_with"))
        && let Some(Expr::StringConstant(text, _)) = call.args.first()
    {
        clues.seek(names.last().unwrap_or(&""), text);
    }
}

fn comparison(call: &FnCallExpr, clues: &mut Clues) {
    let ("==" | "!=" | "<" | "<=" | ">" | ">=", [left, right]) = (&*call.name, &call.args[..]) else { return };
    for (subject, constant) in [(left, right), (right, left)] {
        let Some(&name) = links(subject).0.last() else { continue };
        match constant {
            Expr::StringConstant(text, _) => clues.seek(name, text),
            Expr::IntegerConstant(number, _) => clues.compare_number(name, *number as f64),
            Expr::FloatConstant(number, _) => clues.compare_number(name, **number),
            _ => {}
        }
    }
}
