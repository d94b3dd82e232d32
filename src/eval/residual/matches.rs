//! What remains of the choices that filters make: a requirement's target, and the service that substitutes a node.

use super::Residual;
use crate::eval::engine::nested::Expansion;
use crate::eval::engine::scope::{NodeId, Owner};
use crate::eval::tosca::matching::filter::tests_capabilities;
use crate::eval::tosca::matching::{filter, search};
use crate::eval::tosca::{substitute, targets};
use crate::ir::{Expr, Requirement, Slot, Substitution};

impl Residual<'_, '_, '_> {
    pub(super) fn requirement(&mut self, id: NodeId, index: u32, requirement: &Requirement) -> Requirement {
        let unit = self.ev.unit(id.instance);
        let scope = id.instance.scope(Owner::Relationship(id.index, index));
        let found = search::find_target(self.ev, id, index);
        let filter = match found.target.zip(requirement.filter.as_ref()) {
            Some((_, filter)) if found.waits => Some(filter.clone()),
            Some((target, filter)) => Some(Box::new(targets::verify_filter(self.ev, id, index, target, filter))),
            None => self.setting(scope, &requirement.filter, "node_filter"),
        };
        let capability =
            found.target.and_then(|target| target.node.of(&unit).capabilities.get_index(target.capability? as usize));
        let capability = capability.map(|(name, _)| name).or(requirement.capability.as_ref());
        let capability_choices = if found.waits { requirement.capability_choices.clone() } else { Default::default() };
        let has_chosen = !requirement.capability_choices.is_empty() && !found.waits;
        Requirement {
            name: requirement.name.clone(),
            node: found.target.map(|target| target.node.name(&unit)).or_else(|| requirement.node.clone()),
            capability: if capability_choices.is_empty() { capability.cloned() } else { None },
            capability_choices,
            candidates: found.candidates.iter().map(|node| node.name(&unit)).collect(),
            relationship: self.relationship(scope, &requirement.relationship).into(),
            node_index: self.setting(scope, &requirement.node_index, "node"),
            filter,
            count: self.setting(id.scope(), &requirement.count, "count"),
            allocation: self.slots(scope, &requirement.allocation, "the allocation of").into(),
            matching: requirement.matching,
            node_type: requirement.node_type.clone(),
            capability_type: if has_chosen { None } else { requirement.capability_type.clone() },
            valid_capability_types: requirement.valid_capability_types.clone(),
            valid_target_node_types: requirement.valid_target_node_types.clone(),
            optional: requirement.optional,
            directives: requirement.directives.clone(),
            occurrences: requirement.occurrences.clone(),
            details: requirement.details.clone(),
            at: requirement.at,
        }
    }

    pub(super) fn substitution(
        &mut self,
        id: NodeId,
        substitution: &Substitution,
        expansion: &Expansion,
    ) -> Substitution {
        let (mut filters, mut plain) = (substitution.filters.clone(), substitution.filters.clone());
        plain.retain(|_, filter| !tests_capabilities(&filter.expr));
        for filter in filters.values_mut().filter(|filter| tests_capabilities(&filter.expr)) {
            if let Some(fits) = filter::passes(self.ev, id.scope(), id, &filter.expr).as_bool() {
                *filter = Slot::untyped(Expr::constant(fits), filter.at);
            }
        }
        filters.extend(self.slots(id.scope(), &plain, "the filter of"));
        Substitution {
            candidates: substitute::candidates(self.ev, id, substitution),
            filters,
            file: expansion.instance.and_then(|nested| self.ev[nested].file.clone()),
            assumed: expansion.assumed.is_some(),
            ..Substitution::default()
        }
    }
}
