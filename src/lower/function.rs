//! Functions: each becomes a `fn` of its own, and a `closure` where it stood.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use swc_common::Spanned;
use swc_ecma_ast::{ArrowExpr, ArrowFunctionBody, Expr, FnDecl, FnExpr, Function, Pat, Stmt};

use super::assignment::Binds;
use super::block::Block;
use super::emit::{MAX_OPERAND_DEPTH, Temporaries};
use super::jump::Control;
use super::operand::Operand;
use super::variables::{Storage, Variable, identifier};
use super::{Lowerer, print};
use crate::source::Span;
use crate::syntax::scopes::{BindingKind, ScopeId, ScopeKind};
use crate::syntax::span_of;
use crate::vm::{Body, Form, FunctionCode, Header, Input, MAX_NESTING, RESUME_VARIABLES};

/// Rhai's parser goes at most this many levels deeper for a block or a call.
const PARSER_LEVELS: u32 = 4;

#[derive(Default)]
pub struct FunctionState {
    pub form: Form,
    pub is_arrow: bool,
    /// The offset at which its closure is made. For a declaration, that is where its scope starts.
    pub created_at: u32,
    length: u32,
    pub captures: IndexSet<Rc<str>, FxBuildHasher>,
    parameters: Vec<Rc<str>>,
    pub inputs: Vec<(Input, Rc<str>)>,
    pub locals: IndexSet<Rc<str>, FxBuildHasher>,
    /// The array of the variables that have no name of their own, and how many those are.
    pub slots: Option<(Variable, usize)>,
    pub temporaries: Temporaries,
    pub block: Block,
    pub controls: Vec<Control>,
    /// Those in `controls`, and those whose cleanup is being lowered.
    pub open_controls: usize,
    pub loops: u32,
}

/// What is known of a function from where it stands.
pub struct Outline<'a> {
    pub name: &'a str,
    pub form: Form,
    /// Its text, for `toString`.
    pub extent: Span,
    pub is_arrow: bool,
    pub created_at: u32,
}

impl<'a> Outline<'a> {
    pub fn new(name: &'a str, form: Form, extent: Span) -> Self {
        Self { name, form, extent, is_arrow: false, created_at: extent.start }
    }
}

pub fn form_of(is_async: bool, is_generator: bool, otherwise: Form) -> Form {
    match (is_async, is_generator) {
        (true, true) => Form::AsyncGenerator,
        (true, false) => Form::Async,
        (false, true) => Form::Generator,
        (false, false) => otherwise,
    }
}

pub enum FunctionBody<'a> {
    Statements(Span, &'a [Stmt]),
    Expression(&'a Expr),
}

impl<'a> From<Option<&'a swc_ecma_ast::FunctionBody>> for FunctionBody<'a> {
    fn from(body: Option<&'a swc_ecma_ast::FunctionBody>) -> Self {
        body.map_or(Self::Statements(Span::empty(0), &[]), |body| Self::Statements(span_of(body), &body.stmts))
    }
}

impl Lowerer<'_> {
    pub(super) fn script_body(&mut self) {
        let (script, extent) = (self.script, Span::empty(0));
        self.finished.push(None);
        self.function.form = Form::Async;
        self.enter_scope(Some(ScopeId::SCRIPT), 0, &script.body);
        self.statements(&script.body);
        let state = std::mem::take(&mut self.function);
        self.finished[0] = Some(self.finish(state, &Outline::new("", Form::Async, extent), "body_0".into()));
    }

    /// Lowers a function whose code `lower` emits, and gives the operand that makes its closure.
    pub(super) fn closure(&mut self, outline: &Outline, lower: impl FnOnce(&mut Self)) -> Operand {
        let number = self.finished.len();
        self.finished.push(None);
        let Outline { form, is_arrow, created_at, .. } = *outline;
        let state = FunctionState { form, is_arrow, created_at, ..FunctionState::default() };
        self.outer.push(std::mem::replace(&mut self.function, state));
        lower(self);
        let state = std::mem::replace(&mut self.function, self.outer.pop().unwrap_or_default());

        let symbol = format!("{}_{number}", identifier(outline.name, "function"));
        let closure = Operand::from_parts(format!("closure({symbol})"), []);
        self.finished[number] = Some(self.finish(state, outline, symbol));
        closure
    }

    fn finish(&mut self, state: FunctionState, outline: &Outline, symbol: String) -> FunctionCode {
        let mut body =
            state.slots.map_or_else(Block::default, |(table, _)| Block::of(format!("{} = array()", table.name)));
        body.append(state.block);
        if !body.ends_with_return() {
            body.append(Block::of("return undefined"));
        }

        let temporaries: Vec<_> = (0..state.temporaries.count).map(|number| format!("t{number}")).collect();
        let named = state.captures.iter().chain(&state.parameters).chain(state.inputs.iter().map(|(_, name)| name));
        let variables: Vec<&str> = (RESUME_VARIABLES.into_iter().filter(|_| state.form.waits()))
            .chain(named.chain(&state.locals).map(|name| &**name))
            .chain(temporaries.iter().map(String::as_str))
            .collect();
        let printed = print::function(&format!("fn {symbol}({})", variables.join(", ")), &body, &self.sites);

        let nesting = (printed.depth + 2 * MAX_OPERAND_DEPTH) * PARSER_LEVELS;
        if nesting > MAX_NESTING || variables.len() > usize::from(u16::MAX / 2) {
            self.refuse_at(Span::empty(outline.extent.start), "a function that is this large or nests this deep");
        }
        let header = Header {
            name: outline.name.into(),
            length: state.length,
            form: state.form,
            captures: state.captures.iter().map(|name| name.to_string()).collect(),
            parameters: state.parameters.len() as u16,
            inputs: state.inputs.iter().map(|(input, _)| *input).collect(),
        };
        let extent = (outline.extent.start, outline.extent.end);
        FunctionCode { header, body: Body::Rhai(printed.text), nesting, extent, sites: Some(printed.sites) }
    }

    pub(super) fn declared_function(&mut self, declaration: &FnDecl, created_at: u32) -> Operand {
        let function = &declaration.function;
        let form = form_of(function.is_async, function.is_generator, Form::Constructor);
        let outline = Outline { created_at, ..Outline::new(&declaration.ident.sym, form, span_of(function)) };
        self.closure(&outline, |lowerer| lowerer.function_code(function))
    }

    pub(super) fn function_expression(&mut self, expr: &FnExpr, name: &str) -> Operand {
        let function = &expr.function;
        let form = form_of(function.is_async, function.is_generator, Form::Constructor);
        let name = expr.ident.as_ref().map_or(name, |own| &own.sym);
        self.closure(&Outline::new(name, form, span_of(function)), |lowerer| {
            let scopes = &lowerer.script.scopes;
            let own_name = expr.ident.as_ref().and_then(|own| scopes.binding_of(own));
            if let Some(id) = own_name.filter(|&id| !scopes[id].references.is_empty()) {
                let callee = lowerer.input_of(lowerer.outer.len(), Input::Callee);
                lowerer.storage[id.index()] = Some(Storage::Named(callee));
            }
            lowerer.function_code(function);
        })
    }

    /// If `name` is empty, the VM names the method when it defines it.
    pub(super) fn method(&mut self, function: &Function, name: &str, extent: Span) -> Operand {
        let form = form_of(function.is_async, function.is_generator, Form::Plain);
        self.closure(&Outline::new(name, form, extent), |lowerer| lowerer.function_code(function))
    }

    pub(super) fn arrow(&mut self, arrow: &ArrowExpr, name: &str) -> Operand {
        let outline = Outline::new(name, form_of(arrow.is_async, false, Form::Plain), span_of(arrow));
        let body = match &*arrow.body {
            ArrowFunctionBody::FunctionBody(body) => Some(body).into(),
            ArrowFunctionBody::Expr(expr) => FunctionBody::Expression(expr),
        };
        self.closure(&Outline { is_arrow: true, ..outline }, |lowerer| {
            lowerer.code(arrow, arrow.params.iter().collect(), body)
        })
    }

    fn function_code(&mut self, function: &Function) {
        let parameters = function.params.iter().map(|parameter| &parameter.pat).collect();
        self.code(function, parameters, function.body.as_ref().into());
    }

    /// Binds the parameters and runs the body. `node` is what the function's scopes are found by.
    pub(super) fn code(&mut self, node: &impl Spanned, parameters: Vec<&Pat>, body: FunctionBody) {
        let scopes = &self.script.scopes;
        let (scope, body_scope) = (scopes.at(ScopeKind::Function, node), scopes.at(ScopeKind::FunctionBody, node));
        self.function.length =
            parameters.iter().take_while(|pattern| !pattern.is_assign() && !pattern.is_rest()).count() as u32;

        let mut patterns = Vec::new();
        for parameter in parameters {
            let (pattern, variable) = match parameter {
                Pat::Rest(rest) => (&*rest.arg, self.input_of(self.outer.len(), Input::Rest)),
                _ => {
                    let is_plain = parameter.is_ident() && body_scope.is_none();
                    let variable =
                        self.variable(parameter.as_ident().filter(|_| is_plain).map_or("argument", |name| &name.sym));
                    self.function.parameters.push(variable.name.clone());
                    (parameter, variable)
                }
            };
            // With a default in the list, a parameter is not initialised until its turn.
            match pattern.as_ident().filter(|_| body_scope.is_none()).and_then(|name| scopes.binding_of(name)) {
                Some(id) => self.storage[id.index()] = Some(Storage::Named(variable)),
                None => patterns.push((pattern, Operand::fixed(&*variable.name))),
            }
        }
        self.declare_scope(scope);
        for (pattern, argument) in patterns {
            self.with_temporaries(|lowerer| lowerer.bind(pattern, Binds::Declares, None, |_| argument));
        }
        self.declare_scope(body_scope);
        self.copy_parameters_to_vars(scope, body_scope);
        if matches!(self.function.form, Form::Generator | Form::AsyncGenerator) {
            self.initial_yield();
        }

        match body {
            FunctionBody::Statements(span, statements) => {
                self.hoist_functions(span.start, statements);
                self.statements(statements);
            }
            FunctionBody::Expression(expr) => {
                let result = self.expression(expr);
                self.emit_return(result);
            }
        }
    }

    /// A `var` that shadows a parameter starts with its value.
    fn copy_parameters_to_vars(&mut self, scope: Option<ScopeId>, body_scope: Option<ScopeId>) {
        let scopes = &self.script.scopes;
        let Some((scope, body_scope)) = scope.zip(body_scope) else { return };
        for &var in scopes[body_scope].bindings.iter().filter(|&&id| scopes[id].kind == BindingKind::Var) {
            if let Some(&parameter) = scopes[scope].bindings.iter().find(|&&id| scopes[id].name == scopes[var].name) {
                let value = self.load(parameter);
                self.initialize(var, value);
            }
        }
    }
}
