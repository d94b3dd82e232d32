//! Points and spans of time, as Python has them.

use std::fmt;

use jiff::SignedDuration;
use jiff::civil::DateTime;
use jiff::tz::Offset;

use super::time_text;
use crate::base::diag::message;
use crate::base::value::Value;
use crate::yaql::machine::{Machine, Run, fail};

pub const SECOND: i64 = 1_000_000;
pub const DAY: i64 = 86_400 * SECOND;
pub const EPOCH: DateTime = jiff::civil::date(1970, 1, 1).at(0, 0, 0, 0);
pub const FIELDS: [&str; 7] = ["year", "month", "day", "hour", "minute", "second", "microsecond"];
/// What trying all the usual formats on one text costs.
pub const GUESSING_STEPS: usize = 200;

/// In microseconds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Timespan(pub i64);

impl From<Offset> for Timespan {
    fn from(offset: Offset) -> Self {
        Self(i64::from(offset.seconds()) * SECOND)
    }
}

/// As Python's `timedelta`: `-1 day, 23:59:59.500000`.
impl fmt::Display for Timespan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (days, seconds) = (self.0.div_euclid(DAY), self.0.rem_euclid(DAY) / SECOND);
        if days != 0 {
            write!(f, "{days} day{}, ", if days.abs() == 1 { "" } else { "s" })?;
        }
        write!(f, "{}:{:02}:{:02}{}", seconds / 3600, seconds / 60 % 60, seconds % 60, fraction(self.0))
    }
}

fn fraction(microseconds: i64) -> String {
    match microseconds.rem_euclid(SECOND) {
        0 => String::new(),
        rest => format!(".{rest:06}"),
    }
}

/// A time of day on a date in the years 1 to 9999, and how far it is ahead of UTC.
#[derive(Clone, Copy)]
pub struct Moment {
    pub local: DateTime,
    pub offset: Offset,
}

impl Moment {
    pub fn new(local: DateTime, offset: Timespan) -> Run<Self> {
        let seconds = Some(offset.0).filter(|offset| offset.unsigned_abs() < DAY.unsigned_abs()).map(|it| it / SECOND);
        match seconds.and_then(|seconds| Offset::from_seconds(seconds as i32).ok()) {
            _ if local.year() < 1 => fail("a datetime must lie in the years 1 to 9999"),
            Some(offset) => Ok(Self { local, offset }),
            None => fail("the offset of a datetime must be less than a day"),
        }
    }

    pub fn of_fields(fields: [i64; FIELDS.len()], offset: Timespan) -> Run<Self> {
        let [year, month, day, hour, minute, second, microsecond] = fields;
        let local = || {
            let [month, day, hour, minute, second] =
                [month, day, hour, minute, second].map(|it| it.try_into().unwrap_or(-1));
            let nanosecond = microsecond.saturating_mul(1000).try_into().ok()?;
            DateTime::new(year.try_into().ok()?, month, day, hour, minute, second, nanosecond).ok()
        };
        match local() {
            Some(local) => Self::new(local, offset),
            None => fail(message!("{} is no date and time", Value::list(fields.map(Value::Int)))),
        }
    }

    pub fn fields(self) -> [i64; FIELDS.len()] {
        let at = self.local;
        let [month, day, hour, minute, second] =
            [at.month(), at.day(), at.hour(), at.minute(), at.second()].map(i64::from);
        [at.year().into(), month, day, hour, minute, second, (at.subsec_nanosecond() / 1000).into()]
    }

    pub fn offset(self) -> Timespan {
        self.offset.into()
    }

    /// Microseconds since 1970 began in UTC.
    pub fn instant(self) -> i64 {
        self.local.duration_since(EPOCH).as_micros() as i64 - self.offset().0
    }

    pub fn plus(self, timespan: Timespan) -> Run<Self> {
        let local = self.local.checked_add(SignedDuration::from_micros(timespan.0));
        Self::new(local.unwrap_or(DateTime::MIN), self.offset())
    }

    /// As Heat writes one to JSON.
    pub fn serialized(self) -> String {
        format!("{:.6}", self.local)
    }

    pub fn format(self, machine: &mut Machine, format: &str) -> Run<String> {
        machine.spend(format.len())?;
        time_text::write(self.local, self.offset, format)
    }

    pub fn read(machine: &mut Machine, text: &str, format: Option<&str>) -> Run<Self> {
        let (local, offset) = match format.filter(|format| !format.is_empty()) {
            Some(format) => machine.spend(format.len()).and_then(|()| time_text::read(text, format)),
            None => machine.spend(GUESSING_STEPS).and_then(|()| time_text::guess(text)),
        }?;
        Self::new(local, offset.into())
    }
}

/// As Python's `datetime`: `2020-01-02 03:04:05+00:00`.
impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let minutes = self.offset.seconds().abs() / 60;
        let sign = if self.offset.seconds() < 0 { '-' } else { '+' };
        let (date, time, fraction) = (self.local.date(), self.local.time(), fraction(self.fields()[6]));
        write!(f, "{date} {time:.0}{fraction}{sign}{:02}:{:02}", minutes / 60, minutes % 60)
    }
}
