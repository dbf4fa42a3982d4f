//! A script's syntax tree, in a form that can be changed.

use rhai::{
    AST, ASTFlags, Expr, FnCallExpr, FnCallHashes, FnPtr, Ident, Module, Namespace, Position, ScriptFuncDef,
    ScriptFuncPayload, Stmt, StmtBlock,
};

pub struct Tree {
    pub body: StmtBlock,
    /// Closures too, in source order.
    pub functions: Vec<ScriptFuncDef>,
}

impl Tree {
    pub fn of(ast: &AST) -> Self {
        let mut functions: Vec<ScriptFuncDef> = ast.iter_fn_def().map(|function| (**function).clone()).collect();
        functions.sort_by_key(|function| function.body.start_position());
        Self { body: block(ast.statements().iter().cloned()), functions }
    }

    pub fn into_ast(self) -> AST {
        let mut functions = Module::new();
        for function in self.functions {
            functions.set_script_fn(function);
        }
        AST::new(self.body, functions)
    }
}

pub fn block(statements: impl IntoIterator<Item = Stmt>) -> StmtBlock {
    StmtBlock::new(statements, Position::NONE, Position::NONE)
}

/// The statements as one expression, whose value is that of the last.
pub fn sequence(statements: impl IntoIterator<Item = Stmt>, position: Position) -> Expr {
    Expr::Stmt(StmtBlock::new(statements, position, position).into())
}

pub fn prepend(block: &mut StmtBlock, statements: Vec<Stmt>) {
    block.statements_mut().insert_many(0, statements);
}

pub fn declare(ident: Ident, value: Expr) -> Stmt {
    let position = ident.pos;
    Stmt::Var((ident, value, None).into(), ASTFlags::empty(), position)
}

pub fn variable(ident: &Ident) -> Expr {
    Expr::Variable((None, ident.name.clone(), Namespace::NONE, 0).into(), None, ident.pos)
}

pub fn hook_call(name: &str, args: impl IntoIterator<Item = Expr>, position: Position) -> Expr {
    let call = FnCallExpr {
        namespace: Namespace::NONE,
        name: name.into(),
        // Grain computes its own.
        hashes: FnCallHashes::from_native_only(0),
        args: args.into_iter().collect(),
        capture_parent_scope: false,
        op_token: None,
    };
    call.into_fn_call_expr(position)
}

pub fn body_of(function: &mut ScriptFuncDef) -> Option<&mut StmtBlock> {
    match &mut function.body {
        ScriptFuncPayload::Statements(body) => Some(body),
        ScriptFuncPayload::GrainVM { .. } => None,
    }
}

pub fn variable_name(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Variable(variable, ..) if variable.2.is_empty() => Some(&variable.1),
        _ => None,
    }
}

/// The name of the function behind a closure literal.
///
/// Rhai parses a closure that captures as `{ share a, b; curry(function, a, b) }`.
pub fn closure_name(expr: &Expr) -> Option<String> {
    match expr {
        Expr::DynamicConstant(value, _) => Some(value.read_lock::<FnPtr>()?.fn_name().to_owned()),
        Expr::Stmt(block) => match block.statements() {
            [Stmt::Share(_), Stmt::Expr(curry)] if let Expr::FnCall(call, _) = &**curry => closure_name(&call.args[0]),
            _ => None,
        },
        _ => None,
    }
}

/// Goes over a tree. Each method goes on to the parts of its node unless it is overridden.
pub trait Visit: Sized {
    fn block(&mut self, block: &mut StmtBlock) {
        block.statements_mut().iter_mut().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &mut Stmt) {
        walk_statement(self, statement);
    }

    fn expression(&mut self, expr: &mut Expr) {
        walk_expression(self, expr);
    }

    /// A call in function style, or an operator.
    fn call(&mut self, call: &mut FnCallExpr) {
        call.args.iter_mut().for_each(|argument| self.expression(argument));
    }
}

pub fn walk_statement(visitor: &mut impl Visit, statement: &mut Stmt) {
    match statement {
        Stmt::If(flow, _) | Stmt::While(flow, _) | Stmt::Do(flow, ..) => {
            visitor.expression(&mut flow.expr);
            visitor.block(&mut flow.body);
            visitor.block(&mut flow.branch);
        }
        Stmt::TryCatch(flow, _) => {
            visitor.block(&mut flow.body);
            visitor.block(&mut flow.branch);
        }
        Stmt::For(each, _) => {
            visitor.expression(&mut each.2.expr);
            visitor.block(&mut each.2.body);
        }
        Stmt::Switch(switch, _) => {
            visitor.expression(&mut switch.0);
            for arm in &mut switch.1.expressions {
                visitor.expression(&mut arm.lhs);
                visitor.expression(&mut arm.rhs);
            }
        }
        Stmt::Var(declaration, ..) => visitor.expression(&mut declaration.1),
        Stmt::Assignment(assignment) => {
            visitor.expression(&mut assignment.1.lhs);
            visitor.expression(&mut assignment.1.rhs);
        }
        Stmt::FnCall(call, _) => visitor.call(call),
        Stmt::Block(block) => visitor.block(block),
        Stmt::Expr(expr) | Stmt::BreakLoop(Some(expr), ..) | Stmt::Return(Some(expr), ..) => visitor.expression(expr),
        _ => {}
    }
}

pub fn walk_expression(visitor: &mut impl Visit, expr: &mut Expr) {
    match expr {
        Expr::InterpolatedString(parts, _) | Expr::Array(parts, _) => {
            parts.iter_mut().for_each(|part| visitor.expression(part));
        }
        Expr::And(parts, _) | Expr::Or(parts, _) | Expr::Coalesce(parts, _) => {
            parts.iter_mut().for_each(|part| visitor.expression(part));
        }
        Expr::Map(map, _) => map.0.iter_mut().for_each(|(_, value)| visitor.expression(value)),
        Expr::MethodCall(call, _) => call.args.iter_mut().for_each(|argument| visitor.expression(argument)),
        Expr::FnCall(call, _) => visitor.call(call),
        Expr::Stmt(block) => visitor.block(block),
        Expr::Dot(pair, ..) | Expr::Index(pair, ..) => {
            visitor.expression(&mut pair.lhs);
            visitor.expression(&mut pair.rhs);
        }
        _ => {}
    }
}
