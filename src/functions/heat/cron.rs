//! Tells whether text is a cron expression in the dialect of `croniter`, which Heat asks.

use std::ops::RangeInclusive;

const ALIASES: &[&str] = &["@midnight", "@hourly", "@daily", "@weekly", "@monthly", "@yearly", "@annually"];
const MONTHS: &[&str] = &["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAYS: &[&str] = &["sun", "mon", "tue", "wed", "thu", "fri", "sat"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Field {
    Minute,
    Hour,
    Day,
    Month,
    Weekday,
    Second,
    Year,
}

pub fn is_valid(text: &str) -> bool {
    const FIELDS: [Field; 7] =
        [Field::Minute, Field::Hour, Field::Day, Field::Month, Field::Weekday, Field::Second, Field::Year];
    let text = text.to_lowercase();
    let columns = Vec::from_iter(text.split_ascii_whitespace());
    ALIASES.contains(&text.as_str())
        || ((5..=7).contains(&columns.len()) && FIELDS.iter().zip(columns).all(|(field, column)| field.takes(column)))
}

fn number(text: &str) -> Option<u64> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

impl Field {
    fn range(self) -> RangeInclusive<u64> {
        match self {
            Self::Minute | Self::Second => 0..=59,
            Self::Hour => 0..=23,
            Self::Day => 1..=31,
            Self::Month => 1..=12,
            Self::Weekday => 0..=7,
            Self::Year => 1970..=2099,
        }
    }

    fn takes(self, column: &str) -> bool {
        if let Some(random) = column.strip_prefix('r') {
            return self.takes_random(random);
        }
        let nearest_workday = column.strip_suffix('w').or_else(|| column.strip_prefix('w'));
        match (self, nearest_workday) {
            (Self::Day | Self::Weekday, _) if column == "?" => true,
            (Self::Day, Some(day)) => number(day).is_some_and(|day| self.range().contains(&day)),
            // A weekday of one week in the month, as in `fri#2` and `l5`, does not mix with plain ones.
            (Self::Weekday, _) if column.contains(['#', 'l']) => {
                column.split(',').all(|entry| entry == "*" || self.takes_weekday_of_month(entry))
            }
            _ => column.split(',').all(|entry| self.takes_entry(entry)),
        }
    }

    /// What follows the `r` of `r`, `r(0-30)` or `r/5`.
    fn takes_random(self, rest: &str) -> bool {
        let Some(span) = without_step(rest) else { return false };
        let bounds = span.strip_prefix('(').and_then(|span| span.strip_suffix(')')?.split_once('-'));
        let bound = |text| number(text).filter(|bound| self.range().contains(bound));
        span.is_empty()
            || bounds.and_then(|(low, high)| bound(low).zip(bound(high))).is_some_and(|(low, high)| low < high)
    }

    fn takes_weekday_of_month(self, entry: &str) -> bool {
        match entry.split_once('#') {
            Some((days, week)) => {
                !days.contains(['*', '/']) && self.takes_entry(days) && matches!(number(week), Some(1..=5))
            }
            None => entry.strip_prefix('l').and_then(number).is_some_and(|day| self.range().contains(&day)),
        }
    }

    fn takes_entry(self, entry: &str) -> bool {
        let Some(span) = without_step(entry) else { return false };
        let is_last_day = |text| self == Self::Day && text == "l";
        match span.split_once('-') {
            Some((low, high)) if is_last_day(high) => self.value(low).is_some(),
            // Any range but one of years may wrap around.
            Some((low, high)) => {
                self.value(low).zip(self.value(high)).is_some_and(|(low, high)| low <= high || self != Self::Year)
            }
            None => span == "*" || is_last_day(entry) || self.value(span).is_some(),
        }
    }

    fn value(self, text: &str) -> Option<u64> {
        let names = match self {
            Self::Month => MONTHS,
            Self::Weekday => WEEKDAYS,
            _ => &[],
        };
        let named = names.iter().zip(self.range()).find_map(|(name, value)| (*name == text).then_some(value));
        named.or_else(|| number(text).filter(|value| self.range().contains(value)))
    }
}

/// `None` if there is a step and it is no positive number.
fn without_step(entry: &str) -> Option<&str> {
    entry.split_once('/').map_or(Some(entry), |(span, step)| number(step).is_some_and(|step| step > 0).then_some(span))
}
