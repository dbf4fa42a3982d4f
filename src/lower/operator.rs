//! Unary, binary and logical operators, and conditions.

use swc_ecma_ast::{BinExpr, BinaryOp, Expr, Lit, UnaryExpr, UnaryOp};

use super::Lowerer;
use super::chain::Ending;
use super::emit::Level;
use super::operand::{Operand, Site, Type};
use crate::syntax::{constant_text, global};

impl Lowerer<'_> {
    pub(super) fn unary(&mut self, node: &UnaryExpr) -> Operand {
        let numeric = |lowerer: &mut Self, operator, constant| {
            let value = lowerer.expression(&node.arg);
            lowerer.apply(&value, operator, &[Site::at(node)], &Operand::number(constant))
        };
        match node.op {
            UnaryOp::Minus if let Expr::Lit(Lit::Num(number)) = &*node.arg => Operand::number(-number.value),
            UnaryOp::Minus => numeric(self, BinaryOp::Mul, -1.0),
            UnaryOp::Plus => numeric(self, BinaryOp::Mul, 1.0),
            UnaryOp::Tilde => numeric(self, BinaryOp::BitXor, -1.0),
            UnaryOp::Bang => self.condition(&node.arg).not(),
            UnaryOp::TypeOf => {
                let value = match global(&node.arg, &self.script.scopes) {
                    Some(name) => self.op("find_global", &[Site::at(name)], &[self.text(&*name.sym)]),
                    None => self.expression(&node.arg),
                };
                self.pure_op("type_name", &[], &[value])
            }
            UnaryOp::Delete
                if matches!(node.arg.unwrap_parens(), Expr::Member(_) | Expr::SuperProp(_) | Expr::OptChain(_)) =>
            {
                self.chain(node.arg.unwrap_parens(), Ending::Delete)
            }
            UnaryOp::Delete | UnaryOp::Void => {
                self.effect(&node.arg);
                if node.op == UnaryOp::Void { Operand::undefined() } else { Operand::boolean(true) }
            }
        }
    }

    pub(super) fn binary(&mut self, node: &BinExpr) -> Operand {
        if let Expr::PrivateName(name) = &*node.left {
            let operands = [self.private_name(name), self.expression(&node.right)];
            return self.op("has_private", &[Site::at(node)], &operands).typed(Type::Boolean);
        }
        // A long chain leans left, and is walked without recursion.
        let is_public = |link: &&BinExpr| !link.left.is_private_name();
        let mut links: Vec<_> =
            std::iter::successors(Some(node), |link| link.left.as_bin().filter(is_public)).collect();
        let (level, first) = (self.level(), &links[links.len() - 1].left);
        let mut left = match joined_text(constant_text(first), &mut links) {
            Some(text) => self.text(text),
            None => self.expression(first),
        };
        while let Some(link) = links.pop() {
            let result = if link.op.may_short_circuit() {
                self.logical(level, left, link.op, |lowerer| {
                    lowerer.branch(&link.right);
                    lowerer.expression(&link.right)
                })
            } else {
                // Once a string is added, what follows is text too, so adjacent literals can be joined now.
                let text = joined_text(constant_text(&link.right).filter(|_| link.op == BinaryOp::Add), &mut links);
                let right = self.after(std::slice::from_mut(&mut left), |lowerer| match text {
                    Some(text) => lowerer.text(text),
                    None => lowerer.expression(&link.right),
                });
                let site = if constant_text(&link.right).is_some() { last_term(&link.left) } else { &link.right };
                self.apply(&left, link.op, &[Site::at(site)], &right)
            };
            left = self.limit_depth(level, result);
        }
        left
    }

    /// Any operator that evaluates both sides.
    pub(super) fn apply(&mut self, left: &Operand, operator: BinaryOp, sites: &[Site], right: &Operand) -> Operand {
        let numbers = [left, right].iter().filter(|operand| operand.ty == Type::Number).count();
        // Those that Rhai has keep their symbol, except comparisons, which it needs for the lowering's own integers.
        let (name, ty) = match operator {
            BinaryOp::Add if numbers == 2 => ("+", Type::Number),
            BinaryOp::Add => ("+", Type::Unknown),
            BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div | BinaryOp::Mod => (operator.as_str(), Type::Number),
            BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor => (operator.as_str(), Type::Number),
            BinaryOp::Exp => ("pow", Type::Number),
            BinaryOp::LShift => ("shl", Type::Number),
            BinaryOp::RShift => ("shr", Type::Number),
            BinaryOp::ZeroFillRShift => ("ushr", Type::Number),
            BinaryOp::EqEq => ("eq", Type::Boolean),
            BinaryOp::NotEq => ("ne", Type::Boolean),
            BinaryOp::Lt => ("lt", Type::Boolean),
            BinaryOp::LtEq => ("le", Type::Boolean),
            BinaryOp::Gt => ("gt", Type::Boolean),
            BinaryOp::GtEq => ("ge", Type::Boolean),
            BinaryOp::In => ("key_in", Type::Boolean),
            BinaryOp::InstanceOf | BinaryOp::EqEqEq | BinaryOp::NotEqEq => (operator.as_str(), Type::Boolean),
            BinaryOp::LogicalAnd => ("and", Type::Unknown),
            BinaryOp::LogicalOr => ("or", Type::Unknown),
            BinaryOp::NullishCoalescing => ("or_if_nullish", Type::Unknown),
        };
        let result = self.infix(left, name, sites, right).typed(ty);
        let is_pure = numbers == 2 && operator != BinaryOp::In && operator != BinaryOp::InstanceOf
            || operator.may_short_circuit()
            || matches!(operator, BinaryOp::EqEqEq | BinaryOp::NotEqEq);
        if is_pure { result.timed(left.timing.max(right.timing)) } else { result }
    }

    /// `&&`, `||` or `??`. The temporaries above `level` belong to `left`.
    pub(super) fn logical(
        &mut self,
        level: Level,
        left: Operand,
        operator: BinaryOp,
        right: impl FnOnce(&mut Self) -> Operand,
    ) -> Operand {
        let (mut prepare, right) = self.capture(right);
        if prepare.is_empty() {
            if operator != BinaryOp::NullishCoalescing && left.ty == Type::Boolean && right.ty == Type::Boolean {
                return Operand::from_parts(format!("({left} {operator} {right})"), [&left, &right])
                    .typed(Type::Boolean);
            }
            return self.apply(&left, operator, &[], &right);
        }
        // The right side may use this temporary too, but runs only when the left value is no longer wanted.
        let ty = if left.ty == right.ty { left.ty } else { Type::Unknown };
        let result = self.settle(level, left);
        let goes_on = match operator {
            BinaryOp::LogicalAnd => result.clone().truthy(),
            BinaryOp::LogicalOr => result.clone().not(),
            _ => self.nullish(result.clone()),
        };
        prepare.append(self.block(|lowerer| lowerer.store(&result, right)));
        self.emit_if(goes_on, |lowerer| lowerer.emit_block(prepare));
        result.typed(ty)
    }

    /// Whether `expr` is truthy, as a Rhai boolean.
    pub(super) fn condition(&mut self, expr: &Expr) -> Operand {
        let is_logical = |link: &&BinExpr| matches!(link.op, BinaryOp::LogicalAnd | BinaryOp::LogicalOr);
        let Some(node) = expr.unwrap_parens().as_bin().filter(is_logical) else {
            return self.expression(expr).truthy();
        };
        let links: Vec<_> = std::iter::successors(Some(node), |link| link.left.as_bin().filter(is_logical)).collect();
        let level = self.level();
        let first = self.condition(&links[links.len() - 1].left);
        links.iter().rev().fold(first, |left, link| {
            let result = self.logical(level, left, link.op, |lowerer| {
                lowerer.branch(&link.right);
                lowerer.condition(&link.right)
            });
            self.limit_depth(level, result)
        })
    }
}

/// `start`, if there is one, with the string literals that the next `links` add to it. Those links are taken.
fn joined_text(start: Option<&str>, links: &mut Vec<&BinExpr>) -> Option<String> {
    let mut text = start?.to_owned();
    while let Some(more) =
        links.last().filter(|link| link.op == BinaryOp::Add).and_then(|link| constant_text(&link.right))
    {
        text.push_str(more);
        links.pop();
    }
    Some(text)
}

fn last_term(expr: &Expr) -> &Expr {
    expr.as_bin().map_or(expr, |chain| &chain.right)
}
