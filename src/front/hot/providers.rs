//! Finds what provides each resource's type, and words the error if nothing does.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::declarations::glance_at;
use super::environment::{Environment, Provider, Surroundings, TemplateFile, is_template_name, mapped_elsewhere};
use super::facade::Facade;
use super::resource_types::{ResourceType, ResourceTypes};
use super::schemas::Schemas;
use crate::base::diag::{Code, Diagnostic, did_you_mean, message};
use crate::base::source::{FileId, Location, Role, Span};
use crate::base::value::Text;
use crate::ir::{Behaviour, Named, Node, TypeInfo};
use crate::session::{Index, Session, Symbol};

/// What all templates of a run are lowered against.
pub struct Providers {
    pub environment: Environment,
    pub schemas: Schemas,
    types: ResourceTypes,
    /// Each template that a node has as its `provider`, by that name, with the first place that names it.
    pub templates: Named<(Location, Span)>,
    names: FxHashMap<Location, Text>,
    /// The yaql expressions that have parsed. Sibling templates repeat the same few.
    pub sound_queries: FxHashSet<Text>,
}

impl Providers {
    pub fn new(environment: Environment, types: ResourceTypes) -> Self {
        let (schemas, templates, names, sound_queries) = Default::default();
        Self { environment, schemas, types, templates, names, sound_queries }
    }

    /// Lists every type by its name. Those that are used get their parts when a node is equipped.
    pub fn index_types(&self, index: &mut Index) {
        for name in self.environment.registry.names().chain(self.types.names()) {
            index.add_type(None, Symbol::new(Symbol::RESOURCE_TYPES, name));
        }
    }

    /// The provider of the resource `name`, whose type is written at `at`.
    pub fn find(
        &self,
        session: &Session<'_>,
        (type_name, at): (&Text, Span),
        name: &Text,
        around: Surroundings<'_>,
    ) -> Provider {
        let is_plugin = |name: &str| self.types.contains(name);
        let search = self.environment.registry.search(name, around, &is_plugin);
        if !is_template_name(type_name) {
            return search.provider(type_name);
        }
        let from = if at.file.is_data() { FileId::ENTRY } else { at.file };
        match session.sources.find(from, type_name) {
            Ok(file) => {
                search.instead_of_file().unwrap_or(Provider::Template(TemplateFile { file, named_at: at, entry: None }))
            }
            Err(error) => Provider::Unavailable(Box::new(Diagnostic::unloadable(&error, at))),
        }
    }

    /// What the registry makes of a type that is no file's name, for the resource `name`.
    pub fn registered(&self, type_name: &Text, name: &Text, around: Surroundings<'_>) -> Provider {
        self.environment.registry.search(name, around, &|name| self.types.contains(name)).provider(type_name)
    }

    /// Tells a node, whose type is written at `at`, what provides it. Gives the resource type, if that is one.
    pub fn equip(
        &mut self,
        session: &mut Session<'_>,
        node: &mut Node,
        provider: Provider,
        at: Span,
    ) -> Option<Rc<ResourceType>> {
        match provider {
            Provider::Plugin(name) => {
                let plugin = self.types.get(&name, &mut self.schemas, &mut session.catalog)?;
                node.provider = Some(name).filter(|name| *name != node.type_name);
                (node.behaviour, node.schema) = (plugin.behaviour, plugin.properties);
                node.faults.extend(plugin.outdated(at));
                if let Some(index) = &mut session.index {
                    index.add_type(None, plugin.symbol(&node.type_name, &session.catalog));
                }
                return Some(plugin);
            }
            Provider::Template(TemplateFile { file, named_at, .. }) => {
                if session.index.is_some()
                    && let Ok(loaded) = session.sources.load(&file, Role::Template)
                {
                    session.link(at, Span::start_of(loaded));
                    session.link(named_at, Span::start_of(loaded));
                }
                node.provider = Some(self.template_name(session, file, named_at));
                node.behaviour = Behaviour::Template;
            }
            Provider::Enclosing(file) => {
                let message = format!("`{}` is nested in itself", session.sources.ir_name_of(&file));
                let error = Diagnostic::error(Code::RecursiveTemplate, node.at, message);
                node.faults.push(error.help("give this node, or one of those that lead to it, another type"));
            }
            Provider::Unavailable(error) => node.faults.push(*error),
            Provider::Nothing(_) if self.environment.incomplete || self.types.incomplete => {}
            Provider::Nothing(mapped) => {
                let unused = mapped.is_none().then(|| mapped_elsewhere(session, &node.type_name)).flatten();
                node.faults.push(self.unknown_type(&node.type_name, mapped, at).help_if(unused));
            }
        }
        None
    }

    /// What the `chosen` template must stand in for: whatever else would provide the type to the resource `name`.
    pub fn facade(
        &mut self,
        session: &mut Session<'_>,
        (type_name, chosen): (&Text, &Provider),
        name: &Text,
        around: Surroundings<'_>,
    ) -> Option<Facade> {
        let is_plugin = |name: &str| self.types.contains(name);
        match self.environment.registry.search(name, around, &is_plugin).runner_up(type_name, chosen)? {
            Provider::Plugin(name) => Some(self.types.get(&name, &mut self.schemas, &mut session.catalog)?.facade()),
            Provider::Template(TemplateFile { file, .. }) => {
                let document = glance_at(session, &file)?;
                Some(Facade::of_template(session.sources.ir_name_of(&file).into(), document.root(), &self.environment))
            }
            _ => None,
        }
    }

    /// The file's name in the IR. Files under different `-I` folders may share one, and are then numbered.
    fn template_name(&mut self, session: &mut Session<'_>, file: Location, named_at: Span) -> Text {
        if let Some(name) = self.names.get(&file) {
            return name.clone();
        }
        let plain = session.sources.ir_name_of(&file);
        let (mut name, mut number) = (Text::from(&plain), 1);
        while self.templates.contains_key(&name) {
            number += 1;
            name = format!("{plain}#{number}").into();
        }
        session.catalog.types.insert(name.clone(), Arc::new(TypeInfo { any_attribute: true, ..TypeInfo::default() }));
        self.templates.insert(name.clone(), (file.clone(), named_at));
        self.names.insert(file, name.clone());
        name
    }

    fn unknown_type(&self, written: &Text, mapped: Option<(Text, Span)>, at: Span) -> Diagnostic {
        let name = mapped.as_ref().map_or(written, |(name, _)| name);
        let advice = if [".yml", ".json", ".hot"].iter().any(|ending| name.ends_with(ending)) {
            "Heat takes a file for a template only if its name ends in `.yaml` or `.template`"
        } else {
            "map it in the `resource_registry` of an environment (`-e`), or describe it with `--resource-types`"
        };
        let known = self.environment.registry.names().chain(self.types.names());
        let error = Diagnostic::error(Code::UnknownType, at, format!("no resource type is named `{written}`"))
            .help(advice)
            .help_if(did_you_mean(name, known));
        match mapped {
            Some((name, mapped_at)) => Diagnostic {
                message: message!("the type `{written}` is mapped to `{name}`, which nothing provides"),
                ..error.label(mapped_at, "it is mapped here")
            },
            None => error,
        }
    }
}
