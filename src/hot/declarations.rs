//! The parameters that the templates of a run declare, as far as an environment is concerned with them.

use rustc_hash::FxHashSet;

use super::environment::{Environment, is_template_name};
use super::reading;
use crate::program::{Named, Unit};
use crate::session::Session;
use crate::source::{Location, Role, Sources};
use crate::value::Text;
use crate::yaml::Node;

/// Each name, and whether any template hides it.
#[derive(Default)]
pub struct Declarations(Named<bool>);

impl Declarations {
    /// Notes a unit's parameters, and conceals the environment's values for the hidden ones.
    pub fn add(&mut self, unit: &Unit, environment: &Environment, sources: &mut Sources<'_>) {
        for (name, input) in &unit.inputs {
            let hidden = self.0.entry(name.clone()).or_default();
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
        if is_whole && environment.defaulted().any(|name| !self.0.contains_key(name)) {
            let others = parameter_types(session, unexpanded);
            let is_declared = |name: &str| self.0.contains_key(name) || others.contains_key(name);
            session.sink.extend(environment.unused_defaults(is_declared, self.0.keys().chain(others.keys())));
        }
    }
}

/// The type of each parameter of these templates and of the files that they name, without lowering any. The first
/// declaration counts, and what cannot be read is passed over.
pub fn parameter_types(session: &mut Session<'_>, mut files: Vec<Location>) -> Named<Text> {
    let (mut types, mut seen) = (Named::default(), FxHashSet::default());
    files.reverse();
    while let Some(at) = files.pop() {
        let Some(file) = session.sources.load(&at, Role::Data).ok().filter(|file| seen.insert(*file)) else { continue };
        let Some(document) = session.parse(file, &mut Vec::new()) else { continue };
        for (key, parameter) in document.root().get("parameters").into_iter().flat_map(Node::entries) {
            let type_name = parameter.get("type").and_then(Node::text);
            types.entry(reading::name(key)).or_insert_with(|| type_name.cloned().unwrap_or_default());
        }
        let mut parts = Vec::from_iter(document.root().get("resources"));
        while let Some(part) = parts.pop() {
            parts.extend(part.entries().map(|(_, value)| value));
            let nested = part.get("type").and_then(Node::text).filter(|name| is_template_name(name));
            files.extend(nested.and_then(|name| session.sources.find(file, name).ok()));
        }
    }
    types
}
