//! Chooses how each kind of expression is lowered.

use swc_ecma_ast::{CondExpr, Expr, Lit, MetaPropKind};

use super::Lowerer;
use super::block::Block;
use super::chain::Ending;
use super::emit::Arm;
use super::operand::{Operand, Site};
use crate::vm::{Form, Input};

/// Whether `expr` is a function or class that takes its name from where it is stored.
pub fn is_anonymous(expr: &Expr) -> bool {
    match expr.unwrap_parens() {
        Expr::Arrow(_) => true,
        Expr::Fn(function) => function.ident.is_none(),
        Expr::Class(class) => class.ident.is_none(),
        _ => false,
    }
}

impl Lowerer<'_> {
    pub(super) fn expression(&mut self, expr: &Expr) -> Operand {
        self.named(expr, "")
    }

    /// `name` is what an anonymous function or class is called.
    pub(super) fn named(&mut self, expr: &Expr, name: &str) -> Operand {
        let level = self.level();
        let operand = match expr.unwrap_parens() {
            Expr::Ident(name) => self.read(name),
            Expr::This(this) => self.this(Site::at(this)),
            Expr::Lit(literal) => self.literal(literal),
            Expr::Tpl(template) => self.template(template),
            Expr::Array(array) => self.constant(expr).unwrap_or_else(|| self.array(array)),
            Expr::Object(object) => self.constant(expr).unwrap_or_else(|| self.object(object)),
            Expr::Fn(function) => self.function_expression(function, name),
            Expr::Arrow(arrow) => self.arrow(arrow, name),
            Expr::Class(class) => self.class(&class.class, class.ident.as_ref().map_or(name, |own| &own.sym)),
            Expr::Unary(unary) => self.unary(unary),
            Expr::Bin(binary) => self.binary(binary),
            Expr::Cond(conditional) => self.conditional(conditional),
            Expr::Assign(assignment) => self.assignment(assignment),
            Expr::Update(update) => self.update(update, !update.prefix),
            Expr::New(new) => self.new_expression(new),
            chain @ (Expr::Member(_) | Expr::SuperProp(_) | Expr::Call(_) | Expr::OptChain(_) | Expr::TaggedTpl(_)) => {
                self.chain(chain, Ending::Value)
            }
            Expr::Await(node) => {
                let value = self.expression(&node.arg);
                let result = self.wait(value, Site::at(node));
                self.release(level);
                result
            }
            Expr::Yield(node) => self.yield_expression(node),
            Expr::Seq(sequence) if let Some((last, others)) = sequence.exprs.split_last() => {
                others.iter().for_each(|expr| self.effect(expr));
                self.expression(last)
            }
            Expr::MetaProp(property) if property.kind == MetaPropKind::NewTarget => self.input(Input::NewTarget),
            other => self.refuse(other, "this kind of expression"),
        };
        self.limit_depth(level, operand)
    }

    /// Lowers an expression whose value is not used.
    pub(super) fn effect(&mut self, expr: &Expr) {
        let level = self.level();
        let operand = match expr.unwrap_parens() {
            Expr::Update(update) => self.update(update, false),
            _ => self.expression(expr),
        };
        self.discard(operand);
        self.release(level);
    }

    pub(super) fn this(&mut self, site: Site) -> Operand {
        let (depth, this) = (self.receiver_depth(), self.input(Input::This));
        self.uses_script_this |= depth == 0;
        if self.function_at(depth).form != Form::DerivedClass {
            return this;
        }
        let failure = self.op("this_before_super", &[site], &[]);
        this.or_else(&failure)
    }

    fn literal(&mut self, literal: &Lit) -> Operand {
        match literal {
            Lit::Str(string) => self.string(&string.value),
            Lit::Num(number) => Operand::number(number.value),
            Lit::Bool(boolean) => Operand::boolean(boolean.value),
            Lit::Null(_) => Operand::fixed("null"),
            Lit::Regex(regex) => {
                self.pure_op("regexp", &[Site::at(regex)], &[self.text(&*regex.exp), self.text(&*regex.flags)])
            }
            Lit::BigInt(_) | Lit::JSXText(_) => self.refuse(literal, "BigInt"),
        }
    }

    fn conditional(&mut self, node: &CondExpr) -> Operand {
        let links: Vec<_> = std::iter::successors(Some(node), |link| link.alt.unwrap_parens().as_cond()).collect();
        let (level, spare) = (self.level(), self.spare_for_arms(links.len()));
        let arm_level = self.level();
        let value = |lowerer: &mut Self, expr: &Expr| {
            lowerer.capture(|lowerer| {
                lowerer.branch(expr);
                lowerer.expression(expr)
            })
        };
        // Only one arm is computed, so those of a long chain share their temporaries.
        let mut arms = Vec::with_capacity(links.len());
        for link in &links {
            let (prepare, condition) = self.capture(|lowerer| lowerer.condition(&link.test));
            let (body, then) = value(self, &link.cons);
            arms.push((Arm { prepare, condition, body }, then));
            if spare.is_some() {
                self.release(arm_level);
            }
        }
        let (mut otherwise, last) = value(self, &links[links.len() - 1].alt);

        if spare.is_none()
            && otherwise.is_empty()
            && arms.iter().all(|(arm, _)| arm.prepare.is_empty() && arm.body.is_empty())
        {
            return arms.iter().rev().fold(last, |otherwise, (Arm { condition, .. }, then)| {
                let text = format!("(if {condition} {{ {then} }} else {{ {otherwise} }})");
                Operand::from_parts(text, [condition, then, &otherwise])
            });
        }
        self.release(if spare.is_some() { arm_level } else { level });
        let result = self.temporary();
        otherwise.append(Block::of(format!("{result} = {last}")));
        let arms = arms.into_iter().map(|(mut arm, then)| {
            arm.body.append(Block::of(format!("{result} = {then}")));
            arm
        });
        self.emit_arms(arms.collect(), otherwise, spare);
        result
    }
}
