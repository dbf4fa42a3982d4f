//! `break`, `continue` and `return` across labels, `switch`, `finally` and iterators.
//!
//! Rhai can only leave its innermost loop. So whatever a jump can leave is a Rhai loop, and a jump that goes further
//! notes its number in that loop's `exit` variable, breaks, and is taken up again after the loop's cleanup.

use swc_atoms::Atom;

use super::Lowerer;
use super::block::{Block, Statement};
use super::emit::equals;
use super::operand::Operand;

/// The `exit` of a control that was left by an exception, which is then its `pending` value.
const THROWN: i32 = -1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Loop,
    Switch,
    /// A labelled statement, or something that only has a cleanup.
    Block,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Jump {
    /// With an index into the open controls.
    Break(usize),
    Continue(usize),
    Return,
}

pub struct Control {
    target: Target,
    labels: Vec<Atom>,
    has_cleanup: bool,
    /// Tells its variables from those of the other open controls.
    number: usize,
    /// The jumps that pass through it. Each one's `exit` is its position from 1.
    escapes: Vec<Jump>,
    catches: bool,
    is_broken: bool,
    pub is_continued: bool,
}

impl Control {
    pub fn is_left_early(&self) -> bool {
        self.is_broken || !self.escapes.is_empty()
    }
}

impl Lowerer<'_> {
    /// Lowers the inside of a control. [`Self::close_control`] must follow.
    pub(super) fn control(
        &mut self,
        target: Target,
        labels: Vec<Atom>,
        has_cleanup: bool,
        lower: impl FnOnce(&mut Self),
    ) -> (Control, Block) {
        let (function, loops) = (&mut self.function, u32::from(target == Target::Loop));
        let number = function.open_controls;
        function.open_controls += 1;
        function.loops += loops;
        let escapes = Vec::new();
        function.controls.push(Control {
            target,
            labels,
            has_cleanup,
            number,
            escapes,
            catches: false,
            is_broken: false,
            is_continued: false,
        });
        let block = self.block(lower);
        self.function.loops -= loops;
        (self.function.controls.pop().expect("it was pushed above"), block)
    }

    pub(super) fn control_variable(&mut self, stem: &str, control: &Control) -> Operand {
        self.numbered_variable(stem, control.number)
    }

    fn numbered_variable(&mut self, stem: &str, number: usize) -> Operand {
        let name = format!("{stem}{number}");
        self.function.locals.insert(name.as_str().into());
        Operand::fixed(name)
    }

    /// Wraps a control's inside in the Rhai loop that it needs.
    pub(super) fn looped(control: &Control, mut inside: Block) -> Block {
        if control.target != Target::Loop {
            if !control.is_left_early() {
                return inside;
            }
            inside.append(Block::of("break"));
        }
        let mut looped = Block::default();
        looped.push(Statement::Loop(inside));
        looped
    }

    /// Holds back an exception of `body` until [`Self::close_control`]. It gives the test for one.
    pub(super) fn hold_exception(&mut self, control: &mut Control, body: Block) -> (Block, Operand) {
        control.catches = true;
        let (exit, pending) = (self.control_variable("exit", control), self.control_variable("pending", control));
        let handler = self.block(|lowerer| {
            lowerer.store(pending, "error");
            lowerer.store(&exit, THROWN);
        });
        let mut held = Block::default();
        held.push(Statement::Try { body, handler });
        (held, equals(exit, THROWN))
    }

    /// Emits a control's finished code, then its cleanup, then the jumps that were on their way through it.
    pub(super) fn close_control(&mut self, control: Control, code: Block, cleanup: impl FnOnce(&mut Self)) {
        if control.catches || !control.escapes.is_empty() {
            let exit = self.control_variable("exit", &control);
            self.store(exit, 0);
        }
        self.emit_block(code);
        cleanup(self);
        let jumps = (1..).zip(control.escapes.iter().copied().map(Some));
        for (number, jump) in control.catches.then_some((THROWN, None)).into_iter().chain(jumps) {
            let exit = self.control_variable("exit", &control);
            self.emit_if(equals(exit, number), |lowerer| match jump {
                Some(jump @ (Jump::Break(_) | Jump::Continue(_))) => lowerer.jump(jump),
                Some(Jump::Return) | None => {
                    let pending = lowerer.control_variable("pending", &control);
                    if jump.is_some() { lowerer.emit_return(pending) } else { lowerer.emit(format!("throw {pending}")) }
                }
            });
        }
        self.function.open_controls -= 1;
    }

    /// A control with no cleanup.
    pub(super) fn simple_control(&mut self, target: Target, labels: Vec<Atom>, lower: impl FnOnce(&mut Self)) {
        let (control, inside) = self.control(target, labels, false, lower);
        let code = Self::looped(&control, inside);
        self.close_control(control, code, |_| {});
    }

    /// A control that goes through `iteration`, and closes it if that is left early or `closes_at_end` is set.
    pub(super) fn closing_control(
        &mut self,
        control: Control,
        inside: Block,
        iteration: &Operand,
        closes_at_end: bool,
    ) {
        let (body, handler) = (Self::looped(&control, inside), Block::of(format!("abandon({iteration}, error)")));
        let (mut code, closes) = (Block::default(), closes_at_end || control.is_left_early());
        code.push(Statement::Try { body, handler });
        self.close_control(control, code, |lowerer| {
            if closes {
                lowerer.emit(format!("close({iteration})"));
            }
        });
    }

    pub(super) fn emit_break(&mut self, label: Option<&Atom>) {
        self.jump_to(label, |target| target != Target::Block, Jump::Break);
    }

    pub(super) fn emit_continue(&mut self, label: Option<&Atom>) {
        self.jump_to(label, |target| target == Target::Loop, Jump::Continue);
    }

    fn jump_to(&mut self, label: Option<&Atom>, takes_unlabelled: fn(Target) -> bool, jump: fn(usize) -> Jump) {
        let is_meant =
            |control: &Control| label.map_or(takes_unlabelled(control.target), |label| control.labels.contains(label));
        if let Some(index) = self.function.controls.iter().rposition(is_meant) {
            self.jump(jump(index));
        }
    }

    pub(super) fn emit_return(&mut self, value: Operand) {
        match self.function.controls.last() {
            Some(innermost) if self.function.controls.iter().any(|control| control.has_cleanup) => {
                let pending = self.numbered_variable("pending", innermost.number);
                self.store(pending, value);
                self.jump(Jump::Return);
            }
            _ => self.emit(format!("return {value}")),
        }
    }

    fn jump(&mut self, jump: Jump) {
        let Some(index) = self.function.controls.len().checked_sub(1) else { return };
        let innermost = &mut self.function.controls[index];
        if jump == Jump::Continue(index) {
            innermost.is_continued = true;
            return self.emit("continue");
        }
        if jump == Jump::Break(index) {
            innermost.is_broken = true;
        } else {
            let position = innermost.escapes.iter().position(|known| *known == jump).unwrap_or_else(|| {
                innermost.escapes.push(jump);
                innermost.escapes.len() - 1
            });
            let number = innermost.number;
            let exit = self.numbered_variable("exit", number);
            self.store(exit, position + 1);
        }
        self.emit("break");
    }
}
