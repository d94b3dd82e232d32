//! What an entry compiled to, in a form that is kept in git and compared with later runs.
//!
//! A snapshot holds no position, no advice, no secret and no path of the machine. Its format is a lasting promise.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::api::{printable, printable_json};
use crate::view::Comparable;

const VERSION: u64 = 1;

pub struct Snapshot {
    /// Sorted.
    diagnostics: Vec<Noted>,
    /// Nothing after an error.
    view: Option<Comparable>,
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
        diagnostics.sort();
        Self { diagnostics, view }
    }

    pub(super) fn parse(bytes: &[u8]) -> Result<Self, Unusable> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let Header { toscac_snapshot: version } = serde_json::from_str(&text)?;
        if version > VERSION {
            return Err(Unusable::Newer(version));
        }
        let Stored { diagnostics, ir, calls, constraints } = serde_json::from_str(&text)?;
        let view = ir.map(|ir| Comparable::parse(ir.get(), calls.get(), constraints.map(RawValue::get))).transpose()?;
        Ok(Self::new(diagnostics.into_iter().map(|text| Noted { text, position: None }), view))
    }

    /// What a new entry is compared with, so that its diagnostics show and its values do not.
    pub fn without_diagnostics(&self) -> Self {
        Self { diagnostics: Vec::new(), view: self.view.clone() }
    }

    /// JSON with one diagnostic or leaf a line. It fails rather than write more than `room` bytes of values.
    pub fn write(&self, room: u64, out: &mut dyn Write) -> io::Result<()> {
        let texts = Vec::from_iter(self.diagnostics.iter().map(|noted| &noted.text));
        let diagnostics = serde_json::to_string_pretty(&texts)?;
        let diagnostics = Vec::from_iter(diagnostics.lines().map(printable_json)).join("\n");
        write!(out, "{{\n\"toscac_snapshot\": {VERSION},\n\"diagnostics\": {diagnostics}")?;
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

    /// Hands `report` a line for each way in which `new` differs, until that fails.
    pub fn diff<E>(&self, new: &Self, mut report: impl FnMut(String) -> Result<(), E>) -> Result<(), E> {
        let mut by_text = BTreeMap::<_, [Vec<&Noted>; 2]>::new();
        for (side, snapshot) in [self, new].into_iter().enumerate() {
            snapshot.diagnostics.iter().for_each(|noted| by_text.entry(&noted.text).or_default()[side].push(noted));
        }
        for [old, new] in by_text.into_values() {
            old.iter().skip(new.len()).try_for_each(|noted| report(format!("- {noted}")))?;
            new.iter().skip(old.len()).try_for_each(|noted| report(format!("+ {noted}")))?;
        }
        match (&self.view, &new.view) {
            (Some(old), Some(new)) => old.diff(new, |change| report(change.to_string())),
            (Some(_), None) => report("- the IR, as the entry has errors now".to_owned()),
            (None, Some(_)) => report("+ the IR, as the entry has no errors any more".to_owned()),
            (None, None) => Ok(()),
        }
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
