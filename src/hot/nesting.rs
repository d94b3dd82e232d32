//! Supplies nested templates and the members of groups as evaluation asks for them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::declarations::Declarations;
use super::lower::{self, Template};
use super::providers::{Providers, Surroundings};
use super::reading;
use crate::diag::Diagnostic;
use crate::program::{Behaviour, Named, Node, Unit};
use crate::session::{Expand, Place, Session};
use crate::source::{Location, Role};
use crate::value::Text;
use crate::yaml;

pub struct Nesting {
    providers: Providers,
    declarations: Declarations,
    /// A file is lowered again only for a place where the registry gives its resources other providers.
    lowered: Named<Vec<Template>>,
    /// By its path, each template in use: its file, unless it is the entry, and its unit.
    in_use: FxHashMap<Vec<Text>, (Option<Location>, Arc<Unit>)>,
}

impl Nesting {
    pub fn new(providers: Providers, declarations: Declarations, entry: &Unit) -> Self {
        // Only a node with a unit behind it is ever looked up, and the entry may be large.
        let plain = [Behaviour::Runtime, Behaviour::Value, Behaviour::None];
        let nodes = entry.nodes.iter().filter(|(_, node)| !plain.contains(&node.behaviour));
        let nodes = nodes.map(|(name, node)| (name.clone(), node.clone())).collect();
        let entry = Arc::new(Unit { nodes, ..Unit::default() });
        let in_use = FxHashMap::from_iter([(Vec::new(), (None, entry))]);
        Self { providers, declarations, lowered: Named::default(), in_use }
    }

    /// The nested templates that hold the node at `path`.
    fn templates_around(&self, path: &[Text]) -> Vec<Location> {
        (1..path.len()).filter_map(|length| self.in_use.get(&path[..length])?.0.clone()).collect()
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
        self.lowered.entry(name.clone()).or_default().push(template);
        unit
    }

    /// The innermost template that holds the node at `path`, and the path from there: a resource, and then members.
    fn holder<'p>(&self, path: &'p [Text]) -> Option<(Arc<Unit>, &'p [Text])> {
        (0..path.len()).rev().find_map(|length| Some((self.in_use.get(&path[..length])?.1.clone(), &path[length..])))
    }
}

impl Expand for Nesting {
    fn unit(&mut self, session: &mut Session<'_>, file: &Text, place: Place<'_>) -> Arc<Unit> {
        let Some((location, _)) = self.providers.templates.get(file).cloned() else {
            return Arc::new(lower::broken());
        };
        let mut templates = self.templates_around(place.path);
        templates.push(location.clone());
        let mut unit = self.lower(session, file, Surroundings { path: place.path, templates: &templates });
        if let Some((holder, [resource, members @ ..])) = self.holder(place.path)
            && let Some(node) = holder.nodes.get(resource)
        {
            conceal_passed(session, node, &unit);
            if members.is_empty() {
                for fault in self.providers.facade_faults(&mut session.catalog, node, &unit) {
                    Arc::make_mut(&mut unit).faults.push(fault);
                }
            }
        }
        self.in_use.insert(place.path.to_vec(), (Some(location), unit.clone()));
        unit
    }

    fn member(&mut self, session: &mut Session<'_>, type_name: &Text, place: Place<'_>) -> Node {
        let mut node = Node { type_name: type_name.clone(), at: place.at, ..Node::default() };
        let Some((name, path)) = place.path.split_last() else { return node };
        let provider = Providers::named_file(session, type_name, place.at).unwrap_or_else(|| {
            let templates = self.templates_around(place.path);
            self.providers.registered(type_name, name, Surroundings { path, templates: &templates })
        });
        self.providers.equip(session, &mut node, provider, place.at);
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
    let Some(properties) = node.properties.named().filter(|_| template.inputs.values().any(|it| it.hidden)) else {
        return;
    };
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
