//! Datetimes and timespans. What depends on the clock or the machine's zone is unknown.

use std::fmt;

use jiff::SignedDuration;
use jiff::civil::{DateTime, Time};
use jiff::tz::Offset;

use super::math::{
    fitting, truncated, {self},
};
use super::time_text;
use crate::base::value::{Number, Text, Value};
use crate::yaql::call::functions;
use crate::yaql::machine::{Machine, Run, fail};
use crate::yaql::object::{Known, Object};
use crate::yaql::operators::misfit;
use crate::yaql::syntax::Operator;

functions! { |machine|
    Function "datetime" (
        year: i64, month: i64, day: i64, hour: i64 = 0, minute: i64 = 0, second: i64 = 0, microsecond: i64 = 0,
        offset: Timespan = Timespan(0)
    ) => Moment::of_fields([year, month, day, hour, minute, second, microsecond], offset)?;
    Function "datetime" (timestamp: Number, offset: Timespan = Timespan(0)) =>
        Moment::new(EPOCH, offset)?.plus(offset)?.plus(Timespan(SECOND).times(timestamp)?)?;
    Function "datetime" (string: Text, format: Option<Text>) => Moment::read(machine, &string, format.as_deref())?;
    Function "timespan" (
        days: i64 = 0, hours: i64 = 0, minutes: i64 = 0, seconds: i64 = 0, milliseconds: i64 = 0, microseconds: i64 = 0
    ) => Timespan::of_units([days, hours, minutes, seconds, milliseconds, microseconds])?;
    Function "now" (_offset: Option<Timespan>) => Object::UNKNOWN;
    Function "localtz" () => Object::UNKNOWN;
    Function "utctz" () => Timespan(0);
    Function "isDatetime" (value: Known) => matches!(value, Known::Moment(_));
    Function "isTimespan" (value: Known) => matches!(value, Known::Timespan(_));
    Method "format" (dt: Moment, format: Text) => dt.format(machine, &format)?;
    Method "replace" (
        dt: Moment, year: Option<i64>, month: Option<i64>, day: Option<i64>, hour: Option<i64>, minute: Option<i64>,
        second: Option<i64>, microsecond: Option<i64>, offset: Option<Timespan>
    ) => {
        let (old, new) = (dt.fields(), [year, month, day, hour, minute, second, microsecond]);
        Moment::of_fields(std::array::from_fn(|at| new[at].unwrap_or(old[at])), offset.unwrap_or(dt.offset()))?
    };
}

/// What trying all the usual formats on one text costs.
const GUESSING_STEPS: usize = 200;
const EPOCH: DateTime = jiff::civil::date(1970, 1, 1).at(0, 0, 0, 0);
const SECOND: i64 = 1_000_000;
const DAY: i64 = 86_400 * SECOND;
const UNITS: [(&str, i64); 6] = [
    ("days", DAY),
    ("hours", 3600 * SECOND),
    ("minutes", 60 * SECOND),
    ("seconds", SECOND),
    ("milliseconds", 1000),
    ("microseconds", 1),
];
const FIELDS: [&str; 7] = ["year", "month", "day", "hour", "minute", "second", "microsecond"];

/// In microseconds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Timespan(pub i64);

impl Timespan {
    fn of_units(amounts: [i64; UNITS.len()]) -> Run<Self> {
        let sum: i128 =
            amounts.iter().zip(UNITS).map(|(&amount, (_, unit))| i128::from(amount) * i128::from(unit)).sum();
        fitting(sum.try_into().ok()).map(Self)
    }

    fn rounded(microseconds: Number) -> Run<Self> {
        match microseconds {
            Number::Int(exact) => Ok(Self(exact)),
            Number::Float(inexact) => truncated(inexact.round_ties_even()).map(Self),
        }
    }

    fn times(self, factor: Number) -> Run<Self> {
        Self::rounded(math::combine(Operator::Times, Number::Int(self.0), factor)?)
    }

    fn over(self, divisor: Number) -> Run<Number> {
        math::combine(Operator::Divide, Number::Float(self.0 as f64), divisor)
    }
}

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
    local: DateTime,
    offset: Offset,
}

impl Moment {
    fn new(local: DateTime, offset: Timespan) -> Run<Self> {
        let seconds = Some(offset.0).filter(|offset| offset.unsigned_abs() < DAY.unsigned_abs()).map(|it| it / SECOND);
        match seconds.and_then(|seconds| Offset::from_seconds(seconds as i32).ok()) {
            _ if local.year() < 1 => fail("a datetime must lie in the years 1 to 9999"),
            Some(offset) => Ok(Self { local, offset }),
            None => fail("the offset of a datetime must be less than a day"),
        }
    }

    fn of_fields(fields: [i64; FIELDS.len()], offset: Timespan) -> Run<Self> {
        let [year, month, day, hour, minute, second, microsecond] = fields;
        let local = || {
            let [month, day, hour, minute, second] =
                [month, day, hour, minute, second].map(|it| it.try_into().unwrap_or(-1));
            let nanosecond = microsecond.saturating_mul(1000).try_into().ok()?;
            DateTime::new(year.try_into().ok()?, month, day, hour, minute, second, nanosecond).ok()
        };
        match local() {
            Some(local) => Self::new(local, offset),
            None => fail(format!("{} is no date and time", Value::list(fields.map(Value::Int)).quoted())),
        }
    }

    fn fields(self) -> [i64; FIELDS.len()] {
        let at = self.local;
        let [month, day, hour, minute, second] =
            [at.month(), at.day(), at.hour(), at.minute(), at.second()].map(i64::from);
        [at.year().into(), month, day, hour, minute, second, (at.subsec_nanosecond() / 1000).into()]
    }

    fn offset(self) -> Timespan {
        self.offset.into()
    }

    /// Microseconds since 1970 began in UTC.
    pub fn instant(self) -> i64 {
        self.local.duration_since(EPOCH).as_micros() as i64 - self.offset().0
    }

    fn plus(self, timespan: Timespan) -> Run<Self> {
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

    fn read(machine: &mut Machine, text: &str, format: Option<&str>) -> Run<Self> {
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

pub fn combine(operator: Operator, left: &Known, right: &Known) -> Run<Known> {
    use Operator::{Divide, Minus, Plus, Times};
    Ok(match (operator, left, right, left.number().or(right.number())) {
        (Plus, Known::Moment(at), Known::Timespan(span), _) | (Plus, Known::Timespan(span), Known::Moment(at), _) => {
            Known::Moment(at.plus(*span)?)
        }
        (Minus, Known::Moment(at), Known::Timespan(span), _) => Known::Moment(at.plus(span.times(Number::Int(-1))?)?),
        (Minus, Known::Moment(a), Known::Moment(b), _) => Known::Timespan(Timespan(a.instant() - b.instant())),
        (Plus | Minus, Known::Timespan(a), Known::Timespan(b), _) => {
            Known::Timespan(Timespan::rounded(math::combine(operator, Number::Int(a.0), Number::Int(b.0))?)?)
        }
        (Times, Known::Timespan(span), _, Some(factor)) | (Times, _, Known::Timespan(span), Some(factor)) => {
            Known::Timespan(span.times(factor)?)
        }
        (Divide, Known::Timespan(a), Known::Timespan(b), _) => Known::Float(a.over(Number::Int(b.0))?.as_f64()),
        (Divide, Known::Timespan(span), _, Some(divisor)) => Known::Timespan(Timespan::rounded(span.over(divisor)?)?),
        _ => return misfit(operator, left, right),
    })
}

pub fn property(owner: &Known, name: &str) -> Run<Option<Known>> {
    let at = match owner {
        Known::Timespan(span) => {
            let amount = |unit| if unit == 1 { Known::Int(span.0) } else { Known::Float(span.0 as f64 / unit as f64) };
            return Ok(UNITS.iter().find(|(other, _)| *other == name).map(|(_, unit)| amount(*unit)));
        }
        Known::Moment(at) => *at,
        _ => return Ok(None),
    };
    let midnight = Moment { local: at.local.date().to_datetime(Time::MIN), ..at };
    // yaql moves the clock back by the offset but keeps the offset, and takes the timestamp from that.
    let utc = || at.plus(Timespan(-at.offset().0));
    Ok(match name {
        "date" => Some(Known::Moment(midnight)),
        "time" => Some(Known::Timespan(Timespan(at.instant() - midnight.instant()))),
        "weekday" => Some(Known::Int(at.local.weekday().to_monday_zero_offset().into())),
        "offset" => Some(Known::Timespan(at.offset())),
        "utc" => Some(Known::Moment(utc()?)),
        "timestamp" => Some(Known::Float(utc()?.instant() as f64 / SECOND as f64)),
        _ => FIELDS.iter().position(|field| *field == name).map(|index| Known::Int(at.fields()[index])),
    })
}
