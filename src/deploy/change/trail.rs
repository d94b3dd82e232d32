//! The trail that changes leave in a journal.
//!
//! A deployer appends only reports, and an IR that has been left behind is not at hand later. So the id of a change's
//! first task bears a [`Note`] of all that a later call needs to know of it.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::base::diag::{Code, Diagnostic};
use crate::base::source::Span;
use crate::base::value::Text;
use crate::deploy::UNDEPLOY;
use crate::deploy::id::{Deed, Fingerprint, Series};
use crate::deploy::journal::{Entry, Line, Report};
use crate::deploy::plan::{Group, Past};
use crate::eval::engine::Evaluator;

/// Parts a task's place from the note.
const MARK: char = '#';

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Note {
    /// The change has at least so many.
    pub tasks: usize,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Group>,
}

impl Note {
    pub fn after(&self, place: &str) -> String {
        format!("{place}{MARK}{}", serde_json::to_string(self).expect("a note is plain data"))
    }

    fn of(report: &Report) -> Option<Self> {
        let place = &report.id.place;
        place.match_indices(MARK).find_map(|(at, _)| serde_json::from_str(&place[at + 1..]).ok())
    }
}

/// The lines of one change.
#[derive(Default)]
pub struct Progress {
    pub note: Option<Note>,
    done: FxHashSet<Text>,
    is_handed_over: bool,
}

impl Progress {
    pub fn take(&mut self, report: &Report) {
        self.note = self.note.take().or_else(|| Note::of(report));
        self.is_handed_over |= is_handover(report);
        self.done.extend(report.failed.is_none().then(|| report.task.clone()));
    }

    /// Whether the journal alone shows that.
    pub fn is_finished(&self) -> bool {
        self.is_handed_over || self.note.as_ref().is_some_and(|note| self.done.len() >= note.tasks.max(1))
    }
}

/// Whether it is the line that stands for the end of a change, and for no task.
pub fn is_handover(report: &Report) -> bool {
    report.id.node.steps().is_empty() && report.id.deed == Deed::Update
}

pub fn reports(lines: &[Line]) -> impl DoubleEndedIterator<Item = (Span, &Report)> + Clone {
    lines
        .iter()
        .filter_map(|line| if let Entry::Report(report) = &line.entry { Some((line.at, &**report)) } else { None })
}

fn irs(series: &Series) -> (Fingerprint, Option<Fingerprint>) {
    (series.ir, series.from)
}

/// The lines before the change from `old` to `new`, and those of that change, if the journal ends in it.
pub fn split(lines: &[Line], old: Fingerprint, new: Fingerprint) -> (&[Line], &[Line]) {
    let is_other = |line: &Line| matches!(&line.entry, Entry::Report(it) if irs(&it.id.series) != (new, Some(old)));
    let after_others = lines.iter().rposition(is_other).map_or(0, |last| last + 1);
    let first = lines[after_others..].iter().position(|line| matches!(line.entry, Entry::Report(_)));
    lines.split_at(first.map_or(lines.len(), |first| after_others + first))
}

/// How far the last change has come, and the place of its last line.
pub fn last_change(lines: &[Line]) -> Option<(Progress, Span)> {
    let mut changes = reports(lines).rev().skip_while(|(_, report)| report.id.series.from.is_none()).peekable();
    let (at, last) = *changes.peek()?;
    let mut progress = Progress::default();
    let own = changes.take_while(|(_, report)| irs(&report.id.series) == irs(&last.id.series));
    own.for_each(|(_, report)| progress.take(report));
    Some((progress, at))
}

/// The round for a further change, so that its tasks have ids of their own even if it has been made before.
pub fn next_round(lines: &[Line]) -> u32 {
    let series = reports(lines).map(|(_, report)| &report.id.series);
    series.filter(|series| series.from.is_some()).map(|series| series.round).max().unwrap_or(0).saturating_add(1)
}

/// Gives the groups of an IR that nothing has read yet the members that the last change has left them with.
pub fn restore_members(ev: &mut Evaluator, lines: &[Line]) {
    let note = last_change(lines).and_then(|(progress, _)| progress.note);
    note.iter().flat_map(|note| &note.groups).for_each(|group| group.restore(ev));
}

/// Adds what a journal tells of the deployment of `old`.
pub fn add_to_past(past: &mut Past, lines: &[Line], old: Fingerprint) -> Result<(), Box<Diagnostic>> {
    if let Some((at, _)) = reports(lines).next_back().filter(|(_, report)| report.id.series.ir != old) {
        let error =
            Diagnostic::error(Code::BadJournal, at, "this line of the journal belongs to another IR than the old one");
        return Err(error.help("name as the old one the IR that was deployed, or changed to, last").into());
    }
    let change = last_change(lines);
    let is_over =
        |at: &Span| reports(lines).any(|(later, it)| later.line > at.line && it.id.series.workflow == UNDEPLOY);
    if let Some((_, at)) = change.as_ref().filter(|(progress, at)| !progress.is_finished() && !is_over(at)) {
        return Err(unfinished(*at).into());
    }
    let groups = change.and_then(|(progress, _)| progress.note).map(|note| note.groups).unwrap_or_default();
    past.add_journal(reports(lines).map(|(_, report)| report.clone()).collect(), groups);
    Ok(())
}

/// `at` is the last line of the change.
pub fn unfinished(at: Span) -> Diagnostic {
    let error = Diagnostic::error(Code::BadJournal, at, "the change that this line belongs to is not finished");
    error.help("bring it to its end, with the same `--from` as before")
}
