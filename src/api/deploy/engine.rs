//! What stands behind a [`Deployment`](super::Deployment): the workflows of one IR, or the change to it from another.

use crate::api::diagnostic::publish;
use crate::api::run::{self, Finished};
use crate::api::{Diagnostic, Error, Options, Severity, Source, passes};
use crate::base::diag::{self, Code};
use crate::base::source::{Role, Sources, Span};
use crate::base::value::Text;
use crate::deploy::change::{Change, Errors, NEW};
use crate::deploy::id::Fingerprint;
use crate::deploy::journal::{Journal, Line};
use crate::deploy::run::Extent;
use crate::deploy::{Answer, DEPLOY, Deployment, Follower, UNDEPLOY};
use crate::eval::live::Service;
use crate::session::COMMAND_LINE;

/// An IR that is open for questions.
pub struct Opened {
    service: Service,
    fingerprint: Fingerprint,
    /// The place of the journal's first line.
    pub start: Span,
    /// The place of what the caller has asked for.
    asked_at: Span,
}

impl Opened {
    /// The files that its diagnostics point into.
    fn files(&self) -> Sources<'static> {
        let (session, own) = (&self.service.session, &self.service.session.sources);
        let mut files = Sources::new(session.loader, &session.limits);
        for name in own.template_names() {
            files.add_recorded(name);
        }
        for at in [self.start, self.asked_at] {
            files.add(own.display_name(at.file), "", Role::Data);
        }
        files
    }

    /// With `is_one_of_two`, an input that this IR does not have open is only a warning, as the other may.
    fn read(
        ir: &Source,
        (workflow, journal): (&str, &str),
        options: &Options,
        is_one_of_two: bool,
    ) -> Result<Finished<Option<Self>>, Error> {
        let read = run::open(ir, options, |session, program, request| {
            let spared = if is_one_of_two { &STRAY_INPUTS[..] } else { &[] };
            passes::open(session, program, request, &workflow.into(), spared)
        })?;
        Ok(read.map(|read| {
            let (mut service, fingerprint) = read?;
            // The text is left out, as a journal may hold secrets.
            let [start, asked_at] =
                [journal, COMMAND_LINE].map(|name| Span::start_of(service.session.sources.add(name, "", Role::Data)));
            Some(Self { service, fingerprint, start, asked_at })
        }))
    }
}

const STRAY_INPUTS: [Code; 2] = [Code::UnknownInput, Code::InputAlreadyBound];

/// The IR whose workflow runs, after the one that a change leaves.
pub type Irs = (Option<Opened>, Opened);

/// A given input goes to each of the IRs that has it open.
pub fn read(
    ir: &Source,
    from: Option<&Source>,
    (workflow, journal): (&str, &str),
    options: &Options,
) -> Result<Finished<Option<Irs>>, Error> {
    let Some(from) = from else {
        return Ok(Opened::read(ir, (workflow, journal), options, false)?.map(|opened| Some((None, opened?))));
    };
    let (old, new) =
        (Opened::read(from, (UNDEPLOY, journal), options, true)?, Opened::read(ir, (DEPLOY, journal), options, true)?);
    let is_stray = |found: &Diagnostic| {
        found.severity == Severity::Warning && STRAY_INPUTS.iter().any(|code| code.name() == found.code)
    };
    let (strays, mut diagnostics): (Vec<_>, Vec<_>) = old.diagnostics.into_iter().partition(is_stray);
    // All that the command line gives has one place, and each of these messages names its input first.
    let input_of = |found: &Diagnostic| (found.place.to_string(), found.message.split('`').nth(1).map(str::to_owned));
    let strays = Vec::from_iter(strays.iter().map(input_of));
    let mut is_sound = true;
    for found in new.diagnostics {
        if !is_stray(&found) {
            diagnostics.push(found);
        } else if strays.contains(&input_of(&found)) {
            diagnostics.push(Diagnostic { severity: Severity::Error, ..found });
            is_sound = false;
        }
    }
    let product = old.product.zip(new.product).filter(|_| is_sound).map(|(old, new)| (Some(old), new));
    Ok(Finished { product, diagnostics })
}

pub struct Engine {
    work: Work,
    ir_name: String,
}

enum Work {
    Workflow { follower: Box<Follower>, name: Text, asked_at: Span },
    Change(Box<Change>),
}

impl Engine {
    /// Takes the `journal`, unless that could not be read. The diagnostics that go with it are only warnings.
    pub fn start(
        (old, new): Irs,
        (workflow, ir_name): (&Text, String),
        journal: Result<Journal, Box<diag::Diagnostic>>,
    ) -> Finished<Option<Self>> {
        // A change that cannot start takes its services with it.
        let files = [old.as_ref().unwrap_or(&new), &new].map(Opened::files);
        let mut found = Vec::new();
        let work = journal.map_err(|error| (NEW, vec![*error])).and_then(|Journal { lines, torn, .. }| {
            found.extend(torn);
            let Some(old) = old else {
                let follower = Follower::new(Deployment::new(new.service, new.fingerprint), lines);
                let follower = Box::new(follower.map_err(|error| (NEW, vec![*error]))?);
                return Ok(Work::Workflow { follower, name: workflow.clone(), asked_at: new.asked_at });
            };
            let (change, warnings) =
                Change::open([old.service, new.service], [old.fingerprint, new.fingerprint], &lines, new.start)?;
            found.extend(warnings);
            Ok(Work::Change(Box::new(change)))
        });
        let mut diagnostics = publish(found, &files[NEW], &ir_name);
        let work = work.map_err(|(side, errors)| diagnostics.extend(publish(errors, &files[side], &ir_name)));
        Finished { product: work.ok().map(|work| Self { work, ir_name }), diagnostics }
    }

    pub fn take(&mut self, line: Line) -> Result<(), Errors> {
        match &mut self.work {
            Work::Workflow { follower, .. } => follower.take(line).map_err(|error| (NEW, vec![*error])),
            Work::Change(change) => change.take(&line),
        }
    }

    pub fn answer(&mut self, extent: Extent, reveal: bool) -> Result<Answer, Errors> {
        match &mut self.work {
            Work::Workflow { follower, name, asked_at } => {
                follower.answer(name, extent, reveal, *asked_at).map_err(|errors| (NEW, errors))
            }
            Work::Change(change) => change.answer(extent, reveal),
        }
    }

    pub fn published(&self, (side, found): Errors) -> Vec<Diagnostic> {
        match &self.work {
            Work::Workflow { follower, .. } => publish(found, follower.sources(), &self.ir_name),
            Work::Change(change) => publish(found, &change.service(side).session.sources, &self.ir_name),
        }
    }
}
