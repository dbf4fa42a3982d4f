//! Changes to a script's tree that let it run concurrently, within limits, and soundly on Grain.

use rhai::{
    ASTFlags, BinaryExpr, Dynamic, Expr, FlowControl, FnCallExpr, FnCallHashes, FnPtr, Ident, Namespace, OpAssignment,
    Position, Stmt, StmtBlock,
};
use rustc_hash::FxHashMap;

use super::chain::Chain;
use super::survey::Survey;
use super::tree::{Tree, Visit, block, body_of, closure_name, variable_name, walk_expression, walk_statement};
use crate::dialect::library::{ARGS, hooks};

const CLOSURE_PREFIX: &str = "__closure_";

/// Methods that may wait or call the script back, and change their receiver only if a callback does, through `this`.
const CALLING_BACK: [&str; 15] = [
    "agent",
    "all",
    "call",
    "filter",
    "find",
    "find_map",
    "index_of",
    "map",
    "parallel",
    "pipeline",
    "reduce",
    "reduce_rev",
    "some",
    "workflow",
    "zip",
];

/// Whether a function of the bytecode was a closure in the source.
pub fn is_closure(name: &str) -> bool {
    name.starts_with(CLOSURE_PREFIX)
}

/// Gives the places of the branches that the script now counts. There are none without `coverage`.
pub fn rewrite(tree: &mut Tree, survey: &Survey, coverage: bool) -> Vec<Position> {
    // A pointer that the parser made is linked to its function, and each call through it doubles a list inside Rhai,
    // so that recursion 30 deep takes gigabytes. A pointer by name is not, but needs a name that is an identifier.
    let anonymous = tree.functions.iter_mut().filter(|function| !rhai::is_valid_identifier(&function.name));
    let closures = anonymous.enumerate().map(|(number, function)| {
        let name = format!("{CLOSURE_PREFIX}{number}");
        (std::mem::replace(&mut function.name, name.as_str().into()).to_string(), name)
    });
    let mut rewriter = Rewriter {
        survey,
        closures: closures.collect(),
        branches: coverage.then(Vec::new),
        jumps: Jumps::default(),
        is_in_prompt: false,
    };
    rewriter.block(&mut tree.body);
    tree.functions.iter_mut().filter_map(body_of).for_each(|body| rewriter.repeated_block(body));
    rewriter.branches.unwrap_or_default()
}

struct Rewriter<'a> {
    survey: &'a Survey,
    /// The new name of each closure.
    closures: FxHashMap<String, String>,
    branches: Option<Vec<Position>>,
    jumps: Jumps,
    is_in_prompt: bool,
}

/// The ways out of the innermost loop that have been seen.
#[derive(Default)]
struct Jumps {
    has_continue: bool,
    has_break_with_value: bool,
}

impl Visit for Rewriter<'_> {
    fn block(&mut self, block: &mut StmtBlock) {
        for mut statement in std::mem::take(block.statements_mut()) {
            let checkpoint = hook_variable(hooks::CHECKPOINT, statement.position());
            self.statement(&mut statement);
            block.statements_mut().extend([checkpoint, statement]);
        }
    }

    fn statement(&mut self, statement: &mut Stmt) {
        match statement {
            Stmt::For(each, position) => {
                let (item, counter, flow) = &mut **each;
                self.loop_parts(flow, *position);
                // Rhai has one variable for all turns, so every closure would see the last value.
                let own_copies = [Some(&*item), counter.as_ref()].into_iter().flatten();
                let own_copies = own_copies.filter(|ident| self.survey.captured.contains(ident.as_str()));
                prepend(&mut flow.body, own_copies.map(|ident| declare(ident.clone(), variable(ident))).collect());
            }
            Stmt::While(flow, position) => drop(self.loop_parts(flow, *position)),
            Stmt::Do(flow, flags, position) => {
                if self.loop_parts(flow, *position).has_continue {
                    *statement = do_as_while(flow, flags.contains(ASTFlags::NEGATED), *position);
                }
            }
            Stmt::If(flow, position) => {
                let is_else_if = matches!(flow.branch.statements(), [Stmt::If(..)]);
                self.expression(&mut flow.expr);
                self.branch(&mut flow.body, *position);
                if is_else_if { self.block(&mut flow.branch) } else { self.branch(&mut flow.branch, *position) }
            }
            Stmt::TryCatch(flow, position) => {
                self.block(&mut flow.body);
                self.branch(&mut flow.branch, *position);
                if let Some(name) = variable_name(&flow.expr) {
                    let error = hook_call(hooks::CAUGHT, flow.expr.clone(), *position);
                    prepend(&mut flow.branch, vec![declare(Ident { name: name.into(), pos: *position }, error)]);
                }
            }
            Stmt::Assignment(assignment) => {
                let mut target = Chain::take(&mut assignment.1.lhs);
                target.links.iter_mut().for_each(|link| self.expression(&mut link.operand));
                assignment.1.lhs = target.into_expr();
                self.expression(&mut assignment.1.rhs);
            }
            Stmt::BreakLoop(value, flags, _) => {
                self.jumps.has_continue |= !flags.contains(ASTFlags::BREAK);
                self.jumps.has_break_with_value |= value.is_some();
                walk_statement(self, statement);
            }
            _ => walk_statement(self, statement),
        }
    }

    fn expression(&mut self, expr: &mut Expr) {
        match expr {
            _ if closure_name(expr).is_some() => self.closure(expr),
            _ if variable_name(expr).is_some_and(|name| self.may_be_locked(name)) => copy_variable(expr),
            Expr::Dot(..) | Expr::Index(..) => self.chain(expr),
            Expr::InterpolatedString(parts, _) if self.is_in_prompt => {
                for part in parts.iter_mut().filter(|part| !part.is_constant()) {
                    let position = part.start_position();
                    self.expression(part);
                    *part = hook_call(hooks::PROMPT_PART, part.take(), position);
                }
            }
            _ => walk_expression(self, expr),
        }
    }

    fn call(&mut self, call: &mut FnCallExpr, _: Position) {
        // A native function may change a variable that is its first argument, and looks for a lock by itself.
        let takes_reference = !call.is_operator_call() && !self.survey.functions.contains(call.name.as_str());
        let was_in_prompt = self.is_in_prompt;
        for (index, argument) in call.args.iter_mut().enumerate() {
            self.is_in_prompt = was_in_prompt || (index == 0 && call.name == "agent");
            if !(index == 0 && takes_reference && variable_name(argument).is_some_and(|name| name != ARGS)) {
                self.expression(argument);
            }
        }
        self.is_in_prompt = was_in_prompt;
    }
}

impl Rewriter<'_> {
    /// The body of a loop or a function, which must pass a checkpoint even if it is empty.
    fn repeated_block(&mut self, body: &mut StmtBlock) {
        self.block(body);
        if body.is_empty() {
            prepend(body, vec![hook_variable(hooks::CHECKPOINT, body.position())]);
        }
    }

    fn loop_parts(&mut self, flow: &mut FlowControl, position: Position) -> Jumps {
        self.expression(&mut flow.expr);
        let outer = std::mem::take(&mut self.jumps);
        self.repeated_block(&mut flow.body);
        self.count_branch(&mut flow.body, position);
        if self.jumps.has_break_with_value {
            // Grain stops looking for such a `break` at the first inner loop, so show it one that is never taken.
            let jump = Stmt::BreakLoop(Some(Expr::Unit(position).into()), ASTFlags::BREAK, position);
            let never =
                FlowControl { expr: Expr::BoolConstant(false, position), body: block([jump]), branch: block([]) };
            prepend(&mut flow.body, vec![Stmt::If(never.into(), position)]);
        }
        std::mem::replace(&mut self.jumps, outer)
    }

    fn branch(&mut self, body: &mut StmtBlock, owner: Position) {
        self.block(body);
        self.count_branch(body, owner);
    }

    fn count_branch(&mut self, body: &mut StmtBlock, owner: Position) {
        let Some(branches) = &mut self.branches else { return };
        let number = Expr::IntegerConstant(branches.len() as rhai::INT, owner);
        branches.push(body.position().or_else(owner));
        prepend(body, vec![Stmt::Expr(hook_call(hooks::REACHED, number, owner).into())]);
    }

    fn closure(&mut self, literal: &mut Expr) {
        match literal {
            Expr::DynamicConstant(..) => {
                let name = closure_name(literal).and_then(|name| self.closures.get(&name));
                if let Some(pointer) = name.and_then(|name| FnPtr::new(name).ok()) {
                    *literal = Expr::DynamicConstant(Dynamic::from(pointer).into(), literal.position());
                }
            }
            Expr::FnCall(curry, _) => self.closure(&mut curry.args[0]),
            Expr::Stmt(parts) => {
                let [Stmt::Share(captures), Stmt::Expr(curry)] = &mut parts.statements_mut()[..] else { return };
                self.closure(curry);
                let share =
                    |(ident, _): &(Ident, _)| hook_variable(&format!("{}{}", hooks::SHARE, ident.name), ident.pos);
                let shares = captures.iter().map(share).collect();
                prepend(parts, shares);
            }
            _ => {}
        }
    }

    /// Rhai locks a captured variable for as long as a method call on it lasts, so one that may wait gets a copy.
    fn chain(&mut self, expr: &mut Expr) {
        let mut chain = Chain::take(expr);
        let is_shared = variable_name(&chain.root).is_some_and(|name| self.survey.captured.contains(name));
        let detached = chain.links.iter().position(|link| link.method().is_some_and(|call| self.takes_a_copy(call)));
        if variable_name(&chain.root).is_none() {
            self.expression(&mut chain.root);
        }
        chain.links.iter_mut().for_each(|link| self.expression(&mut link.operand));
        match detached.filter(|_| is_shared) {
            Some(0) => copy_variable(&mut chain.root),
            Some(index) => chain.detach_before(index),
            None => {}
        }
        *expr = chain.into_expr();
    }

    fn takes_a_copy(&self, call: &FnCallExpr) -> bool {
        let Survey { functions, methods, .. } = self.survey;
        let name = call.name.as_str();
        if !CALLING_BACK.contains(&name) || functions.contains(name) {
            return false;
        }
        let callback = call.args.iter().find_map(closure_name);
        match (name, callback) {
            ("call", _) if call.args.is_empty() => true,
            // Its second form looks for a value, which is not worth a copy of the array.
            ("index_of", None) => false,
            (_, Some(closure)) if name != "call" => !self.uses_this(&closure),
            _ => methods.is_empty(),
        }
    }

    fn uses_this(&self, function: &str) -> bool {
        self.survey.methods.contains(function)
    }

    /// Reading a locked variable gives a value that Rhai panics on. `args` is shared, and reading it must copy.
    fn may_be_locked(&self, name: &str) -> bool {
        name == ARGS || (self.survey.captured.contains(name) && self.survey.receivers.contains(name))
    }
}

/// Makes a variable a temporary copy of itself, which fails in plain words if the variable is locked.
fn copy_variable(expr: &mut Expr) {
    let (name, position) = (variable_name(expr).unwrap_or_default(), expr.position());
    let check = hook_variable(&format!("{}{name}", hooks::UNLOCKED), position);
    // Rhai copies a local by itself.
    let copy = if name == ARGS { hook_call(hooks::COPY, expr.take(), position) } else { expr.take() };
    *expr = Expr::Stmt(StmtBlock::new([check, Stmt::Expr(copy.into())], position, position).into());
}

/// In Rhai's own `do`, a `continue` skips the condition.
fn do_as_while(flow: &mut FlowControl, is_until: bool, position: Position) -> Stmt {
    let first = Ident { name: "$first".into(), pos: position };
    let truth = |value| Expr::BoolConstant(value, position);
    let outcome = |value: bool| block([Stmt::Expr(truth(value != is_until).into())]);
    let test = FlowControl { expr: flow.expr.take(), body: outcome(true), branch: outcome(false) };
    let test = Expr::Stmt(block([Stmt::If(test.into(), position)]).into());
    let not_first = (OpAssignment::new_assignment(position), BinaryExpr { lhs: variable(&first), rhs: truth(false) });
    let mut body = std::mem::replace(&mut flow.body, block([]));
    prepend(&mut body, vec![Stmt::Assignment(not_first.into())]);
    let expr = Expr::Or(Box::new([variable(&first), test].into_iter().collect()), position);
    let repeat = Stmt::While(FlowControl { expr, body, branch: block([]) }.into(), position);
    Stmt::Block(block([declare(first, truth(true)), repeat]).into())
}

fn prepend(block: &mut StmtBlock, statements: Vec<Stmt>) {
    block.statements_mut().insert_many(0, statements);
}

fn declare(ident: Ident, value: Expr) -> Stmt {
    let position = ident.pos;
    Stmt::Var((ident, value, None).into(), ASTFlags::empty(), position)
}

fn variable(ident: &Ident) -> Expr {
    Expr::Variable((None, ident.name.clone(), Namespace::NONE, 0).into(), None, ident.pos)
}

fn hook_variable(name: &str, position: Position) -> Stmt {
    Stmt::Expr(variable(&Ident { name: name.into(), pos: position }).into())
}

fn hook_call(name: &str, argument: Expr, position: Position) -> Expr {
    let call = FnCallExpr {
        namespace: Namespace::NONE,
        name: name.into(),
        // Grain computes its own.
        hashes: FnCallHashes::from_native_only(0),
        args: [argument].into_iter().collect(),
        capture_parent_scope: false,
        op_token: None,
    };
    call.into_fn_call_expr(position)
}
