//! Tells whether a text matches one of the grammars in `grammar/`.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

enum Term {
    Text(String),
    Class { ranges: Vec<RangeInclusive<char>>, negated: bool },
    Rule(String),
    Sequence(Vec<Term>),
    Choice(Vec<Term>),
    Repeat { term: Box<Term>, may_skip: bool, may_repeat: bool },
}

pub struct Grammar(HashMap<String, Term>);

/// The offsets at which a match can end.
type Ends = BTreeSet<usize>;

impl Grammar {
    pub fn parse(text: &str) -> Self {
        let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with("/*"));
        let joined = lines.collect::<Vec<_>>().join("\n").replace("\n ", " ");
        let rule = |line: &str| {
            let (name, mut rest) = line.split_once(" ::= ").unwrap();
            let term = choice(&mut rest);
            assert_eq!(rest, "", "in {name}");
            (name.to_owned(), term)
        };
        Self(joined.lines().map(rule).collect())
    }

    pub fn matches(&self, text: &str) -> bool {
        let mut matcher = Matcher { grammar: self, text, known: HashMap::new() };
        matcher.rule("script", 0).into_iter().any(|end| matcher.after_space(end) == text.len())
    }
}

fn eat(rest: &mut &str, prefix: &str) -> bool {
    rest.strip_prefix(prefix).map(|after| *rest = after).is_some()
}

fn take_while<'a>(rest: &mut &'a str, keep: impl Fn(char) -> bool) -> &'a str {
    let (taken, after) = rest.split_at(rest.find(|character| !keep(character)).unwrap_or(rest.len()));
    *rest = after;
    taken
}

fn character(rest: &mut &str) -> char {
    if eat(rest, "#x") {
        let digits = take_while(rest, |digit| matches!(digit, '0'..='9' | 'A'..='F'));
        return char::from_u32(u32::from_str_radix(digits, 16).unwrap()).unwrap();
    }
    let first = rest.chars().next().unwrap();
    *rest = &rest[first.len_utf8()..];
    first
}

fn choice(rest: &mut &str) -> Term {
    let mut options = vec![Vec::new()];
    loop {
        *rest = rest.trim_start();
        if rest.is_empty() || eat(rest, ")") {
            return Term::Choice(options.into_iter().map(Term::Sequence).collect());
        } else if eat(rest, "|") {
            options.push(Vec::new());
        } else {
            let term = atom(rest);
            options.last_mut().unwrap().push(match take_while(rest, |mark| "?*+".contains(mark)) {
                "" => term,
                mark => Term::Repeat { term: term.into(), may_skip: mark != "+", may_repeat: mark != "?" },
            });
        }
    }
}

fn atom(rest: &mut &str) -> Term {
    if rest.starts_with(|first: char| first.is_ascii_alphabetic()) {
        return Term::Rule(take_while(rest, is_word).to_owned());
    }
    if rest.starts_with("#x") {
        return Term::Text(character(rest).into());
    }
    match character(rest) {
        '(' => choice(rest),
        '[' => {
            let (negated, mut ranges) = (eat(rest, "^"), Vec::new());
            while !eat(rest, "]") {
                let first = character(rest);
                ranges.push(first..=if eat(rest, "-") { character(rest) } else { first });
            }
            Term::Class { ranges, negated }
        }
        quote => {
            let text = take_while(rest, |inner| inner != quote).to_owned();
            character(rest);
            Term::Text(text)
        }
    }
}

fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

struct Matcher<'a> {
    grammar: &'a Grammar,
    text: &'a str,
    known: HashMap<(&'a str, usize), Ends>,
}

impl<'a> Matcher<'a> {
    fn rule(&mut self, name: &'a str, start: usize) -> Ends {
        if let Some(ends) = self.known.get(&(name, start)) {
            return ends.clone();
        }
        let ends = self.term(&self.grammar.0[name], start, !is_lexical(name));
        self.known.insert((name, start), ends.clone());
        ends
    }

    fn after_space(&mut self, mut offset: usize) -> usize {
        while let Some(end) = self.rule("SPACE", offset).pop_last() {
            offset = end;
        }
        offset
    }

    fn term(&mut self, term: &'a Term, start: usize, spaced: bool) -> Ends {
        match term {
            Term::Choice(options) => options.iter().flat_map(|option| self.term(option, start, spaced)).collect(),
            Term::Sequence(terms) => terms.iter().fold(Ends::from([start]), |starts, term| {
                starts.into_iter().flat_map(|start| self.term(term, start, spaced)).collect()
            }),
            Term::Repeat { term, may_skip, may_repeat } => {
                let (mut ends, mut pending) = (Ends::new(), vec![start]);
                while let Some(from) = pending.pop() {
                    pending.extend(
                        self.term(term, from, spaced).into_iter().filter(|&end| ends.insert(end) && *may_repeat),
                    );
                }
                ends.extend(may_skip.then_some(start));
                ends
            }
            Term::Rule(name) if !is_lexical(name) => self.rule(name, start),
            token if spaced => {
                let keeps_space = matches!(token, Term::Rule(name) if name == "TEXT" || name == "BODY");
                let start = if keeps_space { start } else { self.after_space(start) };
                let mut ends = self.term(token, start, false);
                ends.retain(|&end| !(self.text[..end].ends_with(is_word) && self.text[end..].starts_with(is_word)));
                ends
            }
            Term::Rule(name) => self.rule(name, start),
            Term::Text(text) => {
                self.text[start..].starts_with(text).then_some(start + text.len()).into_iter().collect()
            }
            Term::Class { ranges, negated } => {
                let next = self.text[start..].chars().next();
                let next = next.filter(|next| ranges.iter().any(|range| range.contains(next)) != *negated);
                next.map(|next| start + next.len_utf8()).into_iter().collect()
            }
        }
    }
}

fn is_lexical(rule: &str) -> bool {
    rule.starts_with(char::is_uppercase)
}
