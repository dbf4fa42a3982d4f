//! What the rewriting needs to know of the whole script.
//!
//! Variables are told apart by name alone. Mistaking one for its namesake costs a copy or a check, and changes nothing.

use rhai::{Expr, Stmt};
use rustc_hash::FxHashSet;

use super::chain::Chain;
use super::tree::{Tree, Visit, body_of, variable_name, walk_expression, walk_statement};
use crate::dialect::library::ARGS;

#[derive(Default)]
pub struct Survey {
    /// Variables that closures share.
    pub captured: FxHashSet<String>,
    /// Variables on which, or on a part of which, a method is called.
    receivers: FxHashSet<String>,
    pub functions: FxHashSet<String>,
    /// The functions that use `this`.
    pub methods: FxHashSet<String>,
    has_seen_this: bool,
}

impl Survey {
    pub fn of(tree: &mut Tree) -> Self {
        let mut survey = Self::default();
        survey.captured.insert(ARGS.to_owned());
        survey.block(&mut tree.body);
        for function in &mut tree.functions {
            survey.has_seen_this = false;
            body_of(function).into_iter().for_each(|body| survey.block(body));
            survey.functions.insert(function.name.to_string());
            if survey.has_seen_this {
                survey.methods.insert(function.name.to_string());
            }
        }
        survey
    }

    /// Whether a method call may have the variable locked. `args` always counts, since it is shared from the start.
    pub fn may_be_locked(&self, name: &str) -> bool {
        name == ARGS || (self.captured.contains(name) && self.receivers.contains(name))
    }
}

impl Visit for Survey {
    fn statement(&mut self, statement: &mut Stmt) {
        if let Stmt::Share(names) = statement {
            self.captured.extend(names.iter().map(|(ident, _)| ident.name.to_string()));
        }
        walk_statement(self, statement);
    }

    fn expression(&mut self, expr: &mut Expr) {
        match expr {
            Expr::ThisPtr(_) => self.has_seen_this = true,
            Expr::Dot(..) | Expr::Index(..) => {
                let mut chain = Chain::take(expr);
                if chain.links.iter().any(|link| link.method().is_some()) {
                    self.receivers.extend(variable_name(&chain.root).map(str::to_owned));
                }
                self.expression(&mut chain.root);
                chain.links.iter_mut().for_each(|link| self.expression(&mut link.operand));
                *expr = chain.into_expr();
            }
            _ => walk_expression(self, expr),
        }
    }
}
