//! Datetimes and timespans. What depends on the clock or the machine's zone is unknown.

use std::fmt;

use jiff::SignedDuration;
use jiff::civil::{DateTime, Time};
use jiff::fmt::strtime::{BrokenDownTime, Config, PosixCustom};
use jiff::tz::Offset;

use super::math::{self, fitting, truncated};
use crate::value::{Number, Text, Value};
use crate::yaql::call::functions;
use crate::yaql::machine::{Machine, Run, Stop, fail};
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
    Function "datetime" (string: Text, format: Option<Text>) =>
        parse(machine, &string, format.as_deref().filter(|format| !format.is_empty()))?;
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
        Timespan(i64::from(self.offset.seconds()) * SECOND)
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
        let zone = if self.offset == Offset::UTC { "UTC" } else { "" };
        let mut time = BrokenDownTime::from(self.local);
        time.set_offset(Some(self.offset));
        let config = Config::new().custom(PosixCustom::new()).lenient(true);
        let text = time.to_string_with_config(&config, respelt(format, &[("%f", "%6f"), ("%Z", zone)]));
        text.or_else(|_| fail(format!("{} is no format for a datetime", Value::from(format).quoted())))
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

/// A format with some of Python's directives replaced by jiff's.
fn respelt(format: &str, changes: &[(&str, &str)]) -> String {
    let change = |part: &str| changes.iter().fold(part.to_owned(), |part, (old, new)| part.replace(old, new));
    Vec::from_iter(format.split("%%").map(change)).join("%%")
}

/// What is read without a format. yaql guesses at more, and fills what is missing from the clock.
const DATES: &[&str] = &[
    "%Y-%m-%d",
    "%m/%d/%Y",
    "%d/%m/%Y",
    "%Y/%m/%d",
    "%m.%d.%Y",
    "%d.%m.%Y",
    "%Y.%m.%d",
    "%Y%m%d",
    "%d %b %Y",
    "%d %B %Y",
    "%b %d %Y",
    "%B %d %Y",
    "%b %d, %Y",
    "%B %d, %Y",
    "%a, %d %b %Y",
    "%d-%b-%Y",
];
const TIMES: &[&str] = &["", "T%H:%M:%S%.f", " %H:%M:%S%.f", "T%H:%M", " %H:%M", "T%H%M%S", " %I:%M %p", " %I:%M%p"];
const ZONES: &[&str] = &["", "Z", " UTC", " GMT", "%:z", "%z", " %:z", " %z"];

fn parse(machine: &mut Machine, text: &str, format: Option<&str>) -> Run<Moment> {
    let read = |format: &str| BrokenDownTime::parse(format, text.trim()).ok().and_then(completed);
    let quoted = Value::from(text).quoted();
    machine.spend(if format.is_some() { 10 } else { 1000 })?;
    let (local, offset) = match format {
        Some(format) => [("%z", "%z"), ("%z", "%:z"), ("%z", "Z")]
            .iter()
            .find_map(|zone| read(&respelt(format, &[*zone, ("%Z", "UTC")])))
            .ok_or_else(|| Stop::Failed(format!("{quoted} does not have the format {}", Value::from(format).quoted()))),
        None => DATES
            .iter()
            .flat_map(|date| {
                TIMES.iter().flat_map(move |time| ZONES.iter().map(move |zone| [*date, time, zone].concat()))
            })
            .find_map(|format| read(&format))
            .ok_or_else(|| {
                Stop::Failed(format!("cannot read {quoted} as a datetime; write it as in ISO 8601, or give a format"))
            }),
    }?;
    Moment::new(local, Timespan(i64::from(offset.seconds()) * SECOND))
}

/// Fills what a format leaves out as Python does, from the first moment of 1900 in UTC.
fn completed(parsed: BrokenDownTime) -> Option<(DateTime, Offset)> {
    let by_fields = || {
        jiff::civil::Date::new(parsed.year().unwrap_or(1900), parsed.month().unwrap_or(1), parsed.day().unwrap_or(1))
    };
    let date = parsed.to_date().or_else(|_| by_fields()).ok()?;
    let [hour, minute, second] = [parsed.hour(), parsed.minute(), parsed.second()].map(Option::unwrap_or_default);
    let nanosecond = parsed.subsec_nanosecond().unwrap_or(0) / 1000 * 1000;
    let time = Time::new(parsed.to_time().map_or(hour, |time| time.hour()), minute, second, nanosecond).ok()?;
    Some((date.to_datetime(time), parsed.offset().unwrap_or(Offset::UTC)))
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
