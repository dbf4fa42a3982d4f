//! A function after linking: its bytecode, and the operations that the bytecode refers to by number.

use std::any::Any;
use std::cell::OnceCell;

use rhai::grain;
use serde::{Deserialize, Serialize};

use super::ops::Op;

pub struct Linked {
    pub bytecode: grain::Program<'static>,
    /// The parameters of the bytecode's `fn`.
    pub variables: Vec<Variable>,
    pub operations: Vec<Operation>,
}

#[derive(Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    /// Where its first value is. Without one, it is not initialised.
    pub source: Option<Place>,
}

/// Where a variable of the source is.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Place {
    /// In Rhai's scope.
    Local(u16),
    /// Among the call's parameters and inputs.
    Argument(u16),
    /// Among the closure's shared variables.
    Capture(u16),
}

#[derive(Serialize, Deserialize)]
pub struct Operation {
    pub op: Op,
    pub operands: Box<[Operand]>,
    pub destination: Destination,
    /// Its line and column in the function's Rhai text.
    pub position: (u16, u16),
    /// Its literal operand as the path, the template or whatever else it was read as.
    #[serde(skip)]
    pub reading: OnceCell<Box<dyn Any>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Operand {
    Undefined,
    Null,
    /// A gap in an array.
    Hole,
    Bool(bool),
    Number(f64),
    /// By its number among the program's texts.
    Text(u32),
    /// Likewise, for one that the operation reads as a path, a template or the like.
    Literal(u32),
    Variable(Place),
    /// A variable, and the operation that fails if it is not initialised.
    Checked(Place, u32),
    /// A variable that the operation shares or assigns to, and does not read.
    Cell(Place),
    /// The result of an earlier instruction, which is used once.
    Register(u16),
    /// The result of an operation on variables and literals, which needs no instruction of its own.
    Fused(u32),
}

/// What becomes of an operation's result.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Destination {
    Nowhere,
    /// It is an operand of a later instruction. This saves boxing it as a Rhai value.
    Register(u16),
    /// Bytecode gets it.
    Stack,
    /// Bytecode gets whether its truthiness is this.
    Truth(bool),
    /// It goes to the register, and bytecode gets whether the operator needs its right side.
    LeftOf(ShortCircuit, u16),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum ShortCircuit {
    And,
    Or,
    Nullish,
}

/// What [`Linked::into_bytes`] writes.
type Stored = (Vec<u8>, Vec<Variable>, Vec<Operation>);

impl Linked {
    pub fn into_bytes(self) -> Result<Vec<u8>, String> {
        let bytecode = self.bytecode.write().map_err(|error| error.to_string())?;
        let stored: Stored = (bytecode, self.variables, self.operations);
        postcard::to_stdvec(&stored).map_err(|error| error.to_string())
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let (bytecode, variables, operations): Stored =
            postcard::from_bytes(bytes).map_err(|error| error.to_string())?;
        let bytecode = grain::Program::read(&bytecode).map_err(|error| error.to_string())?.into_owned();
        Ok(Self { bytecode, variables, operations })
    }
}
