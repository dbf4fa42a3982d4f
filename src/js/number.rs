//! Numbers to and from text.

use super::JsString;

pub const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

/// Hands `read` the number as JavaScript writes it.
#[inline]
pub fn spell<T>(number: f64, read: impl FnOnce(&str) -> T) -> T {
    match number as i32 {
        whole if f64::from(whole) == number => read(itoa::Buffer::new().format(whole)),
        _ => read(ryu_js::Buffer::new().format(number)),
    }
}

pub fn to_text(number: f64) -> JsString {
    spell(number, |digits| digits.into())
}

/// White space or a line end, as `trim` and `Number` see them.
pub fn is_space(character: char) -> bool {
    character == '\u{FEFF}' || character.is_whitespace() && character != '\u{85}'
}

/// `Number(text)`
pub fn parse(text: &str) -> f64 {
    let text = text.trim_matches(is_space);
    match text.as_bytes() {
        [] => 0.0,
        [b'0', b'x' | b'X', ..] => parse_digits(&text[2..], 16),
        [b'0', b'o' | b'O', ..] => parse_digits(&text[2..], 8),
        [b'0', b'b' | b'B', ..] => parse_digits(&text[2..], 2),
        // Rust also reads `inf` and `infinity`, in any case.
        [.., b'f' | b'F' | b'y' | b'Y'] if !matches!(text, "Infinity" | "+Infinity" | "-Infinity") => f64::NAN,
        _ => text.parse().unwrap_or(f64::NAN),
    }
}

/// An unsigned integer, or NaN. It is correctly rounded if `radix` is a power of two.
pub fn parse_digits(digits: &str, radix: u32) -> f64 {
    let (mut leading, mut scale) = (0_u128, 1.0);
    for digit in digits.chars() {
        let Some(digit) = digit.to_digit(radix) else { return f64::NAN };
        if leading >> 120 == 0 {
            leading = leading * u128::from(radix) + u128::from(digit);
        } else {
            // Digits this far down only break a tie.
            leading |= u128::from(digit != 0);
            scale *= f64::from(radix);
        }
    }
    if digits.is_empty() { f64::NAN } else { leading as f64 * scale }
}

/// The low 32 bits of the integer part.
pub fn wrap_to_u32(number: f64) -> u32 {
    if number.abs() <= MAX_SAFE_INTEGER { number as i64 as u32 } else { (number % 4_294_967_296.0) as i64 as u32 }
}
