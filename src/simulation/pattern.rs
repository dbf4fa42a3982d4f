//! A string for a `pattern`.

use fastrand::Rng;
use regex_syntax::Error;
use regex_syntax::ast::ErrorKind;
use regex_syntax::hir::{Class, Hir, HirKind};

const MAX_STEPS: u32 = 100_000;
const SKIPPED: &str = "look_around_";

/// A string that matches `pattern`, with `least` bytes or more if its repetitions allow. Look-around is left to
/// chance, and there is none for a pattern with back-references.
pub(crate) fn example(pattern: &str, least: usize, random: &mut Rng) -> Option<String> {
    let tree = parse(pattern)?;
    let mut writer = Writer { text: String::new(), least, random, steps: 0 };
    writer.write(&tree)?;
    Some(writer.text)
}

/// An [`example`] that is always the same.
#[cfg(feature = "javascript")]
pub(crate) fn text_matching(pattern: &str) -> Option<String> {
    example(pattern, 1, &mut Rng::with_seed(0))
}

/// The parser knows no look-around, so each becomes a group whose name tells the writer to skip it.
fn parse(pattern: &str) -> Option<Hir> {
    let mut pattern = pattern.to_owned();
    for index in 0..16 {
        match regex_syntax::parse(&pattern) {
            Err(Error::Parse(error)) if *error.kind() == ErrorKind::UnsupportedLookAround => {
                let opening = error.span().start.offset..error.span().end.offset;
                pattern.replace_range(opening, &format!("(?<{SKIPPED}{index}>"));
            }
            parsed => return parsed.ok(),
        }
    }
    None
}

struct Writer<'a> {
    text: String,
    least: usize,
    random: &'a mut Rng,
    steps: u32,
}

impl Writer<'_> {
    fn write(&mut self, tree: &Hir) -> Option<()> {
        self.steps = Some(self.steps + 1).filter(|&steps| steps < MAX_STEPS)?;
        match tree.kind() {
            HirKind::Empty | HirKind::Look(_) => {}
            HirKind::Literal(literal) => self.text.push_str(str::from_utf8(&literal.0).ok()?),
            HirKind::Class(class) => self.write_member(class)?,
            HirKind::Capture(group) if group.name.as_ref().is_some_and(|name| name.starts_with(SKIPPED)) => {}
            HirKind::Capture(group) => self.write(&group.sub)?,
            HirKind::Concat(parts) => parts.iter().try_for_each(|part| self.write(part))?,
            HirKind::Alternation(branches) => {
                let branch = self.random.choice(branches)?;
                self.write(branch)?;
            }
            HirKind::Repetition(repetition) => {
                let usual = repetition.min.max(self.random.u32(1..=4));
                for turn in 0..repetition.max.unwrap_or(u32::MAX) {
                    if turn >= usual && self.text.len() >= self.least {
                        break;
                    }
                    self.write(&repetition.sub)?;
                }
            }
        }
        Some(())
    }

    /// Prefers letters and digits, which read well and mean the same to `\d` and `\w` in every dialect.
    fn write_member(&mut self, class: &Class) -> Option<()> {
        let Class::Unicode(class) = class else { return None };
        let has =
            |character: &char| class.ranges().iter().any(|range| (range.start()..=range.end()).contains(character));
        let plain: Vec<char> = ('a'..='z').chain('0'..='9').chain('A'..='Z').filter(has).collect();
        let member = self.random.choice(plain).or_else(|| (' '..='~').find(has));
        self.text.push(member.or_else(|| Some(class.ranges().first()?.start()))?);
        Some(())
    }
}
