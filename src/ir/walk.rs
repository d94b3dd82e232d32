//! Visits each outermost expression of a unit, with the JSON Pointer at which the IR writes it.

use std::sync::Arc;

use super::Pointer;
use crate::base::thin::{Collection, Thin};
use crate::ir::{
    Activity, Artifact, Assertion, Capability, Dropped, Edge, Expr, Group, Implementation, Input, Interface, Named,
    Node, Operation, Output, Policy, Precondition, Properties, Relationship, Requirement, Slot, Step, Substitution,
    Trigger, Unit, Workflow,
};

pub fn each_expression(unit: &mut Unit, mut visit: impl FnMut(&mut Expr, &str)) {
    unit.walk(&mut Pointer::default(), &mut |expr, at| visit(expr, at.as_str()));
}

type Visit<'v> = dyn FnMut(&mut Expr, &mut Pointer) + 'v;

pub(super) trait Walk {
    fn walk(&mut self, at: &mut Pointer, visit: &mut Visit<'_>);

    /// Whether it holds nothing, as most fields do. The walk then spells no pointer to it.
    fn is_vacant(&self) -> bool {
        false
    }
}

/// Each listed field has the same name in the IR.
macro_rules! walk_fields {
    ($($type:ident { $($field:ident),* })*) => {
        $(impl Walk for $type {
            fn walk(&mut self, at: &mut Pointer, visit: &mut Visit<'_>) {
                $(if !self.$field.is_vacant() {
                    at.under(stringify!($field), |at| self.$field.walk(at, visit));
                })*
            }
        })*

        #[cfg(test)]
        const WALKED: &[(&str, &[&str])] = &[$((stringify!($type), &[$(stringify!($field)),*])),*];
    };
}

walk_fields! {
    Unit {
        inputs, conditions, nodes, member, edges, relationship_templates, groups, policies, workflows, outputs,
        assertions, dropped
    }
    Input { default, value }
    Output { value, condition }
    Edge { conditions }
    Assertion { test }
    Dropped { call, conditions }
    Node {
        metadata, condition, count, properties, attributes, capabilities, requirements, interfaces, artifacts,
        filter, external_id, deletion_policy, update_policy, substitution, state, nested
    }
    Capability { properties, attributes }
    Requirement { relationship, node_index, filter, count, allocation }
    Relationship { properties, attributes, interfaces, artifacts }
    Substitution { filters }
    Interface { inputs, operations, notifications }
    Operation { implementation, inputs }
    Implementation { artifacts }
    Artifact { file, properties }
    Group { properties, attributes, interfaces }
    Policy { properties, triggers }
    Trigger { condition, test, action }
    Workflow { parameters, preconditions, steps, implementation }
    Precondition { condition, test }
    Step { filter, test, activities }
}

impl Walk for Expr {
    fn walk(&mut self, at: &mut Pointer, visit: &mut Visit<'_>) {
        visit(self, at);
    }
}

impl Walk for Slot {
    fn walk(&mut self, at: &mut Pointer, visit: &mut Visit<'_>) {
        visit(&mut self.expr, at);
    }
}

impl Walk for Properties {
    fn walk(&mut self, at: &mut Pointer, visit: &mut Visit<'_>) {
        match self {
            Self::Named(slots) => slots.walk(at, visit),
            Self::Whole(slot) => slot.walk(at, visit),
        }
    }
}

impl Walk for Activity {
    fn walk(&mut self, at: &mut Pointer, visit: &mut Visit<'_>) {
        let (variant, inputs) = match self {
            Self::Delegate { inputs, .. } => ("delegate", inputs),
            Self::CallOperation { inputs, .. } => ("call_operation", inputs),
            Self::Inline { inputs, .. } => ("inline", inputs),
            Self::SetState(_) => return,
        };
        at.under(variant, |at| at.under("inputs", |at| inputs.walk(at, visit)));
    }
}

impl<T: Walk> Walk for Option<T> {
    fn walk(&mut self, at: &mut Pointer, visit: &mut Visit<'_>) {
        self.iter_mut().for_each(|inner| inner.walk(at, visit));
    }

    fn is_vacant(&self) -> bool {
        self.is_none()
    }
}

impl<T: Walk> Walk for Box<T> {
    fn walk(&mut self, at: &mut Pointer, visit: &mut Visit<'_>) {
        T::walk(self, at, visit);
    }
}

impl<T: Walk + Clone> Walk for Arc<T> {
    fn walk(&mut self, at: &mut Pointer, visit: &mut Visit<'_>) {
        Arc::make_mut(self).walk(at, visit);
    }
}

impl<C: Walk + Collection> Walk for Thin<C> {
    fn walk(&mut self, at: &mut Pointer, visit: &mut Visit<'_>) {
        C::walk(self, at, visit);
    }

    fn is_vacant(&self) -> bool {
        self.is_empty()
    }
}

impl<T: Walk> Walk for Vec<T> {
    fn walk(&mut self, at: &mut Pointer, visit: &mut Visit<'_>) {
        self.iter_mut().enumerate().for_each(|(index, item)| at.under(index, |at| item.walk(at, visit)));
    }

    fn is_vacant(&self) -> bool {
        self.is_empty()
    }
}

impl<T: Walk> Walk for Named<T> {
    fn walk(&mut self, at: &mut Pointer, visit: &mut Visit<'_>) {
        self.iter_mut().for_each(|(name, item)| at.under(name, |at| item.walk(at, visit)));
    }

    fn is_vacant(&self) -> bool {
        self.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A field that the walk passed over would keep its secrets out of `sensitive`.
    #[test]
    fn reaches_every_field_that_can_hold_an_expression() {
        let schema = crate::ir::schema();
        let leaves = ["Value", "Properties", "Activity"];
        let holders: Vec<_> = WALKED.iter().map(|(name, _)| name).chain(&leaves).collect();
        let leads_on = |field: &serde_json::Value| {
            holders.iter().any(|name| field.to_string().contains(&format!("\"#/$defs/{name}\"")))
        };
        // The catalog's expressions are never evaluated in place.
        let is_apart = |name: &str| ["Call", "Field", "Rule"].contains(&name);
        for (name, definition) in schema["$defs"].as_object().unwrap().iter().filter(|(name, _)| !is_apart(name)) {
            let fields = definition["properties"].as_object().into_iter().flatten();
            let holding: Vec<_> = fields.filter(|(_, field)| leads_on(field)).map(|(name, _)| name.as_str()).collect();
            let walked = WALKED.iter().find(|(other, _)| other == name).map_or(&[][..], |(_, fields)| fields);
            assert_eq!(holding, walked, "in {name}");
        }
    }
}
