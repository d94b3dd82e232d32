//! The types that a TOSCA 1.x file may use without declaring them.
//!
//! The standard's hold all four versions, and become YAML once the lines of the other versions are left out.

use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::base::value::{Number, Text, Units};
use crate::front::tosca::Version;
use crate::ir::TypeKind;

/// Each kind with the start of its types' full names.
const FAMILIES: [(TypeKind, &str); 8] = [
    (TypeKind::Artifact, "tosca.artifacts."),
    (TypeKind::Capability, "tosca.capabilities."),
    (TypeKind::Data, "tosca.datatypes."),
    (TypeKind::Group, "tosca.groups."),
    (TypeKind::Interface, "tosca.interfaces."),
    (TypeKind::Node, "tosca.nodes."),
    (TypeKind::Policy, "tosca.policies."),
    (TypeKind::Relationship, "tosca.relationships."),
];

/// What a shorthand may leave out besides the family, as in `Bash`, `PortSpec` and `Standard`.
const FOLDERS: [&str; 5] = ["Implementation.", "Storage.", "network.", "node.lifecycle.", "relationship."];

/// Names that follow no rule, each with the full name it stands for. 1.1 moved two types, and files use both places.
const IRREGULAR: [(&str, &str); 7] = [
    ("AbstractStorage", "tosca.nodes.Abstract.Storage"),
    ("tosca.nodes.BlockStorage", "tosca.nodes.Storage.BlockStorage"),
    ("tosca.nodes.ObjectStorage", "tosca.nodes.Storage.ObjectStorage"),
    ("tosca.nodes.Storage.BlockStorage", "tosca.nodes.BlockStorage"),
    ("tosca.nodes.Storage.ObjectStorage", "tosca.nodes.ObjectStorage"),
    ("Storage.BlockStorage", "tosca.nodes.BlockStorage"),
    ("Storage.ObjectStorage", "tosca.nodes.ObjectStorage"),
];

/// The types that a dialect brings. A type starts at the third column of a line, below the keyname of its section.
pub struct BuiltIn {
    /// A type in a later layer takes the place of the one that has its name.
    pub layers: &'static [&'static str],
    /// Further layers, each for the files that have some value of `tosca_definitions_version`.
    pub profiles: &'static [(&'static str, &'static str)],
    /// The version whose types every file has. Nothing if each has those of its own.
    pub version: Option<Version>,
    /// The types, as of 1.3, to fall back on for a name that means nothing else.
    pub borrowed: &'static [&'static str],
    /// The name and the version by which files import the `layers`.
    pub archive: Option<(&'static str, &'static str)>,
}

/// Types by section and by name, each with its lines.
#[derive(Default)]
pub struct TypeSet {
    lines: Vec<&'static str>,
    sections: IndexMap<&'static str, IndexMap<&'static str, Range<usize>, FxBuildHasher>, FxBuildHasher>,
}

impl TypeSet {
    pub fn of(layers: impl IntoIterator<Item = &'static str>, minor: u8) -> Self {
        let lines = Vec::from_iter(layers.into_iter().flat_map(|layer| lines(layer, minor)));
        let (mut sections, mut section, mut start) = (Self::default().sections, "", 0);
        for block in lines.chunk_by(|_, next| next.starts_with("   ")) {
            match block[0].strip_prefix("  ").and_then(|line| line.split_once(':')) {
                Some((name, _)) => drop(sections.entry(section).or_default().insert(name, start..start + block.len())),
                None => section = block[0],
            }
            start += block.len();
        }
        Self { lines, sections }
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.sections.values().flat_map(IndexMap::keys).copied()
    }

    pub fn retain(&mut self, is_kept: impl Fn(&str) -> bool) {
        self.sections.values_mut().for_each(|types| types.retain(|name, _| is_kept(name)));
        self.sections.retain(|_, types| !types.is_empty());
    }

    /// A complete TOSCA file that defines them.
    pub fn text(&self, version: Version) -> String {
        let mut text = format!("tosca_definitions_version: {}\n", version.name());
        for (section, types) in &self.sections {
            let lines = types.values().flat_map(|range| &self.lines[range.clone()]);
            text.extend([section].into_iter().chain(lines).flat_map(|line| [line, "\n"]));
        }
        text
    }
}

fn lines(types: &'static str, minor: u8) -> impl Iterator<Item = &'static str> {
    types.lines().filter_map(move |line| match line.split_once('#') {
        None => Some(line),
        Some((content, versions)) => {
            let (first, last) = versions.strip_prefix(" 1.")?.split_once("-1.")?;
            (first.parse().ok()?..=last.parse().ok()?).contains(&minor).then_some(content.trim_end())
        }
    })
}

/// Every other name of the `types`, as `(kind, other name, full name)`: the shorthands of each, those with `tosca:`
/// before them, and its full name in other versions. A name may recur, but not within a kind.
pub fn short_names(types: &TypeSet) -> Vec<(TypeKind, Text, &'static str)> {
    let mut names = Vec::new();
    for full in types.names() {
        let Some((kind, short)) = FAMILIES.iter().find_map(|(kind, family)| Some((*kind, full.strip_prefix(family)?)))
        else {
            continue;
        };
        let shorter = FOLDERS.iter().filter_map(|folder| short.strip_prefix(folder));
        let irregular = IRREGULAR.iter().filter(|(_, target)| *target == full).map(|(name, _)| *name);
        for name in [short].into_iter().chain(shorter).chain(irregular) {
            names.push((kind, name.into(), full));
            if !name.starts_with("tosca.") {
                names.push((kind, Text::from_iter(["tosca:", name]), full));
            }
        }
    }
    names
}

/// Whether a type of 1.0 is known by this later name too.
pub fn has_moved(name: &str) -> bool {
    IRREGULAR.iter().any(|(other, _)| *other == name)
}

/// The units of a `scalar-unit` type (1.3 §3.3.6).
pub fn units(type_name: &str) -> Option<Units> {
    let (canonical, factors): (_, Vec<(Text, Number)>) = match type_name.strip_prefix("scalar-unit.")? {
        "size" => ("B", multiples("B", 1, "k").collect()),
        "bitrate" => ("bps", multiples("bps", 1, "K").chain(multiples("Bps", 8, "K")).collect()),
        "frequency" => {
            ("Hz", whole(&[("Hz", 1), ("kHz", 1_000), ("MHz", 1_000_000), ("GHz", 1_000_000_000)]).collect())
        }
        "time" => {
            let parts =
                [("ms", 1e-3), ("us", 1e-6), ("ns", 1e-9)].map(|(unit, part)| (unit.into(), Number::Float(part)));
            ("s", whole(&[("d", 86_400), ("h", 3_600), ("m", 60), ("s", 1)]).chain(parts).collect())
        }
        _ => return None,
    };
    Some(Units {
        canonical: canonical.into(),
        factors: factors.into_iter().collect(),
        whole: false,
        any_case: true,
        family: None,
    })
}

fn whole(units: &[(&str, i64)]) -> impl Iterator<Item = (Text, Number)> {
    units.iter().map(|&(unit, factor)| (unit.into(), Number::Int(factor)))
}

/// A unit with its decimal and binary prefixes. The standard spells "kilo" in two ways.
fn multiples(unit: &str, factor: i64, kilo: &str) -> impl Iterator<Item = (Text, Number)> {
    let prefixes = [(kilo, "Ki"), ("M", "Mi"), ("G", "Gi"), ("T", "Ti")].into_iter().zip(1..);
    let scaled =
        prefixes.flat_map(|((decimal, binary), power)| [(decimal, 1000_i64.pow(power)), (binary, 1024_i64.pow(power))]);
    [("", 1)]
        .into_iter()
        .chain(scaled)
        .map(move |(prefix, times)| (Text::from_iter([prefix, unit]), Number::Int(times * factor)))
}

#[cfg(test)]
mod tests {
    use rustc_hash::FxHashSet;

    use super::*;
    use crate::base::limits::Limits;
    use crate::base::source::Span;
    use crate::front::tosca::dialects::standard;

    fn standard(minor: u8) -> TypeSet {
        TypeSet::of([standard::TYPES], minor)
    }

    #[test]
    fn each_version_defines_every_type_that_it_names_once() {
        for minor in 0..=3 {
            let text = standard(minor).text(Version::ALL[usize::from(minor)]);
            let mut faults = Vec::new();
            let document =
                crate::syntax::yaml::parse(&text, Span::default().file, &Limits::default(), &mut faults).unwrap();
            faults.extend(document.repeated_keys(crate::base::diag::Severity::Error));
            assert_eq!(faults, []);
            let defined: FxHashSet<_> = short_names(&standard(minor)).into_iter().map(|(_, _, full)| full).collect();
            for name in text.split(|c| " :,[]{}\n".contains(c)).filter(|word| word.starts_with("tosca.")) {
                assert!(defined.contains(name), "1.{minor} lacks {name}");
            }
        }
    }

    #[test]
    fn a_short_name_leads_to_one_full_name_of_its_kind() {
        for (minor, kind, name, expected) in [
            (3, TypeKind::Node, "Compute", &["tosca.nodes.Compute"][..]),
            (3, TypeKind::Capability, "tosca:Compute", &["tosca.capabilities.Compute"]),
            (0, TypeKind::Capability, "Compute", &[]),
            (3, TypeKind::Capability, "Network", &["tosca.capabilities.Network"]),
            (3, TypeKind::Node, "Network", &["tosca.nodes.network.Network"]),
            (2, TypeKind::Artifact, "Bash", &["tosca.artifacts.Implementation.Bash"]),
            (1, TypeKind::Interface, "Standard", &["tosca.interfaces.node.lifecycle.Standard"]),
            (0, TypeKind::Node, "BlockStorage", &["tosca.nodes.BlockStorage"]),
            (3, TypeKind::Node, "tosca.nodes.BlockStorage", &["tosca.nodes.Storage.BlockStorage"]),
        ] {
            let found = short_names(&standard(minor)).into_iter().filter(|entry| entry.0 == kind && entry.1 == name);
            assert_eq!(found.map(|entry| entry.2).collect::<Vec<_>>(), expected, "{name} in 1.{minor}");
        }
    }

    #[test]
    fn units_have_the_standards_factors() {
        let factor = |name, unit: &str| units(name).unwrap().factors[unit].as_f64();
        assert_eq!(factor("scalar-unit.size", "kB"), 1e3);
        assert_eq!(factor("scalar-unit.size", "TiB"), 1_099_511_627_776.0);
        assert_eq!(factor("scalar-unit.bitrate", "KiBps"), 8192.0);
        assert_eq!(factor("scalar-unit.time", "us"), 1e-6);
        assert_eq!(units("scalar-unit.weight"), None);
    }
}
