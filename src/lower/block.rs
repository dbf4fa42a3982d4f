//! Lowered statements, before they are printed.

use super::operand::Operand;

pub enum Statement {
    /// One without its semicolon.
    Simple(String),
    If {
        condition: Operand,
        then: Block,
        otherwise: Block,
    },
    Loop(Block),
    /// The handler has the exception as `error`, and does not wait.
    Try {
        body: Block,
        handler: Block,
    },
    /// Returns the result of this call, and goes on from here when the function is resumed.
    Suspend(String),
}

#[derive(Default)]
pub struct Block {
    pub statements: Vec<Statement>,
    /// How many `Suspend`s it holds, at any depth.
    pub waits: u32,
}

impl Statement {
    pub fn waits(&self) -> u32 {
        match self {
            Self::Simple(_) => 0,
            Self::If { then, otherwise, .. } => then.waits + otherwise.waits,
            Self::Loop(body) | Self::Try { body, .. } => body.waits,
            Self::Suspend(_) => 1,
        }
    }
}

impl Block {
    pub fn of(statement: impl Into<String>) -> Self {
        Self { statements: vec![Statement::Simple(statement.into())], waits: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.statements.is_empty()
    }

    pub fn push(&mut self, statement: Statement) {
        self.waits += statement.waits();
        self.statements.push(statement);
    }

    pub fn append(&mut self, mut other: Self) {
        self.waits += other.waits;
        self.statements.append(&mut other.statements);
    }

    pub fn ends_with_return(&self) -> bool {
        matches!(self.statements.last(), Some(Statement::Simple(last)) if last.starts_with("return "))
    }
}
