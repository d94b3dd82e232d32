//! What remains of a node.

use std::sync::Arc;

use super::Residual;
use super::unit::each;
use crate::base::thin::Thin;
use crate::base::value::Value;
use crate::eval::check::faults;
use crate::eval::engine::scope::{NodeId, NodeIndex, Owner, Scope};
use crate::eval::engine::slot::Subject;
use crate::eval::engine::{control, nested, state};
use crate::ir::{Capability, Expr, Named, Node, Op, Properties, Relationship, Requirement, Slot};

impl Residual<'_, '_, '_> {
    pub(super) fn node(&mut self, id: NodeId) -> Node {
        let unit = self.ev.unit(id.instance);
        let (node, scope) = (id.index.of(&unit), id.scope());
        self.keep_type(node.provider_or_type());
        let expansion = nested::expand_once(self.ev, id);
        let owes_check = self.ev.semantics.check_node(self.ev, id);
        let condition = node.condition.clone().filter(|_| control::enabled(self.ev, id).is_none());
        let new_fault = expansion.fault.as_deref().filter(|_| node.faults.is_empty());
        let mut kept = Node {
            type_name: node.type_name.clone(),
            provider: node.provider.clone(),
            behaviour: node.behaviour,
            description: node.description.clone(),
            directives: node.directives.clone(),
            without_defaults: node.without_defaults,
            node_filter: node.node_filter.clone(),
            filter: self.setting(id.instance.scope(Owner::Trigger), &node.filter, "node_filter"),
            details: node.details.clone(),
            at: node.at,
            faults: faults::report_faults(self.ev, scope, node.faults.iter().chain(new_fault)).into(),
            metadata: self.setting(scope, &node.metadata, "metadata"),
            condition: self.setting(id.instance.scope(Owner::Unit), &condition, "condition"),
            count: self.setting(scope, &node.count, "count"),
            occurrences: node.occurrences.clone(),
            properties: self.properties(scope, &node.properties),
            schema: node
                .schema
                .filter(|_| owes_check || id.index == NodeIndex::PROTOTYPE)
                .map(|schema| self.keep_schema(schema)),
            attributes: self.attributes(scope, &node.attributes),
            capabilities: self.capabilities(id, &node.capabilities),
            requirements: self.requirements(id, &node.requirements),
            interfaces: self.interfaces(scope, &node.interfaces).into(),
            artifacts: each(&node.artifacts, |_, _, artifact| self.artifact(scope, artifact)).into(),
            external_id: self.setting(scope, &node.external_id, "external_id"),
            deletion_policy: self.setting(scope, &node.deletion_policy, "deletion_policy"),
            update_policy: self.setting(scope, &node.update_policy, "update_policy"),
            substitution: node.substitution.as_ref().map(|it| Box::new(self.substitution(id, it, &expansion))),
            assumed_types: expansion.assumed.as_deref().filter(|_| node.substitution.is_none()).map(Box::from),
            state: state::facts_to_keep(self.ev, id).map(|facts| Box::new(Slot::untyped(Expr::Const(facts), node.at))),
            nested: None,
        };
        self.count(id.instance, &(self.ev.instances.name(id), &kept), node.at);
        kept.nested = expansion.instance.map(|nested| Arc::new(self.unit(nested)));
        kept
    }

    fn properties(&mut self, scope: Scope, properties: &Properties) -> Properties {
        let slot = match properties {
            Properties::Named(slots) => return Properties::Named(self.slots(scope, slots, "property")),
            Properties::Whole(slot) => self.slot(scope, slot, Subject("properties", "")),
        };
        if self.ev.is_viewing() {
            return Properties::Whole(Box::new(slot));
        }
        let named = |key: Option<&Value>, expr| Some((key?.as_text()?.clone(), Slot::untyped(expr, slot.at)));
        let entries = |map: &Value, wrap: fn(Value) -> Expr| {
            let entries = map.as_map().into_iter().flat_map(|map| map.iter());
            entries.filter_map(|(key, value)| named(Some(key), wrap(value.clone()))).collect()
        };
        match &slot.expr {
            Expr::Const(map) if map.is_null() || map.as_map().is_some() => Properties::Named(entries(map, Expr::Const)),
            Expr::Secret(map) if map.as_map().is_some() => Properties::Named(entries(map, Expr::secret)),
            Expr::Map(entries) => Properties::Named(
                entries.iter().filter_map(|(key, value)| named(key.as_known(), value.clone())).collect(),
            ),
            Expr::Call(_) => Properties::Whole(Box::new(slot)),
            // No map at all, in an undecided node: a call keeps it until it counts.
            _ => {
                let always = Expr::call(Op::If, vec![Expr::constant(true), slot.expr], slot.at);
                Properties::Whole(Box::new(Slot::untyped(always, slot.at)))
            }
        }
    }

    fn attributes(&mut self, scope: Scope, all: &Thin<Named<Slot>>) -> Thin<Named<Slot>> {
        if self.are_settled(all) { all.clone() } else { self.slots(scope, all, "attribute").into() }
    }

    fn capabilities(&mut self, id: NodeId, all: &Thin<Named<Capability>>) -> Thin<Named<Capability>> {
        if !all.values().all(|capability| self.is_settled_capability(capability)) {
            let scope = |index| id.scope().with(Owner::Capability(id.index, index));
            return each(all, |index, _, capability| self.capability(scope(index), capability)).into();
        }
        all.values().for_each(|capability| self.keep_type(&capability.type_name));
        all.clone()
    }

    fn requirements(&mut self, id: NodeId, all: &Thin<Vec<Requirement>>) -> Thin<Vec<Requirement>> {
        if !all.iter().all(|requirement| self.is_settled_requirement(requirement)) {
            return (0..).zip(all).map(|(index, requirement)| self.requirement(id, index, requirement)).collect();
        }
        all.iter().filter_map(|it| it.relationship.type_name.as_ref()).for_each(|name| self.keep_type(name));
        all.clone()
    }

    fn capability(&mut self, scope: Scope, capability: &Capability) -> Capability {
        self.keep_type(&capability.type_name);
        Capability {
            type_name: capability.type_name.clone(),
            properties: self.slots(scope, &capability.properties, "property"),
            attributes: self.attributes(scope, &capability.attributes),
            directives: capability.directives.clone(),
            valid_source_types: capability.valid_source_types.clone(),
            valid_relationship_types: capability.valid_relationship_types.clone(),
            occurrences: capability.occurrences.clone(),
            details: capability.details.clone(),
        }
    }

    pub(super) fn relationship(&mut self, scope: Scope, relationship: &Relationship) -> Relationship {
        relationship.type_name.iter().for_each(|name| self.keep_type(name));
        Relationship {
            type_name: relationship.type_name.clone(),
            template: relationship.template.clone(),
            description: relationship.description.clone(),
            metadata: relationship.metadata.clone(),
            properties: self.slots(scope, &relationship.properties, "property"),
            attributes: self.slots(scope, &relationship.attributes, "attribute"),
            interfaces: self.interfaces(scope, &relationship.interfaces),
            artifacts: relationship.artifacts.as_ref().map(|all| each(all, |_, _, it| self.artifact(scope, it)).into()),
        }
    }
}
