//! What an entry compiled to, in a form that is kept in git and compared with later runs.
//!
//! A snapshot holds no position, no advice, no secret and no path of the machine. Its format is a lasting promise.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::base::printable::{printable, printable_json};
use crate::base::sort;
use crate::view::{ADDED_FIELDS, Comparable};

const VERSION: u64 = 1;

pub struct Snapshot {
    writer: Writer,
    /// Sorted.
    diagnostics: Vec<Noted>,
    /// Nothing after an error.
    view: Option<Comparable>,
}

/// What in a snapshot depends on the toscac that took it. The first release did not record this.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
struct Writer {
    version: String,
    added_fields: BTreeSet<String>,
}

impl Writer {
    fn this() -> Self {
        Self { version: env!("CARGO_PKG_VERSION").to_owned(), added_fields: ADDED_FIELDS.clone() }
    }
}

/// What became of a diagnostic.
enum Fate<'s> {
    Gone(&'s Noted),
    New(&'s Noted),
    /// Another version of toscac says the same in other words.
    Reworded(&'s Noted, &'s Noted),
}

/// A diagnostic.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Noted {
    /// All that is stored.
    pub text: String,
    /// Its line and column, if it comes from this run.
    pub position: Option<(u32, u32)>,
}

/// What every version of the format has.
#[derive(Deserialize)]
struct Header {
    toscac_snapshot: u64,
}

#[derive(Deserialize)]
struct Stored<'s> {
    #[serde(default)]
    toscac: Writer,
    diagnostics: Vec<String>,
    #[serde(borrow)]
    ir: Option<&'s RawValue>,
    #[serde(borrow)]
    calls: &'s RawValue,
    #[serde(borrow)]
    constraints: Option<&'s RawValue>,
}

/// Why a file cannot be compared with.
#[derive(Debug, thiserror::Error)]
pub enum Unusable {
    #[error("there is no snapshot")]
    Missing,
    #[error("the snapshot is damaged: {0}")]
    Damaged(#[from] serde_json::Error),
    #[error("the snapshot has version {0} of the format, and needs a newer toscac")]
    Newer(u64),
    #[error("cannot use the snapshot: {0}")]
    Unreadable(io::Error),
}

impl Snapshot {
    pub(super) fn new(diagnostics: impl Iterator<Item = Noted>, view: Option<Comparable>) -> Self {
        let mut diagnostics = Vec::from_iter(diagnostics);
        sort::ascending(&mut diagnostics);
        Self { writer: Writer::this(), diagnostics, view }
    }

    pub(super) fn parse(bytes: &[u8]) -> Result<Self, Unusable> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let Header { toscac_snapshot: version } = serde_json::from_str(&text)?;
        if version > VERSION {
            return Err(Unusable::Newer(version));
        }
        let Stored { toscac: writer, diagnostics, ir, calls, constraints } = serde_json::from_str(&text)?;
        let view = ir.map(|ir| Comparable::parse(ir.get(), calls.get(), constraints.map(RawValue::get))).transpose()?;
        Ok(Self { writer, ..Self::new(diagnostics.into_iter().map(|text| Noted { text, position: None }), view) })
    }

    /// Whether another toscac took it, so that it may lack fields or have other words.
    pub fn is_outdated(&self) -> bool {
        self.writer != Writer::this()
    }

    /// What a new entry is compared with, so that its diagnostics show and its values do not.
    pub fn without_diagnostics(&self) -> Self {
        Self { writer: self.writer.clone(), diagnostics: Vec::new(), view: self.view.clone() }
    }

    /// JSON with one diagnostic or leaf a line. It fails rather than write more than `room` bytes of values.
    pub fn write(&self, room: u64, out: &mut dyn Write) -> io::Result<()> {
        let texts = Vec::from_iter(self.diagnostics.iter().map(|noted| &noted.text));
        let diagnostics = serde_json::to_string_pretty(&texts)?;
        let diagnostics = Vec::from_iter(diagnostics.lines().map(printable_json)).join("\n");
        let writer = serde_json::to_string(&self.writer)?;
        write!(out, "{{\n\"toscac_snapshot\": {VERSION},\n\"toscac\": {writer},\n\"diagnostics\": {diagnostics}")?;
        let Some(Comparable { values, calls, constraints }) = &self.view else {
            return out.write_all(b",\n\"ir\": null,\n\"calls\": {}\n}\n");
        };
        let mut out = Bounded { out, room };
        let parts = [("ir", values), ("calls", calls)].into_iter();
        for (name, part) in parts.chain(constraints.as_ref().map(|part| ("constraints", part))) {
            write!(out, ",\n\"{name}\": ")?;
            part.write_json(&mut out)?;
        }
        out.write_all(b"\n}\n")
    }

    /// Hands `report` each way in which `new` differs, until that fails. A field that the IR did not have yet when this
    /// snapshot was taken is no difference.
    pub fn diff<E>(&self, new: &Self, mut report: impl FnMut(String) -> Result<(), E>) -> Result<(), E> {
        for fate in self.fates(new) {
            match fate {
                Fate::Gone(noted) => report(format!("- {noted}"))?,
                Fate::New(noted) => report(format!("+ {noted}"))?,
                Fate::Reworded(..) => {}
            }
        }
        let lacking = &new.writer.added_fields - &self.writer.added_fields;
        match (&self.view, &new.view) {
            (Some(old), Some(new)) => old.diff(&new.without(&lacking), |change| report(change.to_string())),
            (Some(_), None) => report("- the IR, as the entry has errors now".to_owned()),
            (None, Some(_)) => report("+ the IR, as the entry has no errors any more".to_owned()),
            (None, None) => Ok(()),
        }
    }

    /// The diagnostics that `new` only words differently, in two lines each.
    pub fn rewordings(&self, new: &Self) -> Vec<String> {
        let reworded = self.fates(new).into_iter().filter_map(|fate| match fate {
            Fate::Reworded(old, new) => Some(format!("was {old}\nnow {new}")),
            _ => None,
        });
        reworded.collect()
    }

    /// Of the diagnostics that are not the same in both.
    fn fates<'s>(&'s self, new: &'s Self) -> Vec<Fate<'s>> {
        let mut by_text = BTreeMap::<_, [Vec<&Noted>; 2]>::new();
        for (side, snapshot) in [self, new].into_iter().enumerate() {
            snapshot.diagnostics.iter().for_each(|noted| by_text.entry(&noted.text).or_default()[side].push(noted));
        }
        let gone = by_text.values().flat_map(|[old, new]| old.iter().skip(new.len()).copied());
        let come = by_text.values().flat_map(|[old, new]| new.iter().skip(old.len()).copied());
        let mut unmatched = BTreeMap::<_, VecDeque<_>>::new();
        gone.for_each(|noted| unmatched.entry(noted.gist()).or_default().push_back(noted));
        let may_be_reworded = self.writer.version != new.writer.version;
        let mut fates = Vec::from_iter(come.map(|noted| {
            let earlier = unmatched.get_mut(&noted.gist()).and_then(|alike| alike.pop_front_if(|_| may_be_reworded));
            earlier.map_or(Fate::New(noted), |earlier| Fate::Reworded(earlier, noted))
        }));
        fates.extend(unmatched.into_values().flatten().map(Fate::Gone));
        sort::by_key(&mut fates, |(Fate::Gone(noted) | Fate::New(noted) | Fate::Reworded(noted, _))| &noted.text);
        fates
    }
}

impl Noted {
    /// All but the prose: the file, severity and code, and then each name, quotation and number.
    fn gist(&self) -> Vec<&str> {
        let (head, message) = self.text.split_once("]: ").unwrap_or((&self.text, ""));
        let mut gist = vec![head];
        for (index, piece) in message.split(['`', '"']).enumerate() {
            if index % 2 == 1 {
                gist.push(piece);
            } else {
                let words = piece.split_whitespace().map(|word| word.trim_end_matches([',', ';', ':']));
                gist.extend(words.filter(|word| word.contains(char::is_numeric)));
            }
        }
        gist
    }
}

impl std::fmt::Display for Noted {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&printable(&self.text))?;
        self.position.map_or(Ok(()), |(line, column)| write!(formatter, " (line {line}, column {column})"))
    }
}

struct Bounded<'o> {
    out: &'o mut dyn Write,
    room: u64,
}

impl Write for Bounded<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let too_large = || io::Error::other("its values exceed the limit `output-size`");
        self.room = self.room.checked_sub(bytes.len() as u64).ok_or_else(too_large)?;
        self.out.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `sha256` stands in for a field that the IR has gained.
    #[test]
    fn a_field_counts_only_against_a_snapshot_that_knew_it() {
        let snapshot = |fields: &str, artifact: &str| {
            let ir = format!(r#"{{"nodes": {{"vm": {{"artifacts": {{"disk": {{{artifact}}}}}}}}}}}"#);
            let head = format!(r#""toscac_snapshot": 1, "toscac": {{"added_fields": [{fields}]}}, "diagnostics": []"#);
            Snapshot::parse(format!(r#"{{{head}, "ir": {ir}, "calls": {{}}}}"#).as_bytes()).unwrap()
        };
        let (field, new) = (r#""artifacts.sha256""#, r#""file": "a", "sha256": "0""#);
        let first_change = |old: Snapshot| old.diff(&snapshot(field, new), Err).err().unwrap_or_default();
        assert_eq!(first_change(snapshot("", r#""file": "a""#)), "");
        assert_eq!(first_change(snapshot("", r#""file": "b""#)), r#"~ /nodes/vm/artifacts/disk/file: "b" -> "a""#);
        assert_eq!(first_change(snapshot(field, r#""file": "a""#)), r#"+ /nodes/vm/artifacts/disk/sha256: "0""#);
    }
}
