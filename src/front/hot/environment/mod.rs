//! Reads the environment files of a run, in order, into one.

mod alone;
mod merge;
mod registry;
mod sinks;
mod unused;

pub use alone::{check_environment, mapped_elsewhere};
use merge::Strategy;
pub use registry::{Provider, Registry, Surroundings, TemplateFile, is_template_name};

use super::keynames::ENVIRONMENT;
use super::{Version, reading};
use crate::base::diag::{Code, Diagnostic};
use crate::base::source::{Location, Sources, Span};
use crate::base::value::Text;
use crate::ir::{Named, Unit};
use crate::session::{Given, Session};
use crate::syntax::yaml::{Node, Typing};

#[derive(Default)]
pub struct Environment {
    /// Each parameter's settings, in the order of the files.
    parameters: Named<Vec<Given>>,
    defaults: Named<Vec<Given>>,
    /// How each parameter's settings are merged, and where it is first set.
    strategies: Named<(Strategy, Span)>,
    /// By parameter, where a later file asks for another strategy. That counts only if a template declares it.
    conflicts: Vec<(Text, Diagnostic)>,
    /// The items of `encrypted_param_names`.
    encrypted: Vec<(Text, Span)>,
    pub registry: Registry,
    /// Whether a file could not be read, so that no type can be called unknown.
    pub incomplete: bool,
}

impl Environment {
    pub fn read(session: &mut Session<'_>, files: &[Location]) -> Self {
        let mut environment = Self::default();
        for at in files {
            let flag = format!("-e {}", session.sources.display_name_of(at));
            let named_at = session.flag_span(&flag);
            let Some((_, document)) = session.open_environment(at, named_at) else {
                environment.incomplete = true;
                continue;
            };
            let mut found = reading::yaml_faults(&document);
            environment.add(&session.sources, document.root(), &mut found);
            session.sink.extend(found);
        }
        environment
    }

    fn add(&mut self, sources: &Sources<'_>, root: Node<'_>, out: &mut Vec<Diagnostic>) {
        let sections = ENVIRONMENT.rows.iter().map(|row| row.name);
        let fields = reading::sections(&ENVIRONMENT, Version::LATEST, root, sections, out);
        reading::refuse_empty(ENVIRONMENT.rows, root, out);
        let strategies = Strategy::read(fields.entries("parameter_merge_strategies"), out);
        for (section, are_defaults) in [("parameters", false), ("parameter_defaults", true)] {
            for (key, value) in fields.entries(section).filter(|(_, value)| !value.is_null()) {
                let name = reading::name(key);
                let conflict = self.fix_strategy(&name, key.span(), &strategies);
                self.conflicts.extend(conflict.map(|error| (name.clone(), error)));
                let given = Given { value: value.to_value(Typing::Heat), name_at: key.span(), value_at: value.span() };
                let settings = if are_defaults { &mut self.defaults } else { &mut self.parameters };
                settings.get_or_default(name).push(given);
            }
        }
        self.incomplete |= reading::is_lost(&fields, root, "resource_registry");
        if let Some(registry) = fields.get("resource_registry") {
            self.registry.add(sources, registry, out);
        }
        fields.items("event_sinks").for_each(|sink| sinks::check(sink, out));
        self.encrypted.extend(fields.items("encrypted_param_names").map(|item| (reading::name(item), item.span())));
    }

    /// An error for each of the `encrypted_param_names` that the entry does not declare.
    pub fn unknown_encrypted_names(&self, entry: &Unit) -> impl Iterator<Item = Diagnostic> {
        let unknown = self.encrypted.iter().filter(|(name, _)| !entry.broken && !entry.inputs.contains_key(name));
        unknown
            .map(|(name, at)| Diagnostic::undeclared(Code::UnknownInput, *at, "parameter", name, entry.inputs.keys()))
    }

    pub fn has_default(&self, name: &str) -> bool {
        self.defaults.contains_key(name)
    }

    /// The parameters that it sets or gives a default.
    pub fn names(&self) -> impl Iterator<Item = &Text> {
        self.parameters.keys().chain(self.defaults.keys())
    }

    /// The parameters that it gives a default.
    pub fn defaulted(&self) -> impl Iterator<Item = &Text> {
        self.defaults.keys()
    }

    /// Keeps the values of a parameter out of quoted source lines.
    pub fn conceal(&self, sources: &mut Sources<'_>, name: &str) {
        let settings = self.parameters.get(name).into_iter().chain(self.defaults.get(name)).flatten();
        settings.for_each(|setting| sources.conceal(setting.value_at));
    }
}
