//! Dates as text: the language's own forms, and those of en-US.

use super::calendar::Moment;
use crate::js::Result;
use crate::js::builtins::number::locale::Options;

const ZONE_NAME: &str = "Coordinated Universal Time";
const WIDTHS: &[&str] = &["numeric", "2-digit"];
const STYLES: &[&str] = &["full", "long", "medium", "short"];

impl Moment {
    fn padded_year(&self) -> String {
        format!("{}{:04}", if self.year < 0 { "-" } else { "" }, self.year.abs())
    }

    fn clock(&self) -> String {
        format!("{:02}:{:02}:{:02}", self.hour, self.minute, self.second)
    }

    pub fn iso_text(&self) -> String {
        let year = if (0..=9999).contains(&self.year) { self.padded_year() } else { format!("{:+07}", self.year) };
        format!("{year}-{:02}-{:02}T{}.{:03}Z", self.month + 1, self.day, self.clock(), self.millisecond)
    }

    pub fn date_text(&self) -> String {
        format!("{:.3} {:.3} {:02} {}", self.weekday_name(), self.month_name(), self.day, self.padded_year())
    }

    pub fn time_text(&self) -> String {
        format!("{} GMT+0000 ({ZONE_NAME})", self.clock())
    }

    pub fn text(&self) -> String {
        format!("{} {}", self.date_text(), self.time_text())
    }

    pub fn utc_text(&self) -> String {
        let (weekday, month) = (self.weekday_name(), self.month_name());
        format!("{weekday:.3}, {:02} {month:.3} {} {} GMT", self.day, self.padded_year(), self.clock())
    }
}

/// What a `toLocale` method shows unless it is told otherwise.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shown {
    Date,
    Time,
    Both,
}

/// How a field is written, by the option's value. It is left out if that is unset.
type Width = Option<&'static str>;

#[derive(Default)]
struct Layout {
    weekday: Width,
    year: Width,
    month: Width,
    day: Width,
    hour: Width,
    minute: Width,
    second: Width,
    zone: Width,
    /// The number of the hour after midnight, on a clock of 24 hours.
    midnight: Option<i64>,
}

pub fn localized(moment: &Moment, shown: Shown, options: &Options) -> Result<String> {
    let layout = Layout::read(shown, options)?;
    let (date, time) =
        layout.date(moment).zip(layout.time(moment)).ok_or_else(|| options.unsupported("these fields"))?;
    let separator = match layout.month {
        _ if date.is_empty() || time.is_empty() => "",
        Some("long") => " at ",
        // A weekday alone, unless the time has a zone or is a bare number.
        None if layout.year.or(layout.day).or(layout.zone).is_none()
            && !time.bytes().all(|byte| byte.is_ascii_digit()) =>
        {
            " "
        }
        _ => ", ",
    };
    Ok([&date, separator, &time].concat())
}

fn number(value: i64, width: &str) -> String {
    if width == "2-digit" { format!("{:02}", value % 100) } else { value.to_string() }
}

fn name(name: &'static str, width: &str) -> &'static str {
    if width == "short" { &name[..3] } else { name }
}

impl Layout {
    fn read(shown: Shown, options: &Options) -> Result<Self> {
        options.supported("timeZone", &["UTC", "Etc/UTC", "utc"])?;
        options.expect("calendar", "gregory")?;
        options.expect("numberingSystem", "latn")?;
        options.refuse(&["era", "dayPeriod", "fractionalSecondDigits"])?;
        let mut layout = Self {
            weekday: options.supported("weekday", &["long", "short"])?,
            year: options.supported("year", WIDTHS)?,
            month: options.supported("month", &["numeric", "2-digit", "long", "short"])?,
            day: options.supported("day", WIDTHS)?,
            hour: options.supported("hour", WIDTHS)?,
            minute: options.supported("minute", WIDTHS)?,
            second: options.supported("second", WIDTHS)?,
            zone: options.supported("timeZoneName", &["long", "short"])?,
            midnight: match (options.flag("hour12")?, options.supported("hourCycle", &["h12", "h23", "h24"])?) {
                (Some(false), _) | (None, Some("h24")) => Some(24),
                (None, Some("h23")) => Some(0),
                _ => None,
            },
        };
        let has_date = layout.weekday.or(layout.year).or(layout.month).or(layout.day).is_some();
        let has_time = layout.hour.or(layout.minute).or(layout.second).is_some();
        let (date_style, time_style) =
            (options.supported("dateStyle", STYLES)?, options.supported("timeStyle", STYLES)?);
        if date_style.or(time_style).is_some() {
            let is_foreign =
                shown == Shown::Date && time_style.is_some() || shown == Shown::Time && date_style.is_some();
            if is_foreign || has_date || has_time || layout.zone.is_some() {
                return Err(options.unsupported("these fields and styles"));
            }
            layout.apply_styles(date_style, time_style);
            return Ok(layout);
        }
        let numeric = Some("numeric");
        if !has_date && (shown == Shown::Date || shown == Shown::Both && !has_time) {
            (layout.year, layout.month, layout.day) = (numeric, numeric, numeric);
        }
        if !has_time && (shown == Shown::Time || shown == Shown::Both && !has_date) {
            (layout.hour, layout.minute, layout.second) = (numeric, numeric, numeric);
        }
        Ok(layout)
    }

    fn apply_styles(&mut self, date: Width, time: Width) {
        if let Some(style) = date {
            let (year, month) = match style {
                "short" => ("2-digit", "numeric"),
                "medium" => ("numeric", "short"),
                _ => ("numeric", "long"),
            };
            (self.year, self.month, self.day) = (Some(year), Some(month), Some("numeric"));
            self.weekday = (style == "full").then_some("long");
        }
        if let Some(style) = time {
            (self.hour, self.minute) = (Some("numeric"), Some("numeric"));
            self.second = (style != "short").then_some("numeric");
            self.zone = match style {
                "full" => Some("long"),
                "long" => Some("short"),
                _ => None,
            };
        }
    }

    /// `None` for a choice of fields that en-US has no pattern for.
    fn date(&self, moment: &Moment) -> Option<String> {
        // Years before 1 count backward from it.
        let year = self.year.map(|width| number(moment.year.max(1 - moment.year), width));
        let day = self.day.map(|width| number(moment.day, width));
        let weekday = self.weekday.map(|width| name(moment.weekday_name(), width));
        let date = match (self.month, day, year) {
            (None, None, None) => return Some(weekday.unwrap_or_default().into()),
            (None, ..) | (_, None, _) if weekday.is_some() => return None,
            (None, Some(_), Some(_)) => return None,
            (None, day, year) => day.or(year)?,
            (Some(width @ ("long" | "short")), day, year) => {
                let rest: Vec<_> = day.into_iter().chain(year).collect();
                format!("{} {}", name(moment.month_name(), width), rest.join(", ")).trim_end().into()
            }
            (Some(width), day, year) => [Some(number(moment.month as i64 + 1, width)), day, year]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join("/"),
        };
        Some(weekday.map_or_else(|| date.clone(), |weekday| format!("{weekday}, {date}")))
    }

    fn time(&self, moment: &Moment) -> Option<String> {
        let Some(width) = self.hour else {
            return self.minute.or(self.second).or(self.zone).is_none().then(String::new);
        };
        let mut text = match self.midnight {
            Some(midnight) => number(if moment.hour == 0 { midnight } else { moment.hour }, "2-digit"),
            None => number((moment.hour + 11) % 12 + 1, width),
        };
        match (self.minute, self.second) {
            (None, None) => {}
            (Some(_), None) => text += &format!(":{:02}", moment.minute),
            (Some(_), Some(_)) => text += &format!(":{:02}:{:02}", moment.minute, moment.second),
            (None, Some(_)) => return None,
        }
        let half_day = self.midnight.is_none().then_some(if moment.hour < 12 { "AM" } else { "PM" });
        let zone = self.zone.map(|width| if width == "long" { ZONE_NAME } else { "UTC" });
        text.extend([half_day, zone].into_iter().flatten().flat_map(|word| [" ", word]));
        Some(text)
    }
}
