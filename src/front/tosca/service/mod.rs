//! A service template, lowered to a unit. It asks for types, and knows nothing of other services.

mod activity;
mod count;
mod directive;
mod group;
mod input_artifact;
pub mod mapped;
mod matching;
mod node;
mod operation;
mod output_mapping;
mod overlay;
mod parameter;
mod policy;
mod relationship;
mod requirement;
mod target;
pub mod template;
pub mod trigger;
pub mod unit;
pub mod workflow;

use rustc_hash::FxHashSet;

use self::template::Template;
use self::workflow::WorkflowDefinition;
use crate::base::diag::{Code, Habit};
use crate::base::value::{Text, Value};
use crate::front::tosca::files::reader::Reader;
use crate::front::tosca::grammar::{text, written};
use crate::front::tosca::types::definition::Definitions;
use crate::front::tosca::types::values::scope::Scope;
use crate::ir::Named;
use crate::syntax::grammar::Fields;
use crate::syntax::yaml::Node;

/// All that the parts of a service can name.
pub struct Service<'d> {
    pub fields: Fields<'d>,
    pub inputs: Definitions<'d>,
    pub nodes: Named<Template<'d>>,
    pub relationships: Named<Template<'d>>,
    pub groups: Named<Template<'d>>,
    pub workflows: Named<WorkflowDefinition<'d>>,
    pub outputs: Definitions<'d>,
    /// The requirements that `substitution_mappings` hand to the outside, each after its node.
    pub mapped: FxHashSet<(Text, Text)>,
}

impl<'d> Service<'d> {
    pub fn scope(&self) -> Scope<'_, 'd> {
        Scope::of_service(&self.fields)
    }

    /// The node that a mapping names in the dialect's own way, if none has just that name.
    pub fn mapped_node(&self, reader: &Reader<'_, '_>, name: Node<'_>) -> Option<&Template<'d>> {
        let name =
            name.text().filter(|name| reader.follows(Habit::SquashedNames) && !self.nodes.contains_key(*name))?;
        let squashed = |name: &str| name.replace([' ', '.', '-'], "").to_lowercase();
        self.nodes.iter().find(|(other, _)| squashed(other) == *name).map(|(_, node)| node)
    }

    /// What a mapping says, with its node named as the IR names it.
    pub fn mapping(&self, reader: &Reader<'_, '_>, body: Node<'_>) -> Value {
        let node = body.items().next().and_then(|name| self.mapped_node(reader, name));
        node.map_or_else(
            || written(body),
            |node| Value::list([text(node.key).into()].into_iter().chain(body.items().skip(1).map(written))),
        )
    }

    pub fn is_mapped(&self, node: &Template<'_>, requirement: &Text) -> bool {
        self.mapped.contains(&(text(node.key), requirement.clone()))
    }
}

/// The node template that a scalar in the `substitution_mappings` names.
pub fn node_named<'a, 'd>(
    reader: &mut Reader<'d, '_>,
    service: &'a Service<'d>,
    name: Node<'d>,
) -> Option<&'a Template<'d>> {
    service.mapped_node(reader, name).or_else(|| template_named(reader, service, name, Among::Nodes))
}

/// The template that a scalar names.
fn template_named<'a, 'd>(
    reader: &mut Reader<'d, '_>,
    service: &'a Service<'d>,
    name: Node<'d>,
    among: Among,
) -> Option<&'a Template<'d>> {
    let spelt = name.text()?;
    let or_group = among == Among::NodesAndGroups;
    let groups = or_group.then_some(&service.groups);
    let found = service.nodes.get(spelt).or_else(|| groups?.get(spelt));
    match found {
        Some(template) => reader.link(name, template.key),
        None if service.fields.is_broken("node_templates") || or_group && service.fields.is_broken("groups") => {}
        None => {
            let message = format!("no node template {}is named `{spelt}`", if or_group { "or group " } else { "" });
            let known = groups.into_iter().flat_map(Named::keys).chain(service.nodes.keys());
            reader.report(reader.unknown(Code::UnknownNode, name, message, known));
        }
    }
    found
}

/// Which templates a name may mean.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Among {
    Nodes,
    NodesAndGroups,
}

/// The name and the body of a file's service.
pub fn service_of<'d>(root: &Fields<'d>) -> Option<(Node<'d>, Node<'d>)> {
    root.entry("topology_template").or_else(|| root.entry("service_template"))
}
