//! `await`, `yield` and `yield*`.

use swc_ecma_ast::YieldExpr;

use super::Lowerer;
use super::block::Statement;
use super::emit::equals;
use super::operand::{Operand, Site, Timing};
use crate::vm::{Form, RESUME_RETURN, RESUME_THROW};

/// The value that the function was last resumed with.
fn sent() -> Operand {
    Operand::fixed("sent").timed(Timing::BeforeStatement)
}

impl Lowerer<'_> {
    fn suspend(&mut self, operation: &str, value: Operand, sites: &[Site]) {
        // `at` is set before the call, and must not be if its operand throws.
        let level = self.level();
        let value = if value.timing == Timing::InOrder && value.depth > 0 { self.spill(value) } else { value };
        let call = self.op(operation, sites, &[value]);
        self.push(Statement::Suspend(call.text));
        self.release(level);
    }

    fn rethrow(&mut self) {
        self.emit_if(equals("how", RESUME_THROW), |lowerer| lowerer.emit("throw sent"));
    }

    pub(super) fn wait(&mut self, value: Operand, site: Site) -> Operand {
        self.suspend(if self.outer.is_empty() { "wait_in_body" } else { "wait" }, value, &[site]);
        self.rethrow();
        sent()
    }

    fn is_async(&self) -> bool {
        self.function.form == Form::AsyncGenerator
    }

    fn wait_if_async(&mut self, value: Operand, site: Site) -> Operand {
        if self.is_async() { self.wait(value, site) } else { value }
    }

    /// A generator binds its parameters when it is called, and then waits for the first `next`.
    pub(super) fn initial_yield(&mut self) {
        self.suspend("give", Operand::undefined(), &[]);
        self.rethrow();
        self.emit_if(equals("how", RESUME_RETURN), |lowerer| lowerer.emit_return(sent()));
    }

    pub(super) fn yield_expression(&mut self, node: &YieldExpr) -> Operand {
        let site = Site::at(node);
        let value = node.arg.as_deref().map_or_else(Operand::undefined, |value| self.expression(value));
        if let Some(delegate) = node.arg.as_deref().filter(|_| node.delegate) {
            return self.delegate(value, Site::quoting(delegate));
        }
        let value = self.wait_if_async(value, site);
        self.suspend("give", value, &[site]);
        self.rethrow();
        self.emit_if(equals("how", RESUME_RETURN), |lowerer| {
            let value = lowerer.wait_if_async(sent(), site);
            lowerer.emit_return(value);
        });
        sent()
    }

    /// Passes each resumption to an inner iterator, and each of its results out, until it is done.
    fn delegate(&mut self, iterable: Operand, site: Site) -> Operand {
        let iteration = self.op(if self.is_async() { "iterate_async" } else { "delegate" }, &[site], &[iterable]);
        let (iteration, mode, result) = (self.spill(iteration), self.temporary(), self.temporary());
        self.store(&mode, 0);
        self.store("sent", "undefined");
        let turn = self.block(|lowerer| {
            let forwarded = lowerer.op("forward", &[site], &[result.clone(), iteration.clone(), mode.clone(), sent()]);
            lowerer.emit_if(forwarded.not(), |lowerer| lowerer.missing_method(&iteration, &mode, &result, site));
            if lowerer.is_async() {
                let settled = lowerer.wait(result.clone(), site);
                lowerer.store(&result, settled);
            }
            let value = lowerer.infix(&result, "->", &[site], &lowerer.text("value"));
            let is_last = lowerer.op("is_last", &[site], std::slice::from_ref(&result));
            lowerer.emit_if(is_last, |lowerer| {
                lowerer.store(&result, &value);
                lowerer.emit("break");
            });
            match lowerer.is_async() {
                true => lowerer.suspend("give", value, &[site]),
                false => lowerer.suspend("relay", result.clone(), &[site]),
            }
            lowerer.store(&mode, "how");
            if lowerer.is_async() {
                lowerer.emit_if(equals(&mode, RESUME_RETURN), |lowerer| {
                    lowerer.suspend("wait", sent(), &[site]);
                    lowerer.emit_if(equals("how", RESUME_THROW), |lowerer| lowerer.store(&mode, "how"));
                });
            }
        });
        self.push(Statement::Loop(turn));
        self.emit_if(equals(mode, RESUME_RETURN), |lowerer| lowerer.emit_return(result.clone()));
        result
    }

    /// An inner iterator without `return` just ends. One without `throw` is closed, and that is an error.
    fn missing_method(&mut self, iteration: &Operand, mode: &Operand, result: &Operand, site: Site) {
        self.emit_if(equals(mode, RESUME_RETURN), |lowerer| {
            let value = lowerer.wait_if_async(sent(), site);
            lowerer.store(result, value);
            lowerer.emit("break");
        });
        if self.is_async() {
            self.close_async(iteration, site)
        } else {
            self.emit(format!("close({iteration})"))
        }
        let failure = self.op("cannot_forward_throw", &[site], &[]);
        self.discard(failure);
    }

    pub(super) fn close_async(&mut self, iteration: &Operand, site: Site) {
        let result = self.temporary();
        let is_closing = self.op("begin_close", &[site], &[result.clone(), iteration.clone()]);
        self.emit_if(is_closing, |lowerer| {
            let result = lowerer.wait(result, site);
            let check = lowerer.op("end_close", &[site], &[result]);
            lowerer.discard(check);
        });
    }
}
