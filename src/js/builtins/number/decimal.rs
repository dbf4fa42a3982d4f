//! A number's decimal digits, and rounding them.

/// No double has more significant digits.
const MAX_DIGITS: usize = 767;

/// A magnitude, as `0.digits` times ten to the `point`. Zero has no digits.
pub struct Decimal {
    /// With no zero at either end.
    digits: Vec<u8>,
    pub point: i32,
}

impl Decimal {
    /// The digits that a script sees. `number` must be finite.
    pub fn shortest(number: f64) -> Self {
        Self::parse(ryu_js::Buffer::new().format(number.abs()))
    }

    /// Every digit of the double, so that rounding never meets a false tie.
    pub fn exact(number: f64) -> Self {
        Self::parse(&format!("{:.MAX_DIGITS$e}", number.abs()))
    }

    fn parse(text: &str) -> Self {
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let written = [whole, fraction].concat();
        let significant = written.trim_start_matches('0');
        let point = exponent.parse().unwrap_or(0) + significant.len() as i32 - fraction.len() as i32;
        let digits = Vec::from(significant.trim_end_matches('0'));
        Self { point: if digits.is_empty() { 1 } else { point }, digits }
    }

    pub fn significant_digits(&self) -> i32 {
        self.digits.len() as i32
    }

    pub fn times_ten_to(mut self, power: i32) -> Self {
        self.point += if self.digits.is_empty() { 0 } else { power };
        self
    }

    /// Keeps this many significant digits. A half goes away from zero.
    pub fn rounded(mut self, kept: i32) -> Self {
        let carries = self.digit(kept) >= '5';
        self.digits.truncate(kept.max(0) as usize);
        let spent = if carries { b'9' } else { b'0' };
        while self.digits.pop_if(|digit| *digit == spent).is_some() {}
        match self.digits.last_mut() {
            Some(last) => *last += u8::from(carries),
            None if carries => (self.digits, self.point) = (vec![b'1'], self.point + 1),
            None => self.point = 1,
        }
        self
    }

    /// Counted from the first significant digit, with zeros on both sides.
    fn digit(&self, index: i32) -> char {
        usize::try_from(index).ok().and_then(|index| self.digits.get(index)).map_or('0', |&digit| digit.into())
    }

    /// The digits before the point, at least `min` of them.
    pub fn whole(&self, min: i32) -> String {
        ((self.point - min).min(0)..self.point).map(|index| self.digit(index)).collect()
    }

    /// The point and this many digits, or nothing.
    pub fn fraction(&self, digits: i32) -> String {
        let digits = (self.point..self.point + digits).map(|index| self.digit(index));
        Some('.').filter(|_| digits.len() > 0).into_iter().chain(digits).collect()
    }

    /// With one digit before the point and `fraction` after it.
    pub fn scientific(self, fraction: i32) -> String {
        let exponent = self.point - 1;
        let mantissa = self.times_ten_to(-exponent);
        format!("{}{}e{exponent:+}", mantissa.whole(1), mantissa.fraction(fraction))
    }
}
