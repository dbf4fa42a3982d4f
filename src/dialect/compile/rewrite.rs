//! Changes to a script's tree that let it run concurrently and soundly on Grain, and count its branches.

use rhai::{
    ASTFlags, BinaryExpr, Dynamic, Expr, FlowControl, FnCallExpr, FnPtr, Ident, OpAssignment, Position, Stmt, StmtBlock,
};
use rustc_hash::FxHashMap;

use super::chain::Chain;
use super::survey::Survey;
use super::tree::{
    Tree, Visit, block, body_of, closure_name, declare, hook_call, prepend, sequence, variable, variable_name,
    walk_expression, walk_statement,
};
use crate::dialect::library::hooks;
use crate::dialect::run::script::CLOSURE_PREFIX;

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
    tree.functions.iter_mut().filter_map(body_of).for_each(|body| rewriter.block(body));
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
                    let error = hook_call(hooks::CAUGHT, [flow.expr.clone()], *position);
                    prepend(&mut flow.branch, vec![declare(Ident { name: name.into(), pos: *position }, error)]);
                }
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
            Expr::Dot(..) | Expr::Index(..) => self.chain(expr),
            Expr::InterpolatedString(parts, _) if self.is_in_prompt => {
                for part in parts.iter_mut().filter(|part| !part.is_constant()) {
                    let position = part.start_position();
                    self.expression(part);
                    *part = hook_call(hooks::PROMPT_PART, [part.take()], position);
                }
            }
            _ => walk_expression(self, expr),
        }
    }

    fn call(&mut self, call: &mut FnCallExpr) {
        let was_in_prompt = self.is_in_prompt;
        for (index, argument) in call.args.iter_mut().enumerate() {
            self.is_in_prompt = was_in_prompt || (index == 0 && call.name == "agent");
            self.expression(argument);
        }
        self.is_in_prompt = was_in_prompt;
    }
}

impl Rewriter<'_> {
    fn loop_parts(&mut self, flow: &mut FlowControl, position: Position) -> Jumps {
        self.expression(&mut flow.expr);
        let outer = std::mem::take(&mut self.jumps);
        self.branch(&mut flow.body, position);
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
        let Some(branches) = &mut self.branches else { return };
        let number = Expr::IntegerConstant(branches.len() as rhai::INT, owner);
        branches.push(body.position().or_else(owner));
        prepend(body, vec![Stmt::Expr(hook_call(hooks::REACHED, [number], owner).into())]);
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
                if let [Stmt::Share(_), Stmt::Expr(curry)] = &mut parts.statements_mut()[..] {
                    self.closure(curry);
                }
            }
            _ => {}
        }
    }

    /// Rhai locks a captured variable for as long as a method call on it lasts, so one that may wait gets a copy.
    fn chain(&mut self, expr: &mut Expr) {
        let mut chain = Chain::take(expr);
        let is_shared = variable_name(&chain.root).is_some_and(|name| self.survey.captured.contains(name));
        let detached = chain.links.iter().position(|link| link.method().is_some_and(|call| self.takes_a_copy(call)));
        self.expression(&mut chain.root);
        chain.links.iter_mut().for_each(|link| self.expression(&mut link.operand));
        if let Some(index) = detached.filter(|_| is_shared) {
            chain.detach_before(index);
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
            (_, Some(closure)) if name != "call" => !methods.contains(&closure),
            _ => methods.is_empty(),
        }
    }
}

/// In Rhai's own `do`, a `continue` skips the condition.
fn do_as_while(flow: &mut FlowControl, is_until: bool, position: Position) -> Stmt {
    let first = Ident { name: "$first".into(), pos: position };
    let truth = |value| Expr::BoolConstant(value, position);
    let outcome = |value: bool| block([Stmt::Expr(truth(value != is_until).into())]);
    let test = FlowControl { expr: flow.expr.take(), body: outcome(true), branch: outcome(false) };
    let test = sequence([Stmt::If(test.into(), position)], position);
    let not_first = (OpAssignment::new_assignment(position), BinaryExpr { lhs: variable(&first), rhs: truth(false) });
    let mut body = std::mem::replace(&mut flow.body, block([]));
    prepend(&mut body, vec![Stmt::Assignment(not_first.into())]);
    let expr = Expr::Or(Box::new([variable(&first), test].into_iter().collect()), position);
    let repeat = Stmt::While(FlowControl { expr, body, branch: block([]) }.into(), position);
    Stmt::Block(block([declare(first, truth(true)), repeat]).into())
}
