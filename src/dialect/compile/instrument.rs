//! Puts probes into a script's tree: before each statement, and wherever it may copy or make a large value.

use rhai::{Dynamic, Expr, FlowControl, FnCallExpr, INT, Ident, Position, Stmt, StmtBlock};

use super::chain::{Chain, Link};
use super::survey::Survey;
use super::tree::{Tree, body_of, closure_name, declare, hook_call, prepend, sequence, variable, variable_name};
use crate::dialect::library::probes::{HOLD, Probe};
use crate::dialect::library::{ARGS, hooks};
use crate::dialect::weight::{Scale, bytes_of_text};

/// An element of an array or a map, apart from what it holds.
const PART_BYTES: usize = 64;

/// Common methods that run no code of the script's, so that their lock is never met.
const PLAIN_METHODS: [&str; 12] =
    ["append", "compact", "contains", "get", "insert", "is_empty", "join", "keys", "len", "pop", "push", "shift"];

/// What becomes of the value of an expression.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    /// It is gone before anything else is computed.
    Dropped,
    /// It ends its statement, and may stay in a variable.
    Stored,
    /// It waits, out of sight of any weighing, while more is computed.
    Held,
}

pub fn instrument(tree: &mut Tree, survey: &Survey) {
    let mut instrumenter = Instrumenter { survey, blocks: 0, literal_bytes: 0 };
    instrumenter.block(&mut tree.body, Fate::Stored);
    for body in tree.functions.iter_mut().filter_map(body_of) {
        let position = body.statements().first().map_or(body.position(), Stmt::position);
        instrumenter.block(body, Fate::Stored);
        prepend(body, vec![instrumenter.probe(Probe::Enter, position, Dynamic::UNIT)]);
    }
}

struct Instrumenter<'a> {
    survey: &'a Survey,
    /// How many blocks of its function are around the statement at hand.
    blocks: usize,
    /// What the literals of that statement take.
    literal_bytes: usize,
}

impl Instrumenter<'_> {
    fn probe(&self, probe: Probe, position: Position, subject: impl Into<Dynamic>) -> Stmt {
        Stmt::Expr(probe.at(position, self.blocks, subject.into()).into())
    }

    /// `fate` is that of the last statement's value.
    fn block(&mut self, block: &mut StmtBlock, fate: Fate) {
        let (statements, outer_bytes) = (std::mem::take(block.statements_mut()), self.literal_bytes);
        let count = statements.len();
        self.blocks += 1;
        for (index, mut statement) in statements.into_iter().enumerate() {
            let position = statement.position();
            self.literal_bytes = 0;
            self.statement(&mut statement, if index + 1 == count { fate } else { Fate::Dropped });
            block
                .statements_mut()
                .extend([self.probe(Probe::Statement, position, self.literal_bytes as INT), statement]);
        }
        (self.blocks, self.literal_bytes) = (self.blocks - 1, outer_bytes);
    }

    /// Even an empty one must pass a probe.
    fn loop_body(&mut self, body: &mut StmtBlock) {
        if body.is_empty() {
            prepend(body, vec![Stmt::Noop(body.position())]);
        }
        self.block(body, Fate::Dropped);
    }

    fn statement(&mut self, statement: &mut Stmt, fate: Fate) {
        match statement {
            Stmt::If(flow, _) => {
                self.expression(&mut flow.expr, Fate::Dropped);
                self.arms(flow, fate);
            }
            Stmt::TryCatch(flow, _) => self.arms(flow, fate),
            Stmt::While(flow, _) | Stmt::Do(flow, ..) => {
                // What the condition makes is gone by the next statement of the body.
                self.blocks += 1;
                self.expression(&mut flow.expr, Fate::Dropped);
                self.blocks -= 1;
                self.loop_body(&mut flow.body);
            }
            Stmt::For(each, _) => {
                self.expression(&mut each.2.expr, Fate::Held);
                self.loop_body(&mut each.2.body);
            }
            Stmt::Switch(switch, _) => {
                self.expression(&mut switch.0, Fate::Stored);
                for arm in &mut switch.1.expressions {
                    self.expression(&mut arm.lhs, Fate::Dropped);
                    self.expression(&mut arm.rhs, fate);
                }
            }
            Stmt::Var(declaration, ..) => self.expression(&mut declaration.1, Fate::Stored),
            Stmt::Assignment(assignment) => {
                let mut target = Chain::take(&mut assignment.1.lhs);
                self.links(&mut target);
                assignment.1.lhs = target.into_expr();
                self.expression(&mut assignment.1.rhs, Fate::Stored);
            }
            Stmt::FnCall(..) => {
                let Stmt::FnCall(call, position) = std::mem::take(statement) else { return };
                *statement = Stmt::Expr(Expr::FnCall(call, position).into());
                self.statement(statement, fate);
            }
            Stmt::Block(block) => self.block(block, fate),
            Stmt::Expr(expr) => self.expression(expr, fate),
            Stmt::BreakLoop(Some(expr), ..) | Stmt::Return(Some(expr), ..) => self.expression(expr, Fate::Stored),
            _ => {}
        }
    }

    fn arms(&mut self, flow: &mut FlowControl, fate: Fate) {
        self.block(&mut flow.body, fate);
        self.block(&mut flow.branch, fate);
    }

    fn expression(&mut self, expr: &mut Expr, fate: Fate) {
        match expr {
            _ if closure_name(expr).is_some() => self.closure(expr),
            _ if variable_name(expr).is_some() => self.variable(expr, fate),
            Expr::Variable(..) | Expr::ThisPtr(_) => self.hold(expr, fate),
            Expr::StringConstant(text, _) => self.literal_bytes += bytes_of_text(text.len()),
            Expr::Array(parts, _) | Expr::InterpolatedString(parts, _) => {
                self.literal_bytes += parts.len() * PART_BYTES;
                self.operands(parts);
            }
            Expr::Map(map, _) => {
                // The parser has already evaluated the entries that are constant.
                self.literal_bytes += Scale::default().bytes(&map.1.clone().into(), 0).unwrap_or(0);
                map.0.iter_mut().for_each(|(_, value)| self.expression(value, Fate::Held));
            }
            Expr::And(parts, _) | Expr::Or(parts, _) => {
                parts.iter_mut().for_each(|it| self.expression(it, Fate::Dropped))
            }
            Expr::Coalesce(parts, _) => parts.iter_mut().for_each(|part| self.expression(part, fate)),
            Expr::Stmt(block) => match &mut block.statements_mut()[..] {
                [Stmt::Expr(only)] => self.expression(only, fate),
                _ if fate == Fate::Held => {
                    self.block(block, Fate::Stored);
                    self.hold(expr, fate);
                }
                _ => self.block(block, fate),
            },
            Expr::Dot(..) | Expr::Index(..) => {
                self.chain(expr);
                self.hold(expr, fate);
            }
            Expr::MethodCall(call, _) => self.operands(&mut call.args),
            Expr::FnCall(call, _) if call.is_operator_call() => self.operator(call),
            Expr::FnCall(call, _) if hooks::is_hook(&call.name) => self.expression(&mut call.args[0], fate),
            Expr::FnCall(..) => {
                self.call(expr);
                self.hold(expr, fate);
            }
            _ => {}
        }
    }

    fn operands(&mut self, operands: &mut [Expr]) {
        operands.iter_mut().for_each(|operand| self.expression(operand, Fate::Held));
    }

    /// Only `+` gives anything large, and that is no larger than its operands together.
    fn operator(&mut self, call: &mut FnCallExpr) {
        let last_computed = call.args.iter().rposition(|operand| !operand.is_constant());
        for (index, operand) in call.args.iter_mut().enumerate() {
            let is_dropped = call.name != "+" && Some(index) == last_computed;
            self.expression(operand, if is_dropped { Fate::Dropped } else { Fate::Held });
        }
    }

    fn links(&mut self, chain: &mut Chain) {
        chain.links.iter_mut().for_each(|link| self.expression(&mut link.operand, Fate::Held));
    }

    fn chain(&mut self, expr: &mut Expr) {
        let (position, mut chain) = (expr.start_position(), Chain::take(expr));
        let is_plain = |name: &str| PLAIN_METHODS.contains(&name) && !self.survey.functions.contains(name);
        let may_call_back = chain.links.iter().filter_map(Link::method).any(|call| !is_plain(&call.name));
        let locked = variable_name(&chain.root).filter(|name| may_call_back && self.survey.may_be_locked(name));
        let probe = locked.map(|name| self.probe(Probe::Lock, position, name));
        self.receiver(&mut chain.root);
        self.links(&mut chain);
        *expr = match probe {
            Some(probe) => sequence([probe, Stmt::Expr(chain.into_expr().into())], position),
            None => chain.into_expr(),
        };
    }

    /// A method works on a variable, or on `this`, where it is.
    fn receiver(&mut self, receiver: &mut Expr) {
        if variable_name(receiver).is_none() && !matches!(receiver, Expr::ThisPtr(_)) {
            self.expression(receiver, Fate::Held);
        }
    }

    /// A native function takes its first argument as a method does, and after all the others.
    fn call(&mut self, expr: &mut Expr) {
        let Expr::FnCall(call, position) = expr else { return };
        let (position, is_native) = (*position, !self.survey.functions.contains(call.name.as_str()));
        let Some((first, others)) = call.args.split_first_mut() else { return };
        self.operands(others);
        let lent = variable_name(first);
        if !is_native || lent == Some(ARGS) {
            return self.expression(first, Fate::Held);
        }
        let Some(captured) = lent.filter(|name| self.survey.captured.contains(*name)) else {
            return self.receiver(first);
        };
        let probe = self.probe(Probe::Lend, first.position(), captured);
        match others.last_mut() {
            Some(last) => {
                let saved = Ident { name: "$last".into(), pos: position };
                let value = Stmt::Expr(variable(&saved).into());
                *last = sequence([declare(saved, last.take()), probe, value], position);
            }
            None => *expr = sequence([probe, Stmt::Expr(expr.take().into())], position),
        }
    }

    fn variable(&mut self, expr: &mut Expr, fate: Fate) {
        let (name, position) = (variable_name(expr).unwrap_or_default(), expr.position());
        if fate != Fate::Dropped || self.survey.may_be_locked(name) {
            let probe = self.probe(Probe::Read, position, name);
            // Rhai copies a local by itself, but `args` would stay shared.
            let copy = if name == ARGS { hook_call(hooks::COPY, [expr.take()], position) } else { expr.take() };
            *expr = sequence([probe, Stmt::Expr(copy.into())], position);
        }
    }

    fn hold(&mut self, expr: &mut Expr, fate: Fate) {
        if fate != Fate::Dropped {
            let position = expr.start_position();
            *expr = hook_call(HOLD, [Expr::IntegerConstant(self.blocks as INT, position), expr.take()], position);
        }
    }

    fn closure(&mut self, literal: &mut Expr) {
        let Expr::Stmt(parts) = literal else { return };
        let Some(Stmt::Share(captures)) = parts.statements().first() else { return };
        let probes = captures.iter().map(|(ident, _)| self.probe(Probe::Capture, ident.pos, ident.name.clone()));
        let probes = probes.collect();
        prepend(parts, probes);
    }
}
