//! The arguments of the `toLocale` methods, and numbers as en-US writes them.

use super::decimal::Decimal;
use crate::js::{Args, Cx, Object, Result, Throw, Value};

/// The options of one call. The only locale is en-US (J5).
pub struct Options<'a> {
    cx: &'a Cx,
    class: &'a str,
    method: &'a str,
    given: Option<Object>,
}

impl<'a> Options<'a> {
    /// `args` are the locales and the options.
    pub fn new(cx: &'a Cx, class: &'a str, method: &'a str, args: &[Value]) -> Result<Self> {
        let mut options = Self { cx, class, method, given: None };
        let preferred = match args.at(0) {
            locale @ (Value::Undefined | Value::String(_)) => locale.clone(),
            Value::Null => return Err(cx.type_error("Incorrect locale information provided")),
            locales => locales.get(cx, 0_usize)?,
        };
        let is_english = |locale: &str| ["en", "en-US"].iter().any(|known| known.eq_ignore_ascii_case(locale));
        match preferred {
            Value::Undefined => {}
            Value::String(locale) if locale.as_str().is_some_and(is_english) => {}
            other => return Err(options.unsupported(&format!("the locale {}", other.quote(cx)))),
        }
        if !args.at(1).is_undefined() {
            options.given = Some(args.at(1).to_object(cx)?);
        }
        Ok(options)
    }

    pub fn unsupported(&self, what: &str) -> Throw {
        self.cx.unsupported(format!("{}.prototype.{} with {what}", self.class, self.method))
    }

    pub fn get(&self, name: &str) -> Result<Option<Value>> {
        let value = self.given.as_ref().map(|given| given.get(self.cx, name)).transpose()?;
        Ok(value.filter(|value| !value.is_undefined()))
    }

    pub fn flag(&self, name: &str) -> Result<Option<bool>> {
        Ok(self.get(name)?.map(|value| value.is_truthy()))
    }

    /// `choices` are all that JavaScript allows.
    pub fn choice(&self, name: &str, choices: &[&'static str]) -> Result<Option<&'static str>> {
        let Some(value) = self.get(name)? else { return Ok(None) };
        let text = value.to_js_string(self.cx)?;
        choices.iter().find(|&choice| text == *choice).map(|&choice| Some(choice)).ok_or_else(|| {
            let (shown, Self { class, method, .. }) = (value.describe(self.cx), self);
            self.cx.range_error(format!(
                "Value {shown} out of range for {class}.prototype.{method} options property {name}"
            ))
        })
    }

    /// `choices` are those that are supported.
    pub fn supported(&self, name: &str, choices: &[&'static str]) -> Result<Option<&'static str>> {
        let Some(value) = self.get(name)? else { return Ok(None) };
        let text = value.to_js_string(self.cx)?;
        let choice = choices.iter().find(|&choice| text == *choice).map(|&choice| Some(choice));
        choice.ok_or_else(|| self.unsupported(&format!("the option {name}: {}", value.quote(self.cx))))
    }

    /// Fails by name unless the option has its default value.
    pub fn expect(&self, name: &str, default: &'static str) -> Result<()> {
        self.supported(name, &[default]).map(drop)
    }

    /// Fails by name if any of these is set.
    pub fn refuse(&self, names: &[&str]) -> Result<()> {
        names.iter().try_for_each(|name| self.supported(name, &[]).map(drop))
    }

    fn out_of_range(&self, name: &str) -> Throw {
        self.cx.range_error(format!("{name} value is out of range."))
    }

    fn count(&self, name: &str, min: i32, max: i32) -> Result<Option<i32>> {
        match self.get(name)?.map(|value| value.to_number(self.cx)).transpose()? {
            Some(count) if !(f64::from(min)..=f64::from(max)).contains(&count) => Err(self.out_of_range(name)),
            count => Ok(count.map(|count| count as i32)),
        }
    }
}

/// A currency's code, its sign and its usual decimals.
const CURRENCIES: [(&str, &str, i32); 4] = [("USD", "$", 2), ("EUR", "€", 2), ("GBP", "£", 2), ("JPY", "¥", 0)];

/// `number.toLocaleString()`
pub fn format(number: f64, options: &Options) -> Result<String> {
    for (name, default) in [
        ("numberingSystem", "latn"),
        ("currencyDisplay", "symbol"),
        ("currencySign", "standard"),
        ("notation", "standard"),
        ("roundingIncrement", "1"),
        ("roundingMode", "halfExpand"),
        ("roundingPriority", "auto"),
        ("signDisplay", "auto"),
        ("trailingZeroDisplay", "auto"),
    ] {
        options.expect(name, default)?;
    }
    let style = options.supported("style", &["decimal", "percent", "currency"])?;
    let (prefix, suffix, usual_decimals) = match style {
        Some("currency") => {
            let code = options.supported("currency", &CURRENCIES.map(|(code, ..)| code))?;
            let currency = CURRENCIES.into_iter().find(|currency| Some(currency.0) == code);
            let (_, sign, decimals) =
                currency.ok_or_else(|| options.cx.type_error("Currency code is required with currency style."))?;
            (sign, "", (decimals, decimals))
        }
        Some("percent") => ("", "%", (0, 0)),
        _ => ("", "", (0, 3)),
    };
    let whole_digits = options.count("minimumIntegerDigits", 1, 21)?.unwrap_or(1);
    let grouped = options.supported("useGrouping", &["true", "false", "always", "auto"])? != Some("false");
    let decimal = Decimal::shortest(if number.is_finite() { number } else { 0.0 });
    let decimal = decimal.times_ten_to(if style == Some("percent") { 2 } else { 0 });
    let (decimal, min_decimals) = round(decimal, usual_decimals, options)?;

    let magnitude = if number.is_finite() {
        let whole = decimal.whole(whole_digits);
        let decimals = min_decimals.max(decimal.significant_digits() - decimal.point);
        (if grouped { with_commas(&whole) } else { whole }) + decimal.fraction(decimals).as_str()
    } else {
        String::from(if number.is_nan() { "NaN" } else { "∞" })
    };
    let sign = if number.is_sign_negative() && !number.is_nan() { "-" } else { "" };
    Ok([sign, prefix, &magnitude, suffix].concat())
}

/// Also gives the fewest decimals to show.
fn round(decimal: Decimal, (usual_min, usual_max): (i32, i32), options: &Options) -> Result<(Decimal, i32)> {
    let min_significant = options.count("minimumSignificantDigits", 1, 21)?;
    let max_significant = options.count("maximumSignificantDigits", min_significant.unwrap_or(1), 21)?;
    if min_significant.or(max_significant).is_some() {
        let decimal = decimal.rounded(max_significant.unwrap_or(21));
        let decimals = min_significant.unwrap_or(1) - decimal.point;
        return Ok((decimal, decimals));
    }
    let min = options.count("minimumFractionDigits", 0, 100)?;
    let max = options.count("maximumFractionDigits", min.unwrap_or(0), 100)?;
    let min = min.unwrap_or(usual_min.min(max.unwrap_or(usual_min)));
    let kept = decimal.point + max.unwrap_or(usual_max.max(min));
    Ok((decimal.rounded(kept), min))
}

fn with_commas(digits: &str) -> String {
    let mut text = String::new();
    for (index, digit) in digits.char_indices() {
        text.extend(Some(',').filter(|_| index > 0 && (digits.len() - index).is_multiple_of(3)));
        text.push(digit);
    }
    text
}
