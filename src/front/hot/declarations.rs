//! The parameters that the templates of a run declare, as far as an environment is concerned with them.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::environment::{Environment, is_template_name};
use super::reading;
use crate::base::source::{Location, Role, Sources};
use crate::base::value::Text;
use crate::ir::{Named, Unit};
use crate::session::Session;
use crate::syntax::yaml::{Document, Node};

/// Each name, and whether any template hides it.
#[derive(Default)]
pub struct Declarations(Named<bool>);

impl Declarations {
    /// Notes a unit's parameters, and conceals the environment's values for the hidden ones.
    pub fn add(&mut self, unit: &Unit, environment: &Environment, sources: &mut Sources<'_>) {
        for (name, input) in &unit.inputs {
            let hidden = self.0.get_or_default(name.clone());
            if input.hidden && !std::mem::replace(hidden, true) {
                environment.conceal(sources, name);
            }
        }
    }

    /// Warns of the defaults that neither the lowered templates nor the `unexpanded` ones declare, if the lowered
    /// ones are whole. A misspelt name may be that of a secret, so the values of unknown names are concealed.
    pub fn finish(
        &self,
        session: &mut Session<'_>,
        environment: &Environment,
        unexpanded: Vec<Location>,
        is_whole: bool,
    ) {
        for name in environment.names().filter(|name| !self.0.contains_key(*name)) {
            environment.conceal(&mut session.sources, name);
        }
        let may_warn = is_whole && environment.defaulted().any(|name| !self.0.contains_key(name));
        let others = if may_warn { parameter_types(session, unexpanded) } else { Default::default() };
        let is_declared = |name: &str| self.0.contains_key(name) || others.contains_key(name);
        if let Some(tree) = &session.surroundings {
            session.used_defaults = environment.defaults_by_file(&session.sources);
            session.used_defaults.retain(|default| is_declared(&default.1) || tree.used_defaults.contains(default));
        }
        if may_warn {
            let in_tree = FxHashSet::from_iter(session.used_defaults.iter().map(|(_, name)| name.as_str()));
            let is_used = |name: &str| is_declared(name) || in_tree.contains(name);
            session.sink.extend(environment.unused_defaults(is_used, self.0.keys().chain(others.keys())));
        }
    }
}

/// A template that is only looked at, so that neither its faults nor its name come into the result.
pub fn glance_at(session: &mut Session<'_>, at: &Location) -> Option<Arc<Document>> {
    let file = session.sources.load(at, Role::Data).ok()?;
    session.parse(file, &mut Vec::new())
}

enum Step {
    Read(Location),
    Send(Arc<Document>),
}

/// The type of each parameter of these templates and of the files that they name, without lowering any.
///
/// The declaration that Heat's client sends last counts, and it sends a template after those that it names. What cannot
/// be read is passed over.
pub fn parameter_types(session: &mut Session<'_>, files: Vec<Location>) -> Named<Text> {
    let (mut types, mut seen) = (Named::default(), FxHashSet::default());
    let mut steps = Vec::from_iter(files.into_iter().rev().map(Step::Read));
    while let Some(step) = steps.pop() {
        match step {
            Step::Read(at) => {
                let Some(document) = glance_at(session, &at) else { continue };
                let file = document.root().span().file;
                if seen.insert(file) {
                    let named = nested_templates(document.root()).into_iter().rev();
                    steps.push(Step::Send(document.clone()));
                    steps.extend(named.filter_map(|name| session.sources.find(file, name).ok()).map(Step::Read));
                }
            }
            Step::Send(document) => {
                for (key, parameter) in document.root().get("parameters").into_iter().flat_map(Node::entries) {
                    types.insert(
                        reading::name(key),
                        parameter.get("type").and_then(Node::text).cloned().unwrap_or_default(),
                    );
                }
            }
        }
    }
    types
}

/// The files that a template's resources name as types, in the order of the text.
fn nested_templates<'d>(root: Node<'d>) -> Vec<&'d Text> {
    let (mut names, mut parts) = (Vec::new(), Vec::from_iter(root.get("resources")));
    while let Some(part) = parts.pop() {
        parts.extend(part.entries().map(|(_, value)| value));
        names.extend(part.get("type").and_then(Node::text).filter(|name| is_template_name(name)));
    }
    names.reverse();
    names
}
