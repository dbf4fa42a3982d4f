//! Expressions. Nested calls become instructions in the order of their evaluation, which pass values in registers.

use rhai::{CustomExpr, Expr, FlowControl, FnCallExpr, Ident, Position, Stmt, StmtBlock};

use super::variables::closure_of;
use super::{Linker, Result, block, not_lowered, variable_name};
use crate::vm::bridge::{NULL, UNDEFINED};
use crate::vm::instruction::{Destination, Operand, Operation, Place, ShortCircuit};
use crate::vm::machine::INSTRUCTION;
use crate::vm::ops::{self, Op};

const NOWHERE: Position = Position::NONE;

impl Linker<'_, '_> {
    /// Code that sends the value of `expr` to `to`. The registers from `free` on are its own.
    pub(super) fn expression(&mut self, expr: &Expr, to: Destination, free: u16) -> Result<Expr> {
        match (expr, to) {
            (Expr::Stmt(inner), _) if let [Stmt::If(flow, _)] = inner.statements() => self.conditional(flow, to, free),
            (Expr::And(sides, _) | Expr::Or(sides, _), Destination::Truth(wanted)) => {
                let sides = sides.iter().map(|side| self.expression(side, to, free)).collect::<Result<_>>()?;
                // De Morgan's laws.
                let join = if matches!(expr, Expr::And(..)) == wanted { Expr::And } else { Expr::Or };
                Ok(join(Box::new(sides), NOWHERE))
            }
            (Expr::FnCall(call, _), Destination::Truth(wanted)) if let ("!", [inner]) = parts(call) => {
                self.expression(inner, Destination::Truth(!wanted), free)
            }
            (Expr::FnCall(call, _), Destination::Truth(wanted)) if is_integer_test(call) => {
                let test = Expr::FnCall(call.clone(), NOWHERE);
                Ok(if wanted { test } else { choice(test, boolean(false), boolean(true)) })
            }
            (Expr::And(..) | Expr::Or(..), _) => {
                let test = self.expression(expr, Destination::Truth(true), free)?;
                let [yes, no] = [true, false].map(|value| self.expression(&boolean(value), to, free));
                Ok(choice(test, yes?, no?))
            }
            (Expr::FnCall(call, _), _) if let Some((operator, left, right)) = short_circuit(call) => {
                self.short_circuit(operator, left, right, to, free)
            }
            (Expr::FnCall(call, position), _) => {
                let mut before = Vec::new();
                let number = self.operation(call, *position, to, free, &mut before)?;
                Ok(after(before, instruction(number)))
            }
            _ => {
                let operand = self.plain(expr)?.ok_or_else(|| not_lowered(expr.position()))?;
                Ok(match (operand, to) {
                    (Operand::Undefined, Destination::Stack) => Expr::CharConstant(UNDEFINED, NOWHERE),
                    (Operand::Null, Destination::Stack) => Expr::CharConstant(NULL, NOWHERE),
                    (Operand::Bool(value), Destination::Truth(wanted)) => boolean(value == wanted),
                    (
                        Operand::Bool(_) | Operand::Number(_) | Operand::Variable(Place::Local(_)),
                        Destination::Stack,
                    ) => expr.clone(),
                    _ => self.pass_on(operand, to, expr.position()),
                })
            }
        }
    }

    fn conditional(&mut self, flow: &FlowControl, to: Destination, free: u16) -> Result<Expr> {
        let test = self.expression(&flow.expr, Destination::Truth(true), free)?;
        let mut value = |arm: &StmtBlock| match arm.statements() {
            [Stmt::Expr(value)] => self.expression(value, to, free),
            _ => Err(not_lowered(arm.position())),
        };
        Ok(choice(test, value(&flow.body)?, value(&flow.branch)?))
    }

    fn short_circuit(
        &mut self,
        how: ShortCircuit,
        left: &Expr,
        right: &Expr,
        to: Destination,
        free: u16,
    ) -> Result<Expr> {
        let register = if let Destination::Register(own) = to { own } else { free };
        let needs_right = self.expression(left, Destination::LeftOf(how, register), free)?;
        let kept = match to {
            Destination::Register(_) | Destination::Nowhere => Expr::Unit(NOWHERE),
            _ => self.pass_on(Operand::Register(register), to, left.position()),
        };
        Ok(choice(needs_right, self.expression(right, to, free)?, kept))
    }

    fn pass_on(&mut self, operand: Operand, to: Destination, position: Position) -> Expr {
        instruction(self.add(ops::now(), vec![operand], to, position))
    }

    /// Adds the operation of a call, and gives its number. What must run first is put in `before`.
    fn operation(
        &mut self,
        call: &FnCallExpr,
        position: Position,
        to: Destination,
        mut free: u16,
        before: &mut Vec<Stmt>,
    ) -> Result<u32> {
        let op = Op::named(&call.name).ok_or_else(|| format!("there is no operation `{}` ({position})", call.name))?;
        if call.name == "closure" {
            let operands = self.captures(call, before)?;
            return Ok(self.add(op, operands, to, position));
        }
        // Fusing an operand moves it behind the instructions of all others, so only the last few can be.
        let fused_from = call.args.iter().rposition(|operand| !is_fusible(operand)).map_or(0, |last| last + 1);
        let mut operands = Vec::with_capacity(call.args.len());
        for (index, expr) in call.args.iter().enumerate() {
            operands.push(match (expr, self.plain_unless(expr, index < fused_from)?) {
                (_, Some(Operand::Variable(place))) if index == 0 && op.assigns() => Operand::Cell(place),
                (_, Some(Operand::Text(number))) if op.reads_literal(index) => Operand::Literal(number),
                (_, Some(plain)) => plain,
                (Expr::FnCall(call, position), None) if index >= fused_from => {
                    Operand::Fused(self.operation(call, *position, Destination::Nowhere, free, before)?)
                }
                _ => {
                    before.push(Stmt::Expr(self.expression(expr, Destination::Register(free), free)?.into()));
                    free = free.checked_add(1).ok_or("an expression has too many operands")?;
                    Operand::Register(free - 1)
                }
            });
        }
        Ok(self.add(op, operands, to, position))
    }

    /// The operands of `closure`: the function's number, and the variables that it shares.
    fn captures(&self, call: &FnCallExpr, before: &mut Vec<Stmt>) -> Result<Vec<Operand>> {
        let (number, function) = closure_of(call, self.program.functions).ok_or("there is no such function")?;
        let (mut operands, mut own) = (vec![Operand::Number(number as f64)], Vec::new());
        for name in &function.header.captures {
            let place = self.variables.place(name)?;
            operands.push(Operand::Cell(place));
            if matches!(place, Place::Local(_)) {
                own.push((Ident { name: name.into(), pos: NOWHERE }, None));
            }
        }
        before.push(Stmt::Share(Box::new(own.into_iter().collect())));
        Ok(operands)
    }

    /// A check can fail, so it must keep its turn when instructions follow.
    fn plain_unless(&mut self, expr: &Expr, instructions_follow: bool) -> Result<Option<Operand>> {
        if instructions_follow && matches!(expr, Expr::Coalesce(..)) { Ok(None) } else { self.plain(expr) }
    }

    /// A literal or a variable.
    fn plain(&mut self, expr: &Expr) -> Result<Option<Operand>> {
        Ok(Some(match expr {
            Expr::Unit(_) => Operand::Hole,
            Expr::BoolConstant(value, _) => Operand::Bool(*value),
            Expr::IntegerConstant(number, _) => Operand::Number(*number as f64),
            Expr::FloatConstant(number, _) => Operand::Number(**number),
            Expr::StringConstant(literal, position) => {
                Operand::Text((self.program.text_number)(literal).ok_or_else(|| not_lowered(*position))?)
            }
            // It is the only keyword.
            Expr::Custom(..) => Operand::Null,
            Expr::Variable(variable, ..) if variable.1 == "undefined" => Operand::Undefined,
            Expr::Variable(variable, ..) => Operand::Variable(self.variables.place(&variable.1)?),
            Expr::Coalesce(sides, position) => match &sides[..] {
                [Expr::Variable(variable, ..), failure @ Expr::FnCall(call, position)] if is_fusible(failure) => {
                    let failure = self.operation(call, *position, Destination::Nowhere, 0, &mut Vec::new())?;
                    Operand::Checked(self.variables.place(&variable.1)?, failure)
                }
                _ => return Err(not_lowered(*position)),
            },
            _ => return Ok(None),
        }))
    }

    fn add(&mut self, op: Op, operands: Vec<Operand>, destination: Destination, position: Position) -> u32 {
        let position = (position.line().unwrap_or(0) as u16, position.position().unwrap_or(0) as u16);
        let (operands, reading) = (operands.into(), Default::default());
        self.operations.push(Operation { op, operands, destination, position, reading });
        self.operations.len() as u32 - 1
    }
}

fn parts(call: &FnCallExpr) -> (&str, &[Expr]) {
    (&call.name, &call.args)
}

fn is_plain(expr: &Expr) -> bool {
    !matches!(expr, Expr::FnCall(..) | Expr::Stmt(_) | Expr::And(..) | Expr::Or(..))
}

/// Whether an operand can do without an instruction of its own. A call of a script's function cannot.
fn is_fusible(expr: &Expr) -> bool {
    match expr {
        Expr::FnCall(call, _) => {
            call.args.iter().all(is_plain)
                && short_circuit(call).is_none()
                && Op::named(&call.name).is_some_and(Op::is_fusible)
        }
        _ => is_plain(expr),
    }
}

/// A logical operator whose right side must not be evaluated early.
fn short_circuit(call: &FnCallExpr) -> Option<(ShortCircuit, &Expr, &Expr)> {
    let (name, [left, right]) = parts(call) else { return None };
    let is_inert = is_plain(right) && !matches!(right, Expr::Coalesce(..));
    let operator = match name {
        _ if is_inert => return None,
        "and" => ShortCircuit::And,
        "or" => ShortCircuit::Or,
        "or_if_nullish" => ShortCircuit::Nullish,
        _ => return None,
    };
    Some((operator, left, right))
}

/// Rhai's own comparisons are for the lowering's own integers, such as `at`.
fn is_integer_test(call: &FnCallExpr) -> bool {
    matches!(parts(call), ("==" | "!=" | "<=", [left, Expr::IntegerConstant(..)]) if variable_name(left).is_some())
}

fn boolean(value: bool) -> Expr {
    Expr::BoolConstant(value, NOWHERE)
}

fn choice(test: Expr, then: Expr, otherwise: Expr) -> Expr {
    let [body, branch] = [then, otherwise].map(|value| block([Stmt::Expr(value.into())]));
    Expr::Stmt(block([Stmt::If(FlowControl { expr: test, body, branch }.into(), NOWHERE)]).into())
}

fn after(mut before: Vec<Stmt>, value: Expr) -> Expr {
    if before.is_empty() {
        return value;
    }
    before.push(Stmt::Expr(value.into()));
    Expr::Stmt(block(before).into())
}

fn instruction(number: u32) -> Expr {
    let (inputs, tokens) = (Default::default(), std::iter::once(INSTRUCTION.into()).collect());
    let state = rhai::INT::from(number).into();
    Expr::Custom(
        CustomExpr { inputs, tokens, state, scope_may_be_changed: false, self_terminated: false }.into(),
        NOWHERE,
    )
}
