//! `toscac corpus`.

mod junit;
mod verdict;

use std::io::Write;
use std::path::PathBuf;

use rustc_hash::FxHashSet;

use self::junit::Junit;
use self::verdict::{Judge, Kind, Verdict};
use super::access::Audience;
use super::failure::Failure;
use super::output::{print, write_file};
use super::report::{ReportFlags, Reporter, counted};
use super::setup::{CompileFlags, Setup};
use super::{Status, batch};
use crate::api::Error;
use crate::app::project::{Corpus, Entry, Footprint};
use crate::base::limits::Limit;
use crate::base::printable::printable;

/// Compile each entry in a folder, and compare it with its snapshot
///
/// The exit status is 0 if nothing has changed, 1 if anything has, and 2 on trouble.
#[derive(clap::Args)]
pub struct Args {
    /// The folder to search; the snapshots lie in DIR/toscac-snapshots
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,
    /// Accept the changes: write the snapshots, and remove those of vanished entries
    #[arg(long)]
    update: bool,
    /// Write a JUnit XML report to FILE
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    flags: CompileFlags,
}

pub fn run(args: &Args) -> Status {
    let mut tally = Tally { update: args.update, ..Tally::default() };
    let status = ReportFlags::default().run(|reporter| {
        if args.junit.as_deref().is_some_and(|file| file == "-") {
            return Err(Failure::Usage("`--junit` needs a file, as the changes go to standard output".to_owned()));
        }
        if let Some(file) = args.junit.as_deref().filter(|file| junit::holds_something_else(file)) {
            return Err(Failure::Usage(format!("`--junit` would replace `{}`, which is no report", file.display())));
        }
        tally.junit = args.junit.as_deref().map(|file| Junit::new().map_err(Failure::writing(file))).transpose()?;
        compare(args, &mut tally, reporter)?;
        print(|out| tally.summarize(out))?;
        let Some((file, junit)) = args.junit.as_ref().zip(tally.junit.as_mut()) else { return Ok(()) };
        write_file(file, Audience::AsBefore, |out| junit.write(out))
    });
    status.max(tally.status())
}

fn compare(args: &Args, tally: &mut Tally, reporter: &mut Reporter) -> Result<(), Failure> {
    if args.flags.audience() == Audience::Owner {
        return Err(Failure::Usage("snapshots hold no secrets, so `corpus` does not take `--reveal`".to_owned()));
    }
    let setup = Setup::new(&args.flags)?;
    let corpus = Corpus::at(&args.folder).map_err(Error::opening(&args.folder))?;
    let (found, flags) = setup.search(corpus.folder())?;
    // A slip in an entry's path would make its snapshots vanish.
    if args.update && !found.unmatched.is_empty() {
        return Err(Failure::Config(found.unmatched));
    }
    let (is_whole, is_empty) = (found.failures.is_empty(), found.is_empty());
    for fault in found.failures.iter().chain(&found.unmatched) {
        tally.count(&Verdict::trouble(&corpus.portable(&fault.place.file), fault));
        reporter.fail_with(std::slice::from_ref(fault));
    }
    let room = flags.limits()?.get(Limit::OutputSize);
    let judge = Judge { corpus: &corpus, flags: &flags, update: args.update, room };
    let mut printed = Ok(());
    let mut take = |verdict: &Verdict| {
        tally.count(verdict);
        if verdict.kind != Kind::Same && printed.is_ok() {
            printed = print(|out| show(verdict, out));
        }
    };
    let mut ids = FxHashSet::default();
    let first_run = |entry: &Entry, footprint: &mut Footprint| judge.if_unchanged(entry, footprint);
    let take_entry = |verdict: Verdict| {
        take(&verdict);
        ids.insert(verdict.id);
    };
    batch::each_root(found.candidates, true, first_run, |entry| judge.entry(entry), take_entry);
    // Where a part could not be searched, its entries have not vanished.
    let vanished = corpus.vanished(|id| !is_whole || ids.contains(id));
    if is_empty && vanished.is_empty() {
        return Err(Failure::NoEntries(args.folder.clone()));
    }
    vanished.iter().for_each(|id| take(&judge.vanished(id)));
    printed
}

fn show(verdict: &Verdict, out: &mut dyn Write) -> std::io::Result<()> {
    writeln!(out, "{}: {}", verdict.kind.word(), printable(&verdict.id))?;
    verdict.details.iter().try_for_each(|line| writeln!(out, "  {line}"))
}

#[derive(Default)]
struct Tally {
    update: bool,
    /// By [`Kind`].
    counts: [usize; Kind::ALL.len()],
    junit: Option<Junit>,
}

impl Tally {
    fn count(&mut self, verdict: &Verdict) {
        self.counts[verdict.kind as usize] += 1;
        let status = self.status_of(verdict.kind);
        self.junit.iter_mut().for_each(|junit| junit.add(verdict, status));
    }

    fn status_of(&self, kind: Kind) -> Status {
        match kind {
            Kind::Trouble => Status::Failed,
            Kind::Changed | Kind::New | Kind::Vanished if !self.update => Status::Rejected,
            _ => Status::Success,
        }
    }

    fn kinds(&self) -> impl Iterator<Item = (Kind, usize)> {
        Kind::ALL.into_iter().zip(self.counts).filter(|(_, count)| *count > 0)
    }

    fn status(&self) -> Status {
        self.kinds().map(|(kind, _)| self.status_of(kind)).max().unwrap_or(Status::Success)
    }

    fn summarize(&self, out: &mut dyn Write) -> std::io::Result<()> {
        let parts = Vec::from_iter(self.kinds().map(|(kind, count)| format!("{count} {}", kind.word())));
        let ending = match self.kinds().any(|(kind, _)| !matches!(kind, Kind::Same | Kind::Trouble)) {
            false => "",
            true if self.update => "; the snapshots are updated",
            true => "; `--update` accepts this",
        };
        writeln!(out, "{}: {}{ending}", counted(self.counts.iter().sum(), "entry", "entries"), parts.join(", "))
    }
}
