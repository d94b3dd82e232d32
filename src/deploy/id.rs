//! The ids of tasks. A deployer takes one as it is, but it says all that the task is.
//!
//! So a line of the journal can be understood without the IR that its task came from, which a change leaves behind.

use std::borrow::Cow;
use std::fmt;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use crate::base::address::{Address, Step};
use crate::base::value::Text;

/// Of the journal's format. Each id starts with it.
pub const VERSION: u32 = 1;

const IN_FIELD: &AsciiSet = &CONTROLS.add(b'%').add(b':').add(b' ').add(b'"').add(b'\\');
const IN_NAME: &AsciiSet = &IN_FIELD.add(b'/').add(b'[').add(b']');

/// Tells one IR from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint(u32);

impl Fingerprint {
    /// How the JSON is spelt does not count: its encoding, its layout, its escapes and the form of its floats. So an IR
    /// stays the same when another program reads it and writes it out.
    pub fn of(ir: &[u8]) -> Self {
        let (text, ..) = encoding_rs::UTF_8.decode(ir);
        let (mut sum, mut summed, mut at) = (flate2::Crc::new(), 0, 0);
        while at < text.len() {
            let (length, plain) = token(&text, at);
            if let Some(plain) = plain {
                sum.update(&text.as_bytes()[summed..at]);
                sum.update(&plain);
                summed = at + length;
            }
            at += length;
        }
        sum.update(&text.as_bytes()[summed..]);
        Self(sum.sum())
    }

    pub fn read(text: &str) -> Option<Self> {
        u32::from_str_radix(text, 16).ok().filter(|_| text.len() == 8).map(Self)
    }
}

/// The length of the token at `at`, and what counts for it if that is not its own bytes.
fn token(text: &str, at: usize) -> (usize, Option<Vec<u8>>) {
    let rest = &text.as_bytes()[at..];
    match rest[0] {
        b' ' | b'\t' | b'\r' | b'\n' => (1, Some(Vec::new())),
        b'"' => {
            let (mut end, mut has_escapes) = (1, false);
            while let Some(byte) = rest.get(end).filter(|byte| **byte != b'"') {
                has_escapes |= *byte == b'\\';
                end += if *byte == b'\\' { 2 } else { 1 };
            }
            let token = &rest[..rest.len().min(end + 1)];
            let plain = has_escapes.then(|| serde_json::from_slice::<String>(token).ok()).flatten();
            (token.len(), plain.map(|plain| format!("\"{plain}\"").into_bytes()))
        }
        b'-' | b'0'..=b'9' => {
            let length =
                rest.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E')).count();
            let float = Some(&text[at..at + length])
                .filter(|number| number.bytes().any(|byte| matches!(byte, b'.' | b'e' | b'E')));
            (length, float.and_then(|float| float.parse::<f64>().ok()).map(|float| float.to_le_bytes().into()))
        }
        _ => (1, None),
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}", self.0)
    }
}

/// What the tasks of one run of a workflow share.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Series {
    pub ir: Fingerprint,
    /// For the tasks of a change: the IR that it leaves.
    pub from: Option<Fingerprint>,
    pub workflow: Text,
    /// From 1.
    pub round: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Deed {
    Create,
    Update,
    Delete,
    Select,
    /// A workflow that has an implementation runs as an operation of no interface.
    Run {
        interface: Text,
        operation: Text,
    },
}

impl Deed {
    pub fn action(&self) -> &'static str {
        match self {
            Self::Create => "create",
            Self::Update => "update",
            Self::Delete => "delete",
            Self::Select => "select",
            Self::Run { .. } => "run",
        }
    }
}

/// As `create`, or `Standard.configure`.
impl fmt::Display for Deed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Run { interface, operation } if interface.is_empty() => f.write_str(operation),
            Self::Run { interface, operation } => write!(f, "{interface}.{operation}"),
            _ => f.write_str(self.action()),
        }
    }
}

/// One of a node's relationships.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tie {
    pub requirement: Text,
    /// Among the assignments of that name.
    pub rank: u32,
    /// Among the relationships that this assignment makes.
    pub repeat: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TaskId {
    pub series: Series,
    /// The steps and activities that lead to it, as one operation may be called in several.
    pub place: Text,
    pub node: Address,
    pub relationship: Option<Tie>,
    pub deed: Deed,
}

impl fmt::Display for TaskId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (field, name) = (|text| utf8_percent_encode(text, IN_FIELD), |text| utf8_percent_encode(text, IN_NAME));
        let Series { ir, from, workflow, round } = &self.series;
        write!(f, "{VERSION}:{ir}")?;
        from.map_or(Ok(()), |from| write!(f, "-{from}"))?;
        write!(f, ":{}:{round}:{}:", field(workflow), field(&self.place))?;
        for (position, Step { node, index }) in self.node.steps().iter().enumerate() {
            write!(f, "{}{}", if position == 0 { "" } else { "/" }, name(node))?;
            index.map_or(Ok(()), |index| write!(f, "[{index}]"))?;
        }
        f.write_str(":")?;
        if let Some(Tie { requirement, rank, repeat }) = &self.relationship {
            write!(f, "{}/{rank}/{repeat}", name(requirement))?;
        }
        match &self.deed {
            Deed::Run { interface, operation } => write!(f, ":{}/{}", name(interface), name(operation)),
            deed => write!(f, ":{}", deed.action()),
        }
    }
}

impl TaskId {
    /// The version of the format that an id says it has.
    pub fn version_of(text: &str) -> Option<u32> {
        text.split_once(':')?.0.parse().ok()
    }

    pub fn read(text: &str) -> Option<Self> {
        let [_, irs, workflow, round, place, node, relationship, deed] = parts(text, ':')?;
        let (ir, from) = match irs.split_once('-') {
            Some((ir, from)) => (Fingerprint::read(ir)?, Some(Fingerprint::read(from)?)),
            None => (Fingerprint::read(irs)?, None),
        };
        let series = Series { ir, from, workflow: plain(workflow)?, round: round.parse().ok()? };
        let relationship = match parts(relationship, '/') {
            Some([requirement, rank, repeat]) => {
                Some(Tie { requirement: plain(requirement)?, rank: rank.parse().ok()?, repeat: repeat.parse().ok()? })
            }
            None => relationship.is_empty().then_some(None)?,
        };
        let deed = match deed.split_once('/') {
            Some((interface, operation)) => Deed::Run { interface: plain(interface)?, operation: plain(operation)? },
            None => {
                [Deed::Create, Deed::Update, Deed::Delete, Deed::Select].into_iter().find(|it| it.action() == deed)?
            }
        };
        let node = node.split_terminator('/').map(step).collect::<Option<_>>()?;
        Some(Self { series, place: plain(place)?, node, relationship, deed })
            .filter(|_| Self::version_of(text) == Some(VERSION))
    }
}

fn parts<const N: usize>(text: &str, separator: char) -> Option<[&str; N]> {
    Vec::from_iter(text.split(separator)).try_into().ok()
}

fn step(text: &str) -> Option<Step> {
    Some(match text.strip_suffix(']').and_then(|text| text.split_once('[')) {
        Some((node, index)) => Step { node: plain(node)?, index: Some(index.parse().ok()?) },
        None => Step { node: plain(text)?, index: None },
    })
}

fn plain(text: &str) -> Option<Text> {
    percent_decode_str(text).decode_utf8().ok().map(|text: Cow<'_, str>| text.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_read_as_it_was_written_whatever_its_names_hold() {
        let odd = Text::from("a:b/c[0] %41 é\n");
        let id = TaskId {
            series: Series { ir: Fingerprint(7), from: Some(Fingerprint(8)), workflow: odd.clone(), round: 2 },
            place: odd.clone(),
            node: Address::from_iter([Some(3), None].map(|index| Step { node: odd.clone(), index })),
            relationship: Some(Tie { requirement: odd.clone(), rank: 1, repeat: 4 }),
            deed: Deed::Run { interface: odd.clone(), operation: odd },
        };
        assert_eq!(TaskId::read(&id.to_string()), Some(id));
    }

    #[test]
    fn a_fingerprint_is_that_of_the_json_however_it_is_spelt() {
        let of = |text: &str| Fingerprint::of(text.as_bytes());
        assert_eq!(of(r#"{"a":["\" b",1]}"#), of("\u{feff}{\r\n  \"a\": [\"\\\" b\", 1]\r\n}\r\n"));
        assert_eq!(of(r#"["é/", 1e-7]"#), of(r#"["\u00e9\/", 1.0e-07]"#));
        assert_ne!(of(r#"{"a":["\" b",1]}"#), of(r#"{"a":["\"b",1]}"#));
    }
}
