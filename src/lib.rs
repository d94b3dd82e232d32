//! A compiler from TOSCA and OpenStack HOT to one normalized JSON IR.
//!
//! [`compile`] checks a template and evaluates all of it that can be known. [`resolve`] takes that IR further, as
//! inputs and run-time facts arrive. Both take [`Options`], and give an [`Outcome`] with [`Diagnostic`]s and an [`Ir`].
//! [`show`] gives an IR's values as far as they are known, and [`diff`] what differs between two IRs.
//! [`next`] opens a [`Deployment`], which says what a deployer has to do, and [`plan`] what a change will do to it.
//! [`why`] tells how one value came to be.
//!
//! ```
//! use toscac::Options;
//!
//! let template = "
//! heat_template_version: 2021-04-16
//! parameters: {name: {type: string}}
//! outputs:
//!   greeting:
//!     value: {list_join: [' ', [{get_file: greeting.txt}, {get_param: name}]]}
//! ";
//! let options = Options::new().files([("stack.yaml", template), ("greeting.txt", "Hello")]).input("name", "world");
//! let outcome = toscac::compile("stack.yaml", &options)?;
//! assert!(outcome.diagnostics().is_empty());
//!
//! let ir: serde_json::Value = serde_json::from_str(&outcome.ir().unwrap().to_json())?;
//! assert_eq!(ir["outputs"]["greeting"]["value"], "Hello world");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Without [`Options::files`], paths name files on the disk. A run reads no `toscac.toml`, prints nothing, writes no
//! file, and takes the stack that it needs from the heap, so it may run on any thread.

#![warn(missing_docs)]

mod api;
mod app;
mod base;
mod deploy;
mod eval;
mod front;
mod functions;
mod host;
mod ir;
mod lint;
mod session;
mod syntax;
mod view;
mod yaql;

pub use api::{
    Action, Change, Deployment, Detail, Diagnostic, Diff, Effect, Error, Ir, Label, Next, NodeChange, Options, Origin,
    Outcome, Place, Plan, Reason, Report, Severity, Source, Task, View, Workflow, compile, diff, next, plan,
    plan_with_journal, resolve, show, why,
};
#[doc(hidden)]
pub use app::cli::{check_silently, command_line};
