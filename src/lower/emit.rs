//! Emitting statements and building operands, in JavaScript's order of evaluation.

use std::borrow::Cow;
use std::fmt::Display;

use swc_common::Spanned;
use swc_ecma_ast::Expr;

use super::Lowerer;
use super::block::{Block, Statement};
use super::operand::{MARKER, Operand, Site, Timing, Type};
use crate::syntax::span_of;

/// An operand that nests deeper is stored in a temporary, since Rhai's parser recurses.
pub const MAX_OPERAND_DEPTH: u32 = 8;
/// An `else if` chain with more arms is written flat.
const MAX_NESTED_ARMS: usize = 8;

/// The temporaries of a function, which are used as a stack.
#[derive(Default)]
pub struct Temporaries {
    next: u32,
    /// No statement emitted for the current JavaScript statement uses this one or a later one.
    untouched: u32,
    pub count: u32,
}

/// The temporaries that were in use at some moment.
#[derive(Clone, Copy)]
pub struct Level(u32);

/// A test, with the statements that prepare it, and what runs if it holds.
pub struct Arm {
    pub prepare: Block,
    pub condition: Operand,
    pub body: Block,
}

impl Lowerer<'_> {
    pub(super) fn push(&mut self, statement: Statement) {
        self.function.block.push(statement);
    }

    pub(super) fn emit(&mut self, statement: impl Into<String>) {
        self.push(Statement::Simple(statement.into()));
    }

    pub(super) fn emit_block(&mut self, block: Block) {
        self.function.block.append(block);
    }

    pub(super) fn store(&mut self, variable: impl Display, value: impl Display) {
        self.emit(format!("{variable} = {value}"));
    }

    /// Evaluates an operand for its effects.
    pub(super) fn discard(&mut self, operand: Operand) {
        if operand.timing == Timing::InOrder && operand.depth > 0 {
            self.emit(operand.text);
        }
    }

    /// Gives the statements that `lower` emits, instead of emitting them.
    pub(super) fn capture<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> (Block, T) {
        let outer = std::mem::take(&mut self.function.block);
        let result = lower(self);
        (std::mem::replace(&mut self.function.block, outer), result)
    }

    pub(super) fn block(&mut self, lower: impl FnOnce(&mut Self)) -> Block {
        self.capture(lower).0
    }

    pub(super) fn emit_if(&mut self, condition: Operand, lower: impl FnOnce(&mut Self)) {
        let then = self.block(lower);
        self.push(Statement::If { condition, then, otherwise: Block::default() });
    }

    /// Runs the first arm that holds. `spare` is a temporary that no arm uses.
    pub(super) fn emit_arms(&mut self, arms: Vec<Arm>, otherwise: Block, spare: Option<Operand>) {
        let Some(searching) = spare else {
            let nest = |otherwise, Arm { mut prepare, condition, body }: Arm| {
                prepare.push(Statement::If { condition, then: body, otherwise });
                prepare
            };
            return self.emit_block(arms.into_iter().rev().fold(otherwise, nest));
        };
        self.store(&searching, true);
        for Arm { prepare, condition, body } in arms {
            self.emit_if(searching.clone(), |lowerer| {
                lowerer.emit_block(prepare);
                lowerer.emit_if(condition, |lowerer| {
                    lowerer.store(&searching, false);
                    lowerer.emit_block(body);
                });
            });
        }
        self.emit_if(searching, |lowerer| lowerer.emit_block(otherwise));
    }

    /// What [`Self::emit_arms`] needs for so many arms. It must be taken before they are lowered.
    pub(super) fn spare_for_arms(&mut self, arms: usize) -> Option<Operand> {
        (arms > MAX_NESTED_ARMS).then(|| self.temporary())
    }

    /// Counts a branch, if coverage is on.
    pub(super) fn branch(&mut self, node: &impl Spanned) {
        if self.options.coverage {
            self.emit(format!("reached({})", self.branches.len()));
            self.branches.push(span_of(node));
        }
    }

    pub(super) fn temporary(&mut self) -> Operand {
        let temporaries = &mut self.function.temporaries;
        temporaries.next += 1;
        temporaries.untouched = temporaries.untouched.max(temporaries.next);
        temporaries.count = temporaries.count.max(temporaries.next);
        Operand::fixed(format!("t{}", temporaries.next - 1))
    }

    pub(super) fn level(&self) -> Level {
        Level(self.function.temporaries.next)
    }

    pub(super) fn release(&mut self, level: Level) {
        self.function.temporaries.next = level.0;
    }

    /// Lowers one JavaScript statement, whose temporaries are free afterwards.
    pub(super) fn with_temporaries(&mut self, lower: impl FnOnce(&mut Self)) {
        let level = self.level();
        self.function.temporaries.untouched = level.0;
        lower(self);
        self.release(level);
    }

    /// Evaluates an operand now, into a new temporary.
    pub(super) fn spill(&mut self, operand: Operand) -> Operand {
        let temporary = self.temporary().typed(operand.ty);
        if temporary.text != operand.text {
            self.store(&temporary, operand);
        }
        temporary
    }

    /// Like [`Self::spill`], for an operand that is all that remains of the temporaries above `level`.
    pub(super) fn settle(&mut self, level: Level, operand: Operand) -> Operand {
        self.release(level);
        self.spill(operand)
    }

    pub(super) fn limit_depth(&mut self, level: Level, operand: Operand) -> Operand {
        if operand.depth > MAX_OPERAND_DEPTH { self.settle(level, operand) } else { operand }
    }

    /// Makes an operand one that can be used at any time, and more than once.
    pub(super) fn pin(&mut self, operand: Operand) -> Operand {
        if operand.depth == 0 && operand.timing == Timing::Any { operand } else { self.spill(operand) }
    }

    /// Lowers what JavaScript evaluates after `earlier`. If that takes statements, they are evaluated first.
    pub(super) fn after<T>(&mut self, earlier: &mut [Operand], lower: impl FnOnce(&mut Self) -> T) -> T {
        let (statements, result) = self.capture(lower);
        self.emit_after(earlier, statements);
        result
    }

    pub(super) fn emit_after(&mut self, earlier: &mut [Operand], statements: Block) {
        if statements.is_empty() {
            return;
        }
        for operand in earlier.iter_mut().filter(|operand| operand.timing != Timing::Any) {
            self.function.temporaries.next = self.function.temporaries.untouched;
            *operand = self.spill(operand.clone());
        }
        self.emit_block(statements);
    }

    /// Adds `expr` to operands that are evaluated from left to right.
    pub(super) fn add_operand(&mut self, operands: &mut Vec<Operand>, expr: &Expr) {
        let operand = self.after(operands, |lowerer| lowerer.expression(expr));
        operands.push(operand);
    }

    /// A string literal, which holds the number of its text.
    pub(super) fn text(&self, text: impl Into<String>) -> Operand {
        Operand::fixed(format!("\"{}\"", self.texts.borrow_mut().insert_full(text.into()).0))
    }

    fn marker(&mut self, sites: &[Site]) -> String {
        if sites.is_empty() {
            return String::new();
        }
        self.sites.push(sites.to_vec());
        format!("{MARKER}{}{MARKER}", self.sites.len() - 1)
    }

    /// A call of one of the VM's operations, with a site for each of its steps.
    pub(super) fn op(&mut self, name: &str, sites: &[Site], operands: &[Operand]) -> Operand {
        self.pure_op(name, sites, operands).timed(Timing::InOrder)
    }

    /// One that has no effect and cannot fail.
    pub(super) fn pure_op(&mut self, name: &str, sites: &[Site], operands: &[Operand]) -> Operand {
        let mut text = self.marker(sites) + name + "(";
        let last_effect = operands.iter().rposition(has_effect).unwrap_or(0);
        for (index, operand) in operands.iter().enumerate() {
            text.extend([if index == 0 { "" } else { ", " }, &in_turn(operand, index < last_effect)]);
        }
        Operand::from_parts(text + ")", operands)
    }

    pub(super) fn infix(&mut self, left: &Operand, operator: &str, sites: &[Site], right: &Operand) -> Operand {
        let text = format!("({} {}{operator} {right})", in_turn(left, has_effect(right)), self.marker(sites));
        Operand::from_parts(text, [left, right]).timed(Timing::InOrder)
    }

    pub(super) fn nullish(&mut self, operand: Operand) -> Operand {
        self.pure_op("nullish", &[], &[operand]).typed(Type::Boolean)
    }
}

fn has_effect(operand: &Operand) -> bool {
    operand.timing == Timing::InOrder && operand.depth > 0
}

/// An operation reads a variable when it runs, and by then a later operand may have changed it through a closure.
fn in_turn(operand: &Operand, effect_follows: bool) -> Cow<'_, str> {
    match effect_follows && operand.depth == 0 && operand.timing == Timing::InOrder {
        true => format!("now({operand})").into(),
        false => operand.text.as_str().into(),
    }
}

/// A test on one of the lowering's own integer variables.
pub fn equals(variable: impl Display, number: impl Display) -> Operand {
    Operand::fixed(format!("{variable} == {number}"))
}
