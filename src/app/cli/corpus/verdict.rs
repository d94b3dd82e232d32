//! Compares one entry with its snapshot and, under `--update`, brings that up to date.

use std::fs;
use std::path::Path;

use crate::api::Options;
use crate::app::cli::access::Audience;
use crate::app::cli::failure::Failure;
use crate::app::cli::output::write_file;
use crate::app::project::{Corpus, Entry, Footprint, Snapshot, Unusable};
use crate::base::printable::printable;

/// The most changes that are listed for one entry. Shared values let a small template differ in millions of places.
const MOST_LISTED: usize = 1_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Same,
    Reworded,
    Changed,
    New,
    Vanished,
    Trouble,
}

impl Kind {
    pub const ALL: [Self; 6] = [Self::Same, Self::Reworded, Self::Changed, Self::New, Self::Vanished, Self::Trouble];

    pub fn word(self) -> &'static str {
        match self {
            Self::Same => "unchanged",
            Self::Reworded => "reworded",
            Self::Changed => "changed",
            Self::New => "new",
            Self::Vanished => "vanished",
            Self::Trouble => "failed",
        }
    }
}

pub struct Verdict {
    pub id: String,
    pub kind: Kind,
    /// Lines that are safe to print.
    pub details: Vec<String>,
}

impl Verdict {
    pub fn trouble(id: &str, reason: impl ToString) -> Self {
        Self { id: id.to_owned(), kind: Kind::Trouble, details: vec![printable(&reason.to_string())] }
    }
}

pub struct Judge<'j> {
    pub corpus: &'j Corpus,
    pub flags: &'j Options,
    pub update: bool,
    /// The most bytes of values in one snapshot.
    pub room: u64,
}

impl Judge<'_> {
    /// For a candidate that may yet turn out to be a part of another, so nothing is written and nothing large is kept.
    pub fn if_unchanged(&self, entry: &Entry, footprint: &mut Footprint) -> Option<Verdict> {
        let id = self.corpus.id(entry);
        let Ok(old) = self.corpus.stored(&id) else {
            entry.compile(self.flags, |session, program| footprint.record(session, program.as_ref())).ok();
            return None;
        };
        let new = self.corpus.take(entry, self.flags, |session, program| footprint.record(session, program)).ok()?;
        let is_same = old.diff(&new, |_| Err(())).is_ok() && old.rewordings(&new).is_empty();
        (is_same && !(self.update && old.is_outdated())).then(|| Verdict { id, kind: Kind::Same, details: Vec::new() })
    }

    pub fn entry(&self, entry: &Entry) -> Verdict {
        let id = self.corpus.id(entry);
        let new = match self.corpus.take(entry, self.flags, |_, _| ()) {
            Ok(new) => new,
            Err(failure) => return Verdict::trouble(&id, failure.message),
        };
        let (kind, details) = match self.corpus.stored(&id) {
            Ok(old) => match compare(&old, &new) {
                (Kind::Same, details) if !old.is_outdated() => return Verdict { id, kind: Kind::Same, details },
                compared => compared,
            },
            Err(Unusable::Missing) => (Kind::New, changes(&new.without_diagnostics(), &new)),
            Err(damage @ Unusable::Damaged(_)) => (Kind::Changed, vec![printable(&damage.to_string())]),
            Err(unusable) => return Verdict::trouble(&id, unusable),
        };
        self.settle(Verdict { id, kind, details }, |file| {
            file.parent().map_or(Ok(()), fs::create_dir_all).map_err(Failure::writing(file))?;
            write_file(file, Audience::AsBefore, |out| new.write(self.room, out))
        })
    }

    pub fn vanished(&self, id: &str) -> Verdict {
        self.settle(Verdict { id: id.to_owned(), kind: Kind::Vanished, details: Vec::new() }, |file| {
            fs::remove_file(file).map_err(Failure::writing(file))?;
            // This ends at the first folder that is not empty.
            let mut folders = file.ancestors().skip(1).take_while(|folder| *folder != self.corpus.folder());
            let _ = folders.try_for_each(fs::remove_dir);
            Ok(())
        })
    }

    /// Under `--update`, lets `accept` change the snapshot's file.
    fn settle(&self, verdict: Verdict, accept: impl FnOnce(&Path) -> Result<(), Failure>) -> Verdict {
        if !self.update {
            return verdict;
        }
        match self.corpus.file(&verdict.id).map(|file| accept(&file)) {
            Ok(Ok(())) => verdict,
            Ok(Err(failure)) => Verdict::trouble(&verdict.id, failure),
            Err(error) => Verdict::trouble(&verdict.id, Unusable::Unreadable(error)),
        }
    }
}

fn compare(old: &Snapshot, new: &Snapshot) -> (Kind, Vec<String>) {
    let (changed, reworded) = (changes(old, new), lines(&old.rewordings(new)));
    match (changed.is_empty(), reworded.is_empty()) {
        (true, true) => (Kind::Same, Vec::new()),
        (true, false) => (Kind::Reworded, reworded),
        (false, _) => (Kind::Changed, [changed, reworded].concat()),
    }
}

fn changes(old: &Snapshot, new: &Snapshot) -> Vec<String> {
    let mut listed = Vec::new();
    let is_cut = old.diff(new, |change| (listed.len() < MOST_LISTED).then(|| listed.push(change)).ok_or(())).is_err();
    listed.extend(is_cut.then(|| format!("… and more than these {MOST_LISTED} changes")));
    lines(&listed)
}

fn lines(texts: &[String]) -> Vec<String> {
    texts.iter().flat_map(|text| text.lines()).map(str::to_owned).collect()
}
