//! Compiles a pattern's tree to instructions for the matcher.

use std::ops::Range;

use indexmap::IndexMap;

use super::charset::CharSet;
use super::syntax::{Anchor, Atom, Flag, FlagSet, Node, Quantifier, Tree, nested};
use crate::js::{Charge, JsString};

const BYTES_PER_WEIGHT: usize = 48;

/// An index into [`Program::code`].
pub type Address = u32;
/// An index into the matcher's registers. Group `n` has its start and its end in `2n` and `2n + 1`.
pub type Register = u32;

#[derive(Clone, Copy)]
pub enum Instruction {
    Atom(Atom),
    /// A quantified atom, which needs one choice point however long it runs.
    Run(Atom, Quantifier),
    Anchor(Anchor),
    Backreference(u32),
    /// Goes to the first address, and to the second if that fails.
    Fork(Address, Address),
    Jump(Address),
    SavePosition(Register),
    /// Unsets the registers from the first up to the second.
    Unset(Register, Register),
    ResetCount(Register),
    /// Enters the loop's body, which follows, or leaves, as the count allows.
    Loop {
        count: Register,
        quantifier: Quantifier,
        exit: Address,
    },
    /// Ends a turn. It fails if an optional turn has not moved from `start`.
    Turn {
        count: Register,
        start: Option<Register>,
        quantifier: Quantifier,
    },
    /// The body follows, up to its own `Accept`.
    Look {
        behind: bool,
        negated: bool,
        exit: Address,
    },
    Accept,
}

/// Where a match may begin.
#[derive(Clone, Copy)]
pub enum Opening {
    Anywhere,
    StartOfSubject,
    /// At one of these ASCII characters, or at any other character.
    Among(u128),
}

pub struct Program {
    pub source: JsString,
    pub flags: FlagSet,
    pub code: Vec<Instruction>,
    pub sets: Vec<CharSet>,
    /// With the whole match as group 0.
    pub groups: usize,
    pub names: IndexMap<String, u32>,
    pub registers: u32,
    pub opening: Opening,
    pub weight: usize,
    _charge: Charge,
}

impl Program {
    pub fn compile(source: JsString, flags: FlagSet, tree: Tree) -> Self {
        let Tree { root, sets, groups, names, weight } = tree;
        let mut program = Self {
            source,
            flags,
            code: Vec::new(),
            sets,
            groups: groups as usize,
            names,
            registers: 2 * groups,
            opening: Opening::Anywhere,
            weight,
            _charge: Charge::new(size_of::<Self>() + weight * BYTES_PER_WEIGHT),
        };
        let first = program.emit(&root, false);
        program.push(Instruction::Accept);
        if !flags.has(Flag::Multiline) && is_anchored(&root) {
            program.opening = Opening::StartOfSubject;
        } else if !first.may_be_empty {
            program.opening = Opening::Among(first.ascii);
        }
        program
    }

    fn here(&self) -> Address {
        self.code.len() as Address
    }

    fn push(&mut self, instruction: Instruction) -> Address {
        self.code.push(instruction);
        self.here() - 1
    }

    /// Leaves room for an instruction whose addresses are not known yet.
    fn reserve(&mut self) -> Address {
        self.push(Instruction::Accept)
    }

    fn fill(&mut self, address: Address, instruction: Instruction) {
        self.code[address as usize] = instruction;
    }

    fn new_register(&mut self) -> Register {
        self.registers += 1;
        self.registers - 1
    }

    fn first_of(&self, atom: Atom) -> First {
        let ascii = match atom {
            Atom::Character(code) => 1_u128.checked_shl(code).unwrap_or(0),
            Atom::Set(set) => self.sets[set as usize].ascii(),
        };
        First { ascii, may_be_empty: false }
    }

    /// A lookbehind's body is emitted `backward`, in the order in which it is matched.
    fn emit(&mut self, node: &Node, backward: bool) -> First {
        nested(|| match node {
            Node::Atom(atom) => {
                self.push(Instruction::Atom(*atom));
                self.first_of(*atom)
            }
            Node::Anchor(anchor) => {
                self.push(Instruction::Anchor(*anchor));
                First::EMPTY
            }
            Node::Sequence(terms) => (0..terms.len()).fold(First::EMPTY, |first, index| {
                first.then(self.emit(&terms[if backward { terms.len() - 1 - index } else { index }], backward))
            }),
            Node::Alternatives(alternatives) => self.emit_alternatives(alternatives, backward),
            Node::Capture(group, body) => {
                self.push(Instruction::SavePosition(2 * group + u32::from(backward)));
                let first = self.emit(body, backward);
                self.push(Instruction::SavePosition(2 * group + u32::from(!backward)));
                first
            }
            Node::Backreference(group) => {
                self.push(Instruction::Backreference(*group));
                First { ascii: u128::MAX, may_be_empty: true }
            }
            Node::NamedBackreference(name) => self.emit(&Node::Backreference(self.names[name]), backward),
            &Node::Look { behind, negated, ref body } => {
                let look = self.reserve();
                self.emit(body, behind);
                self.push(Instruction::Accept);
                self.fill(look, Instruction::Look { behind, negated, exit: self.here() });
                First::EMPTY
            }
            Node::Repeat { body, quantifier, groups } => {
                let first = self.emit_repeat(body, *quantifier, groups, backward);
                if quantifier.min == 0 { first.or(First::EMPTY) } else { first }
            }
        })
    }

    fn emit_alternatives(&mut self, alternatives: &[Node], backward: bool) -> First {
        let (mut first, mut exits) = (First::default(), Vec::new());
        for (index, alternative) in alternatives.iter().enumerate() {
            let fork = (index + 1 < alternatives.len()).then(|| self.reserve());
            first = first.or(self.emit(alternative, backward));
            if let Some(fork) = fork {
                exits.push(self.reserve());
                self.fill(fork, Instruction::Fork(fork + 1, self.here()));
            }
        }
        exits.into_iter().for_each(|exit| self.fill(exit, Instruction::Jump(self.here())));
        first
    }

    fn emit_repeat(&mut self, body: &Node, quantifier: Quantifier, groups: &Range<u32>, backward: bool) -> First {
        if let Node::Atom(atom) = *body {
            self.push(Instruction::Run(atom, quantifier));
            return self.first_of(atom);
        }
        let count = self.new_register();
        self.push(Instruction::ResetCount(count));
        let (head, save_start) = (self.reserve(), self.reserve());
        if !groups.is_empty() {
            self.push(Instruction::Unset(2 * groups.start, 2 * groups.end));
        }
        let first = self.emit(body, backward);
        let start = first.may_be_empty.then(|| self.new_register());
        self.fill(save_start, start.map_or(Instruction::Jump(save_start + 1), Instruction::SavePosition));
        self.push(Instruction::Turn { count, start, quantifier });
        self.push(Instruction::Jump(head));
        self.fill(head, Instruction::Loop { count, quantifier, exit: self.here() });
        first
    }
}

/// The ASCII characters that a node may consume first.
#[derive(Clone, Copy, Default)]
struct First {
    ascii: u128,
    may_be_empty: bool,
}

impl First {
    const EMPTY: Self = Self { ascii: 0, may_be_empty: true };

    fn or(self, other: Self) -> Self {
        Self { ascii: self.ascii | other.ascii, may_be_empty: self.may_be_empty || other.may_be_empty }
    }

    fn then(self, next: Self) -> Self {
        if self.may_be_empty { Self { ascii: self.ascii | next.ascii, ..next } } else { self }
    }
}

fn is_anchored(node: &Node) -> bool {
    nested(|| match node {
        Node::Anchor(anchor) => *anchor == Anchor::Start,
        Node::Sequence(terms) => terms.first().is_some_and(is_anchored),
        Node::Alternatives(alternatives) => alternatives.iter().all(is_anchored),
        Node::Capture(_, body) => is_anchored(body),
        _ => false,
    })
}
