//! Datetimes and timespans. What depends on the clock or the machine's zone is unknown.

use jiff::civil::Time;

use super::math::{self, fitting, truncated};
use crate::base::value::{Number, Text};
use crate::yaql::call::functions;
use crate::yaql::machine::Run;
use crate::yaql::object::time::{DAY, EPOCH, FIELDS, Moment, SECOND, Timespan};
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

const UNITS: [(&str, i64); 6] = [
    ("days", DAY),
    ("hours", 3600 * SECOND),
    ("minutes", 60 * SECOND),
    ("seconds", SECOND),
    ("milliseconds", 1000),
    ("microseconds", 1),
];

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
