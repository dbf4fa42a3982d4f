//! Property reads, calls and optional chains, fused into as few operations as their order of evaluation allows.

use swc_common::Spanned;
use swc_ecma_ast::{Callee, Expr, Ident, MemberExpr, MemberProp, OptChainBase};

use super::Lowerer;
use super::block::{Block, Statement};
use super::call::{Arguments, call_span};
use super::emit::Level;
use super::operand::{Operand, Site};
use crate::source::Span;
use crate::syntax::{global, member_name};

/// Each name of a path is a step of its operation, and those are limited.
const MAX_PATH: usize = 16;

/// What is wanted of a chain's last link.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Value,
    /// The function with its `this`, as in `(a?.b)()`.
    Method,
    Delete,
}

#[derive(Clone, Copy)]
enum Access<'a> {
    Member(&'a MemberProp),
    /// With the span of what is called.
    Call(Arguments<'a>, Span),
}

#[derive(Clone, Copy)]
struct Link<'a> {
    access: Access<'a>,
    is_optional: bool,
}

/// The innermost expression of a chain, and the links from there outwards.
fn flatten(mut expr: &Expr) -> (&Expr, Vec<Link<'_>>) {
    let mut links = Vec::<Link>::new();
    loop {
        let (inner, access, is_optional): (&Expr, _, _) = match expr {
            Expr::Member(member) => (&member.obj, Access::Member(&member.prop), false),
            Expr::Call(call) if let Callee::Expr(callee) = &call.callee => {
                (callee, Access::Call(Arguments::List(&call.args), call_span(callee)), false)
            }
            Expr::TaggedTpl(tagged) => {
                (&tagged.tag, Access::Call(Arguments::Template(tagged), call_span(&tagged.tag)), false)
            }
            Expr::OptChain(chain) => match &*chain.base {
                OptChainBase::Member(member) => (&member.obj, Access::Member(&member.prop), chain.optional),
                OptChainBase::Call(call) => {
                    (&call.callee, Access::Call(Arguments::List(&call.args), call_span(&call.callee)), chain.optional)
                }
            },
            // Parentheses end the reach of `?.`, which matters unless another follows.
            Expr::Paren(paren)
                if !paren.expr.unwrap_parens().is_opt_chain() || links.last().is_some_and(|next| next.is_optional) =>
            {
                expr = &paren.expr;
                continue;
            }
            _ => {
                links.reverse();
                return (expr, links);
            }
        };
        links.push(Link { access, is_optional });
        expr = inner;
    }
}

/// Names that are read one after the other.
#[derive(Default)]
pub struct Path {
    pub text: String,
    pub sites: Vec<Site>,
}

impl Path {
    fn add(&mut self, name: &str, node: &impl Spanned, is_optional: bool) {
        let (dot, question) = (if self.sites.is_empty() { "" } else { "." }, if is_optional { "?" } else { "" });
        self.text.extend([dot, question, name]);
        self.sites.push(Site::at(node));
    }

    /// The links as one path, if all are names.
    fn of(links: &[Link]) -> Option<Self> {
        let mut path = Self::default();
        for link in links {
            let Access::Member(MemberProp::Ident(name)) = link.access else { return None };
            path.add(&name.sym, name, link.is_optional);
        }
        (links.len() <= MAX_PATH).then_some(path)
    }
}

/// `expr` as a variable and the names that are read from it.
pub fn variable_path(expr: &Expr) -> Option<(&Ident, Path)> {
    let (root, links) = flatten(expr);
    Some((root.as_ident()?, Path::of(&links)?))
}

/// A chain as far as it is lowered. The last read is held back, since a call or `delete` may follow.
pub enum Head<'a> {
    Value(Operand),
    Path(Operand, Path),
    /// A path whose first name is this global.
    Global(&'a Ident, Path),
    Item(Operand, Operand, Site),
    /// A function and its `this`.
    Bound(Operand, Operand),
    /// Both as one value.
    Method(Operand),
}

impl Lowerer<'_> {
    pub(super) fn chain(&mut self, expr: &Expr, ending: Ending) -> Operand {
        let (root, links) = flatten(expr);
        let level = self.level();
        let is_called = matches!(links.first(), Some(Link { access: Access::Call(..), .. }));
        let head = match root {
            Expr::SuperProp(node) if links.is_empty() && ending == Ending::Delete => return self.delete_super(node),
            Expr::SuperProp(node) => {
                let place = self.super_place(node);
                Head::Bound(self.get(&place), place.object())
            }
            Expr::Call(call) => Head::Value(self.super_call(call)),
            Expr::Paren(_) if is_called => Head::Method(self.chain(root.unwrap_parens(), Ending::Method)),
            _ => match global(root, &self.script.scopes).filter(|name| name.sym != "undefined") {
                Some(name) => self.global_head(name, &links),
                None => Head::Value(self.expression(root)),
            },
        };
        self.links(level, head, &links, ending)
    }

    fn global_head<'e>(&mut self, name: &'e Ident, links: &[Link]) -> Head<'e> {
        let member = match links.first() {
            Some(Link { access: Access::Member(member), .. }) => member_name(member),
            _ => None,
        };
        self.check_supported(name, member);
        let mut path = Path::default();
        path.add(&name.sym, name, false);
        Head::Global(name, path)
    }

    fn links(&mut self, level: Level, mut head: Head, links: &[Link], ending: Ending) -> Operand {
        // The VM skips the rest of a path by itself.
        let names =
            links.iter().rev().take_while(|link| matches!(link.access, Access::Member(MemberProp::Ident(_)))).count();
        let last_path = if ending == Ending::Value && names <= MAX_PATH { links.len() - names } else { links.len() };
        for (index, link) in links.iter().enumerate() {
            if link.is_optional && index < last_path {
                return self.optional(level, head, &links[index..], ending);
            }
            head = match link.access {
                Access::Member(MemberProp::Ident(name)) => {
                    let mut head = match head {
                        Head::Path(_, ref path) | Head::Global(_, ref path)
                            if path.sites.len() < MAX_PATH || index > last_path =>
                        {
                            head
                        }
                        other => Head::Path(self.value_of(level, other), Path::default()),
                    };
                    if let Head::Path(_, path) | Head::Global(_, path) = &mut head {
                        path.add(&name.sym, name, link.is_optional);
                    }
                    head
                }
                Access::Member(MemberProp::Computed(key)) => {
                    let mut object = self.value_of(level, head);
                    let value = self.after(std::slice::from_mut(&mut object), |lowerer| lowerer.expression(&key.expr));
                    Head::Item(object, value, Site::at(key))
                }
                Access::Member(MemberProp::PrivateName(name)) => {
                    let object = self.value_of(level, head);
                    let operands = [self.pin(object), self.private_name(name)];
                    Head::Bound(self.op("get_private", &[Site::at(name)], &operands), operands[0].clone())
                }
                Access::Call(arguments, callee) => Head::Value(self.call(head, arguments, callee)),
            };
        }
        match (ending, head) {
            (Ending::Value, head) => self.value_of(level, head),
            (Ending::Method, head) => self.method_of(head),
            (Ending::Delete, head) => match self.split(head) {
                Ok((object, key, site)) => self.op("remove", &[site], &[object, key]),
                Err(head) => {
                    let value = self.value_of(level, head);
                    self.discard(value);
                    Operand::boolean(true)
                }
            },
        }
    }

    /// Lowers `links` for when `head` is neither null nor undefined. The first of them is the optional one.
    fn optional(&mut self, level: Level, head: Head, links: &[Link], ending: Ending) -> Operand {
        let (tested, head) = match (links[0].access, self.split(head)) {
            (Access::Call(..), Ok((object, key, site))) => {
                let object = self.spill(object);
                let function = self.infix(&object, "@", &[site], &key);
                let function = self.spill(function);
                (function.clone(), Head::Bound(function, object))
            }
            (Access::Call(..), Err(Head::Bound(function, this))) => {
                let function = self.spill(function);
                (function.clone(), Head::Bound(function, this))
            }
            (_, split) => {
                let head = split.map_or_else(|head| head, |(object, key, site)| Head::Item(object, key, site));
                let value = self.value_of(level, head);
                let value = self.pin(value);
                (value.clone(), Head::Value(value))
            }
        };
        let mut links = links.to_vec();
        links[0].is_optional = false;
        let (mut otherwise, value) = self.capture(|lowerer| lowerer.links(level, head, &links, ending));
        self.release(level);
        let (result, condition) = (self.temporary(), self.nullish(tested));
        otherwise.append(Block::of(format!("{result} = {value}")));
        let skipped = match ending {
            Ending::Value => Operand::undefined(),
            Ending::Method => self.method_of(Head::Value(Operand::undefined())),
            Ending::Delete => Operand::boolean(true),
        };
        self.push(Statement::If { condition, then: Block::of(format!("{result} = {skipped}")), otherwise });
        result
    }

    /// The object and the key of the read that is held back.
    pub(super) fn split<'e>(&mut self, head: Head<'e>) -> Result<(Operand, Operand, Site), Head<'e>> {
        let (root, mut path) = match head {
            Head::Item(object, key, site) => return Ok((object, key, site)),
            Head::Path(root, path) => (Some(root), path),
            Head::Global(_, path) if path.sites.len() > 1 => (None, path),
            other => return Err(other),
        };
        let (owner, name) = path.text.rsplit_once('.').unwrap_or(("", &path.text));
        let (owner, site) = (self.text(owner), path.sites.pop().expect("a path has a name"));
        let object = match root {
            Some(root) if path.sites.is_empty() => root,
            Some(root) => self.infix(&root, "->", &path.sites, &owner),
            None => self.op("get_global", &path.sites, &[owner]),
        };
        Ok((object, self.text(name), site))
    }

    fn value_of(&mut self, level: Level, head: Head) -> Operand {
        let value = self.read_head(head);
        self.limit_depth(level, value)
    }

    pub(super) fn read_head(&mut self, head: Head) -> Operand {
        match head {
            Head::Value(value) | Head::Bound(value, _) | Head::Method(value) => value,
            Head::Path(root, path) => self.infix(&root, "->", &path.sites, &self.text(&path.text)),
            Head::Global(_, path) => self.op("get_global", &path.sites, &[self.text(&path.text)]),
            Head::Item(object, key, site) => self.infix(&object, "@", &[site], &key),
        }
    }

    /// The object and the key of a member that is assigned to.
    pub(super) fn member_operands(&mut self, member: &MemberExpr) -> Vec<Operand> {
        let mut operands = vec![self.expression(&member.obj)];
        match &member.prop {
            MemberProp::Ident(name) => operands.push(self.text(&*name.sym)),
            MemberProp::PrivateName(name) => operands.push(self.private_name(name)),
            MemberProp::Computed(key) => self.add_operand(&mut operands, &key.expr),
        }
        operands
    }
}
