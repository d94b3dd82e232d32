//! What [`plan`](super::plan) gives: what changing a deployment from one IR to another will do.

use std::fmt;
use std::io::{self, BufWriter, Write};

use super::diagnostic::publish;
use super::files::Files;
use super::run::{self, Finished};
use super::{Diagnostic, Error, Options, Source, passes};
use crate::base::diag::{self, Severity};
use crate::base::source::{Role, Span};
use crate::base::stack::with_large_stack;
use crate::deploy::change::trail;
use crate::deploy::id::Fingerprint;
use crate::deploy::journal;
pub use crate::deploy::plan::model::Action as Effect;
use crate::deploy::plan::{self, Human, Past, json, model};
use crate::eval::live::Service;
use crate::ir::Program;
use crate::session::{Request, Session};

/// What a change will do to each node. It holds no secret, and displays as `toscac plan` prints it.
pub struct Plan(model::Plan);

/// What a change will do to one node, or to one of its instances.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NodeChange {
    /// Its path, such as `farm/0/server`. For a refused parameter it is that of the unit, and so empty at the top.
    pub node: String,
    /// If it is not `certain`: the gravest that may happen.
    pub action: Effect,
    /// False if the action hangs on a value that is not known yet.
    pub certain: bool,
    /// The differences that lead to it.
    pub because: Vec<Reason>,
}

/// One difference between two IRs, with what it does.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reason {
    /// A JSON Pointer to it, in the IR's shape.
    pub pointer: String,
    /// Nothing for what was unset. Any part may be `{"$unknown": […]}` or `{"$secret": true}`.
    pub before: Option<serde_json::Value>,
    /// Likewise.
    pub after: Option<serde_json::Value>,
    /// What this alone would do to the node.
    pub action: Effect,
    /// Whether it surely does that.
    pub certain: bool,
    /// The path of the node whose change has led to it.
    pub follows: Option<String>,
}

impl Plan {
    pub(super) fn between(
        irs: [&Source; 2],
        journal: Option<&Source>,
        options: &Options,
    ) -> Result<Finished<Option<Self>>, Error> {
        let (limits, files) = (options.limits()?, Files::detached(options));
        let lines = journal.map(|journal| files.limited_bytes(journal, &limits)).transpose()?;
        let read = |side: usize| {
            let with_state = |session: &mut Session<'_>, program, request: &Request| {
                let past = if side == 0 { state_of(session, &program, request)? } else { Past::default() };
                Some((program, session.habits, past))
            };
            match journal {
                Some(_) => {
                    run::open(irs[side], options, with_state).map(|run| run.map(|it| it.map(|(it, ir)| (it, Some(ir)))))
                }
                None => run::with_ir(irs[side], options, |session, program, request| {
                    with_state(session, program?, request).map(|read| (read, None))
                }),
            }
        };
        let (old, new) = std::thread::scope(|scope| {
            let (old, new) = (scope.spawn(|| read(0)), read(1));
            (old.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), new)
        });
        let (old, new) = (old?, new?);
        let mut diagnostics = [old.diagnostics, new.diagnostics].concat();
        let Some((((mut old, old_habits, mut past), old_ir), ((mut new, new_habits, _), new_ir))) =
            old.product.zip(new.product)
        else {
            return Ok(Finished { product: None, diagnostics });
        };
        plan::share_pseudo_inputs([&mut old.unit, &mut new.unit]);
        let product = with_large_stack(|| {
            let mut services = [(old, old_habits), (new, new_habits)]
                .map(|(program, habits)| Service::open(program, habits, limits.clone()));
            let mut found = [Vec::new(), Vec::new()];
            if let (Some((journal, lines)), Some(irs)) = (journal.zip(lines), old_ir.zip(new_ir)) {
                found[0] = add_journal(&mut past, &mut services[0], (&journal.0.name(), &lines), irs);
            }
            let is_sound = found[0].iter().all(|fault| fault.severity != Severity::Error);
            let product = match is_sound.then(|| plan::plan(services.each_mut(), &past)) {
                Some(Ok(planned)) => {
                    found[1] = planned.warnings;
                    Some(Self(planned.plan))
                }
                Some(Err(errors)) => {
                    found = errors;
                    None
                }
                None => None,
            };
            for ((found, service), ir) in found.into_iter().zip(&services).zip(irs) {
                diagnostics.extend::<Vec<Diagnostic>>(publish(found, &service.session.sources, &ir.0.name()));
            }
            if options.is_last_run {
                std::mem::forget(services);
            }
            product
        });
        Ok(Finished { product, diagnostics })
    }

    /// Whether every node stays as it is.
    pub fn is_empty(&self) -> bool {
        self.0.listed().next().is_none()
    }

    /// Whether that is done to some node, or may be.
    pub fn has(&self, action: Effect) -> bool {
        self.0.listed().any(|change| change.may_be(action))
    }

    /// In the order of the new IR, and then what is deleted.
    pub fn changes(&self) -> Vec<NodeChange> {
        let value = |shown: &_| serde_json::to_value(shown).expect("a plan's values are JSON");
        let change = |change: &model::Change| {
            let because = change.because.iter().map(|reason| Reason {
                pointer: reason.pointer(&change.node),
                before: reason.before.as_ref().map(value),
                after: reason.after.as_ref().map(value),
                action: reason.effect,
                certain: reason.certain,
                follows: reason.follows.as_ref().map(ToString::to_string),
            });
            let (node, because) = (change.node.to_string(), because.collect());
            NodeChange { node, action: change.action, certain: change.certain, because }
        };
        with_large_stack(|| self.0.listed().map(change).collect())
    }

    /// Writes what `toscac plan --format json` prints, and `toscac schema plan` describes. `out` need not be buffered.
    ///
    /// # Errors
    ///
    /// Those of `out`.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        let mut out = BufWriter::new(out);
        with_large_stack(|| json::write(&self.0, &mut out))?;
        out.flush()
    }

    /// What [`write_json`](Self::write_json) writes.
    pub fn to_json(&self) -> String {
        let mut json = Vec::new();
        self.write_json(&mut json).expect("writing to memory does not fail");
        String::from_utf8(json).expect("JSON is UTF-8")
    }
}

/// The alternate form, `{:#}`, has a terminal's colours.
impl fmt::Display for Plan {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        with_large_stack(|| Human::new(&self.0, formatter.alternate()).fmt(formatter))
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Plan").field("changes", &self.0.listed().count()).finish_non_exhaustive()
    }
}

/// The state that an IR records, with that of the request. `resolve` checks the one against the other.
fn state_of(session: &mut Session<'_>, program: &Program, request: &Request) -> Option<Past> {
    let mut past = Past::default();
    if request.state.is_empty() {
        past.add_state(&program.unit);
        return Some(past);
    }
    let request = Request { state: request.state.clone(), ..Request::default() };
    past.add_state(&passes::resolve(session, program.clone(), &request).unit);
    passes::keep_faults_of_data(session, &[]);
    (!session.sink.has_errors()).then_some(past)
}

/// Gives what is wrong with the journal. If that ends in this very change, it counts up to the start of that.
fn add_journal(
    past: &mut Past,
    old: &mut Service,
    (name, bytes): (&str, &[u8]),
    irs: (Fingerprint, Fingerprint),
) -> Vec<diag::Diagnostic> {
    // The text is left out, as a journal may hold secrets.
    let start = Span::start_of(old.session.sources.add(name, "", Role::Data));
    let read = journal::read(bytes, start, &old.session.limits).and_then(|journal| {
        trail::add_to_past(past, trail::split(&journal.lines, irs.0, irs.1).0, irs.0)?;
        Ok(journal.torn)
    });
    Vec::from_iter(read.unwrap_or_else(|error| Some(*error)))
}
