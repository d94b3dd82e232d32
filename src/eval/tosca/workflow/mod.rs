//! Derives the `deploy` and `undeploy` workflows from a TOSCA topology (Simple Profile 1.3 §5.8.4, §5.8.5 and §7.2).
//!
//! A node's operations run one after the other, and only once all that it waits for is deployed; to undeploy, once all
//! that waits for it is gone. The nodes of a cycle go through each phase together.

mod plan;
#[cfg(test)]
mod tests;

use self::Phase::{Incoming, Lifecycle, Outgoing};
use self::plan::{Plan, Task};
use crate::base::limits::Exceeded;
use crate::base::value::Text;
use crate::eval::graph::topology::{Topology, name};
use crate::ir::{Activity, Catalog, Implementation, Interface, Named, Node, Step, Tally, Unit, Workflow};

/// An operation, by whose it is.
#[derive(Clone, Copy)]
pub enum Phase {
    /// Of the node's `Standard` interface.
    Lifecycle(&'static str),
    /// Of the `Configure` interface of each relationship that leaves the node.
    Outgoing(&'static str),
    /// Likewise, of each that leads to it.
    Incoming(&'static str),
}

pub struct Recipe {
    pub name: &'static str,
    pub phases: &'static [Phase],
    /// The operation in whose place a substituting service runs its own workflow.
    pub delegated: &'static str,
    pub is_reversed: bool,
}

pub static RECIPES: [Recipe; 2] = [
    Recipe {
        name: "deploy",
        // §7.2.3.3: the target's side is configured with the target, before the source is even created.
        phases: &[
            Lifecycle("create"),
            Outgoing("pre_configure_source"),
            Incoming("pre_configure_target"),
            Lifecycle("configure"),
            Outgoing("post_configure_source"),
            Incoming("post_configure_target"),
            Lifecycle("start"),
            Outgoing("add_target"),
            Outgoing("add_source"),
        ],
        delegated: "create",
        is_reversed: false,
    },
    Recipe {
        name: "undeploy",
        phases: &[Outgoing("remove_target"), Outgoing("remove_source"), Lifecycle("stop"), Lifecycle("delete")],
        delegated: "delete",
        is_reversed: true,
    },
];

/// Replaces the generated workflows. A written one of the same name wins.
pub(super) fn generate(
    unit: &mut Unit,
    topology: &Topology,
    catalog: &Catalog,
    output: &mut Tally,
) -> Result<(), Exceeded> {
    unit.workflows.retain(|_, workflow| !workflow.generated);
    let links = unit.nodes.values().any(may_have_tasks).then(|| Links::of(unit));
    for recipe in &RECIPES {
        if !unit.workflows.contains_key(recipe.name) {
            let plan = links.as_ref().map(|links| Weaver { unit, catalog, links, recipe }.plan(topology));
            let steps = plan.unwrap_or_default().into_steps(output)?;
            unit.workflows.insert(recipe.name.into(), Workflow { generated: true, steps, ..Workflow::default() });
        }
    }
    Ok(())
}

fn may_have_tasks(node: &Node) -> bool {
    let mut relationships = node.requirements.iter().map(|requirement| &requirement.relationship);
    node.nested.is_some() || !node.interfaces.is_empty() || relationships.any(|it| !it.interfaces.is_empty())
}

/// A relationship: its source, and which of that node's requirements it fulfils.
type Link = (usize, usize);

/// For each node, the relationships that have a target and an interface.
struct Links {
    outgoing: Vec<Vec<Link>>,
    incoming: Vec<Vec<Link>>,
}

impl Links {
    fn of(unit: &Unit) -> Self {
        let none = vec![Vec::new(); unit.nodes.len()];
        let mut links = Self { outgoing: none.clone(), incoming: none };
        for (source, node) in unit.nodes.values().enumerate() {
            for (index, requirement) in node.requirements.iter().enumerate() {
                if !requirement.relationship.interfaces.is_empty()
                    && let Some(target) = requirement.node.as_ref().and_then(|target| unit.nodes.get_index_of(target))
                {
                    links.outgoing[source].push((source, index));
                    links.incoming[target].push((source, index));
                }
            }
        }
        links
    }
}

struct Weaver<'a> {
    unit: &'a Unit,
    catalog: &'a Catalog,
    links: &'a Links,
    recipe: &'a Recipe,
}

impl Weaver<'_> {
    fn plan(&self, topology: &Topology) -> Plan {
        let components = &topology.components;
        let mut order: Vec<_> = (0..components.len()).collect();
        let mut earlier = vec![Vec::new(); components.len()];
        for (waiting, component) in components.iter().enumerate() {
            for &awaited in &component.awaited {
                let (first, then) = if self.recipe.is_reversed { (waiting, awaited) } else { (awaited, waiting) };
                earlier[then].push(first);
            }
        }
        if self.recipe.is_reversed {
            order.reverse();
        }
        let mut plan = Plan::default();
        let mut last_steps = vec![None; components.len()];
        for index in order {
            let nodes = &components[index].nodes;
            let tasks = self
                .recipe
                .phases
                .iter()
                .flat_map(|&phase| nodes.iter().flat_map(move |&node| self.tasks(node, phase)));
            let after = earlier[index].iter().filter_map(|&component| last_steps[component]);
            last_steps[index] = plan.add_sequence(name(self.unit, nodes[0]), after, tasks);
        }
        plan
    }

    fn tasks(&self, node: usize, phase: Phase) -> Vec<Task> {
        let (links, operation) = match phase {
            Lifecycle(operation) => return Vec::from_iter(self.node_task(node, operation)),
            Outgoing(operation) => (&self.links.outgoing[node], operation),
            Incoming(operation) => (&self.links.incoming[node], operation),
        };
        links.iter().filter_map(|&link| self.relationship_task(link, operation)).collect()
    }

    fn node_task(&self, node: usize, operation: &'static str) -> Option<Task> {
        let (target, node) = self.unit.nodes.get_index(node)?;
        let (verb, (activity, host)) = match node.nested {
            None => (operation, call(self.catalog, &node.interfaces, "Standard", operation)?),
            Some(_) if operation == self.recipe.delegated => {
                let delegate = Activity::Delegate { workflow: self.recipe.name.into(), inputs: Named::default() };
                (self.recipe.name, (delegate, None))
            }
            Some(_) => return None,
        };
        let step = Step { target: target.clone(), activities: vec![activity], ..Step::default() };
        Some(Task { verb, step, host })
    }

    fn relationship_task(&self, (source, index): Link, operation: &'static str) -> Option<Task> {
        let (source, node) = self.unit.nodes.get_index(source)?;
        let requirement = &node.requirements[index];
        let (activity, host) = call(self.catalog, &requirement.relationship.interfaces, "Configure", operation)?;
        let step = Step {
            target: source.clone(),
            target_relationship: Some(requirement.name.clone()),
            requirement_index: u32::try_from(index).ok(),
            activities: vec![activity],
            ..Step::default()
        };
        Some(Task { verb: operation, step, host })
    }
}

/// The call of an operation that has an implementation, and the host that it runs on.
fn call(
    catalog: &Catalog,
    interfaces: &Named<Interface>,
    role: &str,
    operation: &str,
) -> Option<(Activity, Option<Text>)> {
    let (name, implementation) = implemented(catalog, interfaces, role, operation)?;
    let activity =
        Activity::CallOperation { interface: name.clone(), operation: operation.into(), inputs: Named::default() };
    Some((activity, implementation.host.clone()))
}

/// Whether the last word of an interface's name, or of its type's, is `Standard` or whatever else `role` says.
pub fn has_role(name: &str, role: &str) -> bool {
    name.rsplit(['.', ':']).next() == Some(role)
}

/// The interface that implements an operation of a role.
///
/// TOSCA 2.0 has no normative types, so an interface counts by its name, or else by that of its type or an ancestor.
pub fn implemented<'i>(
    catalog: &Catalog,
    interfaces: &'i Named<Interface>,
    role: &str,
    operation: &str,
) -> Option<(&'i Text, &'i Implementation)> {
    let fits = |name: &Text| has_role(name, role);
    let named = interfaces.iter().filter(|(name, _)| fits(name));
    let derives = |name: &Text| fits(name) || catalog.types.get(name).is_some_and(|it| it.ancestors.iter().any(fits));
    let typed = interfaces.iter().filter(|(_, interface)| interface.type_name.as_ref().is_some_and(derives));
    named.chain(typed).find_map(|(name, it)| Some((name, it.operations.get(operation)?.implementation.as_ref()?)))
}
