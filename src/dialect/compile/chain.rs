//! A chain such as `a.b[0].c()` as a list. Rhai nests it to the right.

use rhai::{ASTFlags, BinaryExpr, Expr, FnCallExpr, Position, Stmt};

use super::tree::sequence;

pub struct Chain {
    pub root: Expr,
    pub links: Vec<Link>,
}

pub struct Link {
    /// A property, a method call or an index.
    pub operand: Expr,
    is_index: bool,
    /// `?.` or `?[`.
    is_optional: bool,
    position: Position,
}

impl Link {
    pub fn method(&self) -> Option<&FnCallExpr> {
        match &self.operand {
            Expr::MethodCall(call, _) => Some(call),
            _ => None,
        }
    }
}

impl Chain {
    /// Takes the chain out of `expr`. Any other expression is a root without links.
    pub fn take(expr: &mut Expr) -> Self {
        let (root, mut next) = split(expr.take());
        let mut links = Vec::new();
        while let Some((mut link, is_last)) = next {
            (link.operand, next) = if is_last { (link.operand, None) } else { split(link.operand) };
            links.push(link);
        }
        Self { root, links }
    }

    /// Makes all that comes before link `index` a temporary value.
    pub fn detach_before(&mut self, index: usize) {
        let links: Vec<Link> = self.links.drain(..index).collect();
        self.links[0].is_optional |= links.iter().any(|link| link.is_optional);
        let receiver = Self { root: self.root.take(), links }.into_expr();
        let position = receiver.start_position();
        self.root = sequence([Stmt::Expr(receiver.into())], position);
    }

    pub fn into_expr(self) -> Expr {
        let mut rest = None;
        for mut link in self.links.into_iter().rev() {
            let is_last = rest.is_none();
            link.operand = join(link.operand, rest);
            rest = Some((link, is_last));
        }
        join(self.root, rest)
    }
}

/// A link whose operand still holds the rest of the chain, and whether there is no rest.
type Rest = Option<(Link, bool)>;

fn split(expr: Expr) -> (Expr, Rest) {
    let is_index = matches!(expr, Expr::Index(..));
    let (Expr::Dot(pair, flags, position) | Expr::Index(pair, flags, position)) = expr else { return (expr, None) };
    let link = Link { operand: pair.rhs, is_index, is_optional: flags.contains(ASTFlags::NEGATED), position };
    (pair.lhs, Some((link, flags.contains(ASTFlags::BREAK))))
}

fn join(lhs: Expr, rest: Rest) -> Expr {
    let Some((link, is_last)) = rest else { return lhs };
    let mut flags = ASTFlags::empty();
    flags.set(ASTFlags::NEGATED, link.is_optional);
    flags.set(ASTFlags::BREAK, is_last);
    let make = if link.is_index { Expr::Index } else { Expr::Dot };
    make(BinaryExpr { lhs, rhs: link.operand }.into(), flags, link.position)
}
