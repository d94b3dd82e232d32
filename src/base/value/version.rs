//! TOSCA versions (1.3 §3.3.2, 2.0 §9.1.2.3).

use std::cmp::Ordering;

/// `major[.minor[.fix[.qualifier[-build]]]]`. Two that differ only in their qualifiers have no order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version<'t> {
    numbers: [u64; 3],
    /// With its build.
    qualifier: Option<(&'t str, u64)>,
}

impl<'t> Version<'t> {
    /// Also reads a major version alone, which the standard does not allow.
    pub fn parse(text: &'t str) -> Option<Self> {
        let mut parts = text.splitn(4, '.');
        let mut numbers = [0; 3];
        for (number, part) in numbers.iter_mut().zip(&mut parts) {
            *number = digits(part)?;
        }
        let qualifier = parts.next().map(|rest| {
            rest.rsplit_once('-').and_then(|(name, build)| Some((name, digits(build)?))).unwrap_or((rest, 0))
        });
        let is_name = |name: &str| !name.is_empty() && !name.contains(char::is_whitespace);
        qualifier.is_none_or(|(name, _)| is_name(name)).then_some(Self { numbers, qualifier })
    }

    /// Also reads a number and then any words that dots and hyphens join, such as `1.8.0-131-b11`, as Maven does.
    pub fn parse_loosely(text: &'t str) -> Option<Self> {
        Self::parse(text).or_else(|| {
            let is_word = |part: &str| !part.is_empty() && part.bytes().all(|it| it.is_ascii_alphanumeric());
            let (mut numbers, mut end) = ([0; 3], 0);
            let leading = text.split('-').next()?.split('.').map_while(|part| Some((digits(part)?, part.len())));
            for (number, (value, length)) in numbers.iter_mut().zip(leading) {
                (*number, end) = (value, end + length + 1);
            }
            let is_sound = end > 0 && text.split(['.', '-']).all(is_word);
            is_sound.then_some(Self { numbers, qualifier: text.get(end..).map(|rest| (rest, 0)) })
        })
    }

    /// TOSCA 1.3 §3.3.2.5 forbids such a version.
    pub fn is_qualified_zero(self) -> bool {
        self.numbers == [0; 3] && self.qualifier.is_some()
    }
}

fn digits(text: &str) -> Option<u64> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

impl PartialOrd for Version<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (self.numbers.cmp(&other.numbers), self.qualifier, other.qualifier) {
            (Ordering::Equal, Some((a, a_build)), Some((b, b_build))) => (a == b).then(|| a_build.cmp(&b_build)),
            (Ordering::Equal, a, b) => Some(a.is_none().cmp(&b.is_none())),
            (order, ..) => Some(order),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn orders_by_numbers_then_qualifier_then_build() {
        for (a, b, order) in [
            ("1.9", "1.10", Some(Ordering::Less)),
            ("1.0", "1.0.0", Some(Ordering::Equal)),
            ("1.0.0.beta", "1.0", Some(Ordering::Less)),
            ("1.0.0.rc-10", "1.0.0.rc-9", Some(Ordering::Greater)),
            ("1.0.1.alpha", "1.0.0.beta", Some(Ordering::Greater)),
            ("1.0.0.alpha", "1.0.0.beta", None),
        ] {
            assert_eq!(Version::parse(a).unwrap().partial_cmp(&Version::parse(b).unwrap()), order, "{a} and {b}");
        }
    }

    #[test]
    fn a_loose_version_has_its_numbers_and_the_rest_as_its_qualifier() {
        let loose = |text| Version::parse_loosely(text).map(|it| (it.numbers, it.qualifier.map(|(name, _)| name)));
        assert_eq!(loose("1.8.0-131-b11"), Some(([1, 8, 0], Some("131-b11"))));
        assert_eq!(loose("4.0.Final"), Some(([4, 0, 0], Some("Final"))));
        assert_eq!(["latest", "1-", "1..2", "1.0 ga", "-1"].map(loose), [None; 5]);
    }

    #[test]
    fn refuses_what_the_grammar_does_not_allow() {
        for text in ["", "latest", "1.", "1-0-0", "1.0.beta", "1.0.0-2", "1.0.0.", "+1.0", "1.0.0.a b"] {
            assert_eq!(Version::parse(text), None, "{text}");
        }
    }
}
