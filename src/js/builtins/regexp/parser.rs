//! Reads a pattern as ECMAScript 2023 does, with Annex B's leniency unless it has the `u` flag.

use icu_properties::CodePointSetData;
use icu_properties::props::{IdContinue, IdStart};
use indexmap::IndexMap;

use super::charset::{self, CharSet, Ranges};
use super::syntax::PatternError::{Syntax, Unsupported};
use super::syntax::{Anchor, Atom, Flag, FlagSet, Node, Parsed, Quantifier, Tree, nested};
use crate::js::builtins::string::{code_point_at, join_surrogates};

const MAX_DEPTH: usize = 256;
const MAX_WEIGHT: usize = 1 << 20;
/// Looking a property up walks a whole Unicode table.
const PROPERTY_WEIGHT: usize = 4096;

pub fn parse(pattern: &[u16], flags: FlagSet) -> Parsed<Tree> {
    if flags.has(Flag::UnicodeSets) {
        return Err(Unsupported("the regular expression flag `v`"));
    }
    let mut parser = Parser { pattern, flags, unicode: flags.has(Flag::Unicode), groups: 1, ..Parser::default() };
    parser.weigh(pattern.len())?;
    parser.survey_groups();
    let root = parser.alternatives()?;
    if parser.at < pattern.len() {
        return Err(Syntax("Unmatched ')'"));
    }
    let Parser { sets, groups, names, weight, referenced_names, left_out, .. } = parser;
    if !referenced_names.iter().all(|name| names.contains_key(name)) {
        return Err(Syntax("Invalid named capture referenced"));
    }
    left_out.map_or(Ok(Tree { root, sets, groups, names, weight }), |feature| Err(Unsupported(feature)))
}

#[derive(Default)]
struct Parser<'a> {
    pattern: &'a [u16],
    at: usize,
    flags: FlagSet,
    unicode: bool,
    depth: usize,
    weight: usize,
    /// How many groups the whole pattern has, and whether any has a name. An escape's meaning depends on both.
    total_groups: u32,
    has_names: bool,
    groups: u32,
    names: IndexMap<String, u32>,
    referenced_names: Vec<String>,
    /// For each open group, the number of the first group in it and of the first in its current alternative.
    earlier_alternatives: Vec<std::ops::Range<u32>>,
    sets: Vec<CharSet>,
    /// Newer syntax that was met. It is reported only if the pattern has no error.
    left_out: Option<&'static str>,
}

/// What an escape or a member of a class stands for.
enum Item {
    Character(u32),
    Class(Ranges),
}

impl Parser<'_> {
    /// The unit `ahead` of the cursor, with U+FFFD for a surrogate: syntax is all ASCII.
    fn peek(&self, ahead: usize) -> Option<char> {
        let unit = *self.pattern.get(self.at + ahead)?;
        Some(char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = text.chars().enumerate().all(|(index, expected)| self.peek(index) == Some(expected));
        self.at += if found { text.len() } else { 0 };
        found
    }

    fn take(&mut self, join_pairs: bool) -> Option<u32> {
        let code =
            if join_pairs { code_point_at(self.pattern, self.at)? } else { (*self.pattern.get(self.at)?).into() };
        self.at += 1 + usize::from(code > 0xFFFF);
        Some(code)
    }

    /// Moves the cursor only if `read` succeeds.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        let result = read(self);
        if result.is_none() {
            self.at = start;
        }
        result
    }

    fn number(&mut self, radix: u32, min_digits: usize, max_digits: usize) -> Option<u32> {
        let digits = (0..max_digits).map_while(|ahead| self.peek(ahead)?.to_digit(radix));
        let (count, value) = digits
            .fold((0, 0_u32), |(count, value), digit| (count + 1, value.saturating_mul(radix).saturating_add(digit)));
        (count >= min_digits).then(|| self.at += count).map(|()| value)
    }

    fn decimal(&mut self) -> Option<u32> {
        self.number(10, 1, usize::MAX)
    }

    fn weigh(&mut self, weight: usize) -> Parsed<()> {
        self.weight += weight;
        if self.weight > MAX_WEIGHT { Err(Unsupported("a regular expression this large")) } else { Ok(()) }
    }

    fn survey_groups(&mut self) {
        let mut in_class = false;
        while let Some(character) = self.peek(0) {
            self.at += 1;
            match character {
                '\\' => self.at += 1,
                '[' | ']' => in_class = character == '[',
                '(' if in_class || self.eat("?<=") || self.eat("?<!") => {}
                '(' if self.eat("?<") => (self.total_groups, self.has_names) = (self.total_groups + 1, true),
                '(' if self.peek(0) != Some('?') => self.total_groups += 1,
                _ => {}
            }
        }
        self.at = 0;
    }

    fn alternatives(&mut self) -> Parsed<Node> {
        let (first_group, mut alternatives) = (self.groups, Vec::new());
        while alternatives.is_empty() || self.eat("|") {
            self.earlier_alternatives.push(first_group..self.groups);
            let mut terms = Vec::new();
            while let Some(next) = self.peek(0).filter(|next| !matches!(next, '|' | ')')) {
                terms.push(self.term(next)?);
            }
            alternatives.push(if terms.len() == 1 { terms.remove(0) } else { Node::Sequence(terms) });
            self.earlier_alternatives.pop();
        }
        Ok(if alternatives.len() == 1 { alternatives.remove(0) } else { Node::Alternatives(alternatives) })
    }

    fn term(&mut self, next: char) -> Parsed<Node> {
        use Anchor::{End, NotWordBoundary, Start, WordBoundary};
        for (text, anchor) in [("^", Start), ("$", End), ("\\b", WordBoundary), ("\\B", NotWordBoundary)] {
            if self.eat(text) {
                return Ok(Node::Anchor(anchor));
            }
        }
        let first_group = self.groups;
        let looks = [("(?=", false, false), ("(?!", false, true), ("(?<=", true, false), ("(?<!", true, true)];
        let look = looks.into_iter().find(|(text, ..)| self.eat(text));
        let body = match look {
            Some((_, behind, negated)) => Node::Look { behind, negated, body: self.group_body()?.into() },
            None => self.atom(next)?,
        };
        if look.is_some_and(|(_, behind, _)| behind || self.unicode) {
            return Ok(body);
        }
        Ok(match self.quantifier()? {
            Some(quantifier) => Node::Repeat { body: body.into(), quantifier, groups: first_group..self.groups },
            None => body,
        })
    }

    fn quantifier(&mut self) -> Parsed<Option<Quantifier>> {
        let signs = [("*", (0, Quantifier::UNBOUNDED)), ("+", (1, Quantifier::UNBOUNDED)), ("?", (0, 1))];
        let sign = signs.into_iter().find(|(text, _)| self.eat(text));
        match sign.map(|(_, bounds)| bounds).or_else(|| self.braces()) {
            Some((min, max)) if min > max => Err(Syntax("numbers out of order in {} quantifier")),
            Some((min, max)) => Ok(Some(Quantifier { min, max, greedy: !self.eat("?") })),
            None if self.unicode && self.peek(0) == Some('{') => Err(Syntax("Incomplete quantifier")),
            None => Ok(None),
        }
    }

    fn braces(&mut self) -> Option<(u32, u32)> {
        self.attempt(|parser| {
            let min = parser.eat("{").then(|| parser.decimal())??;
            let max = if parser.eat(",") { parser.decimal().unwrap_or(Quantifier::UNBOUNDED) } else { min };
            parser.eat("}").then_some((min, max))
        })
    }

    fn atom(&mut self, next: char) -> Parsed<Node> {
        if matches!(next, '*' | '+' | '?') || self.braces().is_some() || next == '{' && self.unicode {
            return Err(Syntax("Nothing to repeat"));
        }
        let code = self.take(self.unicode).unwrap_or_default();
        let item = match next {
            '(' => return self.group(),
            '[' => return self.class(),
            '.' if self.flags.has(Flag::DotAll) => Item::Class(charset::complement(&[])),
            '.' => Item::Class(charset::complement(charset::LINE_ENDS)),
            '}' | ']' if self.unicode => return Err(Syntax("Lone quantifier brackets")),
            '\\' => match self.backreference()? {
                Some(reference) => return Ok(reference),
                None => self.escape(false)?,
            },
            _ => Item::Character(code),
        };
        match item {
            Item::Character(code) if !self.flags.has(Flag::IgnoreCase) => Ok(Node::Atom(Atom::Character(code))),
            item => self.members(item).and_then(|ranges| self.set(ranges, false)),
        }
    }

    fn set(&mut self, ranges: Ranges, negated: bool) -> Parsed<Node> {
        self.weigh(ranges.len())?;
        self.sets.push(CharSet::new(ranges, negated, self.flags.folding()));
        Ok(Node::Atom(Atom::Set(self.sets.len() as u32 - 1)))
    }

    fn members(&mut self, item: Item) -> Parsed<Ranges> {
        match item {
            Item::Character(code) => self.folded(Ranges::from([code..=code])),
            Item::Class(ranges) => Ok(ranges),
        }
    }

    fn folded(&mut self, mut ranges: Ranges) -> Parsed<Ranges> {
        self.weigh(self.flags.folding().close(&mut ranges))?;
        Ok(ranges)
    }

    fn group(&mut self) -> Parsed<Node> {
        if self.eat("?<") {
            let name = self.group_name()?;
            match self.names.insert(name, self.groups) {
                Some(twin) if self.earlier_alternatives.iter().any(|groups| groups.contains(&twin)) => {
                    self.left_out = Some("two groups of one name in a regular expression");
                }
                Some(_) => return Err(Syntax("Duplicate capture group name")),
                None => {}
            }
        } else if self.eat("?") {
            if !self.eat(":") {
                self.modifiers().ok_or(Syntax("Invalid group"))?;
                self.left_out = Some("modifiers such as `(?i:...)` in a regular expression");
            }
            return self.group_body();
        }
        self.groups += 1;
        Ok(Node::Capture(self.groups - 1, self.group_body()?.into()))
    }

    /// The `i-ms:` of `(?i-ms:...)`.
    fn modifiers(&mut self) -> Option<()> {
        let mut seen = String::new();
        while let Some(next) = self.peek(0).filter(|&next| "ims-".contains(next) && !seen.contains(next)) {
            seen.push(next);
            self.at += 1;
        }
        (seen != "-" && self.eat(":")).then_some(())
    }

    fn group_body(&mut self) -> Parsed<Node> {
        if self.depth == MAX_DEPTH {
            return Err(Unsupported("a regular expression with groups nested more than 256 deep"));
        }
        self.depth += 1;
        let body = nested(|| self.alternatives())?;
        self.depth -= 1;
        if self.eat(")") { Ok(body) } else { Err(Syntax("Unterminated group")) }
    }

    /// A name and its closing `>`.
    fn group_name(&mut self) -> Parsed<String> {
        let mut name = String::new();
        while name.is_empty() || !self.eat(">") {
            let code = match self.eat("\\u") {
                true => Some(self.unicode_escape(true).ok_or(Syntax("Invalid Unicode escape"))?),
                false => self.take(true),
            };
            let fits = |&character: &char| match character {
                '$' | '_' => true,
                _ if name.is_empty() => CodePointSetData::new::<IdStart>().contains(character),
                '\u{200C}' | '\u{200D}' => true,
                _ => CodePointSetData::new::<IdContinue>().contains(character),
            };
            name.push(code.and_then(char::from_u32).filter(fits).ok_or(Syntax("Invalid capture group name"))?);
        }
        Ok(name)
    }

    fn backreference(&mut self) -> Parsed<Option<Node>> {
        if (self.unicode || self.has_names) && self.eat("k") {
            let name = if self.eat("<") { self.group_name()? } else { return Err(Syntax("Invalid named reference")) };
            self.referenced_names.push(name.clone());
            return Ok(Some(Node::NamedBackreference(name)));
        }
        if !matches!(self.peek(0), Some('1'..='9')) {
            return Ok(None);
        }
        match self.attempt(|parser| parser.decimal().filter(|&group| group <= parser.total_groups)) {
            None if self.unicode => Err(Syntax("Invalid escape")),
            group => Ok(group.map(Node::Backreference)),
        }
    }

    fn class(&mut self) -> Parsed<Node> {
        let (negated, mut ranges) = (self.eat("^"), Ranges::new());
        while !self.eat("]") {
            let first = self.class_item()?;
            let is_range = self.peek(1) != Some(']') && self.eat("-");
            match (first, is_range.then(|| self.class_item()).transpose()?) {
                (item, None) => ranges.extend(self.members(item)?),
                (Item::Character(start), Some(Item::Character(end))) if start > end => {
                    return Err(Syntax("Range out of order in character class"));
                }
                (Item::Character(start), Some(Item::Character(end))) => {
                    ranges.extend(self.folded(Ranges::from([start..=end]))?);
                }
                _ if self.unicode => return Err(Syntax("Invalid character class")),
                (first, Some(last)) => {
                    for item in [first, Item::Character('-'.into()), last] {
                        ranges.extend(self.members(item)?);
                    }
                }
            }
        }
        self.set(ranges, negated)
    }

    fn class_item(&mut self) -> Parsed<Item> {
        if self.eat("\\") {
            return self.escape(true);
        }
        self.take(self.unicode).map(Item::Character).ok_or(Syntax("Unterminated character class"))
    }

    /// What follows a backslash.
    fn escape(&mut self, in_class: bool) -> Parsed<Item> {
        let letter = self.peek(0).ok_or(Syntax("\\ at end of pattern"))?;
        if letter.is_digit(8) && !self.unicode {
            let digits = if letter <= '3' { 3 } else { 2 };
            return Ok(Item::Character(self.number(8, 1, digits).unwrap_or_default()));
        }
        let code = self.take(self.unicode).unwrap_or_default();
        let class = |ranges: &[_]| {
            Ok(Item::Class(if letter.is_ascii_uppercase() { charset::complement(ranges) } else { ranges.to_vec() }))
        };
        let (meaning, complaint) = match letter {
            'd' | 'D' => return class(charset::DIGITS),
            's' | 'S' => return class(charset::SPACES),
            'w' | 'W' => return class(self.flags.folding().word_characters()),
            'p' | 'P' if self.unicode => return self.property(letter == 'P', in_class),
            'c' => return self.control_letter(in_class).map(Item::Character),
            'k' if self.has_names => return Err(Syntax("Invalid escape")),
            'u' => (self.unicode_escape(self.unicode), "Invalid Unicode escape"),
            '0' if !matches!(self.peek(0), Some('0'..='9')) => return Ok(Item::Character(0)),
            '0'..='7' => (None, if in_class { "Invalid class escape" } else { "Invalid decimal escape" }),
            _ => (self.simple_escape(letter, in_class), "Invalid escape"),
        };
        meaning.or(Some(code).filter(|_| !self.unicode)).map(Item::Character).ok_or(Syntax(complaint))
    }

    fn simple_escape(&mut self, letter: char, in_class: bool) -> Option<u32> {
        Some(match letter {
            'b' => 0x8,
            't' => 0x9,
            'n' => 0xA,
            'v' => 0xB,
            'f' => 0xC,
            'r' => 0xD,
            'x' => self.number(16, 2, 2)?,
            _ if "^$\\.*+?()[]{}|/".contains(letter) || letter == '-' && in_class => letter.into(),
            _ => return None,
        })
    }

    fn control_letter(&mut self, in_class: bool) -> Parsed<u32> {
        let lenient = in_class && !self.unicode;
        match self.peek(0) {
            Some(next) if next.is_ascii_alphabetic() || lenient && matches!(next, '0'..='9' | '_') => {
                self.at += 1;
                Ok(u32::from(next) % 32)
            }
            _ if self.unicode => Err(Syntax("Invalid unicode escape")),
            // The backslash stands for itself, and the `c` is read again.
            _ => {
                self.at -= 1;
                Ok('\\'.into())
            }
        }
    }

    /// What follows `\u`.
    fn unicode_escape(&mut self, unicode: bool) -> Option<u32> {
        self.attempt(|parser| {
            if unicode && parser.eat("{") {
                return parser
                    .number(16, 1, usize::MAX)
                    .filter(|&code| code <= charset::MAX_CHARACTER && parser.eat("}"));
            }
            let first = parser.number(16, 4, 4)?;
            let pair = parser.attempt(|parser| {
                let second = (unicode && parser.eat("\\u")).then(|| parser.number(16, 4, 4))??;
                join_surrogates(first, second)
            });
            pair.or(Some(first))
        })
    }

    fn property(&mut self, negated: bool, in_class: bool) -> Parsed<Item> {
        self.weigh(PROPERTY_WEIGHT)?;
        let ranges = self.attempt(|parser| {
            parser.eat("{").then_some(())?;
            let name: String = (0..).map_while(|ahead| parser.peek(ahead).filter(|&next| next != '}')).collect();
            charset::property(&name).filter(|_| parser.eat(&name) && parser.eat("}"))
        });
        let complaint = if in_class { "Invalid property name in character class" } else { "Invalid property name" };
        let ranges = ranges.ok_or(Syntax(complaint))?;
        self.folded(if negated { charset::complement(&ranges) } else { ranges }).map(Item::Class)
    }
}
