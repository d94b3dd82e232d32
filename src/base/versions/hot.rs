//! The versions of HOT, and the ways to spell them.

/// Named after the OpenStack release that brought each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Version {
    Icehouse,
    Juno,
    Kilo,
    Liberty,
    Mitaka,
    Newton,
    Ocata,
    Pike,
    Queens,
    Rocky,
    Wallaby,
}

/// Each version, oldest first, with its date and then any other spelling.
pub const SPELLINGS: [(Version, &[&str]); 11] = [
    (Version::Icehouse, &["2013-05-23"]),
    (Version::Juno, &["2014-10-16"]),
    (Version::Kilo, &["2015-04-30"]),
    (Version::Liberty, &["2015-10-15"]),
    (Version::Mitaka, &["2016-04-08"]),
    (Version::Newton, &["2016-10-14", "newton"]),
    (Version::Ocata, &["2017-02-24", "ocata"]),
    (Version::Pike, &["2017-09-01", "pike"]),
    (Version::Queens, &["2018-03-02", "queens"]),
    (Version::Rocky, &["2018-08-31", "rocky"]),
    (Version::Wallaby, &["2021-04-16", "wallaby"]),
];

impl Version {
    pub const LATEST: Self = Self::Wallaby;

    pub fn date(self) -> &'static str {
        SPELLINGS[self as usize].1[0]
    }
}
