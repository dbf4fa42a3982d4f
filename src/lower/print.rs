//! Writes a function's statements as Rhai text, and notes where each marker lands.
//!
//! A function that has waited is called again with `at` set to the number of that wait. Guards on `at` lead it back
//! there through the same loops and `try` blocks, past everything else. While it runs normally, `at` is 0.

use super::block::{Block, Statement};
use super::operand::{MARKER, Site};
use crate::vm::{Mark, MarkedSite};

/// An operation that would start beyond this column starts a new line.
const WRAP_COLUMN: u32 = 100;
/// A longer run of waits is guarded in groups, so that resuming skips them in logarithmic time.
const GUARDS_IN_A_ROW: usize = 16;

pub struct Printed {
    pub text: String,
    pub sites: Vec<MarkedSite>,
    /// How deep its blocks nest.
    pub depth: u32,
}

pub fn function(signature: &str, body: &Block, sites: &[Vec<Site>]) -> Printed {
    let printed = Printed { text: String::new(), sites: Vec::new(), depth: 0 };
    let mut printer = Printer { printed, sites, line: 1, column: 1, depth: 0, waits_passed: 0 };
    printer.braced(signature, |printer| printer.block(body));
    printer.printed
}

struct Printer<'a> {
    printed: Printed,
    sites: &'a [Vec<Site>],
    line: u32,
    column: u32,
    depth: u32,
    waits_passed: u32,
}

impl Printer<'_> {
    fn end_line(&mut self) {
        self.printed.text.push('\n');
        (self.line, self.column) = (self.line + 1, 1);
    }

    fn write_plain(&mut self, text: &str) {
        self.printed.text.push_str(text);
        self.column += text.len() as u32;
    }

    fn write(&mut self, text: &str) {
        let mut pieces = text.split(MARKER);
        while let Some(plain) = pieces.next() {
            self.write_plain(plain);
            let Some(sites) = pieces.next().and_then(|number| self.sites.get(number.parse::<usize>().ok()?)) else {
                break;
            };
            if self.column > WRAP_COLUMN && !self.printed.text.ends_with("{ ") {
                self.printed.text.truncate(self.printed.text.trim_end().len());
                self.end_line();
            }
            let [line, column] = [self.line, self.column].map(|count| count.try_into().unwrap_or(u16::MAX));
            self.printed.sites.extend(sites.iter().enumerate().map(|(step, site)| MarkedSite {
                mark: Mark { line, column, step: step as u16 },
                offset: site.offset,
                subject: site.subject.map_or((0, 0), |span| (span.start, span.end)),
            }));
        }
    }

    fn line(&mut self, parts: &[&str]) {
        parts.iter().for_each(|part| self.write(part));
        self.end_line();
    }

    fn nested(&mut self, inside: impl FnOnce(&mut Self)) {
        self.depth += 1;
        self.printed.depth = self.printed.depth.max(self.depth);
        inside(self);
        self.depth -= 1;
    }

    fn braced(&mut self, head: &str, inside: impl FnOnce(&mut Self)) {
        self.line(&[head, " {"]);
        self.nested(inside);
        self.line(&["}"]);
    }

    fn block(&mut self, block: &Block) {
        let end_of_waits =
            block.statements.iter().rposition(|statement| statement.waits() > 0).map_or(0, |last| last + 1);
        let (guarded, plain) = block.statements.split_at(end_of_waits);
        let legs: Vec<_> = guarded.split_inclusive(|statement| statement.waits() > 0).collect();
        self.legs(&legs);
        plain.iter().for_each(|statement| self.statement(statement));
    }

    /// Each leg ends with the one statement of it that waits.
    fn legs(&mut self, legs: &[&[Statement]]) {
        if legs.len() > GUARDS_IN_A_ROW {
            for group in legs.chunks(legs.len().div_ceil(GUARDS_IN_A_ROW)) {
                let waits: u32 = group.iter().filter_map(|leg| leg.last()).map(Statement::waits).sum();
                self.braced(&format!("if at <= {}", self.waits_passed + waits), |printer| printer.legs(group));
            }
            return;
        }
        for (index, leg) in legs.iter().enumerate() {
            let Some((waiting, before)) = leg.split_last() else { continue };
            let (last_wait, is_last_leg) = (self.waits_passed + waiting.waits(), index + 1 == legs.len());
            let run_up = if matches!(waiting, Statement::Suspend(_)) { leg } else { before };
            if !run_up.is_empty() {
                self.braced("if at == 0", |printer| run_up.iter().for_each(|statement| printer.statement(statement)));
            }
            match (waiting, is_last_leg) {
                (Statement::Suspend(_), true) => self.line(&["at = 0;"]),
                (Statement::Suspend(_), false) => self.line(&[&format!("if at == {last_wait} {{ at = 0; }}")]),
                (_, true) => self.statement(waiting),
                (_, false) => self.braced(&format!("if at <= {last_wait}"), |printer| printer.statement(waiting)),
            }
        }
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Simple(text) => self.line(&[text, ";"]),
            Statement::Suspend(call) => {
                self.waits_passed += 1;
                self.line(&[&format!("at = {};", self.waits_passed)]);
                self.line(&["return ", call, ";"]);
            }
            Statement::Loop(body) => self.braced("loop", |printer| printer.block(body)),
            Statement::Try { body, handler } => self.two_blocks("try", body, "catch (error)", handler),
            Statement::If { condition, then, otherwise } => {
                let head = match (then.waits, otherwise.waits) {
                    (0, 0) => format!("if {condition}"),
                    (_, 0) => format!("if at != 0 || {condition}"),
                    (0, _) => format!("if at == 0 && {condition}"),
                    (waits, _) => {
                        format!("if at == 0 && {condition} || at != 0 && at <= {}", self.waits_passed + waits)
                    }
                };
                match (&then.statements[..], otherwise.is_empty()) {
                    ([Statement::Simple(only)], true) => self.line(&[&head, " { ", only, "; }"]),
                    (_, true) => self.braced(&head, |printer| printer.block(then)),
                    (_, false) => self.two_blocks(&head, then, "else", otherwise),
                }
            }
        }
    }

    fn two_blocks(&mut self, head: &str, first: &Block, joint: &str, second: &Block) {
        self.line(&[head, " {"]);
        self.nested(|printer| printer.block(first));
        self.braced(&format!("}} {joint}"), |printer| printer.block(second));
    }
}
