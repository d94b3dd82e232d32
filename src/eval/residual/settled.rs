//! The parts of a node that hold nothing to fold or to check. The result shares them with the source.

use super::Residual;
use crate::ir::{Capability, Named, Relationship, Requirement, Slot};

impl Residual<'_, '_, '_> {
    /// An editor is told the value of each slot, so for it none is settled.
    pub(super) fn are_settled(&self, slots: &Named<Slot>) -> bool {
        let is_settled = |slot: &Slot| slot.schema.is_none() && slot.expr.as_const().is_some_and(|it| it.is_known());
        self.ev.session.index.is_none() && slots.values().all(is_settled)
    }

    pub(super) fn is_settled_capability(&self, capability: &Capability) -> bool {
        self.are_settled(&capability.properties) && self.are_settled(&capability.attributes)
    }

    /// One that names its target and its capability, and has no expression.
    pub(super) fn is_settled_requirement(&self, requirement: &Requirement) -> bool {
        let Requirement { matching, capability_choices, candidates, node_index, filter, count, allocation, .. } =
            requirement;
        let Relationship { properties, attributes, interfaces, artifacts, .. } = &*requirement.relationship;
        let is_named = !matching && capability_choices.is_empty() && candidates.is_empty();
        is_named
            && [node_index, filter, count].iter().all(|slot| slot.is_none())
            && interfaces.is_empty()
            && artifacts.is_none()
            && [properties, attributes, allocation].iter().all(|slots| self.are_settled(slots))
    }
}
