//! Datetimes to and from text, with Python's `%` directives.

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime::{BrokenDownTime, Config, PosixCustom};
use jiff::tz::Offset;

use crate::base::diag::message;
use crate::base::value::Value;
use crate::yaql::machine::{Run, fail};

/// What is read without a format. yaql guesses at more, and takes a missing year, month or day from the clock.
#[rustfmt::skip]
const DATES: &[&str] = &[
    "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%m-%d-%Y", "%m/%d/%Y", "%m.%d.%Y", "%d-%m-%Y", "%d/%m/%Y", "%d.%m.%Y",
    "%m/%d/%y", "%Y%m%d", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d %Y", "%B %d %Y", "%b %d, %Y", "%B %d, %Y",
    "%a, %d %b %Y",
];
const TIMES: &[&str] = &["", "T%H:%M:%S%.f", " %H:%M:%S%.f", "T%H:%M", " %H:%M", "T%H%M%S", " %I:%M %p"];
const ZONES: &[&str] = &["", " Z", " UTC", " GMT", " %:z", " %z"];

pub fn write(local: DateTime, offset: Offset, format: &str) -> Run<String> {
    let zone = if offset == Offset::UTC { "UTC" } else { "" };
    let mut time = BrokenDownTime::from(local);
    time.set_offset(Some(offset));
    let config = Config::new().custom(PosixCustom::new()).lenient(true);
    let text = time.to_string_with_config(&config, respelt(format, &[("%f", "%6f"), ("%Z", zone)]));
    text.or_else(|_| fail(message!("{} is no format for a datetime", Value::from(format))))
}

pub fn read(text: &str, format: &str) -> Run<(DateTime, Offset)> {
    let found =
        ["%z", "%:z", "Z"].iter().find_map(|zone| parse(text, &respelt(format, &[("%z", zone), ("%Z", "UTC")])));
    let quoted = |text| Value::from(text).quoted();
    found.map_or_else(|| fail(format!("{} does not have the format {}", quoted(text), quoted(format))), Ok)
}

pub fn guess(text: &str) -> Run<(DateTime, Offset)> {
    // `%Y` also takes fewer than four digits, which are a day or a short year here.
    let starts_with = |date: &&&str| {
        BrokenDownTime::parse_prefix(date, text.trim()).is_ok_and(|(date, _)| date.year().is_some_and(|year| year > 99))
    };
    let clocks = || TIMES.iter().flat_map(|time| ZONES.iter().map(move |zone| (time, zone)));
    let mut formats = DATES
        .iter()
        .filter(starts_with)
        .flat_map(|date| clocks().map(move |(time, zone)| format!("{date}{time}{zone}")));
    formats.find_map(|format| parse(text.trim(), &format)).map_or_else(
        || {
            fail(format!(
                "cannot read {} as a datetime; write it as in ISO 8601, or give a format",
                Value::from(text).quoted()
            ))
        },
        Ok,
    )
}

/// A format with some of Python's directives replaced by jiff's.
fn respelt(format: &str, changes: &[(&str, &str)]) -> String {
    let change = |part: &str| changes.iter().fold(part.to_owned(), |part, (old, new)| part.replace(old, new));
    Vec::from_iter(format.split("%%").map(change)).join("%%")
}

/// Fills what a format leaves out as Python does, from the first moment of 1900 in UTC.
fn parse(text: &str, format: &str) -> Option<(DateTime, Offset)> {
    let parsed = BrokenDownTime::parse(format, text).ok()?;
    let by_fields =
        |_| Date::new(parsed.year().unwrap_or(1900), parsed.month().unwrap_or(1), parsed.day().unwrap_or(1));
    let date = parsed.to_date().or_else(by_fields).ok()?;
    let [hour, minute, second] = [parsed.hour(), parsed.minute(), parsed.second()].map(Option::unwrap_or_default);
    let nanosecond = parsed.subsec_nanosecond().unwrap_or(0) / 1000 * 1000;
    let time = Time::new(parsed.to_time().map_or(hour, |time| time.hour()), minute, second, nanosecond).ok()?;
    Some((date.to_datetime(time), parsed.offset().unwrap_or(Offset::UTC)))
}
