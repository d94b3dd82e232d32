//! Supplies nested templates and the members of groups as evaluation asks for them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::declarations::Declarations;
use super::environment::{Provider, Surroundings, TemplateFile, is_template_name};
use super::lower::{self, Template};
use super::providers::Providers;
use super::{reading, stack_name};
use crate::base::diag::Diagnostic;
use crate::base::source::{Role, without_password};
use crate::base::value::Text;
use crate::ir::{Behaviour, Named, Node, Unit};
use crate::session::{Expand, Session, Site};
use crate::syntax::yaml;

pub struct Nesting {
    providers: Providers,
    declarations: Declarations,
    /// A file is lowered again only for a place where the registry gives its resources other providers.
    lowered: Named<Vec<Template>>,
    /// By its path, each template in use.
    in_use: FxHashMap<Vec<Text>, InUse>,
    /// By its path, the type of each member that is a template.
    member_types: FxHashMap<Vec<Text>, Text>,
}

struct InUse {
    unit: Arc<Unit>,
    /// See [`TemplateFile::entry`].
    entry: Option<Text>,
}

impl Nesting {
    pub fn new(providers: Providers, declarations: Declarations, entry: &Unit) -> Self {
        // Only a node with a unit behind it is ever looked up, and the entry may be large.
        let plain = [Behaviour::Runtime, Behaviour::Value, Behaviour::None];
        let nodes = entry.nodes.iter().filter(|(_, node)| !plain.contains(&node.behaviour));
        let nodes = nodes.map(|(name, node)| (name.clone(), node.clone())).collect();
        let entry = Arc::new(Unit { nodes, ..Unit::default() });
        let in_use = FxHashMap::from_iter([(Vec::new(), InUse { unit: entry, entry: None })]);
        Self { providers, declarations, lowered: Named::default(), in_use, member_types: FxHashMap::default() }
    }

    /// The registry's entries that have given the templates around the node at `path`.
    fn used_entries(&self, path: &[Text]) -> Vec<Text> {
        (1..path.len()).filter_map(|length| self.in_use.get(&path[..length])?.entry.clone()).collect()
    }

    /// The type of the resource or member at `path`, unless that is a file's name.
    fn registered_type(&self, path: &[Text]) -> Option<Text> {
        let type_name = match self.holder(path)? {
            (holder, [resource]) => holder.nodes.get(resource)?.type_name.clone(),
            _ => self.member_types.get(path)?.clone(),
        };
        (!is_template_name(&type_name)).then_some(type_name)
    }

    fn lower(&mut self, session: &mut Session<'_>, name: &Text, around: Surroundings<'_>) -> Arc<Unit> {
        let earlier = self.lowered.get(name).into_iter().flatten().find(|it| it.holds_in(&self.providers, around));
        if let Some(template) = earlier {
            return template.unit.clone();
        }
        let (file, named_at) = self.providers.templates[name].clone();
        let mut faults = Vec::new();
        let document = match session.sources.load(&file, Role::Template) {
            Ok(file) => session.parse(file, &mut faults),
            Err(error) => {
                faults.push(Diagnostic::unloadable(&error, named_at));
                None
            }
        };
        let template = lower::nested(session, &mut self.providers, document.as_deref(), around, faults);
        let unit = template.unit.clone();
        self.declarations.add(&unit, &self.providers.environment, &mut session.sources);
        self.lowered.get_or_default(name.clone()).push(template);
        unit
    }

    /// The innermost template that holds the node at `path`, and the path from there: a resource, and then members.
    fn holder<'p>(&self, path: &'p [Text]) -> Option<(Arc<Unit>, &'p [Text])> {
        (0..path.len()).rev().find_map(|length| Some((self.in_use.get(&path[..length])?.unit.clone(), &path[length..])))
    }
}

impl Expand for Nesting {
    fn unit(&mut self, session: &mut Session<'_>, file: &Text, site: Site<'_>) -> Arc<Unit> {
        let Some((name, path)) = site.path.split_last() else { return Arc::new(lower::broken()) };
        if !self.providers.templates.contains_key(file) {
            return Arc::new(lower::broken());
        }
        let mut used_entries = self.used_entries(site.path);
        let (mut entry, mut facade) = (None, None);
        if let Some(type_name) = self.registered_type(site.path) {
            let around = Surroundings { path, used_entries: &used_entries };
            let provider = self.providers.registered(&type_name, name, around);
            facade = self.providers.facade(session, (&type_name, &provider), name, around);
            if let Provider::Template(TemplateFile { entry: used, .. }) = provider {
                entry = used;
            }
        }
        used_entries.extend(entry.clone());
        let mut unit = self.lower(session, file, Surroundings { path: site.path, used_entries: &used_entries });

        let mut faults = Vec::new();
        if let Some((holder, [resource, members @ ..])) = self.holder(site.path)
            && let Some(node) = holder.nodes.get(resource)
        {
            conceal_passed(session, node, &unit);
            if members.is_empty() {
                faults.extend(stack_name::fault(site.path, site.at));
            }
        }
        if !unit.broken
            && let Some(facade) = facade
        {
            faults.extend(facade.differences(&unit, &self.providers.environment, site.at));
        }
        if !faults.is_empty() {
            Arc::make_mut(&mut unit).faults.extend(faults);
        }
        self.in_use.insert(site.path.to_vec(), InUse { unit: unit.clone(), entry });
        unit
    }

    fn member(&mut self, session: &mut Session<'_>, type_name: &Text, site: Site<'_>) -> Node {
        let mut node = Node { type_name: type_name.clone(), at: site.at, ..Node::default() };
        let Some((name, path)) = site.path.split_last() else { return node };
        let around = Surroundings { path, used_entries: &self.used_entries(site.path) };
        let provider = self.providers.find(session, (type_name, site.at), name, around);
        node.type_name = without_password(type_name).as_ref().into();
        self.providers.equip(session, &mut node, provider, site.at);
        if node.behaviour == Behaviour::Template {
            self.member_types.insert(site.path.to_vec(), type_name.clone());
        }
        // Heat validates no stack for a group without members, so the group's name is a fault of each member.
        if let Some((holder, [group])) = self.holder(path) {
            node.faults.extend(holder.nodes.get(group).and_then(|group| stack_name::fault(path, group.at)));
        }
        node
    }

    fn member_patterns(&self, group: &[Text]) -> Vec<Text> {
        self.providers.environment.registry.patterns_within(group)
    }

    fn finish(&mut self, session: &mut Session<'_>) {
        let unexpanded = self.providers.templates.iter().filter(|(name, _)| !self.lowered.contains_key(*name));
        let unexpanded = unexpanded.map(|(_, (file, _))| file.clone()).collect();
        let is_whole = self.lowered.values().flatten().all(|template| !template.unit.broken);
        self.declarations.finish(session, &self.providers.environment, unexpanded, is_whole);
    }
}

/// Conceals what a resource, or a group, passes to the hidden parameters of `template`, where that is written out.
///
/// A name that the template does not declare may be a slip for a hidden one, and its line will be quoted.
fn conceal_passed(session: &mut Session<'_>, node: &Node, template: &Unit) {
    let is_secret = |name: &str| template.inputs.get(name).is_none_or(|input| input.hidden);
    if !template.inputs.values().any(|it| it.hidden) {
        return;
    }
    let Some(properties) = node.properties.named() else { return };
    if node.behaviour == Behaviour::Template {
        let literals = properties.iter().filter(|(name, slot)| is_secret(name) && !slot.expr.has_calls());
        literals.for_each(|(_, slot)| session.sources.conceal(slot.at));
    } else if let Some(document) = session.document(node.at.file).cloned() {
        let passed = properties.iter().filter_map(|(name, slot)| match (name.as_str(), document.node_at(slot.at)?) {
            ("resource_properties", passed) => Some(passed),
            (_, member) => member.get("properties"),
        });
        let secrets = passed.flat_map(yaml::Node::entries).filter(|(key, _)| is_secret(&reading::name(*key)));
        secrets.for_each(|(_, value)| session.sources.conceal(value.span()));
    }
}
