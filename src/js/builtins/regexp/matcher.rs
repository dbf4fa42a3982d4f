//! A backtracking matcher that counts its work and its stack against the run's limits.

use std::ops::Range;

use smallvec::SmallVec;

use super::charset::{self, LINE_ENDS};
use super::program::{Address, Instruction, Opening, Program, Register};
use super::syntax::{Anchor, Atom, Flag, Quantifier, nested};
use crate::js::builtins::string::{Piece, join_surrogates};
use crate::js::{Charge, Cx, JsString, Result};

const UNSET: u32 = u32::MAX;
/// An instruction, or a character of a run, is a tick.
const TICKS_PER_ITEM: usize = 2;
const TICKS_PER_REPORT: usize = 1 << 12;

/// The start and the end of each group, in UTF-16 units.
#[derive(Clone, Default)]
pub struct Captures(SmallVec<[u32; 16]>);

impl Captures {
    pub fn group(&self, group: usize) -> Option<Range<usize>> {
        let (start, end) = (self.0[2 * group], self.0[2 * group + 1]);
        (start != UNSET && end != UNSET).then_some(start as usize..end as usize)
    }

    pub fn whole(&self) -> Range<usize> {
        self.0[0] as usize..self.0[1] as usize
    }
}

impl Program {
    /// The first match at or after `from`. If `sticky`, only one that begins there.
    pub fn find(&self, cx: &Cx, subject: &JsString, from: usize, sticky: bool) -> Result<Option<Captures>> {
        match Piece::indexed(subject) {
            Piece::Utf8(ascii) => Matcher::new(cx, self, ascii.as_bytes()).find(from, sticky),
            Piece::Utf16(units) => Matcher::new(cx, self, units).find(from, sticky),
        }
    }
}

/// A unit of the subject: a byte of ASCII text, or else UTF-16.
trait Unit: Copy + Into<u32> {
    const HAS_SURROGATES: bool;

    /// The first place that [`Opening::Among`] allows.
    fn find_opening(units: &[Self], ascii: u128) -> Option<usize>;
}

impl Unit for u8 {
    const HAS_SURROGATES: bool = false;

    fn find_opening(units: &[Self], ascii: u128) -> Option<usize> {
        match ascii.count_ones() {
            1 | 2 => memchr::memchr2(ascii.trailing_zeros() as u8, ascii.ilog2() as u8, units),
            _ => units.iter().position(|&unit| ascii >> unit & 1 == 1),
        }
    }
}

impl Unit for u16 {
    const HAS_SURROGATES: bool = true;

    fn find_opening(units: &[Self], ascii: u128) -> Option<usize> {
        units.iter().position(|&unit| unit >= 0x80 || ascii >> unit & 1 == 1)
    }
}

/// What to do when the path ahead fails.
#[derive(Clone, Copy)]
enum Choice {
    Resume {
        address: Address,
        at: u32,
    },
    Restore(Register, u32),
    /// A greedy run that may give characters back, as far as `limit`.
    Shorten {
        next: Address,
        at: u32,
        limit: u32,
    },
    /// A lazy run that may take `left` more characters.
    Lengthen {
        run: Address,
        at: u32,
        left: u32,
    },
}

struct Matcher<'a, U> {
    cx: &'a Cx,
    program: &'a Program,
    subject: &'a [U],
    unicode: bool,
    registers: Captures,
    choices: Vec<Choice>,
    charge: Charge,
    ticks: usize,
}

impl<'a, U: Unit> Matcher<'a, U> {
    fn new(cx: &'a Cx, program: &'a Program, subject: &'a [U]) -> Self {
        Self {
            cx,
            program,
            subject,
            unicode: program.flags.has(Flag::Unicode),
            registers: Captures(SmallVec::from_elem(UNSET, program.registers as usize)),
            choices: Vec::new(),
            charge: Charge::default(),
            ticks: program.registers as usize,
        }
    }

    fn find(mut self, from: usize, sticky: bool) -> Result<Option<Captures>> {
        let found = self.search(from, sticky)?;
        self.report()?;
        Ok(found.map(|whole| {
            (self.registers.0[0], self.registers.0[1]) = (whole.start, whole.end);
            self.registers
        }))
    }

    fn search(&mut self, from: usize, sticky: bool) -> Result<Option<Range<u32>>> {
        const WINDOW: usize = 1 << 16;
        if from > self.subject.len() {
            return Ok(None);
        }
        let mut start = from as u32 - u32::from(self.splits_pair(from as u32));
        loop {
            if let (Opening::Among(ascii), false) = (self.program.opening, sticky) {
                let rest = &self.subject[start as usize..];
                let window = &rest[..rest.len().min(WINDOW)];
                let skipped = U::find_opening(window, ascii).unwrap_or(window.len());
                self.tick(skipped / 8)?;
                start += skipped as u32;
            }
            if let Some(end) = self.run(0, start, false)? {
                return Ok(Some(start..end));
            }
            match self.read(start, false) {
                Some((_, next)) if !sticky && !matches!(self.program.opening, Opening::StartOfSubject) => start = next,
                _ => return Ok(None),
            }
        }
    }

    #[inline]
    fn tick(&mut self, ticks: usize) -> Result<()> {
        self.ticks += ticks;
        if self.ticks < TICKS_PER_REPORT { Ok(()) } else { self.report() }
    }

    fn report(&mut self) -> Result<()> {
        self.cx.work(std::mem::take(&mut self.ticks) / TICKS_PER_ITEM)
    }

    #[inline]
    fn push(&mut self, choice: Choice) -> Result<()> {
        if self.choices.len() == self.choices.capacity() {
            let more = self.choices.len().max(16);
            self.cx.reserve(more * size_of::<Choice>())?;
            self.choices.reserve_exact(more);
            self.charge.add(more * size_of::<Choice>());
        }
        self.choices.push(choice);
        Ok(())
    }

    fn get(&self, register: Register) -> u32 {
        self.registers.0[register as usize]
    }

    #[inline]
    fn set(&mut self, register: Register, value: u32) -> Result<()> {
        let old = std::mem::replace(&mut self.registers.0[register as usize], value);
        if old == value { Ok(()) } else { self.push(Choice::Restore(register, old)) }
    }

    /// The character beside `at`, and the position beyond it.
    #[inline]
    fn read(&self, at: u32, backward: bool) -> Option<(u32, u32)> {
        let step = |at: u32| {
            let (index, beyond) = if backward { (at.checked_sub(1)?, at - 1) } else { (at, at + 1) };
            self.subject.get(index as usize).map(|&unit| (unit.into(), beyond))
        };
        let (near, next) = step(at)?;
        if U::HAS_SURROGATES
            && self.unicode
            && let Some((far, beyond)) = step(next)
            && let Some(code) = if backward { join_surrogates(far, near) } else { join_surrogates(near, far) }
        {
            return Some((code, beyond));
        }
        Some((near, next))
    }

    fn splits_pair(&self, at: u32) -> bool {
        at > 0 && self.read(at - 1, false).is_some_and(|(_, next)| next > at)
    }

    #[inline]
    fn consume(&self, atom: Atom, at: u32, backward: bool) -> Option<u32> {
        let (code, next) = self.read(at, backward)?;
        let matches = match atom {
            Atom::Character(expected) => code == expected,
            Atom::Set(set) => self.program.sets[set as usize].matches(code),
        };
        matches.then_some(next)
    }

    /// Consumes up to `most` characters, and gives the position and their number.
    #[inline]
    fn consume_run(&mut self, atom: Atom, mut at: u32, most: u32, backward: bool) -> Result<(u32, u32)> {
        let mut count = 0;
        while count < most
            && let Some(next) = self.consume(atom, at, backward)
        {
            (at, count) = (next, count + 1);
            self.tick(1)?;
        }
        Ok((at, count))
    }

    /// Runs from `address` to an `Accept`, and gives the position there. A failure leaves everything as it was.
    fn run(&mut self, mut address: Address, mut at: u32, backward: bool) -> Result<Option<u32>> {
        let floor = self.choices.len();
        loop {
            self.tick(1)?;
            let instruction = self.program.code[address as usize];
            address += 1;
            let moved = match instruction {
                Instruction::Accept => return Ok(Some(at)),
                Instruction::Atom(atom) => self.consume(atom, at, backward),
                Instruction::Run(atom, quantifier) => self.begin_run(address, atom, quantifier, at, backward)?,
                Instruction::Anchor(anchor) => self.holds(anchor, at).then_some(at),
                Instruction::Backreference(group) => self.consume_again(group, at, backward)?,
                Instruction::Fork(first, second) => {
                    address = first;
                    self.push(Choice::Resume { address: second, at })?;
                    continue;
                }
                Instruction::Jump(target) => {
                    address = target;
                    continue;
                }
                Instruction::SavePosition(register) => self.set(register, at).map(|()| Some(at))?,
                Instruction::ResetCount(register) => self.set(register, 0).map(|()| Some(at))?,
                Instruction::Unset(first, end) => {
                    self.tick((end - first) as usize)?;
                    (first..end).try_for_each(|register| self.set(register, UNSET))?;
                    continue;
                }
                Instruction::Loop { count, quantifier: Quantifier { min, max, greedy }, exit } => {
                    if self.get(count) == max {
                        address = exit;
                    } else if self.get(count) >= min {
                        let fallback = if greedy { exit } else { std::mem::replace(&mut address, exit) };
                        self.push(Choice::Resume { address: fallback, at })?;
                    }
                    continue;
                }
                Instruction::Turn { count, start, quantifier: Quantifier { min, max, .. } } => {
                    let turns = self.get(count);
                    if turns < min || max != Quantifier::UNBOUNDED {
                        self.set(count, turns + 1)?;
                    }
                    Some(at).filter(|_| turns < min || start.is_none_or(|start| self.get(start) != at))
                }
                Instruction::Look { behind, negated, exit } => {
                    let body = std::mem::replace(&mut address, exit);
                    (self.look(body, at, behind)? != negated).then_some(at)
                }
            };
            match moved {
                Some(next) => at = next,
                None => match self.backtrack(floor, backward) {
                    Some(resumed) => (address, at) = resumed,
                    None => return Ok(None),
                },
            }
        }
    }

    /// `next` is the address after the run's own.
    #[inline]
    fn begin_run(
        &mut self,
        next: Address,
        atom: Atom,
        Quantifier { min, max, greedy }: Quantifier,
        at: u32,
        backward: bool,
    ) -> Result<Option<u32>> {
        let (limit, count) = self.consume_run(atom, at, min, backward)?;
        if count < min {
            return Ok(None);
        }
        if !greedy && max > min {
            self.push(Choice::Lengthen { run: next - 1, at: limit, left: max - min })?;
            return Ok(Some(limit));
        }
        let (at, optional) = self.consume_run(atom, limit, max - min, backward)?;
        if optional > 0 {
            self.push(Choice::Shorten { next, at, limit })?;
        }
        Ok(Some(at))
    }

    /// Takes the latest choice above `floor`. Each was counted as work when it was made.
    #[inline]
    fn backtrack(&mut self, floor: usize, backward: bool) -> Option<(Address, u32)> {
        while self.choices.len() > floor {
            match self.choices.pop()? {
                Choice::Restore(register, value) => self.registers.0[register as usize] = value,
                Choice::Resume { address, at } => return Some((address, at)),
                Choice::Shorten { next, at, limit } => {
                    let (_, at) = self.read(at, !backward)?;
                    if at != limit {
                        self.choices.push(Choice::Shorten { next, at, limit });
                    }
                    return Some((next, at));
                }
                Choice::Lengthen { run, at, left } => {
                    if let Instruction::Run(atom, _) = self.program.code[run as usize]
                        && let Some(at) = self.consume(atom, at, backward)
                    {
                        if left > 1 {
                            self.choices.push(Choice::Lengthen { run, at, left: left - 1 });
                        }
                        return Some((run + 1, at));
                    }
                }
            }
        }
        None
    }

    /// Whether a lookaround's body matches. It is never entered again, so only what undoes its captures is kept.
    fn look(&mut self, body: Address, at: u32, behind: bool) -> Result<bool> {
        let floor = self.choices.len();
        let matched = nested(|| self.run(body, at, behind))?.is_some();
        self.tick(self.choices.len() - floor)?;
        self.choices.extract_if(floor.., |choice| !matches!(choice, Choice::Restore(..))).for_each(drop);
        Ok(matched)
    }

    fn holds(&self, anchor: Anchor, at: u32) -> bool {
        let flags = self.program.flags;
        let beside = |backward| self.read(at, backward).map(|(code, _)| code);
        let ends_line = |code| flags.has(Flag::Multiline) && charset::contains(LINE_ENDS, code);
        let in_word = |code| charset::contains(flags.folding().word_characters(), code);
        match anchor {
            Anchor::Start => beside(true).is_none_or(ends_line),
            Anchor::End => beside(false).is_none_or(ends_line),
            Anchor::WordBoundary => beside(true).is_some_and(in_word) != beside(false).is_some_and(in_word),
            Anchor::NotWordBoundary => !self.holds(Anchor::WordBoundary, at),
        }
    }

    /// Matches what a group has captured. One that has not taken part matches nothing, successfully.
    fn consume_again(&mut self, group: u32, mut at: u32, backward: bool) -> Result<Option<u32>> {
        let folding = self.program.flags.folding();
        let Range { start, end } = self.registers.group(group as usize).unwrap_or_default();
        let (mut source, stop) = if backward { (end as u32, start as u32) } else { (start as u32, end as u32) };
        while source != stop {
            self.tick(1)?;
            match (self.read(source, backward), self.read(at, backward)) {
                (Some(old), Some(new)) if old.0 == new.0 || folding.canonical(old.0) == folding.canonical(new.0) => {
                    (source, at) = (old.1, new.1);
                }
                _ => return Ok(None),
            }
        }
        Ok(Some(at))
    }
}
