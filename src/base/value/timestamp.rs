//! TOSCA timestamps: YAML's in 1.x, and those of RFC 3339 in 2.0 (§9.1.2.1).

use std::sync::LazyLock;

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime};

use super::pattern::Fixed;

/// The wider of the two notations.
static YAML: LazyLock<Fixed> = LazyLock::new(|| {
    let time = r"(\d\d?):(\d\d):(\d\d)(?:\.(\d*))?(?:[ \t]*(?:[Zz]|([-+])(\d\d?)(?::(\d\d))?))?";
    Fixed::new(&format!(r"(?a)(\d\d\d\d)-(\d\d?)-(\d\d?)(?:(?:[Tt]|[ \t]+){time})?"))
});

static RFC_3339: LazyLock<Fixed> =
    LazyLock::new(|| Fixed::new(r"(?a)\d\d\d\d-\d\d-\d\d([Tt]\d\d:\d\d:\d\d(\.\d+)?([Zz]|[-+]\d\d:\d\d))?"));

/// The time since 1970 began, in UTC. No zone means UTC, and no time of day means midnight.
pub fn instant(text: &str) -> Option<SignedDuration> {
    let groups = YAML.groups(text)?;
    let part = |index: usize| groups[index];
    let number = |index, most: i64| Some(part(index).parse().unwrap_or(0)).filter(|number| *number <= most);
    let date = Date::new(part(1).parse().ok()?, part(2).parse().ok()?, part(3).parse().ok()?).ok()?;
    let time = number(4, 23)? * 3600 + number(5, 59)? * 60 + number(6, 60)?;
    let offset = (number(9, 23)? * 3600 + number(10, 59)? * 60) * if part(8) == "-" { -1 } else { 1 };
    let nanoseconds = format!("{:0<9.9}", part(7)).parse().ok()?;
    let midnight = DateTime::from(date).duration_since(Date::constant(1970, 1, 1).into());
    Some(midnight + SignedDuration::new(time - offset, nanoseconds))
}

/// Whether a timestamp is written as RFC 3339 writes a date, or a date with a time and a zone.
pub fn is_rfc_3339(text: &str) -> bool {
    RFC_3339.groups(text).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_notation_of_one_instant_reads_alike() {
        for (text, is_rfc) in [
            ("2001-12-15T02:59:43.1Z", true),
            ("2001-12-14t21:59:43.10-05:00", true),
            ("2001-12-14 21:59:43.10 -5", false),
            ("2001-12-15 2:59:43.1000000009", false),
        ] {
            assert_eq!(instant(text), Some(SignedDuration::from_millis(1_008_385_183_100)), "{text}");
            assert_eq!(is_rfc_3339(text), is_rfc, "{text}");
        }
    }

    #[test]
    fn the_calendar_counts() {
        assert!(instant("2000-02-29").is_some() && instant("1990-12-31T15:59:60-08:00").is_some());
        for text in ["2001-02-29", "2001-13-01", "2001-01-01T24:00:00Z", "2001-01-01T10:00", "today"] {
            assert_eq!(instant(text), None, "{text}");
        }
    }
}
