//! From a lowered function's Rhai tree to its bytecode.
//!
//! Rhai finds a native function by its name and the types of its operands on every call, which costs more than most
//! operations do. So each call of an operation is bound beforehand, and becomes a custom-syntax instruction that holds
//! the operation's number. Only what the lowering writes is accepted.

mod expressions;
mod statements;
mod variables;

use rhai::grain::Compiler;
use rhai::{AST, Expr, Module, Position, ScriptFuncDef, ScriptFuncPayload, Stmt, StmtBlock};

use self::variables::Variables;
use super::instruction::{Linked, Operation};
use super::machine::ENTRY;
use super::program::{FunctionCode, Header};

type Result<T> = std::result::Result<T, String>;

/// What a function needs of its program.
pub struct Surroundings<'a> {
    pub functions: &'a [FunctionCode],
    /// The number of the text that a string literal stands for.
    pub text_number: &'a mut dyn FnMut(&str) -> Option<u32>,
}

struct Linker<'a, 'b> {
    program: Surroundings<'b>,
    variables: Variables<'a>,
    operations: Vec<Operation>,
}

pub fn link(ast: &AST, header: &Header, program: Surroundings) -> Result<Linked> {
    let Some(function @ ScriptFuncDef { body: ScriptFuncPayload::Statements(body), .. }) =
        ast.iter_fn_def().next().map(|function| &**function)
    else {
        return Err("there is no `fn`".into());
    };
    let variables = Variables::of(function, body, header, program.functions)?;
    let mut linker = Linker { program, variables, operations: Vec::new() };
    let body = linker.block(body)?;
    let Linker { variables, operations, .. } = linker;

    let mut functions = Module::new();
    let params = variables.names_in_scope().cloned().collect();
    let main = if variables.names_in_scope().next().is_none() {
        body
    } else {
        let body = ScriptFuncPayload::Statements(body);
        functions.set_script_fn(ScriptFuncDef { name: ENTRY.into(), params, body, ..function.clone() });
        block([])
    };
    let bytecode = Compiler::new().compile(&AST::new(main, functions));
    if bytecode.residual_count() > 0 || bytecode.has_functions() == variables.names_in_scope().next().is_none() {
        return Err("it is too large for Rhai's bytecode; split it into smaller functions".into());
    }
    Ok(Linked { bytecode, variables: variables.into_parameters(), operations })
}

fn block(statements: impl IntoIterator<Item = Stmt>) -> StmtBlock {
    StmtBlock::new(statements, Position::NONE, Position::NONE)
}

fn variable_name(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Variable(variable, ..) => Some(&variable.1),
        _ => None,
    }
}

fn not_lowered(position: Position) -> String {
    format!("the lowering writes nothing like this ({position})")
}
