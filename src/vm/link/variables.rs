//! Decides which of a function's variables are in Rhai's scope.
//!
//! Each one there costs every call an allocation. So a parameter or a capture that only operations read stays where the
//! caller has it.

use rhai::{ASTNode, Expr, FnCallExpr, ImmutableString, ScriptFuncDef, Stmt, StmtBlock};
use rustc_hash::FxHashMap;

use super::{Result, variable_name};
use crate::vm::closure::RESUME_VARIABLES;
use crate::vm::instruction::{Place, Variable};
use crate::vm::program::{Form, FunctionCode, Header, Input};

pub struct Variables<'a> {
    declared: Vec<Declared<'a>>,
    by_name: FxHashMap<&'a str, usize>,
    /// How many of `declared` are in scope.
    in_scope: u16,
    /// The variables of the open `catch` blocks, which follow those.
    pub caught: Vec<ImmutableString>,
}

struct Declared<'a> {
    name: &'a ImmutableString,
    source: Option<Place>,
    /// Its slot, once it is known to need one.
    slot: Option<u16>,
    /// Whether it may be a shared value, which an assignment must write through.
    is_shared: bool,
}

impl<'a> Variables<'a> {
    pub fn of(function: &'a ScriptFuncDef, body: &StmtBlock, header: &Header, all: &[FunctionCode]) -> Result<Self> {
        let resumed = if header.form.waits() { RESUME_VARIABLES.len() } else { 0 };
        let arguments = usize::from(header.parameters) + header.inputs.len();
        let sources = std::iter::repeat_n(None, resumed)
            .chain((0..).map(Place::Capture).map(Some).take(header.captures.len()))
            .chain((0..).map(Place::Argument).map(Some).take(arguments));
        if !(resumed + header.captures.len() + arguments..=u16::MAX as usize / 2).contains(&function.params.len()) {
            return Err("its parameters do not fit its header".into());
        }
        let declare = |(name, source)| Declared { name, source, slot: None, is_shared: false };
        let mut variables = Self {
            declared: function.params.iter().zip(sources.chain(std::iter::repeat(None))).map(declare).collect(),
            by_name: function.params.iter().map(ImmutableString::as_str).zip(0..).collect(),
            in_scope: 0,
            caught: Vec::new(),
        };

        let mut path = Vec::new();
        for statement in body {
            statement.walk(&mut path, &mut |path| {
                path.last().into_iter().for_each(|node| variables.note_use(node, all));
                true
            });
        }
        // The constructor gets a shared `this`, for `super()` to fill.
        let this = header.inputs.iter().position(|input| *input == Input::This);
        if let Some(this) = this.filter(|_| header.form == Form::DerivedClass) {
            let this = &mut variables.declared[header.captures.len() + usize::from(header.parameters) + this];
            (this.slot, this.is_shared) = (Some(0), true);
        }
        for variable in variables.declared.iter_mut().filter(|it| it.source.is_none() || it.slot.is_some()) {
            variable.slot = Some(variables.in_scope);
            variables.in_scope += 1;
        }
        Ok(variables)
    }

    fn note_use(&mut self, node: &ASTNode, all: &[FunctionCode]) {
        match node {
            ASTNode::Stmt(Stmt::Assignment(assignment)) => {
                if let Some(variable) = variable_name(&assignment.1.lhs).and_then(|name| self.find(name)) {
                    variable.slot = Some(0);
                    variable.is_shared |= matches!(variable.source, Some(Place::Capture(_)));
                }
            }
            ASTNode::Expr(Expr::FnCall(call, _)) if let Some((_, function)) = closure_of(call, all) => {
                for name in &function.header.captures {
                    if let Some(variable) = self.find(name).filter(|it| !matches!(it.source, Some(Place::Capture(_)))) {
                        (variable.slot, variable.is_shared) = (Some(0), true);
                    }
                }
            }
            _ => {}
        }
    }

    fn find(&mut self, name: &str) -> Option<&mut Declared<'a>> {
        self.declared.get_mut(*self.by_name.get(name)?)
    }

    pub fn place(&self, name: &str) -> Result<Place> {
        if let Some(index) = self.caught.iter().rposition(|caught| caught == name) {
            return Ok(Place::Local(self.in_scope + index as u16));
        }
        let variable = self.by_name.get(name).map(|&index| &self.declared[index]);
        variable.and_then(|it| it.slot.map(Place::Local).or(it.source)).ok_or_else(|| format!("there is no `{name}`"))
    }

    pub fn is_shared(&self, name: &str) -> bool {
        self.by_name.get(name).is_some_and(|&index| self.declared[index].is_shared)
    }

    /// How many variables are in scope here.
    pub fn depth(&self) -> usize {
        usize::from(self.in_scope) + self.caught.len()
    }

    pub fn names_in_scope(&self) -> impl Iterator<Item = &ImmutableString> {
        self.declared.iter().filter(|variable| variable.slot.is_some()).map(|variable| variable.name)
    }

    pub fn into_parameters(self) -> Vec<Variable> {
        let in_scope = self.declared.into_iter().filter(|variable| variable.slot.is_some());
        in_scope.map(|variable| Variable { name: variable.name.to_string(), source: variable.source }).collect()
    }
}

/// The function that a call such as `closure(check_3)` makes, and its number.
pub fn closure_of<'a>(call: &FnCallExpr, all: &'a [FunctionCode]) -> Option<(usize, &'a FunctionCode)> {
    let symbol = variable_name(call.args.first().filter(|_| call.name == "closure")?)?;
    let number = symbol.rsplit('_').next()?.parse().ok()?;
    Some((number, all.get(number)?))
}
