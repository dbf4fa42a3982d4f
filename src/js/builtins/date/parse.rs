//! `Date.parse`.
//!
//! The language defines only the ISO form. Anything else is read by V8's rules: numbers fill the date, the clock or
//! the zone, whichever expects one, and the order of the date's numbers is guessed at the end.

use super::calendar::{MONTHS, time_of};
use crate::js::number::is_space;

const ZONES: [(&str, i64); 12] = [
    ("ut", 0),
    ("utc", 0),
    ("z", 0),
    ("gmt", 0),
    ("edt", -4),
    ("est", -5),
    ("cdt", -5),
    ("cst", -6),
    ("mdt", -6),
    ("mst", -7),
    ("pdt", -7),
    ("pst", -8),
];
/// Further digits of a number are ignored.
const SIGNIFICANT_DIGITS: usize = 9;

/// The time, or NaN.
pub fn parse(text: &str) -> f64 {
    let text = text.split('\0').next().unwrap_or_default();
    Reader { tokens: Tokens(text), ..Reader::default() }.read().unwrap_or(f64::NAN)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Token<'a> {
    Number(&'a str),
    Word(&'a str),
    /// All white space is `' '`, and a remark in parentheses is `'('`.
    Mark(char),
}

#[derive(Clone, Copy, Default)]
struct Tokens<'a>(&'a str);

impl<'a> Tokens<'a> {
    fn next(&mut self) -> Option<Token<'a>> {
        let text = self.0;
        let in_word = |character: char| character >= 'A' && !is_space(character);
        let first = text.chars().next()?;
        self.0 = match first {
            '0'..='9' => text.trim_start_matches(|character: char| character.is_ascii_digit()),
            _ if in_word(first) => text.trim_start_matches(in_word),
            '(' => after_remark(text),
            _ => &text[first.len_utf8()..],
        };
        let taken = &text[..text.len() - self.0.len()];
        Some(match first {
            '0'..='9' => Token::Number(taken),
            _ if in_word(first) => Token::Word(taken),
            _ => Token::Mark(if is_space(first) { ' ' } else { first }),
        })
    }

    fn peek(mut self) -> Option<Token<'a>> {
        self.next()
    }

    /// Takes the next token if `read` makes something of it.
    fn take<T>(&mut self, read: impl FnOnce(Token<'a>) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(ahead.next()?).inspect(|_| *self = ahead)
    }

    fn mark(&mut self, mark: char) -> bool {
        self.take(|token| (token == Token::Mark(mark)).then_some(())).is_some()
    }

    fn word(&mut self, word: &str) -> bool {
        self.take(|token| matches!(token, Token::Word(found) if found.eq_ignore_ascii_case(word)).then_some(()))
            .is_some()
    }

    fn sign(&mut self) -> Option<i64> {
        [('+', 1), ('-', -1)].into_iter().find_map(|(mark, sign)| self.mark(mark).then_some(sign))
    }

    fn digits(&mut self) -> Option<&'a str> {
        self.take(|token| if let Token::Number(digits) = token { Some(digits) } else { None })
    }

    fn fixed(&mut self, width: usize, min: i64, max: i64) -> Option<i64> {
        let mut ahead = *self;
        let number = value(ahead.digits().filter(|digits| digits.len() == width)?);
        (min..=max).contains(&number).then(|| *self = ahead).map(|()| number)
    }
}

fn after_remark(text: &str) -> &str {
    let mut depth = 0;
    let closes = |character| {
        depth += isize::from(character == '(') - isize::from(character == ')');
        depth == 0
    };
    text.find(closes).map_or("", |end| &text[end + 1..])
}

fn value(digits: &str) -> i64 {
    let digits = digits.trim_start_matches('0').bytes().take(SIGNIFICANT_DIGITS);
    digits.fold(0, |value, digit| 10 * value + i64::from(digit - b'0'))
}

/// The digits after a second's point.
fn milliseconds(digits: &str) -> i64 {
    value(digits) * 1000 / 10_i64.pow(digits.len().min(SIGNIFICANT_DIGITS) as u32)
}

#[derive(Default)]
struct Reader<'a> {
    tokens: Tokens<'a>,
    /// Up to three numbers, in the order in which they were written.
    date: Vec<i64>,
    named_month: Option<i64>,
    is_iso: bool,
    /// Hours, minutes, seconds and milliseconds, as far as they are known.
    clock: Vec<i64>,
    /// 0 for AM and 12 for PM.
    half_day: Option<i64>,
    zone: Option<Zone>,
}

#[derive(Clone, Copy)]
struct Zone {
    sign: i64,
    hours: i64,
    /// Unset while they are still to come.
    minutes: Option<i64>,
}

impl Reader<'_> {
    fn read(mut self) -> Option<f64> {
        if self.iso_date()
            && (self.tokens.peek().is_none() || self.tokens.word("t") && self.iso_clock().map(|()| true)?)
        {
            self.is_iso = true;
        }
        let mut has_number = !self.date.is_empty();
        loop {
            let sign = self.tokens.sign();
            let is_utc = self.zone.is_some_and(|zone| zone.hours == 0 && zone.minutes == Some(0));
            match sign {
                Some(sign) if is_utc || !self.clock.is_empty() => self.offset(sign)?,
                Some(_) if has_number => return None,
                Some(_) => {}
                None => match self.tokens.next() {
                    None => return self.time(),
                    Some(Token::Number(digits)) => {
                        has_number = true;
                        self.number(value(digits))?;
                    }
                    Some(Token::Word(word)) => self.word(word, has_number)?,
                    Some(Token::Mark(')')) if has_number => return None,
                    Some(Token::Mark(_)) => {}
                },
            }
        }
    }

    /// Reads as much of an ISO date as there is, and tells whether it is whole.
    fn iso_date(&mut self) -> bool {
        let year = match self.tokens.sign() {
            Some(sign) => {
                self.tokens.fixed(6, 0, i64::MAX).filter(|&year| year > 0 || sign > 0).map(|year| sign * year)
            }
            None => self.tokens.fixed(4, 0, i64::MAX),
        };
        let Some(year) = year else { return false };
        self.date.push(year);
        for max in [12, 31] {
            if !self.tokens.mark('-') {
                break;
            }
            let Some(part) = self.tokens.fixed(2, 1, max) else { return false };
            self.date.push(part);
        }
        true
    }

    /// Everything after the `T`.
    fn iso_clock(&mut self) -> Option<()> {
        let tokens = &mut self.tokens;
        let hours = tokens.fixed(2, 0, 24).filter(|_| tokens.mark(':'))?;
        self.clock.extend([hours, tokens.fixed(2, 0, 59)?]);
        if tokens.mark(':') {
            self.clock.push(tokens.fixed(2, 0, 59)?);
            if tokens.mark('.') {
                self.clock.push(milliseconds(tokens.digits().filter(|digits| hours < 24 || value(digits) == 0)?));
            }
        }
        if !tokens.word("z")
            && let Some(sign) = tokens.sign()
        {
            let (hours, minutes) = match tokens.fixed(4, 0, 2359) {
                Some(both) => (both / 100, both % 100),
                None => (tokens.fixed(2, 0, 23).filter(|_| tokens.mark(':'))?, tokens.fixed(2, 0, 59)?),
            };
            self.zone = Some(Zone { sign, hours, minutes: Some((minutes < 60).then_some(minutes)?) });
        }
        tokens.peek().is_none().then_some(())
    }

    fn number(&mut self, number: i64) -> Option<()> {
        let fits_clock = match self.clock.len() {
            1 | 2 => number < 60,
            3 => number < 1000,
            _ => false,
        };
        if self.tokens.mark(':') {
            self.clock.push(number);
            if self.tokens.mark(':') {
                self.clock.push(0);
                return (self.clock.len() == 2).then_some(());
            }
            self.tokens.mark('.');
            (self.clock.len() <= 4).then_some(())
        } else if self.tokens.mark('.') && fits_clock {
            self.clock.extend([number, milliseconds(self.tokens.digits()?)]);
            self.clock.resize(4, 0);
            Some(())
        } else if let Some(zone) = self.zone.as_mut().filter(|zone| zone.minutes.is_none() && number < 60) {
            zone.minutes = Some(number);
            Some(())
        } else if fits_clock {
            self.clock.push(number);
            self.clock.resize(4, 0);
            matches!(self.tokens.peek(), None | Some(Token::Mark(' ' | '+' | '-') | Token::Word("z" | "Z")))
                .then_some(())
        } else {
            self.date.push(number);
            self.tokens.mark('-');
            (self.date.len() <= 3).then_some(())
        }
    }

    fn word(&mut self, word: &str, has_number: bool) -> Option<()> {
        let is = |name: &str| word.eq_ignore_ascii_case(name);
        let month =
            MONTHS.iter().position(|month| word.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(&month[..3])));
        if (is("am") || is("pm")) && !self.clock.is_empty() {
            self.half_day = Some(if is("pm") { 12 } else { 0 });
        } else if let Some(month) = month {
            self.named_month = Some(month as i64 + 1);
            self.tokens.mark('-');
        } else if let Some((_, hours)) = ZONES.into_iter().find(|(name, _)| has_number && is(name)) {
            self.zone = Some(Zone { sign: 1, hours, minutes: Some(0) });
        } else if has_number || matches!(self.tokens.peek(), Some(Token::Number(_))) {
            // Other words may only come first, as a weekday does.
            return None;
        }
        Some(())
    }

    /// What follows the sign of `+2`, `+0200` or `+02:00`.
    fn offset(&mut self, sign: i64) -> Option<()> {
        let digits = self.tokens.digits().unwrap_or_default();
        let (hours, minutes) = match digits.len() {
            _ if self.tokens.peek() == Some(Token::Mark(':')) => (value(digits), None),
            1 | 2 => (value(digits), Some(0)),
            3 | 4 => (value(digits) / 100, Some(value(digits) % 100)),
            _ => return None,
        };
        self.zone = Some(Zone { sign, hours, minutes });
        Some(())
    }

    fn time(&self) -> Option<f64> {
        let is_day = |number| (1..=31).contains(&number);
        let part = |index: usize| self.date.get(index).copied().unwrap_or(1);
        let (first, second, third) = (*self.date.first()?, part(1), part(2));
        let (year, month, day) = match self.named_month {
            Some(month) if is_day(first) => (second, month, first),
            Some(month) => (first, month, second),
            None if is_day(first) && !self.is_iso => (third, first, second),
            None => (first, second, third),
        };
        let century = match year {
            0..50 if !self.is_iso => 2000,
            50..100 if !self.is_iso => 1900,
            _ => 0,
        };
        let [hours, minutes, seconds, millis] =
            std::array::from_fn(|index| self.clock.get(index).copied().unwrap_or(0));
        let hours = self.half_day.map_or(Some(hours), |half| (hours <= 12).then_some(hours % 12 + half))?;
        let is_clock = hours < 24 && minutes < 60 && seconds < 60 && millis < 1000
            || [hours, minutes, seconds, millis] == [24, 0, 0, 0];
        let offset = self.zone.map_or(0, |zone| zone.sign * (60 * zone.hours + zone.minutes.unwrap_or(0)));
        let fields = [century + year, month - 1, day, hours, minutes - offset, seconds, millis];
        (is_clock && is_day(day) && (1..=12).contains(&month)).then(|| time_of(fields.map(|field| field as f64)))
    }
}
