//! Milliseconds since 1970 and the Gregorian calendar, in UTC.

const MS_PER_DAY: i64 = 86_400_000;
const MAX_TIME: f64 = 8.64e15;
/// The calendar repeats after 400 years.
const DAYS_PER_ERA: i64 = 146_097;
/// From 1 March of the year 0. Years that begin in March have their leap day last.
const DAYS_TO_1970: i64 = 719_468;

pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const WEEKDAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/// In the order of the arguments of `Date.UTC`.
#[derive(Clone, Copy)]
pub enum Field {
    Year,
    Month,
    Day,
    Hour,
    Minute,
    Second,
    Millisecond,
}

/// A value for each [`Field`], with January as month 0. One that is out of range carries into the next.
pub type Fields = [f64; 7];

pub struct Moment {
    pub year: i64,
    pub month: usize,
    pub day: i64,
    pub hour: i64,
    pub minute: i64,
    pub second: i64,
    pub millisecond: i64,
    /// Sunday is 0.
    pub weekday: usize,
}

impl Moment {
    /// `None` for an invalid date.
    pub fn at(time: f64) -> Option<Self> {
        let time = time.is_finite().then_some(time as i64)?;
        let (days, clock) = (time.div_euclid(MS_PER_DAY), time.rem_euclid(MS_PER_DAY));
        let estimate = 1970 + (days * 400).div_euclid(DAYS_PER_ERA);
        let year = (estimate - 1..=estimate + 1).rfind(|&year| first_day(year, 0) <= days)?;
        let month = (0..12).rfind(|&month| first_day(year, month) <= days)?;
        Some(Self {
            year,
            month: month as usize,
            day: days - first_day(year, month) + 1,
            hour: clock / 3_600_000,
            minute: clock / 60_000 % 60,
            second: clock / 1000 % 60,
            millisecond: clock % 1000,
            weekday: (days + 4).rem_euclid(7) as usize,
        })
    }

    pub fn fields(&self) -> Fields {
        [self.year, self.month as i64, self.day, self.hour, self.minute, self.second, self.millisecond]
            .map(|field| field as f64)
    }

    pub fn month_name(&self) -> &'static str {
        MONTHS[self.month]
    }

    pub fn weekday_name(&self) -> &'static str {
        WEEKDAYS[self.weekday]
    }
}

/// The days from 1970 to the start of a month, which may be out of range.
fn first_day(year: i64, month: i64) -> i64 {
    let (year, month) = (year + (month - 2).div_euclid(12), (month - 2).rem_euclid(12));
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    365 * year + leap_days + (153 * month + 2) / 5 - DAYS_TO_1970
}

/// The time of `fields`, or NaN if no date can hold it.
pub fn time_of(fields: Fields) -> f64 {
    let [year, month, day, hour, minute, second, millisecond] = fields.map(f64::trunc);
    // V8's bounds, which keep the days within an integer.
    if !(year.abs() <= 1e6 && month.abs() <= 1e7) {
        return f64::NAN;
    }
    let days = (first_day(year as i64, month as i64) - 1) as f64 + day;
    clip(days * MS_PER_DAY as f64 + (hour * 3_600_000.0 + minute * 60_000.0 + second * 1000.0 + millisecond))
}

pub fn clip(time: f64) -> f64 {
    if time.abs() <= MAX_TIME { time.trunc() + 0.0 } else { f64::NAN }
}
