//! The public face of the library. No type of the compiler proper shows through it.

mod comparison;
mod deploy;
mod diagnostic;
mod error;
mod excerpt;
mod files;
mod options;
mod origin;
mod outcome;
mod package;
pub(crate) mod passes;
mod plan;
pub(crate) mod run;
pub(crate) mod settings;
mod source;
mod view;

pub(crate) use comparison::comparable;
pub use comparison::{Change, Diff};
pub use deploy::{Action, Deployment, Next, Report, Task, Workflow};
pub(crate) use diagnostic::publish;
pub use diagnostic::{Diagnostic, Label, Place, Severity};
pub use error::Error;
pub(crate) use excerpt::Excerpt;
pub use options::Options;
pub use origin::{Detail, Origin};
pub use outcome::{Ir, Outcome};
pub(crate) use package::{Package, Packed};
pub use plan::{Effect, NodeChange, Plan, Reason};
pub use source::Source;
pub use view::View;
pub(crate) use view::shown;

pub(crate) use crate::deploy::{JOURNAL_SCHEMA, PLAN_SCHEMA, TASKS_SCHEMA};

/// Compiles a TOSCA file, a CSAR or a HOT template. Its content tells which it is.
///
/// ```no_run
/// let outcome = toscac::compile("service.yaml", &toscac::Options::new().input("port", "8080"))?;
/// for diagnostic in outcome.diagnostics() {
///     eprintln!("{diagnostic:#}");
/// }
/// if let Some(ir) = outcome.ir() {
///     ir.write_json(std::io::stdout().lock())?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Only if the run cannot start: the entry or a path in `options` does not open, or `options` names a code or limit
/// that does not exist. Whatever is wrong *in* a file is a diagnostic of the [`Outcome`].
pub fn compile(entry: impl Into<Source>, options: &Options) -> Result<Outcome, Error> {
    run::compile(&entry.into(), options, Ir::of_run).map(Outcome::new)
}

/// Evaluates an IR further, with the inputs and run-time state in `options`. No template is read.
///
/// ```
/// use toscac::{Options, Source};
///
/// let template = "
/// heat_template_version: 2021-04-16
/// resources: {server: {type: OS::Heat::None}}
/// outputs: {id: {value: {get_resource: server}}}
/// ";
/// let compiled = toscac::compile(Source::memory("stack.yaml", template), &Options::new())?;
/// let ir = Source::memory("ir.json", compiled.ir().unwrap().to_json());
///
/// let state = Source::memory("state.json", r#"{"nodes": {"server": {"id": "f81d4fae"}}}"#);
/// let resolved = toscac::resolve(ir, &Options::new().state(state))?;
/// let json: serde_json::Value = serde_json::from_str(&resolved.ir().unwrap().to_json())?;
/// assert_eq!(json["outputs"]["id"]["value"], "f81d4fae");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// As for [`compile`]. A damaged IR is a diagnostic.
pub fn resolve(ir: impl Into<Source>, options: &Options) -> Result<Outcome, Error> {
    run::resolve(&ir.into(), options, Ir::of_run).map(Outcome::new)
}

/// Shows an IR's values as far as they are known, and what the others wait for. Of `options`, the limits and
/// [`files`](Options::files) count.
///
/// ```
/// use toscac::{Options, Source};
///
/// let template = "
/// heat_template_version: 2021-04-16
/// parameters: {name: {type: string}}
/// outputs: {names: {value: [db, {get_param: name}]}}
/// ";
/// let options = Options::new();
/// let compiled = toscac::compile(Source::memory("stack.yaml", template), &options)?;
/// let shown = toscac::show(compiled.ir().unwrap(), &options)?;
/// let names = shown.view().unwrap().at("/outputs/names/value")?;
/// assert_eq!(names.at("/0")?.to_json(), "\"db\"\n");
/// assert!(names.at("/1")?.to_json().contains("$unknown"));
/// # Ok::<(), toscac::Error>(())
/// ```
///
/// # Errors
///
/// As for [`resolve`].
pub fn show(ir: impl Into<Source>, options: &Options) -> Result<Outcome<View>, Error> {
    run::read(&ir.into(), options, View::of_run).map(Outcome::new)
}

/// Tells what differs between two IRs. `options` count as for [`show`].
///
/// ```
/// use toscac::{Options, Source};
///
/// let template = "
/// heat_template_version: 2021-04-16
/// resources: {port: {type: OS::Heat::Value, properties: {value: 80}}}
/// ";
/// let options = Options::new();
/// let old = toscac::compile(Source::memory("stack.yaml", template), &options)?;
/// let new = toscac::compile(Source::memory("stack.yaml", template.replace("80", "443")), &options)?;
/// let compared = toscac::diff(old.ir().unwrap(), new.ir().unwrap(), &options)?;
/// let changes = compared.diff().unwrap().changes();
/// assert_eq!(changes[0].to_string(), "~ /nodes/port/properties/value: 80 -> 443");
/// # Ok::<(), toscac::Error>(())
/// ```
///
/// # Errors
///
/// As for [`resolve`].
pub fn diff(old: impl Into<Source>, new: impl Into<Source>, options: &Options) -> Result<Outcome<Diff>, Error> {
    Diff::between(&old.into(), &new.into(), options).map(Outcome::new)
}

/// Opens the deployment of an IR at the point that its journal has come to. Of `options`, the inputs bind those of the
/// workflow, and else the service's open ones; an input that is still open then takes its default.
///
/// ```
/// use toscac::{Options, Report, Source, Workflow};
///
/// let template = "
/// heat_template_version: 2021-04-16
/// resources: {disk: {type: OS::Cinder::Volume, properties: {size: '10'}}}
/// outputs: {id: {value: {get_resource: disk}}}
/// ";
/// let options = Options::new();
/// let compiled = toscac::compile(Source::memory("stack.yaml", template), &options)?;
/// let opened = toscac::next(compiled.ir().unwrap(), &Workflow::named("deploy"), &options)?;
/// let mut deployment = opened.into_deployment().unwrap();
///
/// let tasks = deployment.tasks().next().unwrap().tasks();
/// assert_eq!(tasks[0].properties["size"], 10);
/// let answer = deployment.report(&Report::done(&tasks[0]).id("f81d4fae"));
/// assert_eq!(answer.next().unwrap().outputs().unwrap()["id"], "f81d4fae");
/// # Ok::<(), toscac::Error>(())
/// ```
///
/// # Errors
///
/// As for [`resolve`]. A damaged journal is a diagnostic.
pub fn next(ir: impl Into<Source>, workflow: &Workflow, options: &Options) -> Result<Outcome<Deployment>, Error> {
    Deployment::open(&ir.into(), workflow, options).map(Outcome::new)
}

/// Compiles `entry`, and tells how the value at a JSON Pointer of its [`View`] came to be.
///
/// ```
/// use toscac::{Detail, Options};
///
/// let template = "
/// heat_template_version: 2021-04-16
/// parameters: {size: {type: number, default: 10}}
/// outputs: {size: {value: {get_param: size}}}
/// ";
/// let options = Options::new().files([("stack.yaml", template)]).input("size", "20");
/// let explained = toscac::why("stack.yaml", "/outputs/size", Detail::Short, &options)?;
/// assert!(explained.origin().unwrap().to_string().contains("lost: default of size = 10"));
/// # Ok::<(), toscac::Error>(())
/// ```
///
/// # Errors
///
/// As for [`compile`], and [`Error::BadPointer`] if the pointer leads nowhere.
pub fn why(
    entry: impl Into<Source>,
    pointer: &str,
    detail: Detail,
    options: &Options,
) -> Result<Outcome<Origin>, Error> {
    Origin::find(&entry.into(), pointer, detail, options).map(Outcome::new)
}

/// Says what changing a deployment from one IR to another will do. Of `options`, the limits,
/// [`files`](Options::files) and the [`state`](Options::state) of `old` count.
///
/// ```
/// use toscac::{Effect, Options, Source};
///
/// let template = "
/// heat_template_version: 2021-04-16
/// resources: {disk: {type: OS::Cinder::Volume, properties: {size: 10, availability_zone: east}}}
/// ";
/// let options = Options::new();
/// let old = toscac::compile(Source::memory("stack.yaml", template), &options)?;
/// let new = toscac::compile(Source::memory("stack.yaml", template.replace("east", "west")), &options)?;
/// let planned = toscac::plan(old.ir().unwrap(), new.ir().unwrap(), &options)?;
/// let changes = planned.plan().unwrap().changes();
/// assert_eq!((changes[0].node.as_str(), changes[0].action), ("disk", Effect::Replace));
/// # Ok::<(), toscac::Error>(())
/// ```
///
/// # Errors
///
/// As for [`resolve`].
pub fn plan(old: impl Into<Source>, new: impl Into<Source>, options: &Options) -> Result<Outcome<Plan>, Error> {
    Plan::between([&old.into(), &new.into()], None, options).map(Outcome::new)
}

/// As [`plan`], with the ids, the attributes and the members of groups that the deployment's `journal` tells.
///
/// # Errors
///
/// As for [`resolve`]. A journal that is damaged, or does not fit `old`, is a diagnostic.
pub fn plan_with_journal(
    old: impl Into<Source>,
    new: impl Into<Source>,
    journal: impl Into<Source>,
    options: &Options,
) -> Result<Outcome<Plan>, Error> {
    Plan::between([&old.into(), &new.into()], Some(&journal.into()), options).map(Outcome::new)
}
