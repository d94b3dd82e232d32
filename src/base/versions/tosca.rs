//! The versions of TOSCA, and the ways to name them.

/// The start of the URI of each Simple Profile's namespace, which its number follows.
const NAMESPACES: &str = "http://docs.oasis-open.org/tosca/ns/simple/yaml/";

/// What `--dialect` takes.
pub const DIALECTS: [&str; 5] = ["standard", "tosca-parser", "im", "alien4cloud", "onap"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Version {
    V1_0,
    V1_1,
    V1_2,
    V1_3,
    V2_0,
}

impl Version {
    pub const ALL: [Self; 5] = [Self::V1_0, Self::V1_1, Self::V1_2, Self::V1_3, Self::V2_0];

    /// The value of `tosca_definitions_version`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::V1_0 => "tosca_simple_yaml_1_0",
            Self::V1_1 => "tosca_simple_yaml_1_1",
            Self::V1_2 => "tosca_simple_yaml_1_2",
            Self::V1_3 => "tosca_simple_yaml_1_3",
            Self::V2_0 => "tosca_2_0",
        }
    }

    pub fn number(self) -> &'static str {
        ["1.0", "1.1", "1.2", "1.3", "2.0"][self as usize]
    }

    /// What follows the namespace in the URI of a type of any Simple Profile (1.3 §5.2).
    pub fn local_name(uri: &str) -> Option<&str> {
        let (number, name) = uri.strip_prefix(NAMESPACES)?.split_once('/')?;
        Self::ALL.iter().any(|version| version.minor().is_some() && version.number() == number).then_some(name)
    }

    /// The number after the point, for a Simple Profile.
    pub fn minor(self) -> Option<u8> {
        (self < Self::V2_0).then_some(self as u8)
    }
}
